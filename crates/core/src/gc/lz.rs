//! What Yaz0 and Yay0 share: a header, copies from earlier output, and decoding on demand.

use std::cell::RefCell;
use std::rc::Rc;

use super::{yay0, yaz0};
use crate::read::{Input, Reader};
use crate::source::{check_range, from_fn};
use crate::{Error, Format, Layer, Result, Source, Span, limits, text};

pub(super) const HEADER_SIZE: u64 = 16;
/// Three bytes and a bit stand for at most 273.
const BEST_RATIO: u64 = 88;
/// Room past the wanted output, so that every copy can move whole blocks.
pub(super) const SLACK: usize = 320;

/// Compression that wraps a whole file.
///
/// ```
/// use hexcavate_core::gc::Compression;
///
/// // Two literals, then four bytes from two back.
/// let stream = b"Yaz0\0\0\0\x06\0\0\0\0\0\0\0\0\xc0ab\x20\x01".to_vec();
/// assert_eq!(Compression::Yaz0.decompress(&stream)?, b"ababab");
/// # Ok::<(), hexcavate_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Compression {
    /// One stream, in groups of eight items. Often named `.szs`.
    Yaz0,
    /// The same items in three streams. Often named `.szp`.
    Yay0,
}

/// As much as could be decoded of what was wanted, and why no more could.
#[derive(Default)]
pub(super) struct Decoded {
    pub(super) bytes: Vec<u8>,
    pub(super) fault: Option<Error>,
}

impl Decoded {
    pub(super) fn new(mut bytes: Vec<u8>, len: usize, fault: Option<Error>) -> Self {
        bytes.truncate(len);
        Self { bytes, fault }
    }
}

impl Compression {
    /// The compression that a file of this format is.
    pub fn of(format: Format) -> Option<Self> {
        match format {
            Format::Yaz0 => Some(Self::Yaz0),
            Format::Yay0 => Some(Self::Yay0),
            _ => None,
        }
    }

    /// `Yaz0` or `Yay0`, which is also how a stream begins.
    pub fn name(self) -> &'static str {
        match self {
            Self::Yaz0 => "Yaz0",
            Self::Yay0 => "Yay0",
        }
    }

    /// Decodes a whole stream.
    pub fn decompress(self, stored: &dyn Source) -> Result<Vec<u8>> {
        let Decoded { bytes, fault } = self.decode(stored, self.size(stored)?)?;
        fault.map_or(Ok(bytes), Err)
    }

    /// The decoded bytes, of which little more is decoded than is read. Errors count offsets in
    /// `stored`.
    pub fn open(self, stored: Rc<dyn Source>) -> Result<Rc<dyn Source>> {
        let size = self.size(&*stored)?;
        Ok(Rc::new(on_demand(self, stored, size)))
    }

    /// The name of the file inside, by which a format with no magic is told: `a.bti.szs` holds
    /// `a.bti`.
    pub fn inner_name(name: &str) -> &str {
        let is_wrapper = |suffix: &str| {
            ["szs", "szp", "yaz0", "yay0"].iter().any(|known| suffix.eq_ignore_ascii_case(known))
        };
        name.rsplit_once('.')
            .filter(|(_, suffix)| is_wrapper(suffix))
            .map_or(name, |(stem, _)| stem)
    }

    /// The stream itself, taken apart.
    pub fn stored_layer(self, stored: Rc<dyn Source>) -> Layer {
        let about = "The compressed stream, as it is stored.";
        Layer::new(Layer::STORED, about, stored, move |input| self.read(input))
    }

    pub(crate) fn sniff(self, head: &[u8]) -> bool {
        head.starts_with(self.name().as_bytes()) && !text::looks_like_text(head)
    }

    pub(crate) fn read(self, input: Input<'_>) -> Result<()> {
        let input = input.big_endian_shift_jis();
        match self {
            Self::Yaz0 => yaz0::read(input),
            Self::Yay0 => yay0::read(input),
        }
    }

    /// The magic and the decoded size, with which both headers begin.
    pub(super) fn read_size(self, r: &mut Reader<'_>, stored: u64) -> Result<usize> {
        r.magic(self.name().as_bytes())?;
        limits::check_unpacked(r.u32("decoded_size")?.into(), stored, BEST_RATIO, 4)
    }

    fn size(self, stored: &dyn Source) -> Result<usize> {
        let input = Input::untraced(stored).big_endian_shift_jis();
        let size = input.window(Span::new(0, 8), |r| self.read_size(r, stored.size()))?;
        check_range(stored, Span::new(0, HEADER_SIZE)).map(|()| size)
    }

    /// The first `len` bytes.
    fn decode(self, stored: &dyn Source, len: usize) -> Result<Decoded> {
        match self {
            Self::Yaz0 => Ok(yaz0::decode(stored, len)?.0),
            Self::Yay0 => yay0::decode(stored, len),
        }
    }
}

