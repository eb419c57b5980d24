//! Telling which field of a block's header is wrong. A bad one shows only far from where it is.

use super::blocks::up_to_next;
use crate::read::{Count, Pointer, Reader};
use crate::{Error, Result, Span};

/// What the header of the block at hand says.
#[derive(Default)]
pub(super) struct Suspects {
    tables: Vec<Pointer>,
    /// The block's count, and a table that has so many items of this size.
    counted: Option<(Count, Pointer, u64)>,
}

impl Suspects {
    /// Reads the offset of one of the block's tables.
    pub(super) fn table(
        &mut self,
        r: &mut Reader<'_>,
        block: Span,
        name: &'static str,
    ) -> Result<Pointer> {
        r.pointer_from(block.start, name).inspect(|&table| self.tables.push(table))
    }

    /// Says that `table` has an item of `stride` bytes for each that the block counts.
    pub(super) fn counts(&mut self, block: Span, count: u16, table: Pointer, stride: u64) {
        let count = Count { name: "count", at: block.start + 8, value: count.into() };
        self.counted = table.unless_null().map(|table| (count, table, stride));
    }

    /// An offset that leads past `end`.
    pub(super) fn stray(&self, end: u64, of_what: &str) -> Option<Error> {
        let Pointer { name, at, target } = *self.tables.iter().find(|other| other.target > end)?;
        let cause = format!("{name} points to {target:#x}, past the end of {of_what} at {end:#x}");
        Some(Error::malformed(at, cause))
    }

    /// The likely cause, where something in `block` was found to be wrong. Real files bend these
    /// rules, so breaking one is no fault by itself.
    pub(super) fn culprit(&self, block: Span) -> Option<Error> {
        self.stray(block.end(), "its block").or_else(|| {
            let (count, table, stride) = self.counted?;
            let room =
                up_to_next(block, table.target, self.tables.iter().map(|other| other.target));
            let fitting = room.len / stride;
            let cause =
                format!("count is {}, but {} has room for {fitting}", count.value, table.name);
            (count.value > fitting).then(|| Error::malformed(count.at, cause))
        })
    }
}
