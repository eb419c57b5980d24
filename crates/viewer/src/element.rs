use super::{Pinned, Settings};
use hexcavate_scene::{Face, Mesh, Model, Placed, Scene};

/// One point, line or triangle of one instance.
#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    pub instance: usize,
    pub model_index: usize,
    pub model: &'a Model,
    pub mesh: &'a Mesh,
    /// The element's place in its mesh.
    pub index: usize,
    pub face_index: usize,
    pub vertices: &'a [u32],
    first_slot: u32,
}

impl<'a> Element<'a> {
    /// The elements of every mesh that is `wanted`, given its model's index.
    pub fn all(
        scene: &'a Scene,
        wanted: impl Fn(usize, &Mesh) -> bool + Copy,
    ) -> impl Iterator<Item = Self> {
        Self::of_instances(scene, |_| true, wanted)
    }

    /// The same, of the instances whose indices are `chosen`.
    pub fn of_instances(
        scene: &'a Scene,
        chosen: impl Fn(usize) -> bool,
        wanted: impl Fn(usize, &Mesh) -> bool + Copy,
    ) -> impl Iterator<Item = Self> {
        let instances = scene.placed().enumerate().filter(move |it| chosen(it.0));
        instances.flat_map(move |(instance, placed)| {
            let model_index = placed.model_index;
            let meshes = placed.model.meshes.iter().filter(move |mesh| wanted(model_index, mesh));
            let elements = meshes.flat_map(|mesh| (0..mesh.faces.len()).map(move |it| (mesh, it)));
            elements.map(move |(mesh, index)| Self::at(instance, &placed, mesh, index))
        })
    }

    /// Whether an instance is visible, and part of the place.
    pub fn is_solid(scene: &Scene, instance: usize) -> bool {
        let instance = &scene.instances[instance];
        instance.visible && !scene.models[instance.model as usize].list.follows_camera()
    }

    pub fn at(instance: usize, placed: &Placed<'a>, mesh: &'a Mesh, index: usize) -> Self {
        let corners = mesh.topology as usize;
        Self {
            instance,
            model_index: placed.model_index,
            model: placed.model,
            mesh,
            index,
            face_index: mesh.faces[index] as usize,
            vertices: &mesh.indices[index * corners..][..corners],
            first_slot: placed.slots.start as u32,
        }
    }

    /// The elements that the settings show, of every mesh that is `wanted`.
    pub fn shown(
        scene: &'a Scene,
        settings: &Settings,
        wanted: impl Fn(&Mesh) -> bool + Copy,
    ) -> impl Iterator<Item = Self> {
        let is_shown = move |model: usize, mesh: &Mesh| {
            wanted(mesh) && settings.shows_mesh(model, &scene.models[model], mesh)
        };
        Self::of_instances(scene, |it| Self::is_solid(scene, it), is_shown)
            .filter(|element| settings.shows_node(element.model_index, element.face().node))
    }

    pub fn face(&self) -> &'a Face {
        &self.model.faces[self.face_index]
    }

    pub fn pinned(&self, vertex: u32) -> Pinned {
        Pinned {
            position: self.mesh.positions[vertex as usize],
            slot: self.first_slot + self.mesh.bindings[vertex as usize],
        }
    }
}
