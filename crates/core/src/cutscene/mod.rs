//! What directs a scene in Twilight Princess and The Wind Waker. Nothing here is played.
//!
//! An [`EventList`] says who does what in each of a stage's short events. A [`Cutscene`] is a
//! timeline, whose values may follow curves.

mod curves;
pub(crate) mod event_list;
mod paragraphs;
pub(crate) mod stb;

pub use curves::Curve;
pub use event_list::{Action, Argument, Event, EventList, Performer};
pub use stb::{Cue, Cutscene, Track};
