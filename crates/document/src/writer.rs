//! How a family changes its files. It makes new bytes, and never stores them.

use std::rc::Rc;

use hexcavate_core::{Compression, DiscHeader, Error, ErrorKind, Format, Result, Source, Span};
use hexcavate_scene::{Control, Options};
use hexcavate_vfs::{File, Pending};
use serde::Serialize;
use ts_rs::TS;

use crate::{Context, Files};

/// A kind of archive that can be written.
#[derive(Clone, Copy)]
pub struct Packing {
    pub suffix: &'static str,
    pub format: Format,
    pub compression: Option<Compression>,
    pub loading: Loading,
}

/// What a game does with an archive.
#[derive(Clone, Copy, PartialEq)]
pub enum Loading {
    /// It reads all of it into a heap of a fixed size.
    Whole,
    Disc,
    /// It lays what that holds over its own folder.
    Merged,
}

impl Packing {
    pub const fn new(suffix: &'static str, format: Format, loading: Loading) -> Self {
        Self { suffix, format, compression: None, loading }
    }

    pub const fn under(self, compression: Compression) -> Self {
        Self { compression: Some(compression), ..self }
    }
}

type Beside = dyn Fn(&str) -> Option<Rc<dyn Source>>;

/// A file from outside, such as a PNG.
pub struct Incoming {
    pub name: String,
    pub contents: Rc<dyn Source>,
    /// Finds a file by its path from the folder that this one lies in.
    pub beside: Box<Beside>,
}

impl Incoming {
    pub fn new(name: &str, contents: Rc<dyn Source>) -> Self {
        Self { name: name.to_owned(), contents, beside: Box::new(|_| None) }
    }
}

/// A compiled file as the text that it can be compiled from.
#[derive(Debug, Default, Serialize, TS)]
pub struct Listing {
    /// What to call the text when it is imported. The options keep it under that name.
    pub name: String,
    pub options: Options,
    pub text: String,
    /// Where the text is from, in a sentence.
    pub about: String,
    /// In the order of the code.
    pub lines: Vec<ListedLine>,
}

#[derive(Debug, Serialize, TS)]
pub struct ListedLine {
    /// From 1.
    pub line: u32,
    /// The address of its code, as jumps count.
    pub word: u32,
    pub span: crate::Span,
}

#[derive(Default)]
pub struct Rewritten {
    /// The whole file, decoded.
    pub bytes: Vec<u8>,
    /// The file that they are of, if not the one asked about: a model's textures may lie elsewhere.
    pub elsewhere: Option<File>,
    /// Other files that it adds or replaces, by their paths.
    pub beside: Files,
    /// Whether so much is new that old and new should be seen together before it is accepted.
    pub needs_review: bool,
    /// What was done, in a sentence.
    pub summary: String,
    /// What was lost or could not be done.
    pub warnings: Vec<String>,
    /// The options by which it could be done otherwise, each with the value used as its default.
    pub controls: Vec<Control>,
}

/// These belong in a module named `write`, which is downloaded when it is first needed.
pub trait Writer {
    /// Brings `incoming` into the part of `file` that the context's options name.
    fn import<'a>(&self, _: &'a File, _: &'a Incoming, _: &'a Context) -> Pending<'a, Rewritten> {
        refuse("nothing can be imported into this kind of file")
    }

    /// Makes a file from `incoming` alone. The context's path is where it is to lie.
    fn create<'a>(&self, _: Format, _: &'a Incoming, _: &'a Context) -> Pending<'a, Rewritten> {
        refuse("a file of this kind cannot be made")
    }

    /// For a file that is compiled. What it gives can be imported again.
    fn listing<'a>(&self, _: &'a File, _: &'a Context) -> Pending<'a, Listing> {
        refuse("this is not compiled from a text")
    }

    /// Given `file`'s bytes after an edit, brings whatever repeats or hashes them up to date.
    fn mend(&self, _file: &File, edited: Vec<u8>) -> Rewritten {
        Rewritten { bytes: edited, ..Rewritten::default() }
    }

    /// The file with a name of any length in place of the one at `span`. `None` for other text.
    fn rename(&self, _file: &File, _span: Span, _name: &str) -> Option<Result<Vec<u8>>> {
        None
    }

    /// What a mod of this name needs beside the disc's files at `paths`, for a loader to find them.
    fn beside_mod(&self, _: &DiscHeader, _name: &str, _paths: &[String]) -> Files {
        Files::new()
    }
}

fn refuse<'a, T>(cause: &'static str) -> Pending<'a, T> {
    Box::pin(async move { Err(Error::new(ErrorKind::Unsupported, cause)) })
}

/// For the formats that can be changed only byte by byte.
pub(crate) struct NoWriter;

impl Writer for NoWriter {}
