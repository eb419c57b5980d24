//! A fisher in a straw hat: an actor of three models, of which the rod rides his hand.

use std::f32::consts::TAU;

use glam::{Mat4, Vec2, Vec3, vec2, vec3};

use super::props::{FLAME, GOLD, PLASTER, VERMILION, WOOD};
use super::solids::{beam, block, glowing, moved, painted, prop, turned};
use crate::j3d::{Joint, Keys, Model, Timing};

const ROBE: Vec3 = vec3(0.25, 0.38, 0.72);
const STRAW: Vec3 = vec3(0.9, 0.74, 0.4);
const SKIN: Vec3 = vec3(0.95, 0.7, 0.52);
const FRAMES: u16 = 180;

const CHEST: usize = 1;
const HEAD: usize = 2;
const ARM: usize = 3;
const HAND_AT: Vec3 = vec3(-18., 98., 42.);

fn body() -> Model {
    let (shoulder, elbow) = (vec3(-21., 122., 0.), vec3(-29., 97., 10.));
    let places = [
        ("root", None, Vec3::ZERO),
        ("chest", Some(0), Vec3::Y * 82.),
        ("head", Some(CHEST), Vec3::Y * 132.),
        ("arm", Some(CHEST), shoulder),
        ("hand", Some(ARM), HAND_AT),
    ];
    let joints = places.iter().map(|&(name, parent, at)| {
        Joint::new(name, parent, at - parent.map_or(Vec3::ZERO, |parent| places[parent].2))
    });
    let round = |rings: &[(f32, f32)], colour| turned(Vec3::ZERO, 10, rings, colour);
    let sleeve = |from, to| beam(from, to, Vec2::splat(7.), ROBE * 1.15);
    let mirrored = |at: Vec3| at.with_x(-at.x);
    let legs = [-10., 10.].map(|x| {
        let boot = block(vec3(x, -4., 4.), vec3(7., 10., 12.), WOOD * 0.7);
        [turned(Vec3::X * x, 6, &[(8., 40.), (5., 4.)], PLASTER), boot].concat()
    });
    let hips = [
        legs.concat(),
        round(&[(19., 82.), (27., 32.), (0., 32.)], ROBE),
        round(&[(0., 90.), (21., 90.), (22., 76.), (0., 76.)], VERMILION),
    ];
    let chest = [
        round(&[(0., 133.), (17., 128.), (22., 116.), (19., 84.)], ROBE),
        round(&[(8., 136.), (13., 128.)], PLASTER),
        sleeve(mirrored(shoulder), mirrored(elbow)),
        sleeve(mirrored(elbow), vec3(14., 90., 21.)),
        block(vec3(9., 89., 24.), Vec3::splat(5.), SKIN),
    ];
    let head = [
        round(&[(14., 160.), (15., 146.), (11., 136.), (0., 132.)], SKIN),
        [-6., 6.].map(|x| block(vec3(x, 150., 14.), vec3(2.5, 1., 1.), WOOD * 0.3)).concat(),
        turned(Vec3::Z * 11., 5, &[(0., 143.), (7., 140.), (0., 116.)], PLASTER),
        turned(Vec3::ZERO, 14, &[(0., 182.), (20., 169.), (46., 157.), (0., 160.)], STRAW),
    ];
    let arm = [
        sleeve(shoulder, elbow),
        sleeve(elbow, HAND_AT.lerp(elbow, 0.22)),
        block(HAND_AT, Vec3::splat(5.), SKIN),
    ];
    let mut model = Model { joints: joints.collect(), ..Model::default() };
    let parts = [hips.concat(), chest.concat(), head.concat(), arm.concat()];
    for (joint, part) in parts.into_iter().enumerate() {
        model.add(joint, painted(places[joint].0), part);
    }
    model
}

/// It is held at the origin. A paper lamp hangs from its tip, to draw the fish.
fn rod() -> Model {
    let along = |n: u8| {
        let out = f32::from(n) / 6.;
        vec3(0., 215. * out - 85. * out * out - 22., 270. * out - 28.)
    };
    let cane = (0..6_u8)
        .map(|n| beam(along(n), along(n + 1), Vec2::splat(2.4 - 0.25 * f32::from(n)), GOLD * 0.7));
    let (mut model, tip) = (prop("rod", &Vec::from_iter(cane), &[]), along(6));
    model.joints.push(Joint::new("line", Some(0), tip));
    let line = beam(tip, tip - Vec3::Y * 260., vec2(0.5, 0.5), PLASTER);
    let frame = turned(tip, 8, &[(0., -26.), (8., -26.), (8., -64.), (0., -64.)], VERMILION);
    model.add(1, painted("line"), [line, frame].concat());
    let paper = [(8., -30.), (14., -37.), (15., -45.), (14., -53.), (8., -60.)];
    model.add(1, glowing("lamp"), turned(tip, 8, &paper, FLAME));
    model
}

fn creel() -> Model {
    let rings = [(0., 26.), (13., 40.), (16., 40.), (13., 32.), (21., 18.), (16., -12.)];
    let band = turned(Vec3::ZERO, 8, &[(15., 34.), (16., 29.)], WOOD);
    let basket = [turned(Vec3::ZERO, 8, &rings, STRAW * 0.8), band].concat();
    prop("creel", &[moved(basket, Mat4::from_rotation_z(0.08))], &[])
}

/// Each swing is a joint, an axis, its size in degrees, and how far it lags in turns.
fn swaying(model: &Model, swings: &[(usize, usize, f32, f32)]) -> Vec<u8> {
    let mut tracks: Vec<_> =
        model.joints.iter().map(|joint| Keys::still(joint.translation.into())).collect();
    for &(joint, axis, degrees, lag) in swings {
        tracks[joint][3 * axis + 1] = Keys::along(FRAMES, 15, |frame| {
            degrees / 180. * 32768. * ((frame / f32::from(FRAMES) - lag) * TAU).sin()
        });
    }
    Timing::repeating(FRAMES).bck(&tracks)
}

/// What his archive holds.
pub fn files() -> Vec<(String, Vec<u8>)> {
    let (body, rod) = (body(), rod());
    let wait = [(CHEST, 0, 2.5, 0.), (CHEST, 1, 6., 0.25), (HEAD, 1, 20., 0.4), (ARM, 0, 5., 0.1)];
    let files = [
        ("bmdr/fisher.bmd", body.to_bytes()),
        ("bmdr/rod.bmd", rod.to_bytes()),
        ("bmdr/creel.bmd", creel().to_bytes()),
        ("bck/wait.bck", swaying(&body, &wait)),
        // Against the arm's swing, so that the line hangs straight.
        ("bck/rod.bck", swaying(&rod, &[(1, 0, -7., 0.08), (1, 2, 3., 0.5)])),
    ];
    files.map(|(path, bytes)| (path.to_owned(), bytes)).into()
}
