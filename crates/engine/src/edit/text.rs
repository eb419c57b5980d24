//! A field of a text file, which can grow and shrink. Only the letters that were changed are written.

use std::ops::Range;

use hexcavate_core::{Result, Span, TextEncoding, Value};
use hexcavate_vfs::File;

use super::{Slot, encoded, refusal};

pub(super) struct Token<'a> {
    file: &'a File,
    stored: Vec<u8>,
    encoding: TextEncoding,
    text: String,
    /// The value's part of `text`, without the spaces, quotes and signs round it.
    value: Range<usize>,
}

/// A line's end is one letter, as it is in the page's box.
fn letters(text: &str) -> Vec<&str> {
    let mut rest = text;
    let next = || {
        let len = if rest.starts_with("\r\n") { 2 } else { rest.chars().next()?.len_utf8() };
        let letter;
        (letter, rest) = rest.split_at(len);
        Some(letter)
    };
    std::iter::from_fn(next).collect()
}

fn as_typed(letter: &str) -> &str {
    if letter.starts_with('\r') { "\n" } else { letter }
}

fn value_in(text: &str, field: &Slot) -> Range<usize> {
    let shown = if let Value::Text(shown) = &field.value { Some(shown.as_str()) } else { None };
    let is_space = |letter: char| letter <= ' ' || letter == '\u{feff}';
    let part = |inner: &str| {
        let start = inner.as_ptr().addr() - text.as_ptr().addr();
        start..start + inner.len()
    };
    let mut inner = text.trim_matches(is_space);
    let Some(shown) = shown else { return part(inner) };
    // What is shown may be shortened, or lack escapes, comments and line ends.
    if let Some(start) = text.find(shown).filter(|_| !shown.is_empty()) {
        return start..start + shown.len();
    }
    let is_prose = field.name == "comment" || field.name == "line";
    let is_sign = |signs: &'static str, own: Option<char>| {
        move |letter| !is_prose && signs.contains(letter) && own != Some(letter)
    };
    inner = inner.strip_prefix(is_sign("[\"'", shown.chars().next())).unwrap_or(inner);
    inner = inner.strip_suffix(is_sign(";=]\"'", shown.chars().next_back())).unwrap_or(inner);
    part(inner.trim_matches(is_space))
}

impl<'a> Token<'a> {
    pub(super) fn new(file: &'a File, field: &Slot, encoding: TextEncoding) -> Result<Self> {
        Self::at(file, field.span, encoding, &|text| value_in(text, field))
    }

    /// All of the file but a byte-order mark, and any NULs that pad it.
    pub(super) fn whole(file: &'a File, encoding: TextEncoding) -> Result<Self> {
        let value = |text: &str| {
            let start = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
            start..text.trim_end_matches('\0').len()
        };
        Self::at(file, Span::new(0, file.contents.size()), encoding, &value)
    }

    fn at(
        file: &'a File,
        span: Span,
        encoding: TextEncoding,
        value: &dyn Fn(&str) -> Range<usize>,
    ) -> Result<Self> {
        let stored = file.contents.read(span)?.into_owned();
        if !encoding.is_valid(&stored) {
            return Err(refusal("this is not valid text, and can be changed only in hex"));
        }
        let text = encoding.decode(&stored).into_owned();
        Ok(Self { file, stored, encoding, value: value(&text), text })
    }

    pub(super) fn spell(&self) -> String {
        letters(&self.text[self.value.clone()]).into_iter().map(as_typed).collect()
    }

    /// The field's bytes with `typed` for its value.
    pub(super) fn with(&self, typed: &str) -> Result<Vec<u8>> {
        let (old, new) = (letters(&self.text[self.value.clone()]), letters(typed));
        let is_same = |(old, new): &(&&str, &&str)| as_typed(old) == as_typed(new);
        let head = old.iter().zip(&new).take_while(is_same).count();
        let ends = old[head..].iter().rev().zip(new[head..].iter().rev());
        let tail = ends.take_while(is_same).count();

        // A file may mix its line ends, so those between two changes are used again.
        let mut ends =
            old[head..old.len() - tail].iter().copied().filter(|it| as_typed(it) == "\n");
        let usual = self.line_end()?;
        let stored =
            |letter| if as_typed(letter) == "\n" { ends.next().unwrap_or(usual) } else { letter };
        let changed: String = new[head..new.len() - tail].iter().copied().map(stored).collect();
        let encode = |text: &str| encoded(text, self.encoding);
        let before = encode(&[&self.text[..self.value.start], &old[..head].concat()].concat())?;
        let after = encode(&(old[old.len() - tail..].concat() + &self.text[self.value.end..]))?;
        let mut encoding = self.encoding;
        // An ASCII token does not tell what its file is written in.
        if encoding == TextEncoding::UTF_8 && self.stored.is_ascii() && !changed.is_ascii() {
            encoding = TextEncoding::of(&self.file.contents.read_all()?);
        }
        let changed = encoded(&changed, encoding)?;
        let (start, end) = (before.len(), self.stored.len().saturating_sub(after.len()));
        Ok([&self.stored[..start.min(end)], &changed, &self.stored[end..]].concat())
    }

    /// As in the field, or else at the start of the file.
    fn line_end(&self) -> Result<&'static str> {
        let start = self.file.contents.read(Span::new(0, 1 << 16))?;
        let text = [self.text.as_str(), &self.encoding.decode(&start)].concat();
        let from = text.find(['\r', '\n']).map_or("", |at| &text[at..]);
        Ok(["\r\n", "\r"].into_iter().find(|end| from.starts_with(end)).unwrap_or("\n"))
    }
}
