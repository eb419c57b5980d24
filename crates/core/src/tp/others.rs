//! The chunks that drawing has no use for, which are only dissected.

use super::chunks::Chunk;
use super::lighting::read_sky;
use crate::Result;
use crate::read::Reader;

type Explain = fn(&mut Reader<'_>) -> Result<()>;

fn raw<const SIZE: usize>(r: &mut Reader<'_>) -> Result<()> {
    r.bytes("record", SIZE).map(drop)
}

/// Says whether the tag is known.
pub(super) fn explain(chunk: &mut Chunk<'_, '_>, tag: [u8; 4]) -> Result<bool> {
    let (name, stride, record): (_, _, Explain) = match &tag {
        b"MEM0" => ("heap_sizes", 4, |r| r.u32("size").map(drop)),
        b"MEC0" => ("heaps", 2, |r| r.u8("room").and(r.u8("heap")).map(drop)),
        b"REVT" => ("events", 0x1c, raw::<0x1c>),
        b"FLOR" => ("floors", 0x14, raw::<0x14>),
        b"DMAP" => ("maps", 0x10, raw::<0x10>),
        b"Virt" => ("old_skies", 0x15, |r| read_sky(r).map(drop)),
        _ => return Ok(false),
    };
    // Some of these sizes are guesses, and a wrong one should cost nothing.
    let fits = chunk.count * stride as u64 <= chunk.room.len;
    if fits {
        chunk.whole.within(chunk.room).list(name, chunk.count, stride, record)?;
    }
    Ok(fits)
}
