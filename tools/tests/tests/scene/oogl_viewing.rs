//! Projecting, turning and picking plots.

use glam::{Vec2, Vec3, vec3};
use hexcavate_scene::{ByteRange, Scene};
use hexcavate_viewer::{Command, Event, FIELD_OF_VIEW, Hit, Viewer};

use crate::support::{import_oogl, options};

const SIZE: f32 = 800.0;
const FRONT: &str = "0,0,0,0,0,10";

/// Points on the unit 3-sphere, with w of both signs.
const POINTS: &str = "4MESH 4 1  .6 0 0 .8  0 .6 0 -.8  0 0 1 0  -1 0 0 0";

fn view(files: &[(&str, &str)], query: &str, camera: &str) -> Viewer {
    let bytes = import_oogl(files).unwrap().scene.to_bytes().unwrap();
    let mut viewer = Viewer::default();
    viewer.apply(Command::Resize { width: SIZE, height: SIZE, scale: 1.0 });
    viewer.show(
        Scene::from_bytes(&bytes, &hexcavate_engine::ANIMATORS).unwrap(),
        &options(query),
        Some(camera),
    );
    viewer
}

fn positions(viewer: &Viewer) -> Vec<Vec3> {
    viewer.plot().unwrap().1.projected().positions(0).to_vec()
}

fn link(viewer: &mut Viewer) -> String {
    let Some(Event::Camera { camera }) = viewer.apply(Command::GetCamera) else { panic!() };
    camera
}

fn pick(viewer: &Viewer, at: Vec3) -> Option<Hit> {
    let camera = viewer.camera();
    let clip =
        (camera.clip_from_view(FIELD_OF_VIEW, 1.0) * camera.view_from_world()).project_point3(at);
    viewer.pick((Vec2::new(clip.x, -clip.y) + 1.0) * SIZE / 2.0)
}

fn text_of(text: &str, span: ByteRange) -> &str {
    text[span.start as usize..][..span.len as usize].trim()
}

fn span_of(text: &str, part: &str) -> ByteRange {
    ByteRange::new(text.find(part).unwrap() as u32, part.len() as u32)
}

/// The places of the dots, and the number of tinted triangles.
fn marks(viewer: &Viewer) -> (Vec<Vec3>, usize) {
    let overlay = viewer.overlays()[1];
    let dots = overlay.strokes.iter().filter(|it| it.ends[0] == it.ends[1]);
    let mut dots: Vec<_> = dots.map(|it| it.ends[0].position).collect();
    dots.dedup();
    (dots, overlay.fills.len() / 3)
}

#[test]
fn each_projection_follows_its_formula() {
    for (query, expected) in [
        ("", [vec3(0.6, 0., 0.), vec3(0., 0.6, 0.)]),
        ("project=divide", [vec3(0.6 / 0.8, 0., 0.), vec3(0., -0.6 / 0.8, 0.)]),
        // From w = 2, and from w = 1.
        ("project=perspective", [vec3(0.6 * 2. / 1.2, 0., 0.), vec3(0., 0.6 * 2. / 2.8, 0.)]),
        ("project=stereo", [vec3(0.6 / 0.2, 0., 0.), vec3(0., 0.6 / 1.8, 0.)]),
        ("axes=4,1,2", [vec3(0.8, 0.6, 0.), vec3(-0.8, 0., 0.6)]),
        ("zup=1", [vec3(0.6, 0., 0.), vec3(0., 0., -0.6)]),
        // x goes to w, and w to -x.
        ("turn=1,4,90", [vec3(-0.8, 0., 0.), vec3(0.8, 0.6, 0.)]),
        ("turn=1,4,90,1,2,90", [vec3(0., -0.8, 0.), vec3(-0.6, 0.8, 0.)]),
        ("axes=1,1,9&turn=1,9,5,2,2,5,1,2,nan&project=x", [vec3(0.6, 0., 0.), vec3(0., 0.6, 0.)]),
    ] {
        let found = positions(&view(&[("a", POINTS)], query, FRONT));
        assert!((0..2).all(|n| found[n].abs_diff_eq(expected[n], 1e-5)), "{query}: {found:?}");
    }
}

