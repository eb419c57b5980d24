//! A field's value as it is typed, and as the bytes that the file needs.

use std::rc::Rc;

use hexcavate_core::{Result, Value};
use hexcavate_vfs::File;

use super::text::Token;
use super::{Slot, refusal, spliced};
use crate::messages::Splice;

#[derive(Clone, Copy)]
enum Type {
    Integer {
        is_signed: bool,
    },
    Float,
    Fixed,
    /// A number that is written out in a text file.
    Written {
        is_whole: bool,
    },
    Text {
        ends_in_nul: bool,
    },
}

impl Type {
    fn of(type_name: &str) -> Option<Self> {
        Some(match type_name {
            "u8" | "u16" | "u32" | "u64" => Self::Integer { is_signed: false },
            "i8" | "i16" | "i32" => Self::Integer { is_signed: true },
            "f32" => Self::Float,
            "fx16.16" => Self::Fixed,
            "int" | "float" => Self::Written { is_whole: type_name == "int" },
            "text" | "word" | "name" | "cstr" => Self::Text { ends_in_nul: type_name == "cstr" },
            _ => return None,
        })
    }
}

pub(crate) fn takes_a_value(type_name: &str) -> bool {
    Type::of(type_name).is_some()
}

/// The whole of a text field's value, of which the field tree may show less.
#[inline(never)]
pub(crate) fn spell(file: &File, field: &Slot) -> Result<String> {
    Ok(if file.format.is_text() {
        Token::new(file, field)?.spell()
    } else {
        field.value.to_string()
    })
}

/// The change that gives `field` the value that `text` spells.
#[inline(never)]
pub(crate) fn encode(file: &File, field: &Slot, text: &str) -> Result<Splice> {
    let kind = Type::of(field.type_name)
        .ok_or_else(|| refusal("this field can be changed only in hex"))?;
    let splice = |bytes: Vec<u8>| Splice { span: field.span.into(), bytes };
    let (word, len) = (text.trim(), field.span.len as usize);
    let (little_endian, value) = match kind {
        Type::Text { .. } if file.format.is_text() => {
            return Token::new(file, field)?.with(text).map(splice);
        }
        Type::Text { .. } if !text.is_ascii() => {
            return Err(refusal("only ASCII can be typed here; enter other letters in hex"));
        }
        Type::Text { ends_in_nul } => return padded(text, len, ends_in_nul).map(splice),
        Type::Written { is_whole } => {
            // Several are how a line that is short gets the numbers that it lacks.
            for number in word.split_whitespace().chain(word.is_empty().then_some(word)) {
                real(number)?;
                if is_whole && number.parse::<i64>().is_err() {
                    return Err(refusal(format!("{number} is not a whole number")));
                }
            }
            return Token::new(file, field)?.with(word).map(splice);
        }
        Type::Integer { is_signed } => {
            let number = integer(word, 8 * len as u32, is_signed)?;
            let value = match is_signed {
                true => Value::Signed(number as i64),
                false => Value::Unsigned(number as u64),
            };
            (number.to_le_bytes()[..len].to_vec(), value)
        }
        Type::Float => {
            let number = real(word)? as f32;
            (number.to_le_bytes().to_vec(), Value::Float(number.into()))
        }
        Type::Fixed => {
            let raw = i32::try_from((real(word)? * 65536.0).round() as i64)
                .map_err(|_| refusal("a 16.16 number is at least -32768 and less than 32768"))?;
            (raw.to_le_bytes().to_vec(), Value::Float(f64::from(raw) / 65536.0))
        }
    };
    let big_endian = little_endian.iter().rev().copied().collect();
    let (usual, other) = match file.format.is_big_endian() || file.format.is_oogl() {
        true => (splice(big_endian), splice(little_endian)),
        false => (splice(little_endian), splice(big_endian)),
    };
    // Some formats come in either byte order, and only their parser knows which this is.
    let reads_back = |splice: &Splice| {
        spliced(file, std::slice::from_ref(splice)).is_ok_and(|bytes| {
            let layers = file.format.layers(Rc::new(bytes));
            layers[0].dissect().locate(field.span).last().is_some_and(|(_, it)| it.value == value)
        })
    };
    Ok(if !reads_back(&usual) && reads_back(&other) { other } else { usual })
}

fn integer(word: &str, bits: u32, is_signed: bool) -> Result<i128> {
    let hex = word.strip_prefix("0x").or_else(|| word.strip_prefix("0X"));
    let number = hex.map_or_else(|| word.parse(), |digits| i128::from_str_radix(digits, 16));
    let least = if is_signed { -(1 << (bits - 1)) } else { 0 };
    let most = least + (1 << bits) - 1;
    let number = number.ok().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| refusal(format!("this field takes a whole number from {least} to {most}")))
}

fn real(word: &str) -> Result<f64> {
    let hint = if word.contains(',') { "; use a decimal point, not a comma" } else { "" };
    let number = word.parse::<f64>().ok().filter(|&number| (number as f32).is_finite());
    number.ok_or_else(|| refusal(format!("\"{word}\" is not a number that fits here{hint}")))
}

/// In a binary file, offsets hold everything in its place.
fn padded(text: &str, room: usize, ends_in_nul: bool) -> Result<Vec<u8>> {
    let letters = room.saturating_sub(ends_in_nul.into());
    if text.len() > letters {
        return Err(refusal(format!("there is room for {letters} letters")));
    }
    Ok(text.bytes().chain(std::iter::repeat(0)).take(room).collect())
}
