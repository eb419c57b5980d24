//! The Wind Waker: the records in which it differs from Twilight Princess.

use glam::{Vec3, vec3};

use super::{Files, ground, post, sky, under, yard};
use crate::collision::{Attributes, Group, dzb};
use crate::j3d::out::Out;
use crate::tp::{Actor, Chunks};

/// How far apart the rooms lie along x.
pub const SQUARE: f32 = 100_000.;

/// What lights a room's first model, in one of the six times of day or, for 6, in the rain.
pub fn light(palette: u8) -> [u8; 3] {
    [30 * palette, 200, 60]
}

/// A sea of this many rooms in a row, from room 1.
pub fn dzs(rooms: u8) -> Vec<u8> {
    let mut chunks = Chunks::default();
    let mut add = |tag, record: &mut Out| chunks.add(tag, std::mem::take(&mut record.0));
    let out = &mut Out::default();
    add("STAG", out.f32s(&[1., 160_000.]).u32(0).u32(7 << 16).u32(0));
    for room in 1..=rooms {
        add("MULT", out.f32s(&[f32::from(room - 1) * SQUARE, 0.]).u16(0).bytes(&[room, 0]));
    }
    add("EnvR", out.bytes(&[0, 1, 0, 0, 0, 0, 0, 0]));
    for palettes in [[0, 1, 2, 3, 4, 5], [6; 6]] {
        add("Colo", out.bytes(&palettes).u16(0).f32s(&[0.]));
    }
    for palette in 0..7 {
        out.bytes(&[120, 50, 30, 220, 90, 40]).bytes(&[20; 3]).bytes(&light(palette));
        out.bytes(&[20, 60, 160, 230, 240, 255].repeat(3)).bytes(&[170, 210, 255, 0, 0, 0]);
        add("Pale", out.f32s(&[20_000., 150_000.]));
    }
    add(
        "Virt",
        out.bytes(&[0; 16]).pad(8).bytes(&[80, 120, 255, 10, 80, 210, 165, 215, 255, 0, 0, 0]),
    );
    chunks.to_bytes()
}

/// A post stands there by day, and two by night.
pub fn dzr(room: u8) -> Vec<u8> {
    let (mut chunks, middle) = (Chunks::default(), Vec3::X * f32::from(room - 1) * SQUARE);
    chunks.add("FILI", Out::default().u32(0).f32s(&[0.]).0.clone());
    for stage in ["Hut", "Cellar"] {
        chunks.add("SCLS", [format!("{stage:\0<8}").as_bytes(), &[0, 0, 0, 0xff]].concat());
    }
    chunks.add("PLYR", Actor { parameters: room.into(), ..Actor::new("Link", middle, 0.) });
    for (tag, x) in [("ACT0", 400.), ("ACT1", 200.), ("ACT1", -200.)] {
        chunks.add(tag, Actor::new("Adnno", middle + vec3(x, 0., 800.), 0.));
    }
    chunks.add_path(&[middle, middle + Vec3::Z * 900.], false, None);
    chunks.to_bytes()
}

pub fn game() -> Files {
    let mut files = under(
        "files/res",
        [
            ("Stage/Yard/Stage.arc/dzs/stage.dzs", dzs(3)),
            ("Stage/Yard/Stage.arc/bmd/vr_sky.bmd", sky()),
            ("Object/Adnno.arc/bmd/adnno.bmd", post()),
        ],
    );
    for room in 1..=3 {
        let shift = Vec3::X * f32::from(room - 1) * SQUARE;
        let faces = ground().map(|corners| (corners.map(|it| it + shift), 0));
        let group = Group { name: "yard", flags: 0, faces: &faces };
        let members = [
            ("dzr/room.dzr", dzr(room)),
            ("dzb/room.dzb", dzb(&[group], &[Attributes::default().wind_waker()])),
            ("bmd/model.bmd", yard()),
        ];
        files.extend(under(&format!("files/res/Stage/Yard/Room{room}.arc"), members));
    }
    files
}
