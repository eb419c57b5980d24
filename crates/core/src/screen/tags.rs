//! A message as a translator types it: its text, with its escapes as words in braces.

use crate::TextEncoding;

const LEAD: u8 = 0x1a;

/// Each is a word, a group, a code, and the size of the number that it takes.
type Tag = (&'static str, u8, u16, usize);

const COMMON: [Tag; 2] = [("colour", 0xff, 0, 1), ("size", 0xff, 1, 2)];
#[rustfmt::skip]
const TWILIGHT: [Tag; 17] = [
    ("player", 0, 0, 0), ("instant", 0, 1, 0), ("typed", 0, 2, 0), ("pause", 0, 7, 2),
    ("first-of-choices", 0, 8, 1), ("next-of-choices", 0, 9, 1), ("A", 0, 10, 0), ("B", 0, 11, 0),
    ("C-stick", 0, 12, 0), ("L", 0, 13, 0), ("R", 0, 14, 0), ("X", 0, 15, 0), ("Y", 0, 16, 0),
    ("Z", 0, 17, 0), ("D-pad", 0, 18, 0), ("stick", 0, 19, 0), ("horse", 0, 34, 0),
];

#[derive(Clone, Copy, Debug)]
pub(super) struct Dialect {
    pub encoding: TextEncoding,
    /// It tells the games apart: Twilight Princess's is 20, and Sunshine's 12 or less.
    pub entry_size: u16,
}

/// Text, or the bytes of an escape after its length.
pub(super) enum Run<'a> {
    Text(&'a [u8]),
    Escape(&'a [u8]),
}

impl Dialect {
    fn tags(self) -> impl Iterator<Item = &'static Tag> {
        COMMON.iter().chain(TWILIGHT.iter().filter(move |_| self.entry_size == 20))
    }

    /// The runs of the message that `bytes` begin with, and its length with its closing NUL.
    pub fn split(self, bytes: &[u8]) -> Option<(Vec<Run<'_>>, usize)> {
        let (unit, mut runs, mut start, mut at) = (self.encoding.unit(), Vec::new(), 0, 0);
        loop {
            let letter = bytes.get(at..at + unit)?;
            let ([0, last] | [last]) = letter else {
                at += unit;
                continue;
            };
            if ![0, LEAD].contains(last) {
                at += unit;
                continue;
            }
            runs.extend((at > start).then(|| Run::Text(&bytes[start..at])));
            if *last == 0 {
                return Some((runs, at + unit));
            }
            start = at + usize::from(*bytes.get(at + unit)?);
            runs.push(Run::Escape(bytes.get(at + unit + 1..start)?));
            at = start;
        }
    }

    pub fn spell(self, runs: &[Run<'_>]) -> String {
        let spell = |run: &Run<'_>| match *run {
            Run::Text(bytes) => self.spell_text(bytes),
            Run::Escape(bytes) => format!("{{{}}}", self.spell_escape(bytes)),
        };
        runs.iter().map(spell).collect()
    }

    /// `None` unless typing it would give the same bytes.
    fn plain(self, bytes: &[u8]) -> Option<String> {
        let text = self.encoding.decode(bytes);
        let is_plain = !text.contains(|it: char| it.is_control() && it != '\n');
        (is_plain && self.encoding.encode(&text)? == bytes).then(|| text.replace('{', "{{"))
    }

    fn spell_text(self, mut bytes: &[u8]) -> String {
        if let Some(text) = self.plain(bytes) {
            return text;
        }
        let (unit, mut text) = (self.encoding.unit(), String::new());
        while !bytes.is_empty() {
            let letter = (1..=4).find_map(|len| Some((self.plain(bytes.get(..len)?)?, len)));
            let len = unit.min(bytes.len());
            let (letter, len) =
                letter.unwrap_or_else(|| (format!("{{bytes {}}}", hex(&bytes[..len])), len));
            text += &letter;
            bytes = &bytes[len..];
        }
        text
    }

    fn spell_escape(self, bytes: &[u8]) -> String {
        let &[group, high, low, ref argument @ ..] = bytes else {
            return format!("escape {}", hex(bytes));
        };
        let code = u16::from_be_bytes([high, low]);
        let number = argument.iter().fold(0, |sum: u64, &it| sum << 8 | u64::from(it));
        let choice = || self.plain(argument).filter(|it| !it.contains(['{', '}']));
        match self.tags().find(|it| (it.1, it.2, it.3) == (group, code, argument.len())) {
            Some((word, .., 0)) => (*word).into(),
            Some((word, ..)) => format!("{word} {number}"),
            None => match (group == 1 && self.entry_size <= 12).then(choice).flatten() {
                Some(text) => format!("choice {code} {text}"),
                None => {
                    format!("escape {group:02x} {code:04x} {}", hex(argument)).trim_end().into()
                }
            },
        }
    }

    /// With its closing NUL. `{}` stands for nothing.
    pub fn encode(self, mut text: &str) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        loop {
            let (plain, rest) = text.split_at(text.find('{').unwrap_or(text.len()));
            bytes.extend(self.encode_text(plain)?);
            text = match rest.strip_prefix("{{") {
                _ if rest.is_empty() => break,
                Some(rest) => {
                    bytes.extend(self.encode_text("{")?);
                    rest
                }
                None => {
                    let unclosed = "a { is not closed; for the sign itself, type {{";
                    let (tag, rest) = rest[1..].split_once('}').ok_or(unclosed)?;
                    bytes.extend(self.encode_tag(tag)?);
                    rest
                }
            };
        }
        bytes.resize(bytes.len() + self.encoding.unit(), 0);
        match self.split(&bytes) {
            Some((_, len)) if len == bytes.len() => Ok(bytes),
            _ => Err("it holds a byte that would end it, or begin an escape".into()),
        }
    }

    fn encode_text(self, text: &str) -> Result<Vec<u8>, String> {
        self.encoding.encode(text).ok_or_else(|| {
            let lacks = |it: &char| self.encoding.encode(&it.to_string()).is_none();
            let letter = text.chars().find(lacks).unwrap_or_default();
            format!("the file is in {}, which has no \"{letter}\"", self.encoding.name())
        })
    }

    fn encode_tag(self, tag: &str) -> Result<Vec<u8>, String> {
        let (word, rest) = tag.trim_start().split_once(' ').unwrap_or((tag.trim(), ""));
        let wrong = || format!("{{{tag}}} is not an escape of this file");
        let body = match &*word.to_lowercase() {
            "" => return Ok(Vec::new()),
            "bytes" => return unhex(rest).ok_or_else(wrong),
            "escape" => unhex(rest).ok_or_else(wrong)?,
            "choice" => {
                let (code, text) = rest.split_once(' ').unwrap_or((rest, ""));
                let code: u16 = code.parse().map_err(|_| wrong())?;
                [&[1][..], &code.to_be_bytes(), &self.encode_text(text)?].concat()
            }
            _ => {
                let found = self.tags().find(|it| it.0.eq_ignore_ascii_case(word));
                let &(_, group, code, size) = found.ok_or_else(wrong)?;
                let number = if size == 0 && rest.trim().is_empty() {
                    Ok(0)
                } else {
                    rest.trim().parse::<u64>()
                };
                let number = number.ok().filter(|it| it >> (8 * size) == 0).ok_or_else(wrong)?;
                [&[group][..], &code.to_be_bytes(), &number.to_be_bytes()[8 - size..]].concat()
            }
        };
        let unit = self.encoding.unit();
        let len =
            u8::try_from(unit + 1 + body.len()).map_err(|_| format!("{{{word}}} is too long"))?;
        Ok([&[0, LEAD, len][2 - unit..], &body].concat())
    }
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|it| format!("{it:02x}")).collect()
}

fn unhex(text: &str) -> Option<Vec<u8>> {
    let digits = text.chars().filter(|&it| it != ' ').map(|it| it.to_digit(16));
    let digits: Vec<_> = digits.collect::<Option<_>>()?;
    let (pairs, []) = digits.as_chunks() else { return None };
    Some(pairs.iter().map(|[high, low]| (high << 4 | low) as u8).collect())
}
