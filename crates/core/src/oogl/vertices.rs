//! Vertex arrays, and where in the file each vertex stands.

use crate::Span;

/// What the numbers of a position mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Coordinates {
    /// x y z.
    #[default]
    Xyz,
    /// x y z w: homogeneous 3-D or true 4-D. The file does not say which.
    Xyzw,
    /// Euclidean coordinates, however many: `n`, and the dialects whose `4` is known to be so.
    Euclidean,
    /// A divisor, then Euclidean coordinates: `4` with `n`.
    DivisorFirst,
}

/// Vertices as flat arrays. An array that the file does not have is empty.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Vertices {
    /// What the numbers of a position mean.
    pub coordinates: Coordinates,
    /// The numbers in each position, with its divisor if it has one.
    pub dimension: usize,
    /// `dimension` numbers a vertex, as stored. A height field's x and y are filled in.
    pub positions: Vec<f32>,
    /// Three numbers a vertex, as stored.
    pub normals: Vec<f32>,
    /// RGBA. An OFF's are scaled to 0…1; the others' are as stored.
    pub colours: Vec<f32>,
    /// RGBA for the back, in Meshview's dialect.
    pub back_colours: Vec<f32>,
    /// s and t.
    pub texture: Vec<f32>,
    /// The positions again, where they lie too far out for `positions` to keep their shape. Only
    /// for x y z in text.
    pub far: Option<Box<Far>>,
    pub(super) places: Places,
}

/// Positions as the sum of a precise origin and small offsets, as a survey's need to be.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Far {
    /// The first position.
    pub origin: [f64; 3],
    /// From there to each.
    pub offsets: Vec<[f32; 3]>,
}

impl Far {
    /// Whether an `f32` is too coarse for something of this size, at this distance from the origin.
    pub fn is_needed(size: f32, distance: f32) -> bool {
        distance > size * if distance < 1e5 { 1000.0 } else { 16.0 }
    }
}

impl Vertices {
    /// The number of vertices.
    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The numbers of one position. Panics if there is no such vertex.
    pub fn position(&self, index: usize) -> &[f32] {
        &self.positions[index * self.dimension..][..self.dimension]
    }

    /// The bytes of one vertex, up to the start of the next. Empty if there is no such vertex.
    pub fn span(&self, index: usize) -> Span {
        self.places.span(index)
    }

    /// The bytes of them all.
    pub fn whole_span(&self) -> Span {
        self.places.whole
    }

    /// The vertex that has the byte at `offset`.
    pub fn index_at(&self, offset: u64) -> Option<usize> {
        self.places.index_at(offset)
    }
}

/// Where the items of a list stand. They follow each other with no gaps.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Places {
    pub(super) whole: Span,
    /// The size of each item, or 0 if it varies.
    pub(super) stride: u64,
    /// Where each item starts, if its size varies.
    pub(super) starts: Vec<u32>,
}

impl Places {
    pub(super) fn len(&self) -> usize {
        self.whole.len.checked_div(self.stride).map_or(self.starts.len(), |count| count as usize)
    }

    pub(super) fn span(&self, index: usize) -> Span {
        if index >= self.len() {
            return Span::new(self.whole.end(), 0);
        }
        if self.stride > 0 {
            return Span::new(self.whole.start + index as u64 * self.stride, self.stride);
        }
        let end = self.starts.get(index + 1).map_or(self.whole.end(), |&next| next.into());
        Span::between(self.starts[index].into(), end)
    }

    pub(super) fn index_at(&self, offset: u64) -> Option<usize> {
        if !self.whole.contains(offset) {
            return None;
        }
        match (offset - self.whole.start).checked_div(self.stride) {
            Some(index) => Some(index as usize),
            None => self.starts.partition_point(|&start| u64::from(start) <= offset).checked_sub(1),
        }
    }
}
