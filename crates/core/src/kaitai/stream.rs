//! A stretch of bytes, and a place in it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::value::{Fault, Outcome};
use crate::{ByteOrder, Source, Span};

const WINDOW: u64 = 16 << 10;

/// Where bytes lie in the file.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    File,
    /// Each was made from one of the file's, from this offset on.
    Scrambled(u64),
    /// They were unpacked from this offset, or made up.
    Apart(u64),
}

struct Bytes {
    source: Rc<dyn Source>,
    origin: Origin,
    /// What was read last, and its offset.
    window: RefCell<(u64, Vec<u8>)>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Cursor {
    pub(super) pos: u64,
    /// The bits of the byte before `pos` that are still to be read, and how many they are.
    spare: (u8, u32),
}

pub(super) struct Stream {
    bytes: Rc<Bytes>,
    start: u64,
    pub(super) size: u64,
    pub(super) cursor: Cell<Cursor>,
}

impl Cursor {
    pub(super) fn at(pos: u64) -> Self {
        Self { pos, spare: (0, 0) }
    }

    /// The byte that the next bit comes from.
    pub(super) fn next_bits_byte(self) -> u64 {
        self.pos - u64::from(self.spare.1 > 0)
    }
}

impl Stream {
    pub(super) fn of(source: Rc<dyn Source>, origin: Origin) -> Rc<Self> {
        let size = source.size();
        let bytes = Rc::new(Bytes { source, origin, window: RefCell::default() });
        Rc::new(Self { bytes, start: 0, size, cursor: Cell::default() })
    }

    pub(super) fn origin(&self) -> Origin {
        self.bytes.origin
    }

    /// `span` must lie inside it.
    pub(super) fn part(&self, span: Span) -> Rc<Self> {
        let (bytes, start) = (self.bytes.clone(), self.start + span.start);
        Rc::new(Self { bytes, start, size: span.len, cursor: Cell::default() })
    }

    pub(super) fn pos(&self) -> u64 {
        self.cursor.get().pos
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.cursor.get().next_bits_byte() >= self.size
    }

    pub(super) fn in_file(&self, from: u64, to: u64) -> Span {
        let span = Span::between(from.min(self.size), to.min(self.size));
        match self.bytes.origin {
            Origin::File => Span::new(self.start + span.start, span.len),
            Origin::Scrambled(offset) => Span::new(offset + self.start + span.start, span.len),
            Origin::Apart(offset) => Span::new(offset, 0),
        }
    }

    /// Where its place is in the file.
    pub(super) fn offset(&self) -> u64 {
        self.in_file(self.pos(), self.pos()).start
    }

    /// Steps over whole bytes, leaving any spare bits.
    pub(super) fn take(&self, len: u64) -> Outcome<Span> {
        let pos = self.pos();
        let Some(left) = self.size.checked_sub(pos) else {
            return Err(Fault::new(format!("position {pos} lies past the end, {}", self.size)));
        };
        if len > left {
            return Err(Fault::new(format!("it needs {len} bytes, and {left} remain")));
        }
        self.cursor.set(Cursor::at(pos + len));
        Ok(Span::new(pos, len))
    }

    pub(super) fn with<T>(&self, span: Span, read: impl FnOnce(&[u8]) -> T) -> Outcome<T> {
        let (Bytes { source, window, .. }, span) =
            (&*self.bytes, Span::new(self.start + span.start, span.len));
        if source.as_bytes().is_some() || span.len > WINDOW {
            return Ok(read(&source.read(span)?));
        }
        let (start, held) = &mut *window.borrow_mut();
        if span.start < *start || span.end() > *start + held.len() as u64 {
            (*held, *start) =
                (source.read(Span::new(span.start, WINDOW))?.into_owned(), span.start);
        }
        Ok(read(&held[(span.start - *start) as usize..][..span.len as usize]))
    }

    pub(super) fn integer(&self, len: u64, order: ByteOrder) -> Outcome<u64> {
        let add = |sum: u64, &byte: &u8| sum << 8 | u64::from(byte);
        self.with(self.take(len)?, |bytes| match order {
            ByteOrder::Big => bytes.iter().fold(0, add),
            ByteOrder::Little => bytes.iter().rev().fold(0, add),
        })
    }

    pub(super) fn bits(&self, count: u32, order: ByteOrder) -> Outcome<u64> {
        let (spare, held) = self.cursor.get().spare;
        let more = count.saturating_sub(held).div_ceil(8);
        let (spare, new) = (u128::from(spare), u128::from(self.integer(more.into(), order)?));
        let (left, mask) = (held + 8 * more - count, |bits: u32| (1_u128 << bits) - 1);
        let (value, rest) = match order {
            ByteOrder::Big => {
                let all = spare << (8 * more) | new;
                (all >> left, all & mask(left))
            }
            ByteOrder::Little => {
                let all = new << held | spare;
                (all & mask(count), all >> count)
            }
        };
        self.cursor.set(Cursor { pos: self.pos(), spare: (rest as u8, left) });
        Ok(value as u64)
    }

    /// How far from `from` the first `mark` lies, counting in steps of its own length.
    pub(super) fn find(&self, from: u64, mark: &[u8]) -> Outcome<Option<u64>> {
        let step = 64 * mark.len() as u64;
        let mut at = from;
        while at < self.size {
            let span = Span::between(at, self.size.min(at + step));
            if let Some(place) =
                self.with(span, |it| it.chunks(mark.len()).position(|it| it == mark))?
            {
                return Ok(Some(at - from + (place * mark.len()) as u64));
            }
            at = span.end();
        }
        Ok(None)
    }
}
