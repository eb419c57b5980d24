//! What the game's maps know of a room, and the small tables beside `stage.dzs`.

use glam::Vec3;

use super::Chunks;
use super::records::floats;
use crate::gc::word;

/// A `room<n>.dzs`.
#[derive(Clone, Copy, Default)]
pub struct Summary<'a> {
    /// The corners of a convex floor, along x and z. With none, there is no map.
    pub outline: &'a [[f32; 2]],
    pub chests: &'a [Vec3],
}

impl Summary<'_> {
    pub fn to_bytes(self) -> Vec<u8> {
        let along = |axis: usize| self.outline.iter().map(move |point| point[axis]);
        let [least, most] = [f32::min, f32::max]
            .map(|pick| [0, 1].map(|axis| along(axis).reduce(pick).unwrap_or_default()));
        let mut chunks = Chunks::default();
        chunks.add("FILI", [floats(&least), floats(&most), vec![0; 14], vec![0xff; 2]].concat());
        for (number, chest) in (0..).zip(self.chests) {
            let place = floats(chest.as_ref());
            chunks.add(
                "TRES",
                [&[number, 0xff, 0xff, 0xff], &place[..], &[0xff, 0, 0xff, 0]].concat(),
            );
        }
        if !self.outline.is_empty() {
            chunks.add("MPAT", self.map());
        }
        chunks.to_bytes()
    }

    /// One floor with one group: a line round the outline, and a strip that fills it.
    fn map(self) -> Vec<u8> {
        let count = u8::try_from(self.outline.len() + 1).expect("a strip has 255 points") - 1;
        let line = (0..count).chain([0]);
        let strip = (0..count).map(|n| if n % 2 == 0 { n / 2 } else { count - 1 - n / 2 });
        let group = 20 + 8 * usize::from(count);
        let head = [[1, 0xff, 0, count], word(12), word(20), [0, 1, 0xff, 0xff], word(group)];
        let tables = [
            [[0xff, 1, 1, 0], [1, 0xff, 0xff, 0xff], word(group + 20), word(0), word(group + 28)]
                .concat(),
            [[6, 2, count + 1, 0xff], word(group + 36)].concat(),
            [[0, count, 0xff, 0xff], word(group + 38 + 2 * usize::from(count))].concat(),
        ];
        let indices = line.chain(strip).flat_map(|index| [0, index]).collect();
        [head.concat(), floats(self.outline.as_flattened()), tables.concat(), indices].concat()
    }
}

/// One of each kind, by name.
pub fn small_tables() -> [(&'static str, Vec<u8>); 4] {
    let padded = |mut bytes: Vec<u8>| {
        bytes.resize(bytes.len().next_multiple_of(32), 0xff);
        bytes
    };
    [
        ("name.bin", padded(b"\x02Gate\0\0\0\0\0\0Lantern\0\0\0".into())),
        ("bank.bin", padded([&[1, 3, 14, 1, 0][..], &[0xff; 30]].concat())),
        ("pol_sound.dat", (0..128).collect()),
        ("colordata_tbl.dat", [200, 190, 170, 90, 80, 70, 128, 30].repeat(100)),
    ]
}
