//! J3D models, material sets, textures and animations, laid out as Nintendo's converter does.

mod animation;
mod blend_shapes;
mod commands;
mod geometry;
mod material;
mod material_block;
mod model;
pub(crate) mod out;
mod small;
mod texture;

pub use animation::{Keys, Timing};
pub use blend_shapes::{Cluster, bls};
pub use material::{Combiner, Indirect, Material, Stage, TexMatrix, alpha, colour};
pub use model::{Joint, Model, Primitive, Shape, Style, Vertex, bmt};
pub use small::{small_files, small_model};
pub use texture::{Texels, Texture};
