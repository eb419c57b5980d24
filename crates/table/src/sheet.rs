//! CSV in which a file's text stays text.

use std::ops::Range;

use hexcavate_core::{Error, ErrorKind, Result};

use crate::Table;
use crate::cells::as_number;

impl Table {
    /// These rows, under the columns' names if they are the first. [`scan`](Self::scan) must be
    /// done, so that every column is known.
    pub fn csv(&mut self, rows: Range<u64>) -> Result<Vec<u8>> {
        let failed = |error: &dyn std::fmt::Display| Error::new(ErrorKind::Io, error.to_string());
        let mut writer = csv::WriterBuilder::new()
            .quote_style(csv::QuoteStyle::NonNumeric)
            .from_writer(Vec::new());
        let width = self.columns().len();
        let names = self.columns().iter().map(|name| inert(name));
        if rows.start == 0 {
            let names = ["#", "file offset"].map(str::to_owned).into_iter().chain(names);
            writer.write_record(names).map_err(|error| failed(&error))?;
        }
        for mut record in self.rows(rows) {
            record.cells.resize(width, None);
            let values = record.cells.iter().map(|cell| {
                cell.as_ref().map_or(String::new(), |cell| inert(&cell.value.to_string()))
            });
            let place = [record.index, record.span.start].map(|number| number.to_string());
            writer.write_record(place.into_iter().chain(values)).map_err(|error| failed(&error))?;
        }
        writer.into_inner().map_err(|error| failed(&error))
    }
}

/// Puts an apostrophe before what a spreadsheet would run, and escapes what a terminal would obey.
fn inert(text: &str) -> String {
    if as_number(text).is_some() {
        return text.to_owned();
    }
    let (mut safe, mut may_start_cell) = (String::new(), true);
    for letter in text.chars() {
        if may_start_cell && "=+-@＝＋－＠".contains(letter) {
            safe.push('\'');
        }
        // Where the comma is a decimal sign, spreadsheets split cells at semicolons.
        may_start_cell =
            letter == ';' || may_start_cell && (letter.is_whitespace() || letter == '"');
        if letter.is_control()
            || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        {
            safe.extend(letter.escape_default());
        } else {
            safe.push(letter);
        }
    }
    safe
}
