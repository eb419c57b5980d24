//! Tokens. Each one takes the white space after it, and the comments there become fields too.

use std::ops::RangeInclusive;

use super::number::{self, is_space};
use crate::read::Trace;
use crate::{
    ByteOrder, Encoding, Error, Field, Result, Role, Span, TextEncoding, Value, decode_text,
};

pub(super) const XYZW: [&str; 4] = ["x", "y", "z", "w"];
pub(super) const RGBA: [&str; 4] = ["red", "green", "blue", "alpha"];
pub(super) const STR: [&str; 3] = ["s", "t", "r"];

/// How numbers are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Numbers {
    Text,
    BigEndian,
    LittleEndian,
}

/// Each token is decoded by itself, since a file may have BINARY data among its text.
fn token(bytes: &[u8]) -> Encoding {
    Encoding::Token(TextEncoding::of(bytes))
}

/// A cursor that, between BINARY blocks, always stands at a token or at the end.
#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    pub(super) bytes: &'a [u8],
    /// The offset of `bytes[0]`.
    pub(super) base: u64,
    pub(super) at: usize,
    /// Where the white space and comments before this token began.
    gap_start: usize,
    pub(super) numbers: Numbers,
    pub(super) trace: Trace<'a>,
}

fn ends_word(byte: u8) -> bool {
    byte <= b' ' || b"{}()<:@=#;".contains(&byte)
}

fn line_len(bytes: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len())
}

/// The start of some text from the file, fit to show on one line.
pub(super) fn excerpt(bytes: &[u8], most: usize) -> String {
    let shown = decode_text(bytes[..bytes.len().min(most)].trim_ascii());
    let mut excerpt = String::new();
    for c in shown.chars() {
        match c {
            '\t' | '\n' | '\r' => excerpt.push(' '),
            '"' | '\'' | '\\' => excerpt.push(c),
            _ => excerpt.extend(c.escape_debug()),
        }
    }
    if bytes.len() > most { excerpt + "…" } else { excerpt }
}

impl<'a> Text<'a> {
    pub(super) fn new(bytes: &'a [u8], base: u64, trace: Trace<'a>) -> Self {
        Self { bytes, base, at: 0, gap_start: 0, numbers: Numbers::Text, trace }
    }

    /// A cursor at the first token of a file.
    pub(super) fn start(bytes: &'a [u8], trace: Trace<'a>) -> Self {
        let mut t = Self::new(bytes, 0, trace);
        if bytes.starts_with(b"\xef\xbb\xbf") {
            t.bulk("byte order mark", 3);
        }
        t.resume_text();
        t
    }

    /// The same place, with nothing recorded.
    pub(super) fn quiet(&self) -> Self {
        Self { trace: Trace::OFF, ..*self }
    }

    /// Moves to where a [`quiet`](Self::quiet) copy has got to.
    pub(super) fn catch_up(&mut self, other: &Self) {
        *self = Self { trace: self.trace, ..*other };
    }

    #[inline(always)]
    pub(super) fn offset(&self) -> u64 {
        self.base + self.at as u64
    }

    /// Where the last token ended, without its white space.
    pub(super) fn token_end(&self) -> u64 {
        self.base + self.gap_start as u64
    }

    pub(super) fn since(&self, start: u64) -> Span {
        Span::between(start, self.offset())
    }

    #[inline(always)]
    pub(super) fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    #[inline(always)]
    pub(super) fn peek(&self) -> Option<u8> {
        self.bytes.get(self.at).copied()
    }

    #[inline(always)]
    pub(super) fn is_binary(&self) -> bool {
        self.numbers != Numbers::Text
    }

    /// Whether what comes next ends an object that runs as far as it can.
    pub(super) fn is_at_end_of_object(&self) -> bool {
        // Old editors end a file with NUL or Ctrl-Z.
        matches!(self.peek(), None | Some(b'}' | b')' | b';' | 0 | 0x1a))
    }

    /// Whether what comes next is meant as a number, and is not a keyword such as `4MESH`.
    #[inline(always)]
    pub(super) fn is_at_number(&self) -> bool {
        match self.rest() {
            [b'3' | b'4', b'A'..=b'z', ..] => super::Keyword::find(self.word()).is_none(),
            rest => matches!(rest, [b'0'..=b'9' | b'-' | b'+' | b'.', ..]),
        }
    }

