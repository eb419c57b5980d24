//! What every parser reads through. Reading a field also names it, so one parser serves both
//! loading and dissection: with no [`Trace`] attached, names and values cost nothing.

mod layout;
mod lists;
mod padding;
mod reader;
mod table;
mod values;

pub use layout::Values;
pub(crate) use lists::Count;
pub(crate) use reader::name_of;
pub use reader::{Pointer, Reader};
pub(crate) use table::Table;

pub(crate) use crate::dissect::Trace;
use crate::source::check_start;
use crate::{ByteOrder, Result, Source, Span, TextEncoding};

/// How numbers and strings are stored.
#[derive(Clone, Copy)]
pub(crate) struct Conventions {
    order: ByteOrder,
    text: TextEncoding,
}

impl Conventions {
    const DEFAULT: Self = Self { order: ByteOrder::Little, text: TextEncoding::WINDOWS_1252 };
    const BIG_ENDIAN_SHIFT_JIS: Self =
        Self { order: ByteOrder::Big, text: TextEncoding::SHIFT_JIS };
}

/// A file too large, or too costly, to read whole. Its parser asks for one stretch at a time.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub(crate) source: &'a dyn Source,
    pub(crate) trace: Trace<'a>,
    /// The id of the game that the file belongs to, if that is known.
    pub(crate) game: Option<&'a str>,
    conventions: Conventions,
}

impl<'a> Input<'a> {
    pub(crate) fn new(source: &'a dyn Source, trace: Trace<'a>) -> Self {
        Self { source, trace, game: None, conventions: Conventions::DEFAULT }
    }

    pub(crate) fn untraced(source: &'a dyn Source) -> Self {
        Self::new(source, Trace::OFF)
    }

    pub(crate) fn in_game(self, game: Option<&'a str>) -> Self {
        Self { game, ..self }
    }

    pub(crate) fn big_endian_shift_jis(self) -> Self {
        Self { conventions: Conventions::BIG_ENDIAN_SHIFT_JIS, ..self }
    }

    /// Runs `parse` on as much of `span` as exists, so that a cut file fails at the very field.
    pub(crate) fn window<T>(
        self,
        span: Span,
        parse: impl FnOnce(&mut Reader<'_>) -> Result<T>,
    ) -> Result<T> {
        check_start(self.source, span.start)?;
        let bytes = self.source.read(span)?;
        parse(&mut Reader::at(&bytes, span.start, self.trace).with(self.conventions))
    }

    /// A [`window`](Self::window) whose fields are one record, named `header`.
    pub(crate) fn header<T>(
        self,
        span: Span,
        parse: impl FnOnce(&mut Reader<'_>) -> Result<T>,
    ) -> Result<T> {
        self.window(span, |r| r.record("header", parse))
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

    /// A [`claim`](Self::claim) for each of a container's parts, with its index.
    pub(crate) fn claim_each(
        self,
        name: &'static str,
        parts: impl IntoIterator<Item = (u64, Span)>,
    ) -> Result<()> {
        for (index, span) in parts {
            self.claim(name, span)?;
            self.trace.amend(|field| field.index = Some(index));
        }
        Ok(())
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
