//! TNT maps and SCT sections: a grid of heights under a picture made of tiles.

mod parts;
pub(crate) mod sct;
pub(crate) mod tnt;

use std::collections::BTreeMap;

use crate::read::Reader;
use crate::{Image, Result, Span, Warning};

/// A map, or an editor's section of one. Its grids run in rows from the north-west corner.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Map {
    /// As stored: 0x1020, 0x2000 or 0x4000 for a TNT, and 2 or 3 for an SCT.
    pub version: u32,
    /// Cells from west to east; at least 2.
    pub width: u32,
    /// Cells from north to south; at least 2.
    pub height: u32,
    /// Heights below it are under water. It comes with its bytes. A section has none.
    pub sea_level: Option<(u32, Span)>,
    /// One for each cell, at its north-west corner.
    pub heights: Vec<u8>,
    /// The picture, which has a tile for each two cells by two.
    pub ground: Ground,
    /// The kinds of feature: each a section's name in `features/`, with its record.
    pub features: Vec<(String, Span)>,
    /// Where the features stand.
    pub placements: Vec<Placement>,
    /// The largest one stored, less its padding, with its bytes.
    pub minimap: Option<(Image, Span)>,
    /// What is odd about the file.
    pub warnings: Vec<Warning>,
    /// The placements that [`Map::place`] put at the end, by cell. Those before are in cell order.
    added: BTreeMap<u32, usize>,
    first_cell: Span,
    first_tile: Span,
}

/// Where a [`Map`]'s tiles come from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ground {
    /// The file holds them.
    #[non_exhaustive]
    Tiles {
        /// Which tile lies at each place. A number can be past the last tile.
        numbers: Vec<u16>,
        /// 32×32 palette indices for each tile, top row first.
        pixels: Vec<u8>,
    },
    /// Kingdoms cuts each from a picture of the game's.
    Cuttings(Vec<Cutting>),
}

/// A tile's place in a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Cutting {
    /// In eight hex digits, the name of a JPEG file in `terrain/`.
    pub picture: u32,
    /// Tiles from the left.
    pub column: u8,
    /// Tiles from the top.
    pub row: u8,
}

/// One feature on a [`Map`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placement {
    /// The index of the cell at the north-west corner of its footprint.
    pub cell: u32,
    /// An index into [`Map::features`].
    pub feature: u16,
    /// The bytes that put it there.
    pub span: Span,
}

impl Map {
    /// Pixels along the side of a cell.
    pub const CELL: u32 = 16;
    /// Pixels along the side of a tile.
    pub const TILE: u32 = 32;

    /// Reads a whole TNT file, of Total Annihilation or of Kingdoms.
    pub fn parse_tnt(bytes: &[u8]) -> Result<Self> {
        tnt::read(&mut Reader::new(bytes))
    }

    /// Reads a whole SCT file.
    pub fn parse_sct(bytes: &[u8]) -> Result<Self> {
        sct::read(&mut Reader::new(bytes))
    }

    /// Adds a feature that the map's OTA places at a cell, unless that lies outside the map. It
    /// takes the place of any that stands there. A kind that is new has an empty record.
    pub fn place(&mut self, name: &str, [x, z]: [u32; 2]) {
        let known = self.features.iter().position(|feature| feature.0.eq_ignore_ascii_case(name));
        let index = u16::try_from(known.unwrap_or(self.features.len()));
        if let Some(feature) = index.ok().filter(|_| x < self.width && z < self.height) {
            self.features.extend(known.is_none().then(|| (name.to_owned(), Span::default())));
            let cell = z * self.width + x;
            let placement = Placement { cell, feature, span: self.cell_span(cell) };
            let stored = &self.placements[..self.placements.len().saturating_sub(self.added.len())];
            let taken = stored.binary_search_by_key(&cell, |placement| placement.cell).ok();
            match taken
                .or(self.added.get(&cell).copied())
                .and_then(|place| self.placements.get_mut(place))
            {
                Some(earlier) => *earlier = placement,
                None => {
                    self.added.insert(cell, self.placements.len());
                    self.placements.push(placement);
                }
            }
        }
    }

    /// The record that holds a cell's height.
    pub fn cell_span(&self, cell: u32) -> Span {
        nth(self.first_cell, cell)
    }

    /// The bytes that choose the tile at a place.
    pub fn tile_span(&self, place: u32) -> Span {
        nth(self.first_tile, place)
    }
}

fn nth(first: Span, index: u32) -> Span {
    Span::new(first.start + u64::from(index) * first.len, first.len)
}
