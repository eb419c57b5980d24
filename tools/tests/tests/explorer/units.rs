//! Units: their scripts against the corpus, the catalogue, and the checks for modders.

use std::rc::Rc;

use hexcavate_core::Format;
use hexcavate_core::ta::{Model, Palette, Script};
use hexcavate_document::{Descend, Walk};
use hexcavate_engine::{Explorer, check};
use hexcavate_protocol::Session;
use hexcavate_protocol::messages::View;
use hexcavate_samples::corpus;
use hexcavate_samples::ta::{Axis, Cob, Frame, Piece, Primitive, Sequence, gaf, sample_game};
use hexcavate_scene::Options;
use hexcavate_ta::script::{Call, Fault, Machine, Program, ScriptPlayer};
use hexcavate_vfs::HostEntry;
use hexcavate_viewer::Viewer;
use pollster::block_on;
use serde_json::{Value, json};

use crate::{mount, mount_all, open};

fn on_disk(folder: &std::path::Path) -> Vec<HostEntry> {
    let entry = |path: std::path::PathBuf| {
        let name = path.file_name().unwrap().to_str().unwrap();
        match path.is_dir() {
            true => HostEntry::folder(name, on_disk(&path)),
            false => HostEntry::file(name, Rc::new(std::fs::read(&path).unwrap())),
        }
    };
    std::fs::read_dir(folder).unwrap().map(|it| entry(it.unwrap().path())).collect()
}

fn parse<T>(explorer: &Explorer, path: &str, parser: fn(&[u8]) -> hexcavate_core::Result<T>) -> T {
    block_on(explorer.open(path)).unwrap().parse(parser).unwrap()
}

fn run(program: &Program, calls: &[Call], ticks: u32) -> Machine {
    let mut machine = Machine::new(program);
    for tick in 0..ticks {
        calls.iter().filter(|call| call.tick == tick).for_each(|call| machine.call(program, call));
        machine.tick(program);
    }
    machine
}

#[test]
fn the_five_poses_match_an_independent_interpreter() {
    let Some(root) = corpus("ta") else { return };
    let expected: Value =
        serde_json::from_slice(&std::fs::read(root.join("expected.json")).unwrap()).unwrap();
    let explorer = mount_all(vec![on_disk(&root.join("game"))]);
    let poses = expected["poses"].as_array().unwrap();
    assert_eq!(poses.len(), 5);
    for pose in poses {
        let unit = pose["unit"].as_str().unwrap();
        let script = parse(&explorer, &format!("scripts/{unit}.cob"), Script::parse);
        let calls = pose["calls"].as_array().unwrap().iter().map(|call| {
            let arguments: Vec<i32> = serde_json::from_value(call["args"].clone()).unwrap();
            Call::new(
                call["before_tick"].as_u64().unwrap() as u32,
                call["script"].as_str().unwrap(),
                &arguments,
            )
        });
        let (calls, ticks): (Vec<_>, _) = (calls.collect(), pose["ticks"].as_u64().unwrap() as u32);
        let machine = run(&Program::new(&script), &calls, ticks);
        for (name, piece) in script.pieces.iter().zip(&machine.pieces) {
            let found = json!({"move": piece.axes.map(|it| it.offset), "turn": piece.axes.map(|it| it.angle)});
            let at_rest = json!({"move": [0, 0, 0], "turn": [0, 0, 0]});
            assert_eq!(&found, pose["pieces"].get(name).unwrap_or(&at_rest), "{unit} {name}");
            let is_hidden = pose["hidden"].as_array().unwrap().contains(&json!(name));
            assert_eq!(piece.is_hidden, is_hidden, "{unit} {name}");
        }

        let model = parse(&explorer, &format!("objects3d/{unit}.3do"), Model::parse);
        let palette = Palette::new([[0; 3]; 256]);
        let mut scene =
            hexcavate_ta::import::import(&model, &palette, &[], &Options::new(), true).unwrap();
        // The other interpreter calls nothing but Create at the opening.
        let mut script = script;
        script
            .routines
            .iter_mut()
            .filter(|it| it.name == "SetMaxReloadTime")
            .for_each(|it| it.name.clear());
        scene.subject = hexcavate_scene::Subject::Scripted(hexcavate_scene::Driver::new(
            ScriptPlayer::new(&script, &scene.models[0], false),
        ));
        let link = [
            ("calls".into(), format!("5:{}", calls[1])),
            ("frame".into(), (ticks - 1).to_string()),
        ];
        let mut viewer = Viewer::default();
        viewer.show(scene, &link.into(), None);
        for (name, origin) in pose["view_space_origins"].as_object().unwrap() {
            let node = model.pieces.iter().position(|piece| piece.name == *name).unwrap();
            let origin: [f32; 3] = serde_json::from_value(origin.clone()).unwrap();
            let found = viewer.pose()[node].w_axis.truncate();
            assert!(found.distance(origin.into()) < 0.002, "{unit} {name}: {found} for {origin:?}");
        }
    }
}

