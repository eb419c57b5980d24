//! What the game does to a stage in every frame.

use glam::{Vec2, Vec3};
use hexcavate_core::tp::{LightingSet, RoomLight};
use serde::{Deserialize, Serialize};

use super::atmosphere::Atmosphere;
use super::codes::{Code, Moment, fog_colour};
use super::lights;
use super::presets::{self, Presets};
use super::sky::{Heavens, Piece};
use super::switches::Switches;
use crate::{Cue, Effects, Instance, Light, Model, Options, Shading};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Director {
    pub(super) climate: Climate,
    pub(super) switches: Switches,
    /// Those that have been added.
    pub(super) rooms: Vec<Site>,
    /// One for each of the scene's models.
    pub(super) cast: Vec<Member>,
}

/// What holds for the whole stage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Climate {
    pub set: LightingSet,
    pub presets: Presets,
    /// The room that is entered first.
    pub entry: Site,
    pub layer: u8,
    pub is_twilight: bool,
    pub is_boss_room: bool,
    pub starting_time: f32,
    pub has_sky: bool,
    /// Whether the sun and the moon can light it.
    pub has_sun: bool,
    /// Whether clouds' shadows move whatever the room and the sky.
    pub is_windy: bool,
}

/// What holds in one room.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Site {
    pub number: u8,
    pub is_outdoors: bool,
    /// Its direction and strength.
    pub wind: [u8; 2],
    pub horizon: f32,
    pub lights: Vec<RoomLight>,
    /// The corners of the box round its main model.
    pub bounds: Option<[Vec3; 2]>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Member {
    pub role: Role,
    /// Each coded material's index.
    pub codes: Vec<(usize, Code)>,
    /// The shapes that draw the frame's copy.
    pub refracting: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Role {
    Sky(Piece),
    /// `ambient` is which of BG0 to BG3.
    Scenery {
        room: u8,
        ambient: usize,
    },
    /// Lit as in the current room, so that one draw serves all its instances.
    Actor,
}

impl Site {
    /// The wind's bearing in degrees, and its power.
    fn wind(&self) -> (f64, f64) {
        let bearing = match self.wind[0] {
            2 => -90.0,
            4 => 90.0,
            5 => 180.0,
            _ => 0.0,
        };
        (bearing, [0.3, 0.6, 0.9, 0.0][usize::from(self.wind[1] & 3)])
    }
}

impl Director {
    pub(crate) fn configure(&mut self, options: &Options) {
        self.switches = Switches::read(options);
    }

    pub(crate) fn append(&mut self, mut more: Self) {
        self.rooms.append(&mut more.rooms);
        self.cast.append(&mut more.cast);
    }

    pub(crate) fn shows_markers(&self) -> bool {
        self.switches.markers
    }

    /// The game goes by the floor under the player. Here it is the nearest room, and of several
    /// that hold the camera, the smallest.
    fn current_room(&self, eye: Vec3) -> &Site {
        let scored = self.rooms.iter().filter_map(|room| {
            let [min, max] = room.bounds?;
            let outside = (eye.clamp(min, max) - eye) * Vec3::new(1.0, 0.1, 1.0);
            Some((room, outside.length() + 0.01 * min.distance(max)))
        });
        scored.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(&self.climate.entry, |best| best.0)
    }

    fn atmosphere(&self, room: u8, time: f32) -> Atmosphere {
        let Climate { set, presets, is_boss_room, .. } = &self.climate;
        let in_weather = |weather| Atmosphere::at(set, presets, room, weather, time, *is_boss_room);
        let found = in_weather(self.switches.weather).or_else(|| in_weather(0));
        found.filter(|_| self.switches.palettes).unwrap_or_else(|| Atmosphere::neutral(presets))
    }

    pub(crate) fn direct(
        &self,
        models: &mut [Model],
        instances: &mut [Instance],
        cue: Cue,
    ) -> Effects {
        let Self { climate, switches, .. } = self;
        let time =
            if climate.is_twilight { 0.0 } else { switches.time.unwrap_or(climate.starting_time) };
        let current = self.current_room(cue.eye);
        let here = self.atmosphere(current.number, time);
        let sky = here.sky;
        let is_black =
            [&sky.colour, &sky.cloud_top, &sky.near_haze[..3]].iter().all(|it| *it == [0; 3]);
        let (bearing, power) = current.wind();
        let has_clouds = climate.is_windy || climate.has_sky && !is_black && current.is_outdoors;
        let (s, t) = (bearing + 135.0).to_radians().sin_cos();
        let drift = [s, t].map(|part| (0.0014 * power * cue.frame * part).rem_euclid(1.0) as f32);
        let moment = Moment {
            palette: &here.palette,
            drift: (has_clouds && switches.clouds).then_some(drift),
            cloud_density: if switches.clouds { here.palette.cloud_density } else { 0 },
            is_twilight: climate.is_twilight,
            layer: climate.layer,
            cue,
        };
        let heavens = Heavens {
            sky,
            is_shown: switches.sky && !is_black,
            eye: cue.eye,
            horizon: current.horizon,
            time,
            // The game's pace depends on where the camera has pointed, which a link cannot hold.
            drift: 0.0005 * power * cue.frame * 0.5,
        };
        let is_sunlit = switches.sun && climate.has_sun && current.is_outdoors;

        let mut last = (current, here);
        for (model, member) in models.iter_mut().zip(&self.cast) {
            let (site, atmosphere) = match member.role {
                Role::Sky(piece) => {
                    piece.direct(model, &heavens);
                    continue;
                }
                Role::Scenery { room, .. } => {
                    if last.0.number != room {
                        let site =
                            self.rooms.iter().find(|site| site.number == room).unwrap_or(current);
                        last = (site, self.atmosphere(room, time));
                    }
                    (last.0, &last.1)
                }
                Role::Actor => (current, &here),
            };
            self.light(model, member.role, site, atmosphere, is_sunlit.then_some((cue.eye, time)));
            for &(material, code) in &member.codes {
                if let Shading::Gx(state) = &mut model.materials[material].shading {
                    code.apply(state, &moment);
                }
            }
            for &shape in &member.refracting {
                model.shapes[shape].visible = switches.refraction;
            }
        }
        for instance in instances {
            match self.cast[instance.model as usize].role {
                Role::Sky(piece) => piece.place(instance, &heavens),
                Role::Actor => instance.visible = switches.actors,
                Role::Scenery { .. } => {}
            }
        }
        let effects =
            if switches.bloom { presets::effects(here.bloom) } else { Effects::default() };
        Effects { mirror: switches.mirror, ..effects }
    }

    /// `sun` is the camera's place and the time, if the sun and the moon shine.
    fn light(
        &self,
        model: &mut Model,
        role: Role,
        site: &Site,
        atmosphere: &Atmosphere,
        sun: Option<(Vec3, f32)>,
    ) {
        let palette = &atmosphere.palette;
        let ([red, green, blue], strength) = match role {
            Role::Scenery { ambient, .. } => (palette.scenery[ambient], palette.light_strength),
            _ => (palette.actors, 100),
        };
        let is_actor = role == Role::Actor;
        // The game gives actors a fill light from the camera's side, whose colour is not known.
        let fill =
            Light::headlamp([red / 3, green / 3, blue / 3, 255], Vec2::new(-3e7, 5e7).extend(8e7));
        model.lighting.lights.clear();
        model.lighting.lights.extend([if is_actor { fill } else { lights::DARK }, lights::DARK]);
        model.lighting.lights.extend(palette.lights.iter().enumerate().map(|(index, colour)| {
            let [red, green, blue] =
                colour.map(|part| (u16::from(part) * u16::from(strength) / 100).min(255) as u8);
            let colour = [red, green, blue, 255];
            match (sun, site.lights.get(index)) {
                (Some((eye, time)), _) if index < 2 => {
                    lights::heavenly(colour, eye + lights::to_sun(time + 180.0 * index as f32))
                }
                (_, Some(light)) if self.switches.lights => lights::of_room(colour, light),
                _ => lights::DARK,
            }
        }));
        model.lighting.has_own_fog = self.switches.fog;
        for material in &mut model.materials {
            let Shading::Gx(state) = &mut material.shading else { continue };
            state.ambient_colours[0] = [red, green, blue, 255];
            [state.fog.start, state.fog.end] = palette.fog_range;
            state.fog.colour = fog_colour(state.fog.kind, palette.fog);
            if is_actor {
                state.registers[1][..3].fill(0);
                state.konsts[0][..3].fill(0);
            }
        }
    }
}
