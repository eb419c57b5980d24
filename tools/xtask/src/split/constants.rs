//! Moves constants out of the first module, into every part that has a function that uses them.
//! A part writes them to their places as it starts, which is before any of its functions can run.

use std::collections::BTreeMap;
use std::ops::Range;

/// A stretch of memory costs a few bytes to name, so near ones are joined and short ones stay.
const WIDEST_GAP: usize = 24;
const SHORTEST: usize = 24;

/// Given each use of a constant and the user's part, the stretches that each part brings. Those of
/// the nameless part are the ones that the first module can do without.
pub fn by_part<'a>(
    uses: impl Iterator<Item = (&'a str, Range<usize>)>,
) -> BTreeMap<&'a str, Vec<Range<usize>>> {
    let mut used = BTreeMap::<_, Vec<bool>>::new();
    for (part, bytes) in uses {
        let flags = used.entry(part).or_default();
        flags.resize(flags.len().max(bytes.end), false);
        flags[bytes].fill(true);
    }
    let first = used.remove("").unwrap_or_default();
    let has = |flags: &[bool], at: usize| flags.get(at) == Some(&true);
    let end = used.values().map(Vec::len).max().unwrap_or(0);
    let is_spare = |at| !has(&first, at) && used.values().any(|flags| has(flags, at));
    let mut leaving = stretches((0..end).filter(|&at| is_spare(at)), 0);
    leaving.retain(|bytes| bytes.len() >= SHORTEST);
    let brought = used.iter().map(|(&part, flags)| {
        let own = leaving.iter().cloned().flatten().filter(|&at| has(flags, at));
        (part, stretches(own, WIDEST_GAP))
    });
    let mut parts: BTreeMap<_, _> = brought.collect();
    parts.insert("", leaving);
    parts
}

fn stretches(addresses: impl Iterator<Item = usize>, gap: usize) -> Vec<Range<usize>> {
    let mut all = Vec::<Range<usize>>::new();
    for at in addresses {
        match all.last_mut() {
            Some(last) if at <= last.end + gap => last.end = at + 1,
            _ => all.push(at..at + 1),
        }
    }
    all
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_constant_goes_with_every_part_that_uses_it_unless_the_first_module_does() {
        let uses = [
            ("a", 0..100),
            ("", 60..100),
            ("a", 200..300),
            ("b", 200..300),
            ("b", 310..340),
            ("b", 500..504),
        ];
        let parts = super::by_part(uses.into_iter());
        assert_eq!(parts[""], [0..60, 200..300, 310..340]);
        assert_eq!(parts["a"], [0..60, 200..300]);
        assert_eq!(parts["b"], std::slice::from_ref(&(200..340)));
    }
}
