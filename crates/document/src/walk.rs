use hexcavate_core::{Error, ErrorKind, Result, SortOnKey, limits};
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
    /// As `StoredFolders`, and into each archive after giving it.
    Archives,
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
    /// The depth of what the outermost archive holds, and how many more files may lie beneath it.
    /// Entries may share their bytes, so a few small archives inside each other can hold billions.
    allowance: Option<(usize, u64)>,
    /// What the listings so far had to say about their archives.
    pub warnings: Vec<String>,
}

impl Walk {
    /// Over what a folder or archive holds.
    pub fn inside(entry: &Entry, descend: Descend) -> Self {
        let top = Found { path: String::new(), entry: entry.clone(), depth: 0 };
        let (ahead, warnings) = Default::default();
        Self { descend, ahead, to_enter: Some(top), allowance: None, warnings }
    }

    /// Makes the walk go next into `archive`, which it has just given.
    pub fn enter(&mut self, archive: Found) -> Result<()> {
        self.allow(&archive)?;
        self.to_enter = Some(archive);
        Ok(())
    }

    fn allow(&mut self, archive: &Found) -> Result<()> {
        let files = archive.entry.known_size().unwrap_or(0).max(10_000);
        if self.allowance.get_or_insert((archive.depth + 1, files)).1 == 0 {
            let cause = "not entered: nested archives lead to more files than the outermost has \
                bytes, the limit";
            return Err(archive.entry.blame(Error::new(ErrorKind::Limit, cause)));
        }
        Ok(())
    }

    /// The next entry, or why a folder could not be listed; the walk can go on after that.
    pub async fn next(&mut self) -> Option<Result<Found>> {
        if let Some(folder) = self.to_enter.take()
            && let Err(error) = self.list(&folder).await
        {
            return Some(Err(error));
        }
        let found = self.ahead.pop()?;
        self.allowance.take_if(|(depth, _)| found.depth < *depth);
        if let Some((_, files)) = self.allowance.as_mut().filter(|_| !found.entry.is_folder()) {
            *files = files.saturating_sub(1);
        }
        let enters = match self.descend {
            Descend::Never => false,
            _ if found.entry.is_folder() => true,
            Descend::Archives => found.entry.open().await.is_ok_and(|it| it.format.is_archive()),
            _ => false,
        };
        self.to_enter =
            enters.then(|| Found { path: found.path.clone(), entry: found.entry.clone(), ..found });
        Some(Ok(found))
    }

    async fn list(&mut self, folder: &Found) -> Result<()> {
        if folder.depth >= limits::DEPTH {
            let cause = format!("folders nest deeper than the limit of {}", limits::DEPTH);
            return Err(folder.entry.blame(Error::new(ErrorKind::Limit, cause)));
        }
        if !folder.entry.is_folder() {
            self.allow(folder)?;
        }
        let listing = match self.descend {
            Descend::StoredFolders | Descend::Archives => folder.entry.list_own().await?,
            _ => folder.entry.list().await?,
        };
        self.warnings.extend(listing.warnings.iter().cloned());
        let mut entries: Vec<_> = listing.entries.iter().map(|listed| &listed.entry).collect();
        entries.sort_on_key(|entry| (entry.name().to_lowercase(), entry.name()));
        self.ahead.extend(entries.into_iter().rev().map(|entry| Found {
            path: join(&folder.path, entry.name()),
            entry: entry.clone(),
            depth: folder.depth + 1,
        }));
        Ok(())
    }
}

pub async fn count_files(folder: &Entry) -> Result<u64> {
    let (mut walk, mut count) = (Walk::inside(folder, Descend::Folders), 0);
    while let Some(found) = walk.next().await {
        count += u64::from(!found?.entry.is_folder());
    }
    Ok(count)
}
