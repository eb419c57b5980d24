//! Tables of NUL-terminated Shift-JIS names.

use crate::limits::Budget;
use crate::read::Reader;
use crate::{Result, Span};

/// The names of a directory, which entries point into and may share.
pub(super) struct Names<'a> {
    bytes: &'a [u8],
    budget: Budget,
}

impl<'a> Names<'a> {
    /// `directory_size` bounds how much text the entries may lead to in all.
    pub(super) fn new(bytes: &'a [u8], directory_size: u64) -> Self {
        Self { bytes, budget: Budget::for_input(directory_size) }
    }

    /// The name at `offset` among the names, for the entry that lies at `entry`.
    pub(super) fn get(&mut self, offset: u32, entry: u64) -> Result<String> {
        let Some(rest) = self.bytes.get(offset as usize..).filter(|rest| !rest.is_empty()) else {
            let len = self.bytes.len();
            bail!(malformed, entry, "name_offset is {offset:#x}, but the names have {len} bytes");
        };
        let name = &rest[..memchr::memchr(0, rest).unwrap_or(rest.len())];
        self.budget.spend(name.len() as u64 + 12, entry)?;
        Ok(crate::TextEncoding::SHIFT_JIS.decode_name(name))
    }
}

/// Shows the names at the reader, up to the last that is not empty.
pub(super) fn read_names(r: &mut Reader<'_>) -> Result<()> {
    if !r.trace.is_on() {
        return Ok(());
    }
    let rest = r.rest();
    let closed = &rest[..memchr::memrchr(0, rest).unwrap_or(0)];
    let len = closed.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 2);
    let names = r.within(Span::new(r.offset(), len as u64));
    names.big_endian_shift_jis().run("names", |r| r.cstr("name"), drop)
}
