//! No command harms what it reads, or passes over any of it in silence.

use std::fs;

use hexcavate_samples::gc::rarc;
use hexcavate_samples::j3d::small_model;
use hexcavate_samples::ta::{Hpi, Method, pcx_rgb};
use tempfile::TempDir;

use crate::writing::files_under;
use crate::{run, text, write};

#[track_caller]
fn assert_kept(desk: &TempDir, line: &str, path: &str) {
    let before = fs::read(desk.path().join(path)).unwrap();
    assert!(text(&run(desk, line, 1).stderr).contains("being read"), "{line}");
    assert!(fs::read(desk.path().join(path)).unwrap() == before, "{line}");
}

#[test]
fn render_and_export_replace_no_input_under_any_name() {
    let desk = TempDir::new().unwrap();
    let archive = rarc("top", &[("m.bmd".into(), small_model().to_bytes())]);
    for name in ["a.png", "a.glb", "a.arc", "other.png"] {
        write(&desk, name, &archive);
    }
    fs::hard_link(desk.path().join("a.png"), desk.path().join("twin.png")).unwrap();
    fs::create_dir(desk.path().join("d")).unwrap();
    for output in ["a.png", "./d/../a.png", "twin.png"] {
        assert_kept(&desk, &format!("render a.png/m.bmd -o {output}"), output);
    }
    assert_kept(&desk, "export a.glb/m.bmd -o a.glb --force", "a.glb");
    assert_kept(&desk, "render a.arc/m.bmd --mount other.png -o other.png", "other.png");
    for output in ["a.arc", "m.jpg"] {
        let refusal = run(&desk, &format!("render a.arc/m.bmd -o {output}"), 2);
        assert!(text(&refusal.stderr).contains(".png"));
    }
}

#[test]
fn extract_keeps_its_source_and_writes_the_rest() {
    let desk = TempDir::new().unwrap();
    let members = (0..9).map(|n| (format!("z{n}.bin"), vec![n; 40_000]));
    let members: Vec<_> = members.chain([("a.arc".into(), vec![b'X'; 400_000])]).collect();
    write(&desk, "in/a.arc", rarc("top", &members));
    assert_kept(&desk, "extract in/a.arc -o in --force", "in/a.arc");
    for (name, bytes) in &members[..9] {
        assert!(fs::read(desk.path().join("in").join(name)).unwrap() == *bytes);
    }
    // `x` would go where `z/x` is yet to be read from.
    write(&desk, "loose/x", "outer");
    write(&desk, "loose/z/x", "inner");
    assert_kept(&desk, "extract loose -o loose/z --force", "loose/z/x");
    assert_eq!(fs::read(desk.path().join("loose/z/z/x")).unwrap(), b"inner");
}

#[test]
fn a_bulk_export_replaces_its_own_results_but_not_a_texture() {
    let desk = TempDir::new().unwrap();
    write(&desk, "in/a.pcx", pcx_rgb(1, 1, &[[1, 2, 3]]));
    for _ in 0..2 {
        run(&desk, "export in -o in --force", 0);
    }
    write(&desk, "in/a.pcx", pcx_rgb(1, 1, &[[9, 9, 9]]));
    let textured = "{ appearance { +texturing texture { file a.png } } STOFF 3 1 0 0 0 0 0 0 1 0 0 1 0 0 1 0 0 1 3 0 1 2 }";
    write(&desk, "in/z.off", textured);
    assert_kept(&desk, "export in -o in --force", "in/a.png");
    assert_eq!(files_under(&desk.path().join("in")), ["a.pcx", "a.png", "z.glb", "z.off"]);
}

#[cfg(unix)]
#[test]
fn what_cannot_be_read_is_named_and_fails_the_run() {
    let desk = TempDir::new().unwrap();
    write(&desk, "in/ok.pcx", pcx_rgb(1, 1, &[[1, 2, 3]]));
    std::os::unix::fs::symlink("unplugged/game.iso", desk.path().join("in/lost.iso")).unwrap();
    std::os::unix::fs::symlink(".", desk.path().join("in/round")).unwrap();
    for line in ["extract in -o out", "export in -o out", "check in", "ls -r in"] {
        let said = run(&desk, line, 1).stderr;
        assert!(text(&said).contains("lost.iso: it is a link to unplugged/game.iso"), "{line}");
        assert!(text(&said).contains("round: it is a link to a folder above"), "{line}");
    }
    assert_eq!(files_under(&desk.path().join("out")), ["ok.pcx", "ok.png"]);
}

#[test]
fn a_name_that_is_too_long_for_the_disk_is_cut_before_its_suffix() {
    let (desk, long) = (TempDir::new().unwrap(), "n".repeat(251));
    // In Windows-1252 or in UTF-8, these take over 255 bytes on disk.
    let names = [format!("{long}.txt"), format!("{long}n.txt"), "é".repeat(126) + ".txt"];
    let add = |hpi: Hpi, name: &String| hpi.file(name, name.as_bytes(), Method::Stored);
    write(&desk, "a.ufo", names.iter().fold(Hpi::new(), add).to_bytes());
    run(&desk, "extract a.ufo -o out", 0);
    let files = files_under(&desk.path().join("out"));
    assert_eq!(files[..2], [format!("{long}.txt"), format!("{}~2.txt", &long[..249])]);
    assert!(files[2].len() <= 255 && files[2].ends_with(".txt"), "{files:?}");
}
