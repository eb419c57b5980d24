//! Files in formats that other programs read.

mod names;

use hexcavate_core::{Error, ErrorKind, Format, Result};
use hexcavate_scene::{Options, Scene, glb, png, ta};
use hexcavate_vfs::{Entry, File};

use crate::asset::Gallery;
use crate::j3d::{LAID_OVER, SEPARATOR, laid_over};
use crate::{Asset, Content, Explorer, Notice, scene_error};
pub(crate) use names::Names;

pub struct Exported {
    /// `glb` or `png`.
    pub suffix: &'static str,
    pub bytes: Vec<u8>,
    pub notices: Vec<Notice>,
}

fn moves_joints(format: Format) -> bool {
    matches!(format, Format::Bck | Format::Bca)
}

fn is_exportable(format: Format) -> bool {
    use Format::{Bdl, Bmd, Bmt, Bti, Gaf, Jpeg, Pcx, Sct, ThreeDo, Tnt};
    matches!(format, ThreeDo | Bmd | Bdl | Tnt | Sct | Gaf | Pcx | Bti | Bmt | Jpeg)
        || format.is_oogl()
}

impl Explorer {
    /// A model with its `animations`, or one picture: by the options `seq` and `frame`, or the first.
    pub async fn export(
        &self,
        path: &str,
        options: &Options,
        animations: &[File],
    ) -> Result<Exported> {
        let entry = self.find(path).await?;
        let unsupported =
            || Error::new(ErrorKind::Unsupported, "this is not a model, a stage or a picture");
        let Some(asset) = self.load_to_export(path, options, animations).await? else {
            return Err(entry.blame(unsupported()));
        };
        let converted = match asset.content {
            Content::Model(model) => to_glb(model.scene, options).map(|it| ("glb", it)),
            Content::Pictures(gallery) => chosen_picture(&gallery, options).map(|it| ("png", it)),
            _ => Err(unsupported()),
        };
        let (suffix, bytes) = converted.map_err(|error| entry.blame(error))?;
        Ok(Exported { suffix, bytes, notices: asset.notices })
    }

    /// What a bulk export writes for one file, or for a stage's folder. Names are relative to the
    /// folder that holds `path`. An archive, like any other file, gives nothing.
    pub async fn export_all(&self, path: &str) -> Result<Vec<(String, Vec<u8>)>> {
        Ok(self.export_all_with(path, &Options::new()).await?.0)
    }

    /// As [`export_all`](Self::export_all), under view options, and with what the user should know.
    pub async fn export_all_with(
        &self,
        path: &str,
        options: &Options,
    ) -> Result<(Vec<(String, Vec<u8>)>, Vec<Notice>)> {
        let entry = self.find(path).await?;
        if !entry.is_folder() && !is_exportable(entry.open().await?.format) {
            return Ok(Default::default());
        }
        let Some(asset) = self.load_to_export(path, options, &[]).await? else {
            return Ok(Default::default());
        };
        let stem = self.stem_for(path, &entry).await?;
        let files = match asset.content {
            Content::Model(model) => {
                let textures = own_textures(&model.scene, &stem);
                let glb = to_glb(model.scene, options);
                glb.map(|glb| [(format!("{stem}.glb"), glb)].into_iter().chain(textures).collect())
            }
            // The further pictures of a BTI are only its smaller levels.
            Content::Pictures(gallery) if !["gaf", "bmt"].contains(&asset.info.format) => {
                chosen_picture(&gallery, &Options::new()).map(|it| vec![(stem + ".png", it)])
            }
            Content::Pictures(gallery) => every_picture(&gallery, &stem),
            _ => Ok(Vec::new()),
        };
        Ok((files.map_err(|error| entry.blame(error))?, asset.notices))
    }

