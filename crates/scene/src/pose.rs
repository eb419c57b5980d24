//! From nodes' transforms to the matrices that move vertices.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use glam::{Mat4, Quat, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::{Binding, Instance, Model, Scene};

/// A node's place in its parent. Scale applies first and translation last.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transform {
    pub scale: Vec3,
    pub rotation: Quat,
    pub translation: Vec3,
}

/// What a node takes from the scales above it. Its translation is scaled in every case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Inherit {
    /// The parent's whole matrix, which may shear it.
    #[default]
    Matrix,
    /// That, less the parent's own scale: Maya's segment scale compensation.
    Compensated,
    /// The product of the scales, along its own axes, as in Softimage.
    AlongOwnAxes,
}

impl Transform {
    pub const fn at(translation: Vec3) -> Self {
        Self { scale: Vec3::ONE, rotation: Quat::IDENTITY, translation }
    }
}

static UPDATES: AtomicU32 = AtomicU32::new(1);

/// The matrices of a scene. An update works out only those whose inputs have changed, and
/// allocates nothing unless the scene has changed shape.
#[derive(Default)]
pub struct Pose {
    /// `world_from_binding`, for each binding of each instance in turn.
    pub slots: Vec<Mat4>,
    /// Each instance's slots, and the update that last changed them. No two updates of any poses
    /// have the same number, and none has 0.
    pub changes: Vec<(Range<usize>, u32)>,
    rigs: Vec<Rig>,
    shown: Vec<bool>,
    /// Each instance's model, first slot and matrix, as they were last posed.
    placed: Vec<Option<(u32, usize, Mat4)>>,
    view_from_world: Option<Mat4>,
    nodes: Nodes,
}

/// What the instances of a model share, and what that was worked out from.
#[derive(Default)]
struct Rig {
    joints: Vec<(Transform, Option<u32>, Inherit, Mat4)>,
    bindings: Vec<Binding>,
    /// Where its mount holds it.
    base: Option<Mat4>,
    /// `model_from_binding`, with billboards unturned.
    matrices: Vec<Mat4>,
    has_billboards: bool,
    /// In the last update.
    has_moved: bool,
}

/// One model's nodes, posed.
#[derive(Default)]
struct Nodes {
    posed: Vec<Option<Posed>>,
    /// Nodes that wait for an ancestor.
    waiting: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Posed {
    model_from_node: Mat4,
    /// The same without `running_scale`, which is the product of the scales down to here.
    unscaled: Mat4,
    running_scale: Vec3,
    own_scale: Vec3,
}

const ABOVE_ROOT: Posed = Posed {
    model_from_node: Mat4::IDENTITY,
    unscaled: Mat4::IDENTITY,
    running_scale: Vec3::ONE,
    own_scale: Vec3::ONE,
};

impl Pose {
    /// Billboards turn to the camera if there is one. A model that does not show keeps its last pose.
    pub fn update(&mut self, scene: &Scene, view_from_world: Option<Mat4>) {
        let has_turned =
            std::mem::replace(&mut self.view_from_world, view_from_world) != view_from_world;
        self.rigs.resize_with(scene.models.len(), Rig::default);
        scene.find_shown(&mut self.shown);
        for (index, model) in scene.models.iter().enumerate() {
            if !self.shown[index] && !self.rigs[index].matrices.is_empty() {
                self.rigs[index].has_moved = false;
                continue;
            }
            let base =
                model.mount.map(|it| self.rigs[it.model as usize].matrices[it.binding as usize]);
            self.rigs[index].update(model, base, &mut self.nodes);
        }
        self.placed.resize(scene.instances.len(), None);
        self.changes.resize(scene.instances.len(), (0..0, 0));
        let rig_of = |instance: &Instance| &self.rigs[instance.model as usize];
        let count = scene.instances.iter().map(|it| rig_of(it).matrices.len()).sum();
        self.slots.resize(count, Mat4::IDENTITY);
        let (update, mut end) = (UPDATES.fetch_add(1, Relaxed), 0);
        for ((instance, change), known) in
            scene.instances.iter().zip(&mut self.changes).zip(&mut self.placed)
        {
            let (rig, start) = (rig_of(instance), end);
            end += rig.matrices.len();
            let now = Some((instance.model, start, instance.world_from_model));
            if *known == now && !(rig.has_moved || has_turned && rig.has_billboards) {
                continue;
            }
            (*known, *change) = (now, (start..end, update));
            let slots = &mut self.slots[start..end];
            for (index, (binding, matrix)) in rig.bindings.iter().zip(&rig.matrices).enumerate() {
                slots[index] = match *binding {
                    Binding::Billboard { base, upright } => {
                        let base = slots[base as usize];
                        view_from_world.map_or(base, |view| billboard(base, view, upright))
                    }
                    _ => instance.world_from_model * *matrix,
                };
            }
        }
    }
}

impl Rig {
    fn update(&mut self, model: &Model, base: Option<Mat4>, nodes: &mut Nodes) {
        let joints =
            model.nodes.iter().map(|it| (it.transform, it.parent, it.inherit, it.node_from_bind));
        let is_rebound = self.bindings != model.bindings;
        let is_carried_off = std::mem::replace(&mut self.base, base) != base;
        self.has_moved =
            is_rebound || is_carried_off || joints.clone().ne(self.joints.iter().copied());
        if is_rebound {
            self.bindings.clone_from(&model.bindings);
            self.has_billboards =
                self.bindings.iter().any(|it| matches!(it, Binding::Billboard { .. }));
        }
        if !self.has_moved {
            return;
        }
        self.joints.clear();
        self.joints.extend(joints);
        nodes.update(model);
        self.matrices.clear();
        for binding in &model.bindings {
            let matrix = match binding {
                Binding::Node(node) => nodes.matrix(*node),
                Binding::Envelope(weights) => {
                    let parts = weights.iter().map(|&(node, weight)| {
                        nodes.matrix(node) * model.nodes[node as usize].node_from_bind * weight
                    });
                    // Weights that do not sum to 1 must still give an affine matrix.
                    let mut blend: Mat4 = parts.sum();
                    blend.w_axis.w = 1.0;
                    blend
                }
                Binding::Billboard { base, .. } => self.matrices[*base as usize],
            };
            self.matrices.push(matrix);
        }
        if let Some(base) = base {
            self.matrices.iter_mut().for_each(|matrix| *matrix = base * *matrix);
        }
    }
}

impl Nodes {
    fn update(&mut self, model: &Model) {
        self.posed.clear();
        self.posed.resize(model.nodes.len(), None);
        for start in 0..model.nodes.len() {
            let (mut next, mut above) = (Some(start), ABOVE_ROOT);
            while let Some(index) = next {
                if let Some(posed) = self.posed[index] {
                    above = posed;
                    break;
                }
                // Marking it on the way up ends a cycle.
                self.posed[index] = Some(ABOVE_ROOT);
                self.waiting.push(index);
                next = model.nodes[index].parent.map(|parent| parent as usize);
            }
            while let Some(index) = self.waiting.pop() {
                let node = &model.nodes[index];
                above = above.child(node.transform, node.inherit);
                self.posed[index] = Some(above);
            }
        }
    }

