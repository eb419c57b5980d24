//! Leads a cue sheet to the image beside it, and lets a CD stand in for its folder.

use std::rc::Rc;

use hexcavate_core::{Cue, Error, ErrorKind, Format, Result};

use crate::{Entry, File, Listing};

const IMAGE_SUFFIXES: [&str; 3] = ["bin", "img", "iso"];
/// What is ripped along with an image.
const COMPANION_SUFFIXES: [&str; 7] = ["bin", "wav", "ogg", "mp3", "flac", "sub", "ccd"];

/// In any case.
pub fn has_suffix(name: &str, suffixes: &[&str]) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, own)| suffixes.iter().any(|it| it.eq_ignore_ascii_case(own)))
}

pub(crate) fn is_cue(name: &str) -> bool {
    has_suffix(name, &["cue"])
}

pub(crate) fn is_image_or_cue(name: &str) -> bool {
    is_cue(name) || has_suffix(name, &IMAGE_SUFFIXES)
}

/// The names that a sheet's image may go by. The one in the sheet is often stale.
pub(crate) fn image_names(sheet: &str, cue: &Cue) -> Vec<String> {
    let stem = crate::stem(sheet);
    let namesakes = IMAGE_SUFFIXES.map(|suffix| format!("{stem}.{suffix}"));
    [cue.file.clone()].into_iter().chain(namesakes).collect()
}

/// Tells each cue sheet what lies beside it. Sheets are left out, or they would keep each other alive.
pub(crate) fn link_cue_sheets(listing: &Listing) {
    let mut others = None;
    for sheet in listing.files().filter(|it| is_cue(it.name())) {
        let gather =
            || Rc::new(Listing::new(listing.files().filter(|it| !is_cue(it.name())).cloned()));
        sheet.set_neighbours(others.get_or_insert_with(gather).clone());
    }
}

/// The sheet, and the file that holds its data track.
pub(crate) fn follow(sheet: &File) -> Result<(Cue, Entry)> {
    let cue = sheet.parse(Cue::parse)?;
    let beside = |name: &String| Some(sheet.entry.neighbours()?.find(name)?.entry.clone());
    // At the top of a mount an entry's name is only in its path.
    let names = image_names(crate::file_name(&sheet.entry.full_path()), &cue);
    let Some(image) = names.iter().find_map(beside) else {
        let cause = format!("its image \"{}\" is not beside it; open both together", cue.file);
        return Err(sheet.entry.blame(Error::new(ErrorKind::NotFound, cause)));
    };
    Ok((cue, image))
}

impl Entry {
    /// The CD that is all that this folder holds, as the root of a tree: an image, or a cue sheet
    /// with its tracks.
    pub(crate) async fn lone_cd(&self) -> Option<Self> {
        let listing = self.list_own().await.ok()?;
        let entries = || listing.entries.iter().map(|listed| &listed.entry);
        if entries().any(Self::is_folder) {
            return None;
        }
        let root = match entries().find(|it| is_cue(it.name())) {
            Some(sheet) => {
                let (cue, image) = follow(&sheet.open().await.ok()?).ok()?;
                let belongs = |it: &Self| {
                    [sheet.name(), image.name()].contains(&it.name())
                        || has_suffix(it.name(), &COMPANION_SUFFIXES)
                };
                // The image has the bytes worth seeing, unless only the sheet can find the track.
                let top = if cue.offset == 0 { &image } else { sheet };
                entries().all(belongs).then(|| top.as_root())?
            }
            None => entries().next().filter(|_| listing.entries.len() == 1)?.as_root(),
        };
        let format = root.open().await.ok()?.format;
        (is_cd(format) && root.list_own().await.is_ok()).then_some(root)
    }
}

pub(crate) fn is_cd(format: Format) -> bool {
    matches!(format, Format::Iso9660 | Format::RawCd | Format::Cue)
}