    /// Whether a line has ended since the last token.
    #[inline(always)]
    pub(super) fn is_on_new_line(&self) -> bool {
        self.bytes[self.gap_start..self.at].iter().any(|byte| matches!(byte, b'\n' | b'\r'))
    }

    /// Whether a number comes next, on the line of the last token.
    #[inline(always)]
    pub(super) fn line_has_number(&self) -> bool {
        !self.is_on_new_line() && self.is_at_number()
    }

    /// Steps over the numbers from here to the end of the line, and counts them up to `most`.
    pub(super) fn skip_line(&mut self, most: usize) -> usize {
        let mut count = 0;
        while count < most && (count == 0 || self.line_has_number()) && self.float("").is_ok() {
            count += 1;
        }
        count
    }

    /// The numbers from here to the end of the line, as far as any vertex could have them.
    pub(super) fn columns(&self) -> usize {
        self.quiet().skip_line(super::MOST_DIMENSIONS + 32)
    }

    /// Whether the next `count` lines have `len` numbers each.
    pub(super) fn has_lines(&self, count: u64, len: usize) -> bool {
        let mut t = self.quiet();
        (0..count).all(|_| t.skip_line(len + 1) == len)
    }

    #[inline(always)]
    fn skip_spaces(&mut self) {
        while self.peek().is_some_and(is_space) {
            self.at += 1;
        }
    }

    #[inline(always)]
    pub(super) fn skip_comments(&mut self) {
        if self.peek() == Some(b'#') {
            self.comments();
        }
    }

    /// Comment lines that follow each other make one field.
    fn comments(&mut self) {
        let (start, first) = (self.offset(), self.rest());
        while self.peek() == Some(b'#') {
            self.at += line_len(self.rest());
            self.skip_spaces();
        }
        let span = self.since(start);
        self.trace.add(|| {
            let value = Value::Text(excerpt(first[..span.len as usize].trim_ascii_end(), 200));
            Field::leaf("comment", span, "text", Role::Text, value)
                .stored_as(token(&first[..span.len as usize]))
        });
    }

    /// Takes `len` bytes and the white space after them as one field, then any comments.
    #[inline(always)]
    pub(super) fn token(&mut self, len: usize, field: impl FnOnce(Span) -> Field) {
        let start = self.offset();
        self.at += len;
        self.gap_start = self.at;
        self.skip_spaces();
        let span = self.since(start);
        self.trace.add(|| field(span));
        self.skip_comments();
    }

    /// Takes `len` bytes as a token that shows as itself.
    pub(super) fn take(&mut self, name: &'static str, len: usize, meaning: &str) -> &'a [u8] {
        let taken = &self.rest()[..len];
        self.token(len, |span| {
            let value = Value::Text(excerpt(taken, 200));
            let mut field =
                Field::leaf(name, span, "word", Role::Text, value).stored_as(token(taken));
            field.meaning = (!meaning.is_empty()).then(|| meaning.to_owned());
            field
        });
        taken
    }

    /// Takes `len` bytes as they are, without the white space after them.
    pub(super) fn bulk(&mut self, name: &'static str, len: usize) -> &'a [u8] {
        let taken = &self.rest()[..len];
        self.trace.bulk(name, Span::new(self.offset(), len as u64));
        self.at += len;
        self.gap_start = self.at;
        taken
    }

    /// Goes on to the next token, after bytes that were not text.
    pub(super) fn resume_text(&mut self) {
        self.numbers = Numbers::Text;
        self.bulk("white space", self.rest().iter().take_while(|&&byte| is_space(byte)).count());
        self.skip_comments();
    }

    /// Takes one punctuation mark, if it comes next.
    pub(super) fn mark(&mut self, mark: u8) -> bool {
        let is_next = self.peek() == Some(mark);
        if is_next {
            let name = match mark {
                b'{' | b'(' => "open",
                b'}' | b')' => "close",
                _ => "mark",
            };
            self.take(name, 1, "");
        }
        is_next
    }

    /// Takes the mark that closes what was opened before.
    pub(super) fn close(&mut self, mark: u8, what: &str) -> Result<()> {
        if self.mark(mark) {
            return Ok(());
        }
        Err(self.expected(&format!("the {} that closes the {what}", char::from(mark))))
    }

    /// The word ahead, which is empty at a punctuation mark.
    pub(super) fn word(&self) -> &'a [u8] {
        let rest = self.rest();
        &rest[..rest.iter().position(|&byte| ends_word(byte)).unwrap_or(rest.len())]
    }

    /// Takes the word ahead, whatever it is.
    pub(super) fn keyword(&mut self, meaning: &str) -> &'a [u8] {
        self.take("keyword", self.word().len(), meaning)
    }

