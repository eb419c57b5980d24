//! Files small enough to cut at every byte, and seeded damage to do to them.

use fastrand::Rng;

use super::big::cube;
use super::{Frame, Hpi, Hpi2, Method, Piece, Primitive, Sequence, gaf, pal, pcx, pcx_rgb};

/// A file of each format and variant, with its name. The first is a model.
pub fn small_files() -> Vec<(&'static str, Vec<u8>)> {
    let fin = Piece::new("fin").vertices([[0., 0., 0.], [0., 1.5, 0.], [2., 0., -1.]]);
    let fin = fin.primitive(Primitive::coloured(7, [0, 1, 2])).origin([0., 16., 0.]);
    let model = cube("base", &["raw", "runs"]).selection(5).child(fin).child(Piece::new("flare"));

    let runs = Frame::run_length(4, 2, [9, 1, 1, 1, 2, 3, 9, 9]);
    let raw = Frame::raw(2, 2, [1, 2, 9, 4]);
    let parts = Frame::composite(4, 4, [runs.clone().anchor(1, -1), raw.clone()]);
    let textures = gaf(&[Sequence::new("raw", [raw]), Sequence::new("runs", [runs, parts])]);

    let text = "[UNIT]\r\n{\r\n\tName=Crate;\r\n}";
    let members = [
        ("d/e/a.txt", text, Method::Lz77),
        ("d/empty", "", Method::Lz77),
        ("b.txt", text, Method::Stored),
        ("c.txt", text, Method::Zlib),
    ];
    let v1 = |hpi: Hpi| members.iter().fold(hpi, |hpi, it| hpi.file(it.0, it.1, it.2)).to_bytes();
    let v2 = |hpi: Hpi2| members.iter().fold(hpi, |hpi, it| hpi.file(it.0, it.1, it.2)).to_bytes();
    let mut script = super::Cob::new(6, 1);
    script.routine("idle", 1, |it| _ = it.hide("flare").sleep(100));
    script.routine("Create", 0, |it| _ = it.for_ever(|it| _ = it.call("idle")));
    let palette = std::array::from_fn(|index| [index as u8, 1, 2]);
    vec![
        ("model.3do", model.to_bytes()),
        ("textures.gaf", textures),
        ("palette.pal", pal(&palette)),
        ("indexed.pcx", pcx(3, 2, &[1, 1, 1, 200, 2, 3], &palette)),
        ("rgb.pcx", pcx_rgb(2, 2, &[[1, 2, 3], [1, 2, 250], [4, 5, 6], [7, 8, 9]])),
        ("unit.fbi", text.into()),
        ("unit.txt", text.into()),
        ("unit.cob", script.to_bytes()),
        ("v1.ufo", v1(Hpi::new())),
        ("v1-keyed.ufo", v1(Hpi::new().key(0x7d))),
        ("v2.hpi", v2(Hpi2::new())),
        ("v2-packed.hpi", v2(Hpi2::new().packed_directory(true).scrambled(true))),
    ]
}

/// `bytes` with a few bits flipped, or words replaced by likely offsets or extreme counts.
pub fn damaged(bytes: &[u8], seed: u64) -> Vec<u8> {
    let (mut bytes, mut rng) = (bytes.to_vec(), Rng::with_seed(seed));
    for _ in 0..rng.u8(1..=3) {
        // A random `usize` would differ on a 32-bit target.
        let at = rng.u64(..bytes.len() as u64 - 3) as usize;
        let word = match rng.u8(..4) {
            0 => rng.u32(..bytes.len() as u32),
            1 => [0, 1, i32::MAX as u32, u32::MAX][rng.u64(..4) as usize],
            _ => {
                bytes[at] ^= 1 << rng.u8(..8);
                continue;
            }
        };
        let at = if rng.bool() { at & !3 } else { at };
        bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
    }
    bytes
}
