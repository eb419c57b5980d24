//! Joints and envelopes.

use glam::{EulerRot, Mat4, Quat};
use hexcavate_core::j3d::{self, DrawMatrix};

use hexcavate_gx::radians;
use hexcavate_scene::{Binding, Inherit, Model, Node, Transform};

pub(crate) fn transform(source: j3d::Transform) -> Transform {
    let [x, y, z] = source.rotation.map(radians);
    Transform {
        scale: source.scale.into(),
        rotation: Quat::from_euler(EulerRot::ZYX, z, y, x),
        translation: source.translation.into(),
    }
}

/// The bindings are one for each joint, and then one for each envelope.
pub(super) fn add(model: &mut Model, source: &j3d::Model) {
    for (index, joint) in source.joints.iter().enumerate() {
        let node_from_bind =
            source.inverse_binds.get(index).map_or(Mat4::IDENTITY, |&[x, y, z]| {
                Mat4::from_cols_array_2d(&[x, y, z, [0.0, 0.0, 0.0, 1.0]]).transpose()
            });
        let inherit = match source.scaling {
            1 => Inherit::AlongOwnAxes,
            2 if joint.compensates_scale => Inherit::Compensated,
            _ => Inherit::Matrix,
        };
        model.nodes.push(Node {
            inherit,
            node_from_bind,
            spans: vec![joint.span.into()],
            ..Node::new(joint.name.clone(), joint.parent.map(u32::from), transform(joint.rest))
        });
        model.bindings.push(Binding::Node(index as u32));
    }
    model.bindings.extend(source.envelopes.iter().map(|envelope| {
        let influences = envelope.influences.iter();
        Binding::Envelope(influences.map(|&(joint, weight)| (joint.into(), weight)).collect())
    }));
}

pub(super) fn binding(source: &j3d::Model, draw_matrix: u16) -> u32 {
    match source.draw_matrices[usize::from(draw_matrix)] {
        DrawMatrix::Joint(joint) => joint.into(),
        DrawMatrix::Envelope(envelope) => source.joints.len() as u32 + u32::from(envelope),
        _ => 0,
    }
}
