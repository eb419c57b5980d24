//! The file table of a disc or a U8 archive.

use super::{add_name, name_at};
use crate::gc::word_at;
use crate::write::{Plan, encode_name};
use crate::{Result, TextEncoding};

const ENTRY_SIZE: usize = 12;
const FOLDER: u32 = 1 << 24;

/// What the original's table says of its members that they do not.
#[derive(Default)]
pub(super) struct Old<'a> {
    /// The index of the first member that the table lists.
    first: usize,
    /// Each one's stored name, and whether it lies in a folder named `.`, which is no member.
    members: Vec<(&'a [u8], bool)>,
    /// Whether the table begins with such a folder.
    is_wrapped: bool,
}

impl<'a> Old<'a> {
    /// Of a table that the parser has accepted.
    pub(super) fn read(table: &'a [u8], first: usize) -> Self {
        let word = |entry: usize, at| word_at(table, entry * ENTRY_SIZE + at).unwrap_or(0);
        let count = (word(0, 8) as usize).min(table.len() / ENTRY_SIZE);
        let mut old = Self { first, ..Self::default() };
        // The folders that are open: where each ends, and whether it is a dot.
        let mut open: Vec<(usize, bool)> = Vec::new();
        for entry in 1..count {
            while open.pop_if(|(end, _)| *end <= entry).is_some() {}
            let name = name_at(&table[count * ENTRY_SIZE..], word(entry, 0) % FOLDER);
            let is_folder = word(entry, 0) >= FOLDER;
            let is_dot = is_folder && name == b".";
            old.is_wrapped |= is_dot && entry == 1;
            if !is_dot {
                old.members.push((name, open.last().is_some_and(|&(_, is_dot)| is_dot)));
            }
            if is_folder {
                open.push((word(entry, 8) as usize, is_dot));
            }
        }
        old
    }

    fn of(&self, plan: &Plan<'_>, item: usize) -> Option<(&'a [u8], bool)> {
        self.members.get(plan.member(item)?.0.checked_sub(self.first)?).copied()
    }
}

pub(super) struct Table {
    entries: Vec<[u32; 3]>,
    names: Vec<u8>,
    /// Each file's item and entry, in the table's order.
    pub(super) files: Vec<(usize, usize)>,
}

impl Table {
    /// Of what `top` holds. `names` are the bytes before the first name.
    pub(super) fn new(
        plan: &Plan<'_>,
        top: Option<usize>,
        old: &Old<'_>,
        names: &[u8],
    ) -> Result<Self> {
        let mut table = Self { entries: vec![[FOLDER, 0, 0]], names: names.into(), files: vec![] };
        table.add_children(plan, top, old, 0)?;
        Ok(table)
    }

    fn add(&mut self, kind: u32, name: &[u8], parent: usize) -> Result<usize> {
        self.entries.push([kind | add_name(&mut self.names, name)?, parent as u32, 0]);
        Ok(self.entries.len() - 1)
    }

    fn close(&mut self, folder: usize) {
        self.entries[folder][2] = self.entries.len() as u32;
    }

    fn add_children(
        &mut self,
        plan: &Plan<'_>,
        folder: Option<usize>,
        old: &Old<'_>,
        entry: usize,
    ) -> Result<()> {
        // A new item goes where the one before it went.
        let (mut is_in_dot, mut parent) = (entry == 0 && old.is_wrapped, entry);
        for &item in plan.children(folder)? {
            let stored = old.of(plan, item);
            is_in_dot = stored.filter(|_| plan.keeps_folder(item)).map_or(is_in_dot, |it| it.1);
            if is_in_dot && parent == entry {
                parent = self.add(FOLDER, b".", entry)?;
            } else if !is_in_dot && parent != entry {
                self.close(parent);
                parent = entry;
            }
            let name = match stored.filter(|_| plan.keeps_name(item)) {
                Some((name, _)) => name.to_vec(),
                None => {
                    encode_name(&plan.items[item].name, TextEncoding::SHIFT_JIS, &plan.path(item))?
                }
            };
            if plan.is_folder(item) {
                let own = self.add(FOLDER, &name, parent)?;
                self.add_children(plan, Some(item), old, own)?;
            } else {
                let own = self.add(0, &name, 0)?;
                self.files.push((item, own));
            }
        }
        self.close(parent);
        self.close(entry);
        Ok(())
    }

    pub(super) fn size(&self) -> u64 {
        (self.entries.len() * ENTRY_SIZE + self.names.len()) as u64
    }

    pub(super) fn place(&mut self, entry: usize, offset: u32, size: u32) {
        self.entries[entry][1..].copy_from_slice(&[offset, size]);
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let words = self.entries.as_flattened().iter().flat_map(|word| word.to_be_bytes());
        words.chain(self.names.iter().copied()).collect()
    }
}
