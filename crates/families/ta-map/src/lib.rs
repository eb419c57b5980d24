//! Internal to Hexcavate: the maps of Total Annihilation and Kingdoms.

mod features;
mod import;
mod load;
mod outline;

use hexcavate_core::Format;
use hexcavate_document::{Family, Kind, Support};
use hexcavate_scene::Key;

hexcavate_scene::keys! {
    SEA = Key::toggle("sea", true).reloading()
        .labelled("Sea", "Show the water's surface at sea level");
}

const MAPS: Support = Support::new(&[Format::Tnt, Format::Sct], Kind::Model, &load::open);

pub const FAMILY: Family = Family { keys: KEYS, ..Family::new("ta-map", &[MAPS.without_names()]) };
