//! Yaz0: groups of a control byte and eight items, each a literal byte or a copy.

use super::Compression;
use super::lz::{self, Decoded, HEADER_SIZE, SLACK};
use crate::read::{Input, Reader};
use crate::{Result, Source, Span};

/// A group has at most 25 bytes. With more in reach, its items need no bounds checks.
const GROUP_REACH: usize = 40;

/// The first `len` bytes, and the offset up to which the stream was sound and needed.
pub(super) fn decode(stored: &dyn Source, len: usize) -> Result<(Decoded, u64)> {
    // At worst every byte is a literal.
    let stream = stored.read(Span::new(HEADER_SIZE, (len + len / 8 + GROUP_REACH) as u64))?;
    let mut out = vec![0; len + SLACK];
    let (mut read, mut written) = (0, 0);
    let mut last_groups;
    while written < len {
        let rest = &stream[read..];
        let group = match rest.first_chunk() {
            Some(group) => group,
            None => {
                last_groups = [0; GROUP_REACH];
                last_groups[..rest.len()].copy_from_slice(rest);
                &last_groups
            }
        };
        let before = written;
        let (used, too_far) = decode_group(group, &mut out, &mut written, len);
        if used > rest.len() || too_far.is_some() {
            let sound = HEADER_SIZE + read as u64;
            let (fault, kept) = match too_far.filter(|_| used <= rest.len()) {
                Some((at, far)) => (lz::too_far_back(sound + at as u64, far, written), written),
                None => (lz::ends_early(stored.size(), before), before),
            };
            return Ok((Decoded::new(out, kept, Some(fault)), sound));
        }
        read += used;
    }
    Ok((Decoded::new(out, len, None), HEADER_SIZE + read as u64))
}

/// Returns the bytes used, and the place and distance of a copy that reaches before the start.
#[inline(always)]
fn decode_group(
    group: &[u8; GROUP_REACH],
    out: &mut [u8],
    written: &mut usize,
    len: usize,
) -> (usize, Option<(usize, usize)>) {
    let mut control = group[0];
    if control == 0xff && *written + 8 <= len {
        out[*written..*written + 8].copy_from_slice(&group[1..9]);
        *written += 8;
        return (9, None);
    }
    let mut at = 1;
    for _ in 0..8 {
        // The masks change nothing, but spare bounds checks.
        if control & 0x80 != 0 {
            out[*written] = group[at & 31];
            (at, *written) = (at + 1, *written + 1);
        } else if *written >= len {
            break;
        } else {
            let item = &group[at & 31..][..3];
            let (distance, short) = lz::split_link(u16::from_be_bytes([item[0], item[1]]));
            if distance > *written {
                return (at + 2, Some((at, distance)));
            }
            // Two calls, so that each is compiled for its own range of lengths.
            if let Some(count) = short {
                lz::copy_back(out, *written, distance, count);
                (at, *written) = (at + 2, *written + count);
            } else {
                let count = lz::long_length(item[2]);
                lz::copy_back(out, *written, distance, count);
                (at, *written) = (at + 3, *written + count);
            }
            if *written >= len {
                return (at, None);
            }
        }
        control <<= 1;
    }
    // Literals past the end were no part of the stream.
    (at - written.saturating_sub(len), None)
}

pub(super) fn read(input: Input<'_>) -> Result<()> {
    let size = input.header(Span::new(0, HEADER_SIZE), |r| {
        let size = Compression::Yaz0.read_size(r, input.source.size())?;
        r.u32("alignment")?;
        r.unused(4).map(|()| size)
    })?;
    let (Decoded { fault, .. }, end) = decode(input.source, size)?;
    input.window(Span::between(HEADER_SIZE, end), |r| r.run("groups", read_group, drop))?;
    input.claim_padding()?;
    fault.map_or(Ok(()), Err)
}

/// The last group stops where the reader does.
fn read_group(r: &mut Reader<'_>) -> Result<()> {
    let mut control = r.u8("control")?;
    r.means(|| format!("{control:08b}"));
    let mut left = 8;
    while left > 0 && !r.rest().is_empty() {
        let literals = control.leading_ones();
        if literals > 0 {
            r.bytes("literals", r.rest().len().min(literals as usize))?;
        } else if lz::read_link(r)? {
            let extra = r.u8("length")?;
            r.means(|| format!("{} bytes", lz::long_length(extra)));
        }
        control = control.unbounded_shl(literals.max(1));
        left -= literals.max(1);
    }
    Ok(())
}
