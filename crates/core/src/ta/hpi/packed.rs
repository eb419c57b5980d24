//! The contents of a compressed member, as a series of SQSH chunks.

use std::rc::Rc;

use super::sqsh::Chunk;
use crate::read::Input;
use crate::source::{Slice, check_start};
use crate::{Error, Layer, Result, Source, Span, blocks, limits, zlib};

pub(super) const CHUNK_SIZE: u64 = 65536;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Packed {
    /// Version 1: a table of lengths, then chunks that unpack to 64 KiB each.
    Table { offset: u64 },
    /// Version 2: chunks of any size, nearly always just one.
    Series { stored: Span },
}

impl Packed {
    pub(super) fn offset(self) -> u64 {
        match self {
            Self::Table { offset } => offset,
            Self::Series { stored } => stored.start,
        }
    }

    pub(crate) fn open(self, archive: &Rc<dyn Source>, size: u64) -> Result<Rc<dyn Source>> {
        let input = Input::untraced(&**archive);
        match self {
            _ if size == 0 => Ok(Rc::new(Vec::new())),
            Self::Table { offset } => {
                let starts = read_table(input, offset, size)?;
                let end = starts[starts.len() - 1].min(archive.size());
                limits::check_unpacked(size, end.saturating_sub(offset), zlib::BEST_RATIO, offset)?;
                Ok(Rc::new(on_demand(archive.clone(), starts, size)))
            }
            Self::Series { stored } => {
                let chunks = read_series(input, stored, size)?;
                let mut contents = vec![0; size as usize];
                let mut rest = &mut contents[..];
                for chunk in chunks {
                    let output;
                    (output, rest) = rest.split_at_mut(chunk.unpacked);
                    chunk.unpack(&**archive, output)?;
                }
                Ok(Rc::new(contents))
            }
        }
    }

    /// Reads the table and the chunks' headers, and returns where the last chunk ends.
    pub(super) fn read_structure(self, input: Input<'_>, size: u64) -> Result<u64> {
        let mut end = self.offset();
        match self {
            Self::Table { offset } => {
                let starts = read_table(input, offset, size)?;
                for (index, &start) in starts[..starts.len() - 1].iter().enumerate() {
                    end = Chunk::read(input, start)?.payload.end();
                    input.trace.amend(|field| field.index = Some(index as u64));
                }
            }
            Self::Series { stored } => {
                end =
                    read_series(input, stored, size)?.last().map_or(end, |last| last.payload.end());
            }
        }
        Ok(end)
    }

    /// The chunks as a layer of their own, and where they lie in the archive.
    pub(crate) fn stored_layer(self, archive: &Rc<dyn Source>, size: u64) -> Option<(Layer, Span)> {
        let (end, from_zero) = match self {
            Self::Table { offset } => {
                let starts = read_table(Input::untraced(&**archive), offset, size);
                let end = starts.map_or(u64::MAX, |starts| starts[starts.len() - 1]);
                (end, Self::Table { offset: 0 })
            }
            Self::Series { stored } => {
                (stored.end(), Self::Series { stored: Span::new(0, stored.len) })
            }
        };
        let span = Span::between(self.offset(), end.min(archive.size()));
        let about = "The compressed chunks, as the archive stores them.";
        let bytes = Slice::shared(archive, span).ok()?;
        let parser = move |input: Input<'_>| from_zero.read_structure(input, size).map(drop);
        Some((Layer::new(Layer::STORED, about, bytes, parser), span))
    }
}

/// Where each chunk starts, and lastly where they end.
pub(super) fn read_table(input: Input<'_>, offset: u64, size: u64) -> Result<Vec<u64>> {
    let count = size.div_ceil(CHUNK_SIZE);
    let table = Span::new(offset, 4 * count);
    let lengths =
        input.window(table, |r| r.array("chunk_lengths", count, 4, |r| r.u32("length")))?;
    let mut starts = vec![table.end()];
    for length in lengths {
        starts.push(starts[starts.len() - 1] + u64::from(length));
    }
    Ok(starts)
}

/// Chunks that together unpack to exactly `size` bytes.
fn read_series(input: Input<'_>, stored: Span, size: u64) -> Result<Vec<Chunk>> {
    check_start(input.source, stored.start)?;
    limits::check_unpacked(size, stored.len, zlib::BEST_RATIO, stored.start)?;
    let (mut chunks, mut at, mut total) = (Vec::new(), stored.start, 0);
    while total < size && at < stored.end() {
        let chunk = Chunk::read(input, at)?;
        (at, total) = (chunk.payload.end(), total + chunk.unpacked as u64);
        chunks.push(chunk);
    }
    if total != size {
        let cause = format!("the chunks unpack to {total} bytes, but the file should have {size}");
        return Err(Error::malformed(stored.start, cause));
    }
    Ok(chunks)
}

/// The chunks at `starts`, which are unpacked as they are read.
fn on_demand(archive: Rc<dyn Source>, starts: Vec<u64>, size: u64) -> impl Source {
    blocks::source(size, CHUNK_SIZE, move |index, block| {
        let chunk = Chunk::read(Input::untraced(&*archive), starts[index as usize])?;
        if chunk.unpacked != block.len() {
            let cause = format!("unpacked_length is {}, not {}", chunk.unpacked, block.len());
            return Err(Error::malformed(chunk.at + 11, cause));
        }
        chunk.unpack(&*archive, block)
    })
}
