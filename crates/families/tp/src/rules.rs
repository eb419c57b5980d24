//! What the game does to a stage in every frame.

use std::any::Any;

use glam::{Vec2, Vec3};
use hexcavate_core::tp::{LightingSet, RoomLight};
use serde::{Deserialize, Serialize};

use super::atmosphere::Atmosphere;
use super::codes::{Code, Moment, fog_colour};
use super::lights;
use super::presets::{self, Presets};
use super::sky::{Piece, SkyState};
use crate::keys;
use hexcavate_scene::{
    Animator, Effects, FrameInput, Instance, Key, Light, Model, Options, Shading,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rules {
    pub(super) environment: StageEnvironment,
    pub(super) options: Options,
    #[serde(skip)]
    pub(super) effects: Effects,
    /// Those that have been added.
    pub(super) rooms: Vec<RoomEnvironment>,
    /// One for each of the scene's models.
    pub(super) models: Vec<ModelRules>,
}

/// What holds for the whole stage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct StageEnvironment {
    pub set: LightingSet,
    pub presets: Presets,
    /// The room that is entered first.
    pub entry: RoomEnvironment,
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
pub(super) struct RoomEnvironment {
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
pub(super) struct ModelRules {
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

impl RoomEnvironment {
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

impl Animator for Rules {
    fn animate(
        &mut self,
        input: FrameInput,
        models: &mut [Model],
        placed: &mut [Instance],
    ) -> bool {
        self.effects = self.apply(models, placed, input);
        true
    }

    fn configure(&mut self, options: &Options) {
        self.options.clone_from(options);
    }

    fn append(&mut self, later: &mut dyn Any) {
        if let Some(Self { rooms, models, .. }) = later.downcast_mut() {
            self.rooms.append(rooms);
            self.models.append(models);
        }
    }

    fn effects(&self) -> Effects {
        self.effects
    }
}

impl Rules {
    fn is_on(&self, key: Key) -> bool {
        key.is_on(&self.options)
    }

    /// The game goes by the floor under the player. Here it is the nearest room, and of several
    /// that hold the camera, the smallest.
    fn current_room(&self, eye: Vec3) -> &RoomEnvironment {
        let scored = self.rooms.iter().filter_map(|room| {
            let [min, max] = room.bounds?;
            let outside = (eye.clamp(min, max) - eye) * Vec3::new(1.0, 0.1, 1.0);
            Some((room, outside.length() + 0.01 * min.distance(max)))
        });
        scored.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(&self.environment.entry, |best| best.0)
    }

    fn atmosphere(&self, room: u8, time: f32) -> Atmosphere {
        let StageEnvironment { set, presets, is_boss_room, .. } = &self.environment;
        let in_weather = |weather| Atmosphere::at(set, presets, room, weather, time, *is_boss_room);
        let found = in_weather(keys::WEATHER.whole(&self.options) as u8).or_else(|| in_weather(0));
        found.filter(|_| self.is_on(keys::PALETTES)).unwrap_or_else(|| Atmosphere::neutral(presets))
    }

    fn apply(&self, models: &mut [Model], placed: &mut [Instance], input: FrameInput) -> Effects {
        let environment = &self.environment;
        let hour = keys::HOUR.list(&self.options).next().filter(|hour: &f32| hour.is_finite());
        let asked = hour.map(|hour| hour.rem_euclid(24.0) * 15.0);
        let time =
            if environment.is_twilight { 0.0 } else { asked.unwrap_or(environment.starting_time) };
        let current = self.current_room(input.eye);
        let here = self.atmosphere(current.number, time);
        let sky = here.sky;
        let is_black =
            [&sky.colour, &sky.cloud_top, &sky.near_haze[..3]].iter().all(|it| *it == [0; 3]);
        let (bearing, power) = current.wind();
        let has_clouds =
            environment.is_windy || environment.has_sky && !is_black && current.is_outdoors;
        let (s, t) = (bearing + 135.0).to_radians().sin_cos();
        let drift = [s, t].map(|part| (0.0014 * power * input.frame * part).rem_euclid(1.0) as f32);
        let moment = Moment {
            palette: &here.palette,
            drift: (has_clouds && self.is_on(keys::CLOUDS)).then_some(drift),
            cloud_density: if self.is_on(keys::CLOUDS) { here.palette.cloud_density } else { 0 },
            is_twilight: environment.is_twilight,
            layer: environment.layer,
            input,
        };
        let sky_state = SkyState {
            sky,
            is_shown: self.is_on(keys::SKY) && !is_black,
            eye: input.eye,
            horizon: current.horizon,
            time,
            // The game's pace depends on where the camera has pointed, which a link cannot hold.
            drift: 0.0005 * power * input.frame * 0.5,
        };
        let is_sunlit = self.is_on(keys::SUN) && environment.has_sun && current.is_outdoors;
        let sun = is_sunlit.then_some((input.eye, time));

        let (refracts, shows_actors) = (self.is_on(keys::REFRACTION), self.is_on(keys::ACTORS));
        let mut last = (current, here);
        for (model, member) in models.iter_mut().zip(&self.models) {
            let (room, atmosphere) = match member.role {
                Role::Sky(piece) => {
                    piece.colour(model, &sky_state);
                    continue;
                }
                Role::Scenery { room, .. } => {
                    if last.0.number != room {
                        let found = self.rooms.iter().find(|it| it.number == room);
                        last = (found.unwrap_or(current), self.atmosphere(room, time));
                    }
                    (last.0, &last.1)
                }
                Role::Actor => (current, &here),
            };
            self.light(model, member.role, room, atmosphere, sun);
            for &(material, code) in &member.codes {
                if let Shading::Gx(state) = &mut model.materials[material].shading {
                    code.apply(state, &moment);
                }
            }
            for &shape in &member.refracting {
                model.shapes[shape].visible = refracts;
            }
        }
        for instance in placed {
            match self.models[instance.model as usize].role {
                Role::Sky(piece) => piece.place(instance, &sky_state),
                Role::Actor => instance.visible = shows_actors,
                Role::Scenery { .. } => {}
            }
        }
        let effects =
            if self.is_on(keys::BLOOM) { presets::effects(here.bloom) } else { Effects::default() };
        let (mirror, hides_markers) = (self.is_on(keys::MIRROR), !self.is_on(keys::MARKERS));
        Effects { mirror, hides_markers, ..effects }
    }

    /// `sun` is the camera's place and the time, if the sun and the moon shine.
    fn light(
        &self,
        model: &mut Model,
        role: Role,
        room: &RoomEnvironment,
        atmosphere: &Atmosphere,
        sun: Option<(Vec3, f32)>,
    ) {
        let palette = &atmosphere.palette;
        let ([red, green, blue], strength) = match role {
            Role::Scenery { ambient, .. } => (palette.scenery[ambient], palette.light_strength),
            _ => (palette.actors, 100),
        };
        let (is_actor, has_lights) = (role == Role::Actor, self.is_on(keys::LIGHTS));
        // The game gives actors a fill light from the camera's side, whose colour is not known.
        let fill =
            Light::headlamp([red / 3, green / 3, blue / 3, 255], Vec2::new(-3e7, 5e7).extend(8e7));
        model.lighting.lights.clear();
        model.lighting.lights.extend([if is_actor { fill } else { lights::DARK }, lights::DARK]);
        model.lighting.lights.extend(palette.lights.iter().enumerate().map(|(index, colour)| {
            let [red, green, blue] =
                colour.map(|part| (u16::from(part) * u16::from(strength) / 100).min(255) as u8);
            let colour = [red, green, blue, 255];
            match (sun, room.lights.get(index)) {
                (Some((eye, time)), _) if index < 2 => {
                    lights::heavenly(colour, eye + lights::to_sun(time + 180.0 * index as f32))
                }
                (_, Some(light)) if has_lights => lights::of_room(colour, light),
                _ => lights::DARK,
            }
        }));
        model.lighting.has_own_fog = self.is_on(keys::FOG);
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
