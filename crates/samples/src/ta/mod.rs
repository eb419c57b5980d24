//! Total Annihilation's formats.

pub(crate) mod big;
mod folder;
mod gaf;
mod game;
mod hpi;
mod hpi2;
mod lz77;
mod model;
mod picture;
mod small;
mod sqsh;

pub use big::{BIG_FILE_COUNT, BIG_MODEL, BIG_TEXTURES, big_archive};
pub use gaf::{Frame, KEY, Pixels, Sequence, gaf};
pub use game::{SAMPLE_START, sample_archive, sample_game};
pub use hpi::Hpi;
pub use hpi2::Hpi2;
pub use lz77::lz77;
pub use model::{Piece, Primitive, model};
pub use picture::{Palette, pal, pcx, pcx_rgb};
pub use small::{damaged, small_files};
pub use sqsh::{Method, sqsh};
