//! The directory of chunks that DZS and DZR files share.

use glam::Vec3;

use super::records::floats;
use crate::gc::word;

#[derive(Clone, Default)]
pub struct Chunks {
    /// Each tag's records.
    tagged: Vec<(String, Vec<Vec<u8>>)>,
    /// RTBL: for each room number, its flags and its list.
    pub(super) room_lists: Vec<(u8, Vec<u8>)>,
}

impl Chunks {
    /// Adds a record to the chunk with this tag.
    pub fn add(&mut self, tag: &str, record: impl Into<Vec<u8>>) {
        match self.tagged.iter_mut().find(|chunk| chunk.0 == tag) {
            Some((_, records)) => records.push(record.into()),
            None => self.tagged.push((tag.into(), vec![record.into()])),
        }
    }

    fn count(&self, tag: &str) -> usize {
        self.tagged.iter().find(|chunk| chunk.0 == tag).map_or(0, |chunk| chunk.1.len())
    }

    /// Adds a route to `RPAT` and its points to `RPPN`, and returns its number.
    pub fn add_path(&mut self, points: &[Vec3], is_closed: bool, next: Option<u16>) -> u8 {
        let (number, first) = (self.count("RPAT"), self.count("RPPN"));
        let counts = [points.len() as u16, next.unwrap_or(u16::MAX)].map(u16::to_be_bytes);
        let flags = [0xff, is_closed.into(), 0xff, 0xff];
        self.add("RPAT", [counts.as_flattened(), &flags, &word(16 * first)].concat());
        for point in points {
            self.add("RPPN", [vec![0xff; 4], floats(point.as_ref())].concat());
        }
        number as u8
    }

    /// Adds a camera to `RCAM` and its point to `RARO`, and returns its number.
    pub fn add_camera(&mut self, kind: &str, position: Vec3, rotation: [i16; 3]) -> u8 {
        let (number, point) = (self.count("RCAM"), self.count("RARO") as u8);
        self.add("RCAM", [format!("{kind:\0<16}").as_bytes(), &[point], &[0xff; 7]].concat());
        let angles = rotation.map(i16::to_be_bytes);
        self.add("RARO", [&floats(position.as_ref()), angles.as_flattened(), &[0xff; 2]].concat());
        number as u8
    }

    /// Adds a sound to `tag`, which is `SOND` or a layer's, such as `SON2`.
    pub fn add_sound(&mut self, tag: &str, name: &str, position: Vec3) {
        let name = format!("{name:\0<8}").into_bytes();
        self.add(tag, [name, floats(position.as_ref()), vec![0xff; 8]].concat());
    }

    pub(super) fn joined(mut self, other: &Self) -> Self {
        self.tagged.extend(other.tagged.iter().cloned());
        self
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let count = self.tagged.len() + usize::from(!self.room_lists.is_empty());
        let (mut directory, mut body, start) = (word(count).to_vec(), Vec::new(), 4 + 12 * count);
        for (tag, records) in &self.tagged {
            directory
                .extend([tag.as_bytes(), &word(records.len()), &word(start + body.len())].concat());
            body.extend(records.concat());
            body.resize(body.len().next_multiple_of(4), 0xff);
        }
        let rooms = self.room_lists.len();
        if rooms > 0 {
            let table = start + body.len();
            directory.extend([*b"RTBL", word(rooms), word(table)].concat());
            body.extend((0..rooms).flat_map(|room| word(table + 4 * rooms + 8 * room)));
            let mut list_at = table + 12 * rooms;
            for (flags, list) in &self.room_lists {
                body.extend([[list.len() as u8, 0, *flags, 0], word(list_at)].concat());
                list_at += list.len();
            }
            body.extend(self.room_lists.iter().flat_map(|(_, list)| list));
        }
        directory.extend(body);
        directory.resize(directory.len().next_multiple_of(32), 0xff);
        directory
    }
}
