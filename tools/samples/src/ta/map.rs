//! TNT maps in their three forms, and SCT sections.

use std::collections::HashMap;

use crate::put::Put;

const TILE: usize = 32;
const MINIMAP_PADDING: u8 = 100;

#[derive(Clone)]
pub struct Map {
    /// In cells; even, as is `height`.
    pub width: usize,
    pub height: usize,
    pub sea_level: u32,
    /// Of a TNT's. An SCT's is fixed.
    pub minimap_side: usize,
    pub heights: Vec<u8>,
    /// The whole picture, with 16 pixels along each cell.
    pub picture: Vec<u8>,
    pub feature_names: Vec<String>,
    /// A cell's column and row, and an index into `feature_names`.
    pub features: Vec<([usize; 2], u16)>,
}

impl Map {
    /// `height` takes a cell, and `pixel` a place in the picture.
    pub fn new(
        [across, down]: [usize; 2],
        height: impl Fn(usize, usize) -> u8,
        pixel: impl Fn(usize, usize) -> u8,
    ) -> Self {
        Self {
            width: across,
            height: down,
            sea_level: 0,
            minimap_side: 252,
            heights: grid([across, down], height),
            picture: grid([16 * across, 16 * down], pixel),
            feature_names: Vec::new(),
            features: Vec::new(),
        }
    }

    /// Version 0x2000.
    pub fn tnt(&self) -> Vec<u8> {
        self.annihilation(0x2000, 40, |height, [low, high]| vec![height, low, high, 0])
    }

    /// Version 0x1020.
    pub fn old_tnt(&self) -> Vec<u8> {
        self.annihilation(0x1020, 56, |height, [low, _]| vec![height, 0, low, 0, 0, 0, 0, 0])
    }

    /// Version 0x4000, whose ground is all cut from `terrain/<picture in hex>.jpg`.
    pub fn kingdoms_tnt(&self, picture: u32) -> Vec<u8> {
        let mut out = self.header(0x4000, 52);
        let tiles = [self.width / 2, self.height / 2];
        out.set_size(12, self.sea_level as usize);
        out.point_here(16);
        out.extend(&self.heights);
        out.point_here(20);
        out.put_u16s(&self.feature_grid());
        self.put_names(&mut out, 24);
        out.point_here(32);
        (0..tiles[0] * tiles[1]).for_each(|_| out.put_u32(picture));
        out.point_here(36);
        out.extend(grid(tiles, |x, _| x as u8));
        out.point_here(40);
        out.extend(grid(tiles, |_, y| y as u8));
        for (at, side) in [(44, self.minimap_side / 2), (48, self.minimap_side)] {
            self.put_minimap(&mut out, at, side);
        }
        out
    }

    /// Version 2 or 3.
    pub fn sct(&self, version: u32) -> Vec<u8> {
        let (numbers, tiles) = self.tiles();
        let mut out = Vec::new();
        out.put_sizes([version as usize, 0, tiles.len(), 28, self.width / 2, self.height / 2, 0]);
        out.extend(tiles.concat());
        out.point_here(24);
        out.put_u16s(&numbers);
        for &height in &self.heights {
            out.push(height);
            out.put_gap(if version == 2 { 7 } else { 3 });
        }
        out.point_here(4);
        out.extend(self.minimap(128));
        out
    }

    fn header(&self, version: usize, size: usize) -> Vec<u8> {
        let mut out = Vec::new();
        out.put_sizes([version, self.width, self.height]);
        out.resize(size, 0);
        out
    }

    fn annihilation(
        &self,
        version: usize,
        minimap_at: usize,
        cell: fn(u8, [u8; 2]) -> Vec<u8>,
    ) -> Vec<u8> {
        let (numbers, tiles) = self.tiles();
        let mut out = self.header(version, 64);
        out.point_here(12);
        out.put_u16s(&numbers);
        out.resize(out.len().next_multiple_of(16), 0);
        out.point_here(16);
        for (&height, word) in self.heights.iter().zip(self.feature_grid()) {
            out.extend(cell(height, word.to_le_bytes()));
        }
        out.point_here(20);
        out.set_size(24, tiles.len());
        out.extend(tiles.concat());
        self.put_names(&mut out, 32);
        out.set_size(36, self.sea_level as usize);
        out.set_size(minimap_at + 4, 1);
        self.put_minimap(&mut out, minimap_at, self.minimap_side);
        out
    }

    /// The number of the tile at each place, and the different tiles.
    fn tiles(&self) -> (Vec<u16>, Vec<Vec<u8>>) {
        let (mut known, mut tiles, across) = (HashMap::new(), Vec::new(), self.width / 2);
        let numbers = (0..across * (self.height / 2)).map(|place| {
            let (left, top) = (place % across * TILE, place / across * TILE);
            let tile = grid([TILE; 2], |x, y| self.picture[(top + y) * 16 * self.width + left + x]);
            *known.entry(tile).or_insert_with_key(|tile| {
                tiles.push(tile.clone());
                tiles.len() as u16 - 1
            })
        });
        (numbers.collect(), tiles)
    }

    fn feature_grid(&self) -> Vec<u16> {
        let mut words = vec![0xffff; self.heights.len()];
        self.features.iter().for_each(|&([x, z], index)| words[z * self.width + x] = index);
        words
    }

    fn put_names(&self, out: &mut Vec<u8>, pointer_at: usize) {
        out.set_size(28, self.feature_names.len());
        out.point_here(pointer_at);
        for (index, name) in self.feature_names.iter().enumerate() {
            out.put_sizes([index]);
            out.put_cstr(name);
            out.put_gap(127 - name.len());
        }
    }

    fn put_minimap(&self, out: &mut Vec<u8>, pointer_at: usize, side: usize) {
        out.point_here(pointer_at);
        out.put_sizes([side, side]);
        out.extend(self.minimap(side));
    }

    fn minimap(&self, side: usize) -> Vec<u8> {
        let [width, height] = [16 * self.width, 16 * self.height];
        grid([side; 2], |x, y| match [x, y].map(|it| it * width.max(height) / side) {
            [x, y] if x < width && y < height => self.picture[y * width + x],
            _ => MINIMAP_PADDING,
        })
    }
}

pub(super) fn grid([width, height]: [usize; 2], value: impl Fn(usize, usize) -> u8) -> Vec<u8> {
    (0..width * height).map(|index| value(index % width, index / width)).collect()
}
