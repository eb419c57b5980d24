//! The GameCube's arithmetic that drawing, picking and export share.

mod layer;
pub mod tev;

use std::f32::consts::PI;

use glam::{Vec3, Vec4};
use hexcavate_core::gx::{AlphaTest, Blend, TexMatrix};

pub use layer::{Layer, average_texels, is_ramp, texture_of};

pub fn unit(colour: [u8; 4]) -> Vec4 {
    Vec4::from(colour.map(f32::from)) / 255.0
}

/// A full turn is 65536.
pub fn radians(angle: i16) -> f32 {
    f32::from(angle) * PI / 32768.0
}

pub fn passes(test: AlphaTest, alpha: u8) -> bool {
    // A function has a bit each for less, equal and greater.
    let [a, b] =
        [0, 1].map(|n| test.functions[n] >> (alpha.cmp(&test.references[n]) as i8 + 1) & 1 == 1);
    [a && b, a || b, a != b, a == b][usize::from(test.op & 3)]
}

/// A texture matrix's scale, rotation and translation, as two rows.
pub fn tex_plane(matrix: &TexMatrix) -> [[f32; 3]; 2] {
    let (sin, cos) = radians(matrix.rotation).sin_cos();
    let ([sx, sy], [tx, ty], [cx, cy]) = (matrix.scale, matrix.translation, matrix.centre);
    if matrix.maya {
        let (x, y) = (tx - 0.5, ty - 0.5 + sy);
        [
            [sx * cos, sy * sin, x * cos - y * sin + 0.5],
            [-sx * sin, sy * cos, 0.5 - x * sin - y * cos],
        ]
    } else {
        [([sx * cos, -sx * sin], cx + tx), ([sy * sin, sy * cos], cy + ty)]
            .map(|([x, y], shift)| [x, y, shift - x * cx - y * cy])
    }
}

/// What a fragment makes of a grey that is behind it. Logic ops are taken as copies.
pub fn blended(blend: Blend, own: Vec4, behind: f32) -> Vec3 {
    let (colour, behind) = (own.truncate(), Vec3::splat(behind));
    let factor = |number: u8, other: Vec3| {
        let base = [Vec3::ZERO, other, Vec3::splat(own.w), Vec3::ONE][usize::from(number >> 1 & 3)];
        if number & 1 == 0 { base } else { 1.0 - base }
    };
    let mixed = match blend.mode {
        1 => colour * factor(blend.source, behind) + behind * factor(blend.destination, colour),
        3 => behind - colour,
        _ => colour,
    };
    mixed.clamp(Vec3::ZERO, Vec3::ONE)
}
