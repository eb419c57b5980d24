//! Internal to Hexcavate: the stages of The Wind Waker.

mod assembly;
mod handheld;
mod rules;
mod sea;
mod stage;

use hexcavate_core::Format;
use hexcavate_document::{Family, Kind, Support};
use hexcavate_levels::dzs::{Table, Zelda};
use hexcavate_scene::Driver;

const NAME: &str = "ww";

pub static GAME: Zelda = Zelda {
    id: hexcavate_core::ww::GAME,
    actors: Table::new(include_str!("actors.tsv")),
    places: include_str!("places.txt"),
    room_number: detect::room_number,
};

pub const FAMILY: Family = Family {
    games: &[&detect::LEVELS],
    animators: &[Driver::unpack::<rules::Rules>],
    ..Family::new(
        NAME,
        &[Support::new(&[Format::Amp], Kind::Image, &handheld::map)
            .without_names()
            .self_contained()],
    )
};

mod detect {
    use hexcavate_levels::Levels;

    use crate::{NAME, stage};

    /// The 4 of `Room4`.
    pub fn number_in(stem: &str) -> Option<u8> {
        let (word, digits) = stem.split_at_checked(4)?;
        digits.parse().ok().filter(|_| word.eq_ignore_ascii_case("room"))
    }

    pub fn room_number(name: &str) -> Option<u8> {
        number_in(name.to_ascii_lowercase().strip_suffix(".arc")?)
    }

    pub const LEVELS: Levels = Levels {
        family: NAME,
        id: hexcavate_core::ww::GAME,
        codes: &["GZL"],
        is_own_archive: |stem| number_in(stem).is_some(),
        folder: "files/res/Stage",
        is_part: |name| room_number(name).is_some(),
        is_level: |name| room_number(name).is_some(),
        sign: Some("dzb/room.dzb"),
        list: |_, stages| Box::pin(stage::cards(stages)),
        open: |cx, level| Box::pin(stage::open(cx, level)),
    };
}
