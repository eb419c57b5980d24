//! The eleven texture formats, from tiles to rows of RGBA.

use wide::{bytemuck::cast, u8x16, u32x4};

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
pub(super) fn rgb5a3(bytes: [u8; 2]) -> Rgba {
    let value = u32::from(u16::from_be_bytes(bytes));
    if value & 0x8000 != 0 {
        [widen::<5>(value >> 10), widen::<5>(value >> 5), widen::<5>(value), 255]
    } else {
        [widen::<4>(value >> 8), widen::<4>(value >> 4), widen::<4>(value), widen::<3>(value >> 12)]
    }
}

#[inline(always)]
pub(super) fn ia8([alpha, intensity]: [u8; 2]) -> Rgba {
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
    let Some((across, down, _)) = tile_of(format) else { return Vec::new() };
    let [width, height] = size;
    // Whole tiles are decoded, and what lies outside the image is then cut away.
    let padded = width.next_multiple_of(across as usize);
    let mut pixels = vec![0; 4 * padded * height.next_multiple_of(down as usize)];
    let tiles = Tiles { data, pixels: pixels.as_chunks_mut().0, width: padded };
    let nibble = |tile: &[u8; 32], k: usize| tile[k / 2] >> (4 - k % 2 * 4) & 15;
    let pair = |tile: &[u8; 32], k: usize| [tile[2 * k], tile[2 * k + 1]];
    let grey = |intensity: u8| (u32::from(intensity) * 0x0101_0101).to_le_bytes();
    // Padding texels hold any index, and palettes are often short.
    let look_up = |index: usize| palette.get(index).copied().unwrap_or_default();
    match format {
        0x0 => tiles.decode::<8, 8, 32>(|t, k| grey(nibble(t, k) * 17)),
        0x1 => tiles.decode::<8, 4, 32>(|t, k| grey(t[k])),
        0x2 => tiles.decode::<8, 4, 32>(|t, k| ia8([(t[k] >> 4) * 17, (t[k] & 15) * 17])),
        0x3 => tiles.decode::<4, 4, 32>(|t, k| ia8(pair(t, k))),
        0x4 => tiles.decode::<4, 4, 32>(|t, k| rgb565(pair(t, k))),
        0x5 => tiles.decode::<4, 4, 32>(|t, k| rgb5a3(pair(t, k))),
        0x6 => tiles.decode::<4, 4, 64>(|t, k| {
            let (front, back) = (&t[2 * k..], &t[32 + 2 * k..]);
            u32::from_le_bytes([front[0], front[1], back[0], back[1]]).rotate_right(8).to_le_bytes()
        }),
        C4 => {
            let table = filled(palette);
            tiles.decode::<8, 8, 32>(|t, k| table[usize::from(nibble(t, k))]);
        }
        0x9 => {
            let table = filled(palette);
            tiles.decode::<8, 4, 32>(|t, k| table[usize::from(t[k])]);
        }
        C14X2 => tiles
            .decode::<4, 4, 32>(|t, k| look_up((u16::from_be_bytes(pair(t, k)) & 0x3fff).into())),
        _ => tiles.decode_cmpr(),
    }
    if padded > width {
        for row in 1..height {
            pixels.copy_within(4 * row * padded..4 * (row * padded + width), 4 * row * width);
        }
    }
    pixels.truncate(4 * width * height);
    pixels
}

/// The greatest of these bits of any byte in whole tiles.
pub(super) fn highest(tiles: &[u8], mask: u8) -> u8 {
    let masked =
        tiles.as_chunks().0.iter().map(|&lanes| u8x16::from_array(lanes) & u8x16::splat(mask));
    masked.fold(u8x16::ZERO, u8x16::max).reduce_max()
}

/// A palette in which any byte has a colour.
#[inline(never)]
fn filled(palette: &[Rgba]) -> [Rgba; 256] {
    let (mut table, len) = ([[0; 4]; 256], palette.len().min(256));
    table[..len].copy_from_slice(&palette[..len]);
    table
}

