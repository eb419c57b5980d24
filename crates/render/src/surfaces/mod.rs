//! A scene's shaded meshes on the GPU. Each frame picks those in view and puts them in order.

mod calls;
mod cull;
mod model;
mod order;
mod plan;

use std::{collections::BTreeSet, ops::Range};

use hexcavate_core::SortOnKey;
use hexcavate_scene::{DrawList, Scene};

pub use calls::Phase;
pub use plan::Context;

use self::{
    calls::Call,
    cull::Extent,
    model::{Family, GpuModel},
    order::Entry,
};
use crate::{
    Gpu, Result,
    basic::Basic,
    gx::{AlphaUse, Gx, Uniforms},
    owned::Owned,
};

/// The pipelines for each kind of shading.
pub struct Families {
    pub basic: Basic,
    pub gx: Gx,
}

pub struct Surfaces {
    /// One for each of the scene's models.
    members: Vec<Member>,
    /// Every opaque draw, list by list.
    opaque: Vec<Entry>,
    /// The nodes whose faces the index buffers leave out.
    hidden_nodes: BTreeSet<u32>,
    /// How many frames have been planned.
    frames: u64,
    uniforms: Uniforms,
    /// The first slot in the pose of each instance in view, model by model.
    first_slots: Vec<u32>,
    /// And each one's lighting.
    lightings: Vec<Option<u32>>,
    slot_buffer: Owned<wgpu::Buffer>,
    /// What that buffer holds.
    uploaded_slots: Vec<u32>,
    translucent: Vec<Batch>,
    /// For each phase.
    calls: [Vec<Call>; 5],
    /// Whether one of the calls reads the frame's copy.
    pub needs_copy: bool,
    /// Whether the copy's alpha is to say where refracting surfaces can be seen.
    pub needs_mask: bool,
    alpha_use: AlphaUse,
    /// Whether some draw, in view or not, may still lack its pipeline.
    pub is_pending: bool,
    /// Whether a draw in view was left out for that.
    pub is_incomplete: bool,
}

#[derive(Default)]
struct Member {
    /// Uploaded once it has an instance.
    model: Option<GpuModel>,
    has_translucent: bool,
    placements: Vec<Placement>,
    /// The run of `first_slots` that is its instances in view.
    seen: Range<u32>,
}

struct Placement {
    /// An index into the scene's instances.
    instance: usize,
    slots: Range<usize>,
    extent: Extent,
    /// Along the view's z axis, so less is farther.
    depth: f32,
}

/// A model's translucent draws, for some instances.
struct Batch {
    list: DrawList,
    /// Within a list, less is drawn sooner. `rank` settles ties.
    depth: f32,
    rank: usize,
    model: usize,
    instances: Range<u32>,
}

fn slot_buffer(gpu: &Gpu, count: usize) -> Result<Owned<wgpu::Buffer>> {
    let size = count.max(1) as u64 * size_of::<u32>() as u64;
    gpu.empty_buffer("the instances", size, wgpu::BufferUsages::VERTEX).map(Owned)
}

impl Surfaces {
    pub fn new(gpu: &Gpu, families: &Families) -> Result<Self> {
        Ok(Self {
            members: Vec::new(),
            opaque: Vec::new(),
            hidden_nodes: BTreeSet::new(),
            frames: 0,
            uniforms: families.gx.uniforms(gpu, 0)?,
            first_slots: Vec::new(),
            lightings: Vec::new(),
            slot_buffer: slot_buffer(gpu, 0)?,
            uploaded_slots: Vec::new(),
            translucent: Vec::new(),
            calls: Default::default(),
            needs_copy: false,
            needs_mask: false,
            alpha_use: AlphaUse::default(),
            is_pending: false,
            is_incomplete: false,
        })
    }

