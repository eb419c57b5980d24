//! A parse kept as a tree of fields, in which long lists and far-off parts are read on demand.

mod encoding;
mod field;
mod layer;
mod records;
mod replay;
mod trace;

use std::ops::Range;
use std::rc::Rc;

pub use encoding::{ByteOrder, Encoding};
use field::Children;
pub use field::{Field, Names, Role, Value};
pub(crate) use field::{Layout, Maker};
pub use layer::Layer;
pub(crate) use trace::Trace;

use crate::read::{Input, Reader};
use crate::{Error, Result, Source, Span};

/// The fields of one [`Layer`] of a file.
///
/// ```
/// use hexcavate_core::{Format, Span};
/// use std::rc::Rc;
///
/// let palette = Rc::new(vec![7_u8; 1024]);
/// let dissection = Format::Pal.layers(palette)[0].dissect();
/// let path = dissection.locate(Span::new(9, 1));
/// let labels: Vec<_> = path.iter().map(|(_, field)| field.label()).collect();
/// assert_eq!(labels, ["colours", "colours[2]", "green"]);
/// assert!(dissection.unclaimed().is_empty());
/// ```
pub struct Dissection {
    source: Rc<dyn Source>,
    fields: Vec<Field>,
    fault: Option<Error>,
}

impl Dissection {
    /// Runs a parser of your own on the whole of `source`. See [`Reader`] for an example.
    pub fn of<T>(source: Rc<dyn Source>, parser: impl Fn(&mut Reader<'_>) -> Result<T>) -> Self {
        Self::new(source, &|input| input.whole(&parser).map(drop))
    }

    fn new(source: Rc<dyn Source>, parser: &dyn Fn(Input<'_>) -> Result<()>) -> Self {
        let (fields, fault) = replay::record_part(&*source, Span::new(0, source.size()), parser);
        Self { source, fields, fault }
    }

    /// The number of bytes in the layer.
    pub fn size(&self) -> u64 {
        self.source.size()
    }

    /// The fields at the top of the tree.
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// What stopped the parse, if anything did.
    pub fn fault(&self) -> Option<&Error> {
        self.fault.as_ref()
    }

    /// The number of fields directly inside `field`.
    pub fn child_count(&self, field: &Field) -> u64 {
        match &field.children {
            Children::List(list) => list.count,
            Children::Made(maker) => maker.count(),
            _ => self.recorded_children(field).len() as u64,
        }
    }

    /// Those fields directly inside `field` whose places are in `range`.
    pub fn children(&self, field: &Field, range: Range<u64>) -> Vec<Field> {
        let end = range.end.min(self.child_count(field));
        let range = range.start.min(end)..end;
        match &field.children {
            Children::List(list) => replay::items(&*self.source, field, list, range),
            Children::Made(maker) => maker.fields(range),
            _ => self.recorded_children(field)[range.start as usize..range.end as usize].to_vec(),
        }
    }

    /// As [`children`](Self::children), or with no `parent`, of the fields at the top.
    pub fn fields_in(&self, parent: Option<&Field>, range: Range<u64>) -> Vec<Field> {
        match parent {
            Some(parent) => self.children(parent, range),
            None => {
                let top = (0..).zip(&self.fields).filter(|(place, _)| range.contains(place));
                top.map(|(_, field)| field.clone()).collect()
            }
        }
    }

    /// The children of anything but a list, or what a template makes on demand.
    fn recorded_children<'a>(&self, field: &'a Field) -> &'a [Field] {
        match &field.children {
            Children::None | Children::List(_) | Children::Made(_) => &[],
            Children::Recorded(fields) => fields,
            Children::Deferred(part) => part
                .fields
                .get_or_init(|| replay::record_part(&*self.source, field.span, &*part.read).0),
        }
    }

    /// Calls `visit` for every innermost field that has a byte in `span`, and every fault in it,
    /// with the way down to it: each step is a place among its siblings and the field there.
    pub fn visit(&self, span: Span, visit: &mut impl FnMut(&[(u64, Field)])) {
        self.visit_among(0, &self.fields, span, &mut Vec::new(), visit);
    }

    fn visit_among(
        &self,
        first_place: u64,
        fields: &[Field],
        span: Span,
        path: &mut Vec<(u64, Field)>,
        visit: &mut impl FnMut(&[(u64, Field)]),
    ) {
        for (place, field) in (first_place..).zip(fields) {
            let is_fault_here = field.role == Role::Fault && span.contains(field.span.start);
            if !is_fault_here && !field.span.overlaps(span) {
                continue;
            }
            path.push((place, field.clone()));
            match &field.children {
                Children::None => visit(path),
                Children::List(list) => {
                    let range = replay::places_in(field, list, span);
                    let items = self.children(field, range.clone());
                    self.visit_among(range.start, &items, span, path, visit);
                }
                Children::Made(maker) => {
                    let range = maker.places_in(span);
                    let items = self.children(field, range.clone());
                    self.visit_among(range.start, &items, span, path, visit);
                }
                _ => self.visit_among(0, self.recorded_children(field), span, path, visit),
            }
            path.pop();
        }
    }

    /// The way down to the field that best explains `span`: the innermost that has exactly those
    /// bytes, else the largest inside them that has the first, else the innermost that has the
    /// first. Empty if that byte is unclaimed.
    pub fn locate(&self, span: Span) -> Vec<(u64, Field)> {
        let mut best: (u8, Vec<(u64, Field)>) = (0, Vec::new());
        self.visit(Span::new(span.start, 1), &mut |path| {
            if path.last().is_some_and(|(_, field)| field.role == Role::Fault) {
                return;
            }
            let is_inside = |own: Span| own.start >= span.start && own.end() <= span.end();
            let exact = path.iter().rposition(|(_, field)| field.span == span);
            let inside = path.iter().position(|(_, field)| is_inside(field.span));
            let (fit, last) = match (exact, inside) {
                (Some(last), _) => (3, last),
                (None, Some(last)) => (2, last),
                (None, None) => (1, path.len() - 1),
            };
            if fit > best.0 {
                best = (fit, path[..=last].to_vec());
            }
        });
        best.1
    }

    /// The stretches that no field explains, in order. This reads every part of the file's
    /// structure, which for a large archive means a little of each member.
    pub fn unclaimed(&self) -> Vec<Span> {
        let mut claimed = Vec::new();
        self.gather_claims(&self.fields, &mut claimed);
        gaps_between(claimed, Span::new(0, self.size()))
    }

    fn gather_claims(&self, fields: &[Field], claimed: &mut Vec<Span>) {
        for field in fields.iter().filter(|field| field.span.len > 0) {
            match &field.children {
                Children::None | Children::List(_) | Children::Made(_) => claimed.push(field.span),
                _ => self.gather_claims(self.recorded_children(field), claimed),
            }
        }
    }
}

/// The parts of `within` that none of `claimed` covers, in order.
fn gaps_between(mut claimed: Vec<Span>, within: Span) -> Vec<Span> {
    claimed.retain(|span| span.overlaps(within));
    claimed.sort_unstable();
    claimed.push(Span::new(within.end(), 0));
    let mut gaps = Vec::new();
    let mut covered = within.start;
    for span in claimed {
        if span.start > covered {
            gaps.push(Span::between(covered, span.start));
        }
        covered = covered.max(span.end());
    }
    gaps
}
