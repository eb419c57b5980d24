//! GCZ: a disc in blocks of zlib. Its tables are read a block's worth at a time.

use std::rc::Rc;

use super::disc::{self, Image};
use crate::read::{Input, Reader, name_of};
use crate::source::check_range;
use crate::{Error, Layer, Result, Source, Span, blocks, limits, zlib};

pub(crate) const MAGIC: &[u8] = &[0x01, 0xc0, 0x0b, 0xb1];
const HEADER_SIZE: u64 = 0x20;
const IS_RAW: u64 = 1 << 63;

#[derive(Clone, Copy)]
struct Header {
    disc_size: u64,
    block_size: u64,
    count: u64,
    data: Span,
}

fn read_header(input: Input<'_>) -> Result<Header> {
    input.header(Span::new(0, HEADER_SIZE), |r| {
        r.magic(MAGIC)?;
        let console = r.u32("console")?;
        r.means(|| name_of(&["GameCube", "Wii"], console as usize));
        let (data_size, disc_size) = (r.u64("data_size")?, r.u64("disc_size")?);
        let block_size = u64::from(r.u32("block_size")?);
        limits::check_block(block_size, 0x18)?;
        let count = u64::from(r.u32("block_count")?);
        limits::check_entries(count, 0x1c)?;
        if disc_size > count * block_size {
            let cause = format!("{count} blocks of {block_size} cannot hold {disc_size} bytes");
            return Err(Error::malformed(0x10, cause));
        }
        let data = Span::new(HEADER_SIZE + 12 * count, data_size);
        Ok(Header { disc_size, block_size, count, data })
    })
}

/// Where a block starts, and whether it is stored as it is.
fn read_start(r: &mut Reader<'_>, data: Span) -> Result<(u64, bool)> {
    let word = r.u64("start")?;
    let (start, is_raw) = (data.start + (word & !IS_RAW), word & IS_RAW != 0);
    r.leads_to(Some(start));
    r.means(|| if is_raw { "not compressed" } else { "zlib" });
    Ok((start, is_raw))
}

impl Header {
    fn decode(self, stored: &dyn Source, index: u64, block: &mut [u8]) -> Result<()> {
        let Self { block_size, count, data, .. } = self;
        let (input, entry) = (Input::untraced(stored), HEADER_SIZE + 8 * index);
        let (span, is_raw) = input.window(Span::new(entry, 16), |r| {
            let (start, is_raw) = read_start(r, data)?;
            let end = if index + 1 < count { read_start(r, data)?.0 } else { data.end() };
            Ok((Span::between(start, end), is_raw))
        })?;
        if span.len == 0 || span.len > 2 * block_size + 64 {
            bail!(malformed, entry, "block {index} is stored in {} bytes", span.len);
        }
        check_range(stored, span)?;
        let bytes = stored.read(span)?;
        let damaged = |cause: &str| Error::malformed(span.start, format!("block {index}: {cause}"));
        let checksum = Span::new(HEADER_SIZE + 8 * count + 4 * index, 4);
        if input.window(checksum, |r| r.u32("checksum"))? != simd_adler32::adler32(&&*bytes) {
            return Err(damaged("its checksum does not match"));
        }
        if is_raw {
            block.copy_from_slice(bytes.get(..block.len()).ok_or_else(|| damaged("it is short"))?);
            return Ok(());
        }
        match zlib::inflate(&bytes, block) {
            // Dolphin pads the last block to full length.
            Err(_) if (block.len() as u64) < block_size => {
                let mut padded = vec![0; block_size as usize];
                zlib::inflate(&bytes, &mut padded).map_err(|cause| damaged(&cause))?;
                block.copy_from_slice(&padded[..block.len()]);
                Ok(())
            }
            outcome => outcome.map_err(|cause| damaged(&cause)),
        }
    }
}

pub(crate) fn image(stored: Rc<dyn Source>) -> Result<Image> {
    let header = read_header(Input::untraced(&*stored))?;
    let file = stored.clone();
    let decode = move |index, block: &mut [u8]| header.decode(&*file, index, block);
    let disc = Rc::new(blocks::source(header.disc_size, header.block_size, decode));
    Ok(Image::flat(disc).expecting(&*stored, header.data.end()))
}

fn read(input: Input<'_>) -> Result<()> {
    let Header { count, data, .. } = read_header(input)?;
    let starts = input.window(Span::between(HEADER_SIZE, data.start), |r| {
        let starts = r.array("block_starts", count, 8, move |r| Ok(read_start(r, data)?.0))?;
        r.array("checksums", count, 4, |r| r.hex("adler32").map(drop)).map(|_| starts)
    })?;
    let ends = starts.iter().skip(1).copied().chain([data.end()]);
    let spans = starts.iter().zip(ends).map(|(&start, end)| Span::between(start, end));
    let blocks = (0..).zip(spans).filter(|(_, span)| span.len > 0);
    input.trace.group("blocks", || input.claim_each("block", blocks))
}

pub(crate) fn layers(stored: Rc<dyn Source>) -> Vec<Layer> {
    disc::layers(stored.clone(), image(stored), read)
}
