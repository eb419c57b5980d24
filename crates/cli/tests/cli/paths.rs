//! Paths as people type them, and names as archives store them.

use std::fs;
use std::path::Path;

use hexcavate_samples::ta::{Hpi, Method, Piece};
use serde_json::json;

use crate::{desk, json, run, small, text, write};

#[test]
fn a_loose_model_finds_the_game_above_it_however_it_is_named() {
    let desk = desk();
    for (from, path) in [
        ("", "./game//objects3d/./m.3do"),
        ("", "game/OBJECTS3D/M.3DO"),
        ("", "game/data.hpi/textures/../../objects3d/m.3do"),
        ("game", "objects3d/m.3do"),
        ("game/objects3d", "m.3do"),
        ("game/objects3d", "../objects3d/m.3do"),
        ("game/objects3d", "../../game/objects3d/m.3do"),
    ] {
        let info = json(desk.path().join(from), &format!("info {path}"));
        assert_eq!((&info["nodes"], &info["warnings"]), (&json!(3), &json!([])), "{path}");
    }
    let listing = json(&desk, "ls game");
    for (from, path) in [
        ("", "game/"),
        ("game", ""),
        ("game", "."),
        ("game/objects3d", ".."),
        ("", "game/textures/.."),
    ] {
        assert_eq!(json(desk.path().join(from), &format!("ls {path}")), listing, "{path}");
    }
    assert_eq!(json(&desk, "ls game/data.hpi/"), json(&desk, "ls game/data.hpi"));
}

#[test]
fn a_lone_model_borrows_from_what_is_mounted() {
    let desk = desk();
    write(&desk, "far/away/lone/m.3do", small("model.3do"));
    let output = run(&desk, "info far/away/lone/m.3do", 0);
    assert!(text(&output.stderr).starts_with("warning: 2 textures are missing"));
    assert!(!text(&output.stdout).contains("missing"));
    for source in ["game", "game/data.hpi"] {
        assert_eq!(
            json(&desk, &format!("info far/away/lone/m.3do --mount {source}"))["warnings"],
            json!([])
        );
    }
}

#[test]
fn a_missing_file_mentions_the_archive_that_was_skipped() {
    let desk = desk();
    write(&desk, "game/broken.ufo", "HAPI");
    run(&desk, "cat game/textures/t.gaf", 0);
    assert!(
        text(&run(&desk, "cat game/units/x.fbi", 1).stderr)
            .contains("skipped game/broken.ufo at 0x4")
    );
}

fn contents_under(folder: &Path) -> Vec<Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .flat_map(|it| if it.is_dir() { contents_under(&it) } else { vec![fs::read(it).unwrap()] })
        .collect()
}

#[test]
fn hostile_names_stay_text_and_stay_inside_the_output() {
    let names = [
        "../x",
        "../../x",
        "..\\..\\y",
        "./z",
        "/root",
        "..",
        "<img src=x onerror=f()>",
        "\x1b]0;title\x07",
        "line\nbreak",
        "line\tbreak",
        "twin",
        "twin",
        "TWIN",
        "both",
        "both/inner",
        "C:evil",
        "nul",
    ];
    let add = |hpi: Hpi, (index, name)| hpi.file(name, [index], Method::Lz77);
    let desk = tempfile::TempDir::new().unwrap();
    write(&desk, "in/bad.ufo", (0_u8..).zip(names).fold(Hpi::new(), add).to_bytes());
    write(&desk, "in/m.3do", Piece::new("\x1b[2J").to_bytes());
    for line in ["ls -r in", "dissect in/bad.ufo", "check in", "info in/m.3do", "dissect in/m.3do"]
    {
        for flag in ["", "--json"] {
            let output = run(&desk, &format!("{line} {flag}"), 0);
            let printed = [text(&output.stdout), text(&output.stderr)].concat();
            assert!(!printed.contains(|c: char| c.is_control() && c != '\n'), "{line} {flag}");
        }
    }
    let listed = json(&desk, "ls in/bad.ufo");
    assert!(listed.as_array().unwrap().iter().any(|row| row["path"] == names[6]));

    // Doing it again must change nothing.
    for _ in 0..2 {
        run(&desk, "extract in/bad.ufo -o a/b/out --force", 0);
        let mut found = contents_under(&desk.path().join("a/b/out")).concat();
        found.sort();
        assert!(found.into_iter().eq(0..names.len() as u8));
        assert_eq!(contents_under(desk.path()).len(), names.len() + 2);
    }
}

#[cfg(unix)]
#[test]
fn links_lead_neither_out_of_the_output_nor_round_in_circles() {
    let desk = desk();
    for folder in ["out", "elsewhere"] {
        fs::create_dir(desk.path().join(folder)).unwrap();
    }
    std::os::unix::fs::symlink("../elsewhere", desk.path().join("out/Textures")).unwrap();
    run(&desk, "extract game/data.hpi -o out --force", 1);
    assert!(contents_under(&desk.path().join("elsewhere")).is_empty());

    let before = json(&desk, "ls -r game");
    std::os::unix::fs::symlink("..", desk.path().join("game/objects3d/up")).unwrap();
    assert_eq!(json(&desk, "ls -r game"), before);
}

#[test]
fn a_file_named_on_disk_is_never_replaced_by_what_is_mounted() {
    let desk = desk();
    for side in ["one", "two"] {
        write(&desk, &format!("{side}/units/x.fbi"), side);
    }
    assert_eq!(text(&run(&desk, "cat one/units/x.fbi --mount two", 0).stdout), "one");
    // One that only an archive supplies is still the mod's to replace.
    write(&desk, "two/textures/t.gaf", "mod");
    assert_eq!(text(&run(&desk, "cat game/textures/t.gaf --mount two", 0).stdout), "mod");
}
