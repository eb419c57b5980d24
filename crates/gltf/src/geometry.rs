//! Meshes: on nodes where every face moves with one, and else in a skin. Where a model's shapes have
//! names, each is a mesh, with its vertices as they are stored, so that it can come back.

use std::collections::{BTreeMap, HashMap, hash_map::Entry};

use glam::{Mat4, Vec2, Vec4};
use gltf_json::accessor::{ComponentType, Type};
use gltf_json::{self as json, Index};
use hexcavate_gx::unit;
use hexcavate_scene::{Binding, Layer, Mesh, Model, Options, QuadWarp, Result, Scene, Shape};
use hexcavate_viewer::Settings;

use super::file::extras;
use super::looks::{Look, Use};
use super::part::Part;
use super::rig::{Rig, inverse};
use super::tint::linear;
use super::{File, morph, plot};

pub(super) struct Geometry {
    /// Each with its shape if it keeps one, and its node.
    pub meshes: Vec<(Option<u32>, usize, Index<json::Mesh>)>,
    /// The inverse bind matrices, if the meshes are in a skin.
    pub binds: Option<Index<json::Accessor>>,
    /// Any further nodes have neither a name nor a use.
    pub node_count: usize,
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
        let keeps_shapes = index != usize::MAX && model.shapes.iter().any(|it| !it.name.is_empty());
        // What a script hides is kept, since it may show it later.
        let all_shown = (scene.script().is_some() || keeps_shapes).then(|| {
            let shapes = model.shapes.iter().map(|it| Shape { visible: true, ..it.clone() });
            let materials = model.materials.clone();
            Model { shapes: shapes.collect(), materials, ..Model::default() }
        });
        let is_shown = |mesh: &&Mesh| {
            let own = all_shown.as_ref().unwrap_or(model);
            mesh.layer == Layer::Surface
                && (settings.shows_mesh(index, own, mesh)
                    || keeps_shapes && settings.allows_mesh(index, own, mesh))
        };
        let meshes: Vec<_> = model.meshes.iter().filter(is_shown).collect();
        let layout = Layout::of(model, &meshes, keeps_shapes);
        let shape_of = |mesh: &Mesh| mesh.shape.filter(|_| keeps_shapes);

        let plotted = plot::primitives(file, model, settings, options)?.into_iter();
        let mut by_place: BTreeMap<_, _> = plotted.map(|(node, own)| ((None, node), own)).collect();
        let mut users = vec![Vec::new(); model.materials.len()];
        for mesh in &model.meshes {
            mesh.material.into_iter().for_each(|index| users[index as usize].push(mesh));
        }
        let mut used: Vec<_> = meshes.iter().filter_map(|mesh| mesh.material).collect();
        if keeps_shapes {
            used.sort_unstable();
        }
        let mut looks = HashMap::new();
        for material in used {
            let Entry::Vacant(entry) = looks.entry(material) else { continue };
            let users = &users[material as usize];
            let purpose = match keeps_shapes {
                false => Use::Shown,
                true if users.iter().any(|it| settings.shows_mesh(index, model, it)) => Use::Kept,
                true => Use::Unseen,
            };
            entry.insert(Look::add(file, model, material, users, purpose)?);
        }
        let parts_of = |mesh: &Mesh, look: &Look| {
            parts(model, mesh, look, (&layout, keeps_shapes), &|node| {
                settings.shows_node(index, node)
            })
        };
        for mesh in meshes {
            let Some(look) = mesh.material.and_then(|it| looks[&it].as_ref()) else { continue };
            for (node, part) in parts_of(mesh, look) {
                let primitive = part.add(file, mesh.topology, look.material);
                by_place.entry((shape_of(mesh), node)).or_default().push(primitive);
            }
            file.check_size()?;
        }
        for target in
            0..morph.filter(|_| !by_place.is_empty()).map_or(0, |_| model.morph_weights.len())
        {
            let mut posed = model.meshes.clone();
            morph.inspect(|morph| morph.pose(target, &mut posed));
            // The parts come in the same order as they did above.
            let mut primitives: BTreeMap<_, _> =
                by_place.iter_mut().map(|(&place, list)| (place, list.iter_mut())).collect();
            for (mesh, posed) in model.meshes.iter().zip(&posed).filter(|it| is_shown(&it.0)) {
                let Some(look) = mesh.material.and_then(|it| looks[&it].as_ref()) else { continue };
                let [rest, posed] = [mesh, posed].map(|it| parts_of(it, look));
                for ((node, rest), posed) in rest.iter().zip(posed.values()) {
                    if let Some(primitive) =
                        primitives.get_mut(&(shape_of(mesh), *node)).and_then(Iterator::next)
                    {
                        primitive
                            .targets
                            .get_or_insert_default()
                            .push(morph::target(file, rest, posed));
                    }
                }
            }
            file.check_size()?;
        }
        let meshes: Vec<_> = (by_place.into_iter())
            .map(|((shape, node), primitives)| {
                let own = shape.map(|it| &model.shapes[it as usize].name);
                let name = Some(own.unwrap_or(&model.nodes[node as usize].name).clone());
                let extras = shape.and_then(|it| extras(shape_extras(model, it)));
                let mesh = json::Mesh { primitives, name, weights: None, extensions: None, extras };
                (shape, node as usize, file.root.push(mesh))
            })
            .collect();
        let (mut node_count, mut binds) = (model.nodes.len(), None);
        match layout {
            Layout::Still(_) => {
                let named = model.nodes.iter().rposition(|node| !node.name.is_empty());
                node_count = named.max(meshes.last().map(|it| it.1)).map_or(0, |last| last + 1);
            }
            Layout::Skinned(own) if !meshes.is_empty() => {
                binds = Some(file.accessor(&own, (ComponentType::F32, Type::Mat4), None));
            }
            _ => {}
        }
        Ok(Self { meshes, binds, node_count })
    }
}

