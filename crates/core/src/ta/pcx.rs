//! PCX: run-length pictures, with 8-bit indices or three planes of colour.

use super::Palette;
use super::palette::read_colours;
use crate::error::warn;
use crate::read::{Pointer, Reader};
use crate::{Error, Image, Pixels, Result, Warning, limits};

const MANUFACTURER: u8 = 0x0a;
const HEADER_SIZE: u64 = 128;
const PALETTE_MARK: u8 = 0x0c;
const PALETTE_SIZE: u64 = 769;
/// Two bytes repeat a value up to 63 times.
const BEST_RATIO: u64 = 32;

/// A PCX picture.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pcx {
    /// The picture.
    pub image: Image,
    /// The colour table of an indexed picture.
    pub palette: Option<Palette>,
    /// What is odd about the file.
    pub warnings: Vec<Warning>,
}

impl Pcx {
    /// Reads a whole PCX file.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        read(&mut Reader::new(bytes))
    }
}

pub(crate) fn sniff(head: &[u8]) -> bool {
    matches!(head, [MANUFACTURER, 2..=5, 1, 1 | 2 | 4 | 8, ..])
        && matches!(head.get(65), Some(1..=4))
}

struct Header {
    width: u32,
    height: u32,
    planes: usize,
    row_bytes: usize,
    is_run_length: bool,
}

fn read_header(r: &mut Reader<'_>, warnings: &mut Vec<Warning>) -> Result<Header> {
    let manufacturer = r.u8("manufacturer")?;
    if manufacturer != MANUFACTURER {
        // The game's own palette.pcx is reported to have a wrong one.
        warn(warnings, 0, || format!("manufacturer is {manufacturer}, not {MANUFACTURER}"));
    }
    r.u8("version")?;
    let is_run_length = r.u8("encoding")? != 0;
    r.means(|| if is_run_length { "run-length" } else { "raw" });
    let bits = r.u8("bits_per_plane")?;
    let [x_min, y_min] = [r.u16("x_min")?, r.u16("y_min")?];
    let [x_max, y_max] = [r.u16("x_max")?, r.u16("y_max")?];
    let (Some(width), Some(height)) = (x_max.checked_sub(x_min), y_max.checked_sub(y_min)) else {
        bail!(malformed, 8, "the picture ends before it starts");
    };
    let (width, height) = (u32::from(width) + 1, u32::from(height) + 1);
    r.u16("x_resolution")?;
    r.u16("y_resolution")?;
    r.bytes("16_colour_table", 48)?;
    r.u8("reserved")?;
    let planes = r.u8("planes")?;
    if bits != 8 || !matches!(planes, 1 | 3) {
        let cause = format!("{planes} planes of {bits} bits: only 1 or 3 of 8 bits are supported");
        return Err(Error::unsupported(if bits == 8 { 65 } else { 3 }, cause));
    }
    r.means(|| if planes == 1 { "indexed" } else { "red, green, blue" });
    let row_bytes = r.u16("row_bytes")?;
    if u32::from(row_bytes) < width {
        bail!(malformed, 66, "row_bytes is {row_bytes}, too few for {width} pixels");
    }
    r.u16("palette_kind")?;
    r.bytes("unused", 58)?;
    Ok(Header { width, height, planes: planes.into(), row_bytes: row_bytes.into(), is_run_length })
}

/// Expands runs until there are `len` bytes, and says how much of `packed` that took.
fn expand(packed: &[u8], len: usize) -> (Vec<u8>, usize) {
    let mut plain = Vec::with_capacity(len);
    let mut rest = packed;
    while plain.len() < len {
        rest = match rest {
            [count @ 0xc0..=0xff, value, rest @ ..] => {
                plain.resize(len.min(plain.len() + usize::from(count & 0x3f)), *value);
                rest
            }
            [value @ ..0xc0, rest @ ..] => {
                plain.push(*value);
                rest
            }
            _ => break,
        };
    }
    (plain, packed.len() - rest.len())
}

pub(crate) fn read(r: &mut Reader<'_>) -> Result<Pcx> {
    let mut warnings = Vec::new();
    let header = r.record("header", |r| read_header(r, &mut warnings))?;
    let Header { width, height, planes, row_bytes, .. } = header;
    let pixel_count = limits::check_image(width, height, 8)?;
    let len = u64::from(height) * (planes * row_bytes) as u64;
    let len = limits::check_unpacked(len, r.rest().len() as u64, BEST_RATIO, HEADER_SIZE)?;
    let rows = if header.is_run_length {
        let (rows, used) = expand(r.rest(), len);
        r.bytes("pixels", used)?;
        if rows.len() < len {
            bail!(malformed, r.offset(), "the pixels end after {} of {len} bytes", rows.len());
        }
        rows
    } else {
        r.bytes("pixels", len)?.to_vec()
    };
    let rows = rows.chunks_exact(planes * row_bytes);

    let (pixels, palette) = if planes == 1 {
        let indices = rows.flat_map(|row| &row[..width as usize]).copied().collect();
        let pixels = Pixels::Indexed { indices, opaque: vec![true; pixel_count] };
        (pixels, Some(read_palette(r, &mut warnings)?))
    } else {
        let pixel =
            |row: &[u8], x: usize| [row[x], row[row_bytes + x], row[2 * row_bytes + x], 255];
        let rgba = rows.flat_map(|row| (0..width as usize).flat_map(move |x| pixel(row, x)));
        (Pixels::Rgba(rgba.collect()), None)
    };
    Ok(Pcx { image: Image { width, height, pixels }, palette, warnings })
}

/// The table is the last thing in the file, unless a writer left bytes after it.
fn read_palette(after_pixels: &Reader<'_>, warnings: &mut Vec<Warning>) -> Result<Palette> {
    let rest = after_pixels.rest();
    let mut r = *after_pixels;
    if let Some(skip) = rest.len().checked_sub(PALETTE_SIZE as usize)
        && (rest[skip] == PALETTE_MARK || rest[0] != PALETTE_MARK)
    {
        let target = r.offset() + skip as u64;
        if rest[..skip].iter().all(|&byte| byte == 0) {
            r.bytes("padding", skip)?;
        }
        r = r.follow(Pointer { name: "palette", at: r.offset(), target })?;
    }
    r.record("palette", |r| {
        let at = r.offset();
        if r.rest().len() as u64 != PALETTE_SIZE - 1 || r.rest()[0] == PALETTE_MARK {
            let mark = r.u8("mark")?;
            if mark != PALETTE_MARK {
                warn(warnings, at, || format!("the palette's mark is {mark}, not {PALETTE_MARK}"));
            }
        }
        read_colours(r, 3)
    })
}
