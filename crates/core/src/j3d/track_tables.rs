//! The one block of each kind of animation: entries whose tracks index pools of values.

use super::blocks::{File, at, counted_table, items_before_filler, table, up_to_next};
use super::{
    Animation, AnimationKind, ColourTarget, ColourTracks, JointTracks, TexMatrixTracks,
    TextureTrack, Track,
};
use crate::read::{Count, Pointer, Reader};
use crate::{Error, Result, Span};

#[rustfmt::skip]
const JOINT_TRACKS: [&str; 9] = [
    "scale_x", "rotation_x", "translation_x", "scale_y", "rotation_y", "translation_y", "scale_z",
    "rotation_z", "translation_z",
];
#[rustfmt::skip]
const MATRIX_TRACKS: [&str; 9] = [
    "scale_s", "rotation_s", "translation_s", "scale_t", "rotation_t", "translation_t", "scale_q",
    "rotation_q", "translation_q",
];
const COLOUR_TRACKS: [&str; 4] = ["red", "green", "blue", "alpha"];

#[derive(Clone, Copy, PartialEq)]
enum Number {
    F32 = 4,
    I16 = 2,
    U8 = 1,
}

/// Where a pool is, and what its tracks give when they are empty.
#[derive(Clone, Copy)]
struct Pool {
    pointer: Pointer,
    length: u16,
    number: Number,
    default: f32,
}

/// A track as its entry stores it.
#[derive(Clone, Copy)]
struct Stored {
    at: u64,
    pool: Pool,
    first: u16,
    count: u16,
    /// 0 where there is a value for each frame instead.
    per_key: usize,
}

fn read_value(r: &mut Reader<'_>, number: Number) -> Result<f32> {
    match number {
        Number::F32 => r.f32("value"),
        Number::I16 => r.i16("value").map(f32::from),
        Number::U8 => r.u8("value").map(f32::from),
    }
}

impl Pool {
    fn explain(self, r: &Reader<'_>) -> Result<()> {
        let Self { pointer, length, number, .. } = self;
        if pointer.target == 0 || length == 0 {
            return Ok(());
        }
        r.follow(pointer)?.list(pointer.name, length.into(), number as usize, move |r| {
            read_value(r, number).map(drop)
        })
    }

    fn read_track(self, r: &mut Reader<'_>, name: &'static str, is_keyed: bool) -> Result<Stored> {
        r.record(name, |r| {
            let (at, count, first) = (r.offset(), r.u16("count")?, r.u16("first")?);
            let target = self.pointer.target + u64::from(first) * self.number as u64;
            r.leads_to((count > 0).then_some(target));
            let mut per_key = 0;
            if is_keyed {
                per_key = if r.u16("tangents")? == 0 { 3 } else { 4 };
                r.means(|| if per_key == 3 { "one" } else { "in and out" });
            }
            Ok(Stored { at, pool: self, first, count, per_key })
        })
    }
}

fn read_tracks<const N: usize>(
    r: &mut Reader<'_>,
    names: [&'static str; N],
    pools: &[Pool],
    is_keyed: bool,
) -> Result<Vec<Stored>> {
    let tracks = names.into_iter().zip(pools.iter().cycle());
    tracks.map(|(name, pool)| pool.read_track(r, name, is_keyed)).collect()
}

/// Pool lengths have only 16 bits, and the runtime ignores them, so the file bounds a track.
fn resolve(file: &mut File<'_>, stored: Stored) -> Result<Track> {
    let Stored { pool, first, count, per_key, .. } = stored;
    let len = usize::from(count) * if count > 1 { per_key.max(1) } else { 1 };
    let size = pool.number as usize;
    file.budget.spend((len * size) as u64, stored.at)?;
    let r = &mut at(&file.whole, pool.pointer.target + u64::from(first) * size as u64).quiet();
    if usize::from(first) + len > pool.length.into() {
        let length = (len as u64).min(r.rest().len() as u64 / size as u64);
        let explain = move |r: &mut Reader<'_>| read_value(r, pool.number).map(drop);
        at(&file.whole, r.offset()).list("past_the_pool", length, size, explain)?;
    }
    let values = r.array("a track", len as u64, size, move |r| read_value(r, pool.number));
    let values = values.map_err(|error| error.at(stored.at)).and_then(|values| {
        match values.iter().all(|value| value.is_finite()) {
            true => Ok(values),
            false => Err(Error::malformed(stored.at, "a track holds a value that is no number")),
        }
    });
    let values = file.tolerate(values, "the track is left out")?.unwrap_or_default();
    Ok(match per_key {
        0 => Track::sampled(&values, pool.default),
        _ => Track::keyed(&values, per_key, pool.default),
    })
}

fn resolve_all<const N: usize>(file: &mut File<'_>, stored: &[Stored]) -> Result<[Track; N]> {
    let mut tracks = std::array::from_fn(|_| Track::sampled(&[], 0.0));
    for (track, &stored) in tracks.iter_mut().zip(stored) {
        *track = resolve(file, stored)?;
    }
    Ok(tracks)
}

fn read_lengths<const N: usize>(r: &mut Reader<'_>, names: [&'static str; N]) -> Result<[u16; N]> {
    r.record("pool_lengths", |r| {
        let mut lengths = [0; N];
        for (length, name) in lengths.iter_mut().zip(names) {
            *length = r.u16(name)?;
        }
        Ok(lengths)
    })
}

