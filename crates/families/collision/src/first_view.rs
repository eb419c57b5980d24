//! Choosing where a level's camera starts.

use glam::{Quat, Vec3};
use hexcavate_scene::Ray;

use crate::Collision;

const EYE_HEIGHT: f32 = 170.0;
/// A player who stands in a doorway has walked this far by the time that the camera follows.
const STEP: f32 = 120.0;
/// Whatever is further off than this is as good as open air.
const FAR: f32 = 2400.0;
/// The openness of a view that need not be bettered.
const CLEAR: f32 = 0.42;
const MOST_STANCES: usize = 12;
/// How near a door must be to count, and how far to either side it reaches.
const DOOR_REACH: f32 = 300.0;

/// Where a player stands, and their turn about y in radians. At 0 they face +z.
#[derive(Clone, Copy)]
pub struct Stance {
    pub position: Vec3,
    pub turn: f32,
}

/// An eye and a target: those of the first stance that has a clear view as it faces, or else
/// the clearest that turning any of them gives. A door stands at its stance, across the way it faces.
pub fn first_view(
    stances: &[Stance],
    collision: &Collision,
    doors: &[Stance],
) -> Option<[Vec3; 2]> {
    let solid = collision.triangles.iter().filter(|it| collision.attributes_of(it).blocks_camera);
    let mut solid: Vec<_> = solid.map(|triangle| triangle.corners).collect();
    solid.extend(doors.iter().flat_map(door_triangles));
    let stances = || stances.iter().filter(|it| it.position.is_finite()).take(MOST_STANCES);

    let mut best: Option<(f32, [Vec3; 2])> = None;
    for eighths in [&[0.0][..], &[1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0]] {
        for stance in stances() {
            let head = stance.position + Vec3::Y * EYE_HEIGHT;
            let is_near = |[a, b, c]: &&[Vec3; 3]| {
                head.clamp(a.min(*b).min(*c), a.max(*b).max(*c)).distance(head) < FAR
            };
            let near: Vec<_> = solid.iter().filter(is_near).copied().collect();
            // One who is thrown or dropped in starts far from any floor.
            let is_standing = collision.triangles.is_empty()
                || reach(&near, head, Vec3::NEG_Y) < 4.0 * EYE_HEIGHT;
            for eighth in eighths {
                let facing =
                    Quat::from_rotation_y(stance.turn + eighth * std::f32::consts::FRAC_PI_4);
                let ahead = facing * Vec3::Z;
                let eye = head + ahead * if is_in_doorway(head, doors) { STEP } else { 0.0 };
                let score = openness(&near, eye, facing) * if is_standing { 1.0 } else { 0.3 };
                if score >= CLEAR && *eighth == 0.0 {
                    return Some([eye, eye + ahead * 500.0]);
                }
                // Turning must gain something.
                let score = score - 0.02 * eighth.abs();
                if best.is_none_or(|best| score > best.0) {
                    best = Some((score, [eye, eye + ahead * 500.0]));
                }
            }
        }
    }
    best.map(|best| best.1)
}

fn is_in_doorway(head: Vec3, doors: &[Stance]) -> bool {
    doors.iter().any(|door| {
        let offset = Quat::from_rotation_y(-door.turn) * (head - door.position);
        offset.abs().cmplt(Vec3::new(DOOR_REACH, 2.0 * DOOR_REACH, STEP / 2.0)).all()
    })
}

fn door_triangles(door: &Stance) -> [[Vec3; 3]; 2] {
    let side = Quat::from_rotation_y(door.turn) * Vec3::X * DOOR_REACH;
    let (left, right, up) =
        (door.position - side, door.position + side, Vec3::Y * 2.0 * DOOR_REACH);
    [[left, right, right + up], [left, right + up, left + up]]
}

/// From 0 to 1: the mean length of a fan of rays, the middle ones counting most.
fn openness(solid: &[[Vec3; 3]], eye: Vec3, facing: Quat) -> f32 {
    const FAN: [(f32, f32, f32); 8] = [
        (0.0, 0.0, 0.25),
        (0.0, 0.3, 0.15),
        (-0.25, 0.05, 0.15),
        (0.25, 0.05, 0.15),
        (-0.6, 0.1, 0.075),
        (0.6, 0.1, 0.075),
        (-0.35, 0.35, 0.075),
        (0.35, 0.35, 0.075),
    ];
    let lengths = FAN.map(|(x, y, weight)| {
        weight * reach(solid, eye, facing * Vec3::new(x, y, 1.0).normalize())
    });
    lengths.iter().sum::<f32>() / FAR
}

fn reach(solid: &[[Vec3; 3]], origin: Vec3, direction: Vec3) -> f32 {
    let met = solid.iter().filter_map(|&corners| Ray { origin, direction }.meets(corners));
    met.map(|(depth, _)| depth).fold(FAR, f32::min)
}
