//! The folders around a file, searched as the game searches its own.

use std::collections::HashSet;
use std::rc::Rc;

use hexcavate_core::{Format, Result, limits};
use hexcavate_document::{Context, Located, Sources};
use hexcavate_vfs::{Entry, File, Listing};

/// A file or folder, with the game that it is in.
pub struct Around {
    pub here: Located,
    /// The folders and archives that it lies in, the nearest first.
    pub above: Vec<Located>,
    pub sources: Sources,
}

impl Around {
    pub async fn path(sources: &Sources, path: &str) -> Result<Self> {
        let (here, above) = sources.locate(path).await?;
        Ok(Self { here, above, sources: sources.clone() })
    }

    /// The path of a copy that is hidden leads to the one that hides it, in the same game.
    pub async fn file(file: &File, cx: &Context) -> Result<Self> {
        let mut game = Self::path(cx, &cx.path).await?;
        game.here.entry = file.entry.clone();
        Ok(game)
    }

    /// The file that has the same name as the one at hand, but for `suffix`.
    pub async fn namesake(&self, folder: &str, suffix: &str) -> Option<Located> {
        let name = format!("{}.{suffix}", self.here.stem());
        match self.above.first()?.child(&name).await {
            None => self.find(folder, &name).await,
            found => found,
        }
    }

    pub fn entries(&self) -> Vec<Entry> {
        self.above.iter().map(|it| it.entry.clone()).collect()
    }

    /// `folder/name` in any game around, or else `name` alone, which is where it is when dropped.
    pub async fn find(&self, folder: &str, name: &str) -> Option<Located> {
        let nested = format!("{folder}/{name}");
        let in_games = self.above.iter().map(|top| (top, nested.as_str()));
        let beside = self.above.first().into_iter().chain(self.above.last()).map(|top| (top, name));
        for (top, path) in in_games.chain(beside) {
            if let Some(found) = top.below(path).await.filter(|it| !it.entry.is_folder()) {
                return Some(found);
            }
        }
        None
    }
}

/// The files of `format` in a folder and in those inside it.
pub async fn files_below(folder: &Located, format: Format) -> Vec<Located> {
    let (mut files, mut waiting) =
        (Vec::new(), std::collections::VecDeque::from([(folder.clone(), 0)]));
    while let Some((folder, depth)) = waiting.pop_front() {
        for child in folder.children().await {
            match child.entry.is_folder() {
                true if depth < limits::NESTING => waiting.push_back((child, depth + 1)),
                false if Format::from_name(child.entry.name()) == format => files.push(child),
                _ => {}
            }
        }
    }
    files
}

/// What `folder` holds, or its sub-folder of that name. Empty if that cannot be listed.
pub async fn listing_of(folder: &Entry, sub_folder: Option<&str>) -> Rc<Listing> {
    let listing = async {
        let listing = folder.list().await.ok()?;
        match sub_folder {
            Some(name) => listing.find(name)?.entry.list().await.ok(),
            None => Some(listing),
        }
    };
    listing.await.unwrap_or_default()
}

/// That sub-folder of every game folder around a file, and lastly the file's own folder and the top
/// of the tree, which is where files are when dropped with it or laid over it.
pub async fn listings_around(around: &[Entry], sub_folder: &str) -> Vec<Rc<Listing>> {
    let mut listings = Vec::new();
    for folder in around {
        listings.push(listing_of(folder, Some(sub_folder)).await);
    }
    for folder in around.first().into_iter().chain(around.last()) {
        listings.push(listing_of(folder, None).await);
    }
    listings
}

/// An archive's file is also its game's, so listings can give one twice.
pub fn once_each<'a>(files: impl Iterator<Item = &'a Entry>) -> impl Iterator<Item = &'a Entry> {
    let mut seen = HashSet::new();
    files.filter(move |file| seen.insert(file.full_path()))
}
