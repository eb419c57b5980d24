//! PCX, as the game's own are: rows with no padding, and no run across them.

use super::{LONGEST_SIDE, colours};
use crate::image::write::Coverage;
use crate::span::write::bytes_at;
use crate::ta::Pcx;
use crate::{Image, Palette, Picture, Result, Rewrite};

const HEADER_SIZE: usize = 128;
const RUN: u8 = 0xc0;

fn pack_row(row: &[u8], out: &mut Vec<u8>) {
    for run in row.chunk_by(u8::eq).flat_map(|run| run.chunks(63)) {
        if run.len() > 1 || run[0] >= RUN {
            out.push(RUN | run.len() as u8);
        }
        out.push(run[0]);
    }
}

/// With no palette, it has three planes.
fn encode(
    mut header: [u8; HEADER_SIZE],
    picture: &Picture,
    palette: Option<&Palette>,
    old: Option<&Image>,
) -> Result<Rewrite> {
    picture.check_sides(LONGEST_SIDE)?;
    let [width, height] = picture.size().map(|side| side as u16);
    header[..4].copy_from_slice(&[0x0a, 5, 1, 8]);
    header[4..12]
        .copy_from_slice([0, 0, width - 1, height - 1].map(u16::to_le_bytes).as_flattened());
    header[65] = if palette.is_some() { 1 } else { 3 };
    [header[66], header[67]] = width.to_le_bytes();
    let (mut bytes, mut warnings) = (header.to_vec(), Vec::new());
    if Coverage::of(&picture.pixels) != Coverage::Opaque {
        warnings.push("a PCX has no alpha, so the picture's transparency is lost".to_owned());
    }
    if width % 2 == 1 {
        warnings.push(format!("the picture is {width} wide, and the game's own have even widths"));
    }
    if let Some(palette) = palette {
        let indices = colours::indices(picture, palette, &[], old, |_| true, &mut warnings);
        let indices: Vec<_> = indices.into_iter().flatten().collect();
        indices.chunks(picture.width).for_each(|row| pack_row(row, &mut bytes));
        bytes.extend([0x0c].iter().chain(palette.colours.as_flattened()));
    } else {
        for row in picture.pixels.chunks(picture.width) {
            for plane in 0..3 {
                pack_row(&row.iter().map(|pixel| pixel[plane]).collect::<Vec<_>>(), &mut bytes);
            }
        }
    }
    Ok(Rewrite { bytes, warnings })
}

/// A PCX with `picture` in place of its own. One of three planes stays so. In any other, colours go
/// to the nearest in `palette`, or else in the one that it has. If it shows that picture already,
/// no byte changes.
pub fn replace_pcx(file: &[u8], picture: &Picture, palette: Option<&Palette>) -> Result<Rewrite> {
    let Pcx { image, palette: own, .. } = Pcx::parse(file)?;
    let shown = image.to_rgba(own.as_ref().unwrap_or(&Palette::new([[0; 3]; 256])));
    if [image.width, image.height] == picture.size() && shown == picture.rgba() {
        return Ok(Rewrite { bytes: file.to_vec(), warnings: Vec::new() });
    }
    let header = bytes_at(file, 0).expect("the header was read");
    encode(header, picture, own.as_ref().map(|own| palette.unwrap_or(own)), Some(&image))
}

/// A new PCX, whose colours go to the nearest in `palette`.
pub fn new_pcx(picture: &Picture, palette: &Palette) -> Result<Rewrite> {
    let mut header = [0; HEADER_SIZE];
    // Dots to the inch, across and down, and that the palette is of colours.
    (header[12], header[14], header[68]) = (72, 72, 1);
    encode(header, picture, Some(palette), None)
}
