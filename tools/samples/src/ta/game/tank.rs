//! The Trowel, a tank with twin guns and a digging blade.

use glam::Vec3;

use super::decals::Decal::{Emblem, Fan, Number, Rockets};
use super::materials::Material::{Armour, Frame, Glass, Glow, Hazard, Team, Tread, Vent};
use super::part::Part;
use super::shape::Side::{Back, Bottom, Front, Inner, Outer, Top};
use super::shape::*;

pub fn tank() -> Part {
    let sections =
        [[-16., 6.4, 4., 8.6], [-8., 7., 2.2, 9.6], [7., 7., 2.2, 9.6], [16., 6., 3.2, 6.]];
    let hull = along_z(Armour, 0.4, &sections)
        .paint(Back, 0, Vent)
        .paint(Top, 1, Frame)
        .panel(Top, 0, [0.06, 0.1, 0.47, 0.8], Fan)
        .panel(Top, 0, [0.53, 0.1, 0.94, 0.8], Fan)
        .panel(Top, 2, [0.12, 0.1, 0.45, 0.3], Glass)
        .panel(Top, 2, [0.53, 0.25, 0.92, 0.85], Emblem);
    let exhaust = barrel(0.7, 4.5).pitch(-150.).at([4.4, 6.6, -15.]).paired();
    Part::new("hull", [0.; 3], [hull, exhaust]).child(turret()).child(blade()).pair(track())
}

fn track() -> Part {
    let sections = [
        [-17., 2.7, 3., 5.4],
        [-12.5, 2.7, 0., 6.8],
        [0., 2.7, 0., 6.8],
        [12., 2.7, 0., 6.8],
        [17., 2.7, 3., 5.4],
    ];
    let belt = (0..4).fold(along_z(Tread, 0.2, &sections), |belt, k| {
        belt.flanks(k, BLACK).paint(Bottom, k, Tread)
    });
    let sections = [
        [-16., 3.1, 6., 7.6],
        [-11., 3.6, 4.4, 8.8],
        [-1., 3.6, 4.4, 8.8],
        [9., 3.6, 4.4, 8.8],
        [15.4, 3.1, 5.8, 7.6],
    ];
    let skirt = along_z(Armour, 0.3, &sections)
        .paint(Top, 3, Team)
        .paint(Outer, 3, Team)
        .paint(Outer, 0, Hazard)
        .panel(Front, 0, [0.15, 0.1, 0.85, 0.9], Glow)
        .panel(Top, 1, [0.2, 0.15, 0.8, 0.85], Vent);
    let mut shapes = vec![belt, skirt];
    shapes.extend([-10., -5., 0., 5., 10.].map(|z| hub(2.1, 0.5).at([2.7, 2.5, z])));
    shapes.extend([-14.3, 14.1].map(|z| hub(1.5, 0.5).at([2.7, 4., z])));
    Part::new("left_track", [10., 0., 0.], shapes)
}

fn blade() -> Part {
    let half =
        along_y(Frame, 0.2, &[[-3.4, 3.7, 2.2, 3.], [-1., 3.7, 0., 1.4], [1.6, 3.5, 0.4, 1.4]])
            .paint(Front, 1, Hazard)
            .yaw(16.)
            .at([3.1, 0., 4.]);
    let ram = rod([4., 0., -1.], [4., -0.6, 4.], 0.6, CHROME);
    Part::new("blade", [0., 4.2, 15.], [half.paired(), ram.paired()])
}

fn turret() -> Part {
    let ring = [(-0.2, 5.8, DARK), (0.5, 5.8, CHROME), (1.4, 5.2, DARK)];
    let sections =
        [[-10., 4.2, 2.4, 5.4], [-5., 6.4, 1.1, 6.4], [2., 6.4, 1.1, 6.4], [7.5, 4.4, 1.6, 4.8]];
    let shell = along_z(Armour, 0.4, &sections)
        .flanks(1, Number("2A"))
        .paint(Top, 2, Team)
        .paint(Back, 0, Vent)
        .paint(Front, 0, Frame)
        .panel(Outer, 2, [0.2, 0.35, 0.8, 0.6], Glow)
        .panel(Inner, 2, [0.2, 0.35, 0.8, 0.6], Glow);
    let cupola = [
        (0., 2.3, DARK),
        (0.4, 2.3, STEEL),
        (1., 2., GLOW),
        (1., 2.3, DARK),
        (1.6, 1.8, WHITE),
        (1.6, 0., WHITE),
    ];
    let rack = along_z(Armour, 0.2, &[[-3., 1.8, 0.4, 2.4], [2.4, 2.1, 0., 2.9]])
        .paint(Front, 0, Rockets)
        .paint(Top, 0, Team);
    let shapes = [
        lathe(Vec3::Y, 16, &ring),
        shell,
        lathe(Vec3::Y, 8, &cupola).at([2.8, 6.4, -1.4]),
        rack.pitch(-10.).at([-3.2, 6.4, -2.6]),
        rod([3., 5., -8.], [3., 14., -9.6], 0.13, CHROME),
    ];
    let gun = Part::new("left_barrel", [1.7, 0., 1.6], [barrel(0.75, 15.)])
        .anchor("left_muzzle", [0., 0., 15.]);
    let mantlet = along_z(Frame, 0.3, &[[-1., 3.5, -1.6, 1.6], [2.8, 3.1, -1.3, 1.3]]);
    Part::new("turret", [0., 9.6, -1.], shapes)
        .child(Part::new("mantlet", [0., 3.2, 7.], [mantlet]).pair(gun))
}
