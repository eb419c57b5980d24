//! J3D, Nintendo's model system for the GameCube and Wii: BMD and BDL models, BMT material sets,
//! their animations, and BLS blend shapes.
//! Space is right-handed with Y up, and in an angle 32768 is half a turn.

pub(crate) mod animation;
mod blend_shapes;
mod blocks;
pub(crate) mod clusters;
mod display_list;
mod hierarchy;
mod joint_header;
mod joints;
mod material_commands;
mod material_parts;
mod materials;
pub(crate) mod model;
mod shapes;
mod skin;
mod suspects;
mod textures;
mod track;
mod track_tables;
mod vertices;
pub mod write;

pub use animation::{
    Animation, AnimationKind, ColourTarget, ColourTracks, JointTracks, TexMatrixTracks,
    TextureTrack,
};
pub use blend_shapes::{BlendShape, BlendShapes, Cluster};
pub use display_list::Primitive;
pub use joint_header::JointAnimationHeader;
pub use joints::{Joint, Transform};
pub use materials::Material;
pub use model::{MaterialSet, Model};
pub use shapes::Shape;
pub use skin::{DrawMatrix, Envelope};
pub use track::Track;
