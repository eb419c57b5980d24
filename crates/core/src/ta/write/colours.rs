//! From true colour to a palette that is given.

use foldhash::{HashMap, HashMapExt};

use crate::image::write::{Rgba, nearest};
use crate::{Image, Palette, Picture, Pixels};

/// The nearest index for each pixel that is shown, and never one of `reserved`.
///
/// A palette has some colours twice, and the game's shading tables tell them apart. So a pixel
/// keeps its index in `old`, a picture of the same size, if that is still its colour.
pub(super) fn indices(
    picture: &Picture,
    palette: &Palette,
    reserved: &[u8],
    old: Option<&Image>,
    is_shown: fn(Rgba) -> bool,
    warnings: &mut Vec<String>,
) -> Vec<Option<u8>> {
    let opaque = |[red, green, blue]: [u8; 3]| [red, green, blue, 255];
    let free: Vec<_> = (0..=255).filter(|index| !reserved.contains(index)).collect();
    let colours: Vec<_> = free.iter().map(|&it| opaque(palette.colours[usize::from(it)])).collect();
    let old = match old.filter(|old| [old.width, old.height] == picture.size()) {
        Some(Image { pixels: Pixels::Indexed { indices, .. }, .. }) => &indices[..],
        _ => &[],
    };
    let (mut known, mut changed) = (HashMap::new(), 0);
    let index = |(place, &pixel): (usize, &Rgba)| {
        let colour = [pixel[0], pixel[1], pixel[2]];
        let is_kept =
            |it: &u8| palette.colours[usize::from(*it)] == colour && !reserved.contains(it);
        is_shown(pixel).then(|| {
            old.get(place).copied().filter(is_kept).unwrap_or_else(|| {
                let (at, error) =
                    *known.entry(colour).or_insert_with(|| nearest(&colours, opaque(colour)));
                changed += usize::from(error > 0);
                free[at]
            })
        })
    };
    let indices: Vec<_> = picture.pixels.iter().enumerate().map(index).collect();
    if changed > 0 {
        let all = indices.len();
        warnings.push(format!(
            "the palette lacks the colours of {changed} of {all} pixels, which took the nearest"
        ));
    }
    indices
}
