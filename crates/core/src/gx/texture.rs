//! The texture header that BTI files and J3D models share.

use super::{names, texels};
use crate::error::warn;
use crate::read::{Pointer, Reader, name_of};
use crate::{Image, Pixels, Result, Span, Warning, limits};

pub(crate) const HEADER_SIZE: u64 = 0x20;

/// A texture: its sampler, and where its pixels lie in the file that holds it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Texture {
    /// Its name in a model; empty in a BTI file.
    pub name: String,
    /// The number of its format: see [`format_name`](Self::format_name).
    pub format: u8,
    /// Texels across the first level.
    pub width: u32,
    /// Texels down the first level.
    pub height: u32,
    /// For s and t: 0 clamp, 1 repeat, 2 mirror.
    pub wrap: [u8; 2],
    /// 0 nearest, 1 linear; 2 and 3 those with the nearest mip, 4 and 5 with mips blended.
    pub min_filter: u8,
    /// 0 nearest, 1 linear.
    pub mag_filter: u8,
    /// 0 to 2, for 1× to 4×.
    pub anisotropy: u8,
    /// The least and greatest level of detail. These may ask for levels that are not stored.
    pub lod_range: [f32; 2],
    /// What is added to the level of detail.
    pub lod_bias: f32,
    /// How many levels can be decoded. It is 0 in a model's placeholder or damaged texture.
    pub levels: u8,
    /// Whether its image offset is 0. In a model, that leaves the game to supply the texture.
    pub is_placeholder: bool,
    /// The header's bytes.
    pub header: Span,
    /// The bytes of those levels. Several textures may share them.
    pub image: Span,
    /// The palette's bytes; empty in a format that has none.
    pub palette: Span,
    /// 0 IA8, 1 RGB565, 2 RGB5A3.
    pub palette_format: u8,
    /// What is odd about its palette.
    pub warnings: Vec<Warning>,
}

impl Texture {
    /// Reads the header of a BTI file.
    pub fn parse_bti(bytes: &[u8]) -> Result<Self> {
        read_bti(&mut Reader::new(bytes))
    }

    /// The usual name of its format, such as `CMPR`.
    pub fn format_name(&self) -> &'static str {
        name_of(names::TEXTURE_FORMAT, self.format.into())
    }

    /// The bytes of one level, where 0 is the largest.
    pub fn level_span(&self, level: u8) -> Span {
        let before: u64 = (0..level).map(|level| self.level_bytes(level)).sum();
        Span::new(self.image.start + before, self.level_bytes(level))
    }

    /// Decodes one level to RGBA. `file` is the file that the texture was read from.
    pub fn decode(&self, file: &[u8], level: u8) -> Result<Image> {
        let part = |span: Span| file.get(span.start.try_into().ok()?..span.end().try_into().ok()?);
        let (true, Some(data), Some(palette)) =
            (level < self.levels, part(self.level_span(level)), part(self.palette))
        else {
            bail!(malformed, self.header.start, "level {level} of the texture is not stored");
        };
        let [width, height] = self.level_size(level);
        let palette = match palette {
            [] => (0..self.most_colours()).map(|index| grey(index, self.most_colours())).collect(),
            _ => texels::decode_palette(self.palette_format, palette),
        };
        let rgba = texels::decode(self.format, [width as usize, height as usize], data, &palette);
        Ok(Image { width, height, pixels: Pixels::Rgba(rgba) })
    }

    /// How many its indices can tell apart; 0 if it has no palette.
    fn most_colours(&self) -> u64 {
        match self.format {
            texels::C4 => 16,
            texels::C14X2 => 1 << 14,
            0x9 => 256,
            _ => 0,
        }
    }

    fn level_size(&self, level: u8) -> [u32; 2] {
        [self.width, self.height].map(|side| side.unbounded_shr(level.into()).max(1))
    }

    fn level_bytes(&self, level: u8) -> u64 {
        let [width, height] = self.level_size(level);
        texels::tile_of(self.format).map_or(0, |(across, down, bytes)| {
            u64::from(width.div_ceil(across)) * u64::from(height.div_ceil(down)) * u64::from(bytes)
        })
    }
}

