//! Lantern Lake's light through the day, in three weathers, under water and in twilight.

use crate::tp::{LightingSet, Palette, Sky};

type Rgb = [u8; 3];

/// Presets 2 to 4: day, dusk and night. Each is a kind, a threshold, a blur's size and gain, a
/// tint, how much of the picture is kept, and a wash.
pub const BLOOM: [[u8; 12]; 3] = [
    [1, 165, 60, 60, 200, 190, 170, 255, 255, 255, 255, 0],
    [1, 105, 76, 56, 255, 170, 110, 255, 255, 255, 255, 0],
    [1, 70, 70, 84, 255, 200, 140, 255, 255, 255, 255, 0],
];

fn rgb(hex: u32) -> Rgb {
    let [_, red, green, blue] = hex.to_be_bytes();
    [red, green, blue]
}

fn mix(from: Rgb, to: Rgb, share: f32) -> Rgb {
    std::array::from_fn(|n| (f32::from(from[n]) * (1. - share) + f32::from(to[n]) * share) as u8)
}

/// `lamps` is how brightly the lanterns burn, from 0 to 1.
fn palette(colours: [u32; 10], lamps: f32, cloud_density: u8, bloom: u8) -> Palette {
    let [ambient, sun, moon, sky, horizon, fog, cloud, shade, water, glints] = colours.map(rgb);
    let (lamp, opaque) =
        (mix([0; 3], rgb(0xff9a40), lamps), |[red, green, blue]: Rgb| [red, green, blue, 255]);
    Palette {
        actors: mix(ambient, [0; 3], 0.12),
        scenery: [ambient, water, glints, ambient],
        lights: [sun, moon, lamp, lamp, lamp, lamp],
        fog,
        fog_range: [1500., 36_000.],
        light_strength: 100,
        cloud_density,
        bloom,
        alphas: [255, 185, 255],
        sky: Sky {
            colour: sky,
            cloud_top: cloud,
            cloud_bottom: cloud,
            cloud_shade: shade,
            cloud_alpha: 240,
            near_haze: opaque(fog),
            far_haze: opaque(horizon),
        },
    }
}

/// First light, morning, day, late afternoon, afterglow and night.
#[rustfmt::skip]
fn clear() -> [Palette; 6] {
    // Ambient, sun, moon, sky, horizon, fog, cloud, its shade, water, glints.
    [
        palette([0x686088, 0xd08a68, 0x000000, 0x4c5c9c, 0xf8a898, 0xb894ac, 0xffc0a8, 0x80709c, 0x485888, 0xc89890], 0.6, 20, 3),
        palette([0x8c8ca0, 0xf0c898, 0x000000, 0x5c94dc, 0xffe4c4, 0xd0ccd8, 0xfff4e0, 0xa8accc, 0x3484a0, 0xb0b0a0], 0.0, 70, 2),
        palette([0x94a0b8, 0xb8a884, 0x000000, 0x3c88e8, 0xc4e4ff, 0xa8ccf0, 0xffffff, 0xa8c0e4, 0x1888b0, 0x90b0b8], 0.0, 105, 2),
        palette([0x88748c, 0xffb060, 0x000000, 0x4c64b0, 0xffb070, 0xe8a088, 0xffd09c, 0x9c74a0, 0x4c6c98, 0xffb878], 0.55, 55, 3),
        palette([0x504878, 0x803828, 0x182040, 0x2c3078, 0xe86c68, 0x785480, 0xe88888, 0x48407c, 0x303c74, 0xa86878], 1.0, 15, 4),
        palette([0x242e54, 0x000000, 0x384c78, 0x0c1438, 0x283c70, 0x1c2c58, 0x506090, 0x141c40, 0x102450, 0x405888], 1.0, 40, 4),
    ]
}

/// Draws every colour towards `tint` at that colour's own brightness, and brings the fog in.
fn dulled(mut palette: Palette, tint: Rgb, share: f32, fog_end: f32) -> Palette {
    let dull = |colour: Rgb| {
        let brightness = colour.iter().map(|&part| f32::from(part)).sum::<f32>() / 765.;
        mix(colour, mix([0; 3], tint, brightness), share)
    };
    let Sky { colour, cloud_top, cloud_bottom, cloud_shade, near_haze, far_haze, .. } =
        &mut palette.sky;
    for colour in
        [colour, cloud_top, cloud_bottom, cloud_shade, &mut palette.fog, &mut palette.actors]
            .into_iter()
            .chain(&mut palette.scenery)
    {
        *colour = dull(*colour);
    }
    for haze in [near_haze, far_haze] {
        let dulled = dull([haze[0], haze[1], haze[2]]);
        haze[..3].copy_from_slice(&dulled);
    }
    palette.lights[0] = mix(palette.lights[0], [0; 3], share * 0.85);
    Palette { fog_range: [0., fog_end], cloud_density: palette.cloud_density / 3, ..palette }
}

pub fn outdoors() -> Vec<LightingSet> {
    let cloudy = clear().map(|palette| dulled(palette, rgb(0xe0e8f4), 0.75, 22_000.));
    let stormy = clear().map(|palette| dulled(palette, rgb(0x8c9cac), 0.95, 11_000.));
    let twilight = Palette { bloom: 1, ..dulled(clear()[3], rgb(0xb08848), 0.8, 20_000.) };
    // The game looks under water in weather 8.
    let mut weathers = vec![clear(); 9];
    let submerged = clear().map(|palette| dulled(palette, rgb(0x20a8c0), 0.9, 3500.));
    (weathers[1], weathers[2], weathers[8]) = (cloudy, stormy, submerged);
    vec![LightingSet(weathers), LightingSet(vec![[twilight; 6]])]
}

pub fn indoors() -> Vec<LightingSet> {
    let warm = [rgb(0x60483c); 4];
    vec![LightingSet(vec![
        [Palette { actors: warm[0], scenery: warm, lights: [rgb(0xc08850); 6], ..clear()[5] }; 6],
    ])]
}
