//! The Legend of Zelda: The Wind Waker: the records in which its DZS and DZR files differ from
//! Twilight Princess's. [`Chunks`] reads both.

pub(crate) mod map;

pub use map::handheld_map;

use crate::Result;
use crate::read::{Reader, name_of};
use crate::tp::chunks::Chunk;
use crate::tp::lighting::{indices, read_times};
use crate::tp::{Camera, Chunks, Exit, Placement, RoomSettings, StageSettings};

/// The game's id, for [`Format::layers_in_game`](crate::Format::layers_in_game).
pub const GAME: &str = "wind-waker";

data! {
    /// The tables that lead from a room, a weather and a time of day to colours.
    pub struct Colours {
        /// `EnvR`, by room number: for each weather, an index into [`times`](Self::times).
        pub weathers: Vec<[u8; 8]>,
        /// `Colo`: for each of the six times of day, an index into [`palettes`](Self::palettes).
        pub times: Vec<[u8; 6]>,
        /// `Pale`.
        pub palettes: Vec<Palette>,
        /// `Virt`.
        pub skies: Vec<Sky>,
    }

    /// The colours of one place at one time.
    #[derive(Copy)]
    pub struct Palette {
        /// In shade and in light: for actors, and then for each of a room's four models.
        pub pairs: [[[u8; 3]; 2]; 5],
        /// The fog's colour.
        pub fog: [u8; 3],
        /// Where the fog starts and ends.
        pub fog_range: [f32; 2],
        /// An index into [`Colours::skies`].
        pub sky: u8,
    }

    /// The colours of the sky's domes.
    #[derive(Copy)]
    pub struct Sky {
        /// The clouds'.
        pub cloud: [u8; 4],
        /// The sky's own.
        pub colour: [u8; 3],
        /// The distant sea's.
        pub sea: [u8; 3],
        /// The haze's.
        pub haze: [u8; 3],
    }
}

/// Whether a chunk of `count` records in `room` bytes can only be this game's.
pub(crate) fn is_own_chunk(tag: [u8; 4], count: u64, room: u64) -> bool {
    let [own, other] = match &tag {
        b"EnvR" | b"Colo" | b"Pale" | b"LGTV" | b"DOOR" | b"2DMA" | b"SHIP" | b"MECO" => {
            return true;
        }
        b"SCLS" => [0xc, 0xd],
        b"STAG" => [0x14, 0x3c],
        b"FILI" => [8, 0x20],
        b"RCAM" | b"CAMR" => [0x14, 0x18],
        _ => return false,
    };
    (own * count..other * count).contains(&room)
}

/// `None` for a tag whose records are Twilight Princess's too.
#[inline(never)]
pub(crate) fn read_chunk(
    chunk: &mut Chunk<'_, '_>,
    tag: [u8; 4],
    into: &mut Chunks,
) -> Result<Option<()>> {
    let colours = &mut into.colours;
    match &tag {
        b"STAG" => into.stage = chunk.records("settings", 0x14, read_stage)?.pop(),
        b"FILI" => into.room = chunk.records("settings", 8, read_room)?.first().copied(),
        b"MULT" => into.placements = chunk.records("placements", 0xc, read_placement)?,
        b"SCLS" => into.exits = chunk.records("exits", 0xc, read_exit)?,
        b"RCAM" | b"CAMR" => into.cameras = chunk.records("cameras", 0x14, read_camera)?,
        b"EnvR" => colours.weathers = chunk.records("rooms", 8, |r| indices(r, "by_weather"))?,
        b"Colo" => colours.times = chunk.records("days", 0xc, read_times)?,
        b"Pale" => colours.palettes = chunk.records("palettes", 0x2c, read_palette)?,
        b"Virt" => colours.skies = chunk.records("skies", 0x24, read_sky)?,
        _ => return explain(chunk, tag),
    }
    Ok(Some(()))
}

