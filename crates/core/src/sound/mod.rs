//! Sounds and films that are read a piece at a time, the banks that say where waves lie, and sequences.
//!
//! ```
//! use hexcavate_core::sound::Sound;
//! # let file = hexcavate_samples::sound::ast(&[&[1, 2], &[-1, -2]], 32000, None, false);
//! let sound = Sound::parse_ast(&file)?;
//! assert_eq!((sound.channels, sound.sample_rate), (2, 32000));
//! assert_eq!(sound.piece(&file, 0)?.samples, [1, -1, 2, -2]);
//! # Ok::<(), hexcavate_core::Error>(())
//! ```

pub(crate) mod bank;
mod codec;
pub(crate) mod film;
pub(crate) mod sequence;
pub(crate) mod stream;

use std::cell::RefCell;

pub use bank::{Bank, Wave, WaveFile};
use codec::{Codec, History};
pub use film::Film;

use crate::{Error, Result, Source, Span};

const MOST_CHANNELS: u16 = 16;
/// Where the file has no blocks of its own.
const PIECE_SAMPLES: u64 = 16384;

/// A sound that lies in a file, to be decoded a [piece](Self::piece) at a time.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sound {
    /// 1 for mono, 2 for stereo.
    pub channels: u16,
    /// Samples a second, in each channel.
    pub sample_rate: u32,
    /// How many each channel has. In a cut file, as many as are there.
    pub samples: u64,
    /// The first sample of its loop, and the one after the last.
    pub looped: Option<[u64; 2]>,
    /// Where its samples lie.
    pub span: Span,
    /// What cuts it short.
    pub fault: Option<Error>,
    codec: Codec,
    /// The bytes that each channel has in a block. With no blocks, the channels' frames alternate.
    block: Option<u64>,
    /// Each channel's at the end of each piece, as far as those have been decoded from the start.
    histories: RefCell<Vec<Vec<History>>>,
}

/// A stretch of a [`Sound`], or a frame of a [`Film`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece {
    /// A sample of each channel in turn.
    pub samples: Vec<i16>,
    /// A film's picture, as a JPEG file.
    pub jpeg: Vec<u8>,
    /// The bytes that it is made from.
    pub span: Span,
}

impl Sound {
    /// `at` is where the number of channels is stored.
    fn new(codec: Codec, channels: u16, sample_rate: u32, span: Span, at: u64) -> Result<Self> {
        check_format(channels.into(), sample_rate, at)?;
        let samples = codec.samples_in(span.len / u64::from(channels));
        let (looped, fault, block, histories) = Default::default();
        Ok(Self { channels, sample_rate, samples, looped, span, fault, codec, block, histories })
    }

    /// Keeps to what a header says, as far as the bytes allow.
    fn limit(&mut self, samples: u32, looped: Option<[u32; 2]>) {
        self.samples = self.samples.min(samples.into());
        let looped = looped.map(|ends| ends.map(|it| u64::from(it).min(self.samples)));
        self.looped = looped.filter(|[start, end]| start < end);
    }

    /// How its samples are coded, such as `AFC`.
    pub fn encoding(&self) -> &'static str {
        self.codec.name()
    }

    /// How many samples each channel has in every piece but the last.
    pub fn piece_samples(&self) -> u64 {
        self.block.map_or(PIECE_SAMPLES, |bytes| self.codec.samples_in(bytes))
    }

    /// How many pieces it has.
    pub fn pieces(&self) -> u64 {
        self.samples.div_ceil(self.piece_samples())
    }

    fn stride(&self) -> u64 {
        let (bytes, samples) = self.codec.frame();
        let own = self.block.unwrap_or(PIECE_SAMPLES / samples as u64 * bytes as u64);
        own * u64::from(self.channels) + self.block.map_or(0, |_| stream::BLOCK_HEADER)
    }

    /// The piece that has the byte at `offset`, or else the nearest.
    pub fn piece_at(&self, offset: u64) -> u64 {
        (offset.saturating_sub(self.span.start) / self.stride())
            .min(self.pieces().saturating_sub(1))
    }

    /// Decodes one piece from the file that the sound lies in. It is exact if all before it have
    /// been decoded. After a jump, the piece before it is decoded to lead in.
    pub fn piece(&self, file: &dyn Source, index: u64) -> Result<Piece> {
        let mut known = self.histories.borrow_mut();
        let mut state = vec![History::default(); self.channels.into()];
        match index.checked_sub(1).map(|before| (before, known.get(before as usize))) {
            Some((_, Some(own))) => state.clone_from(own),
            // The piece that is asked for may be sound, though that one is not.
            Some((before, None)) => _ = self.decode(file, before, &mut state),
            None => {}
        }
        let piece = self.decode(file, index, &mut state)?;
        if known.len() as u64 == index {
            known.push(state);
        }
        Ok(piece)
    }

    fn decode(&self, file: &dyn Source, index: u64, state: &mut [History]) -> Result<Piece> {
        if index >= self.pieces() {
            bail!(malformed, self.span.end(), "the sound has no piece {index}");
        }
        let start = self.span.start + index * self.stride();
        let span = Span::between(start, self.span.end().min(start + self.stride()));
        let (bytes, channels) = (file.read(span)?, state.len());
        let frame = self.codec.frame().0;
        let (data, run) = match self.block {
            Some(_) => stream::block_data(&bytes, start, channels)?,
            None => (&bytes[..], frame),
        };
        let mut planes = vec![Vec::new(); channels];
        for (place, part) in data.chunks_exact(run.max(1)).enumerate() {
            self.codec.decode(part, &mut state[place % channels], &mut planes[place % channels]);
        }
        let left = self.samples - index * self.piece_samples();
        Ok(Piece { samples: interleave(&planes, left), jpeg: Vec::new(), span })
    }
}

fn check_format(channels: u32, sample_rate: u32, at: u64) -> Result<()> {
    if !(1..=MOST_CHANNELS.into()).contains(&channels) || !(1..=384_000).contains(&sample_rate) {
        bail!(malformed, at, "no sound has {channels} channels at {sample_rate} Hz");
    }
    Ok(())
}

fn interleave(planes: &[Vec<i16>], most: u64) -> Vec<i16> {
    let count = planes.iter().map(|it| it.len() as u64).fold(most, u64::min) as usize;
    (0..count).flat_map(|at| planes.iter().map(move |plane| plane[at])).collect()
}
