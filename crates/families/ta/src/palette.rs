//! Finding the game's palette, which mods never include.

use hexcavate_core::ta::{Palette, Pcx};
use hexcavate_core::{Format, Result};
use hexcavate_vfs::Entry;

use crate::around::{Around, listing_of, listings_around, once_each};
use crate::roles::Role;
use hexcavate_document::Notice;

/// The index that the game draws a missing texture in, and its colour in the game's palette.
const MISSING: (usize, [u8; 3]) = (0xd1, [255, 191, 0]);
const PICTURES_POLLED: usize = 15;

pub async fn find(game: &Around, notices: &mut Vec<Notice>) -> Palette {
    let around = &game.entries();
    if let Some(palette) = named("palette", around, notices).await {
        return palette;
    }
    let mut embedded = Vec::new();
    let mut listings = Vec::new();
    let portraits = game.folders(Role::Portraits).await;
    for folder in portraits.iter().chain(game.above.first()).chain(game.above.last()) {
        listings.push(listing_of(&folder.entry, None).await);
    }
    let pictures = listings.iter().flat_map(|listing| listing.files_of(Format::Pcx));
    for picture in once_each(pictures).take(PICTURES_POLLED) {
        embedded.extend(read(picture).await.ok().flatten());
    }
    if embedded.is_empty() {
        let text = "No palette was found, so colours are shown in neutral greys. \
                    Add the game's folder as a source to see them.";
        notices.push(Notice::warning(text));
        return neutral();
    }
    let text = "There is no palettes/palette.pal, so the palette is taken from the unit pictures.";
    notices.push(Notice::note(text));
    vote(&embedded)
}

/// `palettes/<stem>.pal`, or else the `.pcx`.
pub async fn named(stem: &str, around: &[Entry], notices: &mut Vec<Notice>) -> Option<Palette> {
    let listings = listings_around(around, "palettes").await;
    for name in ["pal", "pcx"].map(|suffix| format!("{stem}.{suffix}")) {
        let files = listings.iter().filter_map(|listing| Some(&listing.find(&name)?.entry));
        for file in once_each(files) {
            match read(file).await {
                Ok(Some(palette)) => return Some(palette),
                Ok(None) => {}
                Err(error) => notices.push(Notice::skipped(error)),
            }
        }
    }
    None
}

pub async fn read(entry: &Entry) -> Result<Option<Palette>> {
    let file = entry.open().await?;
    match file.format {
        Format::Pcx => Ok(file.parse(Pcx::parse)?.palette),
        Format::Empty => Ok(None),
        _ => file.parse(Palette::parse).map(Some),
    }
}

/// Paint programs altered a few entries in many portraits, so each entry goes by the majority.
fn vote(palettes: &[Palette]) -> Palette {
    Palette::new(std::array::from_fn(|index| {
        let colours = || palettes.iter().map(|palette| palette.colours[index]);
        let support = |colour: &[u8; 3]| colours().filter(|other| other == colour).count();
        colours().rev().max_by_key(support).unwrap_or_default()
    }))
}

/// The game's palette is made of ramps of 16 from light to dark, so greys laid out the same way
/// keep a texture's detail.
pub fn neutral() -> Palette {
    Palette::new(std::array::from_fn(|index| match index {
        0 => [0; 3],
        255 => [255; 3],
        _ if index == MISSING.0 => MISSING.1,
        _ => [225 - 13 * (index % 16) as u8; 3],
    }))
}
