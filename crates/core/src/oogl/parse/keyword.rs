//! Keywords and the letters before them.

use super::text::{Text, excerpt};
use crate::oogl::Coordinates;
use crate::text::listed;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Mesh,
    Off,
    Quad,
    Vect,
    Skel,
    Bezier,
    Sphere,
    BBox,
    List,
    Inst,
    Group,
    TList,
    Comment,
    DiscGrp,
}

/// Each stem, with the prefixes that it allows in their order.
const STEMS: &[(&str, Kind, &[&str])] = &[
    ("MESH", Kind::Mesh, &["U", "C", "C", "N", "Z", "3", "4", "H", "U", "u", "v", "n"]),
    ("OFF", Kind::Off, &["ST", "C", "C", "D", "D", "N", "D", "D", "3", "4", "S", "n"]),
    ("QUAD", Kind::Quad, &["C", "N", "4"]),
    ("POLY", Kind::Quad, &["C", "N", "4"]),
    ("VECT", Kind::Vect, &["4"]),
    ("SKEL", Kind::Skel, &["C", "4", "n"]),
    ("BBP", Kind::Bezier, &["ST", "C"]),
    ("BEZ", Kind::Bezier, &["ST", "C"]),
    ("SPHERE", Kind::Sphere, &["ST", "E", "H", "S"]),
    ("BBOX", Kind::BBox, &["4", "n"]),
    ("TLIST", Kind::TList, &[]),
    ("LIST", Kind::List, &[]),
    ("INST", Kind::Inst, &[]),
    ("GROUP", Kind::Group, &[]),
    ("COMMENT", Kind::Comment, &[]),
    ("DISCGRP", Kind::DiscGrp, &[]),
];

/// A word with a stem in it. Its prefixes may yet be wrong.
#[derive(Clone, Copy)]
pub(super) struct Keyword<'a> {
    pub(super) kind: Kind,
    pub(super) stem: &'static str,
    pub(super) prefix: &'a [u8],
    pub(super) suffix: &'a [u8],
    allowed: &'static [&'static str],
}

impl<'a> Keyword<'a> {
    /// The keyword that `word` is, or is plainly meant to be.
    pub(super) fn find(word: &'a [u8]) -> Option<Self> {
        let head = &word[..word.len().min(24)];
        STEMS.iter().find_map(|&(stem, kind, allowed)| {
            let at = head.windows(stem.len()).position(|window| window == stem.as_bytes())?;
            let (prefix, mut suffix) = (&word[..at], &word[at + stem.len()..]);
            let suffixes: &[u8] = match kind {
                Kind::Mesh => b"C0123456789",
                Kind::Off => b"CD",
                Kind::Bezier => b"0123456789_ST",
                _ => b"",
            };
            // Some writers glue an OFF's first count to its keyword.
            if kind == Kind::Off && suffix.iter().all(u8::is_ascii_digit) {
                suffix = &[];
            }
            let prefixes: &[u8] = if allowed.is_empty() { b"" } else { b"UCNZ34HuvnSTDE" };
            let is_near = prefix.iter().all(|letter| prefixes.contains(letter))
                && suffix.iter().all(|letter| suffixes.contains(letter));
            is_near.then_some(Self { kind, stem, prefix, suffix, allowed })
        })
    }

    fn len(&self) -> usize {
        self.prefix.len() + self.stem.len() + self.suffix.len()
    }

    pub(super) fn text(&self) -> String {
        excerpt(&[self.prefix, self.stem.as_bytes(), self.suffix].concat(), 40)
    }

    /// How often `letter` comes before the stem.
    pub(super) fn count(&self, letter: u8) -> usize {
        self.prefix.iter().filter(|&&found| found == letter).count()
    }

    pub(super) fn has(&self, letter: u8) -> bool {
        self.prefix.contains(&letter)
    }

    /// How often `letter` comes after the stem.
    pub(super) fn count_after(&self, letter: u8) -> usize {
        self.suffix.iter().filter(|&&found| found == letter).count()
    }

    pub(super) fn has_texture(&self) -> bool {
        self.has(b'U') || self.prefix.starts_with(b"ST") || self.suffix.ends_with(b"_ST")
    }

    /// MeshLab's `NCOFF`, which has the colour before the normal.
    pub(super) fn is_colour_first(&self) -> bool {
        self.kind == Kind::Off && matches!(self.prefix, b"NC" | b"STNC")
    }

    fn has_four(&self) -> bool {
        self.has(b'4') || self.kind == Kind::Mesh && self.has(b'H')
    }

    fn is_meshview(&self) -> bool {
        let has_more_colours = self.count(b'C') > 1 || self.has(b'D') || !self.suffix.is_empty();
        matches!(self.kind, Kind::Mesh | Kind::Off) && has_more_colours
    }

