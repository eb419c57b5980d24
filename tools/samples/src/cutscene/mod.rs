//! Event lists, and STB cutscenes.

mod event_list;
mod stb;

pub use event_list::{Action, Argument, Event, Performer, event_list, small_event_list};
pub use stb::{Command, Curve, Track, small_stb, stb};

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}