fn shape_extras(model: &Model, shape: u32) -> serde_json::Value {
    let mesh = model.meshes.iter().find(|mesh| mesh.shape == Some(shape));
    match mesh.and_then(|it| it.bindings.first()).map(|&it| &model.bindings[it as usize]) {
        Some(&Binding::Billboard { upright, .. }) => {
            serde_json::json!({ "shape": shape, "billboard": if upright { "upright" } else { "free" } })
        }
        _ => serde_json::json!({ "shape": shape }),
    }
}

impl Layout {
    fn of(model: &Model, meshes: &[&Mesh], keeps_shapes: bool) -> Self {
        // Only models that have shapes take clips or a script.
        if model.shapes.is_empty() {
            return Self::Still(model.node_matrices());
        }
        let is_stretched = |mesh: &&Mesh| {
            let binding = |&vertex: &u32| mesh.bindings[vertex as usize];
            let differ = |it: &[u32]| it.iter().any(|other| binding(other) != binding(&it[0]));
            if keeps_shapes {
                differ(&mesh.indices)
            } else {
                mesh.elements().any(|it| differ(it.1))
            }
        };
        let has_envelopes = model.bindings.iter().any(|it| matches!(it, Binding::Envelope(_)));
        match has_envelopes || meshes.iter().any(is_stretched) {
            true => Self::Skinned(Rig::of(model).binds),
            false => Self::Rigid,
        }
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
    (layout, is_kept): (&Layout, bool),
    shows_node: &dyn Fn(u32) -> bool,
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
                    normal =
                        normal.map(|normal| inverse(matrix).transpose().transform_vector3(normal));
                }
                part.positions.push(position);
                part.normals.extend(normal.map(|it| if look.shows_backs_only { -it } else { it }));
                match is_kept {
                    true => add_as_stored(part, mesh, look, vertex),
                    false => add_as_shown(part, mesh, look, vertex),
                }
                if matches!(layout, Layout::Skinned(_)) {
                    let slots = influences(model, binding, if is_kept { 8 } else { 4 });
                    for (set, own) in slots.as_chunks::<4>().0.iter().enumerate() {
                        part.joints[set].push(own.map(|it| it.0));
                        part.weights[set].push(own.map(|it| it.1));
                    }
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

fn add_as_shown(part: &mut Part, mesh: &Mesh, look: &Look, vertex: usize) {
    // A quad's corners say which way its picture goes, even if that was not found.
    let of_quads = (!mesh.warps.is_empty()).then_some((0, glam::Affine2::IDENTITY));
    if let Some((set, picture_from_uv)) = look.mapping.or(of_quads) {
        let uv = mesh.uvs[set].get(vertex).copied().unwrap_or_default();
        let uv = mesh.warps.get(vertex).map_or(uv, |&warp| unwarped(uv, warp));
        part.uvs.push(picture_from_uv.transform_point2(uv));
    }
    part.colours
        .extend(mesh.colours[0].get(vertex).and_then(|&it| look.tint.shown(it)).map(linear));
}

/// The stored colours follow the set that is shown. glTF allows no gap among sets.
fn add_as_stored(part: &mut Part, mesh: &Mesh, look: &Look, vertex: usize) {
    let last = mesh.uvs.iter().rposition(|it| !it.is_empty()).max(look.mapping.map(|it| it.0));
    let sets = [&mut part.uvs].into_iter().chain(&mut part.more_uvs);
    for (set, stored) in sets.zip(&mesh.uvs).take(last.map_or(0, |last| last + 1)) {
        set.push(stored.get(vertex).copied().unwrap_or_default());
    }
    let Some(last) = mesh.colours.iter().rposition(|it| !it.is_empty()) else { return };
    let stored = mesh.colours.each_ref().map(|set| set.get(vertex).copied().unwrap_or([255; 4]));
    part.colours.push(linear(look.tint.shown(stored[0]).unwrap_or(Vec4::ONE)));
    (0..=last).for_each(|set| part.more_colours[set].push(linear(unit(stored[set]))));
}

/// glTF cannot stretch a picture over a quad, so each corner gets the picture's own.
fn unwarped(uv: Vec2, QuadWarp { bend, flip }: QuadWarp) -> Vec2 {
    let is_far_corner = bend != Vec2::ZERO && uv.abs_diff_eq(bend + 1.0, 1e-5);
    let uv = if is_far_corner { Vec2::ONE } else { uv };
    uv + flip * (1.0 - 2.0 * uv)
}

/// The `most` heaviest joints, with weights that sum to 1.
fn influences(model: &Model, binding: u32, most: usize) -> [(u16, f32); 8] {
    let mut summed: BTreeMap<u32, f32> = BTreeMap::new();
    if let Binding::Envelope(weights) = &model.bindings[binding as usize] {
        let weights = weights.iter().filter(|(_, weight)| (1e-6..1e6).contains(weight));
        weights.for_each(|&(node, weight)| *summed.entry(node).or_default() += weight);
    }
    let mut heaviest: Vec<_> = summed.into_iter().collect();
    heaviest.sort_by(|a, b| b.1.total_cmp(&a.1));
    heaviest.truncate(most);
    if heaviest.is_empty() {
        heaviest.push((model.main_node(binding), 1.0));
    }
    let total: f32 = heaviest.iter().map(|it| it.1).sum();
    std::array::from_fn(|n| heaviest.get(n).map_or((0, 0.0), |it| (it.0 as u16, it.1 / total)))
}
