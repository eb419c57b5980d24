//! The Dowser, a gunship with a tilting engine on each wing.

use glam::Vec3;

use super::decals::Decal::{Emblem, Fan, Number};
use super::materials::Material::{Armour, Frame, Glass, Hazard, Team, Vent};
use super::part::Part;
use super::shape::Side::{Back, Front, Inner, Outer, Top};
use super::shape::*;

pub fn aircraft() -> Part {
    let sections = [
        [-19., 1., 0.6, 2.],
        [-8., 2.8, -1.4, 2.8],
        [-2., 3.4, -2.4, 3.2],
        [4., 3.2, -2.4, 3.],
        [13., 2.2, -2.2, 1.],
        [19.5, 0.6, -1.6, -0.7],
    ];
    let body = along_z(Armour, 0.25, &sections)
        .paint(Top, 0, Team)
        .paint(Top, 4, Team)
        .paint(Back, 0, GLOW)
        .panel(Top, 1, [0.1, 0.08, 0.9, 0.92], Fan)
        .panel(Outer, 3, [0.3, 0.15, 0.8, 0.9], Number("F4"))
        .panel(Inner, 3, [0.2, 0.15, 0.7, 0.9], Number("F4"));
    let canopy = along_z(
        Glass,
        0.14,
        &[[0., 1.4, 2., 3.4], [4., 1.8, 1.6, 4.8], [8., 1.7, 1., 4.1], [12.4, 1.1, 0.4, 1.5]],
    )
    .paint(Top, 0, Armour)
    .flanks(0, Armour);
    let intake =
        along_z(Frame, 0.2, &[[-7., 0.7, -1., 0.6], [3.6, 1.2, -2.2, 0.8]]).paint(Front, 0, Vent);
    let fin = along_x(
        Armour,
        0.1,
        &[[0., 0.4, -18.6, -12.], [5., 0.3, -20.2, -16.2], [7.6, 0.2, -21., -18.6]],
    )
    .paint(Top, 1, Team)
    .roll(38.)
    .at([0.8, 1.4, 0.]);
    let canard =
        along_x(Team, 0.08, &[[1.6, 0.3, 10., 14.], [5.6, 0.16, 9.4, 10.8]]).at([0., -1.4, 0.]);
    let shapes = [body, canopy, intake.at([3.9, 0., 0.]).paired(), fin.paired(), canard.paired()];
    let gun = Part::new("chin_gun", [0., -2.9, 11.], [hub(1., 0.8).paired(), barrel(0.36, 7.)]);
    Part::new("fuselage", [0., 6., 0.], shapes)
        .pair(wing())
        .child(gun.anchor("muzzle", [0., 0., 7.]))
}

fn wing() -> Part {
    let plane = along_x(Armour, 0.2, &[[0., 0.8, -6.4, 4.4], [8., 0.6, -3.6, 2.6]])
        .paint(Front, 0, Hazard)
        .panel(Top, 0, [0.25, 0.22, 0.85, 0.78], Emblem);
    let rocket = [
        (-3., 0.3, DARK),
        (-2., 0.55, STEEL),
        (3.6, 0.55, WHITE),
        (5.4, 0.1, ORANGE),
        (5.4, 0., ORANGE),
    ];
    let rocket = |x| lathe(Vec3::Z, 6, &rocket).at([x, -1.2, 0.6]);
    Part::new("left_wing", [3., 1.8, -2.], [plane, rocket(3.8), rocket(5.6)]).child(engine())
}

fn engine() -> Part {
    let nacelle = [
        (-6., 1.3, LAMP),
        (-7.4, 1.5, GLOW),
        (-7.4, 1.75, CHROME),
        (-5., 2.3, DARK),
        (-4.6, 2.6, CHROME),
        (1.6, 2.7, Armour.into()),
        (4.4, 2.6, Team.into()),
        (5.4, 2.2, CHROME),
        (3.8, 1.9, DARK),
        (3.8, 0.8, Vent.into()),
        (5.8, 0.15, ORANGE),
        (5.8, 0., ORANGE),
    ];
    let tip = along_x(
        Armour,
        0.1,
        &[[2., 0.45, -4., 1.8], [6.4, 0.3, -5.6, -2.], [8.6, 0.2, -6.4, -4.4]],
    )
    .paint(Top, 1, Team)
    .roll(-10.);
    Part::new("left_engine", [10., 0., -0.4], [lathe(Vec3::Z, 10, &nacelle), tip])
        .anchor("left_thrust", [0., 0., -7.4])
}
