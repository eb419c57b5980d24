use super::Conventions;
use crate::dissect::{Field, Role, Trace, Value};
use crate::text::windows_1252;
use crate::{ByteOrder, Encoding, Error, Names, Result, Span, TextEncoding};

/// A cursor over bytes in memory, through which a parser both loads and dissects.
///
/// Each read names its field. Under [`Reader::new`] the names cost nothing, and under
/// [`Dissection::of`](crate::Dissection::of) they are recorded. A read past the end is an
/// [`Error`] that names the field. Offsets count from the start of the file.
///
/// ```
/// use hexcavate_core::{Dissection, Reader, Result};
/// use std::rc::Rc;
///
/// fn scores(r: &mut Reader<'_>) -> Result<Vec<u16>> {
///     r.magic(b"HI")?;
///     let count = r.u8("count")?;
///     r.array("scores", count.into(), 2, |r| r.u16("score"))
/// }
///
/// let file = b"HI\x02\x07\0\x09\0";
/// assert_eq!(scores(&mut Reader::new(file))?, [7, 9]);
/// let dissection = Dissection::of(Rc::new(*file), scores);
/// assert_eq!(dissection.fields()[2].label(), "scores");
/// # Ok::<(), hexcavate_core::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    bytes: &'a [u8],
    /// The offset of `bytes[0]`.
    base: u64,
    position: usize,
    pub(super) conventions: Conventions,
    pub(crate) trace: Trace<'a>,
}

/// An offset field. It remembers where it was read, because that is where a bad one is at fault.
#[derive(Clone, Copy, Debug)]
pub struct Pointer {
    pub(crate) name: &'static str,
    pub(crate) at: u64,
    /// Where it leads, from the start of the file.
    pub target: u64,
}

impl Pointer {
    /// `None` if the field holds 0.
    pub fn unless_null(self) -> Option<Self> {
        (self.target != 0).then_some(self)
    }

    #[inline(always)]
    pub(crate) fn check(self, allowed: Span) -> Result<()> {
        if allowed.contains(self.target) { Ok(()) } else { Err(self.leaves(allowed)) }
    }

    #[cold]
    fn leaves(self, allowed: Span) -> Error {
        let Self { name, target, .. } = self;
        let cause = if target < allowed.start {
            format!("{name} points to {target:#x}, before the start at {:#x}", allowed.start)
        } else {
            format!("{name} points to {target:#x}, past the end at {:#x}", allowed.end())
        };
        Error::malformed(self.at, cause)
    }
}

#[cold]
pub(super) fn cut_short(name: &str, offset: u64, needed: u64, remain: u64) -> Error {
    Error::malformed(offset, format!("{name} needs {needed} bytes, {remain} remain"))
}

#[cold]
fn unclosed(name: &str, offset: u64) -> Error {
    Error::malformed(offset, format!("{name} has no closing NUL"))
}

/// Most names are short, and one look at 16 bytes costs less than starting a search.
#[inline(always)]
fn find_nul(bytes: &[u8]) -> Option<usize> {
    const ONES: u128 = u128::MAX / 255;
    let start = bytes.first_chunk().map_or(u128::MAX, |&start| u128::from_le_bytes(start));
    match start.wrapping_sub(ONES) & !start & ONES << 7 {
        0 => memchr::memchr(0, bytes),
        zeros => Some(zeros.trailing_zeros() as usize / 8),
    }
}

fn until_nul(bytes: &[u8]) -> &[u8] {
    &bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())]
}

