//! Finds the target's bytes in a base that is too large to hold.

use crate::{Result, Source, Span};

const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// How many bytes the two begin with in common.
pub(super) fn common(a: &[u8], b: &[u8]) -> usize {
    const STRIDE: usize = 256;
    let bytes =
        |a: &[u8], b: &[u8]| a.iter().zip(b).take(STRIDE).take_while(|(a, b)| a == b).count();
    let head = bytes(a, b);
    if head < STRIDE {
        return head;
    }
    let blocks = a.as_chunks::<STRIDE>().0.iter().zip(b.as_chunks::<STRIDE>().0);
    let len = STRIDE * blocks.take_while(|(a, b)| a == b).count();
    len + bytes(&a[len..], &b[len..])
}

/// A sample of the whole base. Positions are chosen by their bytes, so the same ones are chosen in
/// the target wherever those bytes have moved to.
pub(super) struct Landmarks {
    /// An offset plus one, beneath some bits of its key.
    slots: Vec<u64>,
    /// A position is chosen if its hash is no higher.
    threshold: u64,
}

impl Landmarks {
    /// 32 MiB of them.
    const MOST_SLOTS: u64 = 1 << 22;
    const OFFSET: u64 = (1 << 40) - 1;
    /// The bytes that a position needs after it.
    const REACH: usize = 32;

    pub(super) fn new(base_size: u64) -> Self {
        let spacing = (base_size / (Self::MOST_SLOTS / 3)).max(8);
        let slots = (4 * base_size / spacing).next_power_of_two().min(Self::MOST_SLOTS);
        Self { slots: vec![0; slots as usize], threshold: u64::MAX / spacing }
    }

    /// The slots and checks of a chosen position. Its first 32 bytes tell places in text apart.
    /// Its first 8 are all that may be left whole in a stream that was compressed again.
    #[inline(always)]
    fn keys(&self, bytes: &[u8; Self::REACH]) -> Option<[(usize, u64); 2]> {
        let words = bytes.as_chunks().0;
        let mix = |hash: u64, word: &[u8; 8]| {
            (hash.rotate_left(29) ^ u64::from_le_bytes(*word)).wrapping_mul(MULTIPLIER)
        };
        // Without a seed, zeros would always be chosen.
        let short = mix(MULTIPLIER, &words[0]);
        (short <= self.threshold).then(|| {
            [words.iter().fold(short, mix), mix(short, &[0; 8])].map(|key| {
                let key = (key ^ key >> 32).wrapping_mul(MULTIPLIER);
                ((key >> 16) as usize & (self.slots.len() - 1), key & !Self::OFFSET)
            })
        })
    }

    pub(super) fn add(&mut self, offset: u64, chunk: &[u8]) {
        for (bytes, after) in chunk.array_windows().zip(offset + 1..) {
            if let Some(keys) = self.keys(bytes) {
                keys.into_iter()
                    .for_each(|(at, check)| self.slots[at] = check | after & Self::OFFSET);
            }
        }
    }

    /// Where the base probably has the start of `bytes`.
    pub(super) fn find(&self, bytes: &[u8]) -> Option<u64> {
        self.keys(bytes.first_chunk()?)?.into_iter().find_map(|(at, check)| {
            let slot = self.slots[at];
            (slot & Self::OFFSET).checked_sub(1).filter(|_| slot & !Self::OFFSET == check)
        })
    }
}

/// Every position in one stretch of the base: where the file that is being rewritten was.
#[derive(Default)]
pub(super) struct Neighbourhood {
    start: u64,
    bytes: Vec<u8>,
    slots: Vec<u32>,
}

impl Neighbourhood {
    const BITS: u32 = 18;
    pub(super) const SIZE: u64 = 1 << Self::BITS;
    /// The bytes that a position is known by.
    const KEY: usize = 6;

    fn slot(bytes: &[u8; 8]) -> usize {
        let key = u64::from_le_bytes(*bytes) << (64 - 8 * Self::KEY);
        (key.wrapping_mul(MULTIPLIER) >> (64 - Self::BITS)) as usize
    }

    pub(super) fn contains(&self, offset: u64) -> bool {
        Span::new(self.start, self.bytes.len() as u64).contains(offset)
    }

    pub(super) fn move_to(&mut self, base: &dyn Source, offset: u64) -> Result<()> {
        self.start =
            offset.saturating_sub(Self::SIZE / 4).min(base.size().saturating_sub(Self::SIZE));
        self.bytes = base.read(Span::new(self.start, Self::SIZE))?.into_owned();
        self.slots.resize(1 << Self::BITS, 0);
        for (bytes, at) in self.bytes.array_windows().zip(0..) {
            self.slots[Self::slot(bytes)] = at;
        }
        Ok(())
    }

    /// Where it has the start of `bytes`.
    pub(super) fn find(&self, bytes: &[u8]) -> Option<u64> {
        let at = *self.slots.get(Self::slot(bytes.first_chunk()?))?;
        let here = self.bytes.get(at as usize..)?;
        here.starts_with(&bytes[..Self::KEY]).then_some(self.start + u64::from(at))
    }
}

/// The base, through a cache.
pub(super) struct Pages<'a> {
    pub(super) source: &'a dyn Source,
    /// Each page that is held, with its number. It has one place that it can be.
    pages: Vec<(u64, Vec<u8>)>,
}

impl<'a> Pages<'a> {
    const SIZE: u64 = 1 << 15;
    const COUNT: u64 = 128;

    pub(super) fn new(source: &'a dyn Source) -> Self {
        Self { source, pages: vec![(u64::MAX, Vec::new()); Self::COUNT as usize] }
    }

    /// From `offset` to the end of its page. Past the end of the base there is nothing.
    pub(super) fn from(&mut self, offset: u64) -> Result<&[u8]> {
        let number = offset / Self::SIZE;
        let page = &mut self.pages[(number % Self::COUNT) as usize];
        if page.0 != number {
            *page = (number, self.source.read(Span::new(number * Self::SIZE, Self::SIZE))?.into());
        }
        Ok(page.1.get((offset % Self::SIZE) as usize..).unwrap_or_default())
    }

    /// How much of `bytes` the base has at `offset`.
    pub(super) fn agreement(&mut self, offset: u64, bytes: &[u8]) -> Result<usize> {
        let mut len = 0;
        loop {
            let page = self.from(offset + len as u64)?;
            let more = common(page, &bytes[len..]);
            len += more;
            if more == 0 || more < page.len() {
                return Ok(len);
            }
        }
    }
}
