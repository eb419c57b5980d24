//! A field's value as it is typed, and as the bytes that the file needs.

use hexcavate_core::{ByteOrder, Encoding, Result, TextEncoding};
use hexcavate_vfs::File;

use super::text::Token;
use super::{Slot, encoded, refusal};

/// The whole of a text field's value, of which the field tree may show less.
#[inline(never)]
pub fn spell(file: &File, field: &Slot) -> Result<String> {
    Ok(match field.encoding {
        Encoding::Token(text) => Token::new(file, field, text)?.spell(),
        Encoding::Decimal { .. } => Token::new(file, field, TextEncoding::UTF_8)?.spell(),
        _ => field.value.to_string(),
    })
}

/// The bytes that give `field` the value that `text` spells.
#[inline(never)]
pub(super) fn encode(file: &File, field: &Slot, text: &str) -> Result<Vec<u8>> {
    let (word, len) = (text.trim(), field.span.len as usize);
    let ordered = |little_endian: &[u8], order| match order {
        ByteOrder::Little => little_endian[..len].to_vec(),
        ByteOrder::Big => little_endian[..len].iter().rev().copied().collect(),
    };
    let bits = || 8 * len as u32;
    Ok(match field.encoding {
        Encoding::Unsigned(order) => ordered(&integer(word, 0, bits())?.to_le_bytes(), order),
        Encoding::Signed(order) => {
            ordered(&integer(word, -(1 << (bits() - 1)), bits())?.to_le_bytes(), order)
        }
        Encoding::Float(order) if len == 8 => ordered(&real(word)?.to_le_bytes(), order),
        Encoding::Float(order) => ordered(&(real(word)? as f32).to_le_bytes(), order),
        Encoding::Fixed { order, fraction_bits } => {
            let raw = (real(word)? * (1_u64 << fraction_bits) as f64).round() as i128;
            let (half, bound) = (1 << (bits() - 1), 1_u64 << (bits() - 1) >> fraction_bits);
            if !(-half..half).contains(&raw) {
                let cause = format!("this field is at least -{bound} and less than {bound}");
                return Err(refusal(cause));
            }
            ordered(&raw.to_le_bytes(), order)
        }
        Encoding::Masked { mask, shift } => {
            let width = mask.checked_shr(shift.into()).unwrap_or(0).trailing_ones();
            let new = integer(word, 0, width)? << shift.min(32);
            let old = file.contents.read(field.span)?;
            let old = old.iter().fold(0, |all, &byte| all << 8 | i128::from(byte));
            ordered(&(old & !i128::from(mask) | new).to_le_bytes(), ByteOrder::Big)
        }
        Encoding::Decimal { is_whole } => {
            // Several are how a line that is short gets the numbers that it lacks.
            for number in word.split_whitespace().chain(word.is_empty().then_some(word)) {
                real(number)?;
                if is_whole && number.parse::<i64>().is_err() {
                    return Err(refusal(format!("{number} is not a whole number")));
                }
            }
            Token::new(file, field, TextEncoding::UTF_8)?.with(word)?
        }
        Encoding::Token(encoding) => Token::new(file, field, encoding)?.with(text)?,
        Encoding::Padded(encoding) => padded(encoded(text, encoding)?, len, len)?,
        Encoding::Terminated(encoding) => padded(encoded(text, encoding)?, len - 1, len)?,
        _ => return Err(refusal("this field can be changed only in hex")),
    })
}

fn integer(word: &str, least: i128, bits: u32) -> Result<i128> {
    let hex = word.strip_prefix("0x").or_else(|| word.strip_prefix("0X"));
    let number = hex.map_or_else(|| word.parse(), |digits| i128::from_str_radix(digits, 16));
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
fn padded(mut text: Vec<u8>, room: usize, len: usize) -> Result<Vec<u8>> {
    if text.len() > room {
        let cause = format!("there is room for {room} bytes, and that takes {}", text.len());
        return Err(refusal(cause));
    }
    text.resize(len, 0);
    Ok(text)
}
