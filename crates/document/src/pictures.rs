//! Still and moving pictures.

use hexcavate_core::{Result, limits};
use hexcavate_scene::limits::require;
use hexcavate_scene::png;
use serde::Serialize;
use ts_rs::TS;

use crate::{Bitmap, Files, Span};

type DecodeSequence = dyn Fn(usize) -> Result<Vec<Picture>>;
type Letter = dyn Fn(&str) -> Picture;

/// Its pictures are decoded when they are looked at.
pub struct Gallery {
    pub sequences: Vec<Sequence>,
    pub decode: Box<DecodeSequence>,
    /// Whether the file is one picture, which a bulk export then names after it.
    pub is_still: bool,
    /// For a font: draws a text in it.
    pub letter: Option<Box<Letter>>,
}

#[derive(Debug, Serialize, TS)]
#[ts(rename = "Strip")]
pub struct Sequence {
    pub name: String,
    pub frames: usize,
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "Frame")]
pub struct Picture {
    pub bitmap: Bitmap,
    // The frames of a sequence are drawn with this pixel of each on the same point.
    pub anchor: [i32; 2],
    pub seconds: f64,
    pub span: Span,
    /// The later lie over the earlier.
    pub regions: Vec<Region>,
}

/// A part of a picture that has bytes of its own.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Region {
    pub label: String,
    /// Its left, top, width and height.
    pub rectangle: [f32; 4],
    pub span: Span,
}

impl Picture {
    pub fn still(width: u32, height: u32, rgba: Vec<u8>, span: hexcavate_core::Span) -> Self {
        let bitmap = Bitmap { width, height, rgba };
        Self { bitmap, anchor: [0, 0], seconds: 0.0, span: span.into(), regions: Vec::new() }
    }
}

impl Gallery {
    pub fn new(
        sequences: Vec<Sequence>,
        decode: impl Fn(usize) -> Result<Vec<Picture>> + 'static,
    ) -> Self {
        Self { sequences, decode: Box::new(decode), is_still: false, letter: None }
    }

    pub fn still(name: &str, picture: Picture) -> Self {
        let sequences = vec![Sequence { name: name.to_owned(), frames: 1, span: picture.span }];
        Self { is_still: true, ..Self::new(sequences, move |_| Ok(vec![picture.clone()])) }
    }
}

/// The PNGs of one file.
#[derive(Default)]
pub struct Album {
    pub files: Files,
    bytes: u64,
}

impl Album {
    pub fn add(&mut self, name: String, size: [u32; 2], rgba: &[u8]) -> Result<()> {
        // Pictures may share their bytes, so a small file can hold any number of pixels.
        self.bytes += rgba.len() as u64;
        require(self.bytes <= limits::FILE_BYTES, || {
            "its pictures are over the limit of 1 GiB".into()
        })?;
        self.files.push((name + ".png", png(size, rgba)));
        Ok(())
    }
}
