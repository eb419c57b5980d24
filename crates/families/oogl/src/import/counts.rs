//! Counts and bounds, taken from the file's own arrays.

use glam::{Vec3, Vec4, Vec4Swizzles};
use hexcavate_core::oogl::{Coordinates, Geometry, Vertices};

use super::{far, figures::box_dimension, flatten::Flattened, texture};
use hexcavate_scene::Bounds;

/// What a file holds, summed over every copy. A DISCGRP adds only to `triangles` and `bounds`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Counts {
    /// As stored. Patches, spheres and boxes have none.
    pub vertices: u64,
    /// As stored, with an OFF's points and lines.
    pub faces: u64,
    pub polylines: u64,
    pub patches: u64,
    pub spheres: u64,
    pub boxes: u64,
    /// As drawn.
    pub triangles: u64,
    /// The most coordinates that any vertex has, counting a w but not a leading divisor.
    pub dimension: usize,
    /// Round the first three coordinates, after placing and dividing by w. Patches count by their
    /// control points and spheres by their cubes.
    pub bounds: Option<Bounds>,
    /// What `bounds` and the scene count from, where the file lies far from its own origin.
    pub origin: Option<[f64; 3]>,
    pub node_names: Vec<String>,
    /// The different ways in which objects look.
    pub materials: usize,
    pub texture_names: Vec<String>,
}

/// What is drawn. Each count saturates.
#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    pub vertices: u64,
    pub triangles: u64,
    pub segments: u64,
}

impl Size {
    pub fn of(geometry: &Geometry, [across, up]: [u32; 2]) -> Self {
        let of = |vertices: usize, triangles: usize, segments: usize| Self {
            vertices: vertices as u64,
            triangles: triangles as u64,
            segments: segments as u64,
        };
        let diced = |count: usize| {
            let (mut size, [across, up]) = (Self::default(), [across, up].map(u64::from));
            let triangles = ((across - 1) * (up - 1)).saturating_mul(2);
            size.add(Self { vertices: across * up, triangles, segments: 0 }, count as u64);
            size
        };
        match geometry {
            Geometry::Mesh(it) => {
                let (vertices, faces) = (it.vertices.len(), it.face_count());
                of(vertices, 2 * faces, if faces == 0 { vertices } else { 0 })
            }
            Geometry::Off(it) if it.faces.is_empty() => of(it.vertices.len(), 0, it.vertices.len()),
            Geometry::Off(it) => {
                let triangles = it.faces.iter().map(|face| face.len().saturating_sub(2)).sum();
                of(it.vertices.len(), triangles, it.faces.iter().filter(|it| it.len() < 3).count())
            }
            Geometry::Quad(it) => of(it.vertices.len(), it.vertices.len() / 2, 0),
            Geometry::Vect(it) => of(it.vertices.len(), 0, it.vertices.len()),
            Geometry::Skel(it) => {
                of(it.vertices.len(), 0, it.polylines.iter().map(<[u32]>::len).sum())
            }
            Geometry::Bezier(it) => diced(it.patches.len()),
            Geometry::Sphere(_) => diced(1),
            Geometry::BBox(it) => {
                let dimension = box_dimension(&it.corners);
                of(1 << dimension, 0, (dimension << dimension) / 2)
            }
            _ => Self::default(),
        }
    }

    pub fn add(&mut self, other: Self, copies: u64) {
        let add = |sum: &mut u64, each: u64| *sum = sum.saturating_add(each.saturating_mul(copies));
        add(&mut self.vertices, other.vertices);
        add(&mut self.triangles, other.triangles);
        add(&mut self.segments, other.segments);
    }
}

