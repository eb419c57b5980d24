//! Keys, streams and exit codes.

use std::fs;
use std::process::Stdio;

use hexcavate_samples::ta::{Hpi, Method};
use serde_json::{Value, json};

use crate::{command, desk, json, run, small, text, write};

#[test]
fn ls_descends_folders_but_not_nested_archives() {
    let file = |path, name| json!({"path": path, "kind": "file", "size": small(name).len()});
    let dir = |path| json!({"path": path, "kind": "dir", "size": 0});
    let (desk, inner) = (desk(), file("inner.ufo", "v1.ufo"));
    assert_eq!(json(&desk, "ls game/data.hpi"), json!([inner, dir("palettes"), dir("Textures")]));
    let (palette, textures) =
        (file("palettes/palette.pal", "palette.pal"), file("Textures/t.gaf", "textures.gaf"));
    assert_eq!(
        json(&desk, "ls -r game/data.hpi"),
        json!([inner, dir("palettes"), palette, dir("Textures"), textures])
    );
    assert_eq!(json(&desk, "ls game/textures")[0]["archive"], "data.hpi");
}

#[test]
fn info_has_each_formats_keys() {
    let desk = desk();
    // A cube of side 16 less its selection primitive, a triangle on top, and an empty piece.
    let model = json!({
        "format": "3do", "size": small("model.3do").len(), "nodes": 3, "vertices": 8 + 3, "faces": 6 + 1,
        "triangles": 2 * 5 + 1, "materials": 3, "textures": 2, "node_names": ["base", "fin", "flare"],
        "texture_names": ["raw", "runs"], "bounds": [[-8.0, 0.0, -8.0], [8.0, 17.5, 8.0]], "warnings": [],
        "material_list": [
            {"name": "raw", "textures": ["raw"]}, {"name": "runs", "textures": ["runs"]},
            {"name": "colour 7", "textures": []},
        ],
        "texture_list": [
            {"name": "raw", "format": null, "width": 2, "height": 2},
            {"name": "runs", "format": null, "width": 4, "height": 2},
        ],
    });
    assert_eq!(json(&desk, "info game/objects3d/m.3do"), model);
    write(&desk, "p.pcx", small("rgb.pcx"));
    for (path, expected) in [
        ("game/data.hpi", json!({"format": "hpi", "entries": 3})),
        ("game/textures/t.gaf", json!({"format": "gaf", "sequences": 2, "frames": 3, "width": 2})),
        ("p.pcx", json!({"format": "pcx", "width": 2, "height": 2})),
    ] {
        let found = json(&desk, &format!("info {path}"));
        assert_eq!(found["warnings"], json!([]));
        expected
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(key, value)| assert_eq!(found[key], *value, "{path}"));
    }
}

#[test]
fn dissect_and_cat_show_either_layer() {
    let desk = desk();
    let found = json(&desk, "dissect game/objects3d/m.3do");
    assert_eq!(
        (&found["size"], &found["unclaimed"]),
        (&json!(small("model.3do").len()), &json!(0))
    );
    let count = json!({"name": "vertex_count", "offset": 4, "size": 4, "type": "i32", "value": 8, "children": []});
    assert_eq!(found["fields"][0]["children"][0]["children"][1], count);
    let listing = run(&desk, "dissect game/objects3d/m.3do", 0).stdout;
    assert!(
        text(&listing)
            .lines()
            .any(|it| it.starts_with("00000004  08 00 00 00")
                && it.ends_with("vertex_count: i32 = 8"))
    );

    let cat = |rest: &str| run(&desk, &format!("cat game/{rest}"), 0).stdout;
    assert_eq!(cat("textures/t.gaf"), small("textures.gaf"));
    assert_eq!(cat("textures/t.gaf --decompress"), small("textures.gaf"));
    let archive = fs::read(desk.path().join("game/data.hpi")).unwrap();
    assert_eq!(cat("data.hpi"), archive);
    let packed = cat("textures/t.gaf --layer stored");
    assert!(archive.windows(packed.len()).any(|window| window == packed));
    let stored = json(&desk, "dissect game/textures/t.gaf --layer stored");
    assert_eq!(
        (&stored["size"], &stored["fields"][1]["name"]),
        (&json!(packed.len()), &json!("chunk[0]"))
    );
}

