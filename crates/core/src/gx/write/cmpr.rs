//! One block of CMPR. Squish's cluster fit finds its two ends as if for a PC, which blends them in
//! thirds. They are then moved to suit the console, which blends in eighths.

use texpresso::{Algorithm, COLOUR_WEIGHTS_UNIFORM, Format, Params};

use super::texels::rgb565;
use crate::Picture;
use crate::gx::texels;
use crate::image::write::Rgba;

const BITS: [u32; 3] = [5, 6, 5];
const CLEAR: u8 = 3;

/// For each channel, the two ends as they are stored.
type Ends = [[i32; 2]; 3];

#[derive(Clone, Copy)]
struct Fit {
    ends: Ends,
    /// Otherwise it has three colours, and its last selector is clear.
    has_four: bool,
    selectors: [u8; 16],
    error: i32,
}

/// What each selector gives in one channel.
fn blends(ends: [i32; 2], channel: usize, has_four: bool) -> [i32; 4] {
    let [p, q] = ends.map(|end| end << (8 - BITS[channel]) | end >> (2 * BITS[channel] - 8));
    match has_four {
        true => [p, q, (5 * p + 3 * q) >> 3, (3 * p + 5 * q) >> 3],
        false => [p, q, (p + q) >> 1, (p + q) >> 1],
    }
}

fn is_in_range(ends: [i32; 2], channel: usize) -> bool {
    ends.iter().all(|end| (0..1 << BITS[channel]).contains(end))
}

impl Fit {
    /// Gives each of the opaque texels its nearest colour.
    fn new(ends: Ends, has_four: bool, texels: &[[i32; 3]]) -> Self {
        let [red, green, blue] = [0, 1, 2].map(|channel| blends(ends[channel], channel, has_four));
        let mut fit = Self { ends, has_four, selectors: [0; 16], error: 0 };
        for (&[r, g, b], selector) in texels.iter().zip(&mut fit.selectors) {
            let mut best = i32::MAX;
            // With three colours the fourth equals the third, and so is never taken.
            for n in 0..4 {
                let (r, g, b) = (r - red[n], g - green[n], b - blue[n]);
                let error = r * r + g * g + b * b;
                if error < best {
                    (best, *selector) = (error, n as u8);
                }
            }
            fit.error += best;
        }
        fit
    }

    /// The best ends nearby for the selectors as they are, which each channel can find alone.
    fn refitted(&self, texels: &[[i32; 3]]) -> Ends {
        [0, 1, 2].map(|channel| {
            let (mut counts, mut sums) = ([0; 4], [0; 4]);
            for (texel, &selector) in texels.iter().zip(&self.selectors) {
                counts[usize::from(selector)] += 1;
                sums[usize::from(selector)] += texel[channel];
            }
            let error = |ends: &[i32; 2]| -> i32 {
                let values = blends(*ends, channel, self.has_four);
                (0..4).map(|n| values[n] * (counts[n] * values[n] - 2 * sums[n])).sum()
            };
            let [p, q] = self.ends[channel];
            let nearby = (0..25).map(|step| [p + step / 5 - 2, q + step % 5 - 2]);
            nearby.filter(|&ends| is_in_range(ends, channel)).min_by_key(error).unwrap_or([p, q])
        })
    }

    /// A step of one end in one channel may pay only once the texels choose their colours again.
    fn nudged(mut self, texels: &[[i32; 3]]) -> Self {
        for step in 0..12 {
            let (mut ends, channel) = (self.ends, step / 4);
            ends[channel][step / 2 % 2] += [-1, 1][step % 2];
            if is_in_range(ends[channel], channel) {
                let next = Self::new(ends, self.has_four, texels);
                self = if next.error < self.error { next } else { self };
            }
        }
        self
    }

