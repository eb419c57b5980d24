//! What every J3D file is made of: a header, tagged blocks, name tables and padding.

use super::suspects::Suspects;
use crate::error::warn;
use crate::limits::Budget;
use crate::read::{Count, Pointer, Reader};
use crate::{Error, Result, Span, Warning};

const HEADER_SIZE: u64 = 0x20;
/// Sizes may count a last block's padding although it was never written.
const ALIGNMENT: u64 = 32;

/// A file that is being read.
pub(super) struct File<'a> {
    pub(super) whole: Reader<'a>,
    pub(super) kind: [u8; 4],
    pub(super) warnings: Vec<Warning>,
    pub(super) budget: Budget,
    pub(super) suspects: Suspects,
    declared_size: u64,
    /// The blocks that have not been read yet, each cut to the file.
    unread: Vec<([u8; 4], Span)>,
    lacks_blocks: bool,
}

impl<'a> File<'a> {
    /// Reads the header, and finds the blocks.
    pub(super) fn open(r: &Reader<'a>, family: &[u8; 4]) -> Result<Self> {
        let whole = r.big_endian_shift_jis();
        let (kind, declared_size, count) = { whole }.record("header", |r| {
            r.magic(family)?;
            let kind = r.text("kind", 4, |kind| kind.escape_ascii().to_string())?;
            let (size, count) = (r.u32("file_size")?, r.u32("block_count")?);
            let tag = |tag: &[u8]| {
                let text = tag.iter().take_while(|byte| (b' '..=b'~').contains(byte));
                text.copied().map(char::from).collect()
            };
            let has_sounds = kind == b"bck1";
            r.rendered("writer", if has_sounds { 12 } else { 16 }, tag)?;
            if has_sounds {
                let offset = u64::from(r.u32("sound_offset")?);
                r.leads_to(r.extent().contains(offset).then_some(offset));
            }
            Ok(([kind[0], kind[1], kind[2], kind[3]], size.into(), count))
        })?;
        let (mut unread, mut start) = (Vec::new(), HEADER_SIZE);
        while unread.len() < count.min(64) as usize {
            let Some(&[a, b, c, d, size @ ..]) = at(&whole, start).rest().first_chunk::<8>() else {
                break;
            };
            let size = u64::from(u32::from_be_bytes(size));
            // A size of nothing leaves no way to the next block.
            let end = if size < 8 { u64::MAX } else { start + size }.min(whole.extent().end());
            unread.push(([a, b, c, d], Span::between(start, end)));
            start = end;
        }
        Ok(Self {
            whole,
            kind,
            warnings: Vec::new(),
            budget: Budget::for_input(whole.extent().len),
            suspects: Suspects::default(),
            declared_size,
            lacks_blocks: unread.len() < count as usize,
            unread,
        })
    }

    /// Whether the file is shorter than it says by more than padding explains.
    pub(super) fn is_cut(&self) -> bool {
        self.declared_size >= self.whole.extent().end() + ALIGNMENT
    }

    /// Nintendo's converter gives a BLS's size as its debug heap left it, with the header added.
    pub(super) fn forget_unwritten_size(&mut self) {
        if self.declared_size == 0xcdcd_cdcd + HEADER_SIZE {
            self.declared_size = self.whole.extent().end();
        }
    }

    /// Fails if blocks were lost with the end of the file.
    pub(super) fn check_whole(&self) -> Result<()> {
        if self.is_cut() && self.lacks_blocks { Err(self.cut()) } else { Ok(()) }
    }

    pub(super) fn cut(&self) -> Error {
        let (size, declared) = (self.whole.extent().end(), self.declared_size);
        Error::malformed(size, format!("the file ends at {size} of {declared} bytes"))
    }

    pub(super) fn warn(&mut self, offset: u64, message: impl FnOnce() -> String) {
        warn(&mut self.warnings, offset, message);
    }

