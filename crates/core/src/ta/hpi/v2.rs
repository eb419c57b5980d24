//! Version 2, of Kingdoms: a block of records and a block of names, each plain or compressed.

use std::collections::HashSet;
use std::rc::Rc;

use super::sqsh::{self, Chunk};
use super::{Packed, contents_end, defer_contents, read_version};
use crate::archive::Storage;
use crate::limits::{self, Budget};
use crate::read::{Count, Input, Pointer, Reader, Trace};
use crate::{Archive, Error, Layer, Member, Result, Source, Span};

const HEADER_SIZE: u64 = 32;
const FOLDER_SIZE: usize = 20;
const FILE_SIZE: usize = 24;

struct Header {
    directory: (Pointer, u64),
    names: (Pointer, u64),
    tail: Pointer,
}

fn read_header(input: Input<'_>) -> Result<Header> {
    input.header(Span::new(0, HEADER_SIZE), |r| {
        read_version(r)?;
        let directory = (r.pointer("directory_offset")?, r.u32("directory_length")?.into());
        let names = (r.pointer("names_offset")?, r.u32("names_length")?.into());
        r.pointer("data_offset")?;
        Ok(Header { directory, names, tail: r.pointer("tail_offset")? })
    })
}

/// The directory or the names, unpacked.
struct Block {
    bytes: Rc<Vec<u8>>,
    /// Where the block lies in the archive.
    at: u64,
    is_packed: bool,
}

impl Block {
    fn read(input: Input<'_>, name: &'static str, (pointer, len): (Pointer, u64)) -> Result<Self> {
        pointer.check(Span::new(0, input.source.size()))?;
        let at = pointer.target;
        let is_packed = *input.source.read(Span::new(at, 4))? == *sqsh::MAGIC;
        let bytes = if is_packed {
            let chunk = input.trace.group(name, || Chunk::read(input, at))?;
            let mut bytes = vec![0; chunk.unpacked];
            chunk.unpack(input.source, &mut bytes)?;
            bytes
        } else {
            input.source.read(Span::new(at, len))?.into_owned()
        };
        Ok(Self { bytes: Rc::new(bytes), at, is_packed })
    }

    /// A plain block is dissected where it lies, a packed one in a layer of its own.
    fn reader<'a>(&'a self, in_archive: Trace<'a>, in_own_layer: Trace<'a>) -> Reader<'a> {
        match self.is_packed {
            true => Reader::at(&self.bytes, 0, in_own_layer),
            false => Reader::at(&self.bytes, self.at, in_archive),
        }
    }
}

struct Blocks {
    directory: Block,
    names: Block,
}

impl Blocks {
    fn read(input: Input<'_>, header: &Header) -> Result<Self> {
        let directory = Block::read(input, "directory", header.directory)?;
        Ok(Self { directory, names: Block::read(input, "names", header.names)? })
    }

    fn members_in_archive(&self, trace: Trace<'_>) -> Result<Vec<Member>> {
        let Block { is_packed, at, .. } = self.directory;
        self.members([trace, Trace::OFF, Trace::OFF])
            .map_err(|error| if is_packed { from_outside(&error, at) } else { error })
    }

