//! Long lists. However many items one has, a trace gets a single event, and keeps the item's
//! parser so as to replay it on the few items that somebody looks at.

use super::Reader;
use crate::dissect::{Field, Layout, Trace};
use crate::{Error, Result, Span};

impl Reader<'_> {
    /// `count` items of `stride` bytes each. The count is checked before anything is allocated.
    #[inline(always)]
    pub(crate) fn array<T>(
        &mut self,
        name: &'static str,
        count: u64,
        stride: usize,
        item: impl Fn(&mut Reader<'_>) -> Result<T> + Clone + 'static,
    ) -> Result<Vec<T>> {
        let start = self.offset();
        let remain = self.rest().len() as u64;
        let needed = count.saturating_mul(stride as u64);
        self.trace.add(|| {
            let present = count.min(remain / stride as u64);
            let (span, item) = (Span::new(start, present * stride as u64), item.clone());
            Field::list(name, span, present, Layout::Stride(stride as u64), move |r| {
                item(r).map(drop)
            })
        });
        if needed > remain {
            let cause =
                format!("{name} needs {needed} bytes ({count} × {stride}), {remain} remain");
            return Err(Error::malformed(start, cause));
        }
        let mut items = Vec::with_capacity(count as usize);
        let mut offset = start;
        for bytes in self.take(name, needed as usize)?.chunks_exact(stride) {
            let mut reader = Reader::new(bytes, offset, Trace::OFF);
            items.push(item(&mut reader)?);
            debug_assert!(reader.rest().is_empty(), "{name} leaves part of an item unread");
            offset += stride as u64;
        }
        Ok(items)
    }

    /// Items of varying length, up to the end of this reader.
    pub(crate) fn run<T>(
        &mut self,
        name: &'static str,
        item: impl Fn(&mut Reader<'_>) -> Result<T> + 'static,
        each: impl FnMut(T),
    ) -> Result<()> {
        self.run_while(name, |r, _| !r.rest().is_empty(), item, each)
    }

    /// Items of varying length, for as long as `more` says so, given the number read. An item
    /// must read the same wherever it stands in the run, and must not be empty.
    pub(crate) fn run_while<T>(
        &mut self,
        name: &'static str,
        mut more: impl FnMut(&Reader<'_>, u64) -> bool,
        item: impl Fn(&mut Reader<'_>) -> Result<T> + 'static,
        mut each: impl FnMut(T),
    ) -> Result<()> {
        let start = self.offset();
        let mut quiet = self.quiet();
        let (mut count, mut marks, mut outcome) = (0, Vec::new(), Ok(()));
        while more(&quiet, count) {
            let before = quiet;
            match item(&mut quiet) {
                Ok(value) => each(value),
                Err(error) => {
                    (quiet, outcome) = (before, Err(error));
                    break;
                }
            }
            if self.trace.is_on() && count % Layout::MARK_EVERY == 0 {
                marks.push(before.offset());
            }
            count += 1;
        }
        let span = quiet.since(start);
        self.take(name, span.len as usize)?;
        let item = std::rc::Rc::new(item);
        self.trace.add(|| {
            let item = item.clone();
            Field::list(name, span, count, Layout::Marks(marks), move |r| item(r).map(drop))
        });
        if outcome.is_err() && self.trace.is_on() {
            // Show the item that failed, as far as it goes.
            return self.record(name, |r| item(r).map(drop)).and(outcome);
        }
        outcome
    }
}
