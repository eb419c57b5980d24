//! Moving the origin to a scene that lies so far out that `f32` would lose its shape.

use glam::{DMat4, DVec3, Mat4};
use hexcavate_core::oogl::{Far, Geometry};

use super::{
    counts::{Counts, stored_vertices},
    flatten::Flattened,
};
use hexcavate_scene::plot::is_affine;

/// What stands in for an object's positions, once the origin has been moved.
pub(super) fn of(geometry: &Geometry) -> Option<&Far> {
    stored_vertices(geometry)?.far.as_deref()
}

/// Moves the origin if that is needed, and takes the counts.
pub(super) fn settle(flattened: &mut Flattened<'_>) -> Counts {
    let counts = Counts::new(flattened);
    let Some(origin) = new_origin(flattened, &counts) else { return counts };
    for leaf in &mut flattened.leaves {
        let own = of(&leaf.object.it.geometry).map_or(DVec3::ZERO, |far| far.origin.into());
        for (matrix, _) in &mut leaf.copies {
            let moved = DMat4::from_translation(-origin) * matrix.as_dmat4();
            *matrix = (moved * DMat4::from_translation(own)).as_mat4();
        }
    }
    flattened.origin = Some(origin.into());
    Counts::new(flattened)
}

fn new_origin(flattened: &Flattened<'_>, counts: &Counts) -> Option<DVec3> {
    let bounds = counts.bounds.filter(|_| counts.dimension == 3)?;
    let (size, distance) =
        ((bounds.max - bounds.min).max_element(), bounds.min.abs().max_element());
    let copies =
        || flattened.leaves.iter().flat_map(|leaf| leaf.copies.iter().map(move |it| (leaf, it.0)));
    // A lone point has no shape to keep, but many may have fallen together.
    let is_needed = (size > 0.0 || counts.vertices > 1)
        && Far::is_needed(size, distance)
        && flattened.wide_matrices.is_empty()
        && copies().all(|(_, matrix)| is_affine(matrix));
    let placed = |far: &Far, matrix: Mat4| matrix.as_dmat4().project_point3(far.origin.into());
    let mut drawn = copies().filter(|(leaf, _)| leaf.is_drawn);
    is_needed.then(|| {
        let first = drawn.find_map(|(leaf, it)| Some(placed(of(&leaf.object.it.geometry)?, it)));
        first.unwrap_or(bounds.min.as_dvec3())
    })
}
