//! Internal to Hexcavate: writers for the formats that it reads, and the samples, test inputs and
//! benchmark inputs made with them.
//!
//! No code is shared with the readers, so a mistake on one side does not hide itself on the other.
//! The writers panic on input that their format cannot hold.

pub mod cd;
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
mod put;
mod site;
mod surfaces;
pub mod ta;
pub mod tp;
mod wav;

pub use corpus::{case, corpus, games, kaitai_suite};
pub use many::many_files;
pub use site::write_site;
pub use wav::wav;
