//! The disc, or one of its partitions, put together from groups as it is read.

use std::rc::Rc;

use super::codec::{Codec, Framing};
use super::header::{Group, Header, Region, SECTOR_SIZE};
use crate::blocks::Recent;
use crate::source::check_range;
use crate::{Error, Result, SortOnKey, Source, Span};

/// What is left of a Wii partition's sector without its hashes.
const PAYLOAD_SIZE: u64 = 0x7c00;
/// One list of exceptions covers this much of the disc.
const LIST_REACH: u64 = 2 << 20;
const KEPT_BYTES: u64 = 4 << 20;

/// A group, and the bytes that it stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Chunk {
    group: u64,
    span: Span,
    exception_lists: u64,
}

/// The groups of one file, and the chunks that were used last.
pub(super) struct Store {
    file: Rc<dyn Source>,
    header: Header,
    groups: Vec<Group>,
    recent: Recent<Chunk>,
}

impl Store {
    pub(super) fn new(file: Rc<dyn Source>, header: Header, groups: Vec<Group>) -> Rc<Self> {
        let recent = Recent::new(KEPT_BYTES, header.chunk_size);
        Rc::new(Self { file, header, groups, recent })
    }

    fn decode(&self, chunk: Chunk) -> Result<Vec<u8>> {
        let Chunk { group: index, span, exception_lists } = chunk;
        let Some(group) = usize::try_from(index).ok().and_then(|index| self.groups.get(index))
        else {
            let cause = format!("there is no group {index}, only {}", self.groups.len());
            return Err(Error::malformed(self.header.regions.stored.start, cause));
        };
        let mut bytes = vec![0; span.len as usize];
        if group.stored.len == 0 {
            return Ok(bytes);
        }
        check_range(&*self.file, group.stored)?;
        let fault = |cause| Error::malformed(group.stored.start, format!("group {index}: {cause}"));
        let packed_size = u64::from(group.packed_size);
        if packed_size > 4 * span.len + 1024 {
            return Err(fault(format!("{packed_size} bytes of runs are too many for its chunk")));
        }
        let codec = if group.is_compressed { self.header.codec } else { Codec::None };
        let framing = Framing { exception_lists, packed_size, offset: span.start };
        codec.decode(&self.file.read(group.stored)?, framing, &mut bytes).map_err(fault)?;
        Ok(bytes)
    }
}

pub(super) struct Space {
    store: Rc<Store>,
    /// In order.
    regions: Vec<Region>,
    size: u64,
    is_partition: bool,
}

impl Space {
    /// All of a GameCube disc, or what lies outside a Wii disc's partitions.
    pub(super) fn disc(store: &Rc<Store>, mut regions: Vec<Region>) -> Self {
        regions.retain(|region| region.span.len > 0);
        regions.sort_on_key(|region| region.span.start);
        let end = regions.last().map_or(0, |last| last.span.end());
        let size = end.min(store.header.disc_size);
        Self { store: store.clone(), regions, size, is_partition: false }
    }

    /// A Wii partition's data, decrypted and without its hashes.
    pub(super) fn partition(store: &Rc<Store>, regions: [Region; 2]) -> Self {
        let first = regions[0].span.start;
        let payload = |bytes: u64| bytes / SECTOR_SIZE * PAYLOAD_SIZE;
        let regions = regions.map(|region| {
            let Span { start, len } = region.span;
            Region { span: Span::new(payload(start.saturating_sub(first)), payload(len)), ..region }
        });
        let size = regions[0].span.end().max(regions[1].span.end());
        Self { size, is_partition: true, ..Self::disc(store, regions.into()) }
    }

    fn chunk_at(&self, offset: u64) -> Result<Chunk> {
        let on_disc = self.store.header.chunk_size;
        let (size, exception_lists) = match self.is_partition {
            true => (on_disc / SECTOR_SIZE * PAYLOAD_SIZE, (on_disc / LIST_REACH).max(1)),
            false => (on_disc, 0),
        };
        let before =
            &self.regions[..self.regions.partition_point(|region| region.span.start <= offset)];
        let chunk =
            before.last().filter(|region| region.span.contains(offset)).and_then(|region| {
                let place = (offset - region.span.start) / size;
                let start = region.span.start + place * size;
                let span = Span::new(start, size.min(region.span.end() - start));
                let group = region.first_group + place;
                (place < region.group_count).then_some(Chunk { group, span, exception_lists })
            });
        chunk.ok_or_else(|| {
            let cause = format!("no group holds the disc's byte {offset:#x}");
            Error::malformed(self.store.header.regions.stored.start, cause)
        })
    }
}

impl Source for Space {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, mut offset: u64, mut buffer: &mut [u8]) -> Result<()> {
        check_range(self, Span::new(offset, buffer.len() as u64))?;
        let start = if self.is_partition { &[][..] } else { &self.store.header.disc_start };
        while !buffer.is_empty() {
            let len = if offset < start.len() as u64 {
                let len = buffer.len().min(start.len() - offset as usize);
                buffer[..len].copy_from_slice(&start[offset as usize..][..len]);
                len
            } else {
                let chunk = self.chunk_at(offset)?;
                let len = buffer.len().min((chunk.span.end() - offset) as usize);
                let (store, skip) = (&self.store, (offset - chunk.span.start) as usize);
                store.recent.copy(chunk, skip, &mut buffer[..len], || store.decode(chunk))?;
                len
            };
            offset += len as u64;
            buffer = &mut buffer[len..];
        }
        Ok(())
    }
}
