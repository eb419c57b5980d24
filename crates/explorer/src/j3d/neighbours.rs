//! Pairing models with animations. No file lists the other, so all that are near are tried.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use hexcavate_core::j3d::{Animation, MaterialSet, Model};
use hexcavate_core::{Error, ErrorKind, Format, Result};
use hexcavate_scene::j3d::{Fit, fit};
use hexcavate_vfs::{Entry, File, join};

use super::is_animation;
use crate::{Descend, Explorer, Walk};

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

    /// The files in the same archive as `path`, or else in its folder, and those at the top of
    /// the tree, where dropped files are. Each has its name from `path`, and its own path.
    async fn files_near(&self, path: &str) -> Result<Vec<(String, String, Entry)>> {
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
        let descend =
            if levels > 0 || !scope.is_folder() { Descend::Folders } else { Descend::Never };
        let mut walks = vec![(folder, "", Walk::inside(scope, descend))];
        if !folder.is_empty() {
            walks.push(("", "/", Walk::inside(self.tree.root(), Descend::Never)));
        }
        let mut files = Vec::new();
        for (folder, prefix, mut walk) in walks {
            for _ in 0..MOST_VISITED {
                let Some(found) = walk.next().await else { break };
                if let Some(found) = found.ok().filter(|found| !found.entry.is_folder()) {
                    files.push((
                        format!("{prefix}{}", found.path),
                        join(folder, &found.path),
                        found.entry,
                    ));
                }
            }
        }
        Ok(files)
    }

    /// The animations and material sets that suit the model at `path`.
    pub(crate) async fn offers_for(&self, path: &str, model: &Model) -> Result<Vec<Offer>> {
        let (mut known, mut kept, mut offers) = (self.j3d.0.take(), HashMap::new(), Vec::new());
        for (name, path, entry) in self.files_near(path).await? {
            let format = Format::from_name(&name);
            if !is_animation(format) && format != Format::Bmt {
                continue;
            }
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
        let files = self.files_near(path).await?.into_iter();
        let models =
            files.filter(|(name, ..)| matches!(Format::from_name(name), Format::Bmd | Format::Bdl));
        let mut paths = Vec::new();
        for (_, path, entry) in models.take(MOST_MODELS) {
            let model = entry.open().await.and_then(|file| file.parse(Model::parse));
            paths
                .extend(model.is_ok_and(|model| fit(animation, &model) != Fit::No).then_some(path));
        }
        Ok(paths)
    }
}
