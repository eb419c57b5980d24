//! The values that GX shaders read. Each frame packs those of what it draws into one buffer.

use bytemuck::{Pod, Zeroable};
use glam::{IVec4, Mat4, Vec3, Vec4};
use hexcavate_core::gx;
use hexcavate_scene::{Fog, Model};
use hexcavate_viewer::Settings;

use super::maps::Chosen;
use crate::{Gpu, Result, owned::Owned};
use hexcavate_gx::evaluate::{eleven_bits, indirect_rows};
use hexcavate_gx::tex_matrix;

/// The most bytes for one material, or for one model's lights.
const BLOCK: usize = 768;
/// Enough for any device.
const ALIGNMENT: usize = 256;

/// `Material` in `bindings.wgsl`, up to its texture matrices.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Material {
    registers: [IVec4; 4],
    konsts: [IVec4; 4],
    colours: [Vec4; 2],
    ambients: [Vec4; 2],
    indirect_rows: [[IVec4; 2]; 3],
    lod_biases: [f32; 8],
    fog_colour: IVec4,
    /// Start, rate and strength.
    fog: Vec3,
    frame_copies: u32,
    exposure: Vec4,
}

/// `Lighting` in `bindings.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Lighting {
    lights: [[Vec4; 5]; 8],
    least: Vec4,
}

const _: () =
    assert!(size_of::<(Material, [[Vec4; 3]; 8])>() <= BLOCK && size_of::<Lighting>() <= BLOCK);

/// For each of a model's lightings, where some values lie in the buffer, and in which frame they
/// were put there.
#[derive(Default)]
pub struct Blocks(Vec<(u32, u64)>);

/// What a material's values come from.
pub struct Values<'a> {
    pub model: &'a Model,
    /// The instances' choice among the model's.
    pub lighting: Option<u32>,
    pub state: &'a gx::Material,
    pub exposure: f32,
    /// `view_from_world` and `clip_from_view`.
    pub camera: &'a [Mat4; 2],
    pub settings: &'a Settings,
}

pub struct Uniforms {
    bytes: Vec<u8>,
    pub(super) frame: u64,
    buffer: Owned<wgpu::Buffer>,
    /// Group 1, which takes the offsets of a material and of its model's lights.
    pub group: wgpu::BindGroup,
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

    pub fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout, count: usize) -> Result<Self> {
        let size = count.max(1) as u64 * BLOCK as u64;
        let buffer = Owned(gpu.empty_buffer("the materials", size, wgpu::BufferUsages::UNIFORM)?);
        let block = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
            buffer: &buffer,
            offset: 0,
            size: wgpu::BufferSize::new(BLOCK as u64),
        });
        let group = gpu.bind(layout, [block.clone(), block]);
        Ok(Self { bytes: Vec::with_capacity(size as usize), frame: 0, buffer, group })
    }

    /// Empties it for a frame, whose number must be new and above 0.
    pub fn restart(&mut self, frame: u64) {
        self.bytes.clear();
        self.frame = frame;
    }

    /// Gives their offset.
    pub(super) fn add(
        &mut self,
        blocks: &mut Blocks,
        of: &Values<'_>,
        write: impl FnOnce(&mut Vec<u8>),
    ) -> u32 {
        blocks.0.resize(of.model.other_lightings.len() + 1, (0, 0));
        let (offset, frame) = &mut blocks.0[of.lighting.map_or(0, |index| index as usize + 1)];
        if *frame != self.frame {
            (*offset, *frame) = (self.bytes.len() as u32, self.frame);
            write(&mut self.bytes);
            self.bytes.resize(self.bytes.len().next_multiple_of(ALIGNMENT), 0);
        }
        *offset
    }

    pub fn upload(&self, gpu: &Gpu) {
        if !self.bytes.is_empty() {
            gpu.queue.write_buffer(&self.buffer, 0, &self.bytes);
        }
    }
}

pub(super) fn lighting(
    &Values { model, lighting, camera, settings, .. }: &Values<'_>,
    bytes: &mut Vec<u8>,
) {
    let (view_from_world, bright) = (camera[0], settings.bright);
    let mut lights = [[Vec4::ZERO; 5]; 8];
    for (slot, light) in lights.iter_mut().zip(&model.lighting_of(lighting).lights) {
        let view_from_light = if light.follows_camera { Mat4::IDENTITY } else { view_from_world };
        *slot = [
            light.colour.map(f32::from).into(),
            view_from_light * light.position.extend(1.0),
            view_from_light * light.direction.extend(0.0),
            Vec3::from(light.angle).extend(0.0),
            Vec3::from(light.falloff).extend(0.0),
        ];
    }
    let least = Vec4::splat(if bright { 255.0 } else { 0.0 });
    bytes.extend_from_slice(bytemuck::bytes_of(&Lighting { lights, least }));
}

pub fn fog_of(
    state: &gx::Material,
    lighting: &hexcavate_scene::Lighting,
    settings: &Settings,
) -> Option<Fog> {
    lighting.fog.or_else(|| {
        let gx::Fog { start, end, near, far, colour: [red, green, blue, _], .. } = state.fog;
        let end = if near == far { start } else { end };
        let colour = [red, green, blue];
        (settings.fog || lighting.has_own_fog).then_some(Fog { start, end, colour })
    })
}

pub(super) fn material(
    &Values { model, lighting, state, exposure, camera, settings }: &Values<'_>,
    maps: Option<&Chosen>,
    matrix_count: usize,
    bytes: &mut Vec<u8>,
) {
    let lighting = model.lighting_of(lighting);
    let ambients = [lighting.ambient.unwrap_or(state.ambient_colours[0]), state.ambient_colours[1]];
    let (fog_colour, fog) =
        fog_of(state, lighting, settings).map_or_else(Default::default, |fog| {
            let [red, green, blue] = fog.colour.map(i32::from);
            let rate = Some((fog.end - fog.start).recip()).filter(|rate| rate.is_finite());
            (IVec4::new(red, green, blue, 0), Vec3::new(fog.start, rate.unwrap_or(0.0), 1.0))
        });
    let (lod_biases, frame_copies) = maps.map(|it| (it.lod_biases, it.copies)).unwrap_or_default();
    bytes.extend_from_slice(bytemuck::bytes_of(&Material {
        registers: state.registers.map(|it| it.map(|value| eleven_bits(value.into())).into()),
        konsts: state.konsts.map(|it| it.map(i32::from).into()),
        colours: state.material_colours.map(|it| it.map(f32::from).into()),
        ambients: ambients.map(|it| it.map(f32::from).into()),
        indirect_rows: state.indirect_matrices.each_ref().map(indirect_rows),
        lod_biases,
        fog_colour,
        fog,
        frame_copies,
        exposure: Vec4::splat(exposure),
    }));
    for matrix in &state.tex_matrices[..matrix_count] {
        bytes.extend_from_slice(bytemuck::bytes_of(&match matrix {
            Some(matrix) => tex_matrix::rows(matrix, camera[0], camera[1]),
            None => [Vec4::X, Vec4::Y, Vec4::Z],
        }));
    }
}
