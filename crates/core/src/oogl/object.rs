//! The tree: objects, and the lists and instances that arrange them.

use super::{Appearance, BBox, Bezier, Link, Mesh, Off, Quad, Skel, Sphere, Vect};
use crate::Span;

/// Geometry with its name and appearance. Objects nest at most [`DEPTH`](crate::limits::DEPTH)
/// deep.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// Its bytes, with its braces and the white space after it.
    pub span: Span,
    /// The handle that `define` binds to it. It is drawn where it stands as well.
    pub name: Option<String>,
    /// The name under which a script shows it.
    pub label: Option<String>,
    /// How it, and all below it, should look.
    pub appearance: Option<Box<Appearance>>,
    /// What it is.
    pub geometry: Geometry,
}

impl Object {
    pub(super) fn new(span: Span, geometry: Geometry) -> Self {
        Self { span, geometry, ..Self::default() }
    }
}

/// What an [`Object`] is.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Geometry {
    /// `{ }`.
    #[default]
    Empty,
    /// A grid of quadrilaterals.
    Mesh(Box<Mesh>),
    /// Polygons that share vertices.
    Off(Box<Off>),
    /// Separate quadrilaterals.
    Quad(Box<Quad>),
    /// Separate polylines.
    Vect(Box<Vect>),
    /// Polylines that share vertices.
    Skel(Box<Skel>),
    /// Bézier patches.
    Bezier(Bezier),
    /// A sphere.
    Sphere(Sphere),
    /// A wire box.
    BBox(Box<BBox>),
    /// Several objects.
    List(Vec<Object>),
    /// Placed copies of an object: INST or GROUP.
    Inst(Box<Inst>),
    /// Matrices, which draw nothing by themselves.
    TList(TList),
    /// Data for other programs.
    Comment(Box<Comment>),
    /// A discrete group.
    DiscGrp(Box<DiscGrp>),
    /// An object that is written elsewhere.
    Link(Link),
}

impl Geometry {
    /// The keyword of its kind, without prefixes: `MESH`, `OFF`, `LIST`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::Mesh(_) => "MESH",
            Self::Off(_) => "OFF",
            Self::Quad(_) => "QUAD",
            Self::Vect(_) => "VECT",
            Self::Skel(_) => "SKEL",
            Self::Bezier(_) => "BEZ",
            Self::Sphere(_) => "SPHERE",
            Self::BBox(_) => "BBOX",
            Self::List(_) => "LIST",
            Self::Inst(_) => "INST",
            Self::TList(_) => "TLIST",
            Self::Comment(_) => "COMMENT",
            Self::DiscGrp(_) => "DISCGRP",
            Self::Link(Link::Handle(_)) => "handle",
            Self::Link(Link::File(_)) => "file",
        }
    }
}

/// A 4×4 matrix, or the place to find one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Transform {
    /// Its bytes.
    pub span: Span,
    /// The handle that `define` binds to it.
    pub name: Option<String>,
    /// Where the matrix is, if not here.
    pub link: Option<Link>,
    /// The numbers in file order, which is column-major for `M * p`. It may be projective. With a
    /// link it is the identity.
    pub matrix: [f32; 16],
}

impl Default for Transform {
    fn default() -> Self {
        let matrix = std::array::from_fn(|index| if index % 5 == 0 { 1.0 } else { 0.0 });
        Self { span: Span::default(), name: None, link: None, matrix }
    }
}

/// An N-dimensional matrix for row vectors whose divisor comes first.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct NTransform {
    /// The handle that `define` binds to it.
    pub name: Option<String>,
    /// Where the matrix is, if not here.
    pub link: Option<Link>,
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub columns: usize,
    /// Row by row; the first is the translation.
    pub values: Vec<f32>,
}

/// A frame of reference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Location {
    /// The parent's.
    #[default]
    Local,
    /// The world's.
    Global,
    /// The camera's.
    Camera,
    /// The window's, from −1 to 1.
    Ndc,
    /// The window's, in pixels from its lower left.
    Screen,
}

/// Placed copies of an object.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Inst {
    /// What is placed.
    pub child: Option<Object>,
    /// The matrix of a single copy.
    pub transform: Option<Transform>,
    /// A TLIST, or a LIST of them, with a matrix for each copy. It overrides `transform`.
    pub transforms: Option<Object>,
    /// Likewise, a texture matrix for each copy.
    pub texture_transforms: Option<Object>,
    /// An N-dimensional matrix.
    pub ntransform: Option<NTransform>,
    /// The frame in which the child is placed.
    pub location: Location,
    /// The point, in some frame, to which the child's origin moves.
    pub origin: Option<(Location, [f32; 3])>,
}

/// A list of matrices.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TList {
    /// The matrices.
    pub transforms: Vec<Transform>,
    /// Another list. The result is then every product: one of those first, then one of these.
    pub nested: Option<Box<Object>>,
}

/// Data for other programs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Comment {
    /// Its name.
    pub name: String,
    /// Its type, such as `HREF`.
    pub kind: String,
    /// Where its bytes are.
    pub body: Span,
}

/// A discrete group of motions, which is not multiplied out.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct DiscGrp {
    /// Its name.
    pub name: Option<String>,
    /// The number of generators that it declares.
    pub generators: u32,
    /// The object that tiles space.
    pub geometry: Option<Object>,
    /// The object that stands for the camera.
    pub camera_geometry: Option<Object>,
}
