//! The folders around a file, searched as the game searches its own.

use std::rc::Rc;

use hexcavate_core::{Format, Result, limits};
use hexcavate_vfs::{Entry, join};

use super::roles::Roles;
use crate::Explorer;

/// An entry, with the path that links give it.
#[derive(Clone)]
pub(crate) struct Located {
    pub path: String,
    pub entry: Entry,
}

impl Located {
    pub(crate) fn stem(&self) -> &str {
        hexcavate_vfs::stem(self.entry.name())
    }

    pub(crate) async fn child(&self, name: &str) -> Option<Self> {
        let entry = self.entry.list().await.ok()?.find(name)?.entry.clone();
        Some(Self { path: join(&self.path, entry.name()), entry })
    }

    async fn below(&self, path: &str) -> Option<Self> {
        let mut found = self.clone();
        for name in path.split(['/', '\\']) {
            found = found.child(name).await?;
        }
        Some(found)
    }

    pub(crate) async fn children(&self) -> Vec<Self> {
        let listing = self.entry.list().await.unwrap_or_default();
        let locate =
            |entry: &Entry| Self { path: join(&self.path, entry.name()), entry: entry.clone() };
        listing.entries.iter().map(|listed| locate(&listed.entry)).collect()
    }
}

pub(crate) struct Game {
    /// What was asked about.
    pub here: Located,
    /// The folders and archives that it lies in, the nearest first.
    pub around: Vec<Located>,
    pub roles: Rc<Roles>,
}

impl Explorer {
    pub(crate) async fn game_around(&self, path: &str) -> Result<Game> {
        let mut around: Vec<Located> = Vec::new();
        for step in self.tree.walk(path).await? {
            let path = join(around.last().map_or("", |it| &it.path), step.entry.name());
            around.push(Located { path, entry: step.entry });
        }
        around.reverse();
        Ok(Game { here: around.remove(0), around, roles: self.ta.roles.clone() })
    }
}

impl Game {
    pub(crate) fn entries(&self) -> Vec<Entry> {
        self.around.iter().map(|it| it.entry.clone()).collect()
    }

    /// `folder/name` in any game around, or else `name` alone, which is where it is when dropped.
    pub(crate) async fn find(&self, folder: &str, name: &str) -> Option<Located> {
        let nested = format!("{folder}/{name}");
        let in_games = self.around.iter().map(|top| (top, nested.as_str()));
        let beside =
            self.around.first().into_iter().chain(self.around.last()).map(|top| (top, name));
        for (top, path) in in_games.chain(beside) {
            if let Some(found) = top.below(path).await.filter(|it| !it.entry.is_folder()) {
                return Some(found);
            }
        }
        None
    }
}

/// The files of `format` in a folder and in those inside it.
pub(crate) async fn files_below(folder: &Located, format: Format) -> Vec<Located> {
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
