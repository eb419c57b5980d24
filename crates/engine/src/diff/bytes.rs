//! Files that have no structure: their bytes, or their lines.

use hexcavate_core::{Result, Source, Span, TextEncoding};
use hexcavate_document::outline::counted;

use super::{Found, pairing};

const BLOCK: u64 = 1 << 20;
/// Aligning lines can take time as their square.
const MOST_LINES: usize = 20_000;
const MOST_TEXT: u64 = 8 << 20;
/// More lines than this that differ are only counted.
const MOST_LISTED: usize = 40;

/// Calls `each` with the offset of each byte that differs, as far as both go, until it returns false.
fn each_unequal(sides: [&dyn Source; 2], mut each: impl FnMut(u64) -> bool) -> Result<()> {
    // Unequal sizes settle it, and then only the start is worth a look.
    let [a, b] = sides.map(|it| it.size());
    for start in (0..if a == b { a } else { a.min(b).min(BLOCK) }).step_by(BLOCK as usize) {
        let (a, b) =
            (sides[0].read(Span::new(start, BLOCK))?, sides[1].read(Span::new(start, BLOCK))?);
        if a != b
            && !(start..).zip(a.iter().zip(&*b)).filter(|(_, (a, b))| a != b).all(|it| each(it.0))
        {
            break;
        }
    }
    Ok(())
}

pub(super) fn are_equal(a: &dyn Source, b: &dyn Source) -> Result<bool> {
    let mut is_equal = a.size() == b.size();
    if is_equal {
        each_unequal([a, b], |_| {
            is_equal = false;
            false
        })?;
    }
    Ok(is_equal)
}

pub(super) fn compare(sides: [&dyn Source; 2], found: &mut Found) -> Result<()> {
    let (sizes, mut first, mut count) = (sides.map(|it| it.size()), None, 0);
    each_unequal(sides, |at| {
        (first, count) = (first.or(Some(at)), count + 1);
        sizes[0] == sizes[1]
    })?;
    let at = first.unwrap_or(sizes[0].min(sizes[1]).min(BLOCK));
    let spans = sizes.map(|size| Some(Span::new(at, u64::from(at < size))));
    match count {
        _ if sizes[0] != sizes[1] => found.changed("size", sizes, spans),
        0 => {}
        1 => found.changed(
            &format!("byte {at:#x}"),
            [sides[0].read(Span::new(at, 1))?[0], sides[1].read(Span::new(at, 1))?[0]],
            spans,
        ),
        _ => found.changed(
            "bytes",
            [counted(sizes[0] as usize, "byte"), format!("{count} differ, from {at:#x}")],
            spans,
        ),
    }
    Ok(())
}

/// Each line without its end, and its bytes.
fn lines(source: &dyn Source) -> Result<(Vec<String>, Vec<Span>)> {
    let bytes = source.read_all()?;
    let (encoding, mut at) = (TextEncoding::of(&bytes), 0);
    let narrow = encoding.narrowed(&bytes);
    let spans = narrow.split_inclusive(|&it| it == b'\n').map(|line| {
        let span = Span::new(at, (line.len() * encoding.unit()) as u64);
        at = span.end();
        span
    });
    let spans = Vec::from_iter(spans);
    let text = encoding.decode(&bytes);
    Ok((text.trim_start_matches('\u{feff}').lines().map(String::from).collect(), spans))
}

/// Says whether they were few enough.
pub(super) fn compare_lines(sides: [&dyn Source; 2], found: &mut Found) -> Result<bool> {
    if sides.iter().any(|it| it.size() > MOST_TEXT) {
        return Ok(false);
    }
    let texts = [lines(sides[0])?, lines(sides[1])?];
    if texts.iter().any(|it| it.0.len() > MOST_LINES) {
        return Ok(false);
    }
    let unequal = pairing::unequal([&texts[0].0, &texts[1].0]);
    let span = |side: usize, at: usize| texts[side].1.get(at).copied();
    if unequal.len() > MOST_LISTED {
        let [before, after] = texts.each_ref().map(|it| counted(it.0.len(), "line"));
        let spans = [0, 1].map(|side| span(side, unequal.iter().find_map(|it| it[side])?));
        found.changed("lines", [before, format!("{after}, {} differ", unequal.len())], spans);
        return Ok(true);
    }
    for places in unequal {
        let field = format!("line {}", places[1].or(places[0]).unwrap_or(0) + 1);
        found.add(
            &field,
            [0, 1].map(|side| {
                places[side].map(|at| (texts[side].0[at].as_str().into(), span(side, at)))
            }),
        );
    }
    Ok(true)
}
