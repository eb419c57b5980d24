//! Which rooms, layer and start of a stage to show.

use std::collections::BTreeSet;

use glam::Vec3;
use hexcavate_collision::{Collision, Surroundings, first_view};
use hexcavate_core::SortOnKey;
use hexcavate_core::set_of;
use hexcavate_core::tp::{ActorKind, Chunks, LAYERS};
use hexcavate_j3d::Bundle;
use hexcavate_levels::dzs::{Cast, Layout, Room, Setting, joined, stance, zone};
use hexcavate_scene::{Choice, Control, Key, Lighting, Options};

use crate::layers::Layers;
use crate::rooms::RoomEnvironment;
use crate::rules::StageEnvironment;
use crate::tags::{StageTags, Tags};
use crate::{GAME, Presets, keys};

/// Out of 255. The game's scenery multiplies its light by four.
const ENOUGH_LIGHT: f32 = 34.0;
const DUNGEON: u8 = 1;
const INTERIOR: u8 = 2;
const BOSS_ROOM: u8 = 3;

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

    fn layers(&self) -> Layers {
        Layers::of(&self.name, self.entry().number)
    }

    fn asked_layer(&self) -> Option<u8> {
        self.numbers(keys::STORY).next().filter(|&layer| usize::from(layer) < LAYERS)
    }

    /// The one asked for, or else a new game's.
    pub fn layer(&self) -> u8 {
        self.asked_layer().unwrap_or(self.layers().first)
    }

    /// Some rooms have a layer of their own, which holds unless it parts them from the twilight.
    pub(crate) fn layer_of(&self, room: Option<u8>) -> u8 {
        let (layers, layer) = (self.layers(), self.layer());
        let own = room
            .filter(|_| self.asked_layer().is_none())
            .map(|it| Layers::of(&self.name, it).first);
        own.filter(|&own| layers.is_twilight(own) == layers.is_twilight(layer)).unwrap_or(layer)
    }

    /// The room that the player enters: the one asked for, or else the first with a start.
    pub fn entry(&self) -> &Room {
        let asked = self.numbers(keys::START).chain(self.numbers(keys::ROOMS));
        let mut asked =
            asked.filter_map(|number| self.rooms.iter().find(|room| room.number == number));
        let has_start = |room: &&Room| room.layout.starts().next().is_some();
        asked.next().or_else(|| self.rooms.iter().find(has_start)).unwrap_or(&self.rooms[0])
    }

    /// The zones of the rooms that `RTBL` lists for one: all, or only those that it shows.
    fn listed_with(&self, room: u8, only_shown: bool) -> u64 {
        self.layout.listed_with(room, only_shown).unwrap_or_else(|| {
            let is_interior =
                self.kind() == Some(INTERIOR) || self.name.to_ascii_uppercase().starts_with("R_");
            // The rooms of an interior are separate houses, which may overlap.
            if is_interior { zone(room) } else { u64::MAX }
        })
    }

    /// A dungeon's rooms are joined by doors. Elsewhere, those that no list joins to the entry are
    /// other places, which may overlap it.
    fn reachable(&self) -> u64 {
        let reached =
            if self.kind() == Some(DUNGEON) { u64::MAX } else { zone(self.entry().number) };
        let lists: Vec<_> =
            self.rooms.iter().map(|room| self.listed_with(room.number, false)).collect();
        joined(reached, &lists)
    }

    /// The rooms to load: the entry, those that show from it, and the rest.
    pub fn shown(&self) -> Vec<&Room> {
        let (entry, reachable) = (self.entry().number, self.reachable());
        let is_shown = |room: &&Room| match keys::ROOMS.text(&self.options) {
            Some(_) => self.numbers(keys::ROOMS).any(|number| number == room.number),
            None => reachable & zone(room.number) != 0,
        };
        let mut rooms: Vec<_> = self.rooms.iter().filter(is_shown).collect();
        let in_sight = self.listed_with(entry, true);
        rooms.sort_on_key(|room| (room.number != entry, in_sight & zone(room.number) == 0));
        rooms
    }

    /// The file of each room that is loaded, and then the stage's.
    pub(crate) fn layouts(&self) -> impl Iterator<Item = (Option<u8>, &Layout)> {
        let rooms = self.shown().into_iter().map(|room| (Some(room.number), &room.layout));
        rooms.chain([(None, &self.layout)])
    }

    pub(crate) fn cast_of<'a>(
        &'a self,
        room: Option<u8>,
        layout: &'a Layout,
    ) -> impl Iterator<Item = Cast<'a>> {
        let layer = self.layer_of(room);
        let setting = Setting {
            stage: &self.name,
            room,
            layer,
            is_twilight: self.layers().is_twilight(layer),
        };
        GAME.cast(layout, setting)
    }

    pub(crate) fn cast(&self) -> impl Iterator<Item = Cast<'_>> {
        self.layouts().flat_map(|(room, layout)| self.cast_of(room, layout))
    }

    /// A room's part has its scenery, and the last part has every other actor.
    pub(crate) fn cast_in_part<'a>(&'a self, room: Option<&'a Room>) -> Vec<Cast<'a>> {
        match room {
            Some(room) => self
                .cast_of(Some(room.number), &room.layout)
                .filter(|it| it.look.is_scenery())
                .collect(),
            None => self.cast().filter(|it| it.room.is_none() || !it.look.is_scenery()).collect(),
        }
    }

    /// The names of the archives in `res/Object` that a room's part needs, or else the last.
    pub fn wanted(&self, room: Option<&Room>) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        for cast in self.cast_in_part(room) {
            names.extend(cast.look.archives().map(String::from));
        }
        names
    }

    /// As the player sees it on entering. `collision` and `lighting` are the entry's.
    pub(crate) fn start(&self, collision: &Collision, lighting: &Lighting) -> Option<[Vec3; 2]> {
        let (room, id) = (self.entry(), self.numbers(keys::START).nth(1));
        let mut all: Vec<_> = room.layout.starts().chain(self.layout.starts()).collect();
        all.sort_on_key(|start| start.rotation[2] as u8 != 0);
        // One that is asked for is kept to, however dark it is.
        let (all, enough) = match all.iter().find(|start| Some(start.rotation[2] as u8) == id) {
            Some(&asked) => (vec![asked], f32::MIN_POSITIVE),
            None => (all, ENOUGH_LIGHT),
        };
        let actors = [&room.layout, &self.layout].into_iter().flat_map(|it| &it.chunks.actors);
        let doors: Vec<_> = actors.filter(|it| it.kind == ActorKind::Door).map(stance).collect();
        first_view(
            &all.into_iter().map(stance).collect::<Vec<_>>(),
            &Surroundings::new(collision, &doors, lighting, enough),
        )
    }

    fn stage_tags(&self) -> StageTags {
        let entry = self.entry();
        StageTags::of(
            self.cast_of(None, &self.layout).chain(self.cast_of(Some(entry.number), &entry.layout)),
        )
    }

    fn starting_hour(&self, tags: &StageTags) -> u8 {
        tags.hour.or(self.layout.chunks.stage.and_then(|stage| stage.hour)).unwrap_or(12)
    }

    pub(crate) fn is_twilight(&self) -> bool {
        self.layers().is_twilight(self.layer()) && keys::TWILIGHT.is_on(&self.options)
    }

    fn set_of(&self, room: u8) -> usize {
        let is_lifted = self.layers().is_twilight(self.layer()) && !self.is_twilight();
        let layer = if is_lifted { 0 } else { self.layer_of(Some(room)) };
        let sets = self.layout.chunks.sets_by_layer.get(usize::from(room));
        sets.map(|sets| usize::from(sets[usize::from(layer)]))
            .filter(|&set| set < LAYERS)
            .unwrap_or(0)
    }

    pub(crate) fn room_environment(&self, room: &Room) -> RoomEnvironment {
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
        let mut environment = RoomEnvironment {
            number: room.number,
            in_sight: self.listed_with(room.number, true),
            is_outdoors: list.is_some_and(|list| list.is_outdoors),
            wind: [direction, strength],
            horizon: settings.map(|it| it.horizon).filter(|it| it.is_finite()).unwrap_or(0.0),
            lights: lighting[self.set_of(room.number)].lights.iter().take(6).copied().collect(),
            tags: self.tags(Some(room.number), &room.layout),
            starts: room.layout.starts().take(256).map(|start| start.position.into()).collect(),
            ..RoomEnvironment::default()
        };
        environment.enclose(environment.starts.clone().into_iter());
        environment
    }

    pub(crate) fn tags(&self, room: Option<u8>, layout: &Layout) -> Tags {
        Tags::of(self.cast_of(room, layout), &layout.chunks.point_lights)
    }

    pub(crate) fn environment(&self) -> StageEnvironment {
        let sets = &self.layout.chunks.lighting;
        let own =
            Some(&sets[self.set_of(self.entry().number)]).filter(|set| !set.palettes.is_empty());
        let (name, has_sky) =
            (self.name.to_ascii_uppercase(), self.shared.find("vrbox_sora.bmd").is_some());
        let is_among = |stages: &[&str]| stages.iter().any(|it| name.starts_with(it));
        let (tags, entry) = (self.stage_tags(), self.room_environment(self.entry()));
        StageEnvironment {
            set: own.unwrap_or(&sets[0]).clone(),
            presets: self.presets.clone(),
            has_outside: self.kind() == Some(DUNGEON) && entry.is_outdoors,
            entry,
            tags: self.tags(None, &self.layout),
            layer: self.layer(),
            is_twilight: self.is_twilight(),
            is_field: self.kind() == Some(0),
            is_boss_room: self.kind() == Some(BOSS_ROOM),
            starting_time: f32::from(self.starting_hour(&tags)) * 15.0,
            weather: tags.weather,
            light_mask: tags.light_mask,
            has_sky,
            has_sun: has_sky && !is_among(&["D_MN07", "D_MN09", "F_SP200"]) && !self.is_twilight(),
            is_windy: name == "F_SP200",
            is_cloudy: is_among(&["D_MN07", "F_SP114"]),
            has_stars: !is_among(&["D_MN09"]) && !self.is_twilight(),
        }
    }

    pub fn controls(&self) -> Vec<Control> {
        let layouts =
            || self.rooms.iter().map(|room| &room.layout.chunks).chain([&self.layout.chunks]);
        let mut layers = set_of(layouts().flat_map(|it| &it.actors).filter_map(|it| it.layer));
        for sets in &self.layout.chunks.sets_by_layer {
            layers.extend((0..).zip(sets).filter(|it| *it.1 != sets[0]).map(|it: (u8, _)| it.0));
        }
        let known = self.layers();
        layers.extend([0, known.first, self.layer()]);
        let layers = layers.into_iter().map(|layer| {
            let note = match layer {
                _ if known.is_twilight(layer) => ": twilight",
                _ if known.first == known.last => "",
                _ if layer == known.first => ": new game",
                _ if layer == known.last => ": story's end",
                _ => "",
            };
            Choice::new(layer, format!("{layer}{note}"))
        });
        let (set, tags) = (self.environment().set, self.stage_tags());
        let differs = |weather: u8| {
            set.weathers.iter().any(|it| ![it[0], 0xff].contains(&it[usize::from(weather)]))
        };
        let is_offered = |&weather: &u8| weather < 3 || weather == tags.weather || differs(weather);
        let weathers = (0..10).filter(is_offered).map(|weather| {
            let name = match weather {
                0 => "Clear".into(),
                1 => "Cloudy".into(),
                2 => "Storm".into(),
                8 => "Under water".into(),
                9 => "Under water, overcast".into(),
                _ => format!("Pattern {weather}"),
            };
            Choice::new(weather, name)
        });
        let mut controls = vec![
            Control { default: self.starting_hour(&tags).to_string(), ..keys::HOUR.control() },
            Control { default: tags.weather.to_string(), ..keys::WEATHER.control_of(weathers) },
            Control { default: known.first.to_string(), ..keys::STORY.control_of(layers) },
        ];
        controls.extend(hexcavate_levels::controls(keys::KEYS));
        controls
    }
}
