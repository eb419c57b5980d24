//! A table, opened by itself.

use hexcavate_core::galaxy::{Bcsv, hash};
use hexcavate_core::{Result, Span};
use hexcavate_document::{Context, Document, Purpose, View, Writer};
use hexcavate_vfs::File;

/// In its dissection, the rows follow the header and the columns.
const ROWS: u32 = 2;

pub(crate) async fn table(file: &File, cx: &Context) -> Result<Document> {
    let table = file.parse(Bcsv::parse)?;
    let has_rows = table.rows().len() > 0 && !table.columns.is_empty();
    let mut document = Document::of(if has_rows { View::Table(ROWS) } else { View::Bytes });
    document.count("rows", "Rows", table.rows().len());
    document.count("columns", "Columns", table.columns.len());
    document.info.add("column_names", Vec::from_iter(table.columns.iter().map(|it| it.name())));
    // A galaxy's scenarios have a column named after each of its zones.
    if cx.purpose == Purpose::Page
        && file.name().eq_ignore_ascii_case("scenariodata.bcsv")
        && let Ok((_, zones)) = cx.find_near(&cx.path, "zonelist.bcsv").await
        && let Ok(zones) = zones.parse(Bcsv::parse)
    {
        for zone in zones.rows().take(table.columns.len()).filter_map(|row| row.text("ZoneName")) {
            document.fact(&format!("{:#010x}", hash(&zone)), zone);
        }
    }
    Ok(document)
}

pub(crate) struct Strings;

impl Writer for Strings {
    fn rename(&self, file: &File, span: Span, text: &str) -> Option<Result<Vec<u8>>> {
        file.parse(|bytes| Bcsv::with_text(bytes, span, text)).transpose()
    }
}
