//! Loading J3D files, with the animations and material sets that lie around them.

mod neighbours;
mod pairing;

use hexcavate_core::gx::Texture;
use hexcavate_core::j3d::{Animation, MaterialSet, Model, Track};
use hexcavate_core::{Error, ErrorKind, Format, Pixels, Result};
use hexcavate_scene::j3d::{Replacement, Source, borrow_textures, expose};
use hexcavate_scene::{Options, viewer};
use hexcavate_vfs::File;

pub(crate) use neighbours::Cache;
pub(crate) use pairing::{Fit, Offer};

use crate::asset::{Family, Gallery, ModelContent, Picture, Sequence};
use crate::info::{MaterialSetInfo, ModelInfo};
use crate::{Asset, Content, Explorer, Level, Notice, scene_error};

/// The option that lists what is laid over a model, and what separates its paths.
pub(crate) const LAID_OVER: &str = "anim";
pub(crate) const SEPARATOR: &str = "|";

const ANIMATIONS: [Format; 7] =
    [Format::Bck, Format::Bca, Format::Btk, Format::Brk, Format::Bpk, Format::Btp, Format::Bva];

pub(crate) fn is_animation(format: Format) -> bool {
    ANIMATIONS.contains(&format)
}

pub(crate) fn moves_joints(format: Format) -> bool {
    matches!(format, Format::Bck | Format::Bca)
}

pub(crate) fn laid_over(options: &Options) -> impl Iterator<Item = &str> {
    let names = options.get(LAID_OVER).into_iter().flat_map(|list| list.split(SEPARATOR));
    names.filter(|name| !name.is_empty())
}

/// In all the animations of one model. Tracks can share their keys, and files their bytes.
const MOST_KEYS: usize = 10_000_000;

/// Animations, and at most one material set.
#[derive(Default)]
struct Overlays {
    animations: Vec<(String, Animation)>,
    set: Option<(String, MaterialSet, Vec<u8>)>,
    keys: usize,
    /// What the parsers left out.
    warnings: Vec<String>,
}

impl Overlays {
    fn add(&mut self, path: String, file: &File) -> Result<()> {
        let warnings = if file.format == Format::Bmt {
            let (set, bytes) =
                file.parse(|bytes| Ok((MaterialSet::parse(bytes)?, bytes.to_vec())))?;
            let warnings = set.warnings.clone();
            self.set = Some((path, set, bytes));
            warnings
        } else if is_animation(file.format) || file.format == Format::J3dAnimation {
            let mut animation = file.parse(Animation::parse)?;
            self.keys += key_count(&animation);
            let warnings = std::mem::take(&mut animation.warnings);
            self.animations.push((file.entry.name().to_owned(), animation));
            warnings
        } else {
            let cause = "this is not a J3D animation or material set";
            return Err(file.entry.blame(Error::new(ErrorKind::Unsupported, cause)));
        };
        let name = file.entry.full_path();
        self.warnings.extend(warnings.iter().map(|warning| format!("{name} {warning}")));
        Ok(())
    }

    fn check_size(&self) -> Result<()> {
        if self.keys > MOST_KEYS {
            let cause =
                format!("its animations are over the limit of {MOST_KEYS} keys; name fewer");
            return Err(Error::new(ErrorKind::Limit, cause));
        }
        Ok(())
    }
}

fn key_count(animation: &Animation) -> usize {
    let joints = animation.joints.iter().chain(animation.tex_matrices.iter().map(|it| &it.parts));
    let tracks = (joints.flat_map(|joint| &joint.tracks))
        .chain(animation.colours.iter().flat_map(|colour| &colour.tracks))
        .chain(animation.textures.iter().map(|texture| &texture.track))
        .chain(&animation.visibility);
    tracks.map(Track::key_count).sum()
}

