//! The directory of tagged chunks that DZS and DZR files share.

use super::lighting::{self, LightingSet};
use super::markers::{self, Camera, CameraPoint, Path, PointLight, Routes, Sound};
use super::records::{self, Actor, Exit, Placement, RoomList, RoomSettings, StageSettings};
use super::{GAME, LAYERS, others};
use crate::error::warn;
use crate::limits::Budget;
use crate::read::{Input, Pointer, Reader};
use crate::{Error, Format, Result, Span, Warning, ww};

const ENTRY_SIZE: usize = 12;
/// Far more than there are tags, layers counted.
const MOST_CHUNKS: u32 = 1024;

/// What a `stage.dzs` or a `room.dzr` holds. Of two chunks with one tag, the first counts.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Chunks {
    /// Whether its game is known, and so its records were read. If not, a warning says why.
    pub is_understood: bool,
    /// `STAG`.
    pub stage: Option<StageSettings>,
    /// `FILI`.
    pub room: Option<RoomSettings>,
    /// `MULT`, to be searched by room number.
    pub placements: Vec<Placement>,
    /// `RTBL`, by room number.
    pub room_lists: Vec<RoomList>,
    /// `EVLY`, by room number: the lighting set for each layer.
    pub sets_by_layer: Vec<[u8; LAYERS]>,
    /// `Env`, `Col`, `PAL`, `VRB` and `LGT`, by lighting set.
    pub lighting: [LightingSet; LAYERS],
    /// The Wind Waker's, in place of those.
    pub colours: ww::Colours,
    /// `LBNK`, by layer: a wind direction and strength that replace the room's.
    pub winds: Vec<[Option<u8>; 2]>,
    /// Actors, chests, doors and starts, of every layer.
    pub actors: Vec<Actor>,
    /// `SCLS`.
    pub exits: Vec<Exit>,
    /// `RPAT` with the points in `RPPN`, or else `PATH` with those in `PPNT`.
    pub paths: Vec<Path>,
    /// `RCAM` or `CAMR`.
    pub cameras: Vec<Camera>,
    /// `RARO` or `AROB`.
    pub camera_points: Vec<CameraPoint>,
    /// `LGHT`.
    pub point_lights: Vec<PointLight>,
    /// `SOND`, and the sounds of every layer.
    pub sounds: Vec<Sound>,
    /// What is odd about the file. A chunk that does not fit is left out, with one of these.
    pub warnings: Vec<Warning>,
}

impl Chunks {
    /// Reads a whole DZS or DZR file of Twilight Princess.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Self::parse_in_game(bytes, Some(GAME))
    }

    /// Reads a file of [`GAME`] or of [`ww::GAME`], whose records have the same tags and other sizes.
    /// With `None`, the game is told from the tags and from the room that records have. If that
    /// cannot be done, no record is read and a warning says why.
    pub fn parse_in_game(bytes: &[u8], game: Option<&str>) -> Result<Self> {
        Self::parse_as(bytes, Format::Dzr, game)
    }

    /// As [`parse_in_game`](Self::parse_in_game), for a file whose format is known. That tells a
    /// room's summary with no map, `room<n>.dzs`, from a room: its `FILI` and `TRES` mean other
    /// things, and are only dissected.
    pub fn parse_as(bytes: &[u8], format: Format, game: Option<&str>) -> Result<Self> {
        read(&mut Reader::new(bytes), format, game)
    }
}

/// There is no magic, so the first tag and its offset must be plausible.
pub(crate) fn sniff(head: &[u8], size: u64) -> bool {
    let [count, tag, _, offset, ..] = head.as_chunks::<4>().0 else { return false };
    let (count, offset) = (u32::from_be_bytes(*count), u64::from(u32::from_be_bytes(*offset)));
    (1..=MOST_CHUNKS).contains(&count)
        && tag.iter().all(u8::is_ascii_alphanumeric)
        && offset <= size
}

#[derive(Clone, Copy)]
struct Entry {
    tag: [u8; 4],
    count: u32,
    records: Pointer,
}

/// One chunk, and the bytes up to the next.
pub(crate) struct Chunk<'a, 'w> {
    pub(crate) whole: Reader<'a>,
    pub(crate) count: u64,
    pub(crate) room: Span,
    pub(crate) budget: &'w mut Budget,
}

