//! A KCL's octree. Every offset in it leads forwards, so one sweep finds all its parts, however
//! many ways lead to each.

use super::kcl::PRISM_SIZE;
use crate::dissect::Field;
use crate::limits::check_entries;
use crate::read::Reader;
use crate::{Result, Span};

const BLOCK_SIZE: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Octree {
    /// The number of cubes at the top.
    pub(super) roots: u64,
    /// Where prism 1 is.
    pub(super) prisms: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Unreached,
    Block,
    List,
}

/// One cube of the block at `block`: what it leads to, and where that is.
fn read_cube(r: &mut Reader<'_>, block: u64) -> Result<(Part, u64)> {
    let word = r.u32("cube")?;
    let target = block + u64::from(word & 0x7fff_ffff);
    let (part, target, meaning) = match word >> 31 {
        0 => (Part::Block, target, "cut in eight"),
        _ => (Part::List, target + 2, "a list of prisms"),
    };
    r.means(|| meaning);
    r.leads_to(Some(target));
    Ok((part, target))
}

impl Octree {
    /// Claims `span`, which is not read until somebody looks at it.
    #[inline(always)]
    pub(super) fn defer(self, r: &Reader<'_>, span: Span) {
        r.trace.add(move || {
            Field::deferred("octree", span, move |input| {
                input.big_endian_shift_jis().window(span, |r| self.read(r))
            })
        });
    }

    fn read(self, r: &mut Reader<'_>) -> Result<()> {
        let (whole, start) = (r.extent(), r.offset());
        let mut parts = vec![Part::Unreached; whole.len as usize];
        // Notes where the cubes in `block` lead.
        let mark = |parts: &mut [Part], r: &Reader<'_>, block: Span| {
            let mut cubes = r.within(block).quiet();
            while cubes.offset() < block.end() {
                let (at, (part, target)) = (cubes.offset(), read_cube(&mut cubes, block.start)?);
                if !Span::between(block.end(), whole.end()).contains(target) {
                    bail!(malformed, at, "a cube leads to {target:#x}, outside the octree's rest");
                }
                parts[(target - start) as usize] = part;
            }
            Ok(())
        };
        r.list("roots", self.roots, 4, move |r| read_cube(r, start).map(drop))?;
        mark(&mut parts, r, r.since(start))?;

        let (mut at, mut stretches) = (r.offset(), 0);
        let part_at = |parts: &[Part], at: u64| parts.get((at - start) as usize).copied();
        while let Some(part) = part_at(&parts, at) {
            let (first, mut ahead) = (at, r.within(Span::between(at, whole.end())));
            match part {
                Part::Unreached => {
                    at += 1;
                    continue;
                }
                Part::Block => {
                    let mut outcome = Ok(());
                    while outcome.is_ok() && part_at(&parts, at) == Some(Part::Block) {
                        outcome = mark(&mut parts, r, Span::new(at, BLOCK_SIZE as u64));
                        at += BLOCK_SIZE as u64;
                    }
                    ahead.list("blocks", (at - first) / BLOCK_SIZE as u64, BLOCK_SIZE, |r| {
                        let block = r.offset();
                        (0..8).try_for_each(|_| read_cube(r, block).map(drop))
                    })?;
                    outcome?;
                }
                Part::List => {
                    let more = |r: &Reader<'_>, _| part_at(&parts, r.offset()) == Some(Part::List);
                    ahead.run_while("lists", more, move |r| self.read_list(r), drop)?;
                    at = ahead.offset();
                }
            }
            stretches += 1;
            check_entries(stretches, first)?;
        }
        r.claim_padding(whole);
        Ok(())
    }

    fn read_list(self, r: &mut Reader<'_>) -> Result<()> {
        let count = r.rest().as_chunks().0.iter().take_while(|&&number| number != [0, 0]).count();
        r.list("prisms", count as u64, 2, move |r| {
            let number = u64::from(r.u16("prism")?);
            r.leads_to(Some(self.prisms + number.saturating_sub(1) * PRISM_SIZE));
            Ok(())
        })?;
        r.u16("end_of_list").map(drop)
    }
}
