//! Sources whose bytes come in blocks that are costly to get, such as compressed chunks.

use std::cell::RefCell;
use std::hash::Hash;
use std::num::NonZero;

use lru::LruCache;

use crate::source::check_range;
use crate::{Result, Source, Span};

/// Bytes cut into blocks of one size (the last may be shorter), each decoded on its own.
pub(crate) trait Blocks {
    fn size(&self) -> u64;
    fn block_size(&self) -> u64;
    /// Fills `block`, which has exactly the length of block `index`.
    fn decode(&self, index: u64, block: &mut [u8]) -> Result<()>;
}

/// The decoded blocks that were used last.
pub(crate) struct Recent<Key>(RefCell<LruCache<Key, Vec<u8>>>);

impl<Key: Eq + Hash> Recent<Key> {
    /// Keeps about `bytes`, and at least two blocks.
    pub(crate) fn new(bytes: u64, block_size: u64) -> Self {
        let most = NonZero::<usize>::MIN.saturating_add((bytes / block_size).max(2) as usize - 1);
        Self(RefCell::new(LruCache::sparse(most)))
    }

    /// Fills `part` from `skip` bytes into a block, which `decode` gives unless it is kept.
    pub(crate) fn copy(
        &self,
        key: Key,
        skip: usize,
        part: &mut [u8],
        decode: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<()> {
        part.copy_from_slice(
            &self.0.borrow_mut().try_get_or_insert(key, decode)?[skip..][..part.len()],
        );
        Ok(())
    }
}

/// Reads [`Blocks`] at any offset.
pub(crate) struct BlockSource<B> {
    blocks: B,
    recent: Recent<u64>,
}

impl<B: Blocks> BlockSource<B> {
    pub(crate) fn new(blocks: B) -> Self {
        Self { recent: Recent::new(1 << 20, blocks.block_size()), blocks }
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
                self.recent.copy(index, skip, part, || {
                    let mut block = vec![0; len];
                    self.blocks.decode(index, &mut block).map(|()| block)
                })?;
            }
            offset += part.len() as u64;
            buffer = rest;
        }
        Ok(())
    }
}
