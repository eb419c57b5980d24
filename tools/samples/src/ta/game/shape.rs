//! The modelling kit: bevelled hulls and turned parts.
//!
//! Shapes are made in view space: right-handed, +Y up, +Z forward, +X to the unit's left.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, vec3};

use super::bevel::bevel;
use super::decals::Decal;
use super::materials::Material;
use super::palette::Ramp;

pub const BLACK: Surface = Surface::Flat(Ramp::Steel.shade(0.08));
pub const DARK: Surface = Surface::Flat(Ramp::Steel.shade(0.33));
pub const STEEL: Surface = Surface::Flat(Ramp::Steel.shade(0.52));
pub const CHROME: Surface = Surface::Flat(Ramp::Steel.shade(0.82));
pub const WHITE: Surface = Surface::Flat(Ramp::Ceramic.shade(0.84));
pub const ORANGE: Surface = Surface::Flat(Ramp::Orange.shade(0.52));
pub const LAMP: Surface = Surface::Flat(Ramp::Cyan.shade(0.8));
pub const GLOW: Surface = Surface::Plated(Material::Glow);

#[derive(Clone, Copy)]
pub enum Surface {
    Plated(Material),
    Decal(Decal),
    Flat(u8),
}

impl From<Material> for Surface {
    fn from(material: Material) -> Self {
        Self::Plated(material)
    }
}

impl From<Decal> for Surface {
    fn from(decal: Decal) -> Self {
        Self::Decal(decal)
    }
}

/// Which way a hull's face looked when it was made. `Outer` is +X, away from the centre line.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Top,
    Bottom,
    Front,
    Back,
    Outer,
    Inner,
}

#[derive(Clone)]
pub struct Face {
    /// Clockwise from outside, starting at the picture's top left.
    pub corners: Vec<Vec3>,
    pub surface: Surface,
    side: Option<Side>,
}

#[derive(Clone)]
pub struct Shape {
    pub faces: Vec<Face>,
}

/// The outward normal of a clockwise polygon.
pub fn normal(corners: &[Vec3]) -> Vec3 {
    let next = corners.iter().cycle().skip(1);
    corners.iter().zip(next).map(|(a, b)| b.cross(*a)).sum::<Vec3>().normalize_or_zero()
}

/// A hull through sections `[z, half width, bottom, top]`, from back to front.
pub fn along_z(material: Material, bevel: f32, sections: &[[f32; 4]]) -> Shape {
    let ring = |&[z, x, y0, y1]: &[f32; 4]| {
        [[-x, y1], [x, y1], [x, y0], [-x, y0]].map(|[x, y]| vec3(x, y, z))
    };
    let sides = [Side::Top, Side::Outer, Side::Bottom, Side::Inner, Side::Back, Side::Front];
    hull(material, bevel, sections.iter().flat_map(ring).collect(), sides)
}

/// A hull through sections `[y, half width, back, front]`, from bottom to top.
pub fn along_y(material: Material, bevel: f32, sections: &[[f32; 4]]) -> Shape {
    let ring = |&[y, x, z0, z1]: &[f32; 4]| {
        [[-x, z0], [x, z0], [x, z1], [-x, z1]].map(|[x, z]| vec3(x, y, z))
    };
    let sides = [Side::Back, Side::Outer, Side::Front, Side::Inner, Side::Bottom, Side::Top];
    hull(material, bevel, sections.iter().flat_map(ring).collect(), sides)
}

/// A hull through sections `[x, half thickness, back, front]`, from the centre line outwards.
pub fn along_x(material: Material, bevel: f32, sections: &[[f32; 4]]) -> Shape {
    let ring = |&[x, y, z0, z1]: &[f32; 4]| {
        [[y, z0], [-y, z0], [-y, z1], [y, z1]].map(|[y, z]| vec3(x, y, z))
    };
    let sides = [Side::Back, Side::Bottom, Side::Front, Side::Top, Side::Inner, Side::Outer];
    hull(material, bevel, sections.iter().flat_map(ring).collect(), sides)
}

