//! Long lists, which a trace keeps as one field with marks and reads again on demand.

use std::rc::Rc;

use super::Context;
use super::faults::were_found;
use super::text::{Numbers, Text};
use crate::dissect::Layout;
use crate::{Field, Result, Span};

/// A list whose items `item` reads again, given each one's place.
pub(super) fn lazy_list(
    name: &'static str,
    (span, count, layout): (Span, u64, Layout),
    numbers: Numbers,
    item: impl Fn(&mut Text<'_>, u64) -> Result<()> + 'static,
) -> Field {
    Field::list(name, span, count, layout, move |r, place| {
        let mut t = Text::new(r.rest(), r.offset(), r.trace);
        t.numbers = numbers;
        item(&mut t, place).and(r.skip(t.at))
    })
}

/// The items that have been read quietly since `start`.
struct Marks {
    start: u64,
    count: u64,
    marks: Vec<u64>,
}

impl Marks {
    fn new(start: u64) -> Self {
        Self { start, count: 0, marks: Vec::new() }
    }

    fn push(&mut self, offset: u64) {
        if self.count.is_multiple_of(Layout::MARK_EVERY) {
            self.marks.push(offset);
        }
        self.count += 1;
    }

    /// Records the list, which ends where `t` stands.
    fn note(
        self,
        t: &Text<'_>,
        name: &'static str,
        item: impl Fn(&mut Text<'_>, u64) -> Result<()> + 'static,
    ) {
        if self.count > 0 {
            let shape = (t.since(self.start), self.count, Layout::Marks(self.marks));
            t.trace.add(|| lazy_list(name, shape, t.numbers, item));
        }
    }
}

impl Text<'_> {
    /// Whether a failure here means that the numbers ran out.
    pub(super) fn has_run_out(&self) -> bool {
        if self.is_binary() {
            return self.rest().len() < 4;
        }
        self.peek() == Some(b'{') || self.is_at_end_of_object() && self.peek() != Some(b';')
    }

    /// As many items as the header promised. Each adds to `state`, and makes one field.
    pub(super) fn counted<S: Default>(
        &mut self,
        name: &'static str,
        count: u32,
        state: &mut S,
        item: impl Fn(&mut Text<'_>, &mut S) -> Result<()> + 'static,
    ) -> Result<()> {
        let shortfall =
            |found| Some(format!("the header promises {count} {name}, but {}", were_found(found)));
        self.run(name, |_, found| found < count.into(), shortfall, state, item)
    }

    /// Items for as long as `more` says so, given the number read. If the numbers run out,
    /// `shortfall` is given the same, and may reword the error.
    pub(super) fn run<S: Default>(
        &mut self,
        name: &'static str,
        more: impl Fn(&Text<'_>, u64) -> bool,
        shortfall: impl Fn(u64) -> Option<String>,
        state: &mut S,
        item: impl Fn(&mut Text<'_>, &mut S) -> Result<()> + 'static,
    ) -> Result<()> {
        let (mut marks, mut quiet) = (Marks::new(self.offset()), self.quiet());
        let mut outcome = Ok(());
        while more(&quiet, marks.count) {
            let before = quiet;
            if let Err(error) = item(&mut quiet, state) {
                let has_run_out = error.offset() == Some(quiet.offset()) && quiet.has_run_out();
                let cause = shortfall(marks.count).filter(|_| has_run_out);
                (outcome, quiet) = (Err(cause.map_or(error, |cause| quiet.fault(cause))), before);
                break;
            }
            marks.push(before.offset());
        }
        self.catch_up(&quiet);
        if self.trace.is_on() {
            let item = Rc::new(move |t: &mut Text<'_>| item(t, &mut S::default()));
            let replayed = item.clone();
            marks.note(self, name, move |t, _| replayed(t));
            if outcome.is_err() {
                // Show the item that failed, as far as it goes.
                let _ = item(self);
            }
        }
        outcome
    }

    /// Objects or commands, which may be few and huge or many and small. The first are recorded
    /// as they are read; after those, only the ones too large to read again on every look.
    pub(super) fn sequence<T: 'static>(
        &mut self,
        cx: &mut Context,
        name: &'static str,
        more: impl Fn(&Text<'_>) -> bool,
        item: fn(&mut Text<'_>, &mut Context) -> Result<T>,
    ) -> Result<Vec<T>> {
        const EAGER: usize = 256;
        let mut items = Vec::new();
        while more(self) && (items.len() < EAGER || !self.trace.is_on()) {
            items.push(item(self, cx)?);
        }
        if more(self) {
            self.lazy_tail(cx, name, &more, item, &mut items)?;
        }
        Ok(items)
    }

    fn lazy_tail<T: 'static>(
        &mut self,
        cx: &mut Context,
        name: &'static str,
        more: &dyn Fn(&Text<'_>) -> bool,
        item: fn(&mut Text<'_>, &mut Context) -> Result<T>,
        items: &mut Vec<T>,
    ) -> Result<()> {
        const SMALL: usize = 8192;
        let setting = cx.setting;
        let fresh = move || Context { setting, ..Context::default() };
        let replay = move |t: &mut Text<'_>, _| item(t, &mut fresh()).map(drop);
        let mut marks = Marks::new(self.offset());
        while more(self) {
            let mut quiet = self.quiet();
            let outcome = item(&mut quiet, cx);
            if outcome.is_ok() && quiet.at - self.at <= SMALL {
                marks.push(self.offset());
            } else {
                std::mem::replace(&mut marks, Marks::new(quiet.offset())).note(self, name, replay);
                let _ = replay(self, 0);
            }
            self.catch_up(&quiet);
            items.push(outcome?);
        }
        marks.note(self, name, replay);
        Ok(())
    }
}
