//! Textures go up with premultiplied alpha, so that filtering leaves no fringe round a cut-out.

use hexcavate_scene::{Frame, Sampler, Wrap};

use crate::{Gpu, Result};

pub fn upload(gpu: &Gpu, name: &str, frame: &Frame) -> Result<wgpu::TextureView> {
    let levels = frame.width.max(frame.height).max(1).ilog2() + 1;
    let texture = gpu.texture(
        &format!("texture {name:?}"),
        [frame.width, frame.height],
        wgpu::TextureFormat::Rgba8Unorm,
        wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        |descriptor| descriptor.mip_level_count = levels,
    )?;
    let mut level = Level::premultiplied(frame);
    for index in 0..levels {
        gpu.write_level(&texture, index, level.texels.as_flattened());
        level = level.halved();
    }
    Ok(texture.create_view(&Default::default()))
}

/// Always filters; the shader is what keeps magnified texels crisp.
pub fn sampler(gpu: &Gpu, sampler: Sampler) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Repeat => wgpu::AddressMode::Repeat,
    });
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    })
}

struct Level {
    width: usize,
    height: usize,
    texels: Vec<[u8; 4]>,
}

impl Level {
    fn premultiplied(frame: &Frame) -> Self {
        let texels = frame.rgba.as_chunks().0.iter().map(|&[red, green, blue, alpha]| {
            let scale = |channel: u8| ((u32::from(channel) * u32::from(alpha) + 127) / 255) as u8;
            [scale(red), scale(green), scale(blue), alpha]
        });
        Self {
            width: frame.width as usize,
            height: frame.height as usize,
            texels: texels.collect(),
        }
    }

    /// Every texel counts once, whether a side is even or odd.
    fn halved(&self) -> Self {
        let (width, height) = ((self.width / 2).max(1), (self.height / 2).max(1));
        let texels = (0..width * height).map(|index| {
            let (x, y) = (index % width, index / width);
            let columns = x * self.width / width..(x + 1) * self.width / width;
            let rows = y * self.height / height..(y + 1) * self.height / height;
            let count = columns.len() * rows.len();
            let mut sum = [count / 2; 4];
            for texel in rows.flat_map(|row| &self.texels[row * self.width..][columns.clone()]) {
                sum = std::array::from_fn(|channel| sum[channel] + usize::from(texel[channel]));
            }
            sum.map(|total| (total / count) as u8)
        });
        Self { width, height, texels: texels.collect() }
    }
}
