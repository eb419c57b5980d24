//! Internal to Hexcavate: the format-neutral scene, its importers, and the viewer's state.
//!
//! Scene space is right-handed and Y-up, and a model's front faces +Z.

mod bulk;
mod clip;
mod control;
mod error;
pub mod glb;
pub mod gx;
pub mod j3d;
mod lighting;
mod material;
mod model;
pub mod oogl;
pub mod plot;
mod pose;
mod range;
mod scene;
pub mod ta;
mod texture;
pub mod tp;
pub mod viewer;
mod world;

pub use clip::{Channel, Clip, ColorTarget, Looping};
pub use control::{Choice, Control, ControlKind, Options};
pub use error::{Error, Result};
pub use lighting::{Fog, Light, Lighting};
pub use material::{Material, Shading};
pub use model::{Binding, Face, Layer, Mesh, Model, Node, QuadWarp, Shape, StoredVertex, Topology};
pub use pose::{Inherit, Transform};
pub use range::ByteRange;
pub use scene::{Bounds, Instance, Placed, Scene};
use scene::{MAX_MODEL_VERTICES, MAX_VERTICES};
pub use texture::{Filter, Frame, Sampler, TICKS_PER_SECOND, Texture, Wrap, png};
pub use world::{Bloom, Cue, DrawList, Effects, Marker, Origin, World};
