//! A level's markers and a script's effects: their dots, their labels, and which is under the pointer.

use glam::{Mat4, Vec2, Vec3};

use super::{Label, Pinned, Viewer, bvh::Ray, pick::REACH};
use hexcavate_scene::{Binding, DrawList, Marker, Placed};

/// Most markers lie on the ground, which would hide half of a dot.
const LIFT: Vec3 = Vec3::new(0.0, 20.0, 0.0);
const MOST_LABELS: usize = 6;
/// Telling whether a marker is hidden takes a ray, so only this many are tried.
const MOST_TRIED: usize = 16;
/// The room that a label needs, in CSS pixels.
const LABEL_SIZE: Vec2 = Vec2::new(64.0, 16.0);

/// A marker that is within the view, though perhaps behind something.
struct Sighting<'a> {
    marker: &'a Marker,
    point: Vec2,
    depth: f32,
}

impl Viewer {
    /// The names of the nearest few markers that can be seen.
    pub fn labels(&self) -> Vec<Label> {
        let mut sightings: Vec<_> = self.sightings().collect();
        sightings.sort_by(|a, b| a.depth.total_cmp(&b.depth));
        let mut labels: Vec<Label> = Vec::new();
        let mut tried = 0;
        for sighting in sightings {
            let Vec2 { x, y } = sighting.point;
            if is_crowded(&labels, x, y) {
                continue;
            }
            if self.is_in_sight(&sighting) {
                labels.push(Label { name: sighting.marker.name.clone(), x, y });
            }
            tried += 1;
            if labels.len() == MOST_LABELS || tried == MOST_TRIED {
                break;
            }
        }
        for (node, name) in self.effects() {
            let place = self.pose()[node as usize].w_axis.truncate();
            let Some((Vec2 { x, y }, _)) = self.project(self.clip_from_world(), place) else {
                continue;
            };
            if !is_crowded(&labels, x, y) {
                labels.push(Label { name: name.to_owned(), x, y });
            }
        }
        labels
    }

    /// The nodes at which a script has just emitted something, and what.
    pub(super) fn effects(&self) -> impl Iterator<Item = (u32, &'static str)> {
        self.scene.script().into_iter().flat_map(|script| script.emissions())
    }

    pub(super) fn marker_at(&self, point: Vec2) -> Option<&Marker> {
        let gap = |it: &Sighting<'_>| it.point.distance(point);
        let mut near: Vec<_> = self.sightings().filter(|it| gap(it) <= REACH).collect();
        near.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
        near.into_iter().take(MOST_TRIED).find(|it| self.is_in_sight(it)).map(|it| it.marker)
    }

    /// Where their dots go. A dot needs a slot and a marker has none, so it borrows a still one.
    pub(super) fn pins<'a>(&self, markers: impl Iterator<Item = &'a Marker>) -> Vec<Pinned> {
        let still = self.scene.placed().find_map(|Placed { model_index, model, slots }| {
            let mut clips = self.scene.clips.iter().filter(|it| it.model as usize == model_index);
            let is_still = model.list != DrawList::Backdrop && !clips.any(|clip| clip.moves_nodes);
            let rigid = model.bindings.iter().position(|it| matches!(it, Binding::Node(_)));
            let slot = slots.start + rigid.filter(|_| is_still)?;
            Some((slot as u32, self.pose()[slot].inverse())).filter(|it| it.1.is_finite())
        });
        let Some((slot, slot_from_world)) = still else { return Vec::new() };
        let points = markers.map(|it| slot_from_world.transform_point3(it.position + LIFT));
        points.map(|position| Pinned { position, slot }).collect()
    }

    pub(super) fn shown_markers(&self) -> impl Iterator<Item = &Marker> {
        let level = self.scene.level().filter(|level| !level.effects.hides_markers);
        level.into_iter().flat_map(|level| &level.markers)
    }

    fn sightings(&self) -> impl Iterator<Item = Sighting<'_>> {
        let clip_from_world = self.clip_from_world();
        self.shown_markers().filter_map(move |marker| {
            let (point, depth) = self.project(clip_from_world, marker.position + LIFT)?;
            Some(Sighting { marker, point, depth })
        })
    }

    /// Where a place is in the view and how deep, if it is in the view.
    fn project(&self, clip_from_world: Mat4, place: Vec3) -> Option<(Vec2, f32)> {
        let clip = clip_from_world * place.extend(1.0);
        let point = (Vec2::new(clip.x, -clip.y) / clip.w + 1.0) * self.size / 2.0;
        (clip.truncate().abs().max_element() < clip.w).then_some((self.unmirrored(point), clip.w))
    }

    fn is_in_sight(&self, sighting: &Sighting<'_>) -> bool {
        let origin = self.camera.eye();
        let ray =
            Ray { origin, direction: (sighting.marker.position + LIFT - origin) / sighting.depth };
        let blocker = self.triangles_along(ray, |material| !material.translucent).next();
        blocker.is_none_or(|(depth, ..)| depth > sighting.depth * 0.995)
    }
}

fn is_crowded(labels: &[Label], x: f32, y: f32) -> bool {
    labels.iter().any(|it| Vec2::new(it.x - x, it.y - y).abs().cmplt(LABEL_SIZE).all())
}
