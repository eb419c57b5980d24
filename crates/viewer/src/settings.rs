//! The view options that apply to every scene.

use std::collections::BTreeSet;

use super::Look;
use crate::{
    Choice, Control, Layer, Mesh, Model, Options,
    control::{list, read_toggle},
};

const MAX_SPEED: f64 = 100.0;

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
    /// Whether a world's camera flies, rather than orbits.
    pub(super) flies: bool,
    /// Where the clips are paused: one frame for each, the last serving for any others. Empty
    /// while they play.
    pub(super) frames: Vec<f32>,
    pub(super) speed: f64,
    /// Overrides each clip's own way of looping.
    pub(super) repeat: Option<bool>,
    /// A material, and how many of its stages to draw.
    stages: Option<(u32, u32)>,
    masks: bool,
    anchors: bool,
    undrawn: bool,
    hidden_nodes: BTreeSet<u32>,
    hidden_materials: BTreeSet<u32>,
    hidden_shapes: BTreeSet<u32>,
}

/// The options that every scene offers. The viewer also reads these:
///
/// - `hide`, `hidemat`, `hideshape`: comma-separated indices of nodes, materials and shapes.
/// - `frame`, `speed`, `loop`: how the clips play.
/// - `camera`: `fly` or `orbit`, in a world.
/// - `tev`: a material's index and the number of its stages to draw.
/// - Those of [`j3d::controls`](crate::j3d::controls), and a plot's.
pub fn controls() -> Vec<Control> {
    let defaults = Settings::default();
    let shades = [("textured", "Textured"), ("flat", "Flat"), ("wire", "Wireframe")];
    let shades = shades.map(|(value, label)| Choice::new(value, label));
    vec![
        Control::choice("shade", "Shading", "How surfaces are drawn", shades.into()),
        Control::toggle("grid", "Grid", "Show the ground plane and its axes", defaults.grid),
        Control::toggle(
            "anchors",
            "Anchors",
            "Mark attachment points, such as muzzles and smoke",
            defaults.anchors,
        ),
        Control::toggle(
            "undrawn",
            "Undrawn",
            "Show faces that the file holds but the game does not draw",
            defaults.undrawn,
        ),
    ]
}

impl Default for Settings {
    fn default() -> Self {
        Self::read(&Options::new())
    }
}

impl Settings {
    pub fn read(options: &Options) -> Self {
        let indices = |key| list(options, key).collect();
        let speed = list(options, "speed").next().filter(|&speed: &f64| speed > 0.0);
        let mut stages = list(options, "tev");
        Self {
            shade: match options.get("shade").map(String::as_str) {
                Some("flat") => Shade::Flat,
                Some("wire") => Shade::Wire,
                _ => Shade::Textured,
            },
            grid: read_toggle(options, "grid", true),
            bright: read_toggle(options, "bright", false),
            fog: read_toggle(options, "fog", false),
            look: Look::read(options),
            flies: options.get("camera").is_none_or(|camera| camera != "orbit"),
            frames: list(options, "frame")
                .filter(|frame: &f32| frame.is_finite())
                .map(|frame| frame.max(0.0))
                .collect(),
            speed: speed.map_or(1.0, |speed| speed.min(MAX_SPEED)),
            repeat: list(options, "loop").next().filter(|&it: &u8| it <= 1).map(|it| it == 1),
            stages: stages.next().zip(stages.next()),
            masks: read_toggle(options, "masks", false),
            anchors: read_toggle(options, "anchors", false),
            undrawn: read_toggle(options, "undrawn", false),
            hidden_nodes: indices("hide"),
            hidden_materials: indices("hidemat"),
            hidden_shapes: indices("hideshape"),
        }
    }

    /// Drops what refers to one opened file, and what would part the clips from the one clock.
    pub(super) fn for_world(mut self) -> Self {
        self.frames.truncate(1);
        self.hidden_nodes.clear();
        self.hidden_materials.clear();
        self.hidden_shapes.clear();
        Self { grid: false, repeat: None, stages: None, ..self }
    }

    pub fn hidden_nodes(&self) -> &BTreeSet<u32> {
        &self.hidden_nodes
    }

    pub fn shows_node(&self, model: usize, node: u32) -> bool {
        model != 0 || !self.hidden_nodes.contains(&node)
    }

    /// Whether a mesh is shown, leaving aside the nodes of its faces.
    pub fn shows_mesh(&self, model_index: usize, model: &Model, mesh: &Mesh) -> bool {
        let listed = |hidden: &BTreeSet<u32>, index| model_index == 0 && hidden.contains(&index);
        let shows_layer = match mesh.layer {
            Layer::Surface => true,
            Layer::Undrawn => self.undrawn,
            Layer::Anchor => self.anchors,
        };
        let shows_material = |index: u32| {
            (self.masks || !model.materials[index as usize].mask)
                && !listed(&self.hidden_materials, index)
        };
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
