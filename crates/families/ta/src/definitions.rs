//! Weapons and features, which the game finds by section name in any file of their folder.

use std::collections::HashMap;
use std::rc::Rc;

use hexcavate_core::ta::{Section, Tdf};
use hexcavate_core::{Format, Result};
use hexcavate_document::Located;
use hexcavate_vfs::Entry;

use crate::around::{Around, files_below};
use crate::roles::Role;

pub struct Definition {
    pub path: String,
    pub section: Section,
}

/// By name in lower case.
type Index = HashMap<String, Definition>;

pub struct Definitions(Vec<Rc<Index>>);

impl Definitions {
    pub fn get(&self, name: &str) -> Option<&Definition> {
        self.0.iter().find_map(|index| index.get(&name.to_ascii_lowercase()))
    }
}

pub async fn read_tdf(entry: &Entry) -> Result<Tdf> {
    entry.open().await?.parse(Tdf::parse)
}

/// A file that cannot be read defines nothing.
async fn index(folder: &Located) -> Index {
    let mut index = Index::new();
    for Located { path, entry } in files_below(folder, Format::Tdf).await {
        for section in read_tdf(&entry).await.into_iter().flat_map(|tdf| tdf.root.sections) {
            let name = section.name.to_ascii_lowercase();
            index.entry(name).or_insert(Definition { path: path.clone(), section });
        }
    }
    index
}

impl Around {
    /// Of weapons or features.
    pub async fn definitions(&self, role: Role) -> Definitions {
        let mut indexes = Vec::new();
        for folder in self.folders(role).await {
            indexes.push(self.sources.memo(&folder.path, index(&folder)).await);
        }
        Definitions(indexes)
    }
}
