//! Internal to Hexcavate: what there is to draw, as plain data.
//!
//! Scene space is right-handed and Y-up, and a model's front faces +Z.

mod animator;
mod bulk;
mod clip;
pub mod keys;
mod level;
mod lighting;
pub mod limits;
mod marker;
mod material;
mod model;
pub mod movie;
mod options;
pub mod plot;
mod png;
mod pose;
mod range;
mod ray;
mod scene;
mod texture;

pub use animator::{Activity, Animator, Driver, FrameInput, Recording, Remark, Trim, Unpack};
pub use clip::{Clip, Looping, Morph};
pub use hexcavate_core::{Error, Result};
pub use level::{Bloom, DrawList, Effects, Level, Origin};
pub use lighting::{Fog, Light, Lighting};
pub use marker::{Marker, MarkerKind};
pub use material::{Material, Shading};
pub use model::{
    Binding, Face, Layer, Mesh, Model, Mount, Node, QuadWarp, Shape, StoredVertex, Topology,
};
pub use options::{Choice, Control, ControlKind, Key, Options, Takes};
pub use pose::{Inherit, Pose, Transform};
pub use range::ByteRange;
pub use ray::Ray;
pub use scene::{Bounds, Instance, Placed, Scene, Subject};
pub use texture::{Filter, Frame, Sampler, TICKS_PER_SECOND, Texture, Wrap};

pub use self::png::{png, smooth_png};
