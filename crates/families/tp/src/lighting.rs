//! What a room's lights come to in one frame, and what each kind of thing takes from them.

use glam::Vec3;
use hexcavate_core::tp::Palette;
use hexcavate_scene::{Fog, Light, Lighting};
use serde::{Deserialize, Serialize};

use crate::lights::{self, DARK};
use crate::rooms::RoomEnvironment;
use crate::tags::{Beam, Glow};

/// Lighting types from this on are scenery's.
pub(crate) const SCENERY: u8 = 16;
/// That of doors.
const OWN_STRENGTH: u8 = 20;
/// The distance at which the sun and the moon start to dim, which is in effect never.
const HEAVENS: f32 = 10_000.0;
/// The game holds this many beams at a time.
pub(crate) const MOST_BEAMS: usize = 5;

/// How an actor is lit, beside its lighting type.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Exposure {
    /// `None` for whichever the camera is in.
    pub room: Option<u8>,
    /// Its point light, if it is within reach of one, and the share of that which reaches it.
    pub glow: Option<(Glow, f32)>,
}

/// What holds for every room.
pub(crate) struct Surroundings<'a> {
    /// The camera's place and the time, if the sun and the moon shine.
    pub sun: Option<(Vec3, f32)>,
    /// The nearest first.
    pub beams: [Option<&'a Beam>; MOST_BEAMS],
    pub has_lights: bool,
    pub has_fog: bool,
    pub is_twilight: bool,
    /// Whether actors have a light from the camera's side where no point light is.
    pub has_fill: bool,
    /// A bit for each hardware light that is never used.
    pub mask: u8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RoomLighting {
    pub palette: Palette,
    /// Hardware light 0, on scenery.
    main: Light,
    /// Lights 2 to 7 at full strength. Those before `own` are the room's, and the rest are beams.
    lights: [Light; 6],
    own: usize,
}

fn opaque([red, green, blue]: [u8; 3]) -> [u8; 4] {
    [red, green, blue, 255]
}

fn dimmed(colour: [u8; 4], share: f32) -> [u8; 4] {
    opaque([0, 1, 2].map(|n| (f32::from(colour[n]) * share) as u8))
}

impl Exposure {
    pub fn at<'a>(place: Vec3, room: Option<u8>, glows: impl Iterator<Item = &'a Glow>) -> Self {
        let measured = glows.map(|glow| (*glow, glow.position.distance(place)));
        let nearest = measured
            .filter(|(glow, distance)| *distance < glow.reach)
            .min_by(|a, b| a.1.total_cmp(&b.1));
        Self { room, glow: nearest.map(|(glow, distance)| (glow, 1.0 - distance / glow.reach)) }
    }
}

impl RoomLighting {
    pub fn new(room: &RoomEnvironment, palette: Palette, around: &Surroundings<'_>) -> Self {
        let own = room.lights.len().max(if around.sun.is_some() { 2 } else { 0 });
        let lights = std::array::from_fn(|index| {
            let colour = opaque(palette.lights[index]);
            match (around.sun, room.lights.get(index)) {
                (Some((eye, time)), _) if index < 2 => lights::point(
                    colour,
                    eye + lights::to_sun(time + 180.0 * index as f32),
                    HEAVENS,
                ),
                _ if !around.has_lights => DARK,
                (_, Some(light)) => lights::of_room(colour, light),
                _ => around.beams.get(index - own).copied().flatten().map_or(DARK, |it| {
                    lights::aimed(opaque(it.colour), it.position, it.aim, it.distance, it.functions)
                }),
            }
        });
        let main = room.tags.glows.iter().find(|glow| glow.is_main && around.has_lights);
        let main = main
            .map_or(DARK, |it| lights::point(opaque(it.colour), it.position, it.reach / 1000.0));
        Self { palette, main, lights, own }
    }

    /// For something of lighting type `kind`, which a room's own model has as 16 plus its ambient's
    /// number. This allocates nothing after the first time.
    pub fn apply(
        &self,
        lighting: &mut Lighting,
        kind: u8,
        glow: Option<(Glow, f32)>,
        around: &Surroundings<'_>,
    ) {
        let palette = &self.palette;
        let (mut ambient, mut first, mut strength) = (palette.actors, DARK, 1.0);
        if kind >= SCENERY {
            (ambient, first) = (palette.scenery[usize::from(kind & 3)], self.main);
            strength =
                if kind == OWN_STRENGTH { 1.0 } else { f32::from(palette.light_strength) / 100.0 };
        } else if let Some((own, light)) = fixed(kind, around.is_twilight) {
            (ambient, first, strength) =
                (own, Light::headlamp(opaque(light), Vec3::Z * 180.0), 0.0);
        } else {
            if kind == 8 {
                ambient = palette.scenery[0];
            }
            if let Some((glow, share)) = glow.filter(|_| around.has_lights) {
                let colour = dimmed(opaque(glow.colour), share);
                first = Light { follows_camera: false, ..Light::headlamp(colour, glow.position) };
                ambient =
                    [0, 1, 2].map(|n| ambient[n].saturating_add(dimmed(colour, share / 10.0)[n]));
            } else if around.has_fill {
                first = Light::headlamp(
                    dimmed(opaque(palette.lights[0]), 1.0 / 6.0),
                    Vec3::new(0.0, 4e6, 5e7),
                );
            }
        }
        lighting.lights.clear();
        lighting.lights.extend([first, DARK]);
        lighting.lights.extend(self.lights.iter().enumerate().map(|(index, &light)| {
            match index < self.own {
                true => Light { colour: dimmed(light.colour, strength), ..light },
                // On scenery a beam is raised, or it would barely light the floor.
                false if kind >= SCENERY => {
                    Light { position: light.position + Vec3::Y * 200.0, ..light }
                }
                false => light,
            }
        }));
        for (index, light) in lighting.lights.iter_mut().enumerate() {
            if around.mask >> index & 1 != 0 {
                *light = DARK;
            }
        }
        let [start, end] = palette.fog_range;
        lighting.ambient = Some(opaque(ambient));
        lighting.fog = around.has_fog.then_some(Fog { start, end, colour: palette.fog });
    }
}

/// The ambient, and the light from the camera, of a type that ignores its surroundings.
fn fixed(kind: u8, is_twilight: bool) -> Option<([u8; 3], [u8; 3])> {
    Some(match kind {
        1 => ([0; 3], [255; 3]),
        4 => ([255, 51, 11], [255; 3]),
        5 => ([10, 10, 8], [167; 3]),
        7 => ([0; 3], [126; 3]),
        2 if is_twilight => ([18; 3], [101, 127, 195]),
        3 if is_twilight => ([12; 3], [52, 52, 79]),
        6 if is_twilight => ([64; 3], [250; 3]),
        9 if is_twilight => ([0; 3], [108, 108, 137]),
        _ => return None,
    })
}
