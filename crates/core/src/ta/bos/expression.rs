//! Expressions. Their code has no jumps, so it can be put wherever a statement needs it.

use super::dialect::Unit;
use super::lex::{self, Kind, Token};
use super::parser::{Parser, name_of};
use super::{Dialect, Source};
use crate::Result;
use crate::ta::{Instruction, Op};

/// Each with how tightly it binds. Of two that start alike, the longer comes first.
#[rustfmt::skip]
pub(super) const OPERATORS: [(&str, Op, u8); 19] = [
    ("&&", Op::And, 1), ("||", Op::Or, 1), ("AND", Op::And, 1), ("OR", Op::Or, 1),
    ("XOR", Op::Xor, 1), ("|", Op::BitOr, 2), ("^", Op::BitXor, 2), ("&", Op::BitAnd, 2),
    ("<=", Op::LessOrEqual, 3), (">=", Op::GreaterOrEqual, 3), ("==", Op::Equal, 3),
    ("!=", Op::NotEqual, 3), ("<", Op::Less, 3), (">", Op::Greater, 3), ("+", Op::Add, 4),
    ("-", Op::Subtract, 4), ("*", Op::Multiply, 5), ("/", Op::Divide, 5), ("%", Op::Remainder, 5),
];

pub(super) fn constant(value: u32) -> Vec<u32> {
    vec![Op::PushConstant.word(), value]
}

