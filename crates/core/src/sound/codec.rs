//! From stored samples to 16-bit ones.

/// A channel's last sample, and the one before.
pub(super) type History = [i16; 2];

/// What AFC multiplies a [`History`] by, in 2048ths.
#[rustfmt::skip]
const AFC_WEIGHTS: [[i16; 2]; 16] = [
    [0, 0], [2048, 0], [0, 2048], [1024, 1024], [4096, -2048], [3584, -1536], [3072, -1024],
    [4608, -2560], [4200, -2248], [4800, -2300], [5120, -3072], [2048, -2048], [1024, -1024],
    [-1024, 1024], [-1024, 0], [-2048, 0],
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Codec {
    Afc,
    NarrowAfc,
    Signed8,
    /// Big-endian.
    Signed16,
    Unsigned8,
}

impl Codec {
    pub fn name(self) -> &'static str {
        ["AFC", "2-bit AFC", "8-bit PCM", "16-bit PCM", "8-bit PCM"][self as usize]
    }

    /// The bytes and the samples of its smallest unit.
    pub fn frame(self) -> (usize, usize) {
        [(9, 16), (5, 16), (1, 1), (2, 1), (1, 1)][self as usize]
    }

    pub fn samples_in(self, bytes: u64) -> u64 {
        bytes / self.frame().0 as u64 * self.frame().1 as u64
    }

    pub fn decode(self, bytes: &[u8], history: &mut History, out: &mut Vec<i16>) {
        for frame in bytes.chunks_exact(self.frame().0) {
            let (shift, weights) = (frame[0] >> 4, AFC_WEIGHTS[usize::from(frame[0] & 15)]);
            match self {
                Self::Afc => predict(&frame[1..], 4, shift, weights, history, out),
                Self::NarrowAfc => predict(&frame[1..], 2, shift + 2, weights, history, out),
                Self::Signed8 => out.push(i16::from_be_bytes([frame[0], 0])),
                Self::Signed16 => out.push(i16::from_be_bytes([frame[0], frame[1]])),
                Self::Unsigned8 => out.push(i16::from_be_bytes([frame[0] ^ 0x80, 0])),
            }
        }
    }
}

/// DSP ADPCM, whose weights are the file's. The last frame may be short.
pub(super) fn decode_dsp(bytes: &[u8], weights: &[[i16; 2]], history: &mut History) -> Vec<i16> {
    let mut out = Vec::with_capacity(2 * bytes.len());
    for frame in bytes.chunks(8) {
        let own = weights[usize::from(frame[0] >> 4 & 7)];
        predict(&frame[1..], 4, frame[0] & 15, own, history, &mut out);
    }
    out
}

/// Each step of `bits` corrects what the history foretells.
fn predict(
    steps: &[u8],
    bits: u8,
    shift: u8,
    weights: [i16; 2],
    history: &mut History,
    out: &mut Vec<i16>,
) {
    for &byte in steps {
        for skipped in (0..8).step_by(bits.into()) {
            let step = i64::from((byte << skipped) as i8 >> (8 - bits)) << shift;
            let [newer, older] = [0, 1].map(|at| i64::from(weights[at]) * i64::from(history[at]));
            let sample = (step + ((newer + older) >> 11)).clamp(-32768, 32767) as i16;
            *history = [sample, history[0]];
            out.push(sample);
        }
    }
}
