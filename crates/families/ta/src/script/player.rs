//! A script bound to a model, which it poses as of any tick.

use std::collections::HashMap;
use std::f32::consts::TAU;
use std::ops::RangeInclusive;

use glam::{EulerRot, Quat, Vec3};
use hexcavate_core::ta::Script;
use serde::{Deserialize, Serialize};

use super::motion::{Piece, shortest};
use super::{Call, Machine, Program, State, calls, recordings};
use crate::keys::CALLS;
use hexcavate_scene::{
    Activity, Animator, FrameInput, Instance, Model, Options, Recording, Remark,
};

/// An hour.
pub const LAST_TICK: f64 = 108_000.0;
/// The timeline grows by this many ticks at a time.
const STRETCH: f64 = 300.0;
/// For how many ticks an effect is marked.
const EFFECT_LIFE: u32 = 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ScriptPlayer {
    pub program: Program,
    /// For each of the script's pieces, its node and where that lies at rest.
    bound: Vec<Option<(u32, Vec3)>>,
    opening: Vec<Call>,
    #[serde(skip)]
    calls: Vec<Call>,
    #[serde(skip)]
    run: Option<Run>,
    /// The latest frame that has been shown.
    #[serde(skip)]
    furthest: f64,
}

#[derive(Clone, Debug, PartialEq)]
struct Run {
    machine: Machine,
    /// As of the tick before.
    earlier: Vec<Piece>,
}

impl ScriptPlayer {
    /// Pieces go by name, in any case. Node `n` must own shape `n`.
    pub fn new(script: &Script, model: &Model, is_active: bool) -> Self {
        let mut nodes = HashMap::new();
        for (index, it) in (0..).zip(&model.nodes) {
            nodes.entry(it.name.to_ascii_lowercase()).or_insert((index, it.transform.translation));
        }
        let program = Program::new(script);
        let names = script.pieces.iter().take(program.pieces);
        let bound = names.map(|name| nodes.get(&name.to_ascii_lowercase()).copied()).collect();
        Self { program, bound, opening: calls::opening(is_active), ..Self::default() }
    }
}

impl Animator for ScriptPlayer {
    fn configure(&mut self, options: &Options) {
        let calls = Call::parse_all(CALLS.get(options));
        if calls != self.calls {
            (self.calls, self.run, self.furthest) = (calls, None, 0.0);
        }
    }

    /// It starts just before the first call, so that nobody waits for as long as the link's maker
    /// did. It grows once its end is passed, and not when that is reached.
    fn timeline(&self) -> RangeInclusive<f64> {
        let first = self.calls.first().map_or(0.0, |call| call.tick.saturating_sub(1).into());
        let last = self.furthest.max(self.calls.last().map_or(0.0, |call| call.tick.into()));
        LAST_TICK.min(first)..=((last / STRETCH).ceil().max(1.0) * STRETCH).min(LAST_TICK)
    }

    /// A whole frame shows the end of that tick.
    fn animate(&mut self, input: FrameInput, models: &mut [Model], _: &mut [Instance]) -> bool {
        let (frame, model) = (input.frame.clamp(0.0, LAST_TICK), &mut models[0]);
        self.furthest = self.furthest.max(frame);
        let ticks = frame.ceil() as u32 + 1;
        self.run.take_if(|run| run.machine.ticks > ticks);
        let Run { machine, earlier } = self.run.get_or_insert_with(|| Run {
            machine: Machine::new(&self.program),
            earlier: Vec::new(),
        });
        while machine.ticks < ticks {
            let tick = machine.ticks;
            if tick + 1 == ticks {
                earlier.clone_from(&machine.pieces);
            }
            for calls in [&self.opening, &self.calls] {
                let due = &calls[calls.partition_point(|call| call.tick < tick)..];
                let due = due.iter().take_while(|call| call.tick == tick);
                due.for_each(|call| machine.call(&self.program, call));
            }
            machine.tick(&self.program);
        }

        let (share, mut is_changed) = ((1.0 - (frame.ceil() - frame)) as f32, false);
        for ((bound, from), to) in self.bound.iter().zip(&*earlier).zip(&machine.pieces) {
            let Some((node, rest)) = *bound else { continue };
            let (offset, rotation) = between(from, to, share);
            let transform = &mut model.nodes[node as usize].transform;
            let visible = &mut model.shapes[node as usize].visible;
            let before = (*transform, *visible);
            (transform.translation, transform.rotation) = (rest + offset, rotation);
            *visible = !to.is_hidden;
            is_changed |= before != (*transform, *visible);
        }
        is_changed
    }

    fn is_called(&self, options: &Options) -> bool {
        !CALLS.get(options).is_empty()
    }

    fn emissions(&self) -> Vec<(u32, &'static str)> {
        let all = self.run.iter().flat_map(|Run { machine, .. }| {
            let recent = machine.effects.iter().filter(|it| machine.ticks - it.tick <= EFFECT_LIFE);
            recent.filter_map(|effect| Some((self.bound[effect.piece]?.0, effect.name)))
        });
        all.collect()
    }

    fn recordings(&self, options: &Options) -> Vec<Recording> {
        recordings::of(&self.program, options)
    }

    fn activity(&self) -> Activity {
        let Some(Run { machine, .. }) = &self.run else { return Activity::default() };
        let threads = machine.threads.iter().flatten().map(|thread| {
            let doing = match thread.state {
                State::Ready => "ready",
                State::Sleeping(_) => "sleeping",
                State::Turning(..) => "waiting for a turn",
                State::Moving(..) => "waiting for a move",
                State::Calling(_) => "waiting for a call",
            };
            let text = format!("{}: {doing}", self.program.name_at(thread.entry));
            Remark { word: thread.last, text }
        });
        let faults = machine.faults.iter().map(|(&word, fault)| Remark {
            word,
            text: format!("{}, word {word}, {}", self.program.name_at(word), fault.describe()),
        });
        Activity { threads: threads.collect(), faults: faults.collect() }
    }
}

/// In scene space, where a script's x offset and z angle are the other way round.
fn between(from: &Piece, to: &Piece, share: f32) -> (Vec3, Quat) {
    let offsets = |piece: &Piece| Vec3::from(piece.axes.map(|axis| axis.offset as f32 / 65536.0));
    let offset = offsets(to) + (offsets(from) - offsets(to)) * (1.0 - share);
    let [x, y, z] = [0, 1, 2].map(|axis| {
        let (from, to) = (from.axes[axis].angle, to.axes[axis].angle);
        (to as f32 - shortest(from, to) as f32 * (1.0 - share)) * (TAU / 65536.0)
    });
    (offset * Vec3::new(-1.0, 1.0, 1.0), Quat::from_euler(EulerRot::YXZ, y, x, -z))
}
