//! Which thing on one side is which on the other.

use std::collections::{HashMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

pub(super) fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Pairs by name, in any case. Among namesakes, those with one digest go together first, and the rest in turn.
pub(super) fn by_name<T>(
    sides: [Vec<(String, T)>; 2],
    digest_of: impl Fn(&T) -> Option<u64>,
) -> Vec<(String, [Option<T>; 2])> {
    let folded =
        sides.each_ref().map(|all| Vec::from_iter(all.iter().map(|it| it.0.to_lowercase())));
    let mut counts = HashMap::<_, [u32; 2]>::new();
    (0..2).for_each(|side| {
        folded[side].iter().for_each(|it| counts.entry(it).or_default()[side] += 1)
    });
    let (mut fellows, mut is_taken) = (vec![None; sides[1].len()], vec![false; sides[0].len()]);
    for is_exact in [true, false] {
        let key = |side: usize, at: usize| {
            let ((name, own), folded) = (&sides[side][at], &folded[side][at]);
            let is_shared = counts[folded].iter().all(|&it| it > 0) && counts[folded] != [1; 2];
            if is_exact {
                (name, is_shared.then(|| digest_of(own)).flatten())
            } else {
                (folded, None)
            }
        };
        let mut free = HashMap::<_, VecDeque<_>>::new();
        (0..is_taken.len())
            .filter(|&at| !is_taken[at])
            .for_each(|at| free.entry(key(0, at)).or_default().push_back(at));
        for (at, fellow) in fellows.iter_mut().enumerate().filter(|it| it.1.is_none()) {
            *fellow = free.get_mut(&key(1, at)).and_then(VecDeque::pop_front);
            fellow.inspect(|&it| is_taken[it] = true);
        }
    }
    let [before, after] = sides;
    let mut before = Vec::from_iter(before.into_iter().map(Some));
    let pair = |((name, own), fellow): ((String, T), Option<usize>)| {
        (name, [fellow.and_then(|it| Some(before[it].take()?.1)), Some(own)])
    };
    let mut pairs = Vec::from_iter(after.into_iter().zip(fellows).map(pair));
    pairs.extend(before.into_iter().flatten().map(|(name, own)| (name, [Some(own), None])));
    pairs
}

/// The places of what is not the same in two sequences, side by side where one takes another's place.
pub(super) fn unequal<T: Hash + Ord>(sides: [&[T]; 2]) -> Vec<[Option<usize>; 2]> {
    aligned(sides)
        .filter(|it| !matches!(*it, [Some(a), Some(b)] if sides[0][a] == sides[1][b]))
        .collect()
}

pub(super) fn aligned<T: Hash + Ord>(
    sides: [&[T]; 2],
) -> impl Iterator<Item = [Option<usize>; 2]> + use<T> {
    similar::capture_diff_slices(similar::Algorithm::Myers, sides[0], sides[1])
        .into_iter()
        .flat_map(|run| {
            let (mut before, mut after) = (run.old_range(), run.new_range());
            std::iter::from_fn(move || {
                Some([before.next(), after.next()]).filter(|it| *it != [None; 2])
            })
        })
}
