//! Records that are spelt out in a line of text, for formats that are little but long runs of numbers.

use super::Reader;
use crate::text::listed;
use crate::{Result, Span};

/// The numbers of a record, by the names that its dissection shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Values(Vec<(&'static str, [f64; 4])>);

impl Values {
    /// All the parts of a vector or a colour. `None` if the record has no such field.
    pub fn find(&self, name: &str) -> Option<[f64; 4]> {
        self.0.iter().find(|it| it.0 == name).map(|it| it.1)
    }

    /// 0 if the record has no such field.
    pub fn number(&self, name: &str) -> f32 {
        self.find(name).map_or(0.0, |it| it[0] as f32)
    }

    /// 0 if the record has no such field, or it is negative.
    pub fn whole(&self, name: &str) -> u32 {
        self.find(name).map_or(0, |it| it[0] as u32)
    }

    /// Whether the field is there, and is not 0.
    pub fn is_set(&self, name: &str) -> bool {
        self.number(name) != 0.0
    }

    /// Its first `N` parts.
    pub fn vector<const N: usize>(&self, name: &str) -> [f32; N] {
        let parts = self.find(name).unwrap_or_default();
        std::array::from_fn(|at| parts.get(at).map_or(0.0, |&it| it as f32))
    }

    pub(crate) fn append(&mut self, mut more: Self) {
        self.0.append(&mut more.0);
    }
}

impl Reader<'_> {
    /// Reads fields as `u16 width height, unused 2, u8 flags[loops:0|kind:1-3]` lists them.
    ///
    /// Beside the numbers' own types there are `hex`, `rgba`, `vec` (three f32), `ivec` (three i16),
    /// `fix` (an i16 in which 32768 is 1), `fix*10`, `fix/10` and `fixvec`.
    #[inline(never)]
    pub(crate) fn fields(&mut self, layout: &'static str) -> Result<Values> {
        let mut values = Values::default();
        for run in layout.split(',') {
            let mut words = run.split_whitespace();
            let kind = words.next().unwrap_or_default();
            for word in words {
                let (name, bits) = word.split_once('[').unwrap_or((word, ""));
                let parts = self.field_of(kind, name)?;
                values.0.push((name, parts));
                let first = values.0.len();
                for (name, range) in bits.split(['|', ']']).filter_map(|it| it.split_once(':')) {
                    let (low, high) = range.split_once('-').unwrap_or((range, range));
                    let [low, high] = [low, high].map(|it| it.parse::<u32>().unwrap_or(0));
                    let value = (parts[0] as u64 & ((2 << high) - 1)) >> low;
                    values.0.push((name, [value as f64, 0.0, 0.0, 0.0]));
                }
                if first < values.0.len() {
                    let set = values.0[first..].iter().filter(|it| it.1[0] != 0.0);
                    self.means(|| listed(set.map(|it| format!("{} {}", it.0, it.1[0]))));
                }
            }
        }
        Ok(values)
    }

    fn field_of(&mut self, kind: &str, name: &'static str) -> Result<[f64; 4]> {
        let mut three = |kind| {
            self.record(name, |r| {
                let mut part = |name| r.field_of(kind, name).map(|it| it[0]);
                Ok([part("x")?, part("y")?, part("z")?, 0.0])
            })
        };
        let number: f64 = match kind {
            "vec" => return three("f32"),
            "ivec" => return three("i16"),
            "fixvec" => return three("fix"),
            "rgba" => return Ok(self.colour(name)?.map(f64::from)),
            "unused" => self.unused(name.parse().unwrap_or(0)).map(|()| 0.0)?,
            "u8" => self.u8(name)?.into(),
            "u16" => self.u16(name)?.into(),
            "u32" => self.u32(name)?.into(),
            "hex" => self.hex(name)?.into(),
            "i8" => self.i8(name)?.into(),
            "i16" => self.i16(name)?.into(),
            "f32" => self.f32(name)?.into(),
            "fix" => self.fraction(name, 1.0)?,
            "fix*10" => self.fraction(name, 10.0)?,
            "fix/10" => self.fraction(name, 0.1)?,
            _ => unreachable!("a layout names a type that there is not"),
        };
        Ok([number, 0.0, 0.0, 0.0])
    }

    fn fraction(&mut self, name: &'static str, scale: f64) -> Result<f64> {
        let value = match self.i16(name)? {
            i16::MAX => scale,
            stored => f64::from(stored) / 32768.0 * scale,
        };
        self.means(|| format!("{value:.4}"));
        Ok(value)
    }

    /// A [`list`](Self::list) of records that have this layout.
    pub(crate) fn rows(
        &mut self,
        name: &'static str,
        count: u64,
        stride: usize,
        layout: &'static str,
    ) -> Result<()> {
        self.list(name, count, stride, move |r| r.fields(layout).map(drop))
    }

    /// Whatever is left, as bulk data.
    pub(crate) fn remainder(&mut self, name: &'static str) -> Result<()> {
        self.bytes(name, self.rest().len()).map(drop)
    }

    /// The header that several of Nintendo's formats share. Gives the number of blocks, and the
    /// byte that follows it.
    pub(crate) fn block_header(&mut self, magic: &[u8], last: &'static str) -> Result<(u32, u8)> {
        self.record("header", |r| {
            r.magic(magic)?;
            let values = r.fields("u32 file_size block_count")?;
            let byte = r.u8(last)?;
            r.unused(15).map(|()| (values.whole("block_count"), byte))
        })
    }

    /// Blocks that each start with a tag and their size. `read` is given the tag, and a cursor
    /// that stands after the size and reaches only the block. The last may claim too much.
    #[inline(never)]
    pub(crate) fn blocks(
        &mut self,
        count: u32,
        read: &mut dyn FnMut(&str, &mut Reader<'_>) -> Result<()>,
    ) -> Result<()> {
        for _ in 0..count {
            let (start, mut tag) = (self.offset(), String::new());
            let outcome = self.record("block", |r| {
                tag = r.padded_str("tag", 4)?;
                let size = r.u32("size")?;
                if size < 8 {
                    bail!(malformed, start + 4, "a block's size is {size}");
                }
                let block = &mut r.within(Span::new(start, size.into()));
                block.skip(8)?;
                read(&tag, block)?;
                block.claim_padding(block.extent());
                r.skip(block.extent().len as usize - 8)
            });
            if !tag.is_empty() {
                self.rename(|| tag);
            }
            outcome?;
        }
        Ok(())
    }
}
