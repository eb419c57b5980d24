//! What lies on the stack, as expressions.

use super::super::dialect::Unit;
use super::super::expression::OPERATORS;
use super::Writer;
use super::names::{EXPLOSIONS, PORTS};
use crate::ta::Op;

/// It binds more tightly than any operator.
const WHOLE: u8 = 9;

pub(super) enum Value {
    Constant(i32),
    Variable(String),
    /// With the sound that it names, if it does.
    Of(Op, Option<String>, Vec<Value>),
}

/// What a constant stands for, where it stands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sense {
    Number,
    Measure(Unit),
    Piece,
    Port,
    Explosion,
    Condition,
}

impl Value {
    pub(super) fn is_zero(&self) -> bool {
        matches!(self, Self::Constant(0))
    }
}

impl Writer<'_> {
    /// `locals` would hide pieces of their names.
    pub(super) fn value(&mut self, value: &Value, sense: Sense, locals: &[String]) -> String {
        self.bound(value, sense, 0, locals)
    }

    fn constant(&mut self, value: i32, sense: Sense, locals: &[String]) -> Option<String> {
        let (list, name) = match sense {
            Sense::Measure(unit) => return Some(self.dialect.spell(value, unit)),
            Sense::Condition => return Some((*["FALSE", "TRUE"].get(value as usize)?).into()),
            Sense::Piece => {
                let name = self.spelling.piece(value as u32)?.to_owned();
                let words = ["get", "rand", "not", "true", "false"].into_iter();
                let mut taken = words.chain(locals.iter().take(4).map(String::as_str));
                let folded = name.to_ascii_lowercase();
                let is_ours = ["static_", "local_", "arg_"].iter().any(|it| folded.starts_with(it));
                return (!is_ours && !name.contains('-') && taken.all(|it| it != folded))
                    .then_some(name);
            }
            Sense::Port => (0, *PORTS.get((value as usize).checked_sub(1)?)?),
            Sense::Explosion if value.count_ones() == 1 => {
                (1, *EXPLOSIONS.get(value.trailing_zeros() as usize).filter(|it| !it.is_empty())?)
            }
            _ => return None,
        };
        self.macros.insert((list, value, name));
        Some(name.into())
    }

    /// In brackets, if it binds less tightly than `least`.
    fn bound(&mut self, value: &Value, sense: Sense, least: u8, locals: &[String]) -> String {
        let (op, sound, parts) = match value {
            &Value::Constant(value) => {
                return self.constant(value, sense, locals).unwrap_or_else(|| value.to_string());
            }
            Value::Variable(name) => return name.clone(),
            Value::Of(op, sound, parts) => (*op, sound, &parts[..]),
        };
        let list = |own: &mut Self, parts: &[Value], sense| {
            Vec::from_iter(parts.iter().map(|it| own.value(it, sense, locals))).join(", ")
        };
        let (text, level) = match (op, OPERATORS.iter().find(|it| it.1 == op)) {
            (_, Some(&(sign, _, level))) => {
                let sense = match (op, sense) {
                    (Op::Add | Op::Subtract, Sense::Measure(_)) | (Op::BitOr, Sense::Explosion) => {
                        sense
                    }
                    _ => Sense::Number,
                };
                // Here `&&` and `||` bind alike, which a reader would not expect.
                let is_same = matches!(parts[0], Value::Of(own, ..) if own == op);
                let left =
                    self.bound(&parts[0], sense, level + u8::from(level < 4 && !is_same), locals);
                (
                    format!("{left} {sign} {}", self.bound(&parts[1], sense, level + 1, locals)),
                    level,
                )
            }
            (Op::Not | Op::BitNot, _) => {
                let sign = if op == Op::Not { "!" } else { "~" };
                (
                    sign.to_owned() + &self.bound(&parts[0], Sense::Number, WHOLE - 1, locals),
                    WHOLE - 1,
                )
            }
            (Op::Get, _) => {
                (format!("get {}", self.bound(&parts[0], Sense::Port, WHOLE, locals)), WHOLE - 1)
            }
            (Op::GetWith, _) => {
                let used = parts.iter().rposition(|it| !it.is_zero()).unwrap_or(0).max(1);
                let of_piece = matches!(parts[0], Value::Constant(7 | 8)) && used == 1;
                let values = list(
                    self,
                    &parts[1..=used],
                    if of_piece { Sense::Piece } else { Sense::Number },
                );
                let port = self.bound(&parts[0], Sense::Port, WHOLE, locals);
                (format!("get {port}({values})"), WHOLE - 1)
            }
            _ => {
                let values = Some(list(self, parts, Sense::Number)).filter(|it| !it.is_empty());
                let values: Vec<_> = sound.iter().cloned().chain(values).collect();
                let name = if op == Op::Random { "rand" } else { op.name() };
                (format!("{name}({})", values.join(", ")), WHOLE)
            }
        };
        if level < least { format!("({text})") } else { text }
    }
}
