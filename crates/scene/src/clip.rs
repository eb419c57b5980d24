//! Animations, bound to the parts of a model that they drive.

use hexcavate_core::j3d::{ColourTracks, JointTracks, TexMatrixTracks, Track};
use serde::{Deserialize, Serialize};

use crate::{Material, Model, Shading};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clip {
    pub name: String,
    /// An index into the scene's models. Every instance of it moves alike.
    pub model: u32,
    /// In frames, of which there are [`TICKS_PER_SECOND`](crate::TICKS_PER_SECOND) a second.
    pub duration: f32,
    /// Whether it has a value for each frame, rather than curves.
    pub steps: bool,
    pub looping: Looping,
    pub channels: Vec<Channel>,
}

/// What a clip does when it reaches its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Looping {
    /// Stays there.
    Once,
    /// Jumps to the start, and stops.
    Rewind,
    Repeat,
    /// Plays backwards to the start, and stops.
    Return,
    /// Plays back and forth for ever.
    Bounce,
}

/// One thing that a clip drives. Its indices are in range.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Channel {
    Node {
        node: u32,
        tracks: Box<JointTracks>,
    },
    /// The shape is hidden while the track is 0.
    Visibility {
        shape: u32,
        track: Track,
    },
    TexMatrix {
        material: u32,
        slot: u8,
        tracks: Box<TexMatrixTracks>,
    },
    Color {
        material: u32,
        target: ColorTarget,
        tracks: Box<ColourTracks>,
    },
    /// The track gives an index into the model's textures.
    Map {
        material: u32,
        map: u8,
        track: Track,
    },
}

/// One of a GX material's colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ColorTarget {
    /// 0 is PREV.
    Register(u8),
    Konst(u8),
    Channel(u8),
}

impl Looping {
    /// The frame that shows once a clip has run for `clock` frames.
    pub fn frame(self, clock: f64, duration: f32) -> f32 {
        let end = f64::from(duration);
        let there_and_back = |turn: f64| turn - (clock % (2.0 * turn) - turn).abs();
        let frame = match self {
            _ if end <= 0.0 => 0.0,
            Self::Once => clock,
            Self::Repeat => clock % end,
            _ if !self.runs(clock, duration) => 0.0,
            Self::Rewind => clock,
            Self::Return => there_and_back(end),
            Self::Bounce => there_and_back(end - 1.0),
        };
        // Files often hold a value at the duration itself, which is never reached.
        frame.min(end - 0.001).max(0.0) as f32
    }

    /// Whether the frame will still change.
    pub fn runs(self, clock: f64, duration: f32) -> bool {
        let end = f64::from(duration);
        match self {
            Self::Once => (clock as f32) < (end - 0.001) as f32,
            Self::Rewind => clock < end,
            Self::Repeat => end > 0.0,
            Self::Return => clock < 2.0 * end,
            Self::Bounce => end > 1.0,
        }
    }
}

impl Clip {
    pub(crate) fn apply(&self, frame: f32, model: &mut Model) {
        // Files often store more values than they have frames, and the game never shows those.
        let frame = if self.steps { frame.min(self.duration - 1.0).max(0.0) } else { frame };
        for channel in &self.channels {
            match channel {
                Channel::Node { node, tracks } => {
                    model.nodes[*node as usize].transform = tracks.sample(frame).into();
                }
                Channel::Visibility { shape, track } => {
                    model.shapes[*shape as usize].visible = track.sample(frame) != 0.0;
                }
                Channel::TexMatrix { material, .. }
                | Channel::Color { material, .. }
                | Channel::Map { material, .. } => {
                    channel.apply_to_material(frame, &mut model.materials[*material as usize]);
                }
            }
        }
    }
}

impl Channel {
    fn apply_to_material(&self, frame: f32, material: &mut Material) {
        let Shading::Gx(state) = &mut material.shading else { return };
        match self {
            Self::TexMatrix { slot, tracks, .. } => {
                tracks.apply(frame, state.tex_matrices[usize::from(*slot)].get_or_insert_default());
            }
            Self::Color { target, tracks, .. } => {
                let color = tracks.sample(frame);
                let bytes = color.map(|value| value as u8);
                match *target {
                    ColorTarget::Register(index) => state.registers[usize::from(index)] = color,
                    ColorTarget::Konst(index) => state.konsts[usize::from(index)] = bytes,
                    ColorTarget::Channel(index) => {
                        state.material_colours[usize::from(index)] = bytes
                    }
                }
            }
            Self::Map { map, track, .. } => {
                state.maps[usize::from(*map)] = Some(track.sample(frame) as u16);
            }
            Self::Node { .. } | Self::Visibility { .. } => {}
        }
    }
}
