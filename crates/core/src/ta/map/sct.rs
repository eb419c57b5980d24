//! SCT: a piece of ground that the map editor stamps into maps.

use std::collections::BTreeMap;

use super::{Map, parts};
use crate::read::Reader;
use crate::{Result, Span};

const MINIMAP_SIZE: [u32; 2] = [128, 128];

pub(crate) fn read(r: &mut Reader<'_>) -> Result<Map> {
    let (version, minimap, tiles, [across, down], data) = r.record("header", |r| {
        let version = r.u32("version")?;
        if !matches!(version, 2 | 3) {
            bail!(unsupported, 0, "version is {version}, not 2 or 3");
        }
        let (minimap, count) = (r.pointer("minimap")?, r.count("tile_count", Reader::u32)?);
        let tiles = (r.pointer("tiles")?, count);
        let size = [r.u32("width_in_tiles")?, r.u32("height_in_tiles")?];
        Ok((version, minimap, tiles, size, r.pointer("data")?))
    })?;
    let cells = parts::check_size(2 * u64::from(across), 2 * u64::from(down), 16)?;
    let mut warnings = Vec::new();
    let mut grids = r.follow(data)?;
    let numbers =
        parts::read_numbers(&mut grids, parts::places(cells, 2 * across, 2 * down), tiles.0)?;
    let stride = if version == 2 { 8 } else { 4 };
    let first_cell = Span::new(grids.offset(), stride as u64);
    let heights = grids.array_of("cells", cells, stride, move |r| {
        let height = r.u8("height")?;
        r.unused(stride - 1)?;
        Ok(height)
    })?;
    Ok(Map {
        version,
        width: 2 * across,
        height: 2 * down,
        sea_level: None,
        heights,
        ground: parts::read_tiles(r, tiles, (numbers, data.target), &mut warnings)?,
        features: Vec::new(),
        placements: Vec::new(),
        minimap: parts::read_minimap(r, minimap, Some(MINIMAP_SIZE), &mut warnings),
        warnings,
        added: BTreeMap::new(),
        first_cell,
        first_tile: Span::new(data.target, 2),
    })
}
