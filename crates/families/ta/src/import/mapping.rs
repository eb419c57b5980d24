//! A 3DO stores no normals or texture coordinates; both follow from a face's corners.

use glam::{Vec2, Vec3};

use hexcavate_scene::QuadWarp;

/// The corners of the picture, in the order that a quad lists them.
pub const PICTURE: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];

/// The outward normal of clockwise corners, which may repeat or leave the plane; zero if they
/// enclose nothing.
pub fn normal(corners: &[Vec3]) -> Vec3 {
    let fan = corners.windows(2).map(|side| (side[1] - corners[0]).cross(side[0] - corners[0]));
    fan.sum::<Vec3>().normalize_or_zero()
}

/// Each corner's texture coordinates, and how to read them.
pub fn implied(corners: &[Vec3], normal: Vec3) -> (Vec<Vec2>, QuadWarp) {
    let affine = || (PICTURE[..corners.len()].to_vec(), QuadWarp::default());
    match *corners {
        [a, b, c, d] => bilinear([a, b, c, d], normal).unwrap_or_else(affine),
        [_, _, _, _, ..] => (planar(corners, normal), QuadWarp::default()),
        _ => affine(),
    }
}

/// Gives the corners in a frame that makes three of them a unit right angle, so that the fourth
/// alone says how the quad bends. `None` unless it is convex.
fn bilinear(corners: [Vec3; 4], normal: Vec3) -> Option<(Vec<Vec2>, QuadWarp)> {
    const SLACK: f32 = 1e-3;
    let area = |a: Vec3, b: Vec3| a.cross(b).dot(normal);
    // From any corner, `^ 1` leads across the picture, `^ 3` up or down it, and `^ 2` both.
    let sides = |base: usize| [1, 3, 2].map(|step| corners[base ^ step] - corners[base]);
    let room = |base: usize| area(sides(base)[0], sides(base)[1]).abs();
    // A repeated corner, the usual way to texture a triangle, spans no frame.
    let base = (0..4).max_by(|&a, &b| room(a).total_cmp(&room(b)))?;
    let [across, down, diagonal] = sides(base);
    let opposite = Vec2::new(area(diagonal, down), area(across, diagonal)) / area(across, down);
    let convex = opposite.is_finite()
        && opposite.min_element() > -SLACK
        && opposite.element_sum() > 1.0 - SLACK;
    convex.then(|| {
        let frame = [Vec2::ZERO, Vec2::X, opposite, Vec2::Y];
        let uvs = (0..4).map(|corner| frame[corner ^ base]).collect();
        (uvs, QuadWarp { bend: opposite - 1.0, flip: PICTURE[base] })
    })
}

/// Stretches the picture over a polygon's bounding rectangle, with its top along the first side.
fn planar(corners: &[Vec3], normal: Vec3) -> Vec<Vec2> {
    let across = corners.iter().find_map(|&corner| (corner - corners[0]).try_normalize());
    let across = across.unwrap_or_default();
    let down = across.cross(normal);
    let flat = corners.iter().map(|corner| Vec2::new(corner.dot(across), corner.dot(down)));
    let min = flat.clone().fold(Vec2::INFINITY, Vec2::min);
    let max = flat.clone().fold(Vec2::NEG_INFINITY, Vec2::max);
    flat.map(|point| (point - min) / (max - min).max(Vec2::splat(f32::MIN_POSITIVE))).collect()
}
