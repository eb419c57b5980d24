//! Choosing where a level's camera starts.

use std::f32::consts::FRAC_PI_4;

use glam::{Quat, Vec3};
use hexcavate_scene::{Lighting, Ray};

use crate::Collision;

const EYE_HEIGHT: f32 = 170.0;
/// A player who stands in a doorway has walked this far by the time that the camera follows.
const OUT_OF_DOORWAY: f32 = 120.0;
/// How far to either side a door reaches. It is twice as high.
const DOOR_REACH: f32 = 300.0;
/// Whatever is further off than this is as good as open air.
const FAR: f32 = 2400.0;
/// The openness of a view that need not be bettered.
const CLEAR: f32 = 0.42;
const MOST_STANCES: usize = 12;
/// A walk out of the dark has at most so many strides of this length.
const STRIDES: usize = 30;
const STRIDE: f32 = 500.0;

/// Where a player stands, and their turn about y in radians. At 0 they face +z.
#[derive(Clone, Copy)]
pub struct Stance {
    pub position: Vec3,
    pub turn: f32,
}

/// What a view is judged by.
pub struct Surroundings<'a> {
    solid: Vec<[Vec3; 3]>,
    has_floors: bool,
    doors: &'a [Stance],
    lighting: &'a Lighting,
    /// The light, out of 255, that is enough to see by.
    enough: f32,
}

/// In each, 1 is good enough.
struct Verdict {
    clearness: f32,
    light: f32,
}

/// What lies within reach of one eye.
struct Near(Vec<[Vec3; 3]>);

/// The view of the first stance that has a clear and lit one as it faces. Else it is the first such
/// on a walk from the first stance, or else the best that any of them gives by turning.
pub fn first_view(stances: &[Stance], around: &Surroundings<'_>) -> Option<[Vec3; 2]> {
    let stances = stances.iter().filter(|it| it.position.is_finite()).take(MOST_STANCES);
    let eyes: Vec<_> = stances.map(|stance| around.eye_of(stance)).collect();
    let first = *eyes.first()?;
    let is_in_the_dark = around.judge(&around.near(first), first).light < 1.0;
    let walk = std::iter::successors(Some(first), |&eye| around.stride(eye)).skip(1);
    let mut as_they_face =
        eyes.iter().copied().chain(walk.take(if is_in_the_dark { STRIDES } else { 0 }));
    let found = as_they_face.find(|&eye| {
        let Verdict { clearness, light } = around.judge(&around.near(eye), eye);
        clearness >= 1.0 && light >= 1.0
    });

    let best_by_turning = || {
        let mut best = (f32::NEG_INFINITY, first);
        for &eye in &eyes {
            let near = around.near(eye);
            let is_blocked = around.judge(&near, eye).clearness < 1.0;
            let turns = [0.0_f32, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0];
            for eighths in turns.into_iter().take(if is_blocked { 8 } else { 1 }) {
                let turned = Stance { turn: eye.turn + eighths * FRAC_PI_4, ..eye };
                let Verdict { clearness, light } = around.judge(&near, turned);
                // Turning must gain something.
                let score = clearness.min(1.5) * light.min(1.0) - 0.05 * eighths.abs();
                if score > best.0 {
                    best = (score, turned);
                }
            }
        }
        best.1
    };
    let eye = if around.has_floors { found.unwrap_or_else(best_by_turning) } else { first };
    Some([eye.position, eye.position + eye.ahead() * STRIDE])
}

impl Stance {
    fn ahead(self) -> Vec3 {
        Quat::from_rotation_y(self.turn) * Vec3::Z
    }
}

