use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use bytemuck::Pod;

use crate::{Error, Result};

/// A device and its queue. Clones share them.
#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    objects_made: Arc<AtomicUsize>,
}

impl Gpu {
    /// On WebGL2 there is no adapter but a canvas's.
    pub async fn request(
        instance: &wgpu::Instance,
        compatible_surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self> {
        let options = wgpu::RequestAdapterOptions { compatible_surface, ..Default::default() };
        let adapter = instance.request_adapter(&options).await;
        let adapter = adapter.map_err(|cause| Error::NoAdapter(cause.to_string()))?;
        let offered = adapter.limits();
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: wgpu::Limits {
                max_buffer_size: offered.max_buffer_size,
                ..wgpu::Limits::downlevel_webgl2_defaults().using_resolution(offered)
            },
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(Error::device)?;
        Ok(Self { adapter, device, queue, objects_made: Arc::default() })
    }

    /// The device, for making one object that is counted.
    pub(crate) fn maker(&self) -> &wgpu::Device {
        self.objects_made.fetch_add(1, Ordering::Relaxed);
        &self.device
    }

    pub(crate) fn objects_made(&self) -> usize {
        self.objects_made.load(Ordering::Relaxed)
    }

    pub(crate) fn check_buffer(&self, what: &str, needed: u64) -> Result<()> {
        // Half of a 32-bit address space is the most that one allocation can be.
        let limit = self.device.limits().max_buffer_size.min(isize::MAX as u64);
        check(what, needed, limit, "bytes")
    }

    pub(crate) fn empty_buffer(
        &self,
        what: &str,
        size: u64,
        usage: wgpu::BufferUsages,
    ) -> Result<wgpu::Buffer> {
        self.check_buffer(what, size)?;
        Ok(self.maker().create_buffer(&wgpu::BufferDescriptor {
            label: Some(what),
            size,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        }))
    }

    pub(crate) fn buffer<T: Pod>(
        &self,
        what: &str,
        items: &[T],
        usage: wgpu::BufferUsages,
    ) -> Result<wgpu::Buffer> {
        let buffer = self.empty_buffer(what, size_of_val(items) as u64, usage)?;
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(items));
        Ok(buffer)
    }

    /// A plain two-dimensional texture, which `adjust` may give mip levels or samples.
    pub(crate) fn texture(
        &self,
        what: &str,
        size: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
        adjust: impl FnOnce(&mut wgpu::TextureDescriptor<'_>),
    ) -> Result<wgpu::Texture> {
        let limit = self.device.limits().max_texture_dimension_2d;
        check(what, size[0].max(size[1]).into(), limit.into(), "pixels a side")?;
        let mut descriptor = wgpu::TextureDescriptor {
            label: Some(what),
            size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        };
        adjust(&mut descriptor);
        Ok(self.maker().create_texture(&descriptor))
    }

    /// A texture to draw to.
    pub(crate) fn attachment(
        &self,
        size: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
        samples: u32,
    ) -> Result<wgpu::TextureView> {
        let usage = usage | wgpu::TextureUsages::RENDER_ATTACHMENT;
        let texture =
            self.texture("the picture", size, format, usage, |it| it.sample_count = samples)?;
        Ok(texture.create_view(&Default::default()))
    }

    /// Fills one mip level with tightly packed rows.
    pub(crate) fn write_level(&self, texture: &wgpu::Texture, mip_level: u32, bytes: &[u8]) {
        let size = texture.size().mip_level_size(mip_level, wgpu::TextureDimension::D2);
        let bytes_per_row = Some((bytes.len() / size.height as usize) as u32);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        let level = wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() };
        self.queue.write_texture(level, bytes, layout, size);
    }

    /// A layout whose entries are numbered in order.
    pub(crate) fn layout(
        &self,
        entries: &[(wgpu::ShaderStages, wgpu::BindingType)],
    ) -> wgpu::BindGroupLayout {
        let entry = |(binding, &(visibility, ty))| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty,
            count: None,
        };
        let entries = &Vec::from_iter((0..).zip(entries).map(entry));
        self.maker()
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
    }

    pub(crate) fn fragment_layout(&self, types: &[wgpu::BindingType]) -> wgpu::BindGroupLayout {
        self.layout(&Vec::from_iter(types.iter().map(|&ty| (wgpu::ShaderStages::FRAGMENT, ty))))
    }

    pub(crate) fn bind<const N: usize>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: [wgpu::BindingResource<'_>; N],
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries = &Vec::from_iter((0..).zip(resources).map(entry));
        self.maker().create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    }

    /// For a layout of [`UNIFORM`], [`TEXTURE`] and [`SAMPLER`].
    pub(crate) fn bind_material(
        &self,
        layout: &wgpu::BindGroupLayout,
        uniforms: &wgpu::Buffer,
        texture: &wgpu::TextureView,
        sampler: &wgpu::Sampler,
    ) -> wgpu::BindGroup {
        use wgpu::BindingResource::{Sampler, TextureView};
        self.bind(layout, [uniforms.as_entire_binding(), TextureView(texture), Sampler(sampler)])
    }
}

pub(crate) const UNIFORM: wgpu::BindingType = wgpu::BindingType::Buffer {
    ty: wgpu::BufferBindingType::Uniform,
    has_dynamic_offset: false,
    min_binding_size: None,
};
pub(crate) const TEXTURE: wgpu::BindingType = texture_binding(true);
pub(crate) const SAMPLER: wgpu::BindingType =
    wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);

pub(crate) const fn texture_binding(filterable: bool) -> wgpu::BindingType {
    wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    }
}

fn check(what: &str, needed: u64, limit: u64, unit: &'static str) -> Result<()> {
    if needed > limit {
        return Err(Error::TooLarge { what: what.into(), needed, limit, unit });
    }
    Ok(())
}
