//! The two files that an STB embeds: FVB, its curves, and CTB, the places where it can be staged.

use super::paragraphs::{self, block, blocks, header, paragraph};
use crate::read::{Count, Reader, name_of};
use crate::{Result, Span};

const KINDS: &[&str] =
    &["", "composite", "constant", "transition", "even samples", "timed samples", "Hermite"];
const PARTS: &[&str] = &[
    "curves by name",
    "curves by number",
    "range",
    "progress",
    "adjustment",
    "outside",
    "interpolation",
];

/// A value that changes with time. Its keys are only dissected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Curve {
    /// In words, such as `Hermite`.
    pub kind: &'static str,
    /// The number of values that it passes through.
    pub keys: u32,
    /// Its block.
    pub span: Span,
}

pub(super) fn read_curves(r: &mut Reader<'_>) -> Result<Vec<Curve>> {
    let count = r.record("header", |r| header(r, b"FVB\0"))?;
    blocks(r, "curves", count, |r| {
        let (mut kind, mut keys) = (0, 0);
        let span = block(r, "curves", &mut |r| {
            kind = r.u16("kind")?;
            r.means(|| name_of(KINDS, kind.into()));
            paragraphs::name(r)?;
            r.run("paragraphs", move |r| read_part(r, kind), |count| keys = keys.max(count))
        })?;
        let kind = name_of(KINDS, kind.into());
        r.means(|| kind);
        Ok(Curve { kind, keys, span })
    })
}

fn title(part: u32) -> String {
    match part {
        0 => "end",
        1 => "data",
        _ => name_of(PARTS, part.wrapping_sub(0x10) as usize),
    }
    .into()
}

/// Gives the number of keys that the paragraph holds.
fn read_part(r: &mut Reader<'_>, kind: u16) -> Result<u32> {
    let mut keys = 0;
    paragraph(r, title, &mut |r, part| {
        match part {
            1 => keys = read_data(r, kind)?,
            0x10 => {
                let count = r.u32("count")?.into();
                let name = |r: &mut Reader<'_>| {
                    let len = (r.u32("name_length")? as usize).min(r.rest().len());
                    r.padded_str("name", len.next_multiple_of(4)).map(drop)
                };
                r.run_while("curves", |_, read| read < count, name, drop)?;
            }
            0x11 => {
                let count = r.count("count", Reader::u32)?;
                list(r, "curves", count, &["curve"], true)?;
            }
            0x12 => floats(r, &["start_seconds", "end_seconds"])?,
            0x13 => _ = r.u32("progress")?,
            0x14 => _ = r.u32("adjustment")?,
            0x15 => {
                for name in ["before", "after"] {
                    let way = r.u16(name)?;
                    r.means(|| name_of(&["go on", "repeat", "turn back", "hold"], way.into()));
                }
            }
            0x16 => {
                let way = r.u32("interpolation")?;
                r.means(|| name_of(&["steps", "linear", "plateau", "B-spline"], way as usize));
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(keys)
}

fn floats(r: &mut Reader<'_>, names: &[&'static str]) -> Result<()> {
    names.iter().try_for_each(|name| r.f32(name).map(drop))
}

/// Records of one word for each of `fields`.
fn list(
    r: &mut Reader<'_>,
    name: &'static str,
    count: Count,
    fields: &'static [&'static str],
    is_whole: bool,
) -> Result<u32> {
    let item = move |r: &mut Reader<'_>| match is_whole {
        true => r.u32(fields[0]).map(drop),
        false => floats(r, fields),
    };
    let stride = 4 * fields.len();
    count.items(r, stride, |r| r.list(name, count.value, stride, item))?;
    Ok(count.value as u32)
}

fn read_data(r: &mut Reader<'_>, kind: u16) -> Result<u32> {
    let fields: &[_] = match kind {
        1 => {
            let operations =
                ["", "raw", "index", "parameter", "add", "subtract", "multiply", "divide"];
            let operation = r.u32("operation")?;
            r.means(|| name_of(&operations, operation as usize));
            return match operation {
                ..3 => r.u32("operand").map(|_| 0),
                _ => r.f32("operand").map(|_| 0),
            };
        }
        2 => return floats(r, &["value"]).map(|()| 1),
        3 => return floats(r, &["value_before", "value_after"]).map(|()| 2),
        4 => r.f32("interval_seconds").map(|_| &["value"])?,
        5 => &["seconds", "value"],
        6 => {
            let mut count = r.count("key_size_and_count", Reader::u32)?;
            let words = count.value >> 28;
            count.value &= 0xfff_ffff;
            r.means(|| format!("{} keys of {words} numbers", count.value));
            let fields: &[_] = match words {
                3 => &["seconds", "value", "slope"],
                4 => &["seconds", "value", "slope_in", "slope_out"],
                _ => bail!(malformed, count.at, "a Hermite key has 3 or 4 numbers, not {words}"),
            };
            return list(r, "keys", count, fields, false);
        }
        _ => return Ok(0),
    };
    let count = r.count("key_count", Reader::u32)?;
    list(r, "keys", count, fields, false)
}

pub(super) fn read_places(r: &mut Reader<'_>) -> Result<()> {
    let count = r.record("header", |r| header(r, b"CTB\0"))?;
    let place = |r: &mut Reader<'_>| {
        block(r, "places", &mut |r| {
            let scheme = r.u16("scheme")?;
            paragraphs::name(r)?;
            if scheme == 1 {
                r.floats::<3>("translation")?;
                r.f32("turn_in_degrees")?;
            }
            Ok(())
        })
    };
    blocks(r, "places", count, place).map(drop)
}
