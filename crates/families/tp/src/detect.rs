//! Telling the game's discs, folders and stages.

use hexcavate_levels::Levels;

use crate::{NAME, stage};

/// The 4 of `R04_00`.
fn number_in(stem: &str) -> Option<u8> {
    stem.strip_prefix(['R', 'r'])?.strip_suffix("_00").filter(|it| it.len() == 2)?.parse().ok()
}

pub fn room_number(name: &str) -> Option<u8> {
    number_in(name.to_ascii_lowercase().strip_suffix(".arc")?)
}

pub const LEVELS: Levels = Levels {
    family: NAME,
    id: hexcavate_core::tp::GAME,
    // On the GameCube, and on the Wii.
    codes: &["GZ2", "RZD"],
    is_own_archive: |stem| number_in(stem).is_some() || stem.eq_ignore_ascii_case("STG_00"),
    folder: "files/res/Stage",
    is_part: |name| room_number(name).is_some(),
    is_level: |name| room_number(name).is_some(),
    sign: None,
    list: |_, stages| Box::pin(stage::cards(stages)),
    open: |cx, level| Box::pin(stage::open(cx, level)),
};
