//! BFN: a font, as sheets of glyphs and the maps that lead to them.

use super::pictures::bare;
use crate::gx::Texture;
use crate::gx::texture::read_data;
use crate::read::Reader;
use crate::{Error, Result, Span, TextEncoding};

/// A BFN file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Font {
    /// Each is decoded with the file's bytes.
    pub sheets: Vec<Texture>,
    /// By their numbers. `None` where no sheet has one.
    pub glyphs: Vec<Option<Glyph>>,
    /// From one line to the next, in pixels.
    pub line_height: u16,
    /// The usual advance, which a layout's glyph width is a share of.
    pub width: u16,
    /// Its ascent and its descent together.
    pub height: u16,
    /// What stopped the reading.
    pub fault: Option<Error>,
    encoding: u16,
    default_glyph: u16,
    maps: Vec<Map>,
}

/// One cell of a sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Glyph {
    /// An index into the font's sheets.
    pub sheet: usize,
    /// Its left, top, width and height there.
    pub cell: [u32; 4],
    /// The blank pixels at its left.
    pub indent: u8,
    /// How far the pen then moves.
    pub advance: u16,
    /// The record of those two, if it has one.
    pub span: Option<Span>,
}

#[derive(Clone, Debug)]
struct Map {
    method: u16,
    codes: [u16; 2],
    entries: Vec<u16>,
}

impl Font {
    /// The number of the glyph that the game draws for a letter.
    pub fn glyph_of(&self, letter: char) -> u16 {
        let find = |letter: char| {
            let code = match self.encoding {
                1 => u16::try_from(u32::from(letter)).ok()?,
                kind => {
                    let own = if kind == 0 {
                        TextEncoding::WINDOWS_1252
                    } else {
                        TextEncoding::SHIFT_JIS
                    };
                    own.encode(&letter.to_string())?
                        .iter()
                        .fold(0, |sum, &it| sum << 8 | u16::from(it))
                }
            };
            self.maps.iter().find(|it| (it.codes[0]..=it.codes[1]).contains(&code))?.glyph_of(code)
        };
        // A Japanese font may have its Latin letters only in their wide forms.
        let wide =
            || char::from_u32(u32::from(letter) + 0xfee0).filter(|_| letter.is_ascii_graphic());
        find(letter).or_else(|| find(wide()?)).unwrap_or(self.default_glyph)
    }

    pub(super) fn fill(&mut self, r: &mut Reader<'_>) -> Result<()> {
        let (count, _) = r.block_header(b"FONTbfn1", "unused")?;
        let mut widths = Vec::new();
        let outcome = r.blocks(count, &mut |tag, r| {
            match tag {
                "INF1" => {
                    self.encoding = r.u16("encoding")?;
                    r.one_of(&["one byte", "two bytes", "Shift-JIS"]);
                    self.height = r.u16("ascent")?.saturating_add(r.u16("descent")?);
                    (self.width, self.line_height) = (r.u16("width")?, r.u16("line_height")?);
                    self.default_glyph = r.u16("default_glyph")?;
                    r.remainder("unused")?;
                }
                "GLY1" => self.read_sheets(r)?,
                "MAP1" => self.maps.push(Map::read(r)?),
                "WID1" => {
                    let (first, last) = (r.u16("first_glyph")?, r.u16("last_glyph")?);
                    let count = (u64::from(last) + 1).saturating_sub(first.into());
                    let own = r.array("widths", count, 2, |r| {
                        Ok((r.offset(), r.u8("indent")?, r.u8("advance")?))
                    })?;
                    widths.extend((usize::from(first)..).zip(own));
                }
                _ => {}
            }
            Ok(())
        });
        self.glyphs.iter_mut().flatten().for_each(|glyph| glyph.advance = self.width);
        for (number, (at, indent, advance)) in widths {
            if let Some(Some(glyph)) = self.glyphs.get_mut(number) {
                *glyph = Glyph {
                    indent,
                    advance: advance.into(),
                    span: Some(Span::new(at, 2)),
                    ..*glyph
                };
            }
        }
        outcome
    }

    fn read_sheets(&mut self, r: &mut Reader<'_>) -> Result<()> {
        let start = r.offset();
        let own = r.fields(
            "u16 first_glyph last_glyph cell_width cell_height, u32 sheet_size, \
             u16 format across down sheet_width sheet_height, unused 2",
        )?;
        let [first, last, width, height, across, down] =
            ["first_glyph", "last_glyph", "cell_width", "cell_height", "across", "down"]
                .map(|it| own.whole(it));
        let (size, header) =
            (["sheet_width", "sheet_height"].map(|it| own.whole(it)), r.since(start));
        if width * across > size[0]
            || height * down > size[1]
            || [width, height, across, down].contains(&0)
        {
            bail!(
                malformed,
                start + 4,
                "{across}×{down} cells of {width}×{height} do not fit their sheet"
            );
        }
        for number in first..=last {
            let place = (number - first) % (across * down);
            if place == 0 {
                let mut sheet = bare(own.whole("format").min(255) as u8, size, r.offset(), header)?;
                r.record("sheet", |r| read_data(r, &mut sheet, None))?;
                r.skip(sheet.image.len.max(own.whole("sheet_size").into()) as usize)?;
                self.sheets.push(sheet);
            }
            let cell = [place % across * width, place / across * height, width, height];
            let glyph =
                Glyph { sheet: self.sheets.len() - 1, cell, indent: 0, advance: 0, span: None };
            self.glyphs.resize(self.glyphs.len().max(number as usize + 1), None);
            self.glyphs[number as usize] = Some(glyph);
        }
        Ok(())
    }
}

impl Map {
    fn read(r: &mut Reader<'_>) -> Result<Self> {
        let method = r.u16("method")?;
        r.one_of(&["in order", "Shift-JIS kanji", "table", "pairs"]);
        let codes = [r.u16("first_code")?, r.u16("last_code")?];
        let count = r.count("count", Reader::u16)?;
        let entries = match method {
            3 => r.array_of("pairs", count, 4, |r| Ok([r.u16("code")?, r.u16("glyph")?]))?.concat(),
            _ => r.array_of("glyphs", count, 2, |r| r.u16("glyph"))?,
        };
        Ok(Self { method, codes, entries })
    }

    fn glyph_of(&self, code: u16) -> Option<u16> {
        let place = code - self.codes[0];
        match self.method {
            0 => Some(place),
            1 => {
                // A row has 188 codes, from 0x40 and without 0x7F. Kanji begin at 0x889F.
                let [row, column] = code.to_be_bytes().map(i32::from);
                let place = (row - 0x88) * 188 + column - 0x9e - i32::from(column > 0x7f);
                (place + i32::from(self.entries.first().copied().unwrap_or(0x31c))).try_into().ok()
            }
            2 => self.entries.get(usize::from(place)).copied(),
            _ => self.entries.as_chunks::<2>().0.iter().find(|it| it[0] == code).map(|it| it[1]),
        }
    }
}
