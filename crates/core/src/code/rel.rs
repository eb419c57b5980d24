//! REL: a module that the game loads anywhere, and links as it does so.

use crate::read::{Pointer, Reader};
use crate::{Error, Result, Span, limits};

const SKIP: u8 = 201;
const CHANGE_SECTION: u8 = 202;
const END: u8 = 203;

/// A REL file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Rel {
    /// What other modules call it.
    pub id: u32,
    /// Every slot, though many are empty.
    pub sections: Vec<Section>,
    /// What the loader fills in.
    pub relocations: Vec<Relocation>,
    /// The offsets in the file of the prolog, the epilog and the handler of unresolved calls.
    pub entry_points: [Option<u64>; 3],
    /// What stopped the reading.
    pub fault: Option<Error>,
}

/// One slot of a [`Rel`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Section {
    /// Whether it holds instructions.
    pub is_code: bool,
    /// Its bytes. If they start at 0, it is only room that the loader clears.
    pub span: Span,
}

/// A place that is to be given an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Relocation {
    /// The place, from the start of the file.
    pub offset: u64,
    /// How the address is put there, by ELF's numbers for the PowerPC.
    pub kind: u8,
    /// The id of the module that the address is in. The main program's is 0.
    pub module: u32,
    /// That module's section.
    pub section: u8,
    /// The offset in that section or, in the main program, the address.
    pub addend: u32,
}

impl Rel {
    /// Reads as far as it can.
    pub fn parse(bytes: &[u8]) -> Self {
        let mut own = Self::default();
        own.fault = own.fill(&mut Reader::new(bytes)).err();
        own
    }

    pub(crate) fn dissect(r: &mut Reader<'_>) -> Result<()> {
        Self::default().fill(r)
    }

    fn fill(&mut self, r: &mut Reader<'_>) -> Result<()> {
        let r = &mut r.big_endian_shift_jis();
        let (count, table, imports, header) = r.record("header", |r| {
            self.id = r.fields("u32 id next previous")?.whole("id");
            let (count, table) = (r.count("section_count", Reader::u32)?, r.pointer("sections")?);
            let version = r.fields("u32 name_offset name_size version bss_size")?.whole("version");
            let imports = r.pointer("relocations").and_then(|_| r.pointer("imports"))?;
            let rest = r.fields(
                "u32 imports_size, u8 prolog_section epilog_section unresolved_section bss_section, \
                 u32 prolog epilog unresolved",
            )?;
            r.fields(["", "", "u32 alignment bss_alignment", "u32 alignment bss_alignment fix_size"][version.min(3) as usize])?;
            Ok((count, table, imports, rest))
        })?;
        self.sections = r.follow(table)?.array_of("sections", count, 8, |r| {
            let stored = r.u32("offset")?;
            r.leads_to(Some(u64::from(stored & !1)).filter(|&it| it != 0));
            Ok(Section {
                is_code: stored & 1 == 1,
                span: Span::new((stored & !1).into(), r.u32("size")?.into()),
            })
        })?;
        let sections = self.sections.clone();
        let start_of =
            |index: u32| sections.get(index as usize).map(|it| it.span.start).filter(|&it| it != 0);
        self.entry_points = [
            ("prolog_section", "prolog"),
            ("epilog_section", "epilog"),
            ("unresolved_section", "unresolved"),
        ]
        .map(|(section, offset)| {
            Some(start_of(header.whole(section))? + u64::from(header.whole(offset)))
        });
        for (index, &Section { is_code, span }) in
            (0..).zip(&sections).filter(|it| it.1.span.start != 0 && it.1.span.len > 0)
        {
            let start =
                Pointer { name: "offset", at: table.target + 8 * index, target: span.start };
            r.follow(start)?.bytes(if is_code { "code" } else { "data" }, span.len as usize)?;
            r.means(|| format!("section {index}"));
        }
        let count = u64::from(header.whole("imports_size") / 8);
        let import = |r: &mut Reader<'_>| Ok((r.u32("module")?, r.pointer("relocations")?));
        let imports = if count == 0 {
            Vec::new()
        } else {
            r.follow(imports)?.array("imports", count, 8, import)?
        };
        let mut budget = r.extent().len / 8;
        for (module, start) in imports {
            let (mut offset, mut steps) = (0, Vec::new());
            let has_ended = std::cell::Cell::new(false);
            let outcome = r.follow(start)?.run_while(
                "relocations",
                |_, _| !has_ended.get(),
                read_step,
                |step| {
                    has_ended.set(step.1 == END);
                    steps.push(step);
                },
            );
            let cause = "its imports lead to the same relocations again and again";
            budget = budget
                .checked_sub(steps.len() as u64)
                .ok_or_else(|| Error::limit(start.at, cause))?;
            for (distance, kind, section, addend) in steps {
                offset += u64::from(distance);
                match kind {
                    CHANGE_SECTION => {
                        offset = start_of(section.into()).unwrap_or(limits::FILE_BYTES)
                    }
                    0 | SKIP | END => {}
                    _ => {
                        self.relocations.push(Relocation { offset, kind, module, section, addend })
                    }
                }
            }
            outcome?;
        }
        r.claim_padding(r.extent());
        Ok(())
    }
}

fn read_step(r: &mut Reader<'_>) -> Result<(u16, u8, u8, u32)> {
    const KINDS: [&str; 14] = [
        "none",
        "ADDR32",
        "ADDR24",
        "ADDR16",
        "ADDR16_LO",
        "ADDR16_HI",
        "ADDR16_HA",
        "ADDR14",
        "ADDR14_BRTAKEN",
        "ADDR14_BRNTAKEN",
        "REL24",
        "REL14",
        "REL14_BRTAKEN",
        "REL14_BRNTAKEN",
    ];
    let (distance, kind) = (r.u16("distance")?, r.choice("kind", &KINDS)?);
    if let SKIP..=END = kind {
        r.means(|| ["skip", "change section", "end"][usize::from(kind - SKIP)]);
    }
    Ok((distance, kind, r.u8("section")?, r.hex("addend")?))
}

/// Its two links are empty until it is loaded, and its version is one of three.
pub(crate) fn sniff(head: &[u8]) -> bool {
    head.get(4..12) == Some(&[0; 8]) && matches!(head.get(0x1c..0x20), Some([0, 0, 0, 1..=3]))
}
