//! Boxes round posed geometry, and whether the camera can see them.

use std::collections::BTreeMap;

use glam::{Mat4, Vec3A, Vec4};
use hexcavate_scene::Mesh;

/// An axis-aligned box.
#[derive(Clone, Copy)]
pub struct Extent {
    min: Vec3A,
    max: Vec3A,
}

/// For each binding that some meshes use, the box round its vertices in its own space.
pub struct Hull(Vec<(u32, Extent)>);

/// The four sides of the view and the plane of the eye, facing inwards.
pub struct Frustum([Vec4; 5]);

impl Extent {
    pub const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    fn with(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn centre_and_reach(self) -> (Vec3A, Vec3A) {
        ((self.min + self.max) * 0.5, (self.max - self.min) * 0.5)
    }

    fn moved(self, matrix: &Mat4) -> Self {
        let (centre, reach) = self.centre_and_reach();
        let centre = matrix.transform_point3a(centre);
        let reach = Vec3A::from_vec4(matrix.abs() * reach.extend(0.0));
        Self { min: centre - reach, max: centre + reach }
    }
}

impl Hull {
    pub fn of_mesh(mesh: &Mesh) -> Self {
        let points = mesh.bindings.iter().zip(&mesh.positions).filter(|it| it.1.is_finite());
        Self::gather(
            points.map(|(&binding, &at)| (binding, Extent { min: at.into(), max: at.into() })),
        )
    }

    /// For a mesh whose vertices may move anywhere.
    pub fn boundless(mesh: &Mesh) -> Self {
        let max = Vec3A::splat(1e15);
        Self(mesh.bindings.iter().take(1).map(|&it| (it, Extent { min: -max, max })).collect())
    }

    pub fn around<'a>(hulls: impl Iterator<Item = &'a Self>) -> Self {
        Self::gather(hulls.flat_map(|hull| &hull.0).copied())
    }

    fn gather(extents: impl Iterator<Item = (u32, Extent)>) -> Self {
        let mut found = BTreeMap::new();
        for (binding, extent) in extents {
            let whole = found.entry(binding).or_insert(extent);
            *whole = whole.with(extent);
        }
        Self(found.into_iter().collect())
    }

    /// The box in the world, given one instance's matrices.
    pub fn posed(&self, matrices: &[Mat4]) -> Extent {
        let moved = self.0.iter().filter_map(|it| Some(it.1.moved(matrices.get(it.0 as usize)?)));
        moved.fold(Extent::EMPTY, Extent::with)
    }
}

impl Frustum {
    pub fn new(clip_from_world: Mat4) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| clip_from_world.row(row));
        Self([w + x, w - x, w + y, w - y, w])
    }

    /// A box that is not finite counts as seen.
    pub fn sees(&self, extent: Extent) -> bool {
        let (centre, reach) = extent.centre_and_reach();
        !self.0.iter().any(|&plane| {
            let normal = Vec3A::from_vec4(plane);
            normal.dot(centre) + normal.abs().dot(reach) + plane.w < 0.0
        })
    }
}
