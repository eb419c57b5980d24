//! What has been read, as a dissection's fields.

use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::rc::Rc;

use super::list::{KEPT, List};
use super::object::{Object, State};
use super::stream::Origin;
use super::value::{Outcome, Slot, Val};
use crate::dissect::Maker;
use crate::{Error, Field, Role, Span, Value, limits};

/// So many fields are made at once, which lets a structure's bytes include those that it points to.
const AT_ONCE: u64 = 20_000;
/// A longer string of bytes has no value but its size.
const SPELT_BYTES: u64 = 256;

/// A structure or a list that is on show, and those above it.
struct Shown {
    slot: Slot,
    /// Whether nothing else will clear it.
    is_loose: bool,
    above: Option<Rc<Shown>>,
    depth: usize,
}

impl Drop for Shown {
    fn drop(&mut self) {
        if self.is_loose {
            self.slot.clear();
        }
    }
}

#[derive(Default)]
struct Builder {
    made: Cell<u64>,
}

/// The fields of a template's outermost type.
pub(super) fn of_top(top: Rc<Object>, span: Span) -> Vec<Field> {
    let slot = Slot::new(Val::Object(top), span, "struct");
    Builder::default().inside(&Rc::new(Shown { slot, is_loose: true, above: None, depth: 0 }))
}

fn named(mut field: Field, name: &Rc<String>, index: Option<u64>) -> Field {
    field.rename(String::clone(name));
    field.index = index;
    field
}

fn fault(error: &Error) -> Field {
    Field::fault(error, Span::new(0, u64::MAX))
}

fn leaf(Slot { value: own, span, type_name, encoding }: &Slot) -> Field {
    let whole = |number: i128| match (u64::try_from(number), i64::try_from(number)) {
        (Ok(number), _) if !type_name.starts_with('s') => Value::Unsigned(number),
        (_, Ok(number)) => Value::Signed(number),
        _ => Value::Text(number.to_string()),
    };
    let (role, value, meaning) = match own {
        Val::Int(number) => (Role::Number, whole(*number), None),
        Val::Enum(number, names) => (Role::Number, whole(*number), names.get(number).cloned()),
        Val::Bool(truth) => {
            (Role::Number, Value::Unsigned((*truth).into()), Some(truth.to_string()))
        }
        Val::Float(number) => (Role::Number, Value::Float(*number), None),
        Val::Text(text) => (Role::Text, Value::Text(text.to_string()), None),
        Val::Bytes(bytes) if bytes.size <= SPELT_BYTES => {
            (Role::Text, Value::Text(own.shown()), None)
        }
        Val::Bytes(bytes) => (
            Role::Bulk,
            Value::None,
            (bytes.size != span.len).then(|| format!("{} bytes", bytes.size)),
        ),
        _ => (Role::Bulk, Value::None, Some(own.noun().into())),
    };
    let type_name = if matches!(own, Val::Bytes(_)) { "bytes" } else { type_name };
    let mut field = Field::leaf("value", *span, type_name, role, value).stored_as(*encoding);
    field.meaning = meaning;
    field
}

impl Builder {
    /// `is_own` unless an expression gave it, from wherever it lies.
    fn field(
        &self,
        slot: Slot,
        name: &Rc<String>,
        above: &Rc<Shown>,
        [is_own, is_loose]: [bool; 2],
    ) -> Field {
        self.made.update(|it| it + 1);
        let (span, room) = (slot.span, AT_ONCE.saturating_sub(self.made.get()));
        let (count, is_worth_it) = match &slot.value {
            Val::Object(object) => {
                let mut way = std::iter::successors(Some(above), |it| it.above.as_ref());
                let is_same = |other: &Object| {
                    let place = |it: &Object| it.io.in_file(it.start, it.io.size);
                    let is_there = Rc::ptr_eq(&other.io, &object.io) && other.start == object.start
                        || place(object).len > 0
                            && place(other) == place(object)
                            && other.io.origin() == object.io.origin();
                    std::ptr::eq(other, &**object)
                        || other.type_index == object.type_index
                            && object.arguments.is_empty()
                            && is_there
                };
                if way.any(|it| matches!(&it.slot.value, Val::Object(other) if is_same(other))) {
                    let mut field = Field::leaf(
                        "value",
                        Span::new(span.start, 0),
                        "struct",
                        Role::Pointer,
                        Value::None,
                    );
                    (field.target, field.meaning) = (
                        Some(object.span_so_far().start),
                        Some("a structure that holds this".into()),
                    );
                    return field;
                }
                (None, room > 0 && above.depth < 32)
            }
            Val::List(list) => {
                let count = list.count.get();
                (Some(count), count <= room && (count <= KEPT || list.reaches_out()))
            }
            Val::Array(items) => (Some(items.len() as u64), false),
            _ => return leaf(&slot),
        };
        if above.depth >= limits::DEPTH {
            let cause = format!("{name} nests deeper than the limit of {}", limits::DEPTH);
            return fault(&Error::limit(span.start, cause));
        }
        let shown =
            Rc::new(Shown { slot, is_loose, above: Some(above.clone()), depth: above.depth + 1 });
        let later = Later { shown, name: name.clone(), is_own, fields: OnceCell::new() };
        match is_own && is_worth_it {
            true => Field::holding(span, count, later.make(self, 0..count.unwrap_or(0))),
            false => Field::made(span, count, later),
        }
    }

