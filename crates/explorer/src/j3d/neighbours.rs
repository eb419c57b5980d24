//! Pairing models with animations. No file lists the other, so all that are near are tried.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use hexcavate_core::j3d::{Animation, MaterialSet, Model};
use hexcavate_core::{Error, ErrorKind, Format, Result};
use hexcavate_scene::j3d::{Fit, fit};
use hexcavate_vfs::{Entry, File, join};

use super::{ANIMATIONS, is_animation};
use crate::{Descend, Explorer, Found, Walk};

/// More entries than this are not looked at, so that a model in a vast folder still opens at once.
const MOST_VISITED: usize = 4000;
const MOST_MODELS: usize = 200;

/// What a file near a model holds.
enum Neighbour {
    Animation(Animation),
    /// The names of its materials.
    MaterialSet(Vec<String>),
}

/// The neighbours of the model that was looked at last, by their full paths.
#[derive(Default)]
pub(crate) struct Cache(RefCell<HashMap<String, Option<Rc<Neighbour>>>>);

/// Something that can be laid over a model.
pub(crate) struct Offer {
    /// What [`Explorer::find_near`] finds it by.
    pub(crate) name: String,
    pub(crate) path: String,
    /// `None` for a material set.
    pub(crate) duration: Option<u16>,
    pub(crate) fit: Fit,
}

fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

async fn read_neighbour(entry: &Entry) -> Option<Rc<Neighbour>> {
    let file = entry.open().await.ok()?;
    Some(Rc::new(if file.format == Format::Bmt {
        let materials = file.parse(MaterialSet::parse).ok()?.materials;
        Neighbour::MaterialSet(materials.into_iter().map(|material| material.name).collect())
    } else {
        Neighbour::Animation(file.parse(Animation::parse).ok()?)
    }))
}

/// In order of name.
async fn files_right_in(folder: &Entry, formats: &[Format]) -> Vec<Entry> {
    let listing = folder.list().await.unwrap_or_default();
    let files = formats.iter().flat_map(|&format| listing.files_of(format));
    let mut files: Vec<_> = files.take(MOST_VISITED).cloned().collect();
    files.sort_by_cached_key(|file| file.name().to_lowercase());
    files
}

impl Explorer {
    /// Looks for `name` in each folder above `path`, the nearest first. With a leading slash, it
    /// counts from the top instead. Gives the path at which it was found.
    pub async fn find_near(&self, path: &str, name: &str) -> Result<(String, File)> {
        let mut folder = if name.starts_with('/') { "" } else { parent(path) };
        loop {
            let candidate = join(folder, name.trim_start_matches('/'));
            if let Ok(entry) = self.find(&candidate).await {
                return Ok((candidate, entry.open().await?));
            }
            if folder.is_empty() {
                return Err(
                    Error::new(ErrorKind::NotFound, "it is not near the model").in_file(name)
                );
            }
            folder = parent(folder);
        }
    }

    /// The files of `formats` in the same archive as `path`, or else in its folder, and those at the top of
    /// the tree, where dropped files are. Each has its name from `path`, and its own path.
    async fn files_near(
        &self,
        path: &str,
        formats: &[Format],
    ) -> Result<Vec<(String, String, Entry)>> {
        let around = self.surroundings(path).await?;
        let mut levels = 0;
        for (level, entry) in around.iter().enumerate() {
            if entry.disc().await.is_some() {
                break;
            }
            // An archive that was unpacked keeps each kind of file in a folder named after it.
            let is_kind_folder = |entry: &Entry| {
                let kind = Format::from_name(&format!(".{}", entry.name().get(..3).unwrap_or("")));
                entry.name().len() <= 4
                    && (is_animation(kind) || matches!(kind, Format::Bmd | Format::Bdl))
            };
            if !entry.is_folder() || level == 1 && is_kind_folder(&around[0]) {
                levels = level;
            }
            if !entry.is_folder() {
                break;
            }
        }
        let Some(scope) = around.get(levels) else { return Ok(Vec::new()) };
        let folder = (0..=levels).fold(path, |path, _| parent(path));
        let mut files = Vec::new();
        if levels > 0 || !scope.is_folder() {
            let mut walk = Walk::inside(scope, Descend::Folders);
            for _ in 0..MOST_VISITED {
                let Some(found) = walk.next().await else { break };
                let is_wanted = |it: &Found| {
                    !it.entry.is_folder() && formats.contains(&Format::from_name(&it.path))
                };
                let found = found.ok().filter(is_wanted);
                files.extend(found.map(|it| (it.path.clone(), join(folder, &it.path), it.entry)));
            }
        } else {
            let own = files_right_in(scope, formats).await.into_iter();
            files.extend(own.map(|it| (it.name().to_owned(), join(folder, it.name()), it)));
        }
        if !folder.is_empty() {
            let top = files_right_in(self.tree.root(), formats).await.into_iter();
            files.extend(top.map(|it| (format!("/{}", it.name()), it.name().to_owned(), it)));
        }
        Ok(files)
    }

    /// The animations and material sets that suit the model at `path`.
    pub(crate) async fn offers_for(&self, path: &str, model: &Model) -> Result<Vec<Offer>> {
        let formats = [&ANIMATIONS[..], &[Format::Bmt]].concat();
        let (mut known, mut kept, mut offers) = (self.j3d.0.take(), HashMap::new(), Vec::new());
        for (name, path, entry) in self.files_near(path, &formats).await? {
            let neighbour = match known.remove(&entry.full_path()) {
                Some(neighbour) => neighbour,
                None => read_neighbour(&entry).await,
            };
            let (duration, fit) = match neighbour.as_deref() {
                Some(Neighbour::Animation(animation)) => {
                    (Some(animation.duration), fit(animation, model))
                }
                Some(Neighbour::MaterialSet(names))
                    if names.is_empty()
                        || model.materials.iter().any(|it| names.contains(&it.name)) =>
                {
                    (None, Fit::Fully)
                }
                _ => (None, Fit::No),
            };
            offers.extend((fit != Fit::No).then_some(Offer { name, path, duration, fit }));
            kept.insert(entry.full_path(), neighbour);
        }
        self.j3d.0.replace(kept);
        Ok(offers)
    }

    /// The paths of the models that the animation at `path` suits.
    pub(crate) async fn models_for(
        &self,
        path: &str,
        animation: &Animation,
    ) -> Result<Vec<String>> {
        let models = self.files_near(path, &[Format::Bmd, Format::Bdl]).await?.into_iter();
        let mut paths = Vec::new();
        for (_, path, entry) in models.take(MOST_MODELS) {
            let model = entry.open().await.and_then(|file| file.parse(Model::parse));
            paths
                .extend(model.is_ok_and(|model| fit(animation, &model) != Fit::No).then_some(path));
        }
        Ok(paths)
    }
}
