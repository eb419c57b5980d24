//! Jumps as `if`, `else`, `while`, `break` and `continue`. `None` if they are not laid out as those.

use std::ops::Range;

use super::lift::Step;

/// Each level is two to the compiler, which must have room for an expression too.
const DEEPEST: usize = 70;

struct Blocks<'a> {
    text: &'a mut String,
    steps: &'a [(u32, Step)],
    end: u32,
    /// The first word of the innermost loop, and the word after it.
    around: Option<(u32, u32)>,
    /// How many blocks are open.
    depth: usize,
}

pub(super) fn write(text: &mut String, steps: &[(u32, Step)], end: u32) -> Option<()> {
    Blocks { text, steps, end, around: None, depth: 0 }.run(0..steps.len(), 1)
}

impl Blocks<'_> {
    /// The step that starts at a word, if that is in `within` or is its end.
    fn step_at(&self, word: u32, within: Range<usize>) -> Option<usize> {
        let found = self.steps.binary_search_by_key(&word, |it| it.0).ok();
        let found = if word == self.end { Some(self.steps.len()) } else { found };
        found.filter(|it| (within.start..=within.end).contains(it))
    }

    fn line(&mut self, indent: usize, text: &str) {
        self.text.extend(std::iter::repeat_n("\t", indent).chain([text, "\n"]));
    }

    fn block(&mut self, heading: &str, steps: Range<usize>, indent: usize) -> Option<()> {
        self.line(indent, heading);
        self.line(indent, "{");
        self.run(steps, indent + 1)?;
        self.line(indent, "}");
        Some(())
    }

    fn run(&mut self, Range { start: mut at, end }: Range<usize>, indent: usize) -> Option<()> {
        self.depth += 1;
        (self.depth <= DEEPEST).then_some(())?;
        let steps = self.steps;
        while at < end {
            match &steps[at].1 {
                Step::Line(line) => self.line(indent, line),
                &Step::Jump(target) => {
                    let (_, after) = self.around.filter(|it| [it.0, it.1].contains(&target))?;
                    self.line(indent, if target == after { "break;" } else { "continue;" });
                }
                Step::Unless(condition, target) => {
                    at = self.branch(condition, *target, at..end, indent)?;
                    continue;
                }
            }
            at += 1;
        }
        self.depth -= 1;
        Some(())
    }

    /// `within` starts with the condition. Gives the step after all that belongs to it.
    fn branch(
        &mut self,
        condition: &str,
        target: u32,
        within: Range<usize>,
        indent: usize,
    ) -> Option<usize> {
        let (first, own_word) = (within.start + 1, self.steps[within.start].0);
        let after = self.step_at(target, first..within.end)?;
        let closing = match self.steps[first..after].last() {
            Some(&(_, Step::Jump(word))) => Some(word),
            _ => None,
        };
        if closing == Some(own_word) {
            let outer = self.around.replace((own_word, target));
            self.block(&format!("while ({condition})"), first..after - 1, indent)?;
            self.around = outer;
            return Some(after);
        }
        // The last jump may be that of an `if` inside this one, whose `else` is empty.
        let is_inner = |it: &(u32, Step)| matches!(it.1, Step::Unless(_, word) if word == target);
        let end = closing.and_then(|word| self.step_at(word, after..within.end));
        let heading = format!("if ({condition})");
        let Some(end) = end.filter(|_| !self.steps[first..after].iter().any(is_inner)) else {
            return self.block(&heading, first..after, indent).map(|()| after);
        };
        self.block(&heading, first..after - 1, indent)?;
        self.block("else", after..end, indent).map(|()| end)
    }
}
