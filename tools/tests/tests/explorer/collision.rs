//! Collision files opened by themselves, and the first views of real rooms.

use hexcavate_document::View;
use hexcavate_engine::Explorer;
use hexcavate_protocol::Session;
use hexcavate_samples::collision::small_files;
use hexcavate_samples::{case, games};
use hexcavate_scene::{FrameInput, Options, Ray, Scene};
use hexcavate_vfs::disk;
use pollster::block_on;

use crate::{info_of, mount, open};

fn load(explorer: &Explorer, path: &str, options: &Options) -> Scene {
    let View::Scene(scene) = block_on(explorer.load(path, options)).unwrap().view else {
        panic!("{path}")
    };
    *scene
}

#[test]
fn a_kcl_finds_its_plc_and_does_without() {
    let [(_, kcl), (_, plc), (_, dzb)] = small_files();
    let explorer = mount(vec![
        ("a/kcl/room.kcl", kcl.clone()),
        ("a/plc/room.plc", plc),
        ("b/room.kcl", kcl),
        ("room.dzb", dzb),
    ]);
    // Six by six cells of 150, from (-400, 1000), that rise to 80.
    let info = info_of(&explorer, "a/kcl/room.kcl").unwrap();
    let bounds: [[f32; 3]; 2] = serde_json::from_value(info["bounds"].clone()).unwrap();
    assert_eq!(
        (&info["faces"], bounds.map(|it| it.map(f32::round))),
        (&72.into(), [[-400., 0., 1000.], [500., 80., 1900.]])
    );

    let session = Session::new(explorer);
    let surfaces = |path| {
        let items = open(&session, path).sections.remove(0).items;
        items.iter().map(|it| format!("{} {}", it.label, it.detail)).collect::<Vec<_>>()
    };
    assert_eq!(surfaces("a/kcl/room.kcl"), ["Floor 36 faces", "Exit 36 faces"]);
    assert_eq!(surfaces("b/room.kcl"), ["Floor 72 faces"]);
    assert_eq!(surfaces("room.dzb"), ["Floor 6 faces", "Exit 4 faces", "Water 2 faces"]);
}

/// The file of the first thing that a ray meets among what is shown from its origin, and how far off.
fn first_met(scene: &mut Scene, ray: Ray) -> Option<(f32, String)> {
    scene.apply_rules(FrameInput { eye: ray.origin, ..FrameInput::at(0.) });
    let (pose, mut met) = (scene.pose(), Vec::new());
    for (placed, _) in scene
        .placed()
        .zip(&scene.instances)
        .filter(|it| it.1.visible && !it.0.model.list.follows_camera())
    {
        let solid = |mesh: &&hexcavate_scene::Mesh| {
            !placed.model.materials[mesh.material.unwrap() as usize].translucent
        };
        for mesh in placed.model.meshes.iter().filter(solid) {
            let corners =
                |it: &[u32]| [0, 1, 2].map(|n| mesh.position(it[n], &pose[placed.slots.clone()]));
            let depths = mesh.elements().filter_map(|it| ray.meets(corners(it.1)));
            met.extend(depths.map(|(depth, _)| (depth, placed.model.origin.path.clone())));
        }
    }
    met.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))
}

#[test]
fn the_door_case_has_a_wall_ahead_and_two_leaves_behind() {
    let Some(disc) = case("gamecube/door-stage.iso") else { return };
    let (source, path) = hexcavate_engine::locate(&disc.join("files/res/Stage/D_MN11")).unwrap();
    let mut scene = load(&block_on(Explorer::mount(vec![source])).unwrap(), &path, &Options::new());
    let [origin, target] = scene.level().unwrap().start.unwrap();
    let ahead = (target - origin).normalize();
    let side = ahead.cross(glam::Vec3::Y) * 150.;
    for (origin, direction, file) in [
        (origin, ahead, "model.bmd"),
        (origin + side, -ahead, "knob_00.bmd"),
        (origin - side, -ahead, "knob_00.bmd"),
    ] {
        assert!(first_met(&mut scene, Ray { origin, direction }).unwrap().1.ends_with(file));
    }
}

#[test]
fn no_real_room_opens_on_a_wall_or_a_door_or_in_another_room() {
    let Some(game) = games("twilight-princess") else { return };
    let explorer = block_on(Explorer::mount(vec![disk::mount(&game).unwrap()])).unwrap();
    let (mut rooms, mut faults) = (0, Vec::new());
    for stage in std::fs::read_dir(game.join("files/res/Stage")).unwrap().map(Result::unwrap) {
        let folder = format!("files/res/Stage/{}", stage.file_name().display());
        let mut whole = load(&explorer, &folder, &Options::new());
        for name in std::fs::read_dir(stage.path()).unwrap().map(|it| it.unwrap().file_name()) {
            let Some(name) = name.to_str().filter(|name| name.starts_with('R')) else { continue };
            let mut alone = load(&explorer, &format!("{folder}/{name}"), &Options::new());
            let [origin, target] = alone.level().unwrap().start.unwrap();
            let met =
                first_met(&mut alone, Ray { origin, direction: (target - origin).normalize() });
            faults.extend(met.filter(|it| it.0 < 300.).map(|it| format!("{it:?} is just ahead")));
            whole.apply_rules(FrameInput { eye: origin, ..FrameInput::at(0.) });
            let mut shown = whole
                .instances
                .iter()
                .filter(|it| it.visible)
                .map(|it| &whole.models[it.model as usize]);
            if !shown.any(|model| model.origin.path.contains(name)) {
                faults.push(format!("{folder}/{name} is hidden from its own start"));
            }
            rooms += 1;
        }
    }
    assert!(rooms > 0 && faults.is_empty(), "of {rooms} rooms: {faults:#?}");
}
