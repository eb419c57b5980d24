//! Statements.

use super::expression::constant;
use super::lex::Kind;
use super::parser::{Loop, Parser, name_of};
use crate::Result;
use crate::ta::Op;

pub(super) const AXES: [&str; 3] = ["x-axis", "y-axis", "z-axis"];
/// Each is its instruction's name, and then a piece.
pub(super) const ON_PIECE: [Op; 7] =
    [Op::Show, Op::Hide, Op::Cache, Op::DontCache, Op::Shade, Op::DontShade, Op::DontShadow];
/// Each is its instruction's name, and then a value.
pub(super) const ON_VALUE: [Op; 4] = [Op::Sleep, Op::Signal, Op::SetSignalMask, Op::DropUnit];

impl Parser<'_> {
    /// Says whether no thread can come to its end.
    pub(super) fn statement(&mut self) -> Result<bool> {
        let mut is_closed = false;
        self.nested(&mut |own| own.any_statement().map(|it| is_closed = it))?;
        Ok(is_closed)
    }

    fn any_statement(&mut self) -> Result<bool> {
        let first = self.peek();
        self.top = first.top;
        if first.kind == Kind::Note {
            self.data()?;
        } else if self.takes("{") {
            let mut is_closed = false;
            while !self.peek().is("}") {
                is_closed |= self.statement()?;
            }
            self.top = self.next().top;
            return Ok(is_closed);
        } else if self.takes("if") {
            return self.branch();
        } else if self.takes("while") || self.takes("for") {
            self.repeat(first.is("for"))?;
        } else if self.ahead(1).is("{") && self.takes("asm") {
            return self.assembly().map(|()| true);
        } else {
            self.simple()?;
            self.expect(";")?;
            return Ok(first.is("return"));
        }
        Ok(false)
    }

    /// Makes the jump whose last word is `at` lead to the next instruction.
    fn land(&mut self, at: usize) {
        self.code[at] = self.code.len() as u32;
    }

    fn condition(&mut self) -> Result<usize> {
        let code = self.expression()?;
        Ok(self.run(&[&code], Op::JumpIfZero, &[0]))
    }

    fn run(&mut self, values: &[&[u32]], op: Op, inline: &[u32]) -> usize {
        values.iter().for_each(|code| self.add(code));
        self.emit(op, inline)
    }

    fn branch(&mut self) -> Result<bool> {
        self.expect("(")?;
        let skip = self.condition()?;
        self.expect(")")?;
        let is_closed = self.statement()?;
        if !self.takes("else") {
            self.land(skip);
            return Ok(false);
        }
        let leave = self.emit(Op::Jump, &[0]);
        self.land(skip);
        let is_closed = self.statement()? && is_closed;
        self.land(leave);
        Ok(is_closed)
    }

    fn repeat(&mut self, has_steps: bool) -> Result<()> {
        self.expect("(")?;
        if has_steps {
            self.simple()?;
            self.expect(";")?;
        }
        let (start, leave) = (self.code.len() as u32, self.condition()?);
        // Its code comes after the body's.
        let mut step = None;
        if has_steps {
            self.expect(";")?;
            step = (!self.peek().is(")")).then(|| self.assignment()).transpose()?;
            self.takes(";");
        }
        self.expect(")")?;
        self.loops.push(Loop::default());
        self.statement()?;
        let Loop { breaks, continues } = self.loops.pop().unwrap_or_default();
        let again = if step.is_some() { self.code.len() as u32 } else { start };
        continues.into_iter().for_each(|at| self.code[at] = again);
        self.run(&[&step.unwrap_or_default()], Op::Jump, &[start]);
        breaks.into_iter().chain([leave]).for_each(|at| self.land(at));
        Ok(())
    }

    /// Takes a `++` or a `--`.
    fn step(&mut self) -> Option<Op> {
        let steps = [("++", Op::Add), ("--", Op::Subtract)];
        steps.into_iter().find(|it| self.takes_signs(it.0)).map(|it| it.1)
    }

    fn assignment(&mut self) -> Result<Vec<u32>> {
        let (before, token) = (self.step(), self.name("a variable")?);
        let name = name_of(&token);
        let (push, pop, index) = match (self.locals.find(&name), self.statics.find(&name)) {
            (Some(index), _) => (Op::PushLocal, Op::PopLocal, index),
            (_, Some(index)) => (Op::PushStatic, Op::PopStatic, index),
            _ => {
                let cause = format!("{} is not a variable or a statement", token.describe());
                return Err(self.source.error(&token, cause));
            }
        };
        let value = match before.or_else(|| self.step()) {
            Some(op) => [&[push.word(), index][..], &constant(1), &[op.word()]].concat(),
            None => self.expect("=").and_then(|()| self.expression())?,
        };
        Ok([&value[..], &[pop.word(), index]].concat())
    }

    pub(super) fn piece(&mut self) -> Result<u32> {
        if self.peek().kind == Kind::Number {
            return self.whole_number();
        }
        let token = self.name("a piece")?;
        let name = name_of(&token);
        if let Some(index) = self.pieces.find(&name) {
            return Ok(index);
        } else if self.locals.find(&name).or(self.statics.find(&name)).is_some() {
            let cause = format!("{} is a variable, and a piece must be named", token.describe());
            return Err(self.source.error(&token, cause));
        }
        self.warn(&token, format!("the piece {} is not declared, and was added", token.describe()));
        Ok(self.pieces.add(name))
    }

    /// As in `turret around y-axis`.
    fn piece_and_axis(&mut self) -> Result<[u32; 2]> {
        let piece = self.piece()?;
        if !["to", "around", "along"].iter().any(|word| self.takes(word)) {
            return Err(self.expected("to, around or along"));
        }
        let axis = AXES.iter().position(|axis| self.takes(axis));
        Ok([piece, axis.ok_or_else(|| self.expected("x-axis, y-axis or z-axis"))? as u32])
    }

    fn value_after(&mut self, word: &str) -> Result<Vec<u32>> {
        self.expect(word).and_then(|()| self.expression())
    }

    fn value_or_zero(&mut self, word: &str) -> Result<Vec<u32>> {
        if self.takes(word) { self.expression() } else { Ok(constant(0)) }
    }

    /// One that ends in a semicolon, without that.
    fn simple(&mut self) -> Result<()> {
        let (first, before) = (self.peek(), self.rest);
        if first.is(";") {
            return Ok(());
        } else if first.kind == Kind::End {
            return Err(self.expected("\"}\""));
        } else if ["get", "play-sound", "mission-command"].iter().any(|word| first.is(word)) {
            let value = self.expression()?;
            self.run(&[&value], Op::Discard, &[]);
        } else if first.kind != Kind::Word || self.ahead(1).is("=") || !self.command()? {
            self.rest = before;
            let code = self.assignment()?;
            self.add(&code);
            self.ends_in_return = false;
        }
        Ok(())
    }

    /// Says whether the next word is one.
    fn command(&mut self) -> Result<bool> {
        let word = self.next();
        match &*word.text.to_ascii_lowercase() {
            "var" => self.variables()?,
            "return" => {
                let value = match self.peek().is(";") {
                    true if self.dialect.returns_nothing() => vec![Op::ReserveLocal.word()],
                    true => constant(0),
                    false => self.expression()?,
                };
                self.run(&[&value], Op::Return, &[]);
            }
            kind @ ("break" | "continue") => {
                let at = self.emit(Op::Jump, &[0]);
                let outside = || self.source.error(&word, "this is not in a loop");
                let own = self.loops.last_mut().ok_or_else(outside)?;
                if kind == "break" { &mut own.breaks } else { &mut own.continues }.push(at);
            }
            kind @ ("move" | "turn") => {
                let ops =
                    if kind == "move" { [Op::MoveNow, Op::Move] } else { [Op::TurnNow, Op::Turn] };
                let (place, target) = (self.piece_and_axis()?, self.expression()?);
                let speed = match self.takes("now") {
                    true => Vec::new(),
                    false if self.takes("speed") => self.expression()?,
                    false => return Err(self.expected("now or speed")),
                };
                self.run(&[&speed, &target], ops[usize::from(!speed.is_empty())], &place);
            }
            "spin" => {
                let (place, speed) = (self.piece_and_axis()?, self.value_after("speed")?);
                let acceleration = self.value_or_zero("accelerate")?;
                self.run(&[&acceleration, &speed], Op::Spin, &place);
            }
            "stop-spin" => {
                let (place, rate) = (self.piece_and_axis()?, self.value_or_zero("decelerate")?);
                self.run(&[&rate], Op::StopSpin, &place);
            }
            kind @ ("wait-for-turn" | "wait-for-move") => {
                let place = self.piece_and_axis()?;
                self.emit(
                    if kind.ends_with("turn") { Op::WaitForTurn } else { Op::WaitForMove },
                    &place,
                );
            }
            "set" => {
                let (port, value) = (self.expression()?, self.value_after("to")?);
                self.run(&[&port, &value], Op::Set, &[]);
            }
            "attach-unit" => {
                let (unit, piece) = (self.expression()?, self.value_after("to")?);
                self.run(&[&unit, &piece, &constant(0)], Op::AttachUnit, &[]);
            }
            "emit-sfx" => {
                let (kind, piece) =
                    (self.expression()?, self.expect("from").and_then(|()| self.piece())?);
                self.run(&[&kind], Op::EmitSfx, &[piece]);
            }
            "explode" => {
                let (piece, kind) = (self.piece()?, self.value_after("type")?);
                self.run(&[&kind], Op::Explode, &[piece]);
            }
            kind @ ("call-script" | "start-script") => {
                let (name, mut values) = (self.name("a script's name")?, Vec::new());
                let count = self.arguments(0..=u32::MAX, &mut values)?;
                let op = if kind == "call-script" { Op::Call } else { Op::Start };
                let last = self.run(&[&values], op, &[0, count]);
                self.calls.push((last - 1, name));
            }
            kind => {
                if let Some(op) = ON_PIECE.into_iter().find(|op| op.name() == kind) {
                    let piece = self.piece()?;
                    self.emit(op, &[piece]);
                } else if let Some(op) = ON_VALUE.into_iter().find(|op| op.name() == kind) {
                    let value = self.expression()?;
                    self.run(&[&value], op, &[]);
                } else {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}
