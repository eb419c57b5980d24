//! What stands round Lantern Lake.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use glam::{Mat4, Quat, Vec2, Vec3, Vec4, vec2, vec3};

use super::noise::{clouds, hash, smoothstep};
use super::solids::{beam, block, moved, painted, prop, rgba, roof, turned};
use super::surface::{card, sphere, surface};
use crate::j3d::{Joint, Keys, Material, Model, Primitive, Texels, Texture, Timing, Vertex};

pub const VERMILION: Vec3 = vec3(0.92, 0.25, 0.12);
pub const PLASTER: Vec3 = vec3(0.98, 0.93, 0.82);
const SLATE: Vec3 = vec3(0.24, 0.36, 0.42);
const STONE: Vec3 = vec3(0.66, 0.65, 0.62);
pub const WOOD: Vec3 = vec3(0.42, 0.27, 0.17);
pub const GOLD: Vec3 = vec3(1., 0.8, 0.3);
pub const FLAME: Vec3 = vec3(1., 0.82, 0.45);

/// How far its door stands from its middle, along x.
pub const PAGODA_HALF: f32 = 230.;

fn quarter_turns(part: &[Primitive]) -> Vec<Primitive> {
    (0..4_u8)
        .flat_map(|n| moved(part.to_vec(), Mat4::from_rotation_y(f32::from(n) * TAU / 4.)))
        .collect()
}

pub fn pagoda() -> Model {
    let steps = [(0., 50.), (300., 50.), (300., 20.), (350., 20.), (350., -120.)];
    let (mut solid, mut lamps) = (vec![turned(Vec3::ZERO, 4, &steps, STONE)], Vec::new());
    let mut floor = 50.;
    for storey in 0..4_u8 {
        let (half, tall) =
            (PAGODA_HALF - 36. * f32::from(storey), if storey == 0 { 290. } else { 200. });
        let middle = floor + tall / 2.;
        solid.push(block(Vec3::Y * middle, vec3(half - 8., tall / 2., half - 8.), PLASTER));
        let posts = [-1., -0.36, 0.36].map(|x| {
            block(vec3(x * (half - 8.), middle, half - 8.), vec3(13., tall / 2., 13.), VERMILION)
        });
        let rails = [0.1, 0.86]
            .map(|y| block(vec3(0., floor + y * tall, half - 6.), vec3(half, 11., 9.), VERMILION));
        solid.push(quarter_turns(&[posts.concat(), rails.concat()].concat()));
        let panes = [-0.67, 0., 0.67].map(|x| {
            block(
                vec3(x * half, floor + tall * 0.54, half - 8.),
                vec3(half * 0.17, tall * 0.19, 3.),
                FLAME,
            )
        });
        lamps.push(quarter_turns(&panes.concat()));
        let (inner, rise) = if storey == 3 { (8., 210.) } else { (half - 44., 110.) };
        solid.push(roof(Vec3::Y * (floor + tall - 14.), [inner, half + 190.], rise, SLATE));
        floor += tall + 70.;
    }
    let rings = (0..6_u8).flat_map(|n| {
        [(6., 20.), (20. + 4. * f32::from(n), 10.), (6., 0.)]
            .map(|(half, y)| (half, y + 300. - 34. * f32::from(n)))
    });
    let spire: Vec<_> = [(0., 400.)].into_iter().chain(rings).chain([(12., 60.)]).collect();
    solid.push(turned(Vec3::Y * floor, 8, &spire, GOLD));
    prop("pagoda", &solid, &lamps)
}

/// The hall inside it, seen from within.
pub fn hall() -> Model {
    let mut solid = vec![turned(Vec3::ZERO, 4, &[(0., 0.), (520., 0.)], WOOD * 1.5)];
    solid.push(turned(
        Vec3::ZERO,
        4,
        &[(520., 0.), (520., 420.), (200., 640.), (0., 640.)],
        PLASTER,
    ));
    let posts =
        [-500., -170., 170.].map(|x| block(vec3(x, 210., 500.), vec3(22., 210., 22.), VERMILION));
    solid.push(quarter_turns(
        &[posts.concat(), block(vec3(0., 400., 500.), vec3(520., 18., 26.), VERMILION)].concat(),
    ));
    solid.push(turned(Vec3::ZERO, 8, &[(0., 40.), (150., 40.), (170., 0.)], STONE));
    prop(
        "hall",
        &solid,
        &[quarter_turns(&block(vec3(335., 240., 518.), vec3(90., 80., 3.), FLAME))],
    )
}

/// One of the 17 points along a bridge's deck, which runs along x from the origin.
pub fn deck(length: f32, n: u8) -> Vec3 {
    let along = f32::from(n) / 16.;
    vec3(along * length, 190. * (along * PI).sin() - 60. * along, 0.)
}

