//! The levels of The Wind Waker, Double Dash, Sunshine and Galaxy, and their tables.

use glam::{Vec3, vec3};
use hexcavate_document::{Purpose, View};
use hexcavate_engine::{Explorer, check_levels};
use hexcavate_protocol::Session;
use hexcavate_protocol::messages::{Span, WriteRequest};
use hexcavate_samples::levels::{self, Files, galaxy, packed, sms, ww};
use hexcavate_samples::{case, corpus, games};
use hexcavate_scene::{DrawList, FrameInput, MarkerKind, Options, Scene, Shading};
use hexcavate_vfs::disk;
use hexcavate_viewer::{Command, Event, Viewer};
use pollster::block_on;
use serde_json::{Value, json};

use crate::editing::revised;
use crate::stage_files::check_all;
use crate::{info_of, mount, open, options, target};

const STAGE: &str = "ww/files/res/Stage/Yard";
const COURSE: &str = "mkdd/files/Course/Luigi.arc";
const EPISODE: &str = "sms/files/data/scene/dolpic0.szs";
const GALAXY: &str = "galaxy/DATA/files/StageData/YardGalaxy";
/// Where each has its post.
const POST: Vec3 = vec3(400., 0., 800.);

fn mounted(files: Files) -> Explorer {
    mount(packed(files).iter().map(|it| (&*it.0, it.1.clone())).collect())
}

/// With its notices.
fn load(explorer: &Explorer, path: &str, query: &str) -> (Scene, Vec<String>) {
    let document = block_on(explorer.load(path, &options(query))).unwrap();
    let View::Scene(scene) = document.view else { panic!("{path}") };
    (*scene, document.notices.into_iter().map(|it| it.text).collect())
}

/// Where the models stand whose files' names have this in them.
fn places(scene: &Scene, name: &str) -> Vec<Vec3> {
    let own = scene.instances.iter();
    let own = own.filter(|it| scene.models[it.model as usize].origin.path.contains(name));
    own.map(|it| it.world_from_model.w_axis.truncate().round()).collect()
}

fn posts(scene: &Scene) -> Vec<Vec3> {
    ["/post.bmd", "/mariotree1.bmd", "/adnno.bmd"].iter().flat_map(|it| places(scene, it)).collect()
}

#[test]
fn each_level_has_its_ground_its_sky_its_objects_and_what_is_unseen() {
    let explorer = mounted(levels::all());
    for (path, query, surfaces, unseen) in [
        (STAGE, "rooms=1", "Floor", "Route Start"),
        (COURSE, "", "Floor Boost", "Object Route Trigger Camera Start"),
        (EPISODE, "", "Floor Water", "Object Route Exit Start"),
        (GALAXY, "", "Floor Ice", "Route Trigger Start"),
    ] {
        let (scene, notices) = load(&explorer, path, query);
        assert_eq!((posts(&scene), notices), (vec![POST], vec![]), "{path}");
        // The yard has 2 triangles, and the sky and the post have 8 each.
        assert_eq!(scene.triangle_count(), 18, "{path}");
        assert_eq!(scene.models.iter().filter(|it| it.list == DrawList::Backdrop).count(), 1);
        let level = scene.level().unwrap();
        let kinds = MarkerKind::ALL.into_iter();
        let kinds = kinds.filter(|&kind| level.markers.iter().any(|it| it.kind == kind));
        assert_eq!(Vec::from_iter(kinds.map(MarkerKind::name)).join(" "), unseen, "{path}");
        let [eye, aim] = level.start.unwrap();
        assert!(eye.y > 0. && eye.z <= 0. && aim.z > eye.z, "{path} opens at {eye}");

        let (solid, _) = load(&explorer, path, &format!("{query}&collision=1"));
        let overlay = solid.models.iter().find(|it| !it.origin.path.ends_with(".bmd")).unwrap();
        let names = Vec::from_iter(overlay.materials.iter().map(|it| &*it.name));
        assert!(surfaces.split(' ').all(|it| names.contains(&it)), "{path}: {names:?}");

        let cx = explorer.context(path, &options(query), Purpose::Export);
        assert!(block_on(explorer.export(cx)).unwrap().bytes.starts_with(b"glTF"), "{path}");
    }
}

#[test]
fn every_byte_of_their_tables_is_explained() {
    let all = check_all(&mounted(levels::all()), "");
    let bad = all.iter().filter(|it| !it.ok || it.format == "unknown" || it.unclaimed > 0);
    assert_eq!(Vec::from_iter(bad.map(|it| &it.path)), [""; 0]);
    for format in ["bol", "bco", "col", "ral", "sms-scene", "bcsv", "dzs", "dzr"] {
        assert!(all.iter().any(|it| it.format == format), "{format}");
    }
}

#[test]
fn a_games_folder_opens_on_its_levels_by_name() {
    let games = [ww::game(), levels::mkdd::game(), sms::game(), galaxy::game()];
    for (files, name) in
        games.into_iter().zip(["Yard", "Luigi Circuit", "Delfino Plaza", "YardGalaxy"])
    {
        let page = open(&Session::new(mounted(files)), "");
        let view = serde_json::to_value(&page.view).unwrap().to_string();
        assert!(view.contains("\"cards\"") && view.contains(name), "{view}");
    }
}

