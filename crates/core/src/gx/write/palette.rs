//! The palette of a C4, C8 or C14X2 texture.

use std::collections::BTreeMap;

use color_quant::NeuQuant;

use super::TextureFormat;
use super::texels::{ia8, rgb5a3, rgb565};
use crate::Picture;
use crate::gx::texels;
use crate::image::write::{Rgba, distance, nearest};

/// Rounds of k-means.
const ROUNDS: usize = 12;
/// The largest palette for which every colour is compared with every entry.
const SEARCHED: usize = 256;

/// Colours as they are stored, each with the weight of its pixels.
type Histogram = BTreeMap<u16, u64>;

pub(super) struct Palette {
    pub(super) format: u8,
    entries: Vec<u16>,
    /// For each stored colour.
    indices: Vec<u16>,
    /// How many the first level has, if they do not all fit.
    excess: Option<usize>,
}

fn pack(format: u8, pixel: Rgba) -> u16 {
    [ia8, rgb565, rgb5a3][usize::from(format)](pixel)
}

fn unpack(format: u8, entry: u16) -> Rgba {
    [texels::ia8, texels::rgb565, texels::rgb5a3][usize::from(format)](entry.to_be_bytes())
}

/// The format that is nearest to the picture; of several, `preferred`.
fn best_format(picture: &Picture, preferred: u8) -> u8 {
    let cost = |&format: &u8| {
        let error = |&pixel| u64::from(distance(unpack(format, pack(format, pixel)), pixel));
        // However little of it is clear, that is not traded for a bit of green.
        let loses_alpha = format == 1 && picture.pixels.iter().any(|pixel| pixel[3] < 255);
        (loses_alpha, picture.pixels.iter().map(error).sum::<u64>(), format != preferred)
    };
    (0..3).min_by_key(cost).unwrap_or(preferred)
}

fn histogram(levels: &[Picture], format: u8) -> Histogram {
    let mut weights = vec![0; 1 << 16];
    for &pixel in levels.iter().flat_map(|level| &level.pixels) {
        // What is clear is seldom seen, whatever its colour.
        weights[usize::from(pack(format, pixel))] += if pixel[3] == 0 { 1 } else { 16 };
    }
    (0..=u16::MAX).zip(weights).filter(|it| it.1 > 0).collect()
}

/// NeuQuant gives a start, and k-means moves it among the colours that can be stored.
fn reduce(histogram: &Histogram, format: u8, most: usize) -> Vec<u16> {
    if histogram.len() <= most || most == 0 {
        return histogram.keys().copied().take(most).collect();
    }
    let colours: Vec<_> = histogram.iter().map(|(&it, &n)| (unpack(format, it), n)).collect();
    let samples: Vec<_> = colours.iter().flat_map(|it| it.0).collect();
    let start = NeuQuant::new(1, most, &samples).color_map_rgba();
    let stored = |colour| unpack(format, pack(format, colour));
    let mut entries: Vec<_> = start.as_chunks().0.iter().map(|&it| stored(it)).collect();
    for _ in 0..ROUNDS {
        let (mut sums, mut errors) = (vec![([0; 4], 0); most], Vec::new());
        for &(colour, weight) in &colours {
            let (place, error) = nearest(&entries, colour);
            let (sum, total) = &mut sums[place];
            (0..4).for_each(|channel| sum[channel] += weight * u64::from(colour[channel]));
            *total += weight;
            errors.push(weight * u64::from(error));
        }
        for (entry, (sum, total)) in entries.iter_mut().zip(sums) {
            if total > 0 {
                *entry = stored(sum.map(|sum| ((sum + total / 2) / total) as u8));
                continue;
            }
            // An entry that nothing uses goes to the colour that is served worst.
            let worst = (0..errors.len()).max_by_key(|&at| errors[at]).unwrap_or(0);
            *entry = colours[worst].0;
            for (error, &(colour, weight)) in errors.iter_mut().zip(&colours) {
                *error = (weight * u64::from(distance(*entry, colour))).min(*error);
            }
        }
    }
    entries.into_iter().map(|colour| pack(format, colour)).collect()
}

impl Palette {
    /// The first level's colours come first, and the smaller levels have what room is left.
    pub(super) fn of(levels: &[Picture], most: usize, preferred: u8) -> Self {
        let format = best_format(&levels[0], preferred);
        let (first, mut rest) = (histogram(&levels[..1], format), histogram(&levels[1..], format));
        rest.retain(|colour, _| !first.contains_key(colour));
        let excess = Some(first.len()).filter(|&count| count > most);
        let mut palette = Self { format, entries: Vec::new(), indices: vec![0; 1 << 16], excess };
        if most > SEARCHED {
            palette.merge_neighbours(&first, &rest, most);
            return palette;
        }
        palette.entries = reduce(&first, format, most);
        palette.entries.extend(reduce(&rest, format, most - palette.entries.len()));
        let colours: Vec<_> = palette.entries.iter().map(|&it| unpack(format, it)).collect();
        for &colour in first.keys().chain(rest.keys()) {
            palette.indices[usize::from(colour)] =
                nearest(&colours, unpack(format, colour)).0 as u16;
        }
        palette
    }

    /// A quarter of all the colours fit, so it is enough to merge those that differ in two low bits.
    fn merge_neighbours(&mut self, first: &Histogram, rest: &Histogram, most: usize) {
        let format = self.format;
        let coarse = |colour: u16| match format {
            0 => colour & !0x0101,
            2 if colour < 0x8000 => colour & !0x0101,
            1 => colour & !0x0021,
            _ => colour & !0x0401,
        };
        let mut cells = BTreeMap::new();
        let is_exact = [self.excess.is_none(), first.len() + rest.len() <= most];
        for (colours, is_exact) in [first, rest].into_iter().zip(is_exact) {
            for &colour in colours.keys() {
                let mut index = cells.get(&coarse(colour)).copied().filter(|_| !is_exact);
                if index.is_none() && self.entries.len() < most {
                    index = Some(self.entries.len() as u16);
                    cells.extend(index.map(|index| (coarse(colour), index)));
                    self.entries.push(colour);
                }
                let apart = |&at: &u16| {
                    distance(unpack(format, self.entries[usize::from(at)]), unpack(format, colour))
                };
                let index = index.or_else(|| cells.values().copied().min_by_key(apart));
                self.indices[usize::from(colour)] = index.unwrap_or(0);
            }
        }
    }

    pub(super) fn index(&self, pixel: Rgba) -> u16 {
        self.indices[usize::from(pack(self.format, pixel))]
    }

    /// The console loads sixteen entries at a time.
    pub(super) fn stored(&self) -> Vec<u8> {
        let mut bytes: Vec<_> = self.entries.iter().flat_map(|it| it.to_be_bytes()).collect();
        bytes.resize(bytes.len().next_multiple_of(32), 0);
        bytes
    }

    pub(super) fn loss(&self, format: TextureFormat) -> Option<String> {
        let (count, most, name) = (self.excess?, format.colours()?, format.name());
        Some(format!("{name} holds {most} colours, so the picture's {count} were reduced"))
    }
}
