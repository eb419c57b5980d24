//! CISO: a disc without its empty blocks.

use std::rc::Rc;

use super::disc::{self, Image};
use crate::read::Input;
use crate::source::{check_range, from_fn};
use crate::{Error, Layer, Result, Source, Span, limits};

pub(crate) const MAGIC: &[u8] = b"CISO";
const HEADER_SIZE: u64 = 0x8000;
const MAP_SIZE: u64 = HEADER_SIZE - 8;

#[derive(Clone)]
struct Map {
    block_size: u64,
    /// Where each block is stored, up to the last that is.
    offsets: Vec<Option<u64>>,
    end: u64,
}

fn read_map(input: Input<'_>) -> Result<Map> {
    input.window(Span::new(0, HEADER_SIZE), |r| {
        let block_size = r.record("header", |r| {
            r.magic(MAGIC)?;
            r.u32("block_size").map(u64::from)
        })?;
        if matches!(block_size, 0 | 0x18) {
            let cause = "this seems to be a PSP's compressed image (CSO), not a GameCube's CISO";
            return Err(Error::unsupported(4, cause));
        }
        limits::check_block(block_size, 4)?;
        let map = r.array("map", MAP_SIZE, 1, |r| r.choice("block", &["absent", "stored"]))?;
        let count = map.iter().rposition(|&flag| flag != 0).map_or(0, |last| last + 1);
        let mut end = HEADER_SIZE;
        let offsets = map[..count].iter().map(|&flag| {
            (flag != 0).then(|| {
                end += block_size;
                end - block_size
            })
        });
        Ok(Map { block_size, offsets: offsets.collect(), end })
    })
}

/// The first `size` bytes of the disc.
fn sparse(stored: Rc<dyn Source>, Map { block_size, offsets, .. }: Map, size: u64) -> impl Source {
    from_fn(size, move |mut offset, mut buffer| {
        while !buffer.is_empty() {
            let (index, skip) = ((offset / block_size) as usize, offset % block_size);
            let (part, rest) = buffer.split_at_mut(buffer.len().min((block_size - skip) as usize));
            match offsets.get(index) {
                Some(Some(start)) => {
                    check_range(&*stored, Span::new(start + skip, part.len() as u64))?;
                    stored.read_at(start + skip, part)?;
                }
                _ => part.fill(0),
            }
            offset += part.len() as u64;
            buffer = rest;
        }
        Ok(())
    })
}

pub(crate) fn image(stored: Rc<dyn Source>) -> Result<Image> {
    let map = read_map(Input::untraced(&*stored))?;
    let Map { block_size, end, .. } = map;
    let stored_size = map.offsets.len() as u64 * block_size;
    // The disc's size is not recorded, and a file of zeros may lie past the last stored block.
    let most = sparse(stored.clone(), map.clone(), MAP_SIZE * block_size);
    let members = disc::read_directory(Input::untraced(&most), false).map(|disc| disc.members);
    let ends = members.iter().flatten().filter_map(|member| Some(member.span()?.end()));
    let size = ends.fold(stored_size, u64::max).next_multiple_of(block_size).min(most.size());
    Ok(Image::flat(Rc::new(sparse(stored.clone(), map, size))).expecting(&*stored, end))
}

fn read(input: Input<'_>) -> Result<()> {
    let Map { block_size, offsets, end } = read_map(input)?;
    let blocks = (0..).zip(offsets).filter_map(|(n, at)| Some((n, Span::new(at?, block_size))));
    input.trace.group("blocks", || input.claim_each("block", blocks))?;
    if *input.source.read(Span::new(end, 4))? == *b"NKIT" {
        input.claim("nkit_record", Span::between(end, input.source.size()))?;
    }
    Ok(())
}

pub(crate) fn layers(stored: Rc<dyn Source>) -> Vec<Layer> {
    disc::layers(stored.clone(), image(stored), read)
}
