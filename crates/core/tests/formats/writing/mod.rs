//! The writers: what they make is read back, and compared with what others made.

mod archives;
mod compression;
mod discs;
mod patches;
mod properties;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use hexcavate_core::write::{self, Body, Item, Written};
use hexcavate_core::{Archive, Format, Result, Source};
use hexcavate_samples::gc::{self, Disc};

/// Each path's contents. A folder has none.
type Listing = BTreeMap<String, Option<Vec<u8>>>;

fn bytes_of(source: &dyn Source) -> Vec<u8> {
    source.read_all().unwrap().into_owned()
}

fn listing(archive: &Archive) -> Listing {
    let contents = |it| bytes_of(&*archive.contents(it).unwrap());
    let members = archive.members.iter();
    members.map(|it| (archive.path(it), (!it.is_folder()).then(|| contents(it)))).collect()
}

fn files(list: &[(&str, &[u8])]) -> Vec<(String, Vec<u8>)> {
    list.iter().map(|(path, bytes)| (path.to_string(), bytes.to_vec())).collect()
}

fn disc(files: Vec<(String, Vec<u8>)>) -> Disc {
    let dol = gc::dol(&[(0x8040_0000, b"table".to_vec())]);
    Disc { game_code: "GHXE99".into(), title: "Written".into(), dol, files }
}

fn word(bytes: &[u8], at: usize) -> usize {
    u32::from_be_bytes(bytes[at..at + 4].try_into().unwrap()) as usize
}

fn position(bytes: &[u8], part: &[u8]) -> Option<usize> {
    bytes.windows(part.len()).position(|window| window == part)
}

fn noise(seed: u64, len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

/// Runs, repeats and noise, in an alphabet of `letters`.
fn lumpy(rng: &mut fastrand::Rng, len: usize, letters: u8) -> Vec<u8> {
    let mut bytes = vec![0];
    while bytes.len() < len {
        let count = [rng.usize(1..12), rng.usize(1..320)][usize::from(rng.u8(..4) == 0)];
        let distance = rng.usize(1..=bytes.len().min(4200));
        match rng.u8(..3) {
            0 => bytes.resize(bytes.len() + count, rng.u8(..letters.min(3))),
            1 => (0..count).for_each(|_| bytes.push(bytes[bytes.len() - distance])),
            _ => bytes.extend((0..count.min(20)).map(|_| rng.u8(..letters))),
        }
    }
    bytes.truncate(len);
    bytes
}

/// The files beneath `path` that begin with one of `magics`, in order.
fn files_with(path: &Path, magics: &[&[u8; 4]]) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(path) else {
        let mut head = [0; 4];
        let _ = std::io::Read::read(&mut fs::File::open(path).unwrap(), &mut head);
        return magics.contains(&&head).then(|| path.to_owned()).into_iter().collect();
    };
    let mut found: Vec<_> =
        entries.flat_map(|entry| files_with(&entry.unwrap().path(), magics)).collect();
    found.sort();
    found
}

/// Some of the real games' files come from fans' mods and translations.
fn is_nintendos(path: &Path) -> bool {
    let mut folders = path.ancestors().skip(1);
    let is_translated = folders.any(|it| it.ends_with("res/Fontus") || it.ends_with("res/Msgus"));
    !is_translated && !path.parent().is_some_and(|it| it.ends_with("sunshine/files/data"))
}

/// An archive, and the changes that are to be made to it.
struct Draft {
    format: Format,
    original: Option<(Format, Rc<dyn Source>)>,
    items: Vec<Item>,
}

impl Draft {
    fn of(source: Rc<dyn Source>) -> Self {
        let stored = Format::detect("", &*source).unwrap();
        let items = Item::all_of(&stored.open_archive(source.clone()).unwrap());
        let format = if stored.is_disc() { Format::Gcm } else { stored };
        Self { format, original: Some((stored, source)), items }
    }

    fn from(bytes: &[u8]) -> Self {
        Self::of(Rc::new(bytes.to_vec()))
    }

    fn fresh(format: Format, files: &[(String, Vec<u8>)]) -> Self {
        let empty = Self { format, original: None, items: Vec::new() };
        files.iter().fold(empty, |draft, (path, bytes)| draft.with(path, bytes.clone()))
    }

    fn path(&self, index: usize) -> String {
        let Item { name, parent, .. } = &self.items[index];
        parent.map_or(name.clone(), |parent| format!("{}/{name}", self.path(parent)))
    }

    fn find(&self, path: &str) -> Option<usize> {
        (0..self.items.len()).find(|&index| self.path(index) == path)
    }

    /// The item at `path`, which is added as a folder if there is none.
    fn item(&mut self, path: &str) -> usize {
        self.find(path).unwrap_or_else(|| {
            let (above, name) = path.rsplit_once('/').unzip();
            let (parent, name) = (above.map(|it| self.item(it)), name.unwrap_or(path).to_owned());
            self.items.push(Item { name, parent, original: None, body: Body::Folder });
            self.items.len() - 1
        })
    }

    fn with(mut self, path: &str, contents: impl Source + 'static) -> Self {
        let index = self.item(path);
        self.items[index].body = Body::New(Rc::new(contents));
        self
    }

    fn renamed(mut self, path: &str, name: &str) -> Self {
        let index = self.find(path).unwrap();
        self.items[index].name = name.to_owned();
        self
    }

    fn without(mut self, path: &str) -> Self {
        let (gone, mut places) = (self.find(path).unwrap(), Vec::new());
        for (index, item) in std::mem::take(&mut self.items).into_iter().enumerate() {
            let parent = item.parent.map(|parent: usize| places[parent]);
            places.push((index != gone && parent != Some(None)).then_some(self.items.len()));
            if places[index].is_some() {
                self.items.push(Item { parent: parent.flatten(), ..item });
            }
        }
        self
    }

    fn write(&self) -> Result<Written> {
        write::archive(self.format, self.original.clone(), "Top", &self.items)
    }

    fn bytes(&self) -> Vec<u8> {
        bytes_of(&*self.write().unwrap().bytes)
    }

    fn reopened(&self) -> Archive {
        self.format.open_archive(self.write().unwrap().bytes).unwrap()
    }

    fn refusal(&self) -> String {
        self.write().err().expect("it should be refused").to_string()
    }
}
