//! The messages of the tools for studying files. They are apart so that only those download them.

use std::collections::BTreeMap;

pub use hexcavate_engine::clues::Clues;
pub use hexcavate_engine::diff::{AlignedRow, Change as Alteration, Detail};
use hexcavate_scene::Control;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Bitmap, Span, Target};

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(tag = "verb")]
pub enum StudyRequest {
    /// With no `before`, it is `after` as it was without the changes.
    Diff {
        before: Option<String>,
        after: String,
    },
    #[serde(rename_all = "camelCase")]
    Sides {
        detail: Detail,
        is_of_changes: bool,
    },
    Survey {
        path: String,
    },
    Explain {
        path: String,
    },
    /// Runs a jq filter on the next few files. It must be asked one at a time, until it is done.
    Filter {
        text: String,
    },
    Clues {
        path: String,
    },
    /// The file's bytes as points, triangles or a picture.
    See {
        path: String,
        options: BTreeMap<String, String>,
    },
    /// The bytes of one texel of that picture.
    Texel {
        path: String,
        options: BTreeMap<String, String>,
        place: [u64; 2],
    },
    /// Checks a template, given as a target has it.
    Template {
        texts: BTreeMap<String, String>,
    },
    /// The text of the target's template, with one more field.
    #[serde(rename_all = "camelCase")]
    Extend {
        file: Target,
        name: String,
        type_name: String,
        span: Span,
        records: Option<(u64, u64)>,
    },
}

#[derive(Debug, Serialize, TS)]
#[serde(tag = "verb", content = "value", rename_all = "camelCase")]
pub enum StudyReply {
    Diff(Differences),
    Sides(Sides),
    Survey(Survey),
    Explain(Explained),
    Filter(Filtered),
    Clues(Clues),
    See(Seen),
    Texel(Option<Span>),
    Template(TemplateInfo),
    Extend(String),
}

#[derive(Debug, Default, Serialize, TS)]
pub struct Differences {
    pub found: Vec<Difference>,
    pub notes: Vec<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct Difference {
    pub path: String,
    pub change: Alteration,
    pub field: Option<String>,
    pub values: [String; 2],
    pub detail: Detail,
}

#[derive(Debug, Serialize, TS)]
pub struct Sides {
    pub sights: [Option<Sight>; 2],
    pub rows: Vec<AlignedRow>,
}

#[derive(Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Sight {
    Model {
        #[serde(with = "serde_bytes")]
        #[ts(type = "Uint8Array<ArrayBuffer>")]
        scene: Vec<u8>,
    },
    Picture {
        bitmap: Bitmap,
    },
}

#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Filtered {
    /// Each is a file's path, and some JSON.
    pub found: Vec<(String, String)>,
    pub failures: Vec<String>,
    pub files: usize,
    pub is_done: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct Seen {
    /// Each with whether it is typed rather than chosen.
    pub controls: Vec<(Control, bool)>,
    pub sight: Option<Sight>,
    /// What it shows, or why it shows nothing.
    pub about: String,
}

#[derive(Debug, Serialize, TS)]
pub struct TemplateInfo {
    pub id: String,
    pub suffixes: Vec<String>,
    pub magic: Vec<u8>,
    /// The names of the others that it needs.
    pub imports: Vec<String>,
}

#[derive(Debug, Default, Serialize, TS)]
pub struct Survey {
    /// Each one's path from the folder, and its size as stored.
    pub files: Vec<(String, u64)>,
    pub skipped: Vec<String>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Explained {
    pub format: String,
    /// Of its bytes, from 0 to 1.
    pub share: f64,
    pub is_damaged: bool,
}
