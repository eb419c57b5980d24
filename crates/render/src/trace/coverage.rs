//! The triangles that cover a pixel's centre, in the order that they are drawn.

use std::ops::{Add, Mul};

use glam::{DVec2, DVec3, IVec2, Vec3, Vec4};
use hexcavate_gx::evaluate::Placed;
use hexcavate_scene::{DrawList, Instance, Layer, Material, Model, Topology};
use hexcavate_viewer::Viewer;

use crate::View;

/// A GPU moves each corner to this share of a pixel.
const GRID: f64 = 256.0;

pub(super) struct Sample<'a> {
    pub model_index: usize,
    pub model: &'a Model,
    pub instance: &'a Instance,
    pub material_index: u32,
    pub material: &'a Material,
    pub face: usize,
    pub corners: [Placed<'a>; 3],
    /// Reversed, so that nearer is greater.
    pub depth: f32,
    /// Each corner's share at the pixel, and then at the top left, top right and bottom left of its square of four.
    weights: [Vec3; 4],
}

impl Sample<'_> {
    pub fn mixed<T: Mul<f32, Output = T> + Add<Output = T>>(
        &self,
        pixel: usize,
        [a, b, c]: [T; 3],
    ) -> T {
        let weights = self.weights[pixel];
        a * weights.x + b * weights.y + c * weights.z
    }
}

/// A triangle in pixels, each corner multiplied by its w.
struct Triangle([DVec3; 3]);

impl Triangle {
    fn on_screen(clip: [Vec4; 3], size: DVec2) -> [DVec3; 3] {
        clip.map(|it| it.as_dvec4())
            .map(|it| ((DVec2::new(it.x, -it.y) + it.w) * size / 2.0).extend(it.w))
    }

    fn edges(&self) -> [DVec3; 3] {
        [0, 1, 2].map(|at| self.0[(at + 1) % 3].cross(self.0[(at + 2) % 3]))
    }

    /// They sum to 1 over w.
    fn shares(&self, pixel: IVec2) -> DVec3 {
        let (edges, point) = (self.edges(), (pixel.as_dvec2() + 0.5).extend(1.0));
        DVec3::from(edges.map(|it| it.dot(point))) / edges[0].dot(self.0[0])
    }

    /// If it covers the pixel, whether that is with its front. A centre on a top or left edge counts.
    fn covers(&self, pixel: IVec2) -> Option<bool> {
        let (edges, point) = (self.edges(), (pixel.as_dvec2() + 0.5).extend(1.0));
        let area = edges[0].dot(self.0[0]);
        let is_inside = |edge: DVec3| {
            edge.dot(point) > 0.0
                || edge.dot(point) == 0.0 && (edge.x > 0.0 || edge.x == 0.0 && edge.y > 0.0)
        };
        (area != 0.0 && edges.iter().all(|&it| is_inside(it * area.signum()))).then_some(area < 0.0)
    }
}

/// As the renderer's plan has it. Opaque models that differ only in their order are left in the scene's.
fn turn(
    sample: &Sample<'_>,
    instance: usize,
    depth: f32,
    is_level: bool,
) -> (u8, bool, DrawList, f32, usize) {
    let (list, is_translucent) = (sample.model.list, sample.material.translucent);
    let phase = match list {
        DrawList::Backdrop => 0,
        DrawList::AfterCopy | DrawList::Weather => 2,
        DrawList::Overlay => 3,
        _ => 1,
    };
    let (depth, rank) = match list {
        _ if !is_translucent => (0.0, sample.model_index),
        DrawList::Backdrop => (0.0, sample.model_index),
        _ if list >= DrawList::Actors || !is_level => (depth, instance),
        _ => (0.0, usize::MAX - sample.model_index),
    };
    (phase, is_translucent, list, depth, rank)
}

pub(super) fn samples<'a>(viewer: &'a Viewer, view: &View, pixel: IVec2) -> Vec<Sample<'a>> {
    let (scene, settings, mut found) = (viewer.scene(), viewer.settings(), Vec::new());
    let (camera, size) = (
        [view.camera.view_from_world(), view.clip_from_view],
        DVec2::from(view.size.map(f64::from)),
    );
    let square = pixel & !1;
    for (index, (instance, placed)) in
        scene.instances.iter().zip(scene.placed()).enumerate().filter(|it| it.1.0.visible)
    {
        let (model, model_index, pose) =
            (placed.model, placed.model_index, &viewer.pose()[placed.slots]);
        let is_drawn = |it: &&hexcavate_scene::Mesh| {
            it.layer == Layer::Surface
                && it.topology == Topology::Triangles
                && settings.allows_mesh(model_index, model, it)
        };
        for mesh in model.meshes.iter().filter(is_drawn) {
            let Some(material_index) = mesh.material else { continue };
            let material = &model.materials[material_index as usize];
            let corner = |vertex: usize| Placed {
                mesh,
                vertex,
                world_from_local: pose[mesh.bindings[vertex] as usize],
                camera,
            };
            let clip = Vec::from_iter(
                (0..mesh.positions.len()).map(|it| camera[1] * corner(it).in_view().extend(1.0)),
            );
            let centre = ((pixel.as_dvec2() + 0.5) / size * 2.0 - 1.0).as_vec2();
            let margin = (4.0 / size).as_vec2();
            // A bit for each side of the pixel that a corner lies well beyond.
            let beyond = Vec::from_iter(clip.iter().map(|it| {
                let apart = glam::Vec2::new(it.x, -it.y) - centre * it.w;
                apart.cmpgt(margin * it.w).bitmask() | apart.cmplt(-margin * it.w).bitmask() << 2
            }));
            for (face, vertices) in mesh.elements() {
                let vertices = [0, 1, 2].map(|it| vertices[it] as usize);
                if vertices.iter().fold(15, |all, &it| all & beyond[it]) != 0 {
                    continue;
                }
                let clip = vertices.map(|it| clip[it]);
                let exact = Triangle(Triangle::on_screen(clip, size));
                let snap = |it: DVec3| ((it.truncate() / it.z * GRID).round() / GRID).extend(1.0);
                let is_whole = clip.iter().all(|it| it.w > 0.0 && it.z <= it.w);
                let is_front = if is_whole {
                    Triangle(exact.0.map(snap)).covers(pixel)
                } else {
                    exact.covers(pixel)
                };
                let is_shown = is_front.is_some_and(|it| material.draws_side(it));
                let depth = exact.shares(pixel).dot(clip.map(|it| f64::from(it.z)).into()) as f32;
                if !is_shown
                    || !(0.0..=1.0).contains(&depth)
                    || !settings.shows_node(model_index, model.faces[face].node)
                {
                    continue;
                }
                let weights = [pixel, square, square + IVec2::X, square + IVec2::Y]
                    .map(|it| exact.shares(it));
                let weights = weights.map(|it| (it / it.element_sum()).as_vec3());
                let corners = vertices.map(corner);
                let sample = Sample {
                    model_index,
                    model,
                    instance,
                    material_index,
                    material,
                    face,
                    corners,
                    depth,
                    weights,
                };
                let origin = camera[0].row(2).dot(instance.world_from_model.w_axis);
                found.push((turn(&sample, index, origin, scene.level().is_some()), sample));
            }
        }
    }
    found.sort_by(|a, b| {
        let (a, b) = (a.0, b.0);
        (a.0, a.1, a.2).cmp(&(b.0, b.1, b.2)).then(a.3.total_cmp(&b.3)).then(a.4.cmp(&b.4))
    });
    found.into_iter().map(|it| it.1).collect()
}
