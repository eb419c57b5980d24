//! Animations, sampled frame by frame.

use glam::Vec4;
use gltf_json::accessor::{ComponentType, Type};
use gltf_json::animation::{self, Interpolation, Property};
use gltf_json::validation::Checked::Valid;
use gltf_json::{self as json, Extras, Index};

use super::File;
use super::nodes::{Placed, locals};
use crate::{Clip, Error, Model, Result, TICKS_PER_SECOND, Transform};

/// Frames times nodes, over all of a file's animations.
pub(crate) const MOST_SAMPLES: usize = 20_000_000;

type Reading = fn(&Transform) -> Vec4;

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

#[derive(Default)]
pub(super) struct Recorder {
    spent: usize,
}

impl Recorder {
    /// Frames 0 to `last`, each as `pose` sets it.
    pub fn record(
        &mut self,
        model: &mut Model,
        last: u32,
        with_shapes: bool,
        mut pose: impl FnMut(u32, &mut Model),
    ) -> Result<Vec<Sample>> {
        let cost = (last as usize + 1).saturating_mul(model.nodes.len());
        self.spent = self.spent.saturating_add(cost);
        if self.spent > MOST_SAMPLES {
            return Err(Error::TooMuchMotion);
        }
        let rest = (model.nodes.clone(), model.shapes.clone());
        let samples = (0..=last).map(|frame| {
            pose(frame, model);
            let shapes = if with_shapes { &model.shapes[..] } else { &[] };
            Sample { locals: locals(model), shown: shapes.iter().map(|it| it.visible).collect() }
        });
        let samples = samples.collect();
        (model.nodes, model.shapes) = rest;
        Ok(samples)
    }

    pub fn clip(&mut self, clip: &Clip, model: &mut Model) -> Result<Take> {
        let name = clip.name.rsplit('/').next().unwrap_or("");
        let name = name.rsplit_once('.').map_or(name, |it| it.0).to_owned();
        let pose = |frame, model: &mut Model| clip.apply(frame as f32, model);
        Ok(Take { name, samples: self.record(model, clip.duration as u32, false, pose)? })
    }
}

impl Take {
    /// It moves every instance alike. What never leaves its rest is left out, and so is an
    /// animation of nothing else.
    pub fn add(&self, file: &mut File, model: &Model, instances: &[Placed]) {
        let Some(first) = instances.first() else { return };
        let mut tracks = Tracks::default();
        for (index, rest) in locals(model).iter().enumerate().take(first.nodes.len()) {
            let parts: [(_, Reading); 3] = [
                (Property::Translation, |it| it.translation.extend(0.0)),
                (Property::Rotation, |it| it.rotation.into()),
                (Property::Scale, |it| it.scale.extend(0.0)),
            ];
            for (path, part) in parts {
                let values = self.samples.iter().map(|sample| part(&sample.locals[index]));
                if values.clone().any(|value| !value.abs_diff_eq(part(rest), 1e-6)) {
                    let nodes = instances.iter().map(|it| it.nodes[index]);
                    tracks.add(file, (path, Interpolation::Linear), values.collect(), nodes);
                }
            }
        }
        for &(piece, holder) in &first.holders {
            let shown = self.samples.iter().map(|sample| sample.shown[piece]);
            if shown.clone().any(|shown| shown != model.shapes[piece].visible) {
                let scales = shown.map(|shown| Vec4::splat(shown.into())).collect();
                tracks.add(file, (Property::Scale, Interpolation::Step), scales, [holder]);
            }
        }
        let Tracks { channels, samplers, .. } = tracks;
        if !channels.is_empty() {
            let (name, extras) = (Some(self.name.clone()), Extras::default());
            file.root.push(json::Animation { channels, samplers, name, extensions: None, extras });
        }
    }
}

#[derive(Default)]
struct Tracks {
    channels: Vec<animation::Channel>,
    samplers: Vec<animation::Sampler>,
    /// The times of every frame, and of only the first and last.
    inputs: [Option<Index<json::Accessor>>; 2],
}

impl Tracks {
    fn add(
        &mut self,
        file: &mut File,
        (path, interpolation): (Property, Interpolation),
        mut values: Vec<Vec4>,
        nodes: impl IntoIterator<Item = Index<json::Node>>,
    ) {
        let last = values.len() - 1;
        let is_still = last > 0 && values.iter().all(|&value| value == values[0]);
        let input = *self.inputs[usize::from(is_still)].get_or_insert_with(|| {
            let frames = (0..=last).step_by(if is_still { last } else { 1 });
            let times: Vec<_> = frames.map(|it| (it as f64 / TICKS_PER_SECOND) as f32).collect();
            let input = file.accessor(&times, (ComponentType::F32, Type::Scalar), None);
            file.bound(input, &times[..1], &times[times.len() - 1..]);
            input
        });
        values.truncate(if is_still { 2 } else { last + 1 });
        let output = if matches!(path, Property::Rotation) {
            // Some readers blend the numbers as they stand, and would go the long way round.
            for index in 1..values.len() {
                let sign = values[index].dot(values[index - 1]).signum();
                values[index] *= sign;
            }
            file.accessor(&values, (ComponentType::F32, Type::Vec4), None)
        } else {
            let values: Vec<_> = values.iter().map(|value| value.truncate()).collect();
            file.accessor(&values, (ComponentType::F32, Type::Vec3), None)
        };
        let (interpolation, path, extras) = (Valid(interpolation), Valid(path), Extras::default);
        let sampler =
            animation::Sampler { input, output, interpolation, extensions: None, extras: extras() };
        let sampler = Index::push(&mut self.samplers, sampler);
        self.channels.extend(nodes.into_iter().map(|node| {
            let target = animation::Target { node, path, extensions: None, extras: extras() };
            animation::Channel { sampler, target, extensions: None, extras: extras() }
        }));
    }
}
