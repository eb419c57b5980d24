//! `diff`, `query`, `trace`, templates, and what `info` and `dissect` give scripts.

use serde_json::{Value, json};

use crate::{command, desk, json, run, text, write};

fn lines(bytes: &[u8]) -> Vec<Value> {
    text(bytes).lines().map(|it| serde_json::from_str(it).unwrap()).collect()
}

#[test]
fn a_diff_has_a_line_for_each_difference_and_succeeds() {
    let desk = desk();
    write(&desk, "a/units/t.fbi", "[UNITINFO]{Name=Tank;Cost=2;}");
    write(&desk, "a/gone.txt", "x");
    write(&desk, "b/units/t.fbi", "[UNITINFO]{Name=Tank;Cost=3;}");
    let found = lines(&run(&desk, "diff a b --json", 0).stdout);
    assert_eq!(
        found[0],
        json!({ "path": "gone.txt", "change": "removed", "field": null, "before": "a file", "after": null })
    );
    assert_eq!(
        found[1..],
        [
            json!({ "path": "units/t.fbi", "change": "changed", "field": "UNITINFO/Cost", "before": "2", "after": "3" })
        ]
    );
    assert_eq!(
        text(&run(&desk, "diff a/units/t.fbi b/units/t.fbi", 0).stdout),
        "~ UNITINFO/Cost: 2 → 3\n"
    );
    run(&desk, "diff a nowhere", 1);
}

#[test]
fn a_query_sees_each_file_and_nothing_else() {
    let desk = desk();
    write(&desk, "game/units/t.fbi", "[UNITINFO]{Name=Tank;Cost=1;COST=2.5;}");
    write(&desk, "game/units/bad.3do", [1, 0, 0, 0]);
    let query = |filter: &str, code| {
        let output = command(&desk, "query").args([filter, "game"]).output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{}", text(&output.stderr));
        (lines(&output.stdout), text(&output.stderr).to_owned())
    };
    assert_eq!(
        query("select(.path == \"units/t.fbi\") | .values", 0).0,
        [json!({ "unitinfo": { "name": "Tank", "cost": 2.5 } })]
    );
    assert_eq!(
        query(
            "select(.path == \"objects3d/m.3do\") | [.fields.piece[].name], [.texture_list[].name]",
            0
        )
        .0,
        [json!(["base", "fin", "flare"]), json!(["raw", "runs"])]
    );
    let (paths, warnings) = query("select(.error or (.path | test(\"inner.ufo/\"))) | .path", 0);
    assert!(
        paths.len() > 1
            && paths.contains(&json!("units/bad.3do"))
            && warnings.contains("bad.3do at 0x")
    );
    assert!(query(".a | )", 2).1.contains("column 6"));
    let endless = command(&desk, "query").args(["def f: 1 + f; f", "game/units/t.fbi"]).output();
    assert!(String::from_utf8(endless.unwrap().stderr).unwrap().contains("too deeply"));
    for filter in ["env", "$ENV", "input", "import \"a\" as $a; 1", "include \"a\"; 1"] {
        let output = command(&desk, "query").args([filter, "game/units/t.fbi"]).output().unwrap();
        assert!(!output.status.success() && output.stdout.is_empty(), "{filter}");
    }
}

#[test]
fn info_takes_several_paths_and_dissect_a_field_and_a_depth() {
    let desk = desk();
    let all =
        lines(&run(&desk, "info game/objects3d/m.3do nowhere game/data.hpi --json", 1).stdout);
    assert_eq!(
        Vec::from_iter(all.iter().map(|it| &it["path"])),
        ["game/objects3d/m.3do", "game/data.hpi"]
    );
    let header = &json(&desk, "dissect game/objects3d/m.3do fin/header --depth 2")["fields"][0];
    let origin =
        header["children"].as_array().unwrap().iter().find(|it| it["name"] == "origin").unwrap();
    assert_eq!((&header["name"], &origin["children"]), (&json!("header"), &json!([])));
    assert!(
        text(&run(&desk, "dissect game/objects3d/m.3do --field fin/nose", 2).stderr)
            .contains("header")
    );
}

#[test]
fn a_template_dissects_tabulates_and_edits() {
    let desk = desk();
    write(
        &desk,
        "ksy/common/two.ksy",
        "meta: {id: two}\nseq: [{id: a, type: u1}, {id: b, type: s2be}]",
    );
    write(
        &desk,
        "ksy/game/t.ksy",
        "meta: {imports: [/common/two]}\nseq: [{id: rows, type: two, repeat: eos}]",
    );
    write(&desk, "t.xyz", [1, 0, 2, 3, 255, 254]);
    let rows = &json(&desk, "dissect t.xyz --template ksy/game/t.ksy")["fields"][0];
    assert_eq!(
        (&rows["name"], &rows["children"][1]["children"][1]["value"]),
        (&json!("rows"), &json!(-2))
    );
    assert!(
        text(&run(&desk, "dissect t.xyz --template ksy/game/t.ksy --csv rows", 0).stdout)
            .contains(",3,-2")
    );
    run(&desk, "set t.xyz rows[1]/b=258 --template ksy/game/t.ksy -o u.xyz", 0);
    assert_eq!(std::fs::read(desk.path().join("u.xyz")).unwrap(), [1, 0, 2, 3, 1, 2]);
    write(&desk, "cut.xyz", [1, 0, 2, 3, 0]);
    let error = run(&desk, "dissect cut.xyz --template ksy/game/t.ksy", 1).stderr;
    assert!(text(&error).contains("cut.xyz at 0x4: b, on line 2 of "), "{}", text(&error));
}

#[test]
fn a_trace_ends_in_the_rendered_colour() {
    let (desk, view) = (desk(), "m.bmd --size 64x64 --eye=5,10,40 --target=5,10,0 --samples 1");
    write(&desk, "m.bmd", hexcavate_samples::j3d::small_model().to_bytes());
    run(&desk, &format!("render {view} -o a.png"), 0);
    let file = std::io::Cursor::new(std::fs::read(desk.path().join("a.png")).unwrap());
    let mut pixels = vec![0; 4 * 64 * 64];
    png::Decoder::new(file).read_info().unwrap().next_frame(&mut pixels).unwrap();
    let trace = json(&desk, &format!("trace {view} --pixel=34,30"));
    let colour: [u8; 4] = serde_json::from_value(trace["color"].clone()).unwrap();
    assert!(colour.iter().zip(&pixels[4 * (30 * 64 + 34)..]).all(|(a, b)| a.abs_diff(*b) <= 2));
    assert_eq!(
        (
            &trace["fragments"][0]["material"],
            trace["fragments"][0]["stages"].as_array().unwrap().len()
        ),
        (&json!("skin"), 1)
    );
    run(&desk, &format!("trace {view} --pixel=64,0"), 2);
}
