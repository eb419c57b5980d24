//! GX, the graphics hardware of the GameCube and Wii: the state that draws a material, and the
//! texture formats.

pub(crate) mod commands;
mod explain;
mod material;
pub(crate) mod names;
mod texel_format;
pub(crate) mod texels;
pub(crate) mod texture;
mod typed;
pub mod write;

pub use material::{
    AlphaTest, Blend, Channel, Combiner, Depth, Fog, Indirect, IndirectMatrix, IndirectStage,
    Material, NONE, Program, Stage, TexGen, TexMatrix,
};
pub use texel_format::TexelFormat;
pub use texture::Texture;
pub use typed::{
    Attenuation, BlendMode, Diffuse, Factor, FogCurve, Formula, Input, Operand, Operation, Raster,
};
