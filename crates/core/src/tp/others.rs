//! The chunks that drawing has no use for, which are only dissected.

use super::chunks::Chunk;
use super::lighting::read_sky;
use super::records::layer_of;
use crate::Result;
use crate::read::Reader;

type Explain = fn(&mut Reader<'_>) -> Result<()>;

fn raw<const SIZE: usize>(r: &mut Reader<'_>) -> Result<()> {
    r.bytes("record", SIZE).map(drop)
}

/// Says whether the tag is known.
pub(super) fn explain(chunk: &mut Chunk<'_, '_>, tag: [u8; 4]) -> Result<bool> {
    let is_layered_sound = tag.starts_with(b"SON") && layer_of(tag[3]).is_some();
    let (name, stride, record): (_, _, Explain) = match &tag {
        b"LGHT" => ("point_lights", 0x1c, |r| {
            r.floats::<3>("position")?;
            r.f32("power")?;
            r.bytes("unknown_0x10", 8)?;
            r.colour::<3>("colour")?;
            r.u8("flicker").map(drop)
        }),
        b"RCAM" | b"CAMR" => ("cameras", 0x18, |r| {
            r.padded_str("kind", 16)?;
            r.u8("point")?;
            r.bytes("arguments", 7).map(drop)
        }),
        b"RARO" | b"AROB" => ("camera_points", 0x14, |r| {
            r.floats::<3>("position")?;
            r.rotation()?;
            r.i16("unknown_0x12").map(drop)
        }),
        b"RPAT" | b"PATH" => ("paths", 0xc, |r| {
            r.u16("point_count")?;
            r.u16("next_path")?;
            r.u8("unknown_0x4")?;
            let is_closed = r.u8("flags")? & 1 != 0;
            r.means(|| if is_closed { "closed" } else { "open" });
            r.u8("switch")?;
            r.u8("unknown_0x7")?;
            let offset = r.u32("points")?;
            r.means(|| format!("from point {}", offset / 0x10));
            Ok(())
        }),
        b"RPPN" | b"PPNT" => ("path_points", 0x10, |r| {
            r.bytes("arguments", 4)?;
            r.floats::<3>("position").map(drop)
        }),
        _ if &tag == b"SOND" || is_layered_sound => ("sounds", 0x1c, |r| {
            r.padded_str("name", 8)?;
            r.floats::<3>("position")?;
            r.bytes("arguments", 8).map(drop)
        }),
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