#[test]
fn check_enters_nested_archives_and_goes_on_after_a_fault() {
    let desk = desk();
    assert!(text(&run(&desk, "check game", 0).stdout).ends_with("9 checked, 0 failed\n"));
    write(&desk, "game/cut.3do", &small("model.3do")[..30]);
    let output = run(&desk, "check game --json", 1);
    let lines: Vec<Value> =
        text(&output.stdout).lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    let error = "game/cut.3do at 0x1c: name_offset needs 4 bytes, 2 remain";
    assert_eq!(
        lines[0],
        json!({"path": "cut.3do", "format": "3do", "ok": false, "error": error, "size": 30, "unclaimed": 2})
    );
    assert!(lines[1..].iter().all(|line| line["ok"] == true && line["error"].is_null()));
    assert!(lines.iter().any(|line| line["path"] == "data.hpi/inner.ufo/d/e/a.txt"));

    let output = run(&desk, "dissect game/cut.3do --json", 1);
    let found: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        (&found["fields"][1]["type"], &found["fields"][1]["offset"]),
        (&json!("error"), &json!(28))
    );
    assert_eq!(text(&output.stderr), format!("error: {error}\n"));
}

#[test]
fn failures_go_to_stderr_with_their_exit_code() {
    let desk = desk();
    write(&desk, "game/cut.gaf", &small("textures.gaf")[..200]);
    for (line, code, words) in [
        ("cat game/nope", 1, "game/nope: no such file"),
        ("cat game", 1, "this is a folder"),
        ("ls game/objects3d/m.3do/x", 1, "not a folder or an archive"),
        ("info game/cut.gaf --json", 1, "game/cut.gaf at 0x"),
        ("ls game --mount nope", 1, "nope: no such file"),
        ("dissect game/data.hpi --layer x", 1, "only decoded, stored"),
        ("render game/data.hpi -o x.png", 1, "not a model"),
        ("", 2, "Usage"),
        ("cat", 2, "<PATH>"),
        ("ls --nope", 2, "--nope"),
        ("extract game", 2, "--output"),
        ("render game/objects3d/m.3do -o x.png --size 99999x1", 2, "640x480"),
        ("render game/objects3d/m.3do -o x.png --eye=1,2", 2, "3 numbers"),
        ("render game/objects3d/m.3do -o x.png --samples 3", 2, "1 or 4"),
    ] {
        let output = run(&desk, line, code);
        assert!(
            output.stdout.is_empty() && text(&output.stderr).contains(words),
            "{line}: {output:?}"
        );
    }
    assert!(!desk.path().join("x.png").exists());
    for verb in
        ["", "ls", "cat", "info", "dissect", "check", "extract", "render", "export", "serve"]
    {
        assert!(text(&run(&desk, &format!("{verb} --help"), 0).stdout).contains("Usage:"));
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = desk();
    for line in [
        "ls -r game",
        "cat game/data.hpi",
        "info game",
        "dissect game/data.hpi",
        "check game --json",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = command(&desk, line).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), text(&output.stderr)), (Some(0), ""), "{line}");
    }
}

#[test]
fn extract_replaces_files_only_when_forced() {
    let desk = desk();
    let output = run(&desk, "extract game/data.hpi -o out", 0);
    assert!(output.stdout.is_empty() && output.stderr.is_empty());
    let read = || fs::read(desk.path().join("out/Textures/t.gaf")).unwrap();
    assert_eq!(read(), small("textures.gaf"));
    write(&desk, "out/Textures/t.gaf", "mine");
    run(&desk, "extract game/data.hpi -o out", 1);
    assert_eq!(read(), b"mine");
    run(&desk, "extract game/data.hpi -o out --force", 0);
    assert_eq!(read(), small("textures.gaf"));
}

#[test]
fn a_damaged_member_leaves_no_file_and_stops_no_other() {
    let desk = desk();
    let mut bytes =
        Hpi::new().file("z", "good", Method::Lz77).file("a", "spoilt", Method::Lz77).to_bytes();
    let in_payload = bytes.len() - 40;
    bytes[in_payload] ^= 1;
    write(&desk, "bad.ufo", bytes);
    assert!(text(&run(&desk, "extract bad.ufo -o out", 1).stderr).contains("in a: checksum"));
    let names = fs::read_dir(desk.path().join("out")).unwrap().map(|it| it.unwrap().file_name());
    assert!(names.eq(["z"]));
}

#[test]
fn each_shell_completes_the_commands() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = run(".", &format!("completions {shell}"), 0).stdout;
        assert!(["dissect", "serve", "decompress"].iter().all(|it| text(&script).contains(it)));
    }
    run(".", "completions dos", 2);
}
