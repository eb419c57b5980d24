//! Where in a text a fault lies.

use crate::{Error, SortOnKey, Warning};

/// Turns offsets, taken in order, into lines and columns.
struct Lines<'a> {
    bytes: &'a [u8],
    at: usize,
    line: u32,
    column: u32,
}

impl<'a> Lines<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        let at = if bytes.starts_with(b"\xef\xbb\xbf") { 3 } else { 0 };
        Self { bytes, at, line: 1, column: 1 }
    }

    fn place(&mut self, offset: u64) -> (u32, u32) {
        let (from, end) = (self.at, (offset as usize).clamp(self.at, self.bytes.len()));
        for mark in memchr::memchr2_iter(b'\n', b'\r', &self.bytes[from..end]) {
            if !self.bytes[from + mark..].starts_with(b"\r\n") {
                (self.at, self.line, self.column) = (from + mark + 1, self.line + 1, 1);
            }
        }
        let starts_character = |byte: &&u8| **byte & 0xc0 != 0x80;
        self.column += self.bytes[self.at..end].iter().filter(starts_character).count() as u32;
        self.at = end;
        (self.line, self.column)
    }
}

pub(crate) fn place_error(error: Error, bytes: &[u8]) -> Error {
    // A file that ends too soon is at fault after its last token, not after its last blank line.
    let offset = error.offset().unwrap_or(0).min(bytes.trim_ascii_end().len() as u64);
    error.at(offset).on_line(Lines::new(bytes).place(offset))
}

pub(crate) fn place_warnings(warnings: &mut [Warning], bytes: &[u8]) {
    warnings.sort_on_key(|warning| warning.offset);
    let mut lines = Lines::new(bytes);
    for warning in warnings {
        warning.line_and_column = Some(lines.place(warning.offset));
    }
}

/// What gives the line of an offset, counting from 1.
pub(crate) fn line_numbers(bytes: &[u8]) -> impl Fn(u32) -> u32 {
    let ends = memchr::memchr2_iter(b'\n', b'\r', bytes);
    let ends: Vec<_> = ends.filter(|&at| !bytes[at..].starts_with(b"\r\n")).collect();
    move |offset| 1 + ends.partition_point(|&end| end < offset as usize) as u32
}
