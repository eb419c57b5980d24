//! Sprites, pictures, palettes, scripts and definitions.

use std::collections::HashSet;

use hexcavate_core::ta::{Frame, Gaf, Palette, Pcx, Script, Section, Tdf};
use hexcavate_core::{Error, ErrorKind, Pixels, Result, Source, Span};
use hexcavate_document::{
    Context, Document, Fact, Gallery, Name, Picture, Place, Purpose, Sequence, Sort, Swatch, Value,
    View,
};
use hexcavate_scene::TICKS_PER_SECOND;
use hexcavate_vfs::{File, has_suffix};

use crate::around::Around;
use crate::kingdoms::{self, Kingdoms};
use crate::unit::{self, Unit};
use crate::{catalogue, palette, problems, share, textures};

pub async fn script(file: &File, cx: &Context) -> Result<Document> {
    let script = file.parse(Script::parse)?;
    let mut document = Document::warning_of(&script.warnings);
    document.notices.extend(problems::of_script(&script, true));
    document.count("scripts", "Scripts", script.routines.len());
    document.count("pieces", "Pieces", script.pieces.len());
    if cx.purpose == Purpose::Page {
        let game = Around::file(file, cx).await?;
        let model = match game.unit_of_script().await {
            Some(unit) => game.way_to_model(&unit).await,
            None => (unit::find_model(&game, game.here.stem()).await)
                .map(|model| (model.entry, Place::of_file(&model.path))),
        };
        document.facts.extend(model.map(|(entry, Place { path, keys })| Fact {
            path: Some(path),
            keys,
            ..Fact::new("Run it on", entry.name())
        }));
        document.view = View::Code(catalogue::code(&script));
    }
    Ok(document)
}

pub async fn definitions(file: &File, cx: &Context) -> Result<Document> {
    if cx.purpose == Purpose::Search {
        let names = Vec::from_iter(unit_name(file, cx).await);
        return Ok(Document { names, ..Document::default() });
    }
    let (tdf, game) = (file.parse(Tdf::parse)?, Around::file(file, cx).await?);
    let mut document = Document::warning_of(&tdf.warnings);
    document.notices.extend(problems::of_definitions(&tdf, &game).await);
    document.count("sections", "Sections", tdf.root.sections.len());
    if cx.purpose == Purpose::Info {
        document.info.add("values", values(&tdf.root));
    }
    if cx.purpose == Purpose::Page {
        if has_suffix(file.entry.name(), &["ota"])
            && let Some(map) = game.namesake("maps", "tnt").await
        {
            document.link_fact("Map", map.entry.name(), &map.path);
        }
        document.view = View::Tree(catalogue::tree(&game, &tdf.root).await);
    }
    Ok(document)
}

/// Names are in lower case, since the game ignores that. Of a name that repeats, it is what the game takes.
#[inline(never)]
fn values(section: &Section) -> Value {
    let plain = |text: &str| match (text.parse::<u64>(), text.parse::<f64>()) {
        (Ok(whole), _) => whole.into(),
        (_, Ok(real)) if real.is_finite() => real.into(),
        _ => Value::from(text),
    };
    let mut seen = HashSet::new();
    let last = section.settings.iter().rev().filter(|it| seen.insert(it.key.to_lowercase()));
    let mut pairs = Vec::from_iter(last.map(|it| (it.key.to_lowercase(), plain(&it.value))));
    pairs.reverse();
    let inner = section.sections.iter().filter(|it| seen.insert(it.name.to_lowercase()));
    pairs.extend(inner.map(|it| (it.name.to_lowercase(), values(it))));
    Value::Map(pairs)
}

async fn unit_name(file: &File, cx: &Context) -> Option<Name> {
    let game = Around::file(unit::is_unit(&file.entry).then_some(file)?, cx).await.ok()?;
    let unit = Unit::read(game.here.clone()).await?;
    let way = game.way_to_model(&unit).await;
    let model = way.map(|(model, place)| Box::new((model.full_path(), place)));
    let about = unit.info.get("Description").unwrap_or_default().to_lowercase();
    Some(Name { model, about, ..Name::new(Sort::Unit, unit.name(), None) })
}

