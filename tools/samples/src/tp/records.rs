//! The records of DZS and DZR chunks.

use glam::Vec3;

type Rgb = [u8; 3];

pub(super) fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}

fn name(text: &str) -> Vec<u8> {
    assert!(text.len() <= 8, "{text} is too long for a name");
    format!("{text:\0<8}").into_bytes()
}

/// An actor, a door or a player's start.
#[derive(Clone, Copy, Default)]
pub struct Actor<'a> {
    pub name: &'a str,
    pub parameters: u32,
    pub position: Vec3,
    pub rotation: [i16; 3],
    /// In tenths. The chunks `SCOB`, `TGSC` and `Door` need it, and the others cannot hold it.
    pub scale: Option<[u8; 3]>,
}

impl<'a> Actor<'a> {
    /// Turned about y by `degrees`.
    pub fn new(name: &'a str, position: Vec3, degrees: f32) -> Self {
        Self {
            name,
            position,
            rotation: [0, (degrees / 180. * 32768.) as i32 as i16, 0],
            ..Self::default()
        }
    }
}

impl From<Actor<'_>> for Vec<u8> {
    fn from(actor: Actor<'_>) -> Self {
        let mut bytes = [
            name(actor.name),
            actor.parameters.to_be_bytes().into(),
            floats(actor.position.as_ref()),
        ]
        .concat();
        bytes.extend(actor.rotation.into_iter().chain([-1]).flat_map(i16::to_be_bytes));
        bytes.extend(actor.scale.into_iter().flat_map(|[x, y, z]| [x, y, z, 0xff]));
        bytes
    }
}

#[derive(Clone, Copy)]
pub struct Exit<'a> {
    pub stage: &'a str,
    pub start: u8,
    pub room: u8,
}

impl From<Exit<'_>> for Vec<u8> {
    fn from(exit: Exit<'_>) -> Self {
        // The hour stays as it is, and the game chooses the layer.
        [name(exit.stage), vec![exit.start, exit.room, 0xf0, 0x1f, 0]].concat()
    }
}

/// A light with no cone that is always lit, and that falls off with the square of distance.
#[derive(Clone, Copy)]
pub struct RoomLight {
    pub position: Vec3,
    /// Where it is at half strength.
    pub reach: f32,
}

impl From<RoomLight> for Vec<u8> {
    fn from(RoomLight { position, reach }: RoomLight) -> Self {
        [floats(position.as_ref()), floats(&[reach / 316., -90., 0., 0.]), vec![0, 3, 0, 0xff]]
            .concat()
    }
}

/// A record of `LGHT`.
#[derive(Clone, Copy)]
pub struct PointLight {
    pub position: Vec3,
    /// It reaches 200 times this far.
    pub power: f32,
    pub colour: Rgb,
    pub flicker: u8,
}

impl From<PointLight> for Vec<u8> {
    fn from(PointLight { position, power, colour, flicker }: PointLight) -> Self {
        [&floats(position.as_ref())[..], &floats(&[power; 3]), &colour, &[flicker]].concat()
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Sky {
    pub colour: Rgb,
    pub cloud_top: Rgb,
    pub cloud_bottom: Rgb,
    pub cloud_shade: Rgb,
    pub cloud_alpha: u8,
    pub near_haze: [u8; 4],
    pub far_haze: [u8; 4],
}

impl Sky {
    pub(super) fn to_bytes(self) -> Vec<u8> {
        let colours = [self.colour, self.cloud_top, self.cloud_bottom, self.cloud_shade];
        [colours.as_flattened(), &[self.cloud_alpha], &self.near_haze, &self.far_haze].concat()
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Palette {
    pub actors: Rgb,
    /// The ambients BG0 to BG3.
    pub scenery: [Rgb; 4],
    /// Outdoors, the first is the sun's and the second the moon's.
    pub lights: [Rgb; 6],
    pub fog: Rgb,
    pub fog_range: [f32; 2],
    /// In percent.
    pub light_strength: u8,
    pub cloud_density: u8,
    pub bloom: u8,
    /// A1 to A3, for water and mist.
    pub alphas: [u8; 3],
    pub sky: Sky,
}

impl Palette {
    pub(super) fn to_bytes(self, sky: u8) -> Vec<u8> {
        let small = [sky, self.light_strength, self.cloud_density, 0, self.bloom];
        let colours =
            [&self.actors, self.scenery.as_flattened(), self.lights.as_flattened(), &self.fog]
                .concat();
        [&colours[..], &floats(&self.fog_range), &small, &self.alphas].concat()
    }
}