pub fn bridge(length: f32) -> Model {
    let deck = |n| deck(length, n);
    let mut parts = Vec::new();
    for n in 0..=16 {
        for side in [vec3(0., 0., 95.), vec3(0., 0., -95.)] {
            if n % 2 == 0 {
                let depth = if n % 4 == 0 { 620. } else { 10. };
                parts.push(turned(deck(n) + side, 6, &[(9., 95.), (11., -depth)], VERMILION));
                parts.push(turned(deck(n) + side, 6, &[(0., 128.), (13., 106.), (8., 95.)], GOLD));
            }
            for (lift, half) in [(0., 13.), (42., 4.), (80., 7.)].into_iter().filter(|_| n < 16) {
                let lift = side + Vec3::Y * lift;
                parts.push(beam(deck(n) + lift, deck(n + 1) + lift, vec2(7., half), VERMILION));
            }
        }
        parts.extend((n < 16).then(|| {
            beam(deck(n), deck(n + 1), vec2(92., 6.), WOOD * (1.5 + 0.15 * f32::from(n % 2)))
        }));
    }
    prop("bridge", &parts, &[])
}

pub fn gate() -> Model {
    let mut parts = [-170., 170.]
        .map(|x| turned(vec3(x, 0., 0.), 10, &[(22., 440.), (28., -400.)], VERMILION))
        .to_vec();
    parts.push(block(vec3(0., 330., 0.), vec3(245., 17., 13.), VERMILION));
    parts.push(block(vec3(0., 385., 0.), vec3(16., 45., 11.), GOLD));
    let arch = |n: i8, y: f32| vec3(f32::from(n) * 72., y + 2.2 * f32::from(n * n), 0.);
    for n in -4..4 {
        parts.push(beam(arch(n, 436.), arch(n + 1, 436.), vec2(24., 16.), VERMILION));
        parts.push(beam(
            arch(n, 461.) * vec3(1.05, 1., 1.),
            arch(n + 1, 461.) * vec3(1.05, 1., 1.),
            vec2(32., 10.),
            SLATE,
        ));
    }
    prop("gate", &parts, &[])
}

pub fn lantern() -> Model {
    let foot =
        [(0., 110.), (36., 110.), (36., 100.), (14., 84.), (16., 18.), (36., 10.), (38., -60.)];
    let cap =
        [(0., 204.), (10., 192.), (5., 182.), (24., 166.), (54., 156.), (52., 149.), (0., 149.)];
    let stone = [turned(Vec3::ZERO, 6, &foot, STONE), turned(Vec3::ZERO, 6, &cap, STONE * 0.85)];
    prop("lantern", &stone, &[turned(Vec3::ZERO, 6, &[(24., 149.), (24., 110.)], FLAME)])
}

/// With the BCK that opens its lid.
pub fn chest() -> (Model, Vec<u8>) {
    let banded = |y: f32, half: Vec3, colour| {
        let bands = [-28., 28.].map(|x| block(vec3(x, y, 0.), vec3(4., half.y + 0.5, 31.), GOLD));
        [block(Vec3::Y * y, half, colour), bands.concat()].concat()
    };
    let lock = block(vec3(0., 44., 30.), vec3(7., 9., 2.), GOLD);
    let mut model = prop("chest", &[banded(24., vec3(42., 24., 28.), WOOD), lock], &[]);
    let hinge = vec3(0., 47., -30.);
    model.joints.push(Joint::new("lid", Some(0), hinge));
    model.add(1, painted("aa_lid"), banded(56., vec3(44., 9., 30.), VERMILION));
    let mut lid = Keys::still(hinge.into());
    lid[1] = Keys::ramp(30., 0., -18_000.);
    (model, Timing { loop_mode: 0, ..Timing::repeating(30) }.bck(&[Keys::still([0.; 3]), lid]))
}

/// One leaf of a double door, alike on both faces. The other is the same one turned about.
pub fn door() -> Model {
    let mut parts = vec![
        block(vec3(34., 115., 0.), vec3(33., 115., 8.), WOOD),
        block(vec3(12., 105., 0.), vec3(4., 14., 11.), GOLD),
    ];
    parts.extend([25., 205.].map(|y| block(vec3(34., y, 0.), vec3(32., 5., 9.), GOLD)));
    prop("door", &parts, &[])
}

/// The game stands each leaf 220 from the door's middle, and leaves this to bring it back.
pub fn door_pose() -> Vec<u8> {
    Timing::repeating(1).bck(&[Keys::still([-220., 0., 0.])])
}

