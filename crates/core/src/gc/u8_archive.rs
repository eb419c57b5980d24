//! U8 archives: a header, and then the file table of a disc.

use super::fst;
use crate::read::Input;
use crate::{Member, Result, Span};

pub(crate) const MAGIC: &[u8] = &[0x55, 0xaa, 0x38, 0x2d];

pub(crate) fn read_directory(input: Input<'_>) -> Result<Vec<Member>> {
    let (table, size) = input.big_endian_shift_jis().header(Span::new(0, 32), |r| {
        r.magic(MAGIC)?;
        let table = (r.pointer("table_offset")?, r.u32("table_size")?);
        r.pointer("data_offset")?;
        r.unused(16).map(|()| table)
    })?;
    table.check(Span::between(16, input.source.size()))?;
    let (table, mut members) = (Span::new(table.target, size.into()), Vec::new());
    input.trace.group("file_table", || fst::read(input, table, Some(1), &mut members, None))?;
    Ok(members)
}