#[test]
fn w_divides_by_default_only_when_it_is_safe() {
    let first = |text| positions(&view(&[("a", text)], "", FRONT))[0];
    assert_eq!(first("4MESH 2 1  2 4 6 2  0 0 0 1"), vec3(1., 2., 3.));
    assert_eq!(first("4MESH 2 1  2 4 6 2  0 0 0 0"), vec3(2., 4., 6.));
    assert_eq!(first("nMESH 4 2 1\n2 4 6 2\n0 0 0 1\n"), vec3(2., 4., 6.));
    assert_eq!(first("4nMESH 4 2 1\n2 2 4 6 8\n1 0 0 0 1\n"), vec3(1., 2., 3.));

    let torn = view(&[("a", POINTS)], "project=divide", FRONT);
    let projected = torn.plot().unwrap().1.projected();
    assert_eq!(
        [[0, 1], [1, 2], [1, 1]].map(|it| projected.corners(0, it).is_some()),
        [false, false, true]
    );
}

#[test]
fn a_dragged_turn_comes_back_exactly_from_its_link() {
    let mut viewer = view(&[("a", POINTS)], "drag=1,4", FRONT);
    viewer.apply(Command::Orbit { dx: 75.0, dy: 0.0 });
    assert_eq!(link(&mut viewer), format!("{FRONT},1,4,30"));

    // More turns than there are planes.
    for step in 0..9 {
        let options = options(["drag=2,4", "drag=3,4", "drag=1,2"][step % 3]);
        viewer.apply(Command::SetOptions { options });
        viewer.apply(Command::Orbit { dx: 41.37 * step as f32, dy: 13.1 });
    }
    viewer.set_time(0.0);
    let dragged = positions(&viewer);
    let linked = link(&mut viewer);
    assert_eq!(linked.split(',').count(), 6 + 6 * 3);
    assert!(positions(&viewer).iter().zip(dragged).all(|(a, b)| a.abs_diff_eq(b, 1e-3)));
    let mut reopened = view(&[("a", POINTS)], "", &linked);
    assert_eq!(positions(&reopened), positions(&viewer));
    assert_eq!(link(&mut reopened), linked);

    viewer.apply(Command::SetCamera { camera: None });
    assert_eq!(positions(&viewer)[2], Vec3::Z);
    assert_eq!(link(&mut viewer).split(',').count(), 6);
}

#[test]
fn a_mesh_gives_its_nearest_vertex_and_a_vertex_its_faces() {
    let text = "ZMESH 3 3\n.00\n.01\n.02\n.03\n.04\n.05\n.06\n.07\n.08\n";
    let mut viewer = view(&[("a", text)], "", FRONT);
    let hit = pick(&viewer, vec3(1.8, 0.7, 0.04)).unwrap();
    assert_eq!(text_of(text, hit.span), ".05");
    assert_eq!(hit.label, "ZMESH · (u, v) = (2, 1) · 2 1 0.05");
    let related: Vec<_> = hit.related.iter().map(|&it| text_of(text, it)).collect();
    assert_eq!(related, [".01", ".02", ".04"]);
    assert_eq!(pick(&viewer, vec3(2.2, 0.7, 0.0)), None);

    for (digit, dot, faces) in [("4", vec3(1., 1., 0.04), 4), ("5", vec3(2., 1., 0.05), 2)] {
        assert_eq!(viewer.select(Some(span_of(text, digit))), Some(0));
        assert_eq!(marks(&viewer), (vec![dot], 2 * faces));
    }
    // A new projection keeps the marks.
    viewer.apply(Command::SetOptions { options: options("zup=1") });
    assert_eq!(marks(&viewer), (vec![vec3(2., 0.05, -1.)], 4));
    viewer.select(Some(span_of(text, "ZMESH")));
    assert_eq!(marks(&viewer), (vec![], 8));
}

