//! What is too long to send whole: sounds and films by the piece, and programs by the page.

use hexcavate_core::Result;
use serde::Serialize;
use ts_rs::TS;

use crate::{Bitmap, CodeLine, Span};

/// A sound, or a film with one of its sounds.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Track {
    pub name: String,
    /// 0 for a silent film.
    pub channels: u16,
    pub sample_rate: u32,
    pub seconds: f64,
    pub pieces: u64,
    pub piece_seconds: f64,
    /// The first sample of its loop, and the one after the last.
    pub looped: Option<[u64; 2]>,
    /// The width and height of a film, whose pieces are its frames.
    pub picture: Option<[u32; 2]>,
    pub span: Span,
}

#[derive(Debug, Serialize, TS)]
#[ts(rename = "Stretch")]
pub struct Piece {
    /// 16 bits each, low byte first, and one of each channel in turn.
    #[serde(with = "serde_bytes")]
    #[ts(type = "Uint8Array<ArrayBuffer>")]
    pub samples: Vec<u8>,
    #[serde(with = "serde_bytes")]
    #[ts(type = "Uint8Array<ArrayBuffer>")]
    pub jpeg: Vec<u8>,
    pub span: Span,
}

pub trait Stream {
    fn tracks(&self) -> Vec<Track>;

    fn piece(&self, track: usize, index: u64) -> Result<Piece>;

    /// The piece that has this byte, or else the nearest.
    fn piece_at(&self, track: usize, offset: u64) -> u64;

    /// A film's frame, decoded.
    fn frame(&self, index: u64) -> Result<Bitmap>;
}

pub trait Program {
    /// Where to begin reading, as an offset in the file.
    fn start(&self) -> u64;

    /// Those whose bytes lie in `span`.
    fn lines(&self, span: Span) -> Vec<CodeLine>;

    /// The offset of an address, or of a symbol, as it was typed.
    fn find(&self, place: &str) -> Option<u64>;
}