    /// What is wrong with it, if anything.
    fn flaw(&self) -> Option<String> {
        let (text, stem) = (self.text(), self.stem);
        let skip = |rest: &'a [u8], stem: &&str| rest.strip_prefix(stem.as_bytes()).unwrap_or(rest);
        if self.kind == Kind::Mesh {
            if self.has(b'Z') && (self.has_four() || self.has(b'n')) {
                let other = if self.has(b'n') { 'n' } else { '4' };
                return Some(format!(
                    "{text} has both Z and {other}: Z stores only a height, so drop one of them"
                ));
            } else if self.suffix.iter().any(u8::is_ascii_digit) {
                return Some(format!("{text} needs a space between the keyword and the size"));
            } else if self.prefix.starts_with(b"ST") {
                return Some(format!(
                    "{text} is no keyword: a MESH marks texture coordinates with U"
                ));
            }
        }
        if self.has(b'3') && self.has_four() {
            return Some(format!("{text} has both 3 and 4"));
        }
        if self.kind != Kind::Bezier && self.count_after(b'C').max(self.count_after(b'D')) > 2 {
            return Some(format!("{text} has more than two colours after {stem}"));
        }
        if self.allowed.iter().fold(self.prefix, skip).is_empty() || self.is_colour_first() {
            return None;
        }
        let (mut left, mut sorted) =
            (String::from_utf8_lossy(self.prefix).into_owned(), String::new());
        for letters in self.allowed {
            if let Some(at) = left.find(letters) {
                left.replace_range(at..at + letters.len(), "");
                sorted += letters;
            }
        }
        let suffix = excerpt(self.suffix, 8);
        Some(if left.is_empty() {
            format!("{text} has its letters out of order: write {sorted}{stem}{suffix}")
        } else {
            format!("{text} is no keyword: {stem} does not take this {left}")
        })
    }

    fn meaning(&self) -> String {
        let is_sphere = self.kind == Kind::Sphere;
        let what = match self.kind {
            Kind::Mesh => "a grid",
            Kind::Off => "polygons",
            Kind::Quad => "quadrilaterals",
            Kind::Vect | Kind::Skel => "polylines",
            Kind::Bezier => "Bézier patches",
            Kind::Sphere => "a sphere",
            Kind::BBox => "a wire box",
            Kind::List => "several objects",
            Kind::Inst | Kind::Group => "placed copies of an object",
            Kind::TList => "matrices",
            Kind::Comment => "data for other programs",
            Kind::DiscGrp => "a discrete group",
        };
        let parts = [
            (true, what),
            (self.has(b'Z'), "heights only"),
            (self.has_four() && !self.has(b'n'), "four coordinates"),
            (self.has(b'n'), "N dimensions"),
            (self.has_four() && self.has(b'n'), "divisor first"),
            (self.has(b'N'), "normals"),
            (self.has(b'C'), "colours"),
            (self.count(b'C') > 1, "back colours"),
            (self.has_texture(), "texture coordinates"),
            (self.has(b'u'), "wrapped in u"),
            (self.has(b'v'), "wrapped in v"),
            (self.count_after(b'C') > 0, "a colour for the whole"),
            (is_sphere && self.has(b'H'), "in hyperbolic space"),
            (is_sphere && self.prefix.ends_with(b"S"), "in spherical space"),
        ];
        listed(parts.iter().filter_map(|&(holds, word)| holds.then_some(word)))
    }

    /// Checks the keyword, at which `t` stands, and steps over it.
    pub(super) fn take(&self, t: &mut Text<'_>) -> Result<()> {
        if let Some(flaw) = self.flaw() {
            return Err(t.fault(flaw));
        }
        let meaning = if t.trace.is_on() { self.meaning() } else { String::new() };
        t.take("keyword", self.len(), &meaning);
        Ok(())
    }

    /// What a position's numbers mean and how many it has, reading the dimension if there is one.
    pub(super) fn position(&self, t: &mut Text<'_>) -> Result<(Coordinates, usize)> {
        if self.has(b'n') {
            let dimension = t.within("dimension", 2..=super::MOST_DIMENSIONS as u32)? as usize;
            return Ok(match self.has_four() {
                true => (Coordinates::DivisorFirst, dimension + 1),
                false => (Coordinates::Euclidean, dimension),
            });
        }
        Ok(match self.has_four() {
            true if self.is_meshview() || self.kind == Kind::BBox => (Coordinates::Euclidean, 4),
            true => (Coordinates::Xyzw, 4),
            false => (Coordinates::Xyz, 3),
        })
    }

    /// Meshview's colours for the whole of the front and of the back.
    pub(super) fn whole_colours(&self, t: &mut Text<'_>) -> Result<[Option<[f32; 4]>; 2]> {
        let mut colour = |name, place| {
            (self.count_after(b'C') > place).then(|| t.floats(name, &super::text::RGBA)).transpose()
        };
        Ok([colour("colour", 0)?, colour("back colour", 1)?])
    }
}

/// The error for a word that stands where an object should.
pub(super) fn unknown(t: &Text<'_>) -> Error {
    let word = t.word();
    let (start, end) = word.split_at(word.len().saturating_sub(4));
    let spellings = [[start, &end.to_ascii_uppercase()].concat(), word.to_ascii_uppercase()];
    match spellings
        .iter()
        .filter_map(|word| Keyword::find(word))
        .find(|meant| meant.flaw().is_none())
    {
        Some(meant) => {
            t.fault(format!("{} is no keyword: case matters, so write {}", t.found(), meant.text()))
        }
        None => t.expected("a keyword such as MESH, OFF or LIST"),
    }
}
