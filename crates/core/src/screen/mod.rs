//! What a game puts on its screen in two dimensions: messages, fonts, layouts and pictures.
//!
//! A damaged file gives what comes before its fault, and the fault beside that.

pub(crate) mod blo;
pub(crate) mod font;
pub(crate) mod messages;
pub(crate) mod pictures;
mod tags;
pub mod write;

pub use blo::{Fill, Lettering, Pane, Screen};
pub use font::{Font, Glyph};
pub use messages::{Message, Messages};
pub use pictures::{Banner, Caption, Tpl};

use crate::TextEncoding;

/// Accented letters can pair up into valid Shift-JIS, but hardly into kana.
fn unstated_encoding(text: &[u8]) -> TextEncoding {
    let is_kana = |pair: &[u8]| matches!(pair, [0x82, 0x9f..=0xf1] | [0x83, 0x40..=0x96]);
    if text.windows(2).any(is_kana) { TextEncoding::SHIFT_JIS } else { TextEncoding::WINDOWS_1252 }
}

/// Gives a type with a `fault` and a `fill` its `parse`, and its dissection.
macro_rules! read_partly {
    ($($type:ty),*) => {$(
        impl $type {
            /// Reads as far as it can.
            pub fn parse(bytes: &[u8]) -> Self {
                let mut own = Self::default();
                own.fault = own.fill(&mut crate::Reader::new(bytes).big_endian_shift_jis()).err();
                own
            }

            pub(crate) fn dissect(r: &mut crate::Reader<'_>) -> crate::Result<()> {
                Self::default().fill(&mut r.big_endian_shift_jis())
            }
        }
    )*};
}

read_partly!(Banner, Font, Messages, Screen, Tpl);
