//! The one list of families, and what follows from it.

use hexcavate_core::Format;
use hexcavate_document::{Family, Game, Kind, Packing, Support};
use hexcavate_scene::{Key, Unpack};
use hexcavate_vfs::Entry;

pub const FAMILIES: &[Family] = &[
    hexcavate_cd::FAMILY,
    hexcavate_code::FAMILY,
    hexcavate_collision::FAMILY,
    hexcavate_galaxy::FAMILY,
    hexcavate_gc::FAMILY,
    hexcavate_glb::FAMILY,
    hexcavate_j3d::FAMILY,
    hexcavate_levels::FAMILY,
    hexcavate_media::FAMILY,
    hexcavate_mkdd::FAMILY,
    hexcavate_oogl::FAMILY,
    hexcavate_particles::FAMILY,
    hexcavate_screen::FAMILY,
    hexcavate_sms::FAMILY,
    hexcavate_sound::FAMILY,
    hexcavate_ta::FAMILY,
    hexcavate_ta_map::FAMILY,
    hexcavate_tp::FAMILY,
    hexcavate_ww::FAMILY,
];

/// Worked out while compiling, so that a module that only draws holds no handler.
pub const ANIMATORS: [&[Unpack]; FAMILIES.len()] = {
    let (mut all, mut place): ([&[Unpack]; _], _) = ([&[]; FAMILIES.len()], 0);
    while place < all.len() {
        all[place] = FAMILIES[place].animators;
        place += 1;
    }
    all
};

pub fn games() -> impl Iterator<Item = &'static dyn Game> {
    FAMILIES.iter().flat_map(|family| family.games.iter().copied())
}

/// Every option that a view or an export reads.
pub fn keys() -> impl Iterator<Item = &'static Key> {
    let common = [hexcavate_scene::keys::KEYS, hexcavate_document::keys::KEYS, crate::raw::KEYS];
    let own = FAMILIES.iter().map(|family| family.keys);
    common.into_iter().chain(own).flatten().chain([&hexcavate_viewer::CAM])
}

pub(crate) fn find(format: Format) -> (&'static Family, &'static Support) {
    let mut all =
        FAMILIES.iter().flat_map(|family| family.supports.iter().map(move |own| (family, own)));
    all.find(|(_, own)| own.formats.contains(&format)).expect("a test finds every format")
}

pub fn support(format: Format) -> &'static Support {
    find(format).1
}

pub fn packings() -> impl Iterator<Item = &'static Packing> {
    FAMILIES.iter().flat_map(|family| family.packings)
}

pub fn kind(entry: &Entry) -> Kind {
    if entry.is_folder() { Kind::Folder } else { support(Format::from_name(entry.name())).kind }
}
