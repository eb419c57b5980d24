//! MDL3: every material again, as ready-made commands. Community converters get these wrong, so
//! they are dissected but never drawn from, and a fault in them is no fault of the model's.

use super::blocks::{File, at, read_count, table};
use crate::gx::commands::read_command;
use crate::read::Reader;
use crate::text::listed;
use crate::{Error, Result, Span};

pub(super) fn explain(file: &mut File<'_>, r: &mut Reader<'_>, block: Span) -> Result<()> {
    if r.trace.is_on() {
        // Whatever a fault leaves unexplained shows as unclaimed.
        let (warnings, budget) = (file.warnings.len(), file.budget.clone());
        let _ = read(file, r, block);
        file.warnings.truncate(warnings);
        file.budget = budget;
    }
    Ok(())
}

#[inline(never)]
fn read(file: &mut File<'_>, r: &mut Reader<'_>, block: Span) -> Result<()> {
    let count = read_count(r)?.into();
    let mut pointer = |name| r.pointer_from(block.start, name);
    let (lists, patches) = (pointer("lists")?, pointer("patch_positions")?);
    let (matrices, modes) = (pointer("matrix_numbers")?, pointer("modes")?);
    let (order, names) = (pointer("remap")?, pointer("names")?);
    let names = file.names(names).unwrap_or_default();
    let lists = table(r, lists, count, 8, |r| {
        let start = r.pointer_from(r.offset(), "offset")?.target;
        Ok(Span::new(start, r.u32("size")?.into()))
    })?;
    for (index, list) in lists.into_iter().enumerate() {
        let commands = &mut at(r, list.start).within(list);
        file.budget.spend(commands.extent().len, block.start)?;
        let command = |r: &mut Reader<'_>| match read_command(r)? {
            true => Ok(()),
            false => Err(Error::malformed(r.offset(), "this is not a BP or XF command")),
        };
        let _ = commands.run("commands", command, drop);
        r.trace.title(Some(index), names.get(index).map_or("", String::as_str));
    }
    table(r, patches, count, 16, |r| {
        for name in ["material_colour", "channels", "tex_matrices", "textures", "registers", "fog"]
        {
            r.u16(name)?;
        }
        r.unused(4)
    })?;
    table(r, matrices, count, 8, |r| {
        for (name, fields) in [("position_and_texgens_0_to_3", 5), ("texgens_4_to_7", 4)] {
            let word = r.u32(name)?;
            r.means(|| listed((0..fields).map(|n| word >> (6 * n) & 63)));
        }
        Ok(())
    })?;
    table(r, modes, count, 1, |r| r.choice("mode", &["", "opaque", "cut-out", "", "translucent"]))?;
    table(r, order, count, 2, |r| r.u16("entry")).map(drop)
}
