//! All that a RARC's tables hold, which is more than its members show.

use std::ops::Range;

use super::{ALIGNMENT, FOLDER, NO_ID, hash, kind_of};
use crate::gc::write::{add_name, name_at};
use crate::limits::Budget;
use crate::write::in_32_bits;
use crate::{Result, Source, Span};

/// Where the info block is, from which the tables' offsets count.
const INFO: usize = 0x20;
const NODE_SIZE: usize = 16;
const ENTRY_SIZE: usize = 20;

#[derive(Clone, Default)]
pub(super) struct Node {
    pub(super) kind: u32,
    pub(super) name: Vec<u8>,
    pub(super) hash: u16,
    pub(super) entries: Range<usize>,
}

impl Node {
    pub(super) fn named(name: Vec<u8>) -> Self {
        Self { kind: kind_of(&name), hash: hash(&name), name, entries: 0..0 }
    }

    /// A type that did not come from the old name was chosen for its own sake, and stays.
    pub(super) fn rename(&mut self, name: &[u8]) {
        if self.kind == 0 || self.kind == kind_of(&self.name) {
            self.kind = kind_of(name);
        }
        (self.name, self.hash) = (name.to_vec(), hash(name));
    }
}

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) id: u16,
    pub(super) hash: u16,
    pub(super) flags: u8,
    pub(super) name: Vec<u8>,
    /// A folder's node, or a file's offset in the data.
    pub(super) target: u32,
    pub(super) size: u32,
}

impl Entry {
    pub(super) fn folder(name: &[u8]) -> Self {
        let size = NODE_SIZE as u32;
        Self { id: NO_ID, hash: hash(name), flags: FOLDER, name: name.to_vec(), target: 0, size }
    }

    pub(super) fn is_folder(&self) -> bool {
        self.flags & FOLDER != 0
    }

    pub(super) fn is_dots(&self) -> bool {
        self.is_folder() && matches!(&self.name[..], b"." | b"..")
    }
}

#[derive(Default)]
pub(super) struct Tables {
    pub(super) is_little_endian: bool,
    pub(super) nodes: Vec<Node>,
    pub(super) entries: Vec<Entry>,
    pub(super) next_id: u16,
    pub(super) ids_are_indices: u8,
}

impl Tables {
    /// Of an archive that the parser has accepted.
    pub(super) fn read(source: &dyn Source) -> Result<Self> {
        let header = source.read(Span::new(0, 12))?;
        let is_little_endian = header.starts_with(b"CRAR");
        let number = |bytes: &[u8], at: usize, len: usize| {
            let bytes = bytes.get(at..at + len).unwrap_or_default().iter();
            let join = |high: u32, &low: &u8| high << 8 | u32::from(low);
            if is_little_endian { bytes.rev().fold(0, join) } else { bytes.fold(0, join) }
        };
        let word = |bytes: &[u8], at| number(bytes, at, 4);
        let half = |bytes: &[u8], at| number(bytes, at, 2) as u16;
        let base = u64::from(word(&header, 8));
        let info = source.read(Span::new(base, 32))?;
        let table = |at, stride: usize| {
            let len = u64::from(word(&info, at)) * stride as u64;
            source.read(Span::new(base + u64::from(word(&info, at + 4)), len.min(1 << 25)))
        };
        let (nodes, entries, names) = (table(0, NODE_SIZE)?, table(8, ENTRY_SIZE)?, table(16, 1)?);

        let mut budget = Budget::for_input((nodes.len() + entries.len() + names.len()) as u64);
        let mut name = |offset| {
            let name = name_at(&names, offset);
            budget.spend(name.len() as u64, base + 16).map(|()| name.to_vec())
        };
        let (next_id, ids_are_indices) = (half(&info, 0x18), number(&info, 0x1a, 1) as u8);
        let mut tables = Self { is_little_endian, next_id, ids_are_indices, ..Self::default() };
        for bytes in entries.chunks_exact(ENTRY_SIZE) {
            tables.entries.push(Entry {
                id: half(bytes, 0),
                hash: half(bytes, 2),
                flags: (word(bytes, 4) >> 24) as u8,
                name: name(word(bytes, 4) & 0xff_ffff)?,
                target: word(bytes, 8),
                size: word(bytes, 12),
            });
        }
        for bytes in nodes.chunks_exact(NODE_SIZE) {
            let first = (word(bytes, 12) as usize).min(tables.entries.len());
            tables.nodes.push(Node {
                kind: word(bytes, 0),
                name: name(word(bytes, 4))?,
                hash: half(bytes, 8),
                entries: first..(first + usize::from(half(bytes, 10))).min(tables.entries.len()),
            });
        }
        Ok(tables)
    }

