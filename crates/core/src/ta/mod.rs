//! Total Annihilation: 3DO models, GAF sprites and textures, palettes and PCX pictures.
//!
//! Its HPI archives open through [`Archive`](crate::Archive).

pub(crate) mod gaf;
mod gaf_pixels;
pub(crate) mod hpi;
pub(crate) mod palette;
pub(crate) mod pcx;
pub(crate) mod threedo;

pub use gaf::{Frame, Gaf, Sequence, Slot};
pub use palette::Palette;
pub use pcx::Pcx;
pub use threedo::{Model, Piece, Primitive, TextureName};
