//! Looking at the plot of the scene's first model.

mod highlight;
mod pick;
mod settings;

use std::{cell::OnceCell, collections::BTreeSet};

pub(super) use highlight::owner;
pub use settings::Look;

use super::bvh::Bvh;
use hexcavate_scene::{
    Bounds, Model, Options,
    plot::{Lens, Plot, Projected, Projection, Segment, Triangle, Turn},
};

#[derive(Default)]
pub struct PlotView {
    /// What is wanted. `projected` catches up when it is next needed, so a drag queues no work.
    lens: Lens,
    projected: Projected,
    /// The turn that the options ask for, which a reset goes back to.
    home: Turn,
    /// The plane that a drag turns, in place of the camera.
    drag: Option<[usize; 2]>,
    /// Per node, counting those below a hidden one.
    hidden: Vec<bool>,
    index: OnceCell<Index>,
    revision: u64,
}

/// The triangles and then the segments of each placement in turn, by where they lie.
pub(super) struct Index {
    /// The number of each placement's first, and of the one after the last.
    starts: Vec<u32>,
    bvh: Bvh,
}

/// A triangle, or a segment or point with its last corner repeated.
#[derive(Clone, Copy)]
struct Part {
    placement: usize,
    face: u32,
    corners: [u32; 3],
    is_triangle: bool,
}

impl PlotView {
    pub fn projected(&self) -> &Projected {
        &self.projected
    }

    pub fn shows_node(&self, node: u32) -> bool {
        !self.hidden[node as usize]
    }

    /// Differs whenever the positions or the hidden nodes may.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// What decides the figure's size. A turn does not.
    pub(super) fn projection(&self) -> (Option<Projection>, Option<[usize; 3]>, bool) {
        (self.lens.projection, self.lens.axes, self.lens.z_up)
    }

    pub fn clear(&mut self) {
        *self = Self { revision: self.revision + 1, ..Self::default() };
    }

    pub fn show(&mut self, model: &Model, options: &Options, hidden: &BTreeSet<u32>) {
        self.clear();
        self.configure(model, options, hidden);
        self.projected = Projected::new(&model.plot, &self.lens);
    }

    pub(super) fn configure(&mut self, model: &Model, options: &Options, hidden: &BTreeSet<u32>) {
        let mut lens = settings::read_lens(options, model.plot.extent.dimension);
        if self.home == lens.turn {
            lens.turn = std::mem::take(&mut self.lens.turn);
        } else {
            self.home = lens.turn.clone();
        }
        self.lens = lens;
        self.drag = settings::axes(options, hexcavate_scene::keys::DRAG);
        let hidden = with_descendants(model, |node| hidden.contains(&(node as u32)));
        self.revision += u64::from(hidden != self.hidden);
        self.hidden = hidden;
    }

    /// Brings the positions up to date, and tells whether they changed.
    pub fn refresh(&mut self, plot: &Plot) -> bool {
        let is_stale = !plot.placements.is_empty() && *self.projected.lens() != self.lens;
        if is_stale {
            self.index.take();
            self.projected = Projected::new(plot, &self.lens);
            self.revision += 1;
        }
        is_stale
    }

    /// Whether a drag is for the plot to take.
    pub(super) fn drag(&mut self, plot: &Plot, degrees: f32) -> bool {
        let dimension = plot.extent.dimension;
        dimension > 3 && self.drag.is_some_and(|it| self.lens.turn.add(it, degrees, dimension))
    }

    /// Takes the items of a link's `cam` that follow the camera's own.
    pub fn set_turn<'a>(&mut self, plot: &Plot, items: impl Iterator<Item = &'a str>) {
        let linked = Turn::parse(items, plot.extent.dimension);
        self.lens.turn = if linked.is_empty() { self.home.clone() } else { linked };
    }

    /// Rounds the turn to what a link can hold, and gives that.
    pub(super) fn settle_turn(&mut self, plot: &Plot) -> Option<&Turn> {
        let turn = Some(&mut self.lens.turn).filter(|turn| !turn.is_empty())?;
        *turn = turn.rounded(plot.extent.dimension);
        Some(turn)
    }

    /// The box to frame, round everything or only what is shown.
    pub(super) fn subject(&self, plot: &Plot, only_shown: bool) -> Option<Bounds> {
        self.projected.subject(plot, |it| !only_shown || self.shows_node(plot.placements[it].node))
    }

    pub(super) fn index(&self, plot: &Plot) -> &Index {
        self.index.get_or_init(|| {
            let mut starts = vec![0];
            for figure in plot.placements.iter().map(|it| plot.figure(it)) {
                let count = figure.triangle_count() + figure.segments.len();
                starts.push(starts[starts.len() - 1] + count as u32);
            }
            let bvh = Bvh::new(starts[starts.len() - 1], |item| {
                let part = Part::numbered(plot, &starts, item);
                let [a, b, c] = self.projected.corners(part.placement, part.corners)?;
                Some(Bounds { min: a.min(b).min(c), max: a.max(b).max(c) })
            });
            Index { starts, bvh }
        })
    }

    /// The parts that may lie in the boxes that `touches` accepts.
    fn search(&self, plot: &Plot, touches: impl Fn(Bounds) -> bool) -> Vec<Part> {
        let Index { starts, bvh } = self.index(plot);
        bvh.search(touches).into_iter().map(|item| Part::numbered(plot, starts, item)).collect()
    }
}

impl Part {
    fn numbered(plot: &Plot, starts: &[u32], item: u32) -> Self {
        let placement = starts.partition_point(|&start| start <= item) - 1;
        let figure = plot.figure(&plot.placements[placement]);
        let index = (item - starts[placement]) as usize;
        let Some(index) = index.checked_sub(figure.triangle_count()) else {
            let Triangle { corners, face, .. } = figure.triangle(index);
            return Self { placement, face, corners, is_triangle: true };
        };
        let Segment { ends: [a, b], face } = figure.segments[index];
        Self { placement, face, corners: [a, b, b], is_triangle: false }
    }
}

/// Per node: whether it or one above it is chosen. A plot's nodes follow their parents.
fn with_descendants(model: &Model, is_chosen: impl Fn(usize) -> bool) -> Vec<bool> {
    let mut chosen = Vec::with_capacity(model.nodes.len());
    for (index, node) in model.nodes.iter().enumerate() {
        let inherits = node.parent.is_some_and(|parent| chosen.get(parent as usize) == Some(&true));
        chosen.push(inherits || is_chosen(index));
    }
    chosen
}