    /// Each round lowers the error, so it is never worse than where it started.
    fn refined(mut self, texels: &[[i32; 3]]) -> Self {
        for _ in 0..8 {
            let mut next = Self::new(self.refitted(texels), self.has_four, texels);
            if next.error >= self.error {
                next = self.nudged(texels);
            }
            if next.error >= self.error {
                break;
            }
            self = next;
        }
        self
    }

    /// The order of the ends tells the console how many colours there are.
    fn stored(&self, opaque: u32) -> [u8; 8] {
        let [red, green, blue] = self.ends;
        let [p, q] = [0, 1].map(|end| (red[end] << 11 | green[end] << 5 | blue[end]) as u16);
        let is_swapped = (p > q) != self.has_four;
        let (mut chosen, mut selectors) = (self.selectors.into_iter(), 0);
        for place in 0..16 {
            let selector = match (opaque >> place & 1 == 1).then(|| chosen.next()).flatten() {
                None => CLEAR,
                Some(_) if p == q => 0,
                Some(selector) if is_swapped && (self.has_four || selector < 2) => selector ^ 1,
                Some(selector) => selector,
            };
            selectors = selectors << 2 | u64::from(selector);
        }
        let (p, q) = if is_swapped { (q, p) } else { (p, q) };
        (u64::from(p) << 48 | u64::from(q) << 32 | selectors).to_be_bytes()
    }
}

fn shows(block: &[u8; 8], pixels: &[Rgba; 16], inside: u32) -> bool {
    let shown = texels::decode(super::TextureFormat::Cmpr as u8, [4, 4], &block.repeat(4), &[]);
    let mut pairs = shown.as_chunks::<4>().0.iter().zip(pixels).enumerate();
    pairs.all(|(place, (a, b))| inside >> place & 1 == 0 || a == b || a[3] == 0 && b[3] == 0)
}

/// The block at a corner. The `old` one stays if it is exact, so that retouching one part of a
/// texture costs the rest nothing.
pub(super) fn block(picture: &Picture, [left, top]: [usize; 2], old: Option<&[u8; 8]>) -> [u8; 8] {
    let (mut pixels, mut inside, mut opaque) = ([[0; 4]; 16], 0, 0);
    let mut texels = Vec::with_capacity(16);
    for (place, pixel) in pixels.iter_mut().enumerate() {
        let (x, y) = (left + place % 4, top + place / 4);
        if x < picture.width && y < picture.height {
            *pixel = picture.pixels[y * picture.width + x];
            inside |= 1 << place;
            if pixel[3] >= 128 {
                opaque |= 1 << place;
                texels.push([pixel[0], pixel[1], pixel[2]].map(i32::from));
            }
        }
    }
    if let Some(old) = old.filter(|old| shows(old, &pixels, inside)) {
        return *old;
    } else if texels.is_empty() {
        // A clear texel keeps a colour, which filtering blends into its neighbours.
        let sum = |channel: usize| pixels.iter().map(|it| u32::from(it[channel])).sum::<u32>();
        let mean = [0, 1, 2, 3].map(|channel| (sum(channel) / inside.count_ones().max(1)) as u8);
        let [high, low] = rgb565(mean).to_be_bytes();
        return [high, low, high, low, 0xff, 0xff, 0xff, 0xff];
    }
    let (algorithm, weights) = (Algorithm::ClusterFit, COLOUR_WEIGHTS_UNIFORM);
    let params = Params { algorithm, weights, weigh_colour_by_alpha: false };
    let mut found = [0; 8];
    Format::Bc1.compress_block_masked(pixels, inside, params, &mut found);
    let found = [0, 2].map(|at| i32::from(u16::from_le_bytes([found[at], found[at + 1]])));
    let ends = [(11, 31), (5, 63), (0, 31)].map(|(at, mask)| found.map(|end| end >> at & mask));
    let fit = |has_four| Fit::new(ends, has_four, &texels).refined(&texels);
    let (three, four) = (fit(false), (opaque == inside).then(|| fit(true)));
    four.filter(|four| four.error <= three.error).unwrap_or(three).stored(opaque)
}
