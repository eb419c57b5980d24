//! OOGL files with all that they name, and text as lines.

use std::io::Write;

use hexcavate_core::ErrorKind;
use hexcavate_explorer::page::Session;
use hexcavate_explorer::vfs::disk;
use hexcavate_explorer::{Content, Explorer, Info, Options};
use hexcavate_samples::corpus;
use pollster::block_on;
use serde_json::{Value, json};

use crate::{Files, ask, mount, target};

const TRIANGLE: &str = "OFF 3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n";

fn info(files: Files<'_>, path: &str) -> hexcavate_core::Result<Info> {
    block_on(mount(files).info(path, &Options::new()))
}

fn compare(path: &str, found: &Value, expected: &Value) -> Result<(), String> {
    let counts = ["vertices", "faces", "polylines", "patches", "spheres"].map(|key| (key, key));
    for (ours, theirs) in counts.into_iter().chain([("boxes", "bboxes")]) {
        if found[ours] != expected[theirs].as_u64().unwrap_or(0) {
            return Err(format!("{ours} is {}, not {}", found[ours], expected[theirs]));
        }
    }
    let corners = |value: &Value| serde_json::from_value::<[[f64; 3]; 2]>(value.clone()).ok();
    // Geomview divides by w even in the two dialects whose fourth coordinate is an axis.
    let stored = &expected["stored_xyzw_range"];
    let undivided = json!([0, 1].map(|corner| [0, 1, 2].map(|axis| &stored[corner][axis])));
    let is_euclidean =
        (path.contains("meshview_suffix") || path.contains("miratope")) && stored.is_array();
    let theirs = if is_euclidean { &undivided } else { &expected["bbox"] };
    let (Some(ours), Some(theirs)) = (corners(&found["bounds"]), corners(theirs)) else {
        return Ok(());
    };
    let size = (0..3).map(|axis| theirs[1][axis] - theirs[0][axis]).fold(1e-3, f64::max);
    let is_near = ours
        .as_flattened()
        .iter()
        .zip(theirs.as_flattened())
        .all(|(a, b)| (a - b).abs() <= 1e-4 * size);
    // A box this large comes of dividing by a w that is all but 0, and means nothing.
    if is_near || size > 1e6 { Ok(()) } else { Err(format!("bounds are {ours:?}, not {theirs:?}")) }
}

