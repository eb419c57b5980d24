//! Files in formats that other programs read.

mod names;
mod pictures;

use hexcavate_core::j3d::Model;
use hexcavate_core::{Error, ErrorKind, Format, Result};
use hexcavate_scene::{Options, glb, ta};
use hexcavate_vfs::File;

use crate::asset::{Family, ModelContent};
use crate::j3d::{Fit, LAID_OVER, SEPARATOR, laid_over, moves_joints};
use crate::{Asset, Content, Explorer, Notice, scene_error};
pub(crate) use names::Names;
pub(crate) use pictures::TEXTURE;
use pictures::{chosen_picture, chosen_texture};

/// Each name, and its bytes.
pub type Files = Vec<(String, Vec<u8>)>;

pub struct Exported {
    /// `glb` or `png`.
    pub suffix: &'static str,
    /// The name of the part, if it is not the whole file.
    pub part: Option<String>,
    pub bytes: Vec<u8>,
    pub notices: Vec<Notice>,
}

pub fn is_exportable(format: Format) -> bool {
    use Format::{Bdl, Bmd, Bmt, Bti, Gaf, Jpeg, Pcx, Sct, ThreeDo, Tnt};
    matches!(format, ThreeDo | Bmd | Bdl | Tnt | Sct | Gaf | Pcx | Bti | Bmt | Jpeg)
        || format.is_oogl()
}

impl Explorer {
    /// A model with its `animations`, or the one of its textures that the option `texture` names; or
    /// one picture: by the options `seq` and `frame`, or the first.
    pub async fn export(
        &self,
        path: &str,
        options: &Options,
        animations: &[File],
    ) -> Result<Exported> {
        let entry = self.find(path).await?;
        let unsupported =
            || Error::new(ErrorKind::Unsupported, "this is not a model, a stage or a picture");
        let texture = options.get(TEXTURE);
        let asset = match texture {
            Some(_) => Some(self.load_to_draw(path, options, animations).await?),
            None => self.load_to_export(path, options, animations).await?,
        };
        let Asset { content, notices, .. } = asset.ok_or_else(|| entry.blame(unsupported()))?;
        let converted = match (content, texture) {
            (Content::Model(ModelContent { family: Family::Stage, .. }), Some(_)) => {
                Err(Error::new(ErrorKind::Unsupported, "a stage's textures belong to its models"))
            }
            (Content::Model(model), Some(wanted)) => chosen_texture(&model.scene.models[0], wanted)
                .map(|(name, bytes)| ("png", Some(name), bytes)),
            (Content::Model(model), None) => to_glb(model, options).map(|it| ("glb", None, it)),
            (Content::Pictures(gallery), _) => {
                chosen_picture(&gallery, options).map(|it| ("png", None, it))
            }
            _ => Err(unsupported()),
        };
        let (suffix, part, bytes) = converted.map_err(|error| entry.blame(error))?;
        Ok(Exported { suffix, part, bytes, notices })
    }

    /// What a bulk export writes for one file, or for a stage's folder. Names are relative to the
    /// folder that holds `path`. An archive, like any other file, gives nothing.
    pub async fn export_all_with(
        &self,
        path: &str,
        options: &Options,
    ) -> Result<(Files, Vec<Notice>)> {
        let entry = self.find(path).await?;
        let file = if entry.is_folder() { None } else { Some(entry.open().await?) };
        if file.as_ref().is_some_and(|file| !is_exportable(file.format)) {
            return Ok(Default::default());
        }
        let Some(asset) = self.load_to_export(path, options, &[]).await? else {
            return Ok(Default::default());
        };
        let stem = self.stem_for(path, &entry).await?;
        let is_gx =
            |it: &File| matches!(it.format, Format::Bmd | Format::Bdl | Format::Bmt | Format::Bti);
        let gx_textures = file.filter(is_gx).map(|file| pictures::every_gx_texture(&file, &stem));
        let files = match (asset.content, gx_textures) {
            (Content::Model(model), textures) => {
                let textures = textures.unwrap_or_else(|| match model.family {
                    Family::Stage => Ok(Vec::new()),
                    _ => pictures::own_textures(&model.scene.models[0], &stem),
                });
                textures.and_then(|mut files| {
                    files.insert(0, (format!("{stem}.glb"), to_glb(model, options)?));
                    Ok(files)
                })
            }
            (_, Some(textures)) => textures,
            (Content::Pictures(gallery), _) if asset.info.sequences.is_some() => {
                pictures::every_picture(&gallery, &stem)
            }
            (Content::Pictures(gallery), _) => {
                chosen_picture(&gallery, &Options::new()).map(|it| vec![(stem + ".png", it)])
            }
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
            let has_set = animations.iter().any(|file| file.format == Format::Bmt);
            options = self.with_fitting_animations(path, options, has_set).await?;
        }
        self.load_to_draw(path, &options, animations).await.map(Some)
    }

    /// Adds each BCK and BCA that fits a J3D model, or may, to whatever the options lay over it.
    /// `has_set` says that it is given a material set some other way.
    pub(crate) async fn with_fitting_animations(
        &self,
        path: &str,
        mut options: Options,
        has_set: bool,
    ) -> Result<Options> {
        let file = match self.open(path).await {
            Ok(file) if matches!(file.format, Format::Bmd | Format::Bdl) => file,
            _ => return Ok(options),
        };
        let (model, mut budget) = (file.parse(Model::parse)?, glb::Budget::default());
        let mut names: Vec<_> = laid_over(&options).map(String::from).collect();
        if !has_set && !options.contains_key(LAID_OVER) {
            names.extend(self.own_material_set(path).await?);
        }
        let mut named = std::collections::HashSet::new();
        for name in &names {
            named.extend(self.find_near(path, name).await.map(|(_, file)| file.entry.full_path()));
        }
        for offer in self.offers_for(path, &model).await? {
            if !moves_joints(Format::from_name(&offer.name))
                || !named.insert(self.find(&offer.path).await?.full_path())
            {
                continue;
            }
            // Reading the tracks of too many would take long, and more memory than there is.
            if let Fit::Frames(last) = offer.fit {
                let spent = budget.spend(model.joints.len(), last.into(), 1);
                spent.map_err(|error| file.entry.blame(scene_error(&error)))?;
            }
            names.push(format!("/{}", offer.path));
        }
        options.insert(LAID_OVER.into(), names.join(SEPARATOR));
        Ok(options)
    }
}

/// An empty list is how to ask for none.
fn leaves_animations_open(options: &Options, given: &[File]) -> bool {
    let mut named =
        laid_over(options).map(Format::from_name).chain(given.iter().map(|it| it.format));
    !named.any(moves_joints) && options.get(LAID_OVER).is_none_or(|list| !list.is_empty())
}

fn to_glb(model: ModelContent, options: &Options) -> Result<Vec<u8>> {
    let metres_per_unit = match model.family {
        Family::J3d(_) | Family::Stage => 0.01,
        // The game names no scale. At this one a kbot is about 4 m tall.
        Family::Ta(_) | Family::Map(_) => 0.125,
        Family::Oogl => 1.0,
    };
    glb::export(model.scene, options, metres_per_unit).map_err(|error| scene_error(&error))
}
