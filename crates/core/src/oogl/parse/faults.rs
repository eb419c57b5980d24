//! Saying what is wrong, and on which line.

use super::number;
use super::text::{Text, excerpt};
use crate::{Error, Warning};

impl Text<'_> {
    #[cold]
    pub(super) fn fault(&self, cause: impl Into<String>) -> Error {
        Error::malformed(self.offset(), cause)
    }

    /// What stands here, for a message.
    pub(super) fn found(&self) -> String {
        match self.rest() {
            [] => "the end of the file".to_owned(),
            rest => format!("\"{}\"", excerpt(&rest[..self.word().len().max(1)], 40)),
        }
    }

    #[cold]
    pub(super) fn expected(&self, what: &str) -> Error {
        self.fault(format!("expected {what}, found {}", self.found()))
    }

    #[cold]
    pub(super) fn not_a_number(&self, name: &str) -> Error {
        let (word, found) = (self.word(), self.found());
        let word = word[..word.len().min(64)].to_ascii_lowercase();
        let unsigned = word.strip_prefix(b"-").or(word.strip_prefix(b"+")).unwrap_or(&word);
        let has = |mark: u8| word.windows(2).any(|it| it[0].is_ascii_digit() && it[1] == mark);
        let remedy = if word.windows(2).any(|it| it[0] == b',' && it[1].is_ascii_digit()) {
            "a decimal comma, or commas between numbers; write 0.5 for 0,5, and part numbers with spaces"
        } else if self.peek() == Some(b';')
            && self.bytes[..self.at].last().is_some_and(u8::is_ascii_digit)
            || has(b',')
        {
            "punctuated; part numbers with spaces alone"
        } else if number::float(self.rest()).is_some() {
            return self.fault(format!("{name} is {found}, and must be a whole number"));
        } else if unsigned.starts_with(b"nan") || unsigned.starts_with(b"inf") {
            "not finite; OOGL has no way to write it"
        } else if unsigned.starts_with(b"0x") {
            "hexadecimal; write it in decimal"
        } else if has(b'd') {
            "in Fortran's style; write the exponent with E"
        } else if word.starts_with("−".as_bytes()) {
            "written with a typographic minus; use -"
        } else {
            return self.expected(&format!("a number for {name}"));
        };
        self.fault(format!("{name} is {found}, which is {remedy}"))
    }
}

/// How many of the items that a header promised are there.
pub(super) fn were_found(count: u64) -> String {
    format!("{count} {} found", if count == 1 { "was" } else { "were" })
}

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

pub(super) fn place_error(error: Error, bytes: &[u8]) -> Error {
    // A file that ends too soon is at fault after its last token, not after its last blank line.
    let offset = error.offset().unwrap_or(0).min(bytes.trim_ascii_end().len() as u64);
    error.at(offset).on_line(Lines::new(bytes).place(offset))
}

pub(super) fn place_warnings(warnings: &mut [Warning], bytes: &[u8]) {
    warnings.sort_by_key(|warning| warning.offset);
    let mut lines = Lines::new(bytes);
    for warning in warnings {
        warning.line_and_column = Some(lines.place(warning.offset));
    }
}
