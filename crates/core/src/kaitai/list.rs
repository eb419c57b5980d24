//! An attribute that repeats. Its first items are kept, and the others read again when wanted.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::eval::Env;
use super::object::{Object, aside};
use super::spec::{Attr, Repeat, Size};
use super::stream::{Cursor, Stream};
use super::value::{Fault, Outcome, Slot, Val};
use crate::{Span, limits};

pub(super) const KEPT: u64 = 256;
const MARK_EVERY: u64 = 64;

pub(super) struct List {
    owner: Rc<Object>,
    index: usize,
    io: Rc<Stream>,
    pub(super) count: Cell<u64>,
    /// Where every [`MARK_EVERY`]th item starts, until it is known that all have one size.
    marks: RefCell<Vec<Cursor>>,
    /// The bytes in [`MARK_EVERY`] items, if they have.
    stride: Cell<Option<u64>>,
    kept: RefCell<BTreeMap<u64, Slot>>,
}

impl List {
    pub(super) fn read(owner: &Rc<Object>, index: usize, io: &Rc<Stream>) -> Outcome<Slot> {
        let (count, marks, stride, kept) = Default::default();
        let list = Rc::new(Self {
            owner: owner.clone(),
            index,
            io: io.clone(),
            count,
            marks,
            stride,
            kept,
        });
        let start = io.cursor.get().next_bits_byte();
        let slot = || Slot::new(Val::List(list.clone()), io.in_file(start, io.pos()), "array");
        owner.publish(index, slot());
        let was_skimming = owner.run.is_skimming.get();
        let outcome = list.scan();
        owner.run.is_skimming.set(was_skimming);
        let place = (list.attr().id.as_str(), list.attr().line);
        outcome.map(|()| slot()).map_err(|fault| owner.place(fault, place, io).after(slot()))
    }

    fn attr(&self) -> &Attr {
        &self.owner.kind().attrs[self.index]
    }

    fn item(&self, index: u64) -> Outcome<Slot> {
        self.owner.run.nested(|| {
            Env { index: Some(index), ..Env::of(&self.owner) }.item(self.attr(), &self.io)
        })
    }

    fn scan(&self) -> Outcome<()> {
        let (attr, io, env) = (self.attr(), &self.io, Env::of(&self.owner));
        let wanted = match &attr.repeat {
            Repeat::Count(count) => env.eval(count)?.int()?.clamp(0, u64::MAX.into()) as u64,
            _ => u64::MAX,
        };
        let mut empty = 0;
        while self.count.get() < wanted && !(matches!(attr.repeat, Repeat::ToEnd) && io.is_at_end())
        {
            let (index, before) = (self.count.get(), io.cursor.get());
            if index % MARK_EVERY == 0 && self.stride.get().is_none() {
                self.marks.borrow_mut().push(before);
            }
            if index == KEPT && self.stride.get().is_none() {
                self.owner.run.is_skimming.set(true);
                if self.skip(wanted) {
                    continue;
                }
            }
            let slot = self.item(index).map_err(|mut fault| {
                if let Some(partial) = fault.partial.take() {
                    self.kept.borrow_mut().insert(index, *partial);
                    self.count.set(index + 1);
                }
                fault
            })?;
            self.count.set(index + 1);
            if index < KEPT {
                self.kept.borrow_mut().insert(index, slot.clone());
            }
            let is_last = match &attr.repeat {
                Repeat::Until(test) => {
                    Env { index: Some(index), current: Some(&slot.value), ..env }
                        .eval(test)
                        .and_then(|it| it.truth())
                }
                _ => Ok(false),
            };
            if index >= KEPT {
                slot.clear();
            }
            if is_last? {
                break;
            }
            empty += u64::from(io.cursor.get() == before);
            let is_hopeless = empty > KEPT && wanted > limits::ENTRIES as u64;
            if is_hopeless {
                return Err(Fault::limit(format!(
                    "items that take no bytes repeat over {} times, the limit",
                    limits::ENTRIES
                )));
            }
        }
        Ok(())
    }

