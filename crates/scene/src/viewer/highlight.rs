//! From bytes to geometry.

use glam::Vec3;

use super::{Element, Overlay, Pinned, overlay::Pen};
use crate::{Binding, ByteRange, Face, Model, Scene};

/// Marks whatever owns any of the bytes in `span`, hidden or not.
pub(super) fn mark(scene: &Scene, span: ByteRange, pen: Pen, overlay: &mut Overlay) {
    let Some(model) = scene.models.first() else {
        return;
    };
    let touches = |spans: &[ByteRange]| first_shared(span, spans).is_some();
    let nodes: Vec<bool> = model.nodes.iter().map(|node| touches(&node.spans)).collect();
    let materials: Vec<bool> = model.materials.iter().map(|m| touches(&m.spans)).collect();

    for element in Element::all(scene, |model, _| model == 0) {
        let face = element.face();
        if touches(&[face.record, face.detail]) {
            overlay.mark(&element, pen);
        } else if nodes[face.node as usize]
            || element.mesh.material.is_some_and(|index| materials[index as usize])
        {
            overlay.mark(&element, pen.light());
        }
    }
    for placed in scene.placed().filter(|placed| placed.model_index == 0) {
        let first_slot = placed.slots.start as u32;
        for (slot, binding) in (first_slot..).zip(&model.bindings) {
            if matches!(*binding, Binding::Node(node) if nodes[node as usize]) {
                // The pivot.
                overlay.dot(Pinned { position: Vec3::ZERO, slot }, pen.light());
            }
        }
        for vertex in model.vertices.iter().filter(|vertex| touches(&[vertex.span])) {
            overlay
                .dot(Pinned { position: vertex.position, slot: first_slot + vertex.binding }, pen);
        }
    }
}

/// The node that owns the earliest byte of `span` that any node owns.
pub(super) fn owner(model: &Model, span: ByteRange) -> Option<u32> {
    let nodes =
        (0..).zip(&model.nodes).map(|(index, node)| (first_shared(span, &node.spans), index));
    let faces = model
        .faces
        .iter()
        .map(|&Face { record, detail, node, .. }| (first_shared(span, &[record, detail]), node));
    let vertices = model.vertices.iter().map(|vertex| {
        (span.first_shared(vertex.span), model.bindings[vertex.binding as usize].node())
    });
    let owners = nodes.chain(faces).chain(vertices);
    owners.filter_map(|(byte, node)| Some((byte?, node))).min().map(|(_, node)| node)
}

fn first_shared(span: ByteRange, spans: &[ByteRange]) -> Option<u32> {
    spans.iter().filter_map(|&other| span.first_shared(other)).min()
}
