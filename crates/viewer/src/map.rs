//! A level seen from straight above, with no perspective.

use glam::{Mat4, Vec2, Vec3, camera::rh::proj::directx};

use super::{Camera, Viewer, level};
use hexcavate_scene::Bounds;
use hexcavate_scene::Ray;

const STRAIGHT_DOWN: f32 = 90.0;

impl Viewer {
    pub(super) fn is_map(&self) -> bool {
        self.scene.level().is_some() && self.settings.is_map
    }

    /// The camera that shows the whole level, with north up.
    pub(super) fn whole_map(&self, fov: f32, aspect: f32) -> Camera {
        let camera = Camera { yaw: 0.0, pitch: STRAIGHT_DOWN, ..Camera::default() };
        let ground = level::without_outliers(&self.scene);
        ground.map_or(camera, |ground| fitted(camera, ground, fov, aspect))
    }

    /// Follows a change of the options. A camera on the ground is kept for the way back.
    pub(super) fn enter_or_leave_map(&mut self) {
        let kept = self.camera_before_map.take();
        self.reset_camera(if self.is_map() { self.placed_camera() } else { kept });
    }

    /// A camera that does not look down cannot be the map's.
    pub(super) fn unless_unfit_for_map(&mut self, camera: Camera) -> Option<Camera> {
        let is_unfit = self.is_map() && camera.pitch != STRAIGHT_DOWN;
        if is_unfit {
            self.camera_before_map = Some(camera);
        }
        (!is_unfit).then_some(camera)
    }

    /// It shows as much as a lens of `fov` degrees would at the camera's target.
    pub(super) fn map_lens(&self, camera: Camera, fov: f32, aspect: f32) -> Mat4 {
        let half = camera.distance * (fov.to_radians() / 2.0).tan() * Vec2::new(aspect, 1.0);
        let [near, far] = self.map_depths(camera);
        // Swapping the planes reverses depth.
        directx::orthographic(-half.x, half.x, -half.y, half.y, far, near)
    }

    /// Through a point of the picture.
    pub(super) fn map_ray(&self, point: Vec2) -> Ray {
        let Camera { target, distance, .. } = self.camera;
        let direction = (target - self.camera.eye()).normalize();
        let across = self.camera.direction(point, self.size, self.fov()) - direction;
        let depth = self.map_depths(self.camera)[0];
        Ray { origin: self.camera.eye() + across * distance + direction * depth, direction }
    }

    /// From the eye to just above the level, and to just below it.
    fn map_depths(&self, camera: Camera) -> [f32; 2] {
        let Bounds { min, max } =
            self.subject.unwrap_or(Bounds { min: Vec3::ZERO, max: Vec3::ZERO });
        let margin = 5000.0 + (max.y - min.y) / 4.0;
        [max.y + margin, min.y - margin].map(|height| camera.eye().y - height)
    }
}

/// Height takes no room on a map.
pub(super) fn fitted(camera: Camera, bounds: Bounds, fov: f32, aspect: f32) -> Camera {
    let height = bounds.center().y;
    let flat = Bounds { min: bounds.min.with_y(height), max: bounds.max.with_y(height) };
    camera.fitted(flat, fov, aspect).rounded()
}
