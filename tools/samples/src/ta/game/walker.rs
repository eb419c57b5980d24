//! The Mattock, a walker with a coil gun on its left arm and a rotary gun on its right.

use glam::Vec3;

use super::decals::Decal::{Emblem, Fan, Number, Rockets};
use super::materials::Material::{Armour, Frame, Glass, Glow, Hazard, Team, Vent};
use super::part::Part;
use super::shape::Side::{Back, Front, Inner, Outer, Top};
use super::shape::*;

// Each joint of a leg, from the one above it.
const KNEE: [f32; 3] = [0., -8., 6.5];
const HOCK: [f32; 3] = [0., -7., -11.5];
const ANKLE: [f32; 3] = [0., -8.5, 4.];

pub fn walker() -> Part {
    let girdle =
        along_z(Frame, 0.3, &[[-4.5, 3., -1., 2.], [-2., 4., -2.6, 2.4], [3., 3.6, -2.6, 2.4]]);
    let apron =
        along_y(Armour, 0.3, &[[-4.2, 1.3, 2., 4.], [-1., 2.7, 2., 5.4], [2., 2.9, 2., 4.6]])
            .paint(Front, 0, Hazard)
            .panel(Front, 1, [0.2, 0.35, 0.8, 0.7], Glow);
    let axle = rod([-6., 0., 0.], [6., 0., 0.], 1.7, DARK);
    Part::new("pelvis", [0., 27., 0.], [girdle, apron, axle]).child(torso()).pair(thigh())
}

fn thigh() -> Part {
    let armour = along_y(
        Armour,
        0.35,
        &[[-8.6, 2.1, -2., 2.4], [-1.5, 2.8, -3.6, 4.], [3., 2.3, -2.4, 2.2]],
    )
    .paint(Front, 0, Team)
    .panel(Outer, 0, [0.25, 0.3, 0.75, 0.85], Vent)
    .reaching(KNEE);
    Part::new("left_thigh", [7.4, 0., 0.], [armour, hub(2.2, 1.).at([2.4, 0., 0.])]).child(shin())
}

fn shin() -> Part {
    let strut = along_y(Frame, 0.25, &[[-13., 1.3, -1.2, 1.2], [0., 1.7, -2., 1.8]]).reaching(HOCK);
    let guard =
        along_y(Armour, 0.3, &[[-4.2, 1.3, 0.2, 1.8], [-0.6, 2.4, 0.4, 3.8], [3.4, 1.7, 1.2, 3.]])
            .panel(Front, 1, [0.15, 0.2, 0.85, 0.55], Hazard);
    let shapes = [
        strut,
        guard,
        hub(2.2, 2.5),
        rod([0., 3., -4.], [0., -1.2, -8.6], 0.85, DARK),
        rod([0., -1.2, -8.6], [0., -5., -12.6], 0.5, CHROME),
    ];
    Part::new("left_shin", KNEE, shapes).child(shank())
}

fn shank() -> Part {
    let armour = along_y(
        Armour,
        0.3,
        &[[-8.4, 1.6, -1.3, 1.5], [-3., 2.3, -2.2, 2.6], [-0.6, 2.1, -1.8, 1.8]],
    )
    .panel(Front, 0, [0.3, 0.15, 0.7, 0.8], Vent)
    .flanks(1, Team);
    let spur = along_y(Frame, 0.2, &[[0., 1.2, -1.8, 1.], [4., 0.6, -1.7, -0.7]]);
    let shapes = [armour.reaching(ANKLE), spur.reaching(ANKLE), hub(2., 2.4)];
    Part::new("left_shank", HOCK, shapes).child(foot())
}

fn foot() -> Part {
    let sole = along_y(Frame, 0.25, &[[-3.5, 2.7, -2.8, 3.], [-0.6, 2.1, -2., 2.]]);
    let toe = |length: f32| {
        let sections =
            [[1.8, 1.4, -3.5, -0.5], [length - 2.6, 1.4, -3.5, -1.3], [length, 0.9, -3.5, -2.7]];
        along_z(Armour, 0.22, &sections).paint(Top, 1, Hazard)
    };
    let toes = toe(8.2).yaw(17.).at([0.9, 0., 0.]).paired();
    Part::new("left_foot", ANKLE, [sole, toes, toe(6.4).yaw(180.), hub(1.6, 2.2)])
}

