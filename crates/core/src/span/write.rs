//! Changing the length of one part of a file, so that its offsets still lead where they did.

use std::ops::Range;

use crate::{ByteOrder, Error, ErrorKind, Result, Span, TextEncoding, limits};

/// A file after a change.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rewrite {
    /// The whole file.
    pub bytes: Vec<u8>,
    /// What was lost, or could not be done.
    pub warnings: Vec<String>,
}

pub(crate) fn refusal(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Unsupported, cause)
}

/// A name as it is stored, without its NUL.
pub(crate) fn stored_name(name: &str, encoding: TextEncoding) -> Result<Vec<u8>> {
    if name.contains('\0') {
        return Err(refusal("a name cannot hold a NUL"));
    }
    // An encoder may take a letter for one that looks like it.
    let stored = encoding.encode(name).filter(|stored| encoding.decode(stored) == name);
    stored.ok_or_else(|| {
        refusal(format!("names here are in {}, which cannot spell {name:?}", encoding.name()))
    })
}

/// For a span that lies in a file that is held.
pub(crate) fn range(span: Span) -> Range<usize> {
    span.start as usize..span.end() as usize
}

pub(crate) fn bytes_at<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..)?.first_chunk().copied()
}

/// A field of 32 bits at `at`, which holds `target` less `base`.
#[derive(Clone, Copy)]
pub(crate) struct Offset {
    pub(crate) at: usize,
    base: usize,
    pub(crate) target: usize,
}

pub(crate) struct Editor {
    pub(crate) bytes: Vec<u8>,
    pub(crate) offsets: Vec<Offset>,
    order: ByteOrder,
}

impl Editor {
    pub(crate) fn new(bytes: Vec<u8>, order: ByteOrder) -> Self {
        Self { bytes, offsets: Vec::new(), order }
    }

    pub(crate) fn word(&self, at: usize) -> Option<u32> {
        bytes_at(&self.bytes, at).map(match self.order {
            ByteOrder::Little => u32::from_le_bytes,
            ByteOrder::Big => u32::from_be_bytes,
        })
    }

    /// The caller has read that place.
    pub(crate) fn set_word(&mut self, at: usize, value: u32) {
        let is_big = self.order == ByteOrder::Big;
        self.set(at, &if is_big { value.to_be_bytes() } else { value.to_le_bytes() });
    }

    pub(crate) fn set(&mut self, at: usize, new: &[u8]) {
        self.bytes[at..at + new.len()].copy_from_slice(new);
    }

    /// Keeps the offset at `at` true from now on, and says where it leads. One that is 0, or leads
    /// out of the file, is left alone.
    pub(crate) fn track(&mut self, at: usize, base: usize) -> Option<usize> {
        let target = base.checked_add(self.word(at).filter(|&value| value > 0)? as usize)?;
        (target <= self.bytes.len()).then(|| {
            self.offsets.push(Offset { at, base, target });
            target
        })
    }

    /// Makes the offset at `at` lead to `target`.
    pub(crate) fn point(&mut self, at: usize, base: usize, target: usize) {
        self.offsets.retain(|offset| offset.at != at);
        self.set_word(at, target.wrapping_sub(base) as u32);
        self.offsets.push(Offset { at, base, target });
    }

    /// Whether no offset lies in `part`, and none leads past its first byte.
    pub(crate) fn is_one_part(&self, part: &Range<usize>) -> bool {
        let intrudes = |it: &Offset| {
            part.start < it.at + 4 && it.at < part.end
                || part.start < it.target && it.target < part.end
        };
        part.end <= self.bytes.len() && !self.offsets.iter().any(intrudes)
    }

    /// Puts `new` in the place of `part`, which [`is_one_part`](Self::is_one_part).
    pub(crate) fn splice(&mut self, part: Range<usize>, new: &[u8]) -> Result<()> {
        let size = (self.bytes.len() - part.len() + new.len()) as u64;
        limits::check_unpacked(size, size, 1, part.start as u64)?;
        self.bytes.splice(part.clone(), new.iter().copied());
        if new.len() != part.len() {
            let moved = |at: usize| if at < part.end { at } else { at - part.len() + new.len() };
            for index in 0..self.offsets.len() {
                let Offset { at, base, target } = self.offsets[index];
                let [at, base, target] = [at, base, target].map(moved);
                self.offsets[index] = Offset { at, base, target };
                self.set_word(at, target.wrapping_sub(base) as u32);
            }
        }
        Ok(())
    }

    /// Says where it was put.
    pub(crate) fn append(&mut self, new: &[u8]) -> Result<usize> {
        let end = self.bytes.len();
        self.splice(end..end, new).map(|()| end)
    }
}
