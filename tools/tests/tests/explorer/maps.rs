//! Maps: what is drawn, and the way between ground and bytes.

use glam::{Vec2, Vec3};
use hexcavate_document::View as Content;
use hexcavate_engine::Explorer;
use hexcavate_protocol::Session;
use hexcavate_render::{Snapshot, snapshot};
use hexcavate_samples::ta::{Map, SAMPLE_MAP, kingdoms_map, pal, sample_game};
use hexcavate_scene::{ByteRange, Options, Scene};
use hexcavate_viewer::{Camera, Command, Viewer};
use pollster::block_on;

use crate::{ask, mount, open};

const BACKGROUND: [u8; 3] = [255, 0, 255];

/// Tile (x, y) has index 8y + x, and so this colour.
fn colour(x: u8, y: u8) -> [u8; 3] {
    [30 * x + 20, 30 * y + 20, 90]
}

/// 256 pixels a side, in tiles of one colour each.
fn chequered(height: impl Fn(usize, usize) -> u8) -> Map {
    Map::new([16, 16], height, |x, y| (8 * (y / 32) + x / 32) as u8)
}

fn with_palette(name: &str, bytes: Vec<u8>) -> Explorer {
    let palette = std::array::from_fn(|index| colour(index as u8 % 8, index as u8 / 8 % 8));
    mount(vec![(name, bytes), ("palettes/palette.pal", pal(&palette))])
}

fn mount_owned(files: &[(String, Vec<u8>)]) -> Explorer {
    mount(files.iter().map(|(path, bytes)| (path.as_str(), bytes.clone())).collect())
}

fn load(explorer: &Explorer, path: &str) -> (Scene, Vec<String>) {
    let asset = block_on(explorer.load(path, &Options::new())).unwrap();
    let Content::Scene(scene) = asset.view else { panic!("no model") };
    (*scene, asset.notices.into_iter().map(|notice| notice.text).collect())
}

/// Through a long lens, so that each of 256×256 pixels covers one unit around `target`.
fn draw(scene: Scene, target: [f32; 3], back: Vec3) -> impl Fn(usize, usize) -> [u8; 3] {
    let request = Snapshot {
        size: [256; 2],
        eye: Some((Vec3::from(target) + 25_600. * back).into()),
        target: Some(target),
        fov: Some(2. * (128f32 / 25_600.).atan().to_degrees()),
        background: Some(BACKGROUND),
        samples: Some(1),
        ..Snapshot::default()
    };
    let pixels = snapshot(scene, &request).unwrap();
    move |x, y| std::array::from_fn(|part| pixels[4 * (256 * y + x) + part])
}

/// North is up, and pixel (x, y) shows the ground at (x, z = y).
fn from_above(scene: Scene, [x, z]: [f32; 2]) -> impl Fn(usize, usize) -> [u8; 3] {
    draw(scene, [x, 0., z], Vec3::Y)
}

#[track_caller]
fn assert_near(found: [u8; 3], expected: [u8; 3], slack: u8) {
    let is_near = found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= slack);
    assert!(is_near, "{found:?} is not {expected:?}");
}

#[test]
fn tiles_are_draped_with_the_oblique_shift_and_not_mirrored() {
    // The west is at height 0, and the east at 128.
    let map = chequered(|x, _| if x < 8 { 0 } else { 128 });
    for (name, bytes) in [("m.tnt", map.tnt()), ("m.sct", map.sct(3))] {
        let pixel = from_above(load(&with_palette(name, bytes), name).0, [128.; 2]);
        for row in 2..8 {
            let z = 32 * usize::from(row) + 16;
            assert_near(pixel(48, z), colour(1, row), 1);
            // High ground shows the picture from 128 / 2 pixels, or two tiles, further north.
            assert_near(pixel(208, z), colour(6, row - 2), 1);
        }
    }
}

#[test]
fn the_skyline_from_the_south_is_the_heights() {
    let map = chequered(|x, _| 20 + 12 * x as u8);
    let (scene, _) = load(&with_palette("m.tnt", map.tnt()), "m.tnt");
    let pixel = draw(scene, [128.; 3], Vec3::Z);
    for cell in [1, 5, 9, 14] {
        let filled = (0..256).filter(|&y| pixel(16 * cell, y) != BACKGROUND).count();
        assert!(filled.abs_diff(20 + 12 * cell) <= 1, "{filled} high at cell {cell}");
    }
}

