//! A lantern koi: one skinned model, with an animation of most kinds.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, Vec4, vec2, vec3};

use super::noise::{cell_walls, clouds, noise, smoothstep};
use super::surface::{card, sphere, surface};
use crate::j3d::{
    Joint, Keys, Material, Model, Primitive, Stage, Style, TexMatrix, Texels, Texture, Timing,
    Vertex, alpha, bmt, colour,
};

/// The joints of the spine, from the head back: each one's index and z.
const SPINE: [(usize, f32); 7] =
    [(HEAD, 58.), (CHEST, 28.), (2, -2.), (3, -32.), (4, -58.), (5, -84.), (6, -116.)];
const CHEST: usize = 0;
const HEAD: usize = 1;
const FINS: [usize; 2] = [7, 8];
const STALK: usize = 9;
const LANTERN: usize = 10;

/// How high the spine floats.
const LEVEL: f32 = 62.;
const NOSE: f32 = 88.;
const LENGTH: f32 = 164.;
const LANTERN_AT: Vec3 = vec3(0., LEVEL + 36., 106.);

enum Picture {
    Coat,
    Ramp,
    Caustics,
    Gleam,
    Fin,
    Eye,
    ShutEye,
    Glow,
}

fn skeleton() -> Vec<Joint> {
    let spine = |place: usize| vec3(0., LEVEL, SPINE[place].1);
    let places = [
        ("chest", None, spine(1)),
        ("head", Some(CHEST), spine(0)),
        ("belly", Some(CHEST), spine(2)),
        ("back", Some(2), spine(3)),
        ("waist", Some(3), spine(4)),
        ("tail", Some(4), spine(5)),
        ("tail_tip", Some(5), spine(6)),
        ("left_fin", Some(CHEST), vec3(17., LEVEL - 12., 42.)),
        ("right_fin", Some(CHEST), vec3(-17., LEVEL - 12., 42.)),
        ("stalk", Some(HEAD), vec3(0., LEVEL + 19., 60.)),
        ("lantern", Some(STALK), LANTERN_AT),
    ];
    let joints = places.iter().map(|&(name, parent, at)| {
        Joint::new(name, parent, at - parent.map_or(Vec3::ZERO, |parent| places[parent].2))
    });
    joints.collect()
}

/// Binds a vertex to the two joints of the spine that it lies between, in fifths.
fn on_spine(vertex: Vertex) -> Vertex {
    let z = vertex.position.z;
    let behind = SPINE.iter().position(|joint| joint.1 < z).unwrap_or(SPINE.len() - 1).max(1);
    let (front, back) = (SPINE[behind - 1].1, SPINE[behind].1);
    let share = ((front - z) / (front - back) * 5.).round().clamp(0., 5.) / 5.;
    let weights = [(SPINE[behind - 1].0, 1. - share), (SPINE[behind].0, share)];
    vertex.weights(&weights.into_iter().filter(|it| it.1 > 0.).collect::<Vec<_>>())
}

/// Half the body's depth, from the nose at 0 to the root of the tail at 1.
fn girth(along: f32) -> f32 {
    let head = (1. - (1. - (along / 0.34).min(1.)).powi(2)).powf(0.56);
    27. * head * (1. - 0.76 * smoothstep(0.3, 0.97, along)) * (1. - smoothstep(0.97, 1., along))
}

fn body() -> Vec<Primitive> {
    // Rings lie closer at the nose, where the body curves most.
    let along = |v: f32| v.powf(1.5);
    let point = |at: Vec2| {
        let ((x, y), along) = ((at.x * TAU).sin_cos(), along(at.y));
        let droop = 5. * (1. - along / 0.3).max(0.).powi(2);
        vec3(
            x * girth(along) * (0.84 - 0.3 * along),
            LEVEL - droop + y * girth(along),
            NOSE - LENGTH * along,
        )
    };
    surface([24, 36], point, |vertex, at| on_spine(vertex.uv([at.x + 0.5, along(at.y)])))
}

