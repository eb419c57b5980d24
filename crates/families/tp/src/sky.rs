//! The three domes and the sun.

use glam::{Mat4, Vec3};
use hexcavate_core::tp::Sky;
use serde::{Deserialize, Serialize};

use super::lights::to_sun;
use hexcavate_scene::{FrameInput, Instance, Model, Shading};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Piece {
    Vault,
    Sun,
    Clouds,
    Haze,
}

/// What the sky and the weather go by in one frame.
pub(super) struct SkyState {
    pub sky: Sky,
    pub is_shown: bool,
    /// Whether the room has clouds, a moon and stars, rather than just domes.
    pub is_open: bool,
    pub input: FrameInput,
    pub horizon: f32,
    pub time: f32,
    /// Its bearing in degrees, and its power.
    pub wind: (f64, f64),
    /// How many loose clouds there are.
    pub clouds: usize,
    pub has_moon: bool,
    pub has_stars: bool,
    pub has_flare: bool,
    /// How hard it rains and snows, from 0 to 1.
    pub fall: [f32; 2],
}

/// Turns what faces +z towards the eye, and puts it `distance` along `direction` from there.
pub(super) fn facing(eye: Vec3, direction: Vec3, distance: f32) -> Mat4 {
    let back = -direction.normalize();
    let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
    let [x, y, z] = [right, back.cross(right), back].map(|axis| axis.extend(0.0));
    Mat4::from_cols(x, y, z, (eye - back * distance).extend(1.0))
}

impl Piece {
    pub fn colour(self, model: &mut Model, now: &SkyState) {
        let SkyState { sky, time, .. } = *now;
        let with = |[red, green, blue]: [u8; 3], alpha: u8| [red, green, blue, alpha];
        // The game's pace depends on where the camera has pointed, which a link cannot hold.
        let drift = 0.0005 * now.wind.1 * now.input.frame * 0.5;
        let is_low = !(97.5..=255.0).contains(&time);
        for (index, material) in model.materials.iter_mut().enumerate() {
            let Shading::Gx(state) = &mut material.shading else { continue };
            let c0 = match (self, index) {
                (Self::Vault, 0) => with(sky.colour, 255),
                (Self::Vault, 1) => sky.far_haze,
                (Self::Haze, 0) => sky.near_haze,
                (Self::Clouds, 0 | 1) => {
                    state.konsts[0] = with(sky.cloud_bottom, sky.cloud_alpha);
                    for (matrix, pace) in
                        state.tex_matrices.iter_mut().zip([[1.0, 1.75], [4.4, 2.2]][index])
                    {
                        if let Some(matrix) = matrix {
                            matrix.translation[0] = (drift * pace).rem_euclid(1.0) as f32;
                        }
                    }
                    with(sky.cloud_shade, sky.cloud_alpha)
                }
                (Self::Sun, 0..=2) => {
                    let height = ((time - 77.5).min(285.0 - time) / 45.0).clamp(0.0, 1.0);
                    let colour =
                        Vec3::new(255.0, 130.0, 50.0).lerp(Vec3::new(255.0, 250.0, 225.0), height);
                    state.konsts[0] =
                        with(colour.to_array().map(|it| it as u8), (height * 1020.0) as u8);
                    state.konsts[0]
                }
                _ => continue,
            };
            state.registers[1] = c0.map(i16::from);
        }
        for mesh in model.meshes.iter().filter(|_| self == Self::Sun) {
            if let (Some(shape), Some(material @ (1 | 2))) = (mesh.shape, mesh.material) {
                model.shapes[shape as usize].visible = is_low == (material == 1);
            }
        }
    }

    pub fn place(self, instance: &mut Instance, now: &SkyState) {
        let eye = now.input.eye;
        instance.visible = now.is_shown;
        instance.world_from_model = if self == Self::Sun {
            instance.visible &= (77.5..285.0).contains(&now.time);
            facing(eye, to_sun(now.time), 8000.0)
        } else {
            Mat4::from_translation(eye - Vec3::Y * 0.09 * (eye.y - now.horizon))
        };
    }
}
