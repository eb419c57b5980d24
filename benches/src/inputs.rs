//! Files to work on: real ones from the corpus, and generated ones of any size.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use hexcavate_core::Format;
use hexcavate_samples::j3d::{self, Joint, Material, Texels, Texture, Vertex};
use hexcavate_samples::{corpus, ta};

/// The corpus's files under `folder` that have one of `suffixes`, in order.
pub fn real_files(folder: &str, suffixes: &[&str]) -> Vec<PathBuf> {
    fn gather(path: &Path, found: &mut Vec<PathBuf>) {
        match fs::read_dir(path) {
            Ok(entries) => entries.for_each(|entry| gather(&entry.unwrap().path(), found)),
            Err(_) => found.push(path.to_owned()),
        }
    }
    let mut found = Vec::new();
    corpus(folder).inspect(|root| gather(root, &mut found));
    found.retain(|path| {
        let own = path.extension().unwrap_or_default();
        suffixes.iter().any(|suffix| own.eq_ignore_ascii_case(suffix))
    });
    found.sort();
    found
}

/// What the corpus's real archives hold or, without a corpus, the sample game.
pub fn game_files() -> Vec<Vec<u8>> {
    let mut files = Vec::new();
    for path in real_files("ta/game", &["hpi", "ufo"]) {
        let archive = Format::Hpi.open_archive(Rc::new(fs::read(path).unwrap())).unwrap();
        for member in archive.members.iter().filter(|member| !member.is_folder()) {
            files.push(archive.contents(member).unwrap().read_all().unwrap().into_owned());
        }
    }
    if files.is_empty() {
        files.extend(ta::sample_game().into_iter().map(|(_, bytes)| bytes));
    }
    files
}

/// An archive that is scrambled twice over, as the game's are.
pub fn hpi(files: &[Vec<u8>], copies: usize, method: ta::Method) -> Vec<u8> {
    let mut archive = ta::Hpi::new().key(0x7d);
    for copy in 0..copies {
        for (index, file) in files.iter().enumerate() {
            archive = archive.file(&format!("{copy}/{index}"), file, method);
        }
    }
    archive.to_bytes()
}

/// A 3DO whose pieces each have `side` × `side` textured quads, of 52 bytes with their vertices.
pub fn threedo(pieces: usize, side: u16) -> Vec<u8> {
    let grid = |side: u16| (0..side).flat_map(move |z| (0..side).map(move |x| (x, z)));
    let mut root = ta::Piece::new("base");
    for index in 0..pieces {
        let vertices = grid(side + 1).map(|(x, z)| [x.into(), 0.0, z.into()]);
        let mut piece = ta::Piece::new(&format!("piece{index}")).vertices(vertices);
        piece.primitives.extend(grid(side).map(|(x, z)| {
            let first = z * (side + 1) + x;
            let corners = [first, first + side + 1, first + side + 2, first + 1];
            ta::Primitive::textured(&format!("texture{index}_{}", x % 4), corners)
        }));
        root.children.push(piece);
    }
    root.to_bytes()
}

/// A BMD whose parts each have a joint, a material, a texture and 400 triangles in strips.
pub fn bmd(parts: usize) -> Vec<u8> {
    let mut model = j3d::Model::rigid("root");
    for part in 0..parts {
        let name = format!("part{part}");
        model.joints.push(Joint::new(&name, Some(0), [0.0; 3].into()));
        let paint = |at: [f32; 2]| [at[0], at[1], part as f32 / parts as f32, 1.0];
        let texture = Texture::painted(&name, Texels::I8, [64, 64], |at| paint(at.into()).into());
        model.textures.push(texture);
        let strips = (0..20_u8).map(|row| {
            let vertices = (0..22_u8).map(|n| {
                let (x, z) = (f32::from(n / 2), f32::from(row + n % 2));
                Vertex::at([x, part as f32, z]).normal([0.0, 1.0, 0.0].into()).uv([x, z])
            });
            j3d::Primitive { opcode: j3d::Primitive::STRIP, vertices: vertices.collect() }
        });
        model.add(part + 1, Material::textured(&name, part), strips.collect());
    }
    model.to_bytes()
}