    /// The traces are for the archive's layer, the directory's and the names'. An error's offset
    /// counts as the directory's offsets do.
    fn members(&self, [archive, directory, names]: [Trace<'_>; 3]) -> Result<Vec<Member>> {
        let (directory, names) =
            (self.directory.reader(archive, directory), self.names.reader(archive, names));
        let budget = Budget::for_input(directory.extent().len + names.extent().len);
        let bases = Bases { directory: directory.offset(), names: names.offset() };
        let mut walk =
            Walk { directory, names, bases, members: Vec::new(), seen: HashSet::new(), budget };
        let root = walk.directory.clone().record("root", move |r| read_folder(r, bases))?;
        walk.name(root.name)?;
        walk.read_children(&root, None, 0).map(|()| walk.members)
    }
}

/// Restates a fault in the directory for a layer that does not hold the directory.
fn from_outside(error: &Error, offset: u64) -> Error {
    Error::new(error.kind(), format!("in the directory, {error}")).at(offset)
}

pub(super) fn open(source: Rc<dyn Source>) -> Result<Archive> {
    let input = Input::untraced(&*source);
    let blocks = Blocks::read(input, &read_header(input)?)?;
    let members = blocks.members_in_archive(Trace::OFF)?;
    Ok(Archive { members, version: 2, warnings: Vec::new(), data: source, scrambled: None })
}

pub(super) fn layers(source: Rc<dyn Source>) -> Vec<Layer> {
    let input = Input::untraced(&*source);
    let blocks = read_header(input).and_then(|header| Blocks::read(input, &header)).map(Rc::new);
    let mut layers = vec![Layer::decoded(source.clone(), dissect)];
    let Ok(blocks) = blocks else { return layers };
    let own_layers = [
        (1, &blocks.directory, "directory", "The directory's records, unpacked."),
        (2, &blocks.names, "names", "The names of files and folders, unpacked."),
    ];
    for (place, block, name, about) in own_layers {
        if block.is_packed {
            let blocks = blocks.clone();
            layers.push(Layer::new(name, about, block.bytes.clone(), move |input| {
                let mut traces = [Trace::OFF; 3];
                traces[place] = input.trace;
                let members = blocks.members(traces).map(drop);
                members.map_err(|error| if place == 1 { error } else { from_outside(&error, 0) })
            }));
        }
    }
    layers
}

fn dissect(input: Input<'_>) -> Result<()> {
    let header = read_header(input)?;
    let blocks = Blocks::read(input, &header)?;
    let members = input.trace.group("directory", || blocks.members_in_archive(input.trace))?;
    let size = input.source.size();
    defer_contents(input, &members, contents_end(input.source, &members).unwrap_or(size))?;
    match header.tail.unless_null() {
        Some(tail) if tail.target < size => input.claim("tail", Span::between(tail.target, size)),
        _ => Ok(()),
    }
}

/// Where the offsets in each block count from.
#[derive(Clone, Copy)]
struct Bases {
    directory: u64,
    names: u64,
}

/// An offset into a block. It can be followed only if that block is in the layer being read.
fn block_offset(
    r: &mut Reader<'_>,
    name: &'static str,
    base: u64,
    is_here: bool,
) -> Result<Pointer> {
    let mut pointer = r.pointer(name)?;
    pointer.target += base;
    r.trace.amend(|field| field.target = is_here.then_some(pointer.target));
    Ok(pointer)
}

impl Bases {
    fn name(self, r: &mut Reader<'_>) -> Result<Pointer> {
        block_offset(r, "name_offset", self.names, self.names != 0 && self.directory != 0)
    }
}

struct Folder {
    at: u64,
    name: Pointer,
    folders: (Pointer, Count),
    files: (Pointer, Count),
}

fn read_folder(r: &mut Reader<'_>, bases: Bases) -> Result<Folder> {
    let (at, base) = (r.offset(), bases.directory);
    let name = bases.name(r)?;
    let folders =
        (block_offset(r, "folders_offset", base, true)?, r.count("folder_count", Reader::u32)?);
    let files = (block_offset(r, "files_offset", base, true)?, r.count("file_count", Reader::u32)?);
    Ok(Folder { at, name, folders, files })
}

/// The member comes back with neither name nor parent.
fn read_file(r: &mut Reader<'_>, bases: Bases) -> Result<(Pointer, Member)> {
    let name = bases.name(r)?;
    let offset = block_offset(r, "data_offset", 0, bases.directory != 0)?.target;
    let size = r.u32("size")?.into();
    let stored = u64::from(r.u32("stored_length")?);
    r.means(|| if stored == 0 { "not compressed" } else { "compressed" });
    let modified = Some(r.u32("date")?);
    r.means(|| "seconds since 1970");
    r.bytes("checksum", 4)?;
    let storage = match stored {
        0 => Storage::Plain { offset },
        _ => Storage::Hpi(Packed::Series { stored: Span::new(offset, stored) }),
    };
    Ok((name, Member { modified, ..Member::new(String::new(), None, size, storage) }))
}

struct Walk<'a> {
    directory: Reader<'a>,
    names: Reader<'a>,
    bases: Bases,
    members: Vec<Member>,
    seen: HashSet<u64>,
    budget: Budget,
}

impl Walk<'_> {
    fn name(&mut self, pointer: Pointer) -> Result<String> {
        let name =
            self.names.follow(pointer)?.cstr("name").map_err(|error| error.at(pointer.at))?;
        self.budget.spend(name.len() as u64, pointer.at)?;
        Ok(name)
    }

    fn records<T: 'static>(
        &mut self,
        name: &'static str,
        (pointer, count): (Pointer, Count),
        stride: usize,
        read: fn(&mut Reader<'_>, Bases) -> Result<T>,
    ) -> Result<Vec<T>> {
        if count.value == 0 {
            return Ok(Vec::new());
        }
        limits::check_entries(self.members.len() as u64 + count.value, count.at)?;
        let bases = self.bases;
        let records = self
            .directory
            .follow(pointer)?
            .array_of(name, count, stride, move |r| read(r, bases))?;
        self.budget.spend(count.value * stride as u64, pointer.at)?;
        Ok(records)
    }

    fn read_children(
        &mut self,
        folder: &Folder,
        parent: Option<usize>,
        depth: usize,
    ) -> Result<()> {
        limits::check_depth(depth, folder.at, "folders")?;
        if !self.seen.insert(folder.at) {
            bail!(malformed, folder.at, "this folder lies inside itself, in a loop");
        }
        for (name, file) in self.records("files", folder.files, FILE_SIZE, read_file)? {
            let name = self.name(name)?;
            self.members.push(Member { name, parent, ..file });
        }
        let trace = self.directory.trace;
        for child in self.records("folders", folder.folders, FOLDER_SIZE, read_folder)? {
            let index = self.members.len();
            let has_fields = child.files.1.value + child.folders.1.value > 0;
            trace.group("folder", || {
                let name = self.name(child.name)?;
                self.members.push(Member::folder(name, parent));
                self.read_children(&child, Some(index), depth + 1)
            })?;
            if has_fields {
                trace.title(None, &self.members[index].name);
            }
        }
        Ok(())
    }
}
