//! Noise that repeats from 0 to 1, so that textures painted with it tile.

use glam::{Vec2, vec2};

pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0., 1.);
    t * t * (3. - 2. * t)
}

/// From 0 to 1, and the same for cells `period` apart.
pub fn hash(cell: Vec2, period: f32, seed: u64) -> f32 {
    let [x, y] = cell.to_array().map(|value| value.rem_euclid(period) as u64);
    fastrand::Rng::with_seed((seed << 40 | x << 20 | y).wrapping_mul(0x9e37_79b9_7f4a_7c15)).f32()
}

/// Smooth, from 0 to 1, with `cells` features across.
pub fn noise(at: Vec2, cells: f32, seed: u64) -> f32 {
    let (cell, t) = ((at * cells).floor(), (at * cells).fract_gl());
    let t = t * t * (3. - 2. * t);
    let corner = |x, y| hash(cell + vec2(x, y), cells, seed);
    let row = |y| corner(0., y) + (corner(1., y) - corner(0., y)) * t.x;
    row(0.) + (row(1.) - row(0.)) * t.y
}

/// Three octaves of [`noise`].
pub fn clouds(at: Vec2, cells: f32, seed: u64) -> f32 {
    0.57 * noise(at, cells, seed)
        + 0.29 * noise(at, 2. * cells, seed + 1)
        + 0.14 * noise(at, 4. * cells, seed + 2)
}

/// How far `at` is from a wall between scattered cells, as a share of a cell.
pub fn cell_walls(at: Vec2, cells: f32, seed: u64) -> f32 {
    let at = at * cells;
    let mut distances: [f32; 9] = std::array::from_fn(|n| {
        let cell = at.floor() + vec2((n % 3) as f32 - 1., (n / 3) as f32 - 1.);
        at.distance(cell + vec2(hash(cell, cells, seed), hash(cell, cells, seed + 1)))
    });
    distances.sort_by(f32::total_cmp);
    distances[1] - distances[0]
}
