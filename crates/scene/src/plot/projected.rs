//! A plot in scene space.

use glam::{Mat3, Vec3};

use super::{Lens, Plot, Projection, is_affine, normals};
use crate::Bounds;

/// Where points may fly off to infinity, the subject ends this many times as far out as the median.
const FARTHEST_FRAMED: f32 = 3.0;

#[derive(Clone, Debug, Default)]
pub struct Projected {
    lens: Lens,
    /// The vertices of each placement in turn.
    positions: Vec<Vec3>,
    /// Where each placement's begin, and the last one's end.
    starts: Vec<usize>,
    /// Per vertex, as far as the last that is set: whether its divisor is negative.
    is_beyond: Vec<bool>,
}

impl Projected {
    pub fn new(plot: &Plot, lens: &Lens) -> Self {
        let focused = lens.focus(&plot.extent);
        let mut starts = vec![0];
        for placement in &plot.placements {
            starts.push(starts[starts.len() - 1] + plot.figure(placement).vertex_count());
        }
        let mut positions = Vec::with_capacity(starts[starts.len() - 1]);
        let mut is_beyond = Vec::new();
        for placement in &plot.placements {
            for vertex in 0..plot.figure(placement).vertex_count() {
                if focused.projection != Projection::Divide {
                    positions.push(focused.flatten(&plot.point(placement, vertex)));
                    continue;
                }
                let (position, divisor) = focused.divide(plot.homogeneous(placement, vertex));
                if divisor < 0.0 {
                    is_beyond.resize(positions.len(), false);
                    is_beyond.push(true);
                }
                positions.push(position);
            }
        }
        Self { lens: lens.clone(), positions, starts, is_beyond }
    }

    pub fn lens(&self) -> &Lens {
        &self.lens
    }

    /// Some may not be finite.
    pub fn positions(&self, placement: usize) -> &[Vec3] {
        &self.positions[self.starts[placement]..self.starts[placement + 1]]
    }

    /// The corners of a triangle or segment, unless it reaches or passes through infinity.
    pub fn corners<const N: usize>(&self, placement: usize, of: [u32; N]) -> Option<[Vec3; N]> {
        let vertices = of.map(|vertex| self.starts[placement] + vertex as usize);
        let side = |vertex: usize| self.is_beyond.get(vertex) == Some(&true);
        let is_whole =
            |&it: &usize| self.positions[it].is_finite() && side(it) == side(vertices[0]);
        vertices.iter().all(is_whole).then(|| vertices.map(|vertex| self.positions[vertex]))
    }

    /// Whether a placement turns its figure inside out, so that the front is the clockwise side.
    pub fn is_mirrored(plot: &Plot, placement: usize) -> bool {
        plot.placements[placement].world_from_figure.determinant() < 0.0
    }

    /// The given normals where they still hold, and otherwise computed ones.
    pub fn normals(&self, plot: &Plot, index: usize) -> Vec<Vec3> {
        let (placement, focused) = (&plot.placements[index], self.lens.focus(&plot.extent));
        let (figure, matrix) = (plot.figure(placement), placement.world_from_figure);
        let turn = Mat3::from_mat4(matrix).inverse().transpose();
        let keeps_given = figure.dimension == 3
            && !figure.normals.is_empty()
            && focused.is_plain()
            && placement.wide_matrix.is_none()
            && is_affine(matrix)
            && turn.is_finite();
        if keeps_given {
            let turned = figure.normals.iter().map(|&normal| focused.stand_up(turn * normal));
            return turned.map(Vec3::normalize_or_zero).collect();
        }
        let mut normals = normals::computed(figure, self.positions(index));
        if Self::is_mirrored(plot, index) {
            normals.iter_mut().for_each(|normal| *normal = -*normal);
        }
        normals
    }

    pub fn bounds(&self) -> Option<Bounds> {
        Bounds::around(self.positions.iter().copied())
    }

    /// The box worth framing round some placements.
    pub fn subject(&self, plot: &Plot, wanted: impl Fn(usize) -> bool) -> Option<Bounds> {
        let placements = (0..plot.placements.len()).filter(|&index| wanted(index));
        let points = placements.flat_map(|index| self.positions(index)).copied();
        let is_wild = match self.lens.projection_for(&plot.extent) {
            Projection::Divide => plot.extent.dimension == 4 && !plot.extent.divides,
            projection => projection == Projection::Stereographic,
        };
        let finite = self.positions.iter().filter(|point| is_wild && point.is_finite());
        let mut distances: Vec<f32> = finite.map(|point| point.length()).collect();
        let limit = match distances.len() {
            0 => f32::INFINITY,
            count => {
                FARTHEST_FRAMED * *distances.select_nth_unstable_by(count / 2, f32::total_cmp).1
            }
        };
        Bounds::around(points.filter(|point| !is_wild || point.length() <= limit))
    }
}
