//! Where the viewer puts its camera: the default view, a link's, or round what is shown.

use glam::{Vec2, Vec3};

use super::{Camera, Element, Overlay, Viewer, level, map};
use hexcavate_core::SortOnKey;
use hexcavate_scene::{Bounds, Layer, Scene};

/// The box round a model without its sky dome and far scenery, if it has any: meshes that dwarf the
/// smaller ones that have most of its vertices.
pub(super) fn under_sky(scene: &Scene) -> Option<Bounds> {
    const DWARFS: f32 = 2.5;
    const FEWEST_VERTICES: usize = 3000;
    let meshes = || scene.placed().flat_map(|it| &it.model.meshes);
    let total: usize = meshes().map(|it| it.positions.len()).sum();
    let (pose, mut all) = ((total >= FEWEST_VERTICES).then(|| scene.pose())?, Vec::new());
    for placed in scene.placed() {
        for mesh in placed.model.meshes.iter().filter(|it| it.layer == Layer::Surface) {
            let (count, matrices) = (mesh.positions.len(), &pose[placed.slots.clone()]);
            let bounds = Bounds::around((0..count as u32).map(|it| mesh.position(it, matrices)));
            all.extend(bounds.map(|it| (it, count)));
        }
    }
    all.sort_on_key(|it| it.0.radius().to_bits());
    let (mut core, mut count) = (Bounds::EMPTY, 0);
    for &(bounds, own) in &all {
        if 4 * count > 3 * total && bounds.radius() > DWARFS * core.radius() {
            return Some(core);
        }
        (core, count) = (core.union(bounds), count + own);
    }
    None
}

impl Viewer {
    pub fn place_camera(&mut self, camera: Camera) {
        self.camera = camera;
        self.camera_placed = true;
        self.revision += 1;
        if self.has_billboards || self.scene.level().is_some() {
            self.restage();
        }
    }

    /// `None` while it keeps to the default view.
    pub fn placed_camera(&self) -> Option<Camera> {
        self.camera_placed.then_some(self.camera)
    }

    /// The camera of the default view, for a given lens.
    pub fn default_camera(&self, fov: f32, aspect: f32) -> Camera {
        if self.is_map() {
            return self.whole_map(fov, aspect);
        }
        let mut camera = Camera::default();
        [camera.yaw, camera.pitch] = self.scene.seen_from.unwrap_or([camera.yaw, camera.pitch]);
        let fitted = || Some(camera.fitted(self.subject?, fov, aspect));
        self.start().or_else(fitted).unwrap_or(camera).rounded()
    }

    /// The same, but far enough off to show all from every side.
    pub fn turntable_camera(&self, fov: f32, aspect: f32) -> Camera {
        let camera = self.default_camera(fov, aspect);
        let subject = self.subject.filter(|_| self.scene.level().is_none());
        let sides = (0..16).filter_map(|side| {
            Some(camera.circled(f64::from(side) / 16.0).fitted(subject?, fov, aspect))
        });
        Camera { distance: sides.fold(camera.distance, |most, it| it.distance.max(most)), ..camera }
    }

    pub(super) fn aspect(&self) -> f32 {
        if self.size.min_element() > 0.0 { self.size.x / self.size.y } else { 1.0 }
    }

    pub(super) fn resize(&mut self, size: Vec2, scale: f32) {
        (self.size, self.scale) = (size, scale);
        self.revision += 1;
        if !self.camera_placed {
            self.reset_camera(None);
        } else if self.scene.level().is_some() {
            self.restage();
        }
    }

    pub(super) fn set_camera(&mut self, link: Option<&str>) {
        if let Some(model) = self.scene.plotted() {
            self.plot.set_turn(&model.plot, link.unwrap_or("").split(',').skip(Camera::ITEMS));
            self.refresh_plot();
        }
        self.reset_camera(link.and_then(Camera::parse));
    }

    pub(super) fn reset_camera(&mut self, linked: Option<Camera>) {
        let linked = linked.and_then(|camera| self.unless_unfit_for_map(camera));
        self.place_camera(linked.unwrap_or_else(|| self.default_camera(self.fov(), self.aspect())));
        self.camera_placed = linked.is_some();
    }

    pub(super) fn fit(&mut self) {
        if self.is_map() {
            return self.place_camera(self.whole_map(self.fov(), self.aspect()));
        }
        if let Some(ground) = self.scene.level().and_then(|_| level::without_outliers(&self.scene))
        {
            // From above, since from the player's height a stage is a sliver.
            self.camera.pitch = self.camera.pitch.max(Camera::default().pitch);
            return self.frame(ground);
        }
        let surfaces =
            Element::shown(&self.scene, &self.settings, |mesh| mesh.layer == Layer::Surface);
        let points =
            surfaces.flat_map(|element| element.vertices.iter().map(move |&v| element.pinned(v)));
        let shown = Bounds::around(points.map(|point| point.in_world(self.pose())))
            .or_else(|| self.plot.subject(&self.scene.plotted()?.plot, true));
        let is_smaller = |it: &Bounds| shown.is_some_and(|shown| it.radius() < shown.radius());
        if let Some(bounds) = under_sky(&self.scene).filter(is_smaller).or(shown).or(self.subject) {
            self.frame(bounds);
        }
    }

    pub(super) fn frame_selection(&mut self) {
        let Overlay { strokes, fills, .. } = &self.selection.overlay;
        let points = strokes.iter().flat_map(|it| it.ends).chain(fills.iter().map(|it| it.point));
        let Some(bounds) = Bounds::around(points.map(|point| point.in_world(self.pose()))) else {
            return self.fit();
        };
        // Leave enough around a lone vertex or a sliver to tell where it is.
        let margin = Vec3::splat(match self.scene.level() {
            // From above, it takes more to tell one place from another.
            Some(_) if self.is_map() => 10.0 * level::MARGIN,
            Some(_) => level::MARGIN,
            None => self.subject.map_or(1.0, |subject| subject.radius() * 0.08),
        });
        self.frame(Bounds { min: bounds.min - margin, max: bounds.max + margin });
    }

    fn frame(&mut self, bounds: Bounds) {
        let (camera, fov, aspect) = (self.camera, self.fov(), self.aspect());
        self.place_camera(match self.is_map() {
            true => map::fitted(camera, bounds, fov, aspect),
            false => camera.fitted(bounds, fov, aspect).rounded(),
        });
    }
}
