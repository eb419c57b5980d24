//! Prints the field tree as it is read, so that a long array is never held whole.

use std::io::Write;

use hexcavate_core::{Dissection, Error, Field, Layer, Role, Span, Value};
use hexcavate_vfs::Entry;

use crate::failure::Result;
use crate::terminal::{self, printable};

const BYTES_SHOWN: u64 = 8;

pub fn run(entry: &Entry, layer: &Layer, json: bool, out: &mut dyn Write) -> Result<()> {
    let dissection = layer.dissect();
    let gaps = dissection.unclaimed();
    let (size, unclaimed) = (dissection.size(), gaps.iter().map(|gap| gap.len).sum::<u64>());
    let mut printer = Printer { layer, dissection: &dissection, out, fault: None };
    if json {
        write!(printer.out, "{{\"size\":{size},\"unclaimed\":{unclaimed},\"fields\":[")?;
        for (place, field) in dissection.fields().iter().enumerate() {
            printer.json(field, place == 0)?;
        }
        writeln!(printer.out, "]}}")?;
    } else {
        dissection.fields().iter().try_for_each(|field| printer.text(field, 0))?;
        for gap in gaps {
            printer.line(gap, true, 0, &format!("unclaimed: {} bytes", gap.len))?;
        }
        writeln!(printer.out, "{size} bytes, {unclaimed} unclaimed")?;
    }
    let fault = dissection.fault().cloned().or(printer.fault);
    fault.map_or(Ok(()), |fault| Err(entry.blame(fault).into()))
}

struct Printer<'a> {
    layer: &'a Layer,
    dissection: &'a Dissection,
    out: &'a mut dyn Write,
    /// The first fault in a part that was read only while printing.
    fault: Option<Error>,
}

impl Printer<'_> {
    fn each_child(
        &mut self,
        field: &Field,
        mut print: impl FnMut(&mut Self, &Field, bool) -> Result<()>,
    ) -> Result<()> {
        const BATCH: u64 = 4096;
        if field.role == Role::Fault {
            self.fault.get_or_insert(Error::malformed(field.span.start, field.value.to_string()));
        }
        for start in (0..self.dissection.child_count(field)).step_by(BATCH as usize) {
            for (place, child) in
                (start..).zip(self.dissection.children(field, start..start + BATCH))
            {
                print(self, &child, place == 0)?;
            }
        }
        Ok(())
    }

    fn json(&mut self, field: &Field, is_first: bool) -> Result<()> {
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
        self.each_child(field, Self::json)?;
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
        self.each_child(field, |printer, child, _| printer.text(child, depth + 1))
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
