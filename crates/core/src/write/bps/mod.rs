//! BPS patches, which turn one file into another and hold only what the first lacks.
//!
//! ```
//! use std::rc::Rc;
//!
//! use hexcavate_core::write::bps;
//!
//! let (base, target) = (b"the quick brown fox".to_vec(), b"the quick red fox".to_vec());
//! let patch = bps::create(&base, &target, &mut |_| ())?;
//! assert_eq!(bps::apply(Rc::new(base), patch, &mut |_| ())?.read_all()?, target);
//! # Ok::<(), hexcavate_core::Error>(())
//! ```

mod actions;
mod apply;
mod create;
mod index;
mod patched;

pub use actions::Header;
pub use apply::apply;
pub use create::create;

use super::too_large;
use crate::{Result, Source, Span};

/// How much larger than its base a target may be. A few bytes of patch can ask for any length.
const MOST_GROWTH: u64 = 2 << 30;
/// Bytes read at a time.
const CHUNK: usize = 1 << 20;

fn check_growth(base: u64, target: u64) -> Result<()> {
    if target.saturating_sub(base) > MOST_GROWTH {
        let cause = format!("a patch may add up to 2 GiB, not make {target} bytes of {base}");
        return Err(too_large(cause));
    }
    Ok(())
}

/// Gives `visit` all of `source` with each chunk's offset, and returns its CRC-32.
fn read_through(
    source: &dyn Source,
    visit: &mut dyn FnMut(u64, &[u8]) -> Result<()>,
) -> Result<u32> {
    let mut crc = crc32fast::Hasher::new();
    for offset in (0..source.size()).step_by(CHUNK) {
        let chunk = source.read(Span::new(offset, CHUNK as u64))?;
        crc.update(&chunk);
        visit(offset, &chunk)?;
    }
    Ok(crc.finalize())
}
