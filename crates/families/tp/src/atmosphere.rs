//! From a room, a weather and a time of day to colours.

use hexcavate_core::tp::{LightingSet, Palette, Sky};

use super::presets::{Preset, Presets};

/// When each blend between two of the six slots begins, and those slots. It lasts until the next.
type Day = [(f32, usize, usize)];

#[rustfmt::skip]
const DAY: &Day = &[
    (0.0, 5, 5), (75.0, 5, 0), (90.0, 0, 1), (105.0, 1, 2), (135.0, 2, 2), (240.0, 2, 3),
    (255.0, 3, 3), (270.0, 3, 4), (285.0, 4, 5), (300.0, 5, 5),
];
const BOSS_DAY: &Day =
    &[(0.0, 0, 1), (45.0, 1, 2), (90.0, 2, 3), (180.0, 3, 4), (225.0, 4, 5), (270.0, 5, 0)];

/// Two palettes, blended with all that they point to. The palette's indices are the first one's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Atmosphere {
    pub palette: Palette,
    pub sky: Sky,
    pub bloom: Preset,
}

/// The game cuts the step towards zero.
fn mix<const N: usize>(from: [u8; N], to: [u8; N], share: f32) -> [u8; N] {
    std::array::from_fn(|n| {
        (i16::from(from[n]) + ((f32::from(to[n]) - f32::from(from[n])) * share) as i16) as u8
    })
}

impl Atmosphere {
    /// `time` runs from 0 to 360 in a day. `None` if an index leads nowhere.
    pub fn at(
        set: &LightingSet,
        presets: &Presets,
        room: u8,
        weather: u8,
        time: f32,
        is_boss_room: bool,
    ) -> Option<Self> {
        let tamed = |index: u8| if index > 250 { 0 } else { usize::from(index) };
        let weather = *set.weathers.get(usize::from(room))?.get(usize::from(weather))?;
        let slots = set.times.get(tamed(weather))?;
        let day = if is_boss_room { BOSS_DAY } else { DAY };
        let place = day.partition_point(|blend| blend.0 <= time).saturating_sub(1);
        let ((start, first, second), end) =
            (day[place], day.get(place + 1).map_or(360.0, |next| next.0));
        let of_slot = |slot: usize| {
            let mut palette = *set.palettes.get(tamed(slots[slot]))?;
            if palette.light_strength > 200 {
                palette.light_strength = 100;
            }
            let sky = set.skies.get(usize::from(palette.sky)).copied().unwrap_or_default();
            Some(Self { palette, sky, bloom: presets.get(palette.bloom) })
        };
        Some(of_slot(first)?.towards(&of_slot(second)?, (time - start) / (end - start)))
    }

    pub(crate) fn towards(mut self, other: &Self, share: f32) -> Self {
        let is_soft = [&self, other].iter().any(|it| it.palette.bloom != 0 && it.bloom[0] == 1);
        self.bloom = mix(self.bloom, other.bloom, share);
        self.bloom[0] = is_soft.into();

        let (palette, to) = (&mut self.palette, &other.palette);
        let colours = [&mut palette.actors, &mut palette.fog, &mut palette.alphas].into_iter();
        let goals =
            [&to.actors, &to.fog, &to.alphas].into_iter().chain(&to.scenery).chain(&to.lights);
        for (colour, goal) in
            colours.chain(&mut palette.scenery).chain(&mut palette.lights).zip(goals)
        {
            *colour = mix(*colour, *goal, share);
        }
        let amounts = |it: &Palette| [it.light_strength, it.cloud_density];
        [palette.light_strength, palette.cloud_density] = mix(amounts(palette), amounts(to), share);
        for (distance, goal) in palette.fog_range.iter_mut().zip(to.fog_range) {
            *distance += (goal - *distance) * share;
        }

        let (sky, to) = (&mut self.sky, &other.sky);
        sky.colour = mix(sky.colour, to.colour, share);
        sky.cloud_top = mix(sky.cloud_top, to.cloud_top, share);
        sky.cloud_bottom = mix(sky.cloud_bottom, to.cloud_bottom, share);
        sky.cloud_shade = mix(sky.cloud_shade, to.cloud_shade, share);
        [sky.cloud_alpha] = mix([sky.cloud_alpha], [to.cloud_alpha], share);
        (sky.near_haze, sky.far_haze) =
            (mix(sky.near_haze, to.near_haze, share), mix(sky.far_haze, to.far_haze, share));
        self
    }

    /// Plain daylight with no fog, for a stage that has no tables. The game's own stand-in is a
    /// dark grey in which little can be seen.
    pub(super) fn neutral(presets: &Presets) -> Self {
        let (mut palette, mut sky) = (Palette::default(), Sky::default());
        (palette.actors, palette.scenery, palette.lights) = ([150; 3], [[170; 3]; 4], [[64; 3]; 6]);
        (palette.light_strength, palette.alphas) = (100, [255, 160, 255]);
        (sky.colour, sky.cloud_bottom, sky.cloud_shade, sky.cloud_alpha) =
            ([110, 150, 210], [255; 3], [190; 3], 255);
        (sky.near_haze, sky.far_haze) = ([200, 215, 235, 255], [200, 215, 235, 255]);
        Self { palette, sky, bloom: presets.get(0) }
    }
}
