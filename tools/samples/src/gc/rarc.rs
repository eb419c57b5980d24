//! RARC archives, laid out as Nintendo's are.

use std::collections::VecDeque;

use super::{align, shift_jis, word};
use crate::folder::{Entry, into_folders};

const NONE: usize = u32::MAX as usize;

#[derive(Default)]
struct Tables {
    nodes: Vec<u8>,
    entries: Vec<u8>,
    strings: Vec<u8>,
    data: Vec<u8>,
}

fn hash(name: &str) -> [u8; 2] {
    let step = |hash: u16, byte: u8| hash.wrapping_mul(3).wrapping_add(byte.into());
    shift_jis(name).into_iter().fold(0, step).to_be_bytes()
}

fn half(value: usize) -> [u8; 2] {
    u16::try_from(value).expect("a RARC has under 65,536 entries").to_be_bytes()
}

impl Tables {
    fn string(&mut self, name: &str) -> usize {
        let at = self.strings.len();
        self.strings.extend(shift_jis(name).into_iter().chain([0]));
        at
    }

    fn entry_count(&self) -> usize {
        self.entries.len() / 20
    }

    fn entry(&mut self, (name, name_at): (&str, usize), flags: usize, target: usize, size: usize) {
        let id = if flags == 2 { 0xffff } else { self.entry_count() };
        self.entries.extend([half(id), hash(name)].concat());
        self.entries.extend([flags << 24 | name_at, target, size, 0].map(word).concat());
    }
}

/// Paths have `/` between their names, and one that ends in `/` makes an empty folder. Files that
/// are Yaz0 or Yay0 streams are flagged as such.
pub fn rarc(root_name: &str, files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let top = into_folders(files);
    let mut tables = Tables::default();
    let dots = [".", ".."].map(|name| (name, tables.string(name)));
    let mut waiting = VecDeque::from([(root_name, tables.string(root_name), &top, NONE)]);
    let mut node_count = 1;
    while let Some((name, name_at, folder, parent)) = waiting.pop_front() {
        let index = tables.nodes.len() / 16;
        let tag = if index == 0 { "ROOT".to_owned() } else { name.to_ascii_uppercase() + "    " };
        let first = tables.entry_count();
        tables.nodes.extend([&shift_jis(&tag)[..4], &word(name_at)].concat());
        tables.nodes.extend([&hash(name)[..], &half(folder.len() + 2), &word(first)].concat());
        for (name, node) in folder {
            let name_at = tables.string(name);
            match node {
                Entry::Folder(inner) => {
                    tables.entry((name, name_at), 2, node_count, 16);
                    waiting.push_back((name, name_at, inner, index));
                    node_count += 1;
                }
                Entry::File(bytes) => {
                    let flags = match bytes.get(..4) {
                        Some(b"Yaz0") => 0x95,
                        Some(b"Yay0") => 0x15,
                        _ => 0x11,
                    };
                    tables.entry((name, name_at), flags, tables.data.len(), bytes.len());
                    tables.data.extend(*bytes);
                    align(&mut tables.data, 32);
                }
            }
        }
        tables.entry(dots[0], 2, index, 16);
        tables.entry(dots[1], 2, parent, 16);
    }

    let entry_count = tables.entry_count();
    let Tables { mut nodes, mut entries, mut strings, data } = tables;
    let entries_at = 32 + align(&mut nodes, 32);
    let strings_at = entries_at + align(&mut entries, 32);
    let data_at = strings_at + align(&mut strings, 32);
    let header = [32 + data_at + data.len(), 32, data_at, data.len(), data.len(), 0, 0];
    let info = [node_count, 32, entry_count, entries_at, strings.len(), strings_at];
    let mut out = b"RARC".to_vec();
    out.extend(header.into_iter().chain(info).flat_map(word));
    out.extend(half(entry_count).into_iter().chain([1]));
    align(&mut out, 32);
    [out, nodes, entries, strings, data].concat()
}
