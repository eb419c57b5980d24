//! Which textures and palette a model is given.

use hexcavate_document::{Notice, Severity, View as Content};
use hexcavate_samples::ta::{Frame, Piece, Primitive, Sequence, gaf, pal, pcx};
use hexcavate_scene::Options;
use pollster::block_on;

use crate::{Files, archive, mount};

/// A one-pixel frame for each of `indices`.
fn texture(name: &str, indices: impl IntoIterator<Item = u8>) -> Vec<u8> {
    gaf(&[Sequence::new(name, indices.into_iter().map(|index| Frame::raw(1, 1, [index])))])
}

/// Red is the index, and green tells the palettes apart.
fn palette(green: u8) -> [[u8; 3]; 256] {
    std::array::from_fn(|index| [index as u8, green, 0])
}

/// The red and green of each frame that a face textured "Skin" is given.
fn skin(mut files: Files<'_>, team: u8) -> (Vec<[u8; 2]>, Vec<Notice>) {
    let quad = Piece::new("p").vertices([[0., 0., 0.], [0., 0., 1.], [1., 0., 1.], [1., 0., 0.]]);
    files.push((
        "objects3d/m.3do",
        quad.primitive(Primitive::textured("Skin", [0, 1, 2, 3])).to_bytes(),
    ));
    let options = Options::from([("team".into(), team.to_string())]);
    let asset = block_on(mount(files).load("objects3d/m.3do", &options)).unwrap();
    let Content::Scene(scene) = asset.view else { panic!("not a model") };
    let frames = scene.models[0].frames.iter();
    (frames.map(|frame| [frame.rgba[0], frame.rgba[1]]).collect(), asset.notices)
}

fn indices(mut files: Files<'_>, team: u8) -> (Vec<u8>, Vec<Notice>) {
    files.push(("palettes/PALETTE.PAL", pal(&palette(0))));
    let (frames, notices) = skin(files, team);
    (frames.into_iter().map(|[red, _]| red).collect(), notices)
}

#[test]
fn the_first_definition_wins_with_logos_last() {
    let packed = |path, index| archive(&[(path, texture("SKIN", [index]))]);
    let files = [
        ("textures/z.gaf", texture("skin", [1])),
        ("b.ccx", packed("Textures/y.gaf", 2)),
        ("a.ufo", packed("textures/x.GAF", 3)),
        ("textures/logos.gaf", texture("skin", [4])),
    ];
    for first in 0..4 {
        assert_eq!(indices(files[first..].to_vec(), 0), (vec![first as u8 + 1], vec![]));
    }
}

#[test]
fn ten_frames_are_team_colours_only_in_logos() {
    assert_eq!(indices(vec![("textures/Logos.gaf", texture("skin", 20..30))], 3).0, [23]);
    assert_eq!(indices(vec![("textures/logos.gaf", texture("skin", 20..29))], 3).0.len(), 9);
    assert_eq!(indices(vec![("textures/fire.gaf", texture("skin", 20..30))], 3).0.len(), 10);
}

#[test]
fn an_empty_file_takes_its_textures_away() {
    let game = ("a.hpi", archive(&[("textures/t.gaf", texture("skin", [1]))]));
    let (frames, notices) = indices(vec![game, ("textures/T.gaf", vec![])], 0);
    assert_eq!((frames.len(), notices.len()), (0, 1));
    assert!(
        notices[0].text.starts_with("1 texture is missing") && notices[0].text.ends_with(": Skin")
    );
}

#[test]
fn a_broken_texture_file_is_named_and_passed_over() {
    let cut = texture("skin", [1])[..20].to_vec();
    let (frames, notices) =
        indices(vec![("textures/a.gaf", cut), ("textures/b.gaf", texture("skin", [2]))], 0);
    assert_eq!(frames, [2]);
    assert!(notices[0].text.starts_with("skipped m0/textures/a.gaf at 0x14"), "{notices:?}");
}

#[test]
fn a_texture_file_beside_the_model_or_at_the_top_serves() {
    for path in ["objects3d/t.gaf", "t.gaf"] {
        assert_eq!(indices(vec![(path, texture("skin", [1]))], 0).0, [1]);
    }
}

#[test]
fn the_palette_is_the_games_then_the_portraits_majority_then_grey() {
    let portrait = |path, green| (path, pcx(1, 1, &[0], &palette(green)));
    let mut files = vec![
        ("textures/t.gaf", texture("skin", [16])),
        portrait("unitpics/a.pcx", 3),
        portrait("unitpics/b.pcx", 2),
        portrait("unitpics/c.pcx", 2),
        ("palettes/palette.pal", pal(&palette(1))),
    ];
    assert_eq!(skin(files.clone(), 0), (vec![[16, 1]], vec![]));
    files.pop();
    let (frames, notices) = skin(files.clone(), 0);
    assert_eq!((frames, notices[0].level), (vec![[16, 2]], Severity::Note));
    files.truncate(1);
    let (frames, notices) = skin(files, 0);
    assert!(frames[0][0] == frames[0][1] && notices[0].text.starts_with("No palette"));
}