/// In a fin's picture, s runs across the rays and t from the root to the edge.
fn fins() -> Vec<Primitive> {
    let tail = |at: Vec2| {
        let spread = 1. - 2. * at.x;
        let reach = at.y * (44. + 30. * spread.abs().powf(1.3));
        let (rise, back) = (spread * 0.72).sin_cos();
        vec3(3. * at.y * (at.x * 9.).sin(), LEVEL + spread * 5. + rise * reach, -70. - back * reach)
    };
    let dorsal = |at: Vec2| {
        let along = 0.33 + 0.42 * at.y;
        let height = at.x * 25. * smoothstep(-0.02, 0.16, at.y) * (1. - 0.7 * at.y);
        vec3(0., LEVEL + girth(along) - 2. + height, NOSE - LENGTH * along - 0.7 * height)
    };
    let mut fins = surface([10, 10], tail, |vertex, at| on_spine(vertex.uv(at)));
    fins.extend(surface([3, 14], dorsal, |vertex, at| on_spine(vertex.uv(at.yx()))));
    for (side, joint) in [(1., FINS[0]), (-1., FINS[1])] {
        let fan = |root: Vec3, size: f32| {
            move |at: Vec2| {
                let (back, out) = (0.3 + at.x).sin_cos();
                let reach = at.y * size * (1. - 0.35 * at.x * at.x);
                let sag = reach * (0.25 + 0.3 * at.y);
                root + vec3(side * out * reach, -sag, -back * reach - 9. * at.x)
            }
        };
        let chest = fan(vec3(side * 14., LEVEL - 12., 46.), 54.);
        fins.extend(surface([6, 4], chest, |vertex, at| {
            vertex.uv(at).weights(&[(if at.y > 0. { joint } else { CHEST }, 1.)])
        }));
        let belly = fan(vec3(side * 7., LEVEL - 18., -4.), 28.);
        fins.extend(surface([4, 3], belly, |vertex, at| vertex.uv(at).weights(&[(2, 1.)])));
    }
    fins
}

/// A tube along `path`, whose radius tapers.
fn tube(
    path: impl Fn(f32) -> Vec3,
    radii: [f32; 2],
    dress: impl Fn(Vertex, Vec2) -> Vertex,
) -> Vec<Primitive> {
    let point = |at: Vec2| {
        let ahead = (path(at.y + 0.01) - path(at.y)).normalize();
        let across = ahead.cross(vec3(0.6, 0.8, 0.)).normalize();
        let (x, y) = (at.x * TAU).sin_cos();
        path(at.y)
            + (across * x + across.cross(ahead) * y) * (radii[0] + (radii[1] - radii[0]) * at.y)
    };
    surface([6, 12], point, dress)
}

fn feelers() -> Vec<Primitive> {
    let arch = |t: f32| {
        vec3(0., LEVEL + 16., 60.).lerp(LANTERN_AT, t * t * 0.6 + t * 0.4)
            + Vec3::Y * 30. * (t * PI).sin()
    };
    let mut tubes = tube(arch, [2.4, 0.9], |vertex, at| {
        vertex.weights(&[(if at.y > 0. { STALK } else { HEAD }, 1.)])
    });
    for side in [1., -1.] {
        let whisker = |t: f32| {
            vec3(side * (6. + 24. * t), LEVEL - 8. - 16. * t * t, 82. + 8. * t - 26. * t * t)
        };
        tubes.extend(tube(whisker, [1.3, 0.3], |vertex, _| vertex));
    }
    tubes
}

