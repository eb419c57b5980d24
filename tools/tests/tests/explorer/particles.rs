//! Emitters, by themselves and in levels.

use glam::{Vec3, vec3};
use hexcavate_engine::Explorer;
use hexcavate_samples::disc::media::{FIRE, FOUNTAIN, glow};
use hexcavate_samples::levels::{packed, sms};
use hexcavate_samples::particles::{Emitter, jpc};
use hexcavate_samples::tp::{Actor, Room, Stage};
use hexcavate_scene::Scene;
use pollster::block_on;

use crate::{mount, mount_owned, options};

fn scene(explorer: &Explorer, path: &str, query: &str) -> Scene {
    block_on(explorer.load(path, &options(query))).unwrap().scene().unwrap()
}

#[test]
fn each_version_throws_its_particles_along_the_same_arc() {
    let thrown = Emitter {
        rate: 1.0,
        life: 10,
        radius: 0,
        speed: 10.0,
        spread: 0.0,
        gravity: 1.0,
        size: 2.0,
        ..FIRE
    };
    let both = [FOUNTAIN, thrown];
    for (name, bytes, query) in [
        ("a.jpa", thrown.jpa(&glow()), ""),
        ("a.jpc", jpc(1, &both, &glow()), "emitter=1"),
        ("b.jpc", jpc(2, &both, &glow()), "emitter=1"),
    ] {
        let mut scene = scene(&mount(vec![(name, bytes)]), name, query);
        // The loop has no seam, so every frame has one of each age.
        for frame in [0.0, 41.0, 89.0] {
            scene.seek(&[frame]);
            let (model, mesh) = (&scene.models[0], &scene.models[0].meshes[0]);
            let heights = model.nodes.iter().map(|it| it.transform.translation.y.round() as i32);
            let mut quads = Vec::from_iter(heights.zip(mesh.colours[0].iter().step_by(4).copied()));
            quads.sort_by_key(|it| (it.0, !it.1[3]));
            // 9, then 8 more, then 7 more, and so on down to 0.
            assert_eq!(
                Vec::from_iter(quads.iter().map(|it| it.0)),
                [9, 17, 24, 30, 35, 39, 42, 44, 45, 45],
                "{name}"
            );
            assert_eq!(
                (quads[0].1, mesh.positions[0]),
                (FIRE.colours[0], vec3(-50., 50., 0.)),
                "{name}"
            );
            assert!(
                quads.windows(2).all(|it| it[0].1[3] > it[1].1[3])
                    && model.textures[0].name == "glow"
            );
        }
    }
}

#[test]
fn an_emitter_that_never_stops_giving_is_thinned_and_says_so() {
    let flood = Emitter { rate: 1e30, life: i16::MAX, ..FIRE };
    let document =
        block_on(mount(vec![("a.jpa", flood.jpa(&glow()))]).load("a.jpa", &options(""))).unwrap();
    assert_eq!(document.notices[0].text, "It has more particles than are drawn.");
    assert!(document.scene().unwrap().triangle_count() <= 1200);
}

fn emitters(scene: &Scene) -> Vec<Vec3> {
    let own = scene
        .instances
        .iter()
        .filter(|it| scene.models[it.model as usize].origin.path.contains(".jp"));
    own.map(|it| it.world_from_model.w_axis.truncate()).collect()
}

#[test]
fn levels_run_their_torches_and_fountains() {
    let mut stage = Stage { rooms: vec![Room::default()], ..Stage::field("F_SP00") };
    stage.rooms[0].chunks.add("ACTR", Actor::new("Lantern", vec3(100., 0., 50.), 0.));
    let mut files = stage.archives();
    assert_eq!(emitters(&scene(&mount_owned(files.clone()), "res/Stage/F_SP00", "")), []);
    files.push(("res/Particle/common.jpc".into(), jpc(2, &[FOUNTAIN, FIRE], &glow())));
    // The table puts a lantern's light 130 above its foot.
    assert_eq!(
        emitters(&scene(&mount_owned(files), "res/Stage/F_SP00", "")),
        [vec3(100., 130., 50.)]
    );

    let (episode, mut files) = ("files/data/scene/dolpic0.szs", sms::game());
    files[0].1 = sms::group(
        "全体シーン",
        &[sms::placed("EffectPinnaFunsui", "噴水", vec3(1., 2., 3.), 0., &[])],
    );
    files.push((format!("{episode}/map/map/ms_pinna_funsui.jpa"), FOUNTAIN.jpa(&glow())));
    assert_eq!(emitters(&scene(&mount_owned(packed(files)), episode, "")), [vec3(1., 2., 3.)]);
}
