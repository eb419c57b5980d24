//! What the page is told about the path that it shows.

use std::collections::BTreeMap;

use hexcavate_scene::Control;
use hexcavate_scene::ta::script::Action;
use serde::Serialize;
use ts_rs::TS;

use super::Span;
use crate::Notice;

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
#[serde(rename_all = "camelCase")]
pub struct LayerInfo {
    pub is_big_endian: bool,
    /// Whether it reads better as lines than as hex.
    pub is_text: bool,
    pub edited_as: Option<Editable>,
    pub name: String,
    pub about: String,
    pub size: u64,
}

/// What a file's edits are filed under, which is the same by every way to it.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Editable {
    /// The index of the source that stores it.
    pub source: usize,
    /// In that source, with archives spelt out.
    pub path: String,
    /// What it is stored under. A copy is not.
    pub compression: Option<String>,
    /// The archive or disc that holds it.
    pub archive: Option<String>,
    pub copy_name: String,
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
    pub(in crate::page) fn new(title: String, detail: String, place: Place) -> Self {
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
    /// The item whose details hold a switch that is on, and so must be shown.
    pub opened: Option<usize>,
    /// What to say when there are no items.
    pub if_empty: String,
    pub items: Vec<Item>,
}

#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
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
    /// Whether its label is the name of a texture, which other models may use too.
    pub is_texture: bool,
    /// The link keys with which an export gives its picture.
    pub png_keys: Option<BTreeMap<String, String>>,
}

/// A link inside the source.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Place {
    pub path: String,
    pub keys: BTreeMap<String, String>,
}

impl Place {
    pub(in crate::page) fn of_file(path: &str) -> Self {
        Self { path: path.to_owned(), keys: BTreeMap::new() }
    }

    pub(in crate::page) fn of_bytes(path: &str, span: Span) -> Self {
        let keys = [("at", span.start), ("len", span.len)];
        let keys = keys.map(|(key, value)| (key.into(), value.to_string())).into();
        Self { keys, ..Self::of_file(path) }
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

/// What a thumbnail is made from.
#[derive(Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Preview {
    Model {
        #[serde(with = "serde_bytes")]
        #[ts(type = "Uint8Array<ArrayBuffer>")]
        scene: Vec<u8>,
    },
    Picture {
        bitmap: Bitmap,
    },
}
