//! Finds a model's parts among a file's, by names that an editor may have altered.

use std::collections::{HashMap, VecDeque};

/// Blender cuts a name to this many bytes.
const LONGEST_NAME: usize = 63;

/// Without the `.001` that Blender adds to a name that is taken.
pub fn without_number(name: &str) -> &str {
    let is_number =
        |it: &(&str, &str)| it.1.len() == 3 && it.1.bytes().all(|it| it.is_ascii_digit());
    name.rsplit_once('.').filter(is_number).map_or(name, |it| it.0)
}

/// For each of `incoming`, its fellow in `own`. None of those is given twice.
pub fn match_names(own: &[&str], incoming: &[&str]) -> Vec<Option<usize>> {
    let loose = |name: &str| {
        let name = without_number(name.trim()).to_lowercase();
        name[..name.floor_char_boundary(LONGEST_NAME - 4)].to_owned()
    };
    let (mut found, mut is_taken) = (vec![None; incoming.len()], vec![false; own.len()]);
    let mut order: Vec<_> = (0..incoming.len()).collect();
    for key in [&str::to_owned as &dyn Fn(&str) -> String, &loose] {
        let mut free = HashMap::<_, VecDeque<_>>::new();
        for index in (0..own.len()).filter(|&index| !is_taken[index]) {
            free.entry(key(own[index])).or_default().push_back(index);
        }
        for &at in &order {
            found[at] = found[at].or_else(|| free.get_mut(&key(incoming[at]))?.pop_front());
            found[at].inspect(|&index| is_taken[index] = true);
        }
        // The numbers are in the order of the copies.
        order.sort_by_key(|&at| incoming[at]);
    }
    found
}
