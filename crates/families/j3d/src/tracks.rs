//! An animation's tracks, bound to the parts of a model that they drive.

use hexcavate_core::gx;
use hexcavate_core::j3d::{ColourTarget, ColourTracks, JointTracks, TexMatrixTracks, Track};
use hexcavate_scene::{Animator, FrameInput, Instance, Model, Shading};
use serde::{Deserialize, Serialize};

use crate::import::transform;

#[derive(Clone, Serialize, Deserialize)]
pub struct Tracks {
    /// The last frame that shows, if there is a value for each frame rather than curves. Files often
    /// store more values than that, and the game never shows those.
    pub last_step: Option<f32>,
    pub channels: Vec<Channel>,
}

/// One node, shape or material that a clip drives. Its indices are in range.
#[derive(Clone, Serialize, Deserialize)]
pub enum Channel {
    Node(u32, Box<JointTracks>),
    /// The shape is hidden while the track is 0.
    Visibility(u32, Track),
    Material(u32, Driven),
}

/// What is driven of a material.
#[derive(Clone, Serialize, Deserialize)]
pub enum Driven {
    TexMatrix(Box<TexMatrixTracks>),
    Colour(Box<ColourTracks>),
    /// The track gives an index into the model's textures.
    Map(u8, Track),
}

impl Animator for Tracks {
    fn animate(&mut self, input: FrameInput, models: &mut [Model], _: &mut [Instance]) -> bool {
        let (model, frame) = (&mut models[0], input.frame as f32);
        let frame = self.last_step.map_or(frame, |last| frame.min(last).max(0.0));
        for channel in &self.channels {
            match channel {
                Channel::Node(node, tracks) => {
                    model.nodes[*node as usize].transform = transform(tracks.sample(frame));
                }
                Channel::Visibility(shape, track) => {
                    model.shapes[*shape as usize].visible = track.sample(frame) != 0.0;
                }
                Channel::Material(material, driven) => {
                    if let Shading::Gx(state) = &mut model.materials[*material as usize].shading {
                        driven.apply(frame, state);
                    }
                }
            }
        }
        true
    }
}

impl Driven {
    fn apply(&self, frame: f32, state: &mut gx::Material) {
        match self {
            Self::TexMatrix(tracks) => {
                let matrix = &mut state.tex_matrices[usize::from(tracks.slot)];
                tracks.apply(frame, matrix.get_or_insert_default());
            }
            Self::Colour(tracks) => {
                let colour = tracks.sample(frame);
                let bytes = colour.map(|value| value as u8);
                match tracks.target {
                    // The first register is PREV.
                    ColourTarget::Register(n) => state.registers[usize::from(n) + 1] = colour,
                    ColourTarget::Konst(n) => state.konsts[usize::from(n)] = bytes,
                    _ => state.material_colours[0] = bytes,
                }
            }
            Self::Map(map, track) => {
                state.maps[usize::from(*map)] = Some(track.sample(frame) as u16)
            }
        }
    }
}
