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
mod names;
pub(crate) mod rarc;
pub(crate) mod u8_archive;
pub(crate) mod wia;
pub(crate) mod wii;
pub(crate) mod write;
mod yay0;
mod yaz0;

pub use boot::DiscHeader;
pub use dol::{Dol, Section};
pub use lz::Compression;

/// A look ahead that claims nothing.
fn word_at(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?))
}
