//! The sample game as Kingdoms stores its own, with a tent that only Kingdoms can draw.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use super::island::{SAMPLE_MAP, kingdoms_map};
use super::palette::{Ramp, TEAMS, palette};
use super::part::ground;
use super::portrait::portrait;
use super::{PORTRAIT_SIDE, Textures, models, sample_game};
use crate::ta::picture::jpeg;
use crate::ta::{
    Frame, Hpi2, KEY, Method, Palette, Piece, Pixels, Primitive, Sequence, gaf, pcx, taf,
};

/// The palette index that Kingdoms leaves out of a texture.
const CLEAR: u8 = 5;
const SIDES: [(&str, &str); 2] = [("SURVEY", "sur"), ("QUARRY", "qua")];
const WALLS: u16 = 8;

/// The second side's ceramic is sandstone, and its red is green.
fn side_palette(side: usize) -> Palette {
    let mut colours = palette();
    if side == 1 {
        let ramp = |ramp: Ramp| usize::from(ramp.shade(0.))..=usize::from(ramp.shade(1.));
        for [_, green, blue] in &mut colours[ramp(Ramp::Ceramic)] {
            (*green, *blue) = (*green - *green / 7, *blue - *blue / 3);
        }
        colours.copy_within(ramp(Ramp::Green), *ramp(Ramp::Red).start());
    }
    colours
}

/// From a function of x and y that run from 0 to 1.
fn painted(paint: impl Fn(f32, f32) -> u8) -> Frame {
    const SIDE: u16 = 128;
    let middle = |pixel: u16| (f32::from(pixel) + 0.5) / f32::from(SIDE);
    let pixels = (0..SIDE * SIDE).map(|at| paint(middle(at % SIDE), middle(at / SIDE)));
    Frame::raw(SIDE, SIDE, pixels.collect::<Vec<_>>())
}

fn stripe(across: f32, level: f32) -> u8 {
    match (across + 0.75).fract() < 0.5 {
        true => Ramp::Red.shade(0.55 * level),
        false => Ramp::Ceramic.shade(0.95 * level),
    }
}

fn tent_textures() -> Vec<Sequence> {
    // A triangle takes the picture's upper right half, and the roof's peak is its top left.
    let roof = painted(|x, y| stripe(y / x, 0.8 + 0.2 * x));
    let fringe = painted(|x, y| match y < 0.45 + 0.55 * (x * TAU).sin().abs() {
        true if y < 0.2 => Ramp::Amber.shade(0.8),
        true => Ramp::Red.shade(0.45),
        false => CLEAR,
    });
    let wall = painted(|x, y| match ((x - 0.5) / 0.3).hypot((y - 0.55).min(0.) / 0.3) {
        ..0.85 => CLEAR,
        ..1.1 => Ramp::Amber.shade(0.7),
        _ => Ramp::Ceramic.shade(0.85 - 0.2 * y),
    });
    let pennants =
        TEAMS.map(|(ramp, level)| painted(|x, _| ramp.shade(level + 0.1 * (x * 12.).sin())));
    let stills = [("tent_roof", roof), ("tent_fringe", fringe), ("tent_wall", wall)];
    let stills = stills.map(|(name, frame)| Sequence::new(name, [frame]));
    stills.into_iter().chain([Sequence::new("tent_logo", pennants)]).collect()
}

/// Cloth is seen from both sides, and a face has only one.
fn cloth(piece: Piece, texture: &str, corners: &[u16]) -> Piece {
    let mut back = corners.to_vec();
    match corners.len() {
        3 => back.swap(1, 2),
        _ => back.chunks_mut(2).for_each(<[u16]>::reverse),
    }
    piece
        .primitive(Primitive::textured(texture, corners))
        .primitive(Primitive::textured(texture, back))
}

fn tent() -> Piece {
    let ring = |radius: f32, y: f32| {
        let angles = (0..WALLS).map(|step| (f32::from(step) + 0.5) * TAU / f32::from(WALLS));
        angles.map(move |angle| [radius * angle.cos(), y, radius * angle.sin()])
    };
    let rings = [(21., 18.), (21., 14.), (18., 19.), (18., 0.)];
    let mut body =
        Piece::new("tent").vertices(rings.into_iter().flat_map(|(radius, y)| ring(radius, y)));
    body.vertices.push([0., 32., 0.]);
    for left in 0..WALLS {
        let right = (left + 1) % WALLS;
        body = cloth(body, "tent_roof", &[4 * WALLS, right, left]);
        for (top, texture) in [(0, "tent_fringe"), (2 * WALLS, "tent_wall")] {
            body = cloth(
                body,
                texture,
                &[top + left, top + right, top + WALLS + right, top + WALLS + left],
            );
        }
    }
    let mut mast = Piece::new("mast").vertices(ring(0.5, 42.).chain(ring(0.7, 0.)));
    for left in 0..WALLS {
        let right = (left + 1) % WALLS;
        let corners = [left, right, WALLS + right, WALLS + left];
        mast = mast.primitive(Primitive::coloured(Ramp::Earth.shade(0.45), corners));
    }
    let pennant = Piece::new("pennant").origin([0., 38.5, 0.]);
    let pennant = pennant.vertices([[14., 0., 0.], [0., 3., 0.], [0., -3., 0.]]);
    ground([21., 21.]).child(body.child(mast.child(cloth(pennant, "tent_logo", &[0, 1, 2]))))
}

