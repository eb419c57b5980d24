//! What the page is told about the path that it shows.

use std::collections::BTreeMap;

use hexcavate_document::{
    Accepts, CodeLine, Fact, Item, Message, ScriptPanel, Section, Sequence, Shelf, Span, Swatch,
    Track,
};
use hexcavate_scene::Control;
use serde::Serialize;
use ts_rs::TS;

use super::{Bitmap, Notice};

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
    /// The suffixes of the files that can be brought into it.
    pub imports: &'static [&'static str],
    pub sections: Vec<Section>,
    pub script: Option<ScriptPanel>,
    /// The place, among its fields, of a list to show as a table.
    pub table: Option<u32>,
    /// For a disc: the path of the file whose picture heads its page, or an empty one.
    pub banner: Option<String>,
    pub view: View,
}

#[derive(Debug, Serialize, TS)]
pub struct CodePage {
    /// Of the place that was asked for.
    pub offset: u64,
    /// All that was looked at.
    pub span: Span,
    pub lines: Vec<CodeLine>,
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

/// What a file's changes are filed under, which is the same by every way to it.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Editable {
    /// The index of the source that stores it.
    pub source: usize,
    /// Its path in that source, with archives spelt out, before anything was renamed.
    pub key: String,
    /// What it is stored under. A copy is not.
    pub compression: Option<String>,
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
        sequences: Vec<Sequence>,
        #[serde(rename = "isFont")]
        is_font: bool,
    },
    Player {
        tracks: Vec<Track>,
    },
    Program {
        /// The offset to begin reading at.
        start: u64,
    },
    Messages {
        messages: Vec<Message>,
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
    /// Bytes of no format that is known.
    Unknown,
}

#[derive(Debug, Serialize, TS)]
pub struct Part {
    #[serde(with = "serde_bytes")]
    #[ts(type = "Uint8Array<ArrayBuffer>")]
    pub scene: Vec<u8>,
    pub notices: Vec<Notice>,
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
