//! The layout of a GameCube archive, which stays when it is unpacked.

use hexcavate_document::Game;

/// A fourth letter may follow, as in `bmdr` and `bcks`.
const KINDS: [&str; 14] = [
    "bmd", "bmw", "bdl", "bmt", "bck", "bca", "btk", "brk", "bpk", "btp", "bva", "bls", "blk",
    "bla",
];

/// Whether a folder of this name holds one kind of file, which goes with those in the folders
/// beside it.
pub fn is_kind_folder(name: &str) -> bool {
    let is_kind = |start: &str| KINDS.iter().any(|kind| kind.eq_ignore_ascii_case(start));
    name.len() <= 4 && name.get(..3).is_some_and(is_kind)
}

pub struct UnpackedArchives;

impl Game for UnpackedArchives {
    fn is_part(&self, folder: &str) -> bool {
        is_kind_folder(folder)
    }
}
