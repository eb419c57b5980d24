//! Meshes: one for each node where every face moves with one, and else a skin.

use std::collections::{BTreeMap, HashMap};

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use gltf_json::accessor::{ComponentType, Type};
use gltf_json::buffer::Target;
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{self as json, Extras, Index};

use super::looks::Look;
use super::{File, plot};
use crate::viewer::Settings;
use crate::{Binding, Bounds, Layer, Mesh, Model, Options, QuadWarp, Scene, Topology};

pub(super) struct Geometry {
    /// Each with its node.
    pub rigid: Vec<(u32, Index<json::Mesh>)>,
    /// With the inverse bind matrices.
    pub skinned: Option<(Index<json::Mesh>, Index<json::Accessor>)>,
}

/// Every list but `indices` is per vertex, or empty.
#[derive(Default)]
pub(super) struct Part {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    /// Linear.
    pub colors: Vec<[f32; 4]>,
    pub joints: Vec<[u16; 4]>,
    pub weights: Vec<[f32; 4]>,
    pub indices: Vec<u32>,
}

impl Geometry {
    pub fn add(file: &mut File, model: &Model, options: &Options) -> Self {
        let settings = Settings::read(options);
        let is_shown = |mesh: &&Mesh| {
            mesh.layer == Layer::Surface && settings.shows_mesh(usize::MAX, model, mesh)
        };
        let meshes: Vec<_> = model.meshes.iter().filter(is_shown).collect();
        let has_envelopes = model.bindings.iter().any(|it| matches!(it, Binding::Envelope(_)));
        let is_stretched = |mesh: &&Mesh| {
            let binding = |&vertex: &u32| mesh.bindings[vertex as usize];
            mesh.elements().any(|(_, it)| it.iter().any(|other| binding(other) != binding(&it[0])))
        };
        let is_skinned = has_envelopes || meshes.iter().any(is_stretched);
        let rest = is_skinned.then(|| rest_pose(model));

        let mut looks = HashMap::new();
        let mut by_node: BTreeMap<u32, Vec<Primitive>> = plot::primitives(file, model, options);
        for mesh in meshes {
            let Some(material) = mesh.material else { continue };
            let look = looks.entry(material).or_insert_with(|| Look::add(file, model, material));
            let Some(look) = look else { continue };
            for (node, part) in parts(model, mesh, look, rest.as_deref()) {
                let primitive = part.add(file, mesh.topology, look.material);
                by_node.entry(node).or_default().push(primitive);
            }
        }
        let mut rigid: Vec<_> = (by_node.into_iter())
            .map(|(node, primitives)| {
                let name = (!is_skinned).then(|| model.nodes[node as usize].name.clone());
                let extras = Extras::default();
                let mesh = json::Mesh { primitives, name, weights: None, extensions: None, extras };
                (node, file.root.push(mesh))
            })
            .collect();
        let skinned = rigid.pop_if(|_| is_skinned).map(|(_, mesh)| {
            let inverse = |matrix: Mat4| {
                let rows =
                    Some(matrix.inverse()).filter(Mat4::is_finite).unwrap_or_default().transpose();
                Mat4 { w_axis: Vec4::W, ..rows }.transpose().to_cols_array()
            };
            let binds: Vec<_> = model.node_matrices().into_iter().map(inverse).collect();
            (mesh, file.accessor(&binds, (ComponentType::F32, Type::Mat4), None))
        });
        Self { rigid, skinned }
    }
}

/// `model_from_binding` for each binding.
fn rest_pose(model: &Model) -> Vec<Mat4> {
    let (nodes, bindings) = (model.nodes.clone(), model.bindings.clone());
    Scene::of(Model { nodes, bindings, ..Model::default() }).pose()
}

/// By node. With a `rest` pose there is one part, in the model's space.
fn parts(model: &Model, mesh: &Mesh, look: &Look, rest: Option<&[Mat4]>) -> BTreeMap<u32, Part> {
    let mut parts: BTreeMap<u32, Part> = BTreeMap::new();
    let mut places = vec![None; mesh.positions.len()];
    for (_, corners) in mesh.elements() {
        let node = rest.map_or_else(|| model.main_node(mesh.bindings[corners[0] as usize]), |_| 0);
        let part = parts.entry(node).or_default();
        for vertex in corners.iter().map(|&corner| corner as usize) {
            let place = *places[vertex].get_or_insert_with(|| {
                let binding = mesh.bindings[vertex];
                let matrix = rest.map_or(Mat4::IDENTITY, |rest| rest[binding as usize]);
                part.positions.push(matrix.transform_point3(mesh.positions[vertex]));
                part.normals
                    .extend(mesh.normals.get(vertex).map(|&it| Mat3::from_mat4(matrix) * it));
                if let Some((set, picture_from_uv)) = look.mapping {
                    let uv = mesh.uvs[set].get(vertex).copied().unwrap_or_default();
                    let uv = mesh.warps.get(vertex).map_or(uv, |&warp| unwarped(uv, warp));
                    part.uvs.push(picture_from_uv.transform_point2(uv));
                }
                part.colors.extend(look.tint(mesh.colors[0].get(vertex)));
                if rest.is_some() {
                    let (joints, weights) = influences(model, binding);
                    part.joints.push(joints);
                    part.weights.push(weights);
                }
                part.positions.len() as u32 - 1
            });
            part.indices.push(place);
        }
        if look.shows_backs_only {
            let start = part.indices.len() - corners.len();
            part.indices[start..].reverse();
        }
    }
    parts
}

