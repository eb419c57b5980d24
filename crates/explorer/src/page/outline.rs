//! The inspector's lists for a model, each item tied to its bytes.

use hexcavate_scene::{Face, Frame, Material, Model, Shading};

use super::protocol::{Bitmap, Item, Place, Section};
use crate::asset::ModelContent;

const THUMBNAIL_SIDE: u32 = 40;

pub(super) fn sections(content: &ModelContent) -> Vec<Section> {
    let model = &content.scene.models[0];
    let section = |title: &str, hide_key: &str, items| Section {
        title: title.to_owned(),
        hide_key: Some(hide_key.to_owned()),
        is_nodes: hide_key == "hide",
        items,
    };
    let materials = model.materials.iter().map(|material| material_item(model, material));
    vec![
        section(content.nodes_title, "hide", node_items(model)),
        section("Textures and colours", "hidemat", materials.collect()),
    ]
}

fn node_items(model: &Model) -> Vec<Item> {
    let mut faces = vec![0_u32; model.nodes.len()];
    for face in model.faces.iter().filter(|face| face.number != Face::MARKER) {
        faces[face.node as usize] += 1;
    }
    let items = model.nodes.iter().zip(faces).map(|(node, faces)| Item {
        label: node.name.clone(),
        detail: match faces {
            0 => String::new(),
            1 => "1 face".to_owned(),
            _ => format!("{faces} faces"),
        },
        parent: node.parent,
        span: node.spans.first().map(|&span| span.into()),
        ..Item::default()
    });
    items.collect()
}

fn material_item(model: &Model, material: &Material) -> Item {
    let span = material.spans.first().map(|&span| span.into());
    let item = Item { label: material.name.clone(), span, ..Item::default() };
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
    let elsewhere = Some(Place { path: texture.origin.clone(), span: texture.span.into() });
    Item { detail, elsewhere, thumbnail: Some(thumbnail(first)), ..item }
}

fn thumbnail(frame: &Frame) -> Bitmap {
    let step = frame.width.max(frame.height).div_ceil(THUMBNAIL_SIDE);
    let (width, height) = (frame.width.div_ceil(step), frame.height.div_ceil(step));
    let places = (0..height).flat_map(|y| (0..width).map(move |x| (y * frame.width + x) * step));
    let rgba = places.flat_map(|place| &frame.rgba[4 * place as usize..][..4]).copied().collect();
    Bitmap { width, height, rgba }
}
