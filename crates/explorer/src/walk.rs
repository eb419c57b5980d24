use hexcavate_core::{Error, ErrorKind, Result, limits};
use hexcavate_vfs::{Entry, join};

/// How far a [`Walk`] goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Descend {
    Never,
    /// Into folders as they are shown, with a game's archives merged in.
    Folders,
    /// Into folders as they are stored, for a caller that enters archives itself and so should
    /// not meet their members twice.
    StoredFolders,
}

pub struct Found {
    /// Relative to where the walk began.
    pub path: String,
    pub entry: Entry,
    depth: usize,
}

/// Visits entries in order of name, each folder before what it holds.
pub struct Walk {
    descend: Descend,
    /// The next entry is last.
    ahead: Vec<Found>,
    to_enter: Option<Found>,
    /// What the listings so far had to say about their archives.
    pub warnings: Vec<String>,
}

impl Walk {
    /// Over what a folder or archive holds.
    pub fn inside(entry: &Entry, descend: Descend) -> Self {
        let top = Found { path: String::new(), entry: entry.clone(), depth: 0 };
        Self { descend, ahead: Vec::new(), to_enter: Some(top), warnings: Vec::new() }
    }

    /// Makes the walk go next into `archive`, which it has just given.
    pub fn enter(&mut self, archive: Found) {
        self.to_enter = Some(archive);
    }

    /// The next entry, or why a folder could not be listed; the walk can go on after that.
    pub async fn next(&mut self) -> Option<Result<Found>> {
        if let Some(folder) = self.to_enter.take()
            && let Err(error) = self.list(&folder).await
        {
            return Some(Err(error));
        }
        let found = self.ahead.pop()?;
        if found.entry.is_folder() && self.descend != Descend::Never {
            self.enter(Found { path: found.path.clone(), entry: found.entry.clone(), ..found });
        }
        Some(Ok(found))
    }

    async fn list(&mut self, folder: &Found) -> Result<()> {
        if folder.depth >= limits::DEPTH {
            let cause = format!("folders nest deeper than the limit of {}", limits::DEPTH);
            return Err(folder.entry.blame(Error::new(ErrorKind::Limit, cause)));
        }
        let listing = match self.descend {
            Descend::StoredFolders => folder.entry.list_own().await?,
            _ => folder.entry.list().await?,
        };
        self.warnings.extend(listing.warnings.iter().cloned());
        let mut entries: Vec<_> = listing.entries.iter().map(|listed| &listed.entry).collect();
        entries.sort_by_cached_key(|entry| (entry.name().to_lowercase(), entry.name()));
        self.ahead.extend(entries.into_iter().rev().map(|entry| Found {
            path: join(&folder.path, entry.name()),
            entry: entry.clone(),
            depth: folder.depth + 1,
        }));
        Ok(())
    }
}

pub(crate) async fn count_files(folder: &Entry) -> Result<u64> {
    let (mut walk, mut count) = (Walk::inside(folder, Descend::Folders), 0);
    while let Some(found) = walk.next().await {
        count += u64::from(!found?.entry.is_folder());
    }
    Ok(count)
}
