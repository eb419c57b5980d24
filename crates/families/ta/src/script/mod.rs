//! Running a unit's COB script, 30 ticks a second.

mod calls;
mod machine;
mod motion;
mod player;
mod recordings;
mod step;
mod thread;

use hexcavate_core::ta::Script;
use serde::{Deserialize, Serialize};

pub use calls::Call;
pub use machine::{Effect, Fault, Machine};
pub use motion::{Axis, Piece};
pub use player::ScriptPlayer;
pub use thread::{State, Thread};

/// Of pieces, and of routines: a tick may visit them all. Real scripts have up to a few hundred.
const MOST_NAMES: usize = 1024;

/// What a [`Machine`] needs of a script.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Program {
    pub code: Vec<u32>,
    /// Each one's name and first word.
    pub routines: Vec<(String, u32)>,
    pub pieces: usize,
    pub statics: usize,
    pub threads: usize,
    pub is_kingdoms: bool,
}

impl Program {
    pub fn new(script: &Script) -> Self {
        let is_kingdoms = script.version == 6;
        let routines = script.routines.iter().take(MOST_NAMES);
        Self {
            code: script.code.clone(),
            routines: routines.map(|it| (it.name.clone(), it.entry)).collect(),
            pieces: script.pieces.len().min(MOST_NAMES),
            statics: script.statics as usize,
            threads: if is_kingdoms { 32 } else { 8 },
            is_kingdoms,
        }
    }

    fn entry(&self, name: &str) -> Option<u32> {
        self.routines.iter().find(|routine| routine.0 == name).map(|routine| routine.1)
    }

    /// The routine that a word lies in.
    fn name_at(&self, word: u32) -> &str {
        let before = self.routines.iter().rev().filter(|routine| routine.1 <= word);
        before.max_by_key(|routine| routine.1).map_or("", |routine| &routine.0)
    }
}
