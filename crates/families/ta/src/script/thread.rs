//! One thread, and its stack.

use super::Fault;

/// The game's is 32 and unchecked, and mods go well past that.
const MAX_DEPTH: usize = 4096;

#[derive(Clone, Debug, PartialEq)]
pub struct Thread {
    /// Where it started.
    pub entry: u32,
    /// The instruction that it ran last, or will run first.
    pub last: u32,
    pub(super) next: u32,
    pub state: State,
    pub(super) mask: i32,
    /// Its locals are the lowest. What lies above `depth` is kept, since arguments wait there.
    slots: Vec<i32>,
    depth: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Ready,
    /// For this many ticks.
    Sleeping(i32),
    /// Waits for a piece and an axis.
    Turning(usize, usize),
    Moving(usize, usize),
    /// Waits for the thread in a slot, or for ever if there was none to be had.
    Calling(Option<usize>),
}

impl Thread {
    pub(super) fn new(entry: u32, arguments: &[i32], mask: i32) -> Self {
        let (state, slots) = (State::Ready, arguments.to_vec());
        Self { entry, last: entry, next: entry, state, mask, slots, depth: 0 }
    }

    pub fn stack(&self) -> &[i32] {
        &self.slots[..self.depth]
    }

    pub(super) fn local(&mut self, index: usize) -> Result<&mut i32, Fault> {
        if index >= MAX_DEPTH {
            return Err(if index == self.depth { Fault::DeepStack } else { Fault::NoSuchVariable });
        }
        self.slots.resize(self.slots.len().max(index + 1), 0);
        Ok(&mut self.slots[index])
    }

    /// Raises the top of the stack, and gives what that uncovers.
    pub(super) fn reserve(&mut self) -> Result<&mut i32, Fault> {
        self.local(self.depth)?;
        self.depth += 1;
        self.local(self.depth - 1)
    }

    /// Real scripts take from an empty stack.
    pub(super) fn pop(&mut self) -> i32 {
        let Some(depth) = self.depth.checked_sub(1) else { return 0 };
        self.depth = depth;
        self.slots[depth]
    }

    /// The top `count` values, or as many as there are.
    pub(super) fn top(&self, count: u32) -> &[i32] {
        &self.stack()[self.depth.saturating_sub(count as usize)..]
    }

    pub(super) fn discard(&mut self, count: u32) {
        self.depth = self.depth.saturating_sub(count as usize);
    }
}
