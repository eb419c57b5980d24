//! The sample game's map: an island with a beach, woods and a peak.

use std::sync::LazyLock;

use glam::{Vec2, Vec3, vec2};

use super::canvas::clouds;
use super::palette::{Ramp, palette};
use crate::ta::map::grid;
use crate::ta::picture::jpeg;
use crate::ta::{Frame, KEY, Map, Sequence, gaf, pcx};

/// The sample game's map.
pub const SAMPLE_MAP: &str = "maps/skerry.tnt";

const CELLS: [usize; 2] = [64, 60];
const SEA: f32 = 40.;
/// In cells.
const STARTS: [[usize; 2]; 2] = [[19, 36], [44, 38]];
const PICTURE: u32 = 0x5ce2_2100;

const FEATURES: &str = "[pine]
{
\tworld=skerry;
\tdescription=Pine;
\tfilename=skerry;
\tseqname=pine;
\tfootprintx=1;
\tfootprintz=1;
\theight=40;
}
[boulder]
{
\tworld=skerry;
\tdescription=Boulder;
\tfilename=skerry;
\tseqname=boulder;
\tfootprintx=1;
\tfootprintz=1;
\theight=14;
}
";

static ISLAND: LazyLock<Map> = LazyLock::new(island);

pub(super) fn files() -> Vec<(String, Vec<u8>)> {
    with_companions(ISLAND.tnt(), ota("planet=Green", "Schema 0", 16))
}

/// The sample map in Kingdoms' form, with its ground, features and palettes.
pub fn kingdoms_map() -> Vec<(String, Vec<u8>)> {
    let mut files =
        with_companions(ISLAND.kingdoms_tnt(PICTURE), ota("kingdom=Skerry", "Map Data", 1));
    let (palette, size) = (palette(), CELLS.map(|cells| 16 * cells as u32));
    files.push((format!("terrain/{PICTURE:08x}.jpg"), jpeg(size, &ISLAND.picture, &palette, 85)));
    for name in ["skerry", "skerry_features"] {
        files.push((format!("palettes/{name}.pcx"), pcx(2, 1, &[0, 0], &palette)));
    }
    files
}

fn with_companions(tnt: Vec<u8>, ota: String) -> Vec<(String, Vec<u8>)> {
    let text = |text: &str| text.replace('\r', "").replace('\n', "\r\n").into_bytes();
    let sprites = [sprite("pine", [28, 46], pine), sprite("boulder", [22, 15], boulder)];
    vec![
        (SAMPLE_MAP.into(), tnt),
        (SAMPLE_MAP.replace(".tnt", ".ota"), text(&ota)),
        ("features/skerry/nature.tdf".into(), text(FEATURES)),
        ("anims/skerry.gaf".into(), gaf(&sprites)),
    ]
}

/// `scale` is how many of the file's units make a cell.
fn ota(world: &str, schema: &str, scale: usize) -> String {
    let starts = STARTS.iter().enumerate().map(|(index, start)| {
        let ([x, z], player) = (start.map(|cells| cells * scale), index + 1);
        format!(
            "\t\t\t[special{index}]\n\t\t\t{{\n\t\t\t\tspecialwhat=StartPos{player};\n\
             \t\t\t\tXPos={x};\n\t\t\t\tZPos={z};\n\t\t\t}}\n"
        )
    });
    format!(
        "[GlobalHeader]\n{{\n\tmissionname=Skerry;\n\
         \tmissiondescription=Two landings on one island, with a peak between them.;\n\
         \t{world};\n\tnumplayers=2;\n\t[{schema}]\n\t{{\n\t\tType=Network 1;\n\
         \t\t[specials]\n\t\t{{\n{}\t\t}}\n\t}}\n}}\n",
        starts.collect::<String>()
    )
}

/// `at` is in pixels.
fn elevation(at: Vec2) -> f32 {
    let mound = |x, z, radius: f32| (-(at.distance(vec2(x, z)) / radius).powi(2)).exp();
    let reach = ((at - vec2(512., 500.)) / vec2(450., 400.)).length();
    let inland = (1. - reach + 0.36 * (clouds(at / 150. + 3.) - 0.55)).clamp(0., 0.42) / 0.42;
    let hills = 135. * mound(530., 400., 115.) + 55. * mound(350., 380., 80.);
    let hills = hills + 40. * mound(690., 450., 70.) - 42. * mound(510., 760., 85.);
    let rough = 0.62 + 0.75 * clouds(at / 55.);
    (6. + 56. * inland * inland * (3. - 2. * inland) + inland * hills * rough).clamp(6., 250.)
}

