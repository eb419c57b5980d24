//! U8 archives: a header, a file table, and the files in its order.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::fst::{Old, Table};
use crate::gc::u8_archive::MAGIC;
use crate::gc::word_at;
use crate::write::{Patchwork, Plan, Written, in_32_bits};
use crate::{Result, Source, Span};

const HEADER_SIZE: u64 = 32;
const ALIGNMENT: u64 = 32;

pub(crate) fn build(plan: &Plan<'_>) -> Result<Written> {
    if let Some(old) = plan.unchanged() {
        return Ok(Written::new(old.stored.clone()));
    }
    let (mut header, mut old_table) = ([0; HEADER_SIZE as usize], Default::default());
    if let Some(old) = plan.original() {
        old.stored.read_at(0, &mut header)?;
        let word = |at| word_at(&header, at).unwrap_or(0).into();
        old_table = old.stored.read(Span::new(word(4), word(8)))?;
    }
    // Unlike a disc's, the root has a name, which is empty.
    let mut table = Table::new(plan, None, &Old::read(&old_table, 0), &[0])?;
    let start = (HEADER_SIZE + table.size()).next_multiple_of(ALIGNMENT);

    let (mut data, mut shared) = (Patchwork::default(), BTreeMap::new());
    for (item, entry) in std::mem::take(&mut table.files) {
        let (contents, end) = (plan.contents(item)?, data.size());
        let offset = plan.kept_span(item).map_or(end, |span| *shared.entry(span).or_insert(end));
        table.place(entry, in_32_bits(start + offset)?, in_32_bits(contents.size())?);
        if offset == end {
            data.push(contents);
            data.align(ALIGNMENT);
        }
    }
    in_32_bits(start + data.size())?;

    let words = [HEADER_SIZE, table.size(), start].map(|word| (word as u32).to_be_bytes());
    let mut whole = Patchwork::default();
    whole.push_bytes([MAGIC, words.as_flattened(), &header[16..], &table.to_bytes()].concat());
    whole.pad_to(start);
    whole.push(Rc::new(data));
    Ok(Written::new(Rc::new(whole)))
}
