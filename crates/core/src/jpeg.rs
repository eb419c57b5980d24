//! The segments of a JPEG picture. Its pixels are left to a decoder.

use crate::read::Reader;
use crate::text::windows_1252;
use crate::{ByteOrder, Result};

const END_OF_IMAGE: u8 = 0xd9;
const START_OF_SCAN: u8 = 0xda;
const COMMENT: u8 = 0xfe;

pub(crate) fn sniff(head: &[u8]) -> bool {
    head.starts_with(&[0xff, 0xd8, 0xff])
}

fn is_frame(marker: u8) -> bool {
    matches!(marker, 0xc0..=0xcf) && !matches!(marker, 0xc4 | 0xc8 | 0xcc)
}

fn marker_name(marker: u8) -> &'static str {
    match marker {
        0xc2 => "progressive frame",
        _ if is_frame(marker) => "frame",
        0xc4 => "Huffman tables",
        0xd8 => "start of image",
        END_OF_IMAGE => "end of image",
        START_OF_SCAN => "scan",
        0xdb => "quantisation tables",
        0xdd => "restart interval",
        0xe0..=0xef => "application data",
        COMMENT => "comment",
        _ => "unknown",
    }
}

/// Stops at the end marker, or at bytes between segments, which decoders pass over.
pub(crate) fn read(r: &mut Reader<'_>) -> Result<()> {
    if !sniff(r.rest()) {
        bail!(malformed, 0, "a JPEG picture starts with FF D8 FF, and this does not");
    }
    let has_ended = std::cell::Cell::new(false);
    let more = |r: &Reader<'_>, _| !has_ended.get() && r.rest().first() == Some(&0xff);
    let each = |marker| has_ended.set(marker == END_OF_IMAGE);
    r.with_byte_order(ByteOrder::Big).run_while("segments", more, read_segment, each)
}

fn read_segment(r: &mut Reader<'_>) -> Result<u8> {
    r.bytes("prefix", r.rest().iter().take_while(|&&byte| byte == 0xff).count())?;
    let marker = r.u8("marker")?;
    r.means(|| marker_name(marker));
    if matches!(marker, 1 | 0xd0..=0xd9) {
        return Ok(marker);
    }
    let len = usize::from(r.u16("length")?).saturating_sub(2);
    if is_frame(marker) && len >= 6 {
        r.u8("bits_per_sample")?;
        r.u16("height")?;
        r.u16("width")?;
        r.u8("component_count")?;
        r.bytes("components", len - 6)?;
    } else if marker == COMMENT {
        r.text("text", len, windows_1252)?;
    } else {
        r.bytes("data", len)?;
    }
    if marker == START_OF_SCAN {
        // Inside a scan, FF is followed by 0 or by a restart marker.
        let rest = r.rest();
        let is_marker = |&at: &usize| !matches!(rest.get(at + 1), Some(0 | 0xd0..=0xd7) | None);
        let end = memchr::memchr_iter(0xff, rest).find(is_marker);
        r.bytes("coded_blocks", end.unwrap_or(rest.len()))?;
    }
    Ok(marker)
}
