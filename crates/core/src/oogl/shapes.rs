//! The objects that are drawn.

use std::ops::Range;

use super::Vertices;
use super::vertices::Places;
use crate::Span;

/// A grid of vertices, in which (u, v) has the index `v * nu + u`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// The keyword as written, such as `CNuMESH`.
    pub keyword: String,
    /// Whether the data is BINARY.
    pub is_binary: bool,
    /// Vertices along u: 1 or more.
    pub nu: u32,
    /// Vertices along v: 1 or more.
    pub nv: u32,
    /// Whether the last column joins the first.
    pub wraps_u: bool,
    /// Whether the last row joins the first.
    pub wraps_v: bool,
    /// Whether only z is stored, x and y being u and v.
    pub is_height_field: bool,
    /// One RGBA for the whole, in Meshview's dialect.
    pub colour: Option<[f32; 4]>,
    /// One RGBA for the whole of the back, in Meshview's dialect.
    pub back_colour: Option<[f32; 4]>,
    /// The vertices.
    pub vertices: Vertices,
}

impl Mesh {
    /// The quadrilaterals along u and along v. A single row or column has none.
    pub fn face_grid(&self) -> [u32; 2] {
        if self.nu < 2 || self.nv < 2 {
            return [0, 0];
        }
        [self.nu - u32::from(!self.wraps_u), self.nv - u32::from(!self.wraps_v)]
    }

    /// The number of quadrilaterals.
    pub fn face_count(&self) -> usize {
        self.face_grid().iter().map(|&count| count as usize).product()
    }

    /// The vertices of the quadrilateral whose first corner is (u, v), counter-clockwise.
    pub fn quad(&self, u: u32, v: u32) -> [u32; 4] {
        let (next_u, next_v) = ((u + 1) % self.nu, (v + 1) % self.nv);
        [(u, v), (next_u, v), (next_u, next_v), (u, next_v)].map(|(u, v)| v * self.nu + u)
    }
}

/// The colour of an OFF's face or a SKEL's polyline.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum FaceColour {
    /// None is given. Among coloured faces that means grey; a polyline keeps the one before.
    #[default]
    None,
    /// Red, green, blue and alpha, in 0…1. A face without alpha has 170/255, a polyline 1.
    Rgba([f32; 4]),
    /// An entry in the colour map.
    Indexed(u8),
}

/// Lists of vertex indices, all in range: an OFF's faces or a SKEL's polylines.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Faces {
    /// One for each face, or empty if no face has a colour.
    pub colours: Vec<FaceColour>,
    /// The same for the back, in Meshview's dialect.
    pub back_colours: Vec<FaceColour>,
    pub(super) indices: Vec<u32>,
    /// Where each face ends in `indices`.
    pub(super) ends: Vec<u32>,
    pub(super) places: Places,
}

impl Faces {
    /// The number of faces.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The vertices of one face: one is a point and two a line. Panics if there is no such face.
    pub fn corners(&self, index: usize) -> &[u32] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.indices[start as usize..self.ends[index] as usize]
    }

    /// The vertices of each face.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        (0..self.len()).map(|index| self.corners(index))
    }

    /// The bytes of one face, up to the start of the next. Empty if there is no such face.
    pub fn span(&self, index: usize) -> Span {
        self.places.span(index)
    }

    /// The face that has the byte at `offset`.
    pub fn index_at(&self, offset: u64) -> Option<usize> {
        self.places.index_at(offset)
    }
}

/// Polygons that share vertices. They may be concave.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Off {
    /// The keyword as written, if there is one.
    pub keyword: String,
    /// Whether the data is BINARY.
    pub is_binary: bool,
    /// One RGBA for the whole, in Meshview's dialect.
    pub colour: Option<[f32; 4]>,
    /// One RGBA for the whole of the back, in Meshview's dialect.
    pub back_colour: Option<[f32; 4]>,
    /// The vertices.
    pub vertices: Vertices,
    /// The polygons.
    pub faces: Faces,
}

/// Separate quadrilaterals.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Quad {
    /// Four for each quadrilateral.
    pub vertices: Vertices,
}

/// Separate polylines.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Vect {
    /// Positions only.
    pub vertices: Vertices,
    /// The polylines.
    pub polylines: Vec<Polyline>,
    /// RGBA, in the order in which the polylines use them.
    pub colours: Vec<[f32; 4]>,
}

/// One line of a [`Vect`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Polyline {
    /// Its vertices: one is a point.
    pub vertices: Range<u32>,
    /// Its colours: one for each vertex, one for all, or none to keep the last colour used.
    pub colours: Range<u32>,
    /// Whether the last vertex joins the first.
    pub is_closed: bool,
}

/// Polylines that share vertices.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Skel {
    /// The vertices.
    pub vertices: Vertices,
    /// The polylines.
    pub polylines: Faces,
}

/// Bézier patches.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Bezier {
    /// The patches, which need not share a degree.
    pub patches: Vec<Patch>,
}

/// One Bézier patch. Corner data is for (u, v) = (0, 0), (1, 0), (0, 1), (1, 1).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Patch {
    /// Its bytes.
    pub span: Span,
    /// The degrees in u and v, 1 to 12.
    pub degrees: [usize; 2],
    /// 3, or 4 for a rational patch, whose points are already multiplied by w.
    pub dimension: usize,
    /// The control points, u varying fastest.
    pub points: Vec<f32>,
    /// s and t at the corners.
    pub texture: Option<[[f32; 2]; 4]>,
    /// RGBA at the corners.
    pub colours: Option<[[f32; 4]; 4]>,
}

/// The space in which a sphere is round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Space {
    /// Flat.
    Euclidean,
    /// Negatively curved.
    Hyperbolic,
    /// Positively curved.
    Spherical,
}

/// How a texture lies on a sphere, whose poles are on z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mapping {
    /// By longitude and latitude.
    Cylindrical,
    /// By longitude and z.
    Rectangular,
    /// With equal areas.
    Sinusoidal,
    /// From the pole at z = −1.
    Stereographic,
    /// By x and z.
    OneFace,
}

/// A sphere.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sphere {
    /// Its radius.
    pub radius: f32,
    /// Its centre.
    pub centre: [f32; 3],
    /// The space in which it is round.
    pub space: Space,
    /// Its texture coordinates, if it has any.
    pub mapping: Option<Mapping>,
}

/// A wire box.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BBox {
    /// Two opposite corners.
    pub corners: Vertices,
}
