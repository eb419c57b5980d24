//! A unit's threads, and what they share. Its state depends on nothing but its calls.

use std::collections::BTreeMap;

use super::motion::Piece;
use super::thread::{State, Thread};
use super::{Call, Program};

/// The most instructions that one thread may run in one tick.
const MAX_STEPS: u32 = 100_000;
/// What all threads may average in a tick, once `SPARE_STEPS` are spent. A link names any tick,
/// and every one before it is run.
const USUAL_STEPS: u64 = 1_000;
const SPARE_STEPS: u64 = 20_000_000;
const MOST_FAULTS: usize = 20;
const MOST_EFFECTS: usize = 64;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Machine {
    /// How many ticks have run.
    pub ticks: u32,
    /// In the script's order.
    pub pieces: Vec<Piece>,
    pub statics: Vec<i32>,
    pub threads: Vec<Option<Thread>>,
    /// The latest.
    pub effects: Vec<Effect>,
    /// What went wrong, by the word at which it first did.
    pub faults: BTreeMap<u32, Fault>,
    pub(super) ports: BTreeMap<i32, i32>,
    pub(super) seed: u32,
    steps: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effect {
    pub tick: u32,
    pub piece: usize,
    pub name: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    UnknownInstruction,
    OutsideCode,
    Runaway,
    Laborious,
    DeepStack,
    NoSuchPiece,
    NoSuchVariable,
    NoSuchRoutine,
    NoFreeThread,
}

impl Fault {
    pub(super) fn ends_thread(self) -> bool {
        !matches!(self, Self::NoSuchPiece | Self::NoSuchRoutine | Self::NoFreeThread)
    }

    pub fn describe(self) -> String {
        let cause = match self {
            Self::UnknownInstruction => "this is not an instruction",
            Self::OutsideCode => "the code ends here, or is left",
            Self::Runaway => "it ran 100,000 steps in one tick, the limit",
            Self::Laborious => "the threads average over 1,000 steps a tick, the limit",
            Self::DeepStack => "its stack is 4,096 deep, the limit",
            Self::NoSuchPiece => "there is no such piece or axis",
            Self::NoSuchVariable => "there is no such variable",
            Self::NoSuchRoutine => "there is no such script",
            Self::NoFreeThread => "every thread is in use",
        };
        format!("{}: {cause}", if self.ends_thread() { "stopped" } else { "skipped" })
    }
}

impl Machine {
    pub fn new(program: &Program) -> Self {
        Self {
            pieces: vec![Piece::default(); program.pieces],
            statics: vec![0; program.statics],
            threads: vec![None; program.threads],
            seed: 1,
            ..Self::default()
        }
    }

    /// Does as the game does: a routine that the script lacks is passed over.
    pub fn call(&mut self, program: &Program, call: &Call) {
        match (call.port(), program.entry(&call.name)) {
            (Some(port), _) => {
                self.ports.insert(port, call.arguments.first().map_or(0, |&it| it));
            }
            (None, Some(entry)) if self.start(entry, &call.arguments, 1).is_none() => {
                self.fault(entry, Fault::NoFreeThread);
            }
            _ => {}
        }
    }

    pub fn tick(&mut self, program: &Program) {
        for slot in 0..self.threads.len() {
            if self.wakes(slot) {
                self.run(program, slot);
            }
        }
        self.pieces.iter_mut().flat_map(|piece| &mut piece.axes).for_each(|axis| axis.advance());
        self.ticks += 1;
    }

    /// Gives the slot that it takes.
    pub(super) fn start(&mut self, entry: u32, arguments: &[i32], mask: i32) -> Option<usize> {
        let slot = self.threads.iter().position(Option::is_none)?;
        self.threads[slot] = Some(Thread::new(entry, arguments, mask));
        Some(slot)
    }

    pub(super) fn end(&mut self, slot: usize) {
        self.threads[slot] = None;
        for thread in self.threads.iter_mut().flatten() {
            if thread.state == State::Calling(Some(slot)) {
                thread.state = State::Ready;
            }
        }
    }

    pub(super) fn emit(&mut self, piece: usize, name: &'static str) {
        if self.effects.len() == MOST_EFFECTS {
            self.effects.remove(0);
        }
        self.effects.push(Effect { tick: self.ticks, piece, name });
    }

    fn fault(&mut self, word: u32, fault: Fault) {
        if self.faults.len() < MOST_FAULTS {
            self.faults.entry(word).or_insert(fault);
        }
    }

    fn wakes(&mut self, slot: usize) -> bool {
        let Some(thread) = &mut self.threads[slot] else { return false };
        let wakes = match &mut thread.state {
            State::Ready => true,
            State::Sleeping(ticks) => {
                *ticks -= 1;
                *ticks <= 0
            }
            State::Turning(piece, axis) => !self.pieces[*piece].axes[*axis].is_turning(),
            State::Moving(piece, axis) => !self.pieces[*piece].axes[*axis].is_moving(),
            State::Calling(_) => false,
        };
        if wakes {
            thread.state = State::Ready;
        }
        wakes
    }

    fn run(&mut self, program: &Program, slot: usize) {
        let allowed = SPARE_STEPS + USUAL_STEPS * u64::from(self.ticks);
        for step in 0.. {
            let Some(thread) = self.threads[slot].as_ref().filter(|it| it.state == State::Ready)
            else {
                return;
            };
            let (last, word) = (thread.last, thread.next);
            self.steps += 1;
            let outcome = match step {
                MAX_STEPS => Err(Fault::Runaway),
                _ if self.steps > allowed => Err(Fault::Laborious),
                _ => self.step(program, slot),
            };
            if let Err(fault) = outcome {
                self.fault(if fault == Fault::OutsideCode { last } else { word }, fault);
                if fault.ends_thread() {
                    self.end(slot);
                }
            }
        }
    }
}
