//! Morph targets, and the animations that weigh them.

use glam::Vec3;
use gltf_json::accessor::{ComponentType, Type};
use gltf_json::animation::{self, Interpolation, Property};
use gltf_json::buffer::Target;
use gltf_json::mesh::MorphTarget;
use gltf_json::validation::Checked::Valid;
use gltf_json::{self as json, Extras, Index};

use super::File;
use super::nodes::Placed;
use super::part::Part;
use hexcavate_scene::{Bounds, Clip, Model, TICKS_PER_SECOND};

/// What turns `rest` into `posed`, which has the same vertices.
pub(super) fn target(file: &mut File, rest: &Part, posed: &Part) -> MorphTarget {
    let mut changes = |from: &[Vec3], to: &[Vec3], sound: fn(Vec3) -> Vec3| {
        let changes = from.iter().zip(to).map(|(&from, &to)| finite(sound(to) - sound(from)));
        let changes: Vec<_> = changes.collect();
        let Bounds { min, max } = Bounds::around(changes.iter().copied())?;
        let kind = (ComponentType::F32, Type::Vec3);
        let accessor = file.accessor(&changes, kind, Some(Target::ArrayBuffer));
        file.bound(accessor, &min.to_array(), &max.to_array());
        Some(accessor)
    };
    MorphTarget {
        positions: changes(&rest.positions, &posed.positions, finite),
        normals: changes(&rest.normals, &posed.normals, |it| it.normalize_or(Vec3::Y)),
        tangents: None,
    }
}

fn finite(vector: Vec3) -> Vec3 {
    if vector.is_finite() { vector } else { Vec3::ZERO }
}

/// It keeps its file's suffix, since a clip of joints often has the same name.
pub(super) fn add_animation(
    file: &mut File,
    clip: &mut Clip,
    model: &mut Model,
    instances: &[Placed],
) {
    let nodes: Vec<_> = instances.iter().flat_map(|it| &it.meshed).collect();
    if nodes.is_empty() {
        return;
    }
    let (mut times, mut weights) = (Vec::new(), Vec::new());
    for frame in 0..=clip.duration as u32 {
        clip.apply(frame as f32, model);
        times.push((f64::from(frame) / TICKS_PER_SECOND) as f32);
        weights.extend_from_slice(&model.morph_weights);
    }
    let [input, output] =
        [&times, &weights].map(|it| file.accessor(it, (ComponentType::F32, Type::Scalar), None));
    file.bound(input, &times[..1], &times[times.len() - 1..]);
    let (interpolation, path, extras) =
        (Valid(Interpolation::Linear), Valid(Property::MorphTargetWeights), Extras::default);
    let sampler =
        animation::Sampler { input, output, interpolation, extensions: None, extras: extras() };
    let channels = nodes.into_iter().map(|&node| {
        let target = animation::Target { node, path, extensions: None, extras: extras() };
        animation::Channel { sampler: Index::new(0), target, extensions: None, extras: extras() }
    });
    file.root.push(json::Animation {
        channels: channels.collect(),
        samplers: vec![sampler],
        name: clip.name.rsplit('/').next().map(String::from),
        extensions: None,
        extras: extras(),
    });
}