#[test]
fn a_damaged_or_missing_part_costs_only_itself() {
    for (path, part, triangles) in [
        (COURSE, "luigi_course.bco", 18),
        (COURSE, "luigi_course.bol", 10),
        (COURSE, "luigi_course.bmd", 16),
        (COURSE, "mariotree1.bmd", 10),
        (EPISODE, "map.col", 18),
        (EPISODE, "map.bmd", 16),
        (GALAXY, "scenariodata.bcsv", 10),
        (GALAXY, "yardplanet.bmd", 16),
        (GALAXY, "PostZone.arc", 10),
        (STAGE, "Room1.arc/bmd/model.bmd", 16),
        (STAGE, "room.dzr", 10),
        (STAGE, "Adnno.arc", 10),
    ] {
        let (own, others): (Files, Files) =
            levels::all().into_iter().partition(|it| it.0.contains(part));
        let cut = own.into_iter().map(|(path, bytes)| (path, bytes[..20].to_vec()));
        for (how, files) in [("cut", others.iter().cloned().chain(cut).collect()), ("gone", others)]
        {
            let (scene, notices) = load(&mounted(files), path, "rooms=1");
            assert_eq!(scene.triangle_count(), triangles, "{part} {how}");
            assert!(!notices.is_empty(), "{part} is {how} in silence");
        }
    }
}

#[test]
fn a_scenario_chooses_the_layers_of_each_zone() {
    let (scene, _) = load(&mounted(levels::all()), GALAXY, "scenario=2");
    // A quarter turn takes (-800, 0, z) to (z, 0, 800), and the zone is 1,000 along x.
    assert_eq!(posts(&scene), [vec3(800., 0., 800.), vec3(1200., 0., 800.)]);
}

#[test]
fn a_zone_that_places_itself_ends_with_a_warning() {
    let mut files = levels::all();
    let own = galaxy::bcsv(&[galaxy::placed("PostZone", Vec3::X, 0.)]);
    files.push((
        "galaxy/DATA/files/StageData/PostZone.arc/jmp/placement/common/stageobjinfo".into(),
        own,
    ));
    assert!(load(&mounted(files), GALAXY, "").1.concat().contains("limit of 256"));
}

#[test]
fn a_stage_follows_the_hour_the_weather_and_the_layer() {
    let explorer = mounted(levels::all());
    // 9:00 is half way from the second palette's 30 to the third's 60.
    for (query, red) in [("", 60), ("hour=9", 45), ("hour=2", 150), ("weather=1", 180)] {
        let (mut scene, _) = load(&explorer, STAGE, query);
        scene.apply_rules(FrameInput::at(0.));
        let yard = scene.models.iter().find(|it| it.origin.path.ends_with("model.bmd")).unwrap();
        let Shading::Gx(state) = &yard.materials[0].shading else { panic!() };
        assert_eq!(state.konsts[0][..3], [red, 200, 60], "{query}");
    }
    let (night, _) = load(&explorer, STAGE, "rooms=1&story=1");
    assert_eq!(posts(&night), [vec3(200., 0., 800.), vec3(-200., 0., 800.)]);
}

#[test]
fn the_nearest_room_comes_first() {
    let explorer = mounted(levels::all());
    for (query, order) in [("", [0., 1., 2.]), ("cam=190000,0,0,0,10,900", [2., 1., 0.])] {
        let (scene, _) = load(&explorer, STAGE, query);
        assert_eq!(places(&scene, "model.bmd"), order.map(|it| Vec3::X * it * ww::SQUARE));
    }
}

#[test]
fn a_dragged_post_stands_where_it_was_left() {
    for path in [STAGE, COURSE, EPISODE, GALAXY] {
        let mut viewer = Viewer::default();
        viewer.apply(Command::Resize { width: 400., height: 400., scale: 1. });
        let (scene, _) = load(&mounted(levels::all()), path, "rooms=1");
        viewer.show(scene, &Options::new(), Some("400,200,800,0,30,1500"));
        viewer.prepare_picking();
        viewer.apply(Command::SelectAt { x: 202., y: 202. });
        viewer.apply(Command::Grab { x: 202., y: 202. });
        viewer.apply(Command::Orbit { dx: 50., dy: 20. });
        let left = posts(viewer.scene());
        let Some(Event::Dragged { record, by }) =
            viewer.apply(Command::Release { cancelled: false })
        else {
            panic!("{path}")
        };
        let span = Span { start: record.span.start.into(), len: record.span.len.into() };
        let request = WriteRequest::Move { path: record.path.clone(), span, by };
        let mut files = levels::all();
        files.iter_mut().find(|it| it.0 == record.path).unwrap().1 =
            revised(&Session::new(mounted(levels::all())), &record.path, request).unwrap();
        assert!(left[0].distance(POST) > 100., "{path}");
        assert_eq!(posts(&load(&mounted(files), path, "rooms=1").0), left, "{path}");
    }
}

