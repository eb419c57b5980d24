//! A folder or one file on disk, from which no path or link leads out.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::failure::{Failure, Result};

pub struct Root {
    /// With no links in it.
    path: PathBuf,
    pub name: String,
    pub is_folder: bool,
}

#[derive(Default, Serialize)]
pub struct Listing {
    folders: Vec<String>,
    files: Vec<String>,
}

impl Root {
    pub fn open(given: &Path) -> Result<Self> {
        let path = given.canonicalize().map_err(|error| Failure::at(given, &error))?;
        if !path.is_dir() && !path.is_file() {
            return Err(Failure::at(given, &"this is not a plain file or folder"));
        }
        let name = given.file_name().or(path.file_name()).unwrap_or(path.as_os_str());
        Ok(Self { name: name.to_string_lossy().into_owned(), is_folder: path.is_dir(), path })
    }

    /// Never a pipe or a device, which could block.
    pub fn file(&self, names: &[String]) -> io::Result<PathBuf> {
        let path = match self.is_folder {
            true => self.way(names)?.pop(),
            false => (names == std::slice::from_ref(&self.name)).then(|| self.path.clone()),
        };
        found(path.filter(|path| path.is_file()))
    }

    pub fn list(&self, names: &[String]) -> io::Result<Listing> {
        let mut listing = Listing::default();
        if !self.is_folder {
            listing.files.push(self.name.clone());
            return found(names.is_empty().then_some(listing));
        }
        let way = self.way(names)?;
        for entry in fs::read_dir(found(way.last())?)? {
            let entry = entry?;
            let kind = match entry.file_type() {
                Ok(kind) if kind.is_symlink() => {
                    self.step(&way, &entry.path()).and_then(fs::metadata).map(|it| it.file_type())
                }
                kind => kind,
            };
            let name = entry.file_name().to_string_lossy().into_owned();
            match kind {
                Ok(kind) if kind.is_dir() => listing.folders.push(name),
                Ok(kind) if kind.is_file() => listing.files.push(name),
                _ => {}
            }
        }
        listing.folders.sort();
        listing.files.sort();
        Ok(listing)
    }

    /// The real path of the root, and of each name in turn.
    fn way(&self, names: &[String]) -> io::Result<Vec<PathBuf>> {
        let mut way = vec![self.path.clone()];
        for name in names {
            // That rules out dots, separators and drives.
            found(Path::new(name).file_name().filter(|own| *own == name.as_str()))?;
            let folder = found(way.last())?;
            let mut path = folder.join(name);
            if name.contains(char::REPLACEMENT_CHARACTER) {
                // It was listed as nearly as Unicode allows.
                let mut entries = fs::read_dir(folder)?.flatten();
                path = found(entries.find(|it| it.file_name().to_string_lossy() == **name))?.path();
            }
            way.push(self.step(&way, &path)?);
        }
        Ok(way)
    }

    /// Where `path` really is, unless a link leads out of the root, back along the way, or nowhere.
    fn step(&self, way: &[PathBuf], path: &Path) -> io::Result<PathBuf> {
        let real = match path.canonicalize() {
            Err(_) if path.is_symlink() => None,
            real => Some(real?),
        };
        found(real.filter(|real| real.starts_with(&self.path) && !way.contains(real)))
    }
}

fn found<T>(thing: Option<T>) -> io::Result<T> {
    thing.ok_or(ErrorKind::NotFound.into())
}
