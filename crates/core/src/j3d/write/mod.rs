//! Changes a J3D file's geometry, materials, textures and names, and keeps what it repeats true.
//! Also makes BCK animations.
//!
//! ```
//! use hexcavate_core::Picture;
//! use hexcavate_core::gx::write::Settings;
//! use hexcavate_core::j3d::{Model, write};
//!
//! # let bytes = hexcavate_samples::j3d::small_model().to_bytes();
//! let white = Picture::new(16, 16, &[255; 4 * 16 * 16])?;
//! let changed = write::replace_texture(&bytes, 0, &white, Settings::default())?;
//! assert_eq!(Model::parse(&changed.bytes)?.textures[0].width, 16);
//! # Ok::<(), hexcavate_core::Error>(())
//! ```

mod animation;
mod blocks;
mod commands;
mod geometry;
mod lists;
mod material;
mod names;
mod stored;

pub use animation::new_bck;
pub use geometry::{MOST_WEIGHTS, Mesh, replace_geometry};
pub use material::{PlainMaterial, add_materials};

use super::MaterialSet;
use crate::gx::write::{Settings, replace};
use crate::span::write::refusal;
use crate::{Picture, Result, Rewrite, Span};

/// A BMD, BDL or BMT with `picture` in place of the texture of this index, and of those that
/// differ from it only in their samplers. The others keep their bytes, every index stays, and a
/// BDL is [mended](mend). If it holds that picture already, no byte changes.
///
/// A side that repeats or mirrors must be a power of two, as both must with mipmaps.
pub fn replace_texture(
    file: &[u8],
    index: usize,
    picture: &Picture,
    settings: Settings,
) -> Result<Rewrite> {
    let textures = MaterialSet::parse(file)?.textures;
    let (Some(texture), Some(block)) = (textures.get(index), blocks::find(file, b"TEX1")) else {
        return Err(refusal(format!("there is no texture {index}")));
    };
    if texture.is_placeholder {
        let name = &texture.name;
        return Err(refusal(format!(
            "{name} has no picture here, since the game supplies it; import into {name}.bti"
        )));
    }
    let replaced = replace(block.room(file.to_vec()), &textures, index, picture, settings)?;
    let Rewrite { bytes, warnings } = mend(file, replaced.bytes);
    Ok(Rewrite { bytes, warnings: [replaced.warnings, warnings].concat() })
}

/// Given a file before and after an edit, carries the edit over to whatever repeats it: a name's
/// hash, and in a BDL the commands and names of MDL3, from which games draw. Only what the edit
/// changes is rewritten.
///
/// It never fails. What cannot be carried over is left as it is, with a warning.
pub fn mend(before: &[u8], edited: Vec<u8>) -> Rewrite {
    let mut file = Rewrite { bytes: edited, warnings: Vec::new() };
    if before != file.bytes {
        names::mend(before, &mut file);
        lists::mend(before, &mut file);
    }
    file
}

/// A model or an animation with `name`, of any length, in place of the one that starts at `span`.
/// `None` if no name of a joint, material, shape or texture does.
pub fn rename(file: &[u8], span: Span, name: &str) -> Option<Result<Vec<u8>>> {
    let renamed = names::rename(file, span.start.try_into().ok()?, name)?;
    Some(renamed.map(|bytes| mend(file, bytes).bytes))
}

/// A BDL with every material's commands in MDL3 made afresh from MAT3 and TEX1, in the order that
/// Nintendo's converter gives them. It is for a file whose MDL3 is wrong already.
pub fn regenerate_commands(file: &[u8]) -> Result<Rewrite> {
    lists::update(None, file)
}