/// The pools' offsets. Their values are explained at once.
fn read_pools(
    r: &mut Reader<'_>,
    base: u64,
    names: &[&'static str],
    lengths: &[u16],
) -> Result<Vec<Pool>> {
    let pools = names.iter().zip(lengths).map(|(&name, &length)| {
        let (number, default) = match name {
            "scales" | "weights" => (Number::F32, 1.0),
            "translations" => (Number::F32, 0.0),
            "visibilities" => (Number::U8, 1.0),
            _ => (Number::I16, 0.0),
        };
        Ok(Pool { pointer: r.pointer_from(base, name)?, length, number, default })
    });
    let pools: Vec<_> = pools.collect::<Result<_>>()?;
    pools.iter().try_for_each(|pool| pool.explain(r))?;
    Ok(pools)
}

/// The names that bind `count` entries. The indices beside them are stale.
fn read_materials(
    file: &mut File<'_>,
    [indices, names]: [Pointer; 2],
    count: u16,
) -> Result<Vec<String>> {
    if count == 0 {
        // The table may be there all the same.
        return file.names(names).or(Ok(Vec::new()));
    }
    if indices.target != 0 {
        // One converter writes more of them than there are entries.
        let room = file.whole.within(Span::between(indices.target, names.target)).rest();
        let stored = items_before_filler(room, 2).clamp(count.into(), 2 * usize::from(count));
        table(&file.whole, indices, stored, 2, |r| r.u16("material"))?;
    }
    let mut names = file.names(names)?;
    names.resize(count.into(), String::new());
    Ok(names)
}

pub(super) fn read(
    file: &mut File<'_>,
    r: &mut Reader<'_>,
    base: u64,
    out: &mut Animation,
) -> Result<()> {
    use AnimationKind::{Bca, Bck, Bla, Blk, Bpk, Brk, Btk, Btp, Bva};
    let modes = ["once", "once, then reset", "repeat", "there and back", "there and back for ever"];
    out.loop_mode = r.choice("loop_mode", &modes)?;
    let mut shift = 0;
    match out.kind {
        Bck | Btk => shift = r.u8("rotation_shift")?,
        Bpk => r.unused(3)?,
        _ => r.unused(1)?,
    }
    out.duration = r.i16("duration")?.max(0).cast_unsigned();
    match out.kind {
        Bck | Bca => out.joints = read_joints(file, r, base, shift, out.kind == Bck)?,
        Btk => out.tex_matrices = read_tex_matrices(file, r, base, shift)?,
        Brk => out.colours = read_registers(file, r, base)?,
        Bpk => out.colours = read_material_colours(file, r, base)?,
        Btp => out.textures = read_textures(file, r, base)?,
        Bva => out.visibility = read_visibility(file, r, base)?,
        Blk | Bla => out.weights = read_weights(file, r, base, out.kind == Blk)?,
    }
    Ok(())
}

const TRANSFORM_POOLS: [&str; 3] = ["scales", "rotations", "translations"];

fn read_joints(
    file: &mut File<'_>,
    r: &mut Reader<'_>,
    base: u64,
    rotation_shift: u8,
    is_keyed: bool,
) -> Result<Vec<JointTracks>> {
    let (count, lengths) =
        (r.count("joint_count", Reader::u16)?, read_lengths(r, TRANSFORM_POOLS)?);
    let entries = r.pointer_from(base, "joints")?;
    let pools = read_pools(r, base, &TRANSFORM_POOLS, &lengths)?;
    let stride = if is_keyed { 0x36 } else { 0x24 };
    let entries = counted_table(r, entries, count, stride, move |r| {
        read_tracks(r, JOINT_TRACKS, &pools, is_keyed)
    })?;
    let joints = entries
        .iter()
        .map(|stored| Ok(JointTracks { tracks: resolve_all(file, stored)?, rotation_shift }));
    joints.collect()
}

fn read_tex_matrices(
    file: &mut File<'_>,
    r: &mut Reader<'_>,
    base: u64,
    rotation_shift: u8,
) -> Result<Vec<TexMatrixTracks>> {
    let (at, count) = (r.offset(), r.u16("track_triples")? / 3);
    let field = Count { name: "a third of track_triples", at, value: count.into() };
    r.means(|| format!("{count} entries"));
    let lengths = read_lengths(r, TRANSFORM_POOLS)?;
    let mut pointer = |name| r.pointer_from(base, name);
    let (entries, bindings) = (pointer("entries")?, [pointer("materials")?, pointer("names")?]);
    let (slots, centres) = (pointer("slots")?, pointer("centres")?);
    let pools = read_pools(r, base, &TRANSFORM_POOLS, &lengths)?;
    explain_tail(r, pools[2]);
    r.bytes("post_matrix_tables", 0x28)?;
    // Anything else here, junk included, is the basic formula.
    let maya = r.u32("formula")? == 1;
    r.means(|| if maya { "Maya" } else { "basic" });
    let entries = counted_table(r, entries, field, 0x36, move |r| {
        read_tracks(r, MATRIX_TRACKS, &pools, true)
    })?;
    let names = read_materials(file, bindings, count)?;
    let slots = table(r, slots, count.into(), 1, |r| r.u8("slot"))?;
    let centres = table(r, centres, count.into(), 12, |r| r.floats::<3>("centre"))?;
    let entries = entries.iter().zip(names).zip(slots).zip(centres);
    let matrices = entries.map(|(((stored, material), slot), [s, t, _])| {
        let parts = JointTracks { tracks: resolve_all(file, stored)?, rotation_shift };
        Ok(TexMatrixTracks { material, slot, centre: [s, t], maya, parts })
    });
    matrices.collect()
}

/// Nintendo's converter ends a BTK with an empty table of names for the post matrices, which no
/// offset leads to, and then whatever was in its memory up to a multiple of 32 bytes.
fn explain_tail(r: &Reader<'_>, last: Pool) {
    let tail = at(r, last.pointer.target + 4 * u64::from(last.length));
    if tail.rest().starts_with(&[0, 0, 0xff, 0xff]) && tail.rest().len() < 36 {
        r.trace.bulk("post_matrix_names", Span::new(tail.offset(), 4));
        r.trace.bulk("uninitialised", Span::between(tail.offset() + 4, r.extent().end()));
    }
}

fn read_registers(file: &mut File<'_>, r: &mut Reader<'_>, base: u64) -> Result<Vec<ColourTracks>> {
    #[rustfmt::skip]
    const POOLS: [&str; 8] = [
        "register_reds", "register_greens", "register_blues", "register_alphas", "konst_reds",
        "konst_greens", "konst_blues", "konst_alphas",
    ];
    let counts = [r.count("register_count", Reader::u16)?, r.count("konst_count", Reader::u16)?];
    let lengths = read_lengths(r, POOLS)?;
    let mut pair =
        |first, second| Ok([r.pointer_from(base, first)?, r.pointer_from(base, second)?]);
    let entries = pair("registers", "konsts")?;
    let indices = pair("register_materials", "konst_materials")?;
    let names = pair("register_names", "konst_names")?;
    let pools = read_pools(r, base, &POOLS, &lengths)?;
    let mut colours = Vec::new();
    for (n, target) in [ColourTarget::Register, ColourTarget::Konst].into_iter().enumerate() {
        let pools = pools[4 * n..][..4].to_vec();
        let targets = [&["C0", "C1", "C2", "no register"], &["K0", "K1", "K2", "K3"]][n];
        let entries = counted_table(r, entries[n], counts[n], 0x1c, move |r| {
            let entry =
                (read_tracks(r, COLOUR_TRACKS, &pools, true)?, r.choice("target", targets)?);
            r.unused(3).and(Ok(entry))
        })?;
        let names = read_materials(file, [indices[n], names[n]], counts[n].value as u16)?;
        for ((stored, index), material) in entries.into_iter().zip(names) {
            colours.push(ColourTracks {
                material,
                target: target(index),
                tracks: resolve_all(file, &stored)?,
            });
        }
    }
    Ok(colours)
}

fn read_material_colours(
    file: &mut File<'_>,
    r: &mut Reader<'_>,
    base: u64,
) -> Result<Vec<ColourTracks>> {
    const POOLS: [&str; 4] = ["reds", "greens", "blues", "alphas"];
    let (count, lengths) = (r.count("count", Reader::u16)?, read_lengths(r, POOLS)?);
    let mut pointer = |name| r.pointer_from(base, name);
    let (entries, bindings) = (pointer("entries")?, [pointer("materials")?, pointer("names")?]);
    let pools = read_pools(r, base, &POOLS, &lengths)?;
    let entries = counted_table(r, entries, count, 0x18, move |r| {
        read_tracks(r, COLOUR_TRACKS, &pools, true)
    })?;
    let names = read_materials(file, bindings, count.value as u16)?;
    let colours = entries.iter().zip(names).map(|(stored, material)| {
        Ok(ColourTracks {
            material,
            target: ColourTarget::Material,
            tracks: resolve_all(file, stored)?,
        })
    });
    colours.collect()
}

fn read_textures(file: &mut File<'_>, r: &mut Reader<'_>, base: u64) -> Result<Vec<TextureTrack>> {
    let (count, length) = (r.count("count", Reader::u16)?, r.u16("pool_length")?);
    let entries = r.pointer_from(base, "entries")?;
    let pool = read_pools(r, base, &["textures"], &[length])?[0];
    let bindings = [r.pointer_from(base, "materials")?, r.pointer_from(base, "names")?];
    let entries = counted_table(r, entries, count, 8, move |r| {
        let entry = (pool.read_track(r, "track", false)?, r.u8("map")?);
        r.unused(3).and(Ok(entry))
    })?;
    let names = read_materials(file, bindings, count.value as u16)?;
    let textures = entries.into_iter().zip(names).map(|((stored, map), material)| {
        Ok(TextureTrack { material, map, track: resolve(file, stored)? })
    });
    textures.collect()
}

fn read_visibility(file: &mut File<'_>, r: &mut Reader<'_>, base: u64) -> Result<Vec<Track>> {
    let (count, length) = (r.count("count", Reader::u16)?, r.u16("pool_length")?);
    let entries = r.pointer_from(base, "shapes")?;
    let pool = read_pools(r, base, &["visibilities"], &[length])?[0];
    let entries = counted_table(r, entries, count, 4, move |r| pool.read_track(r, "track", false))?;
    entries.into_iter().map(|stored| resolve(file, stored)).collect()
}

/// The number of tracks is not stored, since the game has it from the BLS.
fn read_weights(
    file: &mut File<'_>,
    r: &mut Reader<'_>,
    base: u64,
    is_keyed: bool,
) -> Result<Vec<Track>> {
    r.u16("unknown_0x0c")?;
    let (length, entries) = (r.u16("pool_length")?, r.pointer_from(base, "tracks")?);
    let pool = read_pools(r, base, &["weights"], &[length])?[0];
    let room = r.follow(entries)?.extent();
    let room = up_to_next(room, entries.target, [pool.pointer.target].into_iter());
    let stride = if is_keyed { 6 } else { 4 };
    let count = items_before_filler(r.within(room).rest(), stride);
    let entries = table(r, entries, count, stride, move |r| pool.read_track(r, "track", is_keyed))?;
    entries.into_iter().map(|stored| resolve(file, stored)).collect()
}
