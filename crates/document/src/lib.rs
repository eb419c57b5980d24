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
mod streams;
mod walk;
pub mod write;
mod writer;

pub use document::{Document, Files, Name, Parts, Sort, View};
pub use family::{
    Borrows, Compared, Context, Family, Game, Handler, Kind, LevelEntry, Purpose, SourceFacts,
    Support, archive, bytes_alone, ready, table,
};
pub use file_names::FileNames;
pub use info::{Info, Value};
pub use notice::{Notice, Problem, Severity};
pub use out_of_line::out_of_line;
pub use panels::*;
pub use pictures::{Album, Gallery, Picture, Region, Sequence};
pub use sources::{Fetch, Located, Sources};
pub use streams::{Piece, Program, Stream, Track};
pub use walk::{Descend, Found, Walk, count_files};
pub use writer::{Incoming, ListedLine, Listing, Loading, Packing, Rewritten, Writer};

/// The options of an export or an import.
pub mod keys {
    use hexcavate_scene::{Key, Takes};

    hexcavate_scene::keys! {
        /// Asks for one of a model's textures, by its name or its index.
        TEXTURE = Key::new("texture", Takes::Text);
        /// What an imported model's size is multiplied by.
        RESIZE = Key::new("resize", Takes::Range { min: 1e-4, max: 1e4, step: 0.01 }).or("1");
        /// The first and last frames of a film that a bulk export writes, as in `30-59`.
        FRAMES = Key::new("frames", Takes::Form(|it| super::range(it).is_some(), "as 30-59"));
        /// A line of text to draw in a font.
        LINE = Key::new("line", Takes::Text);
        SEQUENCE = Key::new("seq", Takes::UpTo(u32::MAX));
    }
}

pub fn range(text: &str) -> Option<std::ops::RangeInclusive<u64>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    Some(first.trim().parse().ok()?..=last.trim().parse().ok()?).filter(|it| !it.is_empty())
}
