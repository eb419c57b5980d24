//! Rebuilds archives and discs, compresses files, and makes and applies patches.
//!
//! An archive is rebuilt from its original and a list of what it should hold. Whatever is not
//! changed keeps its bytes, order, id, flags and compression. The original is only read.
//!
//! ```
//! use std::rc::Rc;
//!
//! use hexcavate_core::write::{self, Body, Item};
//! use hexcavate_core::{Asset, Format};
//!
//! # let file = hexcavate_samples::gc::rarc("root", &[("a.txt".into(), b"old".into())]);
//! let old = Asset::new("mod.arc", Rc::new(file))?;
//! let mut items = Item::all_of(&old.archive()?);
//! items[0].body = Body::New(Rc::new(b"new".to_vec()));
//! let original = Some((old.format(), old.source().clone()));
//! let written = write::archive(Format::Rarc, original, "", &items)?;
//!
//! let new = Asset::new("mod.arc", written.bytes)?;
//! assert_eq!(*new.member("a.txt")?.source().read_all()?, *b"new");
//! # Ok::<(), hexcavate_core::Error>(())
//! ```

pub mod bps;
pub(crate) mod matcher;
mod patchwork;
mod plan;

use std::rc::Rc;

pub(crate) use patchwork::Patchwork;
pub(crate) use plan::{Plan, encode_name};

#[cfg(feature = "gc")]
use crate::gc;
use crate::{Archive, Error, ErrorKind, Format, Result, Source};

/// A file or folder that an archive is to hold.
#[derive(Clone)]
#[expect(clippy::exhaustive_structs, reason = "callers make these")]
pub struct Item {
    /// If this differs from the name of its `original`, it is renamed.
    pub name: String,
    /// The index among the items of the folder that holds it, which must come before it.
    pub parent: Option<usize>,
    /// The index among the original's [`members`](Archive::members) of the one that it stands for.
    pub original: Option<usize>,
    /// What it holds.
    pub body: Body,
}

/// What an [`Item`] holds.
#[derive(Clone)]
#[expect(clippy::exhaustive_enums, reason = "there is nothing else that a member can be")]
pub enum Body {
    /// Other items.
    Folder,
    /// The original member's stored bytes, untouched.
    Kept,
    /// What [`Archive::contents`] is to give back. So any Yaz0 is already applied, and an HPI's
    /// chunks are not.
    New(Rc<dyn Source>),
}

impl Item {
    /// The list that changes nothing, with each member at its own index.
    pub fn all_of(archive: &Archive) -> Vec<Self> {
        let items = archive.members.iter().enumerate().map(|(index, member)| Self {
            name: member.name.clone(),
            parent: member.parent,
            original: Some(index),
            body: if member.is_folder() { Body::Folder } else { Body::Kept },
        });
        items.collect()
    }
}

/// An archive or a disc that is ready to be saved.
#[non_exhaustive]
pub struct Written {
    /// They are fetched from the original and the items as they are read, so a disc is best saved
    /// by its [`blocks`](trait.Source.html#method.blocks).
    pub bytes: Rc<dyn Source>,
    /// What was left out, and what a game may not expect.
    pub warnings: Vec<String>,
}

impl Written {
    pub(crate) fn new(bytes: Rc<dyn Source>) -> Self {
        Self { bytes, warnings: Vec::new() }
    }
}

/// Makes a [`Rarc`](Format::Rarc), [`U8`](Format::U8), [`Hpi`](Format::Hpi) or
/// [`Gcm`](Format::Gcm) that holds `items`.
///
/// `original` is a file's format and its bytes, with any outer Yaz0 or Yay0 undone. For a `Gcm` it
/// may be a disc in any encoding. Its members that no item stands for are removed. Without one, or
/// with one of another kind, the archive is made afresh, and `root_name` names a RARC's root.
///
/// Items come in the order of the original's members, with new ones last in their folder. A
/// disc's are beneath `sys/` and `files/`.
///
/// Fails if a name cannot be encoded, is too long or differs only in case from another in its
/// folder; if the items do not fit; and for a Wii disc or a changed archive of TA: Kingdoms.
pub fn archive(
    format: Format,
    original: Option<(Format, Rc<dyn Source>)>,
    root_name: &str,
    items: &[Item],
) -> Result<Written> {
    let write: fn(&Plan<'_>) -> Result<Written> = match format {
        #[cfg(feature = "gc")]
        Format::Rarc => gc::write::rarc::build,
        #[cfg(feature = "gc")]
        Format::U8 => gc::write::u8_archive::build,
        #[cfg(feature = "gc")]
        Format::Gcm => gc::write::disc::build,
        #[cfg(feature = "ta")]
        Format::Hpi => crate::ta::hpi::write::build,
        _ => return Err(refusal(format!("the format \"{}\" cannot be written", format.title()))),
    };
    write(&Plan::new(format, original, root_name, items)?)
}

/// Compresses as Nintendo's own tool does. No padding follows the stream.
///
/// ```
/// use hexcavate_core::{Compression, write};
///
/// let stream = write::compress(Compression::Yaz0, b"ababab")?;
/// assert_eq!(stream, b"Yaz0\0\0\0\x06\0\0\0\0\0\0\0\0\xc0ab\x20\x01");
/// # Ok::<(), hexcavate_core::Error>(())
/// ```
#[cfg(feature = "gc")]
pub fn compress(compression: gc::Compression, decoded: &[u8]) -> Result<Vec<u8>> {
    if decoded.len() as u64 > crate::limits::FILE_BYTES {
        let size = decoded.len();
        return Err(too_large(format!("{size} bytes are over the limit of 1 GiB for one file")));
    }
    Ok(match compression {
        gc::Compression::Yaz0 => gc::write::lz::yaz0(decoded),
        gc::Compression::Yay0 => gc::write::lz::yay0(decoded),
    })
}

pub(crate) fn refusal(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Unsupported, cause)
}

pub(crate) fn too_large(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Limit, cause)
}

/// An offset or a size as an archive stores it.
pub(crate) fn in_32_bits(bytes: u64) -> Result<u32> {
    let cause = || format!("the archive would have at least {bytes} bytes, and cannot reach 4 GiB");
    u32::try_from(bytes).map_err(|_| too_large(cause()))
}

/// As in `"a" and 2 more`.
pub(crate) fn first_and_more(names: &[String]) -> Option<String> {
    Some(match names {
        [] => return None,
        [only] => format!("\"{only}\""),
        [first, rest @ ..] => format!("\"{first}\" and {} more", rest.len()),
    })
}
