//! A text file as UTF-8, for a parser whose offsets must count in the file as it is stored.

use std::borrow::Cow;

use super::TextEncoding;
use crate::Span;

pub(crate) struct Decoded<'a> {
    /// With its byte-order mark, if it has one.
    pub(crate) text: Cow<'a, str>,
    pub(crate) encoding: TextEncoding,
    /// Where each stretch of ASCII begins, in the text and as stored.
    marks: Vec<[u32; 2]>,
}

impl<'a> Decoded<'a> {
    pub(crate) fn new(stored: &'a [u8]) -> Self {
        let (encoding, mut marks) = (TextEncoding::of(stored), vec![[0; 2]]);
        if let Ok(text) = str::from_utf8(stored) {
            // The games read nothing else.
            let encoding = if text.is_ascii() { TextEncoding::WINDOWS_1252 } else { encoding };
            return Self { text: text.into(), encoding, marks };
        }
        let mut text = String::with_capacity(stored.len());
        encoding.decode_by_steps(stored, &mut |letters, taken| {
            // An invalid character comes out with the ASCII that showed it to be so.
            let wide = letters.trim_end_matches(|letter: char| letter.is_ascii());
            if !wide.is_empty() {
                let after = taken - encoding.unit() * (letters.len() - wide.len());
                marks.push([text.len() + wide.len(), after].map(|at| at as u32));
            }
            text.push_str(letters);
        });
        Self { text: text.into(), encoding, marks }
    }

    /// Where the character at this place in the text is stored.
    pub(crate) fn offset(&self, at: usize) -> u64 {
        let next = self.marks.partition_point(|mark| mark[0] as usize <= at);
        let [start, stored] = self.marks[next - 1].map(u64::from);
        let offset = stored + (at as u64 - start) * self.encoding.unit() as u64;
        self.marks.get(next).map_or(offset, |mark| offset.min(mark[1].into()))
    }

    pub(crate) fn span(&self, start: usize, end: usize) -> Span {
        Span::between(self.offset(start), self.offset(end))
    }
}
