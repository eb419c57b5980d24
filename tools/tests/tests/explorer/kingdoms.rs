//! What sets Kingdoms apart: side palettes, triangles, index 5, team textures, TAF and map packs.

use hexcavate_document::Document as Asset;
use hexcavate_document::View as Content;
use hexcavate_engine::Explorer;
use hexcavate_render::{Snapshot, snapshot};
use hexcavate_samples::ta::{
    Frame, Hpi2, KEY, Method, Piece, Primitive, Sequence, gaf, pal, pcx, sample_kingdoms, taf,
};
use hexcavate_scene::Options;
use pollster::block_on;

use crate::cds::text;
use crate::{Files, archive, mount};

const BACKGROUND: [u8; 3] = [0, 0, 90];
const SIDES: &str = "[SIDE0]{name=Aramon; nameprefix=ARA; palette=ara_textures.pal;}\n\
    [SIDE1]{name=Taros; nameprefix=TAR; palette=Dark.pal;}";

/// Red is the index, and green tells the palettes apart.
fn palette(green: u8) -> [[u8; 3]; 256] {
    std::array::from_fn(|index| [index as u8, green, 0])
}

fn packed(date: u32, files: &Files<'_>) -> Vec<u8> {
    let add = |hpi: Hpi2, (path, data): &(&str, _)| hpi.file(path, data, Method::Zlib);
    files.iter().fold(Hpi2::new().date(date), add).to_bytes()
}

/// The upper right half of a square of 8 that faces the camera.
fn triangle() -> Vec<u8> {
    let piece = Piece::new("p").vertices([[-4., 4., 0.], [4., 4., 0.], [4., -4., 0.]]);
    piece.primitive(Primitive::textured("skin", [0, 1, 2])).to_bytes()
}

fn game() -> Files<'static> {
    vec![
        ("gamedata/sidedata.tdf", SIDES.into()),
        ("palettes/ara_textures.pcx", pcx(1, 1, &[0], &palette(50))),
        // Some of the game's .pal files are PCX.
        ("palettes/dark.pal", pcx(1, 1, &[0], &palette(100))),
        ("palettes/palette.pal", pal(&palette(200))),
        ("textures/t.gaf", gaf(&[Sequence::new("skin", [Frame::raw(2, 2, [KEY, 5, 30, 40])])])),
        ("units/aradefector.fbi", "[UNITINFO]{Side=TAR;}".into()),
        ("objects3d/aradefector.3do", triangle()),
        ("objects3d/arawreck.3do", triangle()),
        ("objects3d/rock.3do", triangle()),
    ]
}

fn load(explorer: &Explorer, path: &str) -> Asset {
    block_on(explorer.load(path, &Options::from([("team".into(), "3".into())]))).unwrap()
}

/// From 8 away with a 90 degree lens the square covers pixels 16 to 47. Gives a pixel of the
/// triangle in each of three texels, and one in the half of the square that it leaves.
fn drawn(asset: Asset) -> [[u8; 3]; 4] {
    let Content::Scene(scene) = asset.view else { panic!("not a model") };
    let request = Snapshot {
        size: [64, 64],
        eye: Some([0., 0., 8.]),
        target: Some([0.; 3]),
        fov: Some(90.),
        background: Some(BACKGROUND),
        samples: Some(1),
        ..Snapshot::default()
    };
    let pixels = snapshot(*scene, &request).unwrap();
    [(26, 19), (42, 22), (45, 38), (22, 42)]
        .map(|(x, y)| *pixels[(y * 64 + x) * 4..].first_chunk().unwrap())
}

fn first_pixel(asset: Asset) -> [u8; 4] {
    let rgba = match asset.view {
        Content::Scene(scene) => scene.models[0].frames[0].rgba.to_vec(),
        Content::Pictures(gallery) => (gallery.decode)(0).unwrap().remove(0).bitmap.rgba,
        _ => panic!("it has no pixels"),
    };
    *rgba.first_chunk().unwrap()
}

