//! FNT: the game's fonts, of one bit a pixel.

use std::collections::BTreeMap;

use crate::format::Clues;
use crate::{Asset, Error, Parse, Reader, Result, Span};

/// Where the table of offsets ends.
const FIRST_GLYPH: u64 = 516;

/// A font. Its character codes are Windows-1252's.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Font {
    /// Of every glyph, in pixels.
    pub height: u8,
    /// By character code.
    pub glyphs: BTreeMap<u8, Glyph>,
}

/// One character's picture.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Glyph {
    /// It includes the gap before the next character.
    pub width: u8,
    /// Whether each pixel is inked, top row first.
    pub pixels: Vec<bool>,
    /// Its bytes.
    pub span: Span,
}

impl Font {
    /// Reads a whole FNT file.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        read(&mut Reader::new(bytes))
    }
}

impl Parse for Font {
    fn from_asset(asset: &Asset) -> Result<Self> {
        Self::parse(&asset.source().read_all()?)
    }
}

/// Other programs' fonts have the suffix too.
pub(crate) fn sniff(file: &Clues<'_>) -> bool {
    let mut offsets = file.head.as_chunks().0.iter().skip(2).take(256);
    file.has_suffix
        && matches!(file.head, [1..=255, 0, _, 0, ..])
        && offsets.all(|&offset| !(1..FIRST_GLYPH).contains(&u16::from_le_bytes(offset).into()))
}

fn read_glyph(r: &mut Reader<'_>, height: u8, code: Option<u8>) -> Result<Glyph> {
    let (start, width) = (r.offset(), r.u8("width")?);
    r.means(|| code.map_or("of no character".into(), |code| format!("of character {code}")));
    let count = usize::from(width) * usize::from(height);
    // Rows are not padded.
    let bits = r.bytes("pixels", count.div_ceil(8))?;
    let pixels = (0..count).map(|place| bits[place / 8] << (place % 8) >= 128).collect();
    Ok(Glyph { width, pixels, span: r.since(start) })
}

pub(crate) fn read(r: &mut Reader<'_>) -> Result<Font> {
    let stored = r.u16("height")?;
    let height = u8::try_from(stored).ok().filter(|&height| height > 0);
    let height =
        height.ok_or_else(|| Error::malformed(0, format!("height is {stored}, not 1 to 255")))?;
    r.u16("unknown")?;
    let pointers = r.array("offsets", 256, 2, |r| {
        let (at, target) = (r.offset(), u64::from(r.u16("offset")?));
        r.leads_to(Some(target).filter(|&target| target != 0));
        Ok(crate::Pointer { name: "offset", at, target }.unless_null())
    })?;
    // The game's fonts begin with a glyph that nothing points to.
    let first = pointers.iter().flatten().map(|pointer| pointer.target).min();
    if read_glyph(&mut r.quiet(), height, None).is_ok_and(|glyph| Some(glyph.span.end()) == first) {
        r.record("glyph", |r| read_glyph(r, height, None))?;
    }
    let mut glyphs = BTreeMap::new();
    for (code, pointer) in (0..=255).zip(pointers) {
        let Some(pointer) = pointer else { continue };
        glyphs.insert(
            code,
            r.follow(pointer)?.record("glyph", |r| read_glyph(r, height, Some(code)))?,
        );
    }
    Ok(Font { height, glyphs })
}
