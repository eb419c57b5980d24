//! From rows of RGBA to the tiles of each format.

use super::palette::Palette;
use super::{TextureFormat, cmpr};
use crate::Picture;
use crate::gx::texels::{self, tile_of};
use crate::image::write::{Coverage, Rgba, distance, narrow};

#[derive(Default)]
pub(super) struct Encoded {
    /// Every level.
    pub(super) image: Vec<u8>,
    pub(super) palette: Vec<u8>,
    pub(super) palette_format: u8,
    pub(super) warnings: Vec<String>,
}

fn grey([red, green, blue, _]: Rgba) -> u8 {
    ((77 * u32::from(red) + 150 * u32::from(green) + 29 * u32::from(blue) + 128) >> 8) as u8
}

pub(super) fn ia8(pixel: Rgba) -> u16 {
    u16::from_be_bytes([pixel[3], grey(pixel)])
}

pub(super) fn rgb565([red, green, blue, _]: Rgba) -> u16 {
    narrow(red, 5) << 11 | narrow(green, 6) << 5 | narrow(blue, 5)
}

/// The form with alpha can be opaque too, and has colours that the other lacks.
pub(super) fn rgb5a3(pixel: Rgba) -> u16 {
    let [red, green, blue, alpha] = pixel;
    let opaque = 0x8000 | narrow(red, 5) << 10 | narrow(green, 5) << 5 | narrow(blue, 5);
    let other =
        narrow(alpha, 3) << 12 | narrow(red, 4) << 8 | narrow(green, 4) << 4 | narrow(blue, 4);
    let error = |stored: u16| distance(texels::rgb5a3(stored.to_be_bytes()), pixel);
    if other >> 12 == 7 && error(opaque) <= error(other) { opaque } else { other }
}

/// The next level. Where alpha is coverage, what is clear must not tint what is not.
fn halved(picture: &Picture, weighs_by_alpha: bool) -> Picture {
    let [width, height] = [picture.width, picture.height].map(|side| (side / 2).max(1));
    let pixel = |place: usize| {
        let four = [0, 1, 2, 3].map(|corner| {
            let x = (place % width * 2 + corner % 2).min(picture.width - 1);
            let y = (place / width * 2 + corner / 2).min(picture.height - 1);
            picture.pixels[y * picture.width + x].map(u32::from)
        });
        let is_weighed = weighs_by_alpha && four.iter().any(|pixel| pixel[3] > 0);
        [0, 1, 2, 3].map(|channel| {
            let weight = |pixel: &[u32; 4]| if is_weighed && channel < 3 { pixel[3] } else { 1 };
            let sum: u32 = four.iter().map(|pixel| pixel[channel] * weight(pixel)).sum();
            let total: u32 = four.iter().map(weight).sum();
            ((sum + total / 2) / total) as u8
        })
    };
    Picture { width, height, pixels: (0..width * height).map(pixel).collect() }
}

fn losses(picture: &Picture, format: TextureFormat) -> Vec<String> {
    use TextureFormat::{Cmpr, I4, I8, Ia4, Ia8, Rgb565};
    let (name, coverage) = (format.name(), Coverage::of(&picture.pixels));
    let has_colour = picture.pixels.iter().any(|&[r, g, b, a]| a > 0 && (r != g || g != b));
    let mut warnings = Vec::new();
    if has_colour && matches!(format, I4 | I8 | Ia4 | Ia8) {
        warnings.push(format!("{name} holds only greys, so the picture's colour is lost"));
    }
    let has_own_alpha = || picture.pixels.iter().any(|&pixel| pixel[3] != grey(pixel));
    warnings.extend(match (format, coverage) {
        (_, Coverage::Opaque) => None,
        (I4 | I8, _) if has_own_alpha() => Some(format!(
            "{name} takes its alpha from its grey, so the picture's transparency is lost; \
             IA8 would keep it"
        )),
        (Rgb565, _) => {
            Some("RGB565 has no alpha, so the picture's transparency is lost; RGB5A3 has".into())
        }
        (Cmpr, Coverage::Translucent) => Some(
            "CMPR's texels are opaque or clear, so partial transparency is lost; \
             RGBA8 would keep it"
                .into(),
        ),
        _ => None,
    });
    warnings
}

/// `earlier` is the first level that is being replaced, if that is of this format and size.
pub(super) fn encode(
    picture: &Picture,
    format: TextureFormat,
    levels: u8,
    earlier: &[u8],
    palette_format: u8,
) -> Encoded {
    use TextureFormat::{C4, C8, C14x2, Cmpr, I4, I8, Ia4, Ia8, Rgb5a3, Rgb565, Rgba8};
    let next = |level: &Picture| Some(halved(level, !matches!(format, I4 | I8 | Rgb565)));
    let levels: Vec<_> =
        std::iter::successors(Some(picture.clone()), next).take(levels.into()).collect();
    let mut encoded = Encoded { warnings: losses(picture, format), ..Encoded::default() };
    let palette = format.colours().map(|most| Palette::of(&levels, most, palette_format));
    if let Some(palette) = &palette {
        (encoded.palette, encoded.palette_format) = (palette.stored(), palette.format);
        encoded.warnings.extend(palette.loss(format));
    }
    let value = |pixel: Rgba| match format {
        I4 => narrow(grey(pixel), 4),
        I8 => grey(pixel).into(),
        Ia4 => narrow(pixel[3], 4) << 4 | narrow(grey(pixel), 4),
        Ia8 => ia8(pixel),
        Rgb565 => rgb565(pixel),
        Rgb5a3 => rgb5a3(pixel),
        _ => palette.as_ref().map_or(0, |palette| palette.index(pixel)),
    };
    let (across, down, _) = tile_of(format as u8).expect("every format has a tile");
    let (across, down, out) = (across as usize, down as usize, &mut encoded.image);
    for level in &levels {
        let corners = (0..level.height).step_by(down);
        let corners = corners.flat_map(|y| (0..level.width).step_by(across).map(move |x| (x, y)));
        for (left, top) in corners {
            // Texels that only pad a tile repeat the edge.
            let texel = |place: usize| {
                let x = (left + place % across).min(level.width - 1);
                level.pixels[(top + place / across).min(level.height - 1) * level.width + x]
            };
            let tile = (0..across * down).map(texel);
            match format {
                I4 | C4 => out.extend(
                    (0..32).map(|at| (value(texel(2 * at)) << 4 | value(texel(2 * at + 1))) as u8),
                ),
                I8 | Ia4 | C8 => out.extend(tile.map(|pixel| value(pixel) as u8)),
                Ia8 | Rgb565 | Rgb5a3 | C14x2 => {
                    out.extend(tile.flat_map(|pixel| value(pixel).to_be_bytes()));
                }
                Rgba8 => {
                    out.extend(tile.clone().flat_map(|[red, _, _, alpha]| [alpha, red]));
                    out.extend(tile.flat_map(|[_, green, blue, _]| [green, blue]));
                }
                Cmpr => {
                    for (x, y) in [(0, 0), (4, 0), (0, 4), (4, 4)] {
                        let old = earlier.get(out.len()..).and_then(<[u8]>::first_chunk);
                        out.extend(cmpr::block(level, [left + x, top + y], old));
                    }
                }
            }
        }
    }
    encoded
}