#[test]
fn an_off_gives_its_face_from_either_side_and_a_line_wins_over_it() {
    let text = "LIST { OFF 4 2 0\n0 0 0\n2 0 0\n2 2 0\n0 2 0\n3 0 1 2\n3 0 3 2\n}
        { VECT 1 2 0 2 0\n0 1.5 0\n3 1.5 0\n}";
    let mut viewer = view(&[("a", text)], "", FRONT);
    let hit = pick(&viewer, vec3(0.2, 1.0, 0.0)).unwrap();
    assert_eq!((text_of(text, hit.span), &*hit.label, hit.node), ("3 0 3 2", "OFF · face 1", 1));
    let related: Vec<_> = hit.related.iter().map(|&it| text_of(text, it)).collect();
    assert_eq!(related, ["0 0 0", "2 2 0", "0 2 0"]);
    assert_eq!(viewer.select(Some(hit.span)), Some(1));
    assert_eq!(marks(&viewer), (vec![], 1));
    viewer.select(Some(hit.related[1]));
    assert_eq!(marks(&viewer), (vec![vec3(2., 2., 0.)], 2));

    assert_eq!(pick(&viewer, vec3(1.9, 1.52, 0.0)).unwrap().label, "VECT · vertex 1 · 3 1.5 0");
    viewer.apply(Command::SetOptions { options: options("hide=2") });
    assert_eq!(pick(&viewer, vec3(1.9, 1.52, 0.0)).unwrap().label, "OFF · face 0");
    viewer.apply(Command::SetOptions { options: options("hide=0") });
    assert_eq!(pick(&viewer, vec3(1.9, 1.52, 0.0)), None);
}

#[test]
fn another_file_is_picked_as_its_reference() {
    let text = "LIST { COMMENT pad text { these bytes are also a vertex's in b } } { < b }";
    let mut viewer =
        view(&[("a", text), ("b", "ZMESH 2 2  0 0 0 0                    ")], "", FRONT);
    let hit = pick(&viewer, vec3(0.9, 0.1, 0.0)).unwrap();
    assert_eq!((text_of(text, hit.span), hit.related.len()), ("{ < b }", 0));
    assert_eq!(hit.label, "b in b · (u, v) = (1, 0) · 1 0 0");
    assert_eq!(viewer.select(Some(hit.span)), Some(2));
    assert_eq!(marks(&viewer), (vec![], 2));
    viewer.select(Some(span_of(text, "pad")));
    assert_eq!(marks(&viewer), (vec![], 0));
}

#[test]
fn a_fine_mesh_picks_every_vertex_asked_for_and_marks_little() {
    let text = format!("ZMESH 200 200\n{}", "0\n".repeat(40_000));
    let mut viewer = view(&[("a", &text)], "", "100,100,0,20,10,400");
    for (u, v) in (0..199).map(|n| (n, n * 37 % 199)) {
        let hit = pick(&viewer, vec3(u as f32 + 0.3, v as f32 + 0.3, 0.0)).unwrap();
        assert_eq!(hit.span.start, 14 + 2 * (v * 200 + u));
    }
    viewer.select(Some(ByteRange::new(0, text.len() as u32)));
    assert_eq!((viewer.overlays()[1].strokes.len(), marks(&viewer).1), (12, 0));
}

#[test]
fn a_new_projection_is_fitted_and_another_option_leaves_the_camera() {
    let mut viewer = view(&[("a", POINTS)], "", FRONT);
    let placed = link(&mut viewer);
    viewer.apply(Command::SetOptions { options: options("edges=1") });
    assert_eq!(link(&mut viewer), placed);

    viewer.apply(Command::SetOptions { options: options("project=stereo") });
    let mut fitted = view(&[("a", POINTS)], "project=stereo", FRONT);
    fitted.apply(Command::Fit);
    assert_eq!(link(&mut viewer), link(&mut fitted));
    assert_ne!(link(&mut viewer), placed);
}