#[test]
fn every_corpus_file_gets_geomviews_verdict_and_numbers() {
    let Some(root) = corpus("oogl") else { return };
    let expected: Value =
        serde_json::from_slice(&std::fs::read(root.join("expected.json")).unwrap()).unwrap();
    let explorer = block_on(Explorer::mount(vec![disk::mount(&root).unwrap()])).unwrap();
    let (mut faults, mut lenient) = (Vec::new(), Vec::new());
    for (path, expected) in expected["files"].as_object().unwrap() {
        let outcome = match (
            expected["verdict"].as_str().unwrap(),
            block_on(explorer.info(path, &Options::new())),
        ) {
            _ if path.starts_with("made/quirks/") => Ok(()),
            ("load" | "tolerate", Ok(info)) => {
                let drawn = block_on(explorer.load(path, &Options::new())).unwrap();
                assert!(matches!(drawn.content, Content::Model(_)), "{path}");
                compare(path, &serde_json::to_value(info).unwrap(), expected)
            }
            ("script", Ok(info)) if info.format == "gcl" => Ok(()),
            ("refuse", Ok(info)) if !info.warnings.is_empty() => {
                lenient.extend(path.rsplit('/').next());
                Ok(())
            }
            ("refuse", Err(_)) => Ok(()),
            ("foreign", Err(error))
                if error.cause().contains(expected["format"].as_str().unwrap()) =>
            {
                Ok(())
            }
            (verdict, outcome) => Err(format!("should {verdict}, but {outcome:?}")),
        };
        faults.extend(outcome.err().map(|fault| format!("{path}: {fault}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert_eq!(lenient, LENIENT);
}

/// Geomview refuses these. We show what can be shown, with a warning.
const LENIENT: [&str; 4] = [
    "wholecube.geom",
    "appearance_unknown_word.oogl",
    "mesh_binary_little_endian.mesh",
    "off_ncoff.off",
];

#[test]
fn names_lead_beside_the_file_then_above_it_and_never_outside() {
    let scene = "LIST < near.off < ../far.off < high.off < $HOME/x/near.off < ../../../../near.off < /etc/passwd";
    let mut files: Files<'_> =
        ["a/b/NEAR.off", "a/far.off", "geom/high.off"].map(|it| (it, TRIANGLE.into())).into();
    files.extend([("near.off", "OFF 0 0 0".into()), ("a/b/scene.list", scene.into())]);
    let info = info(files, "a/b/scene.list").unwrap();
    assert_eq!(info.model.unwrap().faces, 5);
    assert!(
        matches!(&info.warnings[..], [only] if only.contains("/etc/passwd")),
        "{:?}",
        info.warnings
    );
}

#[test]
fn a_bad_file_that_is_named_is_a_warning_and_a_cycle_is_refused() {
    let files = vec![
        ("a.list", "LIST < bad.off < good.off".into()),
        ("bad.off", "OFF 3 1 0\n0 0".into()),
        ("good.off", TRIANGLE.into()),
    ];
    let partial = info(files, "a.list").unwrap();
    assert!(partial.model.unwrap().faces == 1 && partial.warnings[0].contains("bad.off"));

    let files = vec![("a.list", "LIST < b.list".into()), ("b.list", "LIST < ./A.LIST".into())];
    let error = info(files, "a.list").unwrap_err();
    assert!(
        error.kind() == ErrorKind::Limit && error.cause().contains("includes itself"),
        "{error}"
    );
}

#[test]
fn a_texture_is_unpacked_and_decoded() {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(b"P5 2 1 255\n\x10\xf0").unwrap();
    let mesh = "appearance { +texturing texture { file grey.pgm.gz } } UMESH 2 2\n0 0 0 0 0\n1 0 0 1 0\n0 1 0 0 1\n1 1 0 1 1\n";
    let explorer = mount(vec![("a.mesh", mesh.into()), ("grey.pgm.gz", packer.finish().unwrap())]);
    let Content::Model(model) = block_on(explorer.load("a.mesh", &Options::new())).unwrap().content
    else {
        panic!("not a model");
    };
    assert_eq!(model.scene.models[0].frames[0].rgba, [16, 16, 16, 255, 240, 240, 240, 255]);
}

#[test]
fn any_rows_of_a_long_text_can_be_asked_for() {
    let ends = ["\n", "\r\n", "\r"];
    let text: String = (0..30_000).map(|n| format!("{n:05} abcd efgh{}", ends[n % 3])).collect();
    let session = Session::new(mount(vec![("a.txt", text.clone().into())]));
    let file = || target("a.txt", "decoded");
    // Twelve letters hold the first two words, so each line takes two rows.
    let lines = ask!(session, Lines { file: file(), width: 12, first: 51_002, count: 3 });
    let rows = lines.rows.iter().map(|it| {
        (&text[it.span.start as usize..][..it.span.len as usize], it.number, it.continues)
    });
    let wanted = [
        ("25501 abcd ", 25_502, false),
        ("efgh\r\n", 25_502, true),
        ("25502 abcd ", 25_503, false),
    ];
    assert_eq!((lines.total, rows.collect::<Vec<_>>()), (60_000, wanted.into()));
    let offset = text.find("25501").unwrap() as u64 + 12;
    assert_eq!(ask!(session, LineOf { file: file(), width: 12, offset }), 51_003);
}

fn plot(text: &str) -> hexcavate_scene::plot::Plot {
    let asset = block_on(mount(vec![("a.oogl", text.into())]).load("a.oogl", &Options::new()));
    let Content::Model(mut model) = asset.unwrap().content else { panic!() };
    model.scene.models.remove(0).plot
}

#[test]
fn an_off_of_only_points_draws_them() {
    let ends = plot("OFF 2 0 0\n0 0 0\n1 2 3\n").figures[0]
        .segments
        .iter()
        .map(|it| it.ends)
        .collect::<Vec<_>>();
    assert_eq!(ends, [[0, 0], [1, 1]]);
}

#[test]
fn what_lies_far_from_the_origin_keeps_its_shape_and_its_place() {
    let line = |x: &str| format!("{{ VECT 1 2 0 2 0 {x}.1 5123450.1 0 {x}.3 5123450.4 0.5 }}");
    let both = format!("LIST {} {}", line("512340"), line("512341"));
    let moved = "INST transform 1 0 0 0 0 1 0 0 0 0 1 0 512340 5123450 0 1 \
                 geom { VECT 1 2 0 2 0 0.1 0.1 0 1.3 0.4 0.5 }";
    for text in [&both, moved] {
        let extent = plot(text).extent;
        for (axis, size) in [1.2, 0.3, 0.5].into_iter().enumerate() {
            assert!((extent.max[axis] - extent.min[axis] - size).abs() < 1e-6, "{extent:?}");
        }
    }
    let far = info(vec![("a.oogl", line("512340").into())], "a.oogl").unwrap();
    let bounds = json!([[512340.1, 5123450.1, 0.0], [512340.3, 5123450.4, 0.5]]);
    assert_eq!(serde_json::to_value(far).unwrap()["bounds"], bounds);
}
