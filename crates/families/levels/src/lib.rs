//! Internal to Hexcavate: what the levels of Nintendo's games share. A game's family reads its
//! tables, and says here what stands where.

mod builder;
mod catalogue;
mod detect;
pub mod dzs;
mod effects;
mod markers;
mod places;
mod site;

use hexcavate_document::Family;
use hexcavate_scene::keys::{CAMERA, COLLISION, CUT, MARKERS, ROUTES, VOLUMES};
use hexcavate_scene::{Control, Driver, Key};

pub use builder::{Builder, File, Loaded, Part, Play, find_model, mark_frame_copies, namesakes};
pub use catalogue::Found;
pub use detect::Levels;
pub use effects::{read_effects, shows_effects};
pub use markers::{SIGN, add_route, record_item};
pub use places::Place;
pub use site::{Role, Rules, Site, behind, from_degrees};

const NAME: &str = "levels";

pub const FAMILY: Family =
    Family { keys: keys::KEYS, animators: &[Driver::unpack::<Rules>], ..Family::new(NAME, &[]) };

/// The options that several games have.
pub mod keys {
    use hexcavate_scene::Key;
    use hexcavate_scene::Takes::{Range, UpTo, WholeNumbers};

    hexcavate_scene::keys! {
        /// No list of rooms is the default, since that depends on the other keys.
        ROOMS = Key::new("rooms", WholeNumbers).or("*");
        /// A room, and perhaps one of its starts.
        START = Key::new("start", WholeNumbers);
        STORY = Key::new("story", UpTo(14)).reloading()
            .labelled("Layer", "Which state of the story the stage is in");
        HOUR = Key::new("hour", Range { min: 0.0, max: 24.0, step: 0.25 })
            .labelled("Hour", "The time of day");
        WEATHER = Key::new("weather", UpTo(64)).labelled("Weather", "Which palettes the rooms use");
        FOG = Key::toggle("fog", true).labelled("Fog", "The level's fog, on materials that have any");
        SKY = Key::toggle("sky", true).labelled("Sky", "The domes, and whatever is drawn on them");
        ACTORS = Key::toggle("actors", true)
            .labelled("Actors", "Doors, chests and whatever else has a model of its own");
    }
}

/// Those that every level has, with `switches` in a menu.
pub fn controls(switches: &[Key]) -> Vec<Control> {
    let cut = Control { needs: Some((CAMERA.name.into(), "map".into())), ..CUT.control() };
    let minor =
        [&MARKERS].into_iter().chain(switches).map(|key| Control { minor: true, ..key.control() });
    let shown = [CAMERA.control(), cut]
        .into_iter()
        .chain([COLLISION, ROUTES, VOLUMES].iter().map(Key::control));
    shown.chain(minor).collect()
}
