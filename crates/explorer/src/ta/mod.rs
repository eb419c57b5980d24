//! Loading Total Annihilation's files, with the textures and palette that lie around them.

mod palette;
mod textures;

use std::rc::Rc;

use hexcavate_core::ta::{Gaf, Model, Palette, Pcx};
use hexcavate_core::{Error, ErrorKind, Format, Pixels, Result, Source, Span};
use hexcavate_scene::{Options, TICKS_PER_SECOND, viewer};
use hexcavate_vfs::{Entry, File};

use crate::asset::{Family, Gallery, ModelContent, Picture, Sequence};
use crate::info::ModelInfo;
use crate::{Asset, Content, Notice, scene_error};

/// What need not be worked out again for the next model.
#[derive(Default)]
pub(crate) struct Cache {
    textures: textures::Indexes,
}

impl Cache {
    pub(crate) async fn load_model(
        &self,
        file: &File,
        around: &[Entry],
        options: &Options,
    ) -> Result<Asset> {
        let model = file.parse(Model::parse)?;
        let mut notices: Vec<_> = model.warnings.iter().map(Notice::from).collect();
        let textures = self.textures.find(&model.textures, around, &mut notices).await;
        let palette = palette::find(around, &mut notices).await;
        let scene = hexcavate_scene::ta::import(&model, &palette, &textures, options)
            .map_err(|error| scene_error(&error))?;

        let vertices = model.pieces.iter().map(|piece| piece.vertices.len()).sum();
        let faces = model.pieces.iter().map(|piece| piece.primitives.len()).sum();
        let mut names: Vec<_> = model.textures.into_iter().map(|texture| texture.name).collect();
        names.sort();
        let info = ModelInfo::new(&scene, vertices, faces, names);
        let controls = [viewer::controls(), hexcavate_scene::ta::controls()].concat();
        let content = Content::Model(ModelContent { scene, controls, family: Family::Ta });
        let mut asset = Asset { notices, ..Asset::new(file, content) };
        asset.info.model = Some(info);
        Ok(asset)
    }
}

pub(crate) async fn load_gaf(file: &File, around: &[Entry]) -> Result<Asset> {
    let gaf = Gaf::parse(&*file.contents)?;
    let first_slot = gaf.sequences.iter().find_map(|sequence| sequence.slots.first());
    let first = first_slot.and_then(|slot| gaf.frame(&*file.contents, slot).ok());
    let mut notices = Vec::new();
    let palette = palette::find(around, &mut notices).await;
    if first.as_ref().is_some_and(|frame| matches!(frame.image.pixels, Pixels::Rgba(_))) {
        notices.clear();
    }
    let sequences: Vec<_> = (gaf.sequences.iter())
        .map(|it| Sequence { name: it.name.clone(), frames: it.slots.len(), span: it.span })
        .collect();
    let counts = (sequences.len(), sequences.iter().map(|sequence| sequence.frames).sum());
    let File { entry, contents, .. } = file.clone();
    let decode = Box::new(move |index| {
        decode_sequence(&gaf, &*contents, index, &palette).map_err(|error| entry.blame(error))
    });
    let mut asset = Asset::new(file, Content::Pictures(Gallery { sequences, decode }));
    asset.notices = notices;
    (asset.info.sequences, asset.info.frames) = (Some(counts.0), Some(counts.1));
    (asset.info.width, asset.info.height) =
        first.map(|frame| (frame.image.width, frame.image.height)).unzip();
    Ok(asset)
}

fn decode_sequence(
    gaf: &Gaf,
    source: &dyn Source,
    index: usize,
    palette: &Palette,
) -> Result<Vec<Picture>> {
    let Some(sequence) = gaf.sequences.get(index) else {
        return Err(Error::new(ErrorKind::NotFound, format!("there is no sequence {index}")));
    };
    let frames = gaf.frames(source, sequence)?.into_iter().zip(&sequence.slots);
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
    let (width, height, span) = (image.width, image.height, Span::new(0, file.contents.size()));
    let rgba = image.to_rgba(&palette.unwrap_or_else(palette::neutral));
    let picture = Rc::new(Picture { width, height, rgba, anchor: [0, 0], seconds: 0.0, span });
    let sequences = vec![Sequence { name: file.entry.name().to_owned(), frames: 1, span }];
    let decode = Box::new(move |_| Ok(vec![Picture::clone(&picture)]));
    let mut asset = Asset::new(file, Content::Pictures(Gallery { sequences, decode }));
    asset.notices.extend(warnings.iter().map(Notice::from));
    (asset.info.width, asset.info.height) = (Some(width), Some(height));
    Ok(asset)
}

pub(crate) fn load_palette(file: &File) -> Result<Asset> {
    let palette = file.parse(Palette::parse)?;
    let spans = (0..).map(|index| Span::new(4 * index, 4));
    Ok(Asset::new(file, Content::Colours(palette.colours.into_iter().zip(spans).collect())))
}

/// The files of `format` in `folder`, or in its sub-folder of that name, in order of precedence.
async fn files_in(folder: &Entry, sub_folder: Option<&str>, format: Format) -> Vec<Entry> {
    let listing = async {
        let listing = folder.list().await.ok()?;
        match sub_folder {
            Some(name) => listing.find(name)?.entry.list().await.ok(),
            None => Some(listing),
        }
    };
    let listing = listing.await.unwrap_or_default();
    let entries = listing.entries.iter().map(|listed| &listed.entry);
    let is_wanted =
        |entry: &&Entry| !entry.is_folder() && Format::from_name(entry.name()) == format;
    entries.filter(is_wanted).cloned().collect()
}

/// Those of every game folder around a file, and lastly those right beside it or at the top of
/// the tree, which is where they are when dropped with it or laid over it. Each comes once.
async fn files_around(around: &[Entry], sub_folder: &str, format: Format) -> Vec<Entry> {
    let mut files = Vec::new();
    for folder in around {
        files.extend(files_in(folder, Some(sub_folder), format).await);
    }
    for folder in around.first().into_iter().chain(around.last()) {
        files.extend(files_in(folder, None, format).await);
    }
    let mut seen = std::collections::HashSet::new();
    files.retain(|file| seen.insert(file.full_path()));
    files
}
