//! Lantern Lake and the hall in its pagoda: which room holds what, and where.

use fastrand::Rng;
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::land::{self, BRIDGE, ISLAND, ISLAND_TOP, flatness, height, on_ground};
use super::noise::{clouds, smoothstep};
use super::solids::moved;
use super::{palettes, props, sky};
use crate::j3d::Model;
use crate::tp::{Actor, Exit, Room, RoomLight, Stage, object};

const LAKE: &str = "F_HX100";
const HALL: &str = "R_HX100";
const START: Vec2 = vec2(-1250., 2950.);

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
        let is_kept_clear = [(START, 900.), (BRIDGE[1], 520.), (ISLAND, 1100.)]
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
    plants
}

fn placed(mut model: Model, by: Mat4) -> Model {
    for shape in &mut model.shapes {
        shape.primitives = moved(std::mem::take(&mut shape.primitives), by);
    }
    model
}

fn furnish_lake(room: &mut Room) {
    let pagoda = vec3(ISLAND.x, ISLAND_TOP, ISLAND.y);
    let ((water, glints), (ripples, waves)) = (land::water(), land::ripples());
    room.files.extend([
        ("bmdr/model1.bmd".into(), ripples.to_bytes()),
        ("btk/model1.btk".into(), waves),
        ("bmdr/model2.bmd".into(), water.to_bytes()),
        ("btk/model2.btk".into(), glints),
        (
            "bmdr/model5.bmd".into(),
            placed(props::pagoda(), Mat4::from_translation(pagoda)).to_bytes(),
        ),
    ]);
    let chunks = &mut room.chunks;
    chunks.add("PLYR", Actor::new("Link", on_ground(START), 165.));
    let porch = pagoda + vec3(props::PAGODA_HALF + 4., 50., 0.);
    chunks.add(
        "PLYR",
        Actor { rotation: [0, 0x4000, 1], ..Actor::new("Link", porch + Vec3::X * 500., 0.) },
    );
    chunks.add("Door", Actor { scale: Some([10; 3]), ..Actor::new("kdoor", porch, 90.) });
    chunks.add("SCLS", Exit { stage: HALL, start: 0, room: 0 });
    chunks.add("TRES", Actor::new("tboxA0", on_ground(BRIDGE[1] + vec2(330., 280.)), -90.));
    chunks.add(
        "ACTR",
        Actor { parameters: 1, ..Actor::new("mvbg_a", vec3(BRIDGE[0].x, 135., BRIDGE[0].y), 0.) },
    );
    chunks
        .add("ACTR", Actor { parameters: 2, ..Actor::new("mvbg_a", vec3(-1300., 0., 950.), 20.) });
    chunks.add("ACTR", Actor::new("TagEv", on_ground(START + vec2(500., 500.)), 0.));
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
        START + vec2(420., -170.),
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
        let angle = f32::from(turn) / 32768. * std::f32::consts::PI;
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
    for (room, at, degrees) in [(1, vec2(-4600., 1500.), 110.), (2, vec2(4700., 900.), -100.)] {
        rooms[room].chunks.add("PLYR", Actor::new("Link", on_ground(at), degrees));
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
    room.chunks.add("PLYR", Actor::new("Link", vec3(150., 0., 0.), -90.));
    room.chunks.add(
        "Door",
        Actor { scale: Some([10; 3]), ..Actor::new("kdoor", vec3(512., 0., 0.), -90.) },
    );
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
        ("@bg0001", "model0", props::bridge(BRIDGE[0].distance(BRIDGE[1]))),
        ("@bg0002", "model0", props::gate()),
        ("Boulder", "boulder", props::boulder()),
        ("Dalways", "boxa", props::chest()),
        ("Ginkgo", "ginkgo", props::maple(vec3(0.72, 0.4, 0.08), vec3(1., 0.82, 0.22), 2)),
        ("Lantern", "lantern", props::lantern()),
        ("Maple", "maple", props::maple(vec3(0.5, 0.07, 0.1), vec3(1., 0.36, 0.14), 1)),
        ("Pine", "pine", props::pine()),
    ];
    let objects = objects
        .map(|(name, file, model)| object(name, &[(format!("bmdr/{file}.bmd"), model.to_bytes())]));
    [lake().archives(), hall().archives(), objects.into()].concat()
}
