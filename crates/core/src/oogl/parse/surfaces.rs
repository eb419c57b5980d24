//! QUAD, Bézier patches and SPHERE.

use super::text::{RGBA, STR, Text, XYZW};
use super::vertex_list::{self, Attempt, Columns, UNCOUNTED};
use super::{Keyword, Kind};
use crate::Result;
use crate::oogl::{Bezier, Geometry, Mapping, Patch, Quad, Space, Sphere};

pub(super) fn quad(t: &mut Text<'_>, keyword: &Keyword<'_>) -> Result<Geometry> {
    keyword.take(t)?;
    let columns = Columns::lettered(keyword, keyword.position(t)?);
    let vertices = if t.binary_header()? {
        let count = t.within("quadrilateral count", 1..=10_000_000)?;
        vertex_list::read(t, columns, 4 * count)?
    } else {
        Attempt::new(t, columns, UNCOUNTED).commit(t)?
    };
    match vertices.len() {
        0 => Err(t.not_a_number("the first vertex")),
        count if count % 4 > 0 && t.has_run_out() => {
            Err(t.fault(format!("the vertices come to {count}, and each quadrilateral needs four")))
        }
        count if count % 4 > 0 => Err(t.not_a_number("x")),
        _ => Ok(Geometry::Quad(Box::new(Quad { vertices }))),
    }
}

#[derive(Clone, Copy)]
struct PatchFormat {
    degrees: [usize; 2],
    dimension: usize,
    has_texture: bool,
    has_colours: bool,
}

impl PatchFormat {
    fn read(t: &mut Text<'_>, keyword: &Keyword<'_>) -> Result<Self> {
        let digits = keyword.suffix.strip_suffix(b"_ST").unwrap_or(keyword.suffix);
        let spelt = match (keyword.stem, digits) {
            ("BBP", []) => Some([3, 3, 3]),
            ("BEZ", []) => None,
            ("BEZ", &[u @ b'1'..=b'9', v @ b'1'..=b'9', dimension @ (b'3' | b'4')]) => {
                Some([u, v, dimension].map(|digit| u32::from(digit - b'0')))
            }
            _ => {
                let rule =
                    "BEZ takes two degrees from 1 to 9 and a dimension of 3 or 4, as in BEZ333";
                return Err(t.fault(format!("{} is no keyword: {rule}", keyword.text())));
            }
        };
        keyword.take(t)?;
        let [u, v, dimension] = match spelt {
            Some(numbers) => numbers,
            None => [
                t.within("degree in u", 1..=12)?,
                t.within("degree in v", 1..=12)?,
                t.within("dimension", 3..=4)?,
            ],
        }
        .map(|number| number as usize);
        let (has_texture, has_colours) = (keyword.has_texture(), keyword.has(b'C'));
        Ok(Self { degrees: [u, v], dimension, has_texture, has_colours })
    }

    fn point_numbers(self) -> usize {
        (self.degrees[0] + 1) * (self.degrees[1] + 1) * self.dimension
    }

    fn numbers(self) -> usize {
        self.point_numbers()
            + 8 * usize::from(self.has_texture)
            + 16 * usize::from(self.has_colours)
    }

    fn patch(self, t: &mut Text<'_>) -> Result<Patch> {
        let (start, mut points) = (t.offset(), vec![0.0; self.point_numbers()]);
        for (index, point) in points.chunks_exact_mut(self.dimension).enumerate() {
            let (start, row) = (t.offset(), self.degrees[0] + 1);
            t.fill("control point", &XYZW, point)?;
            t.title(start, || format!("(u, v) = ({}, {})", index % row, index / row));
        }
        let texture = self.has_texture.then(|| corners(t, "texture", &STR)).transpose()?;
        let colours = self.has_colours.then(|| corners(t, "colour", &RGBA)).transpose()?;
        let Self { degrees, dimension, .. } = self;
        Ok(Patch { span: t.since(start), degrees, dimension, points, texture, colours })
    }
}

fn corners<const N: usize>(
    t: &mut Text<'_>,
    name: &'static str,
    labels: &[&'static str],
) -> Result<[[f32; N]; 4]> {
    let mut corners = [[0.0; N]; 4];
    corners.iter_mut().try_for_each(|corner| t.fill(name, labels, corner)).map(|()| corners)
}

pub(super) fn bezier(t: &mut Text<'_>) -> Result<Geometry> {
    let mut patches = Vec::new();
    while let Some(keyword) = Keyword::find(t.word()).filter(|next| next.kind == Kind::Bezier) {
        let format = PatchFormat::read(t, &keyword)?;
        // BINARY patches have no count, and go on for as long as there is room for one.
        let is_binary = t.binary_header()?;
        let more = |t: &Text<'_>, found| match is_binary {
            true => found == 0 || t.rest().len() >= 4 * format.numbers(),
            false => t.is_at_number(),
        };
        let len = format.numbers();
        let shortfall = |found| {
            Some(format!("the numbers end in the middle of patch {found}, which needs {len}"))
        };
        t.run("patches", more, shortfall, &mut patches, move |t, patches| {
            t.group("patches", |t| format.patch(t)).map(|patch| patches.push(patch))
        })?;
        t.resume_text();
    }
    if patches.is_empty() {
        return Err(t.not_a_number("the first control point"));
    }
    Ok(Geometry::Bezier(Bezier { patches }))
}

pub(super) const MAPPINGS: [(&str, Mapping); 5] = [
    ("CYLINDRICAL", Mapping::Cylindrical),
    ("RECTANGULAR", Mapping::Rectangular),
    ("SINUSOIDAL", Mapping::Sinusoidal),
    ("STEREOGRAPHIC", Mapping::Stereographic),
    ("ONEFACE", Mapping::OneFace),
];

pub(super) fn sphere(t: &mut Text<'_>, keyword: &Keyword<'_>) -> Result<Geometry> {
    keyword.take(t)?;
    let space = match keyword.prefix.last() {
        Some(b'H') => Space::Hyperbolic,
        Some(b'S') => Space::Spherical,
        _ => Space::Euclidean,
    };
    let mapping = keyword
        .has_texture()
        .then(|| t.choice("mapping", &MAPPINGS).unwrap_or(Mapping::Cylindrical));
    let (radius, centre) = (t.float("radius")?, t.floats("centre", &XYZW)?);
    Ok(Geometry::Sphere(Sphere { radius, centre, space, mapping }))
}
