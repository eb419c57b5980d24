//! The game's LZ77, whose matches name a place in a 4096-byte ring.

pub(super) const RING: usize = 4096;
pub(super) const LONGEST: usize = 17;
/// A flag byte and eight matches, 17 bytes, stand for at most 8 × 17.
pub(super) const BEST_RATIO: u64 = 9;

/// Unpacks `input`, which must fill `output`.
pub(super) fn decompress(input: &[u8], output: &mut [u8]) -> Result<(), String> {
    let written = fill(input, output);
    if written < output.len() {
        return Err(format!("the LZ77 stream ends after {written} of {} bytes", output.len()));
    }
    Ok(())
}

/// A match's place in the ring, which is 0 at the end of the stream, and its length.
#[inline(always)]
fn read_match(word: [u8; 2]) -> (usize, usize) {
    let word = usize::from(u16::from_le_bytes(word));
    (word >> 4, (word & 15) + 2)
}

/// The output itself serves as the ring: byte n lies at ring position n + 1.
#[inline(always)]
fn distance_to(position: usize, written: usize) -> usize {
    written.wrapping_sub(position) % RING + 1
}

fn repeat(output: &mut [u8], written: usize, distance: usize, len: usize) {
    for at in written..written + len {
        output[at] = at.checked_sub(distance).map_or(0, |from| output[from]);
    }
}

/// Fills the end of `reach` from its start, of which the first `len` bytes must come out right.
#[inline(always)]
fn copy_longest(reach: &mut [u8], distance: usize, len: usize) {
    if distance >= len {
        reach.copy_within(..16, distance);
        reach[distance + 16] = reach[16];
    } else if distance == 1 {
        let byte = reach[0];
        reach[1..][..LONGEST].fill(byte);
    } else {
        (0..LONGEST).for_each(|at| reach[distance + at] = reach[at]);
    }
}

/// Unpacks whole groups while both ends are far off, with copies of fixed length, which are
/// quicker: what they overshoot is written again. Returns the input left and the bytes written.
fn fill_groups<'a>(mut input: &'a [u8], output: &mut [u8]) -> (&'a [u8], usize) {
    let mut written = 0;
    while let Some(group) = input.first_chunk::<{ 32 + 8 }>()
        && written + 8 * LONGEST + 8 <= output.len()
    {
        if group[0] == 0 {
            output[written..][..8].copy_from_slice(&group[1..9]);
            (input, written) = (&input[9..], written + 8);
            continue;
        }
        let (mut flags, mut at) = (u32::from(group[0]) | 0x100, 1);
        loop {
            let literals = flags.trailing_zeros() as usize;
            output[written..][..8].copy_from_slice(&group[at % 32..][..8]);
            (flags, at, written) = (flags >> literals >> 1, at + literals, written + literals);
            if flags == 0 {
                break;
            }
            let (position, len) = read_match([group[at % 32], group[at % 32 + 1]]);
            if position == 0 {
                return (&[], written);
            }
            let distance = distance_to(position, written);
            match written.checked_sub(distance) {
                Some(from) => copy_longest(&mut output[from..written + LONGEST], distance, len),
                None => repeat(output, written, distance, len),
            }
            (at, written) = (at + 2, written + len);
        }
        input = &input[at..];
    }
    (input, written)
}

fn fill(input: &[u8], output: &mut [u8]) -> usize {
    let (mut input, mut written) = fill_groups(input, output);
    // The set bit above the flags marks where they run out.
    let mut flags = 1_u32;
    while written < output.len() {
        if flags == 1 {
            let [byte, rest @ ..] = input else { break };
            (flags, input) = (u32::from(*byte) | 0x100, rest);
        }
        let is_match = flags & 1 == 1;
        flags >>= 1;
        if !is_match {
            let [byte, rest @ ..] = input else { break };
            (output[written], input) = (*byte, rest);
            written += 1;
            continue;
        }
        let Some((&word, rest)) = input.split_first_chunk() else {
            break;
        };
        input = rest;
        let (position, len) = read_match(word);
        if position == 0 {
            break;
        }
        let len = len.min(output.len() - written);
        repeat(output, written, distance_to(position, written), len);
        written += len;
    }
    written
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unpack(input: &[u8], len: usize) -> Result<Vec<u8>, String> {
        let mut output = vec![0xee; len];
        decompress(input, &mut output).map(|()| output)
    }

    #[test]
    fn a_match_that_overlaps_its_output_repeats() {
        // Flags 0b100: two literals, then 5 bytes from ring position 1, where "a" lies.
        assert_eq!(unpack(&[0b100, b'a', b'b', 0x13, 0x00], 7).unwrap(), b"abababa");
    }

    #[test]
    fn the_unwritten_ring_is_zeros() {
        // One literal, then 3 bytes from position 4095: two unwritten places, then the literal.
        assert_eq!(unpack(&[0b10, b'a', 0xf1, 0xff], 4).unwrap(), b"a\0\0a");
    }

    #[test]
    fn any_stream_unpacks_as_through_a_real_ring() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for _ in 0..50 {
            let (mut ring, mut stream, mut plain) = ([0; RING], Vec::new(), Vec::new());
            for _ in 0..rng.usize(1..200) {
                let flags = [0, 0xff, rng.u8(..)][rng.usize(..3)];
                stream.push(flags);
                for bit in 0..8 {
                    let back = [rng.usize(..20), rng.usize(..RING)][rng.usize(..2)];
                    let (from, len) =
                        (((plain.len() + RING - back) % RING).max(1), rng.usize(2..18));
                    let (is_match, literal) = (flags >> bit & 1 == 1, rng.u8(..));
                    match is_match {
                        true => stream.extend(((from << 4 | (len - 2)) as u16).to_le_bytes()),
                        false => stream.push(literal),
                    }
                    for step in 0..if is_match { len } else { 1 } {
                        plain.push(if is_match { ring[(from + step) % RING] } else { literal });
                        ring[plain.len() % RING] = plain[plain.len() - 1];
                    }
                }
            }
            assert_eq!(unpack(&stream, plain.len()).unwrap(), plain);
        }
    }

    #[test]
    fn position_zero_ends_the_stream() {
        let error = unpack(&[0b10, b'a', 0x00, 0x00, b'b'], 2).unwrap_err();
        assert_eq!(error, "the LZ77 stream ends after 1 of 2 bytes");
    }
}