    fn matrix(&self, node: u32) -> Mat4 {
        self.posed[node as usize].map_or(Mat4::IDENTITY, |posed| posed.model_from_node)
    }
}

impl Posed {
    fn child(&self, transform: Transform, inherit: Inherit) -> Self {
        let Transform { scale, rotation, translation } = transform;
        let running_scale = self.running_scale * scale;
        let unscaled = self.unscaled
            * Mat4::from_rotation_translation(rotation, translation * self.running_scale);
        let model_from_node = match inherit {
            Inherit::Matrix => {
                self.model_from_node
                    * Mat4::from_scale_rotation_translation(scale, rotation, translation)
            }
            Inherit::Compensated => {
                let undo = self.own_scale.map(|scale| if scale == 0.0 { 1.0 } else { 1.0 / scale });
                self.model_from_node
                    * Mat4::from_scale_rotation_translation(undo, Quat::IDENTITY, translation)
                    * Mat4::from_scale_rotation_translation(scale, rotation, Vec3::ZERO)
            }
            Inherit::AlongOwnAxes => unscaled * Mat4::from_diagonal(running_scale.extend(1.0)),
        };
        Self { model_from_node, unscaled, running_scale, own_scale: scale }
    }
}

/// Keeps the origin and the length of each axis, and lines the axes up with the camera's.
fn billboard(world_from_base: Mat4, view_from_world: Mat4, upright: bool) -> Mat4 {
    let seen = view_from_world * world_from_base;
    let (y, z) = match upright {
        true => {
            (seen.y_axis, Vec4::new(0.0, -seen.y_axis.z, seen.y_axis.y, 0.0).normalize_or_zero())
        }
        false => (Vec4::Y * seen.y_axis.length(), Vec4::Z),
    };
    let turned =
        Mat4::from_cols(Vec4::X * seen.x_axis.length(), y, z * seen.z_axis.length(), Vec4::W);
    let world_from_view = Mat4 { w_axis: Vec4::W, ..view_from_world }.transpose();
    Mat4 { w_axis: world_from_base.w_axis, ..world_from_view * turned }
}

impl Model {
    /// `model_from_node` for each node, as the model is now posed.
    pub fn node_matrices(&self) -> Vec<Mat4> {
        let mut nodes = Nodes::default();
        nodes.update(self);
        (0..self.nodes.len() as u32).map(|node| nodes.matrix(node)).collect()
    }
}
