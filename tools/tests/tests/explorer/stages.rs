//! Twilight Princess's stages: finding them, assembling them, and forgiving them.

use glam::{Vec3, vec3};
use hexcavate_core::Format;
use hexcavate_core::tp::{ActorKind, Chunks};
use hexcavate_document::View as Content;
use hexcavate_engine::Explorer;
use hexcavate_protocol::Session;
use hexcavate_protocol::messages::View;
use hexcavate_samples::corpus;
use hexcavate_samples::gc::{rarc, yaz0};
use hexcavate_samples::j3d::{Keys, Timing, small_model};
use hexcavate_samples::ta::damaged;
use hexcavate_samples::tp::{self, Actor, Exit, Room, Stage, object};
use hexcavate_scene::{FrameInput, Options, Scene};
use hexcavate_tp::{Atmosphere, Presets};
use hexcavate_vfs::disk;
use pollster::block_on;

use crate::{mount, open};

type Files = Vec<(String, Vec<u8>)>;

fn model(path: &str) -> (String, Vec<u8>) {
    (path.into(), small_model().to_bytes())
}

/// An animation that leaves [`small_model`] as it is.
fn still() -> Vec<u8> {
    let joints = small_model().joints.into_iter().map(|it| Keys::still(it.translation.into()));
    Timing::repeating(1).bck(&joints.collect::<Vec<_>>())
}

/// Room 0 has a shared texture and an actor of every kind. Room 4 is turned and moved.
fn field() -> Stage {
    let mut ground = small_model();
    let shared = ground.textures[0].to_bti();
    ground.textures[0] = ground.textures[0].clone().shared();
    let mut first =
        Room { files: vec![("BMDE/Model.bmd".into(), ground.to_bytes())], ..Room::default() };
    let at = |x| vec3(x, 0., 0.);
    first.chunks.add("PLYR", Actor::new("Link", at(1.), 90.));
    first.chunks.add("ACTR", Actor { parameters: 0xffff_001a, ..Actor::new("mvbg_a", at(2.), 0.) });
    first.chunks.add("ACTR", Actor::new("Pleaf", at(3.), 0.));
    first.chunks.add("ACTR", Actor::new("Pleaf", at(4.), 0.));
    first.chunks.add("ACTR", Actor::new("TagEv", at(5.), 0.));
    first.chunks.add("ACTe", Actor::new("Cow", at(6.), 0.));
    first.chunks.add("TRES", Actor { parameters: 1 << 20, ..Actor::new("tboxA1", at(7.), 0.) });
    first.chunks.add(
        "Door",
        Actor { parameters: 3 << 5, scale: Some([10; 3]), ..Actor::new("door", at(8.), 0.) },
    );
    first.chunks.add("SCLS", Exit { stage: "R_SP01", start: 2, room: 4 });
    let second = Room {
        number: 4,
        offset: [4000., -2000.],
        turn: 0x4000,
        files: vec![model("bmdr/model3.bmd")],
        ..Room::default()
    };
    let files = vec![("texc/RAMP.bti".into(), shared), model("bmdr/door-shutter_03.bmd")];
    Stage { kind: 1, rooms: vec![first, second], files, ..Stage::field("F_SP103") }
}

fn disc(stage: &Stage) -> Files {
    let objects = [
        object("@bg001a", &[model("bmdr/model0.bmd"), model("bmdr/model1.bmd")]),
        object("J_Hatake", &[model("bmdr/j_hatake00.bmd")]),
        object("COW", &[model("bmdr/cow.bmd")]),
        object(
            "Dalways",
            &[model("bmdr/boxa.bmd"), model("bmdr/boxb.bmd"), ("k_takarab.bck".into(), still())],
        ),
    ];
    [stage.archives(), objects.into()].concat()
}

fn explorer(files: &Files) -> Explorer {
    mount(files.iter().map(|(path, bytes)| (path.as_str(), bytes.clone())).collect())
}

fn assemble(explorer: &Explorer, path: &str, keys: &[(&str, &str)]) -> (Scene, Vec<String>) {
    let options: Options = keys.iter().map(|&(key, value)| (key.into(), value.into())).collect();
    let asset = block_on(explorer.load(path, &options)).unwrap();
    let Content::Scene(scene) = asset.view else { panic!("not a stage") };
    (*scene, asset.notices.into_iter().map(|notice| notice.text).collect())
}

/// Each instance's model file, and where its origin is along x.
fn placed(scene: &Scene) -> Vec<(&str, f32)> {
    let name = |model: u32| scene.models[model as usize].origin.path.rsplit('/').next().unwrap();
    scene.instances.iter().map(|it| (name(it.model), it.world_from_model.w_axis.x)).collect()
}

const FIELD: &str = "res/Stage/F_SP103";

