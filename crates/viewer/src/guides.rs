//! The overlay that the options ask for: wires, undrawn faces, anchors and markers.

use glam::Vec3;

use super::{Element, Pinned, Shade, Viewer};
use hexcavate_scene::{Layer, Mesh, Scene, Topology};

impl Viewer {
    /// Whether the wireframe still has a shape that a clip has hidden, or lacks one.
    pub(super) fn has_stale_wires(&self) -> bool {
        let has_wires = self.scene.level().is_none() || self.settings.shade == Shade::Wire;
        has_wires && self.guided_shapes.iter().copied().ne(shape_visibility(&self.scene))
    }

    pub(super) fn build_guides(&mut self) {
        self.guided_shapes.clear();
        self.guided_shapes.extend(shape_visibility(&self.scene));
        self.guided_zones = self.hidden_zones();
        let pens = self.theme().pens();
        let wire = self.settings.shade == Shade::Wire;
        let is_bare = self.is_bare;
        let marked = |mesh: &Mesh| match mesh.layer {
            Layer::Surface => wire || mesh.topology != Topology::Triangles,
            Layer::Undrawn => true,
            Layer::Anchor => !is_bare,
        };
        self.guides.restart();
        for element in Element::shown(&self.scene, &self.settings, marked) {
            let pen = match element.mesh.layer {
                Layer::Surface => pens.wire,
                Layer::Undrawn => pens.undrawn,
                Layer::Anchor => pens.anchor,
            };
            self.guides.mark(&element, pen);
        }
        self.guided_effects = self.effects().map(|(node, _)| node).collect();
        if is_bare {
            return;
        }
        let mut guides = std::mem::take(&mut self.guides);
        self.draw_markers(&mut guides);
        self.guides = guides;
        for &slot in &self.guided_effects {
            self.guides.speck(Pinned { position: Vec3::ZERO, slot }, pens.marker);
        }
    }
}

fn shape_visibility(scene: &Scene) -> impl Iterator<Item = bool> {
    scene.models.iter().flat_map(|model| &model.shapes).map(|shape| shape.visible)
}
