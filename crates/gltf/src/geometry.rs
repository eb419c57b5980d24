//! Meshes: one for each node where every face moves with one, and else a skin.

use std::collections::{BTreeMap, HashMap, hash_map::Entry};

use glam::{Mat4, Vec2, Vec3, Vec4};
use gltf_json::accessor::{ComponentType, Type};
use gltf_json::buffer::Target;
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{self as json, Extras, Index};

use super::looks::Look;
use super::{File, morph, plot};
use hexcavate_scene::{
    Binding, Bounds, Layer, Mesh, Model, Options, QuadWarp, Result, Scene, Shape, Topology,
};
use hexcavate_viewer::Settings;

pub(super) struct Geometry {
    /// Each with its node.
    pub rigid: Vec<(usize, Index<json::Mesh>)>,
    /// With the inverse bind matrices.
    pub skinned: Option<(Index<json::Mesh>, Index<json::Accessor>)>,
    /// Any further nodes have neither a name nor a use.
    pub node_count: usize,
}

/// Every list but `indices` is per vertex, or empty.
#[derive(Default)]
pub(super) struct Part {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    /// Linear.
    pub colours: Vec<[f32; 4]>,
    pub joints: Vec<[u16; 4]>,
    pub weights: Vec<[f32; 4]>,
    pub indices: Vec<u32>,
}

/// Where vertices go in the file.
enum Layout {
    /// Each stays with the node that moves it.
    Rigid,
    /// Nothing moves, so each joins the node that owns its face, as a map's features join their
    /// kind's. It has `model_from_node` for each node.
    Still(Vec<Mat4>),
    /// All are in one mesh. It has `node_from_bind` for each node.
    Skinned(Vec<Mat4>),
}

impl Geometry {
    pub fn add(
        file: &mut File,
        scene: &Scene,
        index: usize,
        settings: &Settings,
        options: &Options,
    ) -> Result<Self> {
        let model = &scene.models[index];
        let mut clips = scene.clips.iter().filter(|clip| clip.model as usize == index);
        let morph = clips.find_map(|clip| clip.driver.morph());
        // In a level, no model is the one that the options' indices refer to.
        let index = if scene.level().is_some() { usize::MAX } else { index };
        // What a script hides is kept, since it may show it later.
        let all_shown = scene.script().map(|_| {
            let shapes = model.shapes.iter().map(|it| Shape { visible: true, ..it.clone() });
            let materials = model.materials.clone();
            Model { shapes: shapes.collect(), materials, ..Model::default() }
        });
        let is_shown = |mesh: &&Mesh| {
            mesh.layer == Layer::Surface
                && settings.shows_mesh(index, all_shown.as_ref().unwrap_or(model), mesh)
        };
        let meshes: Vec<_> = model.meshes.iter().filter(is_shown).collect();
        let layout = Layout::of(model, &meshes);

        let mut looks = HashMap::new();
        let mut by_node = plot::primitives(file, model, settings, options)?;
        let mut users = vec![Vec::new(); model.materials.len()];
        for mesh in &model.meshes {
            mesh.material.into_iter().for_each(|index| users[index as usize].push(mesh));
        }
        for mesh in meshes {
            let Some(material) = mesh.material else { continue };
            if let Entry::Vacant(entry) = looks.entry(material) {
                entry.insert(Look::add(file, model, material, &users[material as usize])?);
            }
            let Some(look) = &looks[&material] else { continue };
            let shows = |node| settings.shows_node(index, node);
            for (node, part) in parts(model, mesh, look, &layout, shows) {
                by_node.entry(node).or_default().push(part.add(file, mesh.topology, look.material));
            }
            file.check_size()?;
        }
        for target in
            0..morph.filter(|_| !by_node.is_empty()).map_or(0, |_| model.morph_weights.len())
        {
            let mut posed = model.meshes.clone();
            morph.inspect(|morph| morph.pose(target, &mut posed));
            // The parts come in the same order as they did above.
            let mut primitives: BTreeMap<_, _> =
                by_node.iter_mut().map(|(&node, list)| (node, list.iter_mut())).collect();
            for (mesh, posed) in model.meshes.iter().zip(&posed).filter(|it| is_shown(&it.0)) {
                let Some(look) = mesh.material.and_then(|it| looks[&it].as_ref()) else { continue };
                let [rest, posed] = [mesh, posed].map(|it| {
                    parts(model, it, look, &layout, |node| settings.shows_node(index, node))
                });
                for ((node, rest), posed) in rest.iter().zip(posed.values()) {
                    if let Some(primitive) = primitives.get_mut(node).and_then(Iterator::next) {
                        primitive
                            .targets
                            .get_or_insert_default()
                            .push(morph::target(file, rest, posed));
                    }
                }
            }
            file.check_size()?;
        }
        let mut rigid: Vec<_> = (by_node.into_iter())
            .map(|(node, primitives)| {
                let (node, extras) = (node as usize, Extras::default());
                let name = Some(model.nodes[node].name.clone());
                let mesh = json::Mesh { primitives, name, weights: None, extensions: None, extras };
                (node, file.root.push(mesh))
            })
            .collect();
        let (mut node_count, mut skinned) = (model.nodes.len(), None);
        match layout {
            Layout::Rigid => {}
            Layout::Still(_) => {
                let named = model.nodes.iter().rposition(|node| !node.name.is_empty());
                node_count = named.max(rigid.last().map(|it| it.0)).map_or(0, |last| last + 1);
            }
            Layout::Skinned(binds) => {
                let kind = (ComponentType::F32, Type::Mat4);
                skinned = rigid.pop().map(|(_, mesh)| (mesh, file.accessor(&binds, kind, None)));
            }
        }
        Ok(Self { rigid, skinned, node_count })
    }
}

