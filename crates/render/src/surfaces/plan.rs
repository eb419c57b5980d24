//! Works out a frame's draw calls. Once every pipeline exists, this allocates nothing.

use std::ops::Range;

use hexcavate_scene::{DrawList, Material, Shading};
use hexcavate_viewer::Viewer;

use super::{
    Batch, Member, Surfaces,
    calls::{Call, Phase},
    cull::Frustum,
    model::Family,
};
use crate::{gx, pose::Pose};

/// What one frame's planning works with.
pub struct Context<'a> {
    pub viewer: &'a Viewer,
    pub pose: &'a Pose,
    pub gx: gx::Frame<'a>,
}

impl Surfaces {
    pub fn plan(&mut self, mut context: Context<'_>) {
        let (viewer, scene) = (context.viewer, context.viewer.scene());
        let budget = context.gx.budget;
        let hidden = &viewer.settings().hidden_nodes;
        if self.hidden_nodes != *hidden
            && let Some(Member { model: Some(first), .. }) = self.members.first_mut()
        {
            self.hidden_nodes.clone_from(hidden);
            first.hide_nodes(&context.gx.pipelines.gpu, &scene.models[0], hidden);
        }

        let [view_from_world, clip_from_view] = context.gx.camera;
        let frustum = Frustum::new(clip_from_view * view_from_world);
        self.find_instances(&context, &frustum);
        self.frames += 1;
        self.uniforms.restart(self.frames);
        self.calls.iter_mut().for_each(Vec::clear);
        (self.needs_copy, self.needs_mask) = (false, false);
        self.alpha_use = Default::default();
        let phase = |list, otherwise| match list {
            DrawList::Backdrop => Phase::Backdrop,
            DrawList::AfterCopy | DrawList::Weather => Phase::AfterCopy,
            DrawList::Overlay => Phase::Overlay,
            _ => otherwise,
        };
        for index in 0..self.opaque.len() {
            let entry = self.opaque[index];
            let seen = self.members[entry.model].seen.clone();
            if !seen.is_empty() {
                let phase = phase(scene.models[entry.model].list, Phase::Opaque);
                self.add(&mut context, &frustum, phase, (entry.model, entry.draw), seen);
            }
        }
        for index in 0..self.translucent.len() {
            let Batch { list, model, ref instances, .. } = self.translucent[index];
            let (phase, instances) = (phase(list, Phase::Translucent), instances.clone());
            for draw in 0..self.members[model].model.as_ref().map_or(0, |it| it.draws.len()) {
                let material = self.members[model].model.as_ref().map(|it| it.draws[draw].material);
                if material.is_some_and(|it| scene.models[model].materials[it as usize].translucent)
                {
                    self.add(&mut context, &frustum, phase, (model, draw), instances.clone());
                }
            }
        }
        self.needs_mask &= !self.alpha_use.is_lent_before(Phase::AfterCopy as u32);

        // What is out of view follows, so that turning round is smooth. It comes a few at a time,
        // and not in a frame that has made some for what is in view.
        self.is_incomplete = context.gx.has_run_out;
        match context.gx.budget {
            Some(_) if context.gx.budget != budget => self.is_pending = true,
            Some(left) if self.is_pending => {
                context.gx.budget = Some(left.div_ceil(4));
                self.warm(&mut context);
                self.is_pending = context.gx.has_run_out;
            }
            _ => self.is_pending = false,
        }
    }

    /// Lists the instances in view, and orders the translucent ones.
    fn find_instances(&mut self, context: &Context<'_>, frustum: &Frustum) {
        let (scene, matrices) = (context.viewer.scene(), context.viewer.pose());
        let forward = context.gx.camera[0].row(2);
        self.first_slots.clear();
        self.lightings.clear();
        self.translucent.clear();
        for (index, member) in self.members.iter_mut().enumerate() {
            let Member { model: Some(model), placements, has_translucent, seen } = member else {
                continue;
            };
            model.reshape(&context.gx.pipelines.gpu, &scene.models[index]);
            let is_alone = placements.len() == 1;
            for placement in placements.iter_mut() {
                let origin = scene.instances[placement.instance].world_from_model.w_axis;
                placement.depth = forward.dot(origin);
                if context.pose.has_moved(placement.instance) {
                    let matrices = &matrices[placement.slots.clone()];
                    placement.extent = model.hull.posed(matrices);
                    let draws = model.draws.iter_mut().filter(|_| is_alone);
                    for piece in draws.flat_map(|draw| &mut draw.pieces) {
                        piece.extent = piece.hull.posed(matrices);
                    }
                }
            }
            let (list, is_level) = (scene.models[index].list, scene.level().is_some());
            let by_depth = list >= DrawList::Actors || !is_level && list != DrawList::Backdrop;
            if *has_translucent && by_depth {
                placements.sort_unstable_by(|a, b| {
                    a.depth.total_cmp(&b.depth).then(a.instance.cmp(&b.instance))
                });
            }

            let start = self.first_slots.len() as u32;
            for placement in placements.iter() {
                if !scene.instances[placement.instance].visible || !frustum.sees(placement.extent) {
                    continue;
                }
                let place = self.first_slots.len() as u32;
                self.first_slots.push(placement.slots.start as u32);
                self.lightings.push(scene.instances[placement.instance].lighting);
                let (depth, rank) = match list {
                    _ if by_depth => (placement.depth, placement.instance),
                    DrawList::Backdrop => (0.0, index),
                    _ => (0.0, usize::MAX - index),
                };
                match self.translucent.last_mut() {
                    _ if !*has_translucent => {}
                    // In a level, a model's instances share one call, placed by the farthest.
                    Some(batch) if is_level && batch.model == index => batch.instances.end += 1,
                    _ => {
                        let instances = place..place + 1;
                        self.translucent.push(Batch { list, depth, rank, model: index, instances });
                    }
                }
            }
            *seen = start..self.first_slots.len() as u32;
        }
        self.translucent.sort_unstable_by(|a, b| {
            a.list.cmp(&b.list).then(a.depth.total_cmp(&b.depth)).then(a.rank.cmp(&b.rank))
        });
    }

