//! Textures and samplers.

use hexcavate_scene::{Filter, Frame, Sampler, Wrap};

use crate::{Gpu, Result};

/// Premultiplies alpha, so that filtering leaves no fringe round a cut-out, and makes mip levels.
pub fn upload(gpu: &Gpu, name: &str, frame: &Frame) -> Result<wgpu::TextureView> {
    let texture = create(gpu, name, frame, u32::MAX)?;
    let mut level = Level::premultiplied(frame);
    for index in 0..texture.mip_level_count() {
        gpu.write_level(&texture, index, level.texels.as_flattened());
        level = level.halved();
    }
    Ok(texture.create_view(&Default::default()))
}

/// Leaves the pixels as they are, with only the mip levels that the frame has.
pub fn upload_stored(gpu: &Gpu, name: &str, frame: &Frame) -> Result<wgpu::TextureView> {
    let texture = create(gpu, name, frame, frame.levels().count() as u32)?;
    for (index, level) in (0..texture.mip_level_count()).zip(frame.levels()) {
        gpu.write_level(&texture, index, level);
    }
    Ok(texture.create_view(&Default::default()))
}

fn create(gpu: &Gpu, name: &str, frame: &Frame, most_levels: u32) -> Result<wgpu::Texture> {
    let levels = frame.width.max(frame.height).max(1).ilog2() + 1;
    gpu.texture(
        &format!("texture \"{name}\""),
        [frame.width, frame.height],
        wgpu::TextureFormat::Rgba8Unorm,
        wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        |descriptor| descriptor.mip_level_count = levels.min(most_levels),
    )
}

/// The bias and crispness are left to the shader.
pub fn sampler(gpu: &Gpu, sampler: Sampler) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
    });
    let [mag_filter, min_filter] = [sampler.magnify, sampler.minify].map(|filter| match filter {
        Filter::Nearest => wgpu::FilterMode::Nearest,
        Filter::Linear => wgpu::FilterMode::Linear,
    });
    let [lod_min_clamp, lod_max] = match sampler.between_levels {
        Some(_) => sampler.lod_range.map(|lod| lod.clamp(0.0, 32.0)),
        None => [0.0; 2],
    };
    gpu.maker().create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter,
        min_filter,
        mipmap_filter: match sampler.between_levels {
            Some(Filter::Linear) => wgpu::MipmapFilterMode::Linear,
            _ => wgpu::MipmapFilterMode::Nearest,
        },
        lod_min_clamp: lod_min_clamp.min(lod_max),
        // A level held to exactly 0 would count as magnified, and take that filter.
        lod_max_clamp: lod_max.max(1.0 / 128.0),
        ..Default::default()
    })
}

pub(crate) struct Level {
    pub width: usize,
    pub height: usize,
    pub texels: Vec<[u8; 4]>,
}

impl Level {
    pub fn premultiplied(frame: &Frame) -> Self {
        let texels = frame.rgba.as_chunks().0.iter().map(|&[red, green, blue, alpha]| {
            let scale = |channel: u8| ((u32::from(channel) * u32::from(alpha) + 127) / 255) as u8;
            [scale(red), scale(green), scale(blue), alpha]
        });
        let [width, height] = [frame.width, frame.height].map(|side| side as usize);
        Self { width, height, texels: texels.collect() }
    }

    /// Every texel counts once, whether a side is even or odd.
    pub fn halved(&self) -> Self {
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
