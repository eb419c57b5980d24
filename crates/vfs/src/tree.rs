use std::rc::Rc;

use hexcavate_core::{Error, ErrorKind, Format, Result, SortOnKey};

use crate::entry::{Kind, Place};
use crate::{Changes, Entry, HostFolder, Listed, Pending, Rules, cue_sheets, disc};

/// A folder that the user opened.
#[derive(Clone)]
pub struct Mount {
    /// What the user calls it. It starts the paths in messages.
    pub name: String,
    pub folder: Rc<dyn HostFolder>,
}

/// As a path's first name, this and a mount's number from 1 lead into that mount alone.
const SOURCE: &str = "source:";

/// One or more mounts, laid over each other.
#[derive(Clone)]
pub struct Tree {
    root: Entry,
    mounts: Rc<[Mount]>,
    /// Each mount's own root, in the order given.
    sources: Vec<Entry>,
    /// The same, from the top one down.
    layers: Vec<Entry>,
    /// See [`HostFolder::has_literal_paths`].
    has_literal_paths: bool,
}

impl Tree {
    /// A later mount lies over an earlier one, except that the game's own folder, packed or
    /// unpacked, stays beneath the others: a mod wins whichever of the two was opened first.
    /// A CD lies beneath them all, since the games look there last.
    pub async fn new(mounts: Vec<Mount>, rules: Rules) -> Result<Self> {
        let has_literal_paths = mounts.iter().any(|mount| mount.folder.has_literal_paths());
        let ((mount, cache, decompressed, game_code), rules) = (Default::default(), Rc::new(rules));
        let shared = Place {
            mount,
            cache,
            decompressed,
            rules,
            changes: Rc::default(),
            game_code,
            archive: None,
            nesting: 0,
            source: 0,
        };
        let mut roots = Vec::new();
        for (source, Mount { name, folder }) in mounts.iter().cloned().enumerate().rev() {
            let is_literal = folder.has_literal_paths();
            let place =
                Place { mount: name.into(), source, game_code: Rc::default(), ..shared.clone() };
            let mut root = Entry::top("", place, Kind::HostFolder(folder));
            if !is_literal && let Some(image) = root.lone_image().await {
                root = image;
            }
            let own = root.list_own().await?;
            let mut depth = 0;
            for rule in &shared.rules.merges {
                depth = rule.depth(&own).await?.max(depth);
            }
            roots.push(((own.is_on_cd, depth), root));
        }
        if roots.is_empty() {
            return Err(Error::new(ErrorKind::NotFound, "nothing is open"));
        }
        let sources = roots.iter().rev().map(|(_, root)| root.clone()).collect();
        roots.sort_on_key(|&(depth, _)| depth);
        let layers: Vec<_> = roots.into_iter().map(|(_, root)| root).collect();
        Ok(Self {
            root: Entry::merged(layers.clone()),
            mounts: mounts.into(),
            sources,
            layers,
            has_literal_paths,
        })
    }

    /// Whether `path` leads through a file other than the one that the first mount has there.
    pub async fn hides_first_mounts(&self, path: &str) -> bool {
        let way = self.walk(path).await.unwrap_or_default();
        let file = way.iter().skip(1).find(|step| !step.entry.is_folder());
        file.is_some_and(|it| it.entry.source() != 0 && it.hides.iter().any(|it| it.source() == 0))
    }

    pub fn put_first_on_top(&mut self) {
        self.layers.sort_on_key(|root| root.source() != 0);
        self.root = Entry::merged(self.layers.clone());
    }

    pub fn root(&self) -> &Entry {
        &self.root
    }

    pub fn mounts(&self) -> &[Mount] {
        &self.mounts
    }

    pub fn changes(&self) -> &Changes {
        self.root.changes()
    }

    /// The top of each mount, in the order given.
    pub fn sources(&self) -> &[Entry] {
        &self.sources
    }