    /// The fields of a structure.
    fn inside(&self, shown: &Rc<Shown>) -> Vec<Field> {
        let (Val::Object(object), mut fields) = (&shown.slot.value, Vec::new()) else {
            return Vec::new();
        };
        object.read().ok();
        let (kind, stop) = (object.kind(), object.fault.borrow().clone());
        // Once the `seq` has failed, its instances would only fail after it.
        let attrs = &kind.attrs[..if stop.is_some() { kind.seq_len } else { kind.attrs.len() }];
        for (index, attr) in attrs.iter().enumerate() {
            let error = (index >= kind.seq_len).then(|| object.get(index).err()).flatten();
            let slot = match object.states.borrow().get(index).cloned() {
                Some(State::Read(slot)) => Some(slot),
                Some(State::Failed(_, partial)) => partial.map(|it| *it),
                _ => None,
            };
            if let Some(slot) = slot.filter(|it| !matches!(it.value, Val::Absent)) {
                let field = self.field(slot, &attr.id, shown, [attr.value.is_none(), false]);
                fields.push(if field.role == Role::Fault {
                    field
                } else {
                    named(field, &attr.id, None)
                });
            }
            fields.extend(error.map(|it| fault(&it.error)));
        }
        let span = shown.slot.span;
        for (name, value) in kind.params.iter().zip(&object.arguments) {
            let (name, slot) = (
                Rc::new(name.clone()),
                Slot::new(value.clone(), Span::new(span.start, 0), "parameter"),
            );
            fields.push(named(self.field(slot, &name, shown, [false; 2]), &name, None));
        }
        if matches!(object.io.origin(), Origin::Apart(_)) && span.len > 0 {
            fields.push(Field::leaf("_raw", span, "bytes", Role::Bulk, Value::None));
        }
        // The dissection itself adds the outermost's, and a structure that shares its stream stops that too.
        fields.extend(
            stop.filter(|_| shown.above.is_some() && object.has_own_io).as_ref().map(fault),
        );
        fields
    }
}

/// What is inside a field, made when somebody looks.
struct Later {
    shown: Rc<Shown>,
    name: Rc<String>,
    is_own: bool,
    fields: OnceCell<Vec<Field>>,
}

impl Later {
    fn make(&self, builder: &Builder, places: Range<u64>) -> Vec<Field> {
        let mut fields = Vec::new();
        let mut add = |index, outcome: Outcome<Slot>, is_loose| {
            fields.push(match outcome {
                Ok(slot) => named(
                    builder.field(slot, &self.name, &self.shown, [self.is_own, is_loose]),
                    &self.name,
                    Some(index),
                ),
                Err(failure) => {
                    failure.partial.iter().for_each(|it| it.clear());
                    fault(&failure.error)
                }
            });
        };
        match &self.shown.slot.value {
            Val::List(list) => list.each(places, &mut add),
            Val::Array(items) => {
                let made =
                    |index| Slot::new(items[index as usize].clone(), self.shown.slot.span, "value");
                places.for_each(|index| add(index, Ok(made(index)), false));
            }
            _ => return builder.inside(&self.shown),
        }
        fields
    }

    fn afresh(&self, places: Range<u64>) -> Vec<Field> {
        let mut way = std::iter::successors(Some(&self.shown), |it| it.above.as_ref());
        let run = way.find_map(|it| {
            if let Val::Object(object) = &it.slot.value { Some(&object.run) } else { None }
        });
        run.inspect(|it| it.refill());
        self.make(&Builder::default(), places)
    }

    fn all(&self) -> &[Field] {
        self.fields.get_or_init(|| self.afresh(0..0))
    }

    fn list(&self) -> Option<&List> {
        if let Val::List(list) = &self.shown.slot.value { Some(list) } else { None }
    }
}

impl Maker for Later {
    fn count(&self) -> u64 {
        match &self.shown.slot.value {
            Val::List(list) => list.count.get(),
            Val::Array(items) => items.len() as u64,
            _ => self.all().len() as u64,
        }
    }

    fn fields(&self, places: Range<u64>) -> Vec<Field> {
        match self.shown.slot.value {
            Val::Object(_) => self.all()[places.start as usize..places.end as usize].to_vec(),
            _ => self.afresh(places),
        }
    }

    fn places_in(&self, span: Span) -> Range<u64> {
        self.list().map_or(0..u64::MAX, |list| list.places_in(span))
    }
}
