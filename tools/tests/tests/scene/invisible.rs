//! Collision, routes and volumes: finding them, and going from them to their bytes.

use glam::{Vec2, Vec3, vec2, vec3};
use hexcavate_samples::j3d::Material;
use hexcavate_samples::tp::{Actor, Exit, Palette, Stage};
use hexcavate_scene::{Bounds, MarkerKind};
use hexcavate_viewer::{Command, Event, Hit, Viewer};

use crate::support::options;
use crate::tiny_stage::{collision, floor, panels, stage, wall, whole};

/// A wall 2000 away, whose collision is a ladder a little behind it, over a floor.
fn yard() -> Stage {
    let mut stage = stage(
        Palette { scenery: [[60; 3]; 4], ..Palette::default() },
        &[("model", panels([(Material::new("wall"), Vec3::NEG_Z * 2000., 500.)]))],
    );
    let room = &mut stage.rooms[0];
    room.files.extend(collision(&[
        floor(vec3(0., -170., -1000.), 3000., 0),
        wall(Vec3::NEG_Z * 2015., 400., 2),
    ]));
    room.chunks.add_path(
        &[vec3(-300., 80., -900.), vec3(300., 80., -1500.), vec3(300., 80., 700.)],
        false,
        None,
    );
    room.chunks.add_camera("FixedFrame", vec3(-400., 300., -1200.), [0; 3]);
    room.chunks.add("SCLS", Exit { stage: "F_SP00", start: 0, room: 0 });
    room.chunks.add("SCLS", Exit { stage: "F_SP103", start: 5, room: 1 });
    let volume = |name, parameters, x| Actor {
        parameters,
        scale: Some([20, 10, 40]),
        ..Actor::new(name, vec3(x, -170., -1000.), 90.)
    };
    room.chunks.add("SCOB", volume("scnChg", 1, 0.));
    room.chunks.add("SCOB", volume("SwAreaC", 3 << 18 | 1 << 20, 5000.));
    stage
}

fn open(query: &str) -> Viewer {
    let (scene, warnings) = whole(&yard(), &[], query);
    assert_eq!(warnings, [""; 0]);
    let mut viewer = Viewer::default();
    viewer.apply(Command::Resize { width: 400., height: 400., scale: 1. });
    viewer.show(scene, &options(query), None);
    viewer
}

/// From the origin down -Z, through a lens of 60 degrees.
fn on_screen(point: Vec3) -> Vec2 {
    200. + vec2(point.x, -point.y) / -point.z * 200. * 3_f32.sqrt()
}

fn click(viewer: &Viewer, point: Vec3) -> Option<Hit> {
    viewer.pick(on_screen(point))
}

fn legend(viewer: &Viewer) -> Vec<String> {
    viewer.legend().into_iter().map(|entry| entry.0).collect()
}

#[test]
fn a_triangle_of_collision_leads_to_its_prism_and_to_its_attributes_in_words() {
    let (place, files) = (vec3(100., 200., -2000.), yard().rooms.remove(0).files);
    assert_eq!(click(&open(""), place).unwrap().path.unwrap(), "0/model.bmd");
    let mut viewer = open("collision=1");
    assert_eq!(legend(&viewer), ["Floor", "Ladder"]);
    let hit = click(&viewer, place).unwrap();
    let attributes = hit.attributes.clone().unwrap();
    assert_eq!((hit.path.as_deref(), attributes.path.as_str()), (Some("0/room.kcl"), "0/room.plc"));
    // A prism has 16 bytes and ends in its attributes' number. The table has a header of 8, and 20 each.
    assert_eq!(files[1].1[hit.span.start as usize..][..hit.span.len as usize][14..], [0, 2]);
    assert_eq!((attributes.span.start, attributes.span.len), (8 + 2 * 20, 20));
    assert!(attributes.facts.contains(&("Wall".into(), "ladder".into())), "{attributes:?}");

    // A link names the same bytes, and the attributes light up both their triangles.
    let again = viewer.apply(Command::SelectIn { path: "0/room.kcl".into(), span: hit.span });
    assert_eq!(again, Some(Event::Hit { hit: Some(hit.into()) }));
    viewer.apply(Command::SelectIn { path: attributes.path, span: attributes.span });
    assert_eq!(viewer.overlays()[1].fills.len(), 6);
}

