//! VTX1: the arrays that display lists index, and how their elements are stored.

use super::blocks::{File, items_before_filler, up_to_next};
use crate::gx::texels::{rgb565, widen};
use crate::read::{Reader, name_of};
use crate::text::listed;
use crate::{Error, Result, Span};

pub(super) const POSITION: u32 = 9;
pub(super) const NORMAL: u32 = 10;
pub(super) const COLOUR: u32 = 11;
pub(super) const UV: u32 = 13;
pub(super) const NBT: u32 = 25;
pub(super) const END: u32 = 0xff;

#[rustfmt::skip]
pub(super) const ATTRIBUTES: &[&str] = &[
    "matrix", "tex_matrix_0", "tex_matrix_1", "tex_matrix_2", "tex_matrix_3", "tex_matrix_4",
    "tex_matrix_5", "tex_matrix_6", "tex_matrix_7", "position", "normal", "colour_0", "colour_1",
    "uv_0", "uv_1", "uv_2", "uv_3", "uv_4", "uv_5", "uv_6", "uv_7", "", "", "", "", "nbt",
];
/// Each array's attribute and name, in the order of their offsets.
#[rustfmt::skip]
const ARRAYS: [(u32, &str); 13] = [
    (POSITION, "positions"), (NORMAL, "normals"), (NBT, "nbts"), (COLOUR, "colours_0"),
    (COLOUR + 1, "colours_1"), (UV, "uvs_0"), (UV + 1, "uvs_1"), (UV + 2, "uvs_2"),
    (UV + 3, "uvs_3"), (UV + 4, "uvs_4"), (UV + 5, "uvs_5"), (UV + 6, "uvs_6"), (UV + 7, "uvs_7"),
];
pub(super) const S16: u32 = 3;
pub(super) const F32: u32 = 4;

/// How one attribute's values are stored.
#[derive(Clone, Copy)]
pub(super) struct Format {
    attribute: u32,
    count_code: u32,
    kind: u32,
    fraction_bits: u8,
}

#[derive(Clone, Copy)]
pub(super) struct Array {
    pub(super) format: Format,
    /// Empty if the file has a format but no array.
    pub(super) span: Span,
}

/// By attribute.
pub(super) type Arrays = [Option<Array>; ATTRIBUTES.len()];

impl Format {
    fn is_colour(self) -> bool {
        (COLOUR..UV).contains(&self.attribute)
    }

    fn is_normal(self) -> bool {
        matches!(self.attribute, NORMAL | NBT)
    }

    /// The numbers in one vector.
    fn components(self) -> usize {
        match self.attribute {
            POSITION => 2 + usize::from(self.count_code != 0),
            NORMAL | NBT => 3,
            _ => 1 + usize::from(self.count_code != 0),
        }
    }

    /// The vectors in one element.
    pub(super) fn vectors(self) -> usize {
        if self.attribute == NBT || self.is_normal() && self.count_code != 0 { 3 } else { 1 }
    }

    pub(super) fn has_three_indices(self) -> bool {
        self.is_normal() && self.count_code == 2
    }

    /// The bytes of one vector or colour.
    pub(super) fn size(self) -> usize {
        match self.kind as usize {
            kind if self.is_colour() => [2, 3, 4, 2, 3, 4][kind],
            kind => [1, 1, 2, 2, 4][kind] * self.components(),
        }
    }

    /// The runtime spaces elements by these rules, whatever their size.
    pub(super) fn stride(self) -> usize {
        let number = if self.kind == F32 { 4 } else { 2 };
        match self.attribute {
            POSITION | NORMAL | NBT => 3 * number * self.vectors(),
            _ if self.is_colour() => 4,
            _ => 2 * number,
        }
    }

    /// The vector at each of `places` in `file`. A place outside it gives zeros.
    #[inline(never)]
    pub(super) fn vectors_at<const N: usize>(self, file: &[u8], places: &[u32]) -> Vec<[f32; N]> {
        #[inline(always)]
        fn gather<const N: usize, const SIZE: usize>(
            file: &[u8],
            places: &[u32],
            number: impl Fn([u8; SIZE]) -> f32,
        ) -> Vec<[f32; N]> {
            let vector = |&place: &u32| {
                let stored = file.get(place as usize..).unwrap_or_default().as_chunks().0;
                let mut vector = [0.0; N];
                if let Some(stored) = stored.first_chunk::<N>() {
                    (0..N).for_each(|n| vector[n] = number(stored[n]));
                }
                vector
            };
            places.iter().map(vector).collect()
        }
        // Nearly all files use these two.
        let unit = self.unit();
        if self.kind == F32 && self.components() == N {
            return gather(file, places, f32::from_be_bytes);
        }
        if self.kind == S16 && self.components() == N {
            return gather(file, places, |bytes| f32::from(i16::from_be_bytes(bytes)) * unit);
        }
        let stored = |place: u32| file.get(place as usize..)?.get(..self.size());
        let vector = |&place: &u32| {
            let vector = stored(place).map_or([0.0; 3], |bytes| self.vector(bytes));
            std::array::from_fn(|n| vector[n])
        };
        places.iter().map(vector).collect()
    }

    /// The colour at each of `places` in `file`. A place outside it gives white.
    #[inline(never)]
    pub(super) fn colours_at(self, file: &[u8], places: &[u32]) -> Vec<[u8; 4]> {
        let size = self.size();
        let stored = |place: u32| file.get(place as usize..)?.get(..size);
        places.iter().map(|&at| stored(at).map_or([255; 4], |bytes| self.colour(bytes))).collect()
    }