/// The value of a preprocessor's condition.
pub(super) fn evaluate(source: &Source, tokens: &[Token<'_>]) -> Result<i32> {
    let mut parser = Parser::new(source, tokens, Dialect { version: 6, ..Dialect::default() });
    let (code, mut stack, mut at) = (parser.expression()?, Vec::new(), 0);
    if parser.peek().kind != Kind::End {
        return Err(parser.expected("the end of the condition"));
    }
    while let Some(Instruction { op, inline, next }) = Instruction::decode(&code, at) {
        let taken = stack.split_off(stack.len() - op.takes());
        let [a, b] = [0, 1].map(|place| taken.get(place).copied().unwrap_or(0));
        stack.push(op.calculate(a, b).unwrap_or(inline[0] as i32));
        at = next;
    }
    Ok(stack.pop().unwrap_or(0))
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Result<Vec<u32>> {
        let mut code = Vec::new();
        self.binary(1, &mut code).map(|()| code)
    }

    fn binary(&mut self, loosest: u8, code: &mut Vec<u32>) -> Result<()> {
        self.nested(&mut |own| own.operand(code))?;
        loop {
            let (before, sign) = (self.rest, self.peek());
            let found =
                OPERATORS.iter().find(|(signs, ..)| self.takes(signs) || self.takes_signs(signs));
            let Some(&(_, op, level)) = found.filter(|it| it.2 >= loosest) else {
                self.rest = before;
                return Ok(());
            };
            if op == Op::Remainder && self.dialect.version != 6 {
                let cause = "only Kingdoms has %; write a - a / b * b";
                return Err(self.source.error(&sign, cause));
            }
            self.binary(level + 1, code)?;
            code.push(op.word());
        }
    }

    fn operand(&mut self, code: &mut Vec<u32>) -> Result<()> {
        let first = self.peek();
        if first.kind == Kind::Number || first.is("-") && self.ahead(1).kind == Kind::Number {
            code.extend(constant(self.whole_number()?));
        } else if first.is("<") || first.is("[") {
            code.extend(constant(self.measure()?));
        } else if self.takes("(") {
            self.binary(1, code)?;
            self.expect(")")?;
        } else if self.takes("!") || self.takes("not") || self.takes("~") || self.takes("-") {
            code.extend(first.is("-").then(|| constant(0)).into_iter().flatten());
            self.nested(&mut |own| own.operand(code))?;
            let op = [("-", Op::Subtract), ("~", Op::BitNot)].into_iter().find(|it| first.is(it.0));
            code.push(op.map_or(Op::Not, |it| it.1).word());
        } else if self.takes("true") || self.takes("false") {
            code.extend(constant(first.is("true").into()));
        } else if self.takes("rand") {
            self.arguments(2..=2, code)?;
            code.push(Op::Random.word());
        } else if self.takes("get") {
            self.nested(&mut |own| own.operand(code))?;
            // As in `get BASE + 6 (unit)`, where the bracket can only be its own.
            if self.ahead(1).kind == Kind::Number && self.ahead(2).is("(") && self.takes("+") {
                code.extend(constant(self.whole_number()?).into_iter().chain([Op::Add.word()]));
            }
            let count = self.peek().is("(").then(|| self.arguments(0..=4, code)).transpose()?;
            code.extend((count.unwrap_or(4)..4).flat_map(|_| constant(0)));
            code.push(if count.is_some() { Op::GetWith } else { Op::Get }.word());
        } else if self.takes("play-sound") || self.takes("mission-command") {
            self.sound(&first, code)?;
        } else {
            let token = self.name("a value")?;
            let name = name_of(&token);
            let tables = [
                (&self.locals, Op::PushLocal),
                (&self.statics, Op::PushStatic),
                (&self.pieces, Op::PushConstant),
            ];
            let found = tables.iter().find_map(|(names, op)| Some([op.word(), names.find(&name)?]));
            let cause = || format!("{} is not a variable, a piece or a macro", token.describe());
            code.extend(found.ok_or_else(|| self.source.error(&token, cause()))?);
        }
        Ok(())
    }

    fn sound(&mut self, start: &Token<'_>, code: &mut Vec<u32>) -> Result<()> {
        if self.dialect.version != 6 {
            let cause = format!("only Kingdoms has {}, with version=6", start.text);
            return Err(self.source.error(start, cause));
        }
        self.expect("(")?;
        let name = name_of(&self.name("a name in quotes")?);
        let known = self.sounds.find(&name).filter(|&it| self.sounds.list[it as usize] == name);
        let (sound, mut count) = (known.unwrap_or_else(|| self.sounds.add(name)), 0);
        while self.takes(",") {
            self.binary(1, code)?;
            count += 1;
        }
        match start.is("play-sound") {
            true if count != 1 => return Err(self.expected("a sound and its priority")),
            true => code.extend([Op::PlaySound.word(), sound]),
            false => code.extend([Op::MissionCommand.word(), sound, count]),
        }
        self.expect(")")
    }

    /// With their brackets. Says how many there are.
    pub(super) fn arguments(
        &mut self,
        wanted: std::ops::RangeInclusive<u32>,
        code: &mut Vec<u32>,
    ) -> Result<u32> {
        self.expect("(")?;
        let mut count = 0;
        while count < *wanted.start() || count < *wanted.end() && !self.peek().is(")") {
            if count > 0 {
                self.expect(",")?;
            }
            self.binary(1, code)?;
            count += 1;
        }
        self.expect(")").map(|()| count)
    }

    fn signed(&mut self) -> Result<f64> {
        let mut sign = 1.0;
        while self.peek().is("-") || self.peek().is("+") {
            sign = if self.next().is("-") { -sign } else { sign };
        }
        let number = lex::number(self.peek().text).filter(|_| self.peek().kind == Kind::Number);
        let number = number.ok_or_else(|| self.expected("a number"))?;
        self.next();
        Ok(sign * number)
    }

    fn stored(&self, number: f64, place: &Token<'_>, most: u32) -> Result<u32> {
        match (f64::from(i32::MIN)..=f64::from(most)).contains(&number.trunc()) {
            true => Ok(number as i64 as u32),
            false => Err(self.source.error(place, "this number does not fit in 32 bits")),
        }
    }

    pub(super) fn whole_number(&mut self) -> Result<u32> {
        let (place, number) = (self.peek(), self.signed()?);
        if number.fract() != 0.0 {
            let text =
                format!("{number} is cut to {}; for a length, write [{number}]", number.trunc());
            self.warn(&place, text);
        }
        self.stored(number, &place, u32::MAX)
    }

    /// An angle such as `<90>`, or a length such as `[2.5]`.
    fn measure(&mut self) -> Result<u32> {
        let (open, number) = (self.next(), self.signed()?);
        let (unit, close) = if open.is("<") { (Unit::Angle, ">") } else { (Unit::Length, "]") };
        self.expect(close)?;
        self.stored(self.dialect.scaled(number, unit), &open, i32::MAX as u32)
    }
}
