//! Parsers for game asset formats that can also explain every byte they read.
//!
//! The crate does no I/O of its own: parsers take a slice, or a [`Source`] where a file may be too
//! large to hold. Bad input gives an [`Error`] with an offset and a cause, never a panic.
//!
//! - To load a file, call its type's `parse`: see [`ta::Model`] for an example.
//! - To list and read an archive, call [`Format::open_archive`].
//! - To learn what each byte means, take [`Format::layers`] and make a [`Dissection`]. The same
//!   parser serves both loading and dissection, so they cannot disagree.
//!
//! Sources are shared through `Rc`, so each thread opens a file for itself. Parsed values are `Send`.
//!
//! | Feature | Adds |
//! |---|---|
//! | `libzstd` | Quicker RVZ, through the C library. It has no effect in WebAssembly |
//! | `serde` | `Serialize` and `Deserialize` for GX state, animations and lighting. They are for handing values to the same version of this crate, not for storing |
//!
//! Later versions keep every public item. They may reword messages, and name or group a
//! dissection's fields more exactly.

#![warn(missing_docs, clippy::exhaustive_enums, clippy::exhaustive_structs)]

mod archive;
mod blocks;
pub mod cd;
mod dissect;
mod error;
mod format;
pub mod gc;
pub mod gx;
mod image;
pub mod j3d;
mod jpeg;
pub mod limits;
mod lines;
pub mod oogl;
mod read;
mod source;
mod span;
pub mod ta;
mod text;
pub mod tp;
mod wav;
mod zlib;

pub use archive::{Archive, Member};
pub use dissect::{Dissection, Field, Layer, Role, Value};
pub use error::{Error, ErrorKind, Result, Warning};
pub use format::Format;
pub use image::{Image, Pixels};
pub use source::Source;
pub use span::Span;
pub use text::{TextEncoding, decode_text};
pub use wav::Wav;
