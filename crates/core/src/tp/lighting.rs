//! The tables that lead from a room, a weather and a time of day to colours.

use crate::Result;
use crate::read::Reader;

data! {
    /// The tables whose tags end in one digit. A stage has the first four, and a room the last.
    pub struct LightingSet {
        /// `Env`, by room number: for each weather, an index into [`times`](Self::times).
        pub weathers: Vec<Vec<u8>>,
        /// `Col`: for each of the six times of day, an index into [`palettes`](Self::palettes).
        pub times: Vec<[u8; 6]>,
        /// `PAL`.
        pub palettes: Vec<Palette>,
        /// `VRB`.
        pub skies: Vec<Sky>,
        /// `LGT`. The game uses the first six.
        pub lights: Vec<RoomLight>,
    }

    /// The colours of one place at one time.
    #[derive(Copy)]
    pub struct Palette {
        /// The ambient colour of actors.
        pub actors: [u8; 3],
        /// The ambient colours BG0 to BG3.
        pub scenery: [[u8; 3]; 4],
        /// The colour of each room light.
        pub lights: [[u8; 3]; 6],
        /// The fog's colour.
        pub fog: [u8; 3],
        /// Where the fog starts and ends.
        pub fog_range: [f32; 2],
        /// An index into [`LightingSet::skies`].
        pub sky: u8,
        /// Of the lights on scenery, in percent. Over 200 counts as 100.
        pub light_strength: u8,
        /// How dark the clouds' shadows are.
        pub cloud_density: u8,
        /// The number of a preset in the executable.
        pub bloom: u8,
        /// A1 to A3, for water and mist.
        pub alphas: [u8; 3],
    }

    /// The colours of the sky's domes.
    #[derive(Copy)]
    pub struct Sky {
        /// The sky itself.
        pub colour: [u8; 3],
        /// The clouds' tops.
        pub cloud_top: [u8; 3],
        /// Their undersides.
        pub cloud_bottom: [u8; 3],
        /// Their shade.
        pub cloud_shade: [u8; 3],
        /// Their opacity.
        pub cloud_alpha: u8,
        /// The haze in front of the clouds.
        pub near_haze: [u8; 4],
        /// The haze behind them.
        pub far_haze: [u8; 4],
    }

    /// Where a room's light is, and how it spreads. Its colour comes from a [`Palette`].
    #[derive(Copy)]
    pub struct RoomLight {
        /// In world space.
        pub position: [f32; 3],
        /// The distance at which it has dimmed to 0.99999.
        pub distance: f32,
        /// Its direction's pitch, in degrees.
        pub pitch: f32,
        /// Its direction's yaw, in degrees.
        pub yaw: f32,
        /// Half the cone's angle, in degrees.
        pub cone: f32,
        /// 0 off, 1 flat, 2 cos, 3 cos², 4 sharp, 5 and 6 rings.
        pub spot_function: u8,
        /// 0 off, 1 gentle, 2 medium, 3 steep.
        pub distance_function: u8,
        /// A switch's number and the state in which it lights this, unless this is always lit.
        pub switch: Option<(u8, bool)>,
    }
}

pub(crate) fn indices<const N: usize>(r: &mut Reader<'_>, name: &'static str) -> Result<[u8; N]> {
    let indices = r.array(name, N as u64, 1, |r| r.u8("index"))?;
    Ok(std::array::from_fn(|n| indices[n]))
}

fn colours<const N: usize>(r: &mut Reader<'_>, name: &'static str) -> Result<[[u8; 3]; N]> {
    let colours = r.array(name, N as u64, 3, move |r| r.colour(name))?;
    Ok(std::array::from_fn(|n| colours[n]))
}

pub(crate) fn read_times(r: &mut Reader<'_>) -> Result<[u8; 6]> {
    let palettes = indices(r, "palettes")?;
    r.unused(2)?;
    r.f32("fade_seconds")?;
    Ok(palettes)
}

pub(super) fn read_palette(r: &mut Reader<'_>) -> Result<Palette> {
    let (actors, scenery) = (r.colour("actor_ambient")?, colours(r, "scenery_ambients")?);
    let (lights, fog) = (colours(r, "lights")?, r.colour("fog")?);
    let fog_range = [r.f32("fog_start")?, r.f32("fog_end")?];
    let (sky, light_strength, cloud_density) =
        (r.u8("sky")?, r.u8("light_strength")?, r.u8("cloud_density")?);
    r.u8("unknown_0x2f")?;
    let bloom = r.u8("bloom")?;
    let alphas = [r.u8("alpha_1")?, r.u8("alpha_2")?, r.u8("alpha_3")?];
    Ok(Palette {
        actors,
        scenery,
        lights,
        fog,
        fog_range,
        sky,
        light_strength,
        cloud_density,
        bloom,
        alphas,
    })
}

pub(super) fn read_sky(r: &mut Reader<'_>) -> Result<Sky> {
    Ok(Sky {
        colour: r.colour("sky")?,
        cloud_top: r.colour("cloud_top")?,
        cloud_bottom: r.colour("cloud_bottom")?,
        cloud_shade: r.colour("cloud_shade")?,
        cloud_alpha: r.u8("cloud_alpha")?,
        near_haze: r.colour("near_haze")?,
        far_haze: r.colour("far_haze")?,
    })
}

pub(super) fn read_light(r: &mut Reader<'_>) -> Result<RoomLight> {
    let (position, distance) = (r.floats("position")?, r.f32("distance")?);
    let [pitch, yaw, cone] = [r.f32("pitch")?, r.f32("yaw")?, r.f32("cone")?];
    let spot_function =
        r.choice("spot", &["off", "flat", "cos", "cos²", "sharp", "ring 1", "ring 2"])?;
    let distance_function = r.choice("falloff", &["off", "gentle", "medium", "steep"])?;
    let when_on = r.u8("flags")? & 0x80 != 0;
    r.flags(&["", "", "", "", "", "", "", "lit while its switch is on"]);
    let switch = Some((r.u8("switch")?, when_on)).filter(|switch| switch.0 != 0xff);
    r.means(|| match switch {
        Some((_, true)) => "lit while it is on",
        Some(_) => "lit while it is off",
        None => "always lit",
    });
    Ok(RoomLight { position, distance, pitch, yaw, cone, spot_function, distance_function, switch })
}
