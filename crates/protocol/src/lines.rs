//! A text file as rows on a screen: its lines, with the long ones wrapped.

use hexcavate_core::{Result, Source, Span, TextEncoding};

use crate::messages::{Line, Lines};

const MARK_EVERY: u64 = 256;
const READ_STEP: u64 = 256 << 10;

/// Enough to find any row by reading a few hundred.
pub(super) struct Index {
    width: usize,
    encoding: TextEncoding,
    total: u64,
    /// Every [`MARK_EVERY`]th row.
    marks: Vec<Line>,
}

/// That of the first block that is not plain ASCII, since only such a one can tell.
fn encoding_of(source: &dyn Source) -> Result<TextEncoding> {
    for block in source.blocks() {
        let block = block?;
        if !block.is_ascii() {
            return Ok(TextEncoding::of(&block));
        }
    }
    Ok(TextEncoding::UTF_8)
}

impl Index {
    #[inline(never)]
    pub(super) fn new(source: &dyn Source, width: usize) -> Result<Self> {
        let (width, encoding) = (width.clamp(8, 1000), encoding_of(source)?);
        let (index, mut total, mut marks) =
            (Self { width, encoding, total: 0, marks: Vec::new() }, 0_u64, Vec::new());
        let first = Line { span: Span::default().into(), number: 1, continues: false };
        index.scan(source, first, |row| {
            marks.extend(total.is_multiple_of(MARK_EVERY).then_some(row));
            total += 1;
            true
        })?;
        Ok(Self { total, marks, ..index })
    }

    /// The units in the row that `stored` starts with, and whether its line ends there. `text` is
    /// the same, narrowed.
    fn measure(&self, text: &[u8], stored: &[u8]) -> (usize, bool) {
        let (width, unit) = (self.width, self.encoding.unit());
        match memchr::memchr2(b'\n', b'\r', &text[..text.len().min(width + 1)]) {
            Some(end) => (end + 1 + usize::from(text[end..].starts_with(b"\r\n")), true),
            None if text.len() <= width => (text.len(), true),
            None => {
                let after_word = memchr::memrchr2(b' ', b'\t', &text[..width]).map(|it| it + 1);
                let is_whole = |&len: &usize| self.encoding.is_valid(&stored[..len * unit]);
                let between_letters = || (width - 3..=width).rev().find(is_whole);
                (after_word.or_else(between_letters).unwrap_or(width), false)
            }
        }
    }

    /// Visits rows from `first`, whose length is ignored, until `visit` says no more or the file ends.
    fn scan(
        &self,
        source: &dyn Source,
        first: Line,
        mut visit: impl FnMut(Line) -> bool,
    ) -> Result<()> {
        let mut next = first;
        while next.span.start < source.size() {
            let bytes = source.read(Span::new(next.span.start, READ_STEP))?;
            let is_last = next.span.start + bytes.len() as u64 == source.size();
            let narrowed = self.encoding.narrowed(&bytes);
            let (mut text, mut stored) = (&narrowed[..], &bytes[..]);
            while text.len() > if is_last { 0 } else { self.width + 2 } {
                let (units, ends) = self.measure(text, stored);
                let len = stored.len().min(units * self.encoding.unit());
                next.span.len = len as u64;
                if !visit(next) {
                    return Ok(());
                }
                next.span.start += len as u64;
                (next.number, next.continues) = (next.number + u64::from(ends), !ends);
                (text, stored) = (&text[units..], &stored[len..]);
            }
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn rows(&self, source: &dyn Source, first: u64, count: u64) -> Result<Lines> {
        let (mut rows, mut place) = (Vec::new(), first - first % MARK_EVERY);
        if let Some(&mark) = self.marks.get((first / MARK_EVERY) as usize) {
            self.scan(source, mark, |row| {
                rows.extend((place >= first).then_some(row));
                place += 1;
                place < first + count
            })?;
        }
        Ok(Lines { total: self.total, encoding: self.encoding.name(), rows })
    }

    /// The row that holds a byte, or the last.
    #[inline(never)]
    pub(super) fn row_of(&self, source: &dyn Source, offset: u64) -> Result<u64> {
        let mark = self.marks.partition_point(|mark| mark.span.start <= offset).saturating_sub(1);
        let first = mark as u64 * MARK_EVERY;
        let rows = self.rows(source, first, MARK_EVERY)?.rows;
        Ok(first + rows.partition_point(|row| row.span.start <= offset).saturating_sub(1) as u64)
    }
}
