//! GameCube discs, Nintendo's archives, and the compression that wraps them.

mod disc;
mod lz;
mod rarc;
mod rvz;
mod tree;

pub use disc::{Disc, dol};
pub use lz::{yay0, yaz0};
pub use rarc::rarc;
pub use tree::u8_archive;

/// A length, count or offset as a big-endian `u32`.
pub(crate) fn word(value: usize) -> [u8; 4] {
    u32::try_from(value).expect("a sample stays under 4 GiB").to_be_bytes()
}

fn set_word(out: &mut [u8], at: usize, value: usize) {
    out[at..at + 4].copy_from_slice(&word(value));
}

/// Pads with zeros, and returns the new length.
fn align(out: &mut Vec<u8>, to: usize) -> usize {
    out.resize(out.len().next_multiple_of(to), 0);
    out.len()
}

fn shift_jis(text: &str) -> Vec<u8> {
    let (bytes, _, is_lossy) = encoding_rs::SHIFT_JIS.encode(text);
    assert!(!is_lossy, "Shift-JIS cannot spell {text}");
    bytes.into_owned()
}
