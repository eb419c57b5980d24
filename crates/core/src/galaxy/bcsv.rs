//! BCSV: rows of numbers and strings, in columns that are known by hashes.

use std::rc::Rc;

use super::codes::choices;
use super::columns::{hash, name_of};
use crate::read::{Count, Reader};
use crate::{Encoding, Result, Role, Span, TextEncoding, Value};

const MOST_COLUMNS: u64 = 1024;
/// Many cells may share one string, so each is read no further.
const LONGEST_TEXT: usize = 1024;
const KINDS: [&str; 7] = ["32 bits", "32 letters", "f32", "32 bits", "16 bits", "8 bits", "string"];
const SIZES: [usize; 7] = [4, 32, 4, 4, 2, 1, 4];
const LETTERS: u8 = 1;
const FLOAT: u8 = 2;
const STRING: u8 = 6;

/// A table: a `.bcsv`, `.pa`, `.bcam` or `.banmt`, or any file under `jmp/`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bcsv {
    /// In the file's order.
    pub columns: Vec<Column>,
    start: u64,
    row_size: usize,
    rows: Vec<u8>,
    strings: Vec<u8>,
}

/// Where each row keeps one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Column {
    /// The [`hash`] of its name.
    pub hash: u32,
    mask: u32,
    offset: usize,
    shift: u8,
    kind: u8,
}

/// One row. Each of its methods gives `None` if there is no such column, of such a type.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    table: &'a Bcsv,
    bytes: &'a [u8],
    /// Its record.
    pub span: Span,
}

impl Column {
    /// Its name, or where that is not known its hash in hexadecimal.
    pub fn name(&self) -> String {
        name_of(self.hash)
    }

    fn size(&self) -> usize {
        SIZES[usize::from(self.kind)]
    }

    fn word(&self, cell: &[u8]) -> u32 {
        cell[..self.size()].iter().fold(0, |word, &byte| word << 8 | u32::from(byte))
    }

    /// Whether it shares its bytes with other columns.
    fn is_packed(&self) -> bool {
        self.shift != 0 || (self.mask.trailing_ones() as usize) < 8 * self.size()
    }

    fn whole(&self, cell: &[u8]) -> i32 {
        let value = (self.word(cell) & self.mask).checked_shr(self.shift.into()).unwrap_or(0);
        let spare = if self.is_packed() { 0 } else { 32 - 8 * self.size() };
        (value << spare) as i32 >> spare
    }
}

fn text_in(bytes: &[u8]) -> String {
    let bytes = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    TextEncoding::SHIFT_JIS.decode(bytes).into_owned()
}

fn text_at(strings: &[u8], offset: u32) -> Option<String> {
    let rest = strings.get(offset as usize..).filter(|it| !it.is_empty())?;
    Some(text_in(&rest[..rest.len().min(LONGEST_TEXT)]))
}

impl Bcsv {
    /// Reads a whole file.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        read(&mut Reader::new(bytes))
    }

    /// In the file's order.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> {
        (0..self.rows.len().checked_div(self.row_size).unwrap_or(0)).map(|at| self.row_at(at))
    }

    /// The row with this index, if there is one.
    pub fn row(&self, index: usize) -> Option<Row<'_>> {
        (index < self.rows().len()).then(|| self.row_at(index))
    }

    fn row_at(&self, index: usize) -> Row<'_> {
        let (at, size) = (index * self.row_size, self.row_size);
        let span = Span::new(self.start + at as u64, size as u64);
        Row { table: self, bytes: &self.rows[at..][..size], span }
    }

    /// Where the rows end.
    pub(super) fn strings_start(&self) -> usize {
        self.start as usize + self.rows.len()
    }
}

impl Row<'_> {
    fn cell(&self, name: &str) -> Option<(&Column, &[u8])> {
        let wanted = hash(name);
        let column = self.table.columns.iter().find(|it| it.hash == wanted)?;
        Some((column, &self.bytes[column.offset..][..column.size()]))
    }

    /// An integer, of which -1 stands for none.
    pub fn whole(&self, name: &str) -> Option<i32> {
        let (column, cell) = self.cell(name)?;
        (![LETTERS, FLOAT, STRING].contains(&column.kind)).then(|| column.whole(cell))
    }

    /// A float.
    pub fn real(&self, name: &str) -> Option<f32> {
        let (column, cell) = self.cell(name)?;
        (column.kind == FLOAT).then(|| f32::from_bits(column.word(cell)))
    }

    /// A string.
    pub fn text(&self, name: &str) -> Option<String> {
        match self.cell(name)? {
            (column, cell) if column.kind == STRING => {
                text_at(&self.table.strings, column.word(cell))
            }
            (column, cell) => (column.kind == LETTERS).then(|| text_in(cell)),
        }
    }
}

/// There is no magic, but the rows begin where the columns end.
pub(crate) fn sniff(head: &[u8], size: u64) -> bool {
    let [rows, columns, start, stride, ..] = head.as_chunks::<4>().0 else { return false };
    let [rows, columns, start, stride] =
        [rows, columns, start, stride].map(|it| u64::from(u32::from_be_bytes(*it)));
    (1..=MOST_COLUMNS).contains(&columns)
        && start == 16 + 12 * columns
        && stride > 0
        && rows * stride <= size.saturating_sub(start)
        && head.get(27).is_some_and(|&kind| kind <= STRING)
}

