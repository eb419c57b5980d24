//! GameCube and Wii containers: discs in their encodings, archives, and compression.
//!
//! Discs and archives are opened through [`Format::open_archive`](crate::Format::open_archive).
//! A disc's members are `sys/` and `files/`, as Dolphin extracts them.

pub(crate) mod boot;
pub(crate) mod ciso;
pub(crate) mod disc;
pub(crate) mod dol;
pub(crate) mod foreign;
pub(crate) mod fst;
pub(crate) mod gcz;
pub(crate) mod lz;
pub(crate) mod members;
mod names;
pub(crate) mod padding;
pub(crate) mod rarc;
pub(crate) mod u8_archive;
pub(crate) mod wia;
pub(crate) mod wii;
mod yay0;
mod yaz0;

pub use boot::DiscHeader;
pub use dol::{Dol, Section};
pub use lz::Compression;

use crate::Result;
use crate::read::Reader;

/// A word that is best read in hexadecimal, such as a place in the console's memory.
fn hex(r: &mut Reader<'_>, name: &'static str) -> Result<u32> {
    let value = r.u32(name)?;
    r.means(|| format!("{value:#010x}"));
    Ok(value)
}

/// A look ahead that claims nothing.
fn word_at(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?))
}
