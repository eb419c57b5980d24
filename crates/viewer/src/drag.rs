//! Dragging what is selected in a level. It moves here at once, and the page then edits its record.

use glam::{Mat4, Vec2, Vec3};
use hexcavate_scene::{DrawList, Origin, Ray, Subject};

use super::{Event, Target, Viewer};

/// What is no further than this from the ground stays on it, and climbs a step of up to this height.
const STEP: f32 = 60.0;
const HIGHEST_CLIMB: f32 = 400.0;

pub(super) struct Drag {
    record: Origin,
    /// Where it stood, and where it stands now.
    from: Vec3,
    to: Vec3,
    /// How far it has been moved in the scene, in whole units.
    by: Vec3,
    /// Its height above the ground, if it stands on that.
    clearance: Option<f32>,
}

impl Viewer {
    /// Takes hold of what is selected, if that is under the point.
    #[inline(never)]
    pub(super) fn grab(&mut self, point: Vec2) -> Option<()> {
        self.drag = None;
        let level = self.scene.level()?;
        let selected = self.selection.target.as_ref()?;
        let aimed = || self.aim(point)?.0.record.map(|it| Origin::new(it.label, &it.path, it.span));
        let record = self.selected_marker_at(point).map(|it| it.origin.clone()).or_else(aimed)?;
        let own = Target::record(&record);
        (*selected == own || self.is_picked(&own)).then_some(())?;
        let is_own = |it: &Origin| Target::record(it) == own;
        let marker = level.markers.iter().find(|it| is_own(&it.origin));
        let instance = self.scene.instances.iter().find_map(|it| {
            Some((
                it.world_from_model.w_axis.truncate(),
                it.origin.as_ref().filter(|it| is_own(it))?,
            ))
        });
        let (from, record) = marker.map(|it| (it.position, &it.origin)).or(instance)?;
        let record = record.clone();
        let clearance = self.ground_below(from + Vec3::Y * STEP).map(|ground| from.y - ground);
        let clearance = clearance.filter(|it| it.abs() <= STEP);
        self.drag = Some(Drag { record, from, to: from, by: Vec3::ZERO, clearance });
        Some(())
    }

    fn ground_below(&self, origin: Vec3) -> Option<f32> {
        let met =
            self.triangles_along(Ray { origin, direction: Vec3::NEG_Y }, |it| !it.translucent);
        let mut ground = met.filter(|(_, it, _)| {
            it.model.list == DrawList::Scenery && self.scene.instances[it.instance].origin.is_none()
        });
        ground.next().map(|(depth, ..)| origin.y - depth)
    }

    /// Over the ground, or else up and down.
    #[inline(never)]
    pub(super) fn drag_by(&mut self, pixels: Vec2, is_lift: bool) {
        let Some(mut drag) = self.drag.take() else { return };
        let (eye, target) = (self.camera.eye(), self.camera.target);
        let right = self.camera.view_from_world().row(0).truncate();
        let sight = if self.is_map() { target } else { drag.to } - eye;
        let depth = sight.dot((target - eye).normalize_or_zero()).max(1.0);
        let per_pixel = 2.0 * depth * (self.fov().to_radians() / 2.0).tan() / self.size.y.max(1.0);
        if is_lift {
            drag.to.y -= pixels.y * per_pixel;
            drag.clearance = None;
        } else {
            // Seen at a slant, the ground is foreshortened.
            let slant = sight.normalize_or_zero().y.abs().max(0.3);
            let away = sight
                .with_y(0.0)
                .try_normalize()
                .filter(|_| slant < 0.95)
                .unwrap_or(Vec3::Y.cross(right));
            drag.to += (right * pixels.x - away * pixels.y / slant) * per_pixel;
            let ground = drag
                .clearance
                .and_then(|it| Some(it + self.ground_below(drag.to + Vec3::Y * HIGHEST_CLIMB)?));
            drag.to.y = ground.unwrap_or(drag.to.y);
        }
        let by = (drag.to - drag.from).round();
        self.shift(&drag.record, by - drag.by);
        self.drag = Some(Drag { by, ..drag });
    }

    #[inline(never)]
    pub(super) fn release(&mut self, is_cancelled: bool) -> Option<Event> {
        let Drag { record, by, .. } = self.drag.take().filter(|it| it.by != Vec3::ZERO)?;
        if is_cancelled {
            self.shift(&record, -by);
            return None;
        }
        let by = (record.turn.inverse() * by).into();
        Some(Event::Dragged { record: Box::new(record.into()), by })
    }

    fn shift(&mut self, record: &Origin, by: Vec3) {
        let is_own = |it: &Origin| it.span == record.span && it.path == record.path;
        for instance in
            self.scene.instances.iter_mut().filter(|it| it.origin.as_ref().is_some_and(is_own))
        {
            instance.world_from_model = Mat4::from_translation(by) * instance.world_from_model;
        }
        if let Subject::Level(level) = &mut self.scene.subject {
            for marker in level.markers.iter_mut().filter(|it| is_own(&it.origin)) {
                marker
                    .lines
                    .iter_mut()
                    .flatten()
                    .chain([&mut marker.position])
                    .for_each(|it| *it += by);
            }
        }
        self.restage();
        self.build_overlays();
    }
}
