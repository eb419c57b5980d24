//! What every parser reads through. Reading a field also names it, so one parser serves both
//! loading and dissection: with no [`Trace`] attached, names and values cost nothing.

mod lists;
mod reader;

pub(crate) use reader::{Pointer, Reader};

pub(crate) use crate::dissect::Trace;
use crate::source::check_start;
use crate::{Result, Source, Span};

/// A file too large, or too costly, to read whole. Its parser asks for one stretch at a time.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub(crate) source: &'a dyn Source,
    pub(crate) trace: Trace<'a>,
}

impl<'a> Input<'a> {
    pub(crate) fn untraced(source: &'a dyn Source) -> Self {
        Self { source, trace: Trace::OFF }
    }

    /// Runs `parse` on as much of `span` as exists, so that a cut file fails at the very field.
    pub(crate) fn window<T>(
        self,
        span: Span,
        parse: impl FnOnce(&mut Reader<'_>) -> Result<T>,
    ) -> Result<T> {
        check_start(self.source, span.start)?;
        let bytes = self.source.read(span)?;
        parse(&mut Reader::new(&bytes, span.start, self.trace))
    }

    pub(crate) fn whole<T>(self, parse: impl FnOnce(&mut Reader<'_>) -> Result<T>) -> Result<T> {
        self.window(Span::new(0, self.source.size()), parse)
    }

    /// Runs `parse` on the `len` bytes that `pointer` leads to.
    pub(crate) fn follow<T>(
        self,
        pointer: Pointer,
        len: u64,
        parse: impl FnOnce(&mut Reader<'_>) -> Result<T>,
    ) -> Result<T> {
        pointer.check(Span::new(0, self.source.size()))?;
        self.window(Span::new(pointer.target, len), parse)
    }

    /// Accounts for bulk data without reading it.
    pub(crate) fn claim(self, name: &'static str, span: Span) -> Result<()> {
        check_start(self.source, span.start)?;
        let remain = self.source.size() - span.start;
        self.trace.bulk(name, Span::new(span.start, span.len.min(remain)));
        if span.len > remain {
            return Err(reader::cut_short(name, span.start, span.len, remain));
        }
        Ok(())
    }
}
