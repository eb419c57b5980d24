//! Internal to Hexcavate: Total Annihilation's files, with the game that lies around them.

pub mod around;
mod bos;
mod catalogue;
pub mod definitions;
mod detect;
mod files;
mod font;
pub mod import;
pub mod keys;
mod kingdoms;
mod merge;
pub mod model;
pub mod palette;
mod problems;
mod returning;
pub mod roles;
mod screens;
pub mod script;
pub mod share;
mod textures;
pub mod unit;
mod write;

use hexcavate_core::Format;
use hexcavate_document::{Compared, Family, Kind, Loading, Packing, Support, archive};
use hexcavate_scene::Driver;

use write::Ta;

const NAME: &str = "ta";
const PNG: &[&str] = &["png"];
/// The game names no scale. At this one a kbot is about 4 m tall.
pub const METRES_PER_UNIT: f32 = 0.125;

pub const FAMILY: Family = Family {
    name: NAME,
    supports: &[
        Support::new(&[Format::Hpi], Kind::Archive, &archive),
        Support::new(&[Format::ThreeDo], Kind::Model, &model::open)
            .compared_by(Compared::View)
            .written_by(&Ta, &["png", "glb", "bos"]),
        Support::new(&[Format::Gaf], Kind::Image, &files::sprites)
            .compared_by(Compared::View)
            .written_by(&Ta, PNG),
        Support::new(&[Format::Pcx], Kind::Image, &files::picture)
            .compared_by(Compared::View)
            .without_names()
            .self_contained()
            .written_by(&Ta, PNG),
        Support { exports: false, ..Support::new(&[Format::Pal], Kind::Image, &files::palette) }
            .without_names()
            .self_contained(),
        Support::new(&[Format::Fnt], Kind::Image, &font::open).without_names().self_contained(),
        Support {
            compiled_from: Some("bos"),
            ..Support::new(&[Format::Cob], Kind::Animation, &files::script)
        }
        .without_names()
        .written_by(&Ta, &["bos"]),
        Support::new(&[Format::Bos], Kind::Text, &bos::open)
            .compared_by(Compared::Lines)
            .without_names(),
        Support::new(&[Format::Shades], Kind::Image, &screens::shades).without_names(),
        Support::new(&[Format::KingdomsGui], Kind::Text, &screens::gui)
            .compared_by(Compared::Lines),
        Support::new(&[Format::Tdf], Kind::Text, &files::definitions),
    ],
    games: &[&detect::TotalAnnihilation],
    keys: keys::KEYS,
    animators: &[Driver::unpack::<script::ScriptPlayer>],
    packings: &[
        Packing::new("ufo", Format::Hpi, Loading::Merged),
        Packing::new("hpi", Format::Hpi, Loading::Merged),
        Packing::new("ccx", Format::Hpi, Loading::Merged),
        Packing::new("gp3", Format::Hpi, Loading::Merged),
    ],
};
