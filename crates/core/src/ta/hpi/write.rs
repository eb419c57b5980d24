//! Writes version 1: the directory, each file's chunks, and the line that the game looks for.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::packed::{CHUNK_SIZE, read_table};
use super::sqsh::{self, LZ77, STORED};
use super::v1::{self, ENTRY_SIZE, HEADER_SIZE, TRAILER_SIZE};
use super::{MAGIC, Packed, VERSION_1, lz77};
use crate::archive::Storage;
use crate::read::Input;
use crate::source::Slice;
use crate::write::matcher::{Match, parse};
use crate::write::{Patchwork, Plan, Written, encode_name, in_32_bits, refusal};
use crate::{Archive, Result, Source, Span, TextEncoding};

const ZLIB: u8 = 2;
const TRAILER: &[u8; TRAILER_SIZE as usize] = b"Copyright 1997 Cavedog Entertainment";

/// What carries over from the original, beside its members.
struct Old {
    /// The header's word, and the key that it stands for.
    key: ([u8; 4], u8),
    /// Of each member.
    methods: Vec<u8>,
    /// The packer's own note, and the trailer.
    tail: Vec<u8>,
}

impl Old {
    fn read(stored: &Rc<dyn Source>, archive: &Archive) -> Result<Self> {
        let header = v1::read_header(Input::untraced(&**stored))?;
        let mut word = [0; 4];
        stored.read_at(12, &mut word)?;
        let tail = match v1::trailer_start(&**stored) {
            Some(trailer) => {
                let start = v1::plain_tail_start(stored, &header, trailer).unwrap_or(trailer);
                stored.read(Span::between(start.min(trailer), stored.size()))?.into_owned()
            }
            None => TRAILER.to_vec(),
        };
        let directory = archive.data.read(Span::new(0, header.directory_end))?;
        let offset_at = |at: usize| {
            let bytes = directory.get(at..).and_then(|rest| rest.first_chunk());
            bytes.map_or(0, |&bytes| (u32::from_le_bytes(bytes) as usize).min(directory.len()))
        };
        // Members are in the order of their folders' entries. These are where each folder's next is.
        let mut next = vec![0; archive.members.len()];
        let mut next_of_root = offset_at(header.root.target as usize + 4);
        let mut methods = Vec::new();
        for (index, member) in archive.members.iter().enumerate() {
            let entry = member.parent.map_or(&mut next_of_root, |parent| &mut next[parent]);
            let record = offset_at(*entry + 4);
            *entry += ENTRY_SIZE;
            next[index] = offset_at(record + 4);
            methods.push(directory.get(record + 8).copied().unwrap_or(ZLIB));
        }
        Ok(Self { key: (word, header.key), methods, tail })
    }
}

pub(crate) fn build(plan: &Plan<'_>) -> Result<Written> {
    if let Some(old) = plan.unchanged() {
        return Ok(Written::new(old.stored.clone()));
    }
    let (mut old, mut usual) =
        (Old { key: ([0; 4], 0), methods: Vec::new(), tail: TRAILER.to_vec() }, ZLIB);
    if let Some(original) = plan.original() {
        if original.archive.version != 1 {
            return Err(refusal(
                "this is an archive of TA: Kingdoms (HPI version 2), which cannot be written: \
                what that game checks in one is not known",
            ));
        }
        old = Old::read(&original.stored, &original.archive)?;
        let first = original.archive.members.iter().position(|member| member.size > 0);
        usual = first.map_or(ZLIB, |first| old.methods[first]);
    }
    let (mut directory, mut files) = (vec![0; HEADER_SIZE as usize], Vec::new());
    add_folder(plan, None, &mut directory, &mut files)?;

    let (start, mut data, mut shared) =
        (directory.len() as u64, Patchwork::default(), BTreeMap::new());
    for (item, record) in files {
        let member = plan.member(item);
        let mut method = member.map_or(usual, |(index, _)| old.methods[index]);
        let end = data.size();
        let (offset, size) = match member.zip(plan.original()).filter(|_| plan.is_kept(item)) {
            Some(((_, member), original)) => {
                let (span, bytes) = stored_bytes(&original.archive, member.storage, member.size)
                    .map_err(|error| plan.blame(item, &error))?;
                let offset = if span.len == 0 { end } else { *shared.entry(span).or_insert(end) };
                if offset == end {
                    data.push(bytes);
                }
                (offset, member.size)
            }
            None => {
                let contents = plan.contents(item)?;
                let size = in_32_bits(contents.size())?.into();
                method = method.min(ZLIB);
                match method {
                    STORED => data.push(contents),
                    _ => data.push_bytes(pack(&*contents, method)?),
                }
                (end, size)
            }
        };
        put(&mut directory, record, &[in_32_bits(start + offset)?, size as u32]);
        directory[record + 8] = method;
    }
    let end = start + data.size();
    in_32_bits(end + old.tail.len() as u64)?;

    directory[..4].copy_from_slice(MAGIC);
    let header = [VERSION_1, start as u32, u32::from_le_bytes(old.key.0), HEADER_SIZE as u32];
    put(&mut directory, 4, &header);
    let mut plain = Patchwork::default();
    plain.push_bytes(directory);
    plain.push(Rc::new(data));
    plain.push_bytes(old.tail);
    // The scrambling is its own inverse.
    Ok(Written::new(v1::unscramble(&(Rc::new(plain) as Rc<dyn Source>), old.key.1, end)))
}

