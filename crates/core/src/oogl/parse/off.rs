//! OFF, and the dialects that other programs write.

use super::faces::{self, Style};
use super::text::{Encoding, Text};
use super::vertex_list::{self, Columns};
use super::{Context, Keyword, number};
use crate::Result;
use crate::oogl::{Coordinates, Faces, Geometry, Off, Vertices};

/// All that is needed to read the data after the counts.
#[derive(Clone, Copy)]
struct Plan {
    columns: Columns,
    style: Style,
    vertices: u32,
    faces: u32,
    cells: u32,
}

impl Plan {
    fn read(&self, t: &mut Text<'_>) -> Result<(Vertices, Faces)> {
        let vertices = vertex_list::read(t, self.columns, self.vertices)?;
        let faces = faces::read(t, self.style, self.faces, self.vertices)?;
        faces::read(t, Style::Cell, self.cells, self.faces)?;
        Ok((vertices, faces))
    }

    /// Whether the data can be read this way, with none left over.
    fn fits(&self, t: &Text<'_>) -> bool {
        let mut t = t.quiet();
        self.read(&mut t).is_ok() && {
            let was_binary = t.is_binary();
            t.resume_text();
            if was_binary { t.peek().is_none() } else { !t.is_at_number() }
        }
    }

    /// Whether the vertices have a line each, with other columns than the keyword says.
    fn by_columns(&self, t: &Text<'_>, promises_colour: bool) -> Option<Self> {
        let (on_line, promised) = (t.columns(), self.columns);
        if self.vertices == 0 || on_line == promised.len() || promised.has_back_colour {
            return None;
        }
        let extra = on_line.checked_sub(promised.position)?;
        let texture = if matches!(extra, 2 | 5 | 6 | 8 | 9) { promised.texture } else { 0 };
        let (has_normal, colour) = match extra - texture {
            0 => (false, 0),
            3 if promised.has_normal && (!promises_colour || has_unit_normal(t, promised)) => {
                (true, 0)
            }
            len @ (3 | 4) => (false, len),
            len @ (6 | 7) => (true, len - 3),
            _ => return None,
        };
        let mut lines = t.quiet();
        (0..self.vertices).all(|_| lines.skip_line(on_line + 1) == on_line).then_some(())?;
        let plan = Self { columns: Columns { has_normal, colour, texture, ..promised }, ..*self };
        (plan.fits(t) || !self.fits(t)).then_some(plan)
    }
}

fn has_unit_normal(t: &Text<'_>, columns: Columns) -> bool {
    let mut row = vec![0.0; columns.position + 3];
    let is_read = t.quiet().fill("", &[""], &mut row).is_ok();
    let square: f32 = row[columns.position..].iter().map(|value| value * value).sum();
    is_read && (square - 1.0).abs() < 0.01
}

/// Whether the counts only make sense with their low byte first.
fn is_little_endian(t: &Text<'_>, columns: Columns) -> bool {
    let could_fit = |encoding| {
        let mut t = t.quiet();
        t.encoding = encoding;
        let (vertices, faces) = (u64::from(t.count("").ok()?), u64::from(t.count("").ok()?));
        (4 * (1 + vertices * columns.len() as u64 + 2 * faces) <= t.rest().len() as u64)
            .then_some(())
    };
    could_fit(Encoding::BigEndian).is_none() && could_fit(Encoding::LittleEndian).is_some()
}

fn read_counts(t: &mut Text<'_>, mut columns: Columns, style: Style) -> Result<Plan> {
    let is_text = !t.is_binary();
    let is_polytope = is_text && columns.coordinates == Coordinates::Xyzw && t.columns() == 4;
    let (vertices, faces) = (t.count("vertex count")?, t.count("face count")?);
    let lacks_edges =
        is_text && !t.line_has_number() && (!t.is_at_number() || t.columns() >= columns.position);
    if !lacks_edges {
        t.integer("edge count")?;
    }
    let mut cells = 0;
    if is_polytope && number::integer(t.rest()).is_some() {
        cells = t.count("cell count")?;
        columns.coordinates = Coordinates::Euclidean;
    }
    Ok(Plan { columns, style, vertices, faces, cells })
}

/// Whether the numbers ahead, which have no keyword, are an OFF and can hardly be anything else.
pub(super) fn is_bare(t: &Text<'_>) -> bool {
    let (mut t, columns) = (t.quiet(), Columns::positions((Coordinates::Xyz, 3)));
    t.columns() == 3
        && read_counts(&mut t, columns, Style::Off)
            .is_ok_and(|plan| plan.vertices >= 2 && plan.faces > 0 && plan.fits(&t))
}

pub(super) fn read(
    t: &mut Text<'_>,
    cx: &mut Context,
    keyword: Option<&Keyword<'_>>,
) -> Result<Geometry> {
    let mut off = Off::default();
    let (mut columns, mut style) = (Columns::positions((Coordinates::Xyz, 3)), Style::Off);
    if let Some(keyword) = keyword {
        keyword.take(t)?;
        off.keyword = keyword.text();
        columns = Columns::lettered(keyword, keyword.position(t)?);
        columns.texture = if keyword.has_texture() { 2 } else { 0 };
        if keyword.count(b'D') + keyword.count_after(b'D') > 1 {
            style = Style::TwoSided;
        }
        off.is_binary = t.binary_header()?;
        if off.is_binary && keyword.suffix.is_empty() && is_little_endian(t, columns) {
            cx.warn_of_byte_order(t);
        }
        [off.colour, off.back_colour] = keyword.whole_colours(t)?;
    }
    let mut plan = read_counts(t, columns, style)?;
    if t.encoding == Encoding::LittleEndian {
        let bare = Plan { style: Style::Bare, ..plan };
        plan = if bare.fits(t) { bare } else { plan };
    } else if !off.is_binary
        && let Some(other) = plan.by_columns(t, columns.colour > 0)
    {
        let (found, promised) = (other.columns.len(), columns.len());
        cx.warn(t.offset(), || {
            format!("vertices have {found} numbers where the keyword says {promised}, and are read by their columns")
        });
        plan = other;
    }
    (off.vertices, off.faces) = plan.read(t)?;
    for colours in [&mut off.vertices.colours, &mut off.vertices.back_colours] {
        if colours.iter().any(|&value| value > 1.0) {
            let stored = plan.columns.colour;
            let values = colours.chunks_exact_mut(4).flat_map(|colour| &mut colour[..stored]);
            values.for_each(|value| *value /= 255.0);
        }
    }
    Ok(Geometry::Off(Box::new(off)))
}
