//! Flying through a level, and picking in it.

use glam::{Vec2, Vec3, vec2, vec3};
use hexcavate_samples::j3d::{Material, Texels, Texture};
use hexcavate_samples::tp::{Actor, Palette, Sky, Stage};
use hexcavate_scene::{Bounds, ByteRange};
use hexcavate_tp::Presets;
use hexcavate_viewer::{Command, Event, Hit, Viewer};

use crate::support::options;
use crate::tiny_stage::{files, panels, parts, stage};

/// A wall 1000 away. Before it are a sky, a refracting sheet, two doors and a marker; another
/// marker is behind it.
fn yard() -> Stage {
    let square = |name, z, half| panels([(Material::new(name), vec3(0., 0., z), half)]);
    let mut sheet = panels([(Material::textured("cc_MA02_sheet", 0), vec3(0., 0., -300.), 300.)]);
    sheet.textures.push(Texture::painted("dummy", Texels::I8, [8, 8], |_| glam::Vec4::ONE));
    let palette = Palette { sky: Sky { colour: [9; 3], ..Sky::default() }, ..Palette::default() };
    let mut stage = stage(palette, &[("model", square("wall", -1000., 500.)), ("model1", sheet)]);
    stage.files = files(&[
        ("vrbox_sora", square("sky", -50., 9000.)),
        ("door-knob_00", square("door", 0., 50.)),
    ]);
    let chunks = &mut stage.rooms[0].chunks;
    // Such a door's model hangs 69 to the side of its record.
    for x in [-131., 269.] {
        chunks.add(
            "Door",
            Actor { scale: Some([10; 3]), ..Actor::new("kdoor", vec3(x, 0., -800.), 0.) },
        );
    }
    chunks.add("ACTR", Actor::new("Seen", vec3(100., 180., -900.), 0.));
    chunks.add("ACTR", Actor::new("Hidden", vec3(-100., 180., -1100.), 0.));
    stage
}

fn open(query: &str) -> Viewer {
    open_stage(&yard(), query)
}

fn open_stage(stage: &Stage, query: &str) -> Viewer {
    let mut viewer = Viewer::default();
    viewer.apply(Command::Resize { width: 400., height: 400., scale: 1. });
    let mut parts = parts(stage, Presets::default(), query).into_iter();
    viewer.show(parts.next().unwrap(), &options(query), None);
    parts.for_each(|part| viewer.append(part));
    viewer
}

/// Where a point shows from the start, through a lens of 60 degrees.
fn on_screen(point: Vec3) -> Vec2 {
    200. + vec2(point.x, -point.y) / -point.z * 200. * 3_f32.sqrt()
}

fn click(viewer: &mut Viewer, point: Vec3) -> Option<Hit> {
    let Vec2 { x, y } = on_screen(point);
    let Some(Event::Hit { hit }) = viewer.apply(Command::SelectAt { x, y }) else { panic!() };
    hit.map(|hit| *hit)
}

/// The least and greatest x of what is selected.
fn lit(viewer: &Viewer) -> Option<[f32; 2]> {
    let overlay = viewer.overlays()[1];
    let points =
        overlay.fills.iter().map(|it| it.point).chain(overlay.strokes.iter().map(|it| it.ends[0]));
    let points = points.map(|it| it.in_world(viewer.pose()));
    Bounds::around(points).map(|it| [it.min.x, it.max.x])
}

fn fly(course: [f32; 3], fast: bool) -> Command {
    Command::Fly { course, turn: [0.; 2], fast }
}

#[track_caller]
fn assert_eye(viewer: &Viewer, expected: Vec3) {
    let eye = viewer.camera().eye();
    assert!(eye.abs_diff_eq(expected, 0.5), "{eye} is not {expected}");
}