/// The name of an enumerated value. An empty name is a hole in the enumeration.
pub(crate) fn name_of(names: &[&'static str], value: usize) -> &'static str {
    match names.get(value) {
        Some(name) if !name.is_empty() => name,
        _ if value == 0xff || value == 0xffff => "none",
        _ => "unknown",
    }
}

// In wasm, a copy of these at every field costs more to download and compile than it saves.
macro_rules! numbers {
    ($variant:ident: $($type:ident)*) => {$(
        #[doc = concat!("Reads one `", stringify!($type), "`.")]
        #[cfg_attr(target_family = "wasm", inline(never))]
        #[cfg_attr(not(target_family = "wasm"), inline(always))]
        pub fn $type(&mut self, name: &'static str) -> Result<$type> {
            let start = self.offset();
            let bytes = *self.take_array(name)?;
            let value = match self.conventions.order {
                ByteOrder::Little => $type::from_le_bytes(bytes),
                ByteOrder::Big => $type::from_be_bytes(bytes),
            };
            let order = self.conventions.order;
            self.note(name, start, stringify!($type), Role::Number, move || {
                (Value::$variant(value.into()), Encoding::$variant(order))
            });
            Ok(value)
        }
    )*};
}

impl<'a> Reader<'a> {
    /// A reader that records nothing. It starts little-endian, with text in Windows-1252.
    #[inline(always)]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self::at(bytes, 0, Trace::OFF)
    }

    #[inline(always)]
    pub(crate) fn at(bytes: &'a [u8], base: u64, trace: Trace<'a>) -> Self {
        Self { bytes, base, position: 0, conventions: Conventions::DEFAULT, trace }
    }

    /// The same place, read with another byte order.
    #[inline(always)]
    pub fn with_byte_order(self, order: ByteOrder) -> Self {
        self.with(Conventions { order, ..self.conventions })
    }

    /// The same place, with strings in another encoding. They end at a single NUL byte.
    #[inline(always)]
    pub fn with_text_encoding(self, text: TextEncoding) -> Self {
        self.with(Conventions { text, ..self.conventions })
    }

    #[inline(always)]
    pub(crate) fn big_endian_shift_jis(self) -> Self {
        self.with(Conventions::BIG_ENDIAN_SHIFT_JIS)
    }

    #[inline(always)]
    pub(super) fn with(self, conventions: Conventions) -> Self {
        Self { conventions, ..self }
    }

    /// A cursor at the start of `span` that can reach only as much of it as this one can.
    pub fn within(&self, span: Span) -> Self {
        let place = |offset: u64| offset.saturating_sub(self.base).min(self.bytes.len() as u64);
        let (start, end) = (place(span.start), place(span.end()));
        let bytes = &self.bytes[start as usize..end as usize];
        Self { bytes, base: self.base + start, position: 0, ..*self }
    }

    /// Where the next field starts.
    #[inline(always)]
    pub fn offset(&self) -> u64 {
        self.base + self.position as u64
    }

    /// Everything that this reader can reach.
    #[inline(always)]
    pub fn extent(&self) -> Span {
        Span::new(self.base, self.bytes.len() as u64)
    }

    /// The bytes ahead, for a look that claims nothing.
    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.position..]
    }

    /// What has been read since `start`.
    pub fn since(&self, start: u64) -> Span {
        Span::between(start, self.offset())
    }

    /// A second cursor, at the pointer's target.
    #[inline]
    pub fn follow(&self, pointer: Pointer) -> Result<Self> {
        pointer.check(self.extent())?;
        Ok(Self { position: (pointer.target - self.base) as usize, ..*self })
    }

    /// The same place, with nothing recorded.
    #[inline(always)]
    pub fn quiet(&self) -> Self {
        Self { trace: Trace::OFF, ..*self }
    }

    /// Reads the fields of one structure.
    #[inline(always)]
    pub fn record<T>(
        &mut self,
        name: &'static str,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let trace = self.trace;
        trace.group(name, || read(self))
    }

    #[inline(always)]
    pub(super) fn take(&mut self, name: &'static str, len: usize) -> Result<&'a [u8]> {
        let rest = self.rest();
        let Some(taken) = rest.get(..len) else {
            return Err(cut_short(name, self.offset(), len as u64, rest.len() as u64));
        };
        self.position += len;
        Ok(taken)
    }

    #[inline(always)]
    fn take_array<const N: usize>(&mut self, name: &'static str) -> Result<&'a [u8; N]> {
        let rest = self.rest();
        let Some(taken) = rest.first_chunk() else {
            return Err(cut_short(name, self.offset(), N as u64, rest.len() as u64));
        };
        self.position += N;
        Ok(taken)
    }

    /// Records the bytes from `start` to here as one field.
    #[inline(always)]
    fn note(
        &self,
        name: &'static str,
        start: u64,
        type_name: &'static str,
        role: Role,
        value: impl FnOnce() -> (Value, Encoding),
    ) {
        let end = self.offset();
        self.trace.add(move || {
            let (value, encoding) = value();
            Field::leaf(name, Span::between(start, end), type_name, role, value).stored_as(encoding)
        });
    }

    numbers!(Unsigned: u8 u16 u32 u64);
    numbers!(Signed: i8 i16 i32 i64);
    numbers!(Float: f32 f64);

    /// A byte that stands for one of `names`.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn choice(&mut self, name: &'static str, names: &[&'static str]) -> Result<u8> {
        let value = self.u8(name)?;
        self.one_of(names);
        Ok(value)
    }

    /// Says that the integer just read stands for one of `names`.
    #[inline(always)]
    pub(crate) fn one_of(&self, names: &[&'static str]) {
        self.trace.amend(move |field| {
            let value = if let Value::Unsigned(value) = field.value { value } else { u64::MAX };
            field.meaning = Some(name_of(names, value.try_into().unwrap_or(usize::MAX)).into());
            field.names = Some(Names::Choices(names.to_vec()).into());
        });
    }

    /// Names the bits of the integer just read, from the lowest.
    #[inline(always)]
    pub(crate) fn flags(&self, names: &[&'static str]) {
        self.trace.amend(move |field| field.names = Some(Names::Flags(names.to_vec()).into()));
    }

    /// Bytes that the layout leaves unused, whatever they hold.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn unused(&mut self, len: usize) -> Result<()> {
        self.bytes("unused", len).map(drop)
    }

    /// Steps over bytes that another cursor has accounted for.
    pub(crate) fn skip(&mut self, len: usize) -> Result<()> {
        self.take("item", len).map(drop)
    }

    /// Gives the field or record just read a name that is made at run time.
    #[inline(always)]
    pub fn rename<S: Into<String>>(&self, name: impl FnOnce() -> S) {
        self.trace.amend(move |field| field.rename(name().into()));
    }

    /// Says what the field just read means.
    #[inline(always)]
    pub fn means<S: Into<String>>(&self, meaning: impl FnOnce() -> S) {
        self.trace.amend(move |field| field.meaning = Some(meaning().into()));
    }

    /// A signed 32-bit number with 16 fraction bits, as it is stored.
    #[inline(always)]
    pub fn fixed(&mut self, name: &'static str) -> Result<i32> {
        let start = self.offset();
        let (bytes, order) = (*self.take_array(name)?, self.conventions.order);
        let raw = match order {
            ByteOrder::Little => i32::from_le_bytes(bytes),
            ByteOrder::Big => i32::from_be_bytes(bytes),
        };
        self.note(name, start, "fx16.16", Role::Number, move || {
            (Value::Float(f64::from(raw) / 65536.0), Encoding::Fixed { order, fraction_bits: 16 })
        });
        Ok(raw)
    }

    /// A signed count, which must not be negative.
    #[inline(always)]
    pub(crate) fn count_i32(&mut self, name: &'static str) -> Result<u64> {
        let start = self.offset();
        let count = self.i32(name)?;
        u64::try_from(count).map_err(|_| Error::malformed(start, format!("{name} is {count}")))
    }

    /// A u32 offset from the start of the file, in which 0 leads nowhere.
    #[inline(always)]
    pub fn pointer(&mut self, name: &'static str) -> Result<Pointer> {
        self.pointer_from(0, name)
    }

    /// A u32 offset from `base`, in which 0 leads nowhere.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn pointer_from(&mut self, base: u64, name: &'static str) -> Result<Pointer> {
        let at = self.offset();
        let distance = u64::from(self.u32(name)?);
        let target = if distance == 0 { 0 } else { base.saturating_add(distance) };
        self.leads_to((target != 0).then_some(target));
        Ok(Pointer { name, at, target })
    }

    /// Says that the field just read, an index or an offset, leads to `target`.
    #[inline(always)]
    pub fn leads_to(&self, target: Option<u64>) {
        self.trace.amend(move |field| (field.role, field.target) = (Role::Pointer, target));
    }

    /// Bulk data that is not taken apart. What there is of it is claimed even if it is cut.
    #[inline]
    pub fn bytes(&mut self, name: &'static str, len: usize) -> Result<&'a [u8]> {
        self.trace.bulk(name, Span::new(self.offset(), len.min(self.rest().len()) as u64));
        self.take(name, len)
    }

    /// `len` bytes of text in this reader's encoding, shown as `decode` renders them.
    pub(crate) fn text(
        &mut self,
        name: &'static str,
        len: usize,
        decode: impl FnOnce(&[u8]) -> String,
    ) -> Result<&'a [u8]> {
        let (bytes, text) = (self.rendered(name, len, decode)?, self.conventions.text);
        self.trace
            .amend(|field| field.encoding = Encoding::Padded(text.or_western(until_nul(bytes))));
        Ok(bytes)
    }

    /// `len` bytes that are shown as text but not stored as such, such as a date.
    pub(crate) fn rendered(
        &mut self,
        name: &'static str,
        len: usize,
        decode: impl FnOnce(&[u8]) -> String,
    ) -> Result<&'a [u8]> {
        let start = self.offset();
        let bytes = self.take(name, len)?;
        self.note(name, start, "text", Role::Text, || {
            (Value::Text(decode(bytes)), Encoding::Opaque)
        });
        Ok(bytes)
    }

    /// A signature that must be `expected`.
    pub fn magic(&mut self, expected: &[u8]) -> Result<()> {
        let start = self.offset();
        let found = self.text("magic", expected.len(), windows_1252)?;
        if found != expected {
            let (expected, found) = (expected.escape_ascii(), found.escape_ascii());
            bail!(malformed, start, "magic is \"{found}\", not \"{expected}\"");
        }
        Ok(())
    }

    /// A name in a field of `len` bytes, cut at the first NUL.
    pub fn padded_str(&mut self, name: &'static str, len: usize) -> Result<String> {
        let text = self.conventions.text;
        let decode = |bytes: &[u8]| text.decode_name(until_nul(bytes));
        self.text(name, len, decode).map(decode)
    }

    /// The bytes of the string ahead, for a look that claims nothing.
    #[inline(always)]
    pub(crate) fn before_nul(&self, name: &'static str) -> Result<&'a [u8]> {
        match find_nul(self.rest()) {
            Some(len) => Ok(&self.rest()[..len]),
            None => Err(unclosed(name, self.offset())),
        }
    }

    /// A NUL-terminated string.
    pub fn cstr(&mut self, name: &'static str) -> Result<String> {
        let start = self.offset();
        let len = self.before_nul(name)?.len();
        let (bytes, encoding) = (&self.take(name, len + 1)?[..len], self.conventions.text);
        let text = encoding.decode_name(bytes);
        self.note(name, start, "cstr", Role::Text, || {
            (Value::Text(text.clone()), Encoding::Terminated(encoding.or_western(bytes)))
        });
        Ok(text)
    }
}
