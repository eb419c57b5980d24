//! Name tables: a hash and an offset for each name, and then the names.

use super::blocks::{self, Block, FILLER, half};
use crate::gx::write::ALIGNMENT;
use crate::j3d::blocks::is_filler_text;
use crate::span::write::{refusal, stored_name};
use crate::{Result, Rewrite, TextEncoding};

/// Offsets have 16 bits, and only the last name can reach further.
const LARGEST_TABLE: usize = 1 << 16;

struct Table<'a> {
    block: Block,
    /// The place in the block's header of the offset that leads to it.
    field: usize,
    start: usize,
    /// Each with its place in the file.
    names: Vec<(usize, &'a [u8])>,
}

/// The games' compiler takes a `char` to be signed.
fn hash(name: &[u8]) -> [u8; 2] {
    let step = |hash: u16, &byte: &u8| hash.wrapping_mul(3).wrapping_add(byte as i8 as u16);
    name.iter().fold(0, step).to_be_bytes()
}

/// Those that are whole.
fn tables(file: &[u8]) -> Vec<Table<'_>> {
    let read = |block: &Block, field: usize| {
        let (start, mut room) = (block.table(file, field)?, 16 * LARGEST_TABLE);
        let name = |index: usize| {
            let at = start + half(file, start + 6 + 4 * index)?;
            let rest = file.get(at..)?;
            let len = memchr::memchr(0, rest)?;
            // Entries may all lead to one long name.
            room = room.checked_sub(len + 4)?;
            Some((at, &rest[..len]))
        };
        let names = (0..half(file, start)?).map(name).collect::<Option<_>>()?;
        Some(Table { block: block.clone(), field, start, names })
    };
    let mut found = Vec::new();
    for block in blocks::all(file) {
        found.extend(block.layout().1.iter().filter_map(|&field| read(&block, field)));
    }
    found
}

fn table_of(names: &[&[u8]]) -> Result<Vec<u8>> {
    let mut table = [(names.len() as u16).to_be_bytes(), [0xff; 2]].concat();
    let mut offset = 4 + 4 * names.len();
    for name in names {
        table.extend(hash(name).into_iter().chain((offset as u16).to_be_bytes()));
        offset += name.len() + 1;
    }
    if offset > LARGEST_TABLE {
        return Err(refusal("the names of one table are over its limit of 64 KiB"));
    }
    table.extend(names.iter().flat_map(|name| name.iter().chain(&[0])));
    Ok(table)
}

/// A block's first `count` names as they are stored, and then `added`, as a table.
pub(super) fn extended(
    file: &[u8],
    tag: &[u8; 4],
    count: usize,
    added: &[&str],
) -> Result<Vec<u8>> {
    let old = tables(file).into_iter().find(|table| table.is(tag));
    let mut names: Vec<_> = old.iter().flat_map(|it| &it.names).map(|it| it.1).collect();
    names.resize(count, b"");
    let added = added.iter().map(|name| stored_name(name, TextEncoding::SHIFT_JIS));
    let added = added.collect::<Result<Vec<_>>>()?;
    names.extend(added.iter().map(Vec::as_slice));
    table_of(&names)
}

impl Table<'_> {
    fn is(&self, tag: &[u8; 4]) -> bool {
        self.block.tag == *tag
    }

    /// The file with `names` in this table. What follows it moves by a multiple of 32, if at all.
    fn rewritten(&self, file: &[u8], names: &[&[u8]]) -> Result<Vec<u8>> {
        let mut table = table_of(names)?;
        table[2..4].copy_from_slice(&file[self.start + 2..self.start + 4]);
        let mut room = self.block.whole_room(file.to_vec());
        let ends = self.names.iter().map(|(at, name)| at + name.len() + 1);
        let mut end = ends.fold(self.start + 4 + 4 * self.names.len(), usize::max);
        let targets = room.file.offsets.iter().map(|offset| offset.target);
        let next = targets.filter(|&at| at >= end).fold(self.block.extent.end, usize::min);
        let gap = file.get(end..next).unwrap_or_default();
        if gap.len() < ALIGNMENT && (is_filler_text(gap) || gap.iter().all(|&byte| byte == 0)) {
            end += gap.len();
        }
        let part = self.start..end;
        if !room.can_splice(&part) {
            bail!(malformed, self.start as u64, "the name table overlaps another part of the file");
        }
        table.extend(&FILLER[..part.len().wrapping_sub(table.len()) % ALIGNMENT]);
        room.splice(part, &table).map(|()| room.file.bytes)
    }
}

pub(super) fn rename(file: &[u8], at: usize, name: &str) -> Option<Result<Vec<u8>>> {
    let mut tables = tables(file).into_iter().filter(|table| !table.is(b"CLS1"));
    let table = tables.find(|table| table.names.iter().any(|name| name.0 == at))?;
    Some(stored_name(name, TextEncoding::SHIFT_JIS).and_then(|new| {
        let names = table.names.iter().map(|&(start, old)| if start == at { &new } else { old });
        let names: Vec<_> = names.collect();
        match table.names.iter().map(|it| it.1).eq(names.iter().copied()) {
            true => Ok(file.to_vec()),
            false => table.rewritten(file, &names),
        }
    }))
}

pub(super) fn mend(before: &[u8], file: &mut Rewrite) {
    let (old_tables, new_tables) = (tables(before), tables(&file.bytes));
    let (mut hashes, mut materials) = (Vec::new(), Vec::new());
    for table in &new_tables {
        let is_same = |old: &&Table<'_>| table.is(&old.block.tag) && old.field == table.field;
        let Some(old) = old_tables.iter().find(is_same) else { continue };
        let mut is_stale = false;
        for (index, (&(_, name), &(_, was))) in table.names.iter().zip(&old.names).enumerate() {
            let [at, old_at] = [table.start, old.start].map(|start| start + 4 + 4 * index);
            if name != was {
                hashes.push((at, hash(name)));
                materials.extend(table.is(b"MAT3").then(|| (index, name.to_vec())));
            } else {
                let stored = &file.bytes[at..at + 2];
                is_stale |= stored != &before[old_at..old_at + 2] && stored != hash(name);
            }
        }
        if is_stale {
            file.warnings.push("a hash now differs from its name, so a game cannot find it".into());
        }
    }
    for (at, hash) in hashes {
        file.bytes[at..at + 2].copy_from_slice(&hash);
    }
    let copy = tables(&file.bytes).into_iter().find(|table| table.is(b"MDL3"));
    let Some(copy) = copy.filter(|_| !materials.is_empty()) else { return };
    let mut names: Vec<_> = copy.names.iter().map(|name| name.1).collect();
    for (index, name) in materials.iter().filter(|it| it.0 < copy.names.len()) {
        names[*index] = name;
    }
    if copy.names.iter().map(|name| name.1).ne(names.iter().copied()) {
        match copy.rewritten(&file.bytes, &names) {
            Ok(bytes) => file.bytes = bytes,
            Err(error) => file.warnings.push(format!("MDL3 keeps the old name: {}", error.cause())),
        }
    }
}
