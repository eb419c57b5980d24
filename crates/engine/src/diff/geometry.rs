//! Two models' joints and triangles.

use std::collections::{BTreeSet, HashMap};

use glam::{EulerRot, Vec2, Vec3};
use hexcavate_core::Span;
use hexcavate_document::outline::counted;
use hexcavate_scene::{Binding, Layer, Material, Mesh, Model, Node, Shading, Topology};
use hexcavate_vfs::File;
use serde_json::Value;

use super::Found;
use super::pairing::{by_name, digest};
use crate::fields::real;

/// With more vertices moved than this, triangles are counted instead.
const MOST_NAMED: usize = 8;

/// A point, a line or a triangle.
#[derive(Clone, Copy)]
pub(super) struct Element {
    pub(super) mesh: usize,
    pub(super) index: usize,
    face: usize,
}

fn is_gx(model: &Model) -> bool {
    model.materials.iter().any(|it| matches!(it.shading, Shading::Gx(_)))
}

fn noun(model: &Model) -> &'static str {
    if is_gx(model) { "joint" } else { "piece" }
}

fn triple(vector: Vec3) -> Value {
    vector.to_array().map(|it| real(it.into())).into_iter().collect()
}

fn steps<const N: usize>(numbers: [f32; N], each: f64) -> [i64; N] {
    numbers.map(|it| (f64::from(it) * each).round() as i64)
}

/// By the names of their nodes, which a renumbering keeps.
fn binding_digests(model: &Model) -> Vec<u64> {
    let (name, mut all) = (|node: u32| model.nodes[node as usize].name.to_lowercase(), Vec::new());
    for binding in &model.bindings {
        all.push(match binding {
            Binding::Node(node) => digest(name(*node)),
            Binding::Envelope(weights) => digest(BTreeSet::from_iter(
                weights.iter().map(|it| (name(it.0), steps([it.1], 1e3))),
            )),
            Binding::Billboard { base, upright } => digest((all[*base as usize], upright)),
        });
    }
    all
}

fn corner_digest(mesh: &Mesh, vertex: usize, bindings: &[u64], is_gx: bool) -> u64 {
    let place =
        (steps(mesh.positions[vertex].into(), 1e4), bindings[mesh.bindings[vertex] as usize]);
    // Only GX stores these. Any other importer works them out from the places.
    if !is_gx {
        return digest(place);
    }
    let normal =
        steps(mesh.normals.get(vertex).map_or(Vec3::ZERO, |it| it.normalize_or_zero()).into(), 1e3);
    let uvs =
        mesh.uvs.each_ref().map(|set| set.get(vertex).map(|&it: &Vec2| steps(it.into(), 1e4)));
    digest((place, normal, uvs, mesh.colours.each_ref().map(|set| set.get(vertex))))
}

/// Each with a digest of all that it means.
fn elements(model: &Model) -> Vec<(u64, Element)> {
    let (bindings, is_gx, mut all) = (binding_digests(model), is_gx(model), Vec::new());
    for (place, mesh) in model.meshes.iter().enumerate() {
        let material = mesh.material.map(|it| &model.materials[it as usize]);
        let name = digest((material.map(|it| it.name.to_lowercase()), mesh.layer as u8));
        // With no coordinates, the order of its corners is what turns its texture.
        let may_turn = is_gx || material.is_none_or(|it: &Material| it.spans.is_empty());
        let corners = Vec::from_iter(
            (0..mesh.positions.len()).map(|it| corner_digest(mesh, it, &bindings, is_gx)),
        );
        for (index, (face, vertices)) in mesh.elements().enumerate() {
            let mut own = [0, 1, 2].map(|it| corners[vertices[it % vertices.len()] as usize]);
            // Strips are joined by triangles that have no area.
            if is_gx
                && mesh.topology == Topology::Triangles
                && (0..3).any(|it| own[it] == own[(it + 1) % 3])
            {
                continue;
            }
            let least = (0..3).min_by_key(|&it| own[it]).filter(|_| may_turn);
            own.rotate_left(least.unwrap_or(0));
            all.push((digest((name, own)), Element { mesh: place, index, face }));
        }
    }
    all
}

/// For each side, the elements that the other lacks, and all of them.
pub(super) fn unmatched(models: [&Model; 2]) -> [[Vec<Element>; 2]; 2] {
    let all = models.map(elements);
    [0, 1].map(|side| {
        let mut others = HashMap::<u64, u32>::new();
        all[1 - side].iter().for_each(|it| *others.entry(it.0).or_default() += 1);
        let mut is_matched =
            |key| others.get_mut(&key).filter(|it| **it > 0).map(|it| *it -= 1).is_some();
        let lone = all[side].iter().filter(|it| !is_matched(it.0)).map(|it| it.1).collect();
        [lone, all[side].iter().map(|it| it.1).collect()]
    })
}

