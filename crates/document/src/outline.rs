//! What the families' lists in the inspector have in common.

use hexcavate_scene::{Face, Frame, Key, Model, keys};

use crate::{Bitmap, Item, Section};

const THUMBNAIL_SIDE: u32 = 40;

impl Section {
    pub fn plain(title: &str, items: Vec<Item>) -> Self {
        Self { title: title.to_owned(), items, ..Self::default() }
    }

    pub fn hiding(title: &str, key: Key, items: Vec<Item>) -> Self {
        let (hide_key, is_nodes) = (Some(key.name.to_owned()), key.name == keys::HIDE.name);
        Self { hide_key, is_nodes, ..Self::plain(title, items) }
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn node_items(model: &Model) -> Vec<Item> {
    let mut faces = vec![0; model.nodes.len()];
    for face in model.faces.iter().filter(|face| face.number != Face::MARKER) {
        faces[face.node as usize] += 1;
    }
    let items = model.nodes.iter().zip(faces).map(|(node, faces)| Item {
        parent: node.parent,
        span: node.spans.first().map(|&span| span.into()),
        ..Item::new(&node.name, if faces == 0 { String::new() } else { counted(faces, "face") })
    });
    items.collect()
}

pub fn thumbnail(frame: &Frame) -> Bitmap {
    shrunk(frame, THUMBNAIL_SIDE)
}

/// With neither side longer than `side`.
pub fn shrunk(frame: &Frame, side: u32) -> Bitmap {
    let step = frame.width.max(frame.height).div_ceil(side);
    let (width, height) = (frame.width.div_ceil(step), frame.height.div_ceil(step));
    let places = (0..height).flat_map(|y| (0..width).map(move |x| (y * frame.width + x) * step));
    let rgba = places.flat_map(|place| &frame.rgba[4 * place as usize..][..4]).copied().collect();
    Bitmap { width, height, rgba }
}

pub fn swatch([red, green, blue]: [u8; 3]) -> Bitmap {
    Bitmap { width: 1, height: 1, rgba: vec![red, green, blue, 255] }
}

pub fn node_names(model: &Model) -> Vec<String> {
    model.nodes.iter().map(|node| node.name.clone()).collect()
}
