//! The file table that discs and U8 archives share.

use super::{align, set_word, shift_jis, word};
use crate::folder::{Entry, into_folders};

#[derive(Default)]
struct Table<'a> {
    entries: Vec<u8>,
    names: Vec<u8>,
    /// Where each file's offset goes, and its contents.
    files: Vec<(usize, &'a [u8])>,
}

impl<'a> Table<'a> {
    fn add(&mut self, name: &str, node: &Entry<'a, Vec<u8>>, parent: usize) {
        let at = self.entries.len();
        self.entries.extend([word(self.names.len()), word(parent), word(0)].concat());
        self.names.extend(shift_jis(name).into_iter().chain([0]));
        let last = match node {
            Entry::File(bytes) => {
                self.files.push((at + 4, bytes));
                bytes.len()
            }
            Entry::Folder(folder) => {
                self.entries[at] = 1;
                folder.iter().for_each(|(name, node)| self.add(name, node, at / 12));
                self.entries.len() / 12
            }
        };
        set_word(&mut self.entries, at + 8, last);
    }
}

/// Appends the table and then the files, whose offsets are stored divided by `unit`. Returns the
/// size of the table, which is a multiple of `unit`.
pub(super) fn put_file_system(
    out: &mut Vec<u8>,
    files: &[(String, Vec<u8>)],
    unit: usize,
) -> usize {
    let mut table = Table::default();
    table.add("", &Entry::Folder(into_folders(files)), 0);
    let start = out.len();
    out.extend([table.entries, table.names].concat());
    let size = align(out, unit) - start;
    for (at, bytes) in table.files {
        let offset = align(out, 32);
        set_word(out, start + at, offset / unit);
        out.extend(bytes);
    }
    align(out, 32);
    size
}

/// Paths have `/` between their names, and one that ends in `/` makes an empty folder.
pub fn u8_archive(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut out = [[0x55, 0xaa, 0x38, 0x2d], word(32)].concat();
    align(&mut out, 32);
    let size = put_file_system(&mut out, files, 1);
    set_word(&mut out, 8, size);
    set_word(&mut out, 12, 32 + size.next_multiple_of(32));
    out
}