/// Stands in for a palette that is not there, so that the picture can still be made out.
fn grey(index: u64, count: u64) -> [u8; 4] {
    let level = (255 * index / (count - 1)) as u8;
    [level, level, level, 255]
}

/// There is no magic, so the header must be plausible.
pub(crate) fn sniff(head: &[u8]) -> bool {
    let Ok(texture) = read_header(&mut Reader::new(head).big_endian_shift_jis()) else {
        return false;
    };
    texels::tile_of(texture.format).is_some()
        && [texture.width, texture.height].iter().all(|side| (1..=4096).contains(side))
        && texture.wrap.iter().all(|&wrap| wrap <= 2)
}

pub(crate) fn read_bti(r: &mut Reader<'_>) -> Result<Texture> {
    let r = &mut r.big_endian_shift_jis();
    let mut texture = r.record("header", read_header)?;
    // Here an offset of 0 means that the image follows.
    texture.is_placeholder = false;
    let wanted = texture.levels;
    read_data(r, &mut texture, None)?;
    check_indices(r, &mut texture);
    if texture.levels < wanted {
        // Nothing else gives a BTI's length, so this is how a cut shows.
        let level = texture.level_span(texture.levels);
        if level.start < r.extent().end() && texture.palette.start < level.start {
            r.within(level).bytes("level", level.len as usize)?;
        }
    }
    r.claim_padding(r.extent());
    Ok(texture)
}

/// Leaves `levels` as the header claims, and `image` empty.
pub(crate) fn read_header(r: &mut Reader<'_>) -> Result<Texture> {
    let start = r.offset();
    let format = r.choice("format", names::TEXTURE_FORMAT)?;
    r.choice("alpha_hint", &["opaque", "cut-out", "translucent"])?;
    let (width, height) = (r.u16("width")?.into(), r.u16("height")?.into());
    let wrap = [r.choice("wrap_s", names::WRAP)?, r.choice("wrap_t", names::WRAP)?];
    r.choice("has_palette", names::SWITCH)?;
    let palette_format = r.choice("palette_format", names::PALETTE_FORMAT)?;
    let palette_len = 2 * u64::from(r.u16("palette_entries")?);
    let palette_start = r.pointer_from(start, "palette_offset")?.target;
    r.choice("mipmaps", names::SWITCH)?;
    r.choice("edge_lod", names::SWITCH)?;
    r.choice("bias_clamp", names::SWITCH)?;
    let anisotropy = r.choice("anisotropy", names::ANISOTROPY)?;
    let min_filter = r.choice("min_filter", names::FILTER)?;
    let mag_filter = r.choice("mag_filter", names::FILTER)?;
    let mut lod = |name| {
        let lod = f32::from(r.i8(name)?) / 8.0;
        r.means(|| format!("level {lod}"));
        Ok(lod)
    };
    let lod_range = [lod("min_lod")?, lod("max_lod")?];
    let levels = r.u8("levels")?.max(1);
    r.unused(1)?;
    let lod_bias = f32::from(r.i16("lod_bias")?) / 100.0;
    r.means(|| format!("{lod_bias} levels"));
    let image_start = r.pointer_from(start, "image_offset")?.target;
    // The flag that says so is sometimes wrong.
    let has_palette = (texels::C4..=texels::C14X2).contains(&format);
    Ok(Texture {
        name: String::new(),
        format,
        width,
        height,
        wrap,
        min_filter,
        mag_filter,
        anisotropy,
        lod_range,
        lod_bias,
        levels,
        header: r.since(start),
        is_placeholder: image_start == 0,
        image: Span::new(image_start.max(start + HEADER_SIZE), 0),
        palette: if has_palette { Span::new(palette_start, palette_len) } else { Span::default() },
        palette_format,
        warnings: Vec::new(),
    })
}

