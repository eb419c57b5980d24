//! The ways in which the changes that have been made can be saved.

use hexcavate_core::Result;
use hexcavate_document::Loading;
use hexcavate_vfs::{Entry, stem};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Form, name_of, packing_of};
use crate::{Explorer, games, packings};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Offer {
    /// This and the key are of the file or folder that is saved.
    pub source: usize,
    pub key: String,
    pub form: Form,
    pub name: String,
}

impl Offer {
    fn new(top: &Entry, form: Form, name: String) -> Self {
        Self { source: top.source(), key: top.key().into(), form, name }
    }

    /// For the outermost file itself. `None` if it is of a kind that cannot be written.
    pub async fn whole(file: &Entry) -> Option<Self> {
        let (format, name) = (file.open().await.ok().map(|it| it.format), name_of(file));
        let name = match format.filter(|_| file.change().is_none() || file.has_changes_inside()) {
            Some(format) if format.is_disc() => {
                file.disc().await.filter(|disc| !disc.is_wii)?;
                format!("{}.{}", stem(&name), packing_of(format)?.suffix)
            }
            Some(format) if format.is_archive() => packing_of(format).and(Some(name))?,
            _ => name,
        };
        Some(Self::new(file, Form::Whole, name))
    }
}

impl Explorer {
    /// Each outermost file first. `names` are what the user calls the sources.
    pub async fn offers(&self, names: &[String]) -> Result<Vec<Offer>> {
        let (mut wholes, mut shared) = (Vec::new(), Vec::new());
        let id = self.source_id().await?.unwrap_or_default();
        for (root, name) in self.tree.sources().iter().zip(names).filter(|it| it.0.is_changed()) {
            let mut waiting = vec![root.clone()];
            while let Some(entry) = waiting.pop() {
                let own = if entry.key().is_empty() && entry.is_folder() {
                    name.clone()
                } else {
                    name_of(&entry)
                };
                if entry.is_folder() {
                    let flat = packings().find(|it| it.loading == Loading::Disc);
                    if let Some((_, flat)) = entry.disc().await.filter(|it| !it.is_wii).zip(flat) {
                        shared.push(Offer::new(
                            &entry,
                            Form::Whole,
                            format!("{own}.{}", flat.suffix),
                        ));
                    }
                    let listing = entry.list_own().await?;
                    let inside = listing.entries.iter().rev().map(|it| it.entry.clone());
                    waiting.extend(inside.filter(Entry::is_changed));
                } else if let Some(whole) = Offer::whole(&entry).await {
                    wholes.push(whole);
                    let patch = Offer::new(&entry, Form::Patch, format!("{}.bps", stem(&own)));
                    shared.extend((!entry.is_added()).then_some(patch));
                }
            }
            shared.push(Offer::new(root, Form::Zip, format!("{} mod.zip", stem(name))));
            let overlay = games().find_map(|game| game.mod_archive(&id));
            shared.extend(overlay.map(|name| Offer::new(root, Form::Overlay, name.into())));
        }
        Ok([wholes, shared].concat())
    }
}