fn torso() -> Part {
    let waist = [(-1., 3.4, DARK), (0.2, 3.4, DARK), (0.5, 4.2, CHROME), (1.8, 4.6, STEEL)];
    let chest = along_z(
        Armour,
        0.45,
        &[
            [-8., 5.8, 3.5, 11.],
            [-4.5, 7.4, 1.6, 12.6],
            [2.5, 7.4, 1.6, 12.6],
            [7.5, 6.6, 3.6, 9.2],
        ],
    )
    .paint(Top, 2, Team)
    .paint(Front, 0, Frame);
    let intake = along_z(Frame, 0.2, &[[5., 1.5, 4., 8.4], [8.6, 1.3, 4.4, 8.]])
        .paint(Front, 0, Vent)
        .at([5., 0., 0.]);
    let cockpit = along_z(
        Armour,
        0.3,
        &[
            [-1., 2.8, 4., 13.2],
            [5., 3.4, 2.6, 13.4],
            [9., 3.3, 2.6, 11.8],
            [13.6, 2.5, 3.4, 8.],
            [15.6, 1.7, 4.4, 6.2],
        ],
    )
    .paint(Top, 1, Glass)
    .paint(Top, 2, Glass)
    .paint(Top, 3, Team)
    .paint(Front, 0, Glow)
    .panel(Outer, 2, [0.08, 0.08, 0.92, 0.42], Glass)
    .panel(Inner, 2, [0.08, 0.08, 0.92, 0.42], Glass);
    let shapes = [
        lathe(Vec3::Y, 12, &waist),
        chest,
        intake.paired(),
        cockpit,
        barrel(0.36, 6.).at([1.1, 2.3, 9.5]).paired(),
        along_z(Frame, 0.2, &[[5., 2., 1.2, 3.], [11., 1.9, 1.6, 3.4]]),
        rod([-9., 8., -1.], [9., 8., -1.], 2.4, DARK),
        rod([5.4, 12., -3.], [5.4, 14.6, -3.4], 0.55, DARK),
        rod([5.4, 14., -3.3], [5.4, 22., -4.6], 0.14, CHROME),
        rod([4., 12., -4.], [4., 18., -5.], 0.14, ORANGE),
    ];
    Part::new("torso", [0., 3., 0.], shapes)
        .child(reactor())
        .child(launcher())
        .child(arm(Number("7F")).child(coil_gun()))
        .child(arm(Number("7F")).mirrored().child(rotary_gun()))
}

fn reactor() -> Part {
    let housing =
        along_z(Frame, 0.3, &[[-4., 3., -3., 3.], [0., 3.8, -4., 4.]]).paint(Back, 0, Fan);
    let stack = [
        (-4.5, 1.1, DARK),
        (-3.6, 1.7, STEEL),
        (-2., 1.7, WHITE),
        (-2., 1.35, DARK),
        (2., 1.35, GLOW),
        (2., 1.7, DARK),
        (5.2, 1.7, WHITE),
        (7., 1.3, DARK),
        (7., 1., CHROME),
        (6., 0.9, BLACK),
        (6., 0., BLACK),
    ];
    let stacks = lathe(Vec3::Y, 8, &stack).pitch(-10.).at([5., 0.6, -1.8]).paired();
    Part::new("reactor", [0., 7.4, -8.], [housing, stacks]).anchor("smoke", [5., 7.5, -3.])
}

