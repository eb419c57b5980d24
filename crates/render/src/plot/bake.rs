//! Lays a projected plot out as the arrays that the GPU draws.

use std::{collections::HashMap, ops::Range};

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use hexcavate_scene::plot::{Apply, Colour, Plot, Projected};
use hexcavate_viewer::{PlotView, Shade, Viewer};

use super::paint::Painter;

/// In CSS pixels. Anything less is hard to see against the background.
const THINNEST_LINE: f32 = 1.4;
const SMALLEST_POINT: f32 = 3.0;

/// Normals are drawn at this share of the plot's radius, unless a style says.
const NORMAL_LENGTH: f32 = 0.06;

/// The spacing of a normal that is reversed when it points away from the camera.
const EVERTED: f32 = -1.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: Vec3,
    normal: Vec3,
    colours: [Colour; 2],
    uv: Vec2,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Line {
    ends: [Vec3; 2],
    colours: [Colour; 2],
    width: f32,
    /// How far it is from its neighbours, or 0 if it never fades, or [`EVERTED`].
    spacing: f32,
}

/// As in `plot.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniforms {
    specular: Vec3,
    shininess: f32,
    emission: Vec3,
    diffuse: f32,
    blend_color: Vec3,
    apply: u32,
    flags: [u32; 4],
}

/// What the triangles of one draw share. Colours are not among that, so draws are few.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Finish {
    pub uniforms: [u32; 16],
    pub texture: Option<u32>,
}

/// Some triangles, and their finish.
pub type Run = (usize, Range<u32>);

#[derive(Default)]
pub struct Triangles {
    pub corners: Vec<[u32; 3]>,
    pub runs: Vec<Run>,
}

#[derive(Default)]
pub struct Baked {
    pub vertices: Vec<Vertex>,
    pub opaque: Triangles,
    pub translucent: Triangles,
    pub lines: Vec<Line>,
    /// Each with its index.
    pub finishes: HashMap<Finish, usize>,
}

impl Triangles {
    pub fn extend(&mut self, finish: usize, corners: impl IntoIterator<Item = [u32; 3]>) {
        let start = self.corners.len() as u32;
        self.corners.extend(corners);
        let end = self.corners.len() as u32;
        match self.runs.last_mut() {
            Some((last, run)) if *last == finish => run.end = end,
            _ => self.runs.push((finish, start..end)),
        }
    }
}

impl Baked {
    pub fn new(viewer: &Viewer, plot: &Plot, view: &PlotView) -> Self {
        let (settings, projected) = (viewer.settings(), view.projected());
        let (look, is_wire) = (&settings.look, settings.shade == Shade::Wire);
        let mut baked = Self::default();
        let mut edges = HashMap::new();
        for (index, placement) in plot.placements.iter().enumerate() {
            if !view.shows_node(placement.node) {
                continue;
            }
            let (figure, style) = (plot.figure(placement), plot.style(placement));
            let painter = Painter { plot, placement, figure, style, look, theme: viewer.theme() };
            let width = style.line_width * look.width;
            let mut add_line = |ends: [u32; 2], colours, width, spacing| {
                let ends = projected.corners(index, ends);
                baked.lines.extend(ends.map(|ends| Line { ends, colours, width, spacing }));
            };
            for segment in figure.segments.iter().filter(|_| style.lines) {
                let [a, b] = segment.ends;
                let least = if a == b { SMALLEST_POINT } else { THINNEST_LINE };
                let colours = [a, b].map(|end| painter.line(end, segment.face));
                add_line([a, b], colours, style.line_width.max(least) * look.width, 0.0);
            }
            if figure.triangle_count() == 0 {
                continue;
            }
            if is_wire || look.edges.unwrap_or(style.edges) {
                let edges: &Vec<_> =
                    edges.entry(placement.figure).or_insert_with(|| figure.edges());
                let spacing = mean_length(projected, index, edges);
                let is_on_face = style.faces && !is_wire && look.opacity > 0.5;
                for &ends in edges {
                    add_line(ends, ends.map(|end| painter.edge(end, is_on_face)), width, spacing);
                }
            }
            let shows_normals = look.normals.unwrap_or(style.normals);
            let normals = match shows_normals || look.is_smooth(style, figure) {
                true => projected.normals(plot, index),
                false => Vec::new(),
            };
            if shows_normals {
                let length = style.normal_length.unwrap_or(NORMAL_LENGTH * plot.extent.radius);
                let colours = [painter.normal(); 2];
                let spacing = if style.everts { EVERTED } else { 0.0 };
                let pairs = projected.positions(index).iter().zip(&normals);
                let ends = pairs.map(|(&from, &normal)| [from, from + normal * length]);
                let ends = ends.filter(|ends| ends[1].is_finite());
                baked.lines.extend(ends.map(|ends| Line { ends, colours, width, spacing }));
            }
            if style.faces && !is_wire {
                baked.add_faces(&painter, (projected, index), &normals, settings.shade);
            }
        }
        baked
    }

