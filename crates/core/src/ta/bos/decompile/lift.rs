//! One script's instructions as statements and jumps. `None` where BOS has no way to say them.

use std::ops::Range;

use super::super::dialect::Unit;
use super::super::expression::OPERATORS;
use super::super::lex::{self, NOTE};
use super::super::statement::{AXES, ON_PIECE, ON_VALUE};
use super::Writer;
use super::names::{self, PIECE_OUT};
use super::values::{Sense, Value};
use crate::ta::{Instruction, Op};

/// Of an expression. The compiler's limit on nesting must leave room for the blocks around it.
const TALLEST: usize = 100;

pub(super) enum Step {
    Line(String),
    /// A condition, and where a thread goes unless it holds.
    Unless(String, u32),
    Jump(u32),
}

pub(super) struct Lifted {
    pub(super) parameters: Vec<String>,
    /// Each with its first word.
    pub(super) steps: Vec<(u32, Step)>,
}

struct Lifter<'w, 'a> {
    writer: &'w mut Writer<'a>,
    locals: Vec<String>,
    /// Each with its height.
    stack: Vec<(Value, usize)>,
}

pub(super) fn script(writer: &mut Writer<'_>, index: usize, extent: Range<u32>) -> Option<Lifted> {
    let known = names::parameters(&writer.script.routines[index].name);
    let passed = writer.spelling.argument_counts.get(&(index as u32)).map_or(0, |&it| it as usize);
    let Range { start: mut at, end } = extent;
    let mut own = Lifter { writer, locals: Vec::new(), stack: Vec::new() };
    let (mut steps, mut start, mut last, mut parameter_count) = (Vec::new(), at, None, 0);
    while at < end {
        let Some(instruction) = own.writer.instruction(at, end) else {
            let stop =
                (at..end).find(|&it| own.writer.instruction(it, end).is_some()).unwrap_or(end);
            (last == Some(Op::Return)).then_some(())?;
            let words = &own.writer.script.code[at as usize..stop as usize];
            let bytes = words.iter().flat_map(|word| word.to_le_bytes());
            steps.push((
                at,
                Step::Line(format!("{NOTE} data {}", lex::quoted(bytes.map(char::from)))),
            ));
            (start, at) = (stop, stop);
            continue;
        };
        let Instruction { op, next, .. } = instruction;
        let returns_next = own.writer.instruction(next, end).is_some_and(|it| it.op == Op::Return);
        if op == Op::ReserveLocal && returns_next && own.stack.is_empty() {
            own.writer.dialect.returns_nothing().then_some(())?;
            steps.push((at, Step::Line("return;".into())));
            (last, start, at) = (Some(Op::Return), next + 1, next + 1);
            continue;
        }
        let count = own.locals.len();
        if op == Op::ReserveLocal && steps.is_empty() && count < passed.max(known.len()) {
            own.stack.is_empty().then_some(())?;
            own.locals
                .push(known.get(count).map_or_else(|| format!("arg_{count}"), |&it| it.into()));
            (parameter_count, start) = (count + 1, next);
        } else if let Some(step) = own.step(instruction)? {
            own.stack.is_empty().then_some(())?;
            steps.push((std::mem::replace(&mut start, next), step));
        }
        (last, at) = (Some(op), next);
    }
    (last == Some(Op::Return) && own.stack.is_empty()).then_some(())?;
    own.locals.truncate(parameter_count);
    Some(Lifted { parameters: own.locals, steps })
}

impl Lifter<'_, '_> {
    fn text(&mut self, value: &Value, sense: Sense) -> String {
        self.writer.value(value, sense, &self.locals)
    }

    fn variable(&self, op: Op, index: u32) -> Option<String> {
        match op {
            Op::PushLocal | Op::PopLocal => self.locals.get(index as usize).cloned(),
            _ => (index < self.writer.script.statics).then(|| names::of_static(index)),
        }
    }

