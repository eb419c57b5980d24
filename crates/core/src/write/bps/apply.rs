//! Applies a patch, once it and its base have been checked.

use std::rc::Rc;

use super::actions::{Decoder, Header};
use super::patched::Patched;
use super::{check_growth, read_through};
use crate::write::refusal;
use crate::{Result, Source};

/// The file that `patch` makes of `base`. Its bytes are fetched from those two as they are read.
///
/// Both files are read through once, for their checksums. `progress` is told how many bytes that
/// has come to, out of the two sizes in the patch's [`Header`].
///
/// Fails with [`Unsupported`](crate::ErrorKind::Unsupported) if `patch` is no patch or `base` is not
/// the file that it was made from, and with [`Malformed`](crate::ErrorKind::Malformed) if it is
/// damaged.
pub fn apply(
    base: Rc<dyn Source>,
    patch: Vec<u8>,
    progress: &mut dyn FnMut(u64),
) -> Result<Rc<dyn Source>> {
    let patch = Rc::new(patch);
    let mut actions = Decoder::new(&patch)?;
    let Header { base_size, base_crc, target_size, target_crc } = actions.header;
    let mut checksum = |source: &dyn Source, before: u64| {
        read_through(source, &mut |offset, chunk| {
            progress(before + offset + chunk.len() as u64);
            Ok(())
        })
    };

    let size = base.size();
    let crc = [base_size, target_size].contains(&size).then(|| checksum(&*base, 0)).transpose()?;
    if (size, crc) != (base_size, Some(base_crc)) {
        let other = "the patch is for another file, or another version or dump of this one";
        return Err(refusal(match crc {
            Some(crc) if (size, crc) == (target_size, target_crc) => {
                "the patch has already been applied to this file".to_owned()
            }
            Some(crc) if size == base_size => {
                format!("{other}: it expects the CRC-32 {base_crc:08x}, and this has {crc:08x}")
            }
            _ => format!("{other}: it expects {base_size} bytes, and this has {size}"),
        }));
    }
    check_growth(base_size, target_size)?;

    let mut target = Patched::new(base, patch.clone(), target_size);
    while let Some((origin, len)) = actions.next()? {
        target.push(origin, len)?;
    }
    let crc = checksum(&target, base_size)?;
    if crc != target_crc {
        let at = patch.len() as u64 - 8;
        bail!(
            malformed,
            at,
            "the patch makes a file with the CRC-32 {crc:08x}, not {target_crc:08x}"
        );
    }
    Ok(Rc::new(target.without_budget()))
}
