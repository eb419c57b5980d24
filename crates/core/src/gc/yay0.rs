//! Yay0: Yaz0's control bits, links and literal bytes, each in a stream of its own.

use super::Compression;
use super::lz::{self, Decoded, HEADER_SIZE, SLACK};
use crate::read::Input;
use crate::{Error, Result, Source, Span};

struct Header {
    size: usize,
    links: u64,
    bytes: u64,
}

fn read_header(input: Input<'_>) -> Result<Header> {
    let stored = input.source.size();
    input.big_endian_shift_jis().header(Span::new(0, HEADER_SIZE), |r| {
        let size = Compression::Yay0.read_size(r, stored)?;
        let (links, bytes) = (r.pointer("links_offset")?, r.pointer("bytes_offset")?);
        // An empty stream may start at the very end.
        let allowed = Span::between(HEADER_SIZE, stored + 1);
        links.check(allowed).and(bytes.check(allowed))?;
        Ok(Header { size, links: links.target, bytes: bytes.target })
    })
}

/// The first `len` bytes.
pub(super) fn decode(stored: &dyn Source, len: usize) -> Result<Decoded> {
    let header = read_header(Input::untraced(stored))?;
    // No item gives less than a byte, and no copy less than three.
    let controls = stored.read(Span::new(HEADER_SIZE, len as u64 / 8 + 1))?;
    let links = stored.read(Span::new(header.links, len as u64 / 3 * 2 + 2))?;
    let bytes = stored.read(Span::new(header.bytes, len as u64))?;
    let mut is_literal = controls.iter().flat_map(|byte| (0..8).map(move |bit| byte << bit >= 128));
    let mut links = links.as_chunks().0.iter().zip((header.links..).step_by(2));
    let mut bytes = bytes.iter().copied();

    let (mut out, mut written) = (vec![0; len + SLACK], 0);
    // `None` if a stream runs out.
    let mut decode_all = || -> Option<Option<Error>> {
        while written < len {
            if is_literal.next()? {
                out[written] = bytes.next()?;
                written += 1;
                continue;
            }
            let (link, at) = links.next()?;
            let (distance, short) = lz::split_link(u16::from_be_bytes(*link));
            let count = short.or_else(|| bytes.next().map(lz::long_length))?;
            if distance > written {
                return Some(Some(lz::too_far_back(at, distance, written)));
            }
            lz::copy_back(&mut out, written, distance, count);
            written += count;
        }
        Some(None)
    };
    let fault = decode_all().unwrap_or_else(|| Some(lz::ends_early(stored.size(), written)));
    Ok(Decoded::new(out, written.min(len), fault))
}

pub(super) fn read(input: Input<'_>) -> Result<()> {
    let Header { size, links, bytes } = read_header(input)?;
    let end = input.source.size();
    let controls = Span::between(HEADER_SIZE, links.min(bytes));
    let (links, bytes) = match links <= bytes {
        true => (Span::between(links, bytes), Span::between(bytes, end)),
        false => (Span::between(links, end), Span::between(bytes, links)),
    };
    input.window(controls, |r| {
        r.array("controls", controls.len / 4, 4, |r| {
            r.u32("control").map(|bits| r.means(|| format!("{bits:032b}")))
        })
    })?;
    input.window(links, |r| r.array("links", links.len / 2, 2, |r| lz::read_link(r).map(drop)))?;
    input.claim("literals_and_lengths", bytes)?;
    input.claim_padding()?;
    decode(input.source, size)?.fault.map_or(Ok(()), Err)
}
