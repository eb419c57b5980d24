//! Chooses the copies of Yaz0, Yay0 and HPI's LZ77, by the rule of Nintendo's compressor.
//!
//! The rule wants the longest match and, among equals, the farthest, so no candidate may be passed
//! over on a guess. Positions are sorted by the hash of their three bytes, which makes each one's
//! candidates a slice. A match that beats the best so far has every one of those triples up to that
//! length, so the search moves to the slice of the last whenever that is shorter.

/// The least that a copy repeats.
const SHORTEST: usize = 3;
/// The bytes that are indexed at a time. Their positions, and the count of them, have 16 bits.
const BLOCK: usize = 0xfff0;
const PLACES: usize = 1 << 16;
const HASH_BITS: u32 = 15;

/// `len` bytes from `distance` back.
#[derive(Clone, Copy)]
pub(crate) struct Match {
    pub(crate) distance: usize,
    pub(crate) len: usize,
}

/// Gives `emit` each run of literals with the copy that follows it. The last run has none.
pub(crate) fn parse(
    data: &[u8],
    window: usize,
    longest: usize,
    mut emit: impl FnMut(&[u8], Option<Match>),
) {
    let mut index = Index::new();
    let (mut at, mut literals) = (0_usize, 0);
    while at + SHORTEST <= data.len() {
        let start = at.saturating_sub(window);
        let block = &data[start..data.len().min(start + BLOCK)];
        index.fill(block, window);
        let is_last = start + block.len() == data.len();
        let end = start + block.len() - if is_last { SHORTEST - 1 } else { longest };
        while at < end {
            let find = |at: usize, least| {
                index.find((at - start) as u16, least, longest.min(data.len() - at))
            };
            let Some(mut copy) = find(at, SHORTEST) else {
                at += 1;
                continue;
            };
            if let Some(better) = find(at + 1, copy.len + 2) {
                (at, copy) = (at + 1, better);
            }
            emit(&data[literals..at], Some(copy));
            at += copy.len;
            literals = at;
        }
    }
    emit(&data[literals..], None);
}

/// Every table has room for any `u16`, which spares bounds checks.
struct Index {
    bytes: Box<[u8; PLACES + 8]>,
    hashes: Box<[u16; PLACES]>,
    /// For each hash, the stretch of `sorted` that is in the window.
    buckets: Box<[[u16; 2]; 1 << HASH_BITS]>,
    sorted: Box<[u16; PLACES]>,
    /// For each position, its bucket as it was when the window ended there.
    candidates: Box<[[u16; 2]; PLACES]>,
}

fn table<T: Copy, const N: usize>(zero: T) -> Box<[T; N]> {
    vec![zero; N].try_into().unwrap_or_else(|_| unreachable!("it has N items"))
}

impl Index {
    fn new() -> Self {
        let (buckets, candidates) = (table([0; 2]), table([0; 2]));
        Self { bytes: table(0), hashes: table(0), buckets, sorted: table(0), candidates }
    }

    fn fill(&mut self, block: &[u8], window: usize) {
        let slot = |hash: u16| usize::from(hash) % (1 << HASH_BITS);
        self.bytes[..block.len()].copy_from_slice(block);
        let hashes = &mut self.hashes[..block.len() - (SHORTEST - 1)];
        let (buckets, sorted) = (&mut *self.buckets, &mut *self.sorted);
        buckets.fill([0; 2]);
        for (hash, four) in hashes.iter_mut().zip(self.bytes.array_windows()) {
            let triple = u32::from_le_bytes(*four) << 8;
            *hash = (triple.wrapping_mul(0x9e37_79b1) >> (32 - HASH_BITS)) as u16;
            buckets[slot(*hash)][1] += 1;
        }
        let mut total = 0;
        for bucket in buckets.iter_mut() {
            (*bucket, total) = ([total; 2], total + bucket[1]);
        }
        for (at, (&hash, candidates)) in hashes.iter().zip(self.candidates.iter_mut()).enumerate() {
            let bucket = &mut buckets[slot(hash)];
            // One read of both halves would stall behind the write of either.
            let (first, end) = (bucket[0], bucket[1]);
            sorted[usize::from(end)] = at as u16;
            bucket[1] = end + 1;
            *candidates = [first, end - first];
            if let Some(&gone) = hashes.get(at.wrapping_sub(window)) {
                buckets[slot(gone)][0] += 1;
            }
        }
    }

    #[inline(always)]
    fn word(&self, at: u16) -> u64 {
        u64::from_le_bytes(*self.bytes[at.into()..].first_chunk().expect("there are 8 spare bytes"))
    }

    /// How many bytes at the two positions agree, up to `most`.
    #[inline(always)]
    fn agreement(&self, a: u16, b: u16, most: u16) -> u16 {
        let mut len = 0;
        loop {
            let difference = self.word(a + len) ^ self.word(b + len);
            len += difference.trailing_zeros() as u16 / 8;
            if difference != 0 || len >= most {
                return len.min(most);
            }
        }
    }

    /// The farthest of the longest matches that have from `least` to `most` bytes.
    #[inline(always)]
    fn find(&self, at: u16, least: usize, most: usize) -> Option<Match> {
        let count = |at: u16| self.candidates[usize::from(at)][1];
        if least > most || count(at) == 0 || count(at + (least - SHORTEST) as u16) == 0 {
            return None;
        }
        self.search(at, least as u16, most as u16)
    }

    fn search(&self, at: u16, mut least: u16, most: u16) -> Option<Match> {
        let candidates = |lead: u16| {
            let [first, count] = self.candidates[usize::from(at + lead)].map(usize::from);
            first..first + count
        };
        // Those left to try, which have the triple that lies `lead` bytes into the match.
        let (mut left, mut lead) = (candidates(0), 0);
        let is_run = self.word(at) == self.word(at + 1);
        let run = if is_run { 1 + self.agreement(at, at + 1, most - 1) } else { 0 };
        let mut best = None;
        loop {
            let last = least - SHORTEST as u16;
            if candidates(last).len() < left.len() {
                (left, lead) = (candidates(last), last);
            }
            // Most fail on the last eight of the bytes that they need.
            let probe = if least <= run { 0 } else { least.saturating_sub(8) };
            let (wanted, mask) = (self.word(at + probe), u64::MAX >> (64 - 8 * least.min(8)));
            loop {
                let Some(place) = left.next() else { return best };
                let from = self.sorted[place % PLACES].wrapping_sub(lead);
                // One that would start before the block has wrapped around.
                if (self.word(from.wrapping_add(probe)) ^ wanted) & mask != 0 || from >= at {
                    continue;
                }
                let len = self.agreement(from, at, most);
                if len < run && lead < run.saturating_sub(2) {
                    // This run of one byte is too short, and so is every tail of it.
                    left.start += usize::from(len.saturating_sub(lead + SHORTEST as u16));
                }
                if len >= least {
                    best = Some(Match { distance: (at - from).into(), len: len.into() });
                    if len == most {
                        return best;
                    }
                    least = len + 1;
                    break;
                }
            }
        }
    }
}
