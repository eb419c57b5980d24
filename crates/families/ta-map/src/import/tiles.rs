//! The ground's picture, kept as tiles and scaled down if the whole would be too large.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use glam::{Vec2, Vec3};
use hexcavate_core::ta::{Ground, Map, Palette};

use super::height_at;
use hexcavate_scene::Frame;

/// The most pixels that a ground is given: 160 MB, before mip levels.
const MOST_PIXELS: u64 = 40_000_000;
const TILE: usize = Map::TILE as usize;
const NO_TILE: u32 = u32::MAX;

pub struct Tiles {
    /// Pixels along a tile as it is kept: 32, 16, 8 and so on.
    side: usize,
    texels: Vec<[u8; 4]>,
    /// For each place on the map, a tile of `texels` or [`NO_TILE`].
    numbers: Vec<u32>,
    /// For each of Kingdoms' pictures, the places that are still to be cut from it.
    wanted: BTreeMap<u32, Vec<(usize, [u8; 2])>>,
}

impl Tiles {
    /// With no picture yet: see [`paint`](Self::paint) and [`cut`](Self::cut).
    pub fn new(map: &Map) -> Self {
        let places = (map.width / 2 * (map.height / 2)) as usize;
        let fits = |side: &usize| places as u64 * (side * side) as u64 <= MOST_PIXELS;
        let side = [32, 16, 8, 4, 2].into_iter().find(fits).unwrap_or(1);
        let mut wanted = BTreeMap::<_, Vec<_>>::new();
        if let Ground::Cuttings(cuttings) = &map.ground {
            for (place, it) in cuttings.iter().enumerate() {
                wanted.entry(it.picture).or_default().push((place, [it.column, it.row]));
            }
        }
        Self { side, texels: Vec::new(), numbers: vec![NO_TILE; places], wanted }
    }

    /// Takes the tiles that the map itself holds.
    pub fn paint(&mut self, map: &Map, palette: &Palette) {
        let Ground::Tiles { numbers, pixels, .. } = &map.ground else { return };
        let stored = pixels.as_chunks::<{ TILE * TILE }>().0;
        let mut kept = HashMap::new();
        for (place, &number) in numbers.iter().enumerate() {
            let Some(tile) = stored.get(usize::from(number)) else { continue };
            let colour = |x: usize, y: usize| palette.colours[usize::from(tile[y * TILE + x])];
            self.numbers[place] = *kept.entry(number).or_insert_with(|| self.add(colour));
        }
    }

    /// The pictures that a Kingdoms map has yet to be given.
    pub fn wanted(&self) -> Vec<u32> {
        self.wanted.keys().copied().collect()
    }

    /// Takes the tiles that come from one picture. Returns whether it was large enough for all.
    pub fn cut(&mut self, picture: u32, frame: &Frame) -> bool {
        let (width, height) = (frame.width as usize, frame.height as usize);
        let (mut kept, mut is_whole) = (HashMap::new(), true);
        for (place, source) in self.wanted.remove(&picture).unwrap_or_default() {
            let [left, top] = source.map(|tiles| usize::from(tiles) * TILE);
            if left + TILE > width || top + TILE > height {
                is_whole = false;
                continue;
            }
            let colour = |x: usize, y: usize| {
                std::array::from_fn(|part| frame.rgba[4 * ((top + y) * width + left + x) + part])
            };
            self.numbers[place] = *kept.entry(source).or_insert_with(|| self.add(colour));
        }
        is_whole
    }

    /// How many of the game's pixels lie along one of these, if there is a picture at all.
    pub(super) fn reduction(&self) -> Option<usize> {
        (!self.texels.is_empty()).then_some(TILE / self.side)
    }

    fn add(&mut self, colour: impl Fn(usize, usize) -> [u8; 3]) -> u32 {
        let (side, step) = (self.side, TILE / self.side);
        for index in 0..side * side {
            let (left, top) = (index % side * step, index / side * step);
            let mut sum = [step * step / 2; 3];
            for inner in 0..step * step {
                let colour = colour(left + inner % step, top + inner / step);
                sum = [0, 1, 2].map(|part| sum[part] + usize::from(colour[part]));
            }
            let [red, green, blue] = sum.map(|total| (total / (step * step)) as u8);
            self.texels.push([red, green, blue, 255]);
        }
        (self.texels.len() / (side * side) - 1) as u32
    }

    /// The picture of a rectangle of places.
    pub(super) fn picture(&self, map: &Map, columns: Range<u32>, rows: Range<u32>) -> Frame {
        // Heights alone have little detail to show.
        let side = if self.texels.is_empty() { self.side.min(4) } else { self.side };
        let (width, height) = (columns.len() * side, rows.len() * side);
        let mut texels = Vec::with_capacity(width * height);
        for (row, y) in rows.flat_map(|row| (0..side).map(move |y| (row, y))) {
            for column in columns.clone() {
                match self.numbers[(row * (map.width / 2) + column) as usize] {
                    NO_TILE => texels.extend((0..side).map(|x| {
                        let inner = (Vec2::new(x as f32, y as f32) + 0.5) / side as f32;
                        relief(map, (Vec2::new(column as f32, row as f32) + inner) * TILE as f32)
                    })),
                    number => texels.extend_from_slice(
                        &self.texels[(number as usize * side + y) * side..][..side],
                    ),
                }
            }
        }
        Frame::still(width as u32, height as u32, texels.into_flattened())
    }
}

/// What stands in for a pixel of a missing tile: an atlas's colour for the height there.
fn relief(map: &Map, pixel: Vec2) -> [u8; 4] {
    const SHORE: Vec3 = Vec3::new(206., 192., 146.);
    const DEEP: Vec3 = Vec3::new(40., 70., 110.);
    const LAND: [Vec3; 4] =
        [SHORE, Vec3::new(92., 140., 76.), Vec3::new(140., 118., 84.), Vec3::splat(232.)];
    // The ground that shows at a pixel lies south of it by half its height.
    let height = (0..3).fold(0., |height, _| height_at(map, pixel + Vec2::Y * height / 2.));
    let sea = map.sea_level.map_or(0, |it| it.0.min(254)) as f32;
    let colour = if height < sea {
        DEEP.lerp(SHORE, height / sea)
    } else {
        let place = 3. * ((height - sea) / (255. - sea)).powf(0.6);
        let band = (place as usize).min(2);
        LAND[band].lerp(LAND[band + 1], place - band as f32)
    };
    colour.extend(255.).to_array().map(|part| part as u8)
}
