//! From a point of the view to bytes.

use glam::{Vec2, Vec3};
use hexcavate_core::SortOnKey;

use super::{Element, FIELD_OF_VIEW, Hit, HitMaterial, Shade, Target, Viewer};
use hexcavate_scene::Ray;
use hexcavate_scene::{
    ByteRange, DrawList, Face, Layer, Material, Model, Origin, Shading, Topology,
};

/// How near to a line or dot the pointer must be, in CSS pixels.
pub(super) const REACH: f32 = 8.0;
/// An actor that gives less than this share of a pixel is hidden.
const FAINTEST: f32 = 0.1;
/// How many triangles a ray is followed through.
const MOST_LAYERS: usize = 256;

impl Viewer {
    /// What is shown under a point. Anchors show through surfaces, so they come first.
    pub fn pick(&self, point: Vec2) -> Option<Hit> {
        self.aim(point).map(|(hit, _)| hit)
    }

    /// The hit, and what to light up for it.
    pub(super) fn aim(&self, point: Vec2) -> Option<(Hit, Target)> {
        let by_bytes = |hit: Hit| {
            let (span, path) = (hit.span, hit.path.clone());
            (hit, path.map_or(Target::Span(span), |path| Target::Bytes { path, span }))
        };
        let ray = self.ray(self.unmirrored(point));
        if let Some(model) = self.scene.plotted() {
            let per_pixel = 2.0 * (FIELD_OF_VIEW.to_radians() / 2.0).tan() / self.size.y.max(1.0);
            return self.plot.pick(model, ray, REACH * per_pixel).map(by_bytes);
        }
        let triangle = || self.triangle_meant(ray);
        if self.scene.level().is_none() {
            let element = self.nearest_stroke(point).or_else(triangle)?;
            let Some(origin) = element.model.placed_by.get(&(element.face_index as u32)) else {
                return Some(by_bytes(describe(element)));
            };
            let (label, record) = (origin.label.clone(), Some(origin.clone().into()));
            return Some((Hit { label, record, ..describe(element) }, Target::record(origin)));
        }
        if let Some(marker) = self.marker_at(point) {
            return Some(by_bytes(describe_record(&marker.origin)));
        }
        let element = triangle()?;
        let target = Target::Face { instance: element.instance, face: element.face_index };
        Some((self.describe_in_world(element), target))
    }

    fn ray(&self, point: Vec2) -> Ray {
        if self.is_map() {
            return self.map_ray(point);
        }
        Ray {
            origin: self.camera.eye(),
            direction: self.camera.direction(point, self.size, self.fov()),
        }
    }

    /// The object, or else the triangle of collision, whose record holds these bytes of a file.
    pub(super) fn owner_of(&self, path: &str, span: ByteRange) -> Option<Hit> {
        let holds =
            |own: ByteRange| own.first_shared(span) == Some(span.start) && own.len >= span.len;
        let markers = self.scene.level().into_iter().flat_map(|level| &level.markers);
        let placed = self.scene.instances.iter().filter_map(|instance| instance.origin.as_ref());
        let mut records = placed.chain(markers.map(|marker| &marker.origin));
        if let Some(origin) = records.find(|it| holds(it.span) && it.path == path) {
            return Some(describe_record(origin));
        }
        let mut collision = Element::all(&self.scene, |model, _| {
            let Model { attributes, origin, .. } = &self.scene.models[model];
            !attributes.is_empty() && origin.path == path
        });
        collision.find(|it| holds(it.face().record)).map(|it| self.describe_in_world(it))
    }

    fn describe_in_world(&self, element: Element<'_>) -> Hit {
        let Element { model, mesh, .. } = element;
        let record = self.scene.instances[element.instance].origin.clone();
        let label = match (&record, mesh.material) {
            (Some(record), _) => record.label.clone(),
            (None, Some(it)) => {
                format!("{} · {}", model.origin.label, model.materials[it as usize].name)
            }
            (None, None) => model.origin.label.clone(),
        };
        let path = Some(model.origin.path.clone());
        Hit { label, path, record: record.map(Into::into), ..describe(element) }
    }

    /// Builds what picking needs now, rather than at the first pick.
    pub fn prepare_picking(&self) {
        self.mesh_index.prepare(&self.scene);
        if let Some(model) = self.scene.plotted() {
            self.plot.index(&model.plot);
        }
    }

