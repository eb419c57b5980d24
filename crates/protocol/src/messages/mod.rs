//! The messages between the page and its loader. `web/protocol.d.ts` is generated from these.
//!
//! Every request names its file, so a worker that replaces a crashed one can answer it too.

mod bytes;
mod document;
mod pack;
mod study;
mod table;
mod write;

use std::collections::BTreeMap;

pub use bytes::*;
pub use document::*;
pub use hexcavate_document::{Bitmap, Block, Kind, Notice, Picture, Sort, Span};
pub use hexcavate_engine::search::{Cursor, Grepped, Indexed, Matches, Pattern};
pub use pack::*;
use serde::{Deserialize, Serialize};
pub use study::*;
pub use table::*;
use ts_rs::TS;
pub use write::*;

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(tag = "verb")]
pub enum Request {
    /// What kind of source is open.
    Identify,
    /// Part of a folder's or archive's entries.
    List {
        path: String,
        order: Order,
        start: usize,
        count: usize,
    },
    Sizes {
        paths: Vec<String>,
    },
    Open {
        path: String,
        options: BTreeMap<String, String>,
    },
    /// One of the later parts of a scene.
    Part {
        path: String,
        options: BTreeMap<String, String>,
        index: usize,
    },
    /// The ways to look at a file that is not the one opened.
    Layers {
        path: String,
    },
    /// More about one item of a section that has details.
    Details {
        path: String,
        options: BTreeMap<String, String>,
        section: String,
        item: usize,
    },
    /// The pictures of one sequence of the file that was opened.
    Frames {
        path: String,
        sequence: usize,
    },
    /// A text, drawn in a font.
    Letter {
        path: String,
        text: String,
    },
    /// A piece of a sound, or a frame of a film.
    Stretch {
        path: String,
        track: usize,
        index: u64,
    },
    StretchAt {
        path: String,
        track: usize,
        offset: u64,
    },
    /// The lines round an offset, or round a `place` that was typed.
    Code {
        path: String,
        offset: u64,
        place: Option<String>,
    },
    Dissect {
        file: Target,
    },
    /// Bytes, and the fields that they belong to.
    Bytes {
        file: Target,
        span: Span,
    },
    /// Rows of text, where a line of more than `width` bytes takes several.
    Lines {
        file: Target,
        width: usize,
        first: u64,
        count: u64,
    },
    LineOf {
        file: Target,
        width: usize,
        offset: u64,
    },
    /// Some of the fields inside the one that `parent` leads to from the top.
    Fields {
        file: Target,
        parent: Vec<u64>,
        start: u64,
        count: u64,
    },
    Table {
        file: Target,
        query: TableQuery,
    },
    Locate {
        file: Target,
        span: Span,
    },
    /// One step of a search, which begins at `from` and goes either way.
    Find {
        file: Target,
        pattern: Pattern,
        fold: bool,
        from: u64,
        backwards: bool,
    },
    Preview {
        path: String,
    },
    /// A short text that changes with the file's preview.
    #[serde(rename_all = "camelCase")]
    Stamp {
        path: String,
        /// Whether another source or an edit lies over the first source.
        is_overlaid: bool,
    },
    /// Part of a file: as it would be extracted, or else `decoded`.
    Read {
        path: String,
        decoded: bool,
        span: Span,
    },
    /// A model as GLB, or a picture as PNG.
    Export {
        path: String,
        options: BTreeMap<String, String>,
    },
    /// A file and those that its view needs, for a link to carry.
    Parcel {
        path: String,
        options: BTreeMap<String, String>,
    },
    Holder {
        path: String,
    },
    /// What goes in a ZIP of `top` for `path` beneath it: files as they are, or GLB and PNG.
    Pack {
        top: String,
        path: String,
        converts: bool,
        #[serde(default)]
        #[ts(as = "Option<_>", optional)]
        options: BTreeMap<String, String>,
        after: Checksum,
    },
    /// The rest of that ZIP, with a distinct name for each member.
    FrameZip {
        members: Vec<Member>,
    },
    /// Takes the index a step further. It and the next three must be asked one at a time.
    Index,
    Query {
        text: String,
        sorts: Vec<Sort>,
    },
    Users {
        texture: String,
    },
    Grep {
        pattern: Pattern,
        fold: bool,
        from: Cursor,
    },
}

#[derive(Debug, Serialize, TS)]
#[serde(tag = "verb", content = "value", rename_all = "camelCase")]
pub enum Reply {
    /// The id that links give a source of this kind, if it is of a known kind.
    Identify(Option<String>),
    List(Page),
    Sizes(Vec<Option<u64>>),
    Open(Box<Document>),
    Part(Part),
    Layers(Vec<LayerInfo>),
    Details(Vec<Block>),
    Frames(Vec<Picture>),
    Letter(Option<Picture>),
    Stretch(hexcavate_document::Piece),
    StretchAt(u64),
    /// Nothing if there is no such place.
    Code(Option<CodePage>),
    Dissect(Overview),
    Bytes(Window),
    Lines(Lines),
    LineOf(u64),
    Fields(Vec<Row>),
    Table(TablePage),
    /// The way down to the field: each step's place among its siblings, and the field there.
    Locate(Vec<(u64, Row)>),
    Find(Search),
    Preview(Option<Preview>),
    Stamp(String),
    Read(Download),
    Export(Download),
    Parcel(Parcel),
    Holder(Option<Holder>),
    Pack(Packed),
    FrameZip(ZipFrame),
    Index(Indexed),
    Query(Matches),
    Users(Matches),
    Grep(Grepped),
}

/// A file to be saved, or part of one.
#[derive(Debug, Serialize, TS)]
pub struct Download {
    pub name: String,
    #[serde(with = "serde_bytes")]
    #[ts(type = "Uint8Array<ArrayBuffer>")]
    pub bytes: Vec<u8>,
    /// How it differs from what the user may take it for.
    pub notes: Vec<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct Parcel {
    /// Each named by its path, the one that was asked for first.
    pub files: Vec<Download>,
    /// The options, with any that are needed to find the others.
    pub keys: BTreeMap<String, String>,
}

/// The file on disk that a path leads into.
#[derive(Debug, Serialize, TS)]
pub struct Holder {
    pub name: String,
    /// The rest of the path.
    pub inside: String,
}

/// One layer of one file.
#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
pub struct Target {
    pub path: String,
    pub layer: String,
    /// What dissects it in place of its own format: a template under the empty name, and whatever that may import.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    pub template: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Order {
    Name,
    Kind,
    Size,
}

#[derive(Debug, Serialize, TS)]
pub struct Page {
    pub total: usize,
    pub entries: Vec<Listed>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Listed {
    pub name: String,
    pub kind: Kind,
    /// Not known until the file is opened, where a browser supplies it.
    pub size: Option<u64>,
    /// The archive that a game folder takes the file from.
    pub archive: Option<String>,
    /// How many other copies of the path lose to this one.
    pub hides: usize,
    /// It, or anything in it.
    pub is_changed: bool,
}