impl<'a> Surroundings<'a> {
    /// A door stands at its stance, across the way that it faces. `lighting` is that of the room's
    /// walls, and `enough` how much of that, out of 255, they need to be seen.
    pub fn new(
        collision: &Collision,
        doors: &'a [Stance],
        lighting: &'a Lighting,
        enough: f32,
    ) -> Self {
        let solid =
            collision.triangles.iter().filter(|it| collision.attributes_of(it).blocks_camera);
        let leaves = doors.iter().flat_map(|door| {
            let side = door.ahead().cross(Vec3::Y) * DOOR_REACH;
            let (left, right, up) =
                (door.position - side, door.position + side, Vec3::Y * 2.0 * DOOR_REACH);
            [[left, right, right + up], [left, right + up, left + up]]
        });
        Self {
            solid: solid.map(|triangle| triangle.corners).chain(leaves).collect(),
            has_floors: !collision.triangles.is_empty(),
            doors,
            lighting,
            enough,
        }
    }

    fn eye_of(&self, &Stance { position, turn }: &Stance) -> Stance {
        let head = Stance { position: position + Vec3::Y * EYE_HEIGHT, turn };
        let is_in_doorway = self.doors.iter().any(|door| {
            let offset = Quat::from_rotation_y(-door.turn) * (head.position - door.position);
            offset.abs().cmplt(Vec3::new(DOOR_REACH, 2.0 * DOOR_REACH, OUT_OF_DOORWAY / 2.0)).all()
        });
        Stance {
            position: head.position
                + head.ahead() * if is_in_doorway { OUT_OF_DOORWAY } else { 0.0 },
            turn,
        }
    }

    fn near(&self, Stance { position, .. }: Stance) -> Near {
        let is_near = |[a, b, c]: &&[Vec3; 3]| {
            position.clamp(a.min(*b).min(*c), a.max(*b).max(*c)).distance(position) < FAR
        };
        Near(self.solid.iter().filter(is_near).copied().collect())
    }

    /// By a fan of rays, of which the middle ones count most.
    fn judge(&self, near: &Near, eye: Stance) -> Verdict {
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
        let facing = Quat::from_rotation_y(eye.turn);
        let (mut length, mut light) = (0.0, 0.0);
        for (x, y, weight) in FAN {
            let direction = facing * Vec3::new(x, y, 1.0).normalize();
            let reach = near.reach(eye.position, direction);
            length += weight * reach;
            light += weight * self.lighting.brightness_at(eye.position + direction * reach / 2.0);
        }
        // One who is thrown or dropped in starts far from any floor.
        let is_standing = near.reach(eye.position, Vec3::NEG_Y) < 4.0 * EYE_HEIGHT;
        Verdict {
            clearness: length / FAR / CLEAR * if is_standing { 1.0 } else { 0.3 },
            light: light / self.enough,
        }
    }

    /// The way that is most open, keeping to the floor where that is near.
    fn stride(&self, eye: Stance) -> Option<Stance> {
        let near = self.near(eye);
        let ways =
            [0.0, -0.3, 0.3, -0.6, 0.6, -1.0, 1.0].map(|by| Stance { turn: eye.turn + by, ..eye });
        let ways = [0.0, 0.4, -0.4]
            .into_iter()
            .flat_map(|rise| ways.map(|way| (way, way.ahead().with_y(rise))));
        let measured =
            ways.map(|(way, direction)| (near.reach(eye.position, direction), way.turn, direction));
        let (reach, turn, direction) =
            measured.reduce(|best, other| if other.0 > 1.1 * best.0 { other } else { best })?;
        let mut position = eye.position + direction.normalize() * STRIDE;
        let drop = near.reach(position, Vec3::NEG_Y);
        position.y += if drop < 4.0 * EYE_HEIGHT { EYE_HEIGHT - drop } else { 0.0 };
        (reach > 1.3 * STRIDE).then_some(Stance { position, turn })
    }
}

impl Near {
    fn reach(&self, origin: Vec3, direction: Vec3) -> f32 {
        let ray = Ray { origin, direction: direction.normalize() };
        self.0.iter().filter_map(|&corners| ray.meets(corners)).map(|met| met.0).fold(FAR, f32::min)
    }
}
