//! A DOL or a REL, as sections at addresses. A module has no addresses, so its offsets stand in.

use std::collections::BTreeMap;

use hexcavate_core::code::Rel;
use hexcavate_core::gc::Dol;
use hexcavate_core::{Error, Format, Result, SortOnKey, Span};
use hexcavate_vfs::File;

/// By address: a name as the compiler spells it, and a size.
pub(crate) type Symbols = BTreeMap<u32, (String, u32)>;

#[derive(Default)]
pub(crate) struct Image {
    pub bytes: Vec<u8>,
    /// Those that have bytes, in the order of those.
    pub sections: Vec<Section>,
    /// With the empty ones of a module.
    pub slots: usize,
    /// The offset of the first instruction.
    pub start: u64,
    /// Its relocations are in the order of their offsets.
    pub module: Option<Rel>,
    pub symbols: Symbols,
    /// For a module: the main program's.
    pub outer_symbols: Symbols,
}

pub(crate) struct Section {
    pub name: String,
    pub is_code: bool,
    pub address: u32,
    pub span: Span,
}

impl Image {
    /// Also gives what it was cut short by.
    pub fn read(file: &File) -> Result<(Self, Option<Error>)> {
        let mut image = Self { bytes: file.contents.read_all()?.into_owned(), ..Self::default() };
        let mut add = |number: usize, is_code, address, span: Span| {
            let name = format!("{} {number}", if is_code { "code" } else { "data" });
            let span = Span::between(span.start, span.end().min(image.bytes.len() as u64));
            image.sections.extend((span.start > 0 && span.len > 0).then_some(Section {
                name,
                is_code,
                address,
                span,
            }));
        };
        let fault = if file.format == Format::Dol {
            let dol = Dol::parse_header(&*file.contents)?;
            dol.sections
                .iter()
                .enumerate()
                .for_each(|(number, it)| add(number, it.is_code, it.address, it.span));
            (image.slots, image.start) =
                (dol.sections.len(), dol.offset_of(dol.entry_point).unwrap_or(0));
            Dol::parse(&*file.contents).err()
        } else {
            let mut rel = Rel::parse(&file.contents.read_all()?);
            rel.sections
                .iter()
                .enumerate()
                .for_each(|(number, it)| add(number, it.is_code, it.span.start as u32, it.span));
            rel.relocations.sort_on_key(|it| it.offset);
            let named = rel.entry_points.into_iter().zip(["_prolog", "_epilog", "_unresolved"]);
            image.symbols.extend(
                named.filter_map(|(offset, name)| Some((offset? as u32, (name.into(), 4)))),
            );
            (image.slots, image.start) =
                (rel.sections.len(), image.sections.first().map_or(0, |it| it.span.start));
            image.module.insert(rel).fault.take()
        };
        image.sections.sort_on_key(|it| it.span.start);
        // Sections that overlap would be listed once for each.
        image.sections.dedup_by(|later, earlier| later.span.start < earlier.span.end());
        Ok((image, fault))
    }

    pub fn offset_of(&self, address: u32) -> Option<u64> {
        self.sections.iter().find_map(|it| {
            let distance = u64::from(address.checked_sub(it.address)?);
            (distance < it.span.len).then_some(it.span.start + distance)
        })
    }

    pub fn address_of(&self, offset: u64) -> Option<u32> {
        let own = self.sections.iter().find(|it| it.span.contains(offset))?;
        Some(own.address.wrapping_add((offset - own.span.start) as u32))
    }

    pub fn word(&self, offset: u64) -> Option<u32> {
        self.bytes
            .get(usize::try_from(offset).ok()?..)?
            .first_chunk()
            .map(|&it| u32::from_be_bytes(it))
    }
}
