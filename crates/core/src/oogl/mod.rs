//! OOGL, the geometry formats of the Geomview viewer: MESH, OFF, QUAD, VECT, SKEL, BEZ, the
//! lists and instances that hold them, their appearances, and the geometry in gcl scripts.
//!
//! A [`Document`] is one file's tree. Handles and the files that it names are left unresolved,
//! and nothing in it is ever run.
//!
//! ```
//! use hexcavate_core::oogl::{Document, Geometry};
//!
//! let document = Document::parse(b"ZuMESH 3 2  0 1 0  2 3 2")?;
//! let Geometry::Mesh(mesh) = &document.root.geometry else { unreachable!() };
//! assert_eq!((mesh.vertices.len(), mesh.face_count()), (6, 3));
//! assert_eq!(mesh.vertices.position(4), [1.0, 1.0, 3.0]);
//! # Ok::<(), hexcavate_core::Error>(())
//! ```

mod appearance;
mod document;
mod object;
pub(crate) mod parse;
mod shapes;
mod vertices;

pub use appearance::{
    Appearance, Apply, Channels, Flag, Image, ImageData, Light, Lighting, Material, Setting,
    Shading, Texture,
};
pub use document::{Document, Expected, Link, Part, Reference};
pub use object::{
    Comment, DiscGrp, Geometry, Inst, Location, NTransform, Object, TList, Transform,
};
pub use shapes::{
    BBox, Bezier, FaceColour, Faces, Mapping, Mesh, Off, Patch, Polyline, Quad, Skel, Space,
    Sphere, Vect,
};
pub use vertices::{Coordinates, Far, Vertices};
