//! The messages between the page and its loader. `web/protocol.d.ts` is generated from these.
//!
//! Every request names its file, so a worker that replaces a crashed one can answer it too.

use std::collections::BTreeMap;

use hexcavate_scene::Control;
use hexcavate_scene::ta::script::Action;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Notice;

#[derive(Debug, Deserialize, TS)]
#[serde(tag = "verb", rename_all = "camelCase")]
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
    Locate {
        file: Target,
        span: Span,
    },
    /// One step of a search, which begins at `from` and goes either way.
    Find {
        file: Target,
        pattern: Vec<u8>,
        fold: bool,
        from: u64,
        backwards: bool,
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
    Frames(Vec<Frame>),
    Dissect(Overview),
    Bytes(Window),
    Lines(Lines),
    LineOf(u64),
    Fields(Vec<Row>),
    /// The way down to the field: each step's place among its siblings, and the field there.
    Locate(Vec<(u64, Row)>),
    Find(Search),
}

/// One layer of one file.
#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
pub struct Target {
    pub path: String,
    pub layer: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Span {
    pub start: u64,
    pub len: u64,
}

impl From<hexcavate_core::Span> for Span {
    fn from(span: hexcavate_core::Span) -> Self {
        Self { start: span.start, len: span.len }
    }
}

impl From<Span> for hexcavate_core::Span {
    fn from(span: Span) -> Self {
        Self::new(span.start, span.len)
    }
}

impl From<hexcavate_scene::ByteRange> for Span {
    fn from(range: hexcavate_scene::ByteRange) -> Self {
        hexcavate_core::Span::from(range).into()
    }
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
pub struct Listed {
    pub name: String,
    pub kind: Kind,
    /// Not known until the file is opened, where a browser supplies it.
    pub size: Option<u64>,
    /// The archive that a game folder takes the file from.
    pub archive: Option<String>,
    /// How many other copies of the path lose to this one.
    pub hides: usize,
}

/// Judged by name alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    Folder,
    Archive,
    Model,
    Animation,
    Image,
    Text,
    Other,
}

/// Everything that the page shows for one path, but for its bytes.
#[derive(Debug, Serialize, TS)]
pub struct Document {
    /// Spelt as the listings spell it.
    pub path: String,
    /// A short hash of the decoded bytes, for links. Archives and very large files have none.
    pub hash: Option<String>,
    pub facts: Vec<Fact>,
    pub notices: Vec<Notice>,
    /// None for a folder. The first is shown by default.
    pub layers: Vec<LayerInfo>,
    pub controls: Vec<Control>,
    /// The link keys that it reads beside its controls', and what each is if a link lacks it.
    pub defaults: BTreeMap<String, String>,
    pub accepts: Option<Accepts>,
    pub sections: Vec<Section>,
    pub script: Option<ScriptPanel>,
    pub view: View,
}

/// The script that is running on a model.
#[derive(Debug, Serialize, TS)]
pub struct ScriptPanel {
    pub path: String,
    pub actions: Vec<Action>,
    pub routines: Vec<String>,
    pub lines: Vec<CodeLine>,
}

#[derive(Debug, Serialize, TS)]
pub struct CodeLine {
    /// Its address, as jumps count.
    pub word: u32,
    pub span: Span,
    /// The routines that start here.
    pub label: String,
    pub name: String,
    pub operands: String,
    /// The word that it leads to.
    pub target: Option<u32>,
}

/// Files that are dropped on a document to be used with it, rather than opened.
#[derive(Debug, Serialize, TS)]
pub struct Accepts {
    pub suffixes: Vec<String>,
    /// The link key that lists such files, with `separator` between their paths.
    pub key: String,
    pub separator: String,
}

#[derive(Debug, Serialize, TS)]
pub struct Fact {
    pub label: String,
    pub value: String,
    /// A path that the value leads to.
    pub path: Option<String>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct LayerInfo {
    pub is_big_endian: bool,
    /// Whether it reads better as lines than as hex.
    pub is_text: bool,
    pub name: String,
    pub about: String,
    pub size: u64,
}

#[derive(Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum View {
    Listing,
    Model {
        #[serde(with = "serde_bytes")]
        #[ts(type = "Uint8Array<ArrayBuffer>")]
        scene: Vec<u8>,
        /// What each of its later parts holds.
        parts: Vec<String>,
    },
    Catalogue {
        shelves: Vec<Shelf>,
    },
    Code {
        lines: Vec<CodeLine>,
    },
    Tree {
        items: Vec<Item>,
    },
    Pictures {
        sequences: Vec<Strip>,
    },
    Colours {
        colours: Vec<Swatch>,
    },
    Text {
        text: String,
    },
    Sound {
        #[serde(with = "serde_bytes")]
        #[ts(type = "Uint8Array<ArrayBuffer>")]
        wav: Vec<u8>,
    },
    Bytes,
}

#[derive(Debug, Serialize, TS)]
pub struct Part {
    #[serde(with = "serde_bytes")]
    #[ts(type = "Uint8Array<ArrayBuffer>")]
    pub scene: Vec<u8>,
    pub notices: Vec<Notice>,
}

#[derive(Debug, Serialize, TS)]
pub struct Shelf {
    pub title: String,
    pub cards: Vec<Card>,
}

/// Something in a game, which may be made of many files.
#[derive(Debug, Serialize, TS)]
pub struct Card {
    pub title: String,
    pub detail: String,
    pub place: Place,
    /// The path of a picture of it.
    pub picture: Option<String>,
    pub figures: Vec<String>,
    pub warning: Option<String>,
    pub links: Vec<Link>,
}

impl Card {
    pub(super) fn new(title: String, detail: String, place: Place) -> Self {
        let (figures, links) = (Vec::new(), Vec::new());
        Self { title, detail, place, picture: None, figures, warning: None, links }
    }
}

#[derive(Debug, Serialize, TS)]
pub struct Link {
    pub label: String,
    pub place: Place,
}

/// Bytes that are not the opened file's, but that are shown with it.
#[derive(Debug, Serialize, TS)]
pub struct FileSpan {
    pub path: String,
    pub span: Span,
}

#[derive(Debug, Serialize, TS)]
pub struct Strip {
    pub name: String,
    pub frames: usize,
    pub span: Span,
}

#[derive(Debug, Serialize, TS)]
pub struct Swatch {
    pub rgb: [u8; 3],
    pub span: Span,
}

#[derive(Debug, Serialize, TS)]
pub struct Bitmap {
    pub width: u32,
    pub height: u32,
    #[serde(with = "serde_bytes")]
    #[ts(type = "Uint8Array<ArrayBuffer>")]
    pub rgba: Vec<u8>,
}

#[derive(Debug, Serialize, TS)]
pub struct Frame {
    pub bitmap: Bitmap,
    pub anchor: [i32; 2],
    pub seconds: f64,
    pub span: Span,
}

/// A list in the inspector, such as the pieces or the textures.
#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Section {
    pub title: String,
    /// The link key that lists the indices of hidden items, if items can be hidden.
    pub hide_key: Option<String>,
    /// Whether its items are the nodes that a link's `node` counts.
    pub is_nodes: bool,
    /// Whether there is more to ask about each item.
    pub has_details: bool,
    /// What to say when there are no items.
    pub if_empty: String,
    pub items: Vec<Item>,
}

