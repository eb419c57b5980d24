//! Where a file that is added or replaced is filed among the changes.

use std::rc::Rc;

use hexcavate_core::{Compression, Format, Result, Source, Span};
use hexcavate_vfs::{Change, Contents, Entry, join, numbered};

use super::refusal;
use crate::Explorer;

/// A fingerprint reads no more of a file than this.
const HASHED: u64 = 32 << 20;

pub struct Spot {
    pub source: usize,
    pub key: String,
    /// Its name, where a file that was renamed still has the key that goes with that.
    pub name: Option<String>,
    /// What is there now.
    pub found: Option<Entry>,
    /// That of the file which the source has there.
    pub compression: Option<Compression>,
}

impl Spot {
    pub async fn of(entry: Entry) -> Self {
        let stream = entry.original().await.and_then(|it| Format::detect(entry.name(), &*it));
        let compression = stream.ok().and_then(Compression::of);
        let (source, key) = (entry.source(), entry.key().to_owned());
        Self { source, key, name: None, found: Some(entry), compression }
    }

    pub fn check_is_for_a_file(&self) -> Result<()> {
        match self.found.as_ref().filter(|it| it.is_folder()) {
            Some(folder) => {
                Err(folder.blame(refusal("this is a folder, which no file can replace")))
            }
            None => Ok(()),
        }
    }

    /// The change that puts a file there, or with no bytes a folder.
    pub fn holding(&self, bytes: Option<Rc<dyn Source>>) -> Change {
        let compression = self.compression;
        let contents = bytes.map(|bytes| Contents { bytes, compression, format: None });
        let name = self.name.clone().or_else(|| self.found.as_ref()?.change()?.name);
        Change { name, is_removed: false, contents }
    }
}

impl Explorer {
    /// For `path` beneath `top`, through any archives. With `is_merged`, a game's folder is taken as
    /// the game sees it.
    pub async fn spot(&self, top: Entry, path: &str, is_merged: bool) -> Result<Spot> {
        let (mut entry, mut names) = (top, path.split_terminator('/'));
        while let Some(name) = names.next() {
            let is_refused = |name: &str| matches!(name, "" | "." | "..") || name.contains('\\');
            if names.clone().chain([name]).any(is_refused) {
                return Err(refusal(format!("\"{path}\" cannot be a file's name")));
            }
            if !entry.is_folder() && !entry.open().await?.format.is_archive() {
                return Err(entry.blame(refusal(format!(
                    "this is no folder or archive, so it cannot hold {name}"
                ))));
            }
            let listing = if is_merged { entry.list() } else { entry.list_own() }.await?;
            match listing.find(name) {
                Some(found) => entry = found.entry.clone(),
                None => return self.new_spot(&entry, name, names.collect()).await,
            }
        }
        Ok(Spot::of(entry).await)
    }

    async fn new_spot(&self, folder: &Entry, name: &str, below: Vec<&str>) -> Result<Spot> {
        // A loose file wins over any archive's.
        let layers = folder.layers();
        let folder = layers.iter().find(|it| it.archive().is_none()).unwrap_or(&layers[0]);
        let (source, changes) = (folder.source(), self.tree.changes());
        let key_of = |name: &str| join(folder.key(), name);
        let removed =
            folder.removed().into_iter().find(|it| it.to_lowercase() == name.to_lowercase());
        if removed.is_some() || changes.get(source, &key_of(name)).is_some() {
            if !below.is_empty() {
                let cause = format!("its {name} is removed or renamed; revert that first");
                return Err(folder.blame(refusal(cause)));
            }
            let listing = folder.list_own().await?;
            let is_free = |own: &String| {
                listing.find(own).is_none() && changes.get(source, &key_of(own)).is_none()
            };
            let own = (2..).map(|copy| numbered(name, copy)).find(is_free).unwrap_or_default();
            let (key, name) = (key_of(&own), Some(name.to_owned()));
            return Ok(Spot { source, key, name, found: None, compression: None });
        }
        let key = join(&key_of(name), &below.join("/"));
        Ok(Spot { source, key, name: None, found: None, compression: None })
    }

    /// A short text that tells what a source has at `key` from what another of its name has.
    pub async fn fingerprint(&self, source: usize, key: &str) -> Result<String> {
        let way = self.tree.way_by_key(source, key).await?;
        let is_replaced =
            |it: &Entry| it.key() != key && it.change().is_some_and(|it| it.contents.is_some());
        Ok(match way.last().filter(|it| it.key() == key && !it.is_added()) {
            // What lies in a replaced archive does not depend on the source.
            _ if way.iter().any(is_replaced) => String::new(),
            None => "absent".into(),
            Some(entry) if entry.is_folder() => "folder".into(),
            Some(entry) => {
                let bytes = entry.original().await?;
                let crc = crc32fast::hash(&bytes.read(Span::new(0, HASHED))?);
                format!("{}-{crc:08x}", bytes.size())
            }
        })
    }
}
