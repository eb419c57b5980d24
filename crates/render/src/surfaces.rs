//! A scene's shaded meshes on the GPU, and the order in which they are drawn.

use std::{collections::BTreeSet, ops::Range};

use hexcavate_scene::{Layer, Mesh, Model, Scene, Shading, Topology, viewer::Viewer};

use crate::{
    Gpu, Result, View,
    basic::Basic,
    gx::{self, Gx},
    pipeline::Pipelines,
    texture,
};

/// The pipelines for each kind of shading.
pub struct Families {
    pub basic: Basic,
    pub gx: Gx,
}

pub struct Surfaces {
    /// Model by model, each model's in the order of its meshes.
    draws: Vec<Draw>,
    /// Each instance's first slot in the pose, model by model.
    first_slots: wgpu::Buffer,
    models: Vec<Batch>,
    /// The instances that have translucent meshes, farthest first.
    translucent: Vec<Placement>,
    gx: gx::Shared,
    /// The nodes whose faces the index buffers leave out.
    hidden_nodes: BTreeSet<u32>,
}

/// Some meshes, for some instances.
#[derive(Clone)]
struct Batch {
    draws: Range<usize>,
    /// A run of `first_slots`.
    instances: Range<u32>,
}

struct Placement {
    batch: Batch,
    /// An index into the scene's instances.
    instance: usize,
    /// Along the view's z axis, so less is farther.
    depth: f32,
}

struct Draw {
    model: usize,
    mesh: usize,
    material: u32,
    family: Family,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    index_count: u32,
}

enum Family {
    /// Group 1, for each frame of the material's texture.
    Basic(Vec<wgpu::BindGroup>),
    Gx(gx::Surface),
}

impl Surfaces {
    pub fn new(gpu: &Gpu, families: &mut Families, scene: &Scene) -> Result<Self> {
        let mut instances = vec![Vec::new(); scene.models.len()];
        for (index, placed) in scene.placed().enumerate() {
            instances[placed.model_index].push((index, placed.slots.start as u32));
        }
        let mut loader = gx::Loader::default();
        let (mut draws, mut models) = (Vec::new(), Vec::new());
        let (mut first_slots, mut translucent) = (Vec::new(), Vec::new());
        for (index, (model, instances)) in scene.models.iter().zip(instances).enumerate() {
            if instances.is_empty() {
                continue;
            }
            let (first_draw, first_instance) = (draws.len(), first_slots.len() as u32);
            draws.extend(load_model(gpu, &families.basic, &mut loader, (index, model))?);
            let draws = first_draw..draws.len();
            let blends = model.materials.iter().any(|material| material.translucent);
            for (instance, first_slot) in instances {
                let place = first_slots.len() as u32;
                let batch = Batch { draws: draws.clone(), instances: place..place + 1 };
                translucent.extend(blends.then_some(Placement { batch, instance, depth: 0.0 }));
                first_slots.push(first_slot);
            }
            models.push(Batch { draws, instances: first_instance..first_slots.len() as u32 });
        }
        Ok(Self {
            draws,
            first_slots: gpu.buffer("the instances", &first_slots, wgpu::BufferUsages::VERTEX)?,
            models,
            translucent,
            gx: families.gx.finish(gpu, loader)?,
            hidden_nodes: BTreeSet::new(),
        })
    }

    pub fn update(&mut self, gpu: &Gpu, viewer: &Viewer, view: &View) {
        self.gx.update(gpu, viewer, view);
        let (scene, view_from_world) = (viewer.scene(), view.camera.view_from_world());
        for placement in &mut self.translucent {
            let origin = scene.instances[placement.instance].world_from_model.w_axis;
            placement.depth = (view_from_world * origin).z;
        }
        self.translucent
            .sort_unstable_by(|a, b| a.depth.total_cmp(&b.depth).then(a.instance.cmp(&b.instance)));

        // Whole faces must go, since one face's vertices may follow different nodes.
        let hidden = viewer.settings().hidden_nodes();
        if self.hidden_nodes != *hidden {
            self.hidden_nodes.clone_from(hidden);
            for draw in self.draws.iter_mut().filter(|draw| draw.model == 0) {
                let model = &scene.models[0];
                let elements = model.meshes[draw.mesh].elements();
                let shown = elements.filter(|&(face, _)| !hidden.contains(&model.faces[face].node));
                let indices: Vec<u32> = shown.flat_map(|element| element.1).copied().collect();
                gpu.queue.write_buffer(&draw.indices, 0, bytemuck::cast_slice(&indices));
                draw.index_count = indices.len() as u32;
            }
        }
    }

