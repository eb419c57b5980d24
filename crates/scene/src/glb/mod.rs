//! A scene as binary glTF.

mod file;
mod geometry;
mod looks;
mod motion;
mod plot;
mod tev;

use glam::{Mat4, Vec3};
use gltf_json::{self as json, Index};

use crate::viewer::FIELD_OF_VIEW;
use crate::{Cue, DrawList, Error, Model, Options, Result, Scene};
use file::File;
use geometry::Geometry;

/// A script's pieces are as it has them at its first tick, and a world as its options ask.
pub fn export(mut scene: Scene, options: &Options) -> Result<Vec<u8>> {
    scene.configure(options);
    scene.direct(Cue { eye: Vec3::ZERO, fov: FIELD_OF_VIEW, aspect: 1.0, frame: 0.0 });
    if let Some(performer) = &mut scene.performer {
        performer.seek(0.0, &mut scene.models[0]);
    }
    let (mut file, mut roots, mut first_nodes) = (File::default(), Vec::new(), None);
    let mut geometries: Vec<Option<Geometry>> = scene.models.iter().map(|_| None).collect();
    for instance in scene.instances.iter().filter(|instance| instance.visible) {
        let model = &scene.models[instance.model as usize];
        // A sky follows the camera, and would only wall the rest in.
        if model.list == DrawList::Backdrop {
            continue;
        }
        let geometry = geometries[instance.model as usize]
            .get_or_insert_with(|| Geometry::add(&mut file, model, options));
        let nodes = add_instance(&mut file, model, geometry, instance.world_from_model, &mut roots);
        if instance.model == 0 {
            first_nodes.get_or_insert(nodes);
        }
    }
    if let (None, Some(nodes)) = (&scene.world, first_nodes) {
        motion::add(&mut file, &mut scene, &nodes);
    }
    file.finish(roots).ok_or(Error::TooLargeToExport)
}

/// Gives the file's node for each of the model's.
fn add_instance(
    file: &mut File,
    model: &Model,
    geometry: &Geometry,
    world_from_model: Mat4,
    roots: &mut Vec<Index<json::Node>>,
) -> Vec<Index<json::Node>> {
    let label = Some(model.origin.label.as_str()).filter(|label| !label.is_empty());
    let root = file.node(label.unwrap_or("model"), motion::decomposed(world_from_model));
    roots.push(root);
    let placed = model.nodes.iter().zip(motion::locals(model));
    let nodes: Vec<_> = placed.map(|(node, local)| file.node(&node.name, local)).collect();
    for (index, &node) in nodes.iter().enumerate() {
        let parent = motion::parent(model, index).map_or(root, |parent| nodes[parent]);
        file.root.nodes[parent.value()].children.get_or_insert_default().push(node);
    }
    for &(node, mesh) in &geometry.rigid {
        file.root.nodes[nodes[node as usize].value()].mesh = Some(mesh);
    }
    if let Some((mesh, inverse_binds)) = geometry.skinned {
        let skin = file.root.push(json::Skin {
            inverse_bind_matrices: Some(inverse_binds),
            joints: nodes.clone(),
            name: None,
            skeleton: None,
            extensions: None,
            extras: json::Extras::default(),
        });
        let (mesh, skin, name) = (Some(mesh), Some(skin), Some("skin".to_owned()));
        roots.push(file.root.push(json::Node { mesh, skin, name, ..json::Node::default() }));
    }
    nodes
}
