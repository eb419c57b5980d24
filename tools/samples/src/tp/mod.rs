//! Stages in Twilight Princess's layout.

mod chunks;
pub mod large;
mod records;
mod summary;

pub use chunks::Chunks;
pub use records::{Actor, Exit, Palette, PointLight, RoomLight, Sky};
pub use summary::{Summary, small_tables};

use crate::gc::{dol, rarc, yaz0};

type Files = Vec<(String, Vec<u8>)>;

/// A stage's folder, before it is packed.
#[derive(Clone, Default)]
pub struct Stage {
    /// Such as `F_SP103`.
    pub name: String,
    /// 0 a field, 1 a dungeon, 2 an interior, 3 a boss room.
    pub kind: u8,
    pub clip: [f32; 2],
    pub draws_sun: bool,
    /// The first serves every layer but 14, the twilight, which takes the last.
    pub lighting: Vec<LightingSet>,
    pub rooms: Vec<Room>,
    /// Actors and exits that belong to no room.
    pub chunks: Chunks,
    /// What `STG_00.arc` holds beside `stage.dzs`.
    pub files: Files,
}

/// For each weather, a palette for each of the six times of day. Every room uses the same.
#[derive(Clone, Default)]
pub struct LightingSet(pub Vec<[Palette; 6]>);

#[derive(Clone, Default)]
pub struct Room {
    pub number: u8,
    /// Where its models go along x and z, after they are turned about y.
    pub offset: [f32; 2],
    pub turn: i16,
    /// Whether the sun, the moon and the clouds are active.
    pub is_outdoors: bool,
    /// The direction, of which 2, 4 and 5 have meanings, and the strength from 0 to 3.
    pub wind: [u8; 2],
    pub horizon: f32,
    /// The bytes of its list in `RTBL`. Otherwise it shows every room outdoors, and itself indoors.
    pub listed: Option<Vec<u8>>,
    /// Its actors, starts, lights and exits.
    pub chunks: Chunks,
    /// What its archive holds beside `room.dzr`.
    pub files: Files,
}

impl Stage {
    pub fn field(name: &str) -> Self {
        Self { name: name.into(), clip: [10., 200_000.], ..Self::default() }
    }

    pub fn dzs(&self) -> Vec<u8> {
        let mut chunks = Chunks::default();
        // An hour of 0xff leaves the time as it is.
        let flags = 0xff << 8 | u32::from(self.kind) << 16 | u32::from(self.draws_sun) << 20;
        let mut settings = [
            &records::floats(&self.clip)[..],
            &[0; 4],
            &flags.to_be_bytes(),
            &[0, 0, 0x7f, 0xff],
            &[0xff; 6],
        ]
        .concat();
        settings.resize(0x3c, 0);
        chunks.add("STAG", settings);
        for room in &self.rooms {
            chunks.add(
                "MULT",
                [&records::floats(&room.offset)[..], &room.turn.to_be_bytes(), &[room.number, 0]]
                    .concat(),
            );
        }
        let slots = self.rooms.iter().map(|room| room.number + 1).max().unwrap_or(0);
        for slot in 0..slots {
            let is_outdoors = self.rooms.iter().any(|room| room.number == slot && room.is_outdoors);
            let shown = self.rooms.iter().filter(|room| is_outdoors || room.number == slot);
            let listed =
                self.rooms.iter().find(|room| room.number == slot).and_then(|it| it.listed.clone());
            chunks.room_lists.push((
                if is_outdoors { 9 } else { 0 },
                listed.unwrap_or_else(|| shown.map(|room| 0x80 | room.number).collect()),
            ));
            if self.lighting.len() > 1 {
                chunks.add("EVLY", [&[0; 14][..], &[self.lighting.len() as u8 - 1]].concat());
            }
        }
        for (set, LightingSet(weathers)) in self.lighting.iter().enumerate() {
            // Weathers that are alike share the first one's palettes.
            let first_like =
                |weather| weathers.iter().position(|it| Some(it) == weathers.get(weather));
            let by_weather: Vec<_> =
                (0..65).map(|weather| first_like(weather).unwrap_or(0) as u8).collect();
            (0..slots).for_each(|_| chunks.add(&format!("Env{set:x}"), by_weather.clone()));
            for (first, palettes) in (0..).step_by(6).zip(weathers) {
                let indices = [0, 1, 2, 3, 4, 5, 0, 0].map(|slot: u8| first + slot);
                chunks.add(&format!("Col{set:x}"), [&indices[..], &1_f32.to_be_bytes()].concat());
                for (index, palette) in indices.into_iter().zip(palettes) {
                    chunks.add(&format!("PAL{set:x}"), palette.to_bytes(index));
                    chunks.add(&format!("VRB{set:x}"), palette.sky.to_bytes());
                }
            }
        }
        chunks.joined(&self.chunks).to_bytes()
    }

    /// Its archives, with their paths on a disc.
    pub fn archives(&self) -> Files {
        let pack = |name: String, table: (&str, Vec<u8>), files: &Files| {
            let files = [&[(table.0.to_owned(), table.1)], &files[..]].concat();
            (
                format!("res/Stage/{}/{name}.arc", self.name),
                yaz0(&rarc(&name.to_lowercase(), &files)),
            )
        };
        let rooms = self.rooms.iter().map(|room| {
            pack(format!("R{:02}_00", room.number), ("dzr/room.dzr", room.dzr()), &room.files)
        });
        rooms.chain([pack("STG_00".into(), ("dzs/stage.dzs", self.dzs()), &self.files)]).collect()
    }
}

impl Room {
    pub fn dzr(&self) -> Vec<u8> {
        let flags = u32::from(self.wind[0]) << 15 | u32::from(self.wind[1]) << 18;
        let mut settings = [flags.to_be_bytes(), self.horizon.to_be_bytes()].concat();
        settings.resize(0x20, 0);
        let mut chunks = Chunks::default();
        chunks.add("FILI", settings);
        // As in the game's rooms: two empty tables that no chunk names.
        chunks.trailer = [0, 16, 16, 16, 0, 16, 16, 16].map(crate::gc::word).concat();
        chunks.joined(&self.chunks).to_bytes()
    }
}

/// An archive in `res/Object`, with its path on a disc.
pub fn object(name: &str, files: &[(String, Vec<u8>)]) -> (String, Vec<u8>) {
    (format!("res/Object/{name}.arc"), yaz0(&rarc(&name.to_lowercase(), files)))
}

/// An executable that holds nothing but bloom presets, of which these are 2 and on. The game's
/// table is known by its first two: off, and twilight.
pub fn executable(presets: &[[u8; 12]]) -> Vec<u8> {
    let off = [1, 0xff, 0x40, 0x80, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0];
    let twilight = [0, 0x28, 0x46, 0x87, 0xcf, 0xb1, 0x38, 0xd2, 0xff, 0xff, 0xff, 0x60];
    let mut table = [&[off, twilight], presets].concat();
    table.resize(64, off);
    dol(&[(0x803a_8e80, [&[0; 0x18], table.as_flattened()].concat())])
}
