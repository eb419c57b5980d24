//! Version 1 archives: `.hpi`, `.ufo`, `.ccx` and `.gp3`.

use std::rc::Rc;

use super::sqsh::{Method, sqsh};
use crate::folder::{Entry, Folder, into_folders};
use crate::put::Put;

const HEADER_SIZE: usize = 20;
const CHUNK_SIZE: usize = 65536;
/// The game skips an archive that does not end with these words.
const TRAILER: &str = "Copyright 1997 Cavedog Entertainment";

/// Builds a version 1 archive.
///
/// ```
/// use hexcavate_samples::ta::{Hpi, Method};
///
/// let archive = Hpi::new().key(0x7D).file("docs/a.txt", "hello", Method::Lz77).to_bytes();
/// assert_eq!(&archive[..4], b"HAPI");
/// ```
#[derive(Clone, Default)]
pub struct Hpi {
    key: u8,
    files: Vec<(String, Rc<Packed>)>,
}

struct Packed {
    size: usize,
    method: Method,
    bytes: Vec<u8>,
}

impl Hpi {
    /// An empty archive with no key. Its chunks have inner scrambling.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the key of the outer scrambling; 0 is none.
    pub fn key(self, key: u8) -> Self {
        Self { key, ..self }
    }

    /// Adds a file. Only `/` separates names, and a path that ends in one makes an empty folder.
    pub fn file(mut self, path: &str, data: impl AsRef<[u8]>, method: Method) -> Self {
        let data = data.as_ref();
        let bytes = match method {
            Method::Stored => data.to_vec(),
            _ => chunked(data, method),
        };
        self.files.push((path.into(), Rc::new(Packed { size: data.len(), method, bytes })));
        self
    }

    /// Stores the `index`th file again under another path, without packing it again.
    pub(super) fn again(mut self, path: &str, index: usize) -> Self {
        self.files.push((path.into(), Rc::clone(&self.files[index].1)));
        self
    }

    pub(super) fn file_count(&self) -> usize {
        self.files.len()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = b"HAPI".to_vec();
        out.put_u32(0x0001_0000);
        let directory_end = out.put_gap(4);
        out.put_sizes([self.key.into(), HEADER_SIZE]);
        let mut records = Vec::new();
        put_directory(&mut out, &into_folders(&self.files), &mut records);
        out.point_here(directory_end);
        for (record, file) in records {
            out.point_here(record);
            out.extend_from_slice(&file.bytes);
        }
        if self.key != 0 {
            let key = self.key.rotate_left(2);
            for (offset, byte) in out.iter_mut().enumerate().skip(HEADER_SIZE) {
                *byte ^= key ^ offset as u8;
            }
        }
        out.extend(TRAILER.bytes());
        out
    }
}

fn chunked(data: &[u8], method: Method) -> Vec<u8> {
    let mut out = vec![0; 4 * data.len().div_ceil(CHUNK_SIZE)];
    for (index, part) in data.chunks(CHUNK_SIZE).enumerate() {
        let chunk = sqsh(part, method, true);
        out.set_size(4 * index, chunk.len());
        out.extend(chunk);
    }
    out
}

/// Collects in `records` where each file's data offset must go.
fn put_directory<'a>(
    out: &mut Vec<u8>,
    folder: &Folder<'a, Rc<Packed>>,
    records: &mut Vec<(usize, &'a Packed)>,
) {
    out.put_sizes([folder.len(), out.len() + 8]);
    let table = out.put_gap(9 * folder.len());
    for (index, (name, entry)) in folder.iter().enumerate() {
        let row = table + 9 * index;
        out.point_here(row);
        out.put_cstr(name);
        out.point_here(row + 4);
        match entry {
            Entry::Folder(inner) => {
                out[row + 8] = 1;
                put_directory(out, inner, records);
            }
            Entry::File(file) => {
                records.push((out.put_gap(4), file));
                out.put_sizes([file.size]);
                out.push(file.method as u8);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_root_record_is_scrambled_as_in_real_archives() {
        // A real archive with key 0x7D and one root entry has these bytes at offset 20.
        let archive = Hpi::new().key(0x7D).file("a", "", Method::Stored).to_bytes();
        assert_eq!(archive[20..28], [0xE0, 0xE0, 0xE3, 0xE2, 0xF1, 0xEC, 0xEF, 0xEE]);
    }
}
