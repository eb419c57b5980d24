//! Folders, sorted and handed over a page at a time.

use std::cmp::Reverse;
use std::rc::Rc;

use futures_util::future::join_all;
use hexcavate_core::{Result, SortOnKey};
use hexcavate_engine::kind;
use hexcavate_vfs::{Entry, Listing};

use crate::messages::{Listed, Order, Page};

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
        places.sort_on_key(|&place| {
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
                is_changed: entry.change().is_some() || entry.has_changes_inside(),
            }
        });
        Page { total: self.places.len(), entries: entries.collect() }
    }

    /// Whether the path that was asked for already names `archive`.
    fn is_inside(&self, archive: &str) -> bool {
        format!("{}/", self.path).to_lowercase().starts_with(&format!("{archive}/").to_lowercase())
    }
}
