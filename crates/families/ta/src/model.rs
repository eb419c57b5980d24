//! A 3DO, with its textures, its palette and its script.

use hexcavate_core::Result;
use hexcavate_core::ta::Model;
use hexcavate_document::keys::TEXTURE;
use hexcavate_document::outline::{node_items, node_names, swatch, thumbnail};
use hexcavate_document::{
    Context, Document, Item, Name, Notice, Place, Purpose, ScriptPanel, Section, Sort, View,
    out_of_line,
};
use hexcavate_scene::keys::{ANCHORS, FRAME, GRID, HIDE, HIDE_MATERIALS, SHADE, SPEED, UNDRAWN};
use hexcavate_scene::{Driver, Material, Shading, Subject};
use hexcavate_vfs::{File, file_name};

use crate::around::Around;
use crate::import::import;
use crate::keys::{CALLS, KINGDOMS, LENIENT, SCRIPT, UNIT, team_control};
use crate::kingdoms::Kingdoms;
use crate::script::ScriptPlayer;
use crate::unit::{self, Scripted};
use crate::{catalogue, palette, problems, returning, share};

/// Unless it is asked for, a summary or a plain picture is of the model as its file stores it.
fn runs_script(cx: &Context) -> bool {
    SCRIPT.given_toggle(&cx.options).unwrap_or(match cx.purpose {
        Purpose::Page | Purpose::Thumbnail | Purpose::Export | Purpose::Download => true,
        Purpose::Movie => true,
        Purpose::Draw => CALLS.text(&cx.options).or(FRAME.text(&cx.options)).is_some(),
        _ => false,
    })
}

pub async fn open(file: &File, cx: &Context) -> Result<Document> {
    let model = file.parse(Model::parse)?;
    let mut document = Document::warning_of(&model.warnings);
    if cx.purpose == Purpose::Search {
        let pieces = model.pieces.iter().map(|own| Name::new(Sort::Piece, &own.name, own.span));
        let textures =
            model.textures.iter().map(|own| Name::new(Sort::Texture, &own.name, own.span));
        return Ok(Document { names: pieces.chain(textures).collect(), ..document });
    }
    let (game, notices) = (Around::file(file, cx).await?, &mut document.notices);
    let (kingdoms, mut options) = (Kingdoms::around(&game.entries()).await, cx.options.clone());
    KINGDOMS.set(&mut options, u8::from(kingdoms.is_some()));
    let names: Vec<_> = model.textures.iter().map(|texture| &*texture.name).collect();
    let textures = game.textures(&names, kingdoms.is_some(), notices).await;
    let unit = game.unit_of_model(&options).await;
    let script = unit::script_for(&game, unit.as_ref()).await;
    let script = script.map_err(|error| notices.push(Notice::skipped(error))).unwrap_or(None);
    notices.extend(problems::of_model(&model, &textures, script.as_ref(), &options));
    if !cx.wants_view() {
        return Ok(document);
    }

    let palette = match &kingdoms {
        Some(kingdoms) => {
            let side = unit.as_ref().and_then(|unit| unit.info.get("Side"));
            let origins = textures.iter().flatten().map(|texture| texture.origin.as_str());
            let files: Vec<_> = [cx.path.as_str()].into_iter().chain(origins).collect();
            kingdoms.texture_palette(side, &files, &game, notices).await
        }
        None => palette::find(&game, notices).await,
    };
    let running = script.as_ref().filter(|_| runs_script(cx));
    let mut scene = import(&model, &palette, &textures, &options, running.is_some())?;
    let built = &scene.models[0];
    if cx.purpose == Purpose::Share {
        let shared = share::of_model(&game, unit.as_ref(), script.as_ref(), &built.textures);
        document.shared = out_of_line(shared).await?;
        document.shared.0.extend(share::palette_file(&game, kingdoms.is_some(), &palette));
    }

    let vertices = model.pieces.iter().map(|piece| piece.vertices.len() as u64).sum();
    let faces = model.pieces.iter().map(|piece| piece.primitives.len() as u64).sum();
    let mut names: Vec<_> = model.textures.iter().map(|texture| texture.name.clone()).collect();
    names.sort();
    document.count_model([vertices, faces, scene.triangle_count()], built.nodes.len());
    document.name_parts(built.materials.len(), node_names(built), names);
    document.bound(scene.bounds());
    document.offers(&[SHADE, GRID, ANCHORS, UNDRAWN]);
    document.controls.extend([team_control(), LENIENT.control()]);
    let materials = built.materials.iter().map(|material| material_item(built, material));
    document.sections = vec![
        Section::hiding("Pieces", HIDE, node_items(built)),
        Section::hiding("Textures and colours", HIDE_MATERIALS, materials.collect()),
    ];
    if let Some(unit) = &unit {
        document.link_fact("Unit", unit.name(), &unit.file.path);
        document.reads(&[UNIT]);
    }
    if let Some(Scripted { path, .. }) = &script {
        document.link_fact("Script", file_name(path), path);
        document.offers(&[SCRIPT]);
    }
    if let Some(Scripted { path, script }) = running {
        let is_active = unit.and_then(|unit| unit.info.integer("ActivateWhenBuilt")) == Some(1);
        let player = ScriptPlayer::new(script, built, is_active);
        document.reads(&[CALLS, FRAME, SPEED]);
        document.script = (cx.purpose == Purpose::Page).then(|| ScriptPanel {
            path: path.clone(),
            actions: player.program.actions(),
            routines: player.program.routines.iter().map(|routine| routine.0.clone()).collect(),
            lines: catalogue::code(script),
        });
        scene.subject = Subject::Scripted(Driver::new(player));
    }
    if matches!(cx.purpose, Purpose::Export | Purpose::Download) {
        out_of_line(async { returning::prepare(&model, &mut scene) }).await;
    }
    Ok(Document { view: View::Scene(scene.into()), ..document })
}

fn material_item(model: &hexcavate_scene::Model, material: &Material) -> Item {
    let span = material.spans.first().map(|&span| span.into());
    let is_texture = span.is_some();
    let item = Item { span, is_texture, ..Item::new(&material.name, "") };
    let Some(texture) = material.texture().map(|index| &model.textures[index]) else {
        let Shading::Basic { colour, .. } = material.shading else { return item };
        let thumbnail = Some(swatch(colour));
        // Only a texture's name has bytes of its own.
        let detail = if span.is_some() { "missing" } else { "" };
        return Item { thumbnail, detail: detail.to_owned(), ..item };
    };
    let first = &model.frames_of(texture)[0];
    let detail = match texture.frames.len() {
        1 => format!("{}×{}", first.width, first.height),
        count => format!("{}×{}, {count} frames", first.width, first.height),
    };
    let elsewhere = Some(Place::of_bytes(&texture.origin, texture.span));
    let png_keys = material.texture().map(|index| TEXTURE.with(index));
    Item { detail, elsewhere, png_keys, thumbnail: Some(thumbnail(first)), ..item }
}
