//! Saying what is wrong, and on which line.

use super::number;
use super::text::{Text, excerpt};
use crate::Error;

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
        let has =
            |mark: u8| word.windows(2).any(|pair| pair[0].is_ascii_digit() && pair[1] == mark);
        let remedy = if word.windows(2).any(|pair| pair[0] == b',' && pair[1].is_ascii_digit()) {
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
