//! A level's markers and a script's effects: their dots and lines, their labels, and which is under
//! the pointer.

use glam::{Mat4, Vec2, Vec3};

use super::{Label, Overlay, Pinned, Target, Viewer, overlay::Pen, pick::REACH};
use hexcavate_scene::Ray;
use hexcavate_scene::{Marker, MarkerKind, Shading};

/// Most markers lie on the ground, which would hide half of a dot.
const LIFT: Vec3 = Vec3::new(0.0, 20.0, 0.0);
const MOST_LABELS: usize = 6;
/// Telling whether a marker is hidden takes a ray, so only this many are tried.
const MOST_TRIED: usize = 16;
/// The room that a label needs, in CSS pixels.
const LABEL_SIZE: Vec2 = Vec2::new(64.0, 16.0);
/// A dot this much further from the pointer than a line is still the one meant.
const DOT_FAVOUR: f32 = 3.0;

/// A place on a marker that is within the view, though perhaps behind something.
struct Sighting<'a> {
    marker: &'a Marker,
    place: Vec3,
    /// Less comes first.
    rank: f32,
}

impl Viewer {
    /// The names of the nearest few markers that can be seen.
    pub fn labels(&self) -> Vec<Label> {
        let clip_from_world = self.clip_from_world();
        let focus = if self.is_map() { self.camera.target } else { self.camera.eye() };
        let named = self.shown_markers().filter(|marker| !marker.name.is_empty());
        let sightings = named.filter_map(|marker| {
            let place = marker.position + LIFT;
            self.project(clip_from_world, place)?;
            Some(Sighting { marker, place, rank: place.distance(focus) })
        });
        let (mut labels, mut tried) = (Vec::new(), 0);
        for Sighting { marker, place, .. } in ranked(sightings.collect()) {
            let Some(Vec2 { x, y }) = self.project(clip_from_world, place) else { continue };
            if is_crowded(&labels, x, y) {
                continue;
            }
            if self.is_in_sight(place) {
                labels.push(Label { name: marker.name.clone(), x, y });
            }
            tried += 1;
            if labels.len() == MOST_LABELS || tried == MOST_TRIED {
                break;
            }
        }
        for (node, name) in self.effects() {
            let place = self.pose()[node as usize].w_axis.truncate();
            let Some(Vec2 { x, y }) = self.project(clip_from_world, place) else { continue };
            if !is_crowded(&labels, x, y) {
                labels.push(Label { name: name.to_owned(), x, y });
            }
        }
        labels
    }

    /// What each colour of the collision and the lines on show stands for.
    pub fn legend(&self) -> Vec<(String, [u8; 3])> {
        let placed = self.scene.instances.iter().filter(|instance| instance.visible);
        let models = placed.map(|instance| &self.scene.models[instance.model as usize]);
        let materials = models.filter(|it| !it.attributes.is_empty()).flat_map(|it| &it.materials);
        let surfaces = materials.filter_map(|material| match material.shading {
            Shading::Outlined(colour) => Some((material.name.as_str(), colour)),
            _ => None,
        });
        let drawn = self.shown_markers().filter(|marker| !self.shown_lines(marker).is_empty());
        let mut legend: Vec<(String, _)> = Vec::new();
        for (name, colour) in surfaces.chain(drawn.map(|it| (it.kind.name(), it.kind.colour()))) {
            if legend.iter().all(|known| known.1 != colour) {
                legend.push((name.into(), colour));
            }
        }
        legend
    }

    /// The nodes at which a script has just emitted something, and what.
    pub(super) fn effects(&self) -> impl Iterator<Item = (u32, &'static str)> {
        self.scene.script().into_iter().flat_map(|script| script.emissions())
    }

    pub(super) fn marker_at(&self, point: Vec2) -> Option<&Marker> {
        let clip_from_world = self.clip_from_world();
        let mut near = Vec::new();
        for marker in self.shown_markers() {
            let lines = self.shown_lines(marker).iter().map(|&line| (line, DOT_FAVOUR));
            for (line, handicap) in lines.chain([([marker.position; 2], 0.0)]) {
                let place = self.nearest_on(clip_from_world, line.map(|end| end + LIFT), point);
                let Some(seen) = self.project(clip_from_world, place) else { continue };
                let rank = seen.distance(point) + handicap;
                near.extend((rank <= REACH).then_some(Sighting { marker, place, rank }));
            }
        }
        let mut tried = ranked(near).into_iter().take(MOST_TRIED);
        tried.find(|it| self.is_in_sight(it.place)).map(|it| it.marker)
    }

