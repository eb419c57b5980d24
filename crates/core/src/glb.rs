//! GLB, the container of binary glTF: a chunk of JSON, and one of the bytes that that describes.

use crate::read::Reader;
use crate::{Result, Span, limits};

/// Where the two parts of a GLB file are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Glb {
    /// The glTF document.
    pub json: Span,
    /// Its first buffer. It is empty if there is none.
    pub buffer: Span,
}

impl Glb {
    /// Reads a whole file.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        read(&mut Reader::new(bytes))
    }
}

pub(crate) fn read(r: &mut Reader<'_>) -> Result<Glb> {
    if r.rest().trim_ascii_start().starts_with(b"{") {
        bail!(unsupported, 0, "this is glTF as text; export it as binary, with the suffix .glb");
    }
    let size = r.record("header", |r| {
        r.magic(b"glTF")?;
        match r.u32("version")? {
            2 => r.u32("size"),
            version => bail!(unsupported, 4, "this is glTF {version}, and only 2 can be read"),
        }
    })?;
    let (mut glb, mut count) = (Glb::default(), 0);
    while count == 0 || r.offset() < size.into() {
        count += 1;
        limits::check_entries(count, r.offset())?;
        r.record("chunk", |r| {
            let (len, kind) = (r.u32("size")?, r.padded_str("type", 4)?);
            let span = Span::new(r.offset(), len.into());
            match &*kind {
                "JSON" if count == 1 => glb.json = span,
                _ if count == 1 => bail!(malformed, 16, "the first chunk is not JSON"),
                "BIN" if count == 2 => glb.buffer = span,
                _ => {}
            }
            r.bytes("data", len as usize).map(drop)
        })?;
    }
    Ok(glb)
}
