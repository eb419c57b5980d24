//! What the hex pane and the field tree are told.

use serde::Serialize;
use ts_rs::TS;

use super::Span;
use hexcavate_document::Notice;

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    /// The number of fields at the top.
    pub fields: usize,
    /// Whether records repeat among them, and so can be shown as a table.
    pub has_records: bool,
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
    /// The label that `TextDecoder` knows it by.
    pub encoding: &'static str,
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
    /// A word of a text that no field explains.
    Unclaimed,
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
    pub has_records: bool,
    /// Whether a new value can be typed for it.
    pub takes_a_value: bool,
    /// The value of a few numbers that go together.
    pub parts: Option<String>,
    pub picker: Option<Picker>,
}

/// A way to choose a field's value by what it means. An empty name names nothing.
#[derive(Debug, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Picker {
    Choice {
        names: Vec<&'static str>,
    },
    /// There is one for each bit.
    Flags {
        names: Vec<&'static str>,
    },
    Colour {
        rgb: [u8; 3],
    },
}

#[derive(Debug, PartialEq, Serialize, TS)]
#[serde(tag = "outcome", rename_all = "camelCase")]
pub enum Search {
    Found {
        at: u64,
        len: u64,
    },
    /// Not found yet: ask again from here.
    Unfinished {
        from: u64,
    },
    Absent,
}
