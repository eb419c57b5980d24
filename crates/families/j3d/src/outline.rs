//! The lists for a J3D model, and the animations that it is offered.

use hexcavate_core::{Format, Result, j3d};
use hexcavate_scene::{Material, Model, Options, Shading};

use super::{counted, node_items, png_keys, thumbnail};
use crate::Explorer;
use crate::j3d::{Fit, LAID_OVER, Offer, SEPARATOR, laid_over};
use crate::page::protocol::{Accepts, Bitmap, Document, Item, Place, Section, Switch};

pub(in crate::page) const MATERIALS: &str = "Materials";
pub(in crate::page) const TEXTURES: &str = "Textures";

pub(super) fn sections(model: &Model, stored: &j3d::Model) -> Vec<Section> {
    let picture =
        |texture: usize| Some(thumbnail(model.frames_of(model.textures.get(texture)?).first()?));
    let shapes = model.shapes.iter().zip(&stored.shapes).map(|(shape, stored)| {
        let material =
            stored.material.map_or("no material", |it| &model.materials[usize::from(it)].name);
        let billboard = if matches!(stored.matrix_type, 1 | 2) { ", billboard" } else { "" };
        Item {
            label: format!("{}: {material}", shape.name),
            detail: counted(stored.triangle_count(), "triangle") + billboard,
            span: Some(stored.span.into()),
            ..Item::default()
        }
    });
    let materials = model.materials.iter().map(|material| Item {
        label: material.name.clone(),
        detail: match &material.shading {
            Shading::Gx(state) => counted(state.program.stages.len(), "stage"),
            _ => String::new(),
        },
        span: material.spans.first().map(|&span| span.into()),
        thumbnail: material.texture().and_then(picture).or_else(|| Some(swatch(material))),
        ..Item::default()
    });
    // Stand-ins follow the file's own textures, and have no bytes.
    let textures = model.textures.iter().take_while(|texture| texture.span.len > 0).enumerate();
    let textures = textures.map(|(index, texture)| {
        let (frame, is_own) = (&model.frames_of(texture)[0], texture.origin.is_empty());
        let format =
            stored.textures.get(index).filter(|_| is_own).map_or("", |it| it.format_name());
        Item {
            label: texture.name.clone(),
            detail: format!("{}×{} {format}", frame.width, frame.height),
            span: is_own.then(|| texture.span.into()),
            elsewhere: (!is_own).then(|| Place::of_bytes(&texture.origin, texture.span.into())),
            thumbnail: picture(index),
            is_texture: true,
            png_keys: Some(png_keys(index)),
            ..Item::default()
        }
    });
    vec![
        Section::hiding("Joints", "hide", node_items(model)),
        Section::hiding("Shapes", "hideshape", shapes.collect()),
        Section { has_details: true, ..Section::hiding(MATERIALS, "hidemat", materials.collect()) },
        Section { has_details: true, ..Section::plain(TEXTURES, textures.collect()) },
    ]
}

fn swatch(material: &Material) -> Bitmap {
    let [red, green, blue, _] = match &material.shading {
        Shading::Gx(state) => state.material_colours[0],
        _ => [255; 4],
    };
    Bitmap { width: 1, height: 1, rgba: vec![red, green, blue, 255] }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Two of one kind would fight over the same joints or materials.
fn kind(name: &str) -> Format {
    match Format::from_name(name) {
        Format::Bca => Format::Bck,
        format => format,
    }
}

/// What plays unless a link says otherwise: one of each kind that has the model's own name.
pub(in crate::page) fn namesakes(offers: &[Offer]) -> String {
    let mut chosen: Vec<&str> = Vec::new();
    for Offer { name, .. } in offers.iter().filter(|offer| offer.is_namesake) {
        if chosen.iter().all(|other| kind(other) != kind(name)) {
            chosen.push(name);
        }
    }
    chosen.join(SEPARATOR)
}

/// Adds the list of animations, and the keys that play them.
pub(in crate::page) fn offer(document: &mut Document, offers: &[Offer], options: &Options) {
    // A link may spell a name in another case, or from the top.
    let spelt = |name| {
        let is_it = |it: &&Offer| {
            it.name.eq_ignore_ascii_case(name) || str::strip_prefix(name, '/') == Some(&it.path)
        };
        offers.iter().find(is_it).map_or(name, |offer| &offer.name)
    };
    let playing: Vec<_> = laid_over(options).map(spelt).collect();
    let switch = |name: &str| {
        let is_on = playing.contains(&name);
        let others = playing.iter().copied().filter(|it| kind(it) != kind(name));
        let value = others.chain((!is_on).then_some(name)).collect::<Vec<_>>().join(SEPARATOR);
        Some(Switch { is_on, key: LAID_OVER.into(), value, reload: true })
    };
    let offered = offers.iter().map(|offer| Item {
        label: file_name(&offer.name).into(),
        detail: match offer.fit {
            Fit::Frames(frames) => counted(frames.into(), "frame"),
            Fit::Partly => "fits in part".into(),
            Fit::MaterialSet => "materials".into(),
            Fit::Damaged => "damaged".into(),
        },
        elsewhere: Some(Place::of_file(&offer.path)),
        switch: switch(&offer.name),
        ..Item::default()
    });
    let others = playing.iter().filter(|name| !offers.iter().any(|it| it.name == **name));
    let others = others.map(|name| Item {
        label: file_name(name).into(),
        switch: switch(name),
        ..Item::default()
    });
    let mut section = Section::plain("Animations", others.chain(offered).collect());
    section.if_empty = "None near this model fits it. Drop an animation here to play it.".into();
    document.sections.push(section);
    if let Some(materials) = document.sections.iter_mut().find(|it| it.title == MATERIALS) {
        let cut_short = options.get("tev").and_then(|it| it.split(',').next()?.parse().ok());
        materials.opened = cut_short.filter(|&index| index < materials.items.len());
    }

    let keys = [("frame", ""), ("speed", "1"), ("loop", ""), ("tev", "")];
    document.defaults.extend(keys.map(|(key, default)| (key.into(), default.into())));
    document.defaults.insert(LAID_OVER.into(), namesakes(offers));
    let suffixes =
        ["bck", "bca", "btk", "brk", "bpk", "btp", "bva", "bmt"].map(String::from).into();
    document.accepts =
        Some(Accepts { suffixes, key: LAID_OVER.into(), separator: SEPARATOR.into() });
}

/// Links that play an animation on each model that it fits.
pub(in crate::page) async fn models_section(explorer: &Explorer, path: &str) -> Result<Section> {
    let mut items = Vec::new();
    for model in explorer.models_for(path).await? {
        // The way from the folder that both are in, so that the link outlives a move.
        let shared = path.split('/').zip(model.split('/')).take_while(|(a, b)| a == b).count();
        let name = path.split('/').skip(shared).collect::<Vec<_>>().join("/");
        let names: Vec<_> =
            explorer.own_material_set(&model).await?.into_iter().chain([name]).collect();
        let (label, keys) = (file_name(&model).into(), [(LAID_OVER.into(), names.join(SEPARATOR))]);
        let elsewhere = Some(Place { path: model, keys: keys.into() });
        items.push(Item { label, elsewhere, ..Item::default() });
    }
    let if_empty = "No model near this fits it. Open one, and drop this on it.".into();
    Ok(Section { if_empty, ..Section::plain("Play it on", items) })
}
