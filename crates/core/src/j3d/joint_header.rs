//! The start of a joint animation, which tells what it fits at a small part of the cost of its tracks.

use super::blocks::File;
use crate::Result;
use crate::read::Reader;

/// What a BCK or BCA says of itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct JointAnimationHeader {
    /// How many joints it drives.
    pub joints: u16,
    /// In frames.
    pub duration: u16,
}

impl JointAnimationHeader {
    /// Reads a file, or just its first kilobyte.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let mut file = File::open(&Reader::new(bytes), b"J3D1")?;
        let tag = if &file.kind == b"bca1" { "ANF1" } else { "ANK1" };
        file.required(tag, |_, r, _| {
            r.unused(2)?;
            let duration = r.i16("duration")?.max(0).cast_unsigned();
            Ok(Self { joints: r.u16("count")?, duration })
        })
    }
}
