use hexcavate_core::ErrorKind;
use hexcavate_engine::{Explorer, check};
use hexcavate_samples::ta::{Hpi2, Method};
use pollster::block_on;

use crate::{archive, entries, mount, mount_all};

fn text(explorer: &Explorer, path: &str) -> String {
    let file = block_on(explorer.open(path)).unwrap();
    String::from_utf8(file.contents.read_all().unwrap().into_owned()).unwrap()
}

/// An archive whose one file holds the archive's name.
fn naming(name: &str) -> (&str, Vec<u8>) {
    (name, archive(&[("Units/X.fbi", name)]))
}

#[test]
fn copies_win_in_the_games_order() {
    let order = ["TAESC.gp3", "rev31.gp3", "z.CCX", "a.ufo", "Z.ufo", "_.ufo", "a.hpi", "B.hpi"];
    for first in 0..order.len() {
        let explorer = mount(order[first..].iter().rev().map(|name| naming(name)).collect());
        assert_eq!(text(&explorer, "UNITS/x.FBI"), order[first]);
        let info = crate::info_of(&explorer, "units/x.fbi").unwrap();
        assert_eq!(info["archive"], order[first]);
        let hidden = order[first + 1..].iter().map(|name| format!("m0/{name}/Units/X.fbi"));
        assert_eq!(
            info["hides"].as_array().cloned().unwrap_or_default(),
            hidden.collect::<Vec<_>>()
        );
        assert_eq!(text(&explorer, "b.hpi\\units\\x.fbi"), "B.hpi");
    }
}

#[test]
fn a_loose_file_wins_even_when_empty() {
    assert_eq!(text(&mount(vec![naming("rev31.gp3"), ("units/x.fbi", vec![])]), "Units/X.fbi"), "");
}

#[test]
fn in_kingdoms_the_newest_copy_wins_and_then_the_first_hpi() {
    let dated =
        |name, date| (name, Hpi2::new().date(date).file("d/x", name, Method::Zlib).to_bytes());
    let newest = mount(vec![dated("a.hpi", 5), dated("b.hpi", 7), dated("c.ufo", 6)]);
    assert_eq!(text(&newest, "d/x"), "b.hpi");
    let tied = mount(vec![dated("a.ufo", 5), dated("b.hpi", 5), dated("c.hpi", 5)]);
    assert_eq!(text(&tied, "d/x"), "b.hpi");
}

#[test]
fn a_later_source_lies_on_top_but_the_base_game_stays_beneath() {
    let winner = |names: [&str; 2]| {
        text(&mount_all(names.map(|name| entries(vec![naming(name)])).into()), "units/x.fbi")
    };
    assert_eq!(winner(["a.ccx", "b.ufo"]), "b.ufo");
    assert_eq!(winner(["game.hpi", "mod.ufo"]), "mod.ufo");
    assert_eq!(winner(["mod.ufo", "game.hpi"]), "mod.ufo");
}

#[test]
fn checking_overlaid_sources_meets_each_file_once() {
    let explorer = mount_all(vec![entries(vec![naming("a.ufo")]), entries(vec![naming("b.ufo")])]);
    let mut paths = Vec::new();
    let report = |checked: hexcavate_engine::Checked| {
        paths.push(checked.path);
        true
    };
    block_on(check(&explorer, &block_on(explorer.find("")).unwrap(), report)).unwrap();
    assert_eq!(paths, ["a.ufo", "a.ufo/Units/X.fbi", "b.ufo", "b.ufo/Units/X.fbi"]);
}

#[test]
fn the_exact_name_is_preferred_and_otherwise_the_last_twin() {
    let files = [("a.txt", "1"), ("A.txt", "2"), ("b.txt", "3"), ("b.txt", "4")];
    let explorer = mount(vec![("m.ufo", archive(&files))]);
    for folder in ["", "m.ufo/"] {
        let found = ["a.txt", "A.txt", "A.TXT", "b~2.txt", "b.txt"]
            .map(|name| text(&explorer, &format!("{folder}{name}")));
        assert_eq!(found, ["1", "2", "2", "3", "4"]);
    }
}

#[test]
fn a_separator_in_a_stored_name_makes_no_folder() {
    let mut bytes =
        hexcavate_samples::ta::Hpi::new().file("..?a?b", "x", Method::Stored).to_bytes();
    bytes.iter_mut().filter(|byte| **byte == b'?').for_each(|byte| *byte = b'/');
    assert_eq!(text(&mount(vec![("m.ufo", bytes)]), ".._a_b"), "x");
}

#[test]
fn a_broken_archive_does_not_stop_the_others() {
    let cut = archive(&[("units/x.fbi", "cut")])[..30].to_vec();
    let explorer =
        mount(vec![("a.ccx", cut), ("b.ccx", vec![]), ("c.ccx", vec![1; 99]), naming("d.ufo")]);
    assert_eq!(text(&explorer, "units/x.fbi"), "d.ufo");
    let warnings = crate::warnings(&crate::info_of(&explorer, "").unwrap());
    assert_eq!(warnings.len(), 3);
    for (warning, start) in
        warnings.iter().zip(["m0/a.ccx at 0x1c: ", "m0/b.ccx: ", "m0/c.ccx at 0x0: "])
    {
        assert!(warning.starts_with(&format!("skipped {start}")), "{warning}");
    }
}

#[test]
fn archives_nest_eight_deep() {
    let bytes = (0..9).fold(b"core".to_vec(), |inner, _| archive(&[("n.kmp", inner)]));
    let explorer = mount(vec![("n.kmp", bytes)]);
    assert!(block_on(explorer.open(&"n.kmp/".repeat(9))).is_ok());
    let error = block_on(explorer.open(&"n.kmp/".repeat(10))).err().unwrap();
    assert_eq!(
        (error.kind(), error.cause()),
        (ErrorKind::Limit, "archives nest deeper than the limit of 8")
    );
}

#[test]
fn an_unpacked_game_stays_beneath_a_mod() {
    let game = || entries(vec![("palettes/PALETTE.PAL", vec![]), ("units/x.fbi", "game".into())]);
    let own = || entries(vec![("units/x.fbi", "mod".into())]);
    for sources in [vec![game(), own()], vec![own(), game()]] {
        assert_eq!(text(&mount_all(sources), "units/x.fbi"), "mod");
    }
}
