//! The volume descriptors, from sector 16 on.

use super::SECTOR;
use super::directory::{Root, both_16, both_32, decode_name, read_record};
use crate::read::{Input, Reader};
use crate::text::windows_1252;
use crate::{ByteOrder, Error, Result, Span};

const FIRST: u64 = 16;
const MOST: u64 = 256;
const PRIMARY: u8 = 1;
const SUPPLEMENTARY: u8 = 2;
const LAST: u8 = 255;

/// The roots of the primary tree and of Joliet's.
pub(super) fn read_descriptors(input: Input<'_>) -> Result<(Root, Option<Root>)> {
    input.claim("system_area", Span::new(0, FIRST * SECTOR))?;
    let (mut primary, mut joliet, mut tables) = (None, None, Vec::new());
    for sector in FIRST..FIRST + MOST {
        let span = Span::new(sector * SECTOR, SECTOR);
        // Some mastering programs leave out the closing descriptor.
        if primary.is_some() && *input.source.read(Span::new(span.start + 1, 5))? != *b"CD001" {
            break;
        }
        let read = |r: &mut Reader<'_>| read_descriptor(r, &mut tables);
        match input.window(span, |r| r.record("volume_descriptor", read))? {
            (LAST, _) => break,
            (PRIMARY, root) => primary = primary.or(root),
            (_, root) => joliet = joliet.or(root.filter(|root| root.is_joliet)),
        }
    }
    for table in tables.into_iter().filter(|table| table.end() <= input.source.size()) {
        input.claim("path_table", table)?;
    }
    let cause = "there is no primary volume descriptor";
    Ok((primary.ok_or_else(|| Error::malformed(FIRST * SECTOR, cause))?, joliet))
}

fn read_descriptor(r: &mut Reader<'_>, tables: &mut Vec<Span>) -> Result<(u8, Option<Root>)> {
    let escape = r.rest().get(88..91);
    let kind = r.u8("type")?;
    let is_joliet = kind == SUPPLEMENTARY && matches!(escape, Some(b"%/@" | b"%/C" | b"%/E"));
    r.means(|| match kind {
        0 => "boot record",
        PRIMARY => "primary",
        SUPPLEMENTARY if is_joliet => "Joliet",
        SUPPLEMENTARY => "supplementary",
        LAST => "last",
        _ => "unknown",
    });
    r.magic(b"CD001")?;
    r.u8("version")?;
    if !matches!(kind, PRIMARY | SUPPLEMENTARY) {
        r.bytes(if kind == LAST { "unused" } else { "data" }, r.rest().len())?;
        return Ok((kind, None));
    }
    let label = |r: &mut Reader<'_>, name, len| {
        r.rendered(name, len, |text| {
            decode_name(text, is_joliet).trim_end_matches([' ', '\0']).into()
        })
        .map(drop)
    };
    r.u8("flags")?;
    label(r, "system", 32)?;
    label(r, "label", 32)?;
    r.unused(8)?;
    both_32(r, "sector_count")?;
    r.padded_str("escape_sequence", 32)?;
    both_16(r, "volume_count")?;
    both_16(r, "volume_number")?;
    let (at, block_size) = (r.offset(), both_16(r, "block_size")?);
    if u64::from(block_size) != SECTOR {
        bail!(unsupported, at, "blocks have {block_size} bytes, and only {SECTOR} is supported");
    }
    let table_size = both_32(r, "path_table_size")?;
    for (name, byte_order) in [
        ("path_table", ByteOrder::Little),
        ("path_table_copy", ByteOrder::Little),
        ("big_endian_path_table", ByteOrder::Big),
        ("big_endian_path_table_copy", ByteOrder::Big),
    ] {
        let sector = r.with_byte_order(byte_order).u32(name)?;
        r.skip(4)?;
        let table = (sector > 0).then(|| Span::new(u64::from(sector) * SECTOR, table_size.into()));
        r.leads_to(table.map(|table| table.start));
        tables.extend(table);
    }
    let at = r.offset();
    let extent = r.within(Span::new(at, 34)).record("root", |r| read_record(r, false))?.extent;
    r.skip(34)?;
    for name in ["volume_set", "publisher", "preparer", "application"] {
        label(r, name, 128)?;
    }
    for name in ["copyright_file", "abstract_file", "bibliography_file"] {
        label(r, name, 37)?;
    }
    for name in ["created", "modified", "expires", "effective"] {
        r.rendered(name, 17, |date| windows_1252(&date[..16]))?;
    }
    r.u8("structure_version")?;
    r.unused(1)?;
    r.bytes("application_use", 512)?;
    r.unused(r.rest().len())?;
    Ok((kind, Some(Root { extent, at, is_joliet })))
}
