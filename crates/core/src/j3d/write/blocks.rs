//! Where a file's blocks are, and the offsets in each that must follow a change of length.

use std::ops::Range;

use crate::gx::write::{ALIGNMENT, Room};
use crate::span::write::bytes_at;

const FILE_HEADER_SIZE: usize = 0x20;
pub(super) const FILLER: &[u8] = b"This is padding data to alignment.";

#[derive(Clone)]
pub(super) struct Block {
    pub(super) tag: [u8; 4],
    pub(super) extent: Range<usize>,
}

pub(super) fn half(bytes: &[u8], at: usize) -> Option<usize> {
    bytes_at(bytes, at).map(|pair| u16::from_be_bytes(pair).into())
}

pub(super) fn word(bytes: &[u8], at: usize) -> Option<u32> {
    bytes_at(bytes, at).map(u32::from_be_bytes)
}

/// Each is cut to the file, as the reader cuts it.
pub(super) fn all(file: &[u8]) -> Vec<Block> {
    let count = word(file, 0x0c).filter(|_| file.starts_with(b"J3D")).unwrap_or(0).min(64);
    let mut start = FILE_HEADER_SIZE;
    let next = |_| {
        let (tag, size) = (bytes_at(file, start)?, word(file, start + 4)? as usize);
        let end = if size < 8 { usize::MAX } else { start.saturating_add(size) }.min(file.len());
        Some(Block { tag, extent: std::mem::replace(&mut start, end)..end })
    };
    (0..count).map_while(next).collect()
}

pub(super) fn find(file: &[u8], tag: &[u8; 4]) -> Option<Block> {
    all(file).into_iter().find(|block| block.tag == *tag)
}

impl Block {
    /// The part of its header that holds offsets, and which of those lead to name tables.
    pub(super) fn layout(&self) -> (Range<usize>, &'static [usize]) {
        match &self.tag {
            b"JNT1" => (0x0c..0x18, &[0x14]),
            b"SHP1" => (0x0c..0x2c, &[0x14]),
            b"MAT2" => (0x0c..0x78, &[0x14]),
            b"MAT3" => (0x0c..0x84, &[0x14]),
            b"MDL3" => (0x0c..0x24, &[0x20]),
            b"TEX1" => (0x0c..0x14, &[0x10]),
            b"TTK1" => (0x14..0x5c, &[0x1c]),
            b"TRK1" => (0x20..0x58, &[0x30, 0x34]),
            b"PAK1" => (0x18..0x34, &[0x20]),
            b"TPT1" => (0x10..0x20, &[0x1c]),
            b"CLS1" => (0x14..0x30, &[0x28, 0x2c]),
            _ => (0..0, &[]),
        }
    }

    /// Where the offset at `field` of its header leads.
    pub(super) fn table(&self, file: &[u8], field: usize) -> Option<usize> {
        let offset = word(file, self.extent.start + field).filter(|&offset| offset > 0)?;
        self.extent.start.checked_add(offset as usize).filter(|&start| start <= file.len())
    }

    pub(super) fn count(&self, file: &[u8]) -> usize {
        half(file, self.extent.start + 8).unwrap_or(0)
    }

    /// With the offsets of its header tracked.
    pub(super) fn room(&self, file: Vec<u8>) -> Room {
        let (mut room, start) = (Room::of_block(file, self.extent.clone()), self.extent.start);
        for field in self.layout().0.step_by(4) {
            // Those eight bytes are counts.
            if self.tag != *b"TTK1" || !(0x34..0x3c).contains(&field) {
                room.file.track(start + field, start);
            }
        }
        room
    }

    /// With the offsets in its records tracked too. Those of a CLS1 are not known.
    pub(super) fn whole_room(&self, file: Vec<u8>) -> Room {
        let (records, count) = (self.table(&file, 0x0c), self.count(&file));
        let mut room = self.room(file);
        let stride = match &self.tag {
            b"TEX1" => 0x20,
            b"MDL3" => 8,
            _ => return room,
        };
        for record in records.into_iter().flat_map(|at| (at..).step_by(stride).take(count)) {
            if self.tag == *b"MDL3" {
                room.file.track(record, record);
                continue;
            }
            room.file.track(record + 0x1c, record);
            // With no palette, that offset is only left over.
            if matches!(room.file.bytes.get(record), Some(8..=10)) {
                room.file.track(record + 0x0c, record);
            }
        }
        room
    }
}

/// A block that is made afresh, a table at a time.
pub(super) struct NewBlock(pub(super) Vec<u8>);

impl NewBlock {
    /// Its header has `count`, and then zeros up to `header_size`.
    pub(super) fn new(tag: &[u8; 4], count: usize, header_size: usize) -> Self {
        let mut bytes = [&tag[..], &[0; 4], &(count as u16).to_be_bytes(), &[0xff; 2]].concat();
        bytes.resize(header_size, 0);
        Self(bytes)
    }

    pub(super) fn set(&mut self, at: usize, new: &[u8]) {
        self.0[at..at + new.len()].copy_from_slice(new);
    }

    pub(super) fn align(&mut self, alignment: usize) -> usize {
        self.0.extend(&FILLER[..self.0.len().next_multiple_of(alignment) - self.0.len()]);
        self.0.len()
    }

    /// Adds a table, which the offset at `field` is to lead to.
    pub(super) fn table(&mut self, field: usize, alignment: usize, bytes: &[u8]) {
        let start = self.align(alignment) as u32;
        self.set(field, &start.to_be_bytes());
        self.0.extend(bytes);
    }

    pub(super) fn finish(mut self) -> Vec<u8> {
        let size = self.align(ALIGNMENT) as u32;
        self.set(4, &size.to_be_bytes());
        self.0
    }
}

pub(super) fn halves(values: impl IntoIterator<Item = u16>) -> Vec<u8> {
    values.into_iter().flat_map(u16::to_be_bytes).collect()
}

pub(super) fn words(values: impl IntoIterator<Item = u32>) -> Vec<u8> {
    values.into_iter().flat_map(u32::to_be_bytes).collect()
}

pub(super) fn floats<'a>(values: impl IntoIterator<Item = &'a f32>) -> Vec<u8> {
    values.into_iter().flat_map(|value| value.to_be_bytes()).collect()
}

/// `file` with each of `new` in the place of the block of its tag, or where that belongs.
pub(super) fn replaced(file: &[u8], mut new: Vec<Vec<u8>>) -> Vec<u8> {
    let (mut out, mut count) = (file[..FILE_HEADER_SIZE].to_vec(), 0);
    let mut push = |block: &[u8]| {
        let start = out.len();
        out.extend(block);
        out.resize(out.len().next_multiple_of(ALIGNMENT), 0);
        let size = (out.len() - start) as u32;
        out[start + 4..start + 8].copy_from_slice(&size.to_be_bytes());
        count += 1;
    };
    for block in all(file) {
        let tags = if block.tag == *b"DRW1" { &[*b"EVP1", block.tag][..] } else { &[block.tag] };
        let own = tags
            .iter()
            .filter_map(|tag| Some(new.remove(new.iter().position(|it| it.starts_with(tag))?)));
        let own: Vec<_> = own.collect();
        own.iter().for_each(|it| push(it));
        if !own.iter().any(|it| it.starts_with(&block.tag)) {
            push(&file[block.extent]);
        }
    }
    new.iter().for_each(|it| push(it));
    let totals = words([out.len() as u32, count]);
    out[8..16].copy_from_slice(&totals);
    out
}
