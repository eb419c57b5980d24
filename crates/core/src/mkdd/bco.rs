//! BCO: a course's collision. Its grid is only dissected.

use crate::collision::Surface;
use crate::read::{Count, Pointer, Reader, Table};
use crate::{Result, Span};

/// A BCO file.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Bco {
    /// In world space.
    pub vertices: Vec<[f32; 3]>,
    /// In the file's order.
    pub triangles: Vec<Triangle>,
}

/// One triangle, counter-clockwise from the front.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Triangle {
    /// Indices into [`Bco::vertices`], which are not checked.
    pub vertices: [u32; 3],
    /// What it does to a kart.
    pub kind: u8,
    /// Which sound and dust it has, among those of its kind.
    pub variant: u8,
    /// Its record.
    pub span: Span,
}

fn meaning(kind: u8) -> (&'static str, Option<Surface>) {
    use Surface::*;
    match kind {
        1 => ("road", None),
        2 | 6 => ("wall", None),
        0x12 => ("wall for karts only", None),
        0xc => ("light off-road", Some(OffRoad)),
        0 | 3 => ("off-road", Some(OffRoad)),
        0x13 => ("heavy off-road", Some(OffRoad)),
        4 => ("ice", Some(Ice)),
        7 | 8 | 0x37 | 0x47 => ("boost", Some(Boost)),
        9 => ("cannon", Some(Exit)),
        0xd => ("pipe", Some(Exit)),
        5 | 0xa => ("out of bounds", Some(Pit)),
        0xe => ("sand, out of bounds", Some(Sand)),
        0x10 => ("quicksand", Some(Sand)),
        0xf => ("waves", Some(Water)),
        0x11 => ("water", Some(Water)),
        _ => ("unknown", None),
    }
}

impl Triangle {
    /// Its kind in words, and what to colour it by unless it is a plain road or wall.
    pub fn meaning(&self) -> (&'static str, Option<Surface>) {
        meaning(self.kind)
    }
}

impl Bco {
    /// Reads a whole file, except its grid.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        read(&mut Reader::new(bytes))
    }
}

/// One whose count is only the gap before the next.
fn between(start: Pointer, end: Pointer, stride: usize) -> Result<Table> {
    let Some(len) = end.target.checked_sub(start.target) else {
        bail!(malformed, end.at, "{} lie before {}", end.name, start.name);
    };
    Ok(Table {
        start,
        count: Count { name: end.name, at: end.at, value: len / stride as u64 },
        stride,
    })
}

fn read_kind(r: &mut Reader<'_>) -> Result<[u8; 2]> {
    let kind = r.u8("kind")?;
    r.means(|| meaning(kind).0);
    Ok([kind, r.u8("variant")?])
}

pub(crate) fn read(r: &mut Reader<'_>) -> Result<Bco> {
    let r = &mut r.big_endian_shift_jis();
    let (count, [lists, triangles, vertices, materials]) = r.record("header", |r| {
        r.magic(b"0003")?;
        r.record("cells", |r| r.u16("x").and(r.u16("z")))?;
        r.record("origin", |r| r.i32("x").and(r.i32("z")))?;
        r.record("cell_size", |r| r.i32("x").and(r.i32("z")))?;
        let count = r.count("material_count", Reader::u16)?;
        r.unused(2)?;
        let mut to = |name| r.pointer(name);
        Ok((count, [to("cell_lists")?, to("triangles")?, to("vertices")?, to("materials")?]))
    })?;
    let grid = between(Pointer { name: "grid", target: r.offset(), ..lists }, lists, 8)?;
    let lists = between(lists, triangles, 2)?;
    let triangles = between(triangles, vertices, 0x24)?;
    let vertices = between(vertices, materials, 0xc)?;
    grid.step_over(r, move |r| {
        r.u8("triangle_count")?;
        r.unused(1)?;
        let quarters = r.u16("first_quarter")?;
        r.leads_to(grid.place_of(quarters.into()).filter(|_| quarters != 0));
        let first = r.u32("first_in_list")?;
        r.leads_to(lists.place_of(first.into()));
        Ok(())
    })?;
    lists.step_over(r, move |r| triangles.index(r, "triangle").map(drop))?;
    let triangles = triangles.records(r, move |r| {
        let mut corner =
            |name| r.u32(name).inspect(|&index| r.leads_to(vertices.place_of(index.into())));
        let vertices = [corner("vertex_1")?, corner("vertex_2")?, corner("vertex_3")?];
        r.f32("plane")?;
        r.record("normal", |r| r.i16("x").and(r.i16("y")).and(r.i16("z")))?;
        let [kind, variant] = read_kind(r)?;
        r.u8("outermost_corners")?;
        r.u8("camera")?;
        r.list("neighbours", 3, 2, move |r| triangles.index(r, "triangle").map(drop))?;
        for name in ["thickness_and_item", "unknown_0x21", "spiral_and_stagger", "splash"] {
            r.u8(name)?;
        }
        Ok(Triangle { vertices, kind, variant, span: r.extent() })
    })?;
    let vertices = vertices.records(r, |r| r.floats("vertices"))?;
    Table { start: materials, count, stride: 0xc }.step_over(r, |r| {
        read_kind(r)?;
        r.u16("sound")?;
        r.u32("unknown_0x4").and(r.u32("unknown_0x8")).map(drop)
    })?;
    r.claim_padding(r.extent());
    Ok(Bco { vertices, triangles })
}