pub(super) fn compare(files: [&File; 2], models: [&Model; 2], found: &mut Found) {
    compare_nodes(models, found);
    let sides = unmatched(models);
    let lone = sides.each_ref().map(|it| &it[0][..]);
    if lone.iter().all(|it| it.is_empty()) || name_moved_vertices(files[1], models, lone, found) {
        return;
    }
    // For each material or piece: those that the other lacks, all of them, and the first one's bytes.
    let groups = [0, 1].map(|side| {
        let (model, is_gx) = (models[side], is_gx(models[side]));
        let mut counts = vec![
            ([0_usize; 2], None);
            if is_gx { model.materials.len() } else { model.nodes.len() }
        ];
        for (kind, element) in sides[side]
            .iter()
            .enumerate()
            .flat_map(|(kind, all)| all.iter().map(move |it| (kind, it)))
        {
            let face = model.faces[element.face];
            let group = if is_gx { model.meshes[element.mesh].material } else { Some(face.node) };
            let Some((count, span)) = group.map(|it| &mut counts[it as usize]) else { continue };
            count[kind] += 1;
            span.get_or_insert(Span::from(face.record));
        }
        let name = |at: usize| {
            if is_gx {
                format!("material {}", model.materials[at].name)
            } else {
                format!("piece {}", model.nodes[at].name)
            }
        };
        Vec::from_iter(counts.into_iter().enumerate().map(|(at, it)| (name(at), it)))
    });
    // A material or a piece that only one has is a line of its own.
    for (name, pair) in by_name(groups, |_| None) {
        if let [Some(([removed, before], span)), Some(([added, after], other))] = pair
            && removed + added > 0
        {
            let after =
                format!("{}, {removed} removed and {added} added", counted(after, "triangle"));
            found.changed(
                &format!("{name}/triangles"),
                [counted(before, "triangle"), after],
                [span, other],
            );
        }
    }
}

/// Says whether a few moved vertices explain all that differs.
fn name_moved_vertices(
    file: &File,
    models: [&Model; 2],
    lone: [&[Element]; 2],
    found: &mut Found,
) -> bool {
    let [before, after] = models.map(|it| &it.vertices);
    if before.len() != after.len() || models[0].faces.len() != models[1].faces.len() {
        return false;
    }
    let is_moved =
        |vertex: usize| before.get(vertex).is_some_and(|it| it.position != after[vertex].position);
    // One that has several bindings is listed for each.
    let mut seen = BTreeSet::new();
    let moved = Vec::from_iter(
        (0..after.len())
            .filter(|&it| is_moved(it) && seen.insert(after[it].span.start))
            .take(MOST_NAMED + 1),
    );
    let is_explained = |side: usize| {
        let all =
            models[side].meshes.iter().flat_map(|mesh| mesh.elements().map(move |it| (mesh, it)));
        let touched = all.filter(|(mesh, it)| {
            it.1.iter().any(|&it| is_moved(mesh.sources[it as usize] as usize))
        });
        let touched = BTreeSet::from_iter(touched.map(|it| it.1.0));
        // A marker stands at a vertex without naming it.
        lone[side].iter().all(|it| {
            touched.contains(&it.face) || models[side].meshes[it.mesh].layer == Layer::Anchor
        })
    };
    if !(1..=MOST_NAMED).contains(&moved.len()) || !(0..2).all(is_explained) {
        return false;
    }
    let (dissection, model) = (file.layers()[0].dissect(), models[1]);
    for vertex in moved {
        let (pair, node) =
            ([before[vertex], after[vertex]], model.main_node(after[vertex].binding));
        let index = dissection.locate(pair[1].span.into()).iter().rev().find_map(|it| it.1.index);
        let field = format!(
            "{} {}/vertex {}",
            noun(model),
            model.nodes[node as usize].name,
            index.unwrap_or(vertex as u64)
        );
        found.changed(
            &field,
            pair.map(|it| triple(it.position)),
            pair.map(|it| Some(it.span.into())),
        );
    }
    true
}

fn settings(model: &Model, node: &Node) -> [(&'static str, Value); 5] {
    let (z, y, x) = node.transform.rotation.to_euler(EulerRot::ZYX);
    let degrees = (Vec3::new(x, y, z) * (1e3 * 180.0 / std::f32::consts::PI)).round() / 1e3;
    [
        ("parent", node.parent.map(|it| model.nodes[it as usize].name.as_str()).into()),
        ("translation", triple(node.transform.translation)),
        ("rotation", triple(degrees)),
        ("scale", triple(node.transform.scale)),
        ("scaling", serde_json::to_value(node.inherit).unwrap_or_default()),
    ]
}

fn compare_nodes(models: [&Model; 2], found: &mut Found) {
    let named = models.map(|model| {
        Vec::from_iter(model.nodes.iter().map(|it| (it.name.clone(), (it, settings(model, it)))))
    });
    let (noun, mut own) = (noun(models[1]), Found::default());
    let mut altered = Vec::new();
    for (name, pair) in
        by_name(named, |it| Some(digest(Vec::from_iter(it.1.iter().map(|it| it.1.to_string())))))
    {
        let spans = pair.each_ref().map(|it| it.as_ref()?.0.spans.first().map(|&it| it.into()));
        let [Some((_, before)), Some((_, after))] = pair else {
            found.add(
                &format!("{noun} {name}"),
                [0, 1].map(|side| {
                    pair[side].as_ref().map(|_| (format!("a {noun}").into(), spans[side]))
                }),
            );
            continue;
        };
        let count = own.0.len();
        for ((key, before), (_, after)) in
            before.into_iter().zip(after).filter(|it| it.0.1 != it.1.1)
        {
            own.changed(&format!("{noun} {name}/{key}"), [before, after], spans);
        }
        altered.extend((own.0.len() > count).then_some((name, spans)));
    }
    if altered.len() <= MOST_NAMED {
        return found.0.append(&mut own.0);
    }
    let names = hexcavate_document::write::listed(altered.iter().map(|it| &it.0));
    let [before, after] = models.map(|it| counted(it.nodes.len(), noun));
    found.changed(
        &format!("{noun}s"),
        [before, format!("{after}; these differ: {names}")],
        altered[0].1,
    );
}
