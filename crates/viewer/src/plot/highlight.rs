//! From a plot's bytes to its geometry.

use std::ops::Range;

use glam::Vec3;

use super::{PlotView, with_descendants};
use crate::highlight::{MOST_OUTLINED, first_shared};
use crate::{Overlay, Pinned, overlay::Pen};
use hexcavate_scene::{
    Bounds, ByteRange, Model,
    plot::{Figure, Plot},
};

/// Past this many vertices, triangles and segments, a box stands for them all.
const MOST_MARKED: usize = 30_000;

/// What a span means in one placement.
struct Chosen {
    placement: usize,
    vertices: Range<usize>,
    faces: Range<u32>,
}

impl PlotView {
    /// Marks whatever owns any of the bytes in `span`, hidden or not.
    pub(crate) fn mark(&self, model: &Model, span: ByteRange, pen: Pen, overlay: &mut Overlay) {
        let plot = &model.plot;
        let touches = |other: &ByteRange| span.first_shared(*other).is_some();
        let nodes = with_descendants(model, |node| model.nodes[node].spans.iter().any(touches));
        let mut chosen = Vec::new();
        for (index, placement) in plot.placements.iter().enumerate() {
            let figure = plot.figure(placement);
            if nodes[placement.node as usize] || touches(&placement.reference) {
                chosen.push(Chosen { placement: index, vertices: 0..0, faces: 0..u32::MAX });
            } else if touches(&figure.span) {
                chosen.push(choose(figure, index, span));
            }
        }
        let figure = |it: &Chosen| plot.figure(&plot.placements[it.placement]);
        let size = |it: &Chosen| {
            let [triangles, segments] = figure(it).parts_of(it.faces.clone());
            it.vertices.len() + triangles.len() + segments.len()
        };
        let total: usize = chosen.iter().map(size).sum();
        if total > MOST_OUTLINED {
            let points = chosen.iter().flat_map(|it| self.points_of(plot, it));
            if let Some(bounds) = Bounds::around(points) {
                mark_box(bounds, pen.light(), overlay);
            }
        }
        if total > MOST_MARKED {
            return;
        }
        let part_pen = if total > MOST_OUTLINED { pen.wash() } else { pen };
        for it in &chosen {
            self.mark_faces(plot, it.placement, it.faces.clone(), part_pen, overlay);
            if total <= MOST_OUTLINED && it.faces.is_empty() {
                for face in self.faces_round(plot, it) {
                    self.mark_faces(plot, it.placement, face..face + 1, pen.light(), overlay);
                }
            }
        }
        for it in &chosen {
            let points = &self.projected.positions(it.placement)[it.vertices.clone()];
            for &point in points.iter().filter(|point| point.is_finite()) {
                overlay.dot(pinned(point), part_pen);
            }
        }
    }

    fn points_of(&self, plot: &Plot, chosen: &Chosen) -> impl Iterator<Item = Vec3> {
        let figure = plot.figure(&plot.placements[chosen.placement]);
        let positions = self.projected.positions(chosen.placement);
        let (vertices, faces) = match chosen.faces.end {
            u32::MAX => (0..positions.len(), 0..0),
            _ => (chosen.vertices.clone(), chosen.faces.clone()),
        };
        let corners = figure.corners_of(faces).map(|it| positions[it as usize]);
        positions[vertices].iter().copied().chain(corners)
    }

    /// The faces that use any of the chosen vertices.
    fn faces_round(&self, plot: &Plot, chosen: &Chosen) -> Vec<u32> {
        let mut faces = Vec::new();
        // During a turn, one scan costs far less than indexing the new positions.
        let is_indexed = self.index.get().is_some();
        if !is_indexed {
            let figure = plot.figure(&plot.placements[chosen.placement]);
            let uses = |all: &[u32]| all.iter().any(|&it| chosen.vertices.contains(&(it as usize)));
            faces.extend(figure.all_triangles().filter(|it| uses(&it.corners)).map(|it| it.face));
            faces.extend(figure.segments.iter().filter(|it| uses(&it.ends)).map(|it| it.face));
        }
        for vertex in chosen.vertices.clone().filter(|_| is_indexed) {
            let point = self.projected.positions(chosen.placement)[vertex];
            let near =
                self.search(plot, |it| it.min.cmple(point).all() && it.max.cmpge(point).all());
            let users = near.iter().filter(|part| {
                part.placement == chosen.placement && part.corners.contains(&(vertex as u32))
            });
            faces.extend(users.map(|part| part.face));
        }
        faces.sort_unstable();
        faces.dedup();
        faces
    }

    fn mark_faces(&self, plot: &Plot, at: usize, faces: Range<u32>, pen: Pen, to: &mut Overlay) {
        let figure = plot.figure(&plot.placements[at]);
        let [triangles, segments] = figure.parts_of(faces);
        // One vertex may belong to a very long line.
        for triangle in triangles.take(MOST_MARKED).map(|index| figure.triangle(index)) {
            if let Some(corners) = self.projected.corners(at, triangle.corners) {
                to.triangle(corners.map(pinned), triangle.sides as u8, pen);
            }
        }
        for segment in figure.segments[segments].iter().take(MOST_MARKED) {
            match self.projected.corners(at, segment.ends) {
                Some([a, b]) if a == b => to.dot(pinned(a), pen),
                Some(ends) => to.line(ends.map(pinned), pen),
                None => {}
            }
        }
    }
}

/// The first node whose own bytes the span touches, or else the one whose figure it lies in.
pub(crate) fn owner(model: &Model, span: ByteRange) -> Option<u32> {
    let firsts = (0..).zip(&model.nodes);
    let firsts = firsts.filter_map(|(index, node)| Some((first_shared(span, &node.spans)?, index)));
    firsts.min().map(|(_, node)| node).or_else(|| {
        let plot = &model.plot;
        let mut placements = plot.placements.iter();
        placements.find(|it| span.first_shared(plot.figure(it).span).is_some()).map(|it| it.node)
    })
}

fn choose(figure: &Figure, placement: usize, span: ByteRange) -> Chosen {
    let mut vertices = span.run_of(&figure.vertex_spans);
    let mut faces = span.run_of(&figure.face_spans);
    // Some faces are nothing but their vertices.
    if figure.face_spans[faces.clone()] == [span] {
        vertices = 0..0;
    } else if !vertices.is_empty() && faces.len() == 1 {
        let face = figure.face_spans[faces.start];
        if face.first_shared(figure.vertex_spans[vertices.start]).is_some() {
            faces = 0..0;
        }
    }
    Chosen { placement, vertices, faces: faces.start as u32..faces.end as u32 }
}

fn mark_box(bounds: Bounds, pen: Pen, overlay: &mut Overlay) {
    let corners = bounds.corners().map(pinned);
    for (from, step) in (0..8).flat_map(|from| [(from, 1), (from, 2), (from, 4)]) {
        if from & step == 0 {
            overlay.line([corners[from], corners[from | step]], pen);
        }
    }
}

/// A plot's model has one binding, which does not move.
fn pinned(position: Vec3) -> Pinned {
    Pinned { position, slot: 0 }
}
