//! CD images: ISO 9660 with Joliet, in plain or raw sectors, and the cue sheets that go with them.
//!
//! [`Format::open_archive`](crate::Format::open_archive) opens an image. A cue sheet only names
//! one: see [`Cue`].

pub(crate) mod cue;
mod directory;
pub(crate) mod sectors;
mod volume;

use std::rc::Rc;

pub use cue::Cue;

use crate::archive::claim_contents;
use crate::error::warn;
use crate::read::Input;
use crate::{Archive, Layer, Result, Source};
use directory::Tree;

/// The bytes of data in a sector.
const SECTOR: u64 = 2048;
/// Looking at the padding after each of more files than this would read much of the disc.
const MOST_PADDED: usize = 2000;

pub(crate) fn open(image: Rc<dyn Source>) -> Result<Archive> {
    let data = sectors::cooked(image);
    let Tree { members, faults } = read_files(Input::untraced(&*data))?;
    let mut archive = Archive::plain(data, members);
    for fault in faults {
        let message = || format!("some files are left out: {}", fault.cause());
        warn(&mut archive.warnings, fault.offset().unwrap_or(0), message);
    }
    Ok(archive)
}

pub(crate) fn layers(image: Rc<dyn Source>) -> Vec<Layer> {
    let decoded = Layer::decoded(sectors::cooked(image.clone()), |input| {
        let Tree { members, faults } = read_files(input)?;
        claim_contents(input, &members)?;
        if members.len() <= MOST_PADDED {
            input.claim_padding()?;
        }
        faults.into_iter().next().map_or(Ok(()), Err)
    });
    [decoded].into_iter().chain(sectors::stored_layer(image)).collect()
}

/// Joliet's tree, which has the long names, or else the primary one.
fn read_files(input: Input<'_>) -> Result<Tree> {
    let (primary, joliet) = volume::read_descriptors(input)?;
    let read_primary = || input.trace.group("directories", || directory::read_tree(input, primary));
    let Some(joliet) = joliet else { return read_primary() };
    // Only a dissection needs both.
    let short = input.trace.is_on().then(read_primary);
    input.trace.group("joliet_directories", || directory::read_tree(input, joliet)).or_else(
        |fault| {
            let mut tree = short.unwrap_or_else(read_primary)?;
            tree.faults.push(fault);
            Ok(tree)
        },
    )
}