#[test]
fn the_demo_stage_gives_the_worked_example() {
    let Some(folder) = corpus("containers/archives/T_DEMO") else { return };
    let explorer = block_on(Explorer::mount(vec![disk::mount(&folder).unwrap()])).unwrap();
    let chunks = |path: &str| {
        let file = block_on(explorer.open(path)).unwrap();
        assert_eq!(file.layers()[0].dissect().unclaimed(), [], "{path}");
        file.parse(Chunks::parse).unwrap()
    };
    let (stage, room) = (chunks("STG_00.arc/dzs/stage.dzs"), chunks("R00_00.arc/dzr/room.dzr"));
    assert!(stage.warnings.is_empty() && room.warnings.is_empty());
    assert_eq!(
        (room.actors.len(), room.actors[0].kind, room.exits.len()),
        (6, ActorKind::Start, 1)
    );

    let presets = Presets::default();
    let at_eight = Atmosphere::at(&stage.lighting[0], &presets, 0, 0, 120., false).unwrap();
    let palette = at_eight.palette;
    assert_eq!((palette.scenery[0], palette.fog), ([45, 55, 65], [75, 85, 95]));
    assert_eq!((palette.fog_range, palette.cloud_density), ([2500., 27_500.], 15));
    // Halfway from preset 5 (64 50 50, FFD796) to preset 6 (A0 30 C8, 81776F), cut towards 5.
    assert_eq!(at_eight.bloom[..7], [1, 0x82, 0x40, 0x8c, 0xc0, 0xa7, 0x83]);
    assert_eq!((stage.sets_by_layer[0][0], stage.sets_by_layer[0][14]), (0, 1));
    let second = stage.placements.iter().find(|it| it.room == 1).unwrap();
    assert_eq!((second.turn, second.offset), (0x4000, [4000., -2000.]));

    // Its rooms have no models, so the same values show in the effects and markers alone.
    let (mut scene, _) = assemble(&explorer, "", &[("hour", "8")]);
    scene.apply_rules(FrameInput::at(0.));
    let level = scene.level().unwrap();
    assert_eq!((level.effects.bloom.unwrap().threshold, level.markers.len()), (0x82, 10));
}

#[test]
fn rooms_are_placed_and_actors_get_their_models_by_the_games_rules() {
    let explorer = explorer(&disc(&field()));
    let (scene, warnings) = assemble(&explorer, FIELD, &[]);
    assert_eq!(warnings, [""; 0]);
    let wanted = [
        ("Model.bmd", 0.),
        ("model0.bmd", 2.),
        ("model3.bmd", 4000.),
        ("j_hatake00.bmd", 3.),
        ("j_hatake00.bmd", 4.),
        ("boxb.bmd", 7.),
        ("door-shutter_03.bmd", 8.),
    ];
    assert_eq!((placed(&scene), scene.models.len()), (wanted.into(), 6));
    // A quarter turn takes x to −z.
    let turned = scene.instances[2].world_from_model.transform_point3(Vec3::X * 100.);
    assert!(turned.abs_diff_eq(vec3(4000., 0., -2100.), 0.01));
    assert!(scene.models[0].textures[0].origin.ends_with("STG_00.arc/texc/RAMP.bti"));
    let level = scene.level().unwrap();
    assert!(level.markers.iter().map(|it| &it.name).eq(["Link", "TagEv"]));
    let [eye, target] = level.start.unwrap();
    assert!((target - eye).normalize().abs_diff_eq(Vec3::X, 1e-4));

    assert!(placed(&assemble(&explorer, FIELD, &[("story", "14")]).0).contains(&("cow.bmd", 6.)));
    assert_eq!(placed(&assemble(&explorer, FIELD, &[("rooms", "4,9")]).0), [("model3.bmd", 4000.)]);
}

#[test]
fn a_disc_opens_on_its_stages_and_an_exit_leads_to_the_next() {
    let houses = Stage { kind: 2, ..Stage { name: "R_SP01".into(), ..field() } };
    let session = Session::new(explorer(&[disc(&field()), houses.archives()].concat()));
    let View::Catalogue { shelves } = open(&session, "").view else { panic!("not a catalogue") };
    let cards: Vec<_> = shelves.iter().map(|it| (&it.title[..], &it.cards[0].title[..])).collect();
    assert_eq!(cards, [("Outdoors", "Ordon Village"), ("Interiors", "Ordon houses")]);
    assert_eq!(shelves[1].cards[0].links[1].label, "4 Link's");

    let field = open(&session, FIELD);
    let exit = field.sections[1].items[0].elsewhere.as_ref().unwrap();
    assert_eq!((&exit.path[..], &exit.keys["start"][..]), ("res/Stage/R_SP01", "4,2"));
    let house = crate::ask!(session, Open { path: exit.path.clone(), options: exit.keys.clone() });
    let View::Model { parts, .. } = house.view else { panic!("not a stage") };
    assert_eq!(parts, ["room 4", "the actors"]);
}

#[test]
fn a_lone_room_opens_and_says_what_it_lacks() {
    let room = field().archives().swap_remove(0).1;
    let (scene, warnings) = assemble(&mount(vec![("r00_00.ARC", room)]), "R00_00.arc", &[]);
    assert_eq!(
        (placed(&scene), scene.level().unwrap().markers.len()),
        (vec![("Model.bmd", 0.)], 7)
    );
    for lack in ["STG_00.arc", "res/Object", "not found: ramp"] {
        assert!(warnings.iter().any(|warning| warning.contains(lack)), "{lack}: {warnings:?}");
    }
}

