//! Changes to a file's decoded bytes, which are held in memory and never written back.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use hexcavate_core::{Error, ErrorKind, Field, Result, Span, Value};
use hexcavate_vfs::{Entry, File};
use memchr::memmem;

use super::protocol::Splice;

/// Each change copies the file, and reads it again.
const EDITABLE_BYTES: u64 = 256 << 20;

/// An archive is left alone: its directory, checksums and compression would all go stale.
pub(super) fn is_editable(file: &File) -> bool {
    !file.format.is_archive() && file.contents.size() <= EDITABLE_BYTES
}

fn refusal(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Unsupported, cause.into())
}

/// Each edited file as it was, by path. Its edits then outlive any change to it on disk.
#[derive(Default)]
pub(super) struct Originals(RefCell<HashMap<String, File>>);

impl Originals {
    /// Makes `entry` read as its original does after `splices`.
    pub(super) async fn edit(&self, entry: &Entry, splices: &[Splice]) -> Result<()> {
        let path = entry.full_path();
        if splices.is_empty() {
            self.0.borrow_mut().remove(&path);
            entry.replace(None);
            return Ok(());
        }
        if !self.0.borrow().contains_key(&path) {
            let file = entry.open().await?;
            if !is_editable(&file) {
                let cause = "archives, and files over 256 MiB, cannot be edited";
                return Err(entry.blame(refusal(cause)));
            }
            let contents = Rc::new(file.contents.read_all()?.into_owned());
            self.0.borrow_mut().insert(path.clone(), File { contents, ..file });
        }
        let original = &self.0.borrow()[&path];
        entry.replace(Some(File {
            contents: Rc::new(spliced(original, splices)?),
            ..original.clone()
        }));
        Ok(())
    }
}

fn spliced(file: &File, splices: &[Splice]) -> Result<Vec<u8>> {
    let mut bytes = file.contents.read_all()?.into_owned();
    for Splice { span, bytes: new } in splices {
        let span = Span::from(*span);
        if span.end() > bytes.len() as u64 {
            return Err(file.entry.blame(refusal("an edit reaches past the end").at(span.start)));
        }
        bytes.splice(span.start as usize..span.end() as usize, new.iter().copied());
    }
    Ok(bytes)
}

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
    fn of(field: &Field) -> Option<Self> {
        Some(match field.type_name {
            "u8" | "u16" | "u32" | "u64" => Self::Integer { is_signed: false },
            "i8" | "i16" | "i32" => Self::Integer { is_signed: true },
            "f32" => Self::Float,
            "fx16.16" => Self::Fixed,
            "int" | "float" => Self::Written { is_whole: field.type_name == "int" },
            "text" | "word" | "name" | "cstr" => {
                Self::Text { ends_in_nul: field.type_name == "cstr" }
            }
            _ => return None,
        })
    }
}

pub(super) fn takes_a_value(field: &Field) -> bool {
    Type::of(field).is_some()
}

/// The change that gives `field` the value that `text` spells.
#[inline(never)]
pub(super) fn encode(file: &File, field: &Field, text: &str) -> Result<Splice> {
    let kind = Type::of(field).ok_or_else(|| refusal("this field can be changed only in hex"))?;
    let splice = |bytes: Vec<u8>| Splice { span: field.span.into(), bytes };
    let (word, len) = (text.trim(), field.span.len as usize);
    let (little_endian, value) = match kind {
        Type::Text { .. } if !text.is_ascii() => {
            return Err(refusal("only ASCII can be typed here; enter other letters in hex"));
        }
        Type::Text { .. } if file.format.is_text() => return token(file, field, text).map(splice),
        Type::Text { ends_in_nul } => return padded(text, len, ends_in_nul).map(splice),
        Type::Written { is_whole } => {
            let is_whole_enough = !is_whole || word.parse::<i64>().is_ok();
            real(word)?;
            return match is_whole_enough {
                true => token(file, field, word).map(splice),
                false => Err(refusal(format!("{word} is not a whole number"))),
            };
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

/// A text file can grow and shrink. The field keeps the spaces, quotes and signs round its value.
fn token(file: &File, field: &Field, text: &str) -> Result<Vec<u8>> {
    let stored = file.contents.read(field.span)?;
    let old = match &field.value {
        Value::Text(old) if memmem::find(&stored, old.as_bytes()).is_some() => old.as_bytes(),
        _ => stored.trim_ascii(),
    };
    let start = memmem::find(&stored, old).unwrap_or(0);
    Ok([&stored[..start], text.as_bytes(), &stored[start + old.len()..]].concat())
}

/// In any other file, offsets hold everything in its place.
fn padded(text: &str, room: usize, ends_in_nul: bool) -> Result<Vec<u8>> {
    let letters = room.saturating_sub(ends_in_nul.into());
    if text.len() > letters {
        return Err(refusal(format!("there is room for {letters} letters")));
    }
    Ok(text.bytes().chain(std::iter::repeat(0)).take(room).collect())
}
