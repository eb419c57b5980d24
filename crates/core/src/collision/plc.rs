//! PLC: the properties of a Twilight Princess KCL's triangles.

use super::{Layout, Property};
use crate::read::Reader;
use crate::{Result, Warning};

pub(crate) const MAGIC: &[u8] = b"SPLC";
const RECORD_SIZE: u16 = 0x14;

/// A PLC file. Its records are in [`Layout::TwilightPrincess`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plc {
    /// By a prism's [`attribute`](super::Prism::attribute).
    pub records: Vec<Property>,
    /// What is odd about the file.
    pub warnings: Vec<Warning>,
}

impl Plc {
    /// Reads a whole file.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        read(&mut Reader::new(bytes))
    }
}

pub(crate) fn read(r: &mut Reader<'_>) -> Result<Plc> {
    let r = &mut r.big_endian_shift_jis();
    let count = r.record("header", |r| {
        r.magic(MAGIC)?;
        let (at, size) = (r.offset(), r.u16("record_size")?);
        if size != RECORD_SIZE {
            bail!(malformed, at, "record_size is {size}, not {RECORD_SIZE}");
        }
        r.count("record_count", Reader::u16)
    })?;
    let records = r.array_of("records", count, RECORD_SIZE.into(), |r| {
        Property::read(r, "records", 5, Layout::TwilightPrincess)
    })?;
    let mut warnings = Vec::new();
    if r.rest().iter().any(|byte| !matches!(byte, 0 | 0xff)) && r.rest().len() >= 32 {
        crate::error::warn(&mut warnings, r.offset(), || {
            format!("{} bytes follow the last record, and are not read", r.rest().len())
        });
    }
    r.claim_padding(r.extent());
    Ok(Plc { records, warnings })
}
