//! Which rooms, layer and start of a stage to show.

use std::collections::BTreeSet;

use glam::Vec3;
use hexcavate_core::SortOnKey;
use hexcavate_core::tp::{Actor, ActorKind, Chunks, LAYERS};

use super::actors::Look;
use super::rules::{RoomEnvironment, StageEnvironment};
use crate::{Presets, keys};
use hexcavate_gx::radians;
use hexcavate_j3d::Bundle;
use hexcavate_scene::{Choice, Control, Key, Options, Takes};

const TWILIGHT: u8 = 14;
const INTERIOR: u8 = 2;
const BOSS_ROOM: u8 = 3;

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

/// A stage, and the options that decide what is loaded of it.
pub struct Plan {
    /// Its folder's name.
    pub name: String,
    /// `STG_00.arc`; empty if there is none.
    pub shared: Bundle,
    pub layout: Layout,
    /// At least one, in order of number.
    pub rooms: Vec<Room>,
    pub presets: Presets,
    pub options: Options,
}

impl Plan {
    fn numbers(&self, key: Key) -> impl Iterator<Item = u8> {
        key.list(&self.options)
    }

    fn kind(&self) -> Option<u8> {
        self.layout.chunks.stage.map(|stage| stage.kind)
    }

    pub fn layer(&self) -> u8 {
        self.numbers(keys::STORY).next().filter(|&layer| usize::from(layer) < LAYERS).unwrap_or(0)
    }

    /// The room that the player enters: the one asked for, or else the first with a start.
    pub fn entry(&self) -> &Room {
        let asked = self.numbers(keys::START).chain(self.numbers(keys::ROOMS));
        let mut asked =
            asked.filter_map(|number| self.rooms.iter().find(|room| room.number == number));
        let has_start = |room: &&Room| starts(&room.layout).next().is_some();
        asked.next().or_else(|| self.rooms.iter().find(has_start)).unwrap_or(&self.rooms[0])
    }

    /// The rooms to load, the entry first.
    pub fn shown(&self) -> Vec<&Room> {
        let entry = self.entry().number;
        // The rooms of an interior are separate houses, which may overlap.
        let is_interior =
            self.kind() == Some(INTERIOR) || self.name.to_ascii_uppercase().starts_with("R_");
        let is_shown = |room: &&Room| match keys::ROOMS.text(&self.options) {
            Some(_) => self.numbers(keys::ROOMS).any(|number| number == room.number),
            None => !is_interior || room.number == entry,
        };
        let mut rooms: Vec<_> = self.rooms.iter().filter(is_shown).collect();
        rooms.sort_on_key(|room| room.number != entry);
        rooms
    }

