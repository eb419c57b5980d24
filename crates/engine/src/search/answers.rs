//! Searches through a whole source.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use hexcavate_document::{Place, Sort};

/// How far the index has come.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Indexed {
    pub visited: usize,
    pub waiting: usize,
    /// The files and folders that could not be read.
    pub failures: usize,
    pub first_failure: Option<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct Match {
    pub name: String,
    pub sort: Sort,
    pub place: Place,
}

#[derive(Debug, Serialize, TS)]
pub struct Matches {
    pub total: usize,
    /// The best of them.
    pub found: Vec<Match>,
}

/// What is looked for in files.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Pattern {
    Bytes(Vec<u8>),
    /// In whichever encoding a file has.
    Text(String),
}

/// Where a search for bytes goes on.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, TS)]
pub struct Cursor {
    pub file: usize,
    pub offset: u64,
    /// How many the file has had.
    pub matches: usize,
}

#[derive(Debug, Serialize, TS)]
pub struct Grepped {
    pub found: Vec<Match>,
    pub next: Cursor,
    /// The search is over when `next` has passed these, unless the index is still growing.
    pub files: usize,
    pub failures: usize,
}
