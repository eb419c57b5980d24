//! A text file as rows on a screen: its lines, with the long ones wrapped.

use std::ops::ControlFlow;

use hexcavate_core::{Result, Source, Span};

use super::protocol::{Line, Lines};

const MARK_EVERY: u64 = 256;
const READ_STEP: u64 = 256 << 10;

/// Enough to find any row by reading a few hundred.
pub(super) struct Index {
    width: usize,
    total: u64,
    /// Every [`MARK_EVERY`]th row.
    marks: Vec<Line>,
}

/// The length of the row that `text` starts with, and whether its line ends there.
fn measure(text: &[u8], width: usize) -> (usize, bool) {
    let reach = &text[..text.len().min(width + 1)];
    match memchr::memchr2(b'\n', b'\r', reach) {
        Some(end) => (end + 1 + usize::from(text[end..].starts_with(b"\r\n")), true),
        None if text.len() <= width => (text.len(), true),
        None => {
            let after_word = memchr::memrchr2(b' ', b'\t', &text[..width]).map(|blank| blank + 1);
            let between_letters = || (1..=width).rev().find(|&at| text[at] & 0xc0 != 0x80);
            (after_word.or_else(between_letters).unwrap_or(width), false)
        }
    }
}

/// Visits rows from `first`, whose length is ignored, until `visit` breaks or the file ends.
fn scan(
    source: &dyn Source,
    width: usize,
    first: Line,
    mut visit: impl FnMut(Line) -> ControlFlow<()>,
) -> Result<()> {
    let mut next = first;
    while next.span.start < source.size() {
        let bytes = source.read(Span::new(next.span.start, READ_STEP))?;
        let is_last = next.span.start + bytes.len() as u64 == source.size();
        let mut rest = &bytes[..];
        while rest.len() > if is_last { 0 } else { width + 2 } {
            let (len, ends) = measure(rest, width);
            next.span.len = len as u64;
            if visit(next).is_break() {
                return Ok(());
            }
            next.span.start += len as u64;
            (next.number, next.continues, rest) =
                (next.number + u64::from(ends), !ends, &rest[len..]);
        }
    }
    Ok(())
}

impl Index {
    pub(super) fn new(source: &dyn Source, width: usize) -> Result<Self> {
        let mut index = Self { width: width.clamp(8, 1000), total: 0, marks: Vec::new() };
        let first = Line { span: Span::default().into(), number: 1, continues: false };
        scan(source, index.width, first, |row| {
            index.marks.extend(index.total.is_multiple_of(MARK_EVERY).then_some(row));
            index.total += 1;
            ControlFlow::Continue(())
        })?;
        Ok(index)
    }

    pub(super) fn rows(&self, source: &dyn Source, first: u64, count: u64) -> Result<Lines> {
        let (mut rows, mut place) = (Vec::new(), first - first % MARK_EVERY);
        if let Some(&mark) = self.marks.get((first / MARK_EVERY) as usize) {
            scan(source, self.width, mark, |row| {
                rows.extend((place >= first).then_some(row));
                place += 1;
                if place < first + count {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            })?;
        }
        Ok(Lines { total: self.total, rows })
    }

    /// The row that holds a byte, or the last.
    pub(super) fn row_of(&self, source: &dyn Source, offset: u64) -> Result<u64> {
        let mark = self.marks.partition_point(|mark| mark.span.start <= offset).saturating_sub(1);
        let first = mark as u64 * MARK_EVERY;
        let rows = self.rows(source, first, MARK_EVERY)?.rows;
        Ok(first + rows.partition_point(|row| row.span.start <= offset).saturating_sub(1) as u64)
    }
}
