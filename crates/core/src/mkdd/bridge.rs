//! LBD: how a hanging bridge sways. What each number does is not known.

use crate::Result;
use crate::read::Reader;

pub(crate) fn read(r: &mut Reader<'_>) -> Result<()> {
    let r = &mut r.big_endian_shift_jis();
    r.rows("settings", 9, 4, "f32 value")?;
    r.rows("switches", 4, 1, "u8 value")?;
    r.rows("more_settings", 5, 4, "f32 value")
}
