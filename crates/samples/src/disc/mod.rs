//! The sample disc: art of our own, in the GameCube's formats.

mod koi;
mod noise;
mod surface;

use crate::gc::{Disc, dol, rarc, yaz0};

/// What the page shows first.
pub const START: &str = "files/res/Object/Koi.arc/bmdr/koi.bmd";

pub fn sample_disc() -> Disc {
    let files = vec![
        ("res/Object/Koi.arc".into(), yaz0(&rarc("koi", &koi::files()))),
        ("readme.txt".into(), include_bytes!("readme.txt").into()),
    ];
    Disc { game_code: "HXCE00".into(), title: "Hexcavate sample disc".into(), dol: dol(&[]), files }
}
