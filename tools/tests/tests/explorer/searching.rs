//! The index of a whole source.

use hexcavate_engine::search::Match;
use hexcavate_protocol::Session;
use hexcavate_protocol::messages::{Cursor, Kind, Pattern, Sort};
use hexcavate_samples::gc::{rarc, yaz0};
use hexcavate_samples::ta::{Piece, Primitive};

use crate::{Files, archive, ask, mount};

fn model(piece: &str, texture: &str) -> Vec<u8> {
    let piece = Piece::new(piece).vertices([[0.; 3]; 4]);
    piece.primitive(Primitive::textured(texture, [0, 1, 2, 3])).to_bytes()
}

/// Also gives the number of files that could not be read.
fn indexed(files: Files<'_>) -> (Session, usize) {
    let session = Session::new(mount(files));
    loop {
        let progress = ask!(session, Index);
        if progress.waiting == 0 {
            return (session, progress.failures);
        }
    }
}

fn game() -> Session {
    let unit = b"[UNITINFO]{Name=Big Tank;Description=Slow Raider;Objectname=TANK;}".to_vec();
    let members = [
        ("objects3d/tank.3do", model("turret", "Camo1")),
        ("objects3d/jeep.3do", model("old wheel", "camo1")),
        ("objects3d/tower.3do", model("base", "camo12")),
        ("units/t.fbi", unit),
    ];
    let inner =
        rarc("in", &[("hero.bmd".into(), hexcavate_samples::j3d::small_model().to_bytes())]);
    let (session, failures) = indexed(vec![
        ("a.ufo", archive(&members)),
        ("objects3d/jeep.3do", model("wheel", "rust")),
        ("deep/odd.dat", yaz0(&rarc("out", &[("inner.arc".into(), inner)]))),
        ("cut.3do", model("a", "b")[..30].to_vec()),
    ]);
    assert_eq!(failures, 1);
    session
}

fn paths(found: &[Match]) -> Vec<&str> {
    found.iter().map(|it| it.place.path.as_str()).collect()
}

#[test]
fn finds_paths_and_parts_once_each_however_deep_they_lie() {
    let session = game();
    let query = |text: &str, sorts: &[Sort]| {
        ask!(session, Query { text: text.into(), sorts: sorts.to_vec() }).found
    };
    assert_eq!(paths(&query("tnk", &[Sort::Path(Kind::Model)])), ["objects3d/tank.3do"]);
    assert_eq!(
        paths(&query("inner hro", &[Sort::Path(Kind::Model)])),
        ["deep/odd.dat/inner.arc/hero.bmd"]
    );
    assert_eq!(paths(&query("jeep", &[])), ["objects3d/jeep.3do", "a.ufo/objects3d/jeep.3do"]);
    assert_eq!(paths(&query("big tank", &[])), ["objects3d/tank.3do"]);
    assert_eq!(paths(&query("RAIDER big", &[])), ["objects3d/tank.3do"]);
    let turret = &query("TURRET", &[])[0];
    assert_eq!((turret.sort, turret.place.keys["at"].as_str()), (Sort::Piece, "0"));
    let joints = hexcavate_samples::j3d::small_model().joints.len();
    assert_eq!(query("", &[Sort::Joint]).len(), joints);
}

#[test]
fn of_equal_matches_a_model_comes_first_and_then_the_shortest_name() {
    let others = ["a/tank.txt", "b/tank.c"].map(|path| (path, b"words".to_vec()));
    let (session, _) =
        indexed([("deep/tank.3do", model("a", "b"))].into_iter().chain(others).collect());
    let found = ask!(session, Query { text: "tank".into(), sorts: Vec::new() }).found;
    assert_eq!(paths(&found), ["deep/tank.3do", "b/tank.c", "a/tank.txt"]);
}

#[test]
fn a_textures_users_have_its_whole_name_in_any_case() {
    let found = ask!(game(), Users { texture: "CAMO1".into() }).found;
    assert_eq!(paths(&found), ["a.ufo/objects3d/jeep.3do", "objects3d/tank.3do"]);
    assert_eq!(found[1].name, "Big Tank");
}

#[test]
fn bytes_are_found_in_unpacked_files_and_across_the_edge_of_a_step() {
    let mut long = vec![0; (4 << 20) + 100];
    long[(4 << 20) - 2..][..6].copy_from_slice(b"NEEDLE");
    let packed = archive(&[("d/a.txt", "hay needle hay")]);
    let (session, _) = indexed(vec![("a.ufo", packed), ("long.bin", long)]);
    let grep = |fold| {
        let (mut from, mut found) = (Cursor::default(), Vec::new());
        loop {
            let step = ask!(session, Grep { pattern: Pattern::Text("needle".into()), fold, from });
            let places = step.found.into_iter().map(|it| it.place);
            found.extend(places.map(|it| format!("{} {}", it.path, it.keys["at"])));
            from = step.next;
            if from.file >= step.files {
                return found;
            }
        }
    };
    assert_eq!(grep(false), ["d/a.txt 4"]);
    assert_eq!(grep(true), ["long.bin 4194302", "d/a.txt 4"]);
}
