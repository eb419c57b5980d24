//! TPL textures and a disc's banner, whose pictures are GX textures under headers of their own.

use super::unstated_encoding;
use crate::gx::texture::{read_data, read_header};
use crate::gx::{Texture, names};
use crate::read::{Pointer, Reader};
use crate::{Error, Result, Span};

pub(crate) const TPL_MAGIC: &[u8] = b"\x00\x20\xaf\x30";
const RGB5A3: u8 = 5;

/// A TPL file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Tpl {
    /// Each is decoded with the file's bytes.
    pub textures: Vec<Texture>,
    /// What stopped the reading.
    pub fault: Option<Error>,
    /// For each texture, the offset of its palette's header.
    pub(super) palettes: Vec<Pointer>,
}

/// A disc's `opening.bnr`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Banner {
    /// It is decoded with the file's bytes.
    pub picture: Option<Texture>,
    /// One, or one for each of Europe's six languages.
    pub captions: Vec<Caption>,
    /// What stopped the reading.
    pub fault: Option<Error>,
}

/// What a [`Banner`] says in one language.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Caption {
    /// The long title, or else the short one.
    pub title: String,
    /// The maker's long name, or else the short one.
    pub maker: String,
    /// Up to two lines.
    pub description: String,
    /// Its record.
    pub span: Span,
}

/// One level that is clamped, at `start`. `header` is what says so.
pub(super) fn bare(
    format: u8,
    [width, height]: [u32; 2],
    start: u64,
    header: Span,
) -> Result<Texture> {
    let blank = read_header(&mut Reader::new(&[0; 0x20]))?;
    let image = Span::new(start, 0);
    Ok(Texture {
        format,
        width,
        height,
        image,
        header,
        is_placeholder: false,
        mag_filter: 1,
        min_filter: 1,
        ..blank
    })
}

impl Tpl {
    pub(super) fn fill(&mut self, r: &mut Reader<'_>) -> Result<()> {
        let (count, table) = r.record("header", |r| {
            r.magic(TPL_MAGIC)?;
            Ok((r.count("image_count", Reader::u32)?, r.pointer("table")?))
        })?;
        let pair = |r: &mut Reader<'_>| Ok((r.pointer("image")?, r.pointer("palette")?));
        for (image, palette) in r.follow(table)?.array_of("table", count, 8, pair)? {
            let texture = r.follow(image)?.record("image", |r| read_image(r, palette));
            r.trace.amend(|field| field.index = Some(self.textures.len() as u64));
            self.textures.push(texture?);
            self.palettes.push(palette);
        }
        r.claim_padding(r.extent());
        Ok(())
    }
}

fn read_image(r: &mut Reader<'_>, palette: Pointer) -> Result<Texture> {
    let start = r.offset();
    let (height, width) = (r.u16("height")?.into(), r.u16("width")?.into());
    let choice = |r: &mut Reader<'_>, name, names: &[&'static str]| {
        let value = r.u32(name)?;
        r.one_of(names);
        Ok(value.min(255) as u8)
    };
    let (format, data) = (choice(r, "format", names::TEXTURE_FORMAT)?, r.pointer("data")?);
    let wrap = [choice(r, "wrap_s", names::WRAP)?, choice(r, "wrap_t", names::WRAP)?];
    let min_filter = choice(r, "min_filter", names::FILTER)?;
    let mag_filter = choice(r, "mag_filter", names::FILTER)?;
    let rest = r.fields("f32 lod_bias, u8 edge_lod min_lod max_lod, unused 1")?;
    let levels = rest.whole("max_lod").min(10) as u8 + 1;
    let bare = bare(format, [width, height], data.target, r.since(start))?;
    let mut texture = Texture { wrap, min_filter, mag_filter, levels, ..bare };
    data.check(r.extent())?;
    if let Some(palette) = palette.unless_null() {
        r.follow(palette)?.record("palette_header", |r| {
            let count = r.fields("u16 count, unused 2")?.whole("count");
            texture.palette_format = choice(r, "format", names::PALETTE_FORMAT)?;
            texture.palette = Span::new(r.pointer("data")?.target, 2 * u64::from(count));
            Ok(())
        })?;
    }
    read_data(r, &mut texture, None).map(|()| texture)
}

impl Banner {
    pub(super) fn fill(&mut self, r: &mut Reader<'_>) -> Result<()> {
        const LANGUAGES: [&str; 6] = ["English", "German", "French", "Spanish", "Italian", "Dutch"];
        let is_european = r.rest().starts_with(b"BNR2");
        r.record("header", |r| {
            r.magic(if is_european { b"BNR2" } else { b"BNR1" }).and_then(|()| r.unused(0x1c))
        })?;
        let mut picture = bare(RGB5A3, [96, 32], r.offset(), r.since(0))?;
        r.record("picture", |r| read_data(r, &mut picture, None))?;
        r.skip(picture.image.len as usize)?;
        self.picture = Some(picture);
        let r = &mut r.with_text_encoding(unstated_encoding(r.rest()));
        for language in &LANGUAGES[..if is_european { 6 } else { 1 }] {
            let start = r.offset();
            self.captions.push(r.record("caption", |r| {
                let short = [r.padded_str("short_title", 32)?, r.padded_str("short_maker", 32)?];
                let long = [r.padded_str("title", 64)?, r.padded_str("maker", 64)?];
                let [title, maker] = [0, 1]
                    .map(|at| if long[at].is_empty() { &short[at] } else { &long[at] }.clone());
                let description = r.padded_str("description", 128)?;
                Ok(Caption { title, maker, description, span: r.since(start) })
            })?);
            if is_european {
                r.means(|| *language);
            }
        }
        r.claim_padding(r.extent());
        Ok(())
    }
}
