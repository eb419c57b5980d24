//! The LZ77 packer of HPI archives: a 4 KiB ring, addressed by absolute position.

const RING: usize = 4096;
const SHORTEST: usize = 2;
const LONGEST: usize = 17;
/// How many earlier places to compare before settling for the best so far.
const TRIES: usize = 16;

/// Packs one chunk, end mark included.
pub fn lz77(data: &[u8]) -> Vec<u8> {
    let mut out = Tokens::default();
    let mut history = History::new(data);
    let mut at = 0;
    while at < data.len() {
        let length = match history.longest_match(at) {
            Some((from, length)) => {
                out.copy(ring_position(from), length);
                length
            }
            None => {
                out.literal(data[at]);
                1
            }
        };
        (at..at + length).for_each(|place| history.remember(place));
        at += length;
    }
    out.copy(0, SHORTEST);
    out.bytes
}

/// The ring is written from position 1, since 0 is the end mark.
fn ring_position(offset: usize) -> usize {
    (offset + 1) % RING
}

/// Chains of the earlier places that begin with the same two bytes.
struct History<'a> {
    data: &'a [u8],
    newest: Vec<Option<usize>>,
    older: Vec<Option<usize>>,
}

impl<'a> History<'a> {
    fn new(data: &'a [u8]) -> Self {
        Self { data, newest: vec![None; RING], older: vec![None; RING] }
    }

    fn bucket(&self, at: usize) -> Option<usize> {
        let pair = self.data.get(at..at + SHORTEST)?;
        Some((usize::from(pair[0]) * 67 + usize::from(pair[1])) % RING)
    }

    fn remember(&mut self, at: usize) {
        if let Some(bucket) = self.bucket(at) {
            self.older[at % RING] = self.newest[bucket].replace(at);
        }
    }

    fn longest_match(&self, at: usize) -> Option<(usize, usize)> {
        let wanted = &self.data[at..self.data.len().min(at + LONGEST)];
        std::iter::successors(self.newest[self.bucket(at)?], |from| self.older[from % RING])
            .take_while(|from| at - from < RING)
            .take(TRIES)
            .filter(|&from| ring_position(from) != 0)
            .map(|from| {
                let same = self.data[from..].iter().zip(wanted).take_while(|(a, b)| a == b);
                (from, same.count())
            })
            .filter(|&(_, length)| length >= SHORTEST)
            .max_by_key(|&(from, length)| (length, from))
    }
}

/// The output: a flag byte before every eight tokens.
#[derive(Default)]
struct Tokens {
    bytes: Vec<u8>,
    flags_at: usize,
    count: usize,
}

impl Tokens {
    fn flag(&mut self, is_copy: bool) {
        if self.count.is_multiple_of(8) {
            self.flags_at = self.bytes.len();
            self.bytes.push(0);
        }
        self.bytes[self.flags_at] |= u8::from(is_copy) << (self.count % 8);
        self.count += 1;
    }

    fn literal(&mut self, byte: u8) {
        self.flag(false);
        self.bytes.push(byte);
    }

    fn copy(&mut self, position: usize, length: usize) {
        self.flag(true);
        self.bytes.extend(((position << 4 | (length - SHORTEST)) as u16).to_le_bytes());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeat_becomes_an_overlapping_copy() {
        let expected = [
            0b1100, // literal, literal, copy, copy
            b'a', b'b', //
            0x14, 0x00, // ring position 1, length 4 + 2
            0x00, 0x00, // end mark
        ];
        assert_eq!(lz77(b"abababab"), expected);
    }
}
