//! The expression language's grammar.

use std::rc::Rc;

use super::spec::{Kind, Spec};
use super::value::Val;

const DEEPEST: usize = 100;

pub(super) enum Expr {
    Constant(Val),
    Name(String),
    Member(Box<Expr>, String, Vec<Expr>),
    Index(Box<[Expr; 2]>),
    Unary(&'static str, Box<Expr>),
    Binary(&'static str, Box<[Expr; 2]>),
    Choice(Box<[Expr; 3]>),
    Array(Vec<Expr>),
    AsBytes(Box<Expr>),
    Joined(Vec<Expr>),
    /// In units of this many bits.
    SizeOf(Box<Kind>, u64),
}

/// From the loosest to the tightest. Of two that begin alike, the longer comes first.
const LEVELS: [&[&str]; 9] = [
    &["or"],
    &["and"],
    &["==", "!=", "<=", ">=", "<", ">"],
    &["|"],
    &["^"],
    &["&"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
const COMPARISONS: usize = 2;

type Parsed<T = Expr> = Result<T, String>;

pub(super) struct Parser<'a> {
    rest: &'a str,
    spec: &'a Spec,
    /// The type that names are looked up from.
    scope: usize,
    depth: usize,
}

fn is_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

pub(super) fn integer(text: &str) -> Option<i128> {
    let text = text.replace('_', "");
    let (sign, digits) = text.strip_prefix('-').map_or((1, &*text), |rest| (-1, rest));
    let radix = match digits.get(..2) {
        Some("0x" | "0X") => 16,
        Some("0o" | "0O") => 8,
        Some("0b" | "0B") => 2,
        _ => 10,
    };
    let digits = if radix == 10 { digits } else { &digits[2..] };
    u64::from_str_radix(digits, radix).ok().map(|it| sign * i128::from(it))
}

impl<'a> Parser<'a> {
    /// Runs `parse`, which must take all of `text`.
    pub(super) fn whole<T>(
        text: &'a str,
        spec: &'a Spec,
        scope: usize,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let mut parser = Self { rest: text, spec, scope, depth: 0 };
        let parsed = parse(&mut parser)?;
        if parser.rest.trim().is_empty() { Ok(parsed) } else { Err(parser.expected("the end")) }
    }

    fn expected(&self, what: &str) -> String {
        match String::from_iter(self.rest.trim().chars().take(20)) {
            rest if rest.is_empty() => format!("expected {what} at the end of the expression"),
            rest => format!("expected {what}, found \"{rest}\""),
        }
    }

    fn take(&mut self, sign: &str) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(sign) else { return false };
        let is_part = sign.ends_with(is_word) && rest.starts_with(is_word);
        if !is_part {
            self.rest = rest;
        }
        !is_part
    }

    fn need(&mut self, sign: &str) -> Parsed<()> {
        if self.take(sign) { Ok(()) } else { Err(self.expected(sign)) }
    }

    fn word(&mut self) -> Parsed<&'a str> {
        let rest = self.rest.trim_start();
        let (word, rest) = rest.split_at(rest.find(|it| !is_word(it)).unwrap_or(rest.len()));
        if word.is_empty() {
            return Err(self.expected("a name or a number"));
        }
        self.rest = rest;
        Ok(word)
    }

    pub(super) fn path(&mut self) -> Parsed<Vec<&'a str>> {
        self.take("::");
        let mut path = vec![self.word()?];
        while self.take("::") {
            path.push(self.word()?);
        }
        Ok(path)
    }

    fn list(&mut self, end: &str) -> Parsed<Vec<Expr>> {
        let mut items = Vec::new();
        while !self.take(end) {
            items.push(self.expression()?);
            if !self.take(",") {
                return self.need(end).map(|()| items);
            }
        }
        Ok(items)
    }

    pub(super) fn arguments(&mut self) -> Parsed<Vec<Expr>> {
        if self.take("(") { self.list(")") } else { Ok(Vec::new()) }
    }

