//! Prints the field tree as it is read, so that a long array is never held whole.

use std::io::Write;

use hexcavate_core::{Dissection, Error, Field, Layer, Role, Span, Value};
use hexcavate_engine::fields::{Allowance, inside};
use hexcavate_vfs::Entry;

use crate::args::DissectArgs;
use crate::failure::{Failure, Result};
use crate::field_path;
use crate::terminal::{self, printable};

const BYTES_SHOWN: u64 = 8;

pub fn run(
    entry: &Entry,
    layer: &Layer,
    args: &DissectArgs,
    json: bool,
    out: &mut dyn Write,
) -> Result<()> {
    let dissection = layer.dissect();
    let (wanted, any) =
        (args.named.as_ref().or(args.field.as_ref()), |_: &Dissection, _: &Field| true);
    let chosen =
        field_path::find(&dissection, wanted.map_or("", String::as_str), any).map_err(|miss| {
            let usage = || {
                Failure::Usage(format!(
                    "there is no such field; the fields {}",
                    miss.choices(&dissection, any)
                ))
            };
            dissection.fault().map_or_else(usage, |fault| entry.blame(fault.clone()).into())
        })?;
    let fields = chosen.as_ref().map_or(dissection.fields(), std::slice::from_ref);
    let gaps = dissection.unclaimed();
    let (size, unclaimed) = (dissection.size(), gaps.iter().map(|gap| gap.len).sum::<u64>());
    let (allowance, deepest) =
        (Allowance::of(&dissection), args.depth.map_or(usize::MAX, |it| it as usize - 1));
    let mut printer =
        Printer { entry, layer, dissection: &dissection, out, fault: None, allowance, deepest };
    if json {
        write!(printer.out, "{{\"size\":{size},\"unclaimed\":{unclaimed},\"fields\":[")?;
        for (place, field) in fields.iter().enumerate() {
            printer.json(field, 0, place == 0)?;
        }
        writeln!(printer.out, "]}}")?;
    } else {
        fields.iter().try_for_each(|field| printer.text(field, 0))?;
        for gap in gaps.into_iter().filter(|_| chosen.is_none()) {
            printer.line(gap, true, 0, &format!("unclaimed: {} bytes", gap.len))?;
        }
        writeln!(printer.out, "{size} bytes, {unclaimed} unclaimed")?;
    }
    let fault = dissection.fault().cloned().or(printer.fault);
    fault.map_or(Ok(()), |fault| Err(entry.blame(fault).into()))
}

struct Printer<'a> {
    entry: &'a Entry,
    layer: &'a Layer,
    dissection: &'a Dissection,
    out: &'a mut dyn Write,
    /// The first fault in a part that was read only while printing.
    fault: Option<Error>,
    allowance: Allowance,
    /// The depth of the last fields that are printed.
    deepest: usize,
}

impl Printer<'_> {
    fn each_child(
        &mut self,
        field: &Field,
        depth: usize,
        mut print: impl FnMut(&mut Self, &Field, bool) -> Result<()>,
    ) -> Result<()> {
        self.allowance.spend(field).map_err(|error| self.entry.blame(error))?;
        if field.role == Role::Fault {
            self.fault.get_or_insert(Error::malformed(field.span.start, field.value.to_string()));
        }
        if depth < self.deepest {
            for (place, child) in inside(self.dissection, Some(field)).enumerate() {
                print(self, &child, place == 0)?;
            }
        }
        Ok(())
    }

    fn json(&mut self, field: &Field, depth: usize, is_first: bool) -> Result<()> {
        let value = match &field.value {
            Value::Unsigned(number) => terminal::json(number),
            Value::Signed(number) => terminal::json(number),
            Value::Float(number) => terminal::json(number),
            Value::Text(text) => terminal::json(text),
            _ => terminal::json(&()),
        }?;
        let (comma, name) = (if is_first { "" } else { "," }, terminal::json(&field.label())?);
        let (Span { start, len, .. }, kind) = (field.span, field.type_name);
        write!(self.out, "{comma}{{\"name\":{name},\"offset\":{start},\"size\":{len},")?;
        write!(self.out, "\"type\":\"{kind}\",\"value\":{value},")?;
        if let Some(meaning) = &field.meaning {
            write!(self.out, "\"meaning\":{},", terminal::json(meaning)?)?;
        }
        if let Some(target) = field.target {
            write!(self.out, "\"target\":{target},")?;
        }
        write!(self.out, "\"children\":[")?;
        self.each_child(field, depth, |printer, child, is_first| {
            printer.json(child, depth + 1, is_first)
        })?;
        Ok(write!(self.out, "]}}")?)
    }

    fn text(&mut self, field: &Field, depth: usize) -> Result<()> {
        let (label, kind) = (field.label(), field.type_name);
        let mut text = match (field.role, &field.value) {
            (Role::Group, Value::None) => label,
            (Role::Group, value) => format!("{label} \"{value}\""),
            (Role::Fault, cause) => format!("FAULT: {cause}"),
            (Role::Bulk, _) => format!("{label}: {} bytes", field.span.len),
            (Role::Pointer, Value::Unsigned(offset)) => format!("{label}: {kind} = {offset:#x}"),
            (_, Value::Text(value)) => format!("{label}: {kind} = \"{value}\""),
            (_, value) => format!("{label}: {kind} = {value}"),
        };
        if let Some(meaning) = &field.meaning {
            text += &format!(" ({meaning})");
        }
        self.line(field.span, field.role != Role::Group, depth, &text)?;
        self.each_child(field, depth, |printer, child, _| printer.text(child, depth + 1))
    }

    fn line(&mut self, span: Span, with_bytes: bool, depth: usize, text: &str) -> Result<()> {
        let mut hex = String::new();
        if with_bytes {
            let shown = self.layer.bytes.read(Span::new(span.start, span.len.min(BYTES_SHOWN)))?;
            hex.extend(shown.iter().map(|byte| format!("{byte:02x} ")));
            hex.extend((span.len > BYTES_SHOWN).then_some('…'));
        }
        let (start, indent) = (span.start, 2 * depth);
        Ok(writeln!(self.out, "{start:08x}  {hex:<26}{:indent$}{}", "", printable(text))?)
    }
}
