//! A field as something that takes a value: a number, a word from its list, or one for each part.

use std::rc::Rc;

use hexcavate_core::{Dissection, Encoding, Field, Names, Result, Role, Span, Value};

use super::refusal;

/// A field, or a word of a text that could not be read.
#[derive(Clone)]
pub struct Slot {
    pub name: &'static str,
    /// What users know it by, which a template may have given it.
    pub label: String,
    pub encoding: Encoding,
    pub span: Span,
    pub value: Value,
    pub names: Option<Rc<Names>>,
    /// Those of a few numbers that go together, such as a position or a colour.
    pub parts: Vec<Slot>,
}

impl Slot {
    pub fn of(dissection: &Dissection, field: Field) -> Self {
        let is_few = field.type_name == "struct" && field.name != "header" && field.span.len <= 256;
        let parts = if is_few { dissection.children(&field, 0..5) } else { Vec::new() };
        let is_number = |it: &Field| it.role == Role::Number && it.encoding != Encoding::Opaque;
        let is_tuple = (2..=4).contains(&parts.len())
            && parts.iter().all(is_number)
            && parts.is_sorted_by_key(|it| it.span.start);
        let parts =
            parts.into_iter().filter(|_| is_tuple).map(|it| Self::of(dissection, it)).collect();
        let label = field.name().to_owned();
        let Field { name, encoding, span, value, names, .. } = field;
        Self { name, label, encoding, span, value, names, parts }
    }

    pub fn takes_a_value(&self) -> bool {
        self.encoding != Encoding::Opaque || !self.parts.is_empty()
    }

    pub fn spelt_parts(&self) -> Option<String> {
        let parts: Vec<_> = self.parts.iter().map(|it| it.value.to_string()).collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }

    pub(super) fn numbers(&self) -> impl Iterator<Item = f64> {
        self.parts.iter().map(|part| match part.value {
            Value::Unsigned(number) => number as f64,
            Value::Signed(number) => number as f64,
            Value::Float(number) => number,
            _ => 0.0,
        })
    }

    /// What a colour's parts are at their brightest, if it is one.
    fn full_colour(&self) -> Option<f64> {
        self.parts.iter().map(|it| it.name).take(3).eq(["red", "green", "blue"]).then_some(())?;
        let is_share =
            matches!(self.parts[0].value, Value::Float(_)) && self.numbers().all(|it| it <= 1.0);
        Some(if is_share { 1.0 } else { 255.0 })
    }

    pub fn colour(&self) -> Option<[u8; 3]> {
        let (full, mut numbers) = (self.full_colour()?, self.numbers());
        Some([(); 3].map(|()| (numbers.next().unwrap_or(0.0) * 255.0 / full).round() as u8))
    }

    /// The fields that `text` is for, each with its own part of it as a plain value.
    pub(super) fn spread(&self, text: &str) -> Result<Vec<(&Self, String)>> {
        if let Some(Names::Choices(names)) = self.names.as_deref() {
            let word = text.trim();
            // A name may be a number, as a scale's is. A number stays the stored one.
            if !word.starts_with("0x") && word.parse::<i64>().is_err() {
                let place =
                    names.iter().position(|it| !it.is_empty() && it.eq_ignore_ascii_case(word));
                let all = || {
                    names.iter().copied().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(", ")
                };
                let cause = || format!("this field takes a whole number, or one of: {}", all());
                return Ok(vec![(self, place.ok_or_else(|| refusal(cause()))?.to_string())]);
            }
        }
        if self.parts.is_empty() {
            return Ok(vec![(self, text.into())]);
        }
        if let Some((full, digits)) = self.full_colour().zip(text.trim().strip_prefix('#')) {
            let fits = [6, 2 * self.parts.len()].contains(&digits.len());
            let byte = |at: usize| {
                u8::from_str_radix(digits.get(2 * at..2 * at + 2).filter(|_| fits)?, 16).ok()
            };
            let values = (0..digits.len().max(6) / 2).map(|at| {
                Some(((f64::from(byte(at)?) * full / 255.0 * 1e4).round() / 1e4).to_string())
            });
            let values: Option<Vec<_>> = values.collect();
            let values = values.ok_or_else(|| refusal("a colour is written as #rrggbb"))?;
            return Ok(self.parts.iter().zip(values).collect());
        }
        let words: Vec<_> = text.split([',', ' ']).filter(|it| !it.is_empty()).collect();
        if words.len() != self.parts.len() {
            let cause =
                format!("this takes {} numbers, with commas between them", self.parts.len());
            return Err(refusal(cause));
        }
        // What is shown of a number may be rounded, so one that was left alone keeps its bytes.
        let changed =
            self.parts.iter().zip(words).filter(|(part, word)| part.value.to_string() != *word);
        Ok(changed.map(|(part, word)| (part, word.to_owned())).collect())
    }
}
