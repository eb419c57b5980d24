//! Mods that rename the game's folders, and units that do not have their model's name.

use std::collections::BTreeMap;

use hexcavate_document::Place;
use hexcavate_document::View as Content;
use hexcavate_protocol::Session;
use hexcavate_protocol::messages::{Document, Sort, View};
use hexcavate_samples::ta::{Cob, Frame, Piece, Primitive, Sequence, gaf, pcx};
use hexcavate_scene::Options;
use pollster::block_on;

use crate::{Files, archive, ask, mount, open};

fn model() -> Vec<u8> {
    let quad =
        Piece::new("base").vertices([[0., 0., 0.], [0., 0., 1.], [1., 0., 1.], [1., 0., 0.]]);
    quad.primitive(Primitive::textured("skin", [0, 1, 2, 3])).to_bytes()
}

fn script() -> Vec<u8> {
    let mut cob = Cob::new(4, 0);
    cob.routine("Create", 0, |it| _ = it.hide("base"));
    cob.to_bytes()
}

fn unit(code: &str, name: &str, object: &str) -> Vec<u8> {
    format!("[UNITINFO]{{UnitName={code};Name={name};Objectname={object};Weapon1=PEA;}}").into()
}

fn fact<'a>(document: &'a Document, label: &str) -> Option<&'a str> {
    document.facts.iter().find(|it| it.label == label)?.path.as_deref()
}

fn follow(session: &Session, Place { path, keys }: Place) -> Document {
    *ask!(session, Open { path, options: keys })
}

/// Ten frames of one pixel, whose indices count up from `first`.
fn team(name: &str, first: u8) -> Sequence {
    Sequence::new(name, (first..first + 10).map(|index| Frame::raw(1, 1, [index])))
}

#[test]
fn renamed_folders_are_known_by_what_they_hold_and_come_before_the_games() {
    let palette = std::array::from_fn(|index| [index as u8, 7, 0]);
    let game = archive(&[
        ("units/tower.fbi", unit("tower", "Old tower", "tower")),
        ("weapons/w.tdf", "[PEA]{name=Old gun;range=1;}".into()),
        ("textures/logos.gaf", gaf(&[team("skin", 50)])),
        ("objects3d/tower.3do", model()),
    ]);
    for [units, weapons, pictures] in [["ZUnits", "ZWeapon", "ZUnitPic"], ["zz", "yy", "xx"]] {
        let paths = [
            format!("{units}/tower.fbi"),
            format!("{weapons}/p.tdf"),
            format!("{pictures}/tower.pcx"),
        ];
        let own = [
            (&*paths[0], unit("tower", "New tower", "tower")),
            (&paths[1], "[PEA]{name=Pea gun;range=200;}".into()),
            (&paths[2], pcx(96, 96, &[0; 96 * 96], &palette)),
            ("bitmaps/tower.pcx", pcx(640, 2, &[0; 1280], &[[0; 3]; 256])),
            ("download/p.tdf", "[PEA]{UNITMENU=x;}".into()),
            ("textures/LogoZ.gaf", gaf(&[team("skin", 20)])),
        ];
        for mut files in [vec![("mod.gp3", archive(&own))], own.to_vec()] {
            files.push(("game.hpi", game.clone()));
            let options = Options::from([("team".into(), "3".into())]);
            let asset = block_on(mount(files.clone()).load("objects3d/tower.3do", &options));
            let Content::Scene(scene) = asset.unwrap().view else { panic!() };
            let frames = scene.models[0].frames.iter();
            assert_eq!(frames.map(|it| it.rgba.clone()).collect::<Vec<_>>(), [[23, 7, 0, 255]]);

            let session = Session::new(mount(files));
            assert_eq!(fact(&open(&session, ""), "Units"), Some(units));
            assert_eq!(fact(&open(&session, "objects3d/tower.3do"), "Unit"), Some(&*paths[0]));
            let card = |folder| match open(&session, folder).view {
                View::Catalogue { mut shelves } => shelves.remove(0).cards.remove(0),
                _ => panic!("{folder} is no catalogue"),
            };
            let (new, old) = (card(units), card("units"));
            assert_eq!((new.picture.as_ref(), &*new.links[1].label), (Some(&paths[2]), "Pea gun"));
            assert_eq!(old.links[1].label, "Old gun");
            assert_eq!(fact(&follow(&session, old.place), "Unit"), Some("units/tower.fbi"));
        }
    }
}

