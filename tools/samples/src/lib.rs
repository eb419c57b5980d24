//! Internal to Hexcavate: writers for the formats that it reads, and the samples, test inputs and
//! benchmark inputs made with them.
//!
//! No code is shared with the readers, so a mistake on one side does not hide itself on the other.
//! The writers panic on input that their format cannot hold.

pub mod cd;
pub mod code;
pub mod collision;
mod corpus;
pub mod cutscene;
pub mod disc;
mod folder;
pub mod gc;
pub mod j3d;
pub mod levels;
mod many;
pub mod oogl;
pub mod particles;
mod put;
pub mod screen;
mod site;
pub mod small_tables;
pub mod sound;
mod surfaces;
pub mod ta;
pub mod tp;
mod wav;

pub use corpus::{case, corpus, games, kaitai_suite};
pub use many::many_files;
pub use site::write_site;
pub use wav::wav;
