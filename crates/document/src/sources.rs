//! The sources that are open, and what has been learnt about them.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use hexcavate_core::SortOnKey;
use hexcavate_core::{Error, ErrorKind, Result};
use hexcavate_vfs::{Entry, File, Pending, Tree, join, parent};

use crate::{Files, out_of_line};

/// Makes the code of the family of this name ready to be called; after `.read`, only its parsers.
pub type Fetch = Rc<dyn Fn(&str) -> Pending<'static, ()>>;

type Memos = HashMap<(TypeId, String), Rc<dyn Any>>;

#[derive(Clone)]
pub struct Sources {
    pub tree: Tree,
    memos: Rc<RefCell<Memos>>,
    pub fetch: Fetch,
}

/// An entry, with the path that links give it.
#[derive(Clone)]
pub struct Located {
    pub path: String,
    pub entry: Entry,
}

impl Sources {
    pub fn new(tree: Tree, fetch: Fetch) -> Self {
        Self { tree, memos: Rc::default(), fetch }
    }

    /// Over the same tree, with nothing yet learnt from its files.
    pub fn afresh(&self) -> Self {
        Self::new(self.tree.clone(), self.fetch.clone())
    }

    /// Does work that needs a family's code.
    pub async fn in_family<F: Future>(&self, name: &'static str, work: F) -> Result<F::Output> {
        (self.fetch)(name).await?;
        Ok(out_of_line(work).await)
    }

    /// The one value of its type for `key`, made the first time that it is asked for.
    pub async fn memo<V: Any>(&self, key: &str, make: impl Future<Output = V>) -> Rc<V> {
        let key = (TypeId::of::<V>(), key.to_owned());
        let known = self.memos.borrow().get(&key).cloned();
        if let Some(Ok(value)) = known.map(Rc::downcast) {
            return value;
        }
        let value = Rc::new(make.await);
        self.memos.borrow_mut().insert(key, value.clone());
        value
    }

    pub async fn find(&self, path: &str) -> Result<Entry> {
        self.tree.find(path).await
    }

    pub async fn open(&self, path: &str) -> Result<File> {
        self.find(path).await?.open().await
    }

    /// What `path` leads to, and the folders and archives that it lies in, the nearest first.
    pub async fn locate(&self, path: &str) -> Result<(Located, Vec<Located>)> {
        let mut around: Vec<Located> = Vec::new();
        for step in self.tree.walk(path).await? {
            let path = join(around.last().map_or("", |above| &above.path), step.entry.name());
            around.push(Located { path, entry: step.entry });
        }
        around.reverse();
        Ok((around.remove(0), around))
    }

    /// `path` as the listings spell it.
    pub async fn spelling(&self, path: &str) -> Result<String> {
        Ok(self.locate(path).await?.0.path)
    }

    /// For a link to carry. Each file comes once.
    pub async fn read_whole(&self, mut paths: Vec<String>) -> Result<Files> {
        // As in `web/sources/linked.js`, which has the limits on what is packed.
        let (mut files, mut room) = (Files::new(), 68_u64 << 20);
        paths.sort_on_key(String::clone);
        paths.dedup();
        for path in paths {
            let file = self.open(&path).await?;
            let refusal = || Error::new(ErrorKind::Limit, "this is too large for a link");
            let left = room.checked_sub(file.contents.size());
            room = left.ok_or_else(|| file.entry.blame(refusal()))?;
            files.push((path, file.parse(|bytes| Ok(bytes.to_vec()))?));
        }
        Ok(files)
    }

    /// Looks for `name` in each folder above `path`, the nearest first. With a leading slash, it
    /// counts from the top instead. Gives the path at which it was found.
    pub async fn find_near(&self, path: &str, name: &str) -> Result<(String, File)> {
        let mut folder = if name.starts_with('/') { "" } else { parent(path) };
        loop {
            let candidate = join(folder, name.trim_start_matches('/'));
            if let Ok(entry) = self.find(&candidate).await {
                return Ok((candidate, entry.open().await?));
            }
            if folder.is_empty() {
                let error = Error::new(ErrorKind::NotFound, "it is not near the model");
                return Err(error.in_file(name));
            }
            folder = parent(folder);
        }
    }
}

impl Located {
    pub fn stem(&self) -> &str {
        hexcavate_vfs::stem(self.entry.name())
    }

    pub async fn child(&self, name: &str) -> Option<Self> {
        let entry = self.entry.list().await.ok()?.find(name)?.entry.clone();
        Some(Self { path: join(&self.path, entry.name()), entry })
    }

    pub async fn below(&self, path: &str) -> Option<Self> {
        let mut found = self.clone();
        for name in path.split(['/', '\\']) {
            found = found.child(name).await?;
        }
        Some(found)
    }

    pub async fn children(&self) -> Vec<Self> {
        let listing = self.entry.list().await.unwrap_or_default();
        let locate =
            |entry: &Entry| Self { path: join(&self.path, entry.name()), entry: entry.clone() };
        listing.entries.iter().map(|listed| locate(&listed.entry)).collect()
    }
}
