//! AMP: the map that The Wind Waker sends to a Game Boy Advance, in that machine's own tiles.

use crate::read::Reader;
use crate::{Image, Pixels, Result, limits};

/// Decodes an AMP file. What a damaged one lacks is an error.
pub fn handheld_map(bytes: &[u8]) -> Result<Image> {
    read(&mut Reader::new(bytes))
}

pub(crate) fn read(r: &mut Reader<'_>) -> Result<Image> {
    let (tiles, colours, [across, down], cells) = r.record("header", |r| {
        r.fields("u16 width height")?;
        let count = r.count("tile_count", Reader::u16)?;
        let start = r.unused(2).and_then(|()| r.pointer("tiles"))?;
        let colours =
            r.u32("tiles_size").and_then(|_| r.array("colours", 16, 2, |r| r.u16("bgr555")))?;
        let size = [r.u8("cells_across")?, r.u8("cells_down")?].map(usize::from);
        let cells = r.unused(2).and_then(|()| r.pointer("cells"))?;
        r.u32("cells_size").map(|_| ((count, start), colours, size, cells))
    })?;
    let tiles = r
        .follow(tiles.1)?
        .array_of("tiles", tiles.0, 32, |r| r.bytes("tile", 32).map(<[u8]>::to_vec))?;
    let cell = |r: &mut Reader<'_>| r.u16("cell");
    let cells = r.follow(cells)?.array("cells", (across * down) as u64, 2, cell)?;
    r.claim_padding(r.extent());
    let [width, height] = [across, down].map(|it| 8 * it as u32);
    if limits::check_image(width, height, 0x30)? == 0 {
        bail!(malformed, 0x30, "the map has no cells");
    }
    let pixel = |at: usize| {
        let (x, y) = (at % (8 * across), at / (8 * across));
        let cell = usize::from(cells[y / 8 * across + x / 8]);
        // Bits 10 and 11 mirror the tile.
        let [x, y] = [(x, 10), (y, 11)].map(|(it, bit)| (it % 8) ^ (7 * (cell >> bit & 1)));
        let index =
            tiles.get(cell & 0x3ff).map_or(0, |tile| tile[y * 4 + x / 2] >> (x % 2 * 4) & 15);
        let [red, green, blue] =
            [0, 5, 10].map(|shift| ((colours[usize::from(index)] >> shift & 31) * 255 / 31) as u8);
        [red, green, blue, if index == 0 { 0 } else { 255 }]
    };
    Ok(Image {
        width,
        height,
        pixels: Pixels::Rgba((0..64 * cells.len()).flat_map(pixel).collect()),
    })
}
