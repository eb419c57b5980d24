//! The parser, which reads past any damage with a warning.

use std::ops::Range;

use super::slips::{is_odd_space, misread_number, with_plain_spaces};
use super::{Section, Setting, Tdf};
use crate::dissect::{Field, Role, Value};
use crate::error::warn;
use crate::read::{Reader, Trace};
use crate::text::{self, Decoded};
use crate::{Encoding, Result, Warning, limits, lines};

/// Kingdoms' `.gui` files are lists of numbers, and a few of the older game's are binary.
pub(crate) fn sniff(name: &str, head: &[u8]) -> bool {
    let first = text::narrowed(head).iter().copied().find(u8::is_ascii_graphic);
    !name.to_ascii_lowercase().ends_with(".gui") || matches!(first, None | Some(b'[' | b'/'))
}

pub(crate) fn read(r: &mut Reader<'_>) -> Result<Tdf> {
    let file = &Decoded::new(r.rest());
    let written = without_comments(file.text.as_bytes());
    let mut parser = Parser {
        file,
        text: with_plain_spaces(&file.text, written.clone()),
        written,
        at: 0,
        claimed: 0,
        statements: 0,
        has_met_odd_space: false,
        trace: r.trace,
        warnings: Vec::new(),
    };
    let mut root = Section { span: r.extent(), ..Section::default() };
    if file.encoding.unit() > 1 {
        parser.warn(0, "this is UTF-16, which the game cannot read; save it as ANSI");
    }
    parser.body(&mut root, 0)?;
    parser.claim_gap(file.text.len());
    let mut warnings = parser.warnings;
    lines::place_warnings(&mut warnings, file.text.as_bytes());
    warnings.iter_mut().for_each(|warning| warning.offset = file.offset(warning.offset as usize));
    Ok(Tdf { root, warnings })
}

/// Spaces take their place, so that offsets hold.
fn without_comments(whole: &[u8]) -> Vec<u8> {
    let mut text = whole.to_vec();
    if text.starts_with("\u{feff}".as_bytes()) {
        text[..3].fill(b' ');
    }
    let mut at = 0;
    while let Some(slash) = memchr::memchr(b'/', &text[at..]) {
        at += slash;
        let rest = &text[at..];
        let len = match rest.get(1) {
            Some(b'/') => memchr::memchr2(b'\n', b'\r', rest),
            Some(b'*') => memchr::memmem::find(&rest[2..], b"*/").map(|end| end + 4),
            _ => {
                at += 1;
                continue;
            }
        };
        let end = at + len.unwrap_or(rest.len());
        text[at..end].fill(b' ');
        at = end;
    }
    text
}

fn is_blank(byte: u8) -> bool {
    byte <= b' '
}

fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

/// Its places count in the decoded text.
struct Parser<'a> {
    file: &'a Decoded<'a>,
    /// Without comments.
    written: Vec<u8>,
    /// The same, with only plain spaces.
    text: Vec<u8>,
    at: usize,
    /// Where the last field of the dissection ends.
    claimed: usize,
    statements: u64,
    has_met_odd_space: bool,
    trace: Trace<'a>,
    warnings: Vec<Warning>,
}

