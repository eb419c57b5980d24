//! Version 1: a directory of linked records at the start, and optional scrambling throughout.

use std::collections::HashSet;
use std::rc::Rc;

use wide::u8x16;

use super::sqsh::method_name;
use super::{Packed, contents_end, defer_contents, lanes, read_version};
use crate::archive::Storage;
use crate::error::warn;
use crate::limits::{self, Budget};
use crate::read::{Input, Pointer, Reader};
use crate::source::from_fn;
use crate::text::{looks_like_text, windows_1252};
use crate::{Archive, Error, Layer, Member, Result, Source, Span};

pub(super) const HEADER_SIZE: u64 = 20;
pub(super) const ENTRY_SIZE: usize = 9;
pub(super) const TRAILER_SIZE: u64 = 36;

pub(super) struct Header {
    pub(super) directory_end: u64,
    pub(super) key: u8,
    pub(super) root: Pointer,
}

pub(super) fn read_header(input: Input<'_>) -> Result<Header> {
    input.header(Span::new(0, HEADER_SIZE), |r| {
        read_version(r)?;
        let directory_end = r.pointer("directory_end")?.target;
        let key = r.u32("key")? as u8;
        let root = r.quiet().pointer("root_offset");
        let is_plain = key == 0xff && root.is_ok_and(|root| is_plain(input, root, directory_end));
        let key = if is_plain { 0 } else { key };
        r.means(|| match key {
            0 => "not scrambled".to_owned(),
            _ => format!("bytes are XORed with {:#04x} and their offset", key.rotate_left(2)),
        });
        Ok(Header { directory_end, key, root: r.pointer("root_offset")? })
    })
}

/// The game takes a key of 0xFF for none. Some tools scramble with it all the same, which leaves a
/// root whose entries lie nowhere.
fn is_plain(input: Input<'_>, root: Pointer, directory_end: u64) -> bool {
    let entries = Input::untraced(input.source).follow(root, 8, |r| r.skip(4).and(r.u32("")));
    entries.is_ok_and(|offset| u64::from(offset) <= directory_end)
}

/// Undoes the scrambling of everything between the header and `end`.
pub(super) fn unscramble(stored: &Rc<dyn Source>, key: u8, end: u64) -> Rc<dyn Source> {
    let stored = stored.clone();
    if key == 0 {
        return stored;
    }
    Rc::new(from_fn(stored.size(), move |offset, buffer| {
        stored.read_at(offset, buffer)?;
        let place = |at: u64| at.saturating_sub(offset).min(buffer.len() as u64) as usize;
        let (first, end) = (place(HEADER_SIZE), place(end.max(HEADER_SIZE)));
        let (mask, at) = (u8x16::splat(key.rotate_left(2)), (offset + first as u64) as u8);
        lanes::map_by_place(&mut buffer[first..end], at, |bytes, places| bytes ^ mask ^ places);
        Ok(())
    }))
}

pub(super) fn open(stored: Rc<dyn Source>) -> Result<Archive> {
    let header = read_header(Input::untraced(&*stored))?;
    let data = unscramble(&stored, header.key, u64::MAX);
    let members = read_directory(Input::untraced(&*data), &header)?;
    let mut warnings = Vec::new();
    if trailer_start(&*stored).is_none() {
        if let Err(cut) = defer_contents(Input::untraced(&*data), &members, data.size()) {
            warn(&mut warnings, cut.offset().unwrap_or(0), || cut.cause().to_owned());
        }
        warn(&mut warnings, stored.size(), || {
            "the closing copyright line is missing, so the game would skip this archive".to_owned()
        });
    }
    let scrambled = (header.key != 0).then_some(stored);
    Ok(Archive { members, version: 1, warnings, data, scrambled })
}

pub(super) fn trailer_start(stored: &dyn Source) -> Option<u64> {
    let start = stored.size().checked_sub(TRAILER_SIZE)?;
    let line = stored.read(Span::new(start, TRAILER_SIZE)).ok()?;
    (line.starts_with(b"Copyright ") && line.ends_with(b" Cavedog Entertainment")).then_some(start)
}

/// Where the unscrambled text at the end begins: the packer's own note, else the trailer.
pub(super) fn plain_tail_start(
    stored: &Rc<dyn Source>,
    header: &Header,
    trailer: u64,
) -> Option<u64> {
    let data = unscramble(stored, header.key, u64::MAX);
    let members = read_directory(Input::untraced(&*data), header).ok()?;
    let start = contents_end(&*data, &members).unwrap_or(header.directory_end);
    let note = Span::between(start, trailer);
    (note.len <= 1024 && looks_like_text(&stored.read(note).ok()?)).then_some(start)
}

