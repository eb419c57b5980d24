//! Puts opaque draws in an order that seldom changes the pipeline.

use std::collections::HashMap;

#[derive(Clone, Copy)]
pub struct Entry {
    pub model: usize,
    pub draw: usize,
    /// Its pipeline, or `None` if the picture depends on what is drawn before and after it.
    pub state: Option<usize>,
}

/// Interleaves the models. Each keeps its own order, which settles what lies in one plane, and
/// nothing passes an entry that has no state.
pub fn by_state(entries: &[Entry]) -> Vec<Entry> {
    let mut sorted = Vec::with_capacity(entries.len());
    for free in entries.chunk_by(|a, b| a.state.is_some() && b.state.is_some()) {
        let mut queues: Vec<_> = free.chunk_by(|a, b| a.model == b.model).collect();
        // The queues that have each state at their head.
        let mut waiting: HashMap<_, Vec<_>> = HashMap::new();
        for (index, queue) in queues.iter().enumerate() {
            waiting.entry(queue[0].state).or_default().push(index);
        }
        for leader in 0..queues.len() {
            while let Some(&Entry { state, .. }) = queues[leader].first() {
                for index in waiting.remove(&state).unwrap_or_default() {
                    let count = queues[index].iter().take_while(|it| it.state == state).count();
                    let (taken, rest) = queues[index].split_at(count);
                    sorted.extend(taken);
                    queues[index] = rest;
                    if let Some(next) = rest.first() {
                        waiting.entry(next.state).or_default().push(index);
                    }
                }
            }
        }
    }
    sorted
}