    /// Takes `word`, if it comes next.
    pub(super) fn accept(&mut self, word: &str, meaning: &str) -> bool {
        let is_next = self.rest().starts_with(word.as_bytes()) && self.word().len() == word.len();
        if is_next {
            self.keyword(meaning);
        }
        is_next
    }

    /// Takes the word ahead if it is one of `choices`, in either case.
    pub(super) fn choice<T: Copy>(
        &mut self,
        name: &'static str,
        choices: &[(&str, T)],
    ) -> Option<T> {
        let word = self.word();
        let (_, value) =
            choices.iter().find(|choice| choice.0.as_bytes().eq_ignore_ascii_case(word))?;
        self.take(name, word.len(), "");
        Some(*value)
    }

    /// The name of a handle, a file or an object: quoted or not, with escapes.
    pub(super) fn name(&mut self, name: &'static str) -> Result<String> {
        self.name_until(name, b"{}()")
    }

    pub(super) fn name_until(&mut self, name: &'static str, marks: &[u8]) -> Result<String> {
        let rest = self.rest();
        let quote = self.peek().filter(|byte| matches!(byte, b'"' | b'\''));
        let (mut len, mut bytes) = (usize::from(quote.is_some()), Vec::new());
        loop {
            match rest[len..] {
                [] if quote.is_some() => return Err(self.fault("this quote is never closed")),
                [] => break,
                [byte, ..] if Some(byte) == quote => {
                    len += 1;
                    break;
                }
                [byte, ..] if quote.is_none() && (byte <= b' ' || marks.contains(&byte)) => break,
                [b'\\', _, ..] => {
                    let (byte, escape_len) = unescape(&rest[len + 1..]);
                    bytes.push(byte);
                    len += 1 + escape_len;
                }
                [byte, ..] => {
                    bytes.push(byte);
                    len += 1;
                }
            }
        }
        if len == 0 {
            return Err(self.expected(&format!("a {name}")));
        }
        let text = decode_text(&bytes).into_owned();
        self.token(len, |span| {
            Field::leaf(name, span, "name", Role::Text, Value::Text(text.clone()))
                .stored_as(token(&rest[..len]))
        });
        Ok(text)
    }

    /// Takes `BINARY` and the rest of its line, if it comes next.
    pub(super) fn binary_header(&mut self) -> Result<bool> {
        if self.word() != b"BINARY" {
            return Ok(false);
        }
        let start = self.offset();
        self.at += b"BINARY".len();
        self.end_line("the end of the line after BINARY")?;
        self.trace.add(|| {
            let value = Value::Text("BINARY".to_owned());
            let mut field = Field::leaf("keyword", self.since(start), "word", Role::Text, value);
            field.meaning = Some("the numbers that follow are not text".to_owned());
            field.stored_as(token(b"BINARY"))
        });
        self.numbers = Numbers::BigEndian;
        Ok(true)
    }

    /// Steps to the first byte of the next line, past blanks and a comment only.
    pub(super) fn end_line(&mut self, what: &str) -> Result<()> {
        self.at += self.rest().iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        if self.peek() == Some(b'#') {
            self.at += line_len(self.rest());
        }
        self.at += match self.rest() {
            [b'\r', b'\n', ..] => 2,
            [b'\r' | b'\n', ..] => 1,
            _ => return Err(self.expected(what)),
        };
        Ok(())
    }

