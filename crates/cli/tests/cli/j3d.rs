use std::path::Path;

use hexcavate_samples::j3d::small_files;
use hexcavate_samples::{case, corpus};
use serde_json::Value;
use tempfile::TempDir;

use crate::rendering::read_png;
use crate::{command, json, run, text, write};

#[test]
fn info_agrees_with_the_corpus() {
    let Some(root) = corpus("j3d") else { return };
    let expected: Value =
        serde_json::from_slice(&std::fs::read(root.join("expected.json")).unwrap()).unwrap();
    let same = ["triangles", "materials", "textures", "shapes", "width", "height", "duration"]
        .map(|key| (key, key));
    let renamed = [
        ("format", "kind"),
        ("nodes", "joints"),
        ("node_names", "joint_names"),
        ("texture_format", "format"),
    ];
    for (path, expected) in expected["files"].as_object().unwrap() {
        let info = json(&root, &format!("info {path}"));
        for (ours, theirs) in same.iter().chain(&renamed) {
            assert_eq!(info[ours], expected[theirs], "{path}: {ours}");
        }
    }
}

#[test]
fn anim_poses_the_model_at_its_frame() {
    let desk = TempDir::new().unwrap();
    for (name, bytes) in small_files() {
        write(&desk, &format!("art/{}", name.replace("bend", "@bend")), bytes);
    }
    // From 40 away at 90 degrees, each of 80 pixels is one unit, and the origin is in the middle.
    let view = "--eye=0,0,40 --target=0,0,0 --fov 90 --size 80x80 --background 0000ff --hide skin -o m.png";
    let is_fin = |anim: &str, x: i32, y: i32| {
        run(&desk, &format!("render art/model.bmd {view} {anim}"), 0);
        read_png(&desk.path().join("m.png")).1[((40 - y) * 80 + 40 + x) as usize]
            == [255, 0, 0, 255]
    };
    // The fin's middle is (12.5, 2.5) from the elbow at (0, 10). The BCA lifts the elbow to 20.
    assert!(is_fin("", 12, 12) && is_fin("--anim art/@bend.bck", 12, 12));
    assert!(is_fin("--anim art/hop.bca@1", 12, 22) && !is_fin("--anim hop.bca@1", 12, 12));
    // At frame 5 the BCK has turned it by 8000 ÷ 32768 × 180 = 44 degrees, to (7.3, 20.5).
    assert!(is_fin("--anim art/blink.bva@0 --anim art/@bend.bck@5", 7, 20));
    assert!(!is_fin("--anim art/blink.bva@1 --anim art/@bend.bck@5", 7, 20));

    let refused = run(&desk, "render art/model.bmd -o n.png --anim art/ramp.bti@1", 1);
    assert!(text(&refused.stderr).contains("ramp.bti"));
    run(&desk, "render art/model.bmd -o n.png --anim gone.bck@1", 1);
    run(&desk, "render art/model.bmd -o n.png --anim art/hop.bca@-1", 2);
}

#[test]
fn blend_shapes_are_found_for_their_animation_or_missed_aloud() {
    let desk = TempDir::new().unwrap();
    let wanted = ["model.bmd", "foot.bls", "spread.blk"];
    for (name, bytes) in small_files().into_iter().filter(|file| wanted.contains(&file.0)) {
        write(&desk, name, bytes);
    }
    // Half way, the foot has spread over (-7, -1).
    let view = "model.bmd --eye=-7,-1,2 --target=-7,-1,0 --background 0000ff";
    let is_bare =
        |anim: &str| middle_pixel(desk.path(), &format!("{view} {anim}")) == [0, 0, 255, 255];
    assert!(is_bare("--anim spread.blk@0") && !is_bare("--anim spread.blk@5"));
    assert!(!is_bare("--anim foot.bls@0 --anim spread.blk@5"));

    std::fs::remove_file(desk.path().join("foot.bls")).unwrap();
    let said = run(&desk, "render model.bmd -o m.png --size 9x9 --anim spread.blk@5", 0).stderr;
    assert!(text(&said).contains("spread.blk mixes blend shapes, but no BLS"));
}

fn middle_pixel(folder: &Path, arguments: &str) -> [u8; 4] {
    let out = TempDir::new().unwrap();
    let mut render = command(folder, &format!("render {arguments} --size 9x9 -o"));
    assert!(render.arg(out.path().join("m.png")).output().unwrap().status.success());
    read_png(&out.path().join("m.png")).1[9 * 9 / 2]
}

#[test]
fn the_small_cases_have_their_colours() {
    let Some(root) = case("gamecube") else { return };
    // Its texture's colour, through a stage that multiplies by 4.
    for view in ["", "--set bright=1", "--eye=0,0,500"] {
        let pixel = middle_pixel(&root, &format!("lit-x4.bmd {view}"));
        assert!(pixel.iter().zip([165, 130, 99]).all(|(a, b)| a.abs_diff(b) <= 4), "{pixel:?}");
    }
    // Its 3 frames end on green, and two more values follow in the file.
    for frame in [2, 3, 50] {
        let pixel = middle_pixel(&root, &format!("btp-end.arc/m.bmd --anim end.btp@{frame}"));
        assert_eq!(pixel, [0, 255, 0, 255]);
    }
}