    /// The inner `None` is for an instruction that only leaves a value.
    fn step(
        &mut self,
        Instruction { op, inline: [first, second], .. }: Instruction,
    ) -> Option<Option<Step>> {
        let has_list = matches!(op, Op::Start | Op::Call | Op::MissionCommand);
        let count = if has_list { second as usize } else { op.takes() };
        let taken = self.stack.split_off(self.stack.len().checked_sub(count)?);
        let height = 1 + taken.iter().map(|it| it.1).max().unwrap_or(0);
        let parts: Vec<_> = taken.into_iter().map(|it| it.0).collect();
        let is_kingdoms = self.writer.dialect.version == 6;
        let value = match op {
            Op::PushConstant => Value::Constant(first as i32),
            Op::PushLocal | Op::PushStatic => Value::Variable(self.variable(op, first)?),
            Op::PlaySound | Op::MissionCommand | Op::Remainder if !is_kingdoms => return None,
            Op::PlaySound | Op::MissionCommand => {
                Value::Of(op, Some(self.writer.spelling.sound(first)?.into()), parts)
            }
            Op::Not | Op::BitNot | Op::Random | Op::Get | Op::GetWith => Value::Of(op, None, parts),
            _ if OPERATORS.iter().any(|it| it.1 == op) => Value::Of(op, None, parts),
            Op::Jump => return Some(Some(Step::Jump(first))),
            Op::JumpIfZero => {
                return Some(Some(Step::Unless(self.text(&parts[0], Sense::Condition), first)));
            }
            _ => return Some(Some(Step::Line(self.statement(op, [first, second], &parts)? + ";"))),
        };
        self.stack.push((value, height));
        (height <= TALLEST).then_some(None)
    }

    fn statement(&mut self, op: Op, [first, second]: [u32; 2], parts: &[Value]) -> Option<String> {
        let (spelling, name) = (self.writer.spelling, op.name());
        let piece = spelling.piece(first).map_or_else(|| first.to_string(), String::from);
        let place = |word: &str| Some(format!("{piece} {word} {}", AXES.get(second as usize)?));
        let is_move = matches!(op, Op::Move | Op::MoveNow | Op::WaitForMove);
        let measure = Sense::Measure(if is_move { Unit::Length } else { Unit::Angle });
        let mut optional = |word: &str| match parts.first()?.is_zero() {
            true => Some(String::new()),
            false => Some(format!(" {word} {}", self.text(&parts[0], measure))),
        };
        Some(match (op, parts) {
            (Op::Spin, [_, speed]) => {
                let rate = optional("accelerate")?;
                format!("spin {} speed {}{rate}", place("around")?, self.text(speed, measure))
            }
            (Op::StopSpin, _) => format!("{name} {}{}", place("around")?, optional("decelerate")?),
            (Op::Move | Op::Turn, [speed, target]) => {
                let [speed, target] = [speed, target].map(|it| self.text(it, measure));
                format!("{name} {} {target} speed {speed}", place("to")?)
            }
            (Op::MoveNow | Op::TurnNow, [target]) => {
                format!("{} {} {} now", &name[..4], place("to")?, self.text(target, measure))
            }
            (Op::WaitForTurn | Op::WaitForMove, _) => {
                format!("{name} {}", place(if is_move { "along" } else { "around" })?)
            }
            (Op::ReserveLocal, _) => {
                self.locals.push(format!("local_{}", self.locals.len()));
                format!("var {}", self.locals.last()?)
            }
            (Op::PopLocal | Op::PopStatic, [value]) => {
                let variable = self.variable(op, first)?;
                let sense = if variable == PIECE_OUT { Sense::Piece } else { Sense::Number };
                format!("{variable} = {}", self.text(value, sense))
            }
            (
                Op::Discard,
                [
                    value @ Value::Of(
                        Op::Get | Op::GetWith | Op::PlaySound | Op::MissionCommand,
                        ..,
                    ),
                ],
            ) => self.text(value, Sense::Number),
            (Op::Set, [port, value]) => {
                format!(
                    "set {} to {}",
                    self.text(port, Sense::Port),
                    self.text(value, Sense::Number)
                )
            }
            (Op::AttachUnit, [unit, to, extra]) if extra.is_zero() => {
                format!(
                    "{name} {} to {}",
                    self.text(unit, Sense::Number),
                    self.text(to, Sense::Piece)
                )
            }
            (Op::EmitSfx, [kind]) => {
                format!("{name} {} from {piece}", self.text(kind, Sense::Number))
            }
            (Op::Explode, [kind]) => {
                format!("{name} {piece} type {}", self.text(kind, Sense::Explosion))
            }
            (Op::Start | Op::Call, _) => {
                let values: Vec<_> = parts.iter().map(|it| self.text(it, Sense::Number)).collect();
                format!("{name} {}({})", spelling.routine(first)?, values.join(", "))
            }
            (_, [value]) if op == Op::Return || ON_VALUE.contains(&op) => {
                format!("{name} {}", self.text(value, Sense::Number))
            }
            _ if ON_PIECE.contains(&op) => format!("{name} {piece}"),
            _ => return None,
        })
    }
}
