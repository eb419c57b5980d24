//! Lantern Lake and the hall in its pagoda: which room holds what, and where.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use glam::{Mat4, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, vec2, vec3};

use super::land::{self, BRIDGE, ISLAND, PAGODA, flatness, height, on_ground};
use super::noise::{clouds, smoothstep};
use super::solids::moved;
use super::{ground, palettes, props, sky};
use crate::j3d::Model;
use crate::tp::{Actor, Chunks, Exit, Room, RoomLight, Stage, object};

const LAKE: &str = "F_HX100";
const HALL: &str = "R_HX100";
const BEACH: Vec2 = vec2(-1250., 2950.);
const START: Vec2 = vec2(-1360., 3360.);
/// In rooms 1 and 2.
const HILL_STARTS: [Vec2; 2] = [vec2(-4600., 1500.), vec2(4700., 900.)];
const FISHER: Vec2 = vec2(-1500., 2700.);
const BRIDGE_FOOT: Vec3 = vec3(BRIDGE[0].x, 135., BRIDGE[0].y);

/// The ground of each room, as pairs of corners: the lake, the western hills and the eastern.
const PLOTS: [&[[Vec2; 2]]; 3] = [
    &[[vec2(-3600., -3600.), vec2(3600., 3600.)]],
    &[[vec2(-9000., -9000.), vec2(-3600., 9000.)], [vec2(-3600., -9000.), vec2(3600., -3600.)]],
    &[[vec2(3600., -9000.), vec2(9000., 9000.)], [vec2(-3600., 3600.), vec2(3600., 9000.)]],
];

fn room_at(at: Vec2) -> usize {
    let holds = |plots: &&[[Vec2; 2]]| plots.iter().any(|&[min, max]| at == at.clamp(min, max));
    PLOTS.iter().position(holds).unwrap_or(0)
}

/// Maples keep to the shore and pines to the heights. Each has a name, a place and a size.
fn woods() -> Vec<(&'static str, Vec2, u8)> {
    let mut plants = vec![
        ("Maple", ISLAND + vec2(-520., 180.), 11),
        ("Ginkgo", ISLAND + vec2(60., -560.), 10),
        ("Boulder", ISLAND + vec2(-180., 760.), 14),
        ("Boulder", ISLAND + vec2(120., 800.), 8),
    ];
    let rng = &mut Rng::with_seed(7);
    for _ in 0..1500 {
        let at = (vec2(rng.f32(), rng.f32()) - 0.5) * 14_000.;
        let (level, grove) = (height(at), clouds(at / 20_000., 10., 77));
        let is_crowded = plants.iter().any(|plant| plant.1.distance(at) < 330.);
        let is_kept_clear = [(BEACH, 900.), (BRIDGE[1], 520.), (ISLAND, 1100.)]
            .iter()
            .any(|it| at.distance(it.0) < it.1);
        let name = match level {
            _ if is_crowded || is_kept_clear || flatness(at) < 0.84 => continue,
            -70.0..30.0 => "Boulder",
            30.0..260.0 if grove > 0.52 => "Maple",
            30.0..260.0 if grove > 0.42 => "Ginkgo",
            260.0.. if grove > 0.5 => "Pine",
            _ => continue,
        };
        plants.push((name, at, rng.u8(9..16)));
    }
    // A ride is cut from each start in the hills down to the water.
    let is_in_ride = |at: Vec2, start: Vec2| {
        let (way, offset) = ((ISLAND - start).normalize(), at - start);
        (-300.0..2900.).contains(&way.dot(offset))
            && way.perp_dot(offset).abs() < 420. + 0.12 * offset.length()
    };
    plants.retain(|it| it.0 == "Boulder" || !HILL_STARTS.iter().any(|&at| is_in_ride(it.1, at)));
    plants
}

fn placed(mut model: Model, by: Mat4) -> Model {
    for shape in &mut model.shapes {
        shape.primitives = moved(std::mem::take(&mut shape.primitives), by);
    }
    model
}

/// A double door, and the volume before it that leads to the room's first exit.
fn add_way_out(chunks: &mut Chunks, at: Vec3, degrees: f32) {
    let door = Actor { parameters: 9, ..Actor::new("ndoor", at, degrees) };
    chunks.add("Door", Actor { scale: Some([10; 3]), ..door });
    chunks.add("SCOB", Actor { scale: Some([12, 16, 8]), ..Actor::new("scnChg", at, degrees) });
}

