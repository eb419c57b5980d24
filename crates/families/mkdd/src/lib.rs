//! Internal to Hexcavate: the courses of Mario Kart: Double Dash.

mod course;
mod markers;

use hexcavate_core::Format;
use hexcavate_document::{Family, Kind, Support, bytes_alone};

const NAME: &str = "mkdd";

pub const FAMILY: Family = Family {
    games: &[&detect::LEVELS],
    ..Family::new(
        NAME,
        &[
            Support::new(&[Format::Bol], Kind::Other, &course::layout).without_names(),
            Support::new(&[Format::Lbd], Kind::Other, &bytes_alone).without_names(),
        ],
    )
};

mod detect {
    use hexcavate_levels::Levels;

    use crate::{NAME, course};

    /// The `luigi` of `luigi_course.bol`.
    pub fn prefix(name: &str) -> Option<&str> {
        let (prefix, ending) = name.split_at_checked(name.len().checked_sub(11)?)?;
        ["_course.bol", "_course.bco"]
            .iter()
            .any(|it| it.eq_ignore_ascii_case(ending))
            .then_some(prefix)
    }

    pub const LEVELS: Levels = Levels {
        family: NAME,
        id: "double-dash",
        codes: &["GM4"],
        is_own_archive: |_| false,
        folder: "files/Course",
        is_part: |name| prefix(name).is_some(),
        is_level: |_| false,
        sign: None,
        list: |_, courses| Box::pin(course::cards(courses)),
        open: |cx, level| Box::pin(course::open(cx, level)),
    };
}