pub(super) fn layers(stored: Rc<dyn Source>) -> Vec<Layer> {
    let header = read_header(Input::untraced(&*stored)).ok();
    let key = header.as_ref().map_or(0, |header| header.key);
    let trailer = trailer_start(&*stored).unwrap_or(stored.size());
    let tail = header.and_then(|header| plain_tail_start(&stored, &header, trailer));
    let tail = tail.unwrap_or(trailer);
    let decoded = Layer::decoded(unscramble(&stored, key, tail), move |input| {
        let header = read_header(input)?;
        let members = input.trace.group("directory", || read_directory(input, &header))?;
        defer_contents(input, &members, tail)?;
        input.window(Span::between(tail, input.source.size()), |r| {
            for (name, len) in
                [("packer_note", trailer - tail), ("trailer", r.extent().end() - trailer)]
            {
                if len > 0 {
                    r.text(name, len as usize, windows_1252)?;
                }
            }
            Ok(())
        })
    });
    let scrambled = (key != 0).then(|| decoded.scrambled_as(stored));
    [decoded].into_iter().chain(scrambled).collect()
}

fn read_directory(input: Input<'_>, header: &Header) -> Result<Vec<Member>> {
    input.window(Span::new(0, header.directory_end), |r| {
        let budget = Budget::for_input(r.extent().len);
        let is_cut = r.extent().len < header.directory_end;
        let mut walk =
            Walk { block: *r, members: Vec::new(), seen: HashSet::new(), budget, is_cut };
        walk.read_folder(header.root, None, 0).map(|()| walk.members)
    })
}

struct Walk<'a> {
    block: Reader<'a>,
    members: Vec<Member>,
    seen: HashSet<u64>,
    budget: Budget,
    is_cut: bool,
}

impl Walk<'_> {
    fn read_folder(&mut self, pointer: Pointer, parent: Option<usize>, depth: usize) -> Result<()> {
        limits::check_depth(depth, pointer.at, "folders")?;
        if !self.seen.insert(pointer.target) {
            let cause =
                format!("this leads back to the folder at {:#x}, in a loop", pointer.target);
            return Err(Error::malformed(pointer.at, cause));
        }
        let (count, entries) = self.block.follow(pointer)?.record("record", |r| {
            Ok((r.count("entry_count", Reader::u32)?, r.pointer("entries_offset")?))
        })?;
        if count.value == 0 {
            return Ok(());
        }
        limits::check_entries(self.members.len() as u64 + count.value, pointer.target)?;
        let list = &mut self.block.follow(entries)?;
        let entries = list.array("entries", count.value, ENTRY_SIZE, |r| {
            let (name, target) = (r.pointer("name_offset")?, r.pointer("record_offset")?);
            let is_folder = r.u8("flags")? & 1 == 1;
            r.means(|| if is_folder { "folder" } else { "file" });
            Ok((name, target, is_folder))
        });
        let entries =
            entries.map_err(|error| if self.is_cut { error } else { count.blame(&error) })?;
        self.budget.spend(count.value * ENTRY_SIZE as u64, pointer.at)?;
        let trace = self.block.trace;
        for (name, target, is_folder) in entries {
            let index = self.members.len();
            trace.group(if is_folder { "folder" } else { "file" }, || {
                let text = self.block.follow(name)?.cstr("name")?;
                self.budget.spend(text.len() as u64, name.at)?;
                if is_folder {
                    self.members.push(Member::folder(text, parent));
                    return self.read_folder(target, Some(index), depth + 1);
                }
                let (storage, size) = self.block.follow(target)?.record("record", read_file)?;
                self.members.push(Member::new(text, parent, size, storage));
                Ok(())
            })?;
            trace.title(None, &self.members[index].name);
        }
        Ok(())
    }
}

fn read_file(r: &mut Reader<'_>) -> Result<(Storage, u64)> {
    let offset = r.pointer("data_offset")?.target;
    let size = r.u32("size")?.into();
    let method = r.u8("method")?;
    r.means(|| method_name(method));
    let storage = match method {
        0 => Storage::Plain { offset },
        _ => Storage::Hpi(Packed::Table { offset }),
    };
    Ok((storage, size))
}
