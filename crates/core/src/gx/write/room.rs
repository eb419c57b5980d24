//! A BTI file, or one block of a J3D file, whose parts are changing length.

use std::ops::Range;

use crate::span::write::Editor;
use crate::{ByteOrder, Result};

/// The hardware reads images, palettes and commands only from multiples of this.
pub(crate) const ALIGNMENT: usize = 32;

pub(crate) struct Room {
    pub(crate) file: Editor,
    pub(crate) extent: Range<usize>,
    pub(crate) is_block: bool,
}

impl Room {
    pub(crate) fn of_file(bytes: &[u8]) -> Self {
        Self { is_block: false, ..Self::of_block(bytes.to_vec(), 0..bytes.len()) }
    }

    pub(crate) fn of_block(bytes: Vec<u8>, extent: Range<usize>) -> Self {
        Self { file: Editor::new(bytes, ByteOrder::Big), extent, is_block: true }
    }

    /// Whether `part` may change length.
    pub(crate) fn can_splice(&self, part: &Range<usize>) -> bool {
        let is_inside = self.extent.start + 8 <= part.start && part.end <= self.extent.end;
        is_inside && self.file.is_one_part(part)
    }

    /// Also brings the sizes of the block and of the file up to date.
    pub(crate) fn splice(&mut self, part: Range<usize>, new: &[u8]) -> Result<()> {
        let growth = new.len().wrapping_sub(part.len());
        self.file.splice(part, new)?;
        self.extent.end = self.extent.end.wrapping_add(growth);
        if self.is_block && growth != 0 {
            self.file.set_word(self.extent.start + 4, self.extent.len() as u32);
            self.file.set_word(8, self.file.bytes.len() as u32);
        }
        Ok(())
    }

    /// Stores `new`, aligned, and says where. That is in the place of `old`, which nothing else
    /// may be using, or else at the end.
    pub(crate) fn store(&mut self, old: Option<Range<usize>>, new: &[u8]) -> Result<usize> {
        let end = self.extent.end;
        let old = old.map(|old| old.start..old.end.next_multiple_of(ALIGNMENT).min(end));
        let old = old.filter(|it| !it.is_empty() && it.start % ALIGNMENT == 0);
        let part = old.filter(|it| self.can_splice(it)).unwrap_or(end..end);
        if part.is_empty() && new.is_empty() {
            return Ok(end);
        } else if !self.can_splice(&part) {
            bail!(malformed, self.extent.start as u64, "the block's tables run past its end");
        }
        let mut padded = vec![0; part.start.next_multiple_of(ALIGNMENT) - part.start];
        let start = part.start + padded.len();
        padded.extend(new);
        // The blocks that follow stay as well aligned as they were.
        let rest = if part.end == self.file.bytes.len() { 0 } else { part.end % ALIGNMENT };
        padded.resize((start + new.len()).next_multiple_of(ALIGNMENT) + rest - part.start, 0);
        self.splice(part, &padded).map(|()| start)
    }
}
