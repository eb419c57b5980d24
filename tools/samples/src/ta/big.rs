//! An archive the size of a whole game, for tests of how little is read.

use fastrand::Rng;

use super::{Frame, Hpi, Method, Piece, Primitive, Sequence, gaf, pal};

/// How many files [`big_archive`] holds.
pub const BIG_FILE_COUNT: usize = 5000;
/// A cube in [`big_archive`] whose six faces use [`BIG_TEXTURES`].
pub const BIG_MODEL: &str = "objects3d/crate.3do";
/// Defined only by `textures/set39.gaf`, the last of forty in any order.
pub const BIG_TEXTURES: [&str; 3] = ["set39_000", "set39_080", "set39_159"];

const TEXTURE_FILES: usize = 40;
const TEXTURES_PER_FILE: usize = 160;
/// Each kind of filler repeats this many different contents, which keeps generation quick.
const VARIANTS: usize = 8;

/// A keyed archive of about 200 MB: 27 MB of textures, a palette, 600 models, and filler with the
/// names and sizes of sounds, maps, sprites and text. The same bytes every time.
pub fn big_archive() -> Vec<u8> {
    let rng = &mut Rng::with_seed(1);
    let palette = std::array::from_fn(|i| [i as u8, (i * 3) as u8, 255 - i as u8]);
    let mut hpi = Hpi::new().key(0xBF).file("palettes/palette.pal", pal(&palette), Method::Lz77);

    for set in 0..TEXTURE_FILES {
        let textures: Vec<Sequence> = (0..TEXTURES_PER_FILE)
            .map(|index| Sequence::new(&texture_name(set, index), [mottled_frame(rng, 64)]))
            .collect();
        let method = if set % 4 == 0 { Method::Lz77 } else { Method::Zlib };
        hpi = hpi.file(&format!("textures/set{set:02}.gaf"), gaf(&textures), method);
    }

    hpi = hpi.file(BIG_MODEL, cube("base", &BIG_TEXTURES).to_bytes(), Method::Lz77);
    for unit in 1..600 {
        let path = format!("objects3d/unit{unit:04}.3do");
        hpi = hpi.file(&path, tower(rng).to_bytes(), Method::Lz77);
    }

    hpi = filler(hpi, "anims/sprite#.gaf", 400, Method::Zlib, || {
        gaf(&[Sequence::new("sprite", (0..10).map(|_| mottled_frame(rng, 96)))])
    });
    hpi = filler(hpi, "maps/map#.dat", 50, Method::Zlib, || mottled(rng, 2_500_000));
    hpi = filler(hpi, "sounds/sound#.raw", 1000, Method::Stored, || {
        let length = rng.usize(20_000..120_000);
        mottled(rng, length)
    });
    let rest = BIG_FILE_COUNT - hpi.file_count();
    hpi = filler(hpi, "units/unit#.fbi", rest, Method::Lz77, || {
        let lines = (0..70).map(|key| format!("\tKey{key}={};\r\n", rng.u16(..)));
        format!("[UNITINFO]\r\n{{\r\n{}}}\r\n", lines.collect::<String>()).into_bytes()
    });
    hpi.to_bytes()
}

/// Adds `count` files named by `pattern`, with a number in place of its `#`.
fn filler(
    mut hpi: Hpi,
    pattern: &str,
    count: usize,
    method: Method,
    mut contents: impl FnMut() -> Vec<u8>,
) -> Hpi {
    let first = hpi.file_count();
    for index in 0..count {
        let path = pattern.replace('#', &format!("{index:04}"));
        hpi = if index < VARIANTS {
            hpi.file(&path, contents(), method)
        } else {
            hpi.again(&path, first + index % VARIANTS)
        };
    }
    hpi
}

fn texture_name(set: usize, index: usize) -> String {
    format!("set{set:02}_{index:03}")
}

/// Noise within a ramp of 16 shades, which packs to about half, as painted textures do.
fn mottled(rng: &mut Rng, length: usize) -> Vec<u8> {
    let ramp = rng.u8(1..16) << 4;
    let mut bytes = vec![0; length];
    rng.fill(&mut bytes);
    bytes.iter_mut().for_each(|byte| *byte = ramp | *byte & 15);
    bytes
}

fn mottled_frame(rng: &mut Rng, side: u16) -> Frame {
    Frame::raw(side, side, mottled(rng, usize::from(side * side)))
}

fn tower(rng: &mut Rng) -> Piece {
    let mut tower = cube("base", &[&texture_name(0, 0)]);
    for level in 1..rng.u8(4..24) {
        let texture = texture_name(rng.usize(..TEXTURE_FILES), rng.usize(..TEXTURES_PER_FILE));
        let piece = cube(&format!("level{level}"), &[&texture]);
        tower = tower.child(piece.origin([0., 16. * f32::from(level), 0.]));
    }
    tower
}

/// A cube of side 16 that stands on the ground and takes its faces' textures in turn.
pub(crate) fn cube(name: &str, textures: &[&str]) -> Piece {
    // Bits 0, 1 and 2 of a vertex's index say whether it is at the far end of x, y and z.
    let vertices = (0..8u8).map(|index| {
        let [x, y, z] = [0, 1, 2].map(|bit| f32::from(index >> bit & 1) * 16.);
        [x - 8., y, z - 8.]
    });
    let faces =
        [[2, 3, 1, 0], [3, 7, 5, 1], [7, 6, 4, 5], [6, 2, 0, 4], [6, 7, 3, 2], [0, 1, 5, 4]];
    let faces = faces.into_iter().zip(textures.iter().cycle());
    faces.fold(Piece::new(name).vertices(vertices), |piece, (corners, texture)| {
        piece.primitive(Primitive::textured(texture, corners))
    })
}
