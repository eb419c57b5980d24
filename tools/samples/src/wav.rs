//! WAV sounds.

use crate::put::Put;

/// Mono PCM of 16 bits.
pub fn wav(sample_rate: u32, samples: &[i16]) -> Vec<u8> {
    let mut out = b"RIFF".to_vec();
    out.put_sizes([36 + 2 * samples.len()]);
    out.extend(b"WAVEfmt \x10\0\0\0\x01\0\x01\0");
    out.put_u32(sample_rate);
    out.put_u32(2 * sample_rate);
    out.extend(b"\x02\0\x10\0data");
    out.put_sizes([2 * samples.len()]);
    out.extend(samples.iter().flat_map(|sample| sample.to_le_bytes()));
    out
}