impl Explorer {
    /// What the options name may be lacking, as it is for the reader of a link. `given` may not.
    pub(crate) async fn load_j3d(
        &self,
        path: &str,
        file: &File,
        options: &Options,
        given: &[File],
    ) -> Result<Asset> {
        let bytes = file.contents.read_all()?;
        let model = Model::parse(&bytes)?;
        let mut notices: Vec<_> = model.warnings.iter().map(Notice::from).collect();
        let mut overlays = Overlays::default();
        for file in given {
            overlays.add(file.entry.full_path(), file)?;
            overlays.check_size()?;
        }
        let is_open = !options.contains_key(LAID_OVER) && overlays.set.is_none();
        let own_set = if is_open { self.own_material_set(path).await? } else { None };
        for name in laid_over(options).chain(own_set.as_deref()) {
            let outcome =
                self.find_near(path, name).await.and_then(|(path, file)| overlays.add(path, &file));
            notices.extend(outcome.err().map(|error| Notice::omission(&error)));
            overlays.check_size()?;
        }
        notices.extend(overlays.warnings.iter().map(|text| Notice::new(Level::Warning, text)));
        let replacement =
            overlays.set.as_ref().map(|(path, set, bytes)| Replacement { set, bytes, path });
        let source =
            Source { replacement, animations: &overlays.animations, ..Source::new(&model, &bytes) };
        let mut imported =
            hexcavate_scene::j3d::import(source).map_err(|error| scene_error(&error))?;
        if model.textures.iter().any(|texture| texture.is_placeholder) {
            let shared = self.shared_textures(path).await;
            let own = &mut imported.scene.models[0];
            imported.warnings.extend(borrow_textures(own, &model, |name| shared.find(name)));
        }
        expose(&mut imported.scene.models[0]);
        notices.extend(imported.warnings.iter().map(|text| Notice::new(Level::Warning, text)));

        let mut positions: Vec<_> =
            model.shapes.iter().flat_map(|it| &it.position_offsets).collect();
        positions.sort_unstable();
        positions.dedup();
        let faces = model.shapes.iter().map(|shape| shape.triangle_count()).sum();
        let names = model.textures.iter().map(|texture| texture.name.clone()).collect();
        let mut info = ModelInfo::new(&imported.scene, positions.len(), faces, names);
        (info.materials, info.shapes) = (model.materials.len(), Some(model.shapes.len()));

        // These models have no anchors, and no faces that the game skips.
        let common =
            viewer::controls().into_iter().filter(|it| !["anchors", "undrawn"].contains(&&*it.key));
        let content = Content::Model(ModelContent {
            scene: imported.scene,
            controls: common.chain(hexcavate_scene::j3d::controls()).collect(),
            family: Family::J3d(Box::new(model)),
        });
        let mut asset = Asset { notices, ..Asset::new(file, content) };
        asset.info.model = Some(info);
        Ok(asset)
    }
}

pub(crate) fn load_animation(file: &File) -> Result<Asset> {
    let animation = file.parse(Animation::parse)?;
    let mut asset = Asset::new(file, Content::Bytes);
    asset.notices.extend(animation.warnings.iter().map(Notice::from));
    asset.info.duration = Some(animation.duration);
    Ok(asset)
}

pub(crate) fn load_texture(file: &File) -> Result<Asset> {
    let texture = file.parse(Texture::parse_bti)?;
    let levels = (0..texture.levels).map(|level| {
        let name = if level == 0 { file.entry.name().to_owned() } else { format!("level {level}") };
        (name, texture.clone(), level)
    });
    let mut asset = gallery(file, levels.collect())?;
    (asset.info.width, asset.info.height) = (Some(texture.width), Some(texture.height));
    asset.info.texture_format = Some(texture.format_name());
    asset.notices.extend(texture.warnings.iter().map(Notice::from));
    Ok(asset)
}

pub(crate) fn load_material_set(file: &File) -> Result<Asset> {
    let set = file.parse(MaterialSet::parse)?;
    let info = MaterialSetInfo {
        materials: set.materials.len(),
        textures: set.textures.len(),
        texture_names: set.textures.iter().map(|texture| texture.name.clone()).collect(),
    };
    let textures = set.textures.into_iter().filter(|texture| texture.levels > 0);
    let mut asset = gallery(file, textures.map(|it| (it.name.clone(), it, 0)).collect())?;
    asset.notices.extend(set.warnings.iter().map(Notice::from));
    asset.info.material_set = Some(info);
    Ok(asset)
}

/// The textures that a model, a material set or a BTI itself stores.
pub(crate) fn stored_textures(format: Format, bytes: &[u8]) -> Result<Vec<Texture>> {
    Ok(match format {
        Format::Bti => vec![Texture::parse_bti(bytes)?],
        Format::Bmt => MaterialSet::parse(bytes)?.textures,
        _ => Model::parse(bytes)?.textures,
    })
}

/// Each picture is one level of a texture, with a name.
fn gallery(file: &File, pictures: Vec<(String, Texture, u8)>) -> Result<Asset> {
    if pictures.is_empty() {
        return Ok(Asset::new(file, Content::Bytes));
    }
    let bytes = file.contents.read_all()?.into_owned();
    let sequences = pictures.iter().map(|(name, texture, level)| Sequence {
        name: name.clone(),
        frames: 1,
        span: texture.level_span(*level),
    });
    let sequences = sequences.collect();
    let decode = Box::new(move |index: usize| {
        let pictures = pictures.get(index).into_iter().map(|(_, texture, level)| {
            let (image, span) = (texture.decode(&bytes, *level)?, texture.level_span(*level));
            let Pixels::Rgba(rgba) = image.pixels else { unreachable!("textures decode to RGBA") };
            Ok(Picture {
                width: image.width,
                height: image.height,
                rgba,
                anchor: [0, 0],
                seconds: 0.0,
                span,
            })
        });
        pictures.collect()
    });
    Ok(Asset::new(file, Content::Pictures(Gallery { sequences, decode })))
}
