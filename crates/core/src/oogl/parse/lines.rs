//! VECT, SKEL and BBOX.

use super::faces::{self, Style};
use super::text::{RGBA, Text};
use super::vertex_list::{self, Columns};
use super::{Context, Keyword};
use crate::oogl::{BBox, Geometry, Polyline, Skel, Vect};
use crate::{Error, Result};

pub(super) fn vect(t: &mut Text<'_>, cx: &mut Context, keyword: &Keyword<'_>) -> Result<Geometry> {
    keyword.take(t)?;
    let columns = Columns::positions(keyword.position(t)?);
    t.binary_header()?;
    let line_count = t.count("polyline count")?;
    let (vertex_count, colour_count) = (t.count("vertex count")?, t.count("colour count")?);
    let lengths = counts(t, "vertex counts", line_count, vertex_count, |length| length != 0)?;
    let start = t.offset();
    let colour_counts = counts(t, "colour counts", line_count, colour_count, |count| count >= 0)?;

    let (mut vertex, mut colour, mut is_odd) = (0, 0, false);
    let polylines = lengths.iter().zip(colour_counts).map(|(&length, colours)| {
        let (len, stored) = (length.unsigned_abs() as u32, colours as u32);
        let used = if stored >= len { len } else { stored.min(1) };
        is_odd |= used != stored;
        let (vertices, colours) = (vertex..vertex + len, colour..colour + used);
        (vertex, colour) = (vertex + len, colour + stored);
        Polyline { vertices, colours, is_closed: length < 0 }
    });
    let mut vect = Vect { polylines: polylines.collect(), ..Vect::default() };
    if is_odd {
        cx.warn(start, || {
            "a polyline should have no colour, one, or one for each vertex; the spare ones are left out".to_owned()
        });
    }
    vect.vertices = vertex_list::read(t, columns, vertex_count)?;
    t.counted("colours", colour_count, &mut vect.colours, |t, colours| {
        t.floats("colours", &RGBA).map(|colour| colours.push(colour))
    })?;
    Ok(Geometry::Vect(Box::new(vect)))
}

/// One count for each polyline. Without their signs they add up to `total`.
fn counts(
    t: &mut Text<'_>,
    name: &'static str,
    lines: u32,
    total: u32,
    is_allowed: fn(i64) -> bool,
) -> Result<Vec<i64>> {
    let (start, mut counts) = (t.offset(), Vec::new());
    t.counted(name, lines, &mut counts, move |t, counts: &mut Vec<i64>| {
        let (start, count) = (t.offset(), t.short(name)?);
        counts.push(count);
        match is_allowed(count) {
            true => Ok(()),
            false => Err(Error::malformed(start, format!("one of the {name} is {count}"))),
        }
    })?;
    let sum = counts.iter().fold(0_u64, |sum, count| sum.saturating_add(count.unsigned_abs()));
    if sum != total.into() {
        bail!(malformed, start, "the {name} add up to {sum}, but the header promises {total}");
    }
    Ok(counts)
}

pub(super) fn skel(t: &mut Text<'_>, keyword: &Keyword<'_>) -> Result<Geometry> {
    keyword.take(t)?;
    let columns = Columns::lettered(keyword, keyword.position(t)?);
    t.binary_header()?;
    let (vertex_count, line_count) = (t.count("vertex count")?, t.count("polyline count")?);
    let vertices = vertex_list::read(t, columns, vertex_count)?;
    let polylines = faces::read(t, Style::Skel, line_count, vertex_count)?;
    Ok(Geometry::Skel(Box::new(Skel { vertices, polylines })))
}

pub(super) fn bbox(t: &mut Text<'_>, keyword: &Keyword<'_>) -> Result<Geometry> {
    keyword.take(t)?;
    let columns = Columns::positions(keyword.position(t)?);
    Ok(Geometry::BBox(Box::new(BBox { corners: vertex_list::read(t, columns, 2)? })))
}