fn island() -> Map {
    let size = CELLS.map(|cells| 16 * cells);
    let point = |x: usize, z: usize| vec2(x as f32, z as f32);
    // Sweeping from north to south paints what is nearer over what it hides.
    let mut picture = grid(size, |x, y| water(point(x, y), SEA - 6.));
    let mut west = vec![6.; size[1]];
    for x in 0..size[0] {
        let column: Vec<f32> = (0..size[1]).map(|z| elevation(point(x, z))).collect();
        for z in (1..size[1]).filter(|&z| column[z] > 6.) {
            let normal = Vec3::new(west[z] - column[z], 1., column[z - 1] - column[z]).normalize();
            let top = (z as f32 - column[z] / 2.) as usize;
            for y in top..size[1].min(top + 3) {
                picture[y * size[0] + x] = ground(point(x, y), column[z], normal);
            }
        }
        west = column;
    }
    let height = |x, z| elevation(16. * point(x, z)).round() as u8;
    let mut map = Map::new(CELLS, height, |x, y| picture[y * size[0] + x]);
    map.sea_level = SEA as u32;
    map.feature_names = ["pine", "boulder", "trowel_dead"].map(String::from).into();
    let mut rng = fastrand::Rng::with_seed(7);
    for (cell, &height) in map.heights.iter().enumerate() {
        let (x, z) = (cell % CELLS[0], cell / CELLS[0]);
        let is_clear = STARTS.iter().any(|it| point(it[0], it[1]).distance(point(x, z)) < 5.);
        let is_wood = (56..110).contains(&height) && clouds(point(x, z) / 6. + 11.) > 0.53;
        match rng.f32() {
            _ if is_clear => {}
            ..0.34 if is_wood => map.features.push(([x, z], 0)),
            0.985.. if (42..130).contains(&height) => map.features.push(([x, z], 1)),
            _ => {}
        }
    }
    map.features.extend([([21, 37], 2), ([41, 39], 2)]);
    map
}

/// From -0.5 to 0.5. It repeats with the tiles, so that the open sea needs only one.
fn grain(pixel: Vec2) -> f32 {
    let [x, y] = pixel.to_array().map(|it| it as u64 % 32);
    fastrand::Rng::with_seed((x << 8 | y).wrapping_mul(0x9E37_79B9_7F4A_7C15)).f32() - 0.5
}

fn water(pixel: Vec2, depth: f32) -> u8 {
    let shallow = 1. - depth / (SEA - 6.);
    match depth + 9. * grain(pixel) {
        ..13. => Ramp::Cyan.shade(0.1 + 0.56 * shallow + 0.05 * grain(pixel + 7.)),
        _ => Ramp::Blue.shade(0.23 + 0.42 * shallow + 0.04 * grain(pixel + 7.)),
    }
}

fn ground(pixel: Vec2, height: f32, normal: Vec3) -> u8 {
    if height < SEA - 1.5 {
        return water(pixel, SEA - height);
    }
    let light = normal.dot(Vec3::new(-0.5, 0.8, 0.33)) - 0.8;
    let (patches, speck) = (clouds(pixel / 26.) - 0.5, 0.07 * grain(pixel + 7.));
    let blurred = height + 5. * grain(pixel) + 8. * patches;
    if height < SEA {
        Ramp::Cyan.shade(0.92 + speck)
    } else if blurred < SEA + 10. {
        Ramp::Earth.shade(0.78 + 0.01 * (height - SEA) + 0.2 * light + speck)
    } else if blurred + 30. * patches > 168. {
        Ramp::Ceramic.shade(0.93 + 0.25 * light + speck / 2.)
    } else if blurred + 40. * patches + 70. * (1. - normal.y) > 128. {
        Ramp::Ceramic.shade(0.46 + 0.3 * light + 0.2 * patches + speck)
    } else {
        Ramp::Green.shade(0.46 + 0.3 * light + 0.17 * patches + speck)
    }
}

/// `pixel` takes a point from -1 to 1 across, and from 0 to 1 down.
fn sprite(name: &str, [width, height]: [u16; 2], pixel: fn(Vec2) -> Option<u8>) -> Sequence {
    let size = vec2(f32::from(width) / 2., height.into());
    let pixels = grid([width.into(), height.into()], |x, y| {
        pixel((vec2(x as f32, y as f32) + 0.5) / size - Vec2::X).unwrap_or(KEY)
    });
    let frame = Frame::run_length(width, height, pixels);
    Sequence::new(name, [frame.anchor(width as i16 / 2, height as i16 - 1)])
}

fn pine(at: Vec2) -> Option<u8> {
    let (tier, needles) = ((at.y * 4.7).fract(), clouds(at * vec2(7., 14.)) - 0.5);
    if at.y > 0.85 {
        return (at.x.abs() < 0.14).then(|| Ramp::Earth.shade(0.3 - at.x));
    }
    let reach = 0.85 * at.y + 0.28 * tier * at.y.sqrt() + 0.2 * needles;
    (at.x.abs() < reach)
        .then(|| Ramp::Green.shade(0.16 + 0.14 * tier - 0.1 * at.x / reach + 0.2 * needles))
}

fn boulder(at: Vec2) -> Option<u8> {
    let (from_base, lumps) = (vec2(at.x, 1.15 * (at.y - 0.8)), clouds(at * 3. + 2.) - 0.5);
    (from_base.length() < 0.88 + 0.3 * lumps)
        .then(|| Ramp::Ceramic.shade(0.66 - 0.17 * at.x - 0.36 * at.y + 0.3 * lumps))
}
