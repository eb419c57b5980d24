//! A stage's first view, its layer, and which rooms show together.

use glam::{Vec3, vec3};
use hexcavate_samples::j3d::Material;
use hexcavate_samples::tp::{Actor, Chunks, Palette, Room, RoomLight, Stage};
use hexcavate_scene::FrameInput;
use hexcavate_tp::Presets;

use crate::support::options;
use crate::tiny_stage::{collision, files, floor, panels, plan, stage, wall, whole};

fn lit() -> Palette {
    Palette { scenery: [[60; 3]; 4], ..Palette::default() }
}

/// A wide floor at the height of the origin, and a wall at z = -300 that faces +z.
fn yard(palette: Palette, starts: &[(Vec3, f32)]) -> Stage {
    let mut stage =
        stage(palette, &[("model", panels([(Material::new("far"), Vec3::NEG_Z * 300., 9.)]))]);
    let room = &mut stage.rooms[0];
    room.files
        .extend(collision(&[floor(Vec3::ZERO, 20_000., 0), wall(vec3(0., 0., -300.), 3000., 0)]));
    room.chunks = Chunks::default();
    for (id, &(position, degrees)) in (0..).zip(starts) {
        let mut start = Actor::new("Link", position, degrees);
        start.rotation[2] = id;
        room.chunks.add("PLYR", start);
    }
    stage
}

/// The eye, and the way that it looks, in whole units and hundredths.
fn view(stage: &Stage, query: &str) -> ([i32; 3], [i32; 3]) {
    let [eye, target] = whole(stage, &[], query).0.level().unwrap().start.unwrap();
    (eye.round().as_ivec3().into(), ((target - eye).normalize() * 100.).round().as_ivec3().into())
}

#[test]
fn the_first_view_is_the_players_unless_a_wall_or_a_door_fills_it() {
    let (at_wall, open, aloft) = ((Vec3::ZERO, 180.), (Vec3::X * 700., 0.), (Vec3::Y * 8000., 0.));
    assert_eq!(view(&yard(lit(), &[open, at_wall]), ""), ([700, 170, 0], [0, 0, 100]));
    assert_eq!(view(&yard(lit(), &[at_wall, aloft, open]), ""), ([700, 170, 0], [0, 0, 100]));
    // One that is asked for is kept, and turned until the wall is no longer ahead.
    let (eye, ahead) = view(&yard(lit(), &[open, at_wall]), "start=0,1");
    assert!(eye == [0, 170, 0] && ahead[2] >= 0, "{ahead:?}");

    let with_door = |z| {
        let mut stage = yard(lit(), &[(Vec3::Z * 5000., 0.)]);
        stage
            .chunks
            .add("Door", Actor { scale: Some([10; 3]), ..Actor::new("door", Vec3::Z * z, 0.) });
        view(&stage, "")
    };
    assert_eq!(with_door(4900.), ([0, 170, 5000], [0, 0, 100]));
    assert_eq!(with_door(5010.), ([0, 170, 5120], [0, 0, 100]));
    assert!(with_door(5100.).1[2] <= 0);
}

#[test]
fn a_start_in_the_dark_is_walked_from_towards_the_light() {
    let mut stage = yard(
        Palette { lights: [[200; 3]; 6], light_strength: 100, ..Palette::default() },
        &[(Vec3::ZERO, 0.)],
    );
    stage.rooms[0].chunks.add("LGT0", RoomLight { position: vec3(0., 300., 9000.), reach: 1000. });
    // Half of 200 / (1 + (d / 1000)²) is the 34 that is enough at about d = 1400, and the view is
    // judged 1200 ahead.
    let ([x, y, z], ahead) = view(&stage, "");
    assert!((x, y, ahead) == (0, 170, [0, 0, 100]) && (6000..=7000).contains(&z), "{z}");
    assert_eq!(view(&stage, "start=0,0").0, [0, 170, 0]);
}

#[test]
fn a_stage_opens_in_a_new_games_layer() {
    let layer = |name: &str, query| {
        let mut stage = Stage { name: name.into(), ..yard(lit(), &[(Vec3::ZERO, 0.)]) };
        stage.rooms.push(Room { number: 1, ..Room::default() });
        let plan = plan(&stage, Presets::default(), query);
        let control = plan.controls().into_iter().find(|it| it.key == "story").unwrap();
        (plan.layer(), control.default)
    };
    assert_eq!(layer("d_mn08", ""), (14, "14".into()));
    // The default stays, so that a link keeps the key.
    assert_eq!(layer("D_MN08", "story=0"), (0, "14".into()));
    assert_eq!(
        [layer("F_SP103", "").0, layer("F_SP103", "start=1").0, layer("D_MN05", "").0],
        [6, 3, 0]
    );
}

/// Rooms 0 to 3 are stacked 1000 apart. Room 0 lists 1 as shown and 2 as only loaded.
fn tower(kind: u8) -> Stage {
    let mut stage = Stage { kind, ..stage(lit(), &[]) };
    stage.rooms.extend((1..4).map(|number| Room { number, ..Room::default() }));
    for room in &mut stage.rooms {
        let height = 1000. * f32::from(room.number) - 170.;
        // Each has a shell that holds all the others.
        room.files = files(&[(
            "model",
            panels([1., -1.].map(|it| (Material::new("shell"), Vec3::Z * 5000. * it, 5000.))),
        )]);
        room.files.extend(collision(&[floor(Vec3::Y * height, 4000., 0)]));
    }
    stage.rooms[0].listed = Some(vec![0x80, 0xc1, 0x02]);
    stage
}

fn rooms_seen(stage: &Stage, query: &str, input: FrameInput) -> String {
    let (mut scene, _) = whole(stage, &[], query);
    scene.configure(&options(query));
    scene.apply_rules(input);
    let seen =
        scene.instances.iter().filter(|it| it.visible).map(|it| &scene.models[it.model as usize]);
    let mut rooms: Vec<_> = seen.map(|model| &model.origin.path[..1]).collect();
    rooms.sort_unstable();
    rooms.concat()
}

#[test]
fn the_room_whose_floor_is_below_the_camera_says_which_rooms_show() {
    let from = |height: f32| FrameInput { eye: Vec3::Y * height, ..FrameInput::at(0.) };
    let dungeon = tower(1);
    assert_eq!(
        [0., 1000., 2500., 3000.].map(|it| rooms_seen(&dungeon, "", from(it))),
        ["01", "1", "2", "3"]
    );
    assert_eq!(rooms_seen(&dungeon, "", from(50_000.)), "0123");
    assert_eq!(rooms_seen(&dungeon, "", FrameInput { is_map: true, ..from(0.) }), "0123");
    assert_eq!(rooms_seen(&dungeon, "nearby=0", from(0.)), "0123");
    assert_eq!(rooms_seen(&dungeon, "rooms=0,3", from(0.)), "03");
    // Outside a dungeon, a room that no list joins to the entry is another place.
    assert_eq!(rooms_seen(&tower(0), "nearby=0", from(0.)), "012");
    assert_eq!(rooms_seen(&tower(2), "start=3", from(3000.)), "3");
}
