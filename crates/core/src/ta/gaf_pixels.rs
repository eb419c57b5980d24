//! The ways in which a GAF frame stores its pixels.

use super::gaf::{Frame, FrameHeader};
use crate::limits::Budget;
use crate::read::Input;
use crate::{Error, Image, Pixels, Result, Span, limits, zlib};

/// Many composites may fairly share one large part, so pixels weigh less on the budget.
const SHARED_PIXELS_DISCOUNT: u64 = 8;

#[derive(Clone, Copy)]
pub(super) enum Encoding {
    Raw,
    RunLength,
    Argb4444,
    Argb1555,
    Ta3d,
}

impl Encoding {
    pub(super) fn of(byte: u8, is_true_colour: bool) -> Option<Self> {
        match byte {
            _ if is_true_colour => Some(Self::Ta3d),
            0 => Some(Self::Raw),
            1 => Some(Self::RunLength),
            4 => Some(Self::Argb4444),
            5 => Some(Self::Argb1555),
            _ => None,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Raw => "raw",
            Self::RunLength => "run-length",
            Self::Argb4444 => "ARGB4444",
            Self::Argb1555 => "ARGB1555",
            Self::Ta3d => "true colour under zlib",
        }
    }
}

impl FrameHeader {
    /// The caller has checked this against the limit.
    fn pixel_count(&self) -> usize {
        self.width as usize * self.height as usize
    }

    pub(super) fn grown_to_hold(self, part: &Frame) -> Self {
        let (width, height) = (part.image.width, part.image.height);
        if width == 0 || height == 0 {
            return self;
        } else if self.width == 0 || self.height == 0 {
            return Self { width, height, anchor: part.anchor, ..self };
        }
        let anchor = [0, 1].map(|axis| self.anchor[axis].max(part.anchor[axis]));
        let side = |axis: usize, own: u32, other: u32| {
            let shift = |from: i16| u32::from(anchor[axis].abs_diff(from));
            (own + shift(self.anchor[axis])).max(other + shift(part.anchor[axis]))
        };
        Self {
            width: side(0, self.width, width),
            height: side(1, self.height, height),
            anchor,
            ..self
        }
    }

    fn image(&self, pixels: Pixels) -> Image {
        Image { width: self.width, height: self.height, pixels }
    }
}

pub(super) fn blank(header: &FrameHeader) -> Image {
    let count = header.pixel_count();
    header.image(Pixels::Indexed { indices: vec![header.key; count], opaque: vec![false; count] })
}

pub(super) fn read(
    input: Input<'_>,
    header: &FrameHeader,
    encoding: Encoding,
    budget: &mut Budget,
) -> Result<Image> {
    let count = header.pixel_count();
    let true_colour = |widen: fn(u16) -> [u8; 4]| {
        input.follow(header.data, 2 * count as u64, |r| {
            let (words, _) = r.bytes("pixels", 2 * count)?.as_chunks();
            Ok(Pixels::Rgba(
                words.iter().flat_map(|&word| widen(u16::from_le_bytes(word))).collect(),
            ))
        })
    };
    let pixels = match encoding {
        Encoding::Raw => input.follow(header.data, count as u64, |r| {
            let indices = r.bytes("pixels", count)?.to_vec();
            let opaque = indices.iter().map(|&index| index != header.key).collect();
            Ok(Pixels::Indexed { indices, opaque })
        }),
        Encoding::RunLength => read_run_length(input, header, budget),
        Encoding::Argb4444 => {
            true_colour(|word| [8, 4, 0, 12].map(|at| (word >> at & 15) as u8 * 17))
        }
        Encoding::Argb1555 => true_colour(|word| {
            let [red, green, blue] =
                [10, 5, 0].map(|at| (word >> at & 31) as u8).map(|v| v << 3 | v >> 2);
            [red, green, blue, if word >> 15 == 1 { 255 } else { 0 }]
        }),
        Encoding::Ta3d => read_ta3d(input, header, budget),
    };
    pixels.map(|pixels| header.image(pixels))
}

