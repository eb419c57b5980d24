//! Running a parser again, with a trace, on just the part that somebody asks about.

use std::ops::Range;

use super::field::{Layout, List};
use super::{Field, trace};
use crate::read::{Input, Reader};
use crate::source::from_fn;
use crate::{Error, Result, Source, Span};

/// The fields that `read` finds, followed by its fault if it meets one.
pub(super) fn record_part(
    whole: &dyn Source,
    span: Span,
    read: &dyn Fn(Input<'_>) -> Result<()>,
) -> (Vec<Field>, Option<Error>) {
    let prefix = from_fn(span.end(), |offset, buffer| whole.read_at(offset, buffer));
    let source = if span.end() < whole.size() { &prefix } else { whole };
    let (mut fields, outcome) = trace::record(|trace| read(Input::new(source, trace)));
    let fault = outcome.err();
    fields.extend(fault.as_ref().map(|error| Field::fault(error, span)));
    (fields, fault)
}

/// Places in the list that include every item with a byte in `span`.
pub(super) fn places_in(field: &Field, list: &List, span: Span) -> Range<u64> {
    let start = span.start.max(field.span.start);
    let end = span.end().min(field.span.end());
    match &list.layout {
        Layout::Stride(stride) => {
            (start - field.span.start) / stride..(end - field.span.start).div_ceil(*stride)
        }
        Layout::Marks(marks) => {
            let first = marks.partition_point(|&mark| mark <= start).saturating_sub(1) as u64;
            let last = marks.partition_point(|&mark| mark < end) as u64;
            first * Layout::MARK_EVERY..last * Layout::MARK_EVERY
        }
    }
}

/// The items at `places`, which must be in the list.
pub(super) fn items(
    source: &dyn Source,
    field: &Field,
    list: &List,
    places: Range<u64>,
) -> Vec<Field> {
    if places.is_empty() {
        return Vec::new();
    }
    let (first, window) = match &list.layout {
        Layout::Stride(stride) => {
            let offset = |place: u64| field.span.start + place * stride;
            (places.start, Span::between(offset(places.start), offset(places.end)))
        }
        Layout::Marks(marks) => {
            let mark = places.start / Layout::MARK_EVERY;
            let end = marks.get(places.end.div_ceil(Layout::MARK_EVERY) as usize);
            let end = end.copied().unwrap_or(field.span.end());
            (mark * Layout::MARK_EVERY, Span::between(marks[mark as usize], end))
        }
    };
    let bytes = match source.read(window) {
        Ok(bytes) => bytes,
        Err(error) => return vec![Field::fault(&error, window)],
    };
    let mut items = Vec::new();
    let mut offset = window.start;
    for place in first..places.end {
        let rest = &bytes[((offset - window.start) as usize).min(bytes.len())..];
        let mut end = offset;
        let (mut parts, outcome) = trace::record(|trace| {
            let mut reader = Reader::at(rest, offset, trace);
            let outcome = (list.read_item)(&mut reader, place);
            end = reader.offset();
            outcome
        });
        parts.extend(outcome.err().map(|error| Field::fault(&error, window)));
        offset = match list.layout {
            Layout::Stride(stride) => offset + stride,
            Layout::Marks(_) => end,
        };
        let item = if parts.len() == 1 {
            parts.pop()
        } else {
            let given_name = field.given_name.clone();
            Field::group(field.name, parts).map(|item| Field { given_name, ..item })
        };
        if let Some(item) = item.filter(|_| place >= places.start) {
            items.push(Field { index: Some(place), ..item });
        }
    }
    items
}
