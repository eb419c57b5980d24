//! What the table view asks and is told.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Span;

#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TableQuery {
    /// The places that lead from the top to the field that holds the records.
    pub parent: Vec<u64>,
    /// The column to sort by.
    pub column: Option<usize>,
    pub is_descending: bool,
    pub start: u64,
    pub count: u64,
    /// The place in `parent` of a field whose row is wanted.
    pub find: Option<u64>,
    pub as_csv: bool,
}

#[derive(Debug, Default, Serialize, TS)]
pub struct TablePage {
    pub total: u64,
    /// The records still to be read for a sort or for CSV. Until it is 0, ask again.
    pub unread: u64,
    pub columns: Vec<String>,
    pub rows: Vec<TableRow>,
    pub found: Option<u64>,
    pub csv: String,
}

#[derive(Debug, Serialize, TS)]
pub struct TableRow {
    pub index: u64,
    pub span: Span,
    pub cells: Vec<Option<TableCell>>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TableCell {
    pub text: String,
    pub meaning: Option<String>,
    pub is_number: bool,
    pub span: Span,
}
