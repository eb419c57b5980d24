//! GameCube and Wii discs, archives and compression.

mod bad_input;
mod cd;
mod corpus;
mod generated;
mod properties;

use std::collections::BTreeMap;
use std::rc::Rc;

use hexcavate_core::{Archive, Format, Result};
use hexcavate_samples::gc::{self, Disc};

type Files = Vec<(String, Vec<u8>)>;

fn open(name: &str, bytes: &[u8]) -> Result<Archive> {
    let bytes = Rc::new(bytes.to_vec());
    Format::detect(name, &*bytes)?.open_archive(bytes)
}

fn path_of(archive: &Archive, index: usize) -> String {
    let member = &archive.members[index];
    let above = member.parent.map_or(String::new(), |parent| path_of(archive, parent) + "/");
    above + &member.name
}

fn files_of(archive: &Archive) -> Result<BTreeMap<String, Vec<u8>>> {
    let files = archive.members.iter().enumerate().filter(|(_, member)| !member.is_folder());
    let read = |member| Ok(archive.contents(member)?.read_all()?.into_owned());
    files.map(|(index, member)| Ok((path_of(archive, index), read(member)?))).collect()
}

fn few_files() -> Files {
    // In Shift-JIS the second byte of 表 is a backslash.
    let files = [("a.txt", &b"one, two, one, two"[..]), ("b/c/表.bin", &[7; 40]), ("b/empty", &[])];
    files.map(|(path, bytes)| (path.to_owned(), bytes.to_vec())).into()
}

fn disc(files: Files) -> Disc {
    let dol = gc::dol(&[(0x8040_0000, b"table".to_vec())]);
    Disc { game_code: "GHXJ99".into(), title: "発掘".into(), dol, files }
}

fn word(bytes: &[u8], at: usize) -> usize {
    u32::from_be_bytes(bytes[at..at + 4].try_into().unwrap()) as usize
}

fn with_word(bytes: &[u8], at: usize, value: usize) -> Vec<u8> {
    crate::patched(bytes.to_vec(), at, (value as u32).swap_bytes())
}
