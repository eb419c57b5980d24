//! CANM: the path of a camera, as a track for each of its values.

use crate::Result;
use crate::read::Reader;

pub(crate) fn read(r: &mut Reader<'_>) -> Result<()> {
    const TRACKS: [&str; 8] = ["x", "y", "z", "target_x", "target_y", "target_z", "twist", "fov"];
    let r = &mut r.big_endian_shift_jis();
    let has_keys = r.rest().starts_with(b"ANDOCKAN");
    r.record("header", |r| {
        r.magic(if has_keys { b"ANDOCKAN" } else { b"ANDOCANM" })?;
        r.fields("u32 version, unused 12, u32 frames tracks_size")
    })?;
    r.record("tracks", |r| {
        let layout = if has_keys { "u32 count first has_two_slopes" } else { "u32 count first" };
        TRACKS.iter().try_for_each(|name| r.record(name, |r| r.fields(layout)).map(drop))
    })?;
    let size = r.u32("values_size")?;
    r.rows("values", (size / 4).into(), 4, "f32 value")?;
    // A key that never comes stands last, so that the game can read past the end.
    r.rows("last_key", (r.rest().len() as u64 / 4).min(4), 4, "f32 value")
}