    /// Two to the minus `fraction_bits`, built from its exponent.
    fn unit(self) -> f32 {
        f32::from_bits((127 - u32::from(self.fraction_bits & 31)) << 23)
    }

    /// Reads a vector of any kind from exactly [`size`](Self::size) bytes.
    #[inline(never)]
    fn vector(self, bytes: &[u8]) -> [f32; 3] {
        let (mut vector, unit) = ([0.0; 3], self.unit());
        for (value, bytes) in vector.iter_mut().zip(bytes.chunks(bytes.len() / self.components())) {
            let bits = bytes.iter().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
            *value = match self.kind {
                1 => f32::from(bits as i8) * unit,
                S16 => f32::from(bits as i16) * unit,
                F32 => f32::from_bits(bits),
                _ => bits as f32 * unit,
            };
        }
        vector
    }

    /// Reads a colour from exactly [`size`](Self::size) bytes.
    #[inline(always)]
    fn colour(self, bytes: &[u8]) -> [u8; 4] {
        let bits = bytes.iter().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
        match self.kind {
            0 => rgb565([bytes[0], bytes[1]]),
            1 | 2 => [bytes[0], bytes[1], bytes[2], 255],
            3 => [12, 8, 4, 0].map(|shift| widen::<4>(bits >> shift)),
            4 => [18, 12, 6, 0].map(|shift| widen::<6>(bits >> shift)),
            _ => bits.to_be_bytes(),
        }
    }

    /// Names the parts of one value, for a dissection.
    pub(super) fn explain(self, r: &mut Reader<'_>, name: &'static str) -> Result<()> {
        if self.is_colour() {
            let colour = self.colour(r.bytes(name, self.size())?);
            r.trace.amend(|field| field.role = crate::Role::Number);
            r.means(|| format!("#{:08x}", u32::from_be_bytes(colour)));
            return Ok(());
        }
        for vector in &[name, "binormal", "tangent"][..self.vectors()] {
            let stored = r.rest();
            r.record(vector, |r| {
                let names = if self.attribute < UV || self.is_normal() {
                    ["x", "y", "z"]
                } else {
                    ["s", "t", ""]
                };
                names[..self.components()].iter().try_for_each(|name| match self.kind {
                    0 => r.u8(name).map(drop),
                    1 => r.i8(name).map(drop),
                    2 => r.u16(name).map(drop),
                    3 => r.i16(name).map(drop),
                    _ => r.f32(name).map(drop),
                })
            })?;
            r.means(|| listed(&self.vector(&stored[..self.size()])[..self.components()]));
        }
        Ok(())
    }
}

pub(super) fn read_attribute(r: &mut Reader<'_>) -> Result<u32> {
    let attribute = r.u32("attribute")?;
    r.means(|| if attribute == END { "end" } else { name_of(ATTRIBUTES, attribute as usize) });
    Ok(attribute)
}

/// The items in a list of attributes, counting the one that ends it.
pub(super) fn list_length(r: &Reader<'_>, stride: usize) -> Result<u64> {
    let mut items = r.rest().chunks(stride).take(ATTRIBUTES.len() + 1);
    let last = items.position(|item| item.len() < 4 || item.starts_with(&END.to_be_bytes()));
    let cause = "the list of attributes has no end";
    last.map(|last| last as u64 + 1).ok_or_else(|| Error::malformed(r.offset(), cause))
}

fn read_format(r: &mut Reader<'_>) -> Result<Format> {
    let attribute = read_attribute(r)?;
    let count_code = r.u32("component_count")?;
    let kinds: &[&str] = match attribute {
        COLOUR..UV => &["RGB565", "RGB8", "RGBX8", "RGBA4", "RGBA6", "RGBA8"],
        _ => &["u8", "s8", "u16", "s16", "f32"],
    };
    let (at, kind) = (r.offset(), r.u32("component_type")?);
    r.means(|| name_of(kinds, kind as usize));
    if attribute != END && kind as usize >= kinds.len() {
        bail!(malformed, at, "there is no component type {kind}");
    }
    let fraction_bits = r.u8("fraction_bits")?;
    r.unused(3)?;
    Ok(Format { attribute, count_code, kind, fraction_bits })
}

pub(super) fn read(file: &mut File<'_>, r: &mut Reader<'_>, block: Span) -> Result<Arrays> {
    let formats = file.suspects.table(r, block, "formats")?;
    let mut starts = [0; ARRAYS.len()];
    for (start, (_, name)) in starts.iter_mut().zip(ARRAYS) {
        *start = file.suspects.table(r, block, name)?.target;
    }
    let list = &mut r.follow(formats)?;
    let formats = list.array("formats", list_length(list, 16)?, 16, read_format)?;
    let find = |attribute| formats.iter().copied().find(|format| format.attribute == attribute);
    let mut arrays = [None; ATTRIBUTES.len()];
    for (&start, (attribute, name)) in starts.iter().zip(ARRAYS) {
        let borrowed = find(NORMAL).filter(|_| attribute == NBT);
        let Some(format) = find(attribute).or(borrowed) else { continue };
        let format = Format { attribute, ..format };
        let span = match start {
            0 => Span::default(),
            _ => up_to_next(block, start, starts.into_iter()),
        };
        arrays[attribute as usize] = Some(Array { format, span });
        let (elements, stride) = (&mut r.within(span), format.stride());
        let count = items_before_filler(elements.rest(), stride);
        elements.list(name, count as u64, stride, move |r| {
            format.explain(r, ATTRIBUTES[attribute as usize])?;
            r.unused(stride - format.size() * format.vectors())
        })?;
    }
    Ok(arrays)
}
