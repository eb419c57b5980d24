//! Pictures in everyday formats. Geomview pipes those that it names through programs; we never do.

use std::io::{Cursor, Read};

use hexcavate_core::{Error, ErrorKind, Result, limits};
use hexcavate_scene::oogl::Picture;
use image::ImageDecoder;
use image::codecs::{jpeg::JpegDecoder, png::PngDecoder, pnm::PnmDecoder};

/// Four 16-bit channels of the largest image, and room for a header.
const MOST_UNPACKED: u64 = limits::PIXELS * 8 + 1024;

fn malformed(error: impl ToString) -> Error {
    Error::new(ErrorKind::Malformed, error.to_string())
}

/// PBM, PGM, PPM, PAM, PNG or JPEG, perhaps under gzip or bzip2.
#[inline(never)]
pub(crate) fn decode(bytes: &[u8]) -> Result<Picture> {
    let unpacked = match bytes {
        [0x1f, 0x8b, ..] => Some(unpack(flate2::bufread::GzDecoder::new(bytes))?),
        [b'B', b'Z', b'h', ..] => Some(unpack(bzip2::bufread::BzDecoder::new(bytes))?),
        _ => None,
    };
    let bytes = unpacked.as_deref().unwrap_or(bytes);
    let file = Cursor::new(bytes);
    match bytes {
        [b'P', b'1'..=b'7', ..] => to_rgba(PnmDecoder::new(file).map_err(malformed)?),
        [0x89, b'P', b'N', b'G', ..] => to_rgba(PngDecoder::new(file).map_err(malformed)?),
        [0xff, 0xd8, ..] => to_rgba(JpegDecoder::new(file).map_err(malformed)?),
        _ => {
            let cause =
                "only PNM, PAM, PNG and JPEG pictures are read, plain or under gzip or bzip2";
            Err(Error::new(ErrorKind::Unsupported, cause))
        }
    }
}

fn unpack(stream: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take(MOST_UNPACKED).read_to_end(&mut bytes).map_err(malformed)?;
    Ok(bytes)
}

fn to_rgba(decoder: impl ImageDecoder) -> Result<Picture> {
    let ((width, height), kind) = (decoder.dimensions(), decoder.color_type());
    if !(1..=limits::PIXELS).contains(&(u64::from(width) * u64::from(height))) {
        let cause = format!(
            "a {width}×{height} image is empty, or over the limit of {} pixels",
            limits::PIXELS
        );
        return Err(Error::new(ErrorKind::Limit, cause));
    }
    let mut samples = vec![0; decoder.total_bytes() as usize];
    decoder.read_image(&mut samples).map_err(malformed)?;
    let channels = kind.channel_count();
    if kind.bytes_per_pixel() > channels {
        samples = samples
            .as_chunks()
            .0
            .iter()
            .map(|&wide| (u16::from_ne_bytes(wide) >> 8) as u8)
            .collect();
    }
    let rgba = samples.chunks_exact(channels.into()).flat_map(|pixel| match *pixel {
        [grey] => [grey, grey, grey, 255],
        [grey, alpha] => [grey, grey, grey, alpha],
        _ => [pixel[0], pixel[1], pixel[2], pixel.get(3).copied().unwrap_or(255)],
    });
    Ok(Picture { width, height, channels, rgba: rgba.collect() })
}
