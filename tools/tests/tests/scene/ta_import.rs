//! What the game draws of a 3DO, rule by rule.

use glam::Vec3;
use hexcavate_samples::ta::{Frame, Piece, Primitive, Sequence, model};
use hexcavate_scene::{Bounds, Layer, Scene, Shading};

use crate::support::{QUAD, colour, import, square};

#[derive(Debug, PartialEq)]
enum Look {
    Flat([u8; 3]),
    Textured,
    Undrawn,
    Anchor,
    Skipped,
}
use Look::*;

fn scene(root: &Piece, query: &str) -> Scene {
    let plate = Sequence::new("plate", [Frame::raw(1, 1, [1])]);
    import(&root.to_bytes(), &[plate, Sequence::new("frameless", [])], query)
}

/// How each face turns out, in file order.
fn looks(root: &Piece, query: &str) -> Vec<Look> {
    let model = scene(root, query).models.remove(0);
    let look = |face| match model.meshes.iter().find(|mesh| mesh.faces.contains(&face)) {
        None => Skipped,
        Some(mesh) if mesh.layer == Layer::Anchor => Anchor,
        Some(mesh) if mesh.layer == Layer::Undrawn => Undrawn,
        Some(mesh) => match model.materials[mesh.material.unwrap() as usize].shading {
            Shading::Basic { texture: Some(_), .. } => Textured,
            Shading::Basic { colour, .. } => Flat(colour),
            _ => unreachable!(),
        },
    };
    (0..model.faces.len() as u32).map(look).collect()
}

#[test]
fn each_row_of_the_draw_table() {
    let flagged = |name, flags| Primitive { colour: 7, flags, ..Primitive::textured(name, QUAD) };
    let missing = || Flat(colour(0xd1));
    // The primitive; by the game's rules; leniently.
    let rows = [
        (Primitive::textured("lost", QUAD), missing(), missing()),
        (Primitive::textured("lost", [0, 1, 2]), missing(), missing()),
        (Primitive::textured("frameless", QUAD), missing(), missing()),
        (flagged("lost", 1), missing(), missing()),
        (flagged("plate", 1), Flat(colour(7)), Flat(colour(7))),
        (flagged("plate", 0xfe), Textured, Textured),
        (Primitive::coloured(7, [0, 1, 2]), Flat(colour(7)), Flat(colour(7))),
        (Primitive::coloured(7, [0, 1, 2, 3, 4]), Flat(colour(7)), Flat(colour(7))),
        (Primitive::textured("plate", QUAD), Textured, Textured),
        (Primitive::textured("plate", [0, 1, 2, 2]), Textured, Textured),
        (Primitive::textured("plate", [0, 1, 2]), Undrawn, Textured),
        (Primitive::textured("plate", [0, 1, 2, 3, 4]), Undrawn, Textured),
        (Primitive::bare(QUAD), Undrawn, Flat([150; 3])),
        (Primitive::coloured(7, [0]), Anchor, Anchor),
        (Primitive::coloured(7, [0, 1]), Anchor, Anchor),
        (Primitive::coloured(7, [0, 1, 5]), Skipped, Skipped),
        (Primitive::coloured(7, []), Skipped, Skipped),
    ];
    for (primitive, by_the_game, leniently) in rows {
        let root = square("base").vertices([[-6., 0., 0.]]).primitive(primitive.clone());
        assert_eq!(looks(&root, ""), [by_the_game], "{primitive:?}");
        assert_eq!(looks(&root, "lenient=1"), [leniently], "{primitive:?}");
    }
}

#[test]
fn the_selection_primitive_is_hidden_on_any_piece_unless_lenient() {
    let face = || Primitive::textured("plate", QUAD);
    let piece = |selection| square("p").selection(selection).primitive(face()).primitive(face());
    let both = piece(1).child(piece(0));
    assert_eq!(looks(&both, ""), [Textured, Undrawn, Undrawn, Textured]);
    assert_eq!(looks(&both, "lenient=1"), [Textured, Undrawn, Textured, Textured]);
    assert_eq!(looks(&piece(-1), ""), [Textured, Textured]);
    for out_of_range in [2, -2, i32::MAX] {
        assert_eq!(looks(&piece(out_of_range), ""), [Undrawn, Textured]);
        assert_eq!(looks(&piece(out_of_range), "lenient=1"), [Textured, Textured]);
    }
}

#[test]
fn origins_add_up_with_z_reversed_and_the_ground_plate_is_not_framed() {
    let arm = square("arm").origin([10., 0., 2.]).primitive(Primitive::coloured(1, QUAD));
    let root =
        square("base").origin([1., 20., 3.]).selection(0).primitive(Primitive::coloured(1, QUAD));
    let scene = scene(&root.child(arm), "");
    // The arm's square is centred on (1 + 10, 20, -(3 + 2)).
    let expected = Bounds { min: Vec3::new(7., 16., -5.), max: Vec3::new(15., 24., -5.) };
    assert_eq!(scene.bounds(), Some(expected));
    assert_eq!(scene.triangle_count(), 2);
}

#[test]
fn a_sibling_of_the_root_and_its_children_ignore_their_origins() {
    let piece = |name| square(name).origin([50., 50., 50.]).primitive(Primitive::coloured(1, QUAD));
    let scene =
        import(&model(&[Piece::new("root"), piece("sibling").child(piece("child"))]), &[], "");
    assert_eq!(
        scene.bounds(),
        Some(Bounds { min: Vec3::new(-4., -4., 0.), max: Vec3::new(4., 4., 0.) })
    );
    assert_eq!(scene.triangle_count(), 4);
}

#[test]
fn faces_that_enclose_nothing_get_finite_attributes() {
    let lists: [&[u16]; 4] = [&[0; 4], &[0, 1, 0, 1], &[0, 2, 1, 3], &[1; 6]];
    let root = lists
        .iter()
        .fold(square("p"), |piece, &list| piece.primitive(Primitive::textured("plate", list)));
    let mesh = scene(&root, "lenient=1").models.remove(0).meshes.remove(0);
    assert_eq!(mesh.uvs[0].len(), 18);
    assert!(mesh.normals.iter().all(|normal| normal.is_finite()));
    assert!(mesh.uvs[0].iter().all(|uv| uv.is_finite()));
    assert!(mesh.warps.iter().all(|warp| warp.bend.is_finite()));
}

#[test]
fn a_scene_crosses_as_bytes_and_a_cut_one_is_an_error() {
    let root =
        square("base").primitive(Primitive::textured("plate", QUAD)).child(Piece::new("flare"));
    let scene = scene(&root, "");
    let bytes = scene.to_bytes().unwrap();
    assert_eq!(Scene::from_bytes(&bytes, &hexcavate_engine::ANIMATORS).unwrap(), scene);
    assert!(
        (0..bytes.len())
            .all(|len| Scene::from_bytes(&bytes[..len], &hexcavate_engine::ANIMATORS).is_err())
    );
}

#[test]
fn the_corpus_box_draws_five_of_its_six_faces() {
    let Some(path) = hexcavate_samples::corpus("ta/game/objects3d/box.3do") else { return };
    let scene = import(&std::fs::read(path).unwrap(), &[], "");
    assert_eq!(scene.triangle_count(), 10);
    let bounds = scene.bounds().unwrap();
    assert!(bounds.min.abs_diff_eq(Vec3::new(-16., 0., -16.), 0.01), "{bounds:?}");
    assert!(bounds.max.abs_diff_eq(Vec3::new(16., 31.5, 16.), 0.01), "{bounds:?}");
}
