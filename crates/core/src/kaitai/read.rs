//! Reading one attribute.

use std::rc::Rc;

use super::eval::Env;
use super::list::List;
use super::object::{MOST_UNPACKED, aside};
use super::spec::{Attr, Check, Kind, Process, Repeat, Size, width};
use super::stream::{Cursor, Origin, Stream};
use super::value::{Charset, Fault, Outcome, Slot, Val};
use crate::{ByteOrder, Encoding, Span};

/// A structure with a larger size than this is not read until somebody looks at it.
const READ_AT_ONCE: u64 = 64 << 10;

impl Env<'_> {
    pub(super) fn attribute(self, index: usize) -> Outcome<Slot> {
        let (object, attr) = (self.object, &self.object.kind().attrs[index]);
        let made = |value| Slot::new(value, object.io.in_file(object.start, object.start), "value");
        let read = || {
            if let Some(condition) = &attr.condition
                && !self.eval(condition)?.truth()?
            {
                return Ok(made(Val::Absent));
            }
            if let Some(value) = &attr.value {
                return self.checked(attr, made(self.eval(value)?));
            }
            let io = match attr.io.as_ref().map(|it| self.eval(it)).transpose()? {
                Some(Val::Io(io)) => io,
                Some(other) => return other.is_not("a stream"),
                None => object.io.clone(),
            };
            let here = || match attr.repeat {
                Repeat::Once => self.item(attr, &io),
                _ => List::read(object, index, &io),
            };
            match &attr.pos {
                Some(pos) => aside(&io, Cursor::at(self.eval(pos)?.amount()?), here),
                None => here(),
            }
        };
        object
            .run
            .nested(read)
            .map_err(|fault| object.place(fault, (&attr.id, attr.line), &object.io))
    }

    /// The attribute, or one of its repeats.
    pub(super) fn item(self, attr: &Attr, io: &Rc<Stream>) -> Outcome<Slot> {
        let read = || {
            let kind = match &attr.kind {
                Kind::Switch(switch) => self.choose(switch)?,
                kind => Some(kind),
            };
            let has_end = !matches!(attr.size, Size::Own) || attr.terminator.is_some();
            let mut slot = match kind {
                Some(&Kind::Number(name, order)) if !has_end => self.number(io, name, order)?,
                Some(&Kind::Bits(count, order)) if !has_end => bits(attr, io, count, order)?,
                Some(&Kind::User(index, _)) if !has_end => {
                    let object = self.structure(attr, kind, index, (io.clone(), false))?;
                    let outcome = object.read();
                    let slot =
                        Slot::new(Val::Object(object.clone()), object.span_so_far(), "struct");
                    outcome.map_err(|it| it.after(slot.clone()))?;
                    slot
                }
                None if !has_end => {
                    return Ok(Slot::new(Val::Absent, io.in_file(io.pos(), io.pos()), ""));
                }
                kind => self.bounded(attr, kind, io)?,
            };
            if io.origin() != Origin::File || attr.process.is_some() {
                slot.encoding = Encoding::Opaque;
            }
            self.checked(attr, slot)
        };
        read().map_err(|fault| self.object.place(fault, (&attr.id, attr.line), io))
    }

    fn number(self, io: &Stream, name: &'static str, order: Option<ByteOrder>) -> Outcome<Slot> {
        let (len, start) = (width(name), io.pos());
        let order = order.or(self.object.order.get()).unwrap_or(ByteOrder::Little);
        let (raw, unused) = (io.integer(len, order)?, 64 - 8 * len);
        let (value, encoding) = match name.as_bytes()[0] {
            b'u' => (Val::Int(raw.into()), Encoding::Unsigned(order)),
            b's' => (Val::Int(((raw << unused) as i64 >> unused).into()), Encoding::Signed(order)),
            _ if len == 4 => {
                (Val::Float(f32::from_bits(raw as u32).into()), Encoding::Float(order))
            }
            _ => (Val::Float(f64::from_bits(raw)), Encoding::Float(order)),
        };
        Ok(Slot { value, span: io.in_file(start, start + len), type_name: name, encoding })
    }

    fn structure(
        self,
        attr: &Attr,
        kind: Option<&Kind>,
        index: usize,
        io: (Rc<Stream>, bool),
    ) -> Outcome<Rc<super::object::Object>> {
        let given = if let Some(Kind::User(_, given)) = kind { &given[..] } else { &[] };
        let arguments = given.iter().map(|it| self.eval(it)).collect::<Outcome<_>>()?;
        let parent = match attr.parent.as_ref().map(|it| self.eval(it)).transpose()? {
            Some(Val::Object(parent)) => Some(parent),
            Some(_) => None,
            None => Some(self.object.clone()),
        };
        self.object.child(index, io, parent, arguments)
    }

    /// Whatever ends at a size or a terminator.
    fn bounded(self, attr: &Attr, kind: Option<&Kind>, io: &Stream) -> Outcome<Slot> {
        let start = io.pos();
        let zero = matches!(kind, Some(Kind::Text { ends_in_zero: true }));
        let zero = zero.then(|| &[0; 2][..attr.charset.map_or(1, Charset::unit)]);
        let mark = attr.terminator.as_deref().or(zero);
        let mut bytes = self.stretch(attr, mark, io)?;
        let span = io.in_file(start, io.pos().max(start + bytes.size));
        if let Some(process) = &attr.process {
            bytes = self
                .processed(process, &bytes)
                .map_err(|it| Fault { error: it.error.at(span.start), ..it })?;
        }
        let slot = |value, type_name| Slot::new(value, span, type_name);
        Ok(match kind {
            Some(Kind::Text { .. }) => {
                let charset = attr.charset.ok_or_else(|| Fault::new("it needs an encoding"))?;
                let is_plain = mark.is_none_or(|it| it == [0])
                    && attr.pad.is_none_or(|it| it == 0)
                    && !attr.includes;
                let encoding = match (charset, &attr.size) {
                    _ if !is_plain || span.len == 0 => Encoding::Opaque,
                    (Charset::Web(text), Size::Own) if span.len > bytes.size => {
                        Encoding::Terminated(text)
                    }
                    (Charset::Web(text), _) => Encoding::Padded(text),
                    _ => Encoding::Opaque,
                };
                Slot { encoding, ..slot(Val::Text(charset.decode(&self.contents(&bytes)?)), "str") }
            }
            Some(&Kind::User(index, _)) => {
                let is_put_off = self.object.run.is_skimming.get() || bytes.size > READ_AT_ONCE;
                let object = self.structure(attr, kind, index, (bytes, true))?;
                let slot = slot(Val::Object(object.clone()), "struct");
                if !is_put_off {
                    object.read().map_err(|it| it.after(slot.clone()))?;
                }
                slot
            }
            Some(&Kind::Number(name, order)) => self.number(&bytes, name, order)?,
            Some(&Kind::Bits(count, order)) => bits(attr, &bytes, count, order)?,
            _ => slot(Val::Bytes(bytes), "bytes"),
        })
    }

    fn stretch(self, attr: &Attr, mark: Option<&[u8]>, io: &Stream) -> Outcome<Rc<Stream>> {
        let (run, rest) = (&self.object.run, io.size.saturating_sub(io.pos()));
        let mark_len = mark.map_or(0, |it| it.len() as u64);
        let kept = if attr.includes { mark_len } else { 0 };
        let find = |io: &Stream, from| {
            let found = mark.map(|it| io.find(from, it)).transpose()?.flatten();
            run.spend(mark.map_or(0, |_| found.unwrap_or(io.size.saturating_sub(from)) / 8))?;
            Outcome::Ok(found)
        };
        let whole = match &attr.size {
            Size::Given(size) => io.part(io.take(self.eval(size)?.amount()?)?),
            Size::Rest => io.part(io.take(rest)?),
            Size::Own => {
                return match find(io, io.pos())? {
                    Some(len) => {
                        let taken = io.take(len + if attr.consumes { mark_len } else { 0 })?;
                        Ok(io.part(Span::new(taken.start, len + kept)))
                    }
                    None if attr.needs_terminator => {
                        Err(Fault::new("the bytes end before its terminator"))
                    }
                    None => Ok(io.part(io.take(rest)?)),
                };
            }
        };
        let len = match (find(&whole, 0)?, attr.pad) {
            (Some(len), _) => len + kept,
            (None, Some(pad)) => self
                .contents(&whole)?
                .iter()
                .rposition(|&it| it != pad)
                .map_or(0, |it| it as u64 + 1),
            (None, None) => return Ok(whole),
        };
        Ok(whole.part(Span::new(0, len)))
    }

    fn processed(self, process: &Process, stored: &Stream) -> Outcome<Rc<Stream>> {
        let (run, mut bytes, start) =
            (&self.object.run, self.contents(stored)?, stored.in_file(0, 0).start);
        let mut is_apart = matches!(stored.origin(), Origin::Apart(_));
        match process {
            Process::Xor(key) => {
                let key = match self.eval(key)? {
                    Val::Bytes(key) => self.contents(&key)?,
                    key => vec![key.int()? as u8],
                };
                bytes.iter_mut().zip(key.iter().cycle()).for_each(|(byte, key)| *byte ^= key);
            }
            Process::Rotate(bits, is_left) => {
                let bits = self.eval(bits)?.int()?.rem_euclid(8) as u32;
                bytes
                    .iter_mut()
                    .for_each(|it| *it = it.rotate_left(if *is_left { bits } else { 8 - bits }));
            }
            Process::Zlib => {
                let room = (MOST_UNPACKED - run.unpacked.get()) as usize;
                bytes =
                    fdeflate::decompress_to_vec_bounded(&bytes, room).map_err(
                        |error| match error {
                            fdeflate::BoundedDecompressionError::OutputTooLarge { .. } => {
                                run.unpacked.set(MOST_UNPACKED);
                                Fault::limit("over 256 MiB are unpacked at once, the limit")
                            }
                            _ => Fault::new("this is no whole zlib stream"),
                        },
                    )?;
                run.unpacked.update(|it| MOST_UNPACKED.min(it + bytes.len() as u64));
                run.allow(bytes.len() as u64);
                is_apart = true;
            }
        }
        Ok(Stream::of(
            Rc::new(bytes),
            if is_apart { Origin::Apart(start) } else { Origin::Scrambled(start) },
        ))
    }

    /// With its enum's names, if it passes every check.
    fn checked(self, attr: &Attr, mut slot: Slot) -> Outcome<Slot> {
        if let (Some(names), Val::Int(number)) = (&attr.names, &slot.value) {
            slot.value = Val::Enum(*number, names.clone());
        }
        let env = Env { current: Some(&slot.value), ..self };
        for check in &attr.checks {
            let wanted = match check {
                Check::Against(sign, all) => {
                    let all = all.iter().map(|it| env.eval(it)).collect::<Outcome<Vec<_>>>()?;
                    let fits = all.iter().map(|it| env.apply(sign, &slot.value, it)?.truth());
                    let words = [("==", ""), (">=", "at least "), ("<=", "at most ")];
                    let words = words.iter().find(|it| it.0 == *sign).map_or("", |it| it.1);
                    let shown = || Vec::from_iter(all.iter().map(Val::shown)).join(" or ");
                    (!fits.collect::<Outcome<Vec<_>>>()?.contains(&true))
                        .then(|| words.to_owned() + &shown())
                }
                Check::Holds(test) => {
                    (!env.eval(test)?.truth()?).then(|| "a value that passes its test".into())
                }
                Check::InEnum => {
                    let is_named = matches!(&slot.value, Val::Enum(number, names) if names.contains_key(number));
                    (!is_named).then(|| "one of its enum's values".into())
                }
            };
            if let Some(wanted) = wanted {
                let fault = Fault::new(format!("expected {wanted}, found {}", slot.value.shown()));
                return Err(Fault { error: fault.error.at(slot.span.start), ..fault }.after(slot));
            }
        }
        Ok(slot)
    }
}

fn bits(attr: &Attr, io: &Stream, count: u32, order: ByteOrder) -> Outcome<Slot> {
    let (start, raw) = (io.cursor.get().next_bits_byte(), io.bits(count, order)?);
    let value =
        if count == 1 && attr.names.is_none() { Val::Bool(raw == 1) } else { Val::Int(raw.into()) };
    Ok(Slot::new(value, io.in_file(start, io.pos()), "bits"))
}
