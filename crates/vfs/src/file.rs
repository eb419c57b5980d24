use std::rc::Rc;

use hexcavate_core::{Compression, Error, Format, Layer, Result, Source};

use crate::Entry;

/// An open file.
#[derive(Clone)]
pub struct File {
    pub entry: Entry,
    pub format: Format,
    /// What the file is stored under. `format` and `contents` are of what that holds.
    pub compression: Option<Compression>,
    pub contents: Rc<dyn Source>,
}

impl File {
    /// The name that suits `contents`.
    pub fn name(&self) -> &str {
        let name = self.entry.name();
        if self.compression.is_some() { Compression::inner_name(name) } else { name }
    }

    /// The ways to look at the file, the decoded one first.
    pub fn layers(&self) -> Vec<Layer> {
        let mut layers = self.format.layers_in_game(self.contents.clone(), self.entry.game());
        layers.retain(|layer| self.compression.is_none() || layer.name != Layer::STORED);
        if !layers.iter().any(|layer| layer.name == Layer::STORED) {
            layers.extend(self.entry.packed_layer());
        }
        layers
    }

    /// The first fault in the decoded layer, if there is one.
    pub fn check(&self) -> Result<()> {
        self.layers()[0].dissect().fault().cloned().map_or(Ok(()), Err)
    }

    /// Runs a parser on the whole file, and names the file in its error.
    pub fn parse<T>(&self, parser: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        self.contents.read_all().and_then(|bytes| parser(&bytes)).map_err(|e| self.entry.blame(e))
    }
}

/// A fault met while unpacking a member lies at an offset in the archive.
pub(crate) fn blame_archive(error: Error, archive: &str, member: &str) -> Error {
    match (error.file(), error.offset()) {
        (None, Some(offset)) => {
            Error::new(error.kind(), format!("in {member}: {}", error.cause())).at(offset)
        }
        _ => error,
    }
    .in_file(archive)
}

/// A source whose failures name the file in which their offsets count.
pub(crate) struct Blamed {
    path: String,
    member: Option<String>,
    source: Rc<dyn Source>,
}

impl Blamed {
    pub(crate) fn on(
        path: String,
        member: Option<String>,
        source: Rc<dyn Source>,
    ) -> Rc<dyn Source> {
        Rc::new(Self { path, member, source })
    }
}

impl Source for Blamed {
    fn size(&self) -> u64 {
        self.source.size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.source.read_at(offset, buffer).map_err(|error| match &self.member {
            Some(member) => blame_archive(error, &self.path, member),
            None => error.in_file(&self.path),
        })
    }

    fn as_bytes(&self) -> Option<&[u8]> {
        self.source.as_bytes()
    }
}
