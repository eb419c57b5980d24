//! The table view's questions about a list of records.

use hexcavate_core::{Error, ErrorKind, Result, Value};
use hexcavate_table::{Cell, Record, STEP, Sort, Table};

use super::bytes::Dissected;
use crate::messages::{TableCell, TablePage, TableQuery, TableRow};

#[inline(never)]
pub(super) fn page(file: &Dissected, query: TableQuery) -> Result<TablePage> {
    let kept = file.table.take().filter(|(parent, _)| *parent == query.parent);
    let new = || {
        let parent = file.descend(&query.parent)?;
        Table::new(file.dissection.clone(), file.layer.bytes.clone(), parent.as_ref())
    };
    let table = kept.map(|(_, table)| table).or_else(new);
    let mut table =
        table.ok_or_else(|| Error::new(ErrorKind::NotFound, "there is no list here"))?;
    let page = fill(&mut table, &query);
    file.table.set(Some((query.parent, table)));
    page
}

fn fill(table: &mut Table, query: &TableQuery) -> Result<TablePage> {
    let &TableQuery { column, is_descending, start, count, find, as_csv, .. } = query;
    if table.columns().is_empty() {
        // A loader that has just started must number the columns as the last one did.
        table.rows(0..256);
    }
    table.sort(column.map(|column| Sort { column, is_descending }))?;
    let unread = if as_csv || column.is_some() { table.scan() } else { 0 };
    let mut page = TablePage { total: table.record_count(), unread, ..TablePage::default() };
    let rows = start..start.saturating_add(count.min(STEP));
    if unread == 0 && as_csv {
        page.csv = String::from_utf8_lossy(&table.csv(rows)?).into_owned();
    } else if unread == 0 {
        page.rows = table.rows(rows).into_iter().map(row).collect();
        page.found = find.and_then(|place| table.row_of(place));
    }
    Ok(TablePage { columns: table.columns().to_vec(), ..page })
}

fn row(Record { index, span, cells, .. }: Record) -> TableRow {
    let cell = |Cell { value, meaning, span }| {
        let is_number = !matches!(value, Value::Text(_));
        TableCell { text: value.to_string(), meaning, is_number, span: span.into() }
    };
    let cells = cells.into_iter().map(|own| own.map(cell)).collect();
    TableRow { index, span: span.into(), cells }
}
