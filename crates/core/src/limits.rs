//! What a file may ask for. Past one of these, reading stops at once with
//! [`ErrorKind::Limit`](crate::ErrorKind::Limit).

use crate::{Error, Result};

/// Bytes in one file that is held whole, after decompression.
pub const FILE_BYTES: u64 = 1 << 30;
/// Bytes in one block of a disc image, which is decoded whole.
pub const BLOCK_BYTES: u64 = 1 << 28;
/// Containers inside containers.
pub const NESTING: usize = 8;
/// Entries in one container.
pub const ENTRIES: usize = 1_000_000;
/// Levels in a hierarchy.
pub const DEPTH: usize = 256;
/// Pixels in one image with its parts, or in one animation.
pub const PIXELS: u64 = 1 << 26;
/// Vertices in one model.
pub const VERTICES: u64 = 25_000_000;
/// Cells along one side of a map.
pub const MAP_SIDE: u64 = 8192;

/// Bounds the work on a file whose offsets may all lead to the same large array.
#[derive(Clone)]
pub(crate) struct Budget {
    remaining: u64,
}

impl Budget {
    const REREADS: u64 = 16;

    pub(crate) fn for_input(len: u64) -> Self {
        Self { remaining: len.saturating_mul(Self::REREADS).clamp(1 << 20, 2 * FILE_BYTES) }
    }

    #[inline]
    pub(crate) fn spend(&mut self, bytes: u64, offset: u64) -> Result<()> {
        self.remaining = self.remaining.checked_sub(bytes).ok_or_else(|| Self::spent(offset))?;
        Ok(())
    }

    #[cold]
    fn spent(offset: u64) -> Error {
        let times = Self::REREADS;
        let cause = format!("offsets lead to over {times} times the file's size, the limit");
        Error::limit(offset, cause)
    }
}

pub(crate) fn check_depth(depth: usize, offset: u64, what: &str) -> Result<()> {
    if depth >= DEPTH {
        bail!(limit, offset, "{what} nest deeper than the limit of {DEPTH}");
    }
    Ok(())
}

pub(crate) fn check_entries(count: u64, offset: u64) -> Result<()> {
    if count > ENTRIES as u64 {
        bail!(limit, offset, "{count} entries are over the limit of {ENTRIES} in one container");
    }
    Ok(())
}

pub(crate) fn check_vertices(count: u64, offset: u64) -> Result<()> {
    if count > VERTICES {
        bail!(limit, offset, "{count} vertices are over the limit of {VERTICES}");
    }
    Ok(())
}

pub(crate) fn check_block(size: u64, offset: u64) -> Result<()> {
    if size == 0 {
        bail!(malformed, offset, "the size of a block is 0");
    }
    if size > BLOCK_BYTES {
        bail!(limit, offset, "{size} bytes are over the limit of 256 MiB for one block");
    }
    Ok(())
}

/// Checks a declared size before it is allocated. `ratio` is the best that the codec can do.
pub(crate) fn check_unpacked(size: u64, stored: u64, ratio: u64, offset: u64) -> Result<usize> {
    if size > FILE_BYTES {
        bail!(limit, offset, "{size} bytes are over the limit of 1 GiB for one file");
    }
    if size > stored.saturating_mul(ratio) {
        let cause = format!("{size} bytes are over the limit of what {stored} stored bytes encode");
        return Err(Error::limit(offset, cause));
    }
    Ok(size as usize)
}

/// Returns the number of pixels.
pub(crate) fn check_image(width: u32, height: u32, offset: u64) -> Result<usize> {
    let pixels = u64::from(width) * u64::from(height);
    if pixels > PIXELS {
        bail!(limit, offset, "a {width}×{height} image is over the limit of {PIXELS} pixels");
    }
    Ok(pixels as usize)
}
