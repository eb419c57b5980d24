//! Where on a disc each file goes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::{SortOnKey, Span};

pub(super) const DISC_SIZE: u64 = 1_459_978_240;
/// The drive streams audio only from a multiple of this.
pub(super) const STREAM_ALIGNMENT: u64 = 0x8000;
/// The drive reads nothing from an offset that is not a multiple of this.
const LEAST_ALIGNMENT: u64 = 4;

/// A file, the executable or the file table.
pub(super) struct Tenant {
    pub(super) len: u64,
    pub(super) old: Option<Span>,
    /// Whether it is the bytes at `old`.
    pub(super) is_kept: bool,
    /// What its offset must be a multiple of, if that does not depend on how full the disc is.
    pub(super) alignment: Option<u64>,
}

/// Stretches that are taken, by their starts, with their ends. None overlaps another.
struct Taken(BTreeMap<u64, u64>);

impl Taken {
    fn is_free(&self, span: Span) -> bool {
        let before = self.0.range(..span.end()).next_back();
        span.end() <= DISC_SIZE && before.is_none_or(|(_, &end)| end <= span.start)
    }

    fn take(&mut self, mut span: Span) {
        while let Some((&start, &end)) = self.0.range(..=span.end()).next_back()
            && end >= span.start
        {
            self.0.remove(&start);
            span = span.hull(Span::between(start, end));
        }
        self.0.insert(span.start, span.end());
    }

    fn gaps(&self) -> Vec<Span> {
        let next_starts = self.0.keys().copied().skip(1).chain([DISC_SIZE]);
        self.0.values().zip(next_starts).map(|(&end, next)| Span::between(end, next)).collect()
    }
}

/// Each tenant's offset after the first `reserved` bytes, and whether those that could have stayed
/// were moved. The roomiest layout that fits is chosen.
pub(super) fn lay_out(tenants: &[Tenant], reserved: u64) -> Option<(Vec<u64>, bool)> {
    let ways = [(false, STREAM_ALIGNMENT), (false, 32), (true, 32), (true, LEAST_ALIGNMENT)];
    ways.into_iter().find_map(|(is_repacked, alignment)| {
        let mut taken = Taken(BTreeMap::new());
        taken.take(Span::new(0, reserved));
        let mut offsets = vec![None; tenants.len()];
        let mut order: Vec<_> = (0..tenants.len()).collect();
        if is_repacked {
            order.sort_on_key(|&index| tenants[index].old.map_or(u64::MAX, |old| old.start));
        } else {
            stay(tenants, reserved, &mut taken, &mut offsets);
            if alignment < STREAM_ALIGNMENT {
                order.sort_on_key(|&index| Reverse(tenants[index].len));
            }
        }
        let (mut gaps, mut shared) = (taken.gaps(), BTreeMap::new());
        for index in order {
            let tenant = &tenants[index];
            let bytes = tenant.old.filter(|_| tenant.is_kept);
            let offset = match offsets[index].or_else(|| shared.get(&bytes?).copied()) {
                Some(offset) => offset,
                None if tenant.len == 0 => reserved.next_multiple_of(LEAST_ALIGNMENT),
                None => first_fit(&mut gaps, tenant.len, tenant.alignment.unwrap_or(alignment))?,
            };
            offsets[index] = Some(offset);
            shared.extend(bytes.map(|bytes| (bytes, offset)));
        }
        Some((offsets.into_iter().flatten().collect(), is_repacked))
    })
}

/// Leaves in place what is unchanged, then what is no larger, then what has room to grow.
fn stay(tenants: &[Tenant], reserved: u64, taken: &mut Taken, offsets: &mut [Option<u64>]) {
    let rank = |it: &Tenant| (!it.is_kept, it.old.is_some_and(|old| it.len > old.len));
    let mut order: Vec<_> = (0..tenants.len()).collect();
    order.sort_on_key(|&index| rank(&tenants[index]));
    for index in order {
        let tenant = &tenants[index];
        let Some(old) = tenant.old else { continue };
        let span = Span::new(old.start, tenant.len);
        let alignment = match tenant.alignment {
            None if span.len > old.len => STREAM_ALIGNMENT,
            Some(STREAM_ALIGNMENT) => STREAM_ALIGNMENT,
            _ => LEAST_ALIGNMENT,
        };
        if span.len == 0 {
            offsets[index] = Some(old.start);
        } else if match tenant.is_kept {
            // Kept files may overlap each other.
            true => span.start >= reserved && span.end() <= DISC_SIZE,
            false => span.start.is_multiple_of(alignment) && taken.is_free(span),
        } {
            offsets[index] = Some(old.start);
            taken.take(span);
        }
    }
}

fn first_fit(gaps: &mut [Span], len: u64, alignment: u64) -> Option<u64> {
    gaps.iter_mut().find_map(|gap| {
        let span = Span::new(gap.start.next_multiple_of(alignment), len);
        (span.end() <= gap.end()).then(|| {
            *gap = Span::between(span.end(), gap.end());
            span.start
        })
    })
}