    /// What exists in this layer, of one room or else of the stage itself.
    pub(super) fn actors_of<'a>(
        &self,
        layout: &'a Layout,
    ) -> impl Iterator<Item = &'a Actor> + use<'a> {
        let layer = self.layer();
        layout.chunks.actors.iter().filter(move |actor| actor.layer.is_none_or(|own| own == layer))
    }

    /// Every actor that is shown, with its file and the room that it belongs to.
    pub fn actors(&self) -> impl Iterator<Item = (Option<u8>, &Layout, &Actor)> {
        let rooms = self.shown().into_iter().map(|room| (Some(room.number), &room.layout));
        let layouts = rooms.chain([(None, &self.layout)]);
        layouts.flat_map(|(room, layout)| {
            self.actors_of(layout).map(move |actor| (room, layout, actor))
        })
    }

    /// The names of the archives in `res/Object` that a room's scenery needs, or else the actors.
    pub fn wanted(&self, room: Option<u8>) -> BTreeSet<String> {
        let names = self.actors().filter_map(|(owner, _, actor)| match Look::of(actor) {
            Look::Scenery(archive) => (owner == room).then_some(archive),
            Look::Object { archive, .. } => room.is_none().then_some(archive),
            _ => None,
        });
        names.collect()
    }

    /// A little behind and above the player, looking where they do.
    pub(super) fn start(&self) -> Option<[Vec3; 2]> {
        let (room, id) = (self.entry(), self.numbers(keys::START).nth(1));
        let all = || starts(&room.layout).chain(starts(&self.layout));
        let start =
            all().find(|start| Some(start.rotation[2] as u8) == id).or_else(|| all().next())?;
        let (x, z) = radians(start.rotation[1]).sin_cos();
        let (ahead, head) = (Vec3::new(x, 0.0, z), Vec3::from(start.position) + Vec3::Y * 200.0);
        head.is_finite().then_some([head - ahead * 250.0, head + ahead * 750.0])
    }

    fn starting_hour(&self) -> u8 {
        self.layout.chunks.stage.and_then(|stage| stage.hour).unwrap_or(12)
    }

    pub(super) fn is_twilight(&self) -> bool {
        self.layer() == TWILIGHT && keys::TWILIGHT.is_on(&self.options)
    }

    fn set_of(&self, room: u8) -> usize {
        let layer = if self.layer() == TWILIGHT && !self.is_twilight() { 0 } else { self.layer() };
        let sets = self.layout.chunks.sets_by_layer.get(usize::from(room));
        sets.map(|sets| usize::from(sets[usize::from(layer)]))
            .filter(|&set| set < LAYERS)
            .unwrap_or(0)
    }

    pub(super) fn room_environment(&self, room: &Room) -> RoomEnvironment {
        let Chunks { room: settings, winds, lighting, .. } = &room.layout.chunks;
        let [mut direction, mut strength] = settings.map_or([0; 2], |settings| settings.wind);
        // The game tests this layer's record, but takes the values of the first.
        if let Some(&[first_direction, first_strength]) = winds.first() {
            if winds.get(usize::from(self.layer())).is_some_and(|wind| wind[0].is_some()) {
                direction = first_direction.unwrap_or(7);
            }
            strength = first_strength.unwrap_or(strength);
        }
        let list = self.layout.chunks.room_lists.get(usize::from(room.number));
        RoomEnvironment {
            number: room.number,
            is_outdoors: list.is_some_and(|list| list.is_outdoors),
            wind: [direction, strength],
            horizon: settings.map(|it| it.horizon).filter(|it| it.is_finite()).unwrap_or(0.0),
            lights: lighting[self.set_of(room.number)].lights.iter().take(6).copied().collect(),
            bounds: None,
        }
    }

    pub(super) fn environment(&self) -> StageEnvironment {
        let sets = &self.layout.chunks.lighting;
        let own =
            Some(&sets[self.set_of(self.entry().number)]).filter(|set| !set.palettes.is_empty());
        let (name, has_sky) =
            (self.name.to_ascii_uppercase(), self.shared.find("vrbox_sora.bmd").is_some());
        let is_sunless = ["D_MN07", "D_MN09", "F_SP200"].iter().any(|it| name.starts_with(it));
        StageEnvironment {
            set: own.unwrap_or(&sets[0]).clone(),
            presets: self.presets.clone(),
            entry: self.room_environment(self.entry()),
            layer: self.layer(),
            is_twilight: self.is_twilight(),
            is_boss_room: self.kind() == Some(BOSS_ROOM),
            starting_time: f32::from(self.starting_hour()) * 15.0,
            has_sky,
            has_sun: has_sky && !is_sunless && !self.is_twilight(),
            is_windy: name == "F_SP200",
        }
    }

    pub fn controls(&self) -> Vec<Control> {
        let layouts =
            || self.rooms.iter().map(|room| &room.layout.chunks).chain([&self.layout.chunks]);
        let mut layers: BTreeSet<_> =
            layouts().flat_map(|it| &it.actors).filter_map(|it| it.layer).collect();
        for sets in &self.layout.chunks.sets_by_layer {
            layers.extend((0..).zip(sets).filter(|it| *it.1 != sets[0]).map(|it: (u8, _)| it.0));
        }
        layers.extend([0, self.layer()]);
        let layers = layers.into_iter().map(|layer| match layer {
            TWILIGHT => Choice::new(layer, "14: twilight"),
            _ => Choice::new(layer, layer),
        });
        let set = self.environment().set;
        let differs = |weather: u8| {
            set.weathers.iter().any(|it| ![it[0], 0xff].contains(&it[usize::from(weather)]))
        };
        let weathers = (0..10).filter(|&weather| weather < 3 || differs(weather)).map(|weather| {
            let name = match weather {
                0 => "Clear".into(),
                1 => "Cloudy".into(),
                2 => "Storm".into(),
                8 => "Under water".into(),
                _ => format!("Pattern {weather}"),
            };
            Choice::new(weather, name)
        });
        let mut controls = vec![
            Control { default: self.starting_hour().to_string(), ..keys::HOUR.control() },
            keys::WEATHER.control_of(weathers),
            keys::STORY.control_of(layers),
            hexcavate_scene::keys::CAMERA.control(),
        ];
        let switches = keys::KEYS.iter().filter(|key| matches!(key.takes, Takes::Toggle));
        controls.extend(switches.map(|key| Control { minor: true, ..key.control() }));
        controls
    }
}

fn starts(layout: &Layout) -> impl Iterator<Item = &Actor> {
    layout.chunks.actors.iter().filter(|actor| actor.kind == ActorKind::Start)
}
