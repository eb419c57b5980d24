//! OFF, and the dialects that other programs write.

use super::faces::{self, Style};
use super::text::{Numbers, Text};
use super::vertex_list::{self, Columns};
use super::{Context, Keyword, MOST_DIMENSIONS, number, off_columns};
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
    fn by_columns(&self, t: &Text<'_>) -> Option<Self> {
        let plan = Self { columns: off_columns::infer(t, self.columns, self.vertices)?, ..*self };
        (plan.fits(t) || !self.fits(t)).then_some(plan)
    }
}

/// Whether the counts only make sense with their low byte first.
fn is_little_endian(t: &Text<'_>, columns: Columns) -> bool {
    let could_fit = |encoding| {
        let mut t = t.quiet();
        t.numbers = encoding;
        let (vertices, faces) = (u64::from(t.count("").ok()?), u64::from(t.count("").ok()?));
        (4 * (1 + vertices * columns.len() as u64 + 2 * faces) <= t.rest().len() as u64)
            .then_some(())
    };
    could_fit(Numbers::BigEndian).is_none() && could_fit(Numbers::LittleEndian).is_some()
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

/// The columns of an OFF that has no keyword. Qhull puts the dimension in its place.
fn read_bare_start(t: &mut Text<'_>) -> Columns {
    let mut ahead = t.quiet();
    let dimension =
        ahead.within("", 2..=MOST_DIMENSIONS as u32).map_or(0, |number| number as usize);
    let is_qhull = dimension > 0
        && ahead.is_on_new_line()
        && ahead.skip_line(4) == 3
        && ahead.columns() == dimension
        && t.count("dimension").is_ok();
    Columns::positions(match dimension {
        _ if dimension == 3 || !is_qhull => (Coordinates::Xyz, 3),
        _ => (Coordinates::Euclidean, dimension),
    })
}

/// Whether the first lines, which have no keyword, are like those of an OFF.
pub(super) fn starts_bare(mut t: Text<'_>) -> bool {
    let columns = read_bare_start(&mut t);
    t.columns() == 3
        && [2, 1, 0].iter().all(|&least| t.count("").is_ok_and(|count| count >= least))
        && t.columns() == columns.position
}

/// Whether the numbers ahead, which have no keyword, are an OFF and can hardly be anything else.
pub(super) fn is_bare(t: &Text<'_>) -> bool {
    let mut t = t.quiet();
    let columns = read_bare_start(&mut t);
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
    let mut style = Style::Off;
    let mut columns;
    if let Some(keyword) = keyword {
        if keyword.is_colour_first() {
            cx.warn(t.offset(), || "this keyword is MeshLab's; Geomview has only CNOFF".to_owned());
        }
        keyword.take(t)?;
        off.keyword = keyword.text();
        columns = Columns::lettered(keyword, keyword.position(t)?);
        columns.is_colour_first = keyword.is_colour_first();
        columns.texture = if keyword.has_texture() { 2 } else { 0 };
        if keyword.count(b'D') + keyword.count_after(b'D') > 1 {
            style = Style::TwoSided;
        }
        off.is_binary = t.binary_header()?;
        if off.is_binary && keyword.suffix.is_empty() && is_little_endian(t, columns) {
            cx.warn_of_byte_order(t);
        }
        [off.colour, off.back_colour] = keyword.whole_colours(t)?;
    } else {
        columns = read_bare_start(t);
    }
    let mut plan = read_counts(t, columns, style)?;
    if t.numbers == Numbers::LittleEndian {
        let bare = Plan { style: Style::Bare, ..plan };
        plan = if bare.fits(t) { bare } else { plan };
    } else if !off.is_binary
        && let Some(other) = plan.by_columns(t)
    {
        let (found, promised) = (other.columns.len(), columns.len());
        if found != promised {
            cx.warn(t.offset(), || {
                let unused = match other.columns.spare {
                    0 => String::new(),
                    spare => format!(", leaving {spare} unused"),
                };
                format!(
                    "vertices have {found} numbers where the keyword says {promised}, and are \
                     read by their columns{unused}"
                )
            });
        }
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
