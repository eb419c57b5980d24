//! The two headers of an RVZ or WIA file, and the records of its three tables.

use super::codec::{Codec, Framing, METHODS};
use crate::gc::{boot, wii};
use crate::read::{Input, Reader, name_of};
use crate::source::check_range;
use crate::{Error, Result, Source, Span, limits};

pub(crate) const RVZ_MAGIC: &[u8] = b"RVZ\x01";
pub(crate) const WIA_MAGIC: &[u8] = b"WIA\x01";
pub(super) const END: u64 = 0x124;
pub(super) const SECTOR_SIZE: u64 = 0x8000;
const NEWEST_VERSION: u32 = 0x0100_0000;

/// A table that is stored with the file's codec.
#[derive(Clone, Copy)]
pub(super) struct Table {
    pub(super) name: &'static str,
    pub(super) stored: Span,
    count: u64,
    stride: u64,
}

#[derive(Clone)]
pub(super) struct Header {
    pub(super) is_rvz: bool,
    pub(super) disc_size: u64,
    pub(super) file_size: u64,
    pub(super) codec: Codec,
    pub(super) chunk_size: u64,
    /// The first bytes of the disc, which no group has.
    pub(super) disc_start: Vec<u8>,
    partitions: Table,
    pub(super) regions: Table,
    pub(super) groups: Table,
}

/// A stretch of the disc, and the groups that hold it, a chunk each.
#[derive(Clone, Copy)]
pub(super) struct Region {
    pub(super) span: Span,
    pub(super) first_group: u64,
    pub(super) group_count: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Group {
    /// Empty for a chunk of zeros.
    pub(super) stored: Span,
    pub(super) is_compressed: bool,
    pub(super) packed_size: u32,
}

fn read_offset(r: &mut Reader<'_>, name: &'static str) -> Result<u64> {
    let offset = r.u64(name)?;
    r.leads_to(Some(offset));
    Ok(offset)
}

fn read_table(r: &mut Reader<'_>, name: &'static str, stride: u64) -> Result<Table> {
    r.record(name, |r| {
        let count = u64::from(r.u32("count")?);
        limits::check_entries(count, r.offset() - 4)?;
        let stored = Span::new(read_offset(r, "offset")?, r.u32("stored_size")?.into());
        Ok(Table { name, stored, count, stride })
    })
}

fn read_partition_table(r: &mut Reader<'_>) -> Result<Table> {
    let at = r.offset();
    let (count, stride) = (u64::from(r.u32("count")?), u64::from(r.u32("record_size")?));
    if count > wii::MOST_PARTITIONS || (count > 0 && !(48..=1024).contains(&stride)) {
        bail!(malformed, at, "no disc has {count} partitions with records of {stride} bytes");
    }
    let stored = Span::new(read_offset(r, "offset")?, count * stride);
    r.bytes("sha1", 20)?;
    Ok(Table { name: "partition_table", stored, count, stride })
}

impl Header {
    pub(super) fn read(input: Input<'_>) -> Result<Self> {
        input.big_endian_shift_jis().window(Span::new(0, END), |r| {
            let is_rvz = !r.rest().starts_with(WIA_MAGIC);
            let (disc_size, file_size) = r.record("header", |r| {
                r.magic(if is_rvz { RVZ_MAGIC } else { WIA_MAGIC })?;
                r.hex("version")?;
                let needed = r.hex("oldest_reader")?;
                if needed > NEWEST_VERSION {
                    bail!(unsupported, 8, "it needs a reader of version {needed:#010x}");
                }
                r.u32("layout_size")?;
                r.bytes("layout_sha1", 20)?;
                let sizes = (r.u64("disc_size")?, r.u64("file_size")?);
                r.bytes("header_sha1", 20).map(|_| sizes)
            })?;
            r.record("layout", |r| Self::read_layout(r, is_rvz, disc_size, file_size))
        })
    }