    /// Uploads the models that are new, and makes room for a frame that shows everything.
    pub fn append(&mut self, gpu: &Gpu, families: &mut Families, scene: &Scene) -> Result<()> {
        self.members.resize_with(scene.models.len(), Member::default);
        self.members.iter_mut().for_each(|member| member.placements.clear());
        for (instance, placed) in scene.placed().enumerate() {
            let member = &mut self.members[placed.model_index];
            if member.model.is_none() {
                member.model = Some(GpuModel::new(gpu, families, placed.model)?);
                member.has_translucent = placed.model.materials.iter().any(|it| it.translucent);
            }
            let (slots, extent) = (placed.slots, Extent::EMPTY);
            member.placements.push(Placement { instance, slots, extent, depth: 0.0 });
        }
        // Instances that are lit alike can then share a call.
        for member in &mut self.members {
            member.placements.sort_on_key(|it| scene.instances[it.instance].lighting);
        }
        self.sort_opaque(scene);

        let (mut draws, mut blocks, mut pieces) = (0, 0, 0);
        for (member, source) in self.members.iter().zip(&scene.models) {
            let Some(model) = &member.model else { continue };
            let lightings = source.other_lightings.len().max(1);
            draws += model.draws.len();
            blocks += (model.draws.len() + 1) * (source.other_lightings.len() + 1);
            pieces += lightings * model.draws.iter().map(|it| it.pieces.len()).sum::<usize>();
        }
        self.uniforms = families.gx.uniforms(gpu, blocks)?;
        for calls in &mut self.calls {
            *calls = Vec::with_capacity(pieces);
        }
        let instances = scene.instances.len();
        self.slot_buffer = slot_buffer(gpu, instances)?;
        self.first_slots = Vec::with_capacity(instances);
        self.lightings = Vec::with_capacity(instances);
        self.uploaded_slots = Vec::with_capacity(instances);
        self.translucent = Vec::with_capacity(instances);
        self.is_pending = draws > 0;
        Ok(())
    }

    fn sort_opaque(&mut self, scene: &Scene) {
        let mut entries = Vec::new();
        for (model, (member, source)) in self.members.iter().zip(&scene.models).enumerate() {
            for (index, draw) in member.model.iter().flat_map(|it| it.draws.iter().enumerate()) {
                let state = match &draw.family {
                    Family::Gx(surface) => surface.sorting_state,
                    _ => Some(usize::MAX),
                };
                if !source.materials[draw.material as usize].translucent {
                    entries.push(Entry { model, draw: index, state });
                }
            }
        }
        let list = |entry: &Entry| scene.models[entry.model].list;
        entries.sort_on_key(list);
        let lists = entries.chunk_by(|a, b| list(a) == list(b));
        self.opaque = lists.flat_map(order::by_state).collect();
    }

    pub fn upload(&mut self, gpu: &Gpu) {
        self.uniforms.upload(gpu);
        if self.uploaded_slots != self.first_slots {
            self.uploaded_slots.clone_from(&self.first_slots);
            gpu.queue.write_buffer(&self.slot_buffer, 0, bytemuck::cast_slice(&self.first_slots));
        }
    }

    /// The frame's draw calls, and the triangles in them.
    pub fn count(&self) -> (usize, u64) {
        let triangles = |call: &Call| call.indices.len() as u64 / 3 * call.instances.len() as u64;
        let calls = self.calls.iter().flatten();
        (calls.clone().count(), calls.map(triangles).sum())
    }

    pub fn has_instances(&self) -> bool {
        self.members.iter().any(|member| member.model.is_some())
    }

    pub fn has_calls(&self, phase: Phase) -> bool {
        !self.calls[phase as usize].is_empty()
    }

    /// Drops the bind groups that hold the frame's copy, which is about to be replaced.
    pub fn forget_copy(&mut self) {
        for model in self.members.iter_mut().filter_map(|member| member.model.as_mut()) {
            model.gx.maps.forget_copy();
            for draw in &mut model.draws {
                if let Family::Gx(surface) = &mut draw.family {
                    surface.forget_copy();
                }
            }
        }
    }
}
