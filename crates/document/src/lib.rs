//! Internal to Hexcavate: the seam. A [`Family`] opens files as [`Document`]s, and everything that
//! search, listings, `info`, `check`, export and the page know of a file comes from there.

mod document;
mod family;
mod file_names;
mod info;
mod notice;
mod out_of_line;
pub mod outline;
mod panels;
mod pictures;
mod sources;
mod walk;
pub mod write;
mod writer;

pub use document::{Document, Files, Name, Parts, Sort, View};
pub use family::{
    Borrows, Context, Family, Game, Handler, Kind, LevelEntry, Purpose, SourceFacts, Support,
    archive, bytes_alone, ready,
};
pub use file_names::FileNames;
pub use info::{Info, Value};
pub use notice::{Notice, Problem, Severity};
pub use out_of_line::out_of_line;
pub use panels::*;
pub use pictures::{Album, Gallery, Picture, Sequence};
pub use sources::{Fetch, Located, Sources};
pub use walk::{Descend, Found, Walk, count_files};
pub use writer::{Incoming, Loading, Packing, Rewritten, Writer};

/// The options of an export.
pub mod keys {
    use hexcavate_scene::{Key, Takes};

    hexcavate_scene::keys! {
        /// Asks for one of a model's textures, by its name or its index.
        TEXTURE = Key::new("texture", Takes::Text);
        SEQUENCE = Key::new("seq", Takes::UpTo(u32::MAX));
    }
}
