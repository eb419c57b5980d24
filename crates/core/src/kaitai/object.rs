//! One value of a template's type, read as far as it has been asked for.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use super::eval::Env;
use super::spec::{Endian, Spec, Type};
use super::stream::{Cursor, Stream};
use super::value::{Fault, Outcome, Slot, Val};
use crate::{ByteOrder, Error, Span, limits};

/// Of structures and expressions that wait for each other. Each takes some of the stack.
const MOST_WAITING: usize = 400;
pub(super) const MOST_UNPACKED: u64 = 256 << 20;

/// One reading of one file.
pub(super) struct Run {
    pub(super) spec: Rc<Spec>,
    size: u64,
    /// What is left to the question that is being answered.
    steps: Cell<u64>,
    pub(super) unpacked: Cell<u64>,
    waiting: Cell<usize>,
    /// Whether items are only being counted, so that what has a size need not be entered.
    pub(super) is_skimming: Cell<bool>,
}

impl Run {
    pub(super) fn new(spec: Rc<Spec>, size: u64) -> Rc<Self> {
        let (steps, unpacked, waiting, is_skimming) = Default::default();
        let run = Self { spec, size, steps, unpacked, waiting, is_skimming };
        run.refill();
        Rc::new(run)
    }

    pub(super) fn refill(&self) {
        self.steps.set(2_000_000);
        self.unpacked.set(0);
        self.allow(self.size);
    }

    /// Allows for reading so many more bytes.
    pub(super) fn allow(&self, bytes: u64) {
        self.steps.set(self.steps.get().saturating_add(bytes.saturating_mul(32)));
    }

    pub(super) fn spend(&self, steps: u64) -> Outcome<()> {
        let left = self.steps.get().checked_sub(steps);
        self.steps.set(left.unwrap_or(0));
        left.map(drop)
            .ok_or_else(|| Fault::limit("the template takes over 32 steps a byte, the limit"))
    }

    pub(super) fn nested<T>(&self, work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        self.spend(1)?;
        if self.waiting.get() >= MOST_WAITING {
            return Err(Fault::limit(format!(
                "over {MOST_WAITING} values wait for each other, the limit"
            )));
        }
        self.waiting.update(|it| it + 1);
        let outcome = work();
        self.waiting.update(|it| it - 1);
        outcome
    }
}

#[derive(Clone, Default)]
pub(super) enum State {
    #[default]
    Unread,
    Reading,
    Read(Slot),
    Failed(Error, Option<Box<Slot>>),
}

pub(super) struct Object {
    pub(super) run: Rc<Run>,
    pub(super) type_index: usize,
    pub(super) io: Rc<Stream>,
    /// Whether that is its alone.
    pub(super) has_own_io: bool,
    pub(super) start: u64,
    pub(super) parent: Option<Rc<Object>>,
    /// The nearest value of its file's outermost type.
    pub(super) root: Weak<Object>,
    pub(super) arguments: Vec<Val>,
    pub(super) order: Cell<Option<ByteOrder>>,
    depth: usize,
    /// One for each of its type's attributes, once its `seq` has been begun.
    pub(super) states: RefCell<Vec<State>>,
    is_begun: Cell<bool>,
    /// What stopped its `seq`.
    pub(super) fault: RefCell<Option<Error>>,
}

impl Object {
    pub(super) fn top(run: Rc<Run>, io: Rc<Stream>) -> Rc<Self> {
        Rc::new_cyclic(|root| Self::bare(run, 0, io, true, root.clone()))
    }

    fn bare(
        run: Rc<Run>,
        type_index: usize,
        io: Rc<Stream>,
        has_own_io: bool,
        root: Weak<Self>,
    ) -> Self {
        let (arguments, order, states, is_begun, fault) = Default::default();
        let start = io.cursor.get().next_bits_byte();
        Self {
            run,
            type_index,
            io,
            has_own_io,
            start,
            parent: None,
            root,
            arguments,
            order,
            depth: 0,
            states,
            is_begun,
            fault,
        }
    }

