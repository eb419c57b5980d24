//! What `check` passes, fails and warns of.

use hexcavate_engine::{Checked, Explorer, check};
use hexcavate_samples::ta::{Frame, Sequence, gaf, pal};
use hexcavate_samples::{games, j3d};
use hexcavate_vfs::disk;
use pollster::block_on;

use crate::{Files, archive, mount};

fn check_all(explorer: &Explorer) -> Vec<Checked> {
    let mut all = Vec::new();
    let mut report = |checked| {
        all.push(checked);
        true
    };
    block_on(check(explorer, &block_on(explorer.find("")).unwrap(), &mut report)).unwrap();
    block_on(hexcavate_engine::check_levels(explorer, "", report));
    all
}

/// For each file: its format, whether it passed, and the kinds of its problems.
fn verdicts(files: Files<'_>) -> Vec<(&'static str, bool, Vec<&'static str>)> {
    let all = check_all(&mount(files)).into_iter();
    all.map(|it| (it.format, it.ok, it.problems.iter().map(|it| it.kind).collect())).collect()
}

/// An animation of one block, whose header claims `size` bytes.
fn unplayed(kind: &str, size: u32) -> Vec<u8> {
    let sizes = [size, 1].map(u32::to_be_bytes);
    [b"J3D1", kind.as_bytes(), sizes.as_flattened(), &[0xff; 16], b"VCK1\0\0\0\x20", &[0; 24]]
        .concat()
}

#[test]
fn sound_files_of_real_games_pass() {
    let mut header = vec![0; 0x2440];
    header[0x1c..0x20].copy_from_slice(&[0xc2, 0x33, 0x9f, 0x3d]);
    let files = vec![
        ("&&systemdata/ISO.hdr", header.clone()),
        ("a.bpa", unplayed("bpa1", 64)),
        ("a.bxa", unplayed("bxa1", 64)),
        ("a.bxk", unplayed("bxk1", 64)),
        ("GUIPAL.PCX", pal(&[[1, 2, 3]; 256])),
        ("menu.gui", "2 1 \r\n2 0 0 640 480\r\n".into()),
    ];
    let formats = ["boot", "j3d-animation", "j3d-animation", "j3d-animation", "pal", "text"];
    assert_eq!(verdicts(files.clone()), formats.map(|format| (format, true, vec![])));
    assert!(crate::info_of(&mount(files), "a.bxk").is_ok());

    let cut = verdicts(vec![("a.bxk", unplayed("bxk1", 640)), ("a.iso", header)]);
    assert_eq!(cut, [("j3d-animation", false, vec![]), ("gcm", false, vec![])]);
}

#[test]
fn a_kind_that_is_not_read_is_no_failure_but_damage_is() {
    let files = vec![
        ("a.3do", b"3DO 2.1\n".repeat(9)),
        ("a.arc", b"SARC\0\x14 and so on".into()),
        ("a.bmd", b"BMD0 of the DS".into()),
        ("save.hpi", b"HAPIBANK and so on, and so on".into()),
    ];
    let formats = ["unknown", "other-archive", "unknown", "unknown"];
    assert_eq!(verdicts(files), formats.map(|format| (format, true, vec!["unread"])));

    let mut pictures = gaf(&[Sequence::new("s", [Frame::raw(1, 1, [0])])]);
    // Its frame's encoding, after the header, an offset, a sequence and a slot.
    pictures[12 + 4 + 40 + 8 + 9] = 7;
    let cut = j3d::small_model().to_bytes()[..100].to_vec();
    let damaged = verdicts(vec![("a.bmd", cut), ("a.gaf", pictures)]);
    assert_eq!(damaged, [("bmd", false, vec![]), ("gaf", false, vec![])]);
}

#[test]
fn what_a_parser_warns_of_is_reported() {
    let explorer = mount(vec![
        ("a.off", "OFF 1 0 0\n0 0 0\nrest".into()),
        ("a.tdf", "[PEA]\n{\nname=Pea gun\nrange=200;\n}".into()),
    ]);
    for checked in check_all(&explorer) {
        let warnings = crate::warnings(&crate::info_of(&explorer, &checked.path).unwrap());
        let [problem] = &checked.problems[..] else { panic!("{checked:?}") };
        assert!(checked.ok && problem.message.starts_with("at line 3"), "{checked:?}");
        assert_eq!(warnings, [&*problem.message]);
    }
}

#[test]
fn a_loose_unit_or_weapon_is_reported_where_an_archive_has_it_too() {
    let weapon = "[PEA]{range=1;}";
    let twins =
        [("gamedata/a.tdf", "[a]{}"), ("units/a.fbi", "[UNITINFO]{}"), ("weaponE/a.tdf", weapon)];
    let mut files: Files<'_> = twins.iter().map(|&(path, text)| (path, text.into())).collect();
    files.extend([("a.ufo", archive(&twins)), ("units/b.fbi", "[UNITINFO]{}".into())]);
    let all = check_all(&mount(files));
    let problems = all.iter().flat_map(|it| it.problems.iter().map(move |problem| (it, problem)));
    let found: Vec<_> =
        problems.map(|(it, problem)| (&*it.path, problem.kind, &*problem.names[0])).collect();
    assert_eq!(found, ["units/a.fbi", "weaponE/a.tdf"].map(|it| (it, "loose-definition", "a.ufo")));
}

#[test]
fn every_real_game_passes() {
    let Some(root) = games("") else { return };
    let folders = std::fs::read_dir(root).unwrap().map(|it| it.unwrap().path());
    let mut count = 0;
    for folder in folders.filter(|it| it.is_dir()) {
        let all =
            check_all(&block_on(Explorer::mount(vec![disk::mount(&folder).unwrap()])).unwrap());
        let failures: Vec<_> = all.iter().filter(|it| !it.ok).map(|it| &it.error).collect();
        assert!(failures.is_empty(), "{failures:?}");
        count += all.len();
    }
    assert!(count > 0, "HEXCAVATE_GAMES holds no game");
}
