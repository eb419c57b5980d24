//! Writing files. Nothing lands outside the output folder, nothing is replaced unasked, no input is
//! replaced at all, and no file is left half written.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use hexcavate_vfs::{inputs, numbered};
use tempfile::TempPath;

use crate::failure::{Failure, Result};
use crate::terminal;

const EXISTS: &str = "exists already; --force replaces it";
const IS_INPUT: &str = "is one of the files being read, so it is never replaced; write elsewhere";
/// In bytes of UTF-8. No common file system takes more, and each takes this.
const LONGEST_NAME: usize = 255;
/// What follows a dot that is further from the end is no suffix.
const LONGEST_SUFFIX: usize = 32;

/// One file that is to be written.
#[derive(Clone)]
pub struct Target {
    pub path: PathBuf,
    pub replaces: bool,
}

/// A whole file that lies beside its target, and is removed unless it is committed.
pub struct Staged {
    partial: TempPath,
    target: Target,
}

impl Target {
    /// Fails early, to spare the work of making what could not be written.
    pub fn check(&self) -> Result<()> {
        match self.exists() {
            true if inputs::contains(&self.path) => Err(Failure::at(&self.path, &IS_INPUT)),
            true if !self.replaces => Err(Failure::at(&self.path, &EXISTS)),
            _ => Ok(()),
        }
    }

    pub fn exists(&self) -> bool {
        self.path.symlink_metadata().is_ok()
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.stage([Ok(bytes)])?.commit()
    }

    pub fn stage<B: AsRef<[u8]>>(
        &self,
        blocks: impl IntoIterator<Item = hexcavate_core::Result<B>>,
    ) -> Result<Staged> {
        self.check()?;
        let failure = |error: std::io::Error| Failure::at(&self.path, &error);
        let folder = self.path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let mut partial = tempfile::Builder::new()
            .prefix(".partial-")
            .make_in(folder.unwrap_or(Path::new(".")), |name| File::create_new(name))
            .map_err(failure)?;
        for block in blocks {
            partial.as_file_mut().write_all(block?.as_ref()).map_err(failure)?;
        }
        Ok(Staged { partial: partial.into_temp_path(), target: self.clone() })
    }
}

impl Staged {
    pub fn append(&self) -> std::io::Result<File> {
        File::options().append(true).open(&self.partial)
    }

    pub fn read(&self) -> std::io::Result<File> {
        File::open(&self.partial)
    }

    /// Renames it, which replaces a link rather than following it.
    pub fn commit(self) -> Result<()> {
        let Self { partial, target } = self;
        target.check()?;
        let renamed = match target.replaces {
            true => partial.persist(&target.path),
            false => partial.persist_noclobber(&target.path),
        };
        renamed.map_err(|failed| match failed.error.kind() {
            ErrorKind::AlreadyExists if !target.replaces => Failure::at(&target.path, &EXISTS),
            _ => Failure::at(&target.path, &failed.error),
        })
    }
}

/// Gives each of many paths a place of its own beneath one folder.
pub struct Folder {
    replaces: bool,
    places: Mutex<Places>,
}

struct Places {
    ignores_case: bool,
    /// `None` for one that could not be made.
    folders: HashMap<String, Option<PathBuf>>,
    /// Each path that was given out, with the number of its last copy.
    taken: HashMap<String, u32>,
}

impl Folder {
    pub fn create(root: &Path, replaces: bool) -> Result<Self> {
        let failure = |error| Failure::at(root, &error);
        fs::create_dir_all(root).map_err(failure)?;
        // It is the disk that decides this, not the system.
        let probe = tempfile::Builder::new().prefix(".case-").tempfile_in(root).map_err(failure)?;
        let upper = probe.path().file_name().unwrap_or_default().to_ascii_uppercase();
        Ok(Self::at(root, replaces, root.join(upper).exists()))
    }

    fn at(root: &Path, replaces: bool, ignores_case: bool) -> Self {
        let folders = HashMap::from([(String::new(), Some(root.to_owned()))]);
        let places = Mutex::new(Places { ignores_case, folders, taken: HashMap::new() });
        Self { replaces, places }
    }

    pub fn make_folder(&self, path: &str) -> Result<()> {
        self.places.lock().unwrap_or_else(PoisonError::into_inner).folder(path).map(drop)
    }

