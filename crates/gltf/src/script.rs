//! A unit's script, baked into an animation for each of its actions.

use std::collections::BTreeSet;

use super::motion::{self, Budget, Sample, Take};
use crate::ta::script::{Call, LAST_TICK, Performer};
use crate::{Model, Options, Result, Scene};

/// The ticks that a unit is given to finish what came before an action.
const PAUSE: u32 = 150;
const LONGEST: u32 = 450;
/// A stretch must repeat for this many ticks to count as a cycle.
const PROOF: usize = 150;

/// Each action that shows only after another, and that other.
const SEQUELS: [(&str, &str); 4] = [
    ("Stop", "Walk"),
    ("Activate", "Deactivate"),
    ("Deactivate", "Activate"),
    ("Stop building", "Build"),
];

/// Leaves the model as it is after the first tick.
pub(super) fn record(
    budget: &mut Budget,
    performer: &mut Performer,
    model: &mut Model,
    options: &Options,
) -> Result<Vec<Take>> {
    let actions = performer.program.actions();
    let calls_of = |label: &str, tick: u32| {
        let calls = actions.iter().filter(|it| it.label == label).flat_map(|it| &it.calls);
        calls.map(|call| format!("{tick}:{call},")).collect::<String>()
    };
    // Each has a name, its calls, and its first and last tick.
    let mut plans = vec![("Create", String::new(), 0, LONGEST)];
    for label in actions.iter().map(|action| action.label.as_str()) {
        let before = SEQUELS.iter().find(|it| it.0 == label).map(|it| calls_of(it.1, PAUSE));
        let start = if before.is_some() { 3 * PAUSE } else { PAUSE };
        let calls = before.unwrap_or_default() + &calls_of(label, start + 1);
        plans.push((label, calls, start, start + LONGEST));
    }
    if let Some(text) = options.get("calls")
        && let calls = Call::parse_all(text)
        && let (Some(first), Some(last)) = (calls.first(), calls.last())
    {
        let ends = [first.tick.saturating_sub(1), last.tick.saturating_add(LONGEST)];
        let [first, last] = ends.map(|tick| tick.min(LAST_TICK as u32));
        plans.push(("Calls", text.clone(), first, last));
    }

    let mut takes = Vec::new();
    for (name, calls, first, last) in plans {
        performer.configure(&Options::from([("calls".into(), calls)]));
        let pose =
            |frame: u32, model: &mut Model| _ = performer.seek((first + frame).into(), model);
        budget.spend(model.nodes.len(), last - first, 1)?;
        let mut samples = motion::record(model, last - first, true, pose);
        // Debris is the game's to throw. Without that, the pieces would only vanish.
        if let ("Die", [first, rest @ ..]) = (name, &mut samples[..]) {
            rest.iter_mut().for_each(|sample| sample.shown.clone_from(&first.shown));
        }
        if let Some((start, period)) = cycle(&samples).filter(|_| name != "Calls") {
            samples.truncate(start + period + 1);
            // A walk is wanted as a loop, without its first step from standing.
            if name == "Walk" && period > 1 {
                samples.drain(..start);
            }
        }
        takes.push(Take { name: name.to_owned(), samples });
    }
    performer.configure(&Options::new());
    performer.seek(0.0, model);
    Ok(takes)
}

/// Where the samples begin to repeat until their end, and how often. Standing still has period 1.
fn cycle(samples: &[Sample]) -> Option<(usize, usize)> {
    (1..=samples.len() / 2).find_map(|period| {
        let pairs = samples.iter().rev().zip(samples.iter().rev().skip(period));
        let repeated = pairs.take_while(|(a, b)| a == b).count();
        (repeated >= PROOF.max(period)).then(|| (samples.len() - repeated - period, period))
    })
}

/// The pieces that the script hides at any time. Piece `n` owns shape `n`.
pub(super) fn blinking_pieces(scene: &Scene, takes: &[Take]) -> BTreeSet<usize> {
    let pieces = 0..scene.models.first().map_or(0, |model| model.shapes.len());
    let samples = || takes.iter().flat_map(|take| &take.samples);
    pieces.filter(|&piece| samples().any(|sample| !sample.shown[piece])).collect()
}
