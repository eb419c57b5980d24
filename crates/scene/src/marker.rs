//! What a level has that the game does not draw: a dot, and perhaps lines.

use glam::{Mat4, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Key, Origin, keys};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Marker {
    /// What is written beside it, if anything.
    pub name: String,
    pub kind: MarkerKind,
    pub position: Vec3,
    pub lines: Vec<[Vec3; 2]>,
    /// A bit for each room or other zone that it belongs to. It shows while any of them does.
    pub zones: u64,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MarkerKind {
    /// Something that has no model.
    Object,
    Route,
    Trigger,
    Exit,
    Camera,
    Start,
}

impl MarkerKind {
    pub const ALL: [Self; 6] =
        [Self::Object, Self::Route, Self::Trigger, Self::Exit, Self::Camera, Self::Start];

    pub fn name(self) -> &'static str {
        ["Object", "Route", "Trigger", "Exit", "Camera", "Start"][self as usize]
    }

    pub fn colour(self) -> [u8; 3] {
        match self {
            Self::Object => [0xf2, 0xf0, 0xe6],
            Self::Route => [0xff, 0xd8, 0x3c],
            Self::Trigger => [0xff, 0x8a, 0x3c],
            Self::Exit => [0x52, 0xf0, 0x7c],
            Self::Camera => [0xb9, 0x9c, 0xff],
            Self::Start => [0x6c, 0xb4, 0xff],
        }
    }

    /// The option that shows its lines.
    pub fn key(self) -> Key {
        match self {
            Self::Object => keys::MARKERS,
            Self::Route => keys::ROUTES,
            _ => keys::VOLUMES,
        }
    }
}

/// The shapes below are one unit in size, and stand on the origin.
impl Marker {
    /// A dot, in every zone.
    pub fn new(name: &str, kind: MarkerKind, position: Vec3, origin: Origin) -> Self {
        Self { name: name.into(), kind, position, lines: Vec::new(), zones: u64::MAX, origin }
    }

    /// Joins each point to the next.
    pub fn draw_through(&mut self, points: &[Vec3], is_closed: bool) {
        let ends = points.iter().skip(1).chain(points.first().filter(|_| is_closed));
        let lines = points.iter().zip(ends).map(|(&from, &to)| [from, to]);
        self.lines.extend(lines.filter(|[from, to]| from.is_finite() && to.is_finite()));
    }

    /// From -1 to 1 along x and z.
    pub fn draw_box(&mut self, world_from_shape: Mat4) {
        self.draw_prism(world_from_shape, 4, std::f32::consts::SQRT_2);
    }

    pub fn draw_cylinder(&mut self, world_from_shape: Mat4) {
        self.draw_prism(world_from_shape, 24, 1.0);
    }

    /// Three circles about the origin.
    pub fn draw_sphere(&mut self, world_from_shape: Mat4) {
        let turns =
            (0..=24_u8).map(|step| (f32::from(step) * std::f32::consts::TAU / 24.0).sin_cos());
        for axis in 0..3 {
            let [u, v] = [axis, (axis + 1) % 3].map(|it| Vec3::AXES[it]);
            self.draw_placed(
                world_from_shape,
                &Vec::from_iter(turns.clone().map(|(s, c)| u * s + v * c)),
            );
        }
    }

    /// It lies flat and points along +z, from the foot of a post.
    pub fn draw_arrow(&mut self, world_from_shape: Mat4) {
        let [left, right] = [-0.25, 0.25].map(|x| Vec3::new(x, 0.0, 0.65));
        self.draw_placed(world_from_shape, &[Vec3::Y, Vec3::ZERO, Vec3::Z, left, right, Vec3::Z]);
    }

    /// A pyramid that opens along +z.
    pub fn draw_lens(&mut self, world_from_shape: Mat4) {
        let [a, b, c, d] = [(-1.0, 1.0), (1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)]
            .map(|(x, y)| Vec3::new(0.6 * x, 0.4 * y, 1.0));
        self.draw_placed(world_from_shape, &[a, b, c, d, a, Vec3::ZERO, b]);
        self.draw_placed(world_from_shape, &[c, Vec3::ZERO, d]);
    }

    fn draw_prism(&mut self, world_from_shape: Mat4, sides: u8, radius: f32) {
        let corner = |index: u8| {
            let turns = (f32::from(index) + 0.5) / f32::from(sides);
            let (x, z) = (turns * std::f32::consts::TAU).sin_cos();
            Vec3::new(x, 0.0, z) * radius
        };
        for side in 0..sides {
            let [from, to] = [side, side + 1].map(corner);
            self.draw_placed(world_from_shape, &[from, to]);
            self.draw_placed(world_from_shape, &[from + Vec3::Y, to + Vec3::Y]);
            if side % (sides / 4) == 0 {
                self.draw_placed(world_from_shape, &[from, from + Vec3::Y]);
            }
        }
    }

    fn draw_placed(&mut self, world_from_shape: Mat4, points: &[Vec3]) {
        let points: Vec<_> =
            points.iter().map(|&it| world_from_shape.transform_point3(it)).collect();
        self.draw_through(&points, false);
    }
}
