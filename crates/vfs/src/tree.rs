use std::rc::Rc;

use hexcavate_core::{Error, ErrorKind, Result};

use crate::entry::{Kind, Place};
use crate::{Entry, HostFolder, Listed, game};

/// A folder that the user opened.
#[derive(Clone)]
pub struct Mount {
    /// What the user calls it. It starts the paths in messages.
    pub name: String,
    pub folder: Rc<dyn HostFolder>,
}

/// One or more mounts, laid over each other.
pub struct Tree {
    root: Entry,
}

impl Tree {
    /// A later mount lies over an earlier one, except that a folder with the game's own `.hpi`
    /// files stays beneath those without: a mod wins whichever of the two was opened first.
    pub async fn new(mounts: Vec<Mount>) -> Result<Self> {
        let cache = Rc::default();
        let mut roots = Vec::new();
        for Mount { name, folder } in mounts.into_iter().rev() {
            let place =
                Place { mount: name.into(), cache: Rc::clone(&cache), archive: None, nesting: 0 };
            let root = Entry::new(String::new(), String::new(), place, Kind::HostFolder(folder));
            roots.push((game::is_base_game(&*root.list_own().await?), root));
        }
        if roots.is_empty() {
            return Err(Error::new(ErrorKind::NotFound, "nothing is open"));
        }
        roots.sort_by_key(|&(is_base_game, _)| is_base_game);
        Ok(Self { root: Entry::merged(roots.into_iter().map(|(_, root)| root).collect()) })
    }

    pub fn root(&self) -> &Entry {
        &self.root
    }

    /// Everything on the way to `path`: the root first, and last the entry itself.
    pub async fn walk(&self, path: &str) -> Result<Vec<Listed>> {
        let mut current = Listed { entry: self.root.clone(), hides: Vec::new() };
        let mut way = Vec::new();
        let missing = || {
            Error::new(ErrorKind::NotFound, "no such file or folder")
                .in_file(&join(self.root.mount(), path))
        };
        for name in path.split(['/', '\\']).filter(|name| !matches!(*name, "" | ".")) {
            if name == ".." {
                current = way.pop().ok_or_else(missing)?;
                continue;
            }
            let listing = current.entry.list().await?;
            let found = listing.find(name).ok_or_else(missing)?;
            way.push(std::mem::replace(&mut current, found.clone()));
        }
        way.push(current);
        Ok(way)
    }

    pub async fn find(&self, path: &str) -> Result<Entry> {
        let mut way = self.walk(path).await?;
        Ok(way.swap_remove(way.len() - 1).entry)
    }
}

/// Joins two paths, either of which may be empty.
pub fn join(folder: &str, name: &str) -> String {
    let separator =
        if folder.is_empty() || name.is_empty() || folder.ends_with('/') { "" } else { "/" };
    format!("{folder}{separator}{name}")
}
