//! What the two Zelda games share: stages of rooms, laid out by DZS and DZR files, whose actors are
//! drawn by a table.

mod figure;
mod lists;
mod look;
mod markers;

use glam::{Mat4, Quat, Vec3};
use hexcavate_collision::Stance;
use hexcavate_core::SortOnKey;
use hexcavate_core::tp::{Actor, ActorKind, Chunks, Placement};
use hexcavate_gx::radians;
use hexcavate_j3d::Bundle;
use hexcavate_vfs::Listing;

pub use figure::{Assembler, Figure, Objects, add_figure, read_objects};
pub use lists::{list, sections, stage_card};
pub use look::{Look, Setting, Table, lists, numbers};
pub use markers::{of_actor, of_layout};

use crate::Place;

/// What differs between the games.
pub struct Zelda {
    pub id: &'static str,
    pub actors: Table,
    /// As [`Place::of`] takes them.
    pub places: &'static str,
    /// The 4 of a room's archive.
    pub room_number: fn(&str) -> Option<u8>,
}

/// A DZS or DZR file.
#[derive(Default)]
pub struct Layout {
    pub path: String,
    pub chunks: Chunks,
}

pub struct Room {
    pub number: u8,
    pub layout: Layout,
}

/// An actor that exists in the layer shown.
pub struct Cast<'a> {
    pub game: &'a Zelda,
    /// `None` for one of the stage's own.
    pub room: Option<u8>,
    pub layout: &'a Layout,
    pub actor: &'a Actor,
    pub look: Look,
}

/// A room's bit. The games have 64 rooms at most.
pub fn zone(room: u8) -> u64 {
    1 << (room & 63)
}

impl Zelda {
    pub fn place(&self, stage: &str) -> Option<Place> {
        Place::of(self.places, stage)
    }

    fn title_of<'a>(&self, stage: &'a str) -> &'a str {
        self.place(stage).map_or(stage, |place| place.name)
    }

    /// Each one's number and name, in order.
    pub fn rooms_in<'a>(&self, listing: &'a Listing) -> Vec<(u8, &'a str)> {
        let names = listing.entries.iter().map(|listed| listed.entry.name());
        let mut rooms = Vec::from_iter(names.filter_map(|it| Some(((self.room_number)(it)?, it))));
        rooms.sort_on_key(|&it| it);
        rooms.dedup_by_key(|room| room.0);
        rooms
    }

    pub fn read_layout(
        &self,
        files: &Bundle,
        name: &str,
        archive: &str,
        warnings: &mut Vec<String>,
    ) -> Layout {
        let Some((path, bytes)) = files.find(name) else {
            warnings.push(format!("{archive} has no {name}"));
            return Layout::default();
        };
        let chunks = Chunks::parse_in_game(bytes, Some(self.id));
        let chunks = chunks.map_err(|error| warnings.push(error.in_file(path).to_string()));
        let chunks = chunks.unwrap_or_default();
        warnings.extend(chunks.warnings.iter().map(|warning| format!("{path} {warning}")));
        Layout { path: path.to_owned(), chunks }
    }

    /// The actors of a file that exist in the setting's layer.
    pub fn cast<'a>(
        &'a self,
        layout: &'a Layout,
        setting: Setting<'a>,
    ) -> impl Iterator<Item = Cast<'a>> {
        let actors = layout.chunks.actors.iter();
        let actors = actors.filter(move |it| it.layer.is_none_or(|own| own == setting.layer));
        actors.map(move |actor| {
            let look = self.actors.look(actor, setting);
            Cast { game: self, room: setting.room, layout, actor, look }
        })
    }
}

impl Layout {
    pub fn starts(&self) -> impl Iterator<Item = &Actor> {
        self.chunks.actors.iter().filter(|actor| actor.kind == ActorKind::Start)
    }

    /// Of a stage's: where a room's models go.
    pub fn world_from_room(&self, room: u8) -> Mat4 {
        let placement = self.chunks.placements.iter().find(|it| it.room == room);
        placement.map_or(Mat4::IDENTITY, |&Placement { offset: [x, z], turn, .. }| {
            let turn = Quat::from_rotation_y(radians(turn));
            Mat4::from_rotation_translation(turn, Vec3::new(x, 0.0, z))
        })
    }

    /// Of a stage's: the zones of the rooms that `RTBL` lists for one, or only of those that it shows.
    pub fn listed_with(&self, room: u8, only_shown: bool) -> Option<u64> {
        let rooms = self.chunks.room_lists.get(usize::from(room))?.rooms.iter();
        let listed = rooms.filter(|(_, is_shown)| *is_shown || !only_shown);
        Some(listed.fold(zone(room), |all, &(other, _)| all | zone(other)))
    }
}

/// `reached`, and every one of `lists` that a chain of them joins to it.
pub fn joined(mut reached: u64, lists: &[u64]) -> u64 {
    while let Some(more) = lists.iter().find(|&&list| list & reached != 0 && list & !reached != 0) {
        reached |= more;
    }
    reached
}

pub fn stance(actor: &Actor) -> Stance {
    let turn = radians(actor.rotation[1]);
    Stance { position: actor.position.into(), turn }
}
