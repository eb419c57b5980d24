//! What every parser reads through. Reading a field also names it, so one parser serves both
//! loading and dissection: with no [`Trace`] attached, names and values cost nothing.

mod lists;
mod padding;
mod reader;
mod values;

pub(crate) use lists::Count;
pub(crate) use reader::{Pointer, Reader, name_of};

pub(crate) use crate::dissect::Trace;
use crate::source::check_start;
use crate::{Result, Source, Span};

/// A family's byte order and text encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// Little-endian, Windows-1252.
    Pc,
    /// Big-endian, Shift-JIS.
    Nintendo,
}

impl Dialect {
    pub(crate) fn decode(self, bytes: &[u8]) -> String {
        match self {
            Self::Pc => crate::text::windows_1252(bytes),
            Self::Nintendo => crate::text::shift_jis(bytes),
        }
    }
}

/// A file too large, or too costly, to read whole. Its parser asks for one stretch at a time.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub(crate) source: &'a dyn Source,
    pub(crate) trace: Trace<'a>,
    /// The id of the game that the file belongs to, if that is known.
    pub(crate) game: Option<&'a str>,
    dialect: Dialect,
}

impl<'a> Input<'a> {
    pub(crate) fn new(source: &'a dyn Source, trace: Trace<'a>) -> Self {
        Self { source, trace, game: None, dialect: Dialect::Pc }
    }

    pub(crate) fn untraced(source: &'a dyn Source) -> Self {
        Self::new(source, Trace::OFF)
    }

    pub(crate) fn in_game(self, game: Option<&'a str>) -> Self {
        Self { game, ..self }
    }

    pub(crate) fn speaking(self, dialect: Dialect) -> Self {
        Self { dialect, ..self }
    }

    /// Runs `parse` on as much of `span` as exists, so that a cut file fails at the very field.
    pub(crate) fn window<T>(
        self,
        span: Span,
        parse: impl FnOnce(&mut Reader<'_>) -> Result<T>,
    ) -> Result<T> {
        check_start(self.source, span.start)?;
        let bytes = self.source.read(span)?;
        parse(&mut Reader::new(&bytes, span.start, self.trace).speaking(self.dialect))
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
