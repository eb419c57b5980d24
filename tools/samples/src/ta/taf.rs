//! TAF files: GAF's container around 16-bit frames.

use crate::put::Put;

const ARGB4444: u8 = 4;

/// One sequence of ARGB4444 frames, each anchored at its centre.
pub fn taf(name: &str, [width, height]: [u16; 2], frames: &[Vec<u16>]) -> Vec<u8> {
    let mut out = Vec::new();
    [0x0001_0100, 1, 0, 16].into_iter().for_each(|word| out.put_u32(word));
    out.put_u16(frames.len().try_into().expect("a u16 counts the frames"));
    out.put_u16(1);
    out.put_u32(0);
    out.put_cstr(name);
    out.resize(16 + 40, 0);
    let slots = out.put_gap(8 * frames.len());
    for (index, pixels) in frames.iter().enumerate() {
        out.point_here(slots + 8 * index);
        out.set_size(slots + 8 * index + 4, 2);
        [width, height, width / 2, height / 2].into_iter().for_each(|value| out.put_u16(value));
        out.extend([0, ARGB4444, 0, 0, 0, 0, 0, 0]);
        let data = out.put_gap(8);
        out.point_here(data);
        pixels.iter().for_each(|&pixel| out.put_u16(pixel));
    }
    out
}