pub(crate) fn read(r: &mut Reader<'_>) -> Result<Bcsv> {
    let r = &mut r.big_endian_shift_jis();
    let (rows, columns, start, row_size) = r.record("header", |r| {
        let rows = r.count("row_count", Reader::u32)?;
        let columns = r.count("column_count", Reader::u32)?;
        Ok((rows, columns, r.pointer("rows")?, r.u32("row_size")? as usize))
    })?;
    if let Count { value: count @ 1025.., at, .. } = columns {
        bail!(limit, at, "{count} columns are over the limit of {MOST_COLUMNS}");
    }
    let columns = r.array_of("columns", columns, 12, move |r| read_column(r, row_size))?;
    let mut table = Bcsv { columns, start: start.target, row_size, ..Bcsv::default() };
    if start.target < r.offset() || start.target > r.extent().end() {
        bail!(malformed, start.at, "the rows cannot begin at {:#x}", start.target);
    }
    let mut body = r.within(Span::between(start.target, r.extent().end()));
    let len = rows.value.saturating_mul(row_size as u64);
    table.strings = body.rest().get(len.try_into().unwrap_or(usize::MAX)..).unwrap_or(&[]).into();
    if rows.value > 0 {
        let mut shown = if r.trace.is_on() { table.columns.clone() } else { Vec::new() };
        shown.sort_by_key(|it| it.offset);
        let strings: Rc<[u8]> = table.strings[..].into();
        let item = move |r: &mut Reader<'_>| read_row(r, &shown, &strings, start.target + len);
        let read_all =
            |r: &mut Reader<'_>| Ok(r.take_list("rows", rows.value, row_size, item)?.into());
        table.rows = rows.items(&mut body, row_size, read_all)?;
    }
    let used = table.strings.iter().rposition(|&byte| byte == 0).map_or(0, |last| last + 1);
    if r.trace.is_on() && used > 0 {
        let mut strings = body.within(Span::new(body.offset(), used as u64));
        strings.run("strings", |r| r.cstr("string"), drop)?;
    }
    body.skip(used)?;
    body.bytes("padding", body.rest().len())?;
    Ok(table)
}

fn read_column(r: &mut Reader<'_>, row_size: usize) -> Result<Column> {
    let column = r.record("columns", |r| {
        let (hash, mask) = (r.hex("hash")?, r.hex("mask")?);
        let (offset, shift, kind) =
            (r.u16("offset")?.into(), r.u8("shift")?, r.choice("type", &KINDS)?);
        Ok(Column { hash, mask, offset, shift, kind })
    })?;
    r.trace.amend(|field| field.value = Value::Text(column.name()));
    match SIZES.get(usize::from(column.kind)) {
        None => bail!(malformed, r.offset() - 1, "there is no type {}", column.kind),
        Some(size) if column.offset + size > row_size => {
            bail!(malformed, r.offset() - 4, "{} lies past a row's {row_size} bytes", column.name())
        }
        Some(_) => Ok(column),
    }
}

/// `columns` are in the order of their bytes.
fn read_row(r: &mut Reader<'_>, columns: &[Column], strings: &[u8], base: u64) -> Result<()> {
    let (row, mut title) = (*r, None);
    r.record("rows", |r| {
        for column in columns {
            let start = row.offset() + column.offset as u64;
            r.unused(start.saturating_sub(r.offset()) as usize)?;
            let (mut cell, name) =
                (row.within(Span::new(start, column.size() as u64)), column.name());
            let text = read_cell(&mut cell, column, strings, base)?;
            title = title.take().or(text.filter(|_| name == "name"));
            // What a drag in a level moves.
            if name.starts_with("pos_") || name.starts_with("pnt0_") {
                r.trace.amend(|field| field.name = "position");
            }
            r.rename(|| name);
            r.skip(cell.offset().saturating_sub(r.offset()) as usize)?;
        }
        r.unused(r.rest().len())
    })?;
    title.inspect(|title| r.trace.title(None, title));
    Ok(())
}

fn read_cell(
    r: &mut Reader<'_>,
    column: &Column,
    strings: &[u8],
    base: u64,
) -> Result<Option<String>> {
    let cell = r.rest();
    match (column.kind, column.size()) {
        (LETTERS, size) => return r.padded_str("cell", size).map(Some),
        (FLOAT, _) => return r.f32("cell").map(|_| None),
        (STRING, _) => {
            let offset = r.u32("cell")?;
            let text = text_at(strings, offset);
            r.trace.amend(|field| match text.clone() {
                Some(text) => {
                    (field.role, field.type_name) = (Role::Text, "string");
                    (field.value, field.target) =
                        (Value::Text(text), Some(base + u64::from(offset)));
                    field.encoding = Encoding::Terminated(TextEncoding::SHIFT_JIS);
                }
                None => field.meaning = Some("past the strings".into()),
            });
            return Ok(text);
        }
        (_, 1) => _ = r.i8("cell")?,
        (_, 2) => _ = r.i16("cell")?,
        _ => _ = r.i32("cell")?,
    }
    if column.is_packed() {
        r.trace.amend(|field| {
            (field.type_name, field.value) =
                ("bits", Value::Unsigned(column.whole(cell) as u32 as u64));
            field.encoding = Encoding::Masked { mask: column.mask, shift: column.shift };
        });
        choices(column.hash).inspect(|names| r.one_of(names));
    }
    Ok(None)
}
