//! Internal to Hexcavate: collision, for any game's levels. It is drawn, and it says where a camera
//! is and what that can see.

mod files;
mod first_view;
mod ground;
mod model;
mod nintendo;
mod others;

use glam::Vec3;
use hexcavate_core::collision::Surface;
use hexcavate_core::{Format, Span};
use hexcavate_document::{Family, Kind, Support};
use hexcavate_scene::{Bounds, Origin};

pub use first_view::{Stance, Surroundings, first_view};
pub use ground::Ground;

pub const FAMILY: Family = Family::new(
    "collision",
    &[
        Support::new(&[Format::Kcl], Kind::Model, &files::kcl).without_names(),
        Support::new(&[Format::Dzb], Kind::Model, &files::dzb).without_names().self_contained(),
        Support::new(&[Format::Bco], Kind::Model, &files::bco).without_names().self_contained(),
        Support::new(&[Format::Col], Kind::Model, &files::col).without_names().self_contained(),
        Support::new(&[Format::Plc], Kind::Other, &files::plc).without_names(),
    ],
);

/// The games' limits on the upward part of a normal: a floor has at least the first, and a ceiling
/// less than the second.
const FLOOR: f32 = 0.5;
const CEILING: f32 = -0.8;

/// One file's triangles, whatever its format.
#[derive(Clone, Default)]
pub struct Collision {
    pub path: String,
    /// Without those that have no area.
    pub triangles: Vec<Triangle>,
    pub attributes: Vec<Attributes>,
}

#[derive(Clone, Copy)]
pub struct Triangle {
    /// Counter-clockwise from the front.
    pub corners: [Vec3; 3],
    /// An index into the attributes.
    pub attributes: u32,
    /// Its place in the file's list, and its record.
    pub number: u32,
    pub span: Span,
}

/// How some triangles behave.
#[derive(Clone, Default)]
pub struct Attributes {
    /// `None` for a plain floor, wall or ceiling.
    pub surface: Option<Surface>,
    pub blocks_camera: bool,
    /// Their record. Its path is empty if there is none.
    pub origin: Origin,
}

impl Triangle {
    pub fn normal(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a).normalize_or_zero()
    }
}

impl Collision {
    /// The box round what can be walked on or swum in.
    pub fn floors(&self) -> Option<Bounds> {
        let is_floor = |it: &&Triangle| {
            it.normal().y >= FLOOR && self.attributes_of(it).surface != Some(Surface::Pit)
        };
        Bounds::around(self.triangles.iter().filter(is_floor).flat_map(|triangle| triangle.corners))
    }

    fn attributes_of(&self, triangle: &Triangle) -> &Attributes {
        &self.attributes[triangle.attributes as usize]
    }
}