    /// A tree is run and dropped by recursion, so its height is held down.
    fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        match self.depth > DEEPEST {
            true => Err(format!("the expression nests deeper than the limit of {DEEPEST}")),
            false => Ok(()),
        }
    }

    pub(super) fn expression(&mut self) -> Parsed {
        let depth = self.depth;
        self.deepen()?;
        let mut parsed = self.binary(0)?;
        if self.take("?") {
            let yes = self.expression()?;
            self.need(":")?;
            parsed = Expr::Choice(Box::new([parsed, yes, self.expression()?]));
        }
        self.depth = depth;
        Ok(parsed)
    }

    fn binary(&mut self, least: usize) -> Parsed {
        let depth = self.depth;
        let mut left = self.unary()?;
        self.depth = depth;
        loop {
            let rest = self.rest.trim_start();
            // A shift is tried before the comparison that begins as it does.
            let signs =
                (0..LEVELS.len()).rev().flat_map(|at| LEVELS[at].iter().map(move |it| (at, *it)));
            let next = signs.into_iter().find(|it| rest.starts_with(it.1));
            let Some((level, sign)) = next.filter(|it| it.0 >= least && self.take(it.1)) else {
                self.depth = depth;
                return Ok(left);
            };
            self.deepen()?;
            left = Expr::Binary(sign, Box::new([left, self.binary(level + 1)?]));
        }
    }

    fn unary(&mut self) -> Parsed {
        if let Some(sign) = ["not", "-", "~", "+"].into_iter().find(|it| self.take(it)) {
            self.deepen()?;
            let inner = if sign == "not" { self.binary(COMPARISONS) } else { self.unary() };
            return Ok(Expr::Unary(sign, Box::new(inner?)));
        }
        let mut parsed = self.atom()?;
        loop {
            parsed = if self.take("[") {
                let index = self.expression()?;
                self.need("]")?;
                Expr::Index(Box::new([parsed, index]))
            } else if !self.take(".") {
                return Ok(parsed);
            } else if self.take("as<") {
                // Values know their own types, so only one cast changes anything.
                let is_bytes = self.path()? == ["bytes"];
                self.take("[]");
                self.need(">")?;
                if is_bytes { Expr::AsBytes(Box::new(parsed)) } else { parsed }
            } else {
                Expr::Member(Box::new(parsed), self.word()?.into(), self.arguments()?)
            };
            self.deepen()?;
        }
    }

    fn atom(&mut self) -> Parsed {
        self.rest = self.rest.trim_start();
        let mut letters = self.rest.chars();
        let (first, second) = (letters.next().unwrap_or(' '), letters.next().unwrap_or(' '));
        if first.is_ascii_digit() || first == '.' && second.is_ascii_digit() {
            return self.number().map(Expr::Constant);
        }
        if self.take("(") {
            let inner = self.expression()?;
            return self.need(")").map(|()| inner);
        }
        if self.take("[") {
            let items = self.list("]")?;
            let is_byte = |it: &Expr| matches!(it, Expr::Constant(Val::Int(0..256)));
            let are_bytes = !items.is_empty() && items.iter().all(is_byte);
            let array = Expr::Array(items);
            return Ok(if are_bytes { Expr::AsBytes(Box::new(array)) } else { array });
        }
        if matches!((first, second), ('"' | '\'', _) | ('f', '"')) {
            return self.strings();
        }
        for (word, unit) in [("sizeof<", 8), ("bitsizeof<", 1)] {
            if self.take(word) {
                let kind = self.spec.kind(self.scope, &self.path()?, Vec::new())?;
                return self.need(">").map(|()| Expr::SizeOf(Box::new(kind), unit));
            }
        }
        Ok(match self.path()?[..] {
            [word @ ("true" | "false")] => Expr::Constant(Val::Bool(word == "true")),
            [name] => Expr::Name(name.into()),
            [ref path @ .., label] => {
                let own = self.spec.find_enum(self.scope, path)?;
                let found = own.iter().find(|it| it.1 == label);
                let number = *found.ok_or_else(|| format!("{} has no {label}", path.join("::")))?.0;
                Expr::Constant(Val::Enum(number, own))
            }
            [] => unreachable!("a path has a word"),
        })
    }

    fn number(&mut self) -> Parsed<Val> {
        let whole = self.rest;
        let digits =
            |from: usize| whole[from..].find(|it| !is_word(it)).map_or(whole.len(), |it| from + it);
        let mut end = digits(0);
        // In `1.to_s`, the point is no part of the number.
        if whole[end..]
            .strip_prefix('.')
            .is_some_and(|it| !it.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_'))
        {
            end = digits(end + 1);
        }
        if whole[..end].ends_with(['e', 'E'])
            && !whole.starts_with("0x")
            && whole[end..].starts_with(['-', '+'])
        {
            end = digits(end + 1);
        }
        let text = &whole[..end];
        let number = integer(text).map(Val::Int).or_else(|| text.parse().ok().map(Val::Float));
        let number = number.ok_or_else(|| self.expected("a number"))?;
        self.rest = &whole[end..];
        Ok(number)
    }

    /// One or more that follow each other.
    fn strings(&mut self) -> Parsed {
        let (mut parts, mut text) = (Vec::new(), String::new());
        while let Some(start) = ["\"", "'", "f\""].into_iter().find(|it| self.take(it)) {
            loop {
                match self.letter()? {
                    letter if start.ends_with(letter) => break,
                    '\\' if start != "'" => text.push(self.escape()?),
                    '{' if start == "f\"" => {
                        parts.push(Expr::Constant(Val::Text(std::mem::take(&mut text).into())));
                        parts.push(self.expression()?);
                        self.need("}")?;
                    }
                    letter => text.push(letter),
                }
            }
        }
        let last = Expr::Constant(Val::Text(Rc::from(text)));
        Ok(if parts.is_empty() {
            last
        } else {
            Expr::Joined(parts.into_iter().chain([last]).collect())
        })
    }

    fn letter(&mut self) -> Parsed<char> {
        let letter = self.rest.chars().next().ok_or_else(|| self.expected("a closing quote"))?;
        self.rest = &self.rest[letter.len_utf8()..];
        Ok(letter)
    }

    fn escape(&mut self) -> Parsed<char> {
        let octal = self.rest.find(|it: char| !it.is_digit(8)).unwrap_or(self.rest.len());
        let (digits, radix) = match self.rest.strip_prefix('u') {
            Some(rest) => (rest.split_at_checked(4), 16),
            None if octal > 0 => (Some(self.rest.split_at(octal)), 8),
            None => {
                let letter = self.letter()?;
                let place = "abtnvfre".find(letter);
                return Ok(place.map_or(letter, |it| b"\x07\x08\t\n\x0b\x0c\r\x1b"[it].into()));
            }
        };
        let read = |(digits, rest)| {
            Some((char::from_u32(u32::from_str_radix(digits, radix).ok()?)?, rest))
        };
        let letter;
        (letter, self.rest) =
            digits.and_then(read).ok_or_else(|| self.expected("a letter's number"))?;
        Ok(letter)
    }
}
