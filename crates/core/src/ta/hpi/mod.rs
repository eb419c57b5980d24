//! HPI archives, which also go by `.ufo`, `.ccx`, `.gp3` and `.kmp`.

mod lanes;
mod lz77;
mod packed;
mod sqsh;
mod v1;
mod v2;
pub(crate) mod write;

use std::rc::Rc;

pub(crate) use packed::Packed;

use crate::archive::Storage;
use crate::dissect::Field;
use crate::read::{Input, Reader};
use crate::{Archive, Error, Layer, Member, Result, SortOnKey, Source, Span, Value};

pub(crate) const MAGIC: &[u8] = b"HAPI";
const VERSION_1: u32 = 0x0001_0000;
const VERSION_2: u32 = 0x0002_0000;
const SAVED_GAME: u32 = u32::from_le_bytes(*b"BANK");

/// A saved game has the same magic, but is not an archive.
pub(crate) fn sniff(head: &[u8]) -> bool {
    head.starts_with(MAGIC) && head.get(4..8) != Some(&SAVED_GAME.to_le_bytes())
}

fn read_version(r: &mut Reader<'_>) -> Result<u32> {
    r.magic(MAGIC)?;
    let version = r.u32("version")?;
    let cause = match version {
        VERSION_1 | VERSION_2 => {
            r.means(|| if version == VERSION_1 { "1: Total Annihilation" } else { "2: Kingdoms" });
            return Ok(version);
        }
        SAVED_GAME => "this is a saved game, not an archive".to_owned(),
        _ => format!("version is {version:#010x}, not {VERSION_1:#010x} or {VERSION_2:#010x}"),
    };
    Err(Error::unsupported(4, cause))
}

fn is_version_2(source: &dyn Source) -> bool {
    Input::untraced(source).window(Span::new(0, 8), read_version) == Ok(VERSION_2)
}

pub(crate) fn open(source: Rc<dyn Source>) -> Result<Archive> {
    if is_version_2(&*source) { v2::open(source) } else { v1::open(source) }
}

pub(crate) fn layers(source: Rc<dyn Source>) -> Vec<Layer> {
    if is_version_2(&*source) { v2::layers(source) } else { v1::layers(source) }
}

impl Member {
    fn data_offset(&self) -> Option<u64> {
        match self.storage {
            Storage::Plain { offset } if self.size > 0 => Some(offset),
            Storage::Hpi(packed) if self.size > 0 => Some(packed.offset()),
            _ => None,
        }
    }
}

/// Accounts for a member's stored bytes, and returns where they end.
fn read_member(input: Input<'_>, storage: Storage, size: u64) -> Result<u64> {
    match storage {
        Storage::Hpi(packed) => packed.read_structure(input, size),
        Storage::Plain { offset } => {
            input.claim("data", Span::new(offset, size)).map(|()| offset + size)
        }
        Storage::Folder => Ok(0),
    }
}

/// Adds a field for each member's stored bytes, which are not read until somebody looks. Each
/// is taken to reach as far as the next, or as far as `end`. Fails if the archive is cut.
fn defer_contents(input: Input<'_>, members: &[Member], end: u64) -> Result<()> {
    let mut files: Vec<_> =
        members.iter().filter_map(|member| Some((member.data_offset()?, member))).collect();
    files.sort_on_key(|&(offset, _)| offset);
    files.dedup_by_key(|&mut (offset, _)| offset);
    let size = input.source.size();
    input.trace.group("contents", || {
        for (place, &(offset, member)) in files.iter().enumerate() {
            if offset >= size {
                let cause = format!("the archive ends before \"{}\" at {offset:#x}", member.name);
                return Err(Error::malformed(size, cause));
            }
            let next = files.get(place + 1).map_or(end, |&(next, _)| next);
            let span = Span::between(offset, if next > offset { next.min(size) } else { size });
            let Member { storage, size, .. } = *member;
            input.trace.add(|| {
                let mut field = Field::deferred("file", span, move |input| {
                    read_member(input, storage, size).map(drop)
                });
                field.value = Value::Text(member.name.clone());
                field
            });
        }
        files.last().map_or(Ok(()), |(_, last)| {
            read_member(Input::untraced(input.source), last.storage, last.size).map(drop)
        })
    })
}

/// Where the last member's bytes end, if they can be read.
fn contents_end(source: &dyn Source, members: &[Member]) -> Option<u64> {
    let last = members.iter().max_by_key(|member| member.data_offset())?;
    last.data_offset()?;
    read_member(Input::untraced(source), last.storage, last.size).ok()
}
