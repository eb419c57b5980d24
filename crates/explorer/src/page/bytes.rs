//! The hex pane's and field tree's questions about one layer of a file.

use std::ops::Range;

use hexcavate_core::{self as core, Dissection, Field, Layer, Result, Span};

use super::protocol::{Mark, Overview, Pattern, Role, Row, Search, Unclaimed, Window};
use super::search::Hunt;
use crate::Notice;

/// Counting unclaimed bytes reads a little of every member, which is all of a large archive.
const COUNTED: u64 = 32 << 20;
const GAPS_LISTED: usize = 1000;
/// A search gives way this often, so that it can show progress and be stopped.
const SEARCH_STEP: u64 = 8 << 20;
const TINTS: usize = 8;

pub(super) struct Dissected {
    pub(super) layer: Layer,
    dissection: Dissection,
}

fn role(field: &Field) -> Role {
    match field.role {
        core::Role::Group => Role::Group,
        core::Role::Pointer => Role::Pointer,
        core::Role::Text => Role::Text,
        core::Role::Bulk => Role::Bulk,
        core::Role::Fault => Role::Fault,
        _ => Role::Number,
    }
}

/// Names that differ only in their last letter, as x, y and z do, get neighbouring tints.
fn tint(field: &Field) -> u8 {
    let hash =
        field.name.bytes().fold(0_usize, |hash, byte| (hash * 37 + usize::from(byte)) % 1009);
    (hash % TINTS) as u8
}

impl Dissected {
    pub(super) fn new(layer: Layer) -> Self {
        Self { dissection: layer.dissect(), layer }
    }

    pub(super) fn overview(&self) -> Overview {
        let fields = self.dissection.fields().len();
        let unclaimed = (self.dissection.size() <= COUNTED || fields == 0).then(|| {
            let gaps = self.dissection.unclaimed();
            let bytes = gaps.iter().map(|gap| gap.len).sum();
            Unclaimed { bytes, gaps: gaps.into_iter().take(GAPS_LISTED).map(Into::into).collect() }
        });
        // A fault that names a file lies in an enclosing archive, where its offset counts.
        let fault = self.dissection.fault().map(|it| Notice::failure(it, it.file().is_none()));
        Overview { fields, fault, unclaimed }
    }

    pub(super) fn window(&self, span: Span) -> Result<Window> {
        let bytes = self.layer.bytes.read(span)?.into_owned();
        let mut marks = Vec::new();
        self.dissection.visit(span, &mut |path| {
            marks.extend(path.last().map(|(_, field)| Mark {
                span: field.span.into(),
                role: role(field),
                tint: tint(field),
            }));
        });
        Ok(Window { bytes, marks })
    }

    fn row(&self, field: &Field) -> Row {
        let value = match field.role {
            core::Role::Pointer => format!("{:#x}", raw(field).unwrap_or(0)),
            core::Role::Bulk => format!("{} bytes", field.span.len),
            _ => field.value.to_string(),
        };
        Row {
            label: field.label(),
            type_name: field.type_name.to_owned(),
            value,
            meaning: field.meaning.clone(),
            span: field.own_span().into(),
            role: role(field),
            tint: tint(field),
            target: field.target.filter(|&target| target < self.dissection.size()),
            children: self.dissection.child_count(field),
            takes_a_value: super::edit::takes_a_value(field),
        }
    }

    pub(super) fn rows(&self, parent: &[u64], range: Range<u64>) -> Vec<Row> {
        let among = |parent: Option<&Field>, range: Range<u64>| match parent {
            Some(parent) => self.dissection.children(parent, range),
            None => {
                let top = (0..).zip(self.dissection.fields());
                top.filter(|(place, _)| range.contains(place)).map(|(_, it)| it.clone()).collect()
            }
        };
        let mut field = None;
        for &place in parent {
            field = among(field.as_ref(), place..place.saturating_add(1)).pop();
            if field.is_none() {
                return Vec::new();
            }
        }
        among(field.as_ref(), range).iter().map(|field| self.row(field)).collect()
    }

    pub(super) fn field_at(&self, span: Span) -> Option<Field> {
        self.dissection.locate(span).pop().map(|(_, field)| field)
    }

    pub(super) fn locate(&self, span: Span) -> Vec<(u64, Row)> {
        self.dissection
            .locate(span)
            .iter()
            .map(|(place, field)| (*place, self.row(field)))
            .collect()
    }

    /// Forwards, finds the first match at or after `from`; backwards, the last one before it.
    pub(super) fn find(
        &self,
        pattern: &Pattern,
        fold: bool,
        from: u64,
        backwards: bool,
    ) -> Result<Search> {
        let size = self.dissection.size();
        let starts = match backwards {
            true => Span::between(from.min(size).saturating_sub(SEARCH_STEP), from.min(size)),
            false => Span::between(from, from.saturating_add(SEARCH_STEP).min(size)),
        };
        if starts.len == 0 {
            return Ok(Search::Absent);
        }
        let hunt = Hunt::new(&*self.layer.bytes, starts, pattern, fold)?;
        Ok(match if backwards { hunt.last() } else { hunt.first(1).pop() } {
            Some(span) => Search::Found { at: span.start, len: span.len },
            None => {
                Search::Unfinished { from: if backwards { starts.start } else { starts.end() } }
            }
        })
    }
}

/// A pointer as stored, which may count from somewhere other than the start.
fn raw(field: &Field) -> Option<u64> {
    match field.value {
        core::Value::Unsigned(number) => Some(number),
        _ => None,
    }
}
