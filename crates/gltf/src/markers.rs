//! A level's routes and volumes, as lines.

use glam::Vec3;
use gltf_json::{self as json, Extras, Index};

use super::{File, looks::Finish, part::Part};
use hexcavate_gx::unit;
use hexcavate_scene::{MarkerKind, Options, Result, Scene, Topology, Transform};

/// A node for each marker whose lines the options ask for.
pub(super) fn add(
    file: &mut File,
    scene: &Scene,
    options: &Options,
) -> Result<Vec<Index<json::Node>>> {
    let mut nodes = Vec::new();
    for kind in MarkerKind::ALL.into_iter().filter(|kind| kind.key().is_on(options)) {
        let markers = scene.level().into_iter().flat_map(|level| &level.markers);
        let mut markers = markers.filter(|it| it.kind == kind && !it.lines.is_empty()).peekable();
        if markers.peek().is_none() {
            continue;
        }
        let [red, green, blue] = kind.colour();
        let (name, colour) = (kind.name(), unit([red, green, blue, 255]));
        let material = Finish { name, colour, is_unlit: true, ..Finish::default() }.add(file)?;
        for marker in markers {
            let positions = marker.lines.concat();
            let indices = (0..positions.len() as u32).collect();
            let part = Part { positions, indices, ..Part::default() };
            let (primitives, extras) =
                (vec![part.add(file, Topology::Lines, material)], Extras::default());
            let mesh =
                json::Mesh { primitives, name: None, weights: None, extensions: None, extras };
            let node = file.node(&marker.origin.label, Transform::at(Vec3::ZERO));
            file.root.nodes[node.value()].mesh = Some(file.root.push(mesh));
            nodes.push(node);
            file.check_size()?;
        }
    }
    Ok(nodes)
}