fn explain(chunk: &mut Chunk<'_, '_>, tag: [u8; 4]) -> Result<Option<()>> {
    let (name, stride, record): (_, _, fn(&mut Reader<'_>) -> Result<()>) = match &tag {
        b"LBNK" => ("layers", 1, |r| r.u8("cutscene").map(drop)),
        b"MEMA" => ("heap_sizes", 4, |r| r.u32("size").map(drop)),
        b"MECO" => ("heaps", 2, |r| r.u8("room").and(r.u8("heap")).map(drop)),
        // One test stage has shorter ones.
        b"EVNT" if chunk.room.len < 0x18 * chunk.count => ("events", 0x14, read_event),
        b"EVNT" => ("events", 0x18, read_event),
        b"SHIP" => ("moorings", 0x10, |r| {
            r.floats::<3>("position")?;
            r.angle("turn")?;
            r.u8("id").and(r.u8("unknown_0xf")).map(drop)
        }),
        b"LGTV" => ("lights", 0x1c, |r| {
            r.floats::<3>("position")?;
            r.f32("power")?;
            r.bytes("unknown_0x10", 11)?;
            r.u8("flicker").map(drop)
        }),
        b"2DMA" => ("maps", 0x38, |r| {
            r.list("measures", 13, 4, |r| r.f32("measure").map(drop))?;
            r.u8("unknown_0x34").and(r.u8("unknown_0x35")).and(r.u8("square_of_the_chart"))?;
            r.unused(1)
        }),
        _ => return Ok(None),
    };
    chunk.records(name, stride, record).map(|_| Some(()))
}

fn read_event(r: &mut Reader<'_>) -> Result<()> {
    r.u8("unknown_0x0")?;
    r.padded_str("name", 15)?;
    r.bytes("arguments", r.rest().len()).map(drop)
}

fn read_stage(r: &mut Reader<'_>) -> Result<StageSettings> {
    const KINDS: [&str; 8] =
        ["outdoors", "dungeon", "interior", "boss room", "cave", "fortress", "miniboss", "sea"];
    let clip = [r.f32("near")?, r.f32("far")?];
    r.u8("default_camera")?;
    r.u8("save")?;
    r.u16("particles")?;
    let kind = (r.u32("flags")? >> 16 & 7) as u8;
    r.means(|| name_of(&KINDS, kind.into()));
    r.u16("unknown_0x10")?;
    r.u16("culling_distance")?;
    Ok(StageSettings { clip, hour: None, kind, draws_sun: false })
}

fn read_room(r: &mut Reader<'_>) -> Result<RoomSettings> {
    r.hex("flags")?;
    Ok(RoomSettings { wind: [0; 2], horizon: r.f32("sea_level")? })
}

fn read_placement(r: &mut Reader<'_>) -> Result<Placement> {
    let (offset, turn, room) = ([r.f32("x")?, r.f32("z")?], r.angle("turn")?, r.u8("room")?);
    r.u8("wave_height")?;
    Ok(Placement { room, offset, turn })
}

fn read_exit(r: &mut Reader<'_>) -> Result<Exit> {
    let at = r.offset();
    let exit = r.record("exits", |r| {
        let (stage, start, room) = (r.padded_str("stage", 8)?, r.u8("start")?, r.i8("room")?);
        r.u8("fade")?;
        r.u8("unknown_0xb")?;
        Ok(Exit { stage, start, room, layer: None, span: r.since(at) })
    })?;
    r.trace.title(None, &exit.stage);
    Ok(exit)
}

fn read_camera(r: &mut Reader<'_>) -> Result<Camera> {
    let (start, kind, point) = (r.offset(), r.padded_str("kind", 16)?, r.u8("point")?);
    r.bytes("arguments", 3)?;
    Ok(Camera { kind, point, span: r.since(start) })
}

fn read_palette(r: &mut Reader<'_>) -> Result<Palette> {
    let mut palette = Palette::default();
    for (pair, name) in
        palette.pairs.iter_mut().zip(["actors", "model", "model1", "model2", "model3"])
    {
        *pair = r.record(name, |r| Ok([r.colour("shade")?, r.colour("light")?]))?;
    }
    (palette.fog, palette.sky) = (r.colour("fog")?, r.u8("sky")?);
    r.unused(2)?;
    palette.fog_range = [r.f32("fog_start")?, r.f32("fog_end")?];
    Ok(palette)
}

fn read_sky(r: &mut Reader<'_>) -> Result<Sky> {
    r.bytes("unknown_0x0", 16)?;
    let cloud = r.colour("cloud")?;
    r.colour::<4>("cloud_centre")?;
    let (colour, sea, haze) = (r.colour("sky")?, r.colour("distant_sea")?, r.colour("haze")?);
    r.unused(3)?;
    Ok(Sky { cloud, colour, sea, haze })
}
