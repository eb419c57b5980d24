use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use hexcavate_samples::corpus;

use crate::{command, desk, run, text};

pub fn read_png(path: &Path) -> ([u32; 2], Vec<[u8; 4]>) {
    let mut reader =
        png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
    let mut rgba = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut rgba).unwrap();
    ([frame.width, frame.height], rgba.as_chunks().0.to_vec())
}

#[test]
fn the_letter_f_reads_the_right_way_on_the_box() {
    let Some(root) = corpus("ta") else { return };
    let desk = desk();
    let path = desk.path().join("f.png");
    // From 16 away, 90 degrees take in a side of 32 exactly.
    for eye in ["0,15.75,32", "32,15.75,0"] {
        let line = format!(
            "render game/objects3d/box.3do --mount generated/standin-textures.ufo \
             --eye={eye} --target=0,15.75,0 --fov 90 --size 160x160 -o"
        );
        assert!(command(&root, &line).arg(&path).output().unwrap().status.success());
        let (_, pixels) = read_png(&path);
        let ground = pixels[80 * 160 + 8][0];
        let is_ink = |x: usize, y: usize| pixels[y * 160 + x][0].saturating_sub(ground) > 50;
        // No mirror image or quarter turn of this pattern equals it.
        let rows = [30, 55, 80, 105, 130].map(|y| {
            [20, 50, 85, 120, 145]
                .map(|x| if is_ink(x, y) { '#' } else { '.' })
                .iter()
                .collect::<String>()
        });
        assert_eq!(rows, [".###.", ".#...", ".##..", ".#...", ".#..."], "from {eye}");
    }
}

#[test]
fn hiding_by_name_leaves_only_the_background() {
    let desk = desk();
    let drawn = |hide: &str| {
        run(
            &desk,
            &format!(
                "render game/objects3d/m.3do -o m.png --size 40x30 --background ff00ff {hide}"
            ),
            0,
        );
        let (size, pixels) = read_png(&desk.path().join("m.png"));
        assert_eq!(size, [40, 30]);
        pixels.iter().filter(|&&pixel| pixel != [255, 0, 255, 255]).count()
    };
    assert!(drawn("") > 50);
    assert_eq!(drawn("--hide BASE --hide fin"), 0);
    assert_eq!(drawn("--hide raw --hide runs --hide fin"), 0);
}

#[test]
fn set_takes_a_links_camera_and_refuses_a_slip() {
    let desk = desk();
    let drawn = |flags: &str| {
        run(&desk, &format!("render game/objects3d/m.3do -o m.png --size 40x30 {flags}"), 0);
        read_png(&desk.path().join("m.png")).1
    };
    // At yaw and pitch 0 the camera stands on the +Z side of its target.
    let linked = drawn("--set cam=1,2,0,0,0,50");
    assert!(linked == drawn("--eye=1,2,50 --target=1,2,0") && linked != drawn(""));
    for (pair, words) in [
        ("taem=1", "did you mean team?"),
        ("team=red", "from 0 to 9"),
        ("shade=flats", "textured, flat, wire"),
        ("cam=1,2,3", "x,y,z,yaw"),
    ] {
        let refusal = run(&desk, &format!("info game/objects3d/m.3do --set {pair}"), 2);
        assert!(text(&refusal.stderr).contains(words), "{pair}");
    }
}

#[test]
fn a_turntable_goes_once_round_as_a_gif_or_an_apng() {
    let (desk, view) =
        (crate::desk(), "game/objects3d/m.3do --size 48x32 --target=0,8,0 --set shade=wire");
    let read = |name: &str| std::io::Cursor::new(std::fs::read(desk.path().join(name)).unwrap());
    let frames = |name: &str| {
        let mut reader = png::Decoder::new(read(name)).read_info().unwrap();
        let next = |_| {
            let mut pixels = vec![0; 4 * 48 * 32];
            reader.next_frame(&mut pixels).map(|_| pixels).ok()
        };
        (0..9).map_while(next).collect::<Vec<_>>()
    };
    for name in ["a.apng", "a.gif"] {
        run(&desk, &format!("render {view} --eye=0,8,28.284 -o {name} --seconds 0.8 --fps 10"), 0);
    }
    run(&desk, &format!("render {view} --eye=20,8,20 -o corner.png"), 0);
    // The model looks the same from each of its four corners.
    let (turning, corner) = (frames("a.apng"), frames("corner.png"));
    let apart =
        |own: &[u8]| own.iter().zip(&corner[0]).filter(|(a, b)| a.abs_diff(**b) > 24).count();
    let apart = Vec::from_iter(turning.iter().map(|it| apart(it)));
    assert!(apart.len() == 8 && apart[1] < 8 && apart[2] > 40, "{apart:?}");
    let delays = gif::DecodeOptions::new().read_info(read("a.gif")).unwrap().into_iter();
    assert_eq!(delays.map(|it| it.unwrap().delay).collect::<Vec<_>>(), [10; 8]);
    run(&desk, &format!("render {view} -o a.gif --seconds 9999"), 2);
    run(&desk, &format!("render {view} -o a.png --turntable"), 2);
}

#[test]
fn a_good_render_prints_no_error_where_there_is_no_desktop() {
    let desk = desk();
    let mut render = command(&desk, "render game/objects3d/m.3do --size 8x8 -o m.png");
    let output = render.env_remove("XDG_RUNTIME_DIR").output().unwrap();
    assert!(!text(&output.stderr).contains("error"), "{}", text(&output.stderr));
    assert_eq!(read_png(&desk.path().join("m.png")).0, [8, 8]);
}
