//! The sample game: our own units, textures and palette, modelled and painted in code.

mod aircraft;
mod bevel;
mod building;
mod canvas;
mod cd;
mod decals;
mod definitions;
pub(super) mod island;
mod kingdoms;
mod materials;
mod palette;
mod part;
mod portrait;
mod scripts;
mod shape;
mod sprites;
mod tank;
mod walker;

use super::{Hpi, Method, Piece, gaf, pal, pcx};
pub use cd::sample_cd;
pub use kingdoms::sample_kingdoms;
use part::Textures;

/// The model that the sample game opens on.
pub const SAMPLE_START: &str = "objects3d/mattock.3do";

const PORTRAIT_SIDE: u16 = 96;

fn models(textures: &mut Textures) -> [(&'static str, Piece); 4] {
    [
        ("dowser", aircraft::aircraft().model([20., 20.], textures)),
        ("kiln", building::building().model([24., 24.], textures)),
        ("mattock", walker::walker().model([14., 14.], textures)),
        ("trowel", tank::tank().model([15., 20.], textures)),
    ]
}

/// The sample game's files, unpacked, as paths and contents. The same bytes every time.
pub fn sample_game() -> Vec<(String, Vec<u8>)> {
    let palette = palette::palette();
    let mut textures = Textures::default();
    let mut files = Vec::new();
    for (name, model) in models(&mut textures) {
        let picture = portrait::portrait(&model, &textures, &palette, PORTRAIT_SIDE.into());
        let picture = pcx(PORTRAIT_SIDE, PORTRAIT_SIDE, &picture, &palette);
        files.push((format!("objects3d/{name}.3do"), model.to_bytes()));
        files.push((format!("unitpics/{name}.pcx"), picture));
    }
    for (path, sequences) in [
        ("textures/logos.gaf", textures.team.into_values().collect()),
        ("textures/plating.gaf", textures.plain.into_values().collect()),
        ("anims/effects.gaf", sprites::effects()),
    ] {
        files.push((path.into(), gaf(&sequences)));
    }
    files.extend(
        scripts::scripts().map(|(name, it)| (format!("scripts/{name}.cob"), it.to_bytes())),
    );
    files.extend(definitions::definitions());
    files.extend(island::files());
    files.push(("palettes/palette.pal".into(), pal(&palette)));
    files.push(("readme.txt".into(), include_str!("readme.txt").replace('\r', "").into()));
    files.sort();
    files
}

/// [`sample_game`] in a keyed archive: the GAF files with zlib, the rest with LZ77.
pub fn sample_archive() -> Vec<u8> {
    let add = |hpi: Hpi, (path, data): (String, Vec<u8>)| {
        let method = if path.ends_with(".gaf") { Method::Zlib } else { Method::Lz77 };
        hpi.file(&path, data, method)
    };
    sample_game().into_iter().fold(Hpi::new().key(0x7D), add).to_bytes()
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    /// Visits every piece with its position in the model.
    fn walk(piece: &Piece, parent: Vec3, visit: &mut impl FnMut(&Piece, Vec3)) {
        let origin = parent + Vec3::from(piece.origin);
        visit(piece, origin);
        piece.children.iter().for_each(|child| walk(child, origin, visit));
    }

    fn each_piece(mut visit: impl FnMut(&Piece, Vec3)) {
        for (_, model) in models(&mut Textures::default()) {
            walk(&model, Vec3::ZERO, &mut visit);
        }
    }

    #[test]
    fn left_is_positive_x_and_muzzles_are_towards_negative_z() {
        each_piece(|piece, origin| {
            let name = &piece.name;
            assert!(!name.starts_with("left") || origin.x > 0., "{name}");
            assert!(!name.starts_with("right") || origin.x < 0., "{name}");
            assert!(!name.ends_with("muzzle") || origin.z < 0., "{name}");
        });
    }

    #[test]
    fn faces_wind_outwards_and_only_quads_have_textures() {
        each_piece(|piece, _| {
            let mut volume = 0.;
            for face in &piece.primitives {
                assert!(face.texture.is_none() || face.corners.len() == 4, "{}", piece.name);
                let point = |corner: u16| Vec3::from(piece.vertices[usize::from(corner)]);
                for edge in face.corners[1..].windows(2) {
                    volume += point(face.corners[0]).dot(point(edge[0]).cross(point(edge[1])));
                }
            }
            assert!(volume > 0. || piece.primitives.len() <= 1, "{}", piece.name);
        });
    }

    #[test]
    fn the_archive_is_the_same_every_time() {
        assert!(sample_archive() == sample_archive());
    }
}
