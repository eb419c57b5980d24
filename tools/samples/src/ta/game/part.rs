//! Assembles shapes into named, jointed parts, and turns those into 3DO pieces.

use std::collections::{BTreeMap, HashMap};

use glam::Vec3;

use super::materials::{Material, Plate};
use super::shape::{Face, Shape, Surface};
use crate::ta::{Piece, Primitive, Sequence};

#[derive(Clone)]
pub struct Part {
    name: String,
    pivot: [f32; 3],
    shapes: Vec<Shape>,
    children: Vec<Part>,
}

/// Every texture that the models have asked for, by name.
#[derive(Default)]
pub struct Textures {
    pub plain: BTreeMap<String, Sequence>,
    pub team: BTreeMap<String, Sequence>,
}

impl Part {
    /// `pivot` is relative to the parent's, and the shapes are relative to `pivot`.
    pub fn new(name: &str, pivot: [f32; 3], shapes: impl Into<Vec<Shape>>) -> Self {
        Self { name: name.into(), pivot, shapes: shapes.into(), children: Vec::new() }
    }

    pub fn child(mut self, child: Part) -> Self {
        self.children.push(child);
        self
    }

    /// Adds a piece of one vertex, where a script can put a flash or smoke.
    pub fn anchor(self, name: &str, at: [f32; 3]) -> Self {
        self.child(Self::new(name, at, []))
    }

    /// Adds a part on the left and its mirror image on the right.
    pub fn pair(self, left: Part) -> Self {
        self.child(left.clone()).child(left.mirrored())
    }

    /// The same part on the right, with `left` in its names changed to `right`.
    pub fn mirrored(self) -> Self {
        let [x, y, z] = self.pivot;
        Self {
            name: self.name.replace("left", "right"),
            pivot: [-x, y, z],
            shapes: self.shapes.into_iter().map(Shape::mirrored).collect(),
            children: self.children.into_iter().map(Self::mirrored).collect(),
        }
    }

    /// A model: this part under a [`ground`].
    pub fn model(&self, footprint: [f32; 2], textures: &mut Textures) -> Piece {
        ground(footprint).child(self.piece(textures))
    }

    fn piece(&self, textures: &mut Textures) -> Piece {
        let mut piece = Piece::new(&self.name).origin(file_space(self.pivot.into()));
        let mut indices = HashMap::new();
        for face in self.shapes.iter().flat_map(|shape| &shape.faces) {
            let corners = face.corners.iter().map(|&corner| {
                *indices.entry((corner * 1024.).round().as_ivec3()).or_insert_with(|| {
                    piece.vertices.push(file_space(corner));
                    piece.vertices.len() as u16 - 1
                })
            });
            let corners = corners.collect();
            piece.primitives.push(primitive(face, corners, textures));
        }
        if self.shapes.is_empty() {
            piece.vertices.push([0.; 3]);
        }
        piece.children = self.children.iter().map(|child| child.piece(textures)).collect();
        piece
    }
}

impl Textures {
    fn add(&mut self, name: String, is_team: bool, paint: impl FnOnce() -> Sequence) -> String {
        let set = if is_team { &mut self.team } else { &mut self.plain };
        set.entry(name.clone()).or_insert_with(paint);
        name
    }
}

/// A root that holds only the selection rectangle.
pub fn ground([x, z]: [f32; 2]) -> Piece {
    Piece::new("ground")
        .vertices([[-x, 0., -z], [x, 0., -z], [x, 0., z], [-x, 0., z]])
        .primitive(Primitive::bare([0, 1, 2, 3]))
        .selection(0)
}

fn file_space(point: Vec3) -> [f32; 3] {
    [point.x, point.y, -point.z]
}

fn primitive(face: &Face, mut corners: Vec<u16>, textures: &mut Textures) -> Primitive {
    let name = match face.surface {
        Surface::Flat(colour) => return Primitive::coloured(colour, corners),
        Surface::Decal(decal) => {
            textures.add(decal.name(), decal.has_team_colours(), || decal.paint())
        }
        Surface::Plated(material) => {
            let edge = |k: usize| face.corners[k].distance(face.corners[(k + 1) % 4]);
            let (width, height) = ((edge(0) + edge(2)) / 2., (edge(1) + edge(3)) / 2.);
            // Plates are wide, so a tall face takes one on its side. Links always cross a tread.
            if height > width || material == Material::Tread {
                corners.rotate_left(1);
            }
            let plate = match material {
                Material::Tread => Plate::fitting(material, height, width),
                _ => Plate::fitting(material, width.max(height), width.min(height)),
            };
            textures.add(plate.name(), material == Material::Team, || plate.paint())
        }
    };
    Primitive::textured(&name, corners)
}
