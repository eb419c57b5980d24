//! The lists, cards and blocks of a document, as the page receives them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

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

/// The script that is running on a model.
#[derive(Debug, Serialize, TS)]
pub struct ScriptPanel {
    pub path: String,
    pub actions: Vec<Action>,
    pub routines: Vec<String>,
    pub lines: Vec<CodeLine>,
}

/// A button, and the calls that it makes.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Action {
    pub label: String,
    /// As in a link, but without ticks.
    pub calls: Vec<String>,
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

#[derive(Debug, Serialize, TS)]
pub struct Message {
    /// What the game calls it.
    pub id: Option<u32>,
    pub text: String,
    pub span: Span,
}

/// Files that are dropped on a document to be used with it, rather than opened.
#[derive(Debug, Serialize, TS)]
pub struct Accepts {
    pub suffixes: Vec<String>,
    /// The link key that lists such files, with `separator` between their paths.
    pub key: String,
    pub separator: String,
}

#[derive(Debug, Default, Serialize, TS)]
pub struct Fact {
    pub label: String,
    pub value: String,
    /// A path that the value leads to.
    pub path: Option<String>,
    /// The link keys that go with it.
    pub keys: BTreeMap<String, String>,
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
    pub fn new(title: String, detail: String, place: Place) -> Self {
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
pub struct Swatch {
    pub rgb: [u8; 3],
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Bitmap {
    pub width: u32,
    pub height: u32,
    #[serde(with = "serde_bytes")]
    #[ts(type = "Uint8Array<ArrayBuffer>")]
    pub rgba: Vec<u8>,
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
    /// The item whose details hold a switch that is on, and so must be shown.
    pub opened: Option<usize>,
    /// What to say when there are no items.
    pub if_empty: String,
    /// The ways in which its items can be grouped, such as `Room`.
    pub groupings: Vec<String>,
    pub items: Vec<Item>,
}

#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Item {
    pub label: String,
    pub detail: String,
    /// The item that this one hangs from.
    pub parent: Option<u32>,
    /// Its group in each of the section's groupings.
    pub groups: Vec<String>,
    /// Its bytes in this file.
    pub span: Option<Span>,
    /// The file that it is, or that it lies in.
    pub elsewhere: Option<Place>,
    pub record: Option<FileSpan>,
    pub thumbnail: Option<Bitmap>,
    pub switch: Option<Switch>,
    /// Whether its label is the name of a texture, which other models may use too.
    pub is_texture: bool,
    /// The link keys with which an export gives its picture.
    pub png_keys: Option<BTreeMap<String, String>>,
}

impl Item {
    pub fn new(label: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { label: label.into(), detail: detail.into(), ..Self::default() }
    }
}

/// A link inside the source.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Place {
    pub path: String,
    pub keys: BTreeMap<String, String>,
}

impl Place {
    pub fn of_file(path: &str) -> Self {
        Self { path: path.to_owned(), keys: BTreeMap::new() }
    }

    pub fn of_bytes(path: &str, span: impl Into<Span>) -> Self {
        let span = span.into();
        let keys = [("at", span.start), ("len", span.len)];
        let keys = keys.map(|(key, value)| (key.into(), value.to_string())).into();
        Self { keys, ..Self::of_file(path) }
    }
}

impl Fact {
    pub fn new(label: &str, value: impl ToString) -> Self {
        Self { label: label.into(), value: value.to_string(), ..Self::default() }
    }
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
    pub pictures: Vec<Figure>,
    pub tints: Vec<Tint>,
    /// Long text, folded until it is wanted.
    pub code: String,
}

#[derive(Debug, Serialize, TS)]
pub struct Figure {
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
