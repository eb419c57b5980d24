//! COL: triangles, in a group for each kind of surface.

use crate::collision::Surface;
use crate::limits::Budget;
use crate::read::{Reader, Table};
use crate::{Result, Span};

/// A COL file.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Col {
    /// In the space of the map, or of the object that has it.
    pub vertices: Vec<[f32; 3]>,
    /// In the file's order.
    pub groups: Vec<Group>,
}

/// Triangles that behave alike.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Group {
    /// With 0x8000 it lets the camera through, and with 0x4000 it is in shade.
    pub kind: u16,
    /// In the file's order.
    pub triangles: Vec<Triangle>,
    /// Its record.
    pub span: Span,
}

/// One triangle, counter-clockwise from the front.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Triangle {
    /// Indices into [`Col::vertices`], which are not checked.
    pub vertices: [u16; 3],
    /// Its record.
    pub span: Span,
}

fn meaning(kind: u16) -> (&'static str, Option<Surface>) {
    use Surface::*;
    match kind & 0x3fff {
        0 => ("plain", None),
        4 => ("wet", None),
        5 => ("no wall jump", None),
        6 => ("no ledge grab", None),
        7 => ("bouncy", Some(Boost)),
        0x100 | 0x104 | 0x105 => ("water", Some(Water)),
        0x102 => ("sea", Some(Water)),
        0x101 | 0x103 => ("harmful water", Some(Harmful)),
        0x106 => ("underground passage", None),
        0x107 => ("a ground pound goes through", None),
        0x109 => ("indoors", None),
        0x10a => ("fence", Some(Climbable)),
        0x200..=0x203 => ("warp", Some(Exit)),
        0x400 => ("lets Mario through", Some(PassThrough)),
        0x401 => ("lets water through", None),
        0x402 => ("lets enemies through", None),
        0x600 => ("out of bounds", Some(Pit)),
        0x701 => ("sand", Some(Sand)),
        0x800 => ("death", Some(Pit)),
        _ => ("unknown", None),
    }
}

impl Group {
    /// Its kind in words, and what to colour it by unless it is plain.
    pub fn meaning(&self) -> (&'static str, Option<Surface>) {
        meaning(self.kind)
    }
}

impl Col {
    /// Reads a whole file.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        read(&mut Reader::new(bytes))
    }
}

/// Other games have the suffix too. One of the two tables follows the header.
pub(crate) fn sniff(head: &[u8]) -> bool {
    [4..8, 12..16].into_iter().any(|offset| head.get(offset) == Some(&[0, 0, 0, 16]))
}

pub(crate) fn read(r: &mut Reader<'_>) -> Result<Col> {
    let r = &mut r.big_endian_shift_jis();
    let (vertices, groups) = r.record("header", |r| {
        let vertices = Table::count_then_offset(r, ["vertex_count", "vertices"], 0xc)?;
        Ok((vertices, Table::count_then_offset(r, ["group_count", "groups"], 0x18)?))
    })?;
    let mut col = Col { vertices: vertices.records(r, |r| r.floats("vertices"))?, groups: vec![] };
    let heads = groups.records(r, |r| {
        let kind = r.u16("kind")?;
        r.means(|| format!("{kind:#x}, {}", meaning(kind).0));
        let count = r.count("triangle_count", Reader::u16)?;
        r.u16("flags")?;
        r.flags(&["has parameters"]);
        r.unused(2)?;
        let mut to = |name, stride| Ok(Table { start: r.pointer(name)?, count, stride });
        let tables: Result<_> = (|| {
            Ok([to("triangles", 6)?, to("footsteps", 1)?, to("spares", 1)?, to("parameters", 2)?])
        })();
        Ok((kind, tables?, r.extent()))
    })?;
    let mut budget = Budget::for_input(r.extent().len);
    for (index, (kind, [triangles, sounds, spares, parameters], span)) in (0..).zip(heads) {
        budget.spend(6 * triangles.count.value, span.start)?;
        let triangles = r.record("group", |r| {
            let triangles = triangles.records(r, move |r| {
                let mut corner = |name| vertices.index(r, name);
                let vertices = [corner("vertex_1")?, corner("vertex_2")?, corner("vertex_3")?];
                Ok(Triangle { vertices, span: r.extent() })
            })?;
            let stored = |table: Table| table.start.unless_null().map(|_| table);
            for table in [sounds, spares].into_iter().filter_map(stored) {
                table.step_over(r, |r| r.u8("code").map(drop))?;
            }
            let read_all = |table: Table| table.step_over(r, |r| r.i16("parameter").map(drop));
            stored(parameters).map_or(Ok(()), read_all).map(|()| triangles)
        })?;
        r.trace.amend(|field| field.index = Some(index));
        col.groups.push(Group { kind, triangles, span });
    }
    r.claim_padding(r.extent());
    Ok(col)
}
