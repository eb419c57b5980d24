//! A patch's target, as a list of where its bytes come from.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use super::actions::Origin;
use crate::source::check_range;
use crate::write::too_large;
use crate::{Result, Source, Span};

/// Bytes that take less memory than a piece which says where they are.
const TINY: u64 = 32;
/// A copy of up to this much of the target is held, so that copies of copies form no long chains.
const SHORT: u64 = 1 << 16;
const MOST_HELD: u64 = 1 << 28;
const MOST_PIECES: usize = 1 << 23;

struct Piece {
    start: u64,
    /// `None` for the bytes that are held.
    origin: Option<Origin>,
    held_at: u32,
    /// After how many bytes it repeats, if it does.
    period: u64,
}

pub(super) struct Patched {
    base: Rc<dyn Source>,
    patch: Rc<Vec<u8>>,
    held: Vec<u8>,
    pieces: Vec<Piece>,
    size: u64,
    /// How many more pieces may be visited.
    budget: Cell<u64>,
}

/// A part of a buffer that is yet to be filled.
enum Job {
    /// From this offset in the target.
    Read(u64),
    /// With the bytes that are this far before it.
    Repeat(usize),
}

impl Patched {
    pub(super) fn new(base: Rc<dyn Source>, patch: Rc<Vec<u8>>, final_size: u64) -> Self {
        let budget = Cell::new((1 << 20) + 16 * patch.len() as u64 + final_size / 256);
        Self { base, patch, held: Vec::new(), pieces: Vec::new(), size: 0, budget }
    }

    /// For once it has been read through, which shows that reading it ends.
    pub(super) fn without_budget(self) -> Self {
        Self { budget: Cell::new(u64::MAX), ..self }
    }

    pub(super) fn push(&mut self, origin: Origin, len: u64) -> Result<()> {
        if self.pieces.len() >= MOST_PIECES {
            return Err(too_large(format!("the patch is over the limit of {MOST_PIECES} copies")));
        }
        let start = self.size;
        let (period, most) = match origin {
            Origin::Target(from) if start - from < len => (start - from, SHORT),
            Origin::Target(_) => (u64::MAX, SHORT),
            _ => (u64::MAX, TINY),
        };
        self.pieces.push(Piece { start, origin: Some(origin), held_at: 0, period });
        self.size += len;

        let (wanted, period) =
            if len <= TINY { (len, u64::MAX) } else { (len.min(period), period) };
        let (held_at, room) = (self.held.len(), (16 << 20) + TINY * self.patch.len() as u64);
        if wanted <= most && held_at as u64 + wanted <= room.min(MOST_HELD) {
            let bytes = self.read(Span::new(start, wanted))?.into_owned();
            self.held.extend(bytes);
            self.pieces.pop();
            let goes_on = |last: &Piece| {
                let end = u64::from(last.held_at) + (start - last.start);
                last.origin.is_none() && last.period == u64::MAX && end == held_at as u64
            };
            if period != u64::MAX || !self.pieces.last().is_some_and(goes_on) {
                self.pieces.push(Piece { start, origin: None, held_at: held_at as u32, period });
            }
        }
        Ok(())
    }

    /// Fills the start of `part` from the piece that has `offset`, and adds jobs for the rest.
    fn visit(
        &self,
        offset: u64,
        buffer: &mut [u8],
        part: Range<usize>,
        jobs: &mut Vec<(Job, Range<usize>)>,
    ) -> Result<()> {
        let spent = || too_large("the patch copies its own copies too many times over");
        self.budget.set(self.budget.get().checked_sub(1).ok_or_else(spent)?);
        let next = self.pieces.partition_point(|piece| piece.start <= offset);
        let (piece, end) = (&self.pieces[next - 1], self.pieces.get(next).map(|it| it.start));
        let len = (end.unwrap_or(self.size) - offset).min(part.len() as u64);
        let skip = (offset - piece.start) % piece.period;
        let cut = |len: u64| part.start + len as usize;
        // One period is this offset to the period's end, and then its start.
        let (first, second) = (cut(len.min(piece.period - skip)), cut(len.min(piece.period)));
        // The last to be added is done first.
        let later = [
            (Job::Read(offset + len), cut(len)..part.end),
            (Job::Repeat(second - part.start), second..cut(len)),
            (Job::Read(piece.start), first..second),
        ];
        jobs.extend(later.into_iter().filter(|(_, part)| !part.is_empty()));
        let now = &mut buffer[part.start..first];
        match piece.origin.map(|origin| origin.after(skip)) {
            None => self.held.read_at(u64::from(piece.held_at) + skip, now),
            Some(Origin::Base(from)) => self.base.read_at(from, now),
            Some(Origin::Patch(from)) => self.patch.read_at(from, now),
            Some(Origin::Target(from)) => {
                jobs.push((Job::Read(from), part.start..first));
                Ok(())
            }
        }
    }
}

impl Source for Patched {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        check_range(self, Span::new(offset, buffer.len() as u64))?;
        let mut jobs = vec![(Job::Read(offset), 0..buffer.len())];
        while let Some((job, mut part)) = jobs.pop().filter(|(_, part)| !part.is_empty()) {
            match job {
                Job::Read(offset) => self.visit(offset, buffer, part, &mut jobs)?,
                Job::Repeat(period) => {
                    // Each copy doubles the stretch that holds the pattern.
                    let from = part.start - period;
                    while !part.is_empty() {
                        let len = part.len().min(part.start - from);
                        buffer.copy_within(from..from + len, part.start);
                        part.start += len;
                    }
                }
            }
        }
        Ok(())
    }
}
