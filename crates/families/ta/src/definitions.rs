//! Weapons and features, which the game finds by section name in any file of their folder.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use hexcavate_core::ta::{Section, Tdf};
use hexcavate_core::{Format, Result};
use hexcavate_vfs::Entry;

use super::game::{Game, files_below};
use super::roles::Role;

pub(crate) struct Definition {
    pub path: String,
    pub section: Section,
}

/// By name in lower case.
type Index = HashMap<String, Definition>;

/// Those of each folder that has been read, by its path.
#[derive(Default)]
pub(crate) struct Indexes(RefCell<HashMap<String, Rc<Index>>>);

pub(crate) struct Definitions(Vec<Rc<Index>>);

impl Definitions {
    pub(crate) fn get(&self, name: &str) -> Option<&Definition> {
        self.0.iter().find_map(|index| index.get(&name.to_ascii_lowercase()))
    }
}

pub(crate) async fn read_tdf(entry: &Entry) -> Result<Tdf> {
    entry.open().await?.parse(Tdf::parse)
}

impl Indexes {
    /// Weapons or features. A file that cannot be read defines nothing.
    pub(crate) async fn of(&self, game: &Game, role: Role) -> Definitions {
        let mut indexes = Vec::new();
        for folder in game.folders(role).await {
            if !self.0.borrow().contains_key(&folder.path) {
                let mut index = Index::new();
                for file in files_below(&folder, Format::Tdf).await {
                    for section in
                        read_tdf(&file.entry).await.into_iter().flat_map(|it| it.root.sections)
                    {
                        let path = file.path.clone();
                        index
                            .entry(section.name.to_ascii_lowercase())
                            .or_insert(Definition { path, section });
                    }
                }
                self.0.borrow_mut().insert(folder.path.clone(), Rc::new(index));
            }
            indexes.push(self.0.borrow()[&folder.path].clone());
        }
        Definitions(indexes)
    }
}
