//! Texture matrices, from their parts and the camera.
//!
//! The console folds a joint's matrix into them. Here the shader applies each vertex's own, so one
//! matrix serves every instance, and skinned vertices too.

use glam::{Mat4, Vec4};
use hexcavate_core::gx::TexMatrix;

use crate::radians;

/// The space of the vector that a texture matrix multiplies.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Space {
    Stored,
    /// Turned to the world's axes, but not moved.
    Turned,
    Placed,
}

impl Space {
    pub fn of(matrix: &TexMatrix) -> Self {
        match matrix.mode {
            1 | 5 | 6 | 7 | 10 | 11 => Self::Turned,
            2 | 3 | 8 | 9 => Self::Placed,
            _ => Self::Stored,
        }
    }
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

/// The rows that give s, t and q.
pub fn rows(matrix: &TexMatrix, view_from_world: Mat4, clip_from_view: Mat4) -> [Vec4; 3] {
    // Applies a 2D transform whose shift is multiplied by w, or by q so that it survives division.
    let shifted = |by_q: bool, plane: [[f32; 3]; 2]| {
        let [s, t] = plane.map(|[x, y, shift]| match by_q {
            true => Vec4::new(x, y, shift, 0.0),
            false => Vec4::new(x, y, 0.0, shift),
        });
        from_rows([s, t, Vec4::Z, Vec4::W])
    };
    let own = tex_plane(matrix);
    let onto_picture =
        |by_q| shifted(by_q, own) * shifted(by_q, [[0.5, 0.0, 0.5], [0.0, -0.5, 0.5]]);
    let effect = from_rows(matrix.effect.map(Vec4::from));
    let turn = Mat4 { w_axis: Vec4::W, ..view_from_world };
    let whole = match matrix.mode {
        1 => shifted(false, own) * turn,
        2 | 4 | 5 => shifted(false, own) * effect,
        3 => shifted(false, own) * effect * view_from_world,
        6 => onto_picture(false) * turn,
        7 => onto_picture(true) * turn,
        8 | 11 => onto_picture(true) * effect,
        // Games put the camera's lens in place of the effect matrix, to find the pixel's place.
        9 => {
            let [x, y, w] = [0, 1, 3].map(|row| clip_from_view.row(row));
            onto_picture(true) * from_rows([x, y, w, Vec4::W]) * view_from_world
        }
        10 => onto_picture(false) * effect,
        _ => shifted(false, own),
    };
    [0, 1, 2].map(|row| whole.row(row))
}

fn from_rows([x, y, z, w]: [Vec4; 4]) -> Mat4 {
    Mat4::from_cols(x, y, z, w).transpose()
}
