//! Internal to Hexcavate: a GX material, decoded once into a [`Tev`]. Its WGSL, the exact
//! [`evaluate`]r, and whatever bakes or picks through that all read the one program.

pub mod evaluate;
mod layer;
mod pass;
mod program;
pub mod tex_matrix;
mod wgsl;

use std::f32::consts::PI;

use glam::Vec4;

pub use layer::{Layer, average_texels, is_ramp, texture_of};
pub use pass::{Pass, passes};
pub use program::Tev;
pub use wgsl::{Attribute, Shader, attributes, refracting_stages};

pub fn unit(colour: [u8; 4]) -> Vec4 {
    Vec4::from(colour.map(f32::from)) / 255.0
}

pub fn bytes(colour: Vec4) -> [u8; 4] {
    (colour * 255.0).round().to_array().map(|part| part as u8)
}

/// A full turn is 65536.
pub fn radians(angle: i16) -> f32 {
    f32::from(angle) * PI / 32768.0
}
