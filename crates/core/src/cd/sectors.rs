//! Raw sectors, which wrap each 2048 bytes of data in addresses and error correction.

use std::rc::Rc;

use super::SECTOR;
use crate::dissect::{Field, Layout};
use crate::read::Reader;
use crate::source::from_fn;
use crate::{Layer, Result, Source, Span};

const SYNC: &[u8] = b"\0\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\0";
/// Plain; raw; mode 2 without sync and address; raw with subchannels.
const STRIDES: [u64; 4] = [SECTOR, 2352, 2336, 2448];
const SECTORS_AT_ONCE: u64 = 512;

/// Where the data lies in a sector of `stride` bytes. One disc may mix modes.
fn data_offset(stride: u64, sector: &[u8]) -> usize {
    match (stride, sector.get(15)) {
        (SECTOR, _) => 0,
        (2336, _) => 8,
        (_, Some(2)) => 24,
        _ => 16,
    }
}

/// The size of sector that puts a volume descriptor in sector 16, unless sectors are plain.
fn sniff(image: &dyn Source) -> Option<u64> {
    let stride = STRIDES.into_iter().find(|&stride| {
        image.read(Span::new(16 * stride, 32)).is_ok_and(|head| {
            head.get(data_offset(stride, &head) + 1..)
                .is_some_and(|rest| rest.starts_with(b"CD001"))
        })
    });
    stride.filter(|&stride| stride != SECTOR)
}

pub(crate) fn sniff_plain(image: &dyn Source) -> bool {
    image.read(Span::new(16 * SECTOR + 1, 5)).is_ok_and(|magic| *magic == *b"CD001")
}

pub(crate) fn sniff_raw(image: &dyn Source) -> bool {
    sniff(image).is_some()
}

/// The sectors' data alone.
pub(super) fn cooked(image: Rc<dyn Source>) -> Rc<dyn Source> {
    let Some(stride) = sniff(&*image) else { return image };
    Rc::new(from_fn(image.size() / stride * SECTOR, move |mut offset, mut buffer| {
        while !buffer.is_empty() {
            let count = (offset % SECTOR + buffer.len() as u64).div_ceil(SECTOR);
            let len = count.min(SECTORS_AT_ONCE) * stride;
            let raw = image.read(Span::new(offset / SECTOR * stride, len))?;
            for sector in raw.chunks_exact(stride as usize) {
                let data = &sector[data_offset(stride, sector)..][..SECTOR as usize];
                let ahead = &data[(offset % SECTOR) as usize..];
                let (part, rest) = buffer.split_at_mut(buffer.len().min(ahead.len()));
                part.copy_from_slice(&ahead[..part.len()]);
                offset += part.len() as u64;
                buffer = rest;
            }
        }
        Ok(())
    }))
}

pub(super) fn stored_layer(image: Rc<dyn Source>) -> Option<Layer> {
    let stride = sniff(&*image)?;
    let about = "The raw sectors, with their addresses and error correction.";
    Some(Layer::new(Layer::STORED, about, image, move |input| {
        let count = input.source.size() / stride;
        let (span, layout) = (Span::new(0, count * stride), Layout::Stride(stride));
        let list = || Field::list("sectors", span, count, layout, move |r, _| read(r, stride));
        input.trace.add(list);
        Ok(())
    }))
}

fn read(r: &mut Reader<'_>, stride: u64) -> Result<()> {
    if stride == 2336 {
        return read_mode_2(r);
    }
    if r.rest().starts_with(SYNC) {
        r.bytes("sync", SYNC.len())?;
        r.rendered("address", 3, |time| {
            format!("{:02x}:{:02x}:{:02x}", time[0], time[1], time[2])
        })?;
        if r.u8("mode")? == 2 {
            read_mode_2(r)?;
        } else {
            r.bytes("data", SECTOR as usize)?;
            r.u32("checksum")?;
            r.unused(8)?;
            r.bytes("error_correction", 276)?;
        }
    } else {
        r.bytes("audio", 2352)?;
    }
    r.bytes("subchannels", stride as usize - 2352).map(drop)
}

fn read_mode_2(r: &mut Reader<'_>) -> Result<()> {
    r.u8("file")?;
    r.u8("channel")?;
    let is_form_2 = r.u8("submode")? & 0x20 != 0;
    r.means(|| if is_form_2 { "form 2" } else { "form 1" });
    r.u8("coding")?;
    r.bytes("subheader_copy", 4)?;
    r.bytes("data", if is_form_2 { 2324 } else { SECTOR as usize })?;
    r.u32("checksum")?;
    r.bytes("error_correction", if is_form_2 { 0 } else { 276 }).map(drop)
}
