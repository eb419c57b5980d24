//! The stretches of a unit's script that an export bakes: one for each action.

use hexcavate_scene::{Options, Recording, Trim};

use super::player::LAST_TICK;
use super::{Call, Program};
use crate::keys::CALLS;

/// The ticks that a unit is given to finish what came before an action.
const PAUSE: u32 = 150;
const LONGEST: u32 = 450;

/// Each action that shows only after another, and that other.
const SEQUELS: [(&str, &str); 4] = [
    ("Stop", "Walk"),
    ("Activate", "Deactivate"),
    ("Deactivate", "Activate"),
    ("Stop building", "Build"),
];

pub(super) fn of(program: &Program, options: &Options) -> Vec<Recording> {
    let recording = |name: &str, calls: &str, frames| Recording {
        name: name.into(),
        options: CALLS.with(calls),
        frames,
        // Debris is the game's to throw. Without that, the pieces would only vanish.
        holds_shapes: name == "Die",
        trim: match name {
            // A walk is wanted as a loop, without its first step from standing.
            "Walk" => Trim::CycleAlone,
            "Calls" => Trim::Whole,
            _ => Trim::ToFirstCycle,
        },
    };
    let actions = program.actions();
    let calls_of = |label: &str, tick: u32| {
        let named = actions.iter().filter(|action| action.label == label);
        let calls = named.flat_map(|action| &action.calls);
        calls.map(|call| format!("{tick}:{call},")).collect::<String>()
    };
    let mut all = vec![recording("Create", "", 0..=LONGEST)];
    for label in actions.iter().map(|action| action.label.as_str()) {
        let before =
            SEQUELS.iter().find(|pair| pair.0 == label).map(|pair| calls_of(pair.1, PAUSE));
        let start = if before.is_some() { 3 * PAUSE } else { PAUSE };
        let calls = before.unwrap_or_default() + &calls_of(label, start + 1);
        all.push(recording(label, &calls, start..=start + LONGEST));
    }
    let text = CALLS.get(options);
    let calls = Call::parse_all(text);
    if let (Some(first), Some(last)) = (calls.first(), calls.last()) {
        let ends = [first.tick.saturating_sub(1), last.tick.saturating_add(LONGEST)];
        let [first, last] = ends.map(|tick| tick.min(LAST_TICK as u32));
        all.push(recording("Calls", text, first..=last));
    }
    all
}
