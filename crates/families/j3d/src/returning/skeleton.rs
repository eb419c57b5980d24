//! A GLB's nodes as a model's joints.

use glam::{DMat4, DVec3};
use hexcavate_document::write::warn_of;
use hexcavate_gltf::read::{Glb, match_names};
use hexcavate_gltf::{Rig, decomposed};
use hexcavate_scene::{Bounds, Model, Node};

pub(super) struct Skeleton<'a> {
    pub(super) model: &'a Model,
    pub(super) glb: &'a Glb,
    pub(super) joint_of: Vec<Option<usize>>,
    pub(super) node_of: Vec<Option<usize>>,
    /// `model_from_joint`, in whichever of the rest pose and the bind pose the GLB stands in. The two
    /// differ in many community models, and Blender exports the second.
    pub(super) stance: Vec<DMat4>,
    pub(super) rig: Rig,
    pub(super) model_from_world: DMat4,
}

pub(super) fn is_invertible(matrix: DMat4) -> bool {
    matrix.determinant().abs() > 1e-30
}

fn scale_of(matrix: DMat4) -> f64 {
    matrix.determinant().abs().cbrt()
}

impl<'a> Skeleton<'a> {
    pub(super) fn new(model: &'a Model, glb: &'a Glb, units_per_metre: f64) -> Self {
        // A mesh, or the node that holds everything, may have a joint's name too.
        let mut order: Vec<_> = (0..glb.nodes.len()).filter(|&it| !glb.nodes[it].is_idle).collect();
        order.sort_by_key(|&it| (!glb.nodes[it].is_joint, glb.nodes[it].parent.is_none()));
        let own: Vec<_> = model.nodes.iter().map(|it| &*it.name).collect();
        let found =
            match_names(&own, &Vec::from_iter(order.iter().map(|&it| &*glb.nodes[it].name)));
        let (mut joint_of, mut node_of) = (vec![None; glb.nodes.len()], vec![None; own.len()]);
        for (node, joint) in order.into_iter().zip(found).filter_map(|it| Some((it.0, it.1?))) {
            (joint_of[node], node_of[joint]) = (Some(joint), Some(node));
        }
        let (rig, model_from_world) =
            (Rig::of(model), DMat4::from_scale(DVec3::splat(units_per_metre)));
        let rest: Vec<_> = rig.rest.iter().map(|it| it.as_dmat4()).collect();
        let bound: Vec<_> = rig.binds.iter().map(|it| it.as_dmat4().inverse()).collect();
        let distance = |stance: &[DMat4]| -> f64 {
            let pairs = stance
                .iter()
                .zip(&node_of)
                .filter_map(|(own, node)| Some((own, &glb.nodes[(*node)?])));
            let apart = pairs.filter(|it| it.1.is_joint).map(|(own, node)| {
                let theirs = model_from_world * node.world;
                (0..4).map(|column| own.col(column).distance(theirs.col(column))).sum::<f64>()
            });
            apart.sum()
        };
        let stance = if distance(&bound) < 0.5 * distance(&rest) { bound } else { rest };
        Self { model, glb, joint_of, node_of, stance, rig, model_from_world }
    }

    /// The nearest that is a joint among a node and those that it hangs from.
    pub(super) fn carrier(&self, node: usize) -> Option<usize> {
        self.glb.ancestry(node).find(|&it| self.joint_of[it].is_some())
    }

    pub(super) fn root(&self) -> usize {
        self.model.nodes.iter().position(|it| it.parent.is_none()).unwrap_or(0)
    }

    /// How many of the model's units there are in one of a joint's node.
    pub(super) fn units_at(&self, node: usize) -> f64 {
        let top = self.glb.ancestry(node).filter(|&it| self.joint_of[it].is_some()).last();
        let above = top.and_then(|it| self.glb.nodes[it].parent).map(|it| self.glb.nodes[it].world);
        scale_of(self.model_from_world * above.unwrap_or_default())
    }

    pub(super) fn inverse_binds(&self) -> Vec<[[f32; 4]; 3]> {
        self.rig.binds.iter().map(|it| [0, 1, 2].map(|row| it.row(row).to_array())).collect()
    }

    pub(super) fn warn_of_moves(&self, warnings: &mut Vec<String>) {
        let places = self.stance.iter().map(|it| it.w_axis.truncate().as_vec3());
        let slack =
            0.01 * Bounds::around(places).map_or(0.0, |it| f64::from(it.radius())).max(10.0);
        let is_moved = |&joint: &usize| {
            let node = self.node_of[joint].map(|it| &self.glb.nodes[it]).filter(|it| it.is_joint);
            node.is_some_and(|it| {
                (self.model_from_world * it.world).w_axis.distance(self.stance[joint].w_axis)
                    > slack
            })
        };
        let moved = (0..self.stance.len()).filter(is_moved).map(|it| &self.model.nodes[it].name);
        warn_of(
            warnings,
            "these joints lie elsewhere in the GLB, and stay where the model's animations need them",
            moved,
        );
    }
}

/// The GLB's own skeleton: its first skin's joints, or else the nodes below the one that holds all.
pub(super) fn as_model(glb: &Glb, units_per_metre: f64) -> Model {
    let is_plain = |&it: &usize| {
        let node = &glb.nodes[it];
        !node.is_idle && (node.is_animated || node.parent.is_some() && node.primitives.is_empty())
    };
    let mut joints: Vec<_> = glb.skins.first().into_iter().flatten().map(|it| it.0).collect();
    if joints.is_empty() {
        joints.extend((0..glb.nodes.len()).filter(is_plain));
    }
    let mut places = vec![None; glb.nodes.len()];
    (0..).zip(&joints).for_each(|(place, &node)| places[node] = Some(place));
    let model_from_world = DMat4::from_scale(DVec3::splat(units_per_metre));
    let joint = |&index: &usize| {
        let above = |node| glb.ancestry(node).skip(1).find(|&it| places[it].is_some());
        let top = glb.ancestry(index).filter(|&it| places[it].is_some()).last().unwrap_or(index);
        let holder = model_from_world
            * glb.nodes[top].parent.map_or(DMat4::IDENTITY, |it| glb.nodes[it].world);
        let units = DMat4::from_scale(DVec3::splat(scale_of(holder)));
        let outer = if top == index { holder } else { units };
        let transform = decomposed((outer * glb.nodes[index].local * units.inverse()).as_mat4());
        Node::new(glb.nodes[index].name.clone(), above(index).and_then(|it| places[it]), transform)
    };
    Model { nodes: joints.iter().map(joint).collect(), ..Model::default() }
}
