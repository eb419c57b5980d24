//! Triangles as the faces that the game draws. It puts a texture only on a quad, whole, from the first corner.

use std::collections::{HashMap, HashSet};

use glam::{DVec3, IVec3, Vec2};
use hexcavate_gltf::read::Primitive;

use super::kept::Corner;
use crate::import::PICTURE;

/// How far a texture coordinate may be from a corner of its picture.
const SLACK: f32 = 0.02;

pub(super) struct Faces<'a> {
    pub(super) primitive: &'a Primitive,
    /// For each vertex. Empty for faces of one colour.
    pub(super) uvs: &'a [Vec2],
    pub(super) is_textured: bool,
    /// The polygons that may stay as they are.
    pub(super) kept: &'a HashSet<&'a [Corner]>,
    /// Clockwise.
    pub(super) made: Vec<Vec<Corner>>,
    /// How many show a whole picture where the GLB has a part of it.
    pub(super) stretched: usize,
}

/// A vertex, and where it lies in its piece.
pub(super) type Placed = (u32, Corner);

fn point(placed: &Placed) -> DVec3 {
    IVec3::from(placed.1).as_dvec3()
}

fn normal(corners: &[Placed]) -> DVec3 {
    let sides = corners
        .windows(2)
        .map(|it| (point(&it[0]) - point(&corners[0])).cross(point(&it[1]) - point(&corners[0])));
    sides.sum::<DVec3>().normalize_or_zero()
}

fn is_convex(corners: &[Placed]) -> bool {
    let (normal, at) = (normal(corners), |index: usize| point(&corners[index % corners.len()]));
    let side = |index| (at(index + 1) - at(index)).normalize_or_zero();
    (0..corners.len()).all(|index| side(index).cross(side(index + 1)).dot(normal) > -1e-3)
}

/// Triangles that follow one another round a vertex, as an export gives a polygon.
fn fans(triangles: &[[Placed; 3]]) -> Vec<Vec<Placed>> {
    let mut fans = Vec::<Vec<Placed>>::new();
    for &[a, b, c] in triangles {
        match fans.last_mut() {
            Some(fan) if fan[0].0 == a.0 && fan[fan.len() - 1].0 == b.0 && fan[1].0 != c.0 => {
                fan.push(c)
            }
            _ => fans.push(vec![a, b, c]),
        }
    }
    fans
}

impl Faces<'_> {
    fn uv(&self, placed: &Placed) -> Vec2 {
        self.uvs.get(placed.0 as usize).copied().unwrap_or_default()
    }

    /// The picture's corners that a triangle lacks, and its own from the one after that.
    fn half_of_picture(&self, triangle: [Placed; 3]) -> Option<(usize, [Corner; 3])> {
        let tile =
            (triangle.iter().map(|it| self.uv(it)).fold(Vec2::MAX, Vec2::min) + SLACK).floor();
        let ids = triangle
            .map(|it| PICTURE.iter().position(|own| own.abs_diff_eq(self.uv(&it) - tile, SLACK)));
        (0..3).find_map(|turn| {
            let first = ids[turn]?;
            let follows = (1..3).all(|step| ids[(turn + step) % 3] == Some((first + step) % 4));
            follows.then(|| ((first + 3) % 4, [0, 1, 2].map(|step| triangle[(turn + step) % 3].1)))
        })
    }

    /// `triangles` are clockwise.
    pub(super) fn add(&mut self, triangles: &[[Placed; 3]]) {
        // By the corner that it lacks and the ends of its diagonal, each quad that is yet a triangle.
        let (mut halves, mut others) = (HashMap::new(), Vec::new());
        for fan in fans(triangles) {
            let corners: Vec<_> = fan.iter().map(|it| it.1).collect();
            let normal_of = |it: &Placed| {
                self.primitive.normals.get(it.0 as usize).copied().unwrap_or_default()
            };
            let is_flat = !self.primitive.normals.is_empty()
                && fan.iter().all(|it| normal_of(it).abs_diff_eq(normal_of(&fan[0]), 5e-3));
            if if self.is_textured {
                self.kept.contains(&corners[..])
            } else {
                is_flat && fan.len() > 3 && is_convex(&fan)
            } {
                self.made.push(corners);
                continue;
            }
            for triangle in fan[1..].windows(2).map(|it| [fan[0], it[0], it[1]]) {
                let Some((lacking, [a, b, c])) = self.half_of_picture(triangle) else {
                    others.push(triangle);
                    continue;
                };
                if let Some(face) = halves.remove(&((lacking + 2) % 4, c, a)) {
                    let quad: &mut Vec<_> = &mut self.made[face];
                    quad[(lacking + 2) % 4] = b;
                    continue;
                }
                halves.insert((lacking, a, c), self.made.len());
                let mut quad = vec![a, a, b, c];
                quad.rotate_right(lacking);
                self.made.push(quad);
            }
        }
        self.pair(others);
    }

    /// Two that lie in one plane and share their longest side make a quad.
    fn pair(&mut self, triangles: Vec<[Placed; 3]>) {
        let (mut waiting, mut faces) = (HashMap::new(), Vec::<Vec<Placed>>::new());
        for mut own in triangles {
            let length = |at: &usize| point(&own[*at]).distance(point(&own[(at + 2) % 3]));
            let longest = (0..3).max_by(|a, b| length(a).total_cmp(&length(b))).unwrap_or(0);
            own.rotate_left(longest);
            let fits = |&at: &usize| {
                normal(&faces[at]).dot(normal(&own)) > 0.9999
                    && is_convex(&[&faces[at][..], &own[1..2]].concat())
            };
            match waiting.remove(&(own[2].1, own[0].1)).filter(fits) {
                Some(at) => faces[at].push(own[1]),
                None => {
                    waiting.insert((own[0].1, own[2].1), faces.len());
                    faces.push(own.into());
                }
            }
        }
        for mut face in faces {
            if self.is_textured {
                face.resize(4, face[2]);
                let middle = face.iter().map(|it| self.uv(it)).sum::<Vec2>() / 4.0;
                let fit = |turn: &usize| -> f32 {
                    (0..4)
                        .map(|at| (self.uv(&face[(at + turn) % 4]) - middle).dot(PICTURE[at] - 0.5))
                        .sum()
                };
                let best = (0..4).rev().max_by(|a, b| fit(a).total_cmp(&fit(b))).unwrap_or(0);
                face.rotate_left(best);
                self.stretched += usize::from(!self.uvs.is_empty());
            }
            self.made.push(face.into_iter().map(|it| it.1).collect());
        }
    }
}
