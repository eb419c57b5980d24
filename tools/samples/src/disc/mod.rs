//! The sample disc: art of our own, in the GameCube's formats.

mod fisher;
pub(crate) mod ground;
mod koi;
mod lake;
pub(crate) mod land;
pub mod media;
mod noise;
pub(crate) mod palettes;
mod props;
pub(crate) mod sky;
mod solids;
pub(crate) mod surface;

use crate::gc::Disc;
use crate::tp::{executable, object};

/// What the page shows first.
pub const START: &str = "files/res/Stage/F_HX100";

pub fn sample_disc() -> Disc {
    let mut files = lake::archives();
    files.push(object("Koi", &koi::files()));
    files.push(object("Fisher", &fisher::files()));
    files.extend(media::files());
    files.push(("readme.txt".into(), include_bytes!("readme.txt").into()));
    let (game_code, title) = ("HXCE00".into(), "Hexcavate sample disc".into());
    Disc { game_code, title, dol: executable(&palettes::BLOOM), files }
}
