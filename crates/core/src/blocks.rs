//! Sources whose bytes come in blocks that are costly to get, such as compressed chunks.

use std::cell::RefCell;

use crate::source::check_range;
use crate::{Result, Source, Span};

/// Bytes cut into blocks of one size (the last may be shorter), each decoded on its own.
pub(crate) trait Blocks {
    fn size(&self) -> u64;
    fn block_size(&self) -> u64;
    /// Fills `block`, which has exactly the length of block `index`.
    fn decode(&self, index: u64, block: &mut [u8]) -> Result<()>;
}

/// Reads [`Blocks`] at any offset, keeping the blocks that were used last.
pub(crate) struct BlockSource<B> {
    blocks: B,
    /// Most recently used last.
    recent: RefCell<Vec<(u64, Vec<u8>)>>,
}

impl<B: Blocks> BlockSource<B> {
    const KEPT_BYTES: u64 = 1 << 20;

    pub(crate) fn new(blocks: B) -> Self {
        Self { blocks, recent: RefCell::default() }
    }

    fn copy_part(&self, index: u64, len: usize, skip: usize, part: &mut [u8]) -> Result<()> {
        let mut recent = self.recent.borrow_mut();
        let block = match recent.iter().position(|(kept, _)| *kept == index) {
            Some(place) => recent.remove(place).1,
            None => {
                let mut block = vec![0; len];
                self.blocks.decode(index, &mut block)?;
                block
            }
        };
        part.copy_from_slice(&block[skip..skip + part.len()]);
        if recent.len() as u64 >= (Self::KEPT_BYTES / self.blocks.block_size()).max(2) {
            recent.remove(0);
        }
        recent.push((index, block));
        Ok(())
    }
}

impl<B: Blocks> Source for BlockSource<B> {
    fn size(&self) -> u64 {
        self.blocks.size()
    }

    fn read_at(&self, mut offset: u64, mut buffer: &mut [u8]) -> Result<()> {
        check_range(self, Span::new(offset, buffer.len() as u64))?;
        let block_size = self.blocks.block_size();
        while !buffer.is_empty() {
            let (index, skip) = (offset / block_size, (offset % block_size) as usize);
            let len = block_size.min(self.size() - index * block_size) as usize;
            let (part, rest) = buffer.split_at_mut(buffer.len().min(len - skip));
            if part.len() == len {
                self.blocks.decode(index, part)?;
            } else {
                self.copy_part(index, len, skip, part)?;
            }
            offset += part.len() as u64;
            buffer = rest;
        }
        Ok(())
    }
}
