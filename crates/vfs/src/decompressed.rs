//! Files under Yaz0 or Yay0. A mounted archive lives as long as its tree, and a disc has
//! thousands, so only those that were read last keep their decoded bytes.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use hexcavate_core::{Compression, Result, Source};

const KEPT_BYTES: u64 = 64 << 20;
const KEPT_FILES: usize = 64;

/// Most recently read last.
#[derive(Default)]
pub(crate) struct Recent(RefCell<Vec<Rc<dyn Source>>>);

impl Recent {
    fn keep(&self, decoded: Rc<dyn Source>) {
        let mut kept = self.0.borrow_mut();
        kept.retain(|other| !Rc::ptr_eq(other, &decoded));
        kept.push(decoded);
        // Two stay however large they are: a file, and the archive that it is read from.
        let bytes = |kept: &[Rc<dyn Source>]| kept.iter().map(|it| it.size()).sum::<u64>();
        while kept.len() > KEPT_FILES || (kept.len() > 2 && bytes(&kept) > KEPT_BYTES) {
            kept.remove(0);
        }
    }
}

pub(crate) struct Decompressed {
    compression: Compression,
    stored: Rc<dyn Source>,
    size: u64,
    decoded: RefCell<Weak<dyn Source>>,
    recent: Weak<Recent>,
}

impl Decompressed {
    pub(crate) fn open(
        compression: Compression,
        stored: Rc<dyn Source>,
        recent: &Rc<Recent>,
    ) -> Result<Rc<dyn Source>> {
        let decoded = compression.open(stored.clone())?;
        let (size, decoded) = (decoded.size(), RefCell::new(Rc::downgrade(&decoded)));
        Ok(Rc::new(Self { compression, stored, size, decoded, recent: Rc::downgrade(recent) }))
    }
}

impl Source for Decompressed {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        let kept = self.decoded.borrow().upgrade();
        let decoded = kept.map_or_else(|| self.compression.open(self.stored.clone()), Ok)?;
        self.decoded.replace(Rc::downgrade(&decoded));
        let outcome = decoded.read_at(offset, buffer);
        if let Some(recent) = self.recent.upgrade() {
            recent.keep(decoded);
        }
        outcome
    }
}
