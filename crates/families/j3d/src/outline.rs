//! The lists for a J3D model, and the animations that it is offered.

use hexcavate_core::{Format, Result, j3d};
use hexcavate_document::keys::TEXTURE;
use hexcavate_document::outline::{counted, node_items, swatch, thumbnail};
use hexcavate_document::{Accepts, Document, Item, Place, Section, Sources, Switch};
use hexcavate_scene::keys::{FRAME, HIDE, HIDE_MATERIALS, HIDE_SHAPES, LOOP, SPEED, TEV};
use hexcavate_scene::{Model, Options, Shading};
use hexcavate_vfs::file_name;

use crate::load::listed;
use crate::neighbours::{models_for, own_material_set};
use crate::pairing::{Fit, Offer};
use crate::{ANIM, SEPARATOR};

pub(crate) const MATERIALS: &str = "Materials";
pub(crate) const TEXTURES: &str = "Textures";

pub(super) fn sections(model: &Model, stored: &j3d::Model) -> Vec<Section> {
    let picture =
        |texture: usize| Some(thumbnail(model.frames_of(model.textures.get(texture)?).first()?));
    let shapes = model.shapes.iter().zip(&stored.shapes).map(|(shape, stored)| {
        let material =
            stored.material.map_or("no material", |it| &model.materials[usize::from(it)].name);
        let billboard = if matches!(stored.matrix_type, 1 | 2) { ", billboard" } else { "" };
        let detail = counted(stored.triangle_count(), "triangle") + billboard;
        let item = Item::new(format!("{}: {material}", shape.name), detail);
        Item { span: Some(stored.span.into()), ..item }
    });
    let materials = model.materials.iter().map(|material| {
        let (detail, [red, green, blue, _]) = match &material.shading {
            Shading::Gx(it) => (counted(it.program.stages.len(), "stage"), it.material_colours[0]),
            _ => (String::new(), [255; 4]),
        };
        Item {
            span: material.spans.first().map(|&span| span.into()),
            thumbnail: material.texture().and_then(picture).or(Some(swatch([red, green, blue]))),
            ..Item::new(&material.name, detail)
        }
    });
    // Stand-ins follow the file's own textures, and have no bytes.
    let textures = model.textures.iter().take_while(|texture| texture.span.len > 0).enumerate();
    let textures = textures.map(|(index, texture)| {
        let (frame, is_own) = (&model.frames_of(texture)[0], texture.origin.is_empty());
        let format =
            stored.textures.get(index).filter(|_| is_own).map_or("", |it| it.format_name());
        Item {
            span: is_own.then(|| texture.span.into()),
            elsewhere: (!is_own).then(|| Place::of_bytes(&texture.origin, texture.span)),
            thumbnail: picture(index),
            is_texture: true,
            png_keys: Some(TEXTURE.with(index)),
            ..Item::new(&texture.name, format!("{}×{} {format}", frame.width, frame.height))
        }
    });
    let materials = Section::hiding(MATERIALS, HIDE_MATERIALS, materials.collect());
    vec![
        Section::hiding("Joints", HIDE, node_items(model)),
        Section::hiding("Shapes", HIDE_SHAPES, shapes.collect()),
        Section { has_details: true, ..materials },
        Section { has_details: true, ..Section::plain(TEXTURES, textures.collect()) },
    ]
}

/// Two of one kind would fight over the same joints or materials.
fn kind(name: &str) -> Format {
    match Format::from_name(name) {
        Format::Bca => Format::Bck,
        Format::Bla => Format::Blk,
        format => format,
    }
}

/// What plays unless a link says otherwise: one of each kind that has the model's own name.
pub(crate) fn namesakes(offers: &[Offer]) -> String {
    let mut chosen: Vec<&str> = Vec::new();
    for Offer { name, .. } in offers.iter().filter(|offer| offer.is_namesake) {
        if chosen.iter().all(|other| kind(other) != kind(name)) {
            chosen.push(name);
        }
    }
    chosen.join(SEPARATOR)
}

/// Adds the list of animations, and the keys that play them.
pub(crate) fn offer(document: &mut Document, offers: &[Offer], options: &Options) {
    // A link may spell a name in another case, or from the top.
    let spelt = |name| {
        let is_it = |it: &&Offer| {
            it.name.eq_ignore_ascii_case(name) || str::strip_prefix(name, '/') == Some(&it.path)
        };
        offers.iter().find(is_it).map_or(name, |offer| &offer.name)
    };
    let playing: Vec<_> = listed(options).map(spelt).collect();
    let switch = |name: &str| {
        let is_on = playing.contains(&name);
        let others = playing.iter().copied().filter(|it| kind(it) != kind(name));
        let value = others.chain((!is_on).then_some(name)).collect::<Vec<_>>().join(SEPARATOR);
        Some(Switch { is_on, key: ANIM.name.into(), value, reload: true })
    };
    let offered = offers.iter().map(|offer| Item {
        label: file_name(&offer.name).into(),
        detail: match offer.fit {
            Fit::Frames(frames) => counted(frames.into(), "frame"),
            Fit::Partly => "fits in part".into(),
            Fit::MaterialSet => "materials".into(),
            Fit::BlendShapes => "blend shapes".into(),
            Fit::Damaged => "damaged".into(),
        },
        elsewhere: Some(Place::of_file(&offer.path)),
        switch: switch(&offer.name),
        ..Item::default()
    });
    let others = playing.iter().filter(|name| !offers.iter().any(|it| it.name == **name));
    let others = others.map(|name| Item { switch: switch(name), ..Item::new(file_name(name), "") });
    let mut section = Section::plain("Animations", others.chain(offered).collect());
    section.if_empty = "None near this model fits it. Drop an animation here to play it.".into();
    document.sections.push(section);
    if let Some(materials) = document.sections.iter_mut().find(|it| it.title == MATERIALS) {
        let cut_short = TEV.list(options).next();
        materials.opened = cut_short.filter(|&index| index < materials.items.len());
    }

    document.reads(&[FRAME, SPEED, LOOP, TEV]);
    ANIM.set(&mut document.defaults, namesakes(offers));
    let suffixes = ["bck", "bca", "btk", "brk", "bpk", "btp", "bva", "blk", "bla", "bls", "bmt"]
        .map(String::from)
        .into();
    document.accepts =
        Some(Accepts { suffixes, key: ANIM.name.into(), separator: SEPARATOR.into() });
}

/// Links that play an animation on each model that it fits.
pub(crate) async fn models_section(sources: &Sources, path: &str) -> Result<Section> {
    let mut items = Vec::new();
    for model in models_for(sources, path).await? {
        // The way from the folder that both are in, so that the link outlives a move.
        let shared = path.split('/').zip(model.split('/')).take_while(|(a, b)| a == b).count();
        let name = path.split('/').skip(shared).collect::<Vec<_>>().join("/");
        let names: Vec<_> =
            own_material_set(sources, &model).await?.into_iter().chain([name]).collect();
        let (label, keys) = (file_name(&model).into(), ANIM.with(names.join(SEPARATOR)));
        let elsewhere = Some(Place { path: model, keys });
        items.push(Item { label, elsewhere, ..Item::default() });
    }
    let if_empty = "No model near this fits it. Open one, and drop this on it.".into();
    Ok(Section { if_empty, ..Section::plain("Play it on", items) })
}