#[test]
fn the_sea_tints_only_what_is_below_it() {
    let map = Map { sea_level: 64, ..chequered(|x, _| if x < 8 { 0 } else { 64 }) };
    let explorer = with_palette("m.tnt", map.tnt());
    let pixel = from_above(load(&explorer, "m.tnt").0, [128.; 2]);
    // Water of (40, 120, 190) covers 84 / 255 of the tile's (50, 110, 90).
    assert_near(pixel(48, 112), [47, 113, 123], 2);
    assert_near(pixel(208, 112), colour(6, 2), 1);
    let dry = block_on(explorer.load("m.tnt", &[("sea".into(), "0".into())].into())).unwrap();
    let Content::Scene(dry) = dry.view else { panic!("no model") };
    assert_near(from_above(*dry, [128.; 2])(48, 112), colour(1, 3), 1);
}

#[test]
fn a_click_gives_the_cell_and_its_bytes_give_its_triangles() {
    let (scene, _) = load(&with_palette("m.tnt", chequered(|_, _| 64).tnt()), "m.tnt");
    let mut viewer = Viewer::default();
    viewer.apply(Command::Resize { width: 100., height: 100., scale: 1. });
    viewer.show(scene, &Options::new(), None);
    // Inside cell (5, 9).
    let target = Vec3::new(84., 64., 155.);
    viewer.place_camera(Camera { target, yaw: 0., pitch: 60., distance: 300. });
    let hit = viewer.pick(Vec2::splat(50.)).unwrap();
    // The cells follow a header of 64 bytes and 64 tile numbers.
    let cell = ByteRange::new(64 + 128 + 4 * (9 * 16 + 5), 4);
    // It shows pixel (88, 152 - 64 / 2), which is in tile (2, 3).
    assert_eq!((hit.span, hit.related), (cell, vec![ByteRange::new(64 + 2 * (3 * 8 + 2), 2)]));

    viewer.select(Some(ByteRange::new(cell.start, 1)));
    let corners: Vec<_> = viewer.overlays()[1].fills.iter().map(|it| it.point.position).collect();
    assert_eq!(corners.len(), 6);
    assert!(corners.iter().all(|it| [80., 96.].contains(&it.x) && [144., 160.].contains(&it.z)));
}

#[test]
fn a_large_map_is_scaled_down_in_pieces_that_any_device_takes() {
    // 400 × 16 pixels squared is 40,960,000, just over the budget. Every grid is all zeroes.
    let (cells, tiles) = (64 + 2 * 200 * 200, 64 + 2 * 200 * 200 + 4 * 400 * 400);
    let mut bytes = [0x2000, 400, 400, 64, cells, tiles, 1].map(u32::to_le_bytes).concat();
    bytes.resize(tiles as usize + 1024, 0);
    let (scene, notices) = load(&with_palette("m.tnt", bytes), "m.tnt");
    assert!(notices.iter().any(|it| it.contains("6400×6400") && it.contains("1/2")), "{notices:?}");
    assert_eq!(scene.models[0].frames.len(), 16);

    let steep = Map::new([240, 240], |_, z| if z % 112 == 0 { 255 } else { 0 }, |_, _| 0);
    let (scene, _) = load(&with_palette("m.tnt", steep.tnt()), "m.tnt");
    let longest = scene.models[0].frames.iter().map(|it| it.width.max(it.height)).max().unwrap();
    assert!((112 * 16..=2048).contains(&longest), "{longest}");
}

#[test]
fn kingdoms_ground_comes_from_its_jpeg_or_else_from_its_heights() {
    let view = |files: &[_]| {
        let (scene, notices) = load(&mount_owned(files), SAMPLE_MAP);
        (from_above(scene, [400., 700.]), notices)
    };
    let mut files = kingdoms_map();
    let ((kingdoms, notices), (original, _)) = (view(&files), view(&sample_game()));
    // The wreck is defined with the units.
    assert_eq!(notices, ["These features were not found, and are marked by pins: trowel_dead."]);
    let gap = |other: &dyn Fn(usize, usize) -> [u8; 3]| {
        let pairs = (0..256 * 256).map(|n| (original(n % 256, n / 256), other(n % 256, n / 256)));
        pairs.map(|(a, b)| u32::from(a[1].abs_diff(b[1]))).sum::<u32>() / (256 * 256)
    };
    assert!(gap(&kingdoms) <= 4, "{}", gap(&kingdoms));

    files.retain(|file| !file.0.starts_with("terrain/"));
    let (plain, notices) = view(&files);
    assert!(notices[0].ends_with("missing from terrain/: 5ce22100.jpg."), "{notices:?}");
    assert!(gap(&plain) > 8, "{}", gap(&plain));
}

#[test]
fn start_positions_count_pixels_or_in_kingdoms_cells() {
    for files in [sample_game(), kingdoms_map()] {
        let info = crate::info_of(&mount_owned(&files), SAMPLE_MAP).unwrap();
        assert_eq!(
            info["starts"],
            serde_json::json!([[19. * 16., 36. * 16.], [44. * 16., 38. * 16.]])
        );
    }
}

