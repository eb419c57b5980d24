//! The pieces that the page puts a ZIP together from.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What one path adds to a ZIP. Paths count from the ZIP's top.
#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Packed {
    pub files: Vec<Deflated>,
    /// What a folder or archive holds, to be packed in turn.
    pub inside: Vec<String>,
    /// Why parts of it could not be listed.
    pub skipped: Vec<String>,
    /// Those of its folders that hold nothing.
    pub empty_folders: Vec<String>,
    /// How its files differ from what the user may take them for.
    pub notes: Vec<String>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Deflated {
    pub path: String,
    /// Of the file up to the end of this piece.
    pub checksum: Checksum,
    /// If not, the same request gives the next piece `after` this one.
    pub is_last: bool,
    #[serde(with = "serde_bytes")]
    #[ts(type = "Uint8Array<ArrayBuffer>")]
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, TS)]
pub struct Checksum {
    pub size: u64,
    pub crc: u32,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Member {
    /// A folder's ends in a slash.
    pub path: String,
    pub checksum: Checksum,
    pub deflated_size: u64,
}

/// A ZIP without its members' deflated bytes.
#[derive(Debug, Serialize, TS)]
pub struct ZipFrame {
    #[serde(with = "serde_bytes")]
    #[ts(type = "Uint8Array<ArrayBuffer>")]
    pub bytes: Vec<u8>,
    /// Where in `bytes` each member's belong.
    pub gaps: Vec<usize>,
}