    /// Makes a warning of a fault that the rest of the file can do without, unless it was cut.
    pub(super) fn tolerate<T>(&mut self, outcome: Result<T>, remedy: &str) -> Result<Option<T>> {
        match outcome {
            Err(error) if !self.is_cut() && error.kind() == crate::ErrorKind::Malformed => {
                self.warn(error.offset().unwrap_or(0), || format!("{}; {remedy}", error.cause()));
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }

    /// Reads the first block with this tag, if there is one. `read` starts after its size, and
    /// can reach to the end of the file, since sizes are often short.
    pub(super) fn block<T>(
        &mut self,
        tag: &'static str,
        read: impl FnOnce(&mut Self, &mut Reader<'a>, Span) -> Result<T>,
    ) -> Result<Option<T>> {
        let Some(place) = self.unread.iter().position(|(found, _)| found == tag.as_bytes()) else {
            return Ok(None);
        };
        let (_, span) = self.unread.remove(place);
        let earlier_warnings = self.warnings.len();
        let outcome = at(&self.whole, span.start).record(tag, |r| {
            read_block_header(r)?;
            let outcome = read(self, r, span);
            r.claim_padding(span);
            outcome
        });
        let suspects = std::mem::take(&mut self.suspects);
        if self.is_cut() {
            return outcome.map(Some);
        }
        let is_odd = outcome.is_err() || self.warnings.len() > earlier_warnings;
        let culprit = suspects.stray(self.whole.extent().end(), "the file");
        match (outcome, culprit.or_else(|| suspects.culprit(span).filter(|_| is_odd))) {
            (Err(error), culprit) => Err(culprit.unwrap_or(error)),
            (Ok(value), culprit) => {
                let own = &self.warnings[earlier_warnings..];
                let is_new =
                    |fault: &Error| own.iter().all(|told| Some(told.offset) != fault.offset());
                if let Some(culprit) = culprit.filter(is_new) {
                    // Before what follows from it.
                    let effects = self.warnings.split_off(earlier_warnings);
                    self.warn(culprit.offset().unwrap_or(0), || culprit.cause().to_owned());
                    self.warnings.extend(effects);
                }
                Ok(Some(value))
            }
        }
    }

    /// A cursor at the `len` bytes that a field leads to. In a cut file, the end is at fault.
    pub(super) fn reach<'r>(&self, r: &Reader<'r>, field: Pointer, len: u64) -> Result<Reader<'r>> {
        let (Pointer { name, target, .. }, end) = (field, self.whole.extent().end());
        if target + len > end && !self.is_cut() {
            let cause = format!("{name} leads to {target:#x}, and the file ends at {end:#x}");
            return Err(Error::malformed(field.at, cause));
        }
        Ok(at(r, target))
    }

    /// A cursor at the entry of item `index`, whose number in `entries` is `entry`.
    pub(super) fn entry<'r>(
        &self,
        r: &Reader<'r>,
        [entries, remap]: [Pointer; 2],
        [index, entry]: [u16; 2],
        size: u64,
    ) -> Result<Reader<'r>> {
        let target = entries.target + u64::from(entry) * size;
        let field = match remap.unless_null().filter(|_| entry > 0) {
            Some(remap) => {
                Pointer { name: "entry", at: remap.target + 2 * u64::from(index), target }
            }
            None => Pointer { target, ..entries },
        };
        self.reach(r, field, size)
    }

    pub(super) fn required<T>(
        &mut self,
        tag: &'static str,
        read: impl FnOnce(&mut Self, &mut Reader<'a>, Span) -> Result<T>,
    ) -> Result<T> {
        let found = self.block(tag, read)?;
        if found.is_none() {
            self.check_whole()?;
        }
        found.ok_or_else(|| Error::malformed(0x0c, format!("there is no {tag} block")))
    }

    /// Shows the blocks that nothing asked for, and returns the warnings.
    pub(super) fn close(mut self) -> Result<Vec<Warning>> {
        for (tag, span) in std::mem::take(&mut self.unread) {
            self.warn(span.start, || format!("the {} block is not read", tag.escape_ascii()));
            at(&self.whole, span.start).record("block", read_block_header)?;
        }
        self.whole.claim_padding(self.whole.extent());
        Ok(self.warnings)
    }

    /// The names that `table` leads to. A damaged table gives fewer, and a warning.
    pub(super) fn names(&mut self, table: Pointer) -> Result<Vec<String>> {
        let mut names = Vec::new();
        let Some(table) = table.unless_null() else { return Ok(names) };
        let (whole, budget) = (self.whole, &mut self.budget);
        let outcome = whole.trace.group("names", || {
            let r = &mut whole.follow(table)?;
            let count = r.u16("count")?;
            r.unused(2)?;
            let places = r.array("entries", count.into(), 4, move |r| {
                r.u16("hash")?;
                let at = r.offset();
                let target = table.target + u64::from(r.u16("offset")?);
                r.leads_to(Some(target));
                Ok(Pointer { name: "a name's offset", at, target })
            })?;
            for (index, place) in places.into_iter().enumerate() {
                let name = r.follow(place)?.cstr("name")?;
                r.trace.amend(|field| field.index = Some(index as u64));
                budget.spend(name.len() as u64, place.at)?;
                names.push(name);
            }
            Ok(())
        });
        self.tolerate(outcome, "the names from there on are left out")?;
        Ok(names)
    }
}

