//! What a family gives the engine: a [`Handler`] for each format, and its [`Game`]s.

use std::ops::Deref;

use hexcavate_core::{Format, Result};
use hexcavate_scene::{Key, Options, Unpack};
use hexcavate_vfs::{Entry, File, MergeRule, Pending};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::writer::NoWriter;
use crate::{Document, Notice, Packing, Sources, View, Writer, count_files};

pub struct Family {
    /// That of its folder in `crates/families`, and so of its part of the download.
    pub name: &'static str,
    pub supports: &'static [Support],
    pub games: &'static [&'static dyn Game],
    pub keys: &'static [Key],
    pub animators: &'static [Unpack],
    /// Of those with one suffix or one format, the usual one comes first.
    pub packings: &'static [Packing],
}

impl Family {
    pub const fn new(name: &'static str, supports: &'static [Support]) -> Self {
        Self { name, supports, games: &[], keys: &[], animators: &[], packings: &[] }
    }
}

/// A handler, and what must be known of its formats before a file is read.
pub struct Support {
    pub formats: &'static [Format],
    pub kind: Kind,
    pub handler: &'static dyn Handler,
    pub writer: &'static dyn Writer,
    /// The suffixes of the files that its writer can bring into it.
    pub imports: &'static [&'static str],
    /// The suffix of the text that its writer gives a [listing](Writer::listing) in.
    pub compiled_from: Option<&'static str>,
    pub exports: bool,
    /// If not, search need not open its files.
    pub has_names: bool,
    /// Whether it can use [`Context::companions`].
    pub takes_companions: bool,
    pub borrows: Borrows,
    pub compared: Compared,
}

/// What a diff goes by.
#[derive(Clone, Copy, PartialEq)]
pub enum Compared {
    /// The dissection.
    Fields,
    /// The model or the pictures that it is opened as, for [`Purpose::Compare`].
    View,
    Lines,
}

/// How often a file's picture depends on other files.
#[derive(Clone, Copy, PartialEq)]
pub enum Borrows {
    Never,
    Seldom,
    Often,
}

/// Judged by name alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    Folder,
    Archive,
    Model,
    Animation,
    Image,
    Sound,
    Film,
    Text,
    Other,
}

impl Support {
    /// Right for any handler. The methods below only save time.
    pub const fn new(
        formats: &'static [Format],
        kind: Kind,
        handler: &'static dyn Handler,
    ) -> Self {
        let (exports, borrows) = (matches!(kind, Kind::Model | Kind::Image), Borrows::Often);
        Self {
            formats,
            kind,
            handler,
            writer: &NoWriter,
            imports: &[],
            compiled_from: None,
            exports,
            has_names: true,
            takes_companions: false,
            borrows,
            compared: Compared::Fields,
        }
    }

    pub const fn written_by(
        self,
        writer: &'static dyn Writer,
        imports: &'static [&'static str],
    ) -> Self {
        Self { writer, imports, ..self }
    }

    pub const fn exported(self) -> Self {
        Self { exports: true, ..self }
    }

    pub const fn compared_by(self, compared: Compared) -> Self {
        Self { compared, ..self }
    }

    pub const fn without_names(self) -> Self {
        Self { has_names: false, ..self }
    }

    pub const fn self_contained(self) -> Self {
        Self { borrows: Borrows::Never, ..self }
    }
}

/// Any `async fn(&File, &Context) -> Result<Document>` is one.
pub trait Handler {
    fn open<'a>(&'a self, file: &'a File, cx: &'a Context) -> Pending<'a, Document>;
}

impl<F: AsyncFn(&File, &Context) -> Result<Document>> Handler for F {
    fn open<'a>(&'a self, file: &'a File, cx: &'a Context) -> Pending<'a, Document> {
        Box::pin(self(file, cx))
    }
}

