//! A table of records that a header gives by an offset and a count.

use super::{Count, Pointer, Reader};
use crate::Result;

#[derive(Clone, Copy)]
pub(crate) struct Table {
    /// Its name is the table's.
    pub(crate) start: Pointer,
    pub(crate) count: Count,
    pub(crate) stride: usize,
}

type Names = [&'static str; 2];

impl Table {
    pub(crate) fn count_then_offset(
        r: &mut Reader<'_>,
        names: Names,
        stride: usize,
    ) -> Result<Self> {
        Ok(Self { count: r.count(names[0], Reader::u32)?, start: r.pointer(names[1])?, stride })
    }

    pub(crate) fn offset_then_count(
        r: &mut Reader<'_>,
        names: Names,
        stride: usize,
    ) -> Result<Self> {
        Ok(Self { start: r.pointer(names[0])?, count: r.count(names[1], Reader::u32)?, stride })
    }

    /// Where a record is, if there is one with this index.
    pub(crate) fn place_of(self, index: u64) -> Option<u64> {
        (index < self.count.value).then(|| self.start.target + index * self.stride as u64)
    }

    /// Reads a u16 index into it.
    pub(crate) fn index(self, r: &mut Reader<'_>, name: &'static str) -> Result<u16> {
        let index = r.u16(name)?;
        r.leads_to(self.place_of(index.into()));
        if index == u16::MAX {
            r.means(|| "none");
        }
        Ok(index)
    }

    /// A cursor at its first record. An empty table's offset need lead nowhere.
    fn cursor<'a>(self, r: &Reader<'a>) -> Result<Reader<'a>> {
        if self.count.value == 0 { Ok(*r) } else { r.follow(self.start) }
    }

    #[inline(always)]
    pub(crate) fn records<T>(
        self,
        r: &Reader<'_>,
        item: impl Fn(&mut Reader<'_>) -> Result<T> + Clone + 'static,
    ) -> Result<Vec<T>> {
        self.cursor(r)?.array_of(self.start.name, self.count, self.stride, item)
    }

    #[inline(always)]
    pub(crate) fn step_over(
        self,
        r: &Reader<'_>,
        item: impl Fn(&mut Reader<'_>) -> Result<()> + 'static,
    ) -> Result<()> {
        let Self { count, start, stride } = self;
        count.items(&mut self.cursor(r)?, stride, |r| r.list(start.name, count.value, stride, item))
    }
}
