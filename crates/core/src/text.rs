//! Plain text: telling it from binary data, decoding it, and dissecting it into lines.

use std::borrow::Cow;

use encoding_rs::{Encoding, SHIFT_JIS, WINDOWS_1252};

use crate::Result;
use crate::read::Reader;

/// Decodes a text file: by its byte-order mark, else as UTF-8 where that is valid, else as
/// Windows-1252. `bytes` may be the start of a file, cut in the middle of a character.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    if let Some((encoding, mark)) = Encoding::for_bom(bytes) {
        return encoding.decode_without_bom_handling(&bytes[mark..]).0;
    }
    match std::str::from_utf8(bytes) {
        Ok(text) => Cow::Borrowed(text),
        Err(error) if error.error_len().is_none() && !bytes[..error.valid_up_to()].is_ascii() => {
            String::from_utf8_lossy(&bytes[..error.valid_up_to()])
        }
        Err(_) => Cow::Owned(windows_1252(bytes)),
    }
}

pub(crate) fn windows_1252(bytes: &[u8]) -> String {
    WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned()
}

/// Names on Western discs are sometimes Windows-1252, which is rarely valid Shift-JIS.
pub(crate) fn shift_jis(bytes: &[u8]) -> String {
    let decoded = SHIFT_JIS.decode_without_bom_handling_and_without_replacement(bytes);
    decoded.map_or_else(|| windows_1252(bytes), Cow::into_owned)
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
