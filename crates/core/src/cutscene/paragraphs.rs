//! The pieces that an STB's tracks and curves are both made of.

use crate::read::{Count, Reader};
use crate::{Result, Span};

/// Runs `read` on the next `len` bytes alone. What it leaves of them is claimed as `leftover`.
pub(super) fn sized<'a>(
    r: &mut Reader<'a>,
    (at, len): (u64, u64),
    leftover: &'static str,
    read: &mut dyn FnMut(&mut Reader<'a>) -> Result<()>,
) -> Result<()> {
    let remain = r.rest().len();
    if len > remain as u64 {
        bail!(malformed, at, "size asks for {len} more bytes, and {remain} remain");
    }
    let inner = &mut r.within(Span::new(r.offset(), len));
    read(inner)?;
    inner.bytes(leftover, inner.rest().len())?;
    r.skip(len as usize)
}

/// A block, whose first field is its size. Gives its span.
pub(super) fn block<'a>(
    r: &mut Reader<'a>,
    name: &'static str,
    read: &mut dyn FnMut(&mut Reader<'a>) -> Result<()>,
) -> Result<Span> {
    let start = r.offset();
    r.record(name, |r| {
        let size = r.u32("size")?;
        if size < 8 {
            bail!(malformed, start, "size is {size}, less than a block's header");
        }
        sized(r, (start, u64::from(size) - 4), "unknown", read)
    })?;
    Ok(r.since(start))
}

/// Reads a length, and a name that is padded to whole words.
pub(super) fn name(r: &mut Reader<'_>) -> Result<String> {
    match r.u16("name_length")? {
        0 => Ok(String::new()),
        len => r.padded_str("name", usize::from(len).next_multiple_of(4)),
    }
}

/// A size, a type that `title` puts in words, and data that `read` is told the type of.
pub(super) fn paragraph<'a>(
    r: &mut Reader<'a>,
    title: fn(u32) -> String,
    read: &mut dyn FnMut(&mut Reader<'a>, u32) -> Result<()>,
) -> Result<()> {
    let at = r.offset();
    let kind = r.record("paragraphs", |r| {
        let (len, kind) = match r.rest().first() {
            Some(0x80..) => (r.u32("long_size")? & 0x7fff_ffff, r.u32("type")?),
            _ => (r.u16("size")?.into(), r.u16("type")?.into()),
        };
        r.means(|| title(kind));
        sized(r, (at, len.into()), "data", &mut |r| read(r, kind))?;
        r.bytes("padding", (len.next_multiple_of(4) - len) as usize)?;
        Ok(kind)
    })?;
    r.means(|| title(kind));
    Ok(())
}

/// The start of an STB, and of the files inside it. Gives the number of blocks.
pub(super) fn header(r: &mut Reader<'_>, magic: &[u8]) -> Result<Count> {
    r.magic(magic)?;
    let (at, order) = (r.offset(), r.u16("byte_order")?);
    if order != 0xfeff {
        bail!(unsupported, at, "byte_order is {order:#x}, and only 0xfeff is read");
    }
    r.u16("version")?;
    r.u32("file_size")?;
    r.count("block_count", Reader::u32)
}

/// As many blocks as `count` says.
pub(super) fn blocks<T: 'static>(
    r: &mut Reader<'_>,
    name: &'static str,
    count: Count,
    item: fn(&mut Reader<'_>) -> Result<T>,
) -> Result<Vec<T>> {
    let mut found = Vec::new();
    let more = |r: &Reader<'_>, read| read < count.value && !r.rest().is_empty();
    r.run_while(name, more, item, |block| found.push(block))?;
    if (found.len() as u64) < count.value {
        let (value, read) = (count.value, found.len());
        bail!(
            malformed,
            count.at,
            "block_count is {value}, or the file is cut short: it has {read}"
        );
    }
    Ok(found)
}
