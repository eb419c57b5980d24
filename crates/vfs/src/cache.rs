//! A read from a browser's file costs about a millisecond however small it is, so small reads
//! are served from blocks. All files of a tree share one budget.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use hexcavate_core::{Result, Source, Span};

const BLOCK_SIZE: u64 = 64 << 10;
/// Two generations of this many blocks are kept: 32 MiB in all.
const GENERATION: usize = 256;

type Blocks = HashMap<(u64, u64), Rc<[u8]>>;

/// When the young generation fills, the old one is dropped. A block that is used moves up.
#[derive(Default)]
pub(crate) struct BlockCache {
    young: RefCell<Blocks>,
    old: RefCell<Blocks>,
    files_opened: Cell<u64>,
}

impl BlockCache {
    pub(crate) fn wrap(self: &Rc<Self>, source: Rc<dyn Source>) -> Rc<dyn Source> {
        if source.as_bytes().is_some() {
            return source;
        }
        let id = self.files_opened.replace(self.files_opened.get() + 1);
        Rc::new(Cached { cache: self.clone(), id, source })
    }

    fn block(&self, file: &Cached, index: u64) -> Result<Rc<[u8]>> {
        let key = (file.id, index);
        if let Some(block) = self.young.borrow().get(&key) {
            return Ok(block.clone());
        }
        let kept = self.old.borrow_mut().remove(&key);
        let block = match kept {
            Some(block) => block,
            None => file.source.read(Span::new(index * BLOCK_SIZE, BLOCK_SIZE))?.into(),
        };
        if self.young.borrow().len() >= GENERATION {
            self.old.replace(self.young.take());
        }
        self.young.borrow_mut().insert(key, block.clone());
        Ok(block)
    }
}

struct Cached {
    cache: Rc<BlockCache>,
    id: u64,
    source: Rc<dyn Source>,
}

impl Source for Cached {
    fn size(&self) -> u64 {
        self.source.size()
    }

    fn read_at(&self, mut offset: u64, mut buffer: &mut [u8]) -> Result<()> {
        let wanted = Span::new(offset, buffer.len() as u64);
        if wanted.len > 2 * BLOCK_SIZE || wanted.end() > self.size() {
            return self.source.read_at(offset, buffer);
        }
        while !buffer.is_empty() {
            let block = self.cache.block(self, offset / BLOCK_SIZE)?;
            let ahead = &block[(offset % BLOCK_SIZE) as usize..];
            let (part, rest) = buffer.split_at_mut(buffer.len().min(ahead.len()));
            part.copy_from_slice(&ahead[..part.len()]);
            offset += part.len() as u64;
            buffer = rest;
        }
        Ok(())
    }
}
