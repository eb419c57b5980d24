//! What BOS cannot say: instructions one by one in `asm { … }`, and words that no thread runs.

use foldhash::{HashMap, HashMapExt};

use super::lex::{self, Kind};
use super::parser::{Parser, name_of};
use crate::Result;
use crate::ta::Op;
use crate::ta::cob::Inline;

/// It differs from a disassembly's where that needs an operand to tell instructions apart.
pub(super) fn mnemonic(op: Op) -> String {
    let kind = match op {
        Op::PushLocal | Op::PopLocal => "_local",
        Op::PushStatic | Op::PopStatic => "_static",
        _ => "",
    };
    op.name().replace('-', "_") + kind
}

impl Parser<'_> {
    /// A note such as `data "Built by …"`.
    pub(super) fn data(&mut self) -> Result<()> {
        let note = self.next();
        let inner = note.text.strip_prefix("data \"").and_then(|it| it.strip_suffix('"'));
        let letters = lex::unescaped(inner.unwrap_or("?"));
        let bytes = letters.chars().map(|it| u8::try_from(it).ok()).collect::<Option<Vec<_>>>();
        let Some(bytes) = bytes.filter(|it| it.len() % 4 == 0) else {
            return Err(self.source.error(&note, "data is whole words of four bytes, in quotes"));
        };
        self.add(&Vec::from_iter(bytes.as_chunks().0.iter().map(|&it| u32::from_le_bytes(it))));
        Ok(())
    }

    /// From its opening brace. Nothing is added to a script that ends with one.
    pub(super) fn assembly(&mut self) -> Result<()> {
        self.expect("{")?;
        let ops: HashMap<_, _> = Op::ALL.iter().map(|&op| (mnemonic(op), op)).collect();
        let (mut labels, mut jumps) = (HashMap::new(), Vec::new());
        while !self.takes("}") {
            let word = self.name("an instruction")?;
            self.top = word.top;
            if self.takes(":") {
                labels.insert(word.text, self.code.len() as u32);
                continue;
            } else if word.is("data") {
                let value = self.whole_number()?;
                self.add(&[value]);
                self.expect(";")?;
                continue;
            }
            let unknown =
                || self.source.error(&word, format!("{} is no instruction", word.describe()));
            let op = *ops.get(word.text).ok_or_else(unknown)?;
            self.emit(op, &[]);
            for (place, kind) in op.inline().iter().enumerate() {
                if place > 0 {
                    self.expect(",")?;
                }
                let (token, at) = (self.peek(), self.code.len());
                let value = match kind {
                    _ if token.kind == Kind::Number || token.is("-") => self.whole_number()?,
                    Inline::Piece => self.piece()?,
                    Inline::Target => {
                        self.name("a label").map(|it| jumps.push((at, it))).map(|()| 0)?
                    }
                    Inline::Routine => {
                        self.name("a script").map(|it| self.calls.push((at, it))).map(|()| 0)?
                    }
                    _ => return Err(self.expected("a number")),
                };
                self.code.push(value);
            }
            self.expect(";")?;
        }
        for (at, label) in jumps {
            let missing =
                || self.source.error(&label, format!("there is no label {}", label.describe()));
            self.code[at] = *labels.get(&*name_of(&label)).ok_or_else(missing)?;
        }
        self.ends_in_return = true;
        Ok(())
    }
}
