//! What a disc begins with: its header (`boot.bin`), `bi2.bin` and the apploader.

use super::word_at;
use crate::read::{Input, Pointer, Reader};
use crate::{Result, Source, Span};

pub(super) const HEADER: Span = Span::new(0, 0x440);
pub(super) const BI2: Span = Span::new(0x440, 0x2000);
pub(super) const APPLOADER: u64 = 0x2440;
/// Of a Wii disc's unencrypted header, which is extracted as `disc/header.bin`.
const OUTER_SIZE: u64 = 0x100;
const GAMECUBE_MAGIC: u32 = 0xc233_9f3d;
const WII_MAGIC: u32 = 0x5d1c_9ea3;

/// What a GameCube or Wii disc says of itself. It is the same in every encoding of the disc.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DiscHeader {
    /// The game's four letters and its maker's two, such as `GZ2E01`.
    pub game_code: String,
    /// The game's name.
    pub title: String,
    /// Which of the game's discs this is, from 0.
    pub disc_number: u8,
    /// Which pressing this is, from 0.
    pub revision: u8,
    /// Whether it is a Wii's rather than a GameCube's.
    pub is_wii: bool,
}

/// A header, with where it says that the rest of the disc is.
pub(super) struct Boot {
    pub(super) header: DiscHeader,
    pub(super) is_nkit: bool,
    /// What stored offsets are multiplied by.
    pub(super) unit: u64,
    pub(super) dol: Pointer,
    pub(super) fst: Pointer,
    pub(super) fst_size: u64,
}

impl DiscHeader {
    /// Reads `sys/boot.bin`, or the start of a flat image.
    pub fn parse(source: &dyn Source) -> Result<Self> {
        Ok(read_header(Input::untraced(source))?.header)
    }
}

pub(crate) fn sniff(head: &[u8]) -> bool {
    word_at(head, 0x1c) == Some(GAMECUBE_MAGIC) || is_wii(head)
}

pub(super) fn is_wii(head: &[u8]) -> bool {
    word_at(head, 0x18) == Some(WII_MAGIC)
}

/// The first 0x80 bytes, of which RVZ and WIA keep a copy.
pub(super) fn read_identity(r: &mut Reader<'_>) -> Result<DiscHeader> {
    let (is_disc, is_wii) = (sniff(r.rest()), is_wii(r.rest()));
    let game_code = r.padded_str("game_code", 6)?;
    let (disc_number, revision) = (r.u8("disc_number")?, r.u8("revision")?);
    r.u8("audio_streaming")?;
    r.u8("stream_buffer_size")?;
    r.unused(14)?;
    r.hex("wii_magic")?;
    let at = r.offset();
    r.hex("gamecube_magic")?;
    if !is_disc {
        bail!(malformed, at, "this is not a GameCube or Wii disc: it has neither magic");
    }
    let title = r.padded_str("title", 64)?;
    r.u8("has_no_hashes")?;
    r.u8("has_no_encryption")?;
    r.unused(0x1e)?;
    Ok(DiscHeader { game_code, title, disc_number, revision, is_wii })
}

fn read_nkit(r: &mut Reader<'_>) -> Result<()> {
    r.padded_str("magic", 8)?;
    r.hex("original_crc")?;
    r.hex("crc_patch")?;
    r.u32("original_size")?;
    r.padded_str("junk_id", 4)?;
    r.hex("update_partition_crc").map(drop)
}

pub(super) fn read_header(input: Input<'_>) -> Result<Boot> {
    input.big_endian_shift_jis().header(HEADER, |r| {
        let header = read_identity(r)?;
        r.unused(0x180)?;
        let is_nkit = r.rest().starts_with(b"NKIT");
        if is_nkit {
            r.record("nkit", read_nkit)?;
        }
        r.unused(0x400 - r.offset() as usize)?;
        r.u32("debug_monitor_offset")?;
        r.hex("debug_monitor_address")?;
        r.unused(24)?;
        let unit = if header.is_wii { 4 } else { 1 };
        let mut offset = |name| -> Result<Pointer> {
            let stored = r.pointer(name)?;
            let pointer = Pointer { target: stored.target * unit, ..stored };
            r.leads_to(pointer.unless_null().map(|pointer| pointer.target));
            Ok(pointer)
        };
        let (dol, fst) = (offset("dol_offset")?, offset("fst_offset")?);
        let fst_size = u64::from(r.u32("fst_size")?) * unit;
        r.u32("largest_fst_size")?;
        r.hex("fst_address")?;
        r.u32("user_area_offset")?;
        r.u32("user_area_size")?;
        r.unused(4)?;
        Ok(Boot { header, is_nkit, unit, dol, fst, fst_size })
    })
}

pub(crate) fn sniff_alone(name: &str, head: &[u8], size: u64) -> bool {
    let is_outer = size == OUTER_SIZE && name.eq_ignore_ascii_case("header.bin");
    // GameCube Rebuilder's `ISO.hdr` has `bi2.bin` too.
    let has_bi2 = size == BI2.end() && name.to_ascii_lowercase().ends_with(".hdr");
    sniff(head) && (size == HEADER.len || is_outer || has_bi2)
}

pub(crate) fn read_header_alone(input: Input<'_>) -> Result<()> {
    if input.source.size() == OUTER_SIZE && is_wii(&input.source.read_all()?) {
        let read = |r: &mut Reader<'_>| read_identity(r).and_then(|_| r.unused(0x80));
        return input.big_endian_shift_jis().whole(|r| r.record("header", read));
    }
    read_header(input)?;
    match input.source.size() > HEADER.len {
        true => input.trace.group("bi2", || read_bi2(input, BI2.start)),
        false => Ok(()),
    }
}

pub(crate) fn sniff_bi2(name: &str, size: u64) -> bool {
    name.eq_ignore_ascii_case("bi2.bin") && size <= BI2.len
}

pub(crate) fn read_bi2(input: Input<'_>, start: u64) -> Result<()> {
    input.big_endian_shift_jis().window(Span::new(start, BI2.len), |r| {
        r.u32("debug_monitor_size")?;
        r.hex("simulated_memory_size")?;
        for name in ["argument_offset", "debug_flag", "track_location", "track_size"] {
            r.u32(name)?;
        }
        r.u32("region")?;
        r.one_of(&["Japan", "America", "PAL", "", "Korea"]);
        for name in ["unknown_0x1c", "unknown_0x20", "unknown_0x24", "unknown_0x28"] {
            r.u32(name)?;
        }
        r.unused(BI2.len as usize - 0x2c)
    })
}

pub(crate) fn sniff_apploader(name: &str) -> bool {
    ["apploader.img", "apploader.ldr"].iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// Returns where it ends.
pub(super) fn read_apploader(input: Input<'_>, start: u64) -> Result<u64> {
    let [code, trailer] = input.big_endian_shift_jis().header(Span::new(start, 32), |r| {
        r.padded_str("date", 16)?;
        r.hex("entry_point")?;
        let sizes = [r.u32("code_size")?, r.u32("trailer_size")?];
        r.unused(4).map(|()| sizes.map(u64::from))
    })?;
    input.claim("code", Span::new(start + 32, code))?;
    input.claim("trailer", Span::new(start + 32 + code, trailer))?;
    Ok(start + 32 + code + trailer)
}

pub(crate) fn read_apploader_alone(input: Input<'_>) -> Result<()> {
    read_apploader(input, 0)?;
    input.claim_padding()
}
