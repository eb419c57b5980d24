//! What the viewer does for a level: its rules, its lens and its parts.

use glam::{Mat4, Vec2, Vec3, camera::rh::proj::directx};

use super::{Camera, FIELD_OF_VIEW, Viewer};
use hexcavate_scene::{Bounds, FrameInput, Layer, Scene};

/// The room that is left round a selection when it is framed.
pub(super) const MARGIN: f32 = 120.0;

impl Viewer {
    /// Adds a later part of the level that is shown. The clocks run on, and the camera stays,
    /// unless it has yet to be placed and the world has no start.
    pub fn append(&mut self, part: Scene) {
        self.subject = ground(&part).into_iter().chain(self.subject).reduce(Bounds::union);
        self.scene.append(part);
        self.mesh_index.extend(&self.scene);
        self.player.extend(&self.scene.clips);
        self.player.apply(&mut self.scene);
        if !self.camera_placed {
            self.reset_camera(None);
        }
        self.restage();
        self.build_overlays();
    }

    /// The vertical field of view, in degrees.
    pub fn fov(&self) -> f32 {
        self.scene.level().map_or(FIELD_OF_VIEW, |level| level.fov)
    }

    /// For `camera` with a lens of `fov` degrees. Depth is reversed, and nothing is mirrored.
    pub fn clip_from_view(&self, camera: Camera, fov: f32, aspect: f32) -> Mat4 {
        let Some(level) = self.scene.level() else { return camera.clip_from_view(fov, aspect) };
        if self.is_map() {
            return self.map_lens(camera, fov, aspect);
        }
        directx::perspective_infinite_reverse(fov.to_radians(), aspect, level.near)
    }

    pub(super) fn clip_from_world(&self) -> Mat4 {
        self.clip_from_view(self.camera, self.fov(), self.aspect()) * self.camera.view_from_world()
    }

    /// Whether the camera flies, rather than orbits.
    pub fn is_flying(&self) -> bool {
        if self.scene.level().is_some() {
            self.settings.flies
        } else {
            self.settings.flies_through_model
        }
    }

    pub(super) fn start(&self) -> Option<Camera> {
        let [eye, target] = self.scene.level()?.start?;
        Camera::looking(eye, target)
    }

    /// -1 if the picture is mirrored, or else 1.
    pub(super) fn hand(&self) -> f32 {
        if self.scene.level().is_some_and(|level| level.effects.mirror) { -1.0 } else { 1.0 }
    }

    /// Takes a point between the screen and the picture before any mirror, either way.
    pub(super) fn unmirrored(&self, point: Vec2) -> Vec2 {
        if self.hand() < 0.0 { Vec2::new(self.size.x - point.x, point.y) } else { point }
    }

    /// Applies a level's rules, and poses the scene.
    pub(super) fn restage(&mut self) {
        let input = FrameInput {
            eye: self.camera.eye(),
            ahead: (self.camera.target - self.camera.eye()).normalize_or(Vec3::NEG_Z),
            is_map: self.is_map(),
            fov: self.fov(),
            aspect: self.aspect(),
            frame: self.player.own_clock.unwrap_or(0.0),
        };
        self.scene.apply_rules(input);
        // What the rules have just brought into sight has to catch up.
        if self.scene.level().is_some() && self.player.apply(&mut self.scene) {
            self.scene.apply_rules(input);
        }
        self.pose.update(&self.scene, Some(self.camera.view_from_world()));
        if self.guided_zones != self.hidden_zones() {
            self.build_guides();
        }
        self.revision += 1;
    }
}

/// The box round a level's surfaces, without its sky and weather.
pub(super) fn ground(scene: &Scene) -> Option<Bounds> {
    Bounds::around(vertices(scene, &scene.pose()))
}

/// The same without far outliers, such as a ring of hills, to frame which would leave the rest a
/// speck in the fog.
pub(super) fn without_outliers(scene: &Scene) -> Option<Bounds> {
    let mut points: Vec<_> = vertices(scene, &scene.pose()).filter(|it| it.is_finite()).collect();
    let mut bounds = Bounds::around(points.iter().copied())?;
    let skipped = points.len() / 50;
    for axis in 0..3 {
        let [low, high] = [skipped, points.len() - 1 - skipped].map(|rank| {
            points.select_nth_unstable_by(rank, |a, b| a[axis].total_cmp(&b[axis])).1[axis]
        });
        let slack = (high - low) / 4.0;
        bounds.min[axis] = bounds.min[axis].max(low - slack);
        bounds.max[axis] = bounds.max[axis].min(high + slack);
    }
    Some(bounds)
}

fn vertices(scene: &Scene, pose: &[Mat4]) -> impl Iterator<Item = Vec3> {
    let solid = scene.placed().filter(|placed| !placed.model.list.follows_camera());
    solid.flat_map(|placed| {
        let matrices = &pose[placed.slots];
        let meshes = placed.model.meshes.iter().filter(|mesh| mesh.layer == Layer::Surface);
        meshes.flat_map(move |mesh| {
            (0..mesh.positions.len() as u32).map(move |vertex| mesh.position(vertex, matrices))
        })
    })
}
