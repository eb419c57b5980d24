//! Interleaves the attributes that a mesh's shader reads.

use bytemuck::{Pod, bytes_of};
use glam::{Vec2, Vec3};
use hexcavate_scene::Mesh;
use wgpu::VertexFormat;

use crate::{Gpu, Result};
use hexcavate_gx::Attribute;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Layout {
    pub stride: u64,
    pub attributes: Vec<wgpu::VertexAttribute>,
}

pub fn layout(extras: &[Attribute]) -> Layout {
    let mut layout = Layout { stride: 0, attributes: Vec::new() };
    let always = [VertexFormat::Float32x3, VertexFormat::Uint32, VertexFormat::Float32x3];
    let further = extras.iter().map(|extra| match extra {
        Attribute::Binormal | Attribute::Tangent => (extra.location(), VertexFormat::Float32x3),
        Attribute::Colour(_) => (extra.location(), VertexFormat::Unorm8x4),
        Attribute::Uv(_) => (extra.location(), VertexFormat::Float32x2),
    });
    for (shader_location, format) in (0..).zip(always).chain(further) {
        let offset = layout.stride;
        layout.attributes.push(wgpu::VertexAttribute { format, offset, shader_location });
        layout.stride += format.size();
    }

    layout
}

fn size(meshes: &[&Mesh], stride: u64) -> u64 {
    meshes.iter().map(|mesh| mesh.positions.len() as u64).sum::<u64>() * stride
}

pub fn upload(gpu: &Gpu, meshes: &[&Mesh], extras: &[Attribute]) -> Result<(Layout, wgpu::Buffer)> {
    let layout = layout(extras);
    gpu.check_buffer("a mesh", size(meshes, layout.stride))?;
    let bytes = interleave(meshes, extras, layout.stride);
    Ok((layout, gpu.buffer("a mesh", &bytes, wgpu::BufferUsages::VERTEX)?))
}

/// Lays the meshes end to end. An attribute that one lacks is zero, or white.
pub fn interleave(meshes: &[&Mesh], extras: &[Attribute], stride: u64) -> Vec<u8> {
    let (mut bytes, stride) = (vec![0; size(meshes, stride) as usize], stride as usize);
    let mut rest = &mut bytes[..];
    for mesh in meshes {
        let own;
        (own, rest) = rest.split_at_mut(mesh.positions.len() * stride);
        let mut columns = Columns { bytes: own, stride, at: 0 };
        columns.add(&mesh.positions, Vec3::ZERO);
        columns.add(&mesh.bindings, 0);
        columns.add(&mesh.normals, Vec3::ZERO);
        for &extra in extras {
            match extra {
                Attribute::Binormal => columns.add(&mesh.binormals, Vec3::ZERO),
                Attribute::Tangent => columns.add(&mesh.tangents, Vec3::ZERO),
                Attribute::Colour(set) => columns.add(&mesh.colours[set], [255; 4]),
                Attribute::Uv(set) => columns.add(&mesh.uvs[set], Vec2::ZERO),
            }
        }
    }
    bytes
}

struct Columns<'a> {
    bytes: &'a mut [u8],
    stride: usize,
    at: usize,
}

impl Columns<'_> {
    fn add<T: Pod>(&mut self, values: &[T], otherwise: T) {
        let values = values.iter().chain(std::iter::repeat(&otherwise));
        for (vertex, value) in self.bytes.chunks_exact_mut(self.stride).zip(values) {
            vertex[self.at..][..size_of::<T>()].copy_from_slice(bytes_of(value));
        }
        self.at += size_of::<T>();
    }
}
