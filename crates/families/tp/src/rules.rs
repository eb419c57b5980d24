//! What the game does to a stage in every frame.

use std::any::Any;

use glam::{Mat4, Vec3};
use hexcavate_collision::Ground;
use hexcavate_core::tp::LightingSet;
use hexcavate_levels::dzs::zone;
use hexcavate_scene::{
    Animator, Effects, FrameInput, Instance, Key, Lighting, Model, Options, Shading,
};
use serde::{Deserialize, Serialize};

use crate::atmosphere::Atmosphere;
use crate::codes::{Code, Moment, fog_colour};
use crate::keys;
use crate::lighting::{Exposure, MOST_BEAMS, RoomLighting, SCENERY, Surroundings};
use crate::presets::{self, Presets};
use crate::rooms::{RoomEnvironment, Whereabouts};
use crate::sky::{Piece, SkyState};
use crate::submerged::Twin;
use crate::tags::{Beam, Tags, WeatherZone};
use crate::weather::{CLOUDS, FEW, Sprite};

/// A map must show the rooms that are dark, too.
const MAP_AMBIENT: u8 = 32;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Rules {
    pub environment: StageEnvironment,
    pub options: Options,
    /// Those that have been added, the entry first.
    pub rooms: Vec<RoomEnvironment>,
    /// What actors have of collision.
    pub ground: Ground,
    /// One for each of the scene's models.
    pub models: Vec<ModelRules>,
    /// And one for each of its instances.
    pub placed: Vec<Placing>,
    #[serde(skip)]
    effects: Effects,
    /// Where the camera last was, and what was found there.
    #[serde(skip)]
    found: Option<(Vec3, Whereabouts)>,
    /// For each room, if it shows in this frame.
    #[serde(skip)]
    lit: Vec<Option<RoomLighting>>,
}