/// The identity for a matrix that has none. Its last row is exact, as glTF asks.
fn inverse(matrix: Mat4) -> Mat4 {
    let rows = Some(matrix.inverse()).filter(Mat4::is_finite).unwrap_or_default().transpose();
    Mat4 { w_axis: Vec4::W, ..rows }.transpose()
}

impl Layout {
    fn of(model: &Model, meshes: &[&Mesh]) -> Self {
        // Only models that have shapes take clips or a script.
        if model.shapes.is_empty() {
            return Self::Still(model.node_matrices());
        }
        let is_stretched = |mesh: &&Mesh| {
            let binding = |&vertex: &u32| mesh.bindings[vertex as usize];
            mesh.elements().any(|(_, it)| it.iter().any(|other| binding(other) != binding(&it[0])))
        };
        let envelopes = model.bindings.iter().filter_map(|binding| match binding {
            Binding::Envelope(weights) => Some(weights),
            _ => None,
        });
        if envelopes.clone().next().is_none() && !meshes.iter().any(is_stretched) {
            return Self::Rigid;
        }
        let mut binds: Vec<_> = model.node_matrices().into_iter().map(inverse).collect();
        for &(node, _) in envelopes.flatten() {
            let own = model.nodes[node as usize].node_from_bind;
            if own.is_finite() {
                binds[node as usize] = own;
            }
        }
        Self::Skinned(binds)
    }

    /// The node whose mesh takes a face, and what is done to its vertices of this binding.
    fn place(&self, model: &Model, owner: u32, binding: u32) -> (u32, Option<Mat4>) {
        let mover = model.main_node(binding);
        let is_envelope = matches!(model.bindings[binding as usize], Binding::Envelope(_));
        match self {
            Self::Still(matrices) if mover != owner => {
                (owner, Some(inverse(matrices[owner as usize]) * matrices[mover as usize]))
            }
            Self::Rigid | Self::Still(_) => (mover, None),
            Self::Skinned(_) if is_envelope => (0, None),
            Self::Skinned(binds) => (0, Some(inverse(binds[mover as usize]))),
        }
    }
}

/// By node.
fn parts(
    model: &Model,
    mesh: &Mesh,
    look: &Look,
    layout: &Layout,
    shows_node: impl Fn(u32) -> bool,
) -> BTreeMap<u32, Part> {
    let mut parts: BTreeMap<u32, Part> = BTreeMap::new();
    // Each vertex's part, and its index there.
    let mut places = vec![None; mesh.positions.len()];
    for (face, corners) in mesh.elements() {
        let owner = model.faces[face].node;
        if !shows_node(owner) {
            continue;
        }
        let (node, _) = layout.place(model, owner, mesh.bindings[corners[0] as usize]);
        let part = parts.entry(node).or_default();
        for vertex in corners.iter().map(|&corner| corner as usize) {
            places[vertex].take_if(|place: &mut (u32, u32)| place.0 != node);
            let (_, place) = *places[vertex].get_or_insert_with(|| {
                let binding = mesh.bindings[vertex];
                let (mut position, mut normal) =
                    (mesh.positions[vertex], mesh.normals.get(vertex).copied());
                if let (_, Some(matrix)) = layout.place(model, owner, binding) {
                    position = matrix.transform_point3(position);
                    normal = normal.map(|normal| matrix.transform_vector3(normal));
                }
                part.positions.push(position);
                part.normals.extend(normal.map(|it| if look.shows_backs_only { -it } else { it }));
                if let Some((set, picture_from_uv)) = look.mapping {
                    let uv = mesh.uvs[set].get(vertex).copied().unwrap_or_default();
                    let uv = mesh.warps.get(vertex).map_or(uv, |&warp| unwarped(uv, warp));
                    part.uvs.push(picture_from_uv.transform_point2(uv));
                }
                part.colours.extend(look.tint(mesh.colours[0].get(vertex)));
                if matches!(layout, Layout::Skinned(_)) {
                    let (joints, weights) = influences(model, binding);
                    part.joints.push(joints);
                    part.weights.push(weights);
                }
                (node, part.positions.len() as u32 - 1)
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
    /// Both must have the same lists.
    pub fn append(&mut self, mut other: Self) {
        if self.indices.is_empty() {
            *self = other;
            return;
        }
        let first = self.positions.len() as u32;
        self.indices.extend(other.indices.iter().map(|index| first + index));
        self.positions.append(&mut other.positions);
        self.normals.append(&mut other.normals);
        self.uvs.append(&mut other.uvs);
        self.colours.append(&mut other.colours);
    }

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
            (Semantic::Colors(0), bytemuck::cast_slice(&self.colours), (F32, Type::Vec4)),
            (Semantic::Joints(0), bytemuck::cast_slice(&self.joints), (U16, Type::Vec4)),
            (Semantic::Weights(0), bytemuck::cast_slice(&self.weights), (F32, Type::Vec4)),
        ];
        let mut attributes = BTreeMap::new();
        for (semantic, bytes, kind) in lists.into_iter().filter(|list| !list.1.is_empty()) {
            let accessor = file.accessor(bytes, kind, Some(Target::ArrayBuffer));
            attributes.insert(Valid(semantic), accessor);
        }
        let is_small = self.positions.len() <= usize::from(u16::MAX);
        if let Some(Bounds { min, max }) = Bounds::around(self.positions) {
            file.bound(attributes[&Valid(Semantic::Positions)], &min.to_array(), &max.to_array());
        }
        let target = Some(Target::ElementArrayBuffer);
        let indices = if is_small {
            let indices: Vec<_> = self.indices.iter().map(|&index| index as u16).collect();
            file.accessor(&indices, (U16, Type::Scalar), target)
        } else {
            file.accessor(&self.indices, (U32, Type::Scalar), target)
        };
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