impl Parser<'_> {
    fn warn(&mut self, at: usize, message: &str) {
        warn(&mut self.warnings, at as u64, || message.to_owned());
    }

    /// The first place from `from` on whose byte is `wanted`, or else the end.
    fn find(&self, from: usize, wanted: impl Fn(u8) -> bool) -> usize {
        self.text[from..]
            .iter()
            .position(|&byte| wanted(byte))
            .map_or(self.text.len(), |len| from + len)
    }

    fn words(&self, range: Range<usize>) -> String {
        let words = String::from_utf8_lossy(&self.written[range]);
        words.trim_matches(|c| c <= ' ' || is_odd_space(c)).to_owned()
    }

    /// Warns of the first odd space that the game would take for part of a key, name or value.
    fn check_spaces(&mut self, range: Range<usize>) {
        let odd = range.into_iter().find(|&at| self.text[at] != self.written[at]);
        if let Some(at) = odd.filter(|_| !self.has_met_odd_space) {
            self.has_met_odd_space = true;
            let message = "this and any further no-break spaces are read as spaces, but the game \
                           takes them for letters; replace them";
            self.warn(at, message);
        }
    }

    fn check_value(&mut self, key: &str, value: &str, range: Range<usize>) {
        let start = self.find(range.start, |byte| !is_blank(byte)).min(range.end);
        self.check_spaces(range.start..start);
        self.check_spaces((start + value.len()).min(range.end)..range.end);
        // A map lists the numbers of players that it suits.
        if let Some(meant) =
            misread_number(value).filter(|_| !key.eq_ignore_ascii_case("numplayers"))
        {
            let mark = if value.contains(',') { "comma" } else { "separator" };
            let message =
                format!("the game reads {value} only as far as its {mark}; write {meant}");
            self.warn(start, &message);
        }
    }

    /// A field takes the white space after it.
    fn claim(&mut self, name: &'static str, range: Range<usize>, value: &str) {
        let after = &self.file.text.as_bytes()[range.end..];
        let spaces = after.iter().take_while(|&&byte| is_blank(byte)).count();
        let span = self.file.span(range.start.max(self.claimed), range.end + spaces);
        self.claimed = range.end + spaces;
        if span.len > 0 {
            self.trace.add(|| {
                Field::leaf(name, span, "text", Role::Text, Value::Text(value.into()))
                    .stored_as(Encoding::Token(self.file.encoding))
            });
        }
    }

    fn claim_gap(&mut self, end: usize) {
        if self.trace.is_on() && self.claimed < end {
            let gap = &self.file.text[self.claimed..end];
            let gap = gap.trim_matches(|c| c <= ' ' || is_odd_space(c));
            self.claim(if gap.is_empty() { "space" } else { "comment" }, self.claimed..end, gap);
        }
    }

    /// Moves to the next byte that means something.
    fn peek(&mut self) -> Option<u8> {
        let from = self.at;
        self.at = self.find(from, |byte| !is_blank(byte));
        self.check_spaces(from..self.at);
        self.claim_gap(self.at);
        self.text.get(self.at).copied()
    }

    fn take_sign(&mut self, name: &'static str) {
        let sign = self.words(self.at..self.at + 1);
        self.claim(name, self.at..self.at + 1, &sign);
        self.at += 1;
    }

    /// Returns whether a `}` ended it.
    fn body(&mut self, section: &mut Section, depth: usize) -> Result<bool> {
        while let Some(byte) = self.peek() {
            self.statements += 1;
            limits::check_entries(self.statements, self.file.offset(self.at))?;
            match byte {
                b'}' if depth > 0 => return Ok(true),
                b'}' | b'{' => {
                    self.warn(self.at, "this brace belongs to no section, and is skipped");
                    self.take_sign("stray");
                }
                b';' => self.take_sign("empty"),
                b'[' => {
                    let trace = self.trace;
                    let inner = trace.group("section", || self.section(depth))?;
                    trace.title(None, &inner.name);
                    section.sections.push(inner);
                }
                _ => section.settings.extend(self.setting()),
            }
        }
        Ok(false)
    }

    fn section(&mut self, depth: usize) -> Result<Section> {
        let start = self.at;
        limits::check_depth(depth, self.file.offset(start), "sections")?;
        let end = self.find(start, |byte| matches!(byte, b']' | b'{') || is_line_end(byte));
        let mut section = Section { name: self.words(start + 1..end), ..Section::default() };
        let is_closed = self.text.get(end) == Some(&b']');
        if !is_closed {
            self.warn(start, "this name has no closing ]");
        }
        self.at = end + usize::from(is_closed);
        self.claim("name", start..self.at, &section.name);
        match self.peek() {
            Some(b'{') => self.take_sign("open"),
            next => {
                self.warn(start, "no { follows this name");
                if next.is_none_or(|byte| byte == b'[') {
                    section.span = self.file.span(start, end);
                    return Ok(section);
                }
            }
        }
        match self.body(&mut section, depth + 1)? {
            true => self.take_sign("close"),
            false => self.warn(start, "the file ends before this section's }"),
        }
        section.span = self.file.span(start, self.at);
        Ok(section)
    }

    /// Where the `=` is, if a key starts at `from`.
    fn key_end(&self, from: usize) -> std::result::Result<usize, usize> {
        let end = self.find(from, |byte| b"=;[{}".contains(&byte) || is_line_end(byte));
        if self.text.get(end) == Some(&b'=') { Ok(end) } else { Err(end) }
    }

    fn setting(&mut self) -> Option<Setting> {
        let start = self.at;
        let equals = match self.key_end(start) {
            Ok(equals) => equals,
            Err(end) => {
                self.warn(start, "this is neither a setting nor a section, and is skipped");
                self.claim("stray", start..end, &self.words(start..end));
                self.at = end;
                return None;
            }
        };
        let end = self.value_end(equals + 1);
        let is_closed = self.text.get(end) == Some(&b';');
        if !is_closed {
            self.warn(
                start,
                "this setting has no closing ; so the game would take what follows for its value",
            );
        }
        self.at = end + usize::from(is_closed);
        let (key, value) = (self.words(start..equals), self.words(equals + 1..end));
        self.check_spaces(start..equals);
        self.check_value(&key, &value, equals + 1..end);
        let trace = self.trace;
        trace.group("setting", || {
            self.claim("key", start..equals + 1, &key);
            self.claim("value", equals + 1..self.at, &value);
        });
        trace.title(None, &key);
        trace.amend(|field| field.meaning = Some(value.clone()));
        Some(Setting { key, value, span: self.file.span(start, self.at) })
    }

    /// A value may span lines, but a line that starts something else shows that a `;` is missing.
    fn value_end(&self, mut from: usize) -> usize {
        loop {
            let end = self.find(from, |byte| byte == b';' || is_line_end(byte));
            if self.text.get(end).is_none_or(|&byte| byte == b';') {
                return end;
            }
            from = self.find(end, |byte| !is_blank(byte));
            let is_key = |equals: usize| !self.text[from..equals].trim_ascii().contains(&b' ');
            if self.text.get(from).is_none_or(|byte| b"[}".contains(byte))
                || self.key_end(from).is_ok_and(is_key)
            {
                return end;
            }
        }
    }
}
