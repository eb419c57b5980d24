//! A skeleton as an export has it, which is what a file that comes back is measured against.

use glam::{Mat4, Vec4};
use hexcavate_scene::{Binding, Model, Transform};

use crate::nodes::locals;

pub struct Rig {
    /// `model_from_node` at rest, without any shear.
    pub rest: Vec<Mat4>,
    /// `node_from_bind`. A node that no envelope uses is bound where it rests.
    pub binds: Vec<Mat4>,
}

/// The identity for a matrix that has none. Its last row is exact, as glTF asks.
pub(crate) fn inverse(matrix: Mat4) -> Mat4 {
    let rows = Some(matrix.inverse()).filter(Mat4::is_finite).unwrap_or_default().transpose();
    Mat4 { w_axis: Vec4::W, ..rows }.transpose()
}

impl Rig {
    /// Each node's name, and how an export has it in its parent's space.
    pub fn locals(model: &Model) -> Vec<(&str, Transform)> {
        model.nodes.iter().map(|it| &*it.name).zip(locals(model)).collect()
    }

    pub fn of(model: &Model) -> Self {
        let mut binds: Vec<_> = model.node_matrices().into_iter().map(inverse).collect();
        for binding in &model.bindings {
            let Binding::Envelope(weights) = binding else { continue };
            for &(node, _) in weights {
                let own = model.nodes[node as usize].node_from_bind;
                if own.is_finite() {
                    binds[node as usize] = own;
                }
            }
        }
        let plain = |(node, transform): (&hexcavate_scene::Node, Transform)| {
            hexcavate_scene::Node::new(String::new(), node.parent, transform)
        };
        let nodes = model.nodes.iter().zip(locals(model)).map(plain).collect();
        Self { rest: Model { nodes, ..Model::default() }.node_matrices(), binds }
    }
}