impl Counts {
    pub(super) fn new(flattened: &Flattened<'_>) -> Self {
        let mut counts = Self {
            node_names: flattened.nodes.iter().map(|node| node.name.clone()).collect(),
            materials: flattened.styles.len(),
            texture_names: flattened.textures.iter().map(|it| texture::name(it.it)).collect(),
            dimension: 3,
            origin: flattened.origin,
            ..Self::default()
        };
        let (mut min, mut max) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        for leaf in &flattened.leaves {
            let (geometry, copies) = (&leaf.object.it.geometry, leaf.copies.len() as u64);
            counts.count(geometry, if leaf.is_counted { copies } else { 0 });
            if !leaf.is_drawn {
                continue;
            }
            counts.triangles += leaf.size.triangles * copies;
            for (matrix, _) in &leaf.copies {
                for_each_point(geometry, flattened.origin.is_some(), |point| {
                    let placed = matrix * point;
                    let point = placed.xyz() / placed.w;
                    if point.is_finite() {
                        (min, max) = (min.min(point), max.max(point));
                    }
                });
            }
        }
        counts.bounds = min.is_finite().then_some(Bounds { min, max });
        counts
    }

    fn count(&mut self, geometry: &Geometry, copies: u64) {
        let (counter, each) = match geometry {
            Geometry::Mesh(it) => (&mut self.faces, it.face_count()),
            Geometry::Off(it) => (&mut self.faces, it.faces.len()),
            Geometry::Quad(it) => (&mut self.faces, it.vertices.len() / 4),
            Geometry::Vect(it) => (&mut self.polylines, it.polylines.len()),
            Geometry::Skel(it) => (&mut self.polylines, it.polylines.len()),
            Geometry::Bezier(it) => (&mut self.patches, it.patches.len()),
            Geometry::Sphere(_) => (&mut self.spheres, 1),
            Geometry::BBox(_) => (&mut self.boxes, 1),
            _ => return,
        };
        *counter += each as u64 * copies;
        if let Some(vertices) = stored_vertices(geometry) {
            self.vertices += vertices.len() as u64 * copies;
            self.dimension = self.dimension.max(dimension_of(vertices));
        }
    }
}

pub(super) fn stored_vertices(geometry: &Geometry) -> Option<&Vertices> {
    match geometry {
        Geometry::Mesh(it) => Some(&it.vertices),
        Geometry::Off(it) => Some(&it.vertices),
        Geometry::Quad(it) => Some(&it.vertices),
        Geometry::Vect(it) => Some(&it.vertices),
        Geometry::Skel(it) => Some(&it.vertices),
        _ => None,
    }
}

/// Not counting a leading divisor.
pub(super) fn dimension_of(vertices: &Vertices) -> usize {
    let divisors = usize::from(vertices.coordinates == Coordinates::DivisorFirst);
    vertices.dimension.saturating_sub(divisors).max(1)
}

fn for_each_point(geometry: &Geometry, is_moved: bool, mut visit: impl FnMut(Vec4)) {
    if let Some(far) = far::of(geometry).filter(|_| is_moved) {
        return far.offsets.iter().for_each(|&it| visit(Vec3::from(it).extend(1.0)));
    }
    let head = |numbers: &[f32], w: f32| {
        Vec3::from_array([0, 1, 2].map(|axis| numbers.get(axis).copied().unwrap_or(0.0))).extend(w)
    };
    let point = |coordinates, numbers: &[f32]| match coordinates {
        Coordinates::Xyzw => Vec4::from_slice(numbers),
        Coordinates::DivisorFirst => head(&numbers[1..], numbers[0]),
        _ => head(numbers, 1.0),
    };
    let cube = match geometry {
        Geometry::Sphere(it) => [-it.radius, it.radius].map(|side| Vec3::from(it.centre) + side),
        Geometry::BBox(it) => [0, 1].map(|corner| {
            let corner = point(it.corners.coordinates, it.corners.position(corner));
            // A box's w is a coordinate like the others.
            corner.xyz() / if it.corners.coordinates == Coordinates::Xyzw { 1.0 } else { corner.w }
        }),
        Geometry::Bezier(it) => {
            let points = it.patches.iter().flat_map(|it| it.points.chunks_exact(it.dimension));
            return points.for_each(|it| visit(head(it, it.get(3).copied().unwrap_or(1.0))));
        }
        other => {
            let Some(it) = stored_vertices(other).filter(|it| !it.is_empty()) else { return };
            let positions = it.positions.chunks_exact(it.dimension);
            return positions.for_each(|numbers| visit(point(it.coordinates, numbers)));
        }
    };
    Bounds { min: cube[0], max: cube[1] }.corners().iter().for_each(|it| visit(it.extend(1.0)));
}
