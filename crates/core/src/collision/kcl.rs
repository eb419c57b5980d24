//! KCL: triangles stored as prisms, each a corner, four normals and a height.

use super::octree::Octree;
use crate::error::warn;
use crate::read::{Pointer, Reader};
use crate::{Result, Span, Warning};

const VECTOR_SIZE: u64 = 12;
pub(super) const PRISM_SIZE: u64 = 16;

/// A KCL file's triangles.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Kcl {
    /// In the file's order. The octree numbers them from 1.
    pub prisms: Vec<Prism>,
    /// What is odd about the file.
    pub warnings: Vec<Warning>,
}

/// One triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prism {
    /// `None` if it is degenerate, as a few are in the games' own files, or if an index is out of
    /// range, which gives a warning.
    pub corners: Option<[[f32; 3]; 3]>,
    /// An index into [`Plc::records`](super::Plc::records), or in Galaxy a row of the `.pa` file.
    pub attribute: u16,
    /// Its record.
    pub span: Span,
}

impl Kcl {
    /// Reads a whole file, except its octree.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        read(&mut Reader::new(bytes))
    }
}

/// Where the positions, the normals, the prisms and the octree start.
fn read_header(r: &mut Reader<'_>) -> Result<([Pointer; 4], Octree)> {
    let positions = r.pointer("positions")?;
    if matches!(positions.target, 0x3800_0000 | 0x3c00_0000) {
        bail!(unsupported, 0, "this KCL is little-endian, as on Nintendo's other consoles");
    }
    let normals = r.pointer("normals")?;
    let prisms = r.pointer_from(PRISM_SIZE, "prisms")?;
    r.means(|| "16 bytes before the first, since prisms are numbered from 1");
    let tree = r.pointer("octree")?;
    r.f32("thickness")?;
    r.floats::<3>("least_corner")?;
    let masks = r.record("masks", |r| Ok([mask(r, "x")?, mask(r, "y")?, mask(r, "z")?]))?;
    let shift = r.u32("cube_shift")?;
    r.means(|| format!("a root cube is {} wide", 1_u64 << shift.min(32)));
    r.u32("y_shift")?;
    r.u32("z_shift")?;
    let cubes = |mask: u32| u64::from((!mask).checked_shr(shift).unwrap_or(0)) + 1;
    let roots = masks.into_iter().map(cubes).fold(1, u64::saturating_mul);
    Ok(([positions, normals, prisms, tree], Octree { roots, prisms: prisms.target }))
}

fn mask(r: &mut Reader<'_>, name: &'static str) -> Result<u32> {
    let mask = r.u32(name)?;
    r.means(|| format!("{} wide", u64::from(!mask) + 1));
    Ok(mask)
}

pub(crate) fn read(r: &mut Reader<'_>) -> Result<Kcl> {
    let r = &mut r.big_endian_shift_jis();
    let (starts, octree) = r.record("header", read_header)?;
    // No counts are stored: each table ends where the next begins.
    let (mut least, end) = (r.offset(), r.extent().end());
    for start in starts {
        start.check(Span::between(least, end))?;
        least = start.target;
    }
    let [positions, normals, prisms, tree] = starts.map(|start| start.target);
    let vectors = |name, start, end| {
        let span = Span::between(start, end);
        r.within(span).array(name, span.len / VECTOR_SIZE, 12, move |r| r.floats::<3>(name))
    };
    let tables = [vectors("positions", positions, normals)?, vectors("normals", normals, prisms)?];
    let span = Span::between(prisms, tree);
    let stored = r.within(span).array("prisms", span.len / PRISM_SIZE, 16, move |r| {
        let (start, height, mut indices) = (r.offset(), r.f32("height")?, [0; 5]);
        let names = ["position", "face_normal", "edge_normal_1", "edge_normal_2", "edge_normal_3"];
        for (place, name) in names.into_iter().enumerate() {
            indices[place] = r.u16(name)?;
            let table = if place == 0 { positions..normals } else { normals..prisms };
            let target = table.start + u64::from(indices[place]) * VECTOR_SIZE;
            r.leads_to(Some(target).filter(|target| table.contains(target)));
        }
        Ok((height, indices, r.u16("attribute")?, r.since(start)))
    })?;
    octree.defer(r, Span::between(tree, end));
    r.claim_padding(r.extent());

    let mut kcl = Kcl { prisms: Vec::with_capacity(stored.len()), warnings: Vec::new() };
    for (height, indices, attribute, span) in stored {
        let (mut vectors, mut is_whole) = ([[0.0; 3]; 5], true);
        for (place, index) in indices.into_iter().enumerate() {
            let table = &tables[place.min(1)];
            match table.get(usize::from(index)) {
                Some(vector) => vectors[place] = vector.map(f64::from),
                None => {
                    warn(&mut kcl.warnings, span.start + 4 + 2 * place as u64, || {
                        let (what, count) = (["position", "normal"][place.min(1)], table.len());
                        format!("a prism is left out: it has {what} {index}, of {count}")
                    });
                    is_whole = false;
                    break;
                }
            }
        }
        let corners = corners(height.into(), vectors).filter(|_| is_whole);
        kcl.prisms.push(Prism { corners, attribute, span });
    }
    Ok(kcl)
}

fn corners(height: f64, [corner, face, e1, e2, e3]: [[f64; 3]; 5]) -> Option<[[f32; 3]; 3]> {
    // Along an edge from the first corner, as far as the plane of the opposite edge.
    let along = |[a, b, c]: [f64; 3], [x, y, z]: [f64; 3]| {
        let edge = [b * z - c * y, c * x - a * z, a * y - b * x];
        let rate = edge[0] * e3[0] + edge[1] * e3[1] + edge[2] * e3[2];
        let length = height / rate;
        // A test for zero alone throws some corners far out of the room.
        (rate.abs() >= 1e-6).then(|| [0, 1, 2].map(|i| (corner[i] + edge[i] * length) as f32))
    };
    let corners = [corner.map(|value| value as f32), along(e2, face)?, along(face, e1)?];
    (height > 0.0 && corners.as_flattened().iter().all(|it| it.is_finite())).then_some(corners)
}
