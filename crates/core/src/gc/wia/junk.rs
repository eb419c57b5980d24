//! The pseudo-random bytes that fill a pressed disc's unused space, of which RVZ keeps the seeds.

pub(super) const SEED_SIZE: usize = 68;
const WORDS: usize = 521;
const LAG: usize = 32;
/// A seed is for the last multiple of this on the disc.
const PERIOD: u64 = 0x8000;

fn advance(words: &mut [u32; WORDS]) {
    for index in 0..LAG {
        words[index] ^= words[index + WORDS - LAG];
    }
    for index in LAG..WORDS {
        words[index] ^= words[index - LAG];
    }
}

/// Fills `out`, which lies at `offset` on the disc.
pub(super) fn generate(seed: &[u8; SEED_SIZE], offset: u64, mut out: &mut [u8]) {
    let mut words = [0; WORDS];
    for (word, bytes) in words.iter_mut().zip(seed.as_chunks().0) {
        *word = u32::from_be_bytes(*bytes);
    }
    for index in SEED_SIZE / 4..WORDS {
        words[index] = words[index - 17] << 23 ^ words[index - 16] >> 9 ^ words[index - 1];
    }
    let skipped = (offset % PERIOD) as usize;
    (0..3 + skipped / (4 * WORDS)).for_each(|_| advance(&mut words));
    let mut skip = skipped % (4 * WORDS);
    while !out.is_empty() {
        advance(&mut words);
        // The second byte really does come from 18 bits up.
        let bytes = words.map(|word| (word & 0xff00_ffff | word >> 2 & 0xff_0000).to_be_bytes());
        let bytes = &bytes.as_flattened()[std::mem::take(&mut skip)..];
        let (part, rest) = out.split_at_mut(out.len().min(bytes.len()));
        part.copy_from_slice(&bytes[..part.len()]);
        out = rest;
    }
}
