//! Sources whose bytes come in blocks that are costly to get, such as compressed chunks.

use std::cell::RefCell;
use std::hash::Hash;
use std::num::NonZero;

use lru::LruCache;

use crate::source::from_fn;
use crate::{Result, Source};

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

/// `size` bytes in blocks of one size, of which the last may be shorter. `decode` is given a
/// block's index, and fills a buffer of exactly its length.
pub(crate) fn source(
    size: u64,
    block_size: u64,
    decode: impl Fn(u64, &mut [u8]) -> Result<()>,
) -> impl Source {
    let recent = Recent::new(1 << 20, block_size);
    from_fn(size, move |mut offset, mut buffer| {
        while !buffer.is_empty() {
            let (index, skip) = (offset / block_size, (offset % block_size) as usize);
            let len = block_size.min(size - index * block_size) as usize;
            let (part, rest) = buffer.split_at_mut(buffer.len().min(len - skip));
            if part.len() == len {
                decode(index, part)?;
            } else {
                recent.copy(index, skip, part, || {
                    let mut block = vec![0; len];
                    decode(index, &mut block).map(|()| block)
                })?;
            }
            offset += part.len() as u64;
            buffer = rest;
        }
        Ok(())
    })
}