#[test]
fn held_keys_fly_the_same_way_at_any_frame_rate() {
    for frames in [1, 7, 120] {
        let mut viewer = open("frame=0");
        assert_eye(&viewer, Vec3::ZERO);
        assert_eq!(viewer.next_change(), None);
        viewer.set_time(5.);
        viewer.apply(fly([0., 0., 1.], false));
        assert!(viewer.next_change().is_some());
        (1..=frames).for_each(|n| viewer.set_time(5. + 0.5 * f64::from(n) / f64::from(frames)));
        assert_eye(&viewer, vec3(0., 0., -500.));

        let speed = viewer.apply(Command::Throttle { factor: 0.5 });
        assert_eq!(speed, Some(Event::Speed { speed: 0.5 }));
        viewer.apply(fly([0., 1., 0.], true));
        viewer.set_time(6.5);
        viewer.apply(fly([0.; 3], false));
        viewer.set_time(9.);
        assert_eye(&viewer, vec3(0., 2000., -500.));
        viewer.apply(Command::SetCamera { camera: None });
        assert_eye(&viewer, Vec3::ZERO);
    }
}

#[test]
fn a_drag_turns_a_flying_camera_about_its_eye_and_a_mirror_reverses_it() {
    for (query, right) in [("", 1.), ("mirror=1", -1.)] {
        let mut viewer = open(query);
        viewer.apply(fly([1., 0., 0.], false));
        viewer.set_time(0.1);
        assert_eye(&viewer, Vec3::X * 100. * right);
        // A quarter turn.
        viewer.apply(Command::Orbit { dx: 450., dy: 0. });
        assert_eye(&viewer, Vec3::X * 100. * right);
        viewer.apply(fly([0., 0., 1.], false));
        viewer.set_time(0.3);
        assert_eye(&viewer, Vec3::X * 300. * right);
    }
    let mut viewer = open("camera=orbit");
    viewer.apply(fly([0., 0., 1.], false));
    viewer.set_time(1.);
    viewer.apply(Command::Orbit { dx: 225., dy: 0. });
    assert_eye(&viewer, vec3(-500., 0., -500.));
}

#[test]
fn a_later_part_leaves_the_camera_and_the_clock_alone() {
    let mut parts = parts(&yard(), Presets::default(), "").into_iter();
    let mut viewer = Viewer::default();
    viewer.show(parts.next().unwrap(), &options("grid=1"), Some("1,2,3,40,5,60"));
    viewer.set_time(2.);
    parts.for_each(|part| viewer.append(part));
    assert_eq!(viewer.camera().to_string(), "1,2,3,40,5,60");
    assert_eq!(viewer.playhead(), Some(Event::Frame { frame: 60., duration: 0., playing: true }));
    assert!(!viewer.settings().grid);

    viewer.apply(Command::SetOptions { options: options("frame=12") });
    viewer.set_time(3.);
    assert_eq!(viewer.playhead(), Some(Event::Frame { frame: 12., duration: 0., playing: false }));
    // The sky, 18000 wide, is left out.
    viewer.apply(Command::Fit);
    assert_eq!(viewer.camera().target, vec3(0., 0., -650.));
}

#[test]
fn framing_a_stage_leaves_out_a_far_hill() {
    let near = (0..60_u8).map(|n| vec3(f32::from(n) * 10., 0., 0.));
    let squares = near.chain([Vec3::X * 90_000.]).map(|at| (Material::new("ground"), at, 5.));
    let stage = stage(Palette::default(), &[("model", panels(squares))]);
    let mut viewer = Viewer::default();
    viewer.show(parts(&stage, Presets::default(), "").remove(1), &options(""), None);
    viewer.apply(Command::Fit);
    let camera = viewer.camera();
    assert!((295.0..400.).contains(&camera.target.x) && camera.distance < 1500., "{camera}");
}

#[test]
fn a_click_passes_the_sky_and_the_sheet_and_names_the_file() {
    let mut viewer = open("hidemat=0&hide=0");
    let hit = click(&mut viewer, vec3(0., -100., -1000.)).unwrap();
    assert_eq!(hit.label, "Room 0 · model.bmd · wall");
    assert_eq!((hit.path.as_deref(), hit.record), (Some("0/model.bmd"), None));
    assert_eq!(lit(&viewer), Some([-500., 500.]));
    assert_eq!(click(&mut viewer, vec3(550., 0., -1000.)), None);

    let everything = ByteRange::new(0, 1 << 20);
    viewer.apply(Command::Select { span: Some(everything) });
    assert_eq!(lit(&viewer), None);
    viewer.apply(Command::SelectIn { path: "0/model.bmd".into(), span: hit.span });
    assert_eq!(lit(&viewer), Some([-500., 500.]));
}