    fn read_layout(
        r: &mut Reader<'_>,
        is_rvz: bool,
        disc_size: u64,
        file_size: u64,
    ) -> Result<Self> {
        let console = r.u32("console")?;
        r.means(|| name_of(&["", "GameCube", "Wii"], console as usize));
        let method = r.u32("method")?;
        r.means(|| name_of(&METHODS, method as usize));
        r.i32("level")?;
        let chunk_size = u64::from(r.u32("chunk_size")?);
        limits::check_block(chunk_size, 0x54)?;
        if chunk_size % SECTOR_SIZE != 0 {
            bail!(malformed, 0x54, "chunk_size is {chunk_size}, not a multiple of {SECTOR_SIZE}");
        }
        let ahead = r.rest();
        r.record("disc_header", boot::read_identity)?;
        let partitions = r.record("partition_table", read_partition_table)?;
        let regions = read_table(r, "region_table", 24)?;
        let groups = read_table(r, "group_table", if is_rvz { 12 } else { 8 })?;
        r.u8("properties_size")?;
        let codec = Codec::new(method, r.bytes("properties", 7)?).ok_or_else(|| {
            Error::unsupported(0x4c, format!("method {method} with these properties is not known"))
        })?;
        let disc_start = ahead[..0x80].to_vec();
        Ok(Self {
            is_rvz,
            disc_size,
            file_size,
            codec,
            chunk_size,
            disc_start,
            partitions,
            regions,
            groups,
        })
    }

    /// Each Wii partition's two regions, whose spans count whole sectors of the disc.
    pub(super) fn read_partitions(&self, input: Input<'_>) -> Result<Vec<[Region; 2]>> {
        let Table { stored, count, stride, .. } = self.partitions;
        if count == 0 {
            return Ok(Vec::new());
        }
        let read_region = |r: &mut Reader<'_>| {
            let [start, len] = [r.u32("first_sector")?, r.u32("sector_count")?].map(u64::from);
            read_group_range(r, Span::new(start * SECTOR_SIZE, len * SECTOR_SIZE))
        };
        input.big_endian_shift_jis().window(stored, |r| {
            r.array("partitions", count, stride as usize, move |r| {
                r.bytes("title_key", 16)?;
                let regions = [r.record("region", read_region)?, r.record("region", read_region)?];
                r.unused(stride as usize - 48).map(|()| regions)
            })
        })
    }

    pub(super) fn unpack(&self, file: &dyn Source, table: Table) -> Result<Vec<u8>> {
        check_range(file, table.stored)?;
        let mut bytes = vec![0; (table.count * table.stride) as usize];
        let fault =
            |cause| Error::malformed(table.stored.start, format!("{}: {cause}", table.name));
        self.codec
            .decode(&file.read(table.stored)?, Framing::default(), &mut bytes)
            .map_err(fault)?;
        Ok(bytes)
    }
}

fn read_group_range(r: &mut Reader<'_>, span: Span) -> Result<Region> {
    let [first_group, group_count] = [r.u32("first_group")?, r.u32("group_count")?].map(u64::from);
    Ok(Region { span, first_group, group_count })
}

/// From the unpacked table.
pub(super) fn read_regions(input: Input<'_>) -> Result<Vec<Region>> {
    input.big_endian_shift_jis().whole(|r| {
        r.array("regions", r.extent().len / 24, 24, |r| {
            let span = Span::new(r.u64("disc_offset")?, r.u64("size")?);
            // The first claims to begin after the header's copy, but its group has a whole sector.
            read_group_range(r, Span::between(span.start / SECTOR_SIZE * SECTOR_SIZE, span.end()))
        })
    })
}

/// From the unpacked table.
pub(super) fn read_groups(input: Input<'_>, is_rvz: bool) -> Result<Vec<Group>> {
    const IS_COMPRESSED: u32 = 1 << 31;
    let stride = if is_rvz { 12 } else { 8 };
    input.big_endian_shift_jis().whole(|r| {
        r.array("groups", r.extent().len / stride, stride as usize, move |r| {
            let offset = u64::from(r.u32("offset_in_words")?) * 4;
            r.means(|| format!("stored at {offset:#x}"));
            let word = r.u32("stored_size")?;
            let size = if is_rvz { word & !IS_COMPRESSED } else { word };
            let is_compressed = !is_rvz || word & IS_COMPRESSED != 0;
            r.means(|| match size {
                0 => "all zeros".to_owned(),
                _ => {
                    format!("{size} bytes, {}", if is_compressed { "compressed" } else { "plain" })
                }
            });
            let packed_size = if is_rvz { r.u32("packed_size")? } else { 0 };
            Ok(Group { stored: Span::new(offset, size.into()), is_compressed, packed_size })
        })
    })
}
