use std::cell::RefCell;

use super::field::Children;
use super::{Field, Role, Value, gaps_between};
use crate::{Result, SortOnKey, Span};

/// Where a parser reports what it reads, if anyone is listening.
///
/// This is a run-time switch rather than a type parameter, so that each parser is compiled once
/// and can be a plain closure. List items are read through a constant [`Trace::OFF`], which lets
/// the optimiser drop the checks from the loops that matter.
#[derive(Clone, Copy)]
pub(crate) struct Trace<'a>(Option<&'a Recorder>);

/// The fields of the innermost group that is still open.
type Recorder = RefCell<Vec<Field>>;

/// Runs `parse` and returns what it read, even if it then failed.
pub(super) fn record(parse: impl FnOnce(Trace<'_>) -> Result<()>) -> (Vec<Field>, Result<()>) {
    let recorder = Recorder::default();
    let outcome = parse(Trace(Some(&recorder)));
    (recorder.into_inner(), outcome)
}

impl<'a> Trace<'a> {
    pub(crate) const OFF: Trace<'static> = Trace(None);

    /// A benchmark compiles tracing out, to see what the switch costs.
    #[inline(always)]
    fn recorder(self) -> Option<&'a Recorder> {
        if cfg!(hexcavate_untraced) { None } else { self.0 }
    }

    #[inline(always)]
    pub(crate) fn is_on(self) -> bool {
        self.recorder().is_some()
    }

    /// What only a dissection runs is kept out of line, so that parsers stay small.
    #[inline(always)]
    pub(crate) fn add(self, field: impl FnOnce() -> Field) {
        #[inline(never)]
        fn push(recorder: &Recorder, field: Field) {
            recorder.borrow_mut().push(field);
        }
        #[cold]
        #[inline(never)]
        fn record(recorder: &Recorder, field: impl FnOnce() -> Field) {
            push(recorder, field());
        }
        if let Some(recorder) = self.recorder() {
            record(recorder, field);
        }
    }

    /// Changes the field or group that was added last.
    #[inline(always)]
    pub(crate) fn amend(self, change: impl FnOnce(&mut Field)) {
        #[cold]
        #[inline(never)]
        fn apply(recorder: &Recorder, change: impl FnOnce(&mut Field)) {
            if let Some(field) = recorder.borrow_mut().last_mut() {
                change(field);
            }
        }
        if let Some(recorder) = self.recorder() {
            apply(recorder, change);
        }
    }

    /// Says which thing the group that was added last describes.
    #[inline(always)]
    pub(crate) fn title(self, index: Option<usize>, title: &str) {
        self.amend(move |field| {
            field.index = index.map(|index| index as u64);
            field.value = Value::Text(title.to_owned());
        });
    }

    #[inline(always)]
    pub(crate) fn bulk(self, name: &'static str, span: Span) {
        if span.len > 0 {
            self.add(move || Field::leaf(name, span, "bytes", Role::Bulk, Value::None));
        }
    }

    /// The parts of `within` that nothing in the open group has claimed: where to look for
    /// padding. Empty when nobody is listening.
    pub(crate) fn gaps(self, within: Span) -> Vec<Span> {
        fn gather(fields: &[Field], claimed: &mut Vec<Span>) {
            for field in fields {
                match &field.children {
                    Children::Recorded(fields) => gather(fields, claimed),
                    _ => claimed.push(field.span),
                }
            }
        }
        let Some(recorder) = self.recorder() else { return Vec::new() };
        let mut claimed = Vec::new();
        gather(&recorder.borrow(), &mut claimed);
        gaps_between(claimed, within)
    }

    /// Puts the fields of the open group in the order of their bytes.
    pub(crate) fn sort(self) {
        if let Some(recorder) = self.recorder() {
            recorder.borrow_mut().sort_on_key(|field| field.span.start);
        }
    }

    /// Gathers whatever `read` adds under one name. An empty group is left out.
    #[inline(always)]
    pub(crate) fn group<T>(self, name: &'static str, read: impl FnOnce() -> T) -> T {
        #[cold]
        #[inline(never)]
        fn close(recorder: &Recorder, name: &'static str, outer: Vec<Field>) {
            let fields = recorder.replace(outer);
            recorder.borrow_mut().extend(Field::group(name, fields));
        }
        let outer = self.recorder().map(RefCell::take);
        let outcome = read();
        if let (Some(recorder), Some(outer)) = (self.recorder(), outer) {
            close(recorder, name, outer);
        }
        outcome
    }
}
