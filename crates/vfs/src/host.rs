//! What the tree needs from whoever has the real files: the operating system or a browser.

use std::pin::Pin;
use std::rc::Rc;

use hexcavate_core::{Result, Source};

pub type Pending<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + 'a>>;

pub trait HostFolder {
    fn list(&self) -> Pending<'_, Vec<HostEntry>>;

    /// Whether paths into it come from the host's own names, as on a command line. Otherwise they
    /// come from links, and a disc image that is alone in the folder stands in for it.
    fn has_literal_paths(&self) -> bool {
        false
    }
}

pub trait HostFile {
    fn open(&self) -> Pending<'_, Rc<dyn Source>>;

    /// The size, if it can be had without opening the file.
    fn known_size(&self) -> Option<u64>;
}

#[derive(Clone)]
pub struct HostEntry {
    pub name: String,
    pub kind: HostKind,
}

#[derive(Clone)]
pub enum HostKind {
    Folder(Rc<dyn HostFolder>),
    File(Rc<dyn HostFile>),
    /// Something that holds no file of its own, and why. It becomes a warning.
    Skipped(&'static str),
}

impl HostEntry {
    /// A file whose bytes are at hand already.
    pub fn file(name: &str, source: Rc<dyn Source>) -> Self {
        Self { name: name.to_owned(), kind: HostKind::File(Rc::new(source)) }
    }

    /// A folder that exists only as this list.
    pub fn folder(name: &str, entries: Vec<HostEntry>) -> Self {
        Self { name: name.to_owned(), kind: HostKind::Folder(Rc::new(entries)) }
    }
}

impl HostFolder for Vec<HostEntry> {
    fn list(&self) -> Pending<'_, Vec<HostEntry>> {
        Box::pin(async { Ok(self.clone()) })
    }
}

impl HostFile for Rc<dyn Source> {
    fn open(&self) -> Pending<'_, Rc<dyn Source>> {
        Box::pin(async { Ok(self.clone()) })
    }

    fn known_size(&self) -> Option<u64> {
        Some(self.size())
    }
}
