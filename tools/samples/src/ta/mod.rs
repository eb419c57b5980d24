//! Total Annihilation's formats.

pub(crate) mod big;
mod cob;
mod fnt;
mod gaf;
mod game;
mod hpi;
mod hpi2;
mod lz77;
mod map;
mod model;
mod picture;
mod small;
mod sqsh;
mod taf;

pub use big::{BIG_FILE_COUNT, BIG_MODEL, BIG_TEXTURES, big_archive};
pub use cob::{Axis, Cob};
pub use fnt::fnt;
pub use gaf::{Frame, KEY, Pixels, Sequence, gaf};
pub use game::island::{SAMPLE_MAP, kingdoms_map};
pub use game::{SAMPLE_START, sample_archive, sample_cd, sample_game, sample_kingdoms};
pub use hpi::Hpi;
pub use hpi2::Hpi2;
pub use map::Map;
pub use model::{Piece, Primitive, model};
pub use picture::{Palette, pal, pcx, pcx_rgb};
pub use small::{damaged, small_files};
pub use sqsh::{Method, sqsh};
pub use taf::taf;
