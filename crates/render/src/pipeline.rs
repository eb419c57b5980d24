//! What all pipelines share: the targets' formats, bind group 0 and the shaders' common text.

use crate::{
    Gpu,
    gpu::{UNIFORM, texture_binding},
};

/// Depth is reversed: nearer is greater.
pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

pub const COMMON: &str = include_str!("shaders/common.wgsl");

/// The kind of picture that a renderer draws.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// Not an sRGB one.
    pub format: wgpu::TextureFormat,
    /// 1 or 4.
    pub samples: u32,
    /// Whether all that is drawn writes and blends alpha too. Otherwise the picture ends opaque.
    pub keeps_alpha: bool,
}

pub struct Pipelines {
    pub gpu: Gpu,
    pub target: Target,
    /// Group 0: the view's uniforms and the pose.
    pub view_layout: wgpu::BindGroupLayout,
}

/// What sets one pipeline apart.
pub struct Recipe<'a> {
    pub module: &'a wgpu::ShaderModule,
    pub vertex: &'a str,
    pub fragment: &'a str,
    pub buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    /// Those after group 0.
    pub groups: &'a [&'a wgpu::BindGroupLayout],
    pub topology: wgpu::PrimitiveTopology,
    pub cull_mode: Option<wgpu::Face>,
    pub depth_compare: wgpu::CompareFunction,
    pub depth_write: bool,
    /// Each triangle is brought nearer by this times its change in depth across a pixel.
    pub slope_scale: f32,
    pub blend: Option<wgpu::BlendState>,
    /// Where it is not the colour, with the alpha if the target keeps that.
    pub writes: Option<wgpu::ColorWrites>,
}

impl<'a> Recipe<'a> {
    /// For a list of two-sided triangles that test depth, but neither write it nor blend.
    pub fn new(module: &'a wgpu::ShaderModule, vertex: &'a str, fragment: &'a str) -> Self {
        Self {
            module,
            vertex,
            fragment,
            buffers: &[],
            groups: &[],
            topology: wgpu::PrimitiveTopology::TriangleList,
            cull_mode: None,
            depth_compare: wgpu::CompareFunction::GreaterEqual,
            depth_write: false,
            slope_scale: 0.0,
            blend: None,
            writes: None,
        }
    }
}

impl Pipelines {
    pub fn new(gpu: Gpu, target: Target) -> Self {
        let view_layout = gpu.layout(&[
            (wgpu::ShaderStages::VERTEX_FRAGMENT, UNIFORM),
            (wgpu::ShaderStages::VERTEX, texture_binding(false)),
        ]);
        Self { gpu, target, view_layout }
    }

    /// Compiles `source`, which may use everything in `common.wgsl`.
    pub fn module(&self, label: &str, source: &str) -> wgpu::ShaderModule {
        self.compile(label, [COMMON, source].concat())
    }

    pub fn compile(&self, label: &str, source: String) -> wgpu::ShaderModule {
        self.gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(label),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        })
    }

    pub fn build(&self, recipe: &Recipe<'_>) -> wgpu::RenderPipeline {
        let depth = wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(recipe.depth_write),
            depth_compare: Some(recipe.depth_compare),
            stencil: Default::default(),
            bias: wgpu::DepthBiasState { slope_scale: recipe.slope_scale, ..Default::default() },
        };
        self.create(recipe, Some(depth))
    }

    /// For a pass that has one sample, no depth and no view. Its group 1 must be bound as group 0
    /// too, since older browsers allow no gap.
    pub fn build_flat(&self, recipe: &Recipe<'_>) -> wgpu::RenderPipeline {
        self.create(recipe, None)
    }

    fn create(
        &self,
        recipe: &Recipe<'_>,
        depth_stencil: Option<wgpu::DepthStencilState>,
    ) -> wgpu::RenderPipeline {
        let (device, is_flat) = (self.gpu.maker(), depth_stencil.is_none());
        let Recipe { topology, cull_mode, .. } = *recipe;
        let first = if is_flat { recipe.groups[0] } else { &self.view_layout };
        let groups = [first].into_iter().chain(recipe.groups.iter().copied()).map(Some);
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &groups.collect::<Vec<_>>(),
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
            primitive: wgpu::PrimitiveState { topology, cull_mode, ..Default::default() },
            depth_stencil,
            multisample: wgpu::MultisampleState {
                count: if is_flat { 1 } else { self.target.samples },
                ..Default::default()
            },
            fragment: Some(wgpu::FragmentState {
                module: recipe.module,
                entry_point: Some(recipe.fragment),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState {
                    format: self.target.format,
                    blend: recipe.blend,
                    write_mask: recipe.writes.unwrap_or(match self.target.keeps_alpha {
                        true => wgpu::ColorWrites::ALL,
                        false => wgpu::ColorWrites::COLOR,
                    }),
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

/// The buffer that gives each instance its first slot in the pose.
pub fn first_slots(attribute: &[wgpu::VertexAttribute]) -> Option<wgpu::VertexBufferLayout<'_>> {
    vertex_layout::<u32>(wgpu::VertexStepMode::Instance, attribute)
}
