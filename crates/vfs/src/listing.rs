use std::cell::OnceCell;
use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::rc::Rc;

use hexcavate_core::Format;

use crate::Entry;

/// What a folder holds, in the order of precedence: loose files, then archive by archive.
#[derive(Default)]
pub struct Listing {
    pub entries: Vec<Listed>,
    /// Archives here that could not be mounted, or that the game would pass over.
    pub warnings: Vec<String>,
    /// The formats and versions of the archives that it is, or that are merged into it.
    pub archive_kinds: Vec<(Format, u32)>,
    /// Whether it is of a folder on a CD, into which archives are merged as on a hard disk.
    pub(crate) is_on_cd: bool,
    by_name: HashMap<String, usize>,
    by_folded_name: HashMap<String, usize>,
    /// Bulk work asks about a folder once for each of its files, so a search must not go through it.
    by_format: OnceCell<HashMap<Format, Vec<Entry>>>,
    by_stem: OnceCell<HashMap<String, Vec<Entry>>>,
}

#[derive(Clone)]
pub struct Listed {
    pub entry: Entry,
    /// Other copies of this path, which lost to `entry`.
    pub hides: Vec<Entry>,
}

impl Listing {
    pub(crate) fn new(entries: impl Iterator<Item = Entry>) -> Self {
        Self::indexed(entries.map(|entry| Listed { entry, hides: Vec::new() }).collect())
    }

    fn indexed(entries: Vec<Listed>) -> Self {
        // Of two names that differ only in case, the game finds the last.
        let names = || entries.iter().map(|listed| listed.entry.name()).zip(0..);
        let by_name = names().map(|(name, place)| (name.to_owned(), place)).collect();
        let by_folded_name = names().map(|(name, place)| (name.to_lowercase(), place)).collect();
        Self { entries, by_name, by_folded_name, ..Self::default() }
    }

    pub(crate) fn about(self, archive_kinds: Vec<(Format, u32)>, warnings: Vec<String>) -> Self {
        Self { archive_kinds, warnings, ..self }
    }

    /// Prefers the exact name, and otherwise ignores case.
    pub fn find(&self, name: &str) -> Option<&Listed> {
        let place =
            self.by_name.get(name).or_else(|| self.by_folded_name.get(&name.to_lowercase()));
        place.map(|&place| &self.entries[place])
    }

    pub fn files(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().map(|listed| &listed.entry).filter(|entry| !entry.is_folder())
    }

    /// The files whose names suggest `format`.
    pub fn files_of(&self, format: Format) -> &[Entry] {
        let by_format = self.by_format.get_or_init(|| self.files_by(Format::from_name));
        by_format.get(&format).map_or(&[], Vec::as_slice)
    }

    /// The files whose names differ from this one in case or suffix at most.
    pub fn namesakes(&self, name: &str) -> &[Entry] {
        let key = |name: &str| stem(name).to_ascii_lowercase();
        self.by_stem.get_or_init(|| self.files_by(key)).get(&key(name)).map_or(&[], Vec::as_slice)
    }

    fn files_by<Key: Eq + Hash>(&self, key: impl Fn(&str) -> Key) -> HashMap<Key, Vec<Entry>> {
        let mut groups = HashMap::<_, Vec<_>>::new();
        for file in self.files() {
            groups.entry(key(file.name())).or_default().push(file.clone());
        }
        groups
    }

    /// Lays listings over each other, the first on top. Folders of one name become one folder.
    pub fn merge(layers: &[Rc<Listing>]) -> Self {
        struct Group {
            layer: usize,
            winners: Vec<Entry>,
            hides: Vec<Entry>,
        }
        let mut groups: Vec<Group> = Vec::new();
        let mut by_folded_name = HashMap::new();
        for (layer, listing) in layers.iter().enumerate() {
            for Listed { entry, hides } in &listing.entries {
                match by_folded_name.entry(entry.name().to_lowercase()) {
                    Occupied(mut place) => {
                        let group: &mut Group = &mut groups[*place.get()];
                        if entry.is_folder() && group.winners[0].is_folder() {
                            group.winners.push(entry.clone());
                            continue;
                        }
                        if group.layer != layer {
                            let mut loser = entry.clone();
                            if entry.beats(&group.winners[0]) {
                                std::mem::swap(&mut loser, &mut group.winners[0]);
                            }
                            group.hides.extend([loser].into_iter().chain(hides.iter().cloned()));
                            continue;
                        }
                        // Neighbours that differ only in case both stay.
                        place.insert(groups.len());
                    }
                    Vacant(place) => drop(place.insert(groups.len())),
                }
                groups.push(Group { layer, winners: vec![entry.clone()], hides: hides.clone() });
            }
        }
        let entries = groups
            .into_iter()
            .map(|group| Listed { entry: Entry::merged(group.winners), hides: group.hides });
        let warnings = layers.iter().flat_map(|layer| layer.warnings.iter().cloned()).collect();
        let mut kinds: Vec<_> =
            layers.iter().flat_map(|layer| layer.archive_kinds.clone()).collect();
        kinds.dedup();
        Self::indexed(entries.collect()).about(kinds, warnings)
    }
}

/// A name without its suffix.
pub fn stem(name: &str) -> &str {
    name.rsplit_once('.').map(|it| it.0).filter(|stem| !stem.is_empty()).unwrap_or(name)
}

/// The name of a further copy: `a~2.png` for the second `a.png`.
pub fn numbered(name: &str, copy: u32) -> String {
    let (stem, suffix) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    format!("{stem}~{copy}{suffix}")
}

/// Turns names from a file into distinct path components. Of two equal names the last keeps it,
/// since that is the one that a game finds, and the other gains `~2`.
pub(crate) fn safe_names<'a>(names: impl DoubleEndedIterator<Item = &'a str>) -> Vec<String> {
    let mut taken = HashSet::new();
    let mut copies: HashMap<String, u32> = HashMap::new();
    let mut safe: Vec<_> = names
        .rev()
        .map(|name| {
            let wanted = match name {
                "" | "." => "_".to_owned(),
                ".." => "__".to_owned(),
                _ => name.replace(['/', '\\'], "_"),
            };
            let mut name = wanted.clone();
            while !taken.insert(name.clone()) {
                let copy = copies.entry(wanted.clone()).or_insert(1);
                *copy += 1;
                name = numbered(&wanted, *copy);
            }
            name
        })
        .collect();
    safe.reverse();
    safe
}