#[test]
fn a_spare_copy_of_the_units_folder_does_not_take_its_place() {
    let session = Session::new(mount(vec![
        ("backup/tower.fbi", unit("tower", "Old", "tower")),
        ("units/tower.fbi", unit("tower", "New", "tower")),
        ("objects3d/tower.3do", model()),
    ]));
    assert_eq!(fact(&open(&session, "objects3d/tower.3do"), "Unit"), Some("units/tower.fbi"));
}

#[test]
fn team_colours_are_known_in_a_file_of_any_name() {
    let frames = |sequences: &[Sequence]| {
        let files = vec![("objects3d/m.3do", model()), ("textures/x.gaf", gaf(sequences))];
        let asset = block_on(mount(files).load("objects3d/m.3do", &Options::new())).unwrap();
        let Content::Scene(scene) = asset.view else { panic!() };
        scene.models[0].frames.len()
    };
    assert_eq!(frames(&["skin", "a", "b", "c"].map(|name| team(name, 20))), 1);
    assert_eq!(frames(&["skin", "32XLogos"].map(|name| team(name, 20))), 1);
    assert_eq!(frames(&["skin", "fire"].map(|name| team(name, 20))), 10);
}

/// Two units share `hull`, and the unit of that name has another model.
fn fleet() -> Files<'static> {
    let old = [("objects3d/hull.3do", model())];
    vec![
        ("old.ufo", archive(&old)),
        ("units/ferry.fbi", unit("FERRY", "Ferry", "HULL")),
        ("units/hull.fbi", unit("HULL", "Wreck", "raft")),
        ("units/tug.fbi", unit("TUG", "Tug", "hull.3do")),
        ("objects3d/hull.3do", model()),
        ("objects3d/raft.3do", model()),
        ("scripts/ferry.cob", script()),
        ("scripts/hull.cob", script()),
        ("scripts/tug.cob", script()),
    ]
}

#[test]
fn every_way_to_a_units_model_opens_it_as_that_unit() {
    let session = Session::new(mount(fleet()));
    let assert_is = |document: Document, name: &str, model: &str| {
        assert_eq!(document.path, format!("objects3d/{model}.3do"));
        assert_eq!(fact(&document, "Unit"), Some(&*format!("units/{name}.fbi")));
        assert_eq!(fact(&document, "Script"), Some(&*format!("scripts/{name}.cob")));
    };
    assert_is(open(&session, "objects3d/hull.3do"), "ferry", "hull");
    assert_is(open(&session, "objects3d/raft.3do"), "hull", "raft");
    // A link's key outlives the model that it was for.
    let keys = BTreeMap::from([("unit".into(), "units/tug.fbi".into())]);
    assert_is(follow(&session, Place { path: "objects3d/raft.3do".into(), keys }), "hull", "raft");

    while ask!(session, Index).waiting > 0 {}
    for (file, name, model) in [("tug", "Tug", "hull"), ("hull", "Wreck", "raft")] {
        let mut found = ask!(session, Query { text: name.into(), sorts: vec![Sort::Unit] }).found;
        assert_is(follow(&session, found.remove(0).place), file, model);

        let View::Tree { items } = open(&session, &format!("units/{file}.fbi")).view else {
            panic!()
        };
        let object = items.into_iter().find(|it| it.label == "Objectname").unwrap();
        assert_is(follow(&session, object.elsewhere.unwrap()), file, model);

        let facts = open(&session, &format!("scripts/{file}.cob")).facts;
        let run = facts.into_iter().find(|it| it.label == "Run it on").unwrap();
        assert_is(follow(&session, Place { path: run.path.unwrap(), keys: run.keys }), file, model);
    }
}

#[test]
fn a_unit_is_paired_with_the_copy_of_its_model_that_it_gets() {
    let mut files = fleet();
    let other = [("units/ark.fbi", unit("ARK", "Ark", "hull")), ("objects3d/hull.3do", model())];
    files.push(("other/mod.ufo", archive(&other)));
    let session = Session::new(mount(files));
    while ask!(session, Index).waiting > 0 {}
    let users = ask!(session, Users { texture: "skin".into() }).found;
    let users: Vec<_> = users.iter().map(|it| (&*it.place.path, &*it.name)).collect();
    let expected = [
        ("objects3d/hull.3do", "Ferry, Tug"),
        ("objects3d/raft.3do", "Wreck"),
        ("old.ufo/objects3d/hull.3do", "hull.3do"),
        ("other/objects3d/hull.3do", "Ark"),
    ];
    assert_eq!(users, expected);
    let found = ask!(session, Query { text: "Ark".into(), sorts: vec![Sort::Unit] }).found;
    assert_eq!(found[0].place.path, "other/objects3d/hull.3do");
}
