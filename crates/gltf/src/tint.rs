//! Vertices' colours. glTF always multiplies by its first set, which a game's material may not.

use glam::{Vec3, Vec4};
use hexcavate_gx::{bytes, unit};
use hexcavate_scene::{Model, Shading};

use crate::approximation::Approximation;

/// Blender keeps a colour in bytes.
const TOLERANCE: f32 = 2.5 / 255.0;

/// What takes a stored colour to the one that an export shows.
#[derive(Clone, Copy, Default)]
pub struct Tint {
    /// What it is multiplied by, or 0 for a part that is not used.
    pub(crate) gain: Vec4,
    /// Whether the material adds to what is behind it.
    pub(crate) glows: bool,
}

pub(crate) fn linear(colour: Vec4) -> [f32; 4] {
    let colour = Vec4::select(colour.is_nan_mask(), Vec4::ONE, colour).clamp(Vec4::ZERO, Vec4::ONE);
    let decode =
        |it: f32| if it <= 0.04045 { it / 12.92 } else { ((it + 0.055) / 1.055).powf(2.4) };
    colour.truncate().map(decode).min(Vec3::ONE).extend(colour.w).into()
}

pub(crate) fn srgb(colour: Vec4) -> Vec4 {
    let colour = colour.clamp(Vec4::ZERO, Vec4::ONE);
    let encode =
        |it: f32| if it <= 0.003_130_8 { it * 12.92 } else { 1.055 * it.powf(1.0 / 2.4) - 0.055 };
    colour.truncate().map(encode).extend(colour.w)
}

impl Tint {
    pub fn of(model: &Model, material: usize) -> Self {
        let own = &model.materials[material];
        let Shading::Gx(state) = &own.shading else { return Self::default() };
        Approximation::tint(model, own, state)
    }

    /// In sRGB. `None` if the material has no use for it.
    pub(crate) fn shown(self, stored: [u8; 4]) -> Option<Vec4> {
        let colour = Vec4::select(self.gain.cmpeq(Vec4::ZERO), Vec4::ONE, unit(stored) * self.gain);
        // Dim light adds little, where dim paint would cover.
        let level = if self.glows { colour.truncate().max_element().clamp(1e-3, 1.0) } else { 1.0 };
        (self.gain != Vec4::ZERO).then(|| (colour / level).with_w(colour.w * level).min(Vec4::ONE))
    }

    /// The colour to store for one that is shown. It is `was`, unless somebody has painted over that.
    pub fn stored(self, shown: Vec4, was: Option<Vec4>) -> [u8; 4] {
        let kept = was.unwrap_or(Vec4::ONE);
        let mut is_kept = self.gain.cmpeq(Vec4::ZERO);
        if let Some(expected) = was.and_then(|it| self.shown(bytes(it))) {
            // Exporters leave out an alpha that their material does not use.
            let shown = if shown.w == 1.0 { shown.with_w(expected.w) } else { shown };
            is_kept |= (expected - shown).abs().cmple(Vec4::splat(TOLERANCE));
        }
        let painted = if self.glows { (shown * shown.w).with_w(1.0) } else { shown };
        bytes(Vec4::select(is_kept, kept, (painted / self.gain).min(Vec4::ONE)))
    }
}
