//! Animations, sampled frame by frame.

use std::collections::HashMap;

use glam::Vec4;
use gltf_json::accessor::{ComponentType, Type};
use gltf_json::animation::{self, Interpolation, Property};
use gltf_json::validation::Checked::Valid;
use gltf_json::{self as json, Extras, Index};

use super::File;
use super::nodes::{Placed, locals};
use hexcavate_scene::{Clip, Model, TICKS_PER_SECOND, Transform};

type Reading = fn(&Transform) -> Vec4;

const PARTS: [(Property, Reading); 3] = [
    (Property::Translation, |it| it.translation.extend(0.0)),
    (Property::Rotation, |it| it.rotation.into()),
    (Property::Scale, |it| it.scale.extend(0.0)),
];

#[derive(Clone, PartialEq)]
pub(super) struct Sample {
    locals: Vec<Transform>,
    /// Per shape, or empty for a clip.
    pub shown: Vec<bool>,
}

/// One animation, with a sample for each tick.
pub(super) struct Take {
    pub name: String,
    pub samples: Vec<Sample>,
}

/// Frames 0 to `last`, each as `pose` sets it.
pub(super) fn record(
    model: &mut Model,
    last: u32,
    with_shapes: bool,
    mut pose: impl FnMut(u32, &mut Model),
) -> Vec<Sample> {
    let rest = (model.nodes.clone(), model.shapes.clone());
    let samples = (0..=last).map(|frame| {
        pose(frame, model);
        let shapes = if with_shapes { &model.shapes[..] } else { &[] };
        Sample { locals: locals(model), shown: shapes.iter().map(|it| it.visible).collect() }
    });
    let samples = samples.collect();
    (model.nodes, model.shapes) = rest;
    samples
}

impl Take {
    pub fn of_clip(clip: &mut Clip, model: &mut Model) -> Self {
        let name = clip.name.rsplit('/').next().unwrap_or("");
        let name = name.rsplit_once('.').map_or(name, |it| it.0).to_owned();
        let last = clip.duration as u32;
        let pose = |frame, model: &mut Model| clip.apply(frame as f32, model);
        Self { name, samples: record(model, last, false, pose) }
    }

    /// Whether it ever differs from the model as that stands.
    pub fn moves(&self, model: &Model) -> bool {
        let rest = locals(model);
        let differs = |(own, rest): (&Transform, &Transform)| {
            PARTS.iter().any(|(_, part)| !part(own).abs_diff_eq(part(rest), 1e-6))
        };
        self.samples.iter().any(|sample| {
            sample.locals.iter().zip(&rest).any(differs)
                || sample.shown.iter().zip(&model.shapes).any(|(&own, rest)| own != rest.visible)
        })
    }
}

/// Most channels hold still, at values that many share, so those are written once.
#[derive(Default)]
pub(super) struct Writer {
    /// By the last frame, and whether it has only that and the first.
    inputs: HashMap<(usize, bool), Index<json::Accessor>>,
    /// By the value, whether it is a rotation, and how many times it stands.
    stills: HashMap<([u32; 4], bool, usize), Index<json::Accessor>>,
}

impl Writer {
    /// It moves every instance alike. Every channel is written, even one that rests, since a reader
    /// leaves any other as the last animation had it.
    pub fn add(&mut self, file: &mut File, take: &Take, instances: &[Placed]) {
        let Some(first) = instances.first() else { return };
        let (mut channels, mut samplers) = (Vec::new(), Vec::new());
        let mut add = |path, interpolation, values, nodes: &mut dyn Iterator<Item = _>| {
            let (input, output) = self.accessors(file, values, path == Property::Rotation);
            let (interpolation, path, extras) =
                (Valid(interpolation), Valid(path), Extras::default);
            let sampler = animation::Sampler {
                input,
                output,
                interpolation,
                extensions: None,
                extras: extras(),
            };
            let sampler = Index::push(&mut samplers, sampler);
            channels.extend(nodes.map(|node| {
                let target = animation::Target { node, path, extensions: None, extras: extras() };
                animation::Channel { sampler, target, extensions: None, extras: extras() }
            }));
        };
        for index in 0..first.nodes.len() {
            for (path, part) in PARTS {
                let values = take.samples.iter().map(|sample| part(&sample.locals[index]));
                let nodes = &mut instances.iter().map(|instance| instance.nodes[index]);
                add(path, Interpolation::Linear, values.collect(), nodes);
            }
        }
        for &(piece, holder) in &first.holders {
            let scales = take.samples.iter().map(|sample| Vec4::splat(sample.shown[piece].into()));
            add(Property::Scale, Interpolation::Step, scales.collect(), &mut [holder].into_iter());
        }
        if !channels.is_empty() {
            let (name, extras) = (Some(take.name.clone()), Extras::default());
            file.root.push(json::Animation { channels, samplers, name, extensions: None, extras });
        }
    }

    /// The times and the values.
    fn accessors(
        &mut self,
        file: &mut File,
        mut values: Vec<Vec4>,
        is_rotation: bool,
    ) -> (Index<json::Accessor>, Index<json::Accessor>) {
        let last = values.len() - 1;
        let is_still = values.iter().all(|&value| value == values[0]);
        let input = *self.inputs.entry((last, is_still)).or_insert_with(|| {
            let frames = (0..=last).step_by(if is_still { last.max(1) } else { 1 });
            let times: Vec<_> = frames.map(|it| (it as f64 / TICKS_PER_SECOND) as f32).collect();
            let input = file.accessor(&times, (ComponentType::F32, Type::Scalar), None);
            file.bound(input, &times[..1], &times[times.len() - 1..]);
            input
        });
        if !is_still {
            return (input, output(file, values, is_rotation));
        }
        values.truncate(2);
        let key = (values[0].to_array().map(f32::to_bits), is_rotation, values.len());
        (input, *self.stills.entry(key).or_insert_with(|| output(file, values, is_rotation)))
    }
}

fn output(file: &mut File, mut values: Vec<Vec4>, is_rotation: bool) -> Index<json::Accessor> {
    if !is_rotation {
        let values: Vec<_> = values.iter().map(|value| value.truncate()).collect();
        return file.accessor(&values, (ComponentType::F32, Type::Vec3), None);
    }
    // Some readers blend the numbers as they stand, and would go the long way round.
    for index in 1..values.len() {
        let sign = values[index].dot(values[index - 1]).signum();
        values[index] *= sign;
    }
    file.accessor(&values, (ComponentType::F32, Type::Vec4), None)
}
