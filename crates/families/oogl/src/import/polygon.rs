//! Cuts polygons, which may be concave and lie in any number of dimensions, into triangles.

use glam::DVec2;

use hexcavate_scene::plot::{Figure, MAX_DIMENSION, Segment, Triangle};

/// A polygon that crosses itself can take the cube of its corners to cut.
pub(super) const MOST_CUT: usize = 10_000;

#[derive(Default)]
pub(super) struct Cutter {
    /// Whether a concave polygon had too many corners, and became a fan.
    pub has_given_up: bool,
    earcut: earcut::Earcut<f64>,
    flat: Vec<DVec2>,
    cuts: Vec<u32>,
}

impl Cutter {
    /// One corner makes a point, and two a line.
    pub fn add(&mut self, figure: &mut Figure, face: u32, corners: &[u32]) {
        let count = corners.len() as u32;
        if count < 3 {
            let ends = [corners[0], corners[corners.len() - 1]];
            return figure.segments.push(Segment { ends, face });
        }
        self.cuts.clear();
        if count > 3 && self.flatten(figure, corners) && !self.is_convex() {
            if corners.len() > MOST_CUT {
                self.has_given_up = true;
            } else {
                self.earcut.earcut(self.flat.iter().map(DVec2::to_array), &[], &mut self.cuts);
            }
        }
        if self.cuts.is_empty() {
            self.cuts.extend((1..count - 1).flat_map(|n| [0, n, n + 1]));
        }
        let first = figure.triangles.len();
        for cut in self.cuts.as_chunks_mut::<3>().0 {
            // In ascending order, the corners turn the way that the polygon does.
            cut.sort_unstable();
            let is_side = |n: usize| u32::from((cut[n] + 1) % count == cut[(n + 1) % 3]) << n;
            let sides = is_side(0) | is_side(1) | is_side(2);
            let corners = cut.map(|n| corners[n as usize]);
            figure.triangles.push(Triangle { corners, face, sides });
        }
        if figure.triangles.len() - first < corners.len() - 2 {
            self.restore_sides(figure, face, corners);
        }
    }

    /// Cutting skips corners that lie in line. Triangles with no area keep their sides.
    fn restore_sides(&self, figure: &mut Figure, face: u32, corners: &[u32]) {
        let count = corners.len();
        let mut is_kept = vec![false; count];
        for cut in self.cuts.as_chunks::<3>().0 {
            for n in 0..3 {
                is_kept[cut[n] as usize] |= (cut[n] + 1) % count as u32 == cut[(n + 1) % 3];
            }
        }
        figure.triangles.extend((0..count).filter(|&n| !is_kept[n]).map(|n| {
            let (from, to) = (corners[n], corners[(n + 1) % count]);
            Triangle { corners: [from, to, to], face, sides: 1 }
        }));
    }

    /// Lays the polygon on the coordinate plane where it is largest, unless it has no area.
    fn flatten(&mut self, figure: &Figure, corners: &[u32]) -> bool {
        let numbers = |&corner: &u32| figure.numbers(corner as usize);
        let divides = figure.dimension == 4
            && !figure.is_euclidean
            && corners.iter().all(|corner| numbers(corner)[3] > 0.0);
        let on = |[a, b]: [usize; 2], corner| {
            let numbers = numbers(corner);
            DVec2::new(numbers[a].into(), numbers[b].into())
                / if divides { numbers[3].into() } else { 1.0 }
        };
        let area = |plane| -> f64 {
            let origin = on(plane, &corners[0]);
            let sides = corners.windows(2);
            sides.map(|it| (on(plane, &it[0]) - origin).perp_dot(on(plane, &it[1]) - origin)).sum()
        };
        let axes = if divides { 3 } else { figure.dimension.min(MAX_DIMENSION) };
        let planes = (0..axes).flat_map(|a| (a + 1..axes).map(move |b| [a, b]));
        let largest = planes.map(|it| (area(it).abs(), it)).max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, plane)) = largest.filter(|it| it.0.is_normal()) else { return false };
        self.flat.clear();
        self.flat.extend(corners.iter().map(|corner| on(plane, corner)));
        true
    }

    /// Whether it turns the same way at every corner.
    fn is_convex(&self) -> bool {
        let at = |n: usize| self.flat[n % self.flat.len()];
        let sides = (0..=self.flat.len()).map(|n| at(n + 1) - at(n));
        // A corner that is given twice must not hide the turn that is made there.
        let sides = sides.filter(|&side| side != DVec2::ZERO);
        let nexts = sides.clone().skip(1).chain(sides.clone());
        let turns = sides.zip(nexts).map(|(side, next)| side.perp_dot(next));
        turns.clone().all(|turn| turn >= 0.0) || turns.clone().all(|turn| turn <= 0.0)
    }
}
