//! PAL palettes, and PCX and JPEG pictures.

use image::{ExtendedColorType, codecs::jpeg::JpegEncoder};

use crate::put::Put;

/// Red, green and blue for each index.
pub type Palette = [[u8; 3]; 256];

pub fn pal(palette: &Palette) -> Vec<u8> {
    palette.iter().flat_map(|&[red, green, blue]| [red, green, blue, 0]).collect()
}

/// An indexed PCX that ends with its palette.
pub fn pcx(width: u16, height: u16, pixels: &[u8], palette: &Palette) -> Vec<u8> {
    let mut out = pcx_planes(width, height, 1, pixels);
    out.push(0x0C);
    out.extend(palette.as_flattened());
    out
}

/// A true-colour PCX of three planes.
pub fn pcx_rgb(width: u16, height: u16, pixels: &[[u8; 3]]) -> Vec<u8> {
    pcx_planes(width, height, 3, pixels.as_flattened())
}

fn pcx_planes(width: u16, height: u16, planes: usize, samples: &[u8]) -> Vec<u8> {
    let row_length = usize::from(width) * planes;
    assert_eq!(samples.len(), row_length * usize::from(height), "pixels must fill the picture");
    let stride = width.next_multiple_of(2);
    let mut out = vec![0x0A, 5, 1, 8];
    out.put_u16s(&[0, 0, width - 1, height - 1, 72, 72]);
    out.resize(65, 0);
    out.push(planes as u8);
    out.put_u16s(&[stride, 1]); // 1 is colour, not grey
    out.resize(128, 0);
    for row in samples.chunks(row_length) {
        for plane in 0..planes {
            let mut line: Vec<u8> = row[plane..].iter().step_by(planes).copied().collect();
            line.resize(stride.into(), 0);
            for run in line.chunk_by(|a, b| a == b).flat_map(|run| run.chunks(63)) {
                if run.len() > 1 || run[0] >= 0xC0 {
                    out.push(0xC0 | run.len() as u8);
                }
                out.push(run[0]);
            }
        }
    }
    out
}

/// Indexed pixels as a JPEG picture.
pub(super) fn jpeg(size: [u32; 2], pixels: &[u8], palette: &Palette, quality: u8) -> Vec<u8> {
    let rgb: Vec<u8> = pixels.iter().flat_map(|&index| palette[usize::from(index)]).collect();
    let mut out = Vec::new();
    JpegEncoder::new_with_quality(&mut out, quality)
        .encode(&rgb, size[0], size[1], ExtendedColorType::Rgb8)
        .expect("the picture has the size that is given");
    out
}
