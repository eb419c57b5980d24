//! Long lists. However many items one has, a trace gets a single event, and keeps the item's
//! parser so as to replay it on the few items that somebody looks at.

use super::Reader;
use crate::dissect::{Field, Layout, Trace};
use crate::{Error, Result, Span};

#[cold]
fn list_cut_short(name: &str, start: u64, count: u64, stride: usize, remain: u64) -> Error {
    let needed = count.saturating_mul(stride as u64);
    let cause = format!("{name} needs {needed} bytes ({count} × {stride}), {remain} remain");
    Error::malformed(start, cause)
}

#[cold]
fn empty_item(name: &str, offset: u64) -> Error {
    Error::malformed(offset, format!("an item of {name} has no bytes"))
}

/// A count field. It remembers where it was read, because that is where a bad one is at fault.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Count {
    pub(crate) name: &'static str,
    pub(crate) at: u64,
    pub(crate) value: u64,
}

impl Count {
    /// Moves the fault of a list that does not fit to this field.
    #[cold]
    pub(crate) fn blame(self, error: &Error) -> Error {
        let Self { name, at, value } = self;
        let cause = format!("{name} is {value}, or the file is cut short: {}", error.cause());
        Error::malformed(at, cause)
    }

    /// Runs `read`, which takes this many items of `stride` bytes from `r`.
    #[inline(always)]
    pub(crate) fn items<'a, T>(
        self,
        r: &mut Reader<'a>,
        stride: usize,
        read: impl FnOnce(&mut Reader<'a>) -> Result<T>,
    ) -> Result<T> {
        let remain = r.rest().len() as u64;
        read(r).map_err(|error| match self.value.saturating_mul(stride as u64) > remain {
            true => self.blame(&error),
            false => error,
        })
    }
}

impl<'a> Reader<'a> {
    /// A count, as `read` reads it.
    #[inline(always)]
    pub(crate) fn count<T: Into<u64>>(
        &mut self,
        name: &'static str,
        read: impl FnOnce(&mut Self, &'static str) -> Result<T>,
    ) -> Result<Count> {
        Ok(Count { name, at: self.offset(), value: read(self, name)?.into() })
    }

    /// An [`array`](Self::array) whose length a field gives.
    #[inline(always)]
    pub(crate) fn array_of<T>(
        &mut self,
        name: &'static str,
        count: Count,
        stride: usize,
        item: impl Fn(&mut Reader<'_>) -> Result<T> + Clone + 'static,
    ) -> Result<Vec<T>> {
        count.items(self, stride, |r| r.array(name, count.value, stride, item))
    }

    /// `count` items of `stride` bytes each. The count is checked before anything is allocated.
    ///
    /// A dissection keeps `item`, and runs it again on the items that are looked at. It sees only
    /// its own bytes, and must read them all: a debug build panics if it does not.
    #[inline(always)]
    pub fn array<T>(
        &mut self,
        name: &'static str,
        count: u64,
        stride: usize,
        item: impl Fn(&mut Reader<'_>) -> Result<T> + Clone + 'static,
    ) -> Result<Vec<T>> {
        let (mut offset, conventions, replayed) = (self.offset(), self.conventions, item.clone());
        let stored = self.take_list(name, count, stride, move |r| replayed(r).map(drop))?;
        let mut items = Vec::with_capacity(count as usize);
        for bytes in stored.chunks_exact(stride) {
            let mut reader = Reader::at(bytes, offset, Trace::OFF).with(conventions);
            items.push(item(&mut reader)?);
            debug_assert!(reader.rest().is_empty(), "{name} leaves part of an item unread");
            offset += stride as u64;
        }
        Ok(items)
    }

    /// Steps over `count` items of `stride` bytes each, which only a dissection reads.
    #[inline(always)]
    pub fn list(
        &mut self,
        name: &'static str,
        count: u64,
        stride: usize,
        item: impl Fn(&mut Reader<'_>) -> Result<()> + 'static,
    ) -> Result<()> {
        if count > 0 {
            self.take_list(name, count, stride, item)?;
        }
        Ok(())
    }

    /// The bytes of a list, for a caller that has a quicker way through them than `item`.
    #[inline(always)]
    pub(crate) fn take_list(
        &mut self,
        name: &'static str,
        count: u64,
        stride: usize,
        item: impl Fn(&mut Reader<'_>) -> Result<()> + 'static,
    ) -> Result<&'a [u8]> {
        let (start, remain, conventions) =
            (self.offset(), self.rest().len() as u64, self.conventions);
        if stride == 0 {
            return Err(empty_item(name, start));
        }
        let needed = count.saturating_mul(stride as u64);
        self.trace.add(move || {
            let present = count.min(remain / stride as u64);
            let span = Span::new(start, present * stride as u64);
            Field::list(name, span, present, Layout::Stride(stride as u64), move |r, _| {
                r.conventions = conventions;
                item(r)
            })
        });
        if needed > remain {
            return Err(list_cut_short(name, start, count, stride, remain));
        }
        self.take(name, needed as usize)
    }

    /// Items of varying length, up to the end of this reader.
    pub fn run<T>(
        &mut self,
        name: &'static str,
        item: impl Fn(&mut Reader<'_>) -> Result<T> + 'static,
        each: impl FnMut(T),
    ) -> Result<()> {
        self.run_while(name, |r, _| !r.rest().is_empty(), item, each)
    }

    /// Items of varying length, for as long as `more` says so, given the number read. An item
    /// must read the same wherever it stands in the run. An empty one is an error.
    pub fn run_while<T>(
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
                Ok(_) if quiet.offset() == before.offset() => {
                    return Err(empty_item(name, before.offset()));
                }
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
            let (item, conventions) = (item.clone(), self.conventions);
            Field::list(name, span, count, Layout::Marks(marks), move |r, _| {
                r.conventions = conventions;
                item(r).map(drop)
            })
        });
        if outcome.is_err() && self.trace.is_on() {
            // Show the item that failed, as far as it goes.
            return self.record(name, |r| item(r).map(drop)).and(outcome);
        }
        outcome
    }
}
