//! The game's LZ77, whose matches name a place in a 4096-byte ring.

const RING: usize = 4096;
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

/// The output itself serves as the ring: byte n lies at ring position n + 1.
fn fill(mut input: &[u8], output: &mut [u8]) -> usize {
    let mut written = 0;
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
        let word = usize::from(u16::from_le_bytes(word));
        let (position, len) = (word >> 4, (word & 15) + 2);
        if position == 0 {
            break;
        }
        let distance = written.wrapping_sub(position) % RING + 1;
        let end = output.len().min(written + len);
        if distance >= len && distance <= written && written + 32 <= output.len() {
            // A copy of fixed length is quicker, and what it overshoots is written again.
            output.copy_within(written - distance..written - distance + 32, written);
        } else {
            for at in written..end {
                output[at] = at.checked_sub(distance).map_or(0, |from| output[from]);
            }
        }
        written = end;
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
    fn position_zero_ends_the_stream() {
        let error = unpack(&[0b10, b'a', 0x00, 0x00, b'b'], 2).unwrap_err();
        assert_eq!(error, "the LZ77 stream ends after 1 of 2 bytes");
    }
}