/// Joins rings of four points. `sides` names the four walls, then the first and the last cap.
fn hull(material: Material, width: f32, points: Vec<Vec3>, sides: [Side; 6]) -> Shape {
    let last = points.len() - 4;
    let mut quads =
        vec![([3, 2, 1, 0], sides[4]), ([last, last + 1, last + 2, last + 3], sides[5])];
    for a in 0..last {
        let b = a / 4 * 4 + (a + 1) % 4;
        quads.push(([a, b, b + 4, a + 4], sides[a % 4]));
    }
    for (quad, side) in &mut quads {
        // Pictures stand upright on walls, and read from the front on roofs.
        let up = if matches!(side, Side::Top | Side::Bottom) { Vec3::NEG_Z } else { Vec3::Y };
        let height = |k: usize| {
            let edge = points[quad[(k + 1) % 4]] - points[quad[k]];
            normal(&quad.map(|index| points[index])).cross(edge.normalize()).dot(up)
        };
        let top = (0..4).max_by(|&a, &b| height(a).total_cmp(&height(b))).unwrap_or(0);
        quad.rotate_left(top);
    }
    let (quads, sides): (Vec<_>, Vec<_>) = quads.into_iter().unzip();
    let (panels, edges) = bevel(&points, &quads, width);
    let panels = panels.into_iter().zip(sides).map(|(corners, side)| Face {
        corners: corners.into(),
        surface: material.into(),
        side: Some(side),
    });
    let edges = edges.into_iter().map(|corners| Face::new(corners, Surface::Flat(material.edge())));
    Shape { faces: panels.chain(edges).collect() }
}

/// A part turned about `axis`. Each step `(distance, radius, surface)` runs from the step before;
/// the first is a cap, and a step to radius 0 is another.
pub fn lathe(axis: Vec3, sides: u8, profile: &[(f32, f32, Surface)]) -> Shape {
    let ring = |distance: f32, radius: f32| -> Vec<Vec3> {
        let angles = (0..sides).map(|side| TAU * (f32::from(side) + 0.5) / f32::from(sides));
        angles.map(|angle| vec3(radius * angle.cos(), distance, radius * angle.sin())).collect()
    };
    let mut below = ring(profile[0].0, profile[0].1);
    let mut faces = vec![Face::new(below.iter().rev().copied().collect(), profile[0].2)];
    for &(distance, radius, surface) in &profile[1..] {
        let above = ring(distance, radius);
        if radius == 0. {
            faces.push(Face::new(below, surface));
        } else {
            for a in 0..above.len() {
                let b = (a + 1) % above.len();
                faces.push(Face::new(vec![above[b], above[a], below[a], below[b]], surface));
            }
        }
        below = above;
    }
    Shape { faces }.turned(Quat::from_rotation_arc(Vec3::Y, axis.normalize()))
}

pub fn rod(from: [f32; 3], to: [f32; 3], radius: f32, surface: Surface) -> Shape {
    let axis = Vec3::from(to) - Vec3::from(from);
    let length = axis.length();
    lathe(axis, 6, &[(0., radius, surface), (length, radius, surface), (length, 0., surface)])
        .at(from)
}

/// A drum across X with a ringed boss on its outer end: a joint or a wheel.
pub fn hub(radius: f32, half_width: f32) -> Shape {
    let profile = [
        (-half_width, radius, STEEL),
        (half_width - 0.1 * radius, radius, DARK),
        (half_width, radius * 0.86, CHROME),
        (half_width - 0.05 * radius, radius * 0.5, STEEL),
        (half_width + 0.12 * radius, radius * 0.38, ORANGE),
        (half_width + 0.12 * radius, 0., DARK),
    ];
    lathe(Vec3::X, 10, &profile)
}

