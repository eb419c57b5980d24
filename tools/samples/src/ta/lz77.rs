//! The LZ77 packer of HPI archives: a 4 KiB ring, addressed by absolute position.

const RING: usize = 4096;
const SHORTEST: usize = 2;
const LONGEST: usize = 17;
/// How many earlier places to compare before settling for the best so far.
const TRIES: usize = 16;

/// Packs one chunk, end mark included.
pub fn lz77(data: &[u8]) -> Vec<u8> {
    let (mut out, mut history) = (Vec::new(), History::new(data));
    let (mut at, mut flags_at) = (0, 0);
    for bit in (0..8).cycle() {
        // A byte of flags goes before every eight tokens.
        if bit == 0 {
            flags_at = out.len();
            out.push(0);
        }
        let copy = match at == data.len() {
            true => Some((0, SHORTEST)),
            false => history.longest_match(at).map(|(from, length)| (ring_position(from), length)),
        };
        if let Some((position, length)) = copy {
            out[flags_at] |= 1 << bit;
            out.extend(((position << 4 | (length - SHORTEST)) as u16).to_le_bytes());
        } else {
            out.push(data[at]);
        }
        if at == data.len() {
            break;
        }
        let length = copy.map_or(1, |(_, length)| length);
        (at..at + length).for_each(|place| history.remember(place));
        at += length;
    }
    out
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