    /// The index of each member's entry, in the order in which the parser lists members.
    pub(super) fn places_of_members(&self) -> Vec<usize> {
        let (mut places, mut ahead) = (Vec::new(), vec![0]);
        let mut unseen: Vec<_> = self.nodes.iter().map(|node| node.entries.clone()).collect();
        while let Some(node) = ahead.pop() {
            for place in unseen.get_mut(node).map(std::mem::take).unwrap_or_default() {
                let entry = &self.entries[place];
                if !entry.is_dots() {
                    places.push(place);
                    ahead.extend(entry.is_folder().then_some(entry.target as usize));
                }
            }
        }
        places
    }

    /// The names, and where each node's and each entry's is among them.
    fn names(&self) -> Result<(Vec<u8>, Vec<u32>, Vec<u32>)> {
        let mut names = b".\0..\0".to_vec();
        let (mut of_nodes, mut of_entries) = (Vec::new(), vec![0; self.entries.len()]);
        let own_node = |entry: &Entry| {
            let node = self.nodes.get(entry.target as usize).filter(|_| entry.is_folder());
            node.is_some_and(|node| node.name == entry.name).then_some(entry.target as usize)
        };
        for node in &self.nodes {
            of_nodes.push(add_name(&mut names, &node.name)?);
            for place in node.entries.clone() {
                let entry = &self.entries[place];
                if entry.is_dots() {
                    of_entries[place] = if entry.name == b"." { 0 } else { 2 };
                } else if own_node(entry).is_none() {
                    of_entries[place] = add_name(&mut names, &entry.name)?;
                }
            }
        }
        for (entry, offset) in self.entries.iter().zip(&mut of_entries) {
            if let Some(node) = own_node(entry).filter(|_| !entry.is_dots()) {
                *offset = of_nodes[node];
            }
        }
        Ok((names, of_nodes, of_entries))
    }

    /// Everything before the data, of which `sizes` are for main memory, audio memory and the disc.
    pub(super) fn to_bytes(&self, sizes: [u64; 3]) -> Result<Vec<u8>> {
        let (names, of_nodes, of_entries) = self.names()?;
        let padded = |len: usize| len.next_multiple_of(ALIGNMENT as usize);
        let nodes_at = 2 * INFO;
        let entries_at = nodes_at + padded(self.nodes.len() * NODE_SIZE);
        let names_at = entries_at + padded(self.entries.len() * ENTRY_SIZE);
        let data_at = names_at + padded(names.len());
        let data_size: u64 = sizes.iter().sum();
        let size = in_32_bits(data_at as u64 + data_size)?;

        let mut out = vec![0; data_at];
        let is_little = self.is_little_endian;
        let mut put = |at: usize, words: &[u32]| {
            for (bytes, word) in out[at..].as_chunks_mut().0.iter_mut().zip(words) {
                *bytes = if is_little { word.to_le_bytes() } else { word.to_be_bytes() };
            }
        };
        let halves = |first: u16, second: u16| {
            let (high, low) = if is_little { (second, first) } else { (first, second) };
            u32::from(high) << 16 | u32::from(low)
        };
        let from_info = |at: usize| (at - INFO) as u32;
        put(0, &[u32::from_be_bytes(*b"RARC"), size, INFO as u32, from_info(data_at)]);
        put(0x10, &[data_size, sizes[0], sizes[1], sizes[2]].map(|size| size as u32));
        put(0x20, &[self.nodes.len() as u32, from_info(nodes_at)]);
        put(0x28, &[self.entries.len() as u32, from_info(entries_at)]);
        put(0x30, &[padded(names.len()) as u32, from_info(names_at), halves(self.next_id, 0)]);
        for (index, (node, name)) in self.nodes.iter().zip(of_nodes).enumerate() {
            let (first, count) = (node.entries.start as u32, node.entries.len() as u16);
            put(nodes_at + index * NODE_SIZE, &[node.kind, name, halves(node.hash, count), first]);
        }
        for (index, (entry, name)) in self.entries.iter().zip(of_entries).enumerate() {
            let (first, second) =
                (halves(entry.id, entry.hash), u32::from(entry.flags) << 24 | name);
            put(entries_at + index * ENTRY_SIZE, &[first, second, entry.target, entry.size]);
        }
        out[0x3a] = self.ids_are_indices;
        out[names_at..][..names.len()].copy_from_slice(&names);
        Ok(out)
    }
}
