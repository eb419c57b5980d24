//! The sample game's palette: ramps of shades, so that light and wear only move along a ramp.

use glam::Vec3;

use crate::ta::{KEY, Palette};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ramp {
    Ceramic,
    Steel,
    Blue,
    Red,
    Green,
    Violet,
    Cyan,
    Orange,
    Earth,
    Amber,
    Fire,
    Smoke,
}

/// A ramp's darkest index, its lightest, and evenly spaced colours from the one to the other.
const RAMPS: [(u8, u8, [u32; 5]); 12] = [
    (0x10, 0x2F, [0x17171b, 0x54535a, 0x96938f, 0xd0cbc0, 0xfffcf2]),
    (0x30, 0x4F, [0x07090d, 0x2b323d, 0x576271, 0x909dad, 0xe1eaf3]),
    (0x50, 0x6F, [0x050c24, 0x123c8c, 0x2272dc, 0x74b2f7, 0xf0f8ff]),
    (0x70, 0x7F, [0x1e0508, 0x7c1519, 0xd02f2a, 0xf4826c, 0xfff1ea]),
    (0x80, 0x8F, [0x04160c, 0x14592c, 0x2f9e48, 0x8cd97e, 0xf2ffe8]),
    (0x90, 0x9F, [0x130722, 0x47207e, 0x8247cf, 0xbf94f2, 0xfaf2ff]),
    (0xA0, 0xAF, [0x03121a, 0x084a60, 0x0fa3bd, 0x5cf0f7, 0xf2ffff]),
    (0xB0, 0xBF, [0x220c03, 0x8c3a0b, 0xec741a, 0xffb163, 0xfff4e0]),
    (0xC0, 0xCF, [0x150e0a, 0x4b3423, 0x86613e, 0xbd9e73, 0xf3e6cb]),
    // Runs backwards, which puts a bright amber at 0xD1, the colour of a missing texture.
    (0xDF, 0xD0, [0x1c1302, 0x5d4006, 0xa5730a, 0xe6a60f, 0xffc61e]),
    (0xE0, 0xEF, [0x2a0c08, 0xa5260c, 0xf57a14, 0xffd552, 0xfffdf0]),
    (0xF0, 0xFF, [0x0c0c0c, 0x404040, 0x7c7c7c, 0xbcbcbc, 0xffffff]),
];

/// The ten players' colours, each with the level of its plain paint.
pub const TEAMS: [(Ramp, f32); 10] = [
    (Ramp::Blue, 0.48),
    (Ramp::Red, 0.48),
    (Ramp::Smoke, 0.85),
    (Ramp::Green, 0.48),
    (Ramp::Violet, 0.48),
    (Ramp::Orange, 0.5),
    (Ramp::Amber, 0.87),
    (Ramp::Cyan, 0.48),
    (Ramp::Earth, 0.48),
    (Ramp::Steel, 0.25),
];

impl Ramp {
    /// The palette index at `level`, from 0 (darkest) to 1.
    pub const fn shade(self, level: f32) -> u8 {
        let (dark, light, _) = RAMPS[self as usize];
        (dark as f32 + (light as f32 - dark as f32) * level.clamp(0., 1.) + 0.5) as u8
    }
}

pub fn palette() -> Palette {
    let rgb = |hex: u32| Vec3::from([16, 8, 0].map(|shift| (hex >> shift & 255) as f32));
    let mut palette = [[0; 3]; 256];
    // The first row is the night sky behind the portraits.
    for (index, colour) in palette[..16].iter_mut().enumerate() {
        *colour = [3, 4, 6].map(|step| step * index as u8);
    }
    palette[usize::from(KEY)] = [255, 0, 255];
    for (dark, light, stops) in RAMPS {
        for index in dark.min(light)..=dark.max(light) {
            let place = 4. * f32::from(index.abs_diff(dark)) / f32::from(light.abs_diff(dark));
            let stop = (place as usize).min(3);
            let colour = rgb(stops[stop]).lerp(rgb(stops[stop + 1]), place - stop as f32);
            palette[usize::from(index)] = colour.round().to_array().map(|value| value as u8);
        }
    }
    palette
}

/// The opaque index closest to a colour whose channels run to 255.
pub fn nearest(palette: &Palette, colour: Vec3) -> u8 {
    let distance = |&index: &u8| {
        let entry = Vec3::from(palette[usize::from(index)].map(f32::from));
        entry.distance_squared(colour) as u32
    };
    (0..=255).filter(|&index| index != KEY).min_by_key(distance).unwrap_or(0)
}
