//! Internal to Hexcavate: the episodes of Super Mario Sunshine.

mod episode;
mod files;
mod objects;

use hexcavate_core::Format;
use hexcavate_document::{Family, Kind, Support, bytes_alone, table};

const NAME: &str = "sms";

pub const FAMILY: Family = Family {
    games: &[&detect::LEVELS],
    ..Family::new(
        NAME,
        &[
            Support::new(&[Format::SmsScene], Kind::Other, &files::tree)
                .without_names()
                .written_by(&files::Strings, &[]),
            Support::new(&[Format::Prm, Format::Ymp], Kind::Other, &table).without_names(),
            Support::new(&[Format::Spc, Format::Pad], Kind::Other, &bytes_alone).without_names(),
            Support::new(&[Format::Ral], Kind::Other, &files::rails).without_names(),
        ],
    )
};

mod detect {
    use hexcavate_levels::Levels;

    use crate::{NAME, episode};

    pub const LEVELS: Levels = Levels {
        family: NAME,
        id: "sunshine",
        codes: &["GMS"],
        is_own_archive: |_| false,
        folder: "files/data/scene",
        is_part: |_| false,
        is_level: |_| false,
        sign: Some("map/scene.bin"),
        list: |_, episodes| Box::pin(episode::cards(episodes)),
        open: |cx, level| Box::pin(episode::open(cx, level)),
    };
}