#[test]
fn an_actor_is_picked_apart_from_its_twin_and_found_again_by_its_record() {
    let mut viewer = open("");
    let hit = click(&mut viewer, vec3(210., 0., -800.)).unwrap();
    let record = hit.record.unwrap();
    assert_eq!(record.path, "0/room.dzr");
    let bytes = &yard().rooms[0].dzr()[record.span.start as usize..];
    assert_eq!((&bytes[..5], &bytes[12..16]), (&b"kdoor"[..], &269_f32.to_be_bytes()[..]));
    let in_model = Command::SelectIn { path: hit.path.unwrap(), span: hit.span };
    viewer.apply(in_model.clone());
    assert_eq!(lit(&viewer), Some([150., 250.]));

    let mut viewer = open("");
    viewer.apply(in_model);
    assert_eq!(lit(&viewer), Some([-250., 250.]));
    viewer.apply(Command::SelectIn {
        path: record.path,
        span: ByteRange::new(record.span.start + 9, 1),
    });
    assert_eq!(lit(&viewer), Some([150., 250.]));
    viewer.apply(Command::FrameSelection);
    assert_eq!(viewer.camera().target, vec3(200., 0., -800.));

    let mut mirrored = open("mirror=1");
    click(&mut mirrored, vec3(210., 0., -800.));
    assert_eq!(lit(&mirrored), Some([-250., -150.]));
    assert_eq!(click(&mut open("actors=0"), vec3(210., 0., -800.)).unwrap().record, None);
}

#[test]
fn only_a_marker_in_sight_is_labelled_and_picked() {
    let (seen, hidden) = (vec3(100., 200., -900.), vec3(-100., 200., -1100.));
    let mut viewer = open("");
    let [label] = &viewer.labels()[..] else { panic!("{:?}", viewer.labels()) };
    assert_eq!(label.name, "Seen");
    assert!(vec2(label.x, label.y).abs_diff_eq(on_screen(seen), 0.1));
    assert!(click(&mut viewer, seen).unwrap().record.unwrap().label.contains("Seen"));
    assert_eq!(lit(&viewer), Some([100.; 2]));
    assert_eq!(click(&mut viewer, hidden).unwrap().record, None);

    viewer.apply(Command::SetOptions { options: options("markers=0") });
    assert!(viewer.labels().is_empty() && viewer.overlays()[0].strokes.is_empty());
    assert_eq!(click(&mut viewer, seen).unwrap().record, None);
}

#[test]
fn a_world_awaits_parts_until_its_actors_have_come() {
    let mut parts = parts(&yard(), Presets::default(), "").into_iter();
    let mut scene = parts.next().unwrap();
    for part in parts {
        assert!(scene.level().unwrap().awaits_part);
        scene.append(part);
    }
    assert!(!scene.level().unwrap().awaits_part);
}

#[test]
fn an_actor_is_picked_through_water_but_a_wall_is_not() {
    let clicked = |alpha: f32| {
        let water = Material::textured("water", 0).translucent();
        let mut water = panels([(water, vec3(0., 0., -500.), 400.)]);
        water
            .textures
            .push(Texture::painted("blue", Texels::Rgba8, [8, 8], |_| glam::Vec4::Z.with_w(alpha)));
        let mut stage = yard();
        stage.rooms[0].files.extend(files(&[("model2", water)]));
        let mut viewer = open_stage(&stage, "");
        // At a door, and between the two.
        [200., 0.].map(|x| click(&mut viewer, vec3(x, 0., -800.)).unwrap().material.unwrap().name)
    };
    assert_eq!(clicked(0.7), ["door", "water"]);
    assert_eq!(clicked(1.), ["water", "water"]);
    assert_eq!(clicked(0.), ["door", "wall"]);
}
