//! The parts that the forms of a map share.

use super::Ground;
use crate::error::warn;
use crate::read::{Count, Pointer, Reader};
use crate::{Error, Image, Pixels, Result, Span, Warning, limits};

const TILE_BYTES: usize = 1024;
const FEATURE_BYTES: usize = 132;
const ALIGNMENT: u64 = 16;

/// Returns the number of cells. `at` is where the width is stored.
pub(super) fn check_size(width: u64, height: u64, at: u64) -> Result<Count> {
    if width < 2 || height < 2 {
        let cause = format!("a map of {width}×{height} cells is smaller than one tile");
        return Err(Error::malformed(if width < 2 { at } else { at + 4 }, cause));
    }
    if width.max(height) > limits::MAP_SIDE {
        let cause = format!(
            "a map of {width}×{height} cells is over the limit of {} a side",
            limits::MAP_SIDE
        );
        return Err(Error::limit(if width > limits::MAP_SIDE { at } else { at + 4 }, cause));
    }
    limits::check_vertices(width * height, at)?;
    Ok(Count { name: "width × height", at, value: width * height })
}

/// Claims what lies between here and a part that starts at the next multiple of 16.
pub(super) fn pad_to(r: &mut Reader<'_>, next: &[Pointer]) -> Result<()> {
    let gaps = next.iter().filter_map(|pointer| pointer.target.checked_sub(r.offset()));
    match gaps.min() {
        Some(gap @ 1..ALIGNMENT) => r.bytes("padding", gap as usize).map(drop),
        _ => Ok(()),
    }
}

/// The number of tiles that lie on a map of `width` by `height` cells.
pub(super) fn places(cells: Count, width: u32, height: u32) -> Count {
    let value = u64::from(width / 2) * u64::from(height / 2);
    Count { name: "width × height in tiles", value, ..cells }
}

pub(super) fn read_numbers(r: &mut Reader<'_>, count: Count, tiles: Pointer) -> Result<Vec<u16>> {
    r.array_of("tile_map", count, 2, move |r| {
        let number = r.u16("tile")?;
        r.leads_to(Some(tiles.target + u64::from(number) * TILE_BYTES as u64));
        Ok(number)
    })
}

/// `numbers_at` is where `numbers` were read.
pub(super) fn read_tiles(
    file: &Reader<'_>,
    (tiles, field): (Pointer, Count),
    (numbers, numbers_at): (Vec<u16>, u64),
    warnings: &mut Vec<Warning>,
) -> Result<Ground> {
    let (mut pixels, count) = (Vec::new(), field.value);
    if count > 0 {
        let mut r = file.follow(tiles)?;
        let stored = r.rest();
        field.items(&mut r, TILE_BYTES, |r| {
            r.list("tiles", count, TILE_BYTES, |r| r.bytes("pixels", TILE_BYTES).map(drop))
        })?;
        pixels = stored[..count as usize * TILE_BYTES].to_vec();
    }
    let is_stray = |&number: &u16| u64::from(number) >= count;
    if let Some(first) = numbers.iter().position(is_stray) {
        let strays = numbers.iter().filter(|number| is_stray(number)).count();
        warn(warnings, numbers_at + 2 * first as u64, || {
            format!("{strays} of the tile numbers are past the {count} tiles, and show no picture")
        });
    }
    Ok(Ground::Tiles { numbers, pixels })
}

pub(super) fn read_features(
    file: &Reader<'_>,
    features: Pointer,
    count: Count,
) -> Result<Vec<(String, Span)>> {
    if count.value == 0 {
        return Ok(Vec::new());
    }
    file.follow(features)?.array_of("features", count, FEATURE_BYTES, |r| {
        let start = r.offset();
        r.u32("index")?;
        Ok((r.padded_str("name", FEATURE_BYTES - 4)?, r.since(start)))
    })
}

/// A map is whole without its minimap, so a bad one is only a warning. `size` is for one that
/// does not store its own.
pub(super) fn read_minimap(
    file: &Reader<'_>,
    pointer: Pointer,
    size: Option<[u32; 2]>,
    warnings: &mut Vec<Warning>,
) -> Option<(Image, Span)> {
    let read = |r: &mut Reader<'_>| {
        let [width, height] = match size {
            Some(size) => size,
            None => [r.u32("width")?, r.u32("height")?],
        };
        let count = limits::check_image(width, height, pointer.target)?;
        let indices = r.bytes("pixels", count)?.to_vec();
        let pixels = Pixels::Indexed { indices, opaque: vec![true; count] };
        Ok((count > 0).then(|| (Image { width, height, pixels }, r.since(pointer.target))))
    };
    let minimap =
        file.follow(pointer.unless_null()?).and_then(|mut r| r.record(pointer.name, read));
    minimap.unwrap_or_else(|error: Error| {
        let at = error.offset().unwrap_or(pointer.at);
        warn(warnings, at, || format!("the minimap is left out: {}", error.cause()));
        None
    })
}

/// Drops the rows below and the columns to the right that hold nothing but `padding`.
pub(super) fn trimmed(image: Image, padding: u8) -> Image {
    let Pixels::Indexed { indices, .. } = &image.pixels else { return image };
    let rows = || indices.chunks_exact(image.width as usize);
    let used = |row: &[u8]| row.iter().rposition(|&index| index != padding).map(|last| last + 1);
    let last_row = rows().rposition(|row| used(row).is_some());
    let Some((width, last_row)) = rows().filter_map(used).max().zip(last_row) else { return image };
    let indices: Vec<u8> =
        rows().take(last_row + 1).flat_map(|row| &row[..width]).copied().collect();
    let pixels = Pixels::Indexed { opaque: vec![true; indices.len()], indices };
    Image { width: width as u32, height: last_row as u32 + 1, pixels }
}
