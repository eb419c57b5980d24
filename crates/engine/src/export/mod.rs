//! Files in formats that other programs read.

mod pictures;
mod streams;

use hexcavate_core::{Error, ErrorKind, Format, Result};
use hexcavate_document::keys::TEXTURE;
use hexcavate_document::{Context, Document, FileNames, Files, Located, Notice, Purpose, View};
use hexcavate_scene::Options;
use hexcavate_vfs::{Entry, stem};

use crate::{Explorer, support};
use pictures::{chosen_picture, chosen_texture};

pub struct Exported {
    /// `glb`, `png`, `wav`, or that of a compiled file's text.
    pub suffix: &'static str,
    /// The name of the part, if it is not the whole file.
    pub part: Option<String>,
    pub bytes: Vec<u8>,
    pub notices: Vec<Notice>,
}

impl Explorer {
    /// A model, or the one of its textures that the options name; or one picture or sound.
    pub async fn export(&self, mut cx: Context) -> Result<Exported> {
        if TEXTURE.text(&cx.options).is_some() {
            cx.purpose = Purpose::Draw;
        }
        let entry = self.find(&cx.path).await?;
        if let Some(suffix) =
            entry.open().await.ok().and_then(|it| support(it.format).compiled_from)
        {
            let bytes = self.listing(&cx).await?.text.into_bytes();
            return Ok(Exported { suffix, part: None, bytes, notices: Vec::new() });
        }
        let Document { view, notices, .. } = self.load_whole(&cx).await?.unwrap_or_default();
        let refusal = |cause| Err(Error::new(ErrorKind::Unsupported, cause));
        let converted = match (view, TEXTURE.text(&cx.options)) {
            (View::Scene(scene), Some(_)) if scene.level().is_some() => {
                refusal("a stage's textures belong to its models")
            }
            (View::Scene(scene), Some(wanted)) => {
                chosen_texture(&scene.models[0], wanted).map(|(name, png)| ("png", Some(name), png))
            }
            (View::Scene(scene), None) => {
                hexcavate_gltf::export(*scene, &cx.options).map(|glb| ("glb", None, glb))
            }
            (View::Pictures(gallery), _) => {
                chosen_picture(&gallery, &cx.options).map(|png| ("png", None, png))
            }
            (View::Player(stream), _) => streams::chosen(&*stream, stem(entry.name()), &cx.options),
            _ => refusal("this is not a model, a stage, a picture or a sound"),
        };
        let (suffix, part, bytes) = converted.map_err(|error| entry.blame(error))?;
        Ok(Exported { suffix, part, bytes, notices })
    }

    /// What a bulk export writes for one file, or for a level's folder. Names are relative to the
    /// folder that holds `path`. An archive, like any other file, gives nothing.
    pub async fn export_all(&self, path: &str, options: &Options) -> Result<(Files, Vec<Notice>)> {
        let (Located { entry, .. }, above) = self.locate(path).await?;
        if !entry.is_folder() && !support(entry.open().await?.format).exports {
            return Ok(Default::default());
        }
        let Some(mut document) =
            self.load_whole(&self.context(path, options, Purpose::Export)).await?
        else {
            return Ok(Default::default());
        };
        let (stem, notices) =
            (stem_for(&entry, above.first()).await?, std::mem::take(&mut document.notices));
        Ok((convert(document, &stem, options).map_err(|error| entry.blame(error))?, notices))
    }
}

fn convert(document: Document, stem: &str, options: &Options) -> Result<Files> {
    let mut files = match (document.export_files, &document.view) {
        (Some(own), _) => own(stem)?,
        (_, View::Scene(scene)) if scene.level().is_none() => {
            pictures::own_textures(&scene.models[0], stem)?
        }
        (_, View::Pictures(gallery)) if gallery.is_still => {
            vec![(format!("{stem}.png"), chosen_picture(gallery, &Options::new())?)]
        }
        (_, View::Pictures(gallery)) => pictures::every_picture(gallery, stem)?,
        (_, View::Player(stream)) => streams::all(&**stream, stem, options)?,
        _ => Files::new(),
    };
    if let View::Scene(scene) = document.view {
        files.insert(0, (format!("{stem}.glb"), hexcavate_gltf::export(*scene, options)?));
    }
    Ok(files)
}

/// A file's name without its suffix, unless that may be all that tells it from a neighbour's.
async fn stem_for(entry: &Entry, folder: Option<&Located>) -> Result<String> {
    let Some(folder) = folder else {
        let name = entry.mount().trim_end_matches(['/', '\\', '.']).rsplit(['/', '\\']).next();
        let name = name.filter(|name| !name.is_empty()).unwrap_or("stage");
        return Ok(FileNames::default().take(name));
    };
    let (name, listing) = (entry.name(), folder.entry.list().await?);
    let exports = |name: &str| support(Format::from_name(name)).exports;
    let mut others = listing.namesakes(name).iter().map(Entry::name).filter(|&other| other != name);
    let is_shared = others.any(|other| exports(other) || other == stem(other));
    Ok(if is_shared || !exports(name) { name } else { stem(name) }.to_owned())
}
