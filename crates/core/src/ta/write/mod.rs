//! Makes 3DO files, and puts pictures into GAF and PCX files and names into models and scripts.
//!
//! ```
//! use hexcavate_core::ta::{Palette, Pcx, write};
//! use hexcavate_core::Picture;
//!
//! let greys = Palette::new(std::array::from_fn(|index| [index as u8; 3]));
//! let picture = Picture::new(2, 1, &[0, 0, 0, 255, 200, 200, 200, 255])?;
//! let pcx = write::new_pcx(&picture, &greys)?;
//! assert_eq!(Pcx::parse(&pcx.bytes)?.image.to_rgba(&greys), picture.rgba());
//! # Ok::<(), hexcavate_core::Error>(())
//! ```

mod colours;
mod gaf;
mod gaf_pixels;
mod model;
mod names;
mod pcx;

pub use gaf::{Usage, new_gaf, replace_frame};
pub use model::{NewFace, NewPiece, new_3do};
pub use names::{rename_in_model, rename_in_script};
pub use pcx::{new_pcx, replace_pcx};

/// The limit on the width and height of a picture that is written.
pub const LONGEST_SIDE: u32 = 4096;
