use hexcavate_core::gx::TexelFormat;
use hexcavate_core::{Result, Source, Span};
use hexcavate_document::Bitmap;
use hexcavate_scene::Options;

use super::{ACROSS, COLOURS, DOWN, PALETTE, Seen, TEXELS, given, refusal};

const LONGEST_SIDE: u64 = 4096;
/// Unless more is asked for.
const USUAL_HEIGHT: u64 = 1024;

pub struct Raster {
    pub bitmap: Bitmap,
    from: u64,
    /// GX's, or else the bits in each texel of a plain row.
    layout: std::result::Result<TexelFormat, u64>,
}

impl Raster {
    pub fn span_of(&self, [x, y]: [u64; 2]) -> Span {
        let width = u64::from(self.bitmap.width);
        let own = match self.layout {
            Ok(format) => format.span_of([x, y], width),
            Err(bits) => Span::new(y * (width * bits).div_ceil(8) + x * bits / 8, bits.div_ceil(8)),
        };
        Span::new(self.from + own.start, own.len)
    }
}

pub(super) fn colour_count(texels: &str) -> u64 {
    match texels {
        "p4" | "c4" => 16,
        "p8" | "c8" => 256,
        "c14x2" => 1 << 14,
        _ => 0,
    }
}

fn palette(source: &dyn Source, count: u64, options: &Options) -> Result<Vec<[u8; 4]>> {
    let Some(start) = given(PALETTE, options)?.filter(|_| count > 0) else {
        let grey = |index| (255 * index / (count - 1)) as u8;
        return Ok((0..count).map(grey).map(|it| [it, it, it, 255]).collect());
    };
    if start >= source.size() {
        return Err(refusal(format!("the file ends at {:#x}, before the palette", source.size())));
    }
    let (kind, bytes) = (COLOURS.get(options), source.read(Span::new(start, 4 * count))?);
    Ok(TexelFormat::palette(kind, &bytes).unwrap_or_else(|| {
        let wide = |it: u8| if kind == "vga" { it << 2 | (it & 63) >> 4 } else { it };
        let entries = bytes.chunks_exact(if kind == "rgbx" { 4 } else { 3 });
        entries.map(|it| [wide(it[0]), wide(it[1]), wide(it[2]), 255]).collect()
    }))
}

pub(super) fn of(source: &dyn Source, from: u64, options: &Options) -> Result<(Seen, String)> {
    let (name, width) = (TEXELS.get(options), given(ACROSS, options)?.unwrap_or(0));
    let layout = TexelFormat::named(name).ok_or(match name {
        "p4" => 4,
        "rgb" => 24,
        "rgba" | "bgra" => 32,
        _ => 8,
    });
    let (band, rows) = match layout.map(TexelFormat::tile) {
        Ok([across, down, bytes]) => (width.div_ceil(across) * bytes, down),
        Err(bits) => ((width * bits).div_ceil(8), 1),
    };
    let fitting = (source.size() - from).div_ceil(band.max(1)) * rows;
    let height = given(DOWN, options)?.unwrap_or(fitting.min(USUAL_HEIGHT));
    if ![width, height].iter().all(|side| (1..=LONGEST_SIDE).contains(side)) {
        return Err(refusal(format!("a side is 1 to {LONGEST_SIDE} texels long")));
    }
    let span = Span::new(from, band * height.div_ceil(rows));
    let (data, colours) = (source.read(span)?, palette(source, colour_count(name), options)?);
    let size = [width, height].map(|side| side as usize);
    let rgba = match layout {
        Ok(format) => format.decode(size, &data, &colours),
        Err(bits) => {
            let texel = |index: usize| {
                let (x, y) = (index % size[0], index / size[0]);
                let own = data
                    .get(y * band as usize + x * bits as usize / 8..)?
                    .get(..bits.div_ceil(8) as usize)?;
                match name {
                    "p4" => colours.get(usize::from(own[0] >> (4 - x % 2 * 4) & 15)).copied(),
                    "p8" => colours.get(usize::from(own[0])).copied(),
                    "grey" => Some([own[0], own[0], own[0], 255]),
                    "bgra" => Some([own[2], own[1], own[0], own[3]]),
                    _ => Some([own[0], own[1], own[2], own.get(3).copied().unwrap_or(255)]),
                }
            };
            (0..size[0] * size[1]).flat_map(|index| texel(index).unwrap_or_default()).collect()
        }
    };
    let end = span.end().min(source.size());
    let about = format!("{width}×{height}, from {from:#x} to {end:#x} of {:#x}.", source.size());
    let bitmap = Bitmap { width: width as u32, height: height as u32, rgba };
    Ok((Seen::Picture(Raster { bitmap, from, layout }), about))
}