fn read_run_length(input: Input<'_>, header: &FrameHeader, budget: &mut Budget) -> Result<Pixels> {
    // Nothing gives the total length, so find it from the rows' own.
    let mut len = 0;
    for _ in 0..header.height {
        let word = input.source.read(Span::new(header.data.target + len, 2))?;
        let Some(&word) = word.first_chunk() else {
            len += 2;
            break;
        };
        len += 2 + u64::from(u16::from_le_bytes(word));
    }
    budget.spend(len / SHARED_PIXELS_DISCOUNT, header.data.at)?;
    let (width, count) = (header.width as usize, header.pixel_count());
    let (mut indices, mut opaque) = (vec![header.key; count], vec![false; count]);
    let mut rows = indices.chunks_exact_mut(width).zip(opaque.chunks_exact_mut(width));
    input.follow(header.data, len, |r| {
        let (data, start) = (r.rest(), r.offset());
        r.run_while(
            "rows",
            |_, done| done < u64::from(header.height),
            |r| {
                let len = r.u16("length")?;
                let at = r.offset();
                r.bytes("commands", len.into())?;
                Ok(r.since(at))
            },
            |row| {
                let commands = &data[(row.start - start) as usize..][..row.len as usize];
                if let Some((indices, opaque)) = rows.next() {
                    expand_row(commands, indices, opaque);
                }
            },
        )
    })?;
    Ok(Pixels::Indexed { indices, opaque })
}

/// Real rows can decode too long or too short, so this clips and leaves the rest transparent.
fn expand_row(mut commands: &[u8], indices: &mut [u8], opaque: &mut [bool]) {
    let mut x = 0;
    while let [command, rest @ ..] = commands
        && x < indices.len()
    {
        commands = rest;
        if command & 1 != 0 {
            x += usize::from(command >> 1);
            continue;
        }
        let run = usize::from(command >> 2) + 1;
        let is_repeat = command & 2 != 0;
        let (values, rest) = rest.split_at(rest.len().min(if is_repeat { 1 } else { run }));
        commands = rest;
        let available = if is_repeat { run * values.len() } else { values.len() };
        let len = available.min(indices.len() - x);
        match values {
            [value] => indices[x..x + len].fill(*value),
            _ => indices[x..x + len].copy_from_slice(&values[..len]),
        }
        opaque[x..x + len].fill(true);
        x += len;
    }
}

fn read_ta3d(input: Input<'_>, header: &FrameHeader, budget: &mut Budget) -> Result<Pixels> {
    let packed = input.follow(header.data, 4, |r| r.u32("packed_length"))?;
    let stream = Span::new(header.data.target + 4, packed.into());
    input.claim("zlib_stream", stream)?;
    budget.spend(stream.len / SHARED_PIXELS_DISCOUNT, header.data.at)?;
    let channels = if header.key == 0 { 3 } else { 4 };
    let size = (header.pixel_count() * channels) as u64;
    let mut plain = vec![0; limits::check_unpacked(size, stream.len, zlib::BEST_RATIO, header.at)?];
    zlib::inflate(&input.source.read(stream)?, &mut plain)
        .map_err(|cause| Error::malformed(stream.start, cause))?;
    let pixels = plain.chunks_exact(channels);
    let rgba =
        pixels.flat_map(|pixel| [pixel[0], pixel[1], pixel[2], *pixel.get(3).unwrap_or(&255)]);
    Ok(Pixels::Rgba(rgba.collect()))
}

/// Paints a sub-frame over `canvas`, with their anchors on the same point.
pub(super) fn paint(canvas: &mut Image, header: &FrameHeader, part: &Frame) -> Result<()> {
    let [left, top] =
        [0, 1].map(|axis| i32::from(header.anchor[axis]) - i32::from(part.anchor[axis]));
    let (width, height) = (part.image.width as i32, part.image.height as i32);
    let columns = (-left).max(0)..width.min(header.width as i32 - left);
    let rows = (-top).max(0)..height.min(header.height as i32 - top);
    let canvas_width = header.width as usize;
    let places = rows.flat_map(|y| {
        columns.clone().map(move |x| {
            ((y * width + x) as usize, (y + top) as usize * canvas_width + (x + left) as usize)
        })
    });
    if let (Pixels::Indexed { opaque, .. }, Pixels::Rgba(_)) = (&canvas.pixels, &part.image.pixels)
        && !opaque.contains(&true)
    {
        canvas.pixels = Pixels::Rgba(vec![0; 4 * header.pixel_count()]);
    }
    match (&mut canvas.pixels, &part.image.pixels) {
        (Pixels::Indexed { indices, opaque }, Pixels::Indexed { indices: new, opaque: mask }) => {
            for (from, to) in places.filter(|&(from, _)| mask[from]) {
                (indices[to], opaque[to]) = (new[from], true);
            }
        }
        (Pixels::Rgba(rgba), Pixels::Rgba(new)) => {
            for (from, to) in places.filter(|&(from, _)| new[4 * from + 3] > 0) {
                rgba[4 * to..][..4].copy_from_slice(&new[4 * from..][..4]);
            }
        }
        (_, Pixels::Indexed { opaque, .. }) if !opaque.contains(&true) => {}
        _ => {
            bail!(unsupported, header.at, "sub-frames mix palette and true colour");
        }
    }
    Ok(())
}
