//! The first view of a game whose camera follows the player.

use std::f32::consts::FRAC_PI_4;

use glam::{EulerRot, Mat4, Quat, Vec3};
use hexcavate_scene::Ray;

/// The height of what the camera looks at, above the player's feet.
const HEAD: f32 = 200.0;
/// A player who is dropped in falls no further than this.
const LONGEST_FALL: f32 = 5000.0;

/// Of the angles, that about x is applied first.
pub fn from_degrees(scale: [f32; 3], degrees: [f32; 3], position: [f32; 3]) -> Mat4 {
    let [x, y, z] = degrees.map(f32::to_radians);
    let turn = Quat::from_euler(EulerRot::ZYX, z, y, x);
    Mat4::from_scale_rotation_translation(scale.into(), turn, position.into())
}

/// An eye and its target, for a player who faces +z. It is up to `distance` behind and above them
/// once they have landed, and swings round if a wall is in the way of either.
pub fn behind(world_from_player: Mat4, distance: f32, solid: &[[Vec3; 3]]) -> Option<[Vec3; 2]> {
    let reach = |origin: Vec3, direction: Vec3, most: f32| {
        let met = solid.iter().filter_map(|&corners| Ray { origin, direction }.meets(corners));
        met.map(|it| it.0).fold(most, f32::min)
    };
    let along = |local: Vec3| world_from_player.transform_vector3(local).normalize_or(Vec3::Y);
    let (up, feet) = (along(Vec3::Y), world_from_player.w_axis.truncate());
    let fall = Some(reach(feet + up * HEAD, -up, LONGEST_FALL)).filter(|&it| it < LONGEST_FALL);
    let head = feet + up * (2.0 * HEAD - fall.unwrap_or(HEAD));
    let views = [0.0_f32, 1.0, -1.0, 2.0, -2.0, 4.0].map(|eighths| {
        let turn = Quat::from_rotation_y(eighths * FRAC_PI_4);
        let (back, ahead) = (along(turn * Vec3::new(0.0, 0.35, -1.0)), along(turn * Vec3::Z));
        let (room, sight) = (reach(head, back, distance), reach(head, ahead, distance));
        let score = (room + sight) / distance - 0.2 * eighths.abs();
        (score, [head + back * room * 0.85, head + ahead * room])
    });
    let best = views.into_iter().reduce(|best, other| if other.0 > best.0 { other } else { best });
    best.map(|it| it.1).filter(|[eye, target]| eye.is_finite() && eye != target)
}