/// A ring of light that widens and fades, in ARGB4444.
fn ward() -> Vec<u8> {
    let frames = (0..8).map(|step| {
        let age = step as f32 / 8.;
        let pixel = |at: i32| {
            let radius = ((at % 48) as f32 - 23.5).hypot((at / 48) as f32 - 23.5);
            let glow = (1. - (radius - 4. - 17. * age).abs() / 5.).max(0.);
            ((15. * glow * (1. - age)) as u16) << 12 | ((12. * glow) as u16) << 8 | 0xdf
        };
        (0..48 * 48).map(pixel).collect()
    });
    taf("ward", [48, 48], &frames.collect::<Vec<_>>())
}

fn with_clear_for_key(mut sequence: Sequence) -> Sequence {
    for frame in &mut sequence.frames {
        if let Pixels::Raw(pixels) = &mut frame.pixels {
            pixels.iter_mut().filter(|pixel| **pixel == KEY).for_each(|pixel| *pixel = CLEAR);
        }
    }
    sequence
}

fn section(name: &str, settings: &[(&str, &str)]) -> String {
    let body: String =
        settings.iter().map(|(key, value)| format!("\t{key}={value};\r\n")).collect();
    format!("[{name}]\r\n{{\r\n{body}}}\r\n")
}

fn pack(files: BTreeMap<String, Vec<u8>>) -> Vec<u8> {
    let add = |hpi: Hpi2, (path, data): (String, _)| hpi.file(&path, data, Method::Zlib);
    files.into_iter().fold(Hpi2::new().packed_directory(true).date(930_000_000), add).to_bytes()
}

/// A Kingdoms folder, as paths and contents: a version 2 archive, with a palette for each side, and
/// the map in a `.kmp`.
pub fn sample_kingdoms() -> Vec<(String, Vec<u8>)> {
    let mut files: BTreeMap<_, _> = sample_game().into_iter().collect();
    let replaced = ["maps/", "palettes/", "textures/", "unitpics/"];
    files.retain(|path, _| !replaced.iter().any(|folder| path.starts_with(folder)));
    let mut textures = Textures::default();
    let mut units = models(&mut textures).map(|(name, model)| (name.to_owned(), model)).to_vec();
    textures.plain.extend(tent_textures().into_iter().map(|it| (it.name.clone(), it)));

    let mut sidedata = String::new();
    for (index, (side, prefix)) in SIDES.into_iter().enumerate() {
        let (name, palette) = (format!("{prefix}tent"), format!("{prefix}_textures"));
        let settings =
            [("name", side), ("nameprefix", prefix), ("palette", &format!("{palette}.pal"))];
        sidedata += &section(&format!("SIDE{index}"), &settings);
        files.insert(format!("palettes/{palette}.pcx"), pcx(1, 1, &[0], &side_palette(index)));
        let settings =
            [("UnitName", &*name), ("Name", "Tent"), ("Description", "Field camp"), ("Side", side)];
        files.insert(format!("units/{name}.fbi"), section("UNITINFO", &settings).into());
        files.insert(format!("objects3d/{name}.3do"), tent().to_bytes());
        units.push((name, tent()));
    }
    for (name, model) in units {
        let definition = String::from_utf8_lossy(&files[&format!("units/{name}.fbi")]);
        let side = usize::from(definition.contains(&format!("Side={};", SIDES[1].0)));
        let palette = side_palette(side);
        let pixels = portrait(&model, &textures, &palette, PORTRAIT_SIDE.into());
        let picture = jpeg([PORTRAIT_SIDE.into(); 2], &pixels, &palette, 92);
        files.insert(format!("anims/buildpic/{name}.jpg"), picture);
    }
    let sequences = textures.plain.into_values().chain(textures.team.into_values());
    files.insert(
        "textures/units.gaf".into(),
        gaf(&sequences.map(with_clear_for_key).collect::<Vec<_>>()),
    );
    files.insert("gamedata/sidedata.tdf".into(), sidedata.into());
    files.insert("anims/ward_4444.taf".into(), ward());

    let mut map = BTreeMap::new();
    for (path, bytes) in kingdoms_map() {
        match path.strip_prefix("maps/") {
            Some(name) => map.insert(format!("kmap/{name}"), bytes),
            None => files.insert(path, bytes),
        };
    }
    vec![("data.hpi".into(), pack(files)), (SAMPLE_MAP.replace(".tnt", ".kmp"), pack(map))]
}