pub fn boulder() -> Model {
    let point = |at| {
        let out = sphere(at);
        out * vec3(110., 75., 90.)
            * (0.6 + 0.8 * clouds(vec2(out.x + out.z, out.y - out.z) * 0.2 + 0.5, 4., 3))
    };
    let rock = surface([9, 6], point, |vertex, _| {
        let moss = smoothstep(0.6, 0.95, vertex.normals[0].y);
        vertex.colour(rgba((STONE * 0.85).lerp(vec3(0.4, 0.5, 0.24), moss).extend(1.)))
    });
    prop("boulder", &[rock], &[])
}

pub fn pine() -> Model {
    let mut parts = vec![turned(Vec3::ZERO, 5, &[(12., 260.), (24., -80.)], WOOD * 0.8)];
    for tier in 0..6_u8 {
        let (radius, foot) = (215. - 31. * f32::from(tier), 130. + 112. * f32::from(tier));
        let cone = |at: Vec2| {
            let (x, z) = (-at.x * TAU + f32::from(tier)).sin_cos();
            let reach = at.y * (1. - 0.24 * ((at.x * 14.).round() % 2.));
            vec3(x * radius * reach, foot + 220. * (1. - reach), z * radius * reach)
        };
        parts.push(surface([14, 1], cone, |vertex, at| {
            let normal =
                (vertex.position.with_y(0.).normalize_or_zero() + Vec3::Y * 0.8).normalize();
            vertex
                .normal(normal)
                .colour(rgba(vec3(0.04, 0.15, 0.14).lerp(vec3(0.2, 0.42, 0.24), at.y).extend(1.)))
        }));
    }
    let mut model = prop("pine", &parts, &[]);
    model.materials[0].cull = 0;
    model
}

/// A broad tree whose leaves run from `deep` in its shade to `bright` at its crown.
pub fn maple(deep: Vec3, bright: Vec3, seed: u64) -> Model {
    let rng = &mut Rng::with_seed(seed);
    let mut direction = || (vec3(rng.f32(), rng.f32(), rng.f32()) * 2. - 1.).normalize_or(Vec3::Y);
    let (fork, heart) = (vec3(15., 190., 0.), vec3(0., 380., 0.));
    let (mut wood, mut leaves) =
        (vec![beam(vec3(-6., -80., 3.), fork, Vec2::splat(17.), WOOD * 0.7)], Vec::new());
    for bough in 0..7_u8 {
        let (x, z) = (f32::from(bough) * 2.4).sin_cos();
        let clump = vec3(x, 0., z) * (215. - 30. * f32::from(bough))
            + Vec3::Y * (320. + 38. * f32::from(bough));
        wood.push(beam(fork, clump, Vec2::splat(7.), WOOD * 0.7));
        for _ in 0..14 {
            let centre = clump + direction() * vec3(95., 45., 95.);
            let facing = Quat::from_rotation_arc(
                Vec3::Z,
                (direction() + (centre - clump) / 70.).normalize_or(Vec3::Y),
            );
            for mut leaf in
                moved(card(Vec3::ZERO, 78.), Mat4::from_rotation_translation(facing, centre))
            {
                // Lit as one soft mass, rather than card by card.
                let dress = |vertex: Vertex| {
                    let normal = ((vertex.position - heart) / 240.
                        + (vertex.position - clump) / 130.)
                        .normalize();
                    let tint = deep.lerp(bright, smoothstep(-0.7, 0.9, normal.y));
                    vertex.normal(normal).colour(rgba(tint.extend(1.)))
                };
                leaf.vertices = leaf.vertices.into_iter().map(dress).collect();
                leaves.push(leaf);
            }
        }
    }
    let mut model = prop("trunk", &wood, &[]);
    model
        .textures
        .push(Texture::painted("leaves", Texels::Ia8, [64, 64], spray).clamped().mipmapped());
    let Material { tex_gens, maps, stages, .. } = Material::textured("", 0);
    model.add(
        0,
        Material { tex_gens, maps, stages, ..painted("bb_leaves").cut_out().two_sided() },
        leaves,
    );
    model
}

/// A round spray of pointed leaves.
fn spray(at: Vec2) -> Vec4 {
    let mut leaves = (0..46_u8).filter_map(|n| {
        let chance = |seed| hash(vec2(n.into(), 0.), 64., seed);
        let centre = Vec2::from_angle(f32::from(n) * 2.4) * 0.058 * f32::from(n).sqrt() + 0.5;
        let lobes = (((at - centre).to_angle() + 6. * chance(1)) * 2.5).cos().abs();
        (at.distance(centre) < 0.045 + 0.045 * lobes).then(|| 0.78 + 0.22 * chance(2))
    });
    leaves.next_back().map_or(Vec4::new(0.88, 0., 0., 0.), |shade| Vec4::new(shade, 0., 0., 1.))
}
