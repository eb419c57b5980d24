//! A script, baked into an animation for each of its recordings.

use std::collections::BTreeSet;

use hexcavate_scene::limits::Budget;
use hexcavate_scene::{Driver, FrameInput, Model, Options, Recording, Result, Scene, Trim};

use super::motion::{self, Sample, Take};

/// A stretch must repeat for this many ticks to count as a cycle.
const PROOF: usize = 150;

fn seek(script: &mut Driver, frame: u32, model: &mut Model) {
    script.animate(FrameInput::at(frame.into()), std::slice::from_mut(model), &mut []);
}

/// Leaves the model as it is after the first tick.
pub(super) fn record(
    budget: &mut Budget,
    script: &mut Driver,
    model: &mut Model,
    options: &Options,
) -> Result<Vec<Take>> {
    let mut takes = Vec::new();
    for Recording { name, options, frames, holds_shapes, trim } in script.recordings(options) {
        let (first, last) = frames.into_inner();
        script.configure(&options);
        budget.spend(model.nodes.len(), last - first, 1)?;
        let pose = |frame, model: &mut Model| seek(script, first + frame, model);
        let mut samples = motion::record(model, last - first, true, pose);
        if let (true, [first, rest @ ..]) = (holds_shapes, &mut samples[..]) {
            rest.iter_mut().for_each(|sample| sample.shown.clone_from(&first.shown));
        }
        if let Some((start, period)) = cycle(&samples).filter(|_| trim != Trim::Whole) {
            samples.truncate(start + period + 1);
            if trim == Trim::CycleAlone && period > 1 {
                samples.drain(..start);
            }
        }
        takes.push(Take { name, samples });
    }
    script.configure(&Options::new());
    seek(script, 0, model);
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
