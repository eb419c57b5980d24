//! The chunks that drawing has no use for, which are only dissected.

use super::chunks::Chunk;
use super::lighting::read_sky;
use super::records::layer_of;
use super::summary;
use crate::read::Reader;
use crate::{Result, Span};

type Explain = fn(&mut Reader<'_>) -> Result<()>;

/// Says whether the tag is known.
pub(super) fn explain(chunk: &mut Chunk<'_, '_>, tag: [u8; 4]) -> Result<bool> {
    let (name, stride, record): (_, _, Explain) = match &tag {
        [b'M', b'P', b'A', last] if *last == b'T' || layer_of(*last).is_some() => {
            chunk.budget.spend(chunk.room.len, chunk.room.start)?;
            return summary::read_map(chunk).map(|()| true);
        }
        // These two come here only from a room's summary.
        b"FILI" => ("extent", 0x20, summary::read_extent),
        [b'T', b'R', b'E', last] if *last == b'S' || layer_of(*last).is_some() => {
            ("icons", 0x14, summary::read_icon)
        }
        b"MEM0" => ("heap_sizes", 4, |r| r.u32("size").map(drop)),
        b"MEC0" => ("heaps", 2, |r| r.u8("room").and(r.u8("heap")).map(drop)),
        b"REVT" => ("events", 0x1c, read_event),
        b"FLOR" => ("floors", 0x14, |r| {
            r.f32("height")?;
            r.u8("floor")?;
            r.list("rooms", 14, 1, |r| r.i8("room").map(drop))?;
            r.unused(1)
        }),
        b"DMAP" => ("maps", 0x10, |r| {
            let names = ["unknown_0x0", "unknown_0x4", "unknown_0x8", "offset_y"];
            names.into_iter().try_for_each(|name| r.f32(name).map(drop))
        }),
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

fn read_event(r: &mut Reader<'_>) -> Result<()> {
    let bytes = |r: &mut Reader<'_>, names: &[&'static str]| {
        names.iter().try_for_each(|name| r.u8(name).map(drop))
    };
    let kind = r.choice("kind", &["a camera's view", "in an event list", "an STB cutscene"])?;
    r.u8("camera_start")?;
    r.choice("camera_return", &["default", "quick", "slow", "at once"])?;
    bytes(r, &["camera_return_if_skipped", "id", "next_event", "priority", "exit"])?;
    let can_skip = r.u8("skip_flags")? & 1 != 0;
    r.means(|| if can_skip { "can be skipped" } else { "cannot be skipped" });
    bytes(r, &["exit_if_skipped", "unknown_0xa", "unknown_0xb", "camera_flags"])?;
    if kind == 0 {
        r.bytes("unknown_0xd", 7)?;
        r.u16("frames")?;
        bytes(r, &["camera", "exit_after_view", "jingle", "unknown_0x19"])?;
    } else {
        r.padded_str("name", 13)?;
    }
    bytes(r, &["unknown_0x1a", "switch"])
}

/// Claims what follows a room's last chunk: empty tables of the scenery parts that only the
/// developers' builds place. The directory does not name them.
pub(super) fn claim_trailer(whole: &Reader<'_>) -> Result<()> {
    const EMPTY: [u8; 16] = [0, 0, 0, 0, 0, 0, 0, 16, 0, 0, 0, 16, 0, 0, 0, 16];
    let Some(gap) = whole.trace.gaps(whole.extent()).pop() else { return Ok(()) };
    let mut r = whole.within(Span::between(gap.start.next_multiple_of(4), gap.end()));
    let count = r.rest().as_chunks().0.iter().take_while(|&&header| header == EMPTY).count();
    r.list("unused_scenery_units", count as u64, EMPTY.len(), |r| {
        r.u32("group_count")?;
        for name in ["groups_offset", "second_table_offset", "third_table_offset"] {
            r.u32(name)?;
        }
        Ok(())
    })
}
