//! Nodes' transforms, and animations sampled from them frame by frame.

use glam::{Mat4, Quat, Vec3};
use gltf_json::accessor::{ComponentType, Type};
use gltf_json::animation::{self, Interpolation, Property};
use gltf_json::validation::Checked::Valid;
use gltf_json::{self as json, Extras, Index};

use super::File;
use crate::{Inherit, Model, Options, Scene, TICKS_PER_SECOND, Transform};

/// How long each of a script's actions is recorded for.
const SCRIPT_TICKS: u32 = 150;
/// Frames times nodes, in one animation. The rest is cut.
const MOST_SAMPLES: usize = 4_000_000;

/// glTF has no shear, and no place for what is not finite.
pub(super) fn decomposed(matrix: Mat4) -> Transform {
    if !matrix.is_finite() || !matrix.determinant().is_normal() {
        return sound(Transform { scale: Vec3::ZERO, ..Transform::at(matrix.w_axis.truncate()) });
    }
    let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
    sound(Transform { scale, rotation, translation })
}

fn sound(Transform { scale, rotation, translation }: Transform) -> Transform {
    let finite = |it: Vec3| if it.is_finite() { it } else { Vec3::ZERO };
    let rotation =
        glam::Vec4::from(rotation).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4);
    Transform { scale: finite(scale), rotation, translation: finite(translation) }
}

/// A node that is its own ancestor has none.
pub(super) fn parent(model: &Model, node: usize) -> Option<usize> {
    let above = |&node: &usize| model.nodes[node].parent.map(|parent| parent as usize);
    let mut ancestors = std::iter::successors(above(&node), above).take(model.nodes.len());
    above(&node).filter(|_| !ancestors.any(|it| it == node))
}

/// Each node in its parent's space, as glTF composes them.
pub(super) fn locals(model: &Model) -> Vec<Transform> {
    let matrices = model.node_matrices();
    let local = |(node, &matrix): (&crate::Node, &Mat4)| {
        let above = node.parent.map(|parent| matrices[parent as usize]);
        match above.filter(|it| node.inherit != Inherit::Matrix && it.determinant().is_normal()) {
            Some(above) if node.transform.scale.cmpne(Vec3::ZERO).all() => {
                decomposed(above.inverse() * matrix)
            }
            _ => sound(node.transform),
        }
    };
    model.nodes.iter().zip(&matrices).map(local).collect()
}

/// An animation for each clip that moves the first model's nodes, and for each action of its script.
pub(super) fn add(file: &mut File, scene: &mut Scene, nodes: &[Index<json::Node>]) {
    let model = &mut scene.models[0];
    let (rest, stored) = (locals(model), model.nodes.clone());
    let mut record = |name: &str, last: u32, pose: &mut dyn FnMut(u32, &mut Model)| {
        model.nodes.clone_from(&stored);
        let frames = (0..=last).take(MOST_SAMPLES / nodes.len().max(1)).map(|frame| {
            pose(frame, model);
            locals(model)
        });
        add_animation(file, name, &frames.collect::<Vec<_>>(), &rest, nodes);
    };
    for clip in scene.clips.iter().filter(|clip| clip.model == 0) {
        record(&clip.name, clip.duration as u32, &mut |frame, model| {
            clip.apply(frame as f32, model)
        });
    }
    let Some(performer) = &mut scene.performer else { return };
    let actions = performer.program.actions().into_iter().map(|it| (it.label, it.calls));
    for (name, calls) in [("Create".to_owned(), Vec::new())].into_iter().chain(actions) {
        let calls: Vec<_> = calls.iter().map(|call| format!("1:{call}")).collect();
        performer.configure(&Options::from([("calls".into(), calls.join(","))]));
        record(&name, SCRIPT_TICKS, &mut |frame, model| _ = performer.seek(frame.into(), model));
    }
}

/// What never leaves its rest is left out, and so is an animation of nothing else.
fn add_animation(
    file: &mut File,
    name: &str,
    frames: &[Vec<Transform>],
    rest: &[Transform],
    nodes: &[Index<json::Node>],
) {
    let (mut channels, mut samplers, mut input) = (Vec::new(), Vec::new(), None);
    for (index, &node) in nodes.iter().enumerate() {
        for path in [Property::Translation, Property::Rotation, Property::Scale] {
            let numbers = |it: &Transform| match path {
                Property::Translation => it.translation.to_array().to_vec(),
                Property::Rotation => it.rotation.to_array().to_vec(),
                _ => it.scale.to_array().to_vec(),
            };
            let values: Vec<_> = frames.iter().flat_map(|frame| numbers(&frame[index])).collect();
            let at_rest = numbers(&rest[index]);
            if values.iter().zip(at_rest.iter().cycle()).all(|(a, b)| (a - b).abs() < 1e-6) {
                continue;
            }
            let input = *input.get_or_insert_with(|| {
                let times: Vec<_> =
                    (0..frames.len()).map(|it| (it as f64 / TICKS_PER_SECOND) as f32).collect();
                let input = file.accessor(&times, (ComponentType::F32, Type::Scalar), None);
                file.bound(input, &times[..1], &times[times.len() - 1..]);
                input
            });
            let shape = if at_rest.len() == 4 { Type::Vec4 } else { Type::Vec3 };
            let sampler = animation::Sampler {
                input,
                output: file.accessor(&values, (ComponentType::F32, shape), None),
                interpolation: Valid(Interpolation::Linear),
                extensions: None,
                extras: Extras::default(),
            };
            channels.push(animation::Channel {
                sampler: Index::push(&mut samplers, sampler),
                target: animation::Target {
                    node,
                    path: Valid(path),
                    extensions: None,
                    extras: Extras::default(),
                },
                extensions: None,
                extras: Extras::default(),
            });
        }
    }
    if !channels.is_empty() {
        let (name, extras) = (Some(name.to_owned()), Extras::default());
        file.root.push(json::Animation { channels, samplers, name, extensions: None, extras });
    }
}
