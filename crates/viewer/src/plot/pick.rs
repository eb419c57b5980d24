//! From a point of the view to a plot's bytes.

use glam::Vec3;

use super::{Part, PlotView};
use crate::Hit;
use hexcavate_scene::Ray;
use hexcavate_scene::{
    Model,
    plot::{Figure, Projected, in_file},
};

/// A label shows no more of a vertex's numbers.
const MOST_NUMBERS: usize = 8;

impl PlotView {
    /// `slope` is how near to a line the ray must pass, for each unit of distance.
    pub(crate) fn pick(&self, model: &Model, ray: Ray, slope: f32) -> Option<Hit> {
        let plot = &model.plot;
        // Of equals the last wins, as it does in the picture.
        let mut surface: Option<(f32, Part)> = None;
        let mut lines = Vec::new();
        for part in self.search(plot, |bounds| ray.nears(bounds, slope)) {
            let placement = &plot.placements[part.placement];
            let style = plot.style(placement);
            let corners = self.projected.corners(part.placement, part.corners);
            let Some(corners) = corners.filter(|_| self.shows_node(placement.node)) else {
                continue;
            };
            if !part.is_triangle {
                let (depth, gap) = closest_approach(ray, corners[0], corners[1]);
                if style.lines && depth > 0.0 && gap <= slope * depth {
                    lines.push((depth, gap / depth, part));
                }
            } else if let Some((depth, counter_clockwise)) = ray.meets(corners) {
                let is_front = counter_clockwise != Projected::is_mirrored(plot, part.placement);
                let is_drawn = (style.faces || style.edges) && (is_front || !style.culls_backs);
                if is_drawn && surface.is_none_or(|nearest| depth <= nearest.0) {
                    surface = Some((depth, part));
                }
            }
        }
        // A line that lies on a surface counts as in front of it.
        let hidden_from = surface.map_or(f32::INFINITY, |it| it.0 * (1.0 + slope));
        let line = lines.iter().filter(|it| it.0 <= hidden_from).min_by(|a, b| a.1.total_cmp(&b.1));
        let (depth, part) = line.map(|it| (it.0, it.2)).or(surface)?;
        Some(self.describe(model, part, ray.origin + ray.direction * depth))
    }

    fn describe(&self, model: &Model, part: Part, point: Vec3) -> Hit {
        let placement = &model.plot.placements[part.placement];
        let figure = model.plot.figure(placement);
        let mut corners = match figure.picks_vertices && !part.is_triangle {
            true => part.corners.to_vec(),
            false => figure.corners_of(part.face..part.face + 1).collect(),
        };
        corners.sort_unstable();
        corners.dedup();

        let (span, what) = if figure.picks_vertices {
            let positions = self.projected.positions(part.placement);
            let gap = |&vertex: &u32| positions[vertex as usize].distance_squared(point);
            let nearest = corners.iter().copied().min_by(|a, b| gap(a).total_cmp(&gap(b)));
            let nearest = nearest.unwrap_or(part.corners[0]);
            corners.retain(|&corner| corner != nearest);
            (figure.vertex_spans.get(nearest as usize), describe_vertex(figure, nearest))
        } else {
            let what = format!("{} {}", figure.face_name, part.face);
            (figure.face_spans.get(part.face as usize), what)
        };
        let related = corners.iter().filter_map(|&it| figure.vertex_spans.get(it as usize));
        let name = &model.nodes[placement.node as usize].name;
        let (span, label) = match &figure.file {
            Some(file) => (placement.reference, format!("{name} in {file} · {what}")),
            None => (span.copied().unwrap_or(figure.span), format!("{name} · {what}")),
        };
        let related = related.copied().collect();
        Hit { span, related, node: placement.node, label, ..Hit::default() }
    }
}

fn describe_vertex(figure: &Figure, vertex: u32) -> String {
    let numbers = figure.numbers(vertex as usize);
    let mut shown: Vec<_> = match figure.origin {
        Some(origin) => (0..3).map(|it| in_file(origin[it], numbers[it]).to_string()).collect(),
        None => numbers.iter().take(MOST_NUMBERS).map(f32::to_string).collect(),
    };
    shown.extend((numbers.len() > MOST_NUMBERS).then(|| "…".into()));
    let place = match figure.grid.map(|grid| grid.size[0]) {
        Some(width) => format!("(u, v) = ({}, {})", vertex % width, vertex / width),
        None => format!("vertex {vertex}"),
    };
    format!("{place} · {}", shown.join(" "))
}

/// How far along the ray it is nearest to the segment, and the gap there.
fn closest_approach(ray: Ray, start: Vec3, end: Vec3) -> (f32, f32) {
    let [a, b] = [start, end].map(|it| (it - ray.origin).reject_from(ray.direction));
    let share = (-a.dot(b - a) / a.distance_squared(b).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
    let along = (start.lerp(end, share) - ray.origin).dot(ray.direction);
    (along / ray.direction.length_squared(), a.lerp(b, share).length())
}
