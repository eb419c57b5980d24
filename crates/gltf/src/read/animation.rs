//! The curves that move nodes.

use glam::{DMat4, Quat, Vec4};
use gltf_json::animation::{Interpolation, Property};
use gltf_json::validation::Checked::Valid;
use hexcavate_core::Result;
use hexcavate_scene::limits::require;
use hexcavate_scene::{TICKS_PER_SECOND, Transform};
use serde::{Deserialize, Serialize};

use super::{Glb, malformed, match_names, matrix};

/// In all the channels of one animation, which may share theirs.
const MOST_KEYS: usize = 4 << 20;

#[derive(Clone, Serialize, Deserialize)]
pub struct Animation {
    channels: Vec<Channel>,
    /// The times of its first and last keys, in seconds.
    times: [f32; 2],
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Part {
    Translation,
    Rotation,
    Scale,
}

#[derive(Clone, Serialize, Deserialize)]
struct Channel {
    node: usize,
    part: Part,
    steps: bool,
    /// At least one.
    times: Vec<f32>,
    /// One for each time, or else three: a tangent, the value and a tangent.
    values: Vec<Vec4>,
}

impl Glb {
    pub fn animation_names(&self) -> Vec<String> {
        let all = self.buffer.root.animations.iter().enumerate();
        all.map(|(index, it)| it.name.clone().unwrap_or_else(|| format!("animation{index}")))
            .collect()
    }

    pub fn animation(&self, index: usize) -> Result<Animation> {
        let (own, mut channels, mut keys) =
            (&self.buffer.root.animations[index], Vec::new(), 0_usize);
        for channel in &own.channels {
            let part = match channel.target.path {
                Valid(Property::Translation) => Part::Translation,
                Valid(Property::Rotation) => Part::Rotation,
                Valid(Property::Scale) => Part::Scale,
                _ => continue,
            };
            let found = self
                .places
                .get(channel.target.node.value())
                .zip(own.samplers.get(channel.sampler.value()));
            let (&node, sampler) = found.ok_or_else(|| {
                malformed("an animation names a node or a sampler that does not exist")
            })?;
            let fault = |cause| self.nodes[node].refusal(format!("has keys that {cause}"));
            let count = self.buffer.count(sampler.input).map_err(fault)?;
            keys = keys.saturating_add(count);
            require(keys <= MOST_KEYS, || {
                format!("an animation is over the limit of {MOST_KEYS} keys")
            })?;
            let times =
                self.buffer.floats::<1>(sampler.input, count).map_err(fault)?.into_flattened();
            if times.is_empty() || !times.is_sorted() {
                return Err(fault("are not in order of time".into()));
            }
            let each =
                if sampler.interpolation == Valid(Interpolation::CubicSpline) { 3 } else { 1 };
            let values = self.buffer.floats::<4>(sampler.output, each * count).map_err(fault)?;
            let steps = sampler.interpolation == Valid(Interpolation::Step);
            channels.push(Channel {
                node,
                part,
                steps,
                times,
                values: values.into_iter().map(Vec4::from).collect(),
            });
        }
        let all = || channels.iter().flat_map(|it| [it.times[0], it.times[it.times.len() - 1]]);
        let times = [all().reduce(f32::min), all().reduce(f32::max)].map(Option::unwrap_or_default);
        Ok(Animation { channels, times })
    }
}

impl Glb {
    /// Blender leaves whatever is not a bone where the animation that it shows begins. This puts such
    /// nodes back as `rests` has them by name, and gives a note if any moved.
    pub fn undo_pose(&mut self, rests: &[(&str, Transform)]) -> Option<String> {
        let [own, theirs] = [
            Vec::from_iter(rests.iter().map(|it| it.0)),
            Vec::from_iter(self.nodes.iter().map(|it| &*it.name)),
        ];
        let fellows = match_names(&own, &theirs);
        let rest_of = |node: usize| Some(rests[fellows[node]?].1);
        let (name, posed) =
            self.animation_names().into_iter().enumerate().find_map(|(at, name)| {
                let Animation { mut channels, times } = self.animation(at).ok()?;
                channels.retain(|it| !self.nodes[it.node].is_joint);
                let stands =
                    |it: &Channel| it.agrees(it.value(times[0]), self.nodes[it.node].transform);
                if !channels.iter().all(stands) {
                    return None;
                }
                channels.retain(|it| {
                    rest_of(it.node).is_some_and(|own| !it.agrees(it.value(times[0]), own))
                });
                (!channels.is_empty()).then_some((name, channels))
            })?;
        for Channel { node: index, part, .. } in posed {
            let (rest, node) = (rest_of(index)?, &mut self.nodes[index]);
            match part {
                Part::Translation => node.transform.translation = rest.translation,
                Part::Rotation => node.transform.rotation = rest.rotation,
                Part::Scale => node.transform.scale = rest.scale,
            }
            node.local = matrix(node.transform);
        }
        for index in 0..self.nodes.len() {
            let above = self.nodes[index].parent.map_or(DMat4::IDENTITY, |it| self.nodes[it].world);
            self.nodes[index].world = above * self.nodes[index].local;
        }
        Some(format!("the GLB stood at the start of its animation {name}, which has been undone"))
    }
}

impl Channel {
    fn agrees(&self, value: Vec4, with: Transform) -> bool {
        match self.part {
            Part::Translation => with.translation.abs_diff_eq(value.truncate(), 1e-2),
            Part::Rotation => with.rotation.dot(rotation(value)).abs() > 1.0 - 1e-6,
            Part::Scale => with.scale.abs_diff_eq(value.truncate(), 1e-3),
        }
    }

    fn value(&self, time: f32) -> Vec4 {
        let is_cubic = self.values.len() > self.times.len();
        let value = |key: usize| self.values[if is_cubic { 3 * key + 1 } else { key }];
        // A frame's time is rounded, and must not fall just short of its own key.
        let next = self.times.partition_point(|&it| it <= time + 1e-4);
        if next == 0 || next == self.times.len() || self.steps {
            return value(next.saturating_sub(1));
        }
        let (from, to, span) =
            (value(next - 1), value(next), self.times[next] - self.times[next - 1]);
        let u = ((time - self.times[next - 1]) / span).max(0.0);
        if is_cubic {
            let bend = self.values[3 * next - 1] * (1.0 - u) - self.values[3 * next] * u;
            from.lerp(to, u * u * (3.0 - 2.0 * u)) + bend * span * u * (1.0 - u)
        } else if self.part == Part::Rotation {
            rotation(from).slerp(rotation(to), u).into()
        } else {
            from.lerp(to, u)
        }
    }
}

fn rotation(value: Vec4) -> Quat {
    value.try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

impl Animation {
    /// Its length in frames.
    pub fn duration(&self) -> f32 {
        ((self.times[1] - self.times[0]) * TICKS_PER_SECOND as f32).round()
    }

    pub fn nodes(&self) -> impl Iterator<Item = usize> {
        self.channels.iter().map(|it| it.node)
    }

    /// `transforms` has each node's.
    pub fn pose(&self, frame: f64, transforms: &mut [Transform]) {
        let time = self.times[0] + (frame / TICKS_PER_SECOND) as f32;
        for channel in &self.channels {
            let (value, own) = (channel.value(time), &mut transforms[channel.node]);
            match channel.part {
                Part::Translation => own.translation = value.truncate(),
                Part::Rotation => own.rotation = rotation(value),
                Part::Scale => own.scale = value.truncate(),
            }
        }
    }
}