    /// Everything on the way to `path`: the root first, and last the entry itself.
    pub async fn walk(&self, path: &str) -> Result<Vec<Listed>> {
        let (first, rest) = path.split_once('/').unwrap_or((path, ""));
        let number = first.strip_prefix(SOURCE).and_then(|it| it.parse::<usize>().ok());
        if let Some(number) = number.filter(|_| !self.has_literal_paths)
            && self.root.list().await?.find(first).is_none()
        {
            // The reader of a link may have fewer sources than its maker.
            let source = number.checked_sub(1).filter(|&it| it < self.sources.len());
            return self.walk_from(source, rest).await;
        }
        let mut way = self.walk_from(None, path).await;
        // An archive that loses to its namesake still supplies the files that the winner lacks.
        for source in (0..self.sources.len()).rev().filter(|_| self.sources.len() > 1) {
            if way.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound) {
                way = self.walk_from(Some(source), path).await.or(way);
            }
        }
        way
    }

    /// What one mount stores at `stored_path`, whether or not another copy wins.
    pub async fn find_stored(&self, source: usize, stored_path: &str) -> Result<Entry> {
        let missing = || Error::new(ErrorKind::NotFound, "no such file").in_file(stored_path);
        let mut entry = self.sources.get(source).ok_or_else(missing)?.clone();
        for name in stored_path.split_terminator('/') {
            entry = entry.list_own().await?.find(name).ok_or_else(missing)?.entry.clone();
        }
        Ok(entry)
    }

    /// Everything on the way to what has this [key](Entry::key), as far as that is there.
    pub async fn way_by_key(&self, source: usize, key: &str) -> Result<Vec<Entry>> {
        let mut way = Vec::from_iter(self.sources.get(source).cloned());
        let ends = key.match_indices('/').map(|it| it.0).chain([key.len()]).filter(|&end| end > 0);
        for end in ends {
            let Some(above) = way.last() else { break };
            let listing = above.list_own().await?;
            let found = listing.entries.iter().find(|it| it.entry.key() == &key[..end]);
            let Some(found) = found else { break };
            way.push(found.entry.clone());
        }
        Ok(way)
    }

    pub async fn find_by_key(&self, source: usize, key: &str) -> Result<Entry> {
        let found = self.way_by_key(source, key).await?.pop().filter(|it| it.key() == key);
        found.ok_or_else(|| Error::new(ErrorKind::NotFound, "no such file").in_file(key))
    }

    /// A path that leads to this very copy of a file.
    pub async fn path_to(&self, file: &Entry) -> String {
        match self.walk_from(None, file.stored_path()).await {
            Ok(way) if way[way.len() - 1].entry.is(file) => file.stored_path().to_owned(),
            _ => join(&source_name(file.source()), file.stored_path()),
        }
    }

    #[inline(never)]
    fn walk_from<'a>(&'a self, source: Option<usize>, path: &'a str) -> Pending<'a, Vec<Listed>> {
        Box::pin(async move {
            let listed = |entry| Listed { entry, hides: Vec::new() };
            let (mut current, mut way) = (listed(self.root.clone()), Vec::new());
            if let Some(source) = source {
                let alone = self.sources[source].alone_as(&source_name(source));
                way.push(std::mem::replace(&mut current, listed(alone)));
            }
            let missing = || {
                Error::new(ErrorKind::NotFound, "no such file or folder")
                    .in_file(&join(self.root.mount(), path))
            };
            let names: Vec<_> =
                path.split(['/', '\\']).filter(|it| !matches!(*it, "" | ".")).collect();
            let names =
                if source.is_some() { &names } else { self.without_way_to_disc(&names).await? };
            for &name in names {
                if name == ".." {
                    current = way.pop().ok_or_else(missing)?;
                    continue;
                }
                let listing = current.entry.list().await?;
                match listing.find(name) {
                    Some(found) => way.push(std::mem::replace(&mut current, found.clone())),
                    None if disc::is_partition_folder(name)
                        && current.entry.disc().await.is_some() => {}
                    None => return Err(missing()),
                }
            }
            way.push(current);
            Ok(way)
        })
    }

    /// A link that was made in a folder of games begins with the way to its disc. Where the root
    /// is a disc, that way has been gone already.
    async fn without_way_to_disc<'a>(&self, names: &'a [&'a str]) -> Result<&'a [&'a str]> {
        let Some(first) = names.first().filter(|_| !self.has_literal_paths) else {
            return Ok(names);
        };
        if self.root.list().await?.find(first).is_some() {
            return Ok(names);
        }
        if self.root.list_own().await?.is_on_cd {
            let own_name = file_name(self.root.mount());
            let is_image = |name: &&str| *name == own_name || cue_sheets::is_image_or_cue(name);
            return Ok(names.iter().position(is_image).map_or(names, |image| &names[image + 1..]));
        }
        if self.root.disc().await.is_none() {
            return Ok(names);
        }
        let last = names[names.len() - 1];
        let is_image = Format::from_name(last).is_disc()
            || (!self.root.is_folder() && file_name(self.root.mount()) == last);
        Ok(match names.iter().position(|name| disc::is_top_folder(name)) {
            Some(top) => &names[top..],
            None if is_image => &[],
            None => names,
        })
    }

    pub async fn find(&self, path: &str) -> Result<Entry> {
        let mut way = self.walk(path).await?;
        Ok(way.swap_remove(way.len() - 1).entry)
    }
}

fn source_name(source: usize) -> String {
    format!("{SOURCE}{}", source + 1)
}

/// Joins two paths, either of which may be empty.
pub fn join(folder: &str, name: &str) -> String {
    let separator =
        if folder.is_empty() || name.is_empty() || folder.ends_with('/') { "" } else { "/" };
    format!("{folder}{separator}{name}")
}

/// All but a path's last name.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
