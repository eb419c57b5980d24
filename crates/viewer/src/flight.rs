//! The fly camera's motion, which goes by the clock rather than by frames.

use glam::{Vec2, Vec3};

use super::Camera;

/// In the scene's units a second.
const SPEED: f32 = 1000.0;
const SPEEDS: [f32; 2] = [SPEED / 32.0, SPEED * 64.0];
const HASTE: f32 = 4.0;
const DEGREES_PER_SECOND: f32 = 90.0;
const DEGREES_PER_PIXEL: f32 = 0.2;
/// How far a pixel of sliding, and a pinch by a factor of e, go: in seconds of flight.
const SECONDS_PER_PIXEL: f32 = 0.003;
const SECONDS_PER_PINCH: f32 = 1.5;

pub(super) struct Flight {
    speed: f32,
    /// What the speed is multiplied by, for the size of the scene.
    pub pace: f32,
    /// Right, up and forward, in multiples of the speed.
    course: Vec3,
    /// Right and down, from -1 to 1.
    turn: Vec2,
    stepped_at: f64,
}

impl Default for Flight {
    fn default() -> Self {
        Self { speed: SPEED, pace: 1.0, course: Vec3::ZERO, turn: Vec2::ZERO, stepped_at: 0.0 }
    }
}

impl Flight {
    pub fn steer(&mut self, course: Vec3, turn: Vec2, fast: bool) {
        self.course = course.normalize_or_zero() * if fast { HASTE } else { 1.0 };
        self.turn = turn.normalize_or_zero();
    }

    /// Gives the new speed, as a multiple of the first.
    pub fn throttle(&mut self, factor: f32) -> f32 {
        if factor > 0.0 {
            self.speed = (self.speed * factor).clamp(SPEEDS[0], SPEEDS[1]);
        }
        self.speed / SPEED
    }

    pub fn is_moving(&self) -> bool {
        self.course != Vec3::ZERO || self.turn != Vec2::ZERO
    }

    /// Where the camera has got to since the last step, if it moves. `hand` is -1 in a mirror.
    pub fn step(&mut self, seconds: f64, camera: Camera, hand: f32) -> Option<Camera> {
        let elapsed = (seconds - std::mem::replace(&mut self.stepped_at, seconds)) as f32;
        (self.is_moving() && elapsed > 0.0).then(|| {
            // Half before and half after, so that a curve barely depends on the length of a step.
            let turn = self.turn * Vec2::new(hand, 1.0) * DEGREES_PER_SECOND * elapsed / 2.0;
            let course = self.course * Vec3::new(hand, 1.0, 1.0);
            camera.turned(turn).flown(course * self.speed * self.pace * elapsed).turned(turn)
        })
    }

    pub fn looked(camera: Camera, drag: Vec2) -> Camera {
        camera.turned(drag * DEGREES_PER_PIXEL)
    }

    /// The world follows the drag.
    pub fn slid(&self, camera: Camera, drag: Vec2) -> Camera {
        camera.flown(Vec3::new(-drag.x, drag.y, 0.0) * self.speed * self.pace * SECONDS_PER_PIXEL)
    }

    pub fn pinched(&self, camera: Camera, factor: f32) -> Camera {
        camera.flown(
            Vec3::Z * factor.max(f32::EPSILON).ln() * self.speed * self.pace * SECONDS_PER_PINCH,
        )
    }
}