fn eyes() -> Vec<Primitive> {
    let eye = |side: f32| {
        let out = vec3(side, 0.25, 0.45).normalize();
        let right = Vec3::Y.cross(out).normalize();
        let up = out.cross(right);
        let centre = vec3(side * 13.2, LEVEL + 3., 67.);
        let point = move |at| {
            let on = sphere(at);
            centre + (right * on.x + up * on.y + out * on.z * 0.7) * 6.
        };
        surface([12, 8], point, |vertex, at| vertex.uv(sphere(at).xy() * vec2(0.5, -0.5) + 0.5))
    };
    [eye(1.), eye(-1.)].concat()
}

/// Scales over patches of `patch` and `spot` on `ground`.
fn coat(ground: Vec3, patch: Vec3, spot: Vec3) -> Texture {
    let paint = |at: Vec2| {
        let from_back = (at.x - 0.5).abs() * 2.;
        let top = 1. - smoothstep(0.45, 0.75, from_back);
        let crown =
            1. - smoothstep(0.075, 0.085, ((at - vec2(0.5, 0.13)) * vec2(0.62, 1.)).length());
        let behind_head = smoothstep(0.24, 0.28, at.y + 0.05 * (from_back * PI).cos().min(0.));
        let patches =
            smoothstep(0.53, 0.55, clouds(at, 4., 11) * (0.35 + 0.65 * top) * behind_head)
                .max(crown);
        let spots = smoothstep(0.66, 0.68, clouds(at, 7., 40) * top * behind_head);
        let row = (at.y * 30.).floor();
        let scale = vec2((at.x * 22. + row / 2.).fract() - 0.5, (at.y * 30.).fract());
        let rim = smoothstep(0.55, 1., (scale * vec2(1.5, 1.)).length()) * behind_head;
        let gill = 1. - smoothstep(0., 0.35, (behind_head - 0.5).abs());
        let mouth = (1. - smoothstep(0.004, 0.008, at.y)) * 0.7;
        let shade = 1. - 0.16 * rim - 0.22 * gill * smoothstep(0.2, 0.4, from_back) - mouth;
        (ground.lerp(patch, patches).lerp(spot, spots) * shade).extend(1.)
    };
    Texture::painted("coat", Texels::Rgb565, [256, 256], paint).mipmapped()
}

fn textures(coat: Texture, fin_root: Vec3) -> Vec<Texture> {
    let grey = |name, size, paint: &dyn Fn(Vec2) -> f32| {
        Texture::painted(name, Texels::I8, size, |at| Vec4::splat(paint(at)))
    };
    let fin = |at: Vec2| {
        let ray = (at.x * 14. * TAU).cos() * 0.5 + 0.5;
        let edge = 0.9 + 0.07 * ray + 0.03 * noise(at, 5., 3);
        let tint =
            fin_root.lerp(vec3(1., 0.96, 0.9), smoothstep(0.1, 0.85, at.y)) * (0.86 + 0.14 * ray);
        tint.extend((1. - smoothstep(edge - 0.05, edge, at.y)) * (1. - at.y * (0.55 - 0.3 * ray)))
    };
    let eye = |at: Vec2| {
        let radius = at.distance(Vec2::splat(0.5));
        let iris = vec3(1., 0.8, 0.3).lerp(vec3(0.5, 0.25, 0.05), smoothstep(0.3, 0.48, radius));
        let shine = 1. - smoothstep(0.06, 0.09, at.distance(vec2(0.4, 0.38)));
        (iris * smoothstep(0.26, 0.29, radius)).lerp(Vec3::ONE, shine).extend(1.)
    };
    let lid = |at: Vec2| {
        let line = smoothstep(0.02, 0.05, (at.y - 0.62 + 0.7 * (at.x - 0.5).powi(2)).abs());
        (vec3(0.95, 0.9, 0.84) * (0.15 + 0.85 * line)).extend(1.)
    };
    let from_centre = |at: Vec2| 2. * at.distance(Vec2::splat(0.5));
    let gleam = |at: Vec2| {
        (1. - smoothstep(0., 0.13, at.distance(vec2(0.36, 0.28))))
            + 0.7 * smoothstep(0.8, 1., from_centre(at))
    };
    vec![
        coat,
        grey("light_ramp", [32, 4], &|at| {
            0.55 * smoothstep(0.26, 0.42, at.x) + 0.45 * smoothstep(0.4, 1., at.x)
        })
        .clamped(),
        grey("caustics", [64, 64], &|at| (1. - smoothstep(0., 0.3, cell_walls(at, 4., 7))).powi(2))
            .mipmapped(),
        grey("gleam", [64, 64], &gleam).clamped(),
        Texture::painted("fin", Texels::Rgba8, [128, 64], fin).clamped().mipmapped(),
        Texture::painted("eye", Texels::Rgb565, [32, 32], eye).clamped(),
        Texture::painted("eye_shut", Texels::Rgb565, [32, 32], lid).clamped(),
        grey("glow", [64, 64], &|at| (1. - from_centre(at)).max(0.).powf(2.4)).clamped(),
    ]
}

