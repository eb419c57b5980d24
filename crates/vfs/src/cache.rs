//! A read from a browser's file costs about a millisecond however small it is, so small reads
//! are served from blocks. All files of a tree share one budget.

use std::cell::{Cell, RefCell};
use std::num::NonZero;
use std::rc::Rc;

use hexcavate_core::{Result, Source, Span};
use lru::LruCache;

/// Small, so that a look into one member of an archive drags in little of its neighbours.
const BLOCK_SIZE: u64 = 16 << 10;
/// Longer reads go straight to the file.
const LONGEST_KEPT: u64 = 128 << 10;
/// 32 MiB in all.
const BLOCKS_KEPT: NonZero<usize> = NonZero::new(2048).unwrap();
/// Reads that have followed each other for this long are unlikely to come back.
const STREAK: u64 = 1 << 20;
/// The padding that may lie between two reads of a streak.
const GAP: u64 = 32;

/// A file's id and a block's index.
type Key = (u64, u64);

pub(crate) struct BlockCache {
    blocks: RefCell<LruCache<Key, Rc<[u8]>>>,
    files_opened: Cell<u64>,
}

impl Default for BlockCache {
    fn default() -> Self {
        Self { blocks: RefCell::new(LruCache::sparse(BLOCKS_KEPT)), files_opened: Cell::new(0) }
    }
}

impl BlockCache {
    pub(crate) fn wrap(self: &Rc<Self>, source: Rc<dyn Source>) -> Rc<dyn Source> {
        if source.as_bytes().is_some() {
            return source;
        }
        let id = self.files_opened.replace(self.files_opened.get() + 1);
        Rc::new(Cached { cache: self.clone(), id, source, streak: Cell::default() })
    }
}

struct Cached {
    cache: Rc<BlockCache>,
    id: u64,
    source: Rc<dyn Source>,
    /// What the latest reads have covered, one after another.
    streak: Cell<Span>,
}

impl Cached {
    /// Unpacking a whole image would otherwise fill the cache of every thread.
    fn is_streaming(&self, wanted: Span) -> bool {
        let before = self.streak.get();
        let follows = Span::new(before.end(), GAP).contains(wanted.start);
        self.streak.set(if follows { Span::between(before.start, wanted.end()) } else { wanted });
        follows && before.len >= STREAK && wanted.len >= BLOCK_SIZE
    }

    /// If the block must be fetched, all up to offset `end` come with it in one read.
    fn block(&self, index: u64, end: u64) -> Result<Rc<[u8]>> {
        if let Some(block) = self.cache.blocks.borrow_mut().get(&(self.id, index)) {
            return Ok(block.clone());
        }
        let span = Span::between(index * BLOCK_SIZE, end.next_multiple_of(BLOCK_SIZE));
        let bytes = self.source.read(span)?;
        let blocks: Vec<Rc<[u8]>> = bytes.chunks(BLOCK_SIZE as usize).map(Rc::from).collect();
        for (index, block) in (index..).zip(&blocks) {
            self.cache.blocks.borrow_mut().put((self.id, index), block.clone());
        }
        Ok(blocks[0].clone())
    }
}

impl Source for Cached {
    fn size(&self) -> u64 {
        self.source.size()
    }

    fn read_at(&self, mut offset: u64, mut buffer: &mut [u8]) -> Result<()> {
        let wanted = Span::new(offset, buffer.len() as u64);
        if self.is_streaming(wanted) || wanted.len > LONGEST_KEPT || wanted.end() > self.size() {
            return self.source.read_at(offset, buffer);
        }
        while !buffer.is_empty() {
            let block = self.block(offset / BLOCK_SIZE, wanted.end())?;
            let ahead = &block[(offset % BLOCK_SIZE) as usize..];
            let (part, rest) = buffer.split_at_mut(buffer.len().min(ahead.len()));
            part.copy_from_slice(&ahead[..part.len()]);
            offset += part.len() as u64;
            buffer = rest;
        }
        Ok(())
    }
}
