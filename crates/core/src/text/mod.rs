//! Plain text: telling it from binary data, decoding it, and dissecting it into lines.

mod decoded;
mod encoding;

use std::borrow::Cow;

pub(crate) use decoded::Decoded;
pub use encoding::TextEncoding;

use crate::read::Reader;
use crate::{Encoding, Result};

/// Decodes a text file: by its byte-order mark, else as UTF-8 where that is valid, else in the
/// code page that it seems to be in, such as Windows-1252 or Shift-JIS. `bytes` may be the start
/// of a file, cut in the middle of a character.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    let mark = encoding_rs::Encoding::for_bom(bytes).map_or(0, |(_, len)| len);
    TextEncoding::of(bytes).decode(&bytes[mark..])
}

/// As in `1, 2, 3`.
pub(crate) fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

pub(crate) fn windows_1252(bytes: &[u8]) -> String {
    TextEncoding::WINDOWS_1252.decode(bytes).into_owned()
}

/// The ASCII in the start of a file, which is enough to tell its kind and needs no decoding.
pub(crate) fn narrowed(head: &[u8]) -> Cow<'_, [u8]> {
    TextEncoding::marked(head).unwrap_or(TextEncoding::UTF_8).narrowed(head)
}

pub(crate) fn looks_like_text(head: &[u8]) -> bool {
    let whole = narrowed(head);
    // Editors of the time left a NUL or two at the end of a file.
    let len = whole.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    let is_binary = |byte: &u8| *byte < b' ' && !b"\t\n\x0c\r\x1a\x1b".contains(byte);
    len > 0 && whole.len() - len <= 4 && !whole[..len].iter().any(is_binary)
}

pub(crate) fn read_lines(r: &mut Reader<'_>) -> Result<()> {
    const LONGEST: usize = 4096;
    let encoding = TextEncoding::of(r.rest());
    let newline = encoding.encode("\n").unwrap_or_default();
    r.run(
        "lines",
        move |r| {
            let (ahead, unit) = (&r.rest()[..r.rest().len().min(LONGEST)], newline.len());
            let end = match unit {
                1 => memchr::memchr(b'\n', ahead),
                _ => ahead.chunks(unit).position(|letter| letter == newline),
            };
            r.rendered("line", end.map_or(ahead.len(), |end| (end + 1) * unit), |line| {
                let line = encoding.decode(line);
                line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).to_owned()
            })?;
            r.trace.amend(|field| field.encoding = Encoding::Token(encoding));
            Ok(())
        },
        drop,
    )
}
