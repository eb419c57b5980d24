//! Plain text: telling it from binary data, decoding it, and dissecting it into lines.

use std::borrow::Cow;

use crate::Result;
use crate::read::Reader;

/// See `build.rs`. Shift-JIS has its single bytes, and then a row of 192 for each lead byte.
static WINDOWS_1252: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/windows_1252"));
static SHIFT_JIS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/shift_jis"));

/// Decodes a text file: by its byte-order mark, else as UTF-8 where that is valid, else as
/// Windows-1252. `bytes` may be the start of a file, cut in the middle of a character.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    match bytes {
        [0xef, 0xbb, 0xbf, rest @ ..] => return String::from_utf8_lossy(rest),
        [0xff, 0xfe, rest @ ..] => return utf16(rest, u16::from_le_bytes).into(),
        [0xfe, 0xff, rest @ ..] => return utf16(rest, u16::from_be_bytes).into(),
        _ => {}
    }
    match std::str::from_utf8(bytes) {
        Ok(text) => Cow::Borrowed(text),
        Err(error) if error.error_len().is_none() && !bytes[..error.valid_up_to()].is_ascii() => {
            String::from_utf8_lossy(&bytes[..error.valid_up_to()])
        }
        Err(_) => Cow::Owned(windows_1252(bytes)),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let (pairs, odd) = bytes.as_chunks();
    let units = pairs.iter().map(|&pair| unit(pair)).chain(odd.iter().map(|_| 0xfffd));
    String::from_utf16_lossy(&units.collect::<Vec<_>>())
}

fn letter(table: &[u8], code: usize) -> Option<char> {
    let unit = u16::from_le_bytes(*table.as_chunks().0.get(code)?);
    char::from_u32(unit.into()).filter(|&letter| letter != char::REPLACEMENT_CHARACTER)
}

pub(crate) fn windows_1252(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for &byte in bytes {
        match byte {
            ..0x80 => text.push(byte.into()),
            _ => text.extend(letter(WINDOWS_1252, byte.into())),
        }
    }
    text
}

/// Names on Western discs are sometimes Windows-1252, which is rarely valid Shift-JIS.
pub(crate) fn shift_jis(bytes: &[u8]) -> String {
    let decoded = if bytes.is_ascii() { None } else { japanese(bytes) };
    decoded.unwrap_or_else(|| windows_1252(bytes))
}

/// Apart, so that a browser fetches the table only for a name that needs it.
#[inline(never)]
fn japanese(bytes: &[u8]) -> Option<String> {
    let mut rest = bytes.iter().map(|&byte| usize::from(byte));
    let letters = std::iter::from_fn(|| {
        let row = match rest.next()? {
            lead @ 0x81..=0x9f => lead - 0x81,
            lead @ 0xe0..=0xfc => lead - 0xc1,
            single => return Some(letter(SHIFT_JIS, single)),
        };
        let column = rest.next().and_then(|trail| trail.checked_sub(0x40));
        Some(column.and_then(|column| letter(SHIFT_JIS, 256 + 192 * row + column)))
    });
    letters.collect()
}

pub(crate) fn looks_like_text(head: &[u8]) -> bool {
    // Editors of the time left a NUL or two at the end of a file.
    let whole = decode_text(head);
    let text = whole.trim_end_matches('\0');
    let is_binary =
        |c: char| c < ' ' && !matches!(c, '\t' | '\n' | '\x0c' | '\r' | '\x1a' | '\x1b');
    !text.is_empty() && whole.len() - text.len() <= 4 && !text.contains(is_binary)
}

pub(crate) fn read_lines(r: &mut Reader<'_>) -> Result<()> {
    const LONGEST: usize = 4096;
    r.run(
        "lines",
        |r| {
            let ahead = &r.rest()[..r.rest().len().min(LONGEST)];
            let len = memchr::memchr(b'\n', ahead).map_or(ahead.len(), |end| end + 1);
            r.text("line", len, |line| {
                decode_text(line).trim_end_matches(['\r', '\n']).to_owned()
            })?;
            Ok(())
        },
        drop,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pair_of_bytes_reads_as_encoding_rs_reads_it() {
        for [first, second] in (0..=u16::MAX).map(u16::to_be_bytes) {
            let bytes = [b'a', first, second];
            let western = encoding_rs::WINDOWS_1252.decode_without_bom_handling(&bytes).0;
            assert_eq!(windows_1252(&bytes), western);
            let japanese =
                encoding_rs::SHIFT_JIS.decode_without_bom_handling_and_without_replacement(&bytes);
            assert_eq!(shift_jis(&bytes), japanese.unwrap_or(western));
            for marked in [[0xff, 0xfe, first, second], [0xfe, 0xff, first, second]] {
                assert_eq!(decode_text(&marked), encoding_rs::UTF_8.decode(&marked).0);
            }
        }
    }
}
