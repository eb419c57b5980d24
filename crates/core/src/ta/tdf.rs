//! TDF, the text of unit, weapon, feature and map definitions.

use std::ops::Range;

use crate::dissect::{Field, Role, Value};
use crate::error::warn;
use crate::read::{Reader, Trace};
use crate::{Result, Span, Warning, decode_text, limits, lines};

/// A TDF, FBI, OTA, GUI or TSF file.
///
/// ```
/// use hexcavate_core::ta::Tdf;
///
/// let tdf = Tdf::parse(b"[UNITINFO] { Name=Mattock; MaxDamage=900.5; }")?;
/// let unit = tdf.root.section("unitinfo").unwrap();
/// assert_eq!((unit.get("name"), unit.integer("MaxDamage")), (Some("Mattock"), Some(900)));
/// # Ok::<(), hexcavate_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tdf {
    /// The whole file, as a section with no name.
    pub root: Section,
    /// What is damaged, and how it was read.
    pub warnings: Vec<Warning>,
}

/// `[name] { … }`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Section {
    /// As written.
    pub name: String,
    /// From the `[` to the `}`.
    pub span: Span,
    /// In order, repeated keys included.
    pub settings: Vec<Setting>,
    /// In order, repeated names included.
    pub sections: Vec<Section>,
}

/// `key=value;`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setting {
    /// As written.
    pub key: String,
    /// Without comments, or space at either end.
    pub value: String,
    /// From the key to the `;`.
    pub span: Span,
}

impl Section {
    /// The first section of this name, in any case.
    pub fn section(&self, name: &str) -> Option<&Self> {
        self.sections.iter().find(|it| it.name.eq_ignore_ascii_case(name))
    }

    /// The last setting of this key, in any case, which is the one that the game uses.
    pub fn setting(&self, key: &str) -> Option<&Setting> {
        self.settings.iter().rfind(|it| it.key.eq_ignore_ascii_case(key))
    }

    /// A value, unless it is empty.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.setting(key).map(|it| it.value.as_str()).filter(|value| !value.is_empty())
    }

    /// The number that a value starts with, or 0, as the game reads it.
    pub fn number(&self, key: &str) -> Option<f64> {
        let value = self.get(key)?;
        let digits =
            |from: usize| from + value[from..].bytes().take_while(u8::is_ascii_digit).count();
        let whole = digits(usize::from(value.starts_with(['+', '-'])));
        let end = if value[whole..].starts_with('.') { digits(whole + 1) } else { whole };
        Some(value[..end].parse().unwrap_or(0.0))
    }

    /// [`number`](Self::number), without its fraction.
    pub fn integer(&self, key: &str) -> Option<i32> {
        self.number(key).map(|number| number as i32)
    }
}

impl Tdf {
    /// Reads what can be read. Only passing one of the [`limits`] is an error.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        read(&mut Reader::untraced(bytes))
    }
}

pub(crate) fn read(r: &mut Reader<'_>) -> Result<Tdf> {
    let stored = r.rest();
    let mut parser = Parser {
        stored,
        text: without_comments(stored),
        at: 0,
        claimed: 0,
        statements: 0,
        trace: r.trace,
        warnings: Vec::new(),
    };
    let mut root = Section { span: r.extent(), ..Section::default() };
    if matches!(stored, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
        parser.warn(0, "this is UTF-16, which the game cannot read; save it as ANSI");
        parser.claim("text", 0..stored.len(), "");
    } else {
        parser.body(&mut root, 0)?;
        parser.claim_gap(stored.len());
    }
    lines::place_warnings(&mut parser.warnings, stored);
    Ok(Tdf { root, warnings: parser.warnings })
}

/// Spaces take their place, so that offsets hold.
fn without_comments(stored: &[u8]) -> Vec<u8> {
    let mut text = stored.to_vec();
    if text.starts_with(b"\xef\xbb\xbf") {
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

struct Parser<'a> {
    stored: &'a [u8],
    text: Vec<u8>,
    at: usize,
    /// Where the last field of the dissection ends.
    claimed: usize,
    statements: u64,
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
            .map_or(self.text.len(), |it| from + it)
    }

    fn words(&self, range: Range<usize>) -> String {
        decode_text(&self.text[range]).trim_matches(|c| c <= ' ').to_owned()
    }

    /// A field takes the white space after it.
    fn claim(&mut self, name: &'static str, range: Range<usize>, value: &str) {
        let spaces = self.stored[range.end..].iter().take_while(|&&byte| is_blank(byte)).count();
        let span = Span::between(range.start.max(self.claimed) as u64, (range.end + spaces) as u64);
        self.claimed = range.end + spaces;
        if span.len > 0 {
            self.trace
                .add(|| Field::leaf(name, span, "text", Role::Text, Value::Text(value.into())));
        }
    }

    fn claim_gap(&mut self, end: usize) {
        if self.trace.is_on() && self.claimed < end {
            let gap = decode_text(&self.stored[self.claimed..end]).into_owned();
            let gap = gap.trim_matches(|c| c <= ' ');
            self.claim(if gap.is_empty() { "space" } else { "comment" }, self.claimed..end, gap);
        }
    }

    /// Moves to the next byte that means something.
    fn peek(&mut self) -> Option<u8> {
        self.at = self.find(self.at, |byte| !is_blank(byte));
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
            limits::check_entries(self.statements, self.at as u64)?;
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
        limits::check_depth(depth, start as u64, "sections")?;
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
                    section.span = Span::between(start as u64, end as u64);
                    return Ok(section);
                }
            }
        }
        match self.body(&mut section, depth + 1)? {
            true => self.take_sign("close"),
            false => self.warn(start, "the file ends before this section's }"),
        }
        section.span = Span::between(start as u64, self.at as u64);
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
        let trace = self.trace;
        trace.group("setting", || {
            self.claim("key", start..equals + 1, &key);
            self.claim("value", equals + 1..self.at, &value);
        });
        trace.title(None, &key);
        trace.amend(|field| field.meaning = Some(value.clone()));
        Some(Setting { key, value, span: Span::between(start as u64, self.at as u64) })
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