    /// Adds the calls for as much of a draw as can be seen.
    fn add(
        &mut self,
        context: &mut Context<'_>,
        frustum: &Frustum,
        phase: Phase,
        draw: (usize, usize),
        Range { mut start, end }: Range<u32>,
    ) {
        while start < end {
            let rest = &self.lightings[start as usize..end as usize];
            let count = rest.iter().take_while(|&&it| it == rest[0]).count() as u32;
            self.add_lit_alike(context, frustum, phase, draw, start..start + count);
            start += count;
        }
    }

    fn add_lit_alike(
        &mut self,
        context: &mut Context<'_>,
        frustum: &Frustum,
        phase: Phase,
        (model_index, draw_index): (usize, usize),
        instances: Range<u32>,
    ) {
        let Member { model: Some(uploaded), placements, .. } = &mut self.members[model_index]
        else {
            return;
        };
        let (viewer, settings) = (context.viewer, context.viewer.settings());
        let (model, draw) = (&viewer.scene().models[model_index], &mut uploaded.draws[draw_index]);
        let material = &model.materials[draw.material as usize];
        let frame = match draw.family {
            Family::Basic => material.texture().map_or(0, |it| model.frame_at(it, viewer.tick()).0),
            _ => 0,
        };
        let calls = &mut self.calls[phase as usize];
        let first = calls.len();
        // A call runs on over meshes that are out of view, but stops at one that is hidden.
        let mut is_open = false;
        for piece in &draw.pieces {
            if !settings.allows_mesh(model_index, model, &model.meshes[piece.mesh]) {
                is_open = false;
            } else if placements.len() > 1 || frustum.sees(piece.extent) {
                match calls.last_mut().filter(|_| is_open) {
                    Some(call) => call.indices.end = piece.indices.end,
                    None => calls.push(Call {
                        model: model_index,
                        draw: draw_index,
                        indices: piece.indices.clone(),
                        instances: instances.clone(),
                        frame,
                        offsets: [0; 2],
                    }),
                }
                is_open = true;
            }
        }

        let (Family::Gx(surface), Shading::Gx(state)) = (&mut draw.family, &material.shading)
        else {
            return;
        };
        if calls.len() == first {
            return;
        }
        let look = gx::look(settings, model_index, (draw.material, material.mask), state);
        let is_ready =
            look.is_some_and(|it| context.gx.prepare(&mut uploaded.gx, surface, state, it));
        // Before it is taken, the copy is still being drawn to.
        if !is_ready || surface.reads_copy() && !matches!(phase, Phase::AfterCopy) {
            return calls.truncate(first);
        }
        self.needs_copy |= surface.reads_copy();
        self.needs_mask |= surface.refracts();
        self.alpha_use.add(phase as u32, state.blend);
        let (exposure, camera) = (material.exposure, &context.gx.camera);
        let lighting = self.lightings[instances.start as usize];
        let values = gx::Values { model, lighting, state, exposure, camera, settings };
        let offsets = surface.write(&mut uploaded.gx, &mut self.uniforms, &values);
        calls[first..].iter_mut().for_each(|call| call.offsets = offsets);
    }

    fn warm(&mut self, context: &mut Context<'_>) {
        let (models, settings) = (&context.viewer.scene().models, context.viewer.settings());
        for (index, member) in self.members.iter_mut().enumerate() {
            let Some(uploaded) = &mut member.model else { continue };
            for draw in &mut uploaded.draws {
                if let Family::Gx(surface) = &mut draw.family
                    && let Material { shading: Shading::Gx(state), mask, .. } =
                        &models[index].materials[draw.material as usize]
                    && let Some(look) = gx::look(settings, index, (draw.material, *mask), state)
                    && !context.gx.prepare(&mut uploaded.gx, surface, state, look)
                {
                    return;
                }
            }
        }
    }
}