/// Claims the palette and levels, and keeps those levels that are there. On failure, none are.
/// An image that does not fit is at fault at `size_at`, or else where it starts.
pub(crate) fn read_data(r: &Reader<'_>, texture: &mut Texture, size_at: Option<u64>) -> Result<()> {
    let at = texture.header.start;
    let wanted = std::mem::take(&mut texture.levels);
    if texels::tile_of(texture.format).is_none() {
        bail!(malformed, at, "there is no texture format {}", texture.format);
    }
    if limits::check_image(texture.width, texture.height, at + 2)? == 0 {
        bail!(malformed, at + 2, "the texture is {}×{}", texture.width, texture.height);
    }
    // A file that is cut may end just where its data would start.
    let reach = Span::new(0, r.extent().end() + 1);
    Pointer { name: "image_offset", at: at + 0x1c, target: texture.image.start }.check(reach)?;
    let most = texture.width.max(texture.height).ilog2() as u8 + 1;
    let mut levels = 0;
    for level in 0..wanted.min(most) {
        let span = texture.level_span(level);
        if level > 0 && span.end() > r.extent().end() {
            break;
        }
        let stored = r.within(span).bytes("level", span.len as usize);
        stored.map_err(|error| error.at(size_at.unwrap_or(span.start)))?;
        r.trace.amend(|field| field.index = Some(level.into()));
        let [width, height] = texture.level_size(level);
        r.means(|| format!("{width}×{height} {}", texture.format_name()));
        (levels, texture.image) = (level + 1, Span::between(texture.image.start, span.end()));
    }
    if texture.palette.len > 0 {
        Pointer { name: "palette_offset", at: at + 0x0c, target: texture.palette.start }
            .check(reach)?;
    } else if texture.most_colours() > 0 {
        find_palette(r, texture);
    }
    let stored = r.within(texture.palette).bytes("palette", texture.palette.len as usize);
    stored.map_err(|error| error.at(size_at.map_or(texture.palette.start, |_| at + 0x0a)))?;
    texture.levels = levels;
    Ok(())
}

/// Some tools write a palette and leave its count 0. It then reaches as far as it has room.
fn find_palette(r: &Reader<'_>, texture: &mut Texture) {
    let Texture { header, image, palette: Span { start, .. }, .. } = *texture;
    let end = if start < image.end() { image.start } else { r.extent().end() };
    let room = if start < header.end() { 0 } else { end.saturating_sub(start) };
    let colours = (room / 2).min(texture.most_colours());
    texture.palette = if colours > 0 { Span::new(start, 2 * colours) } else { Span::default() };
    warn(&mut texture.warnings, header.start + 0x0a, || match colours {
        0 => "the palette has 0 colours, so its indices are shown as greys".to_owned(),
        _ => format!("the palette claims 0 colours, so the {colours} at its offset are used"),
    });
}

/// Warns if the picture uses colours that its palette lacks.
pub(crate) fn check_indices(r: &Reader<'_>, texture: &mut Texture) {
    let colours = texture.palette.len / 2;
    if texture.levels == 0 || !(1..texture.most_colours()).contains(&colours) {
        return;
    }
    let data = r.within(texture.level_span(0)).rest();
    let most_of = |mask| texels::highest(data, mask);
    let highest = match texture.format {
        texels::C4 => (most_of(0xf0) >> 4).max(most_of(15)),
        _ => most_of(0xff),
    };
    if u64::from(highest) < colours && texture.format != texels::C14X2 {
        return;
    }
    // Texels that only pad a tile hold any index, and decoding leaves them out.
    let size = [texture.width, texture.height].map(|side| side as usize);
    let drawn = texels::decode(texture.format, size, data, &vec![[255; 4]; colours as usize]);
    let strays = drawn.iter().step_by(4).filter(|&&value| value == 0).count();
    if strays > 0 {
        warn(&mut texture.warnings, texture.header.start + 0x0a, || {
            format!("{strays} texels are past the palette's {colours} colours, and are left clear")
        });
    }
}