    /// Makes the folders above `path`. No two calls give the same file.
    pub fn target(&self, path: &str) -> Result<Target> {
        let path = self.places.lock().unwrap_or_else(PoisonError::into_inner).take(path)?;
        Ok(Target { path, replaces: self.replaces })
    }
}

impl Places {
    fn folder(&mut self, path: &str) -> Result<PathBuf> {
        if let Some(known) = self.folders.get(path) {
            return known.clone().ok_or(Failure::Reported);
        }
        let made = self.take(path).and_then(|place| make_folder(&place).map(|()| place));
        self.folders.insert(path.to_owned(), made.as_ref().ok().cloned());
        made
    }

    /// Two names can be one once made portable and short, or where case is ignored. The later gains `~2`.
    fn take(&mut self, path: &str) -> Result<PathBuf> {
        let (parent, name) = path.rsplit_once('/').unwrap_or(("", path));
        let (folder, name) = (self.folder(parent)?, portable(name));
        let key = |place: &Path| match self.ignores_case {
            true => place.to_string_lossy().to_lowercase(),
            false => place.to_string_lossy().into_owned(),
        };
        let mut place = folder.join(shortened(&name, 1));
        let wanted = key(&place);
        while self.taken.contains_key(&key(&place)) {
            let copy = self.taken.entry(wanted.clone()).or_default();
            *copy += 1;
            place = folder.join(shortened(&name, *copy));
        }
        self.taken.insert(key(&place), 1);
        Ok(place)
    }
}

/// The name of one copy, the first being 1, with as much of its stem as there is room for.
fn shortened(name: &str, copy: u32) -> String {
    let whole = if copy > 1 { numbered(name, copy) } else { name.to_owned() };
    if whole.len() <= LONGEST_NAME {
        return whole;
    }
    let dot = name.rfind('.').filter(|dot| name.len() - dot <= LONGEST_SUFFIX);
    let (stem, suffix) = name.split_at(dot.unwrap_or(name.len()));
    let end = if copy > 1 { numbered(suffix, copy) } else { suffix.to_owned() };
    stem[..stem.floor_char_boundary(LONGEST_NAME - end.len())].to_owned() + &end
}

/// Replaces what a file system would refuse or act on.
fn portable(name: &str) -> String {
    let is_refused = |c| terminal::is_command(c) || (cfg!(windows) && "\\<>:\"|?*".contains(c));
    let name = name.replace(is_refused, "_");
    let stem = name.split('.').next().unwrap_or("").trim_end().to_ascii_uppercase();
    let is_device = matches!(
        stem.as_bytes(),
        b"CON"
            | b"PRN"
            | b"AUX"
            | b"NUL"
            | [b'C', b'O', b'M', b'0'..=b'9']
            | [b'L', b'P', b'T', b'0'..=b'9']
    );
    let is_special = matches!(&*name, "" | "." | "..")
        || cfg!(windows) && (is_device || name.ends_with(['.', ' ']));
    if is_special { format!("_{name}_") } else { name }
}

fn make_folder(path: &Path) -> Result<()> {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => Ok(()),
        // A link could lead out of the output folder.
        Ok(_) => Err(Failure::at(path, &"a file or link is in the way of this folder")),
        Err(_) => fs::create_dir(path).map_err(|error| Failure::at(path, &error)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn where_case_is_ignored_twins_get_names_of_their_own() {
        let root = tempfile::tempdir().unwrap();
        let folder = Folder::at(root.path(), true, true);
        let places = ["a/x.png", "a/X.png", "A/x.png", "a/x~2.png", "../y"].map(|path| {
            let place = folder.target(path).ok().unwrap().path;
            place.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/")
        });
        assert_eq!(places, ["a/x.png", "a/X~2.png", "A~2/x.png", "a/x~2~2.png", "_.._/y"]);
    }

    #[test]
    fn a_file_that_appears_during_the_writing_is_kept() {
        let root = tempfile::tempdir().unwrap();
        let target = Target { path: root.path().join("x"), replaces: false };
        let blocks = std::iter::once_with(|| {
            fs::write(&target.path, "theirs").unwrap();
            Ok("ours")
        });
        assert!(target.stage(blocks).and_then(Staged::commit).is_err());
        assert_eq!(fs::read_to_string(&target.path).unwrap(), "theirs");
        assert_eq!(fs::read_dir(&root).unwrap().count(), 1);
    }
}
