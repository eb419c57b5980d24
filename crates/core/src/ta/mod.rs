//! Total Annihilation: models, scripts, definitions, sprites, textures, palettes and pictures.
//!
//! Its HPI archives open through [`Archive`](crate::Archive).

pub mod bos;
pub(crate) mod cob;
mod corners;
pub(crate) mod fnt;
pub(crate) mod gaf;
mod gaf_pixels;
pub(crate) mod gui;
pub(crate) mod hpi;
pub(crate) mod map;
mod model;
pub(crate) mod palette;
pub(crate) mod pcx;
pub(crate) mod shades;
pub(crate) mod tdf;
mod texture_names;
pub(crate) mod threedo;
pub mod write;

pub use cob::{Instruction, Line, Op, Routine, Script};
pub use corners::Corners;
pub use fnt::{Font, Glyph};
pub use gaf::{Frame, Gaf, Sequence, Slot};
pub use gui::{Control, Gui};
pub use map::{Cutting, Ground, Map, Placement};
pub use model::{Model, Piece, Primitive, TextureName};
pub use pcx::Pcx;
pub use tdf::{Section, Setting, Tdf};

pub use crate::Palette;
