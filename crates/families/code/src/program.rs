//! The lines of a disassembly.

use std::fmt::Write;

use cwdemangle::{DemangleOptions, demangle};
use hexcavate_core::code::Relocation;
use hexcavate_core::{Error, ErrorKind, Result};
use hexcavate_document::{CodeLine, Program, Span};
use powerpc::{Extensions, Ins};

use crate::image::{Image, Symbols};

/// A console has 24 MiB of memory, or 88.
const MOST_LISTED: usize = 32 << 20;

pub(crate) fn readable(name: &str) -> String {
    // The crate recurses on what a name nests.
    let demangled = (name.len() <= 512).then(|| demangle(name, &DemangleOptions::default()));
    demangled.flatten().unwrap_or_else(|| name.to_owned())
}

fn spell(symbols: &Symbols, address: u32) -> String {
    match symbols.range(..=address).next_back() {
        Some((&start, (name, _))) if start == address => readable(name),
        Some((&start, (name, size))) if address - start < *size => {
            format!("{}+{:#x}", readable(name), address - start)
        }
        _ => format!("{address:#x}"),
    }
}

impl Image {
    /// What the loader puts there, in words, and its address if that is in this file.
    fn relocated(&self, offset: u64) -> Option<(String, Option<u32>)> {
        let module = self.module.as_ref()?;
        let found =
            module.relocations.get(module.relocations.partition_point(|it| it.offset < offset));
        let &Relocation { kind, section, addend, module: owner, .. } =
            found.filter(|it| it.offset < offset + 4)?;
        let start = module.sections.get(usize::from(section)).map(|it| it.span.start as u32);
        let target =
            start.filter(|&it| it != 0 && owner == module.id).map(|it| it.wrapping_add(addend));
        let name = match target {
            Some(address) => spell(&self.symbols, address),
            None if owner == 0 => spell(&self.outer_symbols, addend),
            None => format!("module {owner}, section {section}+{addend:#x}"),
        };
        Some((
            name + ["@l", "@h", "@ha"].get(usize::from(kind).wrapping_sub(4)).unwrap_or(&""),
            target,
        ))
    }

    fn line(&self, offset: u64, address: u32, is_code: bool) -> Option<CodeLine> {
        let word = self.word(offset)?;
        let instruction = Ins::new(word, Extensions::gekko_broadway());
        let text = instruction.simplified().to_string();
        let (name, operands) = match text.split_once(' ').unwrap_or((&text, "")) {
            (name, operands) if is_code && name != "<illegal>" => (name, operands.to_owned()),
            _ => (".4byte", format!("{word:#010x}")),
        };
        let jump = instruction.branch_dest(address).filter(|_| is_code);
        let pointer = Some(word)
            .filter(|&it| !is_code && self.module.is_none() && self.offset_of(it).is_some());
        let own = jump.or(pointer).map(|it| (spell(&self.symbols, it), Some(it)));
        let (operands, target) = match self.relocated(offset).or(own) {
            Some((symbol, target)) => {
                // It stands for the last operand, or for the offset before a register in brackets.
                let start = operands
                    .rfind(", ")
                    .filter(|_| !operands.contains('('))
                    .or(operands.find(", "))
                    .map_or(0, |it| it + 2);
                let after = operands.find('(').map_or("", |it| &operands[it..]);
                (format!("{}{symbol}{after}", &operands[..start]), target)
            }
            None => (operands, None),
        };
        let labels =
            self.symbols.range(address..=address.saturating_add(3)).map(|it| readable(&it.1.0));
        let (label, span) = (Vec::from_iter(labels).join(", "), Span { start: offset, len: 4 });
        let target = target.filter(|&it| self.offset_of(it).is_some());
        Some(CodeLine { word: address, span, label, name: name.into(), operands, target })
    }

    pub fn listing(&self) -> Result<String> {
        if self.bytes.len() > MOST_LISTED {
            return Err(Error::new(ErrorKind::Limit, "a program of over 32 MiB is not listed"));
        }
        let mut text = String::new();
        for section in &self.sections {
            _ = writeln!(text, "# {}", section.name);
            for CodeLine { word, span, label, name, operands, .. } in
                self.lines(section.span.into())
            {
                if !label.is_empty() {
                    _ = writeln!(text, "\n\"{label}\":");
                }
                let (stored, space) = (
                    self.word(span.start).unwrap_or(0),
                    if operands.is_empty() { "" } else { " " },
                );
                _ = writeln!(text, "/* {word:08x} {stored:08x} */ {name}{space}{operands}");
            }
        }
        Ok(text)
    }
}

impl Program for Image {
    fn start(&self) -> u64 {
        self.start
    }

    fn lines(&self, span: Span) -> Vec<CodeLine> {
        let lines = self.sections.iter().flat_map(|own| {
            let first = span.start.saturating_sub(own.span.start) / 4 * 4;
            let end = own
                .span
                .end()
                .min(span.start.saturating_add(span.len))
                .saturating_sub(own.span.start);
            (first..end).step_by(4).filter_map(|at| {
                self.line(own.span.start + at, own.address.wrapping_add(at as u32), own.is_code)
            })
        });
        lines.collect()
    }

    fn find(&self, place: &str) -> Option<u64> {
        let place = place.trim().to_lowercase();
        let named = |is_it: &dyn Fn(&str) -> bool| {
            let mut symbols = self.symbols.iter().filter(|it| {
                is_it(&it.1.0.to_lowercase()) || is_it(&readable(&it.1.0).to_lowercase())
            });
            symbols.find_map(|it| self.offset_of(*it.0))
        };
        let number =
            u32::from_str_radix(&place.trim_start_matches("0x").replace(['_', ' '], ""), 16);
        let by_address = number.ok().and_then(|it| self.offset_of(it));
        by_address
            .or_else(|| named(&|name| name.split('(').next() == Some(&place)))
            .or_else(|| named(&|name| !place.is_empty() && name.contains(&place)))
    }
}
