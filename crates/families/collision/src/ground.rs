//! What lies straight below and above a place.

use glam::{Mat4, Vec3, Vec3Swizzles};
use hexcavate_core::collision::Surface;
use serde::{Deserialize, Serialize};

use crate::{Collision, Triangle};

/// In triangles. Each may be tested whenever the camera moves.
const MOST_WATER: usize = 100_000;

/// A level's floors, ceilings and water, in the world's space.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ground {
    floors: Triangles,
    ceilings: Triangles,
    water: Triangles,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Triangles {
    all: Vec<[Vec3; 3]>,
    /// The corners of the box round each run of them. Files keep neighbours together.
    boxes: Vec<[Vec3; 2]>,
}

impl Triangles {
    const RUN: usize = 32;

    fn push(&mut self, corners @ [a, b, c]: [Vec3; 3]) {
        let [low, high] = [a.min(b).min(c), a.max(b).max(c)];
        match self.boxes.get_mut(self.all.len() / Self::RUN) {
            Some([min, max]) => (*min, *max) = (min.min(low), max.max(high)),
            None => self.boxes.push([low, high]),
        }
        self.all.push(corners);
    }

    fn append(&mut self, other: &mut Self) {
        std::mem::take(other).all.into_iter().for_each(|corners| self.push(corners));
    }
}

impl Ground {
    /// A room's, which is in the world's space already.
    pub fn add(&mut self, collision: &Collision) {
        for triangle in &collision.triangles {
            let attributes = collision.attributes_of(triangle);
            let list = match triangle.normal().y {
                0.1.. if attributes.surface == Some(Surface::Water) => &mut self.water,
                0.1.. => &mut self.floors,
                ..-0.1 if attributes.blocks_camera => &mut self.ceilings,
                _ => continue,
            };
            list.push(triangle.corners);
        }
    }

    /// Only the water of an object's, as long as there is room for it.
    pub fn add_water(&mut self, collision: &Collision, world_from_model: Mat4) {
        if collision.attributes.iter().all(|it| it.surface != Some(Surface::Water))
            || self.water.all.len() > MOST_WATER
        {
            return;
        }
        let is_water = |it: &&Triangle| collision.attributes_of(it).surface == Some(Surface::Water);
        for triangle in collision.triangles.iter().filter(is_water) {
            self.water.push(triangle.corners.map(|it| world_from_model.transform_point3(it)));
        }
    }

    pub fn append(&mut self, other: &mut Self) {
        self.floors.append(&mut other.floors);
        self.ceilings.append(&mut other.ceilings);
        self.water.append(&mut other.water);
    }

    /// How far down the floor is, if there is one.
    pub fn drop_from(&self, place: Vec3) -> Option<f32> {
        nearest(&self.floors, place, -1.0)
    }

    /// Whether water lies above it, with no ceiling between.
    pub fn is_under_water(&self, place: Vec3) -> bool {
        let Some(surface) = nearest(&self.water, place, 1.0) else { return false };
        nearest(&self.ceilings, place, 1.0).is_none_or(|ceiling| surface < ceiling)
    }
}

/// The distance to the first that is met going up, or down if `sign` is -1.
fn nearest(triangles: &Triangles, place: Vec3, sign: f32) -> Option<f32> {
    let runs = triangles.all.chunks(Triangles::RUN).zip(&triangles.boxes);
    let near = runs.filter(|(_, [min, max])| place.max(*min).min(*max).xz() == place.xz());
    let distances = near.flat_map(|it| it.0).filter_map(|corners| {
        let [a, b, c] = corners.map(|corner| corner.xz() - place.xz());
        // Each corner's share is the area across from it.
        let shares = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let is_inside = shares.min_element() >= 0.0 || shares.max_element() <= 0.0;
        is_inside.then(|| {
            sign * (shares.dot(corners.map(|it| it.y).into()) / shares.element_sum() - place.y)
        })
    });
    distances.filter(|&distance| distance >= 0.0).reduce(f32::min)
}