    fn add_faces(
        &mut self,
        painter: &Painter<'_>,
        (projected, index): (&Projected, usize),
        normals: &[Vec3],
        shade: Shade,
    ) {
        let (figure, positions) = (painter.figure, projected.positions(index));
        let mapping = painter.style.texture.filter(|_| !figure.uvs.is_empty());
        let vertex = |vertex: u32, face| Vertex {
            position: positions[vertex as usize],
            normal: normals.get(vertex as usize).copied().unwrap_or_default(),
            colours: painter.sides(vertex, face),
            uv: mapping.map_or(Vec2::ZERO, |it| it.place(figure.uvs[vertex as usize])),
        };
        let whole =
            figure.all_triangles().filter(|it| projected.corners(index, it.corners).is_some());
        let first = self.vertices.len() as u32;
        // A face with a colour of its own cannot share its vertices.
        let shares = figure.face_colours.iter().all(Vec::is_empty);
        let mut corners: Vec<[u32; 3]> = Vec::with_capacity(figure.triangle_count());
        if shares {
            self.vertices.extend((0..positions.len() as u32).map(|it| vertex(it, None)));
            corners.extend(whole.map(|it| it.corners.map(|corner| first + corner)));
        } else {
            for triangle in whole {
                corners.push([0, 1, 2].map(|n| self.vertices.len() as u32 + n));
                self.vertices.extend(triangle.corners.map(|it| vertex(it, Some(triangle.face))));
            }
        }
        if !normals.is_empty() {
            corners.iter_mut().for_each(|corners| self.agree_normals(corners));
        }
        if Projected::is_mirrored(painter.plot, index) {
            corners.iter_mut().for_each(|corners| corners.swap(1, 2));
        }

        let style = painter.style;
        let (apply, blend_color) = match mapping.map(|mapping| mapping.apply) {
            None => (0, Vec3::ZERO),
            Some(Apply::Modulate) => (1, Vec3::ZERO),
            Some(Apply::Decal) => (2, Vec3::ZERO),
            Some(Apply::Blend(colour)) => (3, colour),
            Some(Apply::Replace) => (4, Vec3::ZERO),
        };
        let is_smooth = painter.look.is_smooth(style, figure);
        let uniforms = bytemuck::cast(Uniforms {
            specular: style.specular,
            shininess: style.shininess.max(1.0),
            emission: style.emission,
            diffuse: style.diffuse,
            blend_color,
            apply,
            flags: [is_smooth, style.lit, style.culls_backs, painter.heeds_alpha()].map(u32::from),
        });
        let (finish, next) =
            (Finish { uniforms, texture: mapping.map(|it| it.texture) }, self.finishes.len());
        let finish = *self.finishes.entry(finish).or_insert(next);

        let mut colours = self.vertices[first as usize..].iter().flat_map(|it| it.colours);
        let is_clear = mapping.is_some() && painter.heeds_alpha() || colours.any(|it| it[3] < 255);
        match is_clear && shade == Shade::Textured {
            true => self.translucent.extend(finish, corners),
            false => self.opaque.extend(finish, corners),
        }
    }

    /// Normals that point to opposite sides, as at the seam of a Möbius strip, would blend to nothing.
    fn agree_normals(&mut self, corners: &mut [u32; 3]) {
        let [a, b, c] = corners.map(|corner| self.vertices[corner as usize]);
        let facet = (b.position - a.position).cross(c.position - a.position);
        for (corner, vertex) in corners[1..].iter_mut().zip([b, c]) {
            let is_across = vertex.normal.dot(facet) * a.normal.dot(facet) < 0.0;
            if is_across && vertex.normal.dot(a.normal) < 0.0 {
                *corner = self.vertices.len() as u32;
                self.vertices.push(Vertex { normal: -vertex.normal, ..vertex });
            }
        }
    }
}

/// From a sample of the edges.
fn mean_length(projected: &Projected, placement: usize, edges: &[[u32; 2]]) -> f32 {
    let sample = edges.iter().step_by(edges.len() / 101 + 1);
    let lengths = sample.filter_map(|&ends| projected.corners(placement, ends));
    let (sum, count) =
        lengths.fold((0.0, 0), |(sum, count), [a, b]| (sum + a.distance(b), count + 1));
    sum / count.max(1) as f32
}