/// Light through a ramp tints the coat, and caustics and a gleam are added to it. No material
/// here uses C0 or K0, which a stage overwrites in its actors.
fn scales() -> Material {
    use colour::{C1, KONST, PREV, TEX, ZERO};
    Material {
        tex_gens: vec![
            (Material::FROM_UV, None),
            (Material::FROM_UV, Some(TexMatrix::scaled([2., 2.]))),
            (Material::FROM_NORMAL, Some(TexMatrix::mode(6))),
            (Material::FROM_CHANNEL, None),
        ],
        maps: [Picture::Coat, Picture::Caustics, Picture::Gleam, Picture::Ramp]
            .map(|it| it as usize)
            .into(),
        konsts: [[0; 4], [20, 44, 50, 255], [56, 72, 84, 255], [255, 250, 240, 255]],
        registers: [[0; 4], [112, 128, 176, 255], [0; 4]],
        stages: vec![
            Stage::new([C1, KONST, TEX, ZERO], alpha::OPAQUE).sampling(3, 3).konst(3),
            Stage::new([ZERO, TEX, PREV, ZERO], alpha::OPAQUE).sampling(0, 0),
            Stage::new([ZERO, TEX, KONST, PREV], alpha::OPAQUE).sampling(1, 1).konst(1),
            Stage::new([ZERO, TEX, KONST, PREV], alpha::OPAQUE).sampling(2, 2).konst(2),
        ],
        ..Material::new("scales").lit(1)
    }
}

fn model() -> Model {
    use colour::{KONST, ONE, TEX, ZERO};
    let red = vec3(0.93, 0.25, 0.08);
    let mut model = Model {
        joints: skeleton(),
        textures: textures(coat(vec3(1., 0.97, 0.92), red, vec3(0.1, 0.09, 0.13)), red),
        style: Style { position_bits: Some(7), normal_bits: Some(14), ..Style::default() },
        ..Model::default()
    };
    model.add(CHEST, scales(), body());
    // Blended, but drawn with the opaque, or they would show on top of the water.
    let fin_material = Material::textured("fins", Picture::Fin as usize).translucent().two_sided();
    let fin_material = Material { is_translucent: false, ..fin_material };
    model.add(CHEST, fin_material, fins());
    model.add(HEAD, Material::textured("eyes", Picture::Eye as usize), eyes());
    let feeler = Material {
        colour: [255, 170, 110, 255],
        ambient: [140; 4],
        ..Material::new("feelers").lit(1)
    };
    model.add(HEAD, feeler, feelers());

    let stage = Stage::new([KONST, ONE, colour::RAS, ZERO], alpha::OPAQUE);
    let bulb = Material { stages: vec![stage], ambient: [0; 4], ..Material::new("bulb").lit(1) };
    model.add(
        LANTERN,
        bulb,
        surface([12, 8], |at| LANTERN_AT + sphere(at) * 5.5, |vertex, _| vertex),
    );
    let mut halo = Material::textured("halo", Picture::Glow as usize).additive();
    halo.stages[0] = Stage::new([ZERO, TEX, KONST, ZERO], alpha::OPAQUE).sampling(0, 0).doubled();
    model.add(LANTERN, halo, card(LANTERN_AT, 30.)).billboard = Some(1);
    for material in &mut model.materials[4..] {
        material.stages[0] = material.stages[0].konst(1);
        material.konsts[1] = [255, 170, 60, 255];
    }
    model
}