    pub(super) fn child(
        &self,
        type_index: usize,
        (io, has_own_io): (Rc<Stream>, bool),
        parent: Option<Rc<Self>>,
        arguments: Vec<Val>,
    ) -> Outcome<Rc<Self>> {
        if self.depth + 1 >= limits::DEPTH {
            return Err(Fault::limit(format!(
                "types nest deeper than the limit of {}",
                limits::DEPTH
            )));
        }
        let is_imported = self.run.spec.types[type_index].file != self.kind().file;
        Ok(Rc::new_cyclic(|own| Self {
            parent,
            arguments,
            order: self.order.clone(),
            depth: self.depth + 1,
            ..Self::bare(
                self.run.clone(),
                type_index,
                io,
                has_own_io,
                if is_imported { own } else { &self.root }.clone(),
            )
        }))
    }

    pub(super) fn kind(&self) -> &Type {
        &self.run.spec.types[self.type_index]
    }

    /// Says where in the template and in the file it arose, unless it does already.
    pub(super) fn place(&self, fault: Fault, (name, line): (&str, u32), io: &Stream) -> Fault {
        if fault.is_placed {
            return fault;
        }
        let file = &self.run.spec.files[self.kind().file].0;
        let cause = format!("{name}, on line {line} of {file}: {}", fault.error.cause());
        let error =
            Error::new(fault.error.kind(), cause).at(fault.error.offset().unwrap_or(io.offset()));
        Fault { error, is_placed: true, ..fault }
    }

    /// Reads its `seq`, if that has not been begun.
    pub(super) fn read(self: &Rc<Self>) -> Outcome<()> {
        if self.is_begun.replace(true) {
            return Ok(());
        }
        let kind = self.kind();
        self.states.replace(vec![State::Unread; kind.attrs.len()]);
        let outcome = self.run.nested(|| {
            self.run.spend(kind.attrs.len() as u64 / 8)?;
            match &kind.endian {
                Endian::Fixed(order) => self.order.set(Some(*order)),
                Endian::Switch(switch) => {
                    let none = || Fault::new("no case of its endian fits");
                    self.order.set(Some(*Env::of(self).choose(switch)?.ok_or_else(none)?));
                }
                Endian::Inherited => {}
            }
            (0..kind.seq_len).try_for_each(|index| self.fill(index).map(drop))
        });
        outcome.map_err(|fault| {
            let fault = self.place(fault, (&kind.name, kind.node.place.0), &self.io);
            self.fault.replace(Some(fault.error.clone()));
            fault
        })
    }

    /// Makes a list known while it is being read, since an item may depend on those before it.
    pub(super) fn publish(&self, index: usize, slot: Slot) {
        self.states.borrow_mut()[index] = State::Read(slot);
    }

    fn fill(self: &Rc<Self>, index: usize) -> Outcome<Slot> {
        self.states.borrow_mut()[index] = State::Reading;
        let mut outcome = Env::of(self).attribute(index);
        self.states.borrow_mut()[index] = match &mut outcome {
            Ok(slot) => State::Read(slot.clone()),
            Err(fault) => State::Failed(fault.error.clone(), fault.partial.take()),
        };
        outcome
    }

    pub(super) fn get(self: &Rc<Self>, index: usize) -> Outcome<Slot> {
        // What came before a fault can still be had.
        self.read().ok();
        let (state, id) = (self.states.borrow().get(index).cloned(), &self.kind().attrs[index].id);
        match (state, self.fault.borrow().clone()) {
            (Some(State::Read(slot)), _) => return Ok(slot),
            (Some(State::Failed(error, _)), _) => return Err(Fault::again(&error)),
            (Some(State::Reading), _) => return Err(Fault::new(format!("{id} depends on itself"))),
            (Some(_), _) if index >= self.kind().seq_len => {}
            (_, Some(error)) => return Err(Fault::again(&error)),
            _ => return Err(Fault::new(format!("{id} has not been read yet"))),
        }
        self.fill(index)
    }

    /// The bytes that its `seq` has taken, if it shares its stream.
    pub(super) fn span_so_far(&self) -> Span {
        self.io.in_file(self.start, self.io.pos())
    }

    pub(super) fn clear(&self) {
        for (state, attr) in self.states.take().iter().zip(&self.kind().attrs) {
            match state {
                _ if attr.value.is_some() => {}
                State::Read(slot) => slot.clear(),
                State::Failed(_, Some(slot)) => slot.clear(),
                _ => {}
            }
        }
    }
}

/// Does work at another place in a stream, and goes back.
pub(super) fn aside<T>(io: &Stream, place: Cursor, work: impl FnOnce() -> T) -> T {
    let before = io.cursor.replace(place);
    let outcome = work();
    io.cursor.set(before);
    outcome
}
