//! Finding the files that may go with a model or an animation.

use std::rc::Rc;

use hexcavate_core::j3d::Model;
use hexcavate_core::{Format, Result};
use hexcavate_document::{Descend, Located, Sources, Walk};
use hexcavate_vfs::{Entry, join, parent};

use crate::ANIMATIONS;
use crate::detect::is_kind_folder;
use crate::pairing::{Near, Offer, Pairing, Parts};

async fn files_in(scope: &Entry, is_deep: bool) -> Vec<(String, Entry)> {
    let formats = [&ANIMATIONS[..], &[Format::Bmt, Format::Bls, Format::Bmd, Format::Bdl]].concat();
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

/// Bulk work asks once for each model. `is_deep` says whether the folders in it count.
async fn pairing(sources: &Sources, folder: &str, is_deep: bool) -> Result<Rc<Pairing>> {
    let scope = sources.find(folder).await?;
    let make = async {
        let files = files_in(&scope, is_deep).await.into_iter();
        Pairing::new(files.map(|(name, entry)| Near { path: join(folder, &name), name, entry }))
    };
    Ok(sources.memo(&format!("{is_deep} {folder}"), make).await)
}

/// The files of the archive that `path` is in, or else of its folder. Also gives the path of
/// that, and `path` as the listings spell it.
async fn scope_of(sources: &Sources, path: &str) -> Result<(Rc<Pairing>, String, String)> {
    let (Located { path, .. }, around) = sources.locate(path).await?;
    let mut levels = 0;
    for (level, Located { entry, .. }) in around.iter().enumerate() {
        if entry.disc().await.is_some() {
            break;
        }
        if !entry.is_folder() || level == 1 && is_kind_folder(around[0].entry.name()) {
            levels = level;
        }
        if !entry.is_folder() {
            break;
        }
    }
    let is_deep = levels > 0 || around.first().is_some_and(|scope| !scope.entry.is_folder());
    let folder = (0..=levels).fold(path.as_str(), |path, _| parent(path)).to_owned();
    Ok((pairing(sources, &folder, is_deep).await?, folder, path))
}

/// The animations and material sets that suit the model at `path`. Those at the top of the
/// tree count too, since that is where dropped files are.
pub(crate) async fn offers_for(sources: &Sources, path: &str, model: &Model) -> Result<Vec<Offer>> {
    let ((scope, folder, path), parts) = (scope_of(sources, path).await?, Parts::of(model));
    let mut offers = scope.offers(&path, &parts).await;
    if !folder.is_empty() {
        let top = pairing(sources, "", false).await?;
        let dropped = top.offers_from_afar(&path, &parts, scope.has_one_model()).await;
        let from_top = |offer: Offer| Offer { name: format!("/{}", offer.name), ..offer };
        offers.extend(dropped.into_iter().map(from_top));
    }
    Ok(offers)
}

/// The material set that has the name of the model at `path`, as `find_near` finds it.
pub(crate) async fn own_material_set(sources: &Sources, path: &str) -> Result<Option<String>> {
    let (scope, _, path) = scope_of(sources, path).await?;
    Ok(scope.material_set_of(&path).map(|set| set.name.clone()))
}

/// The blend shapes that suit the model at `path` best, as `find_near` finds them.
pub(crate) async fn own_blend_shapes(
    sources: &Sources,
    path: &str,
    model: &Model,
) -> Result<Option<String>> {
    let offers = offers_for(sources, path, model).await?.into_iter();
    let offers = offers.filter(|offer| Format::from_name(&offer.name) == Format::Bls);
    Ok(offers.min_by_key(|offer| !offer.is_namesake).map(|offer| offer.name))
}

/// The paths of the models that the animation at `path` suits.
pub(crate) async fn models_for(sources: &Sources, path: &str) -> Result<Vec<String>> {
    let (scope, _, path) = scope_of(sources, path).await?;
    Ok(scope.models_for(&path).await)
}