/// A wave runs down the spine once in `duration` frames. `effort` is how far it bends.
fn swim(joints: &[Joint], duration: u16, effort: f32, rolls: bool) -> Vec<u8> {
    let wave = |degrees: f32, lag: f32| {
        let turn = move |frame: f32| (frame / f32::from(duration) - lag) * TAU;
        Keys::along(duration, 5, move |frame| degrees / 180. * 16384. * turn(frame).sin())
    };
    let mut tracks: Vec<_> =
        joints.iter().map(|joint| Keys::still(joint.translation.into())).collect();
    for (place, degrees) in [-5., 4., 8., 11., 14., 17., 20.].into_iter().enumerate() {
        tracks[SPINE[place].0][4] = wave(degrees * effort, place.max(1) as f32 * 0.115);
    }
    tracks[CHEST][5] =
        Keys::along(duration, 5, |frame| LEVEL + 2.5 * (frame / f32::from(duration) * TAU).cos());
    (tracks[FINS[0]][7], tracks[FINS[1]][7]) = (wave(20., 0.3), wave(-20., 0.45));
    (tracks[STALK][1], tracks[STALK][4]) = (wave(6., 0.5), wave(9. * effort, 0.35));
    if rolls {
        tracks[CHEST][7] = Keys(vec![[0., 0., 0.], [f32::from(duration), 32767., 0.]]);
    }
    Timing { rotation_shift: 1, ..Timing::repeating(duration) }.bck(&tracks)
}

/// What its archive holds.
pub fn files() -> Vec<(String, Vec<u8>)> {
    let model = model();
    let mut drift = Keys::still([0.; 3]);
    (drift[0], drift[3], drift[5]) =
        (Keys::constant(2.), Keys::constant(2.), Keys::ramp(120., 0., -1.));
    let flicker = || {
        let pulse = |low: f32, swing: f32| {
            Keys::along(60, 10, move |frame| low + swing * (frame / 60. * TAU).sin())
        };
        [Keys::constant(255.), pulse(165., 45.), pulse(60., 40.), Keys::constant(255.)]
    };
    let blink = (0..120).map(
        |frame| if (100..106).contains(&frame) { Picture::ShutEye } else { Picture::Eye } as u16,
    );
    let gold = vec3(1., 0.72, 0.16);
    let golden = textures(coat(gold, vec3(1., 0.9, 0.55), vec3(0.75, 0.4, 0.08)), gold);
    let files = [
        ("bmdr/koi.bmd", model.to_bytes()),
        ("bck/koi.bck", swim(&model.joints, 60, 1., false)),
        ("bck/dart.bck", swim(&model.joints, 20, 1.5, false)),
        ("bck/roll.bck", swim(&model.joints, 60, 1.2, true)),
        ("btk/koi.btk", Timing::repeating(120).btk(&[("scales", 1, drift)])),
        (
            "brk/koi.brk",
            Timing::repeating(60).brk(&[], &[("bulb", 1, flicker()), ("halo", 1, flicker())]),
        ),
        ("btp/koi.btp", Timing::repeating(120).btp(&[("eyes", 0, blink.collect())])),
        ("bmt/golden.bmt", bmt(&[], &golden)),
        ("tex/fin.bti", model.textures[Picture::Fin as usize].to_bti()),
    ];
    files.map(|(path, bytes)| (path.to_owned(), bytes)).into()
}
