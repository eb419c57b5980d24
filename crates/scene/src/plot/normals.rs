//! Normals for figures that give none. They are of unit length, or zero.

use glam::Vec3;

use super::{Figure, Grid, Triangle};

pub(super) fn computed(figure: &Figure, positions: &[Vec3]) -> Vec<Vec3> {
    match figure.grid {
        Some(grid) => of_grid(grid, positions),
        None => by_area(figure, positions),
    }
}

/// (east - west) × (north - south). At a border the vertex stands in for its missing neighbour.
fn of_grid(grid: Grid, positions: &[Vec3]) -> Vec<Vec3> {
    let [width, height] = grid.size;
    let beside = |axis: usize, at: u32| {
        let last = grid.size[axis] - 1;
        let [before_first, after_last] = if grid.wraps[axis] { [last, 0] } else { [0, last] };
        (at.checked_sub(1).unwrap_or(before_first), if at == last { after_last } else { at + 1 })
    };
    let position = |u: u32, v: u32| positions[(v * width + u) as usize];
    let normal = |u: u32, v: u32| {
        let ((west, east), (south, north)) = (beside(0, u), beside(1, v));
        let across = |v| position(east, v) - position(west, v);
        let up = |u| position(u, north) - position(u, south);
        let (mut du, mut dv) = (across(v), up(u));
        // At a pole a whole row is one point, so the rows beside it give the direction.
        if du.length_squared() <= 1e-8 * dv.length_squared() {
            du = across(south) + across(north);
        } else if dv.length_squared() <= 1e-8 * du.length_squared() {
            dv = up(west) + up(east);
        }
        du.normalize_or_zero().cross(dv).normalize_or_zero()
    };
    let mut normals = Vec::with_capacity(positions.len());
    (0..height).for_each(|v| normals.extend((0..width).map(|u| normal(u, v))));
    normals
}

fn by_area(figure: &Figure, positions: &[Vec3]) -> Vec<Vec3> {
    // Round a vertex whose faces all turn one way, each neighbour is left as often as it is reached.
    let mut imbalances = vec![0_u32; positions.len()];
    for &Triangle { corners: [a, b, c], .. } in &figure.triangles {
        for (vertex, next, previous) in [(a, b, c), (b, c, a), (c, a, b)] {
            let imbalance = &mut imbalances[vertex as usize];
            *imbalance = imbalance.wrapping_add(next).wrapping_sub(previous);
        }
    }
    let mut sums = vec![Vec3::ZERO; positions.len()];
    for triangle in &figure.triangles {
        let [a, b, c] = triangle.corners.map(|corner| positions[corner as usize]);
        let area = (b - a).cross(c - a);
        for corner in triangle.corners.iter().filter(|_| area.is_finite()).map(|&it| it as usize) {
            // A one-sided surface has a seam where they do not, and would cancel out.
            let is_reversed = imbalances[corner] != 0 && sums[corner].dot(area) < 0.0;
            sums[corner] += if is_reversed { -area } else { area };
        }
    }
    sums.iter_mut().for_each(|sum| *sum = sum.normalize_or_zero());
    sums
}