#[derive(Debug, Default, Serialize, TS)]
pub struct Item {
    pub label: String,
    pub detail: String,
    /// The item that this one hangs from.
    pub parent: Option<u32>,
    /// Its bytes in this file.
    pub span: Option<Span>,
    /// The file that it is, or that it lies in.
    pub elsewhere: Option<Place>,
    pub record: Option<FileSpan>,
    pub thumbnail: Option<Bitmap>,
    pub switch: Option<Switch>,
}

/// A link inside the source.
#[derive(Debug, Serialize, TS)]
pub struct Place {
    pub path: String,
    pub keys: BTreeMap<String, String>,
}

/// Something that is turned on or off by giving a link key a value.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Switch {
    pub is_on: bool,
    pub key: String,
    pub value: String,
    /// Whether the file must then be loaded again.
    pub reload: bool,
}

/// One part of an item's details. Whatever is empty is left out.
#[derive(Debug, Default, Serialize, TS)]
pub struct Block {
    pub title: String,
    pub span: Option<Span>,
    /// Shows the model as of this block.
    pub switch: Option<Switch>,
    pub equations: Vec<String>,
    /// Labels and values.
    pub rows: Vec<(String, String)>,
    pub pictures: Vec<Picture>,
    pub tints: Vec<Tint>,
    /// Long text, folded until it is wanted.
    pub code: String,
}

#[derive(Debug, Serialize, TS)]
pub struct Picture {
    pub label: String,
    pub bitmap: Bitmap,
    pub span: Option<Span>,
}

/// A named colour, whose parts may lie outside 0 to 255.
#[derive(Debug, Serialize, TS)]
pub struct Tint {
    pub label: String,
    pub rgba: [i16; 4],
}

#[derive(Debug, Serialize, TS)]
pub struct Overview {
    /// The number of fields at the top.
    pub fields: usize,
    pub fault: Option<Notice>,
    /// Left out where counting would mean reading all through a large archive.
    pub unclaimed: Option<Unclaimed>,
}

#[derive(Debug, Serialize, TS)]
pub struct Unclaimed {
    pub bytes: u64,
    /// The first of the stretches.
    pub gaps: Vec<Span>,
}

#[derive(Debug, Serialize, TS)]
pub struct Window {
    #[serde(with = "serde_bytes")]
    #[ts(type = "Uint8Array<ArrayBuffer>")]
    pub bytes: Vec<u8>,
    /// The innermost fields. A byte in none of them is unclaimed.
    pub marks: Vec<Mark>,
}

#[derive(Debug, Serialize, TS)]
pub struct Lines {
    pub total: u64,
    pub rows: Vec<Line>,
}

#[derive(Clone, Copy, Debug, Serialize, TS)]
pub struct Line {
    pub span: Span,
    /// From 1.
    pub number: u64,
    /// Whether the row before holds the start of the same line.
    pub continues: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct Mark {
    pub span: Span,
    pub role: Role,
    /// The same for every field of one name, so that a record's layout shows as a pattern.
    pub tint: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Role {
    Group,
    Number,
    Pointer,
    Text,
    Bulk,
    Fault,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    pub label: String,
    pub type_name: String,
    pub value: String,
    pub meaning: Option<String>,
    /// The bytes that selecting the field selects.
    pub span: Span,
    pub role: Role,
    pub tint: u8,
    pub target: Option<u64>,
    pub children: u64,
}

#[derive(Debug, PartialEq, Serialize, TS)]
#[serde(tag = "outcome", rename_all = "camelCase")]
pub enum Search {
    Found {
        at: u64,
    },
    /// Not found yet: ask again from here.
    Unfinished {
        from: u64,
    },
    Absent,
}
