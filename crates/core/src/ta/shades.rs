//! ALP, LHT and SHD: rows of 256 palette indices, for mixing, lighting and shading.

use crate::Result;
use crate::read::Reader;

pub(crate) fn read(r: &mut Reader<'_>) -> Result<()> {
    let rows = r.extent().len.div_ceil(256).next_multiple_of(32);
    r.list("rows", rows, 256, |r| r.rows("colours", 256, 1, "u8 index"))
}