#[test]
fn a_triangle_is_drawn_in_its_sides_palette_with_index_5_left_out() {
    let asset = load(&mount(vec![("data.hpi", packed(1, &game()))]), "objects3d/aradefector.3do");
    assert_eq!(asset.notices, []);
    assert_eq!(drawn(asset), [[KEY, 100, 0], BACKGROUND, [40, 100, 0], BACKGROUND]);

    let older_game = mount(vec![("data.hpi", archive(&game()[3..]))]);
    let asset = load(&older_game, "objects3d/aradefector.3do");
    assert!(asset.notices[0].text.contains("not a quad"), "{:?}", asset.notices);
    assert_eq!(drawn(asset), [BACKGROUND; 4]);
}

#[test]
fn without_a_unit_the_files_name_tells_the_side() {
    // Loose files, with and without sidedata.tdf.
    for files in [game(), game()[1..].to_vec()] {
        let explorer = mount(files);
        let wreck = load(&explorer, "objects3d/arawreck.3do");
        assert_eq!(wreck.notices, []);
        assert_eq!(first_pixel(wreck), [KEY, 50, 0, 255]);
        let rock = load(&explorer, "objects3d/rock.3do");
        assert!(rock.notices[0].text.contains("side is not known"), "{:?}", rock.notices);
    }
}

#[test]
fn ten_frames_are_team_colours_in_any_file() {
    let mut files = game();
    files[4].1 = gaf(&[Sequence::new("skin", (20..30).map(|index| Frame::raw(1, 1, [index])))]);
    assert_eq!(first_pixel(load(&mount(files), "objects3d/arawreck.3do")), [23, 50, 0, 255]);
}

#[test]
fn each_kind_of_gaf_has_its_palette_and_a_taf_needs_none() {
    let sprite = || gaf(&[Sequence::new("s", [Frame::raw(1, 1, [5])])]);
    let mut files = game();
    files.extend(
        ["textures/tarwall.gaf", "anims/menu.gaf", "anims/zontree.gaf"].map(|it| (it, sprite())),
    );
    files.push(("anims/Menu.pcx", pcx(1, 1, &[0], &palette(7))));
    files.push(("palettes/zhon_features.pcx", pcx(1, 1, &[0], &palette(8))));
    files.push(("anims/glow_4444.taf", taf("glow", [1, 1], &[vec![0x812f]])));
    let explorer = mount(files);
    for (path, pixel) in [
        ("textures/tarwall.gaf", [5, 100, 0, 0]),
        ("anims/menu.gaf", [5, 7, 0, 255]),
        ("anims/zontree.gaf", [5, 8, 0, 255]),
        ("anims/glow_4444.taf", [0x11, 0x22, 0xff, 0x88]),
    ] {
        let asset = load(&explorer, path);
        assert_eq!(asset.notices, [], "{path}");
        assert_eq!(first_pixel(asset), pixel, "{path}");
    }
}

#[test]
fn a_map_pack_wins_over_a_map_of_its_name_however_new() {
    let stock = vec![("maps/vale.ota", "stock".into()), ("maps/moor.ota", "moor".into())];
    let pack = packed(1, &vec![("kmap/Vale.ota", "pack".into())]);
    let explorer = mount(vec![("maps.hpi", packed(9, &stock)), ("Maps/vale.kmp", pack)]);
    assert_eq!(text(&explorer, "maps/vale.ota"), "pack");
    assert_eq!(text(&explorer, "maps/vale.kmp/kmap/vale.ota"), "pack");
    assert_eq!(text(&explorer, "maps/moor.ota"), "moor");
    assert_eq!(text(&explorer, "maps.hpi/maps/vale.ota"), "stock");
}

#[test]
fn the_sample_loads_without_a_notice() {
    let files = sample_kingdoms();
    let explorer =
        mount(files.iter().map(|(path, bytes)| (path.as_str(), bytes.clone())).collect());
    for path in [
        "objects3d/quatent.3do",
        "objects3d/mattock.3do",
        "anims/ward_4444.taf",
        "anims/buildpic/surtent.jpg",
        "maps/skerry.ota",
    ] {
        assert_eq!(load(&explorer, path).notices, [], "{path}");
    }
}
