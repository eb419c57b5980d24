//! A COB as text that compiles to the same code. A script that BOS cannot say stays as assembly.

mod lift;
mod names;
mod structure;
mod values;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::ops::Range;

use super::assembly::mnemonic;
use super::lex::NOTE;
use super::{Compiler, Dialect, LONGEST_TEXT, Source};
use crate::span::write::refusal;
use crate::ta::cob::Inline;
use crate::ta::{Instruction, Op, Script};
use crate::{Error, ErrorKind, Result};
use names::Spelling;

/// Real scripts have under 60,000 words and a few hundred variables.
const MOST_WORDS: usize = 1 << 19;
const MOST_STATICS: u32 = 1 << 16;
const WIDTH: usize = 90;

/// The BOS of a script. It has been compiled again, and found to give the same program.
pub fn decompile(script: &Script) -> Result<String> {
    if script.code.len() > MOST_WORDS || script.statics > MOST_STATICS {
        let cause =
            format!("it is over the limit of {MOST_WORDS} words or {MOST_STATICS} variables");
        return Err(Error::new(ErrorKind::Limit, cause));
    }
    let spelling = Spelling::of(script);
    let entries: Vec<_> = script.routines.iter().map(|it| it.entry).collect();
    let ends = entries.iter().copied().skip(1).chain([script.code.len() as u32]);
    let extents: Vec<_> = entries.iter().zip(ends).map(|(&start, end)| start..end).collect();
    let writer = |dialect| Writer { script, spelling: &spelling, dialect, macros: BTreeSet::new() };
    let is_true = |text: &String| {
        let compiled = Source::new("", text).compile(Dialect::default());
        compiled.and_then(|it| Script::parse(&it.bytes)).is_ok_and(|it| it.is_same_program(script))
    };
    let in_order = !extents.is_empty() && extents.iter().all(|it| it.start <= it.end);
    let dialects = Dialect::all(script.version).filter(|_| in_order);
    // The dialect that it was written in has the roundest numbers.
    let texts = dialects.map(|dialect| (writer(dialect).scripts(&extents), dialect));
    let best = texts.min_by_key(|(text, dialect)| {
        (text.matches("\tasm\n").count(), text.len() - dialect.to_string().len())
    });
    if let Some((text, _)) = best.filter(|it| is_true(&it.0)) {
        return Ok(text);
    }
    let text = writer(Dialect { version: script.version, ..Dialect::default() }).all_as_assembly();
    match is_true(&text) {
        true => Ok(text),
        false if text.len() > LONGEST_TEXT => {
            Err(refusal("its text would be over the limit of 8 MiB"))
        }
        false => Err(refusal("it has a name that cannot be written")),
    }
}

struct Writer<'a> {
    script: &'a Script,
    spelling: &'a Spelling,
    dialect: Dialect,
    /// Those that the text uses, each after its list's place and its value.
    macros: BTreeSet<(usize, i32, &'static str)>,
}

impl Writer<'_> {
    /// The instruction at a word, if it is spelt as a compiler spells it and ends by `end`.
    fn instruction(&self, at: u32, end: u32) -> Option<Instruction> {
        let code = self.script.code.get(..end as usize)?;
        Instruction::decode(code, at).filter(|it| it.op.word() == code[at as usize])
    }

    fn with_heading(&self, body: &str) -> String {
        let mut text = format!("{NOTE} {}\n\n", self.dialect);
        for (_, value, name) in &self.macros {
            _ = writeln!(text, "#define {name} {value}");
        }
        text += if self.macros.is_empty() { "" } else { "\n" };
        let statics: Vec<_> = (0..self.script.statics).map(names::of_static).collect();
        let lists = [
            ("piece", &self.spelling.pieces),
            ("static-var", &statics),
            ("sound", &self.spelling.sounds),
        ];
        for (keyword, names) in lists.into_iter().filter(|it| !it.1.is_empty()) {
            let mut start = text.len();
            text += keyword;
            for (place, name) in names.iter().enumerate() {
                if text.len() - start + name.len() > WIDTH {
                    start = text.len();
                    text += "\n\t";
                } else {
                    text += " ";
                }
                text.extend([name.as_str(), if place + 1 < names.len() { "," } else { ";\n" }]);
            }
        }
        text + body
    }

    fn scripts(&mut self, extents: &[Range<u32>]) -> String {
        let (mut text, mut follows_return) = (String::new(), false);
        if extents[0].start > 0 {
            text = format!("\n{}", self.assembly(0..extents[0].start, ""));
            follows_return = true;
        }
        for (index, extent) in extents.iter().enumerate() {
            let name = &self.spelling.routines[index];
            let skips_empty = follows_return && self.dialect.compiler == Compiler::Scriptor;
            let body = match extent.is_empty() {
                true => skips_empty.then(|| "()\n{\n}\n".to_owned()),
                false => self.script_text(index, extent.clone()),
            };
            let body = body
                .unwrap_or_else(|| format!("()\n{{\n{}}}\n", self.assembly(extent.clone(), "\t")));
            text.extend(["\n", name, &body]);
            follows_return = true;
        }
        self.with_heading(&text)
    }

    /// From its parameters on.
    fn script_text(&mut self, index: usize, extent: Range<u32>) -> Option<String> {
        let lifted = lift::script(self, index, extent.clone())?;
        let mut text = format!("({})\n{{\n", lifted.parameters.join(", "));
        structure::write(&mut text, &lifted.steps, extent.end)?;
        Some(text + "}\n")
    }

    fn all_as_assembly(&self) -> String {
        let mut text = String::from("\n");
        for (name, routine) in self.spelling.routines.iter().zip(&self.script.routines) {
            _ = writeln!(text, "script {name} at {};", routine.entry);
        }
        self.with_heading(&(text + "\n" + &self.assembly(0..self.script.code.len() as u32, "")))
    }

    fn assembly(&self, extent: Range<u32>, indent: &str) -> String {
        let (mut lines, mut at) = (Vec::new(), extent.start);
        while at < extent.end {
            let instruction = self.instruction(at, extent.end);
            lines.push((at, instruction));
            at = instruction.map_or(at + 1, |it| it.next);
        }
        let jumps = lines
            .iter()
            .filter_map(|it| it.1)
            .filter(|it| matches!(it.op, Op::Jump | Op::JumpIfZero));
        let is_line = |target: &u32| lines.binary_search_by_key(target, |it| it.0).is_ok();
        let labels: BTreeSet<_> = jumps.map(|it| it.inline[0]).filter(is_line).collect();
        let mut text = format!("{indent}asm\n{indent}{{\n");
        for &(at, instruction) in &lines {
            if labels.contains(&at) {
                _ = writeln!(text, "{indent}at_{at}:");
            }
            let Some(Instruction { op, inline, .. }) = instruction else {
                _ = writeln!(text, "{indent}\tdata {:#010x};", self.script.code[at as usize]);
                continue;
            };
            let operands = op.inline().iter().zip(inline).map(|(kind, word)| {
                let name = match kind {
                    Inline::Piece => self.spelling.piece(word),
                    Inline::Routine => self.spelling.routine(word),
                    Inline::Target if labels.contains(&word) => return format!(" at_{word}"),
                    _ => None,
                };
                name.map_or_else(|| format!(" {}", word as i32), |name| format!(" {name}"))
            });
            let operands = operands.collect::<Vec<_>>().join(",");
            _ = writeln!(text, "{indent}\t{}{operands};", mnemonic(op));
        }
        text + indent + "}\n"
    }
}
