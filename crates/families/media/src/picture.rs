//! Pictures in everyday formats. Geomview pipes those that it names through programs; we never do.

use std::io::{Cursor, Read};

use hexcavate_core::{Error, ErrorKind, Result, limits};
use image::ImageDecoder;
use image::codecs::{bmp::BmpDecoder, jpeg::JpegDecoder, png::PngDecoder, pnm::PnmDecoder};

/// Four 16-bit channels of the largest image, and room for a header.
const MOST_UNPACKED: u64 = limits::PIXELS * 8 + 1024;

#[derive(Clone, Debug)]
pub struct Picture {
    /// At least 1, as is `height`.
    pub width: u32,
    pub height: u32,
    /// How many the file has: grey, grey and alpha, colour, or colour and alpha.
    pub channels: u8,
    /// Top row first.
    pub rgba: Vec<u8>,
}

fn malformed(error: impl ToString) -> Error {
    Error::new(ErrorKind::Malformed, error.to_string())
}

/// PBM, PGM, PPM, PAM, PNG, JPEG or BMP, perhaps under gzip or bzip2.
pub fn decode(bytes: &[u8]) -> Result<Picture> {
    let is_packed = matches!(bytes, [0x1f, 0x8b, ..] | [b'B', b'Z', b'h', ..]);
    let unpacked = is_packed.then(|| unpack(bytes)).transpose()?;
    match unpacked.as_deref().unwrap_or(bytes) {
        bytes @ [b'P', b'1'..=b'7', ..] => pnm(bytes),
        bytes @ [0x89, b'P', b'N', b'G', ..] => png(bytes),
        bytes @ [0xff, 0xd8, ..] => jpeg(bytes),
        bytes @ [b'B', b'M', ..] => bmp(bytes),
        _ => {
            let cause =
                "only PNM, PAM, PNG, JPEG and BMP pictures are read, plain or under gzip or bzip2";
            Err(Error::new(ErrorKind::Unsupported, cause))
        }
    }
}

// Each decoder stays in a function of its own, so that the page downloads only those that it meets.

#[inline(never)]
fn pnm(bytes: &[u8]) -> Result<Picture> {
    to_rgba(PnmDecoder::new(Cursor::new(bytes)).map_err(malformed)?)
}

#[inline(never)]
fn png(bytes: &[u8]) -> Result<Picture> {
    to_rgba(PngDecoder::new(Cursor::new(bytes)).map_err(malformed)?)
}

#[inline(never)]
fn jpeg(bytes: &[u8]) -> Result<Picture> {
    to_rgba(JpegDecoder::new(Cursor::new(bytes)).map_err(malformed)?)
}

#[inline(never)]
fn bmp(bytes: &[u8]) -> Result<Picture> {
    to_rgba(BmpDecoder::new(Cursor::new(bytes)).map_err(malformed)?)
}

#[inline(never)]
fn unpack(packed: &[u8]) -> Result<Vec<u8>> {
    let stream: &mut dyn Read = match packed {
        [b'B', ..] => &mut bzip2::bufread::BzDecoder::new(packed),
        _ => &mut flate2::bufread::GzDecoder::new(packed),
    };
    let mut bytes = Vec::new();
    stream.take(MOST_UNPACKED).read_to_end(&mut bytes).map_err(malformed)?;
    Ok(bytes)
}

fn to_rgba(decoder: impl ImageDecoder) -> Result<Picture> {
    let ((width, height), kind) = (decoder.dimensions(), decoder.color_type());
    if !(1..=limits::PIXELS).contains(&(u64::from(width) * u64::from(height))) {
        let most = limits::PIXELS;
        let cause =
            format!("a {width}×{height} image is empty, or over the limit of {most} pixels");
        return Err(Error::new(ErrorKind::Limit, cause));
    }
    let mut samples = vec![0; decoder.total_bytes() as usize];
    decoder.read_image(&mut samples).map_err(malformed)?;
    let channels = kind.channel_count();
    if kind.bytes_per_pixel() > channels {
        let wide = samples.as_chunks().0.iter();
        samples = wide.map(|&wide| (u16::from_ne_bytes(wide) >> 8) as u8).collect();
    }
    let rgba = samples.chunks_exact(channels.into()).flat_map(|pixel| match *pixel {
        [grey] => [grey, grey, grey, 255],
        [grey, alpha] => [grey, grey, grey, alpha],
        _ => [pixel[0], pixel[1], pixel[2], pixel.get(3).copied().unwrap_or(255)],
    });
    Ok(Picture { width, height, channels, rgba: rgba.collect() })
}