/// What a document is wanted for. A handler may ignore it, or leave out what is not needed.
#[derive(Clone, Debug, PartialEq)]
pub enum Purpose {
    /// Only its names.
    Search,
    /// Only its notices.
    Check,
    Info,
    /// A picture of it just as the options say.
    Draw,
    /// The same, but with whatever moves by itself moving.
    Movie,
    Thumbnail,
    /// All that the file itself holds, at rest and with nothing laid over it.
    Compare,
    Page,
    /// Only [`Document::details`].
    Details {
        section: String,
        item: usize,
    },
    /// With all that the options leave open, such as a level's rooms.
    Export,
    /// An export from the page, whose options say what plays there and not what to leave out.
    Download,
    /// Only [`Document::shared`].
    Share,
}

/// One request to open something, and the sources around it.
#[derive(Clone)]
pub struct Context {
    pub sources: Sources,
    pub path: String,
    pub options: Options,
    pub purpose: Purpose,
    /// Files from anywhere that are to be used with it, such as animations.
    pub companions: Vec<File>,
}

impl Context {
    pub fn new(sources: &Sources, path: &str, options: &Options, purpose: Purpose) -> Self {
        let (sources, options) = (sources.clone(), options.clone());
        Self { sources, path: path.into(), options, purpose, companions: Vec::new() }
    }

    pub fn wants_view(&self) -> bool {
        !matches!(self.purpose, Purpose::Search | Purpose::Check)
    }
}

impl Deref for Context {
    type Target = Sources;

    fn deref(&self) -> &Sources {
        &self.sources
    }
}

/// What is known of a file before it is read.
pub struct SourceFacts<'a> {
    /// Of the disc that it is on.
    pub game_code: Option<&'a str>,
    /// With every folder and archive above it.
    pub path: &'a str,
}

pub struct LevelEntry {
    pub path: String,
    /// What players call it.
    pub title: Option<&'static str>,
    pub rooms: usize,
}

pub fn ready<'a, T: 'a>(value: T) -> Pending<'a, T> {
    Box::pin(std::future::ready(Ok(value)))
}

/// Every source is put to every game, so these belong in a module named `detect`, which is always
/// downloaded. They should make a quick test, and then call [`Sources::in_family`].
pub trait Game {
    /// The id by which parsers know the game, if the file is one of its own.
    fn recognises(&self, _file: &SourceFacts<'_>) -> Option<&'static str> {
        None
    }

    fn precedence(&self) -> Option<&'static dyn MergeRule> {
        None
    }

    /// As in `vfs::disk::Landmarks`.
    fn marks_top(&self, _name: &str, _is_folder: bool) -> bool {
        false
    }

    fn is_part(&self, _folder: &str) -> bool {
        false
    }

    /// What links call a source of this game that has no disc code.
    fn source_id<'a>(&self, _: &'a Sources) -> Pending<'a, Option<&'static str>> {
        ready(None)
    }

    /// A name for an archive that holds only a mod, if the game with this id loads such.
    fn mod_archive(&self, _source_id: &str) -> Option<&'static str> {
        None
    }

    /// Adds to the page of a folder or an archive.
    fn describe<'a>(
        &'a self,
        _: &'a Entry,
        _: &'a Context,
        _: &'a mut Document,
    ) -> Pending<'a, ()> {
        ready(())
    }

    /// Those below the context's path.
    fn levels<'a>(&'a self, _: &'a Context) -> Pending<'a, Vec<LevelEntry>> {
        ready(Vec::new())
    }

    fn open_level<'a>(&'a self, _: &'a Entry, _: &'a Context) -> Pending<'a, Option<Document>> {
        ready(None)
    }
}

/// The handler of a format that has only its dissection to show.
pub async fn bytes_alone(_: &File, _: &Context) -> Result<Document> {
    Ok(Document::default())
}

/// The handler of a format whose second field is a list that says it all.
pub async fn table(file: &File, _: &Context) -> Result<Document> {
    file.check()?;
    Ok(Document::of(View::Table(1)))
}

/// The handler of a format that holds other files.
pub async fn archive(file: &File, cx: &Context) -> Result<Document> {
    let mut document = Document::of(View::Listing);
    if cx.wants_view() {
        document.notices.extend(file.entry.list().await?.warnings.iter().map(Notice::warning));
        document.count("entries", "Files", count_files(&file.entry).await?);
    }
    Ok(document)
}