    /// With all that the options leave open: a unit's script, a stage's rooms, and the animations
    /// that fit a J3D model. `None` for a folder that is no stage.
    async fn load_to_export(
        &self,
        path: &str,
        options: &Options,
        animations: &[File],
    ) -> Result<Option<Asset>> {
        let mut options = options.clone();
        options.entry(ta::SCRIPT.into()).or_insert_with(|| "1".into());
        options
            .entry("rooms".into())
            .or_insert_with(|| (0..100).map(|n| format!("{n},")).collect());
        let entry = self.find(path).await?;
        if entry.is_folder() {
            if self.open_stage(path, &options).await?.is_none() {
                return Ok(None);
            }
        } else if leaves_animations_open(&options, animations) {
            let fitting = self.fitting_animations(path, &entry).await?;
            let names: Vec<_> = laid_over(&options).map(String::from).chain(fitting).collect();
            options.insert(LAID_OVER.into(), names.join(SEPARATOR));
        }
        self.load_to_draw(path, &options, animations).await.map(Some)
    }

    async fn fitting_animations(&self, path: &str, entry: &Entry) -> Result<Vec<String>> {
        let file = entry.open().await?;
        if !matches!(file.format, Format::Bmd | Format::Bdl) {
            return Ok(Vec::new());
        }
        let model = file.parse(hexcavate_core::j3d::Model::parse)?;
        let offers = self.offers_for(path, &model).await?.into_iter();
        let offers = offers.filter(|offer| moves_joints(Format::from_name(&offer.name)));
        Ok(offers.map(|offer| format!("/{}", offer.path)).collect())
    }
}

/// An empty list is how to ask for none.
fn leaves_animations_open(options: &Options, given: &[File]) -> bool {
    let mut named =
        laid_over(options).map(Format::from_name).chain(given.iter().map(|it| it.format));
    !named.any(moves_joints) && options.get(LAID_OVER).is_none_or(|list| !list.is_empty())
}

fn to_glb(scene: Scene, options: &Options) -> Result<Vec<u8>> {
    glb::export(scene, options).map_err(|error| scene_error(&error))
}

fn chosen_picture(gallery: &Gallery, options: &Options) -> Result<Vec<u8>> {
    let index = |key| options.get(key).and_then(|it| it.parse().ok()).unwrap_or(0);
    let frames = (gallery.decode)(index("seq"))?;
    let frame = frames.get(index("frame")).filter(|frame| !frame.rgba.is_empty());
    let frame = frame.ok_or_else(|| Error::new(ErrorKind::NotFound, "there is no such frame"))?;
    Ok(png([frame.width, frame.height], &frame.rgba))
}

fn every_picture(gallery: &Gallery, stem: &str) -> Result<Vec<(String, Vec<u8>)>> {
    let (mut files, mut names, mut bytes) = (Vec::new(), Names::default(), 0);
    for (index, sequence) in gallery.sequences.iter().enumerate() {
        let frames = (gallery.decode)(index)?;
        for (number, frame) in frames.iter().enumerate().filter(|it| !it.1.rgba.is_empty()) {
            // Sequences may share their frames, so a small file can hold any number of pixels.
            bytes += frame.rgba.len() as u64;
            if bytes > hexcavate_core::limits::FILE_BYTES {
                return Err(Error::new(
                    ErrorKind::Limit,
                    "its pictures are over the limit of 1 GiB",
                ));
            }
            let name = match frames.len() {
                1 => names.take(&sequence.name),
                _ => names.take(&format!("{}_{number:03}", sequence.name)),
            };
            let picture = png([frame.width, frame.height], &frame.rgba);
            files.push((format!("{stem}.pictures/{name}.png"), picture));
        }
    }
    Ok(files)
}

/// Those that the model's file itself stores, as it stores them.
fn own_textures(scene: &Scene, stem: &str) -> Vec<(String, Vec<u8>)> {
    let (Some(model), None) = (scene.models.first(), &scene.world) else { return Vec::new() };
    let own = model.textures.iter().filter(|it| it.origin.is_empty() && !it.spans.is_empty());
    let (mut names, mut seen) = (Names::default(), std::collections::HashSet::new());
    let frames = own.filter(|it| seen.insert(it.frames.start));
    let files = frames.filter_map(|texture| {
        let frame = model.frames_of(texture).first()?;
        let name = format!("{stem}.textures/{}.png", names.take(&texture.name));
        Some((name, png([frame.width, frame.height], &frame.rgba)))
    });
    files.collect()
}
