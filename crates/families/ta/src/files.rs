//! Loading Total Annihilation's files, with the textures and palette that lie around them.

pub(crate) mod definitions;
pub(crate) mod game;
pub(crate) mod kingdoms;
pub(crate) mod map;
mod map_features;
mod model;
mod palette;
mod parcel;
pub(crate) mod problems;
pub(crate) mod roles;
mod textures;
pub(crate) mod unit;

use std::collections::HashSet;
use std::rc::Rc;

use hexcavate_core::ta::{Gaf, Palette, Pcx, Script, Tdf};
use hexcavate_core::{Error, ErrorKind, Pixels, Result, Source, Span};
use hexcavate_scene::TICKS_PER_SECOND;
use hexcavate_vfs::{Entry, File, Listing};

use crate::asset::{Gallery, Picture, Sequence};
use crate::{Asset, Content, Notice};
use game::Game;
use kingdoms::Kingdoms;
pub(crate) use model::Links;

/// What need not be worked out again for the next file.
#[derive(Default)]
pub(crate) struct Cache {
    textures: textures::Indexes,
    pub definitions: definitions::Indexes,
    roles: Rc<roles::Roles>,
    units: unit::Indexes,
}

pub(crate) fn load_script(file: &File) -> Result<Asset> {
    let script = file.parse(Script::parse)?;
    let notices = script.warnings.iter().map(Notice::from).collect();
    let counts = (Some(script.routines.len()), Some(script.pieces.len()));
    let mut asset = Asset { notices, ..Asset::new(file, Content::Script(script)) };
    (asset.info.scripts, asset.info.pieces) = counts;
    Ok(asset)
}

pub(crate) async fn load_definitions(file: &File, game: &Game) -> Result<Asset> {
    let tdf = file.parse(Tdf::parse)?;
    let mut notices: Vec<_> = tdf.warnings.iter().map(Notice::from).collect();
    notices.extend(problems::of_definitions(&tdf, game).await.into_iter().map(Notice::from));
    let sections = Some(tdf.root.sections.len());
    let mut asset = Asset { notices, ..Asset::new(file, Content::Definitions(tdf.root)) };
    asset.info.sections = sections;
    Ok(asset)
}

pub(crate) async fn load_gaf(file: &File, game: &Game) -> Result<Asset> {
    let gaf = Gaf::parse(&*file.contents)?;
    // An animation may open with frames of no size, to start unseen.
    let slots = gaf.sequences.iter().flat_map(|sequence| &sequence.slots).take(256);
    let mut frames = slots.map_while(|slot| gaf.frame(&*file.contents, slot).ok());
    let first = frames.find(|it| it.image.width * it.image.height > 0);
    let mut notices = Vec::new();
    let kingdoms = Kingdoms::around(&game.entries()).await;
    let palette = match &kingdoms {
        Some(kingdoms) => kingdoms.gaf_palette(game, &mut notices).await,
        None => palette::find(game, &mut notices).await,
    };
    let is_cut_out = kingdoms.is_some() && kingdoms::holds_textures(game);
    if first.as_ref().is_some_and(|frame| matches!(frame.image.pixels, Pixels::Rgba(_))) {
        notices.clear();
    }
    let sequences: Vec<_> = (gaf.sequences.iter())
        .map(|it| Sequence { name: it.name.clone(), frames: it.slots.len(), span: it.span })
        .collect();
    let counts = (sequences.len(), sequences.iter().map(|sequence| sequence.frames).sum());
    let File { entry, contents, .. } = file.clone();
    let decode = Box::new(move |index| {
        decode_sequence(&gaf, &*contents, index, &palette, is_cut_out)
            .map_err(|error| entry.blame(error))
    });
    let mut asset = Asset::new(file, Content::Pictures(Gallery { sequences, decode }));
    asset.notices = notices;
    (asset.info.sequences, asset.info.frames) = (Some(counts.0), Some(counts.1));
    (asset.info.width, asset.info.height) = first
        .map(|it| (it.image.width, it.image.height))
        .or((counts.1 > 0).then_some((0, 0)))
        .unzip();
    Ok(asset)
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
    let frames = frames.into_iter().zip(&sequence.slots);
    let pictures = frames.map(|(frame, slot)| Picture {
        width: frame.image.width,
        height: frame.image.height,
        rgba: frame.image.to_rgba(palette),
        anchor: frame.anchor.map(i32::from),
        seconds: f64::from(slot.duration.max(1)) / TICKS_PER_SECOND,
        span: slot.frame,
    });
    Ok(pictures.collect())
}

pub(crate) fn load_pcx(file: &File) -> Result<Asset> {
    let Pcx { image, palette, warnings, .. } = file.parse(Pcx::parse)?;
    let rgba = image.to_rgba(&palette.unwrap_or_else(palette::neutral));
    let notices = warnings.iter().map(Notice::from).collect();
    Ok(Asset { notices, ..Asset::still(file, image.width, image.height, rgba) })
}

pub(crate) fn load_palette(file: &File) -> Result<Asset> {
    let palette = file.parse(Palette::parse)?;
    let spans = (0..).map(|index| Span::new(4 * index, 4));
    Ok(Asset::new(file, Content::Colours(palette.colours.into_iter().zip(spans).collect())))
}

/// What `folder` holds, or its sub-folder of that name. Empty if that cannot be listed.
async fn listing_of(folder: &Entry, sub_folder: Option<&str>) -> Rc<Listing> {
    let listing = async {
        let listing = folder.list().await.ok()?;
        match sub_folder {
            Some(name) => listing.find(name)?.entry.list().await.ok(),
            None => Some(listing),
        }
    };
    listing.await.unwrap_or_default()
}

/// That sub-folder of every game folder around a file, and lastly the file's own folder and the top
/// of the tree, which is where files are when dropped with it or laid over it.
async fn listings_around(around: &[Entry], sub_folder: &str) -> Vec<Rc<Listing>> {
    let mut listings = Vec::new();
    for folder in around {
        listings.push(listing_of(folder, Some(sub_folder)).await);
    }
    for folder in around.first().into_iter().chain(around.last()) {
        listings.push(listing_of(folder, None).await);
    }
    listings
}

/// An archive's file is also its game's, so listings can give one twice.
fn once_each<'a>(files: impl Iterator<Item = &'a Entry>) -> impl Iterator<Item = &'a Entry> {
    let mut seen = HashSet::new();
    files.filter(move |file| seen.insert(file.full_path()))
}
