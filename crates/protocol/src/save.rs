//! Hands the page a saved file, a piece at a time.

use std::rc::Rc;

use hexcavate_core::{Error, ErrorKind, Result, Source, Span};
use hexcavate_engine::Explorer;

use crate::Memory;
use crate::messages::{Checksum, Made, Offer, Piece};

const PIECE: u64 = 8 << 20;

pub(super) async fn outermost(explorer: &Explorer, path: &str) -> Result<Option<Offer>> {
    let entry = explorer.find(path).await?;
    let way = explorer.tree.way_by_key(entry.source(), entry.key()).await?;
    Ok(match way.iter().find(|it| !it.is_folder()) {
        Some(file) => Offer::whole(file).await,
        None => None,
    })
}

pub(super) async fn make(
    memory: &Memory,
    offer: Offer,
    patch: Option<Rc<dyn Source>>,
) -> Result<Made> {
    let explorer = &memory.explorer;
    let top = explorer.tree.find_by_key(offer.source, &offer.key).await?;
    let saved = match patch {
        Some(patch) => explorer.patched(&top, &*patch).await?,
        None => explorer.save(&top, offer.form, &offer.name).await?,
    };
    memory.saved.replace(Some(saved.bytes.clone()));
    Ok(Made { size: saved.bytes.size(), before: saved.before, warnings: saved.warnings })
}

fn extended(Checksum { size, crc }: Checksum, bytes: &[u8]) -> Checksum {
    let mut hasher = crc32fast::Hasher::new_with_initial(crc);
    hasher.update(bytes);
    Checksum { size: size + bytes.len() as u64, crc: hasher.finalize() }
}

#[inline(never)]
pub(super) fn piece(memory: &Memory, after: Checksum) -> Result<Piece> {
    let gone =
        || Error::new(ErrorKind::Io, "something changed while it was being saved; save again");
    let saved = memory.saved.borrow().clone().ok_or_else(gone)?;
    let bytes = saved.read(Span::new(after.size, PIECE))?.into_owned();
    Ok(Piece { checksum: extended(after, &bytes), bytes })
}

#[inline(never)]
pub(super) fn checksum(file: &dyn Source) -> Result<Checksum> {
    file.blocks().try_fold(Checksum::default(), |so_far, block| Ok(extended(so_far, &block?)))
}
