//! How a group or a table is stored: a codec, and under it RVZ's runs of junk.

use std::io::{self, Read};

use super::junk;

pub(super) const METHODS: [&str; 6] = ["none", "purge", "bzip2", "LZMA", "LZMA2", "Zstandard"];
const EXCEPTION_SIZE: u64 = 22;
const SHA1_SIZE: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Codec {
    None,
    Purge,
    Bzip2,
    Lzma { properties: u8, dictionary: u32 },
    Lzma2 { dictionary: u32 },
    Zstandard,
}

/// What a stream holds besides, or in place of, plain bytes.
#[derive(Clone, Copy, Default)]
pub(super) struct Framing {
    /// How many lists of corrections to a Wii partition's hashes come first.
    pub(super) exception_lists: u64,
    /// The length of the runs, or 0 if the bytes are plain.
    pub(super) packed_size: u64,
    /// Where the bytes lie on the disc, on which junk depends.
    pub(super) offset: u64,
}

fn next<const N: usize>(stream: &mut dyn Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    stream.read_exact(&mut bytes).map(|()| bytes)
}

impl Codec {
    pub(super) fn new(method: u32, properties: &[u8]) -> Option<Self> {
        Some(match (method, properties) {
            (0, _) => Self::None,
            (1, _) => Self::Purge,
            (2, _) => Self::Bzip2,
            (3, &[properties @ ..225, a, b, c, d, ..]) => {
                Self::Lzma { properties, dictionary: u32::from_le_bytes([a, b, c, d]) }
            }
            (4, &[40, ..]) => Self::Lzma2 { dictionary: u32::MAX },
            (4, &[size @ ..40, ..]) => {
                Self::Lzma2 { dictionary: (2 + u32::from(size % 2)) << (size / 2 + 11) }
            }
            (5, _) => Self::Zstandard,
            _ => return None,
        })
    }

    /// Fills `out`, which starts as zeros, or says what is wrong.
    pub(super) fn decode(
        self,
        stored: &[u8],
        framing: Framing,
        out: &mut [u8],
    ) -> Result<(), String> {
        self.try_decode(stored, framing, out).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => "its data ends too soon".to_owned(),
            _ => format!("its data is damaged ({error})"),
        })
    }

    fn try_decode(self, mut stored: &[u8], framing: Framing, out: &mut [u8]) -> io::Result<()> {
        // No copy reaches further back than the stream is long, whatever the header asks for.
        let lists = framing.exception_lists * (2 + 0xffff * EXCEPTION_SIZE);
        let longest = lists + framing.packed_size.max(out.len() as u64);
        let needed = |dictionary: u32| u64::from(dictionary).min(longest).max(4096) as u32;
        let mut stream: Box<dyn Read + '_> = match self {
            Self::None | Self::Purge => {
                let whole = stored;
                skip_exceptions(&mut stored, framing.exception_lists)?;
                let start = (whole.len() - stored.len()).next_multiple_of(4);
                let data = whole.get(start..).unwrap_or_default();
                return match self {
                    Self::Purge => lay_segments(data, out),
                    _ => unpack(&mut { data }, framing, out),
                };
            }
            Self::Bzip2 => Box::new(bzip2::bufread::BzDecoder::new(stored)),
            Self::Lzma { properties, dictionary } => {
                Box::new(lzma_rust2::LzmaReader::new_with_props(
                    stored,
                    u64::MAX,
                    properties,
                    needed(dictionary),
                    None,
                )?)
            }
            Self::Lzma2 { dictionary } => {
                Box::new(lzma_rust2::Lzma2Reader::new(stored, needed(dictionary), None))
            }
            Self::Zstandard => Box::new(
                zstandard(stored)
                    .ok_or_else(|| io::Error::other("no Zstandard frame begins here"))?,
            ),
        };
        skip_exceptions(&mut stream, framing.exception_lists)?;
        unpack(&mut stream, framing, out)?;
        // Only by reading on does bzip2 come to its checksum.
        if self == Self::Bzip2 { stream.read(&mut [0]).map(drop) } else { Ok(()) }
    }
}

#[cfg(any(not(feature = "libzstd"), target_family = "wasm"))]
fn zstandard(stored: &[u8]) -> Option<impl Read> {
    ruzstd::decoding::StreamingDecoder::new(stored).ok()
}

#[cfg(all(feature = "libzstd", not(target_family = "wasm")))]
fn zstandard(stored: &[u8]) -> Option<impl Read> {
    let decoder = zstd::Decoder::with_buffer(stored).ok()?.single_frame();
    stored.starts_with(&zstd::zstd_safe::MAGICNUMBER.to_le_bytes()).then_some(decoder)
}

fn skip_exceptions(stream: &mut dyn Read, lists: u64) -> io::Result<()> {
    for _ in 0..lists {
        for _ in 0..u16::from_be_bytes(next(stream)?) {
            next::<{ EXCEPTION_SIZE as usize }>(stream)?;
        }
    }
    Ok(())
}

/// Purge keeps the stretches that are not zeros, and then a hash.
fn lay_segments(data: &[u8], out: &mut [u8]) -> io::Result<()> {
    let end = data.len().checked_sub(SHA1_SIZE).ok_or(io::ErrorKind::UnexpectedEof)?;
    let mut segments = &data[..end];
    while !segments.is_empty() {
        let start = u32::from_be_bytes(next(&mut segments)?) as usize;
        let len = u32::from_be_bytes(next(&mut segments)?) as usize;
        let part = out.get_mut(start..start.saturating_add(len));
        segments.read_exact(
            part.ok_or_else(|| io::Error::other("a segment lies outside the chunk"))?,
        )?;
    }
    Ok(())
}

fn unpack(stream: &mut dyn Read, framing: Framing, out: &mut [u8]) -> io::Result<()> {
    const IS_JUNK: u32 = 1 << 31;
    if framing.packed_size == 0 {
        return stream.read_exact(out);
    }
    let (mut runs, mut done) = (stream.take(framing.packed_size), 0);
    while done < out.len() {
        let word = u32::from_be_bytes(next(&mut runs)?);
        let part = out[done..].get_mut(..(word & !IS_JUNK) as usize);
        let part = part.ok_or_else(|| io::Error::other("a run is longer than the chunk"))?;
        match word & IS_JUNK {
            0 => runs.read_exact(part)?,
            _ => junk::generate(&next(&mut runs)?, framing.offset + done as u64, part),
        }
        done += part.len();
    }
    Ok(())
}
