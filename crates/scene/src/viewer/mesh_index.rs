//! Finds the triangles of a scene's meshes that a ray may meet, however they are posed.

use std::collections::BTreeMap;

use glam::Mat4;

use super::{
    Element,
    bvh::{Bvh, Ray},
};
use crate::{Bounds, Mesh, Scene, Topology};

/// Per model, per mesh. Instances share it, and posing does not change it.
pub(super) struct MeshIndex(Vec<Vec<Vec<Group>>>);

/// Triangles whose corners all follow one binding, or else those that bend.
struct Group {
    triangles: Vec<u32>,
    /// The binding, and a tree in its space over `triangles`.
    rigid: Option<(u32, Bvh)>,
}

impl MeshIndex {
    pub fn new(scene: &Scene) -> Self {
        Self(scene.models.iter().map(|model| model.meshes.iter().map(groups).collect()).collect())
    }

    /// In the order that they are drawn.
    pub fn near<'a>(&self, scene: &'a Scene, pose: &[Mat4], ray: Ray) -> Vec<Element<'a>> {
        let mut elements = Vec::new();
        for placed in scene.placed() {
            for (mesh, groups) in placed.model.meshes.iter().zip(&self.0[placed.model_index]) {
                let matrices = &pose[placed.slots.clone()];
                let mut found: Vec<_> =
                    groups.iter().flat_map(|it| it.near(matrices, ray)).collect();
                found.sort_unstable();
                elements.extend(found.iter().map(|&it| Element::at(&placed, mesh, it as usize)));
            }
        }
        elements
    }
}

impl Group {
    fn near(&self, matrices: &[Mat4], ray: Ray) -> Vec<u32> {
        let Some((binding, bvh)) = &self.rigid else { return self.triangles.clone() };
        let binding_from_world = matrices[*binding as usize].inverse();
        if !binding_from_world.is_finite() {
            return self.triangles.clone();
        }
        let ray = Ray {
            origin: binding_from_world.transform_point3(ray.origin),
            direction: binding_from_world.transform_vector3(ray.direction),
        };
        let found = bvh.search(|bounds| ray.nears(bounds, 0.0));
        found.into_iter().map(|item| self.triangles[item as usize]).collect()
    }
}

fn groups(mesh: &Mesh) -> Vec<Group> {
    if mesh.topology != Topology::Triangles {
        return Vec::new();
    }
    let corners = mesh.indices.as_chunks::<3>().0;
    let mut by_binding: BTreeMap<Option<u32>, Vec<u32>> = BTreeMap::new();
    for (index, corners) in (0..).zip(corners) {
        let [a, b, c] = corners.map(|corner| mesh.bindings[corner as usize]);
        by_binding.entry((a == b && b == c).then_some(a)).or_default().push(index);
    }
    let groups = by_binding.into_iter().map(|(binding, triangles)| {
        let bounds = |item: u32| {
            let corners = corners[triangles[item as usize] as usize];
            Bounds::around(corners.map(|corner| mesh.positions[corner as usize]))
        };
        let rigid = binding.map(|binding| (binding, Bvh::new(triangles.len() as u32, bounds)));
        Group { triangles, rigid }
    });
    groups.collect()
}
