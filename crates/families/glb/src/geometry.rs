//! Nodes, skins and triangles.

use std::collections::HashMap;

use glam::{Vec3, Vec4};
use hexcavate_gltf::read::{self, Glb, Primitive};
use hexcavate_gx::bytes;
use hexcavate_scene::{
    Binding, ByteRange, Face, Layer, Mesh, Model, Node, StoredVertex, Topology, Transform,
};

/// Each blend of joints is a matrix to work out, so weights go by such parts, and by coarser ones
/// once there are many.
const WEIGHT_PARTS: [f32; 2] = [100.0, 4.0];
const MANY_BLENDS: usize = 8192;

pub(crate) fn add(model: &mut Model, glb: &Glb, materials: &[read::Material]) {
    let nodes = glb
        .nodes
        .iter()
        .map(|it| Node::new(it.name.clone(), it.parent.map(|it| it as u32), it.transform));
    model.nodes.extend(nodes);
    model.bindings.extend((0..glb.nodes.len() as u32).map(Binding::Node));
    let mut is_bound = vec![false; glb.nodes.len()];
    // A node has one inverse bind matrix, so a skin that gives it another gets a child of it.
    let mut bind = |&(joint, matrix): &(usize, glam::DMat4)| {
        let (own, node_from_bind) = (&mut model.nodes[joint], matrix.as_mat4());
        if !std::mem::replace(&mut is_bound[joint], true) || own.node_from_bind == node_from_bind {
            own.node_from_bind = node_from_bind;
            return joint as u32;
        }
        let child = Node::new(own.name.clone(), Some(joint as u32), Transform::at(Vec3::ZERO));
        model.nodes.push(Node { node_from_bind, ..child });
        model.nodes.len() as u32 - 1
    };
    let skins: Vec<Vec<_>> =
        glb.skins.iter().map(|skin| skin.iter().map(&mut bind).collect()).collect();
    let mut blends = HashMap::new();
    for (index, node) in (0..).zip(&glb.nodes) {
        for primitive in &node.primitives {
            let binding = |vertex: usize| {
                let Some((skin, own)) = node.skin.zip(primitive.influences.get(vertex)) else {
                    return index;
                };
                let parts = WEIGHT_PARTS[usize::from(blends.len() > MANY_BLENDS)];
                let key: Vec<_> = own
                    .iter()
                    .map(|it| (skins[skin][it.0], (it.1 * parts).round() as u8))
                    .collect();
                *blends.entry(key).or_insert_with(|| {
                    let weights: Vec<_> = own.iter().map(|it| (skins[skin][it.0], it.1)).collect();
                    model.bindings.push(if own.is_empty() {
                        Binding::Node(index)
                    } else {
                        Binding::Envelope(weights)
                    });
                    model.bindings.len() as u32 - 1
                })
            };
            let bindings = (0..primitive.positions.len()).map(binding).collect();
            let material = primitive.material.unwrap_or(glb.materials.len());
            let mesh = Mesh {
                bindings,
                ..Mesh::new(Some(material as u32), Layer::Surface, Topology::Triangles)
            };
            add_primitive(model, mesh, index, primitive, &materials[material]);
        }
    }
}

fn add_primitive(
    model: &mut Model,
    mut mesh: Mesh,
    node: u32,
    own: &Primitive,
    material: &read::Material,
) {
    let (first_vertex, first_face) = (model.vertices.len() as u32, model.faces.len() as u32);
    let (count, triangles) = (own.positions.len() as u32, own.triangles.len() as u32);
    for ((vertex, &position), &binding) in (0..).zip(&own.positions).zip(&mesh.bindings) {
        model.vertices.push(StoredVertex { position, binding, span: own.position_bytes(vertex) });
    }
    let face = |number| Face {
        record: own.triangle_bytes(number),
        detail: ByteRange::default(),
        node,
        number,
    };
    model.faces.extend((0..triangles).map(face));
    let tint = |vertex| own.colours.first().map_or(Vec4::ONE, |set| set[vertex as usize]);
    mesh.colours[0] = (0..count).map(|vertex| bytes(material.colour * tint(vertex))).collect();
    if let Some((set, map)) = material.picture.as_ref().map(|it| it.mapping) {
        mesh.uvs[0] =
            own.uvs.get(set).into_iter().flatten().map(|&it| map.transform_point2(it)).collect();
    }
    (mesh.positions, mesh.normals) = (own.positions.clone(), own.normals_or_averages());
    (mesh.indices, mesh.edges) =
        (own.triangles.as_flattened().to_vec(), vec![0b111; own.triangles.len()]);
    mesh.sources = (first_vertex..first_vertex + count).collect();
    mesh.faces = (first_face..first_face + triangles).collect();
    model.meshes.extend((triangles > 0).then_some(mesh));
}
