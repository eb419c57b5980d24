//! Parsers for game asset formats that can also explain every byte they read.
//!
//! Bad input gives an [`Error`] with an offset and a cause, never a panic.
//!
//! - [`Asset`] is the one way in: it opens a file of any [`Format`], and parses, lists or dissects
//!   it. Each type also has a `parse` of its own, for bytes that you hold already.
//! - A [`Dissection`] says what each byte means. The same parser serves both loading and
//!   dissection, so they cannot disagree.
//! - With [`Reader`], a parser of your own does both too.
//! - [`mod@write`] rebuilds archives and discs, compresses, and makes and applies patches.
//! - [`gx::write`], [`j3d::write`] and [`ta::write`] put a [`Picture`], a name or geometry into a
//!   file, and [`ta::bos`] compiles and decompiles a unit's script.
//!
//! Large files are read through a [`Source`], a little at a time. Sources are shared through `Rc`,
//! so each thread opens a file for itself. Parsed values are `Send`. The `examples` folder has
//! whole programs.
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `ta` | Yes | Total Annihilation and Kingdoms |
//! | `gc` | Yes | GameCube and Wii discs, archives and compression |
//! | `j3d` | Yes | J3D models and animations, and GX materials and textures |
//! | `tp` | Yes | The stage tables of Twilight Princess and The Wind Waker |
//! | `mkdd` | Yes | Double Dash's BOL and BCO |
//! | `sms` | Yes | Sunshine's trees of objects, RAL and COL |
//! | `galaxy` | Yes | BCSV |
//! | `collision` | Yes | KCL, PLC and DZB |
//! | `cutscene` | Yes | Event lists and STB |
//! | `sound` | Yes | AST, AFC, THP, BAA, AAF, BMS and BAS |
//! | `screen` | Yes | BMG, BFN, BLO, TPL and BNR |
//! | `particles` | Yes | JPA and JPC |
//! | `code` | Yes | REL and symbol maps |
//! | `oogl` | Yes | Geomview's formats |
//! | `cd` | Yes | CD images |
//! | `media` | Yes | WAV, and the containers of JPEG, BMP, PSD and GLB |
//! | `kaitai` | Yes | Templates in Kaitai Struct's language |
//! | `libzstd` | | Quicker RVZ, through the C library. It has no effect in WebAssembly |
//! | `serde` | | `Serialize` and `Deserialize` for GX state, animations and lighting. They are for handing values to the same version of this crate, not for storing |
//!
//! A program that follows these docs keeps working in later versions. We break one only where its
//! users gain, and `CHANGELOG.md` then gives the upgrade step. Messages may be reworded, and a
//! dissection's fields named or grouped more exactly.

#![warn(missing_docs, clippy::exhaustive_enums, clippy::exhaustive_structs)]
// What families share is not all used by each.
#![cfg_attr(not(feature = "default"), allow(dead_code, unused_imports))]

/// Gives each item the attributes of a plain parsed record.
#[cfg(feature = "tp")]
macro_rules! data {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, Default, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[non_exhaustive]
        $item
    )*};
}

#[macro_use]
mod error;

mod archive;
mod asset;
#[cfg(feature = "media")]
mod bitmap;
#[cfg(any(feature = "cd", feature = "gc", feature = "ta"))]
mod blocks;
#[cfg(feature = "cd")]
pub mod cd;
#[cfg(feature = "code")]
pub mod code;
#[cfg(feature = "collision")]
pub mod collision;
#[cfg(feature = "cutscene")]
pub mod cutscene;
mod dissect;
mod format;
#[cfg(feature = "galaxy")]
pub mod galaxy;
#[cfg(feature = "gc")]
pub mod gc;
#[cfg(feature = "media")]
mod glb;
#[cfg(feature = "j3d")]
pub mod gx;
mod image;
#[cfg(feature = "j3d")]
pub mod j3d;
#[cfg(feature = "media")]
mod jpeg;
#[cfg(feature = "kaitai")]
pub mod kaitai;
pub mod limits;
mod lines;
#[cfg(feature = "mkdd")]
pub mod mkdd;
#[cfg(feature = "oogl")]
pub mod oogl;
#[cfg(feature = "particles")]
pub mod particles;
mod read;
#[cfg(feature = "screen")]
pub mod screen;
#[cfg(feature = "sms")]
pub mod sms;
mod sort;
#[cfg(feature = "sound")]
pub mod sound;
mod source;
mod span;
#[cfg(feature = "ta")]
pub mod ta;
mod text;
#[cfg(feature = "tp")]
pub mod tp;
#[cfg(feature = "media")]
mod wav;
#[cfg(any(feature = "gc", feature = "ta"))]
pub mod write;
#[cfg(feature = "tp")]
pub mod ww;
#[cfg(any(feature = "gc", feature = "ta"))]
mod zlib;

pub use archive::{Archive, Member};
pub use asset::{Asset, Parse};
#[cfg(feature = "cd")]
pub use cd::Cue;
pub use dissect::{ByteOrder, Dissection, Encoding, Field, Layer, Names, Role, Value};
pub use error::{Error, ErrorKind, Result, Warning};
pub use format::Format;
#[cfg(feature = "gc")]
pub use gc::{Compression, DiscHeader};
#[cfg(feature = "media")]
pub use glb::Glb;
#[cfg(any(feature = "j3d", feature = "ta"))]
pub use image::write::Picture;
pub use image::{Image, Palette, Pixels};
pub use read::{Pointer, Reader, Values};
#[doc(hidden)]
pub use sort::{SortOnKey, set_of};
pub use source::{FileSource, Source};
pub use span::Span;
#[cfg(any(feature = "j3d", feature = "ta"))]
pub use span::write::Rewrite;
pub use text::{TextEncoding, decode_text};
#[cfg(feature = "media")]
pub use wav::Wav;
