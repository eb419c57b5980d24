//! The GameCube's arithmetic that drawing and export both need.

use std::f32::consts::PI;

use hexcavate_core::gx::{AlphaTest, TexMatrix};

/// A full turn is 65536.
pub(crate) fn radians(angle: i16) -> f32 {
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
