//! The parser, which serves both loading and dissection.

mod block;
mod discgrp;
mod faces;
mod far;
mod faults;
mod instances;
mod keyword;
mod lines;
mod looks;
mod mesh;
mod number;
mod off;
mod off_columns;
mod ragged;
mod runs;
mod script;
pub(crate) mod sniff;
mod surfaces;
mod text;
mod textures;
mod tree;
mod vertex_list;

use keyword::{Keyword, Kind};
use text::{Numbers, RGBA, Text};

use super::{Document, Expected, FaceColour, Faces, Part, Reference};
use crate::read::{Input, Trace};
use crate::{Result, Warning, error, limits};

const MOST_DIMENSIONS: usize = 1024;

/// What an object's place in its file says about how to read it.
#[derive(Clone, Copy)]
struct Setting {
    depth: usize,
    expected: Expected,
}

impl Default for Setting {
    fn default() -> Self {
        Self { depth: 0, expected: Expected::Object }
    }
}

/// What is gathered over a whole file.
#[derive(Default)]
struct Context {
    setting: Setting,
    /// Whether the next block is all that its file holds.
    is_bare_block: bool,
    entries: u64,
    needs_colour_map: bool,
    warnings: Vec<Warning>,
    references: Vec<Reference>,
}

impl Context {
    /// Counts an object, matrix, command or the like, each far larger in memory than in the file.
    fn count_entry(&mut self, offset: u64) -> Result<()> {
        self.entries += 1;
        limits::check_entries(self.entries, offset)
    }

    fn warn(&mut self, offset: u64, message: impl FnOnce() -> String) {
        error::warn(&mut self.warnings, offset, message);
    }

    fn warn_of_byte_order(&mut self, t: &mut Text<'_>) {
        t.numbers = Numbers::LittleEndian;
        self.warn(t.offset(), || {
            "BINARY should be big-endian; this is read as little-endian".to_owned()
        });
    }

    fn note_colour_map(&mut self, faces: &Faces) {
        let is_indexed = |colour: &FaceColour| matches!(colour, FaceColour::Indexed(_));
        if let Some(face) = faces.colours.iter().position(is_indexed)
            && !std::mem::replace(&mut self.needs_colour_map, true)
        {
            let (name, expected) = ("cmap.fmap".to_owned(), Expected::ColourMap);
            self.references.push(Reference { name, span: faces.span(face), expected });
        }
    }
}

pub(crate) fn read(input: Input<'_>, expected: Expected) -> Result<Document> {
    if expected.is_object()
        && let Some(document) = mesh::stream(input)?
    {
        return Ok(document);
    }
    parse(&input.source.read_all()?, expected, input.trace)
}

pub(super) fn parse(bytes: &[u8], expected: Expected, trace: Trace<'_>) -> Result<Document> {
    limits::check_unpacked(bytes.len() as u64, bytes.len() as u64, 1, 0)?;
    sniff::check_not_foreign(bytes)?;
    let (mut t, mut cx) = (Text::start(bytes, trace), Context::default());
    let document = match contents(&mut t, &mut cx, expected) {
        Ok(document) => document,
        // Lines mean nothing in BINARY data.
        Err(error) if t.is_binary() => return Err(error),
        Err(error) => return Err(crate::lines::place_error(error, bytes)),
    };
    while t.mark(b';') {}
    let len = t.rest().len();
    if t.rest().iter().any(|&byte| !matches!(byte, 0 | 0x1a) && !number::is_space(byte)) {
        let remedy = match t.peek() == Some(b'{') || Keyword::find(t.word()).is_some() {
            true if !document.is_script => "; to show several objects, put LIST before them",
            _ => "",
        };
        cx.warn(t.offset(), || format!("the {len} bytes from here on are unused{remedy}"));
    }
    t.bulk("unused", len);
    crate::lines::place_warnings(&mut cx.warnings, bytes);
    Ok(Document { warnings: cx.warnings, references: cx.references, ..document })
}

fn contents(t: &mut Text<'_>, cx: &mut Context, expected: Expected) -> Result<Document> {
    t.mark(b';');
    if t.peek().is_none() {
        return Err(t.fault("the file holds no object"));
    }
    cx.is_bare_block = !expected.is_object();
    let part = match expected {
        Expected::Object | Expected::Off | Expected::TList if t.peek() == Some(b'(') => {
            return script::read(t, cx);
        }
        Expected::Object | Expected::Off | Expected::TList => {
            cx.setting.expected = expected;
            return Ok(Document { root: tree::object(t, cx)?, ..Document::default() });
        }
        Expected::Transform => Part::Transform(instances::transform(t, cx)?),
        Expected::Appearance => {
            Part::Appearance(filled(|into: &mut Box<_>| looks::appearance(t, cx, into))?)
        }
        Expected::Material => {
            Part::Material(filled(|into: &mut Box<_>| looks::material(t, cx, into))?)
        }
        Expected::Lighting => Part::Lighting(filled(|into| looks::lighting(t, cx, into))?),
        Expected::Texture => Part::Texture(Box::new(textures::texture(t, cx)?)),
        Expected::Image => Part::Image(textures::image(t, cx)?),
        Expected::ColourMap => Part::ColourMap(colour_map(t)?),
        Expected::Picture | Expected::Other => {
            bail!(unsupported, 0, "this file is not meant to be OOGL");
        }
    };
    Ok(Document { parts: vec![part], ..Document::default() })
}

fn filled<T: Default>(read: impl FnOnce(&mut T) -> Result<()>) -> Result<T> {
    let mut value = T::default();
    read(&mut value).map(|()| value)
}

fn colour_map(t: &mut Text<'_>) -> Result<Vec<[f32; 4]>> {
    let mut colours = Vec::new();
    while colours.is_empty() || t.is_at_number() && colours.len() < 256 {
        colours.push(t.floats("colour", &RGBA)?);
    }
    Ok(colours)
}
