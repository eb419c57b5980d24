//! The records that place things.

use super::chunks::Chunk;
use crate::read::{Reader, name_of};
use crate::{Result, Span};

/// A stage's settings.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StageSettings {
    /// The distances of the near and far planes.
    pub clip: [f32; 2],
    /// The hour at which it starts, if that is fixed.
    pub hour: Option<u8>,
    /// 0 a field, 1 a dungeon, 2 an interior, 3 a boss room, 4 the castle town, 5 the cloud sea.
    /// In The Wind Waker 4 is a cave, and 7 the sea.
    pub kind: u8,
    /// Whether the sun's model is drawn.
    pub draws_sun: bool,
}

/// A room's settings.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RoomSettings {
    /// The wind's direction, from 0 to 7, and its strength, from 0 to 3.
    pub wind: [u8; 2],
    /// The height that the sky's horizon keeps to.
    pub horizon: f32,
}

/// Where a room's models go. Its actors and lights are in world space already.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// The room's number.
    pub room: u8,
    /// Along x and z, after the turn.
    pub offset: [f32; 2],
    /// About y. 32768 is half a turn.
    pub turn: i16,
}

/// What holds while the player is in one room.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RoomList {
    /// Whether the sun, the moon and the clouds are active.
    pub is_outdoors: bool,
    /// The rooms that are loaded, and whether each is shown.
    pub rooms: Vec<(u8, bool)>,
}

/// The kind of chunk that an [`Actor`] is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ActorKind {
    /// `ACTR`, `TGOB`, `SCOB` or `TGSC`.
    Plain,
    /// `TRES`.
    Chest,
    /// `Door` or `TGDR`.
    Door,
    /// `PLYR`. The low byte of its rotation about z is the number that exits know it by.
    Start,
}

/// Something that is put in the world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Actor {
    /// The kind of its chunk.
    pub kind: ActorKind,
    /// The one layer in which it exists, if it is not in all.
    pub layer: Option<u8>,
    /// What the game finds its code by.
    pub name: String,
    /// Their meaning depends on the name.
    pub parameters: u32,
    /// In world space.
    pub position: [f32; 3],
    /// Many actors use those about x and z as further parameters.
    pub rotation: [i16; 3],
    /// 1 where the record has none.
    pub scale: [f32; 3],
    /// Its record.
    pub span: Span,
}

/// A way to another stage, or to another place in this one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exit {
    /// The name of the stage's folder.
    pub stage: String,
    /// The number of the start there.
    pub start: u8,
    /// The room that has that start. It may be negative.
    pub room: i8,
    /// `None` where the game chooses.
    pub layer: Option<u8>,
    /// Its record.
    pub span: Span,
}

pub(super) fn layer_of(digit: u8) -> Option<u8> {
    b"0123456789abcde".iter().position(|&known| known == digit).map(|layer| layer as u8)
}

/// For a chunk of actors: their kind, their layer, and whether they have a scale.
pub(super) fn actor_chunk(tag: [u8; 4]) -> Option<(ActorKind, Option<u8>, bool)> {
    use ActorKind::{Chest, Door, Plain, Start};
    let layer = layer_of(tag[3]);
    Some(match (&tag, &tag[..3], layer) {
        (b"PLYR", ..) => (Start, None, false),
        (b"ACTR" | b"TGOB", ..) | (_, b"ACT", Some(_)) => (Plain, layer, false),
        (b"TRES", ..) | (_, b"TRE", Some(_)) => (Chest, layer, false),
        (b"SCOB" | b"TGSC", ..) | (_, b"SCO", Some(_)) => (Plain, layer, true),
        (b"Door" | b"TGDR" | b"DOOR", ..) | (_, b"Doo", Some(_)) => (Door, layer, true),
        _ => return None,
    })
}

pub(super) fn read_actor(
    r: &mut Reader<'_>,
    kind: ActorKind,
    layer: Option<u8>,
    is_scaled: bool,
) -> Result<Actor> {
    let start = r.offset();
    let actor = r.record("actors", |r| {
        let (name, parameters) = (r.padded_str("name", 8)?, r.hex("parameters")?);
        let (position, rotation) = (r.floats("position")?, r.rotation()?);
        r.u16("id")?;
        let mut scale = [1.0; 3];
        if is_scaled {
            let tenths =
                r.record("scale_in_tenths", |r| Ok([r.u8("x")?, r.u8("y")?, r.u8("z")?]))?;
            scale = tenths.map(|tenths| f32::from(tenths) / 10.0);
            r.unused(1)?;
        }
        Ok(Actor { kind, layer, name, parameters, position, rotation, scale, span: r.since(start) })
    })?;
    r.trace.title(None, &actor.name);
    Ok(actor)
}

