//! An animation's tracks, bound to the parts of a model that they drive.

use hexcavate_core::j3d::{ColourTracks, JointTracks, TexMatrixTracks, Track};
use hexcavate_scene::{Animator, FrameInput, Instance, Material, Model, Shading};
use serde::{Deserialize, Serialize};

use crate::import::transform;

#[derive(Clone, Serialize, Deserialize)]
pub struct Tracks {
    /// The last frame that shows, if there is a value for each frame rather than curves. Files often
    /// store more values than that, and the game never shows those.
    pub last_step: Option<f32>,
    pub channels: Vec<Channel>,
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
    Colour {
        material: u32,
        target: ColourSlot,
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
pub enum ColourSlot {
    /// 0 is PREV.
    Register(u8),
    Konst(u8),
    Channel(u8),
}

impl Animator for Tracks {
    fn animate(&mut self, input: FrameInput, models: &mut [Model], _: &mut [Instance]) -> bool {
        let (model, frame) = (&mut models[0], input.frame as f32);
        let frame = self.last_step.map_or(frame, |last| frame.min(last).max(0.0));
        for channel in &self.channels {
            match channel {
                Channel::Node { node, tracks } => {
                    model.nodes[*node as usize].transform = transform(tracks.sample(frame));
                }
                Channel::Visibility { shape, track } => {
                    model.shapes[*shape as usize].visible = track.sample(frame) != 0.0;
                }
                Channel::TexMatrix { material, .. }
                | Channel::Colour { material, .. }
                | Channel::Map { material, .. } => {
                    channel.apply_to_material(frame, &mut model.materials[*material as usize]);
                }
            }
        }
        true
    }
}

impl Channel {
    fn apply_to_material(&self, frame: f32, material: &mut Material) {
        let Shading::Gx(state) = &mut material.shading else { return };
        match self {
            Self::TexMatrix { slot, tracks, .. } => {
                tracks.apply(frame, state.tex_matrices[usize::from(*slot)].get_or_insert_default());
            }
            Self::Colour { target, tracks, .. } => {
                let colour = tracks.sample(frame);
                let bytes = colour.map(|value| value as u8);
                match *target {
                    ColourSlot::Register(index) => state.registers[usize::from(index)] = colour,
                    ColourSlot::Konst(index) => state.konsts[usize::from(index)] = bytes,
                    ColourSlot::Channel(index) => {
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