fn put(bytes: &mut [u8], at: usize, words: &[u32]) {
    for (bytes, word) in bytes[at..].as_chunks_mut().0.iter_mut().zip(words) {
        *bytes = word.to_le_bytes();
    }
}

/// Adds to `files` each file's item and where its record is, which is left blank.
fn add_folder(
    plan: &Plan<'_>,
    folder: Option<usize>,
    directory: &mut Vec<u8>,
    files: &mut Vec<(usize, usize)>,
) -> Result<()> {
    let (children, record) = (plan.children(folder)?, directory.len());
    let entries = record + 8;
    directory.resize(entries + children.len() * ENTRY_SIZE, 0);
    put(directory, record, &[children.len() as u32, entries as u32]);
    for (&item, entry) in children.iter().zip((entries..).step_by(ENTRY_SIZE)) {
        let (name, encoding) = (&plan.items[item].name, TextEncoding::WINDOWS_1252);
        let name_at = directory.len();
        // Every byte has a letter of its own, so an old name comes back as it was stored.
        directory.extend(match encoding.encode(name).filter(|_| plan.keeps_name(item)) {
            Some(stored) => stored,
            None => encode_name(name, encoding, &plan.path(item))?,
        });
        directory.push(0);
        let target = directory.len();
        put(directory, entry, &[name_at as u32, target as u32]);
        if plan.is_folder(item) {
            directory[entry + 8] = 1;
            add_folder(plan, Some(item), directory, files)?;
        } else {
            files.push((item, target));
            directory.resize(target + 9, 0);
        }
    }
    Ok(())
}

/// A member as it is stored, but for the outer scrambling.
fn stored_bytes(archive: &Archive, storage: Storage, size: u64) -> Result<(Span, Rc<dyn Source>)> {
    let span = match storage {
        Storage::Plain { offset } => Span::new(offset, size),
        Storage::Hpi(packed @ Packed::Table { offset }) if size > 0 => {
            let input = Input::untraced(&*archive.data);
            // The table and the last chunk's header may disagree, and readers go by either.
            let listed = read_table(input, offset, size)?.pop().unwrap_or(offset);
            Span::between(offset, packed.read_structure(input, size).unwrap_or(0).max(listed))
        }
        _ => Span::default(),
    };
    Ok((span, Slice::shared(&archive.data, span)?))
}

/// A table of lengths, and then the chunks.
fn pack(contents: &dyn Source, method: u8) -> Result<Vec<u8>> {
    crate::limits::check_unpacked(contents.size(), u64::MAX, 1, 0)?;
    let count = contents.size().div_ceil(CHUNK_SIZE);
    let mut out = vec![0; 4 * count as usize];
    for index in 0..count {
        let plain = contents.read(Span::new(index * CHUNK_SIZE, CHUNK_SIZE))?;
        let mut payload = match method {
            LZ77 => compress_lz77(&plain),
            _ => miniz_oxide::deflate::compress_to_vec_zlib(&plain, 6),
        };
        let mut sum = 0;
        for (at, byte) in payload.iter_mut().enumerate() {
            *byte = (*byte ^ at as u8).wrapping_add(at as u8);
            sum += u32::from(*byte);
        }
        let start = out.len();
        out.extend(sqsh::MAGIC);
        // The chunk's version, and that it is scrambled.
        out.extend([2, method, 1]);
        out.extend([payload.len() as u32, plain.len() as u32, sum].map(u32::to_le_bytes).concat());
        out.extend(payload);
        let len = (out.len() - start) as u32;
        put(&mut out, 4 * index as usize, &[len]);
    }
    Ok(out)
}

fn compress_lz77(plain: &[u8]) -> Vec<u8> {
    let (mut out, mut flags, mut items) = (Vec::new(), 0, 0);
    let mut add = |bytes: &[u8]| {
        if items % 8 == 0 {
            flags = out.len();
            out.push(0);
        }
        out[flags] |= u8::from(bytes.len() == 2) << (items % 8);
        out.extend_from_slice(bytes);
        items += 1;
    };
    let mut at = 0;
    // Short of the whole ring, so that no copy reads a place that it also writes over.
    parse(plain, lz77::RING - lz77::LONGEST - 1, lz77::LONGEST, |literals, copy| {
        literals.chunks(1).for_each(&mut add);
        at += literals.len();
        let Some(Match { distance, mut len }) = copy else { return };
        let mut position = (at - distance + 1) % lz77::RING;
        // Position 0 is the end mark.
        if position == 0 {
            add(&plain[at..=at]);
            (at, position, len) = (at + 1, 1, len - 1);
        }
        add(&((position << 4 | (len - 2)) as u16).to_le_bytes());
        at += len;
    });
    add(&[0, 0]);
    out
}