pub(super) fn read_stage(r: &mut Reader<'_>) -> Result<StageSettings> {
    let clip = [r.f32("near")?, r.f32("far")?];
    r.u8("default_camera")?;
    let save = r.u8("save")?;
    r.means(|| {
        format!("slot {}, keys {}", save >> 1 & 31, if save & 1 == 0 { "hidden" } else { "shown" })
    });
    let map = r.u16("map")?;
    r.means(|| {
        format!("kind {}, particle bank {}, minimap {}", map & 7, map >> 3 & 255, map >> 13)
    });
    let flags = r.u32("flags")?;
    let (hour, kind) =
        (Some((flags >> 8) as u8).filter(|&hour| hour < 24), (flags >> 16 & 7) as u8);
    let draws_sun = flags >> 20 & 255 != 0;
    r.means(|| {
        let kinds = ["field", "dungeon", "interior", "boss room", "castle town", "cloud sea"];
        let hour = hour.map_or(String::new(), |hour| format!(", starts at {hour}:00"));
        format!(
            "{}{hour}{}",
            name_of(&kinds, kind.into()),
            if draws_sun { ", with a sun" } else { "" }
        )
    });
    r.u16("unknown_0x10")?;
    r.u16("culling_distance")?;
    r.bytes("unknown_0x14", 6)?;
    for name in ["floor_gap", "range_up", "range_down"] {
        r.i16(name)?;
    }
    r.f32("unknown_0x20")?;
    r.f32("unknown_0x24")?;
    r.u8("message_group")?;
    r.unused(1)?;
    r.u16("title_message")?;
    r.list("particle_banks", 16, 1, |r| r.u8("bank").map(drop))?;
    Ok(StageSettings { clip, hour, kind, draws_sun })
}

pub(super) fn read_room(r: &mut Reader<'_>) -> Result<RoomSettings> {
    let flags = r.u32("flags")?;
    let wind = [(flags >> 15 & 7) as u8, (flags >> 18 & 3) as u8];
    r.means(|| {
        format!("wind direction {} and strength {}, minimap {}", wind[0], wind[1], flags >> 3 & 7)
    });
    let horizon = r.f32("horizon")?;
    r.f32("unknown_0x8")?;
    r.f32("unknown_0xc")?;
    r.bytes("unknown_0x10", 10)?;
    r.u8("default_camera")?;
    r.u8("switch")?;
    r.u16("message")?;
    r.unused(2)?;
    Ok(RoomSettings { wind, horizon })
}

pub(super) fn read_placement(r: &mut Reader<'_>) -> Result<Placement> {
    let (offset, turn, room) = ([r.f32("x")?, r.f32("z")?], r.angle("turn")?, r.u8("room")?);
    r.unused(1)?;
    Ok(Placement { room, offset, turn })
}

pub(super) fn read_bank(r: &mut Reader<'_>) -> Result<[Option<u8>; 2]> {
    r.u8("cutscene")?;
    r.u8("cutscene_part")?;
    let byte = r.u8("wind")?;
    let wind = [
        Some(byte >> 3 & 7).filter(|&value| value != 7),
        Some(byte >> 6).filter(|&value| value != 3),
    ];
    r.means(|| {
        let [direction, strength] =
            wind.map(|value| value.map_or("the room's".into(), |value| value.to_string()));
        format!("direction {direction}, strength {strength}")
    });
    Ok(wind)
}

pub(super) fn read_exit(r: &mut Reader<'_>) -> Result<Exit> {
    let at = r.offset();
    let exit = r.record("exits", |r| {
        let (stage, start, room) = (r.padded_str("stage", 8)?, r.u8("start")?, r.i8("room")?);
        r.u8("hour_bits")?;
        let layer = Some(r.u8("layer_and_fade_time")? & 15).filter(|&layer| layer != 15);
        r.means(|| {
            layer.map_or("the game chooses the layer".into(), |layer| format!("layer {layer}"))
        });
        r.u8("fade_kind")?;
        Ok(Exit { stage, start, room, layer, span: r.since(at) })
    })?;
    r.trace.title(None, &exit.stage);
    Ok(exit)
}

pub(super) fn read_room_lists(chunk: &mut Chunk<'_, '_>) -> Result<Vec<RoomList>> {
    let mut lists = Vec::new();
    for (number, pointer) in
        chunk.records("offsets", 4, |r| r.pointer("offset"))?.into_iter().enumerate()
    {
        let Some(pointer) = pointer.unless_null() else {
            lists.push(RoomList::default());
            continue;
        };
        let list = chunk.whole.follow(pointer)?.record("rooms", |r| {
            let count = r.u8("length")?;
            r.u8("reverb")?;
            let flags = r.u8("flags")?;
            r.means(|| {
                format!(
                    "time {}, sky {}",
                    ["stands", "passes"][usize::from(flags & 3 != 0)],
                    ["still", "active"][usize::from(flags >> 3 & 1)]
                )
            });
            r.unused(1)?;
            let (pointer, is_outdoors) = (r.pointer("list")?, flags & 8 != 0);
            if count == 0 {
                return Ok(RoomList { is_outdoors, rooms: Vec::new() });
            }
            let rooms = r.follow(pointer)?.array("list", count.into(), 1, |r| {
                let byte = r.u8("room")?;
                r.means(|| {
                    format!(
                        "room {}, {}",
                        byte & 63,
                        if byte < 0x80 { "preloaded" } else { "shown" }
                    )
                });
                Ok((byte & 63, byte >= 0x80))
            })?;
            Ok(RoomList { is_outdoors, rooms })
        })?;
        chunk.whole.trace.amend(|field| field.index = Some(number as u64));
        chunk.budget.spend(8 + list.rooms.len() as u64, pointer.at)?;
        lists.push(list);
    }
    Ok(lists)
}
