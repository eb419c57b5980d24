//! The directory of chunks that DZS and DZR files share.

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