#[test]
fn a_feature_stands_in_the_middle_of_its_footprint() {
    let mut map = chequered(|x, _| 10 * x as u8);
    (map.feature_names, map.features) = (vec!["PINE".into()], vec![([3, 5], 0)]);
    let mut files = sample_game();
    files.retain(|file| !file.0.starts_with("features/"));
    let pine = "[pine]{filename=skerry;seqname=Pine;footprintx=2;footprintz=4;}";
    files.extend([("maps/m.tnt".into(), map.tnt()), ("features/a/b.tdf".into(), pine.into())]);
    let ota = "[GlobalHeader]{[Schema 0]{[features]{[a]{Featurename=pine;XPos=8;ZPos=1;}\
               [outside]{Featurename=pine;XPos=16;ZPos=1;}}}}";
    files.push(("maps/m.ota".into(), ota.into()));
    let (scene, _) = load(&mount_owned(&files), "maps/m.tnt");
    // The ground has one matrix, and each sprite two. The OTA's has its middle at cell (9, 3).
    assert_eq!(scene.pose().len(), 5);
    assert_eq!(scene.pose()[3].w_axis.truncate(), Vec3::new(144., 90., 48.));
    // The middle is cell (4, 7), whose height is 40.
    assert_eq!(scene.pose()[1].w_axis.truncate(), Vec3::new(64., 40., 112.));
    assert_eq!(scene.models[0].frames.last().map(|it| (it.width, it.height)), Some((28, 46)));
}

#[test]
fn the_page_gets_the_name_and_minimap_and_the_ota_leads_back() {
    let session = Session::new(mount_owned(&sample_game()));
    let map = open(&session, SAMPLE_MAP);
    assert_eq!(map.notices, []);
    assert_eq!((&*map.facts[0].value, &*map.facts[1].label), ("Skerry", "Description"));
    let (path, options) = (SAMPLE_MAP.into(), Options::new());
    let blocks = ask!(session, Details { path, options, section: "Minimap".into(), item: 0 });
    assert_eq!(blocks[0].pictures[0].bitmap.width, 252);
    let ota = open(&session, map.facts[0].path.as_ref().unwrap());
    assert!(ota.facts.iter().any(|it| it.path.as_deref() == Some(SAMPLE_MAP)));
}

#[test]
fn damaged_maps_load_or_fail_by_name() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut map = Map::new([6, 4], |x, z| (40 * x + z) as u8, |x, _| x as u8);
    (map.feature_names, map.features) = (vec!["rock".into()], vec![([5, 3], 0)]);
    for whole in [map.tnt(), map.kingdoms_tnt(1)] {
        for _ in 0..150 {
            let mut bytes = whole.clone();
            bytes[4 * rng.usize(1..24)] = rng.u8(..) >> rng.u8(..8);
            if let Err(error) =
                block_on(with_palette("m.tnt", bytes).load("m.tnt", &Options::new()))
            {
                assert!(error.file() == Some("m0/m.tnt") && error.offset().is_some(), "{error}");
            }
        }
    }
}

#[test]
fn an_otas_feature_takes_its_cell_and_leads_to_its_section() {
    let placed = |name, x| format!("[f]{{Featurename={name};XPos={x};ZPos=4;}}");
    let (first, last) = (placed("Gone", 4), placed("Tall", 4));
    let ota = format!("[GlobalHeader]{{[Schema 0]{{[features]{{{first}{last}}}}}}}");
    let mut map = chequered(|_, _| 0);
    (map.feature_names, map.features) = (vec!["Crate".into()], vec![([4, 4], 0), ([10, 4], 0)]);
    let explorer = mount(vec![("m.ota", ota.clone().into()), ("m.tnt", map.tnt())]);
    let info = crate::info_of(&explorer, "m.tnt").unwrap();
    assert_eq!(info["features"], 2);
    let (scene, notices) = load(&explorer, "m.tnt");
    assert!(notices.iter().any(|it| it.contains("take the place of 2")), "{notices:?}");

    let mut viewer = Viewer::default();
    viewer.apply(Command::Resize { width: 100., height: 100., scale: 1. });
    viewer.show(scene, &Options::new(), None);
    // Just above the middle of the cell, where its pin stands.
    let mut pick = |x| {
        let target = Vec3::new(x, 12., 72.);
        viewer.place_camera(Camera { target, yaw: 0., pitch: 0., distance: 100. });
        viewer.pick(Vec2::splat(50.)).unwrap()
    };
    let record = pick(72.).record.unwrap();
    let section = ByteRange::new(ota.find(&last).unwrap() as u32, last.len() as u32);
    assert_eq!((&*record.path, record.span), ("m.ota", section));
    // The cells follow a header of 64 bytes and 64 tile numbers.
    let own = pick(168.);
    assert_eq!((own.record, own.span), (None, ByteRange::new(64 + 128 + 4 * (4 * 16 + 10), 4)));
}
