//! The pipeline and GPU data for `Shading::Basic` and `Shading::Outlined`.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use hexcavate_scene::{Frame, Mesh, QuadWarp, Sampler, Texture};

use crate::{
    Gpu, Result,
    gpu::{SAMPLER, TEXTURE, UNIFORM},
    owned::Owned,
    pipeline::{Pipelines, Recipe, first_slots, vertex_layout},
    texture,
};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: Vec3,
    binding: u32,
    normal: Vec3,
    uv: Vec2,
    warp: QuadWarp,
}

pub struct Basic {
    pub pipeline: wgpu::RenderPipeline,
    /// Solid, and as a tint. Made when a scene first needs them.
    pub outlined: Option<[wgpu::RenderPipeline; 2]>,
    layout: wgpu::BindGroupLayout,
    /// Stands in for the texture of a material that has none.
    white: [Owned<wgpu::TextureView>; 1],
}

pub struct Material {
    /// Group 1, for each frame of its texture.
    pub groups: Vec<wgpu::BindGroup>,
    _uniforms: Owned<wgpu::Buffer>,
}

impl Basic {
    pub fn new(pipelines: &Pipelines) -> Result<Self> {
        let gpu = &pipelines.gpu;
        let layout = gpu.fragment_layout(&[UNIFORM, TEXTURE, SAMPLER]);
        let source = concat!(include_str!("shaders/lamp.wgsl"), include_str!("shaders/basic.wgsl"));
        let module = pipelines.module("basic", source);
        let recipe = Recipe::new(&module, "surface_vertex", "surface_fragment");
        let pipeline = build(pipelines, &layout, Recipe { depth_write: true, ..recipe });
        let white = Frame::still(1, 1, vec![255; 4]);
        Ok(Self {
            pipeline,
            outlined: None,
            layout,
            white: [Owned(texture::upload(gpu, "white", &white)?)],
        })
    }

    pub fn prepare_outlined(&mut self, pipelines: &Pipelines) {
        self.outlined.get_or_insert_with(|| {
            let source =
                concat!(include_str!("shaders/lamp.wgsl"), include_str!("shaders/outlined.wgsl"));
            let module = pipelines.module("outlined", source);
            let recipe = |fragment| Recipe::new(&module, "outlined_vertex", fragment);
            let solid = Recipe { depth_write: true, ..recipe("solid_fragment") };
            let tint =
                Recipe { blend: Some(wgpu::BlendState::ALPHA_BLENDING), ..recipe("tint_fragment") };
            [solid, tint].map(|recipe| build(pipelines, &self.layout, recipe))
        });
    }

    pub fn material(
        &self,
        gpu: &Gpu,
        colour: [u8; 3],
        texture: Option<(&Texture, &[Owned<wgpu::TextureView>])>,
    ) -> Result<Material> {
        let plain = Sampler::default();
        let (sampler, frames) =
            texture.map_or((plain, &self.white[..]), |(texture, frames)| (texture.sampler, frames));
        let [red, green, blue] = colour.map(|channel| f32::from(channel) / 255.0);
        let values = [red, green, blue, sampler.crisp.into()];
        let uniforms = gpu.buffer("a material", &values, wgpu::BufferUsages::UNIFORM)?;
        let sampler = texture::sampler(gpu, sampler);
        let groups =
            frames.iter().map(|it| gpu.bind_material(&self.layout, &uniforms, it, &sampler));
        Ok(Material { groups: groups.collect(), _uniforms: Owned(uniforms) })
    }

    pub fn vertices(gpu: &Gpu, mesh: &Mesh) -> Result<wgpu::Buffer> {
        gpu.check_buffer("a mesh", mesh.positions.len() as u64 * size_of::<Vertex>() as u64)?;
        let vertices: Vec<_> = (0..mesh.positions.len())
            .map(|index| Vertex {
                position: mesh.positions[index],
                binding: mesh.bindings[index],
                normal: mesh.normals[index],
                uv: mesh.uvs[0].get(index).copied().unwrap_or_default(),
                warp: mesh.warps.get(index).copied().unwrap_or_default(),
            })
            .collect();
        gpu.buffer("a mesh", &vertices, wgpu::BufferUsages::VERTEX)
    }
}

fn build(
    pipelines: &Pipelines,
    layout: &wgpu::BindGroupLayout,
    recipe: Recipe<'_>,
) -> wgpu::RenderPipeline {
    let vertex = wgpu::vertex_attr_array![0 => Float32x3, 1 => Uint32, 2 => Float32x3, 3 => Float32x2, 4 => Float32x4];
    pipelines.build(&Recipe {
        buffers: &[
            vertex_layout::<Vertex>(wgpu::VertexStepMode::Vertex, &vertex),
            first_slots(&wgpu::vertex_attr_array![5 => Uint32]),
        ],
        groups: &[layout],
        cull_mode: Some(wgpu::Face::Back),
        ..recipe
    })
}
