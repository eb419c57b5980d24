//! Clips, and the clock that plays them.

use hexcavate_samples::j3d::{Keys, Timing, small_files, small_model};
use hexcavate_viewer::{Command, Event, Viewer};

use crate::support::{gx_state, import_j3d, options};

fn viewer(animations: &[Vec<u8>], query: &str) -> Viewer {
    let mut viewer = Viewer::default();
    viewer.show(import_j3d(&small_model().to_bytes(), animations), &options(query), None);
    viewer
}

fn small(name: &str) -> Vec<u8> {
    small_files().into_iter().find(|file| file.0 == name).unwrap().1
}

/// The root's x is the frame.
fn counter(loop_mode: u8, duration: u16) -> Vec<u8> {
    let mut root = Keys::still([0.; 3]);
    root[2] = Keys::ramp(100., 0., 100.);
    Timing { loop_mode, ..Timing::repeating(duration) }.bck(&[root, Keys::still([0.; 3])])
}

/// Sets the clock in frames, and gives the frame that the pose shows, to the nearest tenth.
fn at(viewer: &mut Viewer, clock: f64) -> f32 {
    viewer.set_time(clock / 30.);
    (viewer.pose()[0].w_axis.x * 10.).round() / 10.
}

fn set(viewer: &mut Viewer, query: &str) {
    viewer.apply(Command::SetOptions { options: options(query) });
}

#[test]
fn every_kind_plays_at_once() {
    let swap = Timing::repeating(10).btp(&[("fin", 3, vec![0, 1, 2, 3, 4, 5, 6])]);
    let files = ["bend.bck", "slide.btk", "glow.brk", "blush.bpk", "blink.bva"].map(small);
    let viewer = viewer(&[&files[..], &[swap]].concat(), "frame=5");
    let (scene, model) = (viewer.scene(), &viewer.scene().models[0]);
    let (skin, fin) = (gx_state(scene, 0), gx_state(scene, 1));
    // Half of 16000, where 32768 is half a turn.
    let angle = model.nodes[1].transform.rotation.to_scaled_axis();
    assert!((angle.z.to_degrees() - 43.945).abs() < 0.01, "{angle}");
    assert_eq!(skin.tex_matrices[0].unwrap().translation, [0.5, 0.]);
    assert_eq!(skin.registers[2], [125, 20, 0, 255]);
    assert_eq!(fin.konsts[2], [125, 20, 0, 255]);
    assert_eq!(skin.material_colours[0], [125, 20, 0, 255]);
    assert_eq!(fin.maps[3], Some(5));
    assert_eq!([0, 1].map(|shape| model.shapes[shape].visible), [true, false]);
}

#[test]
fn sampled_joints_hold_each_frame_and_the_view_fits_the_pose() {
    // The elbow is at 10, and then at 20. It takes the strip's top from 20 to 30.
    for (query, middle) in [("frame=0.9", 10.), ("frame=1", 15.), ("frame=9", 15.)] {
        assert_eq!(viewer(&[small("hop.bca")], query).camera().target.y, middle, "{query}");
    }
}

#[test]
fn a_texture_matrix_is_made_for_a_generator_that_had_none() {
    let mut model = small_model();
    model.materials[0].tex_gens[0].1 = None;
    let mut scene = import_j3d(&model.to_bytes(), &[small("slide.btk")]);
    scene.seek(&[10.]);
    let skin = gx_state(&scene, 0);
    assert_eq!(skin.program.tex_gens[0].matrix, 30);
    assert_eq!(skin.tex_matrices[0].unwrap().translation, [1., 0.]);
}

#[test]
fn each_loop_mode_takes_its_course() {
    let cases = [
        (0, "", [4., 10., 10.], false),
        (1, "", [4., 0., 0.], false),
        (2, "", [4., 3., 5.], true),
        (3, "", [4., 7., 0.], false),
        // It turns at 9.
        (4, "", [4., 5., 7.], true),
        (0, "loop=1", [4., 3., 5.], true),
        (2, "loop=0", [4., 10., 10.], false),
        (2, "speed=0.5", [2., 6.5, 2.5], true),
        (2, "speed=junk&loop=7&frame=NaN", [4., 3., 5.], true),
        (2, "frame=10", [10.; 3], false),
        (2, "frame=12", [2.; 3], false),
    ];
    for (mode, query, frames, goes_on) in cases {
        let mut viewer = viewer(&[counter(mode, 10)], query);
        assert_eq!([4., 13., 25.].map(|clock| at(&mut viewer, clock)), frames, "{mode} {query}");
        assert_eq!(viewer.next_change().is_some(), goes_on, "{mode} {query}");
    }
    for (mode, duration) in (0..5).flat_map(|mode| [(mode, 0), (mode, 1)]) {
        assert!(at(&mut viewer(&[counter(mode, duration)], ""), 2.5) <= duration.into());
    }
}

#[test]
fn a_pause_asks_for_no_frames_and_playing_resumes_from_it() {
    let mut viewer = viewer(&[counter(0, 50)], "");
    assert_eq!(at(&mut viewer, 15.), 15.);
    assert_eq!(viewer.playhead(), Some(Event::Frame { frame: 15., duration: 50., playing: true }));
    set(&mut viewer, "frame=20");
    let revision = viewer.revision();
    assert_eq!(at(&mut viewer, 40.), 20.);
    assert_eq!((viewer.revision(), viewer.next_change()), (revision, None));
    assert_eq!(viewer.playhead(), Some(Event::Frame { frame: 20., duration: 50., playing: false }));

    set(&mut viewer, "");
    assert_eq!([900., 903.].map(|clock| at(&mut viewer, clock)), [20., 23.]);
    set(&mut viewer, "speed=2");
    assert_eq!(at(&mut viewer, 904.), 25.);
    // From the end, it starts again.
    set(&mut viewer, "frame=50");
    set(&mut viewer, "");
    assert_eq!([950., 951.].map(|clock| at(&mut viewer, clock)), [0., 1.]);
}

#[test]
fn each_clip_can_have_its_own_frame_and_the_longest_is_reported() {
    let mut viewer = viewer(&[small("slide.btk"), counter(2, 50)], "frame=5,30");
    assert_eq!(at(&mut viewer, 0.), 30.);
    assert_eq!(gx_state(viewer.scene(), 0).tex_matrices[0].unwrap().translation[0], 0.5);
    assert_eq!(viewer.playhead(), Some(Event::Frame { frame: 30., duration: 50., playing: false }));
}

#[test]
fn the_wireframe_loses_a_shape_that_a_clip_hides() {
    let mut viewer = viewer(&[small("blink.bva")], "shade=wire");
    assert_eq!(viewer.overlays()[0].strokes.len(), 3 * 6);
    viewer.set_time(0.1);
    assert_eq!(viewer.overlays()[0].strokes.len(), 3 * 4);
}