/// An image of whole tiles. Each format gets a function of its own, so that a browser compiles
/// only those that it meets.
struct Tiles<'a> {
    data: &'a [u8],
    pixels: &'a mut [Rgba],
    width: usize,
}

impl Tiles<'_> {
    /// `texel` is given a tile and a place in it.
    #[inline(never)]
    fn decode<const W: usize, const H: usize, const BYTES: usize>(
        self,
        texel: impl Fn(&[u8; BYTES], usize) -> Rgba,
    ) {
        let bands = self.data.as_chunks().0.chunks(self.width / W);
        for (band, tiles) in self.pixels.chunks_mut(self.width * H).zip(bands) {
            for (y, row) in band.chunks_mut(self.width).enumerate() {
                for (texels, tile) in row.as_chunks_mut::<W>().0.iter_mut().zip(tiles) {
                    for (x, slot) in texels.iter_mut().enumerate() {
                        *slot = texel(tile, y % H * W + x);
                    }
                }
            }
        }
    }

    /// A tile is two rows of two blocks, each of 4×4 texels.
    #[inline(never)]
    fn decode_cmpr(self) {
        let across = self.width / 4;
        let mut bands = self.data.as_chunks::<8>().0.chunks_exact(2 * across);
        let mut blocks = &[][..];
        for (n, rows) in self.pixels.as_chunks_mut::<4>().0.chunks_mut(4 * across).enumerate() {
            if n % 2 == 0 {
                blocks = bands.next().unwrap_or_default();
            }
            let (upper, lower) = rows.split_at_mut(2 * across);
            let ((first, second), (third, fourth)) =
                (upper.split_at_mut(across), lower.split_at_mut(across));
            for x in 0..across {
                let block = &blocks[x / 2 * 4 + n % 2 * 2 + x % 2];
                let colours = cmpr_colours(block);
                let rows = [&mut first[x], &mut second[x], &mut third[x], &mut fourth[x]];
                for (row, &selectors) in rows.into_iter().zip(&block[4..]) {
                    *row = select(colours, selectors);
                }
            }
        }
    }
}

/// The colours that a row's four selectors name.
#[inline(always)]
fn select(colours: [u32; 4], selectors: u8) -> [Rgba; 4] {
    let [a, b, c, d] = colours.map(|it| u32x4::splat(it.to_le()));
    let is_set = |bits: u32x4| (u32x4::splat(selectors.into()) & bits).simd_eq(bits);
    let (low, high) = (is_set([64, 16, 4, 1].into()), is_set([128, 32, 8, 2].into()));
    cast(high.bitselect(low.bitselect(d, c), low.bitselect(b, a)))
}

/// Unlike BC1, this blends in eighths, and its transparent texel keeps a colour.
#[inline(always)]
fn cmpr_colours(block: &[u8; 8]) -> [u32; 4] {
    const OPAQUE: u32 = 0xff00_0000;
    // Red, blue and green lie 16 bits apart, so that they blend all at once.
    let spread = |end: u64| {
        let (red_blue, green) = (end >> 11 | (end & 31) << 16, end >> 5 & 63);
        (red_blue << 3 | red_blue >> 2) & 0xff_00ff | (green << 2 | green >> 4) << 32
    };
    let gather = |it: u64| (it & 0xff_00ff | it >> 24 & 0xff00) as u32;
    let first = u16::from_be_bytes([block[0], block[1]]).into();
    let second = u16::from_be_bytes([block[2], block[3]]).into();
    let (p, q) = (spread(first), spread(second));
    let (eighths, alpha) = if first > second { (5, OPAQUE) } else { (4, 0) };
    let near_p = eighths * p + (8 - eighths) * q;
    let (third, fourth) = (near_p >> 3, (8 * (p + q) - near_p) >> 3);
    [gather(p) | OPAQUE, gather(q) | OPAQUE, gather(third) | OPAQUE, gather(fourth) | alpha]
}
