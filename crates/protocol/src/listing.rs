//! Folders, sorted and handed over a page at a time.

use std::cmp::Reverse;
use std::rc::Rc;

use futures_util::future::join_all;
use hexcavate_core::{Format, Result};
use hexcavate_vfs::{Entry, Game, Listing};

use super::protocol::{Kind, Listed, Order, Page};
use crate::ta::kingdoms::Kingdoms;

pub(super) async fn source_id(root: &Entry) -> Result<Option<String>> {
    if let Some(disc) = root.disc().await.filter(|disc| !disc.game_code.is_empty()) {
        return Ok(Some(disc.game_code));
    }
    let listing = root.list().await?;
    if Kingdoms::around(std::slice::from_ref(root)).await.is_some() {
        return Ok(Some(Game::Kingdoms.id().to_owned()));
    }
    let unpacked = || listing.find("objects3d").map(|_| Game::TotalAnnihilation);
    Ok(listing.game.or_else(unpacked).map(|game| game.id().to_owned()))
}

pub(super) fn kind(entry: &Entry) -> Kind {
    use Format::{Bdl, Bmd, Bmt, Bti, Cob, Gaf, Jpeg, Pal, Pcx, Sct, Tdf, Text, ThreeDo, Tnt};
    match Format::from_name(entry.name()) {
        _ if entry.is_folder() => Kind::Folder,
        format if format.is_archive() => Kind::Archive,
        ThreeDo | Bmd | Bdl | Tnt | Sct => Kind::Model,
        format if format.is_oogl() => Kind::Model,
        Gaf | Pcx | Pal | Bti | Bmt | Jpeg => Kind::Image,
        Cob => Kind::Animation,
        format if crate::j3d::is_animation(format) => Kind::Animation,
        Text | Tdf => Kind::Text,
        _ => Kind::Other,
    }
}

/// Sorts without regard to case, and numbers by their value: `room2` comes before `room10`.
fn natural_key(name: &str) -> String {
    let mut key = String::with_capacity(name.len() + 4);
    let mut rest = name;
    while let Some(first) = rest.chars().next() {
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        if digits == 0 {
            key.extend(first.to_lowercase());
        } else {
            let number = rest[..digits].trim_start_matches('0');
            key.extend(['0', char::from(number.len().min(127) as u8)]);
            key.push_str(number);
        }
        rest = &rest[digits.max(first.len_utf8())..];
    }
    key
}

pub(super) struct Sorted {
    path: String,
    listing: Rc<Listing>,
    places: Vec<usize>,
}

impl Sorted {
    pub(super) async fn new(folder: Entry, path: &str, order: Order) -> Result<Self> {
        let listing = folder.list().await?;
        if order == Order::Size {
            // A file that cannot be opened keeps no size, and sorts last.
            for some in listing.entries.chunks(64) {
                join_all(some.iter().map(|listed| listed.entry.size())).await;
            }
        }
        let mut places: Vec<_> = (0..listing.entries.len()).collect();
        places.sort_by_cached_key(|&place| {
            let entry = &listing.entries[place].entry;
            let suffix = || entry.name().rsplit_once('.').map(|(_, suffix)| suffix.to_lowercase());
            let by_kind =
                (order == Order::Kind && !entry.is_folder()).then(|| (kind(entry), suffix()));
            let by_size = Reverse(entry.known_size().filter(|_| order == Order::Size));
            (!entry.is_folder(), by_kind, by_size, natural_key(entry.name()))
        });
        Ok(Self { path: path.to_owned(), listing, places })
    }

    pub(super) fn page(&self, start: usize, count: usize) -> Page {
        let entries = self.places.iter().skip(start).take(count).map(|&place| {
            let listed = &self.listing.entries[place];
            let entry = &listed.entry;
            let is_merged_in = |archive: &&str| !entry.is_folder() && !self.is_inside(archive);
            Listed {
                name: entry.name().to_owned(),
                kind: kind(entry),
                size: entry.known_size().filter(|_| !entry.is_folder()),
                archive: entry.archive().filter(is_merged_in).map(str::to_owned),
                hides: listed.hides.len(),
            }
        });
        Page { total: self.places.len(), entries: entries.collect() }
    }

    /// Whether the path that was asked for already names `archive`.
    fn is_inside(&self, archive: &str) -> bool {
        format!("{}/", self.path).to_lowercase().starts_with(&format!("{archive}/").to_lowercase())
    }
}
