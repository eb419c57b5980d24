//! Internal to Hexcavate: the format-neutral scene, its importers, and the viewer's state.
//!
//! Scene space is right-handed and Y-up, and a model's front faces +Z.

mod bulk;
mod control;
mod error;
mod material;
mod model;
mod range;
mod scene;
pub mod ta;
pub mod viewer;

pub use control::{Choice, Control, ControlKind, Options};
pub use error::{Error, Result};
pub use material::{Frame, Material, Sampler, Shading, TICKS_PER_SECOND, Texture, Wrap};
pub use model::{Binding, Face, Layer, Mesh, Model, Node, QuadWarp, StoredVertex, Topology};
pub use range::ByteRange;
pub use scene::{Bounds, Instance, MAX_VERTICES, Placed, Scene};
