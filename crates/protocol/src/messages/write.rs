//! The messages that change and save files. They are apart so that only editing downloads them.
//! One that speaks of an attached file comes with a blob.

use std::collections::BTreeMap;

pub use hexcavate_document::Listing;
pub use hexcavate_engine::save::{Form, Offer};
use hexcavate_scene::Control;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Checksum, Download, Editable, Span, Target};

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(tag = "verb")]
pub enum WriteRequest {
    /// All that has been done to one file or folder. With nothing done, it is as stored again.
    Change {
        source: usize,
        change: Change,
    },
    /// Where changes to `path` are filed, or to what would lie at `below` inside it.
    Spot {
        path: String,
        below: String,
    },
    Fingerprint {
        source: usize,
        key: String,
    },
    /// The value of the text field at `span`, for editing.
    Spell {
        file: Target,
        span: Span,
    },
    /// The edit that would give the field at `span` the value that `text` spells.
    Encode {
        file: Target,
        span: Span,
        text: String,
    },
    /// The whole of the edit that begins with this.
    Mend {
        path: String,
        splice: Splice,
    },
    /// The edit that would move what the record at `span` places.
    Move {
        path: String,
        span: Span,
        by: [f32; 3],
    },
    /// All of a text file, for editing.
    Text {
        path: String,
    },
    /// The edit that would give a text file this text.
    Retype {
        path: String,
        text: String,
    },
    /// The edit that would bring the attached file in.
    Import {
        path: String,
        name: String,
        options: BTreeMap<String, String>,
    },
    /// The text that a file is compiled from.
    Listing {
        path: String,
    },
    /// A path to each of these sources' keys, as far as there is one.
    Ways {
        keys: Vec<(usize, String)>,
    },
    /// `names` are those of the sources.
    Offers {
        names: Vec<String>,
    },
    /// For the file on disk that holds `path`.
    Outermost {
        path: String,
    },
    /// Makes the file. With a patch attached, it is the stored one after that.
    Save {
        offer: Offer,
    },
    /// The next piece of the file that was made.
    Piece {
        after: Checksum,
    },
    /// Of the attached file.
    Checksum,
}

#[derive(Debug, Serialize, TS)]
#[serde(tag = "verb", content = "value", rename_all = "camelCase")]
pub enum WriteReply {
    Change(()),
    Spot(Spot),
    Fingerprint(String),
    Spell(String),
    Encode(Revision),
    Mend(Revision),
    Move(Revision),
    Text(String),
    Retype(Revision),
    Import(Revision),
    Listing(Listing),
    Ways(Vec<String>),
    Offers(Vec<Offer>),
    Outermost(Option<Offer>),
    Save(Made),
    Piece(Piece),
    Checksum(Checksum),
}

/// The attached file is its contents, before any splices.
#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    /// This and the next are as in [`Editable`].
    pub key: String,
    pub compression: Option<String>,
    pub name: Option<String>,
    pub is_removed: bool,
    pub splices: Vec<Splice>,
    /// Whether only splices have come or gone since the last for this key.
    pub is_in_place: bool,
}

/// These bytes take the place of those in `span`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Splice {
    pub span: Span,
    #[serde(with = "serde_bytes")]
    #[ts(type = "Uint8Array<ArrayBuffer>")]
    pub bytes: Vec<u8>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Spot {
    pub file: Editable,
    /// The other folders that are shown as one with it.
    pub namesakes: Vec<Editable>,
    /// The name that a new file must be given, if its key has another.
    pub name: Option<String>,
    pub is_taken: bool,
    pub is_folder: bool,
}

/// An edit that is yet to be made.
#[derive(Debug, Serialize, TS)]
pub struct Revision {
    pub file: Editable,
    /// A path to that file.
    pub way: String,
    /// To be made in order.
    pub splices: Vec<Splice>,
    pub summary: String,
    pub warnings: Vec<String>,
    pub controls: Vec<Control>,
    /// Other files that it adds or replaces, named by their paths.
    pub beside: Vec<Download>,
    pub review: Option<Review>,
}

/// What to see before an edit is accepted.
#[derive(Debug, Serialize, TS)]
pub struct Review {
    /// Each is a label, and what the old and the new have.
    pub rows: Vec<(String, String, String)>,
    /// The scenes, where there are any.
    pub views: Vec<Download>,
}

#[derive(Debug, Serialize, TS)]
pub struct Made {
    pub size: u64,
    pub before: Option<u64>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct Piece {
    /// Of the file up to the end of this piece.
    pub checksum: Checksum,
    #[serde(with = "serde_bytes")]
    #[ts(type = "Uint8Array<ArrayBuffer>")]
    pub bytes: Vec<u8>,
}
