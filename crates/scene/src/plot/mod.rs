//! Mathematical surfaces and curves in three or more dimensions.
//!
//! A plot keeps each object once, in its own coordinates. [`Projected`] takes every copy to scene
//! space, and does so again whenever the [`Lens`] changes.

mod figure;
mod lens;
mod normals;
mod projected;
mod size;
mod style;
mod turn;

use glam::{Mat4, Vec4, Vec4Swizzles};
use serde::{Deserialize, Serialize};

pub use figure::{Colour, Figure, Grid, Segment, Triangle, UNSET, in_file};
pub use lens::{Lens, Projection};
pub use projected::Projected;
pub use size::{MOST_PARTS, check_parts};
pub use style::{Apply, Mapping, Style};
pub use turn::Turn;

use crate::ByteRange;

/// Coordinates after this many are not shown.
pub const MAX_DIMENSION: usize = 16;

/// Zero past the plot's dimension.
pub type Point = [f32; MAX_DIMENSION];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plot {
    pub figures: Vec<Figure>,
    pub styles: Vec<Style>,
    pub placements: Vec<Placement>,
    /// Applied before a placement's matrix. Each is the rows of a matrix that takes a row vector
    /// whose divisor comes first.
    pub wide_matrices: Vec<Vec<Vec<f32>>>,
    /// Set by [`Plot::measure`].
    pub extent: Extent,
}

/// One copy of a figure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    pub figure: u32,
    pub style: u32,
    pub node: u32,
    /// It may be projective.
    pub world_from_figure: Mat4,
    pub wide_matrix: Option<u32>,
    /// What names the figure in the opened file, if it is from another.
    pub reference: ByteRange,
}

/// Where a plot lies, with every coordinate taken as Euclidean.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Extent {
    /// From 3 to [`MAX_DIMENSION`].
    pub dimension: usize,
    /// Whether a fourth coordinate is best taken as a divisor.
    pub divides: bool,
    pub min: Point,
    pub max: Point,
    /// What the plot turns about: the origin if it lies on a sphere round that, else its middle.
    pub center: Point,
    pub radius: f32,
}

impl Plot {
    pub fn figure(&self, placement: &Placement) -> &Figure {
        &self.figures[placement.figure as usize]
    }

    pub fn style(&self, placement: &Placement) -> &Style {
        &self.styles[placement.style as usize]
    }

    pub fn triangle_count(&self) -> u64 {
        self.placements.iter().map(|it| self.figure(it).triangle_count() as u64).sum()
    }

    /// A placed vertex, with every coordinate taken as Euclidean.
    pub fn point(&self, placement: &Placement, vertex: usize) -> Point {
        let (mut point, dimension) = self.own_point(placement, vertex);
        let (head, matrix) = (Vec4::from_slice(&point), placement.world_from_figure);
        let placed = if dimension == 4 && !is_affine(matrix) {
            // Such a matrix can only be meant for all four.
            matrix * head
        } else {
            let moved = matrix * head.with_w(1.0);
            (moved.xyz() / moved.w).extend(head.w)
        };
        placed.write_to_slice(&mut point);
        point
    }

    /// A placed vertex, with its fourth coordinate taken as a divisor.
    fn homogeneous(&self, placement: &Placement, vertex: usize) -> Vec4 {
        let (point, dimension) = self.own_point(placement, vertex);
        let head = Vec4::from_slice(&point);
        placement.world_from_figure * if dimension == 4 { head } else { head.with_w(1.0) }
    }

    /// A vertex before its placement's matrix, and its dimension.
    fn own_point(&self, placement: &Placement, vertex: usize) -> (Point, usize) {
        let mut stored = self.figure(placement).numbers(vertex);
        stored = &stored[..stored.len().min(MAX_DIMENSION)];
        let mut point = Point::default();
        point[..stored.len()].copy_from_slice(stored);
        let Some(rows) = placement.wide_matrix.map(|it| &self.wide_matrices[it as usize]) else {
            return (point, stored.len());
        };
        let column = |column: usize| -> f32 {
            let parts = [1.0].iter().chain(&point).zip(rows);
            parts.map(|(part, row)| part * row[column]).sum()
        };
        let dimension = stored.len().max(rows.len() - 1);
        let divisor = column(0);
        let moved =
            |axis: usize| if axis + 1 < rows.len() { column(axis + 1) } else { point[axis] };
        (std::array::from_fn(|axis| moved(axis) / divisor), dimension)
    }

    /// Works out the extent, once every placement is there.
    pub fn measure(&mut self) {
        let stored = self.figures.iter().map(|figure| figure.dimension);
        let widened = self.wide_matrices.iter().map(|rows| rows.len() - 1);
        let dimension = stored.chain(widened).fold(3, usize::max).min(MAX_DIMENSION);
        let points = || {
            let all = self.placements.iter().flat_map(|placement| {
                (0..self.figure(placement).vertex_count()).map(|it| self.point(placement, it))
            });
            all.filter(|point| point[..dimension].iter().all(|it| it.is_finite()))
        };
        let distance = |a: &Point, b: &Point| {
            (0..dimension).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f32>().sqrt()
        };
        let (origin, mut nearest, mut farthest) = (Point::default(), f32::MAX, 0.0_f32);
        let first = points().next().unwrap_or(origin);
        let (mut min, mut max) = (first, first);
        for point in points() {
            for axis in 0..dimension {
                (min[axis], max[axis]) = (min[axis].min(point[axis]), max[axis].max(point[axis]));
            }
            let reach = distance(&point, &origin);
            (nearest, farthest) = (nearest.min(reach), farthest.max(reach));
        }
        let center = match farthest - nearest < 0.01 * farthest {
            true => origin,
            false => std::array::from_fn(|axis| min[axis].midpoint(max[axis])),
        };
        let radius = points().map(|point| distance(&point, &center)).fold(0.0, f32::max);
        let divides = dimension == 4
            && self.wide_matrices.is_empty()
            && self.figures.iter().all(|it| it.dimension < 4 || it.has_safe_divisors());
        self.extent = Extent { dimension, divides, min, max, center, radius };
    }
}

pub fn is_affine(matrix: Mat4) -> bool {
    matrix.row(3).xyz() == glam::Vec3::ZERO
}
