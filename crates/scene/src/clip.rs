//! Animations, bound to the parts of a model that they drive.

use serde::{Deserialize, Serialize};

use crate::{Driver, FrameInput, Mesh, Model};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clip {
    pub name: String,
    /// An index into the scene's models. Every instance of it moves alike.
    pub model: u32,
    /// In frames, of which there are [`TICKS_PER_SECOND`](crate::TICKS_PER_SECOND) a second.
    pub duration: f32,
    pub looping: Looping,
    pub moves_nodes: bool,
    pub driver: Driver,
}

/// The shapes that a clip mixes a model's vertices from, for an export.
pub trait Morph {
    /// Moves the vertices of one target to where it has them. There is a target for each of
    /// [`Model::morph_weights`].
    fn pose(&self, target: usize, meshes: &mut [Mesh]);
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
    pub fn apply(&mut self, frame: f32, model: &mut Model) {
        self.driver.animate(FrameInput::at(frame.into()), std::slice::from_mut(model), &mut []);
    }
}
