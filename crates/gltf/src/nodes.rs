//! The hierarchy of one instance.

use std::collections::BTreeSet;

use glam::{Mat4, Quat, Vec3};
use gltf_json::{self as json, Index};

use super::file::extras;
use super::{EXTRAS_KEY, File, Geometry, HOLDER};
use hexcavate_scene::{Inherit, Instance, Model, Transform};

pub(super) struct Placed {
    /// `None` if another instance carries it.
    root: Option<Index<json::Node>>,
    /// They must have no parent, and follow their joints alone.
    skins: Vec<Index<json::Node>>,
    /// The file's node for each of the model's.
    pub nodes: Vec<Index<json::Node>>,
    /// Those that have a mesh.
    pub meshed: Vec<Index<json::Node>>,
    /// For each piece that is ever hidden, a child that holds its mesh. Scaling that to nothing
    /// hides the piece and spares its children.
    pub holders: Vec<(usize, Index<json::Node>)>,
}

impl Placed {
    pub fn add(
        file: &mut File,
        model: &Model,
        instance: &Instance,
        geometry: &Geometry,
        blinking: &BTreeSet<usize>,
        carrier: Option<Index<json::Node>>,
    ) -> Self {
        let label = &instance.origin.as_ref().unwrap_or(&model.origin).label;
        let label = if label.is_empty() { "model" } else { label };
        let matrix = if carrier.is_some() { Mat4::IDENTITY } else { instance.world_from_model };
        let root = file.node(label, decomposed(matrix));
        carrier.inspect(|&carrier| file.adopt(carrier, root));
        let placed = model.nodes.iter().zip(locals(model)).take(geometry.node_count);
        let nodes: Vec<_> = placed.map(|(node, local)| file.node(&node.name, local)).collect();
        for (source, &node) in model.nodes.iter().zip(&nodes) {
            file.adopt(*source.parent.and_then(|it| nodes.get(it as usize)).unwrap_or(&root), node);
        }
        for (&index, text) in &model.extras {
            let own = nodes.get(index as usize).map(|it| &mut file.root.nodes[it.value()]);
            own.into_iter()
                .for_each(|it| it.extras = extras(serde_json::json!({ EXTRAS_KEY: text })));
        }
        let skin = geometry.binds.map(|inverse_binds| {
            file.root.push(json::Skin {
                inverse_bind_matrices: Some(inverse_binds),
                joints: nodes.clone(),
                name: None,
                skeleton: None,
                extensions: None,
                extras: json::Extras::default(),
            })
        });
        let (mut holders, mut meshed) = (Vec::new(), Vec::new());
        for &(shape, piece, mesh) in &geometry.meshes {
            let (shape, mut node) = (shape.map(|it| &model.shapes[it as usize].name), nodes[piece]);
            if skin.is_some() {
                node =
                    file.node(shape.unwrap_or(&format!("{label} skin")), Transform::at(Vec3::ZERO));
            } else if let Some(name) = shape {
                node = file.node(name, Transform::at(Vec3::ZERO));
                file.adopt(nodes[piece], node);
            } else if blinking.contains(&piece) {
                let scale = Vec3::splat(model.shapes[piece].visible.into());
                let name = format!("{}{HOLDER}", model.nodes[piece].name);
                node = file.node(&name, Transform { scale, ..Transform::at(Vec3::ZERO) });
                file.adopt(nodes[piece], node);
                holders.push((piece, node));
            }
            let own = &mut file.root.nodes[node.value()];
            (own.mesh, own.skin) = (Some(mesh), skin);
            meshed.push(node);
        }
        let skins = if skin.is_some() { meshed.clone() } else { Vec::new() };
        Self { root: carrier.is_none().then_some(root), skins, nodes, meshed, holders }
    }
}

/// Puts everything under one root that has this scale, so that all else keeps the game's numbers.
/// Gives that, and then the skins.
pub(super) fn scaled_roots<'a>(
    file: &mut File,
    instances: impl Iterator<Item = &'a Placed> + Clone,
    others: Vec<Index<json::Node>>,
    scale: f32,
) -> Vec<Index<json::Node>> {
    let is_at_origin = |root: Index<json::Node>| {
        let json::Node { translation, rotation, scale, .. } = &file.root.nodes[root.value()];
        translation.is_none() && rotation.is_none() && scale.is_none()
    };
    let root = match instances.clone().filter_map(|it| it.root).chain(others).collect::<Vec<_>>()[..]
    {
        [] => return Vec::new(),
        [only] if is_at_origin(only) => only,
        ref all => {
            let root = file.node("scene", Transform::at(Vec3::ZERO));
            all.iter().for_each(|&child| file.adopt(root, child));
            root
        }
    };
    file.root.nodes[root.value()].scale = (scale != 1.0).then_some([scale; 3]);
    [root].into_iter().chain(instances.flat_map(|it| it.skins.clone())).collect()
}

/// glTF has no shear, and no place for what is not finite.
pub fn decomposed(matrix: Mat4) -> Transform {
    if !matrix.is_finite() || !matrix.determinant().is_normal() {
        return sound(Transform { scale: Vec3::ZERO, ..Transform::at(matrix.w_axis.truncate()) });
    }
    let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
    sound(Transform { scale, rotation, translation })
}

fn sound(Transform { scale, rotation, translation }: Transform) -> Transform {
    let finite = |it: Vec3| if it.is_finite() { it } else { Vec3::ZERO };
    let rotation =
        glam::Vec4::from(rotation).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4);
    Transform { scale: finite(scale), rotation, translation: finite(translation) }
}

/// Each node in its parent's space, as glTF composes them.
pub(super) fn locals(model: &Model) -> Vec<Transform> {
    let mut locals: Vec<_> = model.nodes.iter().map(|node| sound(node.transform)).collect();
    if model.nodes.iter().all(|node| node.inherit == Inherit::Matrix)
        || locals.iter().all(|local| local.scale == Vec3::ONE)
    {
        return locals;
    }
    // Each becomes what a reader will compose, so that a lost shear does not displace the children.
    let mut matrices = model.node_matrices();
    for (index, node) in model.nodes.iter().enumerate() {
        let above = node.parent.map_or(Mat4::IDENTITY, |parent| matrices[parent as usize]);
        if above.determinant().is_normal() && matrices[index].determinant().is_normal() {
            locals[index] = decomposed(above.inverse() * matrices[index]);
        }
        let Transform { scale, rotation, translation } = locals[index];
        matrices[index] =
            above * Mat4::from_scale_rotation_translation(scale, rotation, translation);
    }
    locals
}
