//! Finds the old vector that a new one is, but for what rounding did to it on its way.

use foldhash::HashMap;

/// Further vectors in one cell are so alike that the first stand for them.
const MOST_IN_CELL: usize = 16;

pub(super) struct Snap {
    cell: f32,
    /// Each as it is looked for, and as it is stored.
    cells: HashMap<[i32; 3], Vec<[[f32; 3]; 2]>>,
}

impl Snap {
    /// `reach` is the greatest tolerance that will be asked for.
    pub(super) fn new(reach: f32, known: impl Iterator<Item = [[f32; 3]; 2]>) -> Self {
        let (cell, mut cells) = (2.0 * reach, HashMap::<_, Vec<_>>::default());
        for pair in known {
            let own = cells.entry(pair[0].map(|it| (it / cell).floor() as i32)).or_default();
            if own.len() < MOST_IN_CELL && !own.contains(&pair) {
                own.push(pair);
            }
        }
        Self { cell, cells }
    }

    pub(super) fn nearest(&self, new: [f32; 3], tolerance: f32) -> [f32; 3] {
        let first = new.map(|it| (it / self.cell - 0.5).floor() as i32);
        let cell = |corner: i32| [0, 1, 2].map(|axis| first[axis].wrapping_add(corner >> axis & 1));
        let mut best = (tolerance, new);
        for [own, stored] in (0..8).filter_map(|corner| self.cells.get(&cell(corner))).flatten() {
            let distance = (0..3).map(|axis| (own[axis] - new[axis]).abs()).fold(0.0, f32::max);
            if distance < best.0 {
                best = (distance, *stored);
            }
        }
        best.1
    }
}
