//! The view options that apply to every scene.

use std::collections::BTreeSet;

use hexcavate_core::set_of;
use hexcavate_scene::{Layer, MarkerKind, Mesh, Model, Options, keys};

use super::Look;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shade {
    Textured,
    /// One plain colour, to show the shape alone.
    Flat,
    Wire,
}

/// The options, read. Indices refer to the scene's first model.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub shade: Shade,
    pub grid: bool,
    /// Whether lit materials are drawn as if in full light.
    pub bright: bool,
    /// Whether materials use the fog that they store, where the scene supplies none.
    pub fog: bool,
    pub look: Look,
    /// Whether a level's camera flies, rather than orbits.
    pub(super) flies: bool,
    pub(super) flies_through_model: bool,
    /// Whether it looks straight down, with no perspective.
    pub(super) is_map: bool,
    /// How far up from the lowest floor to the highest the map reaches, from 0 to 1.
    pub(super) cut: f32,
    /// For each [`MarkerKind`], whether its option is on.
    pub(super) markers: [bool; MarkerKind::ALL.len()],
    /// Where the clips are paused: one frame for each, the last serving for any others. Empty
    /// while they play.
    pub(super) frames: Vec<f32>,
    pub(super) speed: f64,
    /// Overrides each clip's own way of looping.
    pub(super) repeat: Option<bool>,
    /// A material, and how many of its stages to draw.
    stages: Option<(u32, u32)>,
    pub masks: bool,
    anchors: bool,
    undrawn: bool,
    pub hidden_nodes: BTreeSet<u32>,
    hidden_materials: BTreeSet<u32>,
    hidden_shapes: BTreeSet<u32>,
}

impl Default for Settings {
    fn default() -> Self {
        Self::read(&Options::new())
    }
}

impl Settings {
    pub fn read(options: &Options) -> Self {
        let mut stages = keys::TEV.list(options);
        let frames = keys::FRAME.list(options).filter(|frame: &f32| frame.is_finite());
        Self {
            shade: match keys::SHADE.get(options) {
                "flat" => Shade::Flat,
                "wire" => Shade::Wire,
                _ => Shade::Textured,
            },
            grid: keys::GRID.is_on(options),
            bright: keys::BRIGHT.is_on(options),
            fog: keys::FOG.is_on(options),
            look: Look::read(options),
            flies: keys::CAMERA.get(options) == "fly",
            flies_through_model: keys::FLY.is_on(options),
            is_map: keys::CAMERA.get(options) == "map",
            cut: keys::CUT.number(options).unwrap_or(100.0) as f32 / 100.0,
            markers: MarkerKind::ALL.map(|kind| kind.key().is_on(options)),
            frames: frames.map(|frame| frame.max(0.0)).collect(),
            speed: keys::SPEED.number(options).filter(|&speed| speed > 0.0).unwrap_or(1.0),
            repeat: keys::LOOP.given_toggle(options),
            stages: stages.next().zip(stages.next()),
            masks: keys::MASKS.is_on(options),
            anchors: keys::ANCHORS.is_on(options),
            undrawn: keys::UNDRAWN.is_on(options),
            hidden_nodes: set_of(keys::HIDE.list(options)),
            hidden_materials: set_of(keys::HIDE_MATERIALS.list(options)),
            hidden_shapes: set_of(keys::HIDE_SHAPES.list(options)),
        }
    }

    /// Drops what refers to one opened file, and what would part the clips from the one clock.
    pub(super) fn for_level(mut self) -> Self {
        self.frames.truncate(1);
        self.hidden_nodes.clear();
        self.hidden_materials.clear();
        self.hidden_shapes.clear();
        Self { grid: false, repeat: None, stages: None, ..self }
    }

    pub fn shows_node(&self, model: usize, node: u32) -> bool {
        model != 0 || !self.hidden_nodes.contains(&node)
    }

    /// Whether a mesh is shown, leaving aside the nodes of its faces.
    pub fn shows_mesh(&self, model_index: usize, model: &Model, mesh: &Mesh) -> bool {
        mesh.material.is_none_or(|index| self.masks || !model.materials[index as usize].mask)
            && self.allows_mesh(model_index, model, mesh)
    }

    /// The same, except that a mask counts: it is drawn although it does not show.
    pub fn allows_mesh(&self, model_index: usize, model: &Model, mesh: &Mesh) -> bool {
        let listed = |hidden: &BTreeSet<u32>, index| model_index == 0 && hidden.contains(&index);
        let shows_layer = match mesh.layer {
            Layer::Surface => true,
            Layer::Undrawn => self.undrawn,
            Layer::Anchor => self.anchors,
        };
        let shows_material = |index: u32| !listed(&self.hidden_materials, index);
        let shows_shape = |index: u32| {
            model.shapes[index as usize].visible && !listed(&self.hidden_shapes, index)
        };
        shows_layer
            && mesh.material.is_none_or(shows_material)
            && mesh.shape.is_none_or(shows_shape)
    }

    /// How many of a material's stages to draw, if not all.
    pub fn stage_count(&self, model: usize, material: u32) -> Option<usize> {
        let (chosen, count) = self.stages?;
        (model == 0 && chosen == material).then_some(count as usize)
    }
}