impl Chunk<'_, '_> {
    pub(crate) fn records<T>(
        &mut self,
        name: &'static str,
        stride: usize,
        item: impl Fn(&mut Reader<'_>) -> Result<T> + Clone + 'static,
    ) -> Result<Vec<T>> {
        let records = self.whole.within(self.room).array(name, self.count, stride, item)?;
        self.budget.spend(self.count * stride as u64, self.room.start)?;
        Ok(records)
    }
}

/// Whether The Wind Waker, which has the same directory, never uses this tag.
fn is_own_tag(tag: [u8; 4]) -> bool {
    matches!(
        (&tag, &tag[..3], records::layer_of(tag[3])),
        (b"Door" | b"EVLY" | b"REVT" | b"MEM0" | b"MEC0" | b"MPAT", ..)
            | (_, b"Env" | b"Col" | b"PAL" | b"VRB" | b"LGT" | b"Doo" | b"SON" | b"MPA", Some(_))
            | (_, b"ACT" | b"SCO" | b"TRE", Some(12..))
    )
}

pub(crate) fn dissect(input: Input<'_>, format: Format) -> Result<()> {
    input.whole(|r| read(r, format, input.game)).map(drop)
}

fn read(r: &mut Reader<'_>, format: Format, game: Option<&str>) -> Result<Chunks> {
    let r = &mut r.big_endian_shift_jis();
    let whole = *r;
    let count = r.u32("chunk_count")?;
    if count > MOST_CHUNKS {
        bail!(malformed, 0, "{count} chunks are too many for a stage or room");
    }
    let entries = r.array("directory", count.into(), ENTRY_SIZE, |r| {
        let tag = r.text("tag", 4, |tag| tag.escape_ascii().to_string())?;
        let tag = [tag[0], tag[1], tag[2], tag[3]];
        Ok(Entry { tag, count: r.u32("count")?, records: r.pointer("offset")? })
    })?;
    let has = |tags: &[&[u8; 4]]| entries.iter().any(|entry| tags.contains(&&entry.tag));
    let mut chunks = Chunks::default();
    let size = whole.extent().end();
    let room_of = |entry: &Entry| {
        let starts = entries.iter().filter(|it| it.count > 0).map(|it| it.records.target);
        let start = entry.records.target;
        Span::between(start, starts.filter(|&next| next > start).fold(size, u64::min))
    };
    let has_own_tag = entries.iter().any(|entry| is_own_tag(entry.tag));
    let is_wind_waker = game == Some(ww::GAME)
        || has(&[b"EnvR", b"Colo", b"Pale", b"LGTV", b"DOOR"])
        || game.is_none()
            && !has_own_tag
            && entries.iter().any(|it| ww::is_own_chunk(it.tag, it.count.into(), room_of(it).len));
    let unread = match game {
        None | Some(GAME | ww::GAME) if is_wind_waker || has_own_tag || game.is_some() => None,
        None => Some("the game is not known, so the records are left as bytes"),
        Some(_) => Some("this game's records are not known, and are left as bytes"),
    };
    if let Some(reason) = unread {
        warn(&mut chunks.warnings, 0, || reason.into());
    }
    // A room's summary, `room<n>.dzs`, gives two tags other meanings.
    let has_map = entries.iter().any(|entry| entry.tag.starts_with(b"MPA"));
    let is_summary = (has_map || format == Format::Dzs) && !has(&[b"STAG", b"PLYR"]);
    chunks.is_understood = unread.is_none();

    let mut routes = <[Routes; 2]>::default();
    let mut budget = Budget::for_input(whole.extent().len);
    for (index, entry) in entries.iter().enumerate().filter(|(_, entry)| entry.count > 0) {
        let (&Entry { tag, count, records }, room) = (entry, room_of(entry));
        let chunk = &mut Chunk { whole, count: count.into(), room, budget: &mut budget };
        let is_repeat = entries[..index].iter().any(|earlier| earlier.tag == tag);
        let (into, routes) = match is_repeat {
            true => (&mut Chunks::default(), &mut Default::default()),
            false => (&mut chunks, &mut routes),
        };
        let outcome = whole.trace.group("chunks", || {
            records.check(whole.extent())?;
            let is_known = match (records::actor_chunk(tag), &tag) {
                _ if unread.is_some() => false,
                (_, b"FILI" | [b'T', b'R', b'E', _]) if is_summary && !is_wind_waker => {
                    others::explain(chunk, tag)?
                }
                (Some((kind, layer, is_scaled)), _) => {
                    let read =
                        move |r: &mut Reader<'_>| records::read_actor(r, kind, layer, is_scaled);
                    let stride = if is_scaled { 0x24 } else { 0x20 };
                    into.actors.extend(chunk.records("actors", stride, read)?);
                    true
                }
                _ if is_wind_waker && ww::read_chunk(chunk, tag, into)?.is_some() => true,
                _ => read_chunk(chunk, tag, into, routes)?,
            };
            if !is_known {
                whole.trace.bulk("unknown", room);
                unread.inspect(|&reason| whole.means(|| reason));
            }
            Ok::<_, Error>(())
        });

        match outcome {
            Err(error) if error.kind() == crate::ErrorKind::Limit => return Err(error),
            Err(error) => {
                // Records that do not fit are the fault of their count, which is before the offset.
                let at = error.offset().filter(|&at| at != room.start).unwrap_or(records.at - 4);
                warn(&mut chunks.warnings, at, || {
                    format!("the {} chunk is left out: {}", tag.escape_ascii(), error.cause())
                });
            }
            Ok(()) => whole.trace.title(Some(index), &tag.escape_ascii().to_string()),
        }
    }
    let [routes, older] = routes;
    let routes = if routes.paths.is_empty() { older } else { routes };
    chunks.paths = routes.join(&mut budget, &mut chunks.warnings)?;
    if whole.trace.is_on() {
        others::claim_trailer(&whole)?;
    }
    whole.claim_padding(whole.extent());
    Ok(chunks)
}

/// Says whether the tag is known.
fn read_chunk(
    chunk: &mut Chunk<'_, '_>,
    tag: [u8; 4],
    into: &mut Chunks,
    routes: &mut [Routes; 2],
) -> Result<bool> {
    let (layer, routes) = (records::layer_of(tag[3]), &mut routes[usize::from(tag[0] == b'P')]);
    let set = layer.map(|set| &mut into.lighting[usize::from(set)]);
    match (&tag, set) {
        (b"STAG", _) => into.stage = chunk.records("settings", 0x3c, records::read_stage)?.pop(),
        (b"FILI", _) => {
            into.room = chunk.records("settings", 0x20, records::read_room)?.first().copied()
        }
        (b"MULT", _) => {
            into.placements = chunk.records("placements", 0xc, records::read_placement)?
        }
        (b"RTBL", _) => into.room_lists = records::read_room_lists(chunk)?,
        (b"EVLY", _) => {
            into.sets_by_layer = chunk.records("rooms", LAYERS, |r| lighting::indices(r, "sets"))?
        }
        (b"LBNK", _) => into.winds = chunk.records("layers", 3, records::read_bank)?,
        (b"SCLS", _) => into.exits = chunk.records("exits", 0xd, records::read_exit)?,
        (b"RPAT" | b"PATH", _) => routes.paths = chunk.records("paths", 0xc, markers::read_path)?,
        (b"RPPN" | b"PPNT", _) => {
            routes.points =
                chunk.records("path_points", markers::POINT_SIZE, markers::read_path_point)?
        }
        (b"RCAM" | b"CAMR", _) => {
            into.cameras = chunk.records("cameras", 0x18, markers::read_camera)?
        }
        (b"RARO" | b"AROB", _) => {
            into.camera_points = chunk.records("camera_points", 0x14, markers::read_camera_point)?
        }
        (b"LGHT", _) => {
            into.point_lights = chunk.records("point_lights", 0x1c, markers::read_point_light)?
        }
        (b"SOND", _) | ([b'S', b'O', b'N', _], Some(_)) => {
            into.sounds
                .extend(chunk.records("sounds", 0x1c, move |r| markers::read_sound(r, layer))?)
        }
        ([b'E', b'n', b'v', _], Some(set)) => {
            set.weathers = chunk.records("rooms", 0x41, |r| {
                lighting::indices::<0x41>(r, "by_weather").map(Vec::from)
            })?;
        }
        ([b'C', b'o', b'l', _], Some(set)) => {
            set.times = chunk.records("days", 0xc, lighting::read_times)?
        }
        ([b'P', b'A', b'L', _], Some(set)) => {
            set.palettes = chunk.records("palettes", 0x34, lighting::read_palette)?
        }
        ([b'V', b'R', b'B', _], Some(set)) => {
            set.skies = chunk.records("skies", 0x15, lighting::read_sky)?
        }
        ([b'L', b'G', b'T', _], Some(set)) => {
            set.lights = chunk.records("lights", 0x20, lighting::read_light)?
        }
        _ => return others::explain(chunk, tag),
    }
    Ok(true)
}
