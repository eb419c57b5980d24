//! Paths sorted into folders, and the file table that discs and U8 archives share.

use super::{align, set_word, shift_jis, word};

pub(super) enum Node<'a> {
    File(&'a [u8]),
    Folder(Folder<'a>),
}

/// In the order in which the names were first met.
pub(super) type Folder<'a> = Vec<(&'a str, Node<'a>)>;

/// A path that ends in `/` makes an empty folder.
pub(super) fn into_folders(files: &[(String, Vec<u8>)]) -> Folder<'_> {
    fn place<'a>(folder: &mut Folder<'a>, path: &'a str, bytes: &'a [u8]) {
        let Some((name, rest)) = path.split_once('/') else {
            return folder.extend((!path.is_empty()).then_some((path, Node::File(bytes))));
        };
        let known = folder.iter_mut().rev().find(|(known, _)| *known == name);
        if let Some((_, Node::Folder(inner))) = known {
            return place(inner, rest, bytes);
        }
        let mut inner = Vec::new();
        place(&mut inner, rest, bytes);
        folder.push((name, Node::Folder(inner)));
    }
    let mut top = Vec::new();
    files.iter().for_each(|(path, bytes)| place(&mut top, path, bytes));
    top
}

#[derive(Default)]
struct Table<'a> {
    entries: Vec<u8>,
    names: Vec<u8>,
    /// Where each file's offset goes, and its contents.
    files: Vec<(usize, &'a [u8])>,
}

impl<'a> Table<'a> {
    fn add(&mut self, name: &str, node: &Node<'a>, parent: usize) {
        let at = self.entries.len();
        self.entries.extend([word(self.names.len()), word(parent), word(0)].concat());
        self.names.extend(shift_jis(name).into_iter().chain([0]));
        let last = match node {
            Node::File(bytes) => {
                self.files.push((at + 4, bytes));
                bytes.len()
            }
            Node::Folder(folder) => {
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
    table.add("", &Node::Folder(into_folders(files)), 0);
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
