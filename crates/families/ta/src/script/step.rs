//! What each instruction does.

use std::f64::consts::TAU;

use hexcavate_core::ta::{Instruction, Op};

use super::thread::{State, Thread};
use super::{Fault, Machine, Program};

const ACTIVATION: i32 = 1;
/// An explosion with this flag leaves its piece in place.
const SPRITE_ONLY: i32 = 32;

impl Machine {
    fn thread(&mut self, slot: usize) -> &mut Thread {
        self.threads[slot].as_mut().expect("only a thread that exists is stepped")
    }

    pub(super) fn step(&mut self, program: &Program, slot: usize) -> Result<(), Fault> {
        let thread = self.thread(slot);
        let Some(instruction) = Instruction::decode(&program.code, thread.next) else {
            let is_inside = (thread.next as usize) < program.code.len();
            return Err(if is_inside { Fault::UnknownInstruction } else { Fault::OutsideCode });
        };
        let Instruction { op, inline: [first, second], next, .. } = instruction;
        (thread.last, thread.next) = (thread.next, next);
        let mut taken = [0; 5];
        taken[..op.takes()].iter_mut().rev().for_each(|value| *value = thread.pop());
        let [a, b, c, ..] = taken;
        let index = first as usize;

        let result = match op {
            Op::PushConstant => first as i32,
            Op::PushLocal => *thread.local(index)?,
            Op::PushStatic => *self.statics.get(index).ok_or(Fault::NoSuchVariable)?,
            Op::Random => self.random(a, b),
            Op::Get | Op::GetWith => self.port(a, b, c),
            Op::IsCarrying | Op::Carrier | Op::PlaySound => 0,
            Op::MissionCommand => {
                thread.discard(second);
                0
            }
            _ => match op.calculate(a, b) {
                Some(result) => result,
                None => return self.act(program, slot, instruction, [a, b]),
            },
        };
        *self.thread(slot).reserve()? = result;
        Ok(())
    }

    /// The instructions that have no result.
    fn act(
        &mut self,
        program: &Program,
        slot: usize,
        instruction: Instruction,
        [a, b]: [i32; 2],
    ) -> Result<(), Fault> {
        let Instruction { op, inline: [first, second], .. } = instruction;
        let (thread, index) = (self.thread(slot), first as usize);
        match op {
            Op::ReserveLocal => _ = thread.reserve()?,
            Op::PopLocal => *thread.local(index)? = a,
            Op::PopStatic => *self.statics.get_mut(index).ok_or(Fault::NoSuchVariable)? = a,
            Op::Sleep => thread.state = State::Sleeping((i64::from(a) * 30 / 1000) as i32),
            Op::Jump => thread.next = first,
            Op::JumpIfZero if a == 0 => thread.next = first,
            Op::Return => self.end(slot),
            Op::SetSignalMask => thread.mask = a,
            Op::Signal => {
                for slot in 0..self.threads.len() {
                    if self.threads[slot].as_ref().is_some_and(|thread| thread.mask & a != 0) {
                        self.end(slot);
                    }
                }
            }
            Op::DropArguments => thread.discard(second),
            Op::Start | Op::Call => {
                let (arguments, mask) = (thread.top(second).to_vec(), thread.mask);
                let Some(&(_, entry)) = program.routines.get(index) else {
                    thread.discard(second);
                    return Err(Fault::NoSuchRoutine);
                };
                let started = self.start(entry, &arguments, mask);
                if op == Op::Call {
                    self.thread(slot).state = State::Calling(started);
                }
                started.ok_or(Fault::NoFreeThread)?;
                self.thread(slot).discard(second);
            }
            Op::Set => self.set_port(program, a, b),
            Op::JumpIfZero | Op::Discard | Op::AttachUnit | Op::DropUnit => {}
            _ => return self.pose(slot, instruction, [a, b]),
        }
        Ok(())
    }

    /// The instructions that name a piece.
    fn pose(
        &mut self,
        slot: usize,
        instruction: Instruction,
        [a, b]: [i32; 2],
    ) -> Result<(), Fault> {
        let [index, axis_index] = instruction.inline.map(|word| word as usize);
        let piece = self.pieces.get_mut(index).ok_or(Fault::NoSuchPiece)?;
        let axis = piece.axes.get_mut(axis_index).ok_or(Fault::NoSuchPiece)?;
        match instruction.op {
            Op::Move => axis.start_move(b, a),
            Op::Turn => axis.start_turn(b, a),
            Op::Spin => axis.spin(b, a),
            Op::StopSpin => axis.spin(0, a.saturating_neg()),
            Op::MoveNow => axis.move_now(a),
            Op::TurnNow => axis.turn_now(a),
            Op::Show => piece.is_hidden = false,
            Op::Hide => piece.is_hidden = true,
            Op::WaitForTurn => self.thread(slot).state = State::Turning(index, axis_index),
            Op::WaitForMove => self.thread(slot).state = State::Moving(index, axis_index),
            Op::Explode => {
                piece.is_hidden |= a & SPRITE_ONLY == 0;
                self.emit(index, "explosion");
            }
            Op::EmitSfx => self.emit(index, effect_name(a)),
            // Hints on caching, shading and shadows, for the game's own renderer.
            _ => {}
        }
        Ok(())
    }

    /// Both ends are included.
    fn random(&mut self, low: i32, high: i32) -> i32 {
        self.seed = self.seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let choices = (i64::from(high) - i64::from(low)).max(0) as u64 + 1;
        low.wrapping_add(((u64::from(self.seed) * choices) >> 32) as i32)
    }

    /// As for a finished, unhurt unit that stands alone at the origin.
    fn port(&self, port: i32, a: i32, b: i32) -> i32 {
        let bearing = |x: f64, z: f64| (x.atan2(z) / TAU * 65536.0).round() as i32 & 0xffff;
        let z = a as i16;
        let (x, z) = (f64::from(a.wrapping_sub(z.into()) >> 16), f64::from(z));
        match (port, self.ports.get(&port)) {
            (12, _) => bearing(x, z),
            (13, _) => (x.hypot(z) * 65536.0) as i32,
            (14, _) => bearing(a.into(), b.into()),
            (15, _) => f64::from(a).hypot(b.into()) as i32,
            (_, Some(&value)) => value,
            // Standing orders to move and to fire, and health.
            (2, None) => 1,
            (3, None) => 2,
            (4, None) => 100,
            _ => 0,
        }
    }

    fn set_port(&mut self, program: &Program, port: i32, value: i32) {
        // No engine has more, and the rest would only fill memory.
        if !(0..1 << 16).contains(&port) {
            return;
        }
        let before = self.ports.insert(port, value).unwrap_or(0);
        if port == ACTIVATION
            && (before == 0) != (value == 0)
            && let Some(entry) = program.entry(if value == 0 { "Deactivate" } else { "Activate" })
        {
            self.start(entry, &[], 1);
        }
    }
}

fn effect_name(kind: i32) -> &'static str {
    match kind {
        0 => "lift jet",
        1 => "thrust",
        2..=5 => "wake",
        257 => "white smoke",
        258 => "black smoke",
        _ => "effect",
    }
}
