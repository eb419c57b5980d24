//! SQSH: one compressed chunk, with its header.

use super::{lanes, lz77};
use crate::read::{Input, Reader};
use crate::{Error, Result, Source, Span, limits, zlib};

pub(super) const MAGIC: &[u8] = b"SQSH";
const HEADER_SIZE: u64 = 19;
pub(super) const STORED: u8 = 0;
pub(super) const LZ77: u8 = 1;

pub(super) fn method_name(method: u8) -> &'static str {
    ["stored", "LZ77", "zlib"].get(usize::from(method)).copied().unwrap_or("unknown")
}

pub(super) struct Chunk {
    pub(super) at: u64,
    method: u8,
    is_scrambled: bool,
    checksum: u32,
    pub(super) payload: Span,
    /// Already checked against what the payload can encode.
    pub(super) unpacked: usize,
}

impl Chunk {
    /// Reads the header, and claims the payload without reading it.
    pub(super) fn read(input: Input<'_>, at: u64) -> Result<Self> {
        input.trace.group("chunk", || {
            let chunk = input.window(Span::new(at, HEADER_SIZE), Self::read_header)?;
            input.claim("payload", chunk.payload).map(|()| chunk)
        })
    }

    fn read_header(r: &mut Reader<'_>) -> Result<Self> {
        let at = r.offset();
        r.magic(MAGIC)?;
        r.u8("version")?;
        let method = r.u8("method")?;
        r.means(|| method_name(method));
        let Some(&ratio) = [1, lz77::BEST_RATIO, zlib::BEST_RATIO].get(usize::from(method)) else {
            bail!(unsupported, at + 5, "method is {method}, not 1 or 2");
        };
        let is_scrambled = r.u8("scrambled")? != 0;
        let packed = r.u32("packed_length")?.into();
        let unpacked = r.u32("unpacked_length")?.into();
        let checksum = r.u32("checksum")?;
        r.means(|| "the sum of the payload's bytes");
        let unpacked = limits::check_unpacked(unpacked, packed, ratio, at + 11)?;
        let payload = Span::new(r.offset(), packed);
        Ok(Self { at, method, is_scrambled, checksum, payload, unpacked })
    }

    /// `output` has the chunk's unpacked length.
    pub(super) fn unpack(&self, source: &dyn Source, output: &mut [u8]) -> Result<()> {
        let mut payload = source.read(self.payload)?;
        let sum = lanes::sum(&payload);
        if sum != self.checksum {
            let cause = format!("checksum is {}, but the payload sums to {sum}", self.checksum);
            return Err(Error::malformed(self.at + 15, cause));
        }
        if self.is_scrambled {
            lanes::map_by_place(payload.to_mut(), 0, |bytes, places| (bytes - places) ^ places);
        }
        match self.method {
            STORED => {
                output.copy_from_slice(&payload[..output.len()]);
                Ok(())
            }
            LZ77 => lz77::decompress(&payload, output),
            _ => zlib::inflate(&payload, output),
        }
        .map_err(|cause| Error::malformed(self.payload.start, cause))
    }
}
