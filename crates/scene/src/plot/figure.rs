//! One object's geometry, and its bytes.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{ByteRange, bulk};

/// Straight alpha.
pub type Colour = [u8; 4];

/// Leaves the colour to the style.
pub const UNSET: Colour = [0; 4];

/// Lists that are per vertex or per face may be empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// The path of the file that holds it, unless that is the opened one. Then it has no spans.
    pub file: Option<String>,
    /// What its faces are called, such as "patch".
    pub face_name: String,
    /// Whether a click means the nearest vertex, rather than the face.
    pub picks_vertices: bool,
    /// Whether it is smooth where no style says.
    pub is_curved: bool,
    /// Whether a fourth coordinate is known to be no divisor.
    pub is_euclidean: bool,
    /// At least 1.
    pub dimension: usize,
    /// What `coordinates` count from, if they are not as the file gives them.
    pub origin: Option<[f64; 3]>,
    #[serde(with = "bulk")]
    pub coordinates: Vec<f32>,
    #[serde(with = "bulk")]
    pub normals: Vec<Vec3>,
    /// Per vertex, for the front and the back.
    #[serde(with = "bulk::sets")]
    pub colours: [Vec<Colour>; 2],
    /// Per vertex. (0, 0) is the bottom left of the picture.
    #[serde(with = "bulk")]
    pub uvs: Vec<Vec2>,
    /// Per face, for the front and the back.
    #[serde(with = "bulk::sets")]
    pub face_colours: [Vec<Colour>; 2],
    /// Stands in for `triangles`.
    pub grid: Option<Grid>,
    /// In the order of their faces.
    #[serde(with = "bulk")]
    pub triangles: Vec<Triangle>,
    /// In the order of their faces.
    #[serde(with = "bulk")]
    pub segments: Vec<Segment>,
    /// Per vertex, in file order.
    #[serde(with = "bulk")]
    pub vertex_spans: Vec<ByteRange>,
    /// Per face, in file order.
    #[serde(with = "bulk")]
    pub face_spans: Vec<ByteRange>,
    pub span: ByteRange,
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Triangle {
    /// Counter-clockwise from the front.
    pub corners: [u32; 3],
    pub face: u32,
    /// Bit `n` is set when the side from corner `n` to the next is an edge, not a diagonal.
    pub sides: u32,
}

/// A line, or a point when both ends are the same.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Segment {
    pub ends: [u32; 2],
    pub face: u32,
}

/// Rows of vertices, with u varying fastest. Both sides are at least 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    pub size: [u32; 2],
    pub wraps: [bool; 2],
}

impl Grid {
    /// The number of steps in u and in v.
    fn steps(self) -> [u32; 2] {
        [0, 1].map(|axis| self.size[axis] - u32::from(!self.wraps[axis] || self.size[axis] == 1))
    }

    pub fn face_count(self) -> usize {
        self.steps().iter().map(|&steps| steps as usize).product()
    }

    /// A step past the end leads back to the start.
    fn vertex(self, u: u32, v: u32) -> u32 {
        let [width, height] = self.size;
        (if v == height { 0 } else { v }) * width + if u == width { 0 } else { u }
    }

    /// Each face is cut from (u + 1, v) to (u, v + 1), as Geomview cuts it.
    pub fn triangle(self, index: usize) -> Triangle {
        let (face, across) = (index as u32 / 2, self.steps()[0]);
        let (u, v) = (face % across, face / across);
        let (east, north) = (self.vertex(u + 1, v), self.vertex(u, v + 1));
        let corners = match index % 2 {
            0 => [self.vertex(u, v), east, north],
            _ => [self.vertex(u + 1, v + 1), north, east],
        };
        Triangle { corners, face, sides: 0b101 }
    }

