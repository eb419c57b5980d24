//! Finds the triangles of a scene's meshes that a ray may meet, however they are posed.

use std::{cell::OnceCell, collections::BTreeMap};

use glam::{Mat4, Vec3};

use super::{Element, bvh::Bvh};
use hexcavate_core::SortOnKey;
use hexcavate_scene::Ray;
use hexcavate_scene::{Bounds, Mesh, Model, Scene, Topology};

/// One for each model. Instances share it, and posing does not change it.
#[derive(Default)]
pub(super) struct MeshIndex(Vec<OnceCell<ModelIndex>>);

struct ModelIndex {
    /// Each binding that has vertices, and the box round them in its space.
    reach: Vec<(usize, Bounds)>,
    /// Per mesh.
    groups: Vec<Vec<Group>>,
}

/// Triangles whose corners all follow one binding, or else those that bend.
struct Group {
    triangles: Vec<u32>,
    /// The binding, and the box round `triangles` in its space.
    rigid: Option<(u32, Bounds)>,
    /// Over `triangles`, once a ray has entered their box.
    tree: OnceCell<Bvh>,
}

impl MeshIndex {
    /// Makes room for models that were added.
    pub fn extend(&mut self, scene: &Scene) {
        self.0.resize_with(scene.models.len(), OnceCell::new);
    }

    /// A level's trees are left until they are needed, since most never are.
    pub fn prepare(&self, scene: &Scene) {
        for (model, index) in scene.models.iter().zip(&self.0) {
            let index = index.get_or_init(|| ModelIndex::new(model));
            for (mesh, groups) in model.meshes.iter().zip(&index.groups) {
                for group in
                    groups.iter().filter(|it| it.rigid.is_some() && scene.level().is_none())
                {
                    group.tree(mesh);
                }
            }
        }
    }

    /// Of the instances that are [`Element::is_solid`], in their order.
    pub fn near<'a>(&self, scene: &'a Scene, pose: &[Mat4], ray: Ray) -> Vec<Element<'a>> {
        let mut elements = Vec::new();
        for (instance, placed) in scene.placed().enumerate() {
            if !Element::is_solid(scene, instance) {
                continue;
            }
            let index = self.0[placed.model_index].get_or_init(|| ModelIndex::new(placed.model));
            let matrices = &pose[placed.slots.clone()];
            let boxes = index.reach.iter().map(|&(binding, it)| moved(it, &matrices[binding]));
            let whole = boxes.fold(Bounds::EMPTY, Bounds::union);
            if !placed.model.morphs() && whole.radius().is_finite() && !ray.nears(whole, 0.0) {
                continue;
            }
            for (mesh, groups) in placed.model.meshes.iter().zip(&index.groups) {
                let mut found: Vec<_> =
                    groups.iter().flat_map(|it| it.near(mesh, matrices, ray)).collect();
                found.sort_on_key(|&it| it);
                let at = |&it: &u32| Element::at(instance, &placed, mesh, it as usize);
                elements.extend(found.iter().map(at));
            }
        }
        elements
    }
}

impl ModelIndex {
    fn new(model: &Model) -> Self {
        let mut reach = vec![Bounds::EMPTY; model.bindings.len()];
        let vertices = model.meshes.iter().flat_map(|it| it.positions.iter().zip(&it.bindings));
        for (&point, &binding) in vertices.filter(|it| it.0.is_finite()) {
            let bounds = &mut reach[binding as usize];
            *bounds = bounds.union(Bounds { min: point, max: point });
        }
        Self {
            reach: reach.into_iter().enumerate().filter(|it| it.1 != Bounds::EMPTY).collect(),
            groups: model.meshes.iter().map(|mesh| groups(mesh, model.morphs())).collect(),
        }
    }
}

impl Group {
    fn tree(&self, mesh: &Mesh) -> &Bvh {
        let bounds = |item: u32| Bounds::around(corners(mesh, self.triangles[item as usize]));
        self.tree.get_or_init(|| Bvh::new(self.triangles.len() as u32, bounds))
    }

    fn near(&self, mesh: &Mesh, matrices: &[Mat4], ray: Ray) -> Vec<u32> {
        let Some((binding, bounds)) = self.rigid else { return self.triangles.clone() };
        let binding_from_world = matrices[binding as usize].inverse();
        if !binding_from_world.is_finite() {
            return self.triangles.clone();
        }
        let ray = Ray {
            origin: binding_from_world.transform_point3(ray.origin),
            direction: binding_from_world.transform_vector3(ray.direction),
        };
        if !ray.nears(bounds, 0.0) {
            return Vec::new();
        }
        let found = self.tree(mesh).search(|bounds| ray.nears(bounds, 0.0));
        found.into_iter().map(|item| self.triangles[item as usize]).collect()
    }
}

fn corners(mesh: &Mesh, triangle: u32) -> [Vec3; 3] {
    mesh.indices.as_chunks().0[triangle as usize].map(|corner| mesh.positions[corner as usize])
}

fn groups(mesh: &Mesh, morphs: bool) -> Vec<Group> {
    if mesh.topology != Topology::Triangles {
        return Vec::new();
    }
    let mut by_binding: BTreeMap<Option<u32>, Vec<u32>> = BTreeMap::new();
    for (index, corners) in (0..).zip(mesh.indices.as_chunks::<3>().0) {
        let [a, b, c] = corners.map(|corner| mesh.bindings[corner as usize]);
        by_binding.entry((a == b && b == c && !morphs).then_some(a)).or_default().push(index);
    }
    let groups = by_binding.into_iter().map(|(binding, triangles)| {
        let bounds = Bounds::around(triangles.iter().flat_map(|&it| corners(mesh, it)));
        Group { triangles, rigid: binding.zip(bounds), tree: OnceCell::new() }
    });
    groups.collect()
}

/// The box round a box that has been transformed.
fn moved(bounds: Bounds, by: &Mat4) -> Bounds {
    let center = by.transform_point3(bounds.center());
    let half = by.abs().transform_vector3((bounds.max - bounds.min) / 2.0);
    Bounds { min: center - half, max: center + half }
}
