//! Still and moving pictures.

use hexcavate_core::{Error, ErrorKind, Result, Span, limits};
use hexcavate_scene::png;

use crate::Files;

type DecodeSequence = dyn Fn(usize) -> Result<Vec<Picture>>;

/// Its pictures are decoded when they are looked at.
pub struct Gallery {
    pub sequences: Vec<Sequence>,
    pub decode: Box<DecodeSequence>,
    /// Whether the file is one picture, which a bulk export then names after it.
    pub is_still: bool,
}

pub struct Sequence {
    pub name: String,
    pub frames: usize,
    pub span: Span,
}

#[derive(Clone)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
    /// The frames of a sequence are drawn with this pixel of each on the same point.
    pub anchor: [i32; 2],
    pub seconds: f64,
    pub span: Span,
}

impl Picture {
    pub fn still(width: u32, height: u32, rgba: Vec<u8>, span: Span) -> Self {
        Self { width, height, rgba, anchor: [0, 0], seconds: 0.0, span }
    }
}

impl Gallery {
    pub fn new(
        sequences: Vec<Sequence>,
        decode: impl Fn(usize) -> Result<Vec<Picture>> + 'static,
    ) -> Self {
        Self { sequences, decode: Box::new(decode), is_still: false }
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
        if self.bytes > limits::FILE_BYTES {
            return Err(Error::new(ErrorKind::Limit, "its pictures are over the limit of 1 GiB"));
        }
        self.files.push((name + ".png", png(size, rgba)));
        Ok(())
    }
}