pub async fn sprites(file: &File, cx: &Context) -> Result<Document> {
    let gaf = Gaf::parse(&*file.contents)?;
    let names = gaf.sequences.iter().map(|own| Name::new(Sort::Sequence, &own.name, own.span));
    let mut document = Document { names: names.collect(), ..Document::default() };
    if !cx.wants_view() {
        return Ok(document);
    }
    // An animation may open with frames of no size, to start unseen.
    let slots = gaf.sequences.iter().flat_map(|sequence| &sequence.slots).take(256);
    let mut images = slots.map_while(|slot| Some(gaf.frame(&*file.contents, slot).ok()?.image));
    let first = images.find(|image| image.width * image.height > 0);
    let game = Around::file(file, cx).await?;
    let kingdoms = Kingdoms::around(&game.entries()).await;
    let palette = match &kingdoms {
        Some(kingdoms) => kingdoms.gaf_palette(&game, &mut document.notices).await,
        None => palette::find(&game, &mut document.notices).await,
    };
    if cx.purpose == Purpose::Share {
        document.shared.0.extend(share::palette_file(&game, kingdoms.is_some(), &palette));
    }
    if first.as_ref().is_some_and(|image| matches!(image.pixels, Pixels::Rgba(_))) {
        document.notices.clear();
    }
    let sequences = gaf.sequences.iter().map(|own| Sequence {
        name: own.name.clone(),
        frames: own.slots.len(),
        span: own.span.into(),
    });
    let sequences: Vec<_> = sequences.collect();
    let frames: usize = sequences.iter().map(|sequence| sequence.frames).sum();
    if frames > 0 {
        document.info.add("width", first.as_ref().map_or(0, |image| image.width));
        document.info.add("height", first.map_or(0, |image| image.height));
    }
    document.count("sequences", "Sequences", sequences.len());
    document.count("frames", "Frames", frames);
    let is_cut_out = kingdoms.is_some() && kingdoms::holds_textures(&game);
    let File { entry, contents, .. } = file.clone();
    document.view = View::Pictures(Gallery::new(sequences, move |index| {
        decode_sequence(&gaf, &*contents, index, &palette, is_cut_out)
            .map_err(|error| entry.blame(error))
    }));
    Ok(document)
}

fn decode_sequence(
    gaf: &Gaf,
    source: &dyn Source,
    index: usize,
    palette: &Palette,
    is_cut_out: bool,
) -> Result<Vec<Picture>> {
    let Some(sequence) = gaf.sequences.get(index) else {
        return Err(Error::new(ErrorKind::NotFound, format!("there is no sequence {index}")));
    };
    let mut frames = gaf.frames(source, sequence)?;
    frames.iter_mut().filter(|_| is_cut_out).for_each(textures::cut_out_as_kingdoms);
    let pictures =
        frames.into_iter().zip(&sequence.slots).map(|(Frame { image, anchor, .. }, slot)| {
            Picture {
                anchor: anchor.map(i32::from),
                seconds: f64::from(slot.duration.max(1)) / TICKS_PER_SECOND,
                ..Picture::still(image.width, image.height, image.to_rgba(palette), slot.frame)
            }
        });
    Ok(pictures.collect())
}

pub async fn picture(file: &File, _: &Context) -> Result<Document> {
    let Pcx { image, palette, warnings, .. } = file.parse(Pcx::parse)?;
    let rgba = image.to_rgba(&palette.unwrap_or_else(palette::neutral));
    let picture =
        Picture::still(image.width, image.height, rgba, Span::new(0, file.contents.size()));
    let mut document = Document::warning_of(&warnings);
    document.show_picture(file.entry.name(), picture);
    Ok(document)
}

pub async fn palette(file: &File, _: &Context) -> Result<Document> {
    let colours = (0..).zip(file.parse(Palette::parse)?.colours);
    let swatches = colours.map(|(index, rgb)| Swatch { rgb, span: Span::new(4 * index, 4).into() });
    Ok(Document::of(View::Colours(swatches.collect())))
}
