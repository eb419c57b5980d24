//! The eleven texture formats, from tiles to rows of RGBA.

type Rgba = [u8; 4];

pub(super) const C4: u8 = 0x8;
pub(super) const C14X2: u8 = 0xa;

/// A tile's width, height and bytes.
pub(super) fn tile_of(format: u8) -> Option<(u32, u32, u32)> {
    match format {
        0x0 | 0x8 | 0xe => Some((8, 8, 32)),
        0x1 | 0x2 | 0x9 => Some((8, 4, 32)),
        0x3 | 0x4 | 0x5 | 0xa => Some((4, 4, 32)),
        0x6 => Some((4, 4, 64)),
        _ => None,
    }
}

/// The hardware widens a component by repeating its bits.
#[inline(always)]
pub(crate) fn widen<const BITS: u32>(value: u32) -> u8 {
    let high = (value & ((1 << BITS) - 1)) << (8 - BITS);
    (high | high >> BITS | high >> (2 * BITS)) as u8
}

#[inline(always)]
pub(crate) fn rgb565(bytes: [u8; 2]) -> Rgba {
    let value = u32::from(u16::from_be_bytes(bytes));
    [widen::<5>(value >> 11), widen::<6>(value >> 5), widen::<5>(value), 255]
}

#[inline(always)]
fn rgb5a3(bytes: [u8; 2]) -> Rgba {
    let value = u32::from(u16::from_be_bytes(bytes));
    if value & 0x8000 != 0 {
        [widen::<5>(value >> 10), widen::<5>(value >> 5), widen::<5>(value), 255]
    } else {
        [widen::<4>(value >> 8), widen::<4>(value >> 4), widen::<4>(value), widen::<3>(value >> 12)]
    }
}

#[inline(always)]
fn ia8([alpha, intensity]: [u8; 2]) -> Rgba {
    [intensity, intensity, intensity, alpha]
}

pub(super) fn decode_palette(format: u8, bytes: &[u8]) -> Vec<Rgba> {
    let colour = match format {
        0 => ia8,
        1 => rgb565,
        _ => rgb5a3,
    };
    bytes.as_chunks().0.iter().map(|&entry| colour(entry)).collect()
}

/// `data` holds every tile of the image.
pub(super) fn decode(format: u8, size: [usize; 2], data: &[u8], palette: &[Rgba]) -> Vec<u8> {
    let nibble = |tile: &[u8; 32], k: usize| tile[k / 2] >> (4 - k % 2 * 4) & 15;
    let pair = |tile: &[u8; 32], k: usize| [tile[2 * k], tile[2 * k + 1]];
    // Padding texels hold any index, and palettes are often short.
    let look_up = |index: usize| palette.get(index).copied().unwrap_or_default();
    match format {
        0x0 => untile::<8, 8, 32>(size, data, |t| texels(|k| [nibble(t, k) * 17; 4])),
        0x1 => untile::<8, 4, 32>(size, data, |t| texels(|k| [t[k]; 4])),
        0x2 => untile::<8, 4, 32>(size, data, |t| {
            texels(|k| ia8([(t[k] >> 4) * 17, (t[k] & 15) * 17]))
        }),
        0x3 => untile::<4, 4, 32>(size, data, |t| texels(|k| ia8(pair(t, k)))),
        0x4 => untile::<4, 4, 32>(size, data, |t| texels(|k| rgb565(pair(t, k)))),
        0x5 => untile::<4, 4, 32>(size, data, |t| texels(|k| rgb5a3(pair(t, k)))),
        0x6 => untile::<4, 4, 64>(size, data, |t| {
            texels(|k| [t[2 * k + 1], t[32 + 2 * k], t[33 + 2 * k], t[2 * k]])
        }),
        C4 => untile::<8, 8, 32>(size, data, |t| texels(|k| look_up(nibble(t, k).into()))),
        0x9 => untile::<8, 4, 32>(size, data, |t| texels(|k| look_up(t[k].into()))),
        C14X2 => untile::<4, 4, 32>(size, data, |t| {
            texels(|k| look_up(usize::from(u16::from_be_bytes(pair(t, k)) & 0x3fff)))
        }),
        _ => untile::<8, 8, 32>(size, data, cmpr),
    }
}

/// A tile's rows, from each texel's place in it.
#[inline(always)]
fn texels<const W: usize, const H: usize>(texel: impl Fn(usize) -> Rgba) -> [[Rgba; W]; H] {
    let mut rows = [[[0; 4]; W]; H];
    for (k, slot) in rows.as_flattened_mut().iter_mut().enumerate() {
        *slot = texel(k);
    }
    rows
}

/// Unlike BC1, this blends in eighths, and its transparent texel keeps a colour.
#[inline(always)]
fn cmpr(tile: &[u8; 32]) -> [[Rgba; 8]; 8] {
    let mut rows = [[[0; 4]; 8]; 8];
    for (n, block) in tile.as_chunks::<8>().0.iter().enumerate() {
        let ends = [[block[0], block[1]], [block[2], block[3]]];
        let [p, q] = [rgb565(ends[0]), rgb565(ends[1])];
        let mix = |eighths: u16, alpha: u8| {
            let part = |c: usize| {
                ((eighths * u16::from(p[c]) + (8 - eighths) * u16::from(q[c])) >> 3) as u8
            };
            [part(0), part(1), part(2), alpha]
        };
        let colours = if u16::from_be_bytes(ends[0]) > u16::from_be_bytes(ends[1]) {
            [p, q, mix(5, 255), mix(3, 255)]
        } else {
            [p, q, mix(4, 255), mix(4, 0)]
        };
        for (y, selectors) in block[4..].iter().enumerate() {
            for x in 0..4 {
                rows[n / 2 * 4 + y][n % 2 * 4 + x] =
                    colours[usize::from(selectors >> (6 - 2 * x) & 3)];
            }
        }
    }
    rows
}

#[inline(always)]
fn untile<const W: usize, const H: usize, const BYTES: usize>(
    [width, height]: [usize; 2],
    data: &[u8],
    decode_tile: impl Fn(&[u8; BYTES]) -> [[Rgba; W]; H],
) -> Vec<u8> {
    let mut pixels = vec![0; width * height * 4];
    let bands = pixels.as_chunks_mut::<4>().0.chunks_mut(width * H);
    for (band, tiles) in bands.zip(data.as_chunks().0.chunks(width.div_ceil(W))) {
        for (left, tile) in (0..).step_by(W).zip(tiles) {
            let decoded = decode_tile(tile);
            for (row, texels) in band.chunks_exact_mut(width).zip(&decoded) {
                match row[left..].first_chunk_mut() {
                    Some(whole) => *whole = *texels,
                    None => row[left..].copy_from_slice(&texels[..width - left]),
                }
            }
        }
    }
    pixels
}
