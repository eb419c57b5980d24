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
mod models;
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
use hexcavate_levels::dzs::{Table, Zelda};
use hexcavate_scene::Driver;

pub use atmosphere::Atmosphere;
pub use plan::Plan;
pub use presets::Presets;

const NAME: &str = "tp";

pub static GAME: Zelda = Zelda {
    id: hexcavate_core::tp::GAME,
    actors: Table::new(include_str!("actors.tsv")),
    places: places::PLACES,
    room_number: detect::room_number,
};

pub const FAMILY: Family = Family {
    name: NAME,
    supports: &[
        Support::new(&[Format::Dzs, Format::Dzr], Kind::Other, &files::chunks).without_names(),
        Support::new(&[Format::EventList], Kind::Other, &files::event_list).without_names(),
        Support::new(&[Format::Stb], Kind::Other, &files::cutscene).without_names(),
        Support::new(files::TABLES, Kind::Other, &hexcavate_document::bytes_alone).without_names(),
    ],
    games: &[&detect::LEVELS],
    keys: keys::KEYS,
    animators: &[Driver::unpack::<rules::Rules>],
    packings: &[],
};
