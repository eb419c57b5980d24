//! Internal to Hexcavate: Twilight Princess's stages. It makes an ordinary scene in parts, and
//! rules that change it from frame to frame.

mod actors;
mod assembly;
mod atmosphere;
mod codes;
mod detect;
mod files;
mod keys;
mod layers;
mod lighting;
mod lights;
mod look;
mod markers;
mod models;
mod outline;
mod places;
mod plan;
mod presets;
mod rooms;
mod rules;
mod sky;
mod sprites;
mod stage;
mod submerged;
mod tags;
mod weather;

use hexcavate_core::Format;
use hexcavate_document::{Family, Kind, Support};
use hexcavate_scene::Driver;

pub use assembly::{Objects, Part};
pub use atmosphere::Atmosphere;
pub use look::{Look, Setting};
pub use plan::{Layout, Plan, Room};
pub use presets::Presets;

const NAME: &str = "tp";

pub const FAMILY: Family = Family {
    name: NAME,
    supports: &[
        Support::new(&[Format::Dzs, Format::Dzr], Kind::Other, &files::chunks).without_names(),
        Support::new(&[Format::EventList], Kind::Other, &files::event_list).without_names(),
        Support::new(&[Format::Stb], Kind::Other, &files::cutscene).without_names(),
        Support::new(files::TABLES, Kind::Other, &hexcavate_document::bytes_alone).without_names(),
    ],
    games: &[&detect::TwilightPrincess],
    keys: keys::KEYS,
    animators: &[Driver::unpack::<rules::Rules>],
    packings: &[],
};