/// A stream can only be decoded from its start, but that is where a file's header and an
/// archive's directory are.
fn on_demand(compression: Compression, stored: Rc<dyn Source>, size: usize) -> impl Source {
    let start = RefCell::<Decoded>::default();
    from_fn(size as u64, move |offset, buffer| {
        let wanted = offset as usize..offset as usize + buffer.len();
        let mut start = start.borrow_mut();
        if wanted.end > start.bytes.len() && start.fault.is_none() {
            // Each attempt starts over, so they grow fast enough for the earlier ones to be cheap.
            let len = wanted.end.max(start.bytes.len().saturating_mul(4));
            let len = if len > size / 4 { size } else { len };
            *start = compression.decode(&*stored, len)?;
        }
        if let Some(fault) = start.fault.as_ref().filter(|_| wanted.end > start.bytes.len()) {
            return Err(fault.clone());
        }
        buffer.copy_from_slice(&start.bytes[wanted]);
        Ok(())
    })
}

/// A copy's distance, and its length unless a further byte gives that.
#[inline(always)]
pub(super) fn split_link(link: u16) -> (usize, Option<usize>) {
    let link = usize::from(link);
    ((link & 0xfff) + 1, (link >= 0x1000).then_some((link >> 12) + 2))
}

#[inline(always)]
pub(super) fn long_length(extra: u8) -> usize {
    usize::from(extra) + 18
}

/// Reads a link as a field, and returns whether a further byte gives its length.
pub(super) fn read_link(r: &mut Reader<'_>) -> Result<bool> {
    let (distance, len) = split_link(r.u16("link")?);
    r.means(|| match len {
        Some(len) => format!("{len} bytes from {distance} back"),
        None => format!("a long copy from {distance} back"),
    });
    Ok(len.is_none())
}

/// Repeats `len` bytes from `distance` before `at`, and may overwrite some of the [`SLACK`] after.
#[inline(always)]
pub(super) fn copy_back(out: &mut [u8], at: usize, distance: usize, len: usize) {
    const BLOCK: usize = 32;
    let from = at - distance;
    if distance >= len && len <= BLOCK / 2 {
        out.copy_within(from..from + BLOCK / 2, at);
    } else if distance >= BLOCK {
        let mut done = 0;
        while done < len {
            out.copy_within(from + done..from + done + BLOCK, at + done);
            done += BLOCK;
        }
    } else if distance == 1 {
        let block = [out[from]; BLOCK];
        out[at..at + len.next_multiple_of(BLOCK)].as_chunks_mut().0.fill(block);
    } else {
        // Each block copied doubles the stretch that holds the pattern.
        let (mut done, mut step) = (0, distance);
        while done < len {
            out.copy_within(from..from + BLOCK, at + done);
            done += step;
            if step <= BLOCK / 2 {
                step *= 2;
            }
        }
    }
}

#[cold]
pub(super) fn too_far_back(offset: u64, distance: usize, decoded: usize) -> Error {
    let cause = format!("a copy reaches {distance} bytes back, but only {decoded} come before it");
    Error::malformed(offset, cause)
}

#[cold]
pub(super) fn ends_early(offset: u64, decoded: usize) -> Error {
    Error::malformed(offset, format!("the stream is cut short after {decoded} decoded bytes"))
}
