//! Actors and doors, placed as the table says.

use glam::{Vec3, vec3};
use hexcavate_samples::j3d::{Joint, Keys, Material, Model, Timing};
use hexcavate_samples::tp::{Actor, Palette, Room, Stage};
use hexcavate_scene::{Bounds, FrameInput, Scene};

use crate::support::options;
use crate::tiny_stage::{Object, collision, files, floor, panels, stage, whole};

/// A square of this half-width about a centre.
fn square(centre: Vec3, half: f32) -> Model {
    panels([(Material::new("square"), centre, half)])
}

fn with(tag: &str, actors: &[Actor<'_>]) -> Stage {
    let mut stage = stage(Palette::default(), &[("model", square(Vec3::NEG_Z * 9000., 1.))]);
    actors.iter().for_each(|&actor| stage.rooms[0].chunks.add(tag, actor));
    stage
}

fn door(name: &str, parameters: u32, degrees: f32) -> Actor<'_> {
    Actor { parameters, scale: Some([10; 3]), ..Actor::new(name, vec3(1000., 0., 0.), degrees) }
}

/// The file of each actor's instance, and the box round it in whole units.
fn boxes(scene: &Scene) -> Vec<(&str, [i32; 3], [i32; 3])> {
    let pose = scene.pose();
    let placed = scene.placed().zip(&scene.instances).filter(|it| it.1.origin.is_some());
    let boxes = placed.map(|(placed, _)| {
        let mesh = &placed.model.meshes[0];
        let corners = mesh.indices.iter().map(|&it| mesh.position(it, &pose[placed.slots.clone()]));
        let Bounds { min, max } = Bounds::around(corners).unwrap();
        (
            placed.model.origin.path.as_str(),
            min.round().as_ivec3().into(),
            max.round().as_ivec3().into(),
        )
    });
    boxes.collect()
}

#[test]
fn a_double_door_has_two_leaves_that_meet_with_or_without_its_pose() {
    // As the game's: 150 wide, with the hinge at 0.
    let leaf = files(&[("door-knob_02", square(vec3(-75., 75., 0.), 75.))]);
    let pose = |x| {
        (
            "static",
            vec![("FDoorA.bck".into(), Timing::repeating(9).bck(&[Keys::still([x, 0., 0.])]))],
        )
    };
    let stage = Stage { files: leaf, ..with("Door", &[door("ndoor", 9 | 2 << 5, 90.)]) };
    let leaves = |objects: &[Object<'_>]| {
        let (scene, warnings) = whole(&stage, objects, "");
        (boxes(&scene).iter().map(|it| [it.1[2], it.2[2]]).collect::<Vec<_>>(), warnings.concat())
    };
    // A quarter turn takes x to -z. The hinges are 220 from the middle, and the pose moves them in.
    assert_eq!(leaves(&[pose(-60.)]), (vec![[-160, -10], [10, 160]], String::new()));
    let (unposed, warning) = leaves(&[]);
    assert_eq!(unposed, [[-150, 0], [0, 150]]);
    assert!(warning.contains("static.arc"), "{warning}");
}

#[test]
fn a_knob_door_hangs_from_the_joint_of_a_model_that_is_not_drawn() {
    let mut dummy = square(Vec3::ZERO, 999.);
    dummy.joints.push(Joint::new("FDoor", Some(0), Vec3::ZERO));
    let pose = Timing::repeating(9).bck(&[Keys::still([0.; 3]), Keys::still([-40., 5., 0.])]);
    let shared = [files(&[("door-knobDummy", dummy)]), vec![("FDoorA.bck".into(), pose)]].concat();
    let stage = Stage {
        files: files(&[("door-knob_01", square(Vec3::ZERO, 10.))]),
        ..with("Door", &[door("kdoor", 1 << 5, 0.)])
    };
    let (scene, warnings) = whole(&stage, &[("static", shared)], "");
    assert_eq!(
        (boxes(&scene), warnings),
        (vec![("stage/door-knob_01.bmd", [950, -5, 0], [970, 15, 0])], vec![])
    );
}

#[test]
fn a_shutter_faces_whichever_of_its_two_rooms_the_camera_is_in_and_shows_from_no_other() {
    let mut stage = Stage {
        kind: 1,
        files: files(&[("door-shutter_00", square(Vec3::Z * 30., 10.))]),
        ..with("ACTR", &[])
    };
    stage.rooms.extend([1, 2].map(|number| Room {
        number,
        files: stage.rooms[0].files.clone(),
        ..Room::default()
    }));
    for room in &mut stage.rooms {
        room.files.extend(collision(&[floor(
            vec3(5000. * f32::from(room.number), -170., 0.),
            900.,
            0,
        )]));
    }
    // Room 1 is before it, and room 0 behind.
    stage.chunks.add("Door", door("door", 1 << 13, 0.));
    let (mut scene, _) = whole(&stage, &[], "");
    let seen = [0., 5000., 10_000.].map(|x| {
        scene.apply_rules(FrameInput { eye: Vec3::X * x, ..FrameInput::at(0.) });
        scene.instances.last().unwrap().visible.then(|| boxes(&scene)[0].1[2])
    });
    assert_eq!(seen, [Some(-30), Some(30), None]);
}

