//! Finding the line that lacks a number or has one too many. Lines mean nothing to the grammar, so
//! every later vertex is out of step, and the parser notices only when the list ends.

use super::text::Text;
use super::vertex_list::Columns;
use crate::Error;

/// How many lines are asked what the usual length is.
const POLLED: usize = 15;

/// Where each line starts and how many numbers it has, as far as the one that makes up `numbers`.
fn lines(mut t: Text<'_>, mut numbers: u64) -> impl Iterator<Item = (u64, usize)> {
    std::iter::from_fn(move || {
        let start = t.offset();
        let len = if numbers > 0 && t.is_at_number() { t.skip_line(usize::MAX) } else { 0 };
        numbers = numbers.saturating_sub(len as u64);
        (len > 0).then_some((start, len))
    })
}

/// For `count` vertices at `start`, which ran out or else ended in the middle of a line.
pub(super) fn fault(
    start: &Text<'_>,
    columns: Columns,
    count: u64,
    ran_out: bool,
) -> Option<Error> {
    let len = columns.len();
    let lines = || lines(start.quiet(), count * len as u64);
    let polled: Vec<_> = lines().take(POLLED).map(|(_, count)| count).collect();
    let is_whole =
        |count: usize| count.is_multiple_of(len) || columns.ends_by_line && count == len + 1;
    let votes = |count: &usize| {
        (polled.iter().filter(|&other| other == count).count(), is_whole(*count), *count)
    };
    let usual = polled.iter().copied().max_by_key(votes).filter(|&count| is_whole(count))?;

    // The last line is left out: it may be the end of a cut file, or hold what follows the list.
    let (mut first_odd, mut odd, mut all, mut drift) = (None, 0, 0, 0);
    let mut ahead = lines().peekable();
    while let Some((at, found)) = ahead.next().filter(|_| ahead.peek().is_some()) {
        all += 1;
        if if columns.ends_by_line { !is_whole(found) } else { found != usual } {
            (odd, drift) = (odd + 1, (drift + found) % len);
            // A vertex that is broken over two lines puts itself right.
            let is_fine = drift == 0 && (len > 1 || !ran_out || found > usual);
            first_odd = first_odd.or(Some((at, found))).filter(|_| !is_fine);
        }
    }
    let (at, found) = first_odd.filter(|_| odd == 1 || 3 * odd <= all)?;
    let numbers = if found == 1 { "number" } else { "numbers" };
    Some(Error::malformed(
        at,
        format!("this line has {found} {numbers}, where the others have {usual}"),
    ))
}
