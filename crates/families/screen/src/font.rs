//! A BFN as its sheets, and as any text drawn from them.

use std::cell::OnceCell;
use std::rc::Rc;

use glam::{Affine2, Vec2, Vec4};
use hexcavate_core::screen::{Font, Glyph};
use hexcavate_core::{Result, Span};
use hexcavate_document::{Bitmap, Context, Document, Gallery, Picture, Region, View};
use hexcavate_vfs::File;

use crate::canvas::{Canvas, Paint};
use crate::pictures::{decode, sequences};

const LONGEST_SIDE: f32 = 2048.0;

/// A font, whose sheets are decoded as they are needed.
pub(crate) struct Face {
    pub font: Font,
    bytes: Vec<u8>,
    sheets: Vec<OnceCell<Option<Bitmap>>>,
}

impl Face {
    pub fn new(bytes: Vec<u8>) -> Self {
        let font = Font::parse(&bytes);
        Self { sheets: vec![OnceCell::new(); font.sheets.len()], font, bytes }
    }

    fn glyphs<'a>(&'a self, line: &'a str) -> impl Iterator<Item = Glyph> + 'a {
        line.chars().filter_map(|it| *self.font.glyphs.get(usize::from(self.font.glyph_of(it)))?)
    }

    /// In the font's own pixels, as is `gap`.
    pub fn width(&self, line: &str, gap: f32) -> f32 {
        self.glyphs(line).map(|it| f32::from(it.advance) + gap).sum()
    }

    /// From the origin, which is the line's top left. `colours` are for its top and its foot.
    pub fn draw(
        &self,
        canvas: &mut Canvas,
        moved: Affine2,
        line: &str,
        gap: f32,
        [top, foot]: [Vec4; 2],
    ) {
        let mut pen = 0.0;
        for glyph in self.glyphs(line) {
            let sheet =
                || decode(&self.font.sheets[glyph.sheet], &self.bytes).ok().map(|it| it.bitmap);
            let [left, upper, width, height] = glyph.cell.map(|it| it as f32);
            let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];
            let paint = Paint {
                texture: self.sheets[glyph.sheet].get_or_init(sheet).as_ref(),
                coordinates: corners
                    .map(|it| Vec2::new(left, upper) + it * Vec2::new(width, height)),
                ..Paint::flat([top, top, foot, foot])
            };
            canvas.draw(moved, [pen - f32::from(glyph.indent), 0.0, width, height], &paint);
            pen += f32::from(glyph.advance) + gap;
        }
    }

    /// On dark grey, since fonts are white and many are outlined in black.
    fn specimen(&self, text: &str) -> Picture {
        let cell = self.font.glyphs.iter().flatten().map(|it| it.cell[3]).max().unwrap_or(1) as f32;
        let (widest, step) = (
            text.lines().map(|it| self.width(it, 0.0)).fold(0.0, f32::max),
            cell.max(self.font.line_height.into()),
        );
        let size = [widest, step * text.lines().count().max(1) as f32]
            .map(|it| (it + 8.0).min(LONGEST_SIDE) as u32);
        let mut canvas = Canvas::new(size, Vec4::new(0.16, 0.18, 0.22, 1.0));
        for (number, line) in text.lines().enumerate() {
            let moved = Affine2::from_translation(Vec2::new(4.0, 4.0 + step * number as f32));
            self.draw(&mut canvas, moved, line, 0.0, [Vec4::ONE; 2]);
        }
        canvas.finish(Span::default())
    }

    fn sheet(&self, index: usize) -> Result<Picture> {
        let mut picture = decode(&self.font.sheets[index], &self.bytes)?;
        let glyphs =
            self.font.glyphs.iter().enumerate().filter_map(|(number, it)| Some((number, (*it)?)));
        picture.regions.extend(glyphs.filter(|it| it.1.sheet == index).filter_map(
            |(number, glyph)| {
                let label = format!("glyph {number}, {} wide", glyph.advance);
                Some(Region {
                    label,
                    rectangle: glyph.cell.map(|it| it as f32),
                    span: glyph.span?.into(),
                })
            },
        ));
        Ok(picture)
    }
}

pub(crate) async fn open(file: &File, cx: &Context) -> Result<Document> {
    let face = Rc::new(Face::new(file.contents.read_all()?.into_owned()));
    let Font { glyphs, sheets, line_height, fault, .. } = &face.font;
    let mut document = Document::despite(fault.clone(), file, &cx.purpose)?;
    document.count("glyphs", "Glyphs", glyphs.iter().flatten().count());
    document.count("line_height", "Line height", *line_height);
    document.count("sheets", "Sheets", sheets.len());
    let own = face.clone();
    let frames = move |index| (index..own.sheets.len()).take(1).map(|at| own.sheet(at)).collect();
    let gallery = Gallery::new(sequences("sheet", sheets), frames);
    let gallery = Gallery { letter: Some(Box::new(move |text| face.specimen(text))), ..gallery };
    Ok(Document { view: View::Pictures(gallery), ..document })
}
