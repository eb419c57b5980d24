//! How the stars, the moon, loose clouds, rain, snow and flare move. Each goes by the clock alone,
//! so that a link gives the same picture.

use glam::{DVec3, Mat4, Quat, Vec2, Vec3, Vec3Swizzles};
use hexcavate_scene::{Instance, Model, Shading, Transform};
use serde::{Deserialize, Serialize};

use crate::lights::to_sun;
use crate::sky::{SkyState, facing};

/// How many loose clouds there are in a storm, and on a fine day.
pub(crate) const CLOUDS: usize = 62;
pub(crate) const FEW: usize = 6;
/// Loose clouds fade out this far from the camera.
const CLOUD_REACH: f32 = 15_000.0;
/// The side of a cube of rain or snow, which repeats.
pub(crate) const CELL: f32 = 1000.0;
/// Rain and snow get heavier in this many steps.
pub(crate) const TIERS: usize = 6;
/// Each of the flare's discs: its place between the picture's middle at 0 and the sun at 1, its
/// radius as a share of its distance, and its colour.
pub(crate) const GHOSTS: [(f32, f32, [u8; 4]); 7] = [
    (1.0, 0.6, [255, 240, 210, 110]),
    (0.68, 0.035, [255, 180, 120, 36]),
    (0.5, 0.022, [180, 180, 120, 40]),
    (0.25, 0.08, [180, 200, 100, 22]),
    (-0.15, 0.016, [220, 255, 180, 44]),
    (-0.45, 0.055, [200, 220, 255, 28]),
    (-0.85, 0.13, [255, 140, 120, 16]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Sprite {
    Stars,
    Moon,
    Clouds,
    Rain,
    Snow,
    Flare,
}

/// A point of the unit cube that looks random, and is the same every time.
pub(crate) fn scatter(index: usize) -> Vec3 {
    let mut state = index as u32;
    Vec3::from([(); 3].map(|()| {
        state = state.wrapping_add(0x9e37_79b9);
        let mixed =
            [16, 15].iter().fold(state, |it, shift| (it ^ it >> shift).wrapping_mul(0x7feb_352d));
        (mixed >> 8) as f32 / (1 << 24) as f32
    }))
}

fn tint(model: &mut Model, [red, green, blue]: [u8; 3], opacity: f32) {
    for material in &mut model.materials {
        if let Shading::Gx(state) = &mut material.shading {
            state.registers[1] = [red, green, blue, (255.0 * opacity) as u8].map(i16::from);
        }
    }
}

/// How far the wind has carried something that it moves by `pace` in a frame at full power.
fn blown(now: &SkyState, pace: f64) -> DVec3 {
    let (x, z) = now.wind.0.to_radians().sin_cos();
    DVec3::new(x, 0.0, z) * now.wind.1 * pace * now.input.frame
}

/// Where the sun shows, from -1 to 1 across and up the picture, and the slope of the picture's edges.
fn sun_in_picture(now: &SkyState) -> Option<[Vec2; 2]> {
    let seen =
        facing(Vec3::ZERO, now.input.ahead, 0.0).transpose().transform_vector3(to_sun(now.time));
    let edges = (now.input.fov.to_radians() / 2.0).tan() * Vec2::new(now.input.aspect, 1.0);
    let place = seen.xy() / -seen.z / edges;
    (seen.z < 0.0 && place.abs().max_element() < 1.0).then_some([place, edges])
}

impl Sprite {
    /// From 0 to 1.
    fn strength(self, now: &SkyState) -> f32 {
        let (time, is_up) = (now.time, now.is_shown && now.is_open);
        let strength = match self {
            Self::Rain | Self::Snow => now.fall[usize::from(self == Self::Snow)],
            Self::Stars if is_up && now.has_stars => {
                ((time - 285.0) / 45.0).max((75.0 - time) / 30.0)
            }
            Self::Moon if is_up && now.has_moon => to_sun(time + 180.0).y / 20_000.0,
            Self::Clouds if is_up => 1.0,
            Self::Flare if is_up && now.has_flare && (90.0..270.0).contains(&time) => {
                sun_in_picture(now)
                    .map_or(0.0, |[place, _]| 4.0 * (1.0 - place.abs().max_element()))
            }
            _ => 0.0,
        };
        strength.clamp(0.0, 1.0)
    }

    pub fn animate(self, model: &mut Model, now: &SkyState) {
        let strength = self.strength(now);
        match self {
            _ if strength == 0.0 => {}
            Self::Stars | Self::Moon => tint(model, [255; 3], strength),
            Self::Clouds => {
                tint(model, now.sky.cloud_top, 1.0);
                for (index, node) in model.nodes.iter_mut().enumerate() {
                    node.transform = cloud(index, now);
                }
            }
            Self::Rain | Self::Snow => {
                for (tier, shape) in model.shapes.iter_mut().enumerate() {
                    shape.visible = strength * TIERS as f32 > tier as f32 + 0.1;
                }
            }
            Self::Flare => {
                tint(model, [255; 3], strength);
                let [place, edges] = sun_in_picture(now).unwrap_or_default();
                for (node, (along, ..)) in model.nodes.iter_mut().zip(GHOSTS) {
                    node.transform.translation = (place * edges * along).extend(0.0);
                }
                for material in &mut model.materials {
                    if let Shading::Gx(state) = &mut material.shading
                        && let Some(matrix) = &mut state.tex_matrices[0]
                    {
                        matrix.translation = (place * Vec2::new(0.5, -0.5)).into();
                    }
                }
            }
        }
    }

    pub fn place(self, instance: &mut Instance, now: &SkyState) {
        let eye = now.input.eye;
        instance.visible = self.strength(now) > 0.0;
        instance.world_from_model = match self {
            _ if !instance.visible => return,
            Self::Stars | Self::Clouds => Mat4::from_translation(eye),
            Self::Moon => {
                let offset = to_sun(now.time + 180.0);
                facing(eye, offset, offset.length())
            }
            Self::Rain | Self::Snow => {
                let (sink, pace) = if self == Self::Rain { (45.0, 12.0) } else { (4.0, 5.0) };
                let fallen = blown(now, pace) - DVec3::Y * sink * now.input.frame;
                let in_cell = (eye.as_dvec3() - fallen - f64::from(CELL) / 2.0)
                    .rem_euclid(DVec3::splat(CELL.into()));
                Mat4::from_translation(eye - CELL / 2.0 - in_cell.as_vec3())
            }
            Self::Flare => {
                facing(eye, now.input.ahead, 1000.0) * Mat4::from_scale(Vec3::splat(1000.0))
            }
        };
    }
}

/// They drift across a dome, and shrink to nothing at its rim and its top.
fn cloud(index: usize, now: &SkyState) -> Transform {
    let [x, z, lot] = scatter(1000 + index).to_array();
    // The few of a fine day start on the side where the sun and the moon never are.
    let z = if index < FEW { z / 2.0 } else { z };
    let is_thick = now.clouds > FEW;
    let (pace, size, height) = if is_thick { (25.0, 0.84, 1200.0) } else { (10.0, 0.6, 2500.0) };
    let drift = blown(now, pace * f64::from(0.4 + 2.0 * lot)).xz() / f64::from(2.0 * CLOUD_REACH);
    let place = (drift + Vec2::new(x, z).as_dvec2()).fract_gl().as_vec2() * 2.0 - 1.0;
    let reach = place.length();
    let lowered = 0.09 * (now.input.eye.y - now.horizon);
    let rise = height * (2.0 - reach.powi(3)) + 500.0 * lot - lowered;
    let direction = (place * CLOUD_REACH).extend(rise).xzy();
    let share = (6.0 * (1.0 - reach)).min(6.0 * reach - 0.6).clamp(0.0, 1.0)
        * (1.0 - 0.6 * reach.powi(4)).max(0.0);
    let matrix = facing(Vec3::ZERO, direction, 50_000.0);
    let scale = Vec3::splat(if index < now.clouds { 50_000.0 * size * share } else { 0.0 });
    Transform { scale, rotation: Quat::from_mat4(&matrix), translation: matrix.w_axis.truncate() }
}
