//! Makes a patch, in one pass over the base and one over both files.

use super::actions::{Encoder, Origin};
use super::index::{Landmarks, Neighbourhood, Pages, common};
use super::{check_growth, read_through};
use crate::write::too_large;
use crate::{Result, Source, Span, limits};

/// After this many literals, the place of the last copy says little about that of the next.
const LOST: usize = 64;
/// A match as long as this is no accident.
const SURE: usize = 32;

/// A patch that turns `base` into `target`. It copies what the base has, wherever that has moved.
///
/// It takes about 40 MiB beside the patch itself, whatever the files' sizes. `progress` is told how
/// many bytes are done, out of the sum of those sizes.
pub fn create(
    base: &dyn Source,
    target: &dyn Source,
    progress: &mut dyn FnMut(u64),
) -> Result<Vec<u8>> {
    check_growth(base.size(), target.size())?;
    let mut landmarks = Landmarks::new(base.size());
    let base_crc = read_through(base, &mut |offset, chunk| {
        landmarks.add(offset, chunk);
        progress(offset + chunk.len() as u64);
        Ok(())
    })?;
    let mut search = Search {
        base: Pages::new(base),
        landmarks,
        near: Neighbourhood::default(),
        credit: 64 * Neighbourhood::SIZE,
        shift: 0,
        patch: Encoder::new(base.size(), target.size()),
    };
    let target_crc = read_through(target, &mut |offset, chunk| {
        search.add(offset, chunk)?;
        if search.patch.len() as u64 > limits::FILE_BYTES {
            return Err(too_large("the files differ so much that the patch would be over 1 GiB"));
        }
        progress(base.size() + offset + chunk.len() as u64);
        Ok(())
    })?;
    Ok(search.patch.finish(base_crc, target_crc))
}

struct Search<'a> {
    base: Pages<'a>,
    landmarks: Landmarks,
    near: Neighbourhood,
    /// How many bytes may yet be indexed for `near`. It grows with the work that is done anyway.
    credit: u64,
    /// What the last copy from the base added to its offset in the target, wrapping.
    shift: u64,
    patch: Encoder,
}

/// The copy that saves the most.
#[derive(Default)]
struct Best {
    copy: Option<(Origin, usize)>,
    saving: usize,
}

impl Best {
    /// `cost` is about how many bytes the copy takes in the patch.
    fn offer(&mut self, origin: Origin, len: usize, cost: usize) {
        if len > cost + self.saving {
            *self = Self { copy: Some((origin, len)), saving: len - cost };
        }
    }
}

impl Search<'_> {
    /// Returns whether the neighbourhood had to move, and could.
    fn look_around(&mut self, offset: u64) -> Result<bool> {
        let is_new = offset < self.base.source.size() && !self.near.contains(offset);
        if !is_new || self.credit < Neighbourhood::SIZE {
            return Ok(false);
        }
        self.credit -= Neighbourhood::SIZE;
        self.near.move_to(self.base.source, offset).map(|()| true)
    }

    /// Adds the actions that make the target's `chunk`, which lies at `start`.
    fn add(&mut self, start: u64, chunk: &[u8]) -> Result<()> {
        let source = self.base.source;
        let same = source.read(Span::new(start, chunk.len() as u64))?;
        self.credit += chunk.len() as u64;
        // Where the literals before `at` begin, and up to where they are being tried again.
        let (mut at, mut literals, mut retried) = (0, 0, 0);
        while at < chunk.len() {
            let (offset, rest, missed) = (start + at as u64, &chunk[at..], at - literals);
            let mut best = Best::default();
            best.offer(Origin::Base(offset), common(same.get(at..).unwrap_or_default(), rest), 2);
            if best.saving + 2 < rest.len() {
                // A few bytes put in or taken out, as a compressed stream's control bytes are.
                let slips = if missed < 4 { &[0, 1, -1, 2, -2][..] } else { &[0] };
                for &slip in slips {
                    let from = offset.wrapping_add(self.shift).wrapping_add_signed(slip);
                    if from != offset && from < source.size() {
                        best.offer(Origin::Base(from), self.base.agreement(from, rest)?, 2);
                    }
                }
                if missed > 0 && at >= retried && missed % 16 == 0 {
                    self.look_around(offset.wrapping_add(self.shift))?;
                }
                if let Some(from) = self.near.find(rest) {
                    best.offer(Origin::Base(from), self.base.agreement(from, rest)?, 5);
                }
                if let Some(from) = self.landmarks.find(rest) {
                    let len = self.base.agreement(from, rest)?;
                    if missed >= LOST && at >= retried && len >= 8 && self.look_around(from)? {
                        // What came just before is probably near there too.
                        let back = missed.min(Neighbourhood::SIZE as usize / 4);
                        (self.shift, retried, at) = (from.wrapping_sub(offset), at + 1, at - back);
                        continue;
                    }
                    if len >= SURE || missed >= LOST {
                        best.offer(Origin::Base(from), len, 7);
                    }
                }
                if at > 0 {
                    best.offer(Origin::Target(offset - 1), common(&chunk[at - 1..], rest), 6);
                }
            }
            let Some((mut origin, mut len)) = best.copy else {
                (at, self.credit) = (at + 1, self.credit + 8);
                continue;
            };
            if let Origin::Base(from) = &mut origin {
                self.shift = from.wrapping_sub(offset);
                // A match is often found some way in.
                while at > literals && *from > 0 && self.base.from(*from - 1)?[0] == chunk[at - 1] {
                    (at, *from, len) = (at - 1, *from - 1, len + 1);
                }
            }
            self.patch.literals(&chunk[literals..at]);
            self.patch.copy(origin, len as u64);
            at += len;
            literals = at;
        }
        self.patch.literals(&chunk[literals..]);
        Ok(())
    }
}
