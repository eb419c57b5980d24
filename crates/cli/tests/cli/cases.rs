//! The small inputs that once went wrong, read where they lie.

use hexcavate_samples::case;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{json, run, text};

#[test]
fn other_programs_files_hold_the_same_tetrahedron() {
    let Some(folder) = case("oogl") else { return };
    let near = json!([[0.0, 0.0, 0.0], [2.0, 3.0, 4.0]]);
    let far = json!([[512340.1, 5123450.1, 0.0], [512340.3, 5123450.4, 0.4]]);
    for (name, faces, bounds) in [
        ("gcl-unclosed.oogl", 4, &near),
        ("off-colour-first.off", 4, &near),
        ("off-far.off", 4, &far),
        ("off-points.off", 0, &near),
        ("off-qhull.off", 4, &near),
        ("off-scalars.off", 4, &near),
    ] {
        let info = json(&folder, &format!("info {name}"));
        let found = (&info["vertices"], &info["faces"], &info["bounds"]);
        assert_eq!(found, (&json!(4), &json!(faces), bounds), "{name}");
    }
}

#[test]
fn total_annihilations_give_what_the_game_would() {
    let Some(folder) = case("ta") else { return };
    let info = |line: &str, key: &str| json(&folder, &format!("info {line}"))[key].clone();
    assert_eq!(info("gp3-order/objects3d/a.3do", "archive"), "TAESC.gp3");
    assert_eq!(info("mount-hides/mod/objects3d/a.3do --mount mount-hides/game", "size"), 858);
    assert_eq!(info("mount-hides/game/objects3d/a.3do --mount mount-hides/mod", "size"), 430);
    assert_eq!(info("feature-twice/maps/m.tnt", "features"), 1);
    assert_eq!(info("gaf-overhang.gaf", "width"), 6);
    assert_eq!(info("gaf-empty-first.gaf", "width"), 2);
    assert_eq!(info("pal-as-pcx.pcx", "format"), "pal");
    let unit = run(&folder, "cat key-ff/units/a.fbi", 0).stdout;
    assert_eq!(text(&unit), "[UNITINFO]{UnitName=A;}");
    let problems = |name: &str| json(&folder, &format!("check {name}"))["problems"].clone();
    assert!(problems("no-semicolon.tdf")[0]["message"].as_str().unwrap().starts_with("at line 3"));
    assert_eq!(problems("nbsp.fbi")[1]["names"], json!(["nowhere"]));
    // Its palette comes from the portrait in `ZUnitPic`.
    let warnings = info("renamed-folders/objects3d/tower.3do", "warnings").to_string();
    assert!(warnings.contains("from the unit pictures"), "{warnings}");

    let out = TempDir::new().unwrap();
    std::fs::copy(folder.join("gaf-empty-first.gaf"), out.path().join("a.gaf")).unwrap();
    run(&out, "export a.gaf -o a.png", 0);
    // A PNG's width and height follow 16 bytes of header.
    assert_eq!(std::fs::read(out.path().join("a.png")).unwrap()[16..24], [0, 0, 0, 2, 0, 0, 0, 2]);
}

#[test]
fn sound_gamecube_files_pass() {
    let Some(folder) = case("gamecube") else { return };
    for name in ["rebuilder", "blend-shapes.arc"] {
        assert_eq!(text(&run(&folder, &format!("check {name}"), 0).stderr), "");
    }
    let warnings: Value = json(&folder, "info palette-count0.bti")["warnings"].clone();
    assert!(warnings[0].as_str().unwrap().contains("0 colours"));
}
