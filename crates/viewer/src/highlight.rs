//! From bytes to geometry.

use std::collections::HashMap;

use glam::Vec3;

use super::{Element, Overlay, Pinned, overlay::Pen};
use hexcavate_scene::{Binding, ByteRange, Face, Model, Scene, StoredVertex};

/// The outlines of more faces than this would hide what they mark.
pub(super) const MOST_OUTLINED: usize = 300;
/// Of faces, and of vertices. All the cells of a large map would take hundreds of megabytes.
const MOST_MARKED: usize = 200_000;

/// Marks whatever owns any of the bytes in `span` of a model's file, hidden or not.
pub(super) fn mark(scene: &Scene, index: usize, span: ByteRange, pen: Pen, overlay: &mut Overlay) {
    let Some(model) = scene.models.get(index) else { return };
    let elements = Element::all(scene, |model, _| model == index);
    // The triangles of a strip share bytes, so only an exact span can name one of them.
    if model.faces.iter().any(|face| face.record == span && face.number != Face::MARKER) {
        return elements
            .filter(|it| it.face().record == span)
            .for_each(|it| overlay.mark(&it, pen));
    }

    let touches = |spans: &[ByteRange]| first_shared(span, spans).is_some();
    let nodes: Vec<bool> = model.nodes.iter().map(|node| touches(&node.spans)).collect();
    let shapes: Vec<bool> = model.shapes.iter().map(|shape| touches(&shape.spans)).collect();
    let textures: Vec<bool> = model.textures.iter().map(|it| touches(&it.spans)).collect();
    let materials = model.materials.iter().map(|material| {
        touches(&material.spans) || material.textures().any(|it| textures.get(it) == Some(&true))
    });
    let materials: Vec<bool> = materials.collect();
    let mut bindings = Vec::with_capacity(model.bindings.len());
    for binding in &model.bindings {
        bindings.push(match binding {
            Binding::Node(node) => nodes[*node as usize],
            Binding::Envelope(weights) => weights.iter().any(|it| nodes[it.0 as usize]),
            Binding::Billboard { base, .. } => bindings[*base as usize],
        });
    }

    let (mut related, mut painted, mut owners) = (Vec::new(), Vec::new(), 0);
    for element in elements {
        if owners + related.len() + painted.len() == MOST_MARKED {
            break;
        }
        let (face, mesh) = (element.face(), element.mesh);
        let is_used = |&vertex: &u32| {
            // A shape lists its vertices far from their positions, so its faces show the link.
            let listed = mesh.shape.filter(|&it| !model.shapes[it as usize].spans.is_empty());
            let stored = listed.and(model.vertices.get(mesh.sources[vertex as usize] as usize));
            bindings[mesh.bindings[vertex as usize] as usize]
                || stored.is_some_and(|stored| touches(&[stored.span]))
        };
        if touches(&[face.record, face.detail]) {
            overlay.mark(&element, pen);
            owners += 1;
        } else if mesh.material.is_some_and(|index| materials[index as usize]) {
            painted.push(element);
        } else if mesh.shape.is_some_and(|index| shapes[index as usize])
            || element.vertices.iter().any(is_used)
        {
            related.push(element);
        }
    }
    let light = if related.len() > MOST_OUTLINED { pen.wash() } else { pen.light() };
    related.iter().for_each(|element| overlay.mark(element, light));
    outline(&painted, pen, overlay);
    for placed in scene.placed().filter(|placed| placed.model_index == index) {
        let first_slot = placed.slots.start as u32;
        for (slot, binding) in (first_slot..).zip(&model.bindings) {
            if matches!(*binding, Binding::Node(node) if nodes[node as usize]) {
                // The pivot.
                overlay.dot(Pinned { position: Vec3::ZERO, slot }, pen.light());
            }
        }
        let touched = model.vertices.iter().filter(|vertex| touches(&[vertex.span]));
        for &StoredVertex { position, binding, .. } in touched.take(MOST_MARKED) {
            overlay.dot(Pinned { position, slot: first_slot + binding }, pen);
        }
    }
}

/// Draws round the faces, since a tint would hide the colours that a material or texture gives them.
fn outline(elements: &[Element<'_>], pen: Pen, overlay: &mut Overlay) {
    let key = |point: Pinned| (point.slot, point.position.to_array().map(f32::to_bits));
    let mut sides = Vec::new();
    for element in elements {
        let &[a, b, c] = element.vertices else {
            overlay.mark(element, pen.light());
            continue;
        };
        sides.extend([[a, b], [b, c], [c, a]].map(|ends| {
            let ends = ends.map(|vertex| element.pinned(vertex));
            let [from, to] = ends.map(key);
            ((from.min(to), from.max(to)), ends)
        }));
    }
    let mut uses = HashMap::new();
    sides.iter().for_each(|side| *uses.entry(side.0).or_insert(0) += 1);
    // A closed surface has no border, so it shows as many of its wires as leave it to be seen.
    let is_open = uses.values().any(|&count| count == 1);
    let step = sides.len().div_ceil(MOST_OUTLINED / 2);
    for (place, (key, ends)) in sides.into_iter().enumerate() {
        match uses.remove(&key) {
            Some(1) => overlay.line(ends, pen),
            Some(_) if !is_open && place % step == 0 => overlay.line(ends, pen.wash()),
            _ => {}
        }
    }
}

/// The node of the face that `span` names, or else the one that owns its earliest owned byte.
pub(super) fn owner(model: &Model, span: ByteRange) -> Option<u32> {
    if let Some(face) = model.faces.iter().find(|face| face.record == span && span.len > 0) {
        return Some(face.node);
    }
    let nodes =
        (0..).zip(&model.nodes).map(|(index, node)| (first_shared(span, &node.spans), index));
    let faces = model.faces.iter().map(|it| (first_shared(span, &[it.record, it.detail]), it.node));
    let vertices =
        model.vertices.iter().map(|it| (span.first_shared(it.span), model.main_node(it.binding)));
    let owners = nodes.chain(faces).chain(vertices);
    owners.filter_map(|(byte, node)| Some((byte?, node))).min().map(|(_, node)| node)
}

pub(super) fn first_shared(span: ByteRange, spans: &[ByteRange]) -> Option<u32> {
    spans.iter().filter_map(|&other| span.first_shared(other)).min()
}
