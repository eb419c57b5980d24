//! A picture that is to be written into a game's file.

use std::io::Cursor;

use png::{ColorType, DecodingError, Transformations};

use crate::span::write::refusal;
use crate::{Error, ErrorKind, Result, limits};

pub(crate) type Rgba = [u8; 4];

/// True-colour pixels, top row first, with neither side 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) pixels: Vec<Rgba>,
}

/// What a picture's alpha needs of a format.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Coverage {
    Opaque,
    CutOut,
    Translucent,
}

impl Coverage {
    pub(crate) fn of(pixels: &[Rgba]) -> Self {
        if pixels.iter().any(|pixel| (1..255).contains(&pixel[3])) {
            Self::Translucent
        } else if pixels.iter().any(|pixel| pixel[3] == 0) {
            Self::CutOut
        } else {
            Self::Opaque
        }
    }
}

impl Picture {
    /// `rgba` has red, green, blue and straight alpha for each pixel.
    pub fn new(width: u32, height: u32, rgba: &[u8]) -> Result<Self> {
        let count = limits::check_image(width, height, 0)?;
        if count == 0 || rgba.len() != 4 * count {
            return Err(refusal(format!("{} bytes are no {width}×{height} picture", rgba.len())));
        }
        let pixels = rgba.as_chunks().0.to_vec();
        Ok(Self { width: width as usize, height: height as usize, pixels })
    }

    /// Decodes a PNG of any colour type and depth; of an animated one, its still picture. One with
    /// a side over `longest_side` is refused from its header. Colour profiles are not applied.
    pub fn from_png(bytes: &[u8], longest_side: u32) -> Result<Self> {
        if !bytes.starts_with(b"\x89PNG\r\n\x1a\n") {
            bail!(unsupported, 0, "this is not a PNG; save the picture as one");
        }
        let damaged = |error: DecodingError| {
            let cause = match error {
                DecodingError::IoError(_) => "it is cut short".to_owned(),
                error => error.to_string(),
            };
            Error::new(ErrorKind::Malformed, format!("the PNG cannot be read: {cause}"))
        };
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(Transformations::ALPHA | Transformations::EXPAND);
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
        check_sides([width as usize, height as usize], longest_side).map_err(|it| it.at(16))?;
        limits::check_image(width, height, 16)?;
        let mut reader = decoder.read_info().map_err(damaged)?;
        let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let frame = reader.next_frame(&mut samples).map_err(damaged)?;
        samples.truncate(frame.buffer_size());
        if frame.bit_depth == png::BitDepth::Sixteen {
            let narrow = |&pair| ((u32::from(u16::from_be_bytes(pair)) + 128) / 257) as u8;
            samples = samples.as_chunks().0.iter().map(narrow).collect();
        }
        if frame.color_type == ColorType::GrayscaleAlpha {
            let pairs = samples.as_chunks().0.iter();
            samples = pairs.flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect();
        }
        Self::new(frame.width, frame.height, &samples)
    }

    /// Pixels across and down.
    pub fn size(&self) -> [u32; 2] {
        [self.width as u32, self.height as u32]
    }

    /// Four bytes a pixel.
    pub fn rgba(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    pub(crate) fn check_sides(&self, longest: u32) -> Result<()> {
        check_sides([self.width, self.height], longest)
    }
}

fn check_sides([width, height]: [usize; 2], longest: u32) -> Result<()> {
    if width.max(height) > longest as usize {
        let cause = format!(
            "the picture is {width}×{height}, over the limit of {longest} a side; scale it down"
        );
        return Err(Error::new(ErrorKind::Limit, cause));
    }
    Ok(())
}

/// The value of `bits` bits that is nearest when it is widened again.
pub(crate) fn narrow(value: u8, bits: u32) -> u16 {
    ((u32::from(value) * ((1 << bits) - 1) + 127) / 255) as u16
}

/// The sum of the squared differences. Alpha counts as much as the colour.
pub(crate) fn distance(a: Rgba, b: Rgba) -> u32 {
    let square = |channel: usize| u32::from(a[channel].abs_diff(b[channel])).pow(2);
    square(0) + square(1) + square(2) + 3 * square(3)
}

/// The place of the first of the nearest, and its distance.
pub(crate) fn nearest(colours: &[Rgba], wanted: Rgba) -> (usize, u32) {
    let mut best = (0, u32::MAX);
    for (place, &colour) in colours.iter().enumerate() {
        let apart = distance(colour, wanted);
        if apart < best.1 {
            best = (place, apart);
        }
    }
    best
}
