//! What `extract` and `export` both promise about the files that they write.

use std::fs;
use std::path::Path;

use hexcavate_samples::ta::{Frame, Hpi, Method, Sequence, gaf, pcx_rgb};
use tempfile::TempDir;

use crate::{run, text, write};

/// Each, with the suffix that it gives a PCX.
const VERBS: [(&str, &str); 2] = [("extract", "pcx"), ("export", "png")];

/// The paths of the files and links beneath a folder, in order.
pub fn files_under(folder: &Path) -> Vec<String> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        match entry.file_type().unwrap().is_dir() {
            true => {
                files.extend(files_under(&entry.path()).iter().map(|it| format!("{name}/{it}")))
            }
            false => files.push(name),
        }
    }
    files.sort();
    files
}

/// `in.ufo` has a picture of a colour of its own under each name.
fn desk_with(names: &[&str]) -> TempDir {
    let add =
        |hpi: Hpi, (n, name): (u8, &&str)| hpi.file(name, pcx_rgb(1, 1, &[[n; 3]]), Method::Lz77);
    let desk = TempDir::new().unwrap();
    write(&desk, "in.ufo", (0..).zip(names).fold(Hpi::new(), add).to_bytes());
    desk
}

#[test]
fn every_name_keeps_its_own_file_inside_the_output() {
    let names = [
        "twin.pcx",
        "TWIN.pcx",
        "d/x.pcx",
        "D/x.pcx",
        "../up.pcx",
        "/top.pcx",
        "\x07.pcx",
        "\x08.pcx",
    ];
    for (verb, _) in VERBS {
        let desk = desk_with(&names);
        for _ in 0..2 {
            run(&desk, &format!("{verb} in.ufo -o a/out --force"), 0);
            let out = desk.path().join("a/out");
            let read = |name: &String| fs::read(out.join(name)).unwrap();
            let contents: std::collections::HashSet<_> =
                files_under(&out).iter().map(read).collect();
            assert_eq!(
                (contents.len(), files_under(desk.path()).len()),
                (names.len(), names.len() + 1)
            );
        }
    }
}

#[test]
fn names_from_inside_a_file_stay_inside_the_output() {
    let desk = TempDir::new().unwrap();
    let sequences =
        ["../../x", "..", "", "a", "A"].map(|it| Sequence::new(it, [Frame::raw(1, 1, [1])]));
    write(&desk, "t.gaf", gaf(&sequences));
    run(&desk, "export t.gaf -o out", 0);
    let expected =
        ["A~2", "_.._.._x", "_..", "_", "a"].map(|it| format!("out/t.pictures/{it}.png"));
    let files = files_under(desk.path());
    assert!(files.len() == 6 && expected.iter().all(|it| files.contains(it)), "{files:?}");
}

#[test]
fn nothing_is_replaced_unasked() {
    for (verb, suffix) in VERBS {
        let (desk, mine) = (desk_with(&["a.pcx", "b.pcx"]), format!("out/a.{suffix}"));
        write(&desk, &mine, "mine");
        let refusal = run(&desk, &format!("{verb} in.ufo -o out"), 1);
        assert!(text(&refusal.stderr).contains("--force"));
        assert_eq!(fs::read(desk.path().join(&mine)).unwrap(), b"mine");
        assert_eq!(files_under(&desk.path().join("out")).len(), 2);
        run(&desk, &format!("{verb} in.ufo -o out --force"), 0);
        assert_ne!(fs::read(desk.path().join(&mine)).unwrap(), b"mine");
    }
    let desk = desk_with(&["a.pcx"]);
    write(&desk, "a.png", "mine");
    run(&desk, "export in.ufo/a.pcx -o a.png", 1);
    assert_eq!(fs::read(desk.path().join("a.png")).unwrap(), b"mine");
}

#[cfg(unix)]
#[test]
fn no_link_is_followed() {
    for (verb, suffix) in VERBS {
        let desk = desk_with(&["d/x.pcx", "a.pcx", "b.pcx"]);
        write(&desk, "far/mine", "mine");
        fs::create_dir(desk.path().join("out")).unwrap();
        let (a, b) = (format!("a.{suffix}"), format!("b.{suffix}"));
        for (link, target) in [("d", "../far"), (&a, "../far/mine"), (&b, "../far/new")] {
            std::os::unix::fs::symlink(target, desk.path().join("out").join(link)).unwrap();
        }
        for flag in ["", "--force"] {
            run(&desk, &format!("{verb} in.ufo -o out {flag}"), 1);
            assert_eq!(files_under(&desk.path().join("far")), ["mine"]);
            assert_eq!(fs::read(desk.path().join("far/mine")).unwrap(), b"mine");
            assert_eq!(desk.path().join("out").join(&a).is_symlink(), flag.is_empty());
        }
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_half_way_leaves_nothing() {
    let mut seed = 1_u32;
    let noise = [(); 64 * 64].map(|()| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        std::array::from_fn(|part| seed.to_be_bytes()[part])
    });
    for (verb, suffix) in VERBS {
        let desk = TempDir::new().unwrap();
        write(&desk, "in/large.pcx", pcx_rgb(64, 64, &noise));
        write(&desk, "in/small.pcx", pcx_rgb(1, 1, &noise[..1]));
        // No file may pass 2 KiB or so, as if the disk were full.
        let script = format!("trap '' XFSZ; ulimit -f 4; exec \"$0\" {verb} in -o out");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_hexcavate")]).current_dir(&desk);
        let output = shell.output().unwrap();
        assert!(output.status.code() == Some(1) && text(&output.stderr).contains("large"));
        assert_eq!(files_under(&desk.path().join("out")), [format!("small.{suffix}")]);
    }
}
