//! Disassembly. It follows the flow of control, because compilers leave text among the code.

use std::collections::BTreeMap;

use super::op::Inline;
use super::{Instruction, Op, Script};
use crate::Span;

pub(super) const DATA: &str = "data";
/// Names come from the file, and each may be used by every line.
const LONGEST_NAME: usize = 64;

/// An instruction, or words that no thread can run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// Its first word, which is how jumps count.
    pub word: u32,
    /// Its bytes.
    pub span: Span,
    /// The routines that start here.
    pub labels: Vec<String>,
    /// Such as `turn`, or `data`.
    pub name: &'static str,
    /// Such as `torso, y`.
    pub operands: String,
    /// The word that it jumps to or calls.
    pub target: Option<u32>,
}

impl Script {
    /// All of the code, in order.
    pub fn disassemble(&self) -> Vec<Line> {
        let mut labels: BTreeMap<u32, Vec<String>> = BTreeMap::new();
        for routine in &self.routines {
            labels.entry(routine.entry).or_default().push(routine.name.clone());
        }
        let (reached, end) = (self.reached(), self.code.len() as u32);
        let (mut lines, mut word) = (Vec::new(), 0);
        while word < end {
            let instruction =
                Instruction::decode(&self.code, word).filter(|_| reached[word as usize]);
            let (next, name, operands, target) = match instruction {
                Some(it) => (it.next, it.op.name(), self.operands(it), self.target(it)),
                None => {
                    let next = (word + 1..end).find(|&next| reached[next as usize]).unwrap_or(end);
                    (next, DATA, self.data(word, next), None)
                }
            };
            let span = self.span(word, next - word);
            let labels = labels.remove(&word).unwrap_or_default();
            lines.push(Line { word, span, labels, name, operands, target });
            word = next;
        }
        lines
    }

    /// For each word, whether a thread can come to it.
    pub(super) fn reached(&self) -> Vec<bool> {
        let mut reached = vec![false; self.code.len()];
        let mut waiting: Vec<u32> = self.routines.iter().map(|routine| routine.entry).collect();
        while let Some(word) = waiting.pop() {
            let Some(seen @ false) = reached.get_mut(word as usize) else { continue };
            *seen = true;
            let Some(Instruction { op, inline, next }) = Instruction::decode(&self.code, word)
            else {
                continue;
            };
            waiting.extend(matches!(op, Op::Jump | Op::JumpIfZero).then_some(inline[0]));
            waiting.extend((!matches!(op, Op::Jump | Op::Return)).then_some(next));
        }
        reached
    }

    fn target(&self, Instruction { op, inline, .. }: Instruction) -> Option<u32> {
        let word = match op.inline().first()? {
            Inline::Target => inline[0],
            Inline::Routine => self.routines.get(inline[0] as usize)?.entry,
            _ => return None,
        };
        ((word as usize) < self.code.len()).then_some(word)
    }

    fn operands(&self, Instruction { op, inline, .. }: Instruction) -> String {
        let operands = op.inline().iter().zip(inline).map(|(kind, word)| {
            let index = word as usize;
            let (noun, name) = match kind {
                Inline::Number => return (word as i32).to_string(),
                Inline::Target => return word.to_string(),
                Inline::Local => ("local", None),
                Inline::Static => ("static", None),
                Inline::Axis => ("axis", ["x", "y", "z"].get(index).copied()),
                Inline::Piece => ("piece", self.pieces.get(index).map(String::as_str)),
                Inline::Sound => ("sound", self.sounds.get(index).map(String::as_str)),
                Inline::Routine => {
                    ("script", self.routines.get(index).map(|routine| routine.name.as_str()))
                }
            };
            name.map_or_else(
                || format!("{noun} {word}"),
                |name| name.chars().take(LONGEST_NAME).collect(),
            )
        });
        operands.collect::<Vec<_>>().join(", ")
    }

    /// Text if it is mostly that, else the first few words.
    fn data(&self, first: u32, end: u32) -> String {
        let words = &self.code[first as usize..end as usize];
        let bytes = words.iter().take(32).flat_map(|word| word.to_le_bytes());
        let text: String =
            bytes.filter(|byte| (b' '..=b'~').contains(byte)).map(char::from).collect();
        if text.len() > 3 * words.len().min(32) {
            return format!("\"{}\"", text.trim());
        }
        let shown: Vec<_> = words.iter().take(4).map(|word| format!("{word:#x}")).collect();
        format!("{}{}", shown.join(" "), if words.len() > 4 { " …" } else { "" })
    }
}
