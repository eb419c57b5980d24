//! TAF files: GAF's container around 16-bit frames.

use crate::put::Put;

const ARGB4444: u8 = 4;

/// One sequence of ARGB4444 frames, each anchored at its centre.
pub fn taf(name: &str, [width, height]: [u16; 2], frames: &[Vec<u16>]) -> Vec<u8> {
    let mut out = Vec::new();
    out.put_sizes([0x0001_0100, 1, 0, 16]);
    out.put_u16s(&[frames.len().try_into().expect("a u16 counts the frames"), 1]);
    out.put_u32(0);
    out.put_cstr(name);
    out.resize(16 + 40, 0);
    let slots = out.put_gap(8 * frames.len());
    for (index, pixels) in frames.iter().enumerate() {
        out.point_here(slots + 8 * index);
        out.set_size(slots + 8 * index + 4, 2);
        out.put_u16s(&[width, height, width / 2, height / 2]);
        out.extend([0, ARGB4444, 0, 0, 0, 0, 0, 0]);
        let data = out.put_gap(8);
        out.point_here(data);
        out.put_u16s(pixels);
    }
    out
}