#[test]
fn every_corpus_script_runs_for_300_ticks() {
    let Some(root) = corpus("ta") else { return };
    let mut routines = 0;
    for folder in ["game", "odd"] {
        let explorer = mount_all(vec![on_disk(&root.join(folder))]);
        let mut walk = Walk::inside(&block_on(explorer.find("")).unwrap(), Descend::Folders);
        while let Some(found) = block_on(walk.next()) {
            let path = found.unwrap().path;
            if Format::from_name(&path) != Format::Cob {
                continue;
            }
            let program = Program::new(&parse(&explorer, &path, Script::parse));
            for (name, _) in &program.routines {
                let calls = [Call::new(0, "Create", &[]), Call::new(1, name, &[60, 60])];
                let faults = run(&program, &calls, 300).faults;
                let is_unknown = faults.values().any(|&fault| fault == Fault::UnknownInstruction);
                assert!(folder == "odd" || !is_unknown, "{path} {name}: {faults:?}");
                if !faults.is_empty() {
                    println!("{path} {name}: {faults:?}");
                }
                routines += 1;
            }
        }
    }
    println!("ran {routines} routines");
    assert!(routines > 200);
}

#[test]
fn a_pose_between_ticks_lies_between_theirs_whichever_way_it_is_reached() {
    let mut cob = Cob::new(4, 0);
    cob.routine("Create", 0, |it| _ = it.slide("P", Axis::X, 90., 30.));
    let explorer = mount(vec![("u.3do", Piece::new("p").to_bytes()), ("u.cob", cob.to_bytes())]);
    let options = |frame: &str| Options::from([("frame".into(), frame.into())]);
    let asset = block_on(explorer.load("u.3do", &options("0"))).unwrap();
    let hexcavate_document::View::Scene(scene) = asset.view else { panic!("not a model") };
    let mut viewer = Viewer::default();
    viewer.show(*scene, &options("0"), None);
    // One unit a tick from tick 0 on, towards the unit's right, which is -x.
    for (frame, x) in [("0", -1.), ("9.25", -10.25), ("4", -5.), ("1e9", -90.)] {
        viewer.apply(hexcavate_viewer::Command::SetOptions { options: options(frame) });
        assert_eq!(viewer.pose()[0].w_axis.x, x);
    }
}

