//! A BLK or BLA, bound to the vertices that its blend shapes move.

use std::collections::HashMap;

use glam::Vec3;
use hexcavate_core::j3d::{self, Animation, AnimationKind, BlendShapes, Cluster, Track};
use hexcavate_scene::{Animator, Driver, FrameInput, Instance, Mesh, Model, Morph, Scene};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Morphing {
    clusters: Vec<Bound>,
    /// One for each shape of each cluster. A shape that has none weighs nothing.
    weights: Vec<Track>,
    /// As [`Tracks::last_step`](crate::Tracks::last_step).
    last_step: Option<f32>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Bound {
    cluster: Cluster,
    /// Each is a mesh, a vertex of it, and which of the cluster's mixed positions that takes.
    positions: Vec<[u32; 3]>,
    /// The same, for its mixed normals.
    normals: Vec<[u32; 3]>,
}

/// Gives its motion to each clip of `scene` that [`import`](crate::import::import) made of a BLK or
/// BLA, and says what does not fit. A stage has no use for this, so it is no part of that.
pub fn add_blend_shapes(
    scene: &mut Scene,
    source: &j3d::Model,
    animations: &[(String, Animation)],
    shapes: Option<&BlendShapes>,
) -> Vec<String> {
    let (mut warnings, mut bound) = (Vec::new(), None);
    let clips = scene.clips.iter_mut().zip(animations);
    for (clip, (name, animation)) in clips.filter(|(_, it)| mixes_shapes(&it.1)) {
        let Some(shapes) = shapes else {
            warnings.push(format!("{name} mixes blend shapes, but no BLS that fits was found"));
            continue;
        };
        let (count, own) = (animation.weights.len(), shapes.shape_count());
        if count != own {
            warnings.push(format!("{name} is for {count} blend shapes, but the BLS has {own}"));
        }
        let model = &mut scene.models[0];
        model.morph_weights = vec![0.0; own];
        let clusters = bound.get_or_insert_with(|| bind(model, source, shapes, &mut warnings));
        clip.driver = Driver::new(Morphing {
            clusters: clusters.clone(),
            weights: animation.weights.clone(),
            last_step: (animation.kind == AnimationKind::Bla).then_some(clip.duration - 1.0),
        });
    }
    warnings
}

pub(crate) fn mixes_shapes(animation: &Animation) -> bool {
    matches!(animation.kind, AnimationKind::Blk | AnimationKind::Bla)
}

fn bind(
    model: &Model,
    source: &j3d::Model,
    shapes: &BlendShapes,
    warnings: &mut Vec<String>,
) -> Vec<Bound> {
    // By the offset of a stored vector: the last cluster to move it, and its place there.
    let (mut places, mut strays) = (HashMap::new(), 0);
    let mut enter = |offset: Option<u32>, place: (usize, u32)| match offset {
        Some(offset) => drop(places.insert(offset, place)),
        None => strays += 1,
    };
    let mut bound = Vec::new();
    for (index, cluster) in shapes.clusters.iter().enumerate() {
        for (place, &position) in (0..).zip(&cluster.positions) {
            enter(source.position_offset(position), (index, place));
        }
        for (place, member) in (0..).zip(cluster.normal_groups.iter().flatten()) {
            member.1.inspect(|&normal| enter(source.normal_offset(normal), (index, place)));
        }
        bound.push(Bound { cluster: cluster.clone(), positions: Vec::new(), normals: Vec::new() });
    }
    if strays > 0 {
        warnings.push(format!("the BLS moves {strays} positions or normals that the model lacks"));
    }
    for (index, mesh) in (0..).zip(&model.meshes) {
        let Some(shape) = mesh.shape.map(|it| &source.shapes[it as usize]) else { continue };
        for (vertex, offset) in (0..).zip(&shape.position_offsets) {
            places.get(offset).inspect(|it| bound[it.0].positions.push([index, vertex, it.1]));
        }
        for (vertex, offset) in (0..).zip(&shape.normal_offsets) {
            places.get(offset).inspect(|it| bound[it.0].normals.push([index, vertex, it.1]));
        }
    }
    bound
}

impl Bound {
    fn mix(&self, weights: &[f32], meshes: &mut [Mesh]) {
        let mixed = self.cluster.mixed_positions(weights);
        for &[mesh, vertex, place] in &self.positions {
            let position = Some(Vec3::from(mixed[place as usize])).filter(|it| it.is_finite());
            meshes[mesh as usize].positions[vertex as usize] = position.unwrap_or_default();
        }
        let mixed = self.cluster.mixed_normals(weights);
        for &[mesh, vertex, place] in &self.normals {
            meshes[mesh as usize].normals[vertex as usize] = mixed[place as usize].into();
        }
    }
}

impl Animator for Morphing {
    fn animate(&mut self, input: FrameInput, models: &mut [Model], _: &mut [Instance]) -> bool {
        let (Model { meshes, vertices, morph_weights, .. }, frame) =
            (&mut models[0], input.frame as f32);
        let frame = self.last_step.map_or(frame, |last| frame.min(last).max(0.0));
        for (index, weight) in morph_weights.iter_mut().enumerate() {
            *weight = self.weights.get(index).map_or(0.0, |track| track.sample(frame));
        }
        let mut rest = &mut morph_weights[..];
        for bound in &self.clusters {
            let weights;
            (weights, rest) = rest.split_at_mut(bound.cluster.shapes.len());
            if weights.is_empty() {
                continue;
            }
            Cluster::normalise(weights);
            bound.mix(weights, meshes);
            for &[mesh, vertex, _] in &bound.positions {
                let (mesh, vertex) = (&meshes[mesh as usize], vertex as usize);
                if let Some(stored) = vertices.get_mut(mesh.sources[vertex] as usize) {
                    stored.position = mesh.positions[vertex];
                }
            }
        }
        true
    }

    fn morph(&self) -> Option<&dyn Morph> {
        Some(self)
    }
}

impl Morph for Morphing {
    fn pose(&self, mut target: usize, meshes: &mut [Mesh]) {
        for bound in &self.clusters {
            let count = bound.cluster.shapes.len();
            if target < count {
                let weights: Vec<_> = (0..count).map(|shape| f32::from(shape == target)).collect();
                return bound.mix(&weights, meshes);
            }
            target -= count;
        }
    }
}
