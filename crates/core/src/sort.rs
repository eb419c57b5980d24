//! One sort for every type. Each use of `std`'s is another 2 KB of a browser's download.

use std::cmp::Ordering;
use std::collections::BTreeSet;

/// For lists that are not sorted often enough for the last of the speed to matter.
pub trait SortOnKey<T> {
    /// Stable, and makes each key once.
    fn sort_on_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> SortOnKey<T> for [T] {
    fn sort_on_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<_> = self.iter().map(key).collect();
        arrange(keys.len(), &|a, b| keys[a].cmp(&keys[b]), &mut |a, b| self.swap(a, b));
    }
}

/// Collecting into a set would sort.
pub fn set_of<T: Ord>(items: impl IntoIterator<Item = T>) -> BTreeSet<T> {
    let mut set = BTreeSet::new();
    set.extend(items);
    set
}

#[inline(never)]
fn arrange(
    len: usize,
    compare: &dyn Fn(usize, usize) -> Ordering,
    swap: &mut dyn FnMut(usize, usize),
) {
    let mut from: Vec<_> = (0..len).collect();
    from.sort_by(|&a, &b| compare(a, b));
    for start in 0..len {
        let mut place = start;
        while from[place] != start {
            swap(place, from[place]);
            place = std::mem::replace(&mut from[place], place);
        }
        from[place] = place;
    }
}