#[test]
fn the_catalogue_lists_units_by_side_with_what_they_lead_to() {
    let files = sample_game();
    let mut files: Vec<_> =
        files.iter().map(|(path, bytes)| (path.as_str(), bytes.clone())).collect();
    files.push(("units/twin.FBI", b"[unitinfo]{name=Twin;side=quarry;objectname=KILN;}".into()));
    let View::Catalogue { shelves } = open(&Session::new(mount(files)), "UNITS").view else {
        panic!("not a catalogue")
    };
    let titles =
        shelves.iter().map(|it| (&*it.title, it.cards.iter().map(|it| &*it.title).collect()));
    let expected =
        [("QUARRY", vec!["Kiln", "Trowel", "Twin"]), ("SURVEY", vec!["Dowser", "Mattock"])];
    assert_eq!(titles.collect::<Vec<(_, Vec<_>)>>(), expected);
    let [_, tank, twin] = &shelves[0].cards[..] else { unreachable!() };
    assert_eq!(
        (tank.picture.as_deref(), &*tank.figures[0]),
        (Some("unitpics/trowel.pcx"), "1800 health")
    );
    let paths: Vec<_> = tank.links.iter().map(|link| &*link.place.path).collect();
    assert_eq!(
        paths,
        ["units/trowel.fbi", "scripts/trowel.cob", "weapons/guns.tdf", "objects3d/trowel.3do"]
    );
    assert_eq!(
        (&*twin.place.path, &*twin.place.keys["unit"]),
        ("objects3d/kiln.3do", "units/twin.FBI")
    );
}

#[test]
fn each_check_for_modders_is_in_check_and_in_the_page() {
    let piece =
        Piece::new("Base").vertices([[0., 0., 0.], [0., 0., 1.], [1., 0., 1.], [1., 0., 0.]]);
    let piece = piece
        .primitive(Primitive::textured("skin", [0, 1, 2, 3]))
        .primitive(Primitive::textured("nowhere", [0, 1, 2, 3]))
        .child(
            Piece::new("fin")
                .vertices([[0.; 3]; 3])
                .primitive(Primitive::textured("skin", [0, 1, 2])),
        );
    let mut cob = Cob::new(4, 0);
    cob.routine("Create", 0, |it| _ = it.hide("base").hide("flare"));
    let explorer = mount(vec![
        ("objects3d/u.3do", piece.to_bytes()),
        ("scripts/u.cob", cob.to_bytes()),
        ("textures/t.gaf", gaf(&[Sequence::new("skin", [Frame::raw(1, 1, [1])])])),
        ("units/u.fbi", b"[UNITINFO]{Objectname=U;}".into()),
        ("units/v.fbi", b"[UNITINFO]{Objectname=lost;}".into()),
        ("weapons/w.tdf", b"[A]{model=u;}[B]{model=shell;}".into()),
    ]);
    let mut problems = Vec::new();
    let report = |checked: hexcavate_engine::Checked| {
        assert!(checked.ok);
        problems.extend(checked.problems.into_iter().map(|it| (checked.path.clone(), it)));
        true
    };
    block_on(check(&explorer, &block_on(explorer.find("")).unwrap(), report)).unwrap();
    let found =
        problems.iter().map(|(path, it)| format!("{path} {} {}", it.kind, it.names.join(" ")));
    assert_eq!(
        found.collect::<Vec<_>>(),
        [
            "objects3d/u.3do missing-texture nowhere",
            "objects3d/u.3do undrawn-face fin",
            "objects3d/u.3do missing-piece flare",
            "units/v.fbi missing-model lost",
            "weapons/w.tdf missing-model shell",
        ]
    );
    let session = Session::new(explorer);
    for (path, problem) in problems {
        assert!(
            open(&session, &path).notices.iter().any(|it| it.text == problem.message),
            "{path}"
        );
    }
}

#[test]
fn damaged_scripts_run_to_a_warning_or_to_the_end() {
    let (_, bytes) = sample_game().into_iter().find(|it| it.0 == "scripts/trowel.cob").unwrap();
    let scripts = (0..400)
        .filter_map(|seed| Script::parse(&hexcavate_samples::ta::damaged(&bytes, seed)).ok());
    let faulty = scripts.filter(|script| {
        let calls: Vec<_> = script
            .routines
            .iter()
            .map(|it| Call::new(0, &it.name, &[i32::MIN, i32::MAX]))
            .collect();
        !run(&Program::new(script), &calls, 40).faults.is_empty()
    });
    assert!(faulty.count() > 50);
}
