//! A file that is stretches of other files, end to end.

use std::rc::Rc;

use crate::source::check_range;
use crate::{Result, Source, Span};

#[derive(Default)]
pub(crate) struct Patchwork {
    pieces: Vec<Piece>,
    size: u64,
}

struct Piece {
    /// Where it lies in the patchwork. Zeros lie between pieces.
    place: Span,
    source: Rc<dyn Source>,
    from: u64,
}

impl Patchwork {
    pub(crate) fn push_span(&mut self, source: &Rc<dyn Source>, span: Span) {
        let place = Span::new(self.size, span.len);
        self.size = place.end();
        if span.len > 0 {
            self.pieces.push(Piece { place, source: source.clone(), from: span.start });
        }
    }

    pub(crate) fn push(&mut self, source: Rc<dyn Source>) {
        self.push_span(&source, Span::new(0, source.size()));
    }

    pub(crate) fn push_bytes(&mut self, bytes: Vec<u8>) {
        self.push(Rc::new(bytes));
    }

    /// Adds zeros.
    pub(crate) fn pad_to(&mut self, size: u64) {
        self.size = self.size.max(size);
    }

    pub(crate) fn align(&mut self, multiple: u64) {
        self.size = self.size.checked_next_multiple_of(multiple).unwrap_or(u64::MAX);
    }
}

impl Source for Patchwork {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        let wanted = Span::new(offset, buffer.len() as u64);
        check_range(self, wanted)?;
        let first = self.pieces.partition_point(|piece| piece.place.end() <= offset);
        let mut filled = 0;
        for piece in self.pieces[first..].iter().take_while(|it| it.place.overlaps(wanted)) {
            let start = piece.place.start.max(offset);
            let part =
                (start - offset) as usize..(piece.place.end().min(wanted.end()) - offset) as usize;
            buffer[filled..part.start].fill(0);
            filled = part.end;
            piece.source.read_at(piece.from + (start - piece.place.start), &mut buffer[part])?;
        }
        buffer[filled..].fill(0);
        Ok(())
    }
}