#[test]
fn a_bad_room_model_or_chunk_is_a_warning_and_the_rest_is_drawn() {
    let mut stage = field();
    stage.rooms[0].files.push(("bmdr/model1.bmd".into(), small_model().to_bytes()[..700].into()));
    stage.rooms[0].chunks.add("LGT0", [1; 7]);
    stage.rooms[0].chunks.add("Xyz9", [2; 8]);
    let mut files = disc(&stage);
    files[1].1.truncate(40);
    files.push((
        "res/Stage/F_SP103/R07_00.arc".into(),
        yaz0(&rarc("r07_00", &[model("model.bmd")])),
    ));
    let explorer = explorer(&files);
    let (scene, warnings) = assemble(&explorer, FIELD, &[]);
    assert_eq!(scene.instances.len(), 7);
    for fault in
        ["LGT0 chunk is left out", "R04_00.arc", "R07_00.arc has no room.dzr", "model1.bmd at 0x"]
    {
        assert!(warnings.iter().any(|warning| warning.contains(fault)), "{fault}: {warnings:?}");
    }
    let mut reports = Vec::new();
    block_on(hexcavate_engine::check_levels(&explorer, "", |checked| {
        reports.extend(
            checked.stage.map(|it| (checked.path, it.place, it.rooms, it.actors, it.warnings)),
        );
        true
    }));
    assert_eq!(reports, [(FIELD.into(), Some("Ordon Village"), 3, 5, warnings)]);
}

#[test]
fn damaged_tables_never_stop_a_stage_or_its_director() {
    let mut stage = field();
    stage.lighting = vec![tp::LightingSet(vec![Default::default()]); 2];
    stage.rooms[0].chunks.add("LGT0", tp::RoomLight { position: Vec3::ZERO, reach: 1. });
    let (dzs, dzr, mut warned) = (stage.dzs(), stage.rooms[0].dzr(), 0);
    for seed in 0..300 {
        let (dzs, dzr) = (damaged(&dzs, seed), damaged(&dzr, seed));
        for (format, bytes) in [(Format::Dzs, &dzs), (Format::Dzr, &dzr)] {
            let dissection = format
                .layers_in_game(std::rc::Rc::new(bytes.clone()), Some("twilight-princess"))[0]
                .dissect();
            assert_eq!(dissection.fault(), Chunks::parse(bytes).as_ref().err(), "seed {seed}");
        }
        let room = rarc("r", &[("room.dzr".into(), dzr), model("model.bmd")]);
        let files =
            vec![("STG_00.arc", rarc("s", &[("stage.dzs".into(), dzs)])), ("R00_00.arc", room)];
        let (mut scene, warnings) = assemble(&mount(files), "", &[("hour", "7")]);
        scene.apply_rules(FrameInput::at(9.));
        assert_eq!(scene.models.len(), 1, "seed {seed}");
        warned += usize::from(warnings.len() > 1);
    }
    assert!(warned > 10);
}

#[test]
fn bloom_presets_are_found_in_the_executable() {
    let own = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11];
    let mut stage = field();
    stage.lighting =
        vec![tp::LightingSet(vec![[tp::Palette { bloom: 2, ..Default::default() }; 6]])];
    let threshold = |more: Files| {
        let files = disc(&stage).into_iter().map(|(path, bytes)| (format!("files/{path}"), bytes));
        let (mut scene, _) =
            assemble(&explorer(&files.chain(more).collect()), &format!("files/{FIELD}"), &[]);
        scene.apply_rules(FrameInput::at(0.));
        scene.level().unwrap().effects.bloom.unwrap().threshold
    };
    assert_eq!(threshold(vec![("sys/main.dol".into(), tp::executable(&[own]))]), 1);
    // Without it, the game's own preset 2.
    assert_eq!(threshold(Vec::new()), 0x2d);
}

#[test]
fn a_rooms_records_are_read_only_once_its_game_is_known() {
    // One chunk, SCLS, with one record. Both games have that tag, with 12 and with 13 bytes.
    let room = [&b"\0\0\0\x01SCLS\0\0\0\x01\0\0\0\x10F_SP00\0\0"[..], &[0; 8]].concat();
    let is_known = |path: &str, code: &str| {
        let boot = [code.as_bytes(), &[0; 0x43a]].concat();
        let explorer = crate::mount(vec![(path, room.clone()), ("sys/boot.bin", boot)]);
        let warnings = crate::warnings(&crate::info_of(&explorer, path).unwrap());
        let dissection = block_on(explorer.layer(path, "decoded")).unwrap().dissect();
        let has_stage =
            dissection.locate(hexcavate_core::Span::new(16, 1)).pop().unwrap().1.span.len == 8;
        assert_eq!(has_stage, !warnings.iter().any(|it| it.contains(" not known")));
        has_stage
    };
    assert!(is_known("files/room.dzr", "GZ2E01"));
    assert!(is_known("files/R00_00/dzr/room.dzr", "MODDED"));
    assert!(is_known("files/Room0/dzr/room.dzr", "GZLE01"));
    assert!(!is_known("files/dzr/room.dzr", "GMSE01"));
}
