//! DOL executables: up to 18 sections, each loaded at an address of its own.

use super::word_at;
use crate::read::Input;
use crate::{Result, Source, Span};

const HEADER_SIZE: u64 = 0x100;
const SLOTS: u64 = 18;
const CODE_SLOTS: usize = 7;

/// Where the parts of a GameCube or Wii executable lie, in its file and in memory.
///
/// ```
/// # use hexcavate_core::gc::Dol;
/// # let file = hexcavate_samples::gc::dol(&[(0x8040_0000, b"a table".to_vec())]);
/// let dol = Dol::parse(&file)?;
/// let offset = dol.offset_of(0x8040_0002).expect("a section has the address") as usize;
/// assert_eq!(&file[offset..][..5], b"table");
/// # Ok::<(), hexcavate_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dol {
    /// Those that are not empty, code first.
    pub sections: Vec<Section>,
    /// The address of the first instruction.
    pub entry_point: u32,
}

/// A stretch of a [`Dol`] that is loaded into memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Section {
    /// Whether it holds instructions rather than data.
    pub is_code: bool,
    /// Where its first byte is loaded.
    pub address: u32,
    /// Its bytes in the file.
    pub span: Span,
}

impl Dol {
    /// Reads the header alone, and checks that the sections lie inside the file.
    pub fn parse(source: &dyn Source) -> Result<Self> {
        let input = Input::untraced(source);
        let dol = Self::read_header(input, 0)?;
        dol.claim_sections(input, 0).map(|()| dol)
    }

    /// As [`parse`](Self::parse), for a file that may be cut.
    pub fn parse_header(source: &dyn Source) -> Result<Self> {
        Self::read_header(Input::untraced(source), 0)
    }

    /// The offset in the file of the byte that is loaded at `address`.
    pub fn offset_of(&self, address: u32) -> Option<u64> {
        self.sections.iter().find_map(|section| {
            let distance = u64::from(address.checked_sub(section.address)?);
            (distance < section.span.len).then_some(section.span.start + distance)
        })
    }

    /// No length is stored.
    pub(super) fn size(&self) -> u64 {
        self.sections.iter().map(|section| section.span.end()).fold(HEADER_SIZE, u64::max)
    }

    /// Of an executable that starts at `base`. Its spans still count from its own start.
    pub(super) fn read_header(input: Input<'_>, base: u64) -> Result<Self> {
        input.big_endian_shift_jis().header(Span::new(base, HEADER_SIZE), |r| {
            let offsets = r.array("offsets", SLOTS, 4, move |r| {
                Ok(r.pointer_from(base, "offset")?.target.saturating_sub(base))
            })?;
            let addresses = r.array("addresses", SLOTS, 4, |r| r.hex("address"))?;
            let sizes = r.array("sizes", SLOTS, 4, |r| r.u32("size"))?;
            r.hex("bss_address")?;
            r.u32("bss_size")?;
            let entry_point = r.hex("entry_point")?;
            r.unused(0x1c)?;
            let sections = (0..sizes.len()).filter(|&slot| sizes[slot] > 0).map(|slot| {
                let span = Span::new(offsets[slot], sizes[slot].into());
                Section { is_code: slot < CODE_SLOTS, address: addresses[slot], span }
            });
            Ok(Self { sections: sections.collect(), entry_point })
        })
    }

    pub(super) fn claim_sections(&self, input: Input<'_>, base: u64) -> Result<()> {
        self.sections.iter().try_for_each(|&Section { is_code, address, span }| {
            let name = if is_code { "code" } else { "data" };
            input.claim(name, Span::new(base + span.start, span.len))?;
            input.trace.amend(|field| field.meaning = Some(format!("loaded at {address:#010x}")));
            Ok(())
        })
    }
}

/// The first code follows the header, and both it and the entry point lie in the console's memory.
pub(crate) fn sniff(head: &[u8]) -> bool {
    let is_in_memory = |at| word_at(head, at).is_some_and(|address| address >> 25 == 0x40);
    word_at(head, 0) == Some(HEADER_SIZE as u32) && is_in_memory(0x48) && is_in_memory(0xe0)
}

pub(crate) fn read(input: Input<'_>) -> Result<()> {
    Dol::read_header(input, 0)?.claim_sections(input, 0)?;
    input.claim_padding()
}
