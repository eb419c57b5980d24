//! The texel formats by themselves, for bytes that have no header.

use super::{names, texels};
use crate::Span;

/// One of the hardware's ways to store a picture, which is always in tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TexelFormat {
    number: u8,
    /// Width, height and bytes.
    tile: [u64; 3],
}

impl TexelFormat {
    /// By its usual name, such as `CMPR`, in either case.
    pub fn named(name: &str) -> Option<Self> {
        let number =
            names::TEXTURE_FORMAT.iter().position(|it| it.eq_ignore_ascii_case(name))? as u8;
        let (width, height, bytes) = texels::tile_of(number)?;
        Some(Self { number, tile: [width, height, bytes].map(u64::from) })
    }

    /// A tile's width, its height and its bytes.
    pub fn tile(self) -> [u64; 3] {
        self.tile
    }

    /// The bytes that a texel comes from, in a picture of this width. In CMPR those are its block, and
    /// in RGBA8 they run from its alpha to its blue.
    pub fn span_of(self, [x, y]: [u64; 2], width: u64) -> Span {
        let [across, down, bytes] = self.tile;
        let tile = (y / down * width.div_ceil(across) + x / across) * bytes;
        let (x, y, bits) = (x % across, y % down, 8 * bytes / (across * down));
        match names::TEXTURE_FORMAT[usize::from(self.number)] {
            "CMPR" => Span::new(tile + 8 * (y / 4 * 2 + x / 4), 8),
            "RGBA8" => Span::new(tile + 2 * (y * across + x), 34),
            _ => Span::new(tile + (y * across + x) * bits / 8, bits.div_ceil(8)),
        }
    }

    /// As RGBA. Where `data` or `palette` falls short, zeros stand in.
    pub fn decode(self, size: [usize; 2], data: &[u8], palette: &[[u8; 4]]) -> Vec<u8> {
        let [across, down, bytes] = self.tile.map(|it| it as usize);
        let mut whole = data.to_vec();
        whole.resize(size[0].div_ceil(across) * size[1].div_ceil(down) * bytes, 0);
        texels::decode(self.number, size, &whole, palette)
    }

    /// The colours of a palette in IA8, RGB565 or RGB5A3. `None` for any other name.
    pub fn palette(name: &str, bytes: &[u8]) -> Option<Vec<[u8; 4]>> {
        let number = names::PALETTE_FORMAT.iter().position(|it| it.eq_ignore_ascii_case(name))?;
        Some(texels::decode_palette(number as u8, bytes))
    }
}