    /// Steps over all the whole groups of items that there is room for, if they have one size.
    fn skip(&self, wanted: u64) -> bool {
        let (attr, marks) = (self.attr(), self.marks.borrow());
        let is_steady = match attr.size {
            _ if matches!(attr.repeat, Repeat::Until(_)) => false,
            Size::Own => {
                attr.terminator.is_none() && self.owner.run.spec.bits_of(&attr.kind, 0).is_some()
            }
            _ => attr.is_steady,
        };
        let stride = marks[1].pos - marks[0].pos;
        let are_even =
            (0..).zip(&*marks).all(|(at, it)| *it == Cursor::at(marks[0].pos + at * stride));
        if !is_steady || !are_even || stride == 0 {
            return false;
        }
        let groups = ((self.io.size - marks[0].pos) / stride).min(wanted / MARK_EVERY);
        self.stride.set(Some(stride));
        self.count.set(groups * MARK_EVERY);
        self.io.cursor.set(Cursor::at(marks[0].pos + groups * stride));
        true
    }

    fn mark(&self, group: u64) -> Cursor {
        let marks = self.marks.borrow();
        self.stride
            .get()
            .map_or_else(|| marks[group as usize], |it| Cursor::at(marks[0].pos + group * it))
    }

    /// Gives `take` each of these items, and whether it is then for the taker to clear.
    pub(super) fn each(&self, places: Range<u64>, take: &mut dyn FnMut(u64, Outcome<Slot>, bool)) {
        let mut next = places.start;
        while next < places.end {
            if let Some(slot) = { self.kept.borrow().get(&next).cloned() } {
                take(next, Ok(slot), false);
                next += 1;
                continue;
            }
            let (group, mut read) = (next / MARK_EVERY, Vec::new());
            let end = places.end.min((group + 1) * MARK_EVERY);
            let was_skimming = self.owner.run.is_skimming.replace(true);
            aside(&self.io, self.mark(group), || {
                for index in group * MARK_EVERY..end {
                    // An item that fails its check must not displace the next.
                    match self.item(index) {
                        Ok(slot) if index < next => slot.clear(),
                        Err(fault) if index < next => {
                            fault.partial.iter().for_each(|it| it.clear())
                        }
                        outcome => read.push((index, outcome)),
                    }
                }
            });
            self.owner.run.is_skimming.set(was_skimming);
            read.into_iter().for_each(|(index, outcome)| take(index, outcome, true));
            next = end;
        }
    }

    /// For an expression, which may keep it.
    pub(super) fn get(&self, index: u64) -> Outcome {
        if let Some(slot) = self.kept.borrow().get(&index) {
            return Ok(slot.value.clone());
        }
        let mut wanted = Ok(Val::Absent);
        let end = self.count.get().min((index + 1).next_multiple_of(MARK_EVERY));
        self.each(index..end, &mut |at, outcome, _| {
            let keep = |slot| self.kept.borrow_mut().entry(at).or_insert(slot).value.clone();
            let outcome = outcome.map(keep);
            if at == index {
                wanted = outcome;
            }
        });
        wanted
    }

    /// Places that include every item with a byte in `span` of the file.
    pub(super) fn places_in(&self, span: Span) -> Range<u64> {
        let groups = self.count.get().div_ceil(MARK_EVERY);
        let before = |offset: u64| {
            let (mut low, mut high) = (0, groups);
            while low < high {
                let middle = low.midpoint(high);
                let start = self.mark(middle).pos;
                (low, high) = if self.io.in_file(start, start).start < offset {
                    (middle + 1, high)
                } else {
                    (low, middle)
                };
            }
            low
        };
        before(span.start + 1).saturating_sub(1) * MARK_EVERY..before(span.end()) * MARK_EVERY
    }

    /// Whether its first item has instances, which may lie anywhere.
    pub(super) fn reaches_out(&self) -> bool {
        let has_pos = |object: &Object| object.kind().attrs.iter().any(|it| it.pos.is_some());
        matches!(self.kept.borrow().get(&0), Some(Slot { value: Val::Object(it), .. }) if has_pos(it))
    }

    pub(super) fn clear(&self) {
        self.kept.take().values().for_each(Slot::clear);
    }
}