    fn nearest_stroke(&self, point: Vec2) -> Option<Element<'_>> {
        let clip_from_world = self.clip_from_world();
        let strokes = Element::shown(&self.scene, &self.settings, |mesh| {
            mesh.topology != Topology::Triangles
        });
        let measured = strokes.filter_map(|element| {
            let on_screen = |&vertex: &u32| {
                let clip =
                    clip_from_world * element.pinned(vertex).in_world(self.pose()).extend(1.0);
                (clip.w > 0.0)
                    .then(|| (Vec2::new(clip.x, -clip.y) / clip.w + 1.0) * self.size / 2.0)
            };
            let start = on_screen(element.vertices.first()?)?;
            let along = on_screen(element.vertices.last()?)? - start;
            let share = (point - start).dot(along) / along.length_squared().max(f32::EPSILON);
            let gap = point.distance(start + along * share.clamp(0.0, 1.0));
            (gap <= REACH).then_some((gap, element))
        });
        // Of equals the last wins, as it does in the picture.
        measured.max_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, element)| element)
    }

    /// The nearest, unless an actor shows through it, as a fish does through water.
    fn triangle_meant(&self, ray: Ray) -> Option<Element<'_>> {
        let (mut nearest, mut share) = (None, 1.0);
        for (_, element, coverage) in self.triangles_along(ray, |_| true) {
            if self.scene.instances[element.instance].origin.is_some() {
                return Some(element);
            }
            nearest.get_or_insert(element);
            share *= 1.0 - coverage;
            if share < FAINTEST {
                break;
            }
        }
        nearest
    }

    /// From near to far, those that show where the ray meets them, each with its depth and coverage.
    pub(super) fn triangles_along(
        &self,
        ray: Ray,
        counts: impl Fn(&Material) -> bool,
    ) -> impl Iterator<Item = (f32, Element<'_>, f32)> {
        let near = self.scene.level().filter(|_| !self.is_map()).map_or(0.0, |level| level.near);
        let triangles = self.mesh_index.near(&self.scene, self.pose(), ray).into_iter();
        let mut met: Vec<_> = (triangles.filter_map(|it| {
            let material = it.mesh.material.map(|index| &it.model.materials[index as usize]);
            let corners = [0, 1, 2].map(|n| it.pinned(it.vertices[n]).in_world(self.pose()));
            let (depth, front) = ray.meets(corners).filter(|met| met.0 >= near)?;
            let is_drawn = material.map_or(front, |material| material.draws_side(front));
            let is_shown = (is_drawn || it.mesh.layer == Layer::Undrawn)
                && material.is_none_or(&counts)
                && self.settings.shows_mesh(it.model_index, it.model, it.mesh)
                && self.settings.shows_node(it.model_index, it.face().node);
            let seen_at =
                if it.model.list == DrawList::Overlay { Shading::lifted(depth) } else { depth };
            is_shown.then(|| (seen_at, it, weights(corners, ray.origin + depth * ray.direction)))
        }))
        .collect();
        // Of equals the last wins, as it does in the picture.
        let nearest_first = std::iter::from_fn(move || {
            let (place, _) = met.iter().enumerate().max_by(|a, b| b.1.0.total_cmp(&a.1.0))?;
            Some(met.remove(place))
        });
        let is_textured = self.settings.shade == Shade::Textured;
        nearest_first.take(MOST_LAYERS).filter_map(move |(depth, element, weights)| {
            Some((depth, element, if is_textured { element.coverage(weights)? } else { 1.0 }))
        })
    }
}

/// How much of each corner a point of a triangle has.
fn weights([a, b, c]: [Vec3; 3], point: Vec3) -> Vec3 {
    let area = |from: Vec3, to: Vec3| (from - point).cross(to - point).length();
    let areas = Vec3::new(area(b, c), area(c, a), area(a, b));
    areas / areas.element_sum().max(f32::MIN_POSITIVE)
}

fn describe_record(origin: &Origin) -> Hit {
    let (path, record) = (Some(origin.path.clone()), Some(origin.clone().into()));
    Hit { span: origin.span, label: origin.label.clone(), path, record, ..Hit::default() }
}

fn describe(element: Element<'_>) -> Hit {
    let Element { model, mesh, .. } = element;
    let face = element.face();

    let corners =
        mesh.elements().filter(|part| part.0 == element.face_index).flat_map(|part| part.1);
    let mut vertices: Vec<ByteRange> = corners
        .filter_map(|&corner| model.vertices.get(mesh.sources[corner as usize] as usize))
        .map(|vertex| vertex.span)
        .collect();
    vertices.sort_on_key(|span| span.start);
    vertices.dedup();

    let node = &model.nodes[face.node as usize].name;
    let kind = match (mesh.layer, mesh.material) {
        (Layer::Anchor, _) => "anchor",
        (Layer::Surface, Some(material)) => &model.materials[material as usize].name,
        _ => "not drawn",
    };
    let shape = mesh.shape.map(|it| &model.shapes[it as usize].name).filter(|it| !it.is_empty());
    let label = match (face.number, shape) {
        (Face::MARKER, _) => format!("{node} · {kind}"),
        (number, Some(shape)) => format!("{node} · {shape} · face {number} · {kind}"),
        (number, None) => format!("{node} · face {number} · {kind}"),
    };
    let detail = Some(face.detail).filter(|detail| detail.len > 0);
    Hit {
        span: face.record,
        related: detail.into_iter().chain(vertices).collect(),
        node: face.node,
        material: mesh.material.filter(|_| mesh.layer == Layer::Surface).map(|index| {
            let Material { name, spans, .. } = &model.materials[index as usize];
            HitMaterial { index, name: name.clone(), span: spans.first().copied() }
        }),
        attributes: model.attributes.get(face.node as usize).cloned().map(Into::into),
        label,
        ..Hit::default()
    }
}
