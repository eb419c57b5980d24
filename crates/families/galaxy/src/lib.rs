//! Internal to Hexcavate: the galaxies of Super Mario Galaxy.

mod files;
mod galaxy;
mod markers;
mod objects;

use hexcavate_core::Format;
use hexcavate_document::{Family, Kind, Support, bytes_alone};
use hexcavate_scene::{Key, Takes};

const NAME: &str = "galaxy";

hexcavate_scene::keys! {
    SCENARIO = Key::new("scenario", Takes::UpTo(u32::MAX)).reloading()
        .labelled("Scenario", "Which star the galaxy is laid out for");
}

pub const FAMILY: Family = Family {
    games: &[&detect::LEVELS],
    keys: KEYS,
    ..Family::new(
        NAME,
        &[
            Support::new(&[Format::Canm], Kind::Animation, &bytes_alone).without_names(),
            Support::new(&[Format::Bcsv], Kind::Other, &files::table)
                .without_names()
                .written_by(&files::Strings, &[]),
        ],
    )
};

mod detect {
    use hexcavate_levels::Levels;

    use crate::{NAME, galaxy};

    /// The `AstroGalaxy` of `AstroGalaxyScenario.arc`.
    pub fn galaxy_of(name: &str) -> Option<&str> {
        let (galaxy, ending) = name.split_at_checked(name.len().checked_sub(12)?)?;
        ending.eq_ignore_ascii_case("Scenario.arc").then_some(galaxy)
    }

    pub const LEVELS: Levels = Levels {
        family: NAME,
        id: "galaxy",
        codes: &["RMG"],
        is_own_archive: |_| false,
        folder: "DATA/files/StageData",
        is_part: |name| galaxy_of(name).is_some(),
        is_level: |_| false,
        sign: Some("jmp/placement"),
        list: |_, levels| Box::pin(galaxy::cards(levels)),
        open: |cx, level| Box::pin(galaxy::open(cx, level)),
    };
}
