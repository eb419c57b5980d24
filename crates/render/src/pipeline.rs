//! What all pipelines share: the targets' formats, bind group 0 and the shaders' common text.

use crate::{
    Gpu,
    gpu::{UNIFORM, texture_binding},
};

/// Depth is reversed: nearer is greater.
pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

pub struct Pipelines {
    pub gpu: Gpu,
    pub format: wgpu::TextureFormat,
    pub samples: u32,
    /// Group 0: the view's uniforms and the pose.
    pub view_layout: wgpu::BindGroupLayout,
}

/// What sets one pipeline apart.
pub struct Recipe<'a> {
    pub module: &'a wgpu::ShaderModule,
    pub vertex: &'a str,
    pub fragment: &'a str,
    pub buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    /// Group 1.
    pub material_layout: Option<&'a wgpu::BindGroupLayout>,
    pub primitive: wgpu::PrimitiveState,
    pub depth_compare: wgpu::CompareFunction,
    /// A pipeline that blends does not write depth.
    pub blend: Option<wgpu::BlendState>,
}

impl Pipelines {
    pub fn new(gpu: Gpu, format: wgpu::TextureFormat, samples: u32) -> Self {
        let view_layout = gpu.layout(&[
            (wgpu::ShaderStages::VERTEX_FRAGMENT, UNIFORM),
            (wgpu::ShaderStages::VERTEX, texture_binding(false)),
        ]);
        Self { gpu, format, samples, view_layout }
    }

    /// Compiles `source`, which may use everything in `common.wgsl`.
    pub fn module(&self, label: &str, source: &str) -> wgpu::ShaderModule {
        let source = [include_str!("shaders/common.wgsl"), source].concat();
        self.gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(label),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        })
    }

    pub fn build(&self, recipe: &Recipe<'_>) -> wgpu::RenderPipeline {
        let device = &self.gpu.device;
        let groups = [Some(&self.view_layout), recipe.material_layout];
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &groups[..groups.iter().flatten().count()],
            immediate_size: 0,
        });
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(recipe.vertex),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: recipe.module,
                entry_point: Some(recipe.vertex),
                compilation_options: Default::default(),
                buffers: recipe.buffers,
            },
            primitive: recipe.primitive,
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(recipe.blend.is_none()),
                depth_compare: Some(recipe.depth_compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module: recipe.module,
                entry_point: Some(recipe.fragment),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState {
                    format: self.format,
                    blend: recipe.blend,
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

pub fn vertex_layout<T>(
    step_mode: wgpu::VertexStepMode,
    attributes: &[wgpu::VertexAttribute],
) -> Option<wgpu::VertexBufferLayout<'_>> {
    Some(wgpu::VertexBufferLayout { array_stride: size_of::<T>() as u64, step_mode, attributes })
}

pub fn strip() -> wgpu::PrimitiveState {
    wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() }
}
