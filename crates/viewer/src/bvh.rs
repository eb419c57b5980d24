//! A tree of boxes, to find the few items of very many that a ray or a point can touch.

use hexcavate_core::SortOnKey;
use hexcavate_scene::Bounds;

const ITEMS_PER_LEAF: usize = 8;

/// Items are sorted along a space-filling curve and then paired off, so the tree needs no links.
#[derive(Default)]
pub(super) struct Bvh {
    items: Vec<u32>,
    /// Leaves first. Box `n` of a level holds boxes `2n` and `2n + 1` of the one before.
    levels: Vec<Vec<Bounds>>,
}

impl Bvh {
    /// An item with no bounds is left out.
    pub fn new(count: u32, bounds: impl Fn(u32) -> Option<Bounds>) -> Self {
        let whole = (0..count).filter_map(&bounds).fold(Bounds::EMPTY, Bounds::union);
        let cells = 1023.0 / (whole.max - whole.min).max_element();
        let mut keys: Vec<u64> = Vec::with_capacity(count as usize);
        keys.extend((0..count).filter_map(|item| {
            let cell = ((bounds(item)?.center() - whole.min) * cells).as_uvec3();
            let code = spread(cell.x) | spread(cell.y) << 1 | spread(cell.z) << 2;
            Some(u64::from(code) << 32 | u64::from(item))
        }));
        keys.sort_unstable();
        let items: Vec<u32> = keys.into_iter().map(|key| key as u32).collect();

        let leaf = |items: &[u32]| {
            items.iter().filter_map(|&it| bounds(it)).fold(Bounds::EMPTY, Bounds::union)
        };
        let mut levels: Vec<Vec<_>> = vec![items.chunks(ITEMS_PER_LEAF).map(leaf).collect()];
        while let Some(level) = levels.last().filter(|level| level.len() > 1) {
            levels.push(level.chunks(2).map(|pair| pair[0].union(pair[pair.len() - 1])).collect());
        }
        Self { items, levels }
    }

    /// In ascending order, the items of each leaf that `touches` accepts with all the boxes above.
    pub fn search(&self, touches: impl Fn(Bounds) -> bool) -> Vec<u32> {
        let mut open = vec![0];
        for (depth, level) in self.levels.iter().enumerate().rev() {
            open.retain(|&index| level.get(index).is_some_and(|&bounds| touches(bounds)));
            let width = if depth == 0 { ITEMS_PER_LEAF } else { 2 };
            open = open.into_iter().flat_map(|index| index * width..(index + 1) * width).collect();
        }
        let mut found: Vec<u32> =
            open.iter().filter_map(|&it| self.items.get(it).copied()).collect();
        found.sort_on_key(|&it| it);
        found
    }
}

/// Moves each of the low ten bits to three times its place.
fn spread(bits: u32) -> u32 {
    let steps = [(16, 0x0300_00ff), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)];
    steps.iter().fold(bits & 0x3ff, |bits, (shift, mask)| (bits | bits << shift) & mask)
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use hexcavate_scene::Ray;

    use super::*;

    #[test]
    fn a_ray_finds_every_box_that_it_meets_and_few_others() {
        let mut random = fastrand::Rng::with_seed(4);
        let mut point = || Vec3::new(random.f32(), random.f32(), random.f32());
        let boxes: Vec<_> = (0..20_001).map(|_| point()).collect();
        let boxes: Vec<_> = boxes.iter().map(|&min| Bounds { min, max: min + 0.01 }).collect();
        let tree = Bvh::new(20_001, |item| Some(boxes[item as usize]));
        for target in (0..20_001).step_by(1000) {
            let origin = point() - 2.0;
            let ray = Ray { origin, direction: boxes[target].center() - origin };
            let found = tree.search(|bounds| ray.nears(bounds, 0.0));
            assert!(found.contains(&(target as u32)));
            let mut met = (0..).zip(&boxes).filter(|it| ray.nears(*it.1, 0.0));
            assert!(met.all(|(item, _)| found.contains(&item)));
            assert!(found.len() < 1000, "{}", found.len());
        }
        assert!(Bvh::new(3, |_| None).search(|_| true).is_empty());
    }
}
