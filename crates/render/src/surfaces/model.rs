//! One model on the GPU.

use std::{collections::BTreeSet, ops::Range};

use hexcavate_scene::{Layer, Mesh, Model, Shading, Topology};

use super::{
    Families,
    cull::{Extent, Hull},
};
use crate::{
    Gpu, Result,
    basic::{self, Basic},
    gx,
    owned::Owned,
    texture,
};

pub struct GpuModel {
    /// In the order of the model's meshes.
    pub draws: Vec<Draw>,
    pub hull: Hull,
    pub gx: gx::Shared,
    /// For each material, if it is basic and has been used.
    pub basic: Vec<Option<basic::Material>>,
    /// The morph weights that its vertices were uploaded with.
    weights: Vec<f32>,
    /// The textures of basic materials.
    _frames: Vec<Owned<wgpu::TextureView>>,
}

/// Consecutive meshes that share a material, and so can be drawn by one call.
pub struct Draw {
    pub material: u32,
    pub family: Family,
    pub vertices: Owned<wgpu::Buffer>,
    pub indices: Owned<wgpu::Buffer>,
    pub pieces: Vec<Piece>,
}

/// One mesh of a draw.
pub struct Piece {
    pub mesh: usize,
    pub indices: Range<u32>,
    first_vertex: u32,
    pub hull: Hull,
    /// In the world. It is kept only for a model that has one instance.
    pub extent: Extent,
}

pub enum Family {
    Basic,
    Outlined { is_tint: bool },
    Gx(Box<gx::Surface>),
}

/// The viewer turns every other mesh into an overlay.
fn is_shaded(mesh: &Mesh) -> bool {
    mesh.layer == Layer::Surface && mesh.topology == Topology::Triangles && !mesh.indices.is_empty()
}

impl GpuModel {
    pub fn new(gpu: &Gpu, families: &mut Families, model: &Model) -> Result<Self> {
        let shaded = model.meshes.iter().enumerate().filter(|it| is_shaded(it.1));
        let shaded: Vec<_> = shaded.filter_map(|(n, mesh)| Some((mesh.material?, n))).collect();
        let shading = |material: u32| &model.materials[material as usize].shading;
        let is_gx = |material| matches!(shading(material), Shading::Gx(_));
        let has_gx = shaded.iter().any(|it| is_gx(it.0));
        let gx = if has_gx { families.gx.share(gpu, model)? } else { gx::Shared::default() };

        let mut basic_frames: Vec<Vec<_>> = model.textures.iter().map(|_| Vec::new()).collect();
        let mut basic: Vec<_> = model.materials.iter().map(|_| None).collect();
        let mut draws = Vec::new();
        for run in shaded.chunk_by(|a, b| a.0 == b.0 && is_gx(a.0)) {
            let material = run[0].0;
            let meshes: Vec<_> = run.iter().map(|it| &model.meshes[it.1]).collect();
            let (family, vertices) = match shading(material) {
                &Shading::Basic { colour, texture } => {
                    let texture = texture.map(|index| index as usize);
                    if let Some(index) = texture {
                        let (source, views) = (&model.textures[index], &mut basic_frames[index]);
                        for frame in &model.frames_of(source)[views.len()..] {
                            views.push(Owned(texture::upload(gpu, &source.name, frame)?));
                        }
                    }
                    let texture = texture.map(|it| (&model.textures[it], &basic_frames[it][..]));
                    if let made @ None = &mut basic[material as usize] {
                        *made = Some(families.basic.material(gpu, colour, texture)?);
                    }
                    (Family::Basic, Basic::vertices(gpu, meshes[0])?)
                }
                &Shading::Outlined(colour) => {
                    if let made @ None = &mut basic[material as usize] {
                        *made = Some(families.basic.material(gpu, colour, None)?);
                    }
                    let is_tint = model.materials[material as usize].translucent;
                    (Family::Outlined { is_tint }, Basic::vertices(gpu, meshes[0])?)
                }
                Shading::Gx(state) => {
                    let (surface, vertices) = families.gx.surface(gpu, state, &meshes)?;
                    (Family::Gx(Box::new(surface)), vertices)
                }
            };
            let vertices = Owned(vertices);

            // WebGL2 has no base vertex, so the indices carry it.
            let (mut indices, mut pieces, mut first_vertex) = (Vec::new(), Vec::new(), 0);
            for (&(_, index), mesh) in run.iter().zip(meshes) {
                let start = indices.len() as u32;
                indices.extend(mesh.indices.iter().map(|index| index + first_vertex));
                pieces.push(Piece {
                    mesh: index,
                    indices: start..indices.len() as u32,
                    first_vertex,
                    hull: if model.morphs() { Hull::boundless(mesh) } else { Hull::of_mesh(mesh) },
                    extent: Extent::EMPTY,
                });
                first_vertex += mesh.positions.len() as u32;
            }
            let indices =
                Owned(gpu.buffer("a mesh's indices", &indices, wgpu::BufferUsages::INDEX)?);
            draws.push(Draw { material, family, vertices, indices, pieces });
        }
        let hull = Hull::around(draws.iter().flat_map(|draw| &draw.pieces).map(|it| &it.hull));
        let _frames = basic_frames.into_iter().flatten().collect();
        Ok(Self { draws, hull, gx, basic, weights: model.morph_weights.clone(), _frames })
    }

    /// Follows the model's vertices, if morph targets have moved them.
    pub fn reshape(&mut self, gpu: &Gpu, model: &Model) {
        if self.weights == model.morph_weights {
            return;
        }
        self.weights.clone_from(&model.morph_weights);
        for draw in &self.draws {
            if let Shading::Gx(state) = &model.materials[draw.material as usize].shading {
                let meshes: Vec<_> = draw.pieces.iter().map(|it| &model.meshes[it.mesh]).collect();
                gx::Surface::reshape(gpu, state, &meshes, &draw.vertices);
            }
        }
    }

    /// Whole faces must go, since one face's vertices may follow different nodes.
    pub fn hide_nodes(&mut self, gpu: &Gpu, model: &Model, hidden: &BTreeSet<u32>) {
        for draw in &mut self.draws {
            let mut indices = Vec::new();
            for piece in &mut draw.pieces {
                let start = indices.len() as u32;
                let elements = model.meshes[piece.mesh].elements();
                let shown = elements.filter(|&(face, _)| !hidden.contains(&model.faces[face].node));
                indices.extend(shown.flat_map(|it| it.1).map(|index| index + piece.first_vertex));
                piece.indices = start..indices.len() as u32;
            }
            gpu.queue.write_buffer(&draw.indices, 0, bytemuck::cast_slice(&indices));
        }
    }
}