/// The koi's round of the island, and a walk along the shore that goes on over the bridge.
fn add_routes(chunks: &mut Chunks) {
    let round = (0..10_u8).map(|n| ISLAND + 1350. * Vec2::from_angle(f32::from(n) * TAU / 10.));
    chunks.add_path(&Vec::from_iter(round.map(|at| vec3(at.x, 20., at.y))), true, None);
    let shore = [(-1250., 3100.), (0., 3400.), (1500., 2900.), (2500., 1600.), (2400., 200.)];
    let shore = shore.map(Vec2::from).into_iter().chain([BRIDGE[1] + Vec2::X * 150.]);
    chunks.add_path(&Vec::from_iter(shore.map(|at| on_ground(at) + Vec3::Y * 60.)), false, Some(2));
    let length = BRIDGE[0].distance(BRIDGE[1]);
    let over = [16, 12, 8, 4, 0].map(|n| BRIDGE_FOOT + props::deck(length, n) + Vec3::Y * 60.);
    chunks.add_path(&over, false, None);
}

fn furnish_lake(room: &mut Room) {
    let ((water, glints), (ripples, waves)) = (land::water(), land::ripples());
    room.files.extend([
        ("bmdr/model1.bmd".into(), ripples.to_bytes()),
        ("btk/model1.btk".into(), waves),
        ("bmdr/model2.bmd".into(), water.to_bytes()),
        ("btk/model2.btk".into(), glints),
        (
            "bmdr/model5.bmd".into(),
            placed(props::pagoda(), Mat4::from_translation(PAGODA)).to_bytes(),
        ),
    ]);
    let chunks = &mut room.chunks;
    chunks.add("PLYR", Actor::new("Link", on_ground(START), 165.));
    let porch = PAGODA + vec3(props::PAGODA_HALF + 4., 50., 0.);
    chunks.add(
        "PLYR",
        Actor { rotation: [0, 0x4000, 1], ..Actor::new("Link", porch + Vec3::X * 200., 0.) },
    );
    add_way_out(chunks, porch, 90.);
    chunks.add("SCLS", Exit { stage: HALL, start: 0, room: 0 });
    chunks.add("TRES", Actor::new("tboxA0", on_ground(BRIDGE[1] + vec2(330., 280.)), -90.));
    chunks.add("ACTR", Actor { parameters: 1, ..Actor::new("mvbg_a", BRIDGE_FOOT, 0.) });
    chunks
        .add("ACTR", Actor { parameters: 2, ..Actor::new("mvbg_a", vec3(-1300., 0., 950.), 20.) });
    chunks.add("ACTR", Actor::new("Fisher", on_ground(FISHER), 125.));
    let hail = Actor::new("TagEv", on_ground(FISHER), 0.);
    chunks.add("SCOB", Actor { scale: Some([22, 20, 22]), ..hail });
    add_routes(chunks);
    chunks.add_camera("FixdPos", vec3(1500., 620., 900.), [0x400, -0x5b00, 0]);
    for (at, degrees) in [
        (vec3(-850., -88., 1750.), 60.),
        (vec3(-350., -100., 1300.), -100.),
        (vec3(-1250., -84., 2150.), 130.),
    ] {
        chunks.add("ACTR", Actor::new("Koi", at, degrees));
    }
    // In twilight, layer 14, the koi leave the water.
    for (at, degrees) in [(vec3(-900., 420., 1700.), 70.), (vec3(200., 800., 500.), -120.)] {
        chunks.add("ACTe", Actor::new("Koi", at, degrees));
    }
    let lamps = [
        ISLAND + vec2(60., 470.),
        BRIDGE[1] + vec2(80., 200.),
        BEACH + vec2(420., -170.),
        ISLAND + vec2(470., 220.),
    ];
    let others =
        [BRIDGE[1] + vec2(80., -200.), ISLAND + vec2(470., -220.), ISLAND + vec2(-300., 440.)];
    for at in lamps.into_iter().chain(others) {
        chunks.add("ACTR", Actor::new("Lantern", on_ground(at), 0.));
    }
    // The sun and the moon take the places of the first two.
    for at in [Vec2::ZERO; 2].into_iter().chain(lamps) {
        let light = RoomLight { position: on_ground(at) + Vec3::Y * 170., reach: 380. };
        chunks.add("LGT0", light);
        chunks.add("LGT1", light);
    }
}