/// A gun barrel along +Z with a hollow muzzle brake.
pub fn barrel(radius: f32, length: f32) -> Shape {
    let profile = [
        (0., radius * 1.35, DARK),
        (length * 0.3, radius * 1.35, DARK),
        (length * 0.33, radius, CHROME),
        (length - 3.4 * radius, radius, STEEL),
        (length - 3. * radius, radius * 1.4, ORANGE),
        (length, radius * 1.4, DARK),
        (length, radius * 0.9, CHROME),
        (length - radius, radius * 0.8, BLACK),
        (length - radius, 0., BLACK),
    ];
    lathe(Vec3::Z, 8, &profile)
}

impl Face {
    fn new(corners: Vec<Vec3>, surface: Surface) -> Self {
        Self { corners, surface, side: None }
    }
}

impl Shape {
    /// The face on `side` of the hull's `segment`, counted in the order of its sections.
    fn face(&mut self, side: Side, segment: usize) -> &mut Face {
        let mut faces = self.faces.iter_mut().filter(|face| face.side == Some(side));
        faces.nth(segment).expect("the hull has that segment")
    }

    pub fn paint(mut self, side: Side, segment: usize, surface: impl Into<Surface>) -> Self {
        self.face(side, segment).surface = surface.into();
        self
    }

    /// Paints the outer and the inner side alike.
    pub fn flanks(self, segment: usize, surface: impl Into<Surface> + Copy) -> Self {
        self.paint(Side::Outer, segment, surface).paint(Side::Inner, segment, surface)
    }

    /// Raises a panel over part of a face: its left, top, right and bottom, as fractions.
    pub fn panel(
        mut self,
        side: Side,
        segment: usize,
        [left, top, right, bottom]: [f32; 4],
        surface: impl Into<Surface>,
    ) -> Self {
        let face = self.face(side, segment).corners.clone();
        let base = [(left, top), (right, top), (right, bottom), (left, bottom)]
            .map(|(u, v)| face[0].lerp(face[1], u).lerp(face[3].lerp(face[2], u), v));
        let centre = base.iter().sum::<Vec3>() / 4.;
        let raised = base.map(|corner| corner.move_towards(centre, 0.2) + 0.22 * normal(&face));
        for (a, b) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            self.faces.push(Face::new(vec![base[a], base[b], raised[b], raised[a]], DARK));
        }
        self.faces.push(Face::new(raised.into(), surface.into()));
        self
    }

    fn map(mut self, change: impl Fn(Vec3) -> Vec3) -> Self {
        for corner in self.faces.iter_mut().flat_map(|face| &mut face.corners) {
            *corner = change(*corner);
        }
        self
    }

    pub fn at(self, offset: [f32; 3]) -> Self {
        self.map(|corner| corner + Vec3::from(offset))
    }

    fn turned(self, rotation: Quat) -> Self {
        self.map(|corner| rotation * corner)
    }

    /// Positive degrees tip the nose down.
    pub fn pitch(self, degrees: f32) -> Self {
        self.turned(Quat::from_rotation_x(degrees.to_radians()))
    }

    /// Positive degrees turn the nose outwards.
    pub fn yaw(self, degrees: f32) -> Self {
        self.turned(Quat::from_rotation_y(degrees.to_radians()))
    }

    /// Positive degrees lift the outer side.
    pub fn roll(self, degrees: f32) -> Self {
        self.turned(Quat::from_rotation_z(degrees.to_radians()))
    }

    /// Swings a shape that hangs straight down until it points at `end`.
    pub fn reaching(self, end: [f32; 3]) -> Self {
        self.turned(Quat::from_rotation_arc(Vec3::NEG_Y, Vec3::from(end).normalize()))
    }

    /// The same shape on the other side of the unit. Its pictures still read the right way round.
    pub fn mirrored(mut self) -> Self {
        for face in &mut self.faces {
            face.corners.reverse();
            face.corners.rotate_right(2);
        }
        self.map(|corner| corner * vec3(-1., 1., 1.))
    }

    /// The shape and its mirror image.
    pub fn paired(mut self) -> Self {
        self.faces.extend(self.clone().mirrored().faces);
        self
    }
}
