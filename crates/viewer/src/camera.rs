//! The camera, and its form in links.

use std::fmt;

use glam::{Mat4, Quat, Vec2, Vec3, camera::rh::proj::directx};

use hexcavate_scene::{Bounds, Key, Takes};

pub const CAM: Key =
    Key::new("cam", Takes::Form(|text| Camera::parse(text).is_some(), "x,y,z,yaw,pitch,distance"));

/// The vertical field of view, in degrees.
pub const FIELD_OF_VIEW: f32 = 35.0;

pub(super) const DEGREES_PER_PIXEL: f32 = 0.4;
const FIT_MARGIN: f32 = 1.08;
/// A flying camera keeps its target this near, so that rounding its angles barely moves its eye.
const FLYING_DISTANCE: f32 = 500.0;
const MIN_DISTANCE: f32 = 1e-6;
const MAX_LENGTH: f32 = 1e9;

/// Looks at `target` from `distance` away. At yaw and pitch 0 it is in front, on the +Z side;
/// yaw takes it towards +X and pitch upwards, in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub target: Vec3,
    pub yaw: f32,
    pub pitch: f32,
    pub distance: f32,
}

impl Default for Camera {
    /// Three-quarter, from the front.
    fn default() -> Self {
        Self { target: Vec3::ZERO, yaw: 35.0, pitch: 24.0, distance: 100.0 }
    }
}

impl Camera {
    /// How many items of a link's `cam` are the camera's.
    pub const ITEMS: usize = 6;

    /// Reads `x,y,z,yaw,pitch,distance`, ignoring any further items.
    pub fn parse(text: &str) -> Option<Self> {
        let mut items = text.split(',');
        let mut next = || items.next()?.trim().parse().ok().filter(|n: &f32| n.is_finite());
        let camera = Self {
            target: Vec3::new(next()?, next()?, next()?),
            yaw: next()?,
            pitch: next()?,
            distance: next().filter(|&distance| distance > 0.0)?,
        };
        Some(camera.limited())
    }

    /// `None` when the two points are the same, or not finite.
    pub fn looking(eye: Vec3, target: Vec3) -> Option<Self> {
        let back = (eye - target).try_normalize()?;
        let level = back.x.hypot(back.z);
        Some(Self {
            target,
            yaw: if level > 0.0 { back.x.atan2(back.z).to_degrees() } else { 0.0 },
            pitch: back.y.atan2(level).to_degrees(),
            distance: eye.distance(target),
        })
    }

    /// The camera that a link to this one gives, so that both draw the very same picture.
    pub(super) fn rounded(self) -> Self {
        Self::parse(&self.to_string()).unwrap_or(self)
    }

    fn limited(self) -> Self {
        Self {
            target: self.target.clamp(Vec3::splat(-MAX_LENGTH), Vec3::splat(MAX_LENGTH)),
            yaw: self.yaw - 360.0 * ((self.yaw - 180.0) / 360.0).ceil(),
            pitch: self.pitch.clamp(-90.0, 90.0),
            distance: self.distance.clamp(MIN_DISTANCE, MAX_LENGTH),
        }
    }

    fn world_from_view(self) -> Quat {
        Quat::from_rotation_y(self.yaw.to_radians())
            * Quat::from_rotation_x(-self.pitch.to_radians())
    }

    /// After this share of the way round its target.
    pub fn circled(self, share: f64) -> Self {
        Self { yaw: self.yaw - 360.0 * share as f32, ..self }
    }

    pub fn eye(self) -> Vec3 {
        self.target + self.world_from_view() * Vec3::Z * self.distance
    }

    pub fn view_from_world(self) -> Mat4 {
        Mat4::from_quat(self.world_from_view().inverse()) * Mat4::from_translation(-self.eye())
    }

    /// Depth is reversed: 1 at the near plane, and 0 infinitely far away.
    pub fn clip_from_view(self, fov: f32, aspect: f32) -> Mat4 {
        directx::perspective_infinite_reverse(fov.to_radians(), aspect, self.distance / 500.0)
    }

    /// Keeps the direction, and moves so that `bounds` just fills the view.
    pub fn fitted(self, bounds: Bounds, fov: f32, aspect: f32) -> Self {
        let view_from_world = self.world_from_view().inverse();
        let slope = (fov.to_radians() / 2.0).tan() * Vec2::new(aspect, 1.0) / FIT_MARGIN;
        let target = bounds.center();
        let distances = bounds.corners().map(|corner| {
            let corner = view_from_world * (corner - target);
            corner.z + (corner.truncate().abs() / slope).max_element()
        });
        let needed = distances.into_iter().fold(bounds.radius() * FIT_MARGIN, f32::max);
        let distance = if needed > 0.0 { needed } else { self.distance };
        Self { target, distance, ..self }.limited()
    }

    pub(super) fn orbited(self, drag: Vec2) -> Self {
        let turn = drag * DEGREES_PER_PIXEL;
        Self { yaw: self.yaw - turn.x, pitch: self.pitch + turn.y, ..self }.limited()
    }

    /// Turns about the eye, by degrees to the right and down.
    pub(super) fn turned(self, turn: Vec2) -> Self {
        let (yaw, pitch) = (self.yaw - turn.x, self.pitch + turn.y);
        let turned = Self { yaw, pitch, distance: self.distance.min(FLYING_DISTANCE), ..self };
        let turned = turned.limited();
        let ahead = turned.world_from_view() * Vec3::NEG_Z * turned.distance;
        Self { target: self.eye() + ahead, ..turned }.limited()
    }

