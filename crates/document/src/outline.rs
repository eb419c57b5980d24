//! The inspector's lists for a model, each item tied to its bytes.

pub(super) mod j3d;
pub(super) mod map;
pub(super) mod ta;
pub(super) mod tp;

use hexcavate_scene::{Face, Frame, Material, Model, Options, Shading};

use super::protocol::{Bitmap, Item, Place, Section};
use crate::asset::{Family, ModelContent};
use crate::export::TEXTURE;

const THUMBNAIL_SIDE: u32 = 40;

pub(super) fn sections(content: &ModelContent) -> Vec<Section> {
    let model = &content.scene.models[0];
    match &content.family {
        Family::Ta(_) => {
            let materials = model.materials.iter().map(|material| material_item(model, material));
            vec![
                Section::hiding("Pieces", "hide", node_items(model)),
                Section::hiding("Textures and colours", "hidemat", materials.collect()),
            ]
        }
        Family::Oogl => vec![Section::hiding("Objects", "hide", node_items(model))],
        Family::Map(survey) => map::sections(model, survey),
        Family::Stage => Vec::new(),
        Family::J3d(stored) => j3d::sections(model, stored),
    }
}

impl Section {
    fn plain(title: &str, items: Vec<Item>) -> Self {
        Self { title: title.to_owned(), items, ..Self::default() }
    }

    fn hiding(title: &str, key: &str, items: Vec<Item>) -> Self {
        Self {
            hide_key: Some(key.to_owned()),
            is_nodes: key == "hide",
            ..Self::plain(title, items)
        }
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn node_items(model: &Model) -> Vec<Item> {
    let mut faces = vec![0; model.nodes.len()];
    for face in model.faces.iter().filter(|face| face.number != Face::MARKER) {
        faces[face.node as usize] += 1;
    }
    let items = model.nodes.iter().zip(faces).map(|(node, faces)| Item {
        label: node.name.clone(),
        detail: if faces == 0 { String::new() } else { counted(faces, "face") },
        parent: node.parent,
        span: node.spans.first().map(|&span| span.into()),
        ..Item::default()
    });
    items.collect()
}

fn material_item(model: &Model, material: &Material) -> Item {
    let span = material.spans.first().map(|&span| span.into());
    let is_texture = span.is_some();
    let item = Item { label: material.name.clone(), span, is_texture, ..Item::default() };
    let Some(texture) = material.texture().map(|index| &model.textures[index]) else {
        let Shading::Basic { color: [red, green, blue], .. } = material.shading else {
            return item;
        };
        let thumbnail = Some(Bitmap { width: 1, height: 1, rgba: vec![red, green, blue, 255] });
        // Only a texture's name has bytes of its own.
        let detail = if span.is_some() { "missing" } else { "" };
        return Item { thumbnail, detail: detail.to_owned(), ..item };
    };
    let first = &model.frames_of(texture)[0];
    let detail = match texture.frames.len() {
        1 => format!("{}×{}", first.width, first.height),
        count => format!("{}×{}, {count} frames", first.width, first.height),
    };
    let elsewhere = Some(Place::of_bytes(&texture.origin, texture.span.into()));
    let png_keys = material.texture().map(png_keys);
    Item { detail, elsewhere, png_keys, thumbnail: Some(thumbnail(first)), ..item }
}

fn png_keys(texture: usize) -> Options {
    [(TEXTURE.into(), texture.to_string())].into()
}

fn thumbnail(frame: &Frame) -> Bitmap {
    shrunk(frame, THUMBNAIL_SIDE)
}

/// With neither side longer than `side`.
pub(super) fn shrunk(frame: &Frame, side: u32) -> Bitmap {
    let step = frame.width.max(frame.height).div_ceil(side);
    let (width, height) = (frame.width.div_ceil(step), frame.height.div_ceil(step));
    let places = (0..height).flat_map(|y| (0..width).map(move |x| (y * frame.width + x) * step));
    let rgba = places.flat_map(|place| &frame.rgba[4 * place as usize..][..4]).copied().collect();
    Bitmap { width, height, rgba }
}
