//! TNT: a map's ground and features, in Total Annihilation's two forms and Kingdoms' one.

use std::collections::BTreeMap;

use super::{Cutting, Ground, Map, Placement, nth, parts};
use crate::read::{Count, Reader};
use crate::{Result, Span};

const OLD: u32 = 0x1020;
const USUAL: u32 = 0x2000;
const KINGDOMS: u32 = 0x4000;
const NO_FEATURE: u16 = 0xffff;
const MINIMAP_PADDING: u8 = 100;

pub(crate) fn sniff(head: &[u8], size: u64) -> bool {
    let mut r = Reader::new(head);
    let mut word = || r.u32("word").map_or(0, u64::from);
    let [version, width, height, fourth, fifth] = [(); 5].map(|()| word());
    let is_side = |side: u64| (2..=4096).contains(&side) && side.is_multiple_of(2);
    let follows_header = match version as u32 {
        OLD | USUAL => fourth == 64,
        KINGDOMS => fifth == 52,
        _ => false,
    };
    follows_header && is_side(width) && is_side(height) && width * height < size
}

pub(crate) fn read(r: &mut Reader<'_>) -> Result<Map> {
    match r.quiet().u32("version") {
        Ok(KINGDOMS) => read_kingdoms(r),
        _ => read_annihilation(r),
    }
}

/// The version, width and height, and the number of cells.
fn read_start(r: &mut Reader<'_>) -> Result<([u32; 3], Count)> {
    let version = r.u32("version")?;
    let form = match version {
        OLD => "early Total Annihilation",
        USUAL => "Total Annihilation",
        KINGDOMS => "Kingdoms",
        _ => {
            bail!(unsupported, 0, "version is {version:#x}, not 0x1020, 0x2000 or 0x4000");
        }
    };
    r.means(|| form);
    let [width, height] = [r.u32("width")?, r.u32("height")?];
    Ok(([version, width, height], parts::check_size(width.into(), height.into(), 4)?))
}

fn read_sea_level(r: &mut Reader<'_>) -> Result<Option<(u32, Span)>> {
    let start = r.offset();
    Ok(Some((r.u32("sea_level")?, r.since(start))))
}

fn read_feature(r: &mut Reader<'_>) -> Result<u16> {
    let feature = r.u16("feature")?;
    match feature {
        0xfffc => r.means(|| "void"),
        0xff00.. => r.means(|| "none"),
        _ => {}
    }
    Ok(feature)
}

/// The height and the feature.
fn read_cell(r: &mut Reader<'_>, version: u32) -> Result<(u8, u16)> {
    let height = r.u8("height")?;
    if version == USUAL {
        let feature = read_feature(r)?;
        r.unused(1)?;
        return Ok((height, feature));
    }
    r.unused(1)?;
    let feature = r.u8("feature")?;
    r.unused(5)?;
    Ok((height, if feature < 0xfc { feature.into() } else { NO_FEATURE }))
}

/// `first` is where the first cell's word lies.
fn placements(words: impl Iterator<Item = u16>, count: Count, first: Span) -> Vec<Placement> {
    let placed = (0..).zip(words).filter(|&(_, word)| u64::from(word) < count.value.min(0xff00));
    placed.map(|(cell, feature)| Placement { cell, feature, span: nth(first, cell) }).collect()
}

fn read_annihilation(r: &mut Reader<'_>) -> Result<Map> {
    let (start, grids, tiles, features, sea_level, minimap) = r.record("header", |r| {
        let start = read_start(r)?;
        let grids = [r.pointer("tile_map")?, r.pointer("cells")?];
        let tiles = (r.pointer("tiles")?, r.count("tile_count", Reader::u32)?);
        let features = (r.count("feature_count", Reader::u32)?, r.pointer("features")?);
        let sea_level = read_sea_level(r)?;
        if start.0[0] == OLD {
            r.bytes("unknown", 16)?;
        }
        let minimap = r.pointer("minimap")?;
        r.u32("flags")?;
        if start.0[0] == USUAL {
            r.bytes("reserved", 16)?;
        }
        Ok((start, grids, tiles, features, sea_level, minimap))
    })?;
    let (([version, width, height], size), [tile_map, cells]) = (start, grids);
    let starts = [tile_map, cells, tiles.0, features.1, minimap];
    let mut warnings = Vec::new();

    let mut grid = r.follow(tile_map)?;
    let numbers = parts::read_numbers(&mut grid, parts::places(size, width, height), tiles.0)?;
    parts::pad_to(&mut grid, &starts)?;
    let stride = if version == OLD { 8 } else { 4 };
    let first_cell = Span::new(cells.target, stride as u64);
    let mut grid = r.follow(cells)?;
    let cells = grid.array_of("cells", size, stride, move |r| read_cell(r, version))?;
    parts::pad_to(&mut grid, &starts)?;
    Ok(Map {
        version,
        width,
        height,
        sea_level,
        heights: cells.iter().map(|cell| cell.0).collect(),
        ground: parts::read_tiles(r, tiles, (numbers, tile_map.target), &mut warnings)?,
        features: parts::read_features(r, features.1, features.0)?,
        placements: placements(cells.iter().map(|cell| cell.1), features.0, first_cell),
        minimap: parts::read_minimap(r, minimap, None, &mut warnings)
            .map(|(image, span)| (parts::trimmed(image, MINIMAP_PADDING), span)),
        warnings,
        added: BTreeMap::new(),
        first_cell,
        first_tile: Span::new(tile_map.target, 2),
    })
}

fn read_kingdoms(r: &mut Reader<'_>) -> Result<Map> {
    let (start, sea_level, grids, features, sources, minimaps) = r.record("header", |r| {
        Ok((
            read_start(r)?,
            read_sea_level(r)?,
            [r.pointer("heights")?, r.pointer("feature_grid")?],
            (r.pointer("features")?, r.count("feature_count", Reader::u32)?),
            [r.pointer("images")?, r.pointer("columns")?, r.pointer("rows")?],
            [r.pointer("small_minimap")?, r.pointer("large_minimap")?],
        ))
    })?;
    let ([version, width, height], cells) = start;
    let tiles = parts::places(cells, width, height);
    let heights = r.follow(grids[0])?.array_of("heights", cells, 1, |r| r.u8("height"))?;
    let words = r.follow(grids[1])?.array_of("feature_grid", cells, 2, read_feature)?;
    let names = parts::read_features(r, features.0, features.1)?;
    let pictures = r.follow(sources[0])?.array_of("images", tiles, 4, |r| {
        let picture = r.u32("image")?;
        r.means(|| format!("terrain/{picture:08x}.jpg"));
        Ok(picture)
    })?;
    let columns = r.follow(sources[1])?.array_of("columns", tiles, 1, |r| r.u8("column"))?;
    let rows = r.follow(sources[2])?.array_of("rows", tiles, 1, |r| r.u8("row"))?;
    let cuttings = pictures.into_iter().zip(columns).zip(rows);
    let cuttings = cuttings.map(|((picture, column), row)| Cutting { picture, column, row });
    let mut warnings = Vec::new();
    let [small, large] =
        minimaps.map(|pointer| parts::read_minimap(r, pointer, None, &mut warnings));
    Ok(Map {
        version,
        width,
        height,
        sea_level,
        heights,
        ground: Ground::Cuttings(cuttings.collect()),
        features: names,
        placements: placements(words.into_iter(), features.1, Span::new(grids[1].target, 2)),
        minimap: large.or(small),
        warnings,
        added: BTreeMap::new(),
        first_cell: Span::new(grids[0].target, 1),
        first_tile: Span::new(sources[0].target, 4),
    })
}