    /// A BINARY number's bytes, high byte first.
    fn stored<const N: usize>(
        &mut self,
        name: &'static str,
        (type_name, encoding): (&'static str, fn(ByteOrder) -> Encoding),
        value: impl FnOnce([u8; N]) -> Value,
    ) -> Result<[u8; N]> {
        let Some(mut bytes) = self.rest().first_chunk::<N>().copied() else {
            return Err(self.fault(format!("{name} needs {N} bytes, {} remain", self.rest().len())));
        };
        let mut order = ByteOrder::Big;
        if self.numbers == Numbers::LittleEndian {
            order = ByteOrder::Little;
            bytes.reverse();
        }
        let span = Span::new(self.offset(), N as u64);
        self.trace.add(|| {
            Field::leaf(name, span, type_name, Role::Number, value(bytes))
                .stored_as(encoding(order))
        });
        self.at += N;
        Ok(bytes)
    }

    pub(super) fn float(&mut self, name: &'static str) -> Result<f32> {
        if self.is_binary() {
            let value = |bytes| Value::Float(f32::from_be_bytes(bytes).into());
            return self.stored(name, ("f32", Encoding::Float), value).map(f32::from_be_bytes);
        }
        let (value, len) = number::float(self.rest()).ok_or_else(|| self.not_a_number(name))?;
        self.token(len, |span| {
            Field::leaf(name, span, "float", Role::Number, Value::Float(value.into()))
                .stored_as(Encoding::Decimal { is_whole: false })
        });
        Ok(value)
    }

    pub(super) fn integer(&mut self, name: &'static str) -> Result<i64> {
        if self.is_binary() {
            let value = |bytes| Value::Signed(i32::from_be_bytes(bytes).into());
            return Ok(
                i32::from_be_bytes(self.stored(name, ("i32", Encoding::Signed), value)?).into()
            );
        }
        let (value, len) = number::integer(self.rest()).ok_or_else(|| self.not_a_number(name))?;
        self.token(len, |span| {
            Field::leaf(name, span, "int", Role::Number, Value::Signed(value))
                .stored_as(Encoding::Decimal { is_whole: true })
        });
        Ok(value)
    }

    /// An integer that BINARY stores in two bytes.
    pub(super) fn short(&mut self, name: &'static str) -> Result<i64> {
        if !self.is_binary() {
            return self.integer(name);
        }
        let value = |bytes| Value::Signed(i16::from_be_bytes(bytes).into());
        Ok(i16::from_be_bytes(self.stored(name, ("i16", Encoding::Signed), value)?).into())
    }

    pub(super) fn within(&mut self, name: &'static str, range: RangeInclusive<u32>) -> Result<u32> {
        let (start, value) = (self.offset(), self.integer(name)?);
        u32::try_from(value).ok().filter(|value| range.contains(value)).ok_or_else(|| {
            let (least, most) = range.into_inner();
            let bound = if value < least.into() { ("least", least) } else { ("most", most) };
            Error::malformed(
                start,
                format!("{name} is {value}, and must be at {} {}", bound.0, bound.1),
            )
        })
    }

    pub(super) fn count(&mut self, name: &'static str) -> Result<u32> {
        self.within(name, 0..=i32::MAX as u32)
    }

    /// A group of floats. Those past the last of `labels` share it.
    pub(super) fn fill(
        &mut self,
        name: &'static str,
        labels: &[&'static str],
        values: &mut [f32],
    ) -> Result<()> {
        self.group(name, |t| {
            for (index, value) in values.iter_mut().enumerate() {
                *value = t.float(labels[index.min(labels.len() - 1)])?;
            }
            Ok(())
        })
    }

    pub(super) fn floats<const N: usize>(
        &mut self,
        name: &'static str,
        labels: &[&'static str],
    ) -> Result<[f32; N]> {
        let mut values = [0.0; N];
        self.fill(name, labels, &mut values).map(|()| values)
    }

    #[inline(always)]
    pub(super) fn group<T>(&mut self, name: &'static str, read: impl FnOnce(&mut Self) -> T) -> T {
        let trace = self.trace;
        trace.group(name, || read(self))
    }

    /// Says what the group that began at `start` describes, unless it was empty.
    pub(super) fn title(&self, start: u64, title: impl FnOnce() -> String) {
        if self.offset() > start {
            self.trace.amend(|field| field.value = Value::Text(title()));
        }
    }
}

/// The byte that stands after a backslash, and how many it takes to write.
fn unescape(bytes: &[u8]) -> (u8, usize) {
    let octal = bytes.iter().take(3).take_while(|byte| matches!(byte, b'0'..=b'7'));
    match bytes[0] {
        b'0'..=b'7' => octal.fold((0, 0), |(sum, len), digit| (sum << 3 | (digit - b'0'), len + 1)),
        b'n' => (b'\n', 1),
        b't' => (b'\t', 1),
        b'r' => (b'\r', 1),
        b'b' => (8, 1),
        other => (other, 1),
    }
}