fn launcher() -> Part {
    let pod = along_z(
        Armour,
        0.3,
        &[[-5., 2.8, 1.8, 5.], [-2.6, 3.5, 1., 5.8], [3., 3.5, 1., 5.8], [4.4, 3.5, 1., 5.8]],
    )
    .paint(Front, 0, Rockets)
    .paint(Back, 0, Vent)
    .paint(Top, 2, Hazard)
    .flanks(2, Hazard)
    .panel(Top, 1, [0.15, 0.08, 0.85, 0.92], Emblem);
    let mount = along_y(Frame, 0.2, &[[-1., 2., -2.4, 2.4], [1.6, 1.6, -1.6, 1.6]]);
    Part::new("launcher", [-5., 13., -2.], [pod.pitch(-8.), mount])
        .anchor("launcher_muzzle", [0., 4., 4.2])
}

fn arm(badge: impl Into<Surface>) -> Part {
    let pauldron =
        along_y(Armour, 0.4, &[[-2.6, 2.7, -4., 4.], [3., 3., -4.8, 4.8], [5., 2., -3.2, 3.]])
            .paint(Outer, 0, badge)
            .paint(Outer, 1, Team)
            .paint(Top, 0, Team)
            .panel(Front, 0, [0.2, 0.18, 0.8, 0.42], Glow)
            .roll(12.)
            .at([1.6, 0., 0.]);
    let upper =
        along_y(Frame, 0.25, &[[-7., 1.4, -2.6, 0.6], [-1., 1.7, -1.8, 2.]]).at([2.4, 0., 0.]);
    Part::new("left_arm", [9.6, 8.6, -1.], [pauldron, upper])
}

/// The housing that both guns share, shaped for the left arm.
fn forearm() -> [Shape; 2] {
    let sections =
        [[-5., 1.6, -1.8, 1.], [-2.4, 2.3, -2.8, 1.8], [5., 2.3, -2.8, 1.8], [8., 2., -2.5, 1.]];
    let housing = along_z(Armour, 0.3, &sections)
        .paint(Back, 0, Vent)
        .paint(Top, 2, Team)
        .flanks(2, Team)
        .paint(Front, 0, Frame)
        .panel(Outer, 1, [0.08, 0.3, 0.5, 0.7], Vent);
    [housing, hub(1.7, 2.6)]
}

fn coil_gun() -> Part {
    let rail = |y: f32| {
        along_z(
            Frame,
            0.15,
            &[[0., 1., -0.5, 0.5], [11., 0.9, -0.45, 0.45], [13.5, 0.5, -0.25, 0.25]],
        )
        .paint(Top, 1, Hazard)
        .at([0., y, 0.])
    };
    let coil = |z: f32| {
        let profile = [(0., 1.25, STEEL), (0.7, 1.25, DARK), (0.7, 0., STEEL)];
        lathe(Vec3::Z, 8, &profile).at([0., 0., z])
    };
    let core = lathe(Vec3::Z, 8, &[(0., 0.8, DARK), (11., 0.8, GLOW), (11., 0., LAMP)]);
    let shapes = [rail(1.3), rail(-1.3), core, coil(1.6), coil(4.), coil(6.4), coil(8.8)];
    let gun =
        Part::new("left_barrel", [0., -0.7, 7.6], shapes).anchor("left_muzzle", [0., 0., 13.5]);
    Part::new("left_forearm", [2.8, -7.6, -0.6], forearm()).child(gun)
}

fn rotary_gun() -> Part {
    let band = |z: f32, surface| {
        let profile = [(0., 1.7, STEEL), (0.9, 1.7, surface), (1.1, 1.5, CHROME), (1.1, 0., DARK)];
        lathe(Vec3::Z, 12, &profile).at([0., 0., z])
    };
    let tube = [(0., 0.42, STEEL), (11.5, 0.42, STEEL), (11.5, 0.28, CHROME), (11.5, 0., BLACK)];
    let tubes =
        (0..6u8).map(|k| lathe(Vec3::Z, 6, &tube).at([1., 0., 0.]).roll(60. * f32::from(k)));
    let shapes: Vec<Shape> =
        tubes.chain([band(0.4, DARK), band(5., DARK), band(9., ORANGE)]).collect();
    let gun =
        Part::new("right_barrel", [0., -0.7, 7.6], shapes).anchor("right_muzzle", [0., 0., 11.5]);
    Part::new("left_forearm", [2.8, -7.6, -0.6], forearm()).mirrored().child(gun)
}
