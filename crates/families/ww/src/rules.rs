//! What the game does to a stage in every frame: a palette gives each material its shade and light.

use std::any::Any;

use glam::Vec3;
use hexcavate_core::gx;
use hexcavate_core::ww::{Colours, Palette, Sky};
use hexcavate_levels::keys::{HOUR, WEATHER};
use hexcavate_scene::{Animator, Fog, FrameInput, Instance, Light, Model, Options, Shading};
use serde::{Deserialize, Serialize};

pub(crate) const NOON: f64 = 12.0;
/// The hours at which each of the six palettes holds alone. Between two, they are blended.
#[rustfmt::skip]
const DAY: [(f32, usize); 10] = [
    (0.0, 5), (6.0, 5), (7.0, 0), (8.0, 1), (10.0, 2), (18.0, 2), (19.0, 3), (20.0, 4), (21.0, 5), (24.0, 5),
];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Piece {
    Vault,
    Sea,
    Haze,
    Clouds,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Tint {
    Own,
    /// One of a palette's pairs: this room's, or else that of the room that the camera is in.
    Pair {
        room: Option<u8>,
        pair: u8,
    },
    Sky(Piece),
    Ocean,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct RoomSpace {
    pub number: u8,
    /// Of the box round its floors.
    pub corners: [Vec3; 2],
    pub horizon: f32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Rules {
    pub common: hexcavate_levels::Rules,
    pub colours: Colours,
    pub entry: u8,
    /// Those that have been added.
    pub rooms: Vec<RoomSpace>,
    /// One for each of the scene's models.
    pub tints: Vec<Tint>,
}

fn mix<const N: usize>(from: [u8; N], to: [u8; N], share: f32) -> [u8; N] {
    std::array::from_fn(|n| {
        (f32::from(from[n]) + (f32::from(to[n]) - f32::from(from[n])) * share) as u8
    })
}

/// For a stage that has no tables.
fn daylight() -> (Palette, Sky) {
    let (mut palette, mut sky) = (Palette::default(), Sky::default());
    palette.pairs = [[[150, 140, 130], [255; 3]]; 5];
    (sky.colour, sky.sea, sky.haze, sky.cloud) =
        ([80, 120, 255], [10, 80, 210], [165, 215, 255], [255; 4]);
    (palette, sky)
}

impl Rules {
    /// `None` if an index leads nowhere.
    fn blend(&self, room: u8, hour: f32) -> Option<(Palette, Sky)> {
        let Colours { weathers, times, palettes, skies, .. } = &self.colours;
        let weathers = weathers.get(usize::from(room)).or(weathers.first())?;
        let in_weather = |weather: u32| times.get(usize::from(*weathers.get(weather as usize)?));
        let slots = in_weather(WEATHER.whole(&self.common.options)).or_else(|| in_weather(0))?;
        let place = DAY.partition_point(|it| it.0 <= hour).clamp(1, DAY.len() - 1);
        let [(start, first), (end, second)] = [DAY[place - 1], DAY[place]];
        let of_slot = |slot: usize| {
            let palette = *palettes.get(usize::from(slots[slot]))?;
            Some((palette, skies.get(usize::from(palette.sky)).copied().unwrap_or(daylight().1)))
        };
        let ((mut palette, mut sky), (to, to_sky)) = (of_slot(first)?, of_slot(second)?);
        let share = (hour - start) / (end - start);
        let colours = palette.pairs.iter_mut().flatten().chain([
            &mut palette.fog,
            &mut sky.colour,
            &mut sky.sea,
            &mut sky.haze,
        ]);
        let goals =
            to.pairs.into_iter().flatten().chain([to.fog, to_sky.colour, to_sky.sea, to_sky.haze]);
        colours.zip(goals).for_each(|(colour, goal)| *colour = mix(*colour, goal, share));
        sky.cloud = mix(sky.cloud, to_sky.cloud, share);
        for (distance, goal) in palette.fog_range.iter_mut().zip(to.fog_range) {
            *distance += (goal - *distance) * share;
        }
        Some((palette, sky))
    }
}

fn set_c0(state: &mut gx::Material, colour: [u8; 3]) {
    state.registers[1][..3].copy_from_slice(&colour.map(i16::from));
}

fn set_k0(state: &mut gx::Material, colour: [u8; 3]) {
    state.konsts[0][..3].copy_from_slice(&colour);
}

impl Piece {
    fn colour(self, index: usize, state: &mut gx::Material, sky: Sky, frame: f64) {
        let [red, green, blue, alpha] = sky.cloud;
        match self {
            Self::Vault => set_k0(state, if index == 0 { sky.haze } else { sky.colour }),
            Self::Sea => set_k0(state, sky.sea),
            Self::Haze => {
                set_c0(state, sky.haze);
                state.konsts[0] = [alpha, 0, 0, 0];
            }
            Self::Clouds => {
                state.konsts[0] = [red, green, blue, 255];
                // The game's pace depends on where the camera has pointed, which a link cannot hold.
                let drift = 0.0002 * frame * (1.0 - 0.2 * index as f64);
                for matrix in state.tex_matrices.iter_mut().flatten() {
                    matrix.translation[0] = drift.rem_euclid(1.0) as f32;
                }
            }
        }
    }
}

impl Animator for Rules {
    fn animate(
        &mut self,
        input: FrameInput,
        models: &mut [Model],
        placed: &mut [Instance],
    ) -> bool {
        let hour = HOUR.number(&self.common.options).unwrap_or(NOON) as f32;
        let away = |it: &&RoomSpace| {
            input.eye.max(it.corners[0]).min(it.corners[1]).distance(input.eye) as u64
        };
        let room = self.rooms.iter().min_by_key(away).copied();
        let in_room = |room: u8| self.blend(room, hour).unwrap_or_else(daylight);
        let (here, sky) = in_room(room.map_or(self.entry, |it| it.number));
        // It rises in the east, and the moon takes its place at night.
        let (height, east) = ((hour - 6.0).rem_euclid(12.0) * 15.0).to_radians().sin_cos();
        let sun = input.eye + Vec3::new(east, 0.3 + height, -0.6) * 1e6;
        for (model, &tint) in models.iter_mut().zip(&self.tints) {
            let palette = match tint {
                Tint::Pair { room: Some(room), .. } => in_room(room).0,
                _ => here,
            };
            // Being red, it moves only the coordinate that the toon ramp steps along.
            let light = Light { follows_camera: false, ..Light::headlamp([255, 0, 0, 255], sun) };
            model.lighting.lights.first_mut().into_iter().for_each(|own| *own = light);
            for (index, material) in model.materials.iter_mut().enumerate() {
                let Shading::Gx(state) = &mut material.shading else { continue };
                let [shade, light] = match tint {
                    Tint::Own => continue,
                    Tint::Sky(piece) => {
                        piece.colour(index, state, sky, input.frame);
                        continue;
                    }
                    Tint::Pair { pair, .. } => palette.pairs[usize::from(pair)],
                    Tint::Ocean => {
                        crate::sea::drift(state, input.frame);
                        [palette.pairs[2][1], palette.pairs[2][0]]
                    }
                };
                set_c0(state, shade);
                set_k0(state, light);
            }
        }
        let [start, end] = here.fog_range;
        self.common.fog = (end > start).then_some(Fog { start, end, colour: here.fog });
        self.common.animate(input, models, placed);
        // The sea fades into the dome that stands for the rest of it.
        for (model, _) in
            models.iter_mut().zip(&self.tints).filter(|it| matches!(it.1, Tint::Ocean))
        {
            model.lighting.fog.iter_mut().for_each(|fog| fog.colour = sky.sea);
        }
        let sunk = 0.09 * (input.eye.y - room.map_or(0.0, |it| it.horizon));
        for instance in placed {
            if let Tint::Sky(piece) = self.tints[instance.model as usize] {
                instance.world_from_model.w_axis.y +=
                    if piece == Piece::Clouds { 100.0 } else { 0.0 } - sunk;
                instance.visible &= [sky.colour, sky.haze] != [[0; 3]; 2];
            }
        }
        true
    }

    fn configure(&mut self, options: &Options) {
        self.common.configure(options);
    }

    fn append(&mut self, later: &mut dyn Any) {
        if let Some(Self { common, rooms, tints, .. }) = later.downcast_mut() {
            self.common.append(common);
            self.rooms.append(rooms);
            self.tints.append(tints);
        }
    }
}
