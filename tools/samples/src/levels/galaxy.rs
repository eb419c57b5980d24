//! Galaxy: BCSV, and the PA that is one.

use glam::{Vec3, vec3};

use super::{Files, ground, post, sky, under, yard};
use crate::collision::kcl;
use crate::j3d::out::Out;

#[derive(Clone, Copy)]
pub enum Cell<'a> {
    Whole(i32),
    Real(f32),
    Text(&'a str),
    /// A value, and its mask in the row's first word.
    Bits(u32, u32),
}

pub type Row<'a> = Vec<(String, Cell<'a>)>;

/// The first row gives the columns. Equal strings are stored once.
pub fn bcsv(rows: &[Row<'_>]) -> Vec<u8> {
    let (mut columns, mut size) = (Out::default(), 0);
    for (name, cell) in &rows[0] {
        let hash =
            name.bytes().fold(0_u32, |hash, it| hash.wrapping_mul(31).wrapping_add(it.into()));
        let (mask, offset, kind) = match *cell {
            Cell::Whole(_) => (u32::MAX, size, 0),
            Cell::Real(_) => (u32::MAX, size, 2),
            Cell::Text(_) => (u32::MAX, size, 6),
            Cell::Bits(_, mask) => (mask, 0, 0),
        };
        columns.u32(hash as usize).u32(mask as usize).u16(offset);
        columns.bytes(&[mask.trailing_zeros() as u8, kind]);
        size = size.max(offset + 4);
    }
    let (mut out, mut strings) = (Out::default(), Vec::<Vec<u8>>::new());
    out.u32(rows.len()).u32(rows[0].len()).u32(16 + columns.0.len()).u32(size).bytes(&columns.0);
    for row in rows {
        let mut words = Vec::new();
        for (_, cell) in row {
            match *cell {
                Cell::Whole(value) => words.push(value as u32),
                Cell::Real(value) => words.push(value.to_bits()),
                Cell::Text(text) => {
                    let bytes = [&*encoding_rs::SHIFT_JIS.encode(text).0, &[0]].concat();
                    let before = strings.iter().take_while(|it| **it != bytes);
                    words.push(before.map(Vec::len).sum::<usize>() as u32);
                    strings.extend((!strings.contains(&bytes)).then_some(bytes));
                }
                Cell::Bits(value, mask) => {
                    words.resize(words.len().max(1), 0);
                    words[0] |= value << mask.trailing_zeros();
                }
            }
        }
        words.iter().for_each(|&word| _ = out.u32(word as usize));
    }
    out.bytes(&strings.concat());
    out.0.resize(out.0.len().next_multiple_of(32), b'@');
    out.0
}

fn row<'a, const N: usize>(cells: [(&str, Cell<'a>); N]) -> Row<'a> {
    cells.map(|(name, cell)| (name.into(), cell)).into()
}

fn triple(stem: &str, value: Vec3) -> Row<'static> {
    (0..3)
        .map(|axis| (format!("{stem}_{}", &"xyz"[axis..=axis]), Cell::Real(value[axis])))
        .collect()
}

/// Turned about y by `degrees`.
pub fn placed(name: &str, position: Vec3, degrees: f32) -> Row<'_> {
    let place = [("pos", position), ("dir", Vec3::Y * degrees), ("scale", Vec3::ONE)];
    [row([("name", Cell::Text(name))]), place.iter().flat_map(|it| triple(it.0, it.1)).collect()]
        .concat()
}

/// The second scenario turns on layer B of a zone that is turned by a quarter and moved by 1,000 along x.
pub fn game() -> Files {
    let one = |name, position| bcsv(&[placed(name, position, 0.)]);
    let scenario = |number, name, zone| {
        let masks = row([("YardGalaxy", Cell::Whole(0)), ("PostZone", Cell::Whole(zone))]);
        [row([("ScenarioNo", Cell::Whole(number)), ("ScenarioName", Cell::Text(name))]), masks]
            .concat()
    };
    let start = [placed("Mario", Vec3::ZERO, 0.), row([("MarioNo", Cell::Whole(0))])].concat();
    let path =
        row([("l_id", Cell::Whole(7)), ("no", Cell::Whole(0)), ("closed", Cell::Text("OPEN"))]);
    let point = |id: i16| {
        let handles = ["pnt0", "pnt1", "pnt2"].map(|it| triple(it, Vec3::Z * 500. * f32::from(id)));
        [row([("id", Cell::Whole(id.into()))]), handles.concat()].concat()
    };
    let codes = |floor| {
        row([("camera_id", Cell::Bits(9, 0xff)), ("Floor_code", Cell::Bits(floor, 0x1f_8000))])
    };
    let [plain, ice] = ground();
    let scenery = [placed("YardPlanet", Vec3::ZERO, 0.), placed("CloudSky", Vec3::Y * 900., 0.)];
    let posts = [-200., 200.].map(|z| placed("Post", vec3(-800., 0., z), 0.));
    let zones = ["YardGalaxy", "PostZone"].map(|it| row([("ZoneName", Cell::Text(it))]));
    let stages = [
        ("YardGalaxy/YardGalaxyScenario.arc/zonelist.bcsv", bcsv(&zones)),
        (
            "YardGalaxy/YardGalaxyScenario.arc/scenariodata.bcsv",
            bcsv(&[scenario(2, "二番", 2), scenario(1, "First", 1)]),
        ),
        ("YardGalaxy.arc/jmp/placement/common/objinfo", bcsv(&scenery)),
        (
            "YardGalaxy.arc/jmp/placement/common/stageobjinfo",
            bcsv(&[placed("PostZone", Vec3::X * 1000., 90.)]),
        ),
        (
            "YardGalaxy.arc/jmp/placement/common/planetobjinfo",
            one("GlobalPlaneGravity", Vec3::ZERO),
        ),
        ("YardGalaxy.arc/jmp/start/common/startinfo", bcsv(&[start])),
        ("YardGalaxy.arc/jmp/path/commonpathinfo", bcsv(&[path])),
        ("YardGalaxy.arc/jmp/path/commonpathpointinfo.0", bcsv(&[point(0), point(1)])),
        ("PostZone.arc/jmp/placement/layera/objinfo", one("Post", vec3(-800., 0., -600.))),
        ("PostZone.arc/jmp/placement/layerb/objinfo", bcsv(&posts)),
    ];
    let planets = bcsv(&[row([("PlanetName", Cell::Text("YardPlanet"))])]);
    let objects = [
        ("PlanetMapDataTable.arc/planetmapdatatable.bcsv", planets),
        ("YardPlanet.arc/yardplanet.bmd", yard()),
        ("YardPlanet.arc/yardplanet.kcl", kcl(&[(plain, 0), (ice, 1)])),
        ("YardPlanet.arc/yardplanet.pa", bcsv(&[codes(0), codes(5)])),
        ("CloudSky.arc/cloudsky.bmd", sky()),
        ("Post.arc/post.bmd", post()),
    ];
    [under("DATA/files/StageData", stages), under("DATA/files/ObjectData", objects)].concat()
}