    /// The selected one shows through whatever is in front of it.
    pub(super) fn selected_marker_at(&self, point: Vec2) -> Option<&Marker> {
        let (clip_from_world, selected) = (self.clip_from_world(), self.selection.target.as_ref()?);
        self.scene.level()?.markers.iter().find(|marker| {
            let seen = self.project(clip_from_world, marker.position + LIFT);
            seen.is_some_and(|it| it.distance(point) <= 2.0 * REACH)
                && Target::record(&marker.origin) == *selected
        })
    }

    /// Draws those that the options ask for.
    pub(super) fn draw_markers(&self, overlay: &mut Overlay) {
        let pen = self.theme().pens().marker;
        for marker in self.shown_markers() {
            draw_lines(self.shown_lines(marker), Pen::of_marker(marker.kind), overlay);
            let is_plain = !self.settings.markers[marker.kind as usize];
            let pen = if is_plain { pen } else { pen.coloured(marker.kind.colour()) };
            overlay.speck(Pinned::fixed(marker.position + LIFT), pen);
        }
    }

    pub(super) fn hidden_zones(&self) -> u64 {
        self.scene.level().map_or(0, |level| level.effects.hidden_zones)
    }

    /// Whatever is an object too keeps its dot while its lines are off.
    fn shown_markers(&self) -> impl Iterator<Item = &Marker> {
        let (is_on, hidden) = (self.settings.markers, self.hidden_zones());
        self.scene.level().into_iter().flat_map(|level| &level.markers).filter(move |marker| {
            let is_object = !matches!(marker.kind, MarkerKind::Route | MarkerKind::Camera);
            let is_asked = is_on[marker.kind as usize] || is_object && is_on[0];
            is_asked && marker.zones & !hidden != 0
        })
    }

    fn shown_lines<'a>(&self, marker: &'a Marker) -> &'a [[Vec3; 2]] {
        if self.settings.markers[marker.kind as usize] { &marker.lines } else { &[] }
    }

    /// Where a place is in the view, if it is in the view.
    fn project(&self, clip_from_world: Mat4, place: Vec3) -> Option<Vec2> {
        let clip = clip_from_world * place.extend(1.0);
        let point = (Vec2::new(clip.x, -clip.y) / clip.w + 1.0) * self.size / 2.0;
        (clip.truncate().abs().max_element() < clip.w).then_some(self.unmirrored(point))
    }

    /// The place on a line that shows nearest to a point of the view.
    fn nearest_on(&self, clip_from_world: Mat4, [from, to]: [Vec3; 2], point: Vec2) -> Vec3 {
        let wanted = (self.unmirrored(point) * 2.0 - self.size) * Vec2::new(1.0, -1.0);
        // Times w, an end's offset from the pointer changes evenly along the line.
        let [start, end] = [from, to].map(|end| {
            let clip = clip_from_world * end.extend(1.0);
            Vec2::new(clip.x, clip.y) * self.size - wanted * clip.w
        });
        let share = start.dot(start - end) / start.distance_squared(end).max(f32::MIN_POSITIVE);
        from.lerp(to, share.clamp(0.0, 1.0))
    }

    /// A map shows every marker.
    fn is_in_sight(&self, place: Vec3) -> bool {
        let origin = self.camera.eye();
        let (direction, depth) = (place - origin).normalize_and_length();
        let blocker =
            || self.triangles_along(Ray { origin, direction }, |it| !it.translucent).next();
        self.is_map() || blocker().is_none_or(|met| met.0 > depth * 0.995)
    }
}

/// All of one, whatever the options.
pub(super) fn highlight(marker: &Marker, pen: Pen, overlay: &mut Overlay) {
    draw_lines(&marker.lines, pen, overlay);
    overlay.dot(Pinned::fixed(marker.position + LIFT), pen);
}

fn draw_lines(lines: &[[Vec3; 2]], pen: Pen, overlay: &mut Overlay) {
    for line in lines {
        overlay.line(line.map(|end| Pinned::fixed(end + LIFT)), pen);
    }
}

fn ranked(mut sightings: Vec<Sighting<'_>>) -> Vec<Sighting<'_>> {
    sightings.sort_by(|a, b| a.rank.total_cmp(&b.rank));
    sightings
}

fn is_crowded(labels: &[Label], x: f32, y: f32) -> bool {
    labels.iter().any(|it| Vec2::new(it.x - x, it.y - y).abs().cmplt(LABEL_SIZE).all())
}
