//! A font, as a sheet of all its glyphs and then as each by itself.

use hexcavate_core::ta::{Font, Glyph};
use hexcavate_core::{Result, Span, TextEncoding};
use hexcavate_document::{Context, Document, Gallery, Picture, Sequence, View};
use hexcavate_vfs::File;

const INK: [u8; 4] = [255; 4];
const PAPER: [u8; 4] = [0, 0, 0, 255];
const COLUMNS: usize = 16;
const LONGEST_LINE: usize = 256;

pub async fn open(file: &File, _: &Context) -> Result<Document> {
    let Font { height, glyphs, .. } = file.parse(Font::parse)?;
    let mut document = Document::default();
    document.count("glyphs", "Glyphs", glyphs.len());
    document.count("line_height", "Line height", u32::from(height));

    let whole = Span::new(0, file.contents.size());
    let sheet = Sequence { name: "All glyphs".into(), frames: 1, span: whole.into() };
    let each = glyphs.iter().map(|(&code, glyph)| {
        let letter = TextEncoding::WINDOWS_1252.decode(&[code]).replace(char::is_control, "");
        Sequence { name: format!("{code} {letter}"), frames: 1, span: glyph.span.into() }
    });
    let sequences = [sheet].into_iter().chain(each).collect();
    let (by_code, glyphs) = (glyphs.clone(), Vec::from_iter(glyphs.into_values()));
    let letter = move |text: &str| {
        let codes = text
            .chars()
            .take(LONGEST_LINE)
            .filter_map(|it| TextEncoding::WINDOWS_1252.encode(&it.to_string()));
        draw_line(&Vec::from_iter(codes.filter_map(|it| by_code.get(it.first()?))), height.into())
    };
    let gallery = Gallery::new(sequences, move |index| {
        Ok(match index.checked_sub(1) {
            None => vec![draw(&glyphs, height.into(), whole)],
            Some(place) => {
                let own = glyphs.get(place).map(std::slice::from_ref);
                Vec::from_iter(own.map(|own| draw(own, height.into(), own[0].span)))
            }
        })
    });
    Ok(Document {
        view: View::Pictures(Gallery { is_still: true, letter: Some(Box::new(letter)), ..gallery }),
        ..document
    })
}

/// In rows of cells, each as wide as the widest glyph.
fn draw(glyphs: &[Glyph], height: usize, span: Span) -> Picture {
    let cell = glyphs.iter().map(|glyph| usize::from(glyph.width)).max().unwrap_or(0);
    let (width, rows) = (cell * glyphs.len().min(COLUMNS), glyphs.len().div_ceil(COLUMNS));
    let mut pixels = vec![PAPER; width * rows * height];
    for (place, glyph) in glyphs.iter().enumerate() {
        let (corner, own) =
            (place / COLUMNS * height * width + place % COLUMNS * cell, glyph.width as usize);
        for inked in (0..glyph.pixels.len()).filter(|&pixel| glyph.pixels[pixel]) {
            pixels[corner + inked / own * width + inked % own] = INK;
        }
    }
    Picture::still(width as u32, (rows * height) as u32, pixels.into_flattened(), span)
}

fn draw_line(glyphs: &[&Glyph], height: usize) -> Picture {
    let row = |y: usize| {
        glyphs.iter().flat_map(move |it| {
            it.pixels.iter().skip(y * usize::from(it.width)).take(it.width.into())
        })
    };
    let rgba = (0..height).flat_map(row).flat_map(|&is_inked| if is_inked { INK } else { PAPER });
    Picture::still(row(0).count() as u32, height as u32, rgba.collect(), Span::default())
}
