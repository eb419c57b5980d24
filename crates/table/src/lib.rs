//! Internal to Hexcavate: a dissection's list of records as a table, and as CSV.
//!
//! Records are read when they are asked for. Only sorting and CSV read them all, and do so in
//! steps, so that a page stays responsive.

mod cells;
mod sheet;

use std::ops::Range;
use std::rc::Rc;

pub use cells::Cell;
use cells::{Columns, Key};
use hexcavate_core::{Dissection, Error, ErrorKind, Field, Result, Source, Span};

/// Sorting holds a key for each record.
pub const MOST_SORTED: u64 = 1 << 22;
/// The records that one step reads.
pub const STEP: u64 = 1 << 13;

pub struct Record {
    /// Its place among all the fields in its parent.
    pub place: u64,
    /// Its place among the records.
    pub index: u64,
    pub span: Span,
    /// By column. It stops at the last that the record has.
    pub cells: Vec<Option<Cell>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sort {
    pub column: usize,
    pub is_descending: bool,
}

enum Records {
    Array(Field),
    /// Those of one name, with their places.
    Repeated(Vec<(u64, Field)>),
}

pub struct Table {
    dissection: Rc<Dissection>,
    bytes: Rc<dyn Source>,
    records: Records,
    columns: Columns,
    sort: Option<Sort>,
    /// How many records [`Table::scan`] has read since the sort was set.
    scanned: u64,
    keys: Vec<Key>,
    /// The record in each row, once a sort is done.
    order: Vec<u32>,
}

impl Table {
    /// Of the records directly inside `parent`, or at the top, if there are any.
    pub fn new(
        dissection: Rc<Dissection>,
        bytes: Rc<dyn Source>,
        parent: Option<&Field>,
    ) -> Option<Self> {
        let records = match dissection.repeated_name(parent) {
            Some(name) => {
                let fields = (0..).zip(dissection.fields_in(parent, 0..u64::MAX));
                Records::Repeated(fields.filter(|(_, field)| field.name() == name).collect())
            }
            None => Records::Array(parent.filter(|_| dissection.has_records(parent))?.clone()),
        };
        let (columns, keys, order) = Default::default();
        Some(Self { dissection, bytes, records, columns, sort: None, scanned: 0, keys, order })
    }

    pub fn record_count(&self) -> u64 {
        match &self.records {
            Records::Array(array) => self.dissection.child_count(array),
            Records::Repeated(fields) => fields.len() as u64,
        }
    }

    /// Those of the records read so far. More may be added at the end.
    pub fn columns(&self) -> &[String] {
        &self.columns.names
    }

    /// The order holds once [`scan`](Self::scan) is done. Equal records keep the file's order.
    pub fn sort(&mut self, sort: Option<Sort>) -> Result<()> {
        if sort.is_some() && self.record_count() > MOST_SORTED {
            let cause = format!("this list is over the limit of {MOST_SORTED} records for sorting");
            return Err(Error::new(ErrorKind::Limit, cause));
        }
        if sort != self.sort {
            (self.sort, self.scanned, self.keys, self.order) = (sort, 0, Vec::new(), Vec::new());
        }
        Ok(())
    }

    /// Reads some more records, for their columns and their order. Gives how many are left.
    pub fn scan(&mut self) -> u64 {
        let (start, count) = (self.scanned, self.record_count());
        self.scanned = count.min(start + STEP);
        let records = self.read(start..self.scanned);
        if let Some(Sort { column, is_descending }) = self.sort.filter(|_| start < count) {
            self.keys.resize(self.scanned as usize, Key::Absent);
            for Record { index, cells, .. } in records {
                self.keys[index as usize] = Key::of(cells.into_iter().nth(column).flatten());
            }
            if self.scanned == count {
                let keys = std::mem::take(&mut self.keys);
                self.order = (0..count as u32).collect();
                self.order
                    .sort_by(|&a, &b| keys[a as usize].compare(&keys[b as usize], is_descending));
            }
        }
        count - self.scanned
    }

    /// The records in these rows.
    pub fn rows(&mut self, rows: Range<u64>) -> Vec<Record> {
        let rows = rows.start.min(self.record_count())..rows.end.min(self.record_count());
        if self.order.is_empty() {
            return self.read(rows);
        }
        let indices: Vec<_> = rows.map(|row| u64::from(self.order[row as usize])).collect();
        indices.into_iter().flat_map(|index| self.read(index..index + 1)).collect()
    }

    /// The row of the field that has this place in the parent, if it is a record.
    pub fn row_of(&self, place: u64) -> Option<u64> {
        let index = match &self.records {
            Records::Array(_) => place,
            Records::Repeated(fields) => {
                fields.binary_search_by_key(&place, |(own, _)| *own).ok()? as u64
            }
        };
        let sorted = self.order.iter().position(|&other| u64::from(other) == index);
        (index < self.record_count()).then_some(sorted.map_or(index, |row| row as u64))
    }

    fn read(&mut self, indices: Range<u64>) -> Vec<Record> {
        let fields: Vec<_> = match &self.records {
            Records::Array(array) => {
                (indices.start..).zip(self.dissection.children(array, indices.clone())).collect()
            }
            Records::Repeated(fields) => {
                fields[indices.start as usize..indices.end as usize].to_vec()
            }
        };
        let record = |(index, (place, field)): (u64, (u64, Field))| {
            let cells = self.columns.cells(&self.dissection, &*self.bytes, &field);
            Record { place, index, span: field.own_span(), cells }
        };
        indices.zip(fields).map(record).collect()
    }
}