fn lake() -> Stage {
    let plants = woods();
    let shade = |at: Vec2| {
        let trees = plants.iter().filter(|plant| plant.0 != "Boulder");
        trees
            .map(|tree| 0.6 + 0.4 * smoothstep(60., 420., tree.1.distance(at)))
            .product::<f32>()
            .max(0.5)
    };
    let mut rooms = Vec::new();
    for (number, plots) in (0..).zip(PLOTS) {
        // The hills are modelled about their own middles, and the stage puts them in place.
        let (offset, turn) = [(Vec2::ZERO, 0), (vec2(-6000., 0.), 0x4000), (vec2(6000., 0.), 0)]
            [usize::from(number)];
        let angle = f32::from(turn) / 32768. * PI;
        let room_from_world = (Mat4::from_translation(offset.extend(0.).xzy())
            * Mat4::from_rotation_y(angle))
        .inverse();
        let mut files = vec![(
            "bmdr/model.bmd".into(),
            placed(land::ground(plots, shade), room_from_world).to_bytes(),
        )];
        files.extend((number == 1).then(|| {
            ("bmdr/model3.bmd".into(), placed(land::mountains(), room_from_world).to_bytes())
        }));
        // Collision is not moved with its room. It is coarser in the hills, to keep the disc small.
        files.extend(ground::files(&match number {
            0 => [ground::terrain(plots, 360.), ground::lake(plots[0])].concat(),
            _ => ground::terrain(plots, 900.),
        }));
        rooms.push(Room {
            number,
            offset: offset.into(),
            turn,
            is_outdoors: true,
            wind: [4, 1],
            files,
            ..Room::default()
        });
    }
    furnish_lake(&mut rooms[0]);
    for (room, at) in rooms[1..].iter_mut().zip(HILL_STARTS) {
        let degrees = (ISLAND - at).yx().to_angle().to_degrees();
        room.chunks.add("PLYR", Actor::new("Link", on_ground(at), degrees));
    }
    for (index, &(name, at, size)) in (0_u16..).zip(&plants) {
        let plant = Actor::new(name, on_ground(at), f32::from(index) * 137.5);
        rooms[room_at(at)].chunks.add("SCOB", Actor { scale: Some([size; 3]), ..plant });
    }
    let files = sky::files().into_iter().chain(land::shared_files()).chain([door()]).collect();
    Stage { draws_sun: true, lighting: palettes::outdoors(), rooms, files, ..Stage::field(LAKE) }
}

fn door() -> (String, Vec<u8>) {
    ("bmdr/door-knob_00.bmd".into(), props::door().to_bytes())
}

fn hall() -> Stage {
    let mut room = Room {
        files: vec![("bmdr/model.bmd".into(), props::hall().to_bytes())],
        ..Room::default()
    };
    room.files.extend(ground::files(&ground::hall()));
    room.chunks.add("PLYR", Actor::new("Link", vec3(400., 0., 0.), -90.));
    add_way_out(&mut room.chunks, vec3(512., 0., 0.), -90.);
    room.chunks.add("SCLS", Exit { stage: LAKE, start: 1, room: 0 });
    room.chunks.add("TRES", Actor::new("tboxA0", vec3(0., 40., 0.), 90.));
    for z in [-300., 300.] {
        room.chunks.add("ACTR", Actor::new("Lantern", vec3(-330., 0., z), 0.));
        room.chunks.add("LGT0", RoomLight { position: vec3(-250., 220., z), reach: 600. });
    }
    Stage {
        kind: 2,
        lighting: palettes::indoors(),
        rooms: vec![room],
        files: vec![door()],
        ..Stage::field(HALL)
    }
}

/// Both stages, and the archives of their scenery and actors.
pub fn archives() -> Vec<(String, Vec<u8>)> {
    let objects = [
        ("@bg0002", "model0", props::gate()),
        ("Boulder", "boulder", props::boulder()),
        ("Ginkgo", "ginkgo", props::maple(vec3(0.72, 0.4, 0.08), vec3(1., 0.82, 0.22), 2)),
        ("Lantern", "lantern", props::lantern()),
        ("Maple", "maple", props::maple(vec3(0.5, 0.07, 0.1), vec3(1., 0.36, 0.14), 1)),
        ("Pine", "pine", props::pine()),
    ];
    let objects = objects
        .map(|(name, file, model)| object(name, &[(format!("bmdr/{file}.bmd"), model.to_bytes())]));
    let (bridge, (chest, opening)) = (props::bridge(BRIDGE[0].distance(BRIDGE[1])), props::chest());
    let others = vec![
        object(
            "@bg0001",
            &[
                ("bmdr/model0.bmd".into(), bridge.to_bytes()),
                ("dzb/model0.dzb".into(), ground::bridge()),
            ],
        ),
        object(
            "Dalways",
            &[("bmdr/boxa.bmd".into(), chest.to_bytes()), ("bck/k_takaraa.bck".into(), opening)],
        ),
        object("static", &[("bck/FDoorA.bck".into(), props::door_pose())]),
    ];
    [lake().archives(), hall().archives(), objects.into(), others].concat()
}