/// glTF cannot stretch a picture over a quad, so each corner gets the picture's own.
fn unwarped(uv: Vec2, QuadWarp { bend, flip }: QuadWarp) -> Vec2 {
    let is_far_corner = bend != Vec2::ZERO && uv.abs_diff_eq(bend + 1.0, 1e-5);
    let uv = if is_far_corner { Vec2::ONE } else { uv };
    uv + flip * (1.0 - 2.0 * uv)
}

/// The four heaviest joints, with weights that sum to 1.
fn influences(model: &Model, binding: u32) -> ([u16; 4], [f32; 4]) {
    let mut summed: BTreeMap<u32, f32> = BTreeMap::new();
    if let Binding::Envelope(weights) = &model.bindings[binding as usize] {
        let weights = weights.iter().filter(|(_, weight)| (1e-6..1e6).contains(weight));
        weights.for_each(|&(node, weight)| *summed.entry(node).or_default() += weight);
    }
    let mut heaviest: Vec<_> = summed.into_iter().collect();
    heaviest.sort_by(|a, b| b.1.total_cmp(&a.1));
    heaviest.truncate(4);
    if heaviest.is_empty() {
        heaviest.push((model.main_node(binding), 1.0));
    }
    let total: f32 = heaviest.iter().map(|it| it.1).sum();
    let slots: [_; 4] = std::array::from_fn(|n| heaviest.get(n).copied().unwrap_or_default());
    (slots.map(|it| it.0 as u16), slots.map(|it| it.1 / total))
}

impl Part {
    /// It must have a vertex.
    pub fn add(
        mut self,
        file: &mut File,
        topology: Topology,
        material: Index<json::Material>,
    ) -> Primitive {
        use ComponentType::{F32, U16, U32};
        // The format allows no number that is not finite, and only normals of unit length.
        self.positions.iter_mut().filter(|it| !it.is_finite()).for_each(|it| *it = Vec3::ZERO);
        self.uvs.iter_mut().filter(|it| !it.is_finite()).for_each(|it| *it = Vec2::ZERO);
        self.normals.iter_mut().for_each(|it| *it = it.normalize_or(Vec3::Y));
        let lists: [(_, &[u8], _); 6] = [
            (Semantic::Positions, bytemuck::cast_slice(&self.positions), (F32, Type::Vec3)),
            (Semantic::Normals, bytemuck::cast_slice(&self.normals), (F32, Type::Vec3)),
            (Semantic::TexCoords(0), bytemuck::cast_slice(&self.uvs), (F32, Type::Vec2)),
            (Semantic::Colors(0), bytemuck::cast_slice(&self.colors), (F32, Type::Vec4)),
            (Semantic::Joints(0), bytemuck::cast_slice(&self.joints), (U16, Type::Vec4)),
            (Semantic::Weights(0), bytemuck::cast_slice(&self.weights), (F32, Type::Vec4)),
        ];
        let mut attributes = BTreeMap::new();
        for (semantic, bytes, kind) in lists.into_iter().filter(|list| !list.1.is_empty()) {
            let accessor = file.accessor(bytes, kind, Some(Target::ArrayBuffer));
            attributes.insert(Valid(semantic), accessor);
        }
        if let Some(Bounds { min, max }) = Bounds::around(self.positions) {
            file.bound(attributes[&Valid(Semantic::Positions)], &min.to_array(), &max.to_array());
        }
        let indices =
            file.accessor(&self.indices, (U32, Type::Scalar), Some(Target::ElementArrayBuffer));
        Primitive {
            attributes,
            indices: Some(indices),
            material: Some(material),
            mode: Valid(match topology {
                Topology::Points => Mode::Points,
                Topology::Lines => Mode::Lines,
                Topology::Triangles => Mode::Triangles,
            }),
            targets: None,
            extensions: None,
            extras: Extras::default(),
        }
    }
}
