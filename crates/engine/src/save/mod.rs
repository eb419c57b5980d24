//! A mod as a file: an archive or a disc rebuilt with its changes, or the changes by themselves.

mod check;
mod offers;
mod rebuild;
mod share;

use std::rc::Rc;

use hexcavate_core::write::bps;
use hexcavate_core::{Error, ErrorKind, Format, Result, Source};
use hexcavate_document::{Loading, Packing};
use hexcavate_vfs::{Entry, file_name, has_suffix};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Explorer, packings};
pub use offers::Offer;

/// Most members have no date, and the same files should give the same ZIP. This is 2 January 1980,
/// the first day that a ZIP can hold in every time zone.
pub const ZIP_DATE: i64 = 315_662_400;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Form {
    /// The file with its changes, or a folder as an archive.
    Whole,
    /// Only the changed files, in the game's folders.
    Zip,
    /// Only the changed files, in an archive that the game lays over its own.
    Overlay,
    /// A BPS patch from the file as it is stored.
    Patch,
}

pub struct Saved {
    /// A disc's are made as they are read.
    pub bytes: Rc<dyn Source>,
    /// The size of what it takes the place of.
    pub before: Option<u64>,
    pub warnings: Vec<String>,
}

fn refusal(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Unsupported, cause.into())
}

/// How a file of this format is written. Every kind of disc image is written flat.
fn packing_of(format: Format) -> Option<&'static Packing> {
    packings().find(|it| it.format == format || it.loading == Loading::Disc && format.is_disc())
}

/// A disc at the top of its source has its name only in its path.
pub fn name_of(entry: &Entry) -> String {
    file_name(entry.full_path().trim_end_matches('/')).to_owned()
}

/// A file's bytes with its changes, and what the user must know of them.
pub async fn stored(entry: &Entry) -> Result<(Rc<dyn Source>, Vec<String>)> {
    let mut warnings = Vec::new();
    Ok((rebuild::file(entry, &mut warnings).await?, warnings))
}

/// What a patch is made from and applied to: a file as it is stored, or a disc as a flat image.
async fn base(entry: &Entry) -> Result<Rc<dyn Source>> {
    let bytes = entry.original().await?;
    let format = Format::detect(&name_of(entry), &*bytes)?;
    Ok(if format.is_disc() { format.layers(bytes).swap_remove(0).bytes } else { bytes })
}

impl Explorer {
    /// `top` with its changes. In the forms that are archives, `name`'s suffix chooses the kind.
    pub async fn save(&self, top: &Entry, form: Form, name: &str) -> Result<Saved> {
        let mut warnings = Vec::new();
        let mut before = None;
        let bytes: Rc<dyn Source> = match form {
            Form::Whole => {
                before = base(top).await.ok().map(|it| it.size());
                whole(top, name, &mut warnings).await?
            }
            Form::Zip => Rc::new(share::zip(top, name, &mut warnings).await?),
            Form::Overlay => self.overlay(top, name, &mut warnings).await?,
            Form::Patch => {
                let (base, target) = (base(top).await?, rebuild::flat(top, &mut warnings).await?);
                Rc::new(bps::create(&*base, &*target, &mut |_| {}).map_err(|it| top.blame(it))?)
            }
        };
        Ok(Saved { bytes, before, warnings })
    }

    /// `entry` as it is stored, after a BPS patch.
    pub async fn patched(&self, entry: &Entry, patch: &dyn Source) -> Result<Saved> {
        let (base, patch) = (base(entry).await?, patch.read_all()?.into_owned());
        let before = Some(base.size());
        let bytes = bps::apply(base, patch, &mut |_| {}).map_err(|error| entry.blame(error))?;
        let left_out =
            entry.is_changed().then(|| "your own changes are not in the patched file".into());
        Ok(Saved { bytes, before, warnings: left_out.into_iter().collect() })
    }
}

async fn whole(top: &Entry, name: &str, warnings: &mut Vec<String>) -> Result<Rc<dyn Source>> {
    let named = |name: &str, like: Option<Format>| {
        let all = packings().filter(|it| has_suffix(name, &[it.suffix]));
        all.min_by_key(|it| Some(it.format) != like)
    };
    let suffixes = || {
        let mut all: Vec<_> = packings().map(|it| format!(".{}", it.suffix)).collect();
        all.sort();
        all.dedup();
        refusal(format!("an archive's name ends in one of {}", all.join(", "))).in_file(name)
    };
    if top.is_folder() {
        let packing = named(name, None).ok_or_else(suffixes)?;
        return rebuild::archive(top, None, *packing, name, warnings).await;
    }
    let (file, own_name) = (top.open().await?, name_of(top));
    if !file.format.is_archive() {
        if named(name, None).is_some_and(|it| !has_suffix(&own_name, &[it.suffix])) {
            return Err(
                top.blame(refusal("this is no folder, archive or disc, so it cannot be packed"))
            );
        }
        return rebuild::file(top, warnings).await;
    }
    let own = packing_of(file.format);
    let has_own_suffix =
        own_name.rsplit_once('.').is_some_and(|it| has_suffix(name, &[&it.1.to_ascii_lowercase()]));
    let is_own_kind = |wanted: &Packing| {
        let usual = named(&own_name, Some(wanted.format)).and_then(|it| it.compression);
        own.is_some_and(|own| own.format == wanted.format) && usual == wanted.compression
    };
    match named(name, own.map(|it| it.format)) {
        Some(wanted) if is_own_kind(wanted) => rebuild::flat(top, warnings).await,
        Some(wanted) => rebuild::archive(top, Some(&file), *wanted, name, warnings).await,
        None if has_own_suffix && !file.format.is_disc() => rebuild::file(top, warnings).await,
        None => Err(suffixes()),
    }
}
