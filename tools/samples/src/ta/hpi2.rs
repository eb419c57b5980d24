//! Version 2 archives, as Kingdoms uses.

use super::sqsh::{Method, sqsh};
use crate::folder::{Entry, Folder, into_folders};
use crate::put::Put;

const HEADER_SIZE: usize = 32;
const DIRECTORY_SIZE: usize = 20;
const FILE_SIZE: usize = 24;

/// Builds a version 2 archive.
#[derive(Clone, Default)]
pub struct Hpi2 {
    packed_directory: bool,
    scrambled: bool,
    date: u32,
    files: Vec<(String, File)>,
}

#[derive(Clone)]
struct File {
    size: usize,
    date: u32,
    checksum: [u8; 4],
    method: Method,
    bytes: Vec<u8>,
}

#[derive(Default)]
struct Blocks {
    data: Vec<u8>,
    directory: Vec<u8>,
    names: Vec<u8>,
}

impl Hpi2 {
    /// An empty archive with plain directory blocks and no scrambling.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets whether the directory and name blocks are zlib chunks.
    pub fn packed_directory(self, packed_directory: bool) -> Self {
        Self { packed_directory, ..self }
    }

    /// Sets whether the chunks written after this call have inner scrambling.
    pub fn scrambled(self, scrambled: bool) -> Self {
        Self { scrambled, ..self }
    }

    /// Sets the Unix time of the files added after this call.
    pub fn date(self, date: u32) -> Self {
        Self { date, ..self }
    }

    /// Adds a file. Only `/` separates names, and a path that ends in one makes an empty folder.
    pub fn file(mut self, path: &str, data: impl AsRef<[u8]>, method: Method) -> Self {
        let data = data.as_ref();
        let method = if data.is_empty() { Method::Stored } else { method };
        let bytes = match method {
            Method::Stored => data.to_vec(),
            _ => sqsh(data, method, self.scrambled),
        };
        let file =
            File { size: data.len(), date: self.date, checksum: checksum(data), method, bytes };
        self.files.push((path.into(), file));
        self
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut blocks = Blocks::default();
        let root = blocks.directory.put_gap(DIRECTORY_SIZE);
        blocks.put_folder(root, "", &into_folders(&self.files));

        let mut out = b"HAPI".to_vec();
        out.put_u32(0x0002_0000);
        let places = out.put_gap(16);
        out.put_sizes([HEADER_SIZE, 0]);
        out.extend(blocks.data);
        for (place, mut block) in [(places + 8, blocks.names), (places, blocks.directory)] {
            if self.packed_directory {
                block = sqsh(&block, Method::Zlib, self.scrambled);
            }
            out.point_here(place);
            out.set_size(place + 4, block.len());
            out.extend(block);
        }
        out
    }
}

impl Blocks {
    fn put_name(&mut self, record: usize, name: &str) {
        self.directory.set_size(record, self.names.len());
        self.names.put_cstr(name);
    }

    fn put_folder(&mut self, record: usize, name: &str, folder: &Folder<File>) {
        self.put_name(record, name);
        let (mut folders, mut files) = (Vec::new(), Vec::new());
        for (name, entry) in folder {
            match entry {
                Entry::Folder(inner) => folders.push((name, inner)),
                Entry::File(file) => files.push((name, file)),
            }
        }
        let first_folder = self.directory.put_gap(DIRECTORY_SIZE * folders.len());
        let first_file = self.directory.put_gap(FILE_SIZE * files.len());
        let fields = [first_folder, folders.len(), first_file, files.len()];
        for (index, value) in fields.into_iter().enumerate() {
            self.directory.set_size(record + 4 + 4 * index, value);
        }
        for (index, (name, file)) in files.into_iter().enumerate() {
            self.put_file(first_file + FILE_SIZE * index, name, file);
        }
        for (index, (name, inner)) in folders.into_iter().enumerate() {
            self.put_folder(first_folder + DIRECTORY_SIZE * index, name, inner);
        }
    }

    fn put_file(&mut self, record: usize, name: &str, file: &File) {
        self.put_name(record, name);
        let mut fields = Vec::new();
        let stored = if file.method == Method::Stored { 0 } else { file.bytes.len() };
        fields.put_sizes([HEADER_SIZE + self.data.len(), file.size, stored]);
        fields.put_u32(file.date);
        fields.extend(file.checksum);
        self.directory[record + 4..record + FILE_SIZE].copy_from_slice(&fields);
        self.data.extend_from_slice(&file.bytes);
    }
}

fn checksum(data: &[u8]) -> [u8; 4] {
    data.iter().enumerate().fold([0; 4], |[a, b, c, d], (index, &byte)| {
        let index = index as u8;
        [a.wrapping_add(byte), b ^ byte, c.wrapping_add(byte ^ index), d ^ byte.wrapping_add(index)]
    })
}