#[test]
fn a_part_rides_its_joint_through_the_idle_animation_and_into_an_export() {
    // Rusl wears his scabbard on joint 2.
    let mut body = square(Vec3::ZERO, 10.);
    body.joints.extend([
        Joint::new("waist", Some(0), Vec3::ZERO),
        Joint::new("back", Some(1), Vec3::ZERO),
    ]);
    let mut rising = Keys::still([0.; 3]);
    rising[5] = Keys::ramp(10., 100., 200.);
    let mut timing = Timing::repeating(10);
    timing.loop_mode = 0;
    let idle = timing.bck(&[Keys::still([0.; 3]), Keys::still([0., 0., 7.]), rising]);
    let own = files(&[("moi", body), ("moi_saya", square(Vec3::ZERO, 1.))]);
    let stage = with("ACTR", &[Actor::new("Moi", vec3(500., 0., 0.), 90.)]);
    let idles = vec![("moi_wait_a.bck".into(), idle)];
    let (mut scene, _) = whole(
        &stage,
        &[("Moi", [own, idles.clone()].concat()), ("Moi0", idles.clone()), ("Moi1", idles)],
        "",
    );
    let [clip] = &scene.clips[..] else { panic!("{}", scene.clips.len()) };
    // It repeats, though its file says to play once.
    let frame = clip.looping.frame(25., clip.duration);
    let glb = hexcavate_gltf::export(scene.clone(), &options("")).unwrap();
    scene.seek(&[frame]);
    assert_eq!(boxes(&scene)[1], ("Moi/moi_saya.bmd", [507, 149, -1], [507, 151, 1]));

    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let json: serde_json::Value = serde_json::from_slice(&glb[20..20 + length]).unwrap();
    let back =
        json["nodes"].as_array().unwrap().iter().find(|node| node["name"] == "back").unwrap();
    let carried = &json["nodes"][back["children"][0].as_u64().unwrap() as usize];
    assert!(carried["name"].as_str().unwrap().contains("Moi") && carried["translation"].is_null());
}

#[test]
fn the_record_chooses_the_variant_and_the_table_its_angles_and_scale() {
    let point = || square(vec3(0., 100., 0.), 0.);
    let objects = [
        ("J_tubo_00", files(&[("j_tubo_00", point())])),
        ("Kkiba_00", files(&[("j_hako_00", point())])),
        ("Obj_prop0", files(&[("k_prop00", point())])),
    ];
    let actor = |name, parameters, rotation| Actor {
        parameters,
        rotation,
        scale: Some([10, 30, 10]),
        ..Actor::new(name, Vec3::ZERO, 0.)
    };
    // A pot keeps its kind in its angle about z, and is not tipped by it. A crate is half size.
    let actors = [
        actor("carry00", 0, [0x4000, 0, 0]),
        actor("carry00", 0, [0, 0, 2 << 1]),
        actor("fan", 1, [0x4000, 0x4000, 0]),
    ];
    let (scene, warnings) = whole(&with("SCOB", &actors), &objects, "");
    let placed: Vec<_> = boxes(&scene).into_iter().map(|it| (it.0, it.1)).collect();
    // The fan's y is tripled, turned about x to z, and then about y to x.
    let wanted = [
        ("J_tubo_00/j_tubo_00.bmd", [0, 100, 0]),
        ("Kkiba_00/j_hako_00.bmd", [0, 50, 0]),
        ("Obj_prop0/k_prop00.bmd", [300, 0, 0]),
    ];
    assert_eq!((placed, warnings), (wanted.into(), vec![]));
}

#[test]
fn a_missing_or_damaged_file_costs_only_its_own_actor() {
    let actors =
        ["Pleaf", "Bed", "Table", "OfAMod", "TagEv"].map(|name| Actor::new(name, Vec3::ZERO, 0.));
    let mut cut = files(&[("v_chizu", square(Vec3::ZERO, 1.))]);
    cut[0].1.truncate(100);
    let objects = [("J_Hatake", files(&[("j_hatake00", square(Vec3::ZERO, 1.))])), ("Table", cut)];
    let (scene, warnings) = whole(&with("ACTR", &actors), &objects, "");
    assert_eq!(boxes(&scene).len(), 1);
    assert!(
        scene
            .level()
            .unwrap()
            .markers
            .iter()
            .map(|it| &it.name)
            .eq(["Link", "Bed", "Table", "OfAMod", "TagEv"])
    );
    let [damaged, missing] = &warnings[..] else { panic!("{warnings:?}") };
    assert!(
        damaged.contains("Table/v_chizu.bmd") && missing.ends_with("for want of KH_Bed.arc"),
        "{warnings:?}"
    );
}
