//! How a patch is stored: a header, a list of actions, and three checksums.

use crate::write::refusal;
use crate::{Error, Result};

const MAGIC: &[u8] = b"BPS1";
const FOOTER_SIZE: usize = 12;

/// What a patch says of the file that it is for and of the one that it makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// The length of the file that it is for.
    pub base_size: u64,
    /// That file's CRC-32.
    pub base_crc: u32,
    /// The length of the file that it makes.
    pub target_size: u64,
    /// That file's CRC-32.
    pub target_crc: u32,
}

impl Header {
    /// Fails if `patch` is not a BPS patch, or does not match its own checksum.
    pub fn parse(patch: &[u8]) -> Result<Self> {
        Decoder::new(patch).map(|decoder| decoder.header)
    }
}

/// Where some of the target's bytes come from, as an offset there.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Base(u64),
    Patch(u64),
    /// Earlier in the target. It may run on into the bytes that it makes.
    Target(u64),
}

impl Origin {
    pub(super) fn after(self, len: u64) -> Self {
        match self {
            Self::Base(from) => Self::Base(from + len),
            Self::Patch(from) => Self::Patch(from + len),
            Self::Target(from) => Self::Target(from + len),
        }
    }
}

/// Actions as they are read. Each is checked against the sizes in the header.
pub(super) struct Decoder<'a> {
    pub(super) header: Header,
    /// Up to the footer.
    bytes: &'a [u8],
    at: usize,
    made: u64,
    /// Where the last copies from the base and from the target ended.
    ends: [u64; 2],
}

impl<'a> Decoder<'a> {
    pub(super) fn new(patch: &'a [u8]) -> Result<Self> {
        if !patch.starts_with(MAGIC) {
            return Err(refusal("this is not a BPS patch: it does not begin with BPS1").at(0));
        }
        let Some((bytes, footer)) = patch.split_last_chunk::<FOOTER_SIZE>() else {
            bail!(malformed, patch.len() as u64, "the patch is cut short");
        };
        let [base_crc, target_crc, own] =
            [0, 1, 2].map(|at| u32::from_le_bytes(footer.as_chunks().0[at]));
        let end = patch.len() - 4;
        if crc32fast::hash(&patch[..end]) != own {
            bail!(
                malformed,
                end as u64,
                "the patch is damaged or cut short: its checksum is wrong"
            );
        }
        let header = Header { base_size: 0, base_crc, target_size: 0, target_crc };
        let mut decoder = Self { header, bytes, at: MAGIC.len(), made: 0, ends: [0; 2] };
        decoder.header.base_size = decoder.number()?;
        decoder.header.target_size = decoder.number()?;
        let notes = decoder.number()?;
        decoder.skip(notes)?;
        Ok(decoder)
    }

    fn skip(&mut self, len: u64) -> Result<usize> {
        if len > self.bytes.len().saturating_sub(self.at) as u64 {
            bail!(malformed, self.at as u64, "the patch ends before its next {len} bytes");
        }
        self.at += len as usize;
        Ok(self.at - len as usize)
    }

    fn number(&mut self) -> Result<u64> {
        let (start, mut number) = (self.at, 0);
        for shift in (0..63).step_by(7) {
            let byte = self.bytes[self.skip(1)?];
            number += (u64::from(byte & 0x7f) + u64::from(shift > 0)) << shift;
            if byte & 0x80 != 0 {
                return Ok(number);
            }
        }
        bail!(malformed, start as u64, "a number in the patch is too large");
    }

    /// The origin and the number of the target's next bytes.
    pub(super) fn next(&mut self) -> Result<Option<(Origin, u64)>> {
        let (start, size) = (self.at as u64, self.header.target_size);
        let fault = |cause: &str| Error::malformed(start, format!("the patch {cause}"));
        if self.at == self.bytes.len() {
            let cause = || format!("ends after making {} of {size} bytes", self.made);
            return if self.made == size { Ok(None) } else { Err(fault(&cause())) };
        }
        let number = self.number()?;
        let len = (number >> 2) + 1;
        if len > size - self.made {
            return Err(fault(&format!("makes more than the {size} bytes that it promises")));
        }
        let origin = match number & 3 {
            0 => Origin::Base(self.made),
            1 => Origin::Patch(self.skip(len)? as u64),
            kind => {
                let step = self.number()?;
                let end = &mut self.ends[kind as usize - 2];
                let from = match step & 1 {
                    0 => end.checked_add(step >> 1),
                    _ => end.checked_sub(step >> 1),
                };
                let from = from.ok_or_else(|| fault("copies from outside the file"))?;
                *end = from.saturating_add(len);
                if kind == 2 { Origin::Base(from) } else { Origin::Target(from) }
            }
        };
        match origin {
            Origin::Base(from) if from.saturating_add(len) > self.header.base_size => {
                return Err(fault("copies from past the end of the file that it is for"));
            }
            Origin::Target(from) if from >= self.made => {
                return Err(fault("copies bytes that it has not made yet"));
            }
            _ => self.made += len,
        }
        Ok(Some((origin, len)))
    }
}

/// A patch as it is made. A copy that goes on from the one before is joined to it.
pub(super) struct Encoder {
    bytes: Vec<u8>,
    made: u64,
    ends: [u64; 2],
    waiting: Option<(Origin, u64)>,
}

impl Encoder {
    pub(super) fn new(base_size: u64, target_size: u64) -> Self {
        let mut encoder = Self { bytes: MAGIC.to_vec(), made: 0, ends: [0; 2], waiting: None };
        [base_size, target_size, 0].into_iter().for_each(|number| encoder.number(number));
        encoder
    }

    pub(super) fn len(&self) -> usize {
        self.bytes.len()
    }

    fn number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.bytes.push(number as u8 & 0x7f);
            number = (number >> 7) - 1;
        }
        self.bytes.push(number as u8 | 0x80);
    }

    pub(super) fn literals(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.flush();
            self.number((bytes.len() as u64 - 1) << 2 | 1);
            self.bytes.extend_from_slice(bytes);
            self.made += bytes.len() as u64;
        }
    }

    pub(super) fn copy(&mut self, origin: Origin, len: u64) {
        match &mut self.waiting {
            Some((first, so_far)) if first.after(*so_far) == origin => *so_far += len,
            _ => {
                self.flush();
                self.waiting = Some((origin, len));
            }
        }
    }

    fn flush(&mut self) {
        let Some((origin, len)) = self.waiting.take() else { return };
        match origin {
            Origin::Base(from) if from == self.made => self.number((len - 1) << 2),
            Origin::Base(from) | Origin::Target(from) => {
                let side = usize::from(matches!(origin, Origin::Target(_)));
                let end = std::mem::replace(&mut self.ends[side], from + len);
                self.number((len - 1) << 2 | (2 + side as u64));
                self.number(from.abs_diff(end) << 1 | u64::from(from < end));
            }
            Origin::Patch(_) => unreachable!("literals are not copied"),
        }
        self.made += len;
    }

    pub(super) fn finish(mut self, base_crc: u32, target_crc: u32) -> Vec<u8> {
        self.flush();
        self.bytes.extend([base_crc, target_crc].map(u32::to_le_bytes).as_flattened());
        self.bytes.extend(crc32fast::hash(&self.bytes).to_le_bytes());
        self.bytes
    }
}
