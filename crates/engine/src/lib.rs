//! Internal to Hexcavate: the verbs that the page and the command line both call.

mod check;
pub mod clues;
pub mod diff;
pub mod edit;
mod export;
mod families;
pub mod fields;
mod info;
pub mod query;
pub mod raw;
pub mod save;
pub mod search;
mod together;

use std::ops::Deref;
use std::rc::Rc;

use hexcavate_core::{Error, ErrorKind, Layer, Result};
use hexcavate_document::{Context, Document, Fetch, Purpose, SourceFacts, Sources, View, ready};
use hexcavate_scene::Options;
use hexcavate_scene::keys::TOGETHER;
use hexcavate_vfs::{File, Mount, Rules, Tree};

pub use check::{Checked, LevelReport, check, check_levels};
pub use export::Exported;
pub use families::{ANIMATORS, FAMILIES, games, keys, kind, packings, support};

/// The format that a level is said to have.
const LEVEL: &str = "stage";

/// The open sources, and every family to read them with.
pub struct Explorer(pub Sources);

impl Deref for Explorer {
    type Target = Sources;

    fn deref(&self) -> &Sources {
        &self.0
    }
}

/// Splits a path on disk into a mount, and a path inside that.
#[cfg(not(target_arch = "wasm32"))]
pub fn locate(path: &std::path::Path) -> Result<(Mount, String)> {
    let landmarks = hexcavate_vfs::disk::Landmarks {
        marks_top: |name, is_folder| games().any(|game| game.marks_top(name, is_folder)),
        is_part: |folder| games().any(|game| game.is_part(folder)),
    };
    hexcavate_vfs::disk::locate(path, &landmarks)
}

impl Explorer {
    /// In a program that has all its code.
    pub async fn mount(mounts: Vec<Mount>) -> Result<Self> {
        Self::mount_fetching(mounts, Rc::new(|_| ready(()))).await
    }

    pub async fn mount_fetching(mounts: Vec<Mount>, fetch: Fetch) -> Result<Self> {
        let (merges, of_format) =
            (games().filter_map(|game| game.precedence()).collect(), fetch.clone());
        let prepare =
            Box::new(move |format| of_format(&[families::find(format).0.name, "read"].join(".")));
        let game_of = |game_code: Option<&str>, path: &str| {
            games().find_map(|game| game.recognises(&SourceFacts { game_code, path }))
        };
        Ok(Self(Sources::new(Tree::new(mounts, Rules { merges, game_of, prepare }).await?, fetch)))
    }

    /// The same sources, with none of the changes.
    pub async fn unchanged(&self) -> Result<Self> {
        Self::mount_fetching(self.tree.mounts().to_vec(), self.fetch.clone()).await
    }

    pub fn context(&self, path: &str, options: &Options, purpose: Purpose) -> Context {
        Context::new(self, path, options, purpose)
    }

    /// What links call the sources, if they are of a known kind.
    pub async fn source_id(&self) -> Result<Option<String>> {
        let disc = self.tree.root().disc().await;
        let mut id = disc.map(|disc| disc.game_code).filter(|code| !code.is_empty());
        for game in games() {
            if id.is_none() {
                id = game.source_id(self).await?.map(String::from);
            }
        }
        Ok(id)
    }

    /// A file or a level, to be drawn just as the options say.
    pub async fn load(&self, path: &str, options: &Options) -> Result<Document> {
        let cx = self.context(path, options, Purpose::Draw);
        match self.load_whole(&cx).await? {
            Some(document) => Ok(document),
            None => self.load_file(&self.open(path).await?, &cx).await,
        }
    }

    /// With whatever it needs from the files around it.
    pub async fn load_file(&self, file: &File, cx: &Context) -> Result<Document> {
        let (family, support) = families::find(file.format);
        let opened =
            cx.in_family(family.name, async { support.handler.open(file, cx).await }).await?;
        opened.map_err(|error| file.entry.blame(error))
    }

    /// The first part of the level at the context's path, if there is one.
    pub async fn open_level(&self, cx: &Context) -> Result<Option<Document>> {
        let entry = self.find(&cx.path).await?;
        if TOGETHER.given(&cx.options).is_some() && entry.list().await.is_ok() {
            return self.in_family("together", self.together(&entry, cx)).await?.map(Some);
        }
        for game in games() {
            if let Some(level) = game.open_level(&entry, cx).await? {
                return Ok(Some(level));
            }
        }
        Ok(None)
    }

    /// A level with all its parts, or else a file. `None` for any other folder.
    pub async fn load_whole(&self, cx: &Context) -> Result<Option<Document>> {
        let Some(mut level) = self.open_level(cx).await? else {
            let entry = self.find(&cx.path).await?;
            return match entry.is_folder() {
                true => Ok(None),
                false => self.load_file(&entry.open().await?, cx).await.map(Some),
            };
        };
        if let (View::Scene(scene), Some(later)) = (&mut level.view, level.later.take()) {
            for index in 0..later.names().len() {
                let (part, notices) = later.part(index).await?;
                scene.append(part);
                level.notices.extend(notices);
            }
        }
        Ok(Some(level))
    }

    /// One layer of a file. A file that is stored as it reads has the same bytes in both.
    pub async fn layer(&self, path: &str, name: &str) -> Result<Layer> {
        let entry = self.find(path).await?;
        let mut layers = match (entry.open().await, entry.packed_layer()) {
            (Ok(file), _) => file.layers(),
            // What cannot be unpacked can still be looked at as it is stored.
            (Err(_), Some(packed)) if name == Layer::STORED => vec![packed],
            (Err(error), _) => return Err(error),
        };
        match layers.iter().position(|layer| layer.name == name) {
            Some(place) => Ok(layers.swap_remove(place)),
            None if name == Layer::STORED => Ok(layers.swap_remove(0)),
            None => {
                let names = layers.iter().map(|layer| layer.name).collect::<Vec<_>>().join(", ");
                let cause = format!("there is no layer \"{name}\", only {names}");
                Err(entry.blame(Error::new(ErrorKind::NotFound, cause)))
            }
        }
    }
}