    pub fn lines(self) -> impl Iterator<Item = [u32; 2]> {
        let ([width, height], [across, up]) = (self.size, self.steps());
        let toward = move |[columns, rows]: [u32; 2], [du, dv]: [u32; 2]| {
            (0..rows).flat_map(move |v| {
                (0..columns).map(move |u| [self.vertex(u, v), self.vertex(u + du, v + dv)])
            })
        };
        toward([across, height], [1, 0]).chain(toward([width, up], [0, 1]))
    }
}

/// A coordinate as the file gives it, without the digits that the sum makes up.
pub fn in_file(origin: f64, offset: f32) -> f64 {
    let sum = origin + offset.to_string().parse().unwrap_or(0.0);
    format!("{sum:.14e}").parse().unwrap_or(sum)
}

impl Figure {
    pub fn vertex_count(&self) -> usize {
        self.coordinates.len() / self.dimension
    }

    pub fn numbers(&self, vertex: usize) -> &[f32] {
        &self.coordinates[vertex * self.dimension..][..self.dimension]
    }

    /// The colour that it gives a side of a corner. Smooth shading prefers the vertex's to the face's.
    pub fn colour(
        &self,
        side: usize,
        vertex: u32,
        face: Option<u32>,
        is_smooth: bool,
    ) -> Option<Colour> {
        let get = |list: &[Colour], at| list.get(at as usize).copied().filter(|&it| it != UNSET);
        let of_vertex = get(&self.colours[side], vertex);
        let of_face = face.and_then(|face| get(&self.face_colours[side], face));
        if is_smooth { of_vertex.or(of_face) } else { of_face.or(of_vertex) }
    }

    pub fn triangle_count(&self) -> usize {
        self.grid.map_or(self.triangles.len(), |grid| 2 * grid.face_count())
    }

    pub fn triangle(&self, index: usize) -> Triangle {
        self.grid.map_or_else(|| self.triangles[index], |grid| grid.triangle(index))
    }

    pub fn all_triangles(&self) -> impl Iterator<Item = Triangle> {
        (0..self.triangle_count()).map(|index| self.triangle(index))
    }

    /// The triangles and the segments of a run of faces.
    pub fn parts_of(&self, faces: Range<u32>) -> [Range<usize>; 2] {
        let triangle = |face: u32| match self.grid {
            Some(_) => (2 * face as usize).min(self.triangle_count()),
            None => self.triangles.partition_point(|it| it.face < face),
        };
        let segment = |face| self.segments.partition_point(|it| it.face < face);
        [triangle(faces.start)..triangle(faces.end), segment(faces.start)..segment(faces.end)]
    }

    /// The corners of the triangles and segments of a run of faces, with repeats.
    pub fn corners_of(&self, faces: Range<u32>) -> impl Iterator<Item = u32> {
        let [triangles, segments] = self.parts_of(faces);
        let ends = self.segments[segments].iter().flat_map(|segment| segment.ends);
        triangles.flat_map(|index| self.triangle(index).corners).chain(ends)
    }

    /// Each edge of a face once, and no diagonals.
    pub fn edges(&self) -> Vec<[u32; 2]> {
        if let Some(grid) = self.grid.filter(|grid| grid.face_count() > 0) {
            return grid.lines().collect();
        }
        let sides = self.triangles.iter().flat_map(|&Triangle { corners, sides, .. }| {
            let ends = (0..3).filter(move |n| sides >> n & 1 != 0);
            ends.map(move |n| (corners[n], corners[(n + 1) % 3]))
        });
        let mut edges: Vec<_> = sides.map(|(a, b)| [a.min(b), a.max(b)]).collect();
        edges.sort_unstable();
        edges.dedup();
        edges
    }

    /// Whether every fourth coordinate is well above zero.
    pub(super) fn has_safe_divisors(&self) -> bool {
        let divisors = || self.coordinates.chunks_exact(self.dimension).map(|numbers| numbers[3]);
        let least = 1e-4 * divisors().fold(0.0, f32::max);
        !self.is_euclidean && divisors().all(|divisor| divisor > least)
    }
}