/// The file after `text` is typed into the field that holds `span`.
fn typed(
    name: &str,
    bytes: Vec<u8>,
    [start, len]: [u64; 2],
    text: &str,
) -> Result<Vec<u8>, String> {
    let session = Session::new(mount(vec![(name, bytes)]));
    let span = Span { start, len };
    revised(
        &session,
        name,
        WriteRequest::Encode { file: target(name, "decoded"), span, text: text.into() },
    )
}

#[test]
fn a_name_of_any_length_gives_the_file_that_would_have_been_written_with_it() {
    let tree = |name| {
        sms::group(
            "all",
            &[sms::placed("Coin", name, POST, 0., &["coin"]), sms::group("next", &[])],
        )
    };
    let start = tree("old").windows(3).position(|it| it == b"old").unwrap();
    let span = [start as u64, 3];
    assert_eq!(typed("scene.bin", tree("old"), span, "新しい名前"), Ok(tree("新しい名前")));

    // Both rows have the one string, and ten columns put the second row's name at 16 + 120 + 40.
    let table =
        |name| galaxy::bcsv(&[galaxy::placed("Coin", POST, 0.), galaxy::placed(name, POST, 0.)]);
    let long = "AnObjectWhoseNameIsLongerThanThePadding";
    assert_eq!(typed("a.bcsv", table("Coin"), [176, 4], long), Ok(table(long)));
}

#[test]
fn a_masked_cell_leaves_its_neighbours_alone() {
    use galaxy::Cell::Bits;
    let table = |id| galaxy::bcsv(&[vec![("camera_id".into(), Bits(id, 0xff0))]]);
    let with_neighbours = |mut bytes: Vec<u8>| {
        (bytes[28], bytes[31]) = (0x55, bytes[31] | 0xa);
        bytes
    };
    let typed = |text| typed("a.pa", with_neighbours(table(9)), [28, 4], text);
    assert_eq!(typed("200"), Ok(with_neighbours(table(200))));
    assert!(typed("256").is_err());
}

#[test]
fn a_folders_models_are_shown_together() {
    let post = levels::post();
    let explorer = mount(vec![
        ("in/a.bmd", post.clone()),
        ("in/b/c.bmd", post.clone()),
        ("in/d.bmd", post[..99].into()),
    ]);
    let (scene, notices) = load(&explorer, "in", "together=placed");
    assert_eq!((places(&scene, ".bmd"), notices.len()), (vec![Vec3::ZERO; 2], 1));
    // Each is 200 wide, and a fifth of that parts them.
    let row = places(&load(&explorer, "in", "together=row").0, ".bmd");
    assert_eq!(row[1] - row[0], Vec3::X * 240.);
    let (scene, _) = load(&explorer, "in", "together=placed&without=0");
    assert_eq!([places(&scene, "a.bmd").len(), places(&scene, "c.bmd").len()], [0, 1]);
}

#[test]
fn the_case_of_exits_is_read_with_the_wind_wakers_sizes() {
    let Some(path) = case("gamecube/ww-exits.dzr") else { return };
    let explorer = mount(vec![("ww-exits.dzr", std::fs::read(path).unwrap())]);
    assert_eq!(
        info_of(&explorer, "ww-exits.dzr").unwrap()["exits"],
        json!(["Hut", "Cellar", "Tower2"])
    );
}

#[test]
fn real_tables_have_the_expected_values() {
    let (Some(root), Some(table)) = (games(""), corpus("../real/expected-levels.tsv")) else {
        return;
    };
    let explorer = block_on(Explorer::mount(vec![disk::mount(&root).unwrap()])).unwrap();
    let mut rows = 0;
    for row in std::fs::read_to_string(table).unwrap().lines().skip(1) {
        let [path, format, expected] = row.split('\t').collect::<Vec<_>>()[..] else { panic!() };
        let info = info_of(&explorer, path).unwrap();
        assert_eq!(info["format"], format, "{path}");
        for (key, value) in serde_json::from_str::<Value>(expected).unwrap().as_object().unwrap() {
            let corners = |it: &Value| serde_json::from_value::<[Vec3; 2]>(it.clone()).unwrap();
            let is_near =
                || (0..2).all(|at| corners(value)[at].abs_diff_eq(corners(&info[key])[at], 0.1));
            assert!(
                info[key] == *value || key == "bounds" && is_near(),
                "{path}: {key} is {}",
                info[key]
            );
        }
        rows += 1;
    }
    assert!(rows > 250);
}

#[test]
fn every_real_level_assembles() {
    for (game, wanted) in [("double-dash", 12), ("sunshine", 9), ("galaxy", 3), ("wind-waker", 25)]
    {
        let Some(root) = games(game) else { return };
        let explorer = block_on(Explorer::mount(vec![disk::mount(&root).unwrap()])).unwrap();
        let mut levels = Vec::new();
        let report = |checked: hexcavate_engine::Checked| {
            levels.push((checked.ok && checked.stage.is_some(), checked.path));
            true
        };
        block_on(check_levels(&explorer, "", report));
        assert!(levels.len() == wanted && levels.iter().all(|it| it.0), "{levels:?}");
    }
}
