//! Small files and links that ask for far more than their size.

use glam::Vec3;
use hexcavate_core::ta::Script;
use hexcavate_samples::j3d::{Joint, Material};
use hexcavate_samples::ta::Cob;
use hexcavate_samples::tp::{Actor, Palette};
use hexcavate_ta::import as ta;
use hexcavate_ta::script::ScriptPlayer;
use hexcavate_tp::Presets;

use crate::support::{import_oogl, options, square};
use crate::tiny_stage::{files, panels, plan, stage};

#[test]
fn a_concave_face_of_very_many_corners_becomes_a_fan() {
    let corners = "0 1 2 3 ".repeat(2501);
    let text = format!("OFF 4 1 0\n0 0 0\n4 0 0\n1 1 0\n0 4 0\n10004 {corners}\n");
    let imported = import_oogl(&[("a", &text)]).unwrap();
    assert_eq!(imported.scene.triangle_count(), 10_002);
    assert_eq!(imported.warnings, ["a face of over 10000 corners is drawn as if it were convex"]);
}

#[test]
fn each_copy_keeps_only_the_start_of_a_long_name() {
    let text = format!("{{ define a{} SPHERE 1 0 0 0 }}", "b".repeat(9999));
    let names = import_oogl(&[("a", &text)]).unwrap().counts.node_names;
    assert_eq!(names, [format!("a{}", "b".repeat(255))]);
}

#[test]
fn an_image_has_at_most_four_layers() {
    let data = ["A", "B", "C", "D", "E"].map(|it| format!("data LUMINANCE raw 1 {{\n{it}\n}} "));
    let image = format!("image {{ width 1 height 1 {} }}", data.concat());
    let text = format!("appearance {{ texture {{ {image} }} }} SPHERE 1 0 0 0");
    let imported = import_oogl(&[("a", &text)]).unwrap();
    assert_eq!(imported.scene.models[0].frames[0].rgba, *b"DDD\xff");
    assert_eq!(imported.warnings, ["only the first 4 data of an image are used"]);
}

#[test]
fn a_stage_has_at_most_a_million_matrices() {
    let mut door = panels([(Material::new("door"), Vec3::ZERO, 50.)]);
    door.joints.resize(1000, Joint::new("hinge", Some(0), Vec3::ZERO));
    let mut stage = stage(Palette::default(), &[]);
    stage.files = files(&[("door-knob_00", door)]);
    for _ in 0..1001 {
        let door = Actor { scale: Some([10; 3]), ..Actor::new("kdoor", Vec3::ZERO, 0.) };
        stage.rooms[0].chunks.add("Door", door);
    }
    let part = plan(&stage, Presets::default(), "").actors_part(&None, Vec::new(), 0);
    assert_eq!(part.scene.instances.len(), 1000);
    assert!(part.warnings[0].contains("over the limit"), "{:?}", part.warnings);
}

#[test]
fn exported_calls_end_with_the_timeline() {
    let model = hexcavate_core::ta::Model::parse(&square("base").to_bytes()).unwrap();
    let palette = hexcavate_core::ta::Palette::new([[0; 3]; 256]);
    let mut scene = ta::import(&model, &palette, &[], &options(""), true).unwrap();
    let script = Script::parse(&Cob::new(4, 0).to_bytes()).unwrap();
    scene.subject = hexcavate_scene::Subject::Scripted(hexcavate_scene::Driver::new(
        ScriptPlayer::new(&script, &scene.models[0], false),
    ));
    let file = hexcavate_gltf::export(scene, &options("calls=107990:A,4294967295:B")).unwrap();
    assert!(file.starts_with(b"glTF"));
}