fn read_block_header(r: &mut Reader<'_>) -> Result<()> {
    r.text("tag", 4, |tag| tag.escape_ascii().to_string())?;
    r.u32("size").map(drop)
}

/// A cursor at `offset`, or at the end if that is past it. It can still reach the whole file.
pub(super) fn at<'a>(r: &Reader<'a>, offset: u64) -> Reader<'a> {
    let end = r.extent().end();
    let pointer = Pointer { name: "", at: 0, target: offset };
    r.follow(pointer).unwrap_or_else(|_| r.within(Span::new(end, 0)))
}

/// The `count` items that `table` leads to. With none, it need not lead anywhere.
pub(super) fn table<T>(
    r: &Reader<'_>,
    table: Pointer,
    count: usize,
    stride: usize,
    item: impl Fn(&mut Reader<'_>) -> Result<T> + Clone + 'static,
) -> Result<Vec<T>> {
    match (count, table.target) {
        (0, _) => Ok(Vec::new()),
        (_, 0) => Err(Error::malformed(table.at, format!("{} is 0", table.name))),
        _ => r.follow(table)?.array(table.name, count as u64, stride, item),
    }
}

/// A [`table`] whose length a field gives.
pub(super) fn counted_table<T>(
    r: &Reader<'_>,
    entries: Pointer,
    count: Count,
    stride: usize,
    item: impl Fn(&mut Reader<'_>) -> Result<T> + Clone + 'static,
) -> Result<Vec<T>> {
    table(r, entries, count.value as usize, stride, item).map_err(|error| {
        if error.offset() == Some(entries.target) { count.blame(&error) } else { error }
    })
}

/// Each item's entry number. Without a table, every item has its own.
pub(super) fn remap(r: &Reader<'_>, remap: Pointer, count: u16) -> Result<Vec<u16>> {
    match remap.target {
        0 => Ok((0..count).collect()),
        _ => table(r, remap, count.into(), 2, |r| r.u16("entry")),
    }
}

/// The count that follows most blocks' size.
pub(super) fn read_count(r: &mut Reader<'_>) -> Result<u16> {
    let count = r.u16("count")?;
    r.unused(2)?;
    Ok(count)
}

pub(super) fn read_bounds(r: &mut Reader<'_>) -> Result<()> {
    r.f32("radius")?;
    r.floats::<3>("box_min")?;
    r.floats::<3>("box_max").map(drop)
}

/// What converters fill gaps with. Each gap starts the text afresh, and cuts it to fit.
const FILLERS: [&[u8]; 4] = [
    b"This is padding data to alignment.",
    b"Model made with SuperBMD by Gamma.",
    b"Hack.io",
    b"Alpha ",
];

pub(super) fn is_filler_text(bytes: &[u8]) -> bool {
    FILLERS.iter().any(|filler| bytes.iter().zip(*filler).all(|(byte, wanted)| byte == wanted))
}

/// The part of `block` from `start` up to the next of `starts`.
pub(super) fn up_to_next(block: Span, start: u64, starts: impl Iterator<Item = u64>) -> Span {
    Span::between(start, starts.filter(|&next| next > start).fold(block.end(), u64::min))
}

/// How many items lie in `bytes` before the filler, in a table that stores no length.
pub(super) fn items_before_filler(bytes: &[u8], stride: usize) -> usize {
    let least = bytes.len().saturating_sub(ALIGNMENT as usize - 1).div_ceil(stride);
    let most = bytes.len() / stride;
    (least..most).find(|count| is_filler_text(&bytes[count * stride..])).unwrap_or(most)
}
