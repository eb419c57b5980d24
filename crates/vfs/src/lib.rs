//! Internal to Hexcavate: one lazy tree over folders, discs and archives.
//!
//! Listing a folder and opening a file are `async`, because a browser's handles are. Reading an
//! open file blocks. Nothing is read until it is needed, and mounting reads directories only.

mod cache;
mod changes;
mod cue_sheets;
mod decompressed;
mod disc;
#[cfg(not(target_arch = "wasm32"))]
pub mod disk;
mod entry;
mod file;
mod host;
#[cfg(not(target_arch = "wasm32"))]
pub mod inputs;
mod listing;
mod mounted;
mod rules;
mod tree;

pub use changes::{Change, Changes, Contents};
pub use cue_sheets::has_suffix;
pub use entry::Entry;
pub use file::File;
pub use host::{HostEntry, HostFile, HostFolder, HostKind, Pending};
pub use listing::{Listed, Listing, numbered, stem};
pub use rules::{MergeRule, Rules};
pub use tree::{Mount, Tree, file_name, join, parent};
