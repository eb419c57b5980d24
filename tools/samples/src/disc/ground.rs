//! What can be stood on and walked into at Lantern Lake.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::land::{BRIDGE, PAGODA, flatness, height, on_ground};
use super::props::{PAGODA_HALF, deck};
use crate::collision::{Attributes, Face, Group, dzb, kcl, plc};

/// In the order of [`surfaces`].
#[derive(Clone, Copy)]
enum Surface {
    Grass,
    Sand,
    Stone,
    Wood,
    Slope,
    Water,
    Climbable,
}

fn surfaces() -> [Attributes; 7] {
    let of = |material| Attributes { material, ..Attributes::default() };
    let water = Attributes { is_liquid: true, camera_passes: true, player_passes: true, ..of(7) };
    let slope = Attributes { special: 1, ..of(2) };
    [of(4), of(3), of(2), of(5), slope, water, Attributes { wall: 1, ..of(5) }]
}

/// The corners go counter-clockwise from the front.
fn quad([a, b, c, d]: [Vec3; 4], surface: Surface) -> [Face; 2] {
    [[a, b, c], [a, c, d]].map(|corners| (corners, surface as u16))
}

/// Squares about `cell` wide between two corners, facing up.
pub fn sheet([min, max]: [Vec2; 2], cell: f32, point: impl Fn(Vec2) -> Vec3) -> Vec<Face> {
    let cells = ((max - min) / cell).round();
    let square = |n: u16| {
        let place = vec2(f32::from(n) % cells.x, (f32::from(n) / cells.x).floor());
        let steps = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X];
        quad(steps.map(|step| point(min + (max - min) * (place + step) / cells)), Surface::Grass)
    };
    (0..cells.element_product() as u16).flat_map(square).collect()
}

/// A square's corners, in the order that faces up.
fn square(centre: Vec3, half: f32) -> [Vec3; 4] {
    [(-1., -1.), (-1., 1.), (1., 1.), (1., -1.)].map(|(x, z)| centre + vec3(x, 0., z) * half)
}

/// They face out from corners that face up.
fn walls(feet: [Vec3; 4], tall: f32, surfaces: [Surface; 4]) -> impl Iterator<Item = Face> {
    (0..4).flat_map(move |n| {
        let (from, to, up) = (feet[n], feet[(n + 1) % 4], Vec3::Y * tall);
        quad([from, to, to + up, from + up], surfaces[n])
    })
}

fn plinth(foot: Vec3, half: f32, tall: f32) -> impl Iterator<Item = Face> {
    let top = quad(square(foot + Vec3::Y * tall, half), Surface::Stone);
    walls(square(foot, half), tall, [Surface::Stone; 4]).chain(top)
}

pub fn files(faces: &[Face]) -> [(String, Vec<u8>); 2] {
    [("kcl/room.kcl".into(), kcl(faces)), ("plc/room.plc".into(), plc(&surfaces()))]
}

pub fn terrain(plots: &[[Vec2; 2]], cell: f32) -> Vec<Face> {
    let faces = plots.iter().flat_map(|&plot| sheet(plot, cell, |at| on_ground(at).round()));
    let sorted = faces.map(|(corners, _)| {
        let middle = corners.into_iter().sum::<Vec3>().xz() / 3.;
        let surface = match flatness(middle) {
            _ if height(middle) < 40. => Surface::Sand,
            ..0.78 => Surface::Slope,
            ..0.85 => Surface::Stone,
            _ => Surface::Grass,
        };
        (corners, surface as u16)
    });
    sorted.collect()
}

/// The water, and the pagoda, whose southern wall can be climbed.
pub fn lake(plot: [Vec2; 2]) -> Vec<Face> {
    use Surface::{Climbable, Wood};
    let mut faces = sheet(plot, 600., |at| vec3(at.x, 0., at.y));
    faces.retain(|(corners, _)| corners.iter().any(|corner| height(corner.xz()) < 0.));
    faces.iter_mut().for_each(|face| face.1 = Surface::Water as u16);
    faces.extend(plinth(PAGODA - Vec3::Y * 120., 352., 142.));
    faces.extend(plinth(PAGODA + Vec3::Y * 22., 302., 30.));
    let feet = square(PAGODA + Vec3::Y * 52., PAGODA_HALF + 6.);
    faces.extend(walls(feet, 280., [Wood, Climbable, Wood, Wood]));
    faces
}

pub fn hall() -> Vec<Face> {
    let mut inward = square(Vec3::ZERO, 516.);
    let mut faces = quad(inward, Surface::Wood).to_vec();
    inward.reverse();
    faces.extend(walls(inward, 420., [Surface::Stone; 4]).chain(plinth(Vec3::ZERO, 150., 41.)));
    faces
}

/// Its deck and rails, as a DZB.
pub fn bridge() -> Vec<u8> {
    let (mut planks, mut rails) = (Vec::new(), Vec::new());
    let (side, up) = (Vec3::Z * 86., Vec3::Y * 90.);
    for n in 0..16 {
        let [from, to] = [n, n + 1].map(|n| deck(BRIDGE[0].distance(BRIDGE[1]), n) + Vec3::Y * 8.);
        planks.extend(quad([from - side, from + side, to + side, to - side], Surface::Wood));
        for (from, to) in [(from - side, to - side), (to + side, from + side)] {
            rails.extend(quad([from, to, to + up, from + up], Surface::Wood));
        }
    }
    let groups = [("deck", &planks), ("rails", &rails)];
    let groups = groups.map(|(name, faces)| Group { name, flags: 0, faces });
    dzb(&groups, &surfaces().map(Attributes::twilight_princess))
}
