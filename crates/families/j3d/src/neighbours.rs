//! Finding the files that may go with a model or an animation.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use hexcavate_core::j3d::Model;
use hexcavate_core::{Error, ErrorKind, Format, Result};
use hexcavate_vfs::{Entry, File, is_kind_folder, join};

use super::ANIMATIONS;
use super::pairing::{Near, Offer, Pairing, Parts, parent};
use crate::{Descend, Explorer, Walk};

/// Each scope by its path, and whether the folders in it count. Bulk work asks once for each model.
#[derive(Default)]
pub(crate) struct Cache(RefCell<HashMap<(String, bool), Rc<Pairing>>>);

async fn files_in(scope: &Entry, is_deep: bool) -> Vec<(String, Entry)> {
    let formats = [&ANIMATIONS[..], &[Format::Bmt, Format::Bmd, Format::Bdl]].concat();
    let mut walk = Walk::inside(scope, if is_deep { Descend::Folders } else { Descend::Never });
    let mut files = Vec::new();
    while let Some(found) = walk.next().await {
        let wanted = found.ok().filter(|found| {
            !found.entry.is_folder() && formats.contains(&Format::from_name(&found.path))
        });
        files.extend(wanted.map(|found| (found.path, found.entry)));
    }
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

    async fn pairing(&self, folder: &str, is_deep: bool) -> Result<Rc<Pairing>> {
        let key = (folder.to_owned(), is_deep);
        if let Some(known) = self.j3d.0.borrow().get(&key) {
            return Ok(known.clone());
        }
        let files = files_in(&self.find(folder).await?, is_deep).await.into_iter();
        let files = files.map(|(name, entry)| Near { path: join(folder, &name), name, entry });
        let pairing = Rc::new(Pairing::new(files));
        self.j3d.0.borrow_mut().insert(key, pairing.clone());
        Ok(pairing)
    }

    /// The files of the archive that `path` is in, or else of its folder. Also gives the path of
    /// that, and `path` as the listings spell it.
    async fn scope_of(&self, path: &str) -> Result<(Rc<Pairing>, String, String)> {
        let (around, path) = (self.surroundings(path).await?, self.spelling(path).await?);
        let mut levels = 0;
        for (level, entry) in around.iter().enumerate() {
            if entry.disc().await.is_some() {
                break;
            }
            if !entry.is_folder() || level == 1 && is_kind_folder(around[0].name()) {
                levels = level;
            }
            if !entry.is_folder() {
                break;
            }
        }
        let is_deep = levels > 0 || around.first().is_some_and(|scope| !scope.is_folder());
        let folder = (0..=levels).fold(path.as_str(), |path, _| parent(path)).to_owned();
        Ok((self.pairing(&folder, is_deep).await?, folder, path))
    }

    /// The animations and material sets that suit the model at `path`. Those at the top of the
    /// tree count too, since that is where dropped files are.
    pub(crate) async fn offers_for(&self, path: &str, model: &Model) -> Result<Vec<Offer>> {
        let ((scope, folder, path), parts) = (self.scope_of(path).await?, Parts::of(model));
        let mut offers = scope.offers(&path, &parts).await;
        if !folder.is_empty() {
            let top = self.pairing("", false).await?;
            let dropped = top.offers_from_afar(&path, &parts, scope.has_one_model()).await;
            let from_top = |offer: Offer| Offer { name: format!("/{}", offer.name), ..offer };
            offers.extend(dropped.into_iter().map(from_top));
        }
        Ok(offers)
    }

    /// The material set that has the name of the model at `path`, as `find_near` finds it.
    pub(crate) async fn own_material_set(&self, path: &str) -> Result<Option<String>> {
        let (scope, _, path) = self.scope_of(path).await?;
        Ok(scope.material_set_of(&path).map(|set| set.name.clone()))
    }

    /// The paths of the models that the animation at `path` suits.
    pub(crate) async fn models_for(&self, path: &str) -> Result<Vec<String>> {
        let (scope, _, path) = self.scope_of(path).await?;
        Ok(scope.models_for(&path).await)
    }
}