    /// Moves to its right, straight up, and the way that it looks.
    pub(super) fn flown(self, step: Vec3) -> Self {
        let step = self.world_from_view() * Vec3::new(step.x, 0.0, -step.z) + Vec3::Y * step.y;
        Self { target: self.target + step, ..self }.limited()
    }

    /// Moves so that the target follows a drag across a view of this size.
    pub(super) fn panned(self, drag: Vec2, size: Vec2, fov: f32) -> Self {
        Self { target: self.target - self.across(drag, size, fov), ..self }.limited()
    }

    /// Magnifies, keeping in place whatever is under `point` at the target's depth.
    pub(super) fn zoomed(self, factor: f32, point: Vec2, size: Vec2, fov: f32) -> Self {
        let distance = (self.distance / factor).clamp(MIN_DISTANCE, MAX_LENGTH);
        let shift = self.across(point - size / 2.0, size, fov) * (1.0 - distance / self.distance);
        Self { target: self.target + shift, distance, ..self }.limited()
    }

    /// The direction from the eye through a point of the view.
    pub(super) fn direction(self, point: Vec2, size: Vec2, fov: f32) -> Vec3 {
        let ahead = self.world_from_view() * Vec3::NEG_Z * self.distance;
        (ahead + self.across(point - size / 2.0, size, fov)) / self.distance
    }

    /// The step in the scene, at the target's depth, that a step on the screen covers.
    fn across(self, pixels: Vec2, size: Vec2, fov: f32) -> Vec3 {
        let per_pixel = 2.0 * self.distance * (fov.to_radians() / 2.0).tan() / size.y;
        self.world_from_view() * Vec3::new(pixels.x, -pixels.y, 0.0) * per_pixel
    }
}

impl fmt::Display for Camera {
    /// Lengths get as many decimals as give the distance four digits.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = (3.0 - self.distance.log10().floor()).clamp(0.0, 9.0) as i32;
        let round = |value: f32, decimals| {
            let unit = 10f64.powi(decimals);
            // Adding zero turns -0 into 0.
            ((f64::from(value) * unit).round() / unit) as f32 + 0.0
        };
        let [x, y, z] = self.target.to_array().map(|length| round(length, decimals));
        let (yaw, pitch) = (round(self.yaw, 1), round(self.pitch, 1));
        write!(f, "{x},{y},{z},{yaw},{pitch},{}", round(self.distance, decimals))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_link_form_is_short_and_reads_back() {
        let target = Vec3::new(1.23456, -0.0001, 20.0);
        let camera = Camera { target, yaw: -35.04, pitch: 24.26, distance: 87.654_32 };
        assert_eq!(camera.to_string(), "1.23,0,20,-35,24.3,87.65");
        let read = Camera::parse("1.23,0,20,-35,24.3,87.65").unwrap();
        assert_eq!(read.target, Vec3::new(1.23, 0.0, 20.0));
        assert_eq!(read, camera.rounded());
        assert_eq!(read, read.rounded());
    }

    #[test]
    fn junk_is_refused_or_tamed() {
        for junk in [
            "",
            "1,2,3",
            "a,b,c,d,e,f",
            "0,0,0,0,0,0",
            "0,0,0,0,0,-1",
            "NaN,0,0,0,0,1",
            "0,0,0,inf,0,1",
        ] {
            assert_eq!(Camera::parse(junk), None, "{junk}");
        }
        let tamed = Camera::parse(" 1e30,0,0, 450,100,5,later").unwrap();
        assert_eq!(tamed.to_string(), "1000000000,0,0,90,90,5");
    }

    #[test]
    fn looking_puts_the_eye_where_it_was_asked() {
        for eye in [Vec3::new(3.0, 4.0, -12.0), Vec3::new(1.0, 9.0, 1.0)] {
            assert!(Camera::looking(eye, Vec3::ONE).unwrap().eye().abs_diff_eq(eye, 1e-4));
        }
        assert_eq!(Camera::looking(Vec3::ONE, Vec3::ONE), None);
    }

    #[test]
    fn a_fit_holds_every_corner_and_nearly_touches_an_edge() {
        let bounds = Bounds { min: Vec3::new(-40.0, 0.0, -5.0), max: Vec3::new(10.0, 20.0, 5.0) };
        for aspect in [0.4, 1.0, 3.0] {
            let camera = Camera::default().fitted(bounds, 35.0, aspect);
            let clip_from_world = camera.clip_from_view(35.0, aspect) * camera.view_from_world();
            let reach = bounds
                .corners()
                .map(|c| clip_from_world.project_point3(c).truncate().abs().max_element());
            let furthest = reach.into_iter().fold(0.0, f32::max);
            assert!((0.9..1.0).contains(&furthest), "{furthest}");
        }
    }

    #[test]
    fn zooming_keeps_the_point_under_the_pointer() {
        let (size, point) = (Vec2::new(800.0, 600.0), Vec2::new(700.0, 100.0));
        let under =
            |camera: Camera| camera.eye() + camera.direction(point, size, 35.0) * camera.distance;
        let zoomed = Camera::default().zoomed(2.0, point, size, 35.0);
        assert_eq!(zoomed.distance, 50.0);
        assert!(under(zoomed).abs_diff_eq(under(Camera::default()), 1e-3));
    }
}
