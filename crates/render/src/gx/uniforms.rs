//! The values that GX shaders read. One buffer holds them all, and each frame rewrites it.

use bytemuck::{Pod, Zeroable};
use glam::{IVec4, Mat4, Vec3, Vec4};
use hexcavate_core::gx;
use hexcavate_scene::{Fog, Model, Shading, viewer::Viewer};

use super::tex_matrix;
use crate::{Gpu, Result, View};

/// The bytes for one material, or for one model's lights: a multiple of any device's alignment.
const BLOCK: usize = 768;

/// `Material` in `bindings.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Material {
    registers: [IVec4; 4],
    konsts: [IVec4; 4],
    colours: [Vec4; 2],
    ambients: [Vec4; 2],
    tex_matrices: [[Vec4; 3]; 8],
    indirect_rows: [[IVec4; 2]; 3],
    lod_biases: [f32; 8],
    fog_colour: IVec4,
    /// Start, rate and strength.
    fog: Vec4,
}

/// `Lighting` in `bindings.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Lighting {
    lights: [[Vec4; 5]; 8],
    least: Vec4,
}

const _: () = assert!(size_of::<Material>() <= BLOCK && size_of::<Lighting>() <= BLOCK);

/// Where a block's values come from.
#[derive(Clone, Copy)]
enum Source {
    Lighting { model: usize },
    Material { model: usize, material: usize },
}

/// Hands out blocks, as offsets into the buffer to be.
#[derive(Default)]
pub struct Blocks(Vec<Source>);

pub struct Uniforms {
    sources: Vec<Source>,
    bytes: Vec<u8>,
    buffer: wgpu::Buffer,
    /// Group 1, which takes the offsets of a material and of its model's lights.
    pub group: wgpu::BindGroup,
}

impl Blocks {
    pub fn lighting(&mut self, model: usize) -> u32 {
        self.add(Source::Lighting { model })
    }

    pub fn material(&mut self, model: usize, material: usize) -> u32 {
        self.add(Source::Material { model, material })
    }

    fn add(&mut self, source: Source) -> u32 {
        self.0.push(source);
        (self.0.len() - 1).saturating_mul(BLOCK) as u32
    }
}

impl Uniforms {
    pub fn layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
        let block = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: None,
        };
        gpu.layout(&[(wgpu::ShaderStages::VERTEX_FRAGMENT, block); 2])
    }

    pub fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout, Blocks(sources): Blocks) -> Result<Self> {
        let size = sources.len().max(1) as u64 * BLOCK as u64;
        let buffer = gpu.empty_buffer("the materials", size, wgpu::BufferUsages::UNIFORM)?;
        let block = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
            buffer: &buffer,
            offset: 0,
            size: wgpu::BufferSize::new(BLOCK as u64),
        });
        let group = gpu.bind(layout, [block.clone(), block]);
        Ok(Self { bytes: vec![0; sources.len() * BLOCK], sources, buffer, group })
    }

    pub fn update(&mut self, gpu: &Gpu, viewer: &Viewer, view: &View) {
        let (models, settings) = (&viewer.scene().models, viewer.settings());
        let camera = [view.camera.view_from_world(), view.clip_from_view];
        for (&source, block) in self.sources.iter().zip(self.bytes.as_chunks_mut::<BLOCK>().0) {
            let mut fill = |bytes: &[u8]| block[..bytes.len()].copy_from_slice(bytes);
            match source {
                Source::Lighting { model } => {
                    fill(bytemuck::bytes_of(&lighting(&models[model], camera[0], settings.bright)));
                }
                Source::Material { model, material: index } => {
                    let model = &models[model];
                    if let Shading::Gx(state) = &model.materials[index].shading {
                        fill(bytemuck::bytes_of(&material(model, state, camera, settings.fog)));
                    }
                }
            }
        }
        if !self.bytes.is_empty() {
            gpu.queue.write_buffer(&self.buffer, 0, &self.bytes);
        }
    }
}

fn lighting(model: &Model, view_from_world: Mat4, bright: bool) -> Lighting {
    let mut lights = [[Vec4::ZERO; 5]; 8];
    for (slot, light) in lights.iter_mut().zip(&model.lighting.lights) {
        let view_from_light = if light.follows_camera { Mat4::IDENTITY } else { view_from_world };
        *slot = [
            light.color.map(f32::from).into(),
            view_from_light * light.position.extend(1.0),
            view_from_light * light.direction.extend(0.0),
            Vec3::from(light.angle).extend(0.0),
            Vec3::from(light.falloff).extend(0.0),
        ];
    }
    Lighting { lights, least: Vec4::splat(if bright { 255.0 } else { 0.0 }) }
}

fn material(model: &Model, state: &gx::Material, camera: [Mat4; 2], stored_fog: bool) -> Material {
    let own_fog = || {
        let gx::Fog { start, end, near, far, colour: [red, green, blue, _], .. } = state.fog;
        let end = if near == far { start } else { end };
        (stored_fog || model.lighting.has_own_fog).then_some(Fog {
            start,
            end,
            color: [red, green, blue],
        })
    };
    let (fog_colour, fog) =
        model.lighting.fog.or_else(own_fog).map_or_else(Default::default, |fog| {
            let [red, green, blue] = fog.color.map(i32::from);
            let rate = Some((fog.end - fog.start).recip()).filter(|rate| rate.is_finite());
            (IVec4::new(red, green, blue, 0), Vec4::new(fog.start, rate.unwrap_or(0.0), 1.0, 0.0))
        });
    Material {
        registers: state.registers.map(|it| it.map(|value| eleven_bits(value.into())).into()),
        konsts: state.konsts.map(|it| it.map(i32::from).into()),
        colours: state.material_colours.map(|it| it.map(f32::from).into()),
        ambients: state.ambient_colours.map(|it| it.map(f32::from).into()),
        tex_matrices: state.tex_matrices.each_ref().map(|matrix| match matrix {
            Some(matrix) => tex_matrix::rows(matrix, camera[0], camera[1]),
            None => [Vec4::X, Vec4::Y, Vec4::Z],
        }),
        indirect_rows: state.indirect_matrices.map(|matrix| {
            matrix.rows.map(|row| {
                let [s, t, u] = row.map(|value| eleven_bits((value * 1024.0) as i32));
                IVec4::new(s, t, u, matrix.exponent.clamp(-31, 31).into())
            })
        }),
        lod_biases: state.maps.map(|map| {
            let texture = map.and_then(|index| model.drawn_texture(index.into()));
            texture.map_or(0.0, |index| model.textures[index].sampler.lod_bias.clamp(-15.0, 15.0))
        }),
        fog_colour,
        fog,
    }
}

/// What a signed register of that width keeps.
fn eleven_bits(value: i32) -> i32 {
    value << 21 >> 21
}
