//! The actors that give light or change the weather.

use glam::{Quat, Vec3};
use hexcavate_core::tp::{Actor, PointLight};
use hexcavate_gx::radians;
use hexcavate_levels::dzs::{Cast, numbers};
use serde::{Deserialize, Serialize};

/// The game has room for as many point lights, and no room has nearly as many tags of any kind.
const MOST: usize = 100;
const NO_SWITCH: u8 = 0xff;

/// Those of one room, or of the stage itself. Every switch is off, as in a new game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tags {
    pub glows: Vec<Glow>,
    pub beams: Vec<Beam>,
    pub zones: Vec<WeatherZone>,
}

/// A point light. An actor is lit by the nearest.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Glow {
    pub position: Vec3,
    pub colour: [u8; 3],
    /// Where its light on actors has faded to nothing.
    pub reach: f32,
    /// Whether it lights scenery too, as a `Plight` does.
    pub is_main: bool,
}

/// A light that takes the place of one that the room does not have, if it is among the nearest.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Beam {
    pub position: Vec3,
    pub colour: [u8; 3],
    /// Its pitch, yaw and half-angle in degrees.
    pub aim: [f32; 3],
    pub distance: f32,
    /// Its spot and distance functions.
    pub functions: [u8; 2],
    /// The first and last hour at which it is lit.
    pub hours: [u8; 2],
}

/// An upright cylinder that has weather of its own.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct WeatherZone {
    foot: Vec3,
    /// Its radius and height, and how far beyond each it fades out.
    size: [f32; 2],
    fade: [f32; 2],
    pub pattern: Option<u8>,
    pub has_rain: bool,
    pub has_snow: bool,
}

/// What tags set for a whole visit.
#[derive(Default)]
pub(crate) struct StageTags {
    pub hour: Option<u8>,
    pub weather: u8,
    /// A bit for each hardware light that is never used.
    pub light_mask: u8,
}

fn parameters(actor: &Actor) -> [u8; 4] {
    actor.parameters.to_le_bytes()
}

impl Tags {
    pub fn of<'a>(cast: impl Iterator<Item = Cast<'a>>, points: &[PointLight]) -> Self {
        let glows = points.iter().take(30).map(|it| Glow {
            position: it.position.into(),
            colour: it.colour,
            reach: 200.0 * it.power,
            is_main: false,
        });
        let mut tags = Self { glows: glows.collect(), ..Self::default() };
        for Cast { actor, look, .. } in cast {
            let position = Vec3::from(actor.position);
            match (actor.name.as_str(), parameters(actor)) {
                ("Plight", [red, green, blue, _]) => {
                    tags.glows.push(Glow {
                        position,
                        colour: [red, green, blue],
                        reach: 1000.0 * actor.scale[0],
                        is_main: true,
                    });
                }
                ("Pikari", [NO_SWITCH, colour @ ..]) => {
                    tags.beams.extend(Beam::of_tag(actor, colour))
                }
                ("ky_tag0", _) => tags.zones.extend(WeatherZone::of(actor)),
                _ if !look.glow.is_empty() => {
                    let [red, green, blue, reach, x, y, z] = numbers(&look.glow);
                    let position = position
                        + Quat::from_rotation_y(radians(actor.rotation[1])) * Vec3::new(x, y, z);
                    let colour = [red, green, blue].map(|part| part as u8);
                    tags.glows.push(Glow { position, colour, reach, is_main: false });
                    // In the game the others light only actors. Here they give their walls a little too.
                    let colour = if look.glow.ends_with("walls") {
                        colour
                    } else {
                        colour.map(|part| part / 4)
                    };
                    tags.beams.push(Beam {
                        position,
                        colour,
                        aim: [0.0; 3],
                        distance: 1.0,
                        functions: [0, 3],
                        hours: [0, 24],
                    });
                }
                _ => {}
            }
        }
        tags.glows.truncate(MOST);
        tags.beams.truncate(MOST);
        tags.zones.truncate(MOST);
        tags
    }
}

impl Beam {
    fn of_tag(actor: &Actor, colour: [u8; 3]) -> Option<Self> {
        const KINDS: [(f32, f32, [u8; 2]); 8] = [
            (45.0, 1.0, [0, 3]),
            (45.0, 5.0, [0, 3]),
            (45.0, 10.0, [0, 3]),
            (25.0, 1.0, [2, 3]),
            (45.0, 5.0, [2, 3]),
            (70.0, 10.0, [2, 3]),
            (60.0, 0.01, [2, 1]),
            (50.0, 0.01, [2, 1]),
        ];
        let [pitch, yaw, _] = actor.rotation.map(|angle| radians(angle).to_degrees());
        let packed = actor.rotation[2] as u16;
        let &(cone, distance, functions) = KINDS.get(usize::from(packed >> 10))?;
        let hours =
            if packed & 31 == 31 { [0, 24] } else { [packed as u8 & 31, (packed >> 5) as u8 & 31] };
        Some(Self {
            position: actor.position.into(),
            colour,
            aim: [pitch, yaw + 90.0, cone],
            distance,
            functions,
            hours,
        })
    }

    pub fn is_lit(&self, time: f32) -> bool {
        let (hour, [first, last]) = ((time / 15.0) as u8, self.hours);
        if first > last { hour >= first || hour <= last } else { (first..=last).contains(&hour) }
    }
}

impl WeatherZone {
    fn of(actor: &Actor) -> Option<Self> {
        let [pattern, effect, fade @ ..] = parameters(actor);
        let [_, needed_switch] = actor.rotation[0].to_le_bytes();
        (needed_switch == NO_SWITCH).then(|| Self {
            foot: actor.position.into(),
            size: [actor.scale[0], actor.scale[1]].map(|scale| 5000.0 * scale),
            fade: fade.map(|it| 100.0 * if it == 0xff { 10.0 } else { f32::from(it) }),
            pattern: (pattern < 16).then_some(pattern),
            has_rain: matches!(effect, 1 | 5 | 6),
            has_snow: matches!(effect, 2 | 16),
        })
    }

    /// From 0 outside it to 1 within.
    pub fn strength(&self, place: Vec3) -> f32 {
        let offset = place - self.foot;
        let beyond =
            [offset.with_y(0.0).length() - self.size[0], (offset.y - self.size[1]).max(-offset.y)];
        let shares = [0, 1].map(|n| (1.0 - beyond[n].max(0.0) / self.fade[n].max(1.0)).max(0.0));
        shares[0] * shares[1]
    }
}

impl StageTags {
    pub fn of<'a>(cast: impl Iterator<Item = Cast<'a>>) -> Self {
        let mut tags = Self::default();
        for Cast { actor, .. } in cast {
            let [x, _, z] = actor.rotation;
            match (actor.name.as_str(), parameters(actor)) {
                ("Lmask", [kind @ 1..=7, ..]) => {
                    tags.light_mask =
                        ![0x04, 0x0c, 0x0d, 0x0f, 0x1f, 0x3f, 0x7f][usize::from(kind) - 1];
                }
                // It may wait for an event or a switch.
                ("Tcntrl", [hour, ..]) if x & 0xfff == 0xfff && z as u8 == NO_SWITCH => {
                    tags.hour = Some(hour & 31).filter(|&hour| hour < 24).or(tags.hour);
                }
                ("KY_chg", [.., kind]) if kind & 15 == 0 => tags.weather = 3,
                _ => {}
            }
        }
        tags
    }
}
