//! What the user has changed, laid over the sources. Those are never written.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use hexcavate_core::{Compression, Format, Source};

use crate::entry::{Entry, Kind, Place};
use crate::listing::Listing;

/// Where nothing is stored, it adds a file, or with no contents a folder.
#[derive(Clone, Default)]
pub struct Change {
    pub name: Option<String>,
    pub is_removed: bool,
    pub contents: Option<Contents>,
}

#[derive(Clone)]
pub struct Contents {
    pub bytes: Rc<dyn Source>,
    /// What the file is saved under, unless its bytes are compressed already.
    pub compression: Option<Compression>,
    /// An edit keeps the format, so that a spoilt signature is a fault and not another kind of file.
    pub format: Option<Format>,
}

/// Each is filed under its source and its [key](Entry::key).
#[derive(Default)]
pub struct Changes {
    all: RefCell<BTreeMap<(usize, String), Change>>,
    /// A listing holds while this stays the same.
    pub(crate) generation: Cell<u64>,
}

impl Changes {
    /// `None` reverts it. Entries that were found before may be stale afterwards.
    pub fn set(&self, source: usize, key: &str, change: Option<Change>) {
        self.set_in_place(source, key, change);
        self.generation.set(self.generation.get() + 1);
    }

    /// For the contents of a file that is there and is no archive, which alter no listing.
    pub fn set_in_place(&self, source: usize, key: &str, change: Option<Change>) {
        let (mut all, key) = (self.all.borrow_mut(), (source, key.to_owned()));
        match change {
            Some(change) => all.insert(key, change),
            None => all.remove(&key),
        };
    }

    pub fn get(&self, source: usize, key: &str) -> Option<Change> {
        self.all.borrow().get(&(source, key.to_owned())).cloned()
    }

    /// Those beneath `key`, by the rest of their own.
    pub fn inside(&self, source: usize, key: &str) -> Vec<(String, Change)> {
        let start = if key.is_empty() { String::new() } else { format!("{key}/") };
        let all = self.all.borrow();
        let own = all.range((source, start.clone())..).map_while(|((of, key), change)| {
            Some((key.strip_prefix(&start).filter(|_| *of == source)?.to_owned(), change.clone()))
        });
        own.collect()
    }
}

impl Entry {
    pub fn change(&self) -> Option<Change> {
        self.changes().get(self.source(), self.key())
    }

    pub fn has_changes_inside(&self) -> bool {
        self.layers().iter().any(|it| !self.changes().inside(it.source(), it.key()).is_empty())
    }

    /// Whether saving it would give other bytes than the source has.
    pub fn is_changed(&self) -> bool {
        self.change().is_some_and(|it| it.contents.is_some()) || self.has_changes_inside()
    }

    /// The stored names of what it held itself, and no longer does.
    pub fn removed(&self) -> Vec<String> {
        let inside = self.changes().inside(self.source(), self.key()).into_iter();
        inside.filter(|(name, it)| it.is_removed && !name.contains('/')).map(|it| it.0).collect()
    }

    /// `place` is that of what it holds.
    #[inline(never)]
    pub(crate) fn with_changes(&self, stored: Listing, place: &Place) -> Listing {
        let mut own = BTreeMap::new();
        for (key, change) in self.changes().inside(self.source(), self.key()) {
            match key.split_once('/') {
                Some((folder, _)) => _ = own.entry(folder.to_owned()).or_insert(Change::default()),
                None => _ = own.insert(key, change),
            }
        }
        let mut entries = Vec::new();
        let mut add = |entry: Entry, change: Change| match change.name {
            _ if change.is_removed => {}
            Some(name) => entries.push(entry.renamed(self, name)),
            None => entries.push(entry),
        };
        for listed in &stored.entries {
            add(listed.entry.clone(), own.remove(listed.entry.name()).unwrap_or_default());
        }
        for (name, change) in own {
            let kind = Kind::Added { is_folder: change.contents.is_none() };
            add(self.child(name, place.clone(), kind), change);
        }
        let mut listing =
            Listing::new(entries.into_iter()).about(stored.archive_kinds, stored.warnings);
        listing.is_on_cd = stored.is_on_cd;
        listing
    }
}
