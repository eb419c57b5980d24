//! The Kiln, a power plant with a spinning rotor and a radar.

use glam::Vec3;

use super::decals::Decal::{Door, Emblem, Fan, Number, Radar};
use super::materials::Material::{Armour, Concrete, Frame, Glass, Glow, Hazard, Team, Vent};
use super::part::Part;
use super::shape::Side::{Back, Front, Inner, Outer, Top};
use super::shape::*;

/// Where the reactor stands on the slab.
const REACTOR: [f32; 3] = [0., 1.6, -5.];

pub fn building() -> Part {
    let slab = along_y(Concrete, 0.3, &[[0., 22., -24., 22.], [1.6, 21., -23., 21.]]);
    let pipe = |y| rod([11., y, 8.], [8., y, 0.], 0.7, ORANGE);
    let tank = [
        (0., 3.4, DARK),
        (1., 3.4, Hazard.into()),
        (7., 3.2, Armour.into()),
        (8.2, 2.2, WHITE),
        (8.2, 1., STEEL),
        (9., 1., DARK),
        (9., 0., ORANGE),
    ];
    let tanks = lathe(Vec3::Y, 8, &tank).at([17., 1.6, -5.]);
    Part::new("slab", [0.; 3], [slab, pipe(3.4), pipe(5.4), tanks.paired()])
        .child(reactor())
        .child(hall())
        .child(tower())
}

fn reactor() -> Part {
    let vessel = [
        (0., 12., DARK),
        (1.6, 12., Hazard.into()),
        (1.6, 11.4, STEEL),
        (8., 10., Armour.into()),
        (10., 8., Team.into()),
        (10., 6.4, Vent.into()),
        (12., 5.4, DARK),
        (12., 4.2, CHROME),
        (23., 4.2, GLOW),
        (23., 5.4, DARK),
        (24.4, 7.6, STEEL),
        (27.4, 7.6, Armour.into()),
        (29.4, 5.6, Team.into()),
        (29.4, 4.6, CHROME),
        (27.8, 4., Vent.into()),
        (27.8, 0., LAMP),
    ];
    let sections =
        [[0., 2.2, 10., 17.], [9., 1.9, 8.6, 14.4], [21., 1.5, 8.8, 11.8], [28., 1.2, 6.4, 8.6]];
    let buttress = along_y(Armour, 0.35, &sections)
        .paint(Front, 2, Team)
        .panel(Front, 0, [0.2, 0.2, 0.8, 0.8], Vent)
        .panel(Front, 1, [0.33, 0.15, 0.67, 0.85], Glow);
    let mut shapes = vec![lathe(Vec3::Y, 12, &vessel)];
    shapes.extend([45., 135., 225., 315.].map(|angle| buttress.clone().yaw(angle)));
    Part::new("reactor", REACTOR, shapes).child(rotor()).anchor("steam", [0., 29.4, 0.])
}

fn rotor() -> Part {
    let ring = |y: f32| {
        let profile = [
            (-0.5, 5.6, DARK),
            (-0.3, 6., CHROME),
            (0.3, 6., DARK),
            (0.5, 5.6, CHROME),
            (0.5, 0., STEEL),
        ];
        lathe(Vec3::Y, 12, &profile).at([0., y, 0.])
    };
    let magnet =
        along_y(Frame, 0.2, &[[-3., 0.9, 5.4, 7.], [3., 0.9, 5.4, 7.]]).paint(Front, 0, Hazard);
    let mut shapes = vec![ring(-2.2), ring(2.2)];
    shapes.extend([0., 120., 240.].map(|angle| magnet.clone().yaw(angle)));
    Part::new("rotor", [0., 17.5, 0.], shapes)
}

fn hall() -> Part {
    let walls =
        along_y(Armour, 0.4, &[[0., 10., -6., 5.6], [7., 9.4, -6., 4.8], [9., 8., -6., 2.6]])
            .paint(Front, 1, Team)
            .flanks(1, Team)
            .panel(Front, 0, [0.06, 0.1, 0.56, 1.], Door)
            .panel(Front, 0, [0.63, 0.14, 0.94, 0.8], Number("C7"))
            .panel(Inner, 0, [0.3, 0.25, 0.85, 0.7], Vent)
            .panel(Top, 0, [0.06, 0.12, 0.46, 0.92], Fan)
            .panel(Top, 0, [0.54, 0.12, 0.94, 0.92], Fan);
    Part::new("hall", [-7., 1.6, 13.], [walls])
}

fn tower() -> Part {
    let shaft =
        along_y(Armour, 0.35, &[[0., 4.8, -4.8, 4.8], [8., 4., -4., 4.], [10., 3., -3., 3.]])
            .panel(Front, 0, [0.14, 0.12, 0.86, 0.88], Radar)
            .panel(Outer, 0, [0.14, 0.12, 0.86, 0.88], Emblem)
            .paint(Front, 1, Vent)
            .flanks(1, Vent);
    let cabin = along_y(
        Armour,
        0.25,
        &[[10., 3.6, -3.6, 3.6], [13., 4.6, -4.6, 4.6], [14.4, 3.6, -3.6, 3.6]],
    )
    .paint(Front, 0, Glass)
    .paint(Back, 0, Glass)
    .flanks(0, Glass);
    let bowl = [
        (0., 0.8, DARK),
        (0.6, 2.4, STEEL),
        (1.6, 3.6, WHITE),
        (1.7, 3.3, ORANGE),
        (0.9, 2.2, WHITE),
        (0.5, 0.3, WHITE),
        (3.2, 0.15, DARK),
        (3.2, 0., LAMP),
    ];
    let dish = [
        rod([0.; 3], [0., 3.2, 0.], 0.6, STEEL),
        lathe(Vec3::Z, 12, &bowl).pitch(-30.).at([0., 3.2, 0.]),
    ];
    Part::new("tower", [13., 1.6, 13.], [shaft, cabin]).child(Part::new(
        "dish",
        [0., 14.4, 0.],
        dish,
    ))
}