    /// Draws the translucent meshes an instance at a time, or the others a model at a time.
    pub fn draw(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        (pipelines, families): (&Pipelines, &mut Families),
        viewer: &Viewer,
        translucent: bool,
    ) {
        let opaque = self.models.iter().filter(|_| !translucent);
        let placements = self.translucent.iter().filter(|_| translucent);
        for batch in opaque.chain(placements.map(|placement| &placement.batch)) {
            let first = u64::from(batch.instances.start) * size_of::<u32>() as u64;
            pass.set_vertex_buffer(1, self.first_slots.slice(first..));
            for draw in &mut self.draws[batch.draws.clone()] {
                let model = &viewer.scene().models[draw.model];
                let material = &model.materials[draw.material as usize];
                if material.translucent != translucent
                    || !viewer.settings().shows_mesh(draw.model, model, &model.meshes[draw.mesh])
                {
                    continue;
                }
                match (&mut draw.family, &material.shading) {
                    (Family::Gx(surface), Shading::Gx(state)) => {
                        let look = gx::look(viewer.settings(), draw.model, draw.material, state);
                        let Some(look) = look else { continue };
                        families.gx.bind(pass, pipelines, &mut self.gx, surface, (state, look));
                    }
                    (Family::Basic(frames), _) => {
                        let texture = material.texture();
                        let frame = texture.map_or(0, |it| model.frame_at(it, viewer.tick()).0);
                        pass.set_pipeline(&families.basic.pipeline);
                        pass.set_bind_group(1, &frames[frame], &[]);
                    }
                    (Family::Gx(_), _) => continue,
                }
                pass.set_vertex_buffer(0, draw.vertices.slice(..));
                pass.set_index_buffer(draw.indices.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(0..draw.index_count, 0, 0..batch.instances.len() as u32);
            }
        }
    }
}

fn load_model(
    gpu: &Gpu,
    basic: &Basic,
    loader: &mut gx::Loader,
    (model_index, model): (usize, &Model),
) -> Result<Vec<Draw>> {
    // The viewer turns every other mesh into an overlay.
    let is_shaded = |mesh: &Mesh| {
        mesh.layer == Layer::Surface
            && mesh.topology == Topology::Triangles
            && !mesh.indices.is_empty()
    };
    let mut basic_frames = vec![Vec::new(); model.textures.len()];
    let mut draws = Vec::new();
    for (index, mesh) in model.meshes.iter().enumerate().filter(|it| is_shaded(it.1)) {
        let Some(material) = mesh.material else { continue };
        let (family, vertices) = match &model.materials[material as usize].shading {
            &Shading::Basic { color, texture } => {
                let texture =
                    texture.map(|n| (&model.textures[n as usize], &mut basic_frames[n as usize]));
                let texture = match texture {
                    Some((source, views)) => {
                        for frame in &model.frames_of(source)[views.len()..] {
                            views.push(texture::upload(gpu, &source.name, frame)?);
                        }
                        Some((source, &views[..]))
                    }
                    None => None,
                };
                (Family::Basic(basic.material(gpu, color, texture)?), Basic::vertices(gpu, mesh)?)
            }
            Shading::Gx(state) => {
                let (surface, vertices) =
                    loader.surface(gpu, (model_index, model), (material as usize, state), mesh)?;
                (Family::Gx(surface), vertices)
            }
        };
        draws.push(Draw {
            model: model_index,
            mesh: index,
            material,
            family,
            vertices,
            indices: gpu.buffer("a mesh's indices", &mesh.indices, wgpu::BufferUsages::INDEX)?,
            index_count: mesh.indices.len() as u32,
        });
    }
    Ok(draws)
}