/// What holds for the whole stage.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StageEnvironment {
    pub set: LightingSet,
    pub presets: Presets,
    /// The room that is entered first, until it has been added.
    pub entry: RoomEnvironment,
    pub tags: Tags,
    pub layer: u8,
    pub is_twilight: bool,
    pub is_field: bool,
    pub is_boss_room: bool,
    /// Whether it is a dungeon that is entered from grounds of its own.
    pub has_outside: bool,
    pub starting_time: f32,
    /// The pattern that it starts in.
    pub weather: u8,
    /// A bit for each hardware light that is never used.
    pub light_mask: u8,
    pub has_sky: bool,
    /// Whether the sun and the moon can light it.
    pub has_sun: bool,
    pub has_stars: bool,
    /// Whether clouds' shadows move whatever the room and the sky.
    pub is_windy: bool,
    /// Whether it has a storm's clouds in any weather.
    pub is_cloudy: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ModelRules {
    pub role: Role,
    /// Each coded material's index.
    pub codes: Vec<(usize, Code)>,
    /// The shapes that draw the frame's copy.
    pub refracting: Vec<usize>,
    pub twins: Vec<Twin>,
    /// One for each of the model's other lightings.
    pub exposures: Vec<Exposure>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Role {
    Sky(Piece),
    Sprite(Sprite),
    /// `ambient` is which of BG0 to BG3.
    Room {
        room: u8,
        ambient: u8,
    },
    /// `light` is its lighting type.
    Actor {
        light: u8,
        is_scenery: bool,
    },
    Flame,
    Collision,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Placing {
    /// It shows while any of these does.
    pub zones: u64,
    /// For a door that turns about to face the player: the zones from which it does not, and its
    /// place as seen from those.
    pub facing: Option<(u64, Mat4)>,
}

impl ModelRules {
    pub fn of(role: Role) -> Self {
        let (codes, refracting, twins, exposures) = Default::default();
        Self { role, codes, refracting, twins, exposures }
    }
}

impl Animator for Rules {
    fn animate(
        &mut self,
        input: FrameInput,
        models: &mut [Model],
        placed: &mut [Instance],
    ) -> bool {
        if self.found.is_none_or(|(eye, _)| eye != input.eye) {
            self.found = Some((input.eye, Whereabouts::find(&self.rooms, &self.ground, input.eye)));
        }
        let found = match self.found.unwrap_or_default().1 {
            _ if input.is_map => Whereabouts::default(),
            // Its other rooms are only shells from out there, which would hide it.
            found if !found.is_inside && self.environment.has_outside => {
                Whereabouts { is_inside: true, ..Whereabouts::default() }
            }
            found => found,
        };
        let mut lit = std::mem::take(&mut self.lit);
        self.effects = self.apply((models, placed), &mut lit, found, input);
        self.lit = lit;
        true
    }

    fn configure(&mut self, options: &Options) {
        // An export or a check names every room, and the options that it is drawn with do not.
        let rooms = self.options.remove_entry(keys::ROOMS.name);
        self.options.clone_from(options);
        self.options.extend(rooms);
    }

    fn append(&mut self, later: &mut dyn Any) {
        if let Some(Self { rooms, ground, models, placed, .. }) = later.downcast_mut() {
            self.rooms.append(rooms);
            self.ground.append(ground);
            self.models.append(models);
            self.placed.append(placed);
            self.found = None;
        }
    }

    fn effects(&self) -> Effects {
        self.effects
    }
}

/// The hour and the weather where the camera is.
#[derive(Clone, Copy)]
struct Climate {
    /// From 0 to 360 in a day.
    time: f32,
    pattern: u8,
    /// The pattern of the zone that the camera is in, and how far that has taken over.
    local: Option<(u8, f32)>,
}

impl Rules {
    pub fn new(environment: StageEnvironment, options: Options) -> Self {
        let (rooms, ground, models, placed, effects, found, lit) = Default::default();
        Self { environment, options, rooms, ground, models, placed, effects, found, lit }
    }

    fn is_on(&self, key: Key) -> bool {
        key.is_on(&self.options)
    }

    /// That of the entry's walls in clear weather, as far as it does not depend on the camera.
    pub fn lighting_on_entry(&self) -> Lighting {
        let StageEnvironment { entry, starting_time: time, has_sun, .. } = &self.environment;
        let palette =
            self.atmosphere(entry.number, Climate { time: *time, pattern: 0, local: None }).palette;
        let sun = (*has_sun && entry.is_outdoors).then_some((Vec3::ZERO, *time));
        let (around, mut lighting) = (
            Surroundings { sun, has_lights: true, ..Surroundings::default() },
            Lighting::default(),
        );
        RoomLighting::new(entry, palette, &around).apply(&mut lighting, SCENERY, None, &around);
        lighting
    }

    /// The stage's, and those of the rooms that show.
    fn tags(&self, shown: u64) -> impl Iterator<Item = &Tags> {
        let rooms = self.rooms.iter().filter(move |room| shown & zone(room.number) != 0);
        rooms.map(|room| &room.tags).chain([&self.environment.tags])
    }

    /// Of the zones of which `what` says something, that for the one which holds the camera most.
    fn zone_at<T>(
        &self,
        shown: u64,
        eye: Vec3,
        what: fn(&WeatherZone) -> Option<T>,
    ) -> Option<(T, f32)> {
        let zones = self.tags(shown).flat_map(|tags| &tags.zones);
        let found = zones
            .filter_map(|zone| Some((what(zone)?, zone.strength(eye))))
            .filter(|it| it.1 > 0.0);
        found.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn climate(&self, shown: u64, found: Whereabouts, eye: Vec3) -> Climate {
        let environment = &self.environment;
        let hour = keys::HOUR.list(&self.options).next().filter(|hour: &f32| hour.is_finite());
        let asked = hour.map(|hour| hour.rem_euclid(24.0) * 15.0);
        let time =
            if environment.is_twilight { 0.0 } else { asked.unwrap_or(environment.starting_time) };
        let asked = keys::WEATHER.given(&self.options).and_then(|text| text.parse().ok());
        match asked.unwrap_or(environment.weather) {
            0 | 8 if found.is_under_water => Climate { time, pattern: 8, local: None },
            _ if found.is_under_water => Climate { time, pattern: 9, local: None },
            pattern => {
                let local = self
                    .zone_at(shown, eye, |zone| zone.pattern)
                    .filter(|_| asked.is_none() && found.is_inside);
                Climate { time, pattern, local }
            }
        }
    }

    fn atmosphere(&self, room: u8, Climate { time, pattern, local }: Climate) -> Atmosphere {
        let StageEnvironment { set, presets, is_boss_room, .. } = &self.environment;
        let in_weather = |weather| Atmosphere::at(set, presets, room, weather, time, *is_boss_room);
        let found =
            in_weather(pattern).or_else(|| in_weather(0)).filter(|_| self.is_on(keys::PALETTES));
        let Some(found) = found else { return Atmosphere::neutral(presets) };
        let local =
            local.and_then(|(pattern, share)| Some(found.towards(&in_weather(pattern)?, share)));
        local.unwrap_or(found)
    }

    fn nearest_beams(&self, shown: u64, eye: Vec3, time: f32) -> [Option<&Beam>; MOST_BEAMS] {
        let mut nearest: [Option<&Beam>; MOST_BEAMS] = [None; MOST_BEAMS];
        let distance = |beam: &Beam| beam.position.distance_squared(eye);
        for beam in self.tags(shown).flat_map(|tags| &tags.beams).filter(|beam| beam.is_lit(time)) {
            if let Some(place) =
                nearest.iter().position(|it| it.is_none_or(|it| distance(beam) < distance(it)))
            {
                nearest[place..].rotate_right(1);
                nearest[place] = Some(beam);
            }
        }
        nearest
    }

    fn sky_state(
        &self,
        current: &RoomEnvironment,
        here: &Atmosphere,
        climate: Climate,
        (found, shown): (Whereabouts, u64),
        input: FrameInput,
    ) -> SkyState {
        let (environment, sky) = (&self.environment, here.sky);
        let is_black =
            [&sky.colour, &sky.cloud_top, &sky.near_haze[..3]].iter().all(|it| *it == [0; 3]);
        let is_open =
            environment.is_windy || environment.has_sky && !is_black && current.is_outdoors;
        let is_stormy = matches!(climate.pattern, 1 | 2);
        let falls = found.is_inside && !found.is_under_water && self.is_on(keys::RAIN);
        let strength = |what| self.zone_at(shown, input.eye, what).map_or(0.0, |((), share)| share);
        let showers: f32 =
            if is_open && is_stormy { [0.16, 1.0][usize::from(climate.pattern) - 1] } else { 0.0 };
        let (rain, snow) =
            (strength(|it| it.has_rain.then_some(())), strength(|it| it.has_snow.then_some(())));
        let clouds = match () {
            () if environment.is_twilight || environment.is_windy => 30,
            () if environment.is_cloudy || is_stormy => CLOUDS,
            () => FEW,
        };
        SkyState {
            sky,
            is_shown: self.is_on(keys::SKY) && !is_black && !input.is_map,
            is_open,
            input,
            horizon: current.horizon,
            time: climate.time,
            wind: current.wind(),
            clouds,
            has_moon: !environment.is_twilight,
            has_stars: environment.has_stars && climate.pattern == 0,
            has_flare: environment.has_sun && climate.pattern == 0 && self.is_on(keys::FLARE),
            fall: if falls { [showers.max(rain.powi(3)), snow] } else { [0.0; 2] },
        }
    }

    fn apply(
        &self,
        (models, placed): (&mut [Model], &mut [Instance]),
        lit: &mut Vec<Option<RoomLighting>>,
        found: Whereabouts,
        input: FrameInput,
    ) -> Effects {
        let environment = &self.environment;
        let current = self.rooms.get(found.room).unwrap_or(&environment.entry);
        let is_choosy = found.is_inside
            && self.is_on(keys::NEARBY)
            && keys::ROOMS.text(&self.options).is_none();
        let shown = if is_choosy { current.in_sight } else { u64::MAX };
        // Weather and torches reach no further than they do in the game, whatever is shown.
        let climate = self.climate(current.in_sight, found, input.eye);
        let here = self.atmosphere(current.number, climate);
        let sky = self.sky_state(current, &here, climate, (found, current.in_sight), input);
        let is_sunlit = self.is_on(keys::SUN) && environment.has_sun && current.is_outdoors;
        let around = Surroundings {
            sun: is_sunlit.then_some((input.eye, climate.time)),
            beams: self.nearest_beams(
                if input.is_map { 0 } else { current.in_sight },
                input.eye,
                climate.time,
            ),
            has_lights: self.is_on(keys::LIGHTS),
            has_fog: self.is_on(keys::FOG) && !input.is_map,
            is_twilight: environment.is_twilight,
            has_fill: environment.is_field,
            least_ambient: if input.is_map { MAP_AMBIENT } else { 0 },
            mask: environment.light_mask,
        };
        lit.clear();
        lit.extend(self.rooms.iter().map(|room| {
            let palette = || self.atmosphere(room.number, climate).palette;
            (shown & zone(room.number) != 0).then(|| RoomLighting::new(room, palette(), &around))
        }));
        let lit_here = RoomLighting::new(current, here.palette, &around);
        let lit_in =
            |room: Option<u8>| match self.rooms.iter().position(|it| Some(it.number) == room) {
                Some(index) => lit[index].as_ref(),
                None => Some(&lit_here),
            };

        let has_shadows = self.is_on(keys::CLOUDS);
        let (s, t) = (sky.wind.0 + 135.0).to_radians().sin_cos();
        let drift =
            [s, t].map(|part| (0.0014 * sky.wind.1 * input.frame * part).rem_euclid(1.0) as f32);
        let moment = Moment {
            palette: &here.palette,
            drift: (sky.is_open && has_shadows).then_some(drift),
            cloud_density: if has_shadows { here.palette.cloud_density } else { 0 },
            is_twilight: environment.is_twilight,
            is_under_water: found.is_under_water,
            layer: environment.layer,
            input,
        };
        let refracts = self.is_on(keys::REFRACTION) && !input.is_map;
        for (model, member) in models.iter_mut().zip(&self.models) {
            match member.role {
                Role::Sky(piece) => piece.colour(model, &sky),
                Role::Sprite(sprite) => sprite.animate(model, &sky),
                Role::Room { room, ambient } => {
                    let Some(own) = lit_in(Some(room)) else { continue };
                    own.apply(&mut model.lighting, SCENERY + ambient, None, &around);
                    fog_each_material(model, own);
                }
                Role::Actor { light, .. } => {
                    for (lighting, exposure) in
                        model.other_lightings.iter_mut().zip(&member.exposures)
                    {
                        lit_in(exposure.room)
                            .inspect(|own| own.apply(lighting, light, exposure.glow, &around));
                    }
                    if !member.codes.is_empty() {
                        fog_each_material(model, &lit_here);
                    }
                }
                Role::Flame | Role::Collision => {}
            }
            for &(material, code) in &member.codes {
                if let Shading::Gx(state) = &mut model.materials[material].shading {
                    code.apply(state, &moment);
                }
            }
            member.twins.iter().for_each(|twin| twin.show(model, found.is_under_water));
            for &shape in &member.refracting {
                model.shapes[shape].visible = refracts;
            }
        }

        let shows_actors = self.is_on(keys::ACTORS);
        for (instance, placing) in placed.iter_mut().zip(&self.placed) {
            match self.models[instance.model as usize].role {
                Role::Sky(piece) => piece.place(instance, &sky),
                Role::Sprite(sprite) => sprite.place(instance, &sky),
                Role::Actor { is_scenery: false, .. } | Role::Flame if !shows_actors => {
                    instance.visible = false
                }
                _ => instance.visible = placing.zones & shown != 0,
            }
            if let Some((front, matrix)) = placing.facing {
                let sign = if front & zone(current.number) != 0 { 1.0 } else { -1.0 };
                instance.world_from_model = matrix * Mat4::from_scale(Vec3::new(sign, 1.0, sign));
            }
        }
        let is_graded = self.is_on(keys::BLOOM) && !input.is_map;
        let effects = if is_graded { presets::effects(here.bloom) } else { Effects::default() };
        Effects { mirror: self.is_on(keys::MIRROR), hidden_zones: !shown, ..effects }
    }
}

/// Some layers of water fade to black or white instead, so one fog will not do for the whole model.
fn fog_each_material(model: &mut Model, room: &RoomLighting) {
    for lighting in model.other_lightings.iter_mut().chain([&mut model.lighting]) {
        lighting.has_own_fog = lighting.fog.take().is_some();
    }
    for material in &mut model.materials {
        let Shading::Gx(state) = &mut material.shading else { continue };
        [state.fog.start, state.fog.end] = room.palette.fog_range;
        state.fog.colour = fog_colour(state.fog.kind, room.palette.fog);
    }
}
