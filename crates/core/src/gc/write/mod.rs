//! The writers of discs, archives and compression, which [`crate::write`] calls.

pub(crate) mod disc;
mod fst;
pub(crate) mod lz;
pub(crate) mod rarc;
mod room;
pub(crate) mod u8_archive;

use crate::Result;
use crate::write::too_large;

/// The name at `offset` among NUL-terminated ones.
fn name_at(names: &[u8], offset: u32) -> &[u8] {
    let rest = names.get(offset as usize..).unwrap_or_default();
    &rest[..memchr::memchr(0, rest).unwrap_or(rest.len())]
}

/// Returns where it lies among the names.
fn add_name(names: &mut Vec<u8>, name: &[u8]) -> Result<u32> {
    let offset = names.len();
    if offset >= 1 << 24 {
        return Err(too_large("the names of the files take over 16 MiB"));
    }
    names.extend(name);
    names.push(0);
    Ok(offset as u32)
}
