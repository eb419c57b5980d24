//! The view options that apply to every scene.

use std::collections::BTreeSet;

use crate::{Choice, Control, Layer, Options, control::read_toggle};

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
    anchors: bool,
    undrawn: bool,
    hidden_nodes: BTreeSet<u32>,
    hidden_materials: BTreeSet<u32>,
}

/// The options that every scene offers. The viewer also reads `hide` and `hidemat`, which are
/// comma-separated indices of nodes and materials.
pub fn controls() -> Vec<Control> {
    let defaults = Settings::default();
    let shades = [("textured", "Textured"), ("flat", "Flat"), ("wire", "Wireframe")];
    let shades = shades.map(|(value, label)| Choice {
        value: value.into(),
        label: label.into(),
        swatch: None,
    });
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
        let indices = |key| {
            let items = options.get(key).into_iter().flat_map(|list| list.split(','));
            items.filter_map(|item| item.trim().parse().ok()).collect()
        };
        Self {
            shade: match options.get("shade").map(String::as_str) {
                Some("flat") => Shade::Flat,
                Some("wire") => Shade::Wire,
                _ => Shade::Textured,
            },
            grid: read_toggle(options, "grid", true),
            anchors: read_toggle(options, "anchors", false),
            undrawn: read_toggle(options, "undrawn", false),
            hidden_nodes: indices("hide"),
            hidden_materials: indices("hidemat"),
        }
    }

    pub fn shows_layer(&self, layer: Layer) -> bool {
        match layer {
            Layer::Surface => true,
            Layer::Undrawn => self.undrawn,
            Layer::Anchor => self.anchors,
        }
    }

    pub fn shows_node(&self, model: usize, node: u32) -> bool {
        model != 0 || !self.hidden_nodes.contains(&node)
    }

    pub fn shows_material(&self, model: usize, material: Option<u32>) -> bool {
        model != 0 || material.is_none_or(|index| !self.hidden_materials.contains(&index))
    }
}