#[test]
fn a_route_and_each_of_its_points_can_be_clicked_once_routes_are_on() {
    // Markers are drawn 20 above their places.
    let (corner, along, passing) =
        (vec3(300., 100., -1500.), vec3(-150., 100., -1050.), vec3(300., 100., -600.));
    assert_eq!(click(&open(""), along).unwrap().record, None);
    let (viewer, bytes) = (open("routes=1"), yard().rooms[0].dzr());
    assert_eq!(legend(&viewer), ["Route"]);
    let point = click(&viewer, corner).unwrap().record.unwrap();
    assert_eq!(point.label, "Room 0 · Route 0 · point 1");
    assert_eq!(bytes[point.span.start as usize..][4..8], 300_f32.to_be_bytes());
    // The second stretch ends behind the camera.
    for place in [along, passing] {
        let route = click(&viewer, place).unwrap().record.unwrap();
        assert_eq!(
            (route.label.as_str(), &bytes[route.span.start as usize..][..2]),
            ("Room 0 · Route 0", &[0, 3][..])
        );
    }
}

#[test]
fn volumes_have_the_games_sizes_and_an_exit_says_where_it_leads() {
    let viewer = open("volumes=1");
    assert_eq!(legend(&viewer), ["Start", "Exit", "Trigger", "Camera"]);
    let size = |kind| {
        let marker =
            viewer.scene().level().unwrap().markers.iter().find(|it| it.kind == kind).unwrap();
        let Bounds { min, max } = Bounds::around(marker.lines.concat()).unwrap();
        (max - min).round()
    };
    // 75, 150 and 75 for each unit of scale, to either side along x and z, and then turned.
    assert_eq!(size(MarkerKind::Exit), vec3(600., 150., 300.));
    // A radius and a height of 1000 for each. Its corners lie half a side from the axes.
    let width = (4000. * 7.5_f32.to_radians().cos()).round();
    assert_eq!(size(MarkerKind::Trigger), vec3(width, 1000., width));

    let edge = vec3(300., -170. + 20. + 75., -850.);
    let exit = click(&viewer, edge).unwrap().record.unwrap();
    assert!(
        exit.facts.contains(&("Leads to".into(), "Ordon Village, room 1, start 5".into())),
        "{exit:?}"
    );
    assert_eq!(click(&open(""), edge), None);
}

#[test]
fn the_map_has_no_perspective_and_gives_the_camera_back() {
    let mut viewer = open("collision=1");
    viewer.apply(Command::SetCamera { camera: Some("1,2,3,40,5,60".into()) });
    viewer.apply(Command::SetOptions { options: options("collision=1&volumes=1&camera=map") });
    let camera = viewer.camera();
    assert_eq!((camera.target, camera.yaw, camera.pitch), (vec3(0., -170., -1000.), 0., 90.));
    let clip_from_world = viewer.clip_from_view(camera, 60., 1.) * camera.view_from_world();
    let [low, high] = [-170., 200.].map(|y| clip_from_world.project_point3(vec3(2000., y, -3000.)));
    assert!(
        low.truncate().abs_diff_eq(high.truncate(), 1e-4)
            && low.x > 0.4
            && low.y > 0.4
            && high.z > low.z
    );
    assert_eq!(viewer.pick(vec2(300., 300.)).unwrap().material.unwrap().name, "Floor");

    viewer.apply(Command::Orbit { dx: 50., dy: 0. });
    assert!(viewer.camera().target.x < -100. && viewer.camera().pitch == 90.);
    viewer.apply(Command::SetOptions { options: options("collision=1") });
    assert_eq!(viewer.camera().to_string(), "1,2,3,40,5,60");
}

#[test]
fn an_export_holds_them_only_when_asked() {
    let names = |query| {
        let glb = hexcavate_gltf::export(whole(&yard(), &[], query).0, &options(query)).unwrap();
        let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
        let json: serde_json::Value = serde_json::from_slice(&glb[20..20 + length]).unwrap();
        let names =
            json["materials"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap());
        names.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(names(""), "wall");
    assert_eq!(
        names("collision=1&routes=1&volumes=1"),
        "wall Floor Ladder Route Trigger Exit Camera Start"
    );
}

#[test]
fn damaged_or_missing_collision_costs_only_itself() {
    let outcome = |change: fn(&mut Vec<(String, Vec<u8>)>)| {
        let mut stage = yard();
        change(&mut stage.rooms[0].files);
        let (scene, warnings) = whole(&stage, &[], "collision=1");
        assert_eq!(scene.models[0].origin.path, "0/model.bmd");
        (scene.models.get(1).map(|it| it.materials[1].name.clone()), warnings.concat())
    };
    let (kind, warning) = outcome(|files| files[1].1.truncate(30));
    assert!(kind.is_none() && warning.contains("0/room.kcl at 0x"), "{warning}");
    let (kind, warning) = outcome(|files| files[2].1.truncate(3));
    assert!(kind.unwrap() == "Wall" && warning.contains("0/room.plc"), "{warning}");
    let (kind, warning) = outcome(|files| drop(files.pop()));
    assert!(kind.unwrap() == "Wall" && warning.contains("no room.plc"), "{warning}");
}
