//! The file table of a disc or a U8 archive: entries in depth-first order, then their names.

use super::names::{Names, read_names};
use super::word_at;
use crate::read::{Count, Input, Reader};
use crate::{Error, Member, Result, Span, limits};

const ENTRY_SIZE: u64 = 12;
/// Name offsets have 24 bits.
const MOST_NAME_BYTES: u64 = (1 << 24) + 256;

struct Entry {
    is_folder: bool,
    name: u32,
    offset: u64,
    /// For a folder, the index of the first entry that is not below it.
    size: u32,
}

/// `unit` is what files' offsets are multiplied by, if the files are at hand.
fn read_entry(r: &mut Reader<'_>, names: u64, unit: Option<u64>) -> Result<Entry> {
    let word = r.u32("kind_and_name_offset")?;
    let (is_folder, name) = (word >> 24 != 0, word & 0xff_ffff);
    r.means(|| format!("{}, name at {name:#x}", if is_folder { "folder" } else { "file" }));
    r.leads_to(Some(names + u64::from(name)));
    if is_folder {
        r.u32("parent")?;
        return Ok(Entry { is_folder, name, offset: 0, size: r.u32("end")? });
    }
    let offset = u64::from(r.u32("offset")?) * unit.unwrap_or(1);
    r.leads_to(unit.map(|_| offset));
    Ok(Entry { is_folder, name, offset, size: r.u32("size")? })
}

/// Adds the entries of the table in `span` to `members`, beneath `top`.
pub(super) fn read(
    input: Input<'_>,
    span: Span,
    unit: Option<u64>,
    members: &mut Vec<Member>,
    top: Option<usize>,
) -> Result<()> {
    let input = input.big_endian_shift_jis();
    let quiet = Input::untraced(input.source).big_endian_shift_jis();
    let root = quiet.window(Span::new(span.start, ENTRY_SIZE), |r| read_entry(r, 0, None))?;
    if !root.is_folder || root.size == 0 {
        bail!(malformed, span.start, "the file table does not begin with a folder");
    }
    let count = u64::from(root.size);
    limits::check_entries(members.len() as u64 + count, span.start + 8)?;
    let names_at = span.start + count * ENTRY_SIZE;
    let span = Span::new(span.start, span.len.min(count * ENTRY_SIZE + MOST_NAME_BYTES));
    input.window(span, |r| {
        let field = Count { name: "the root's end", at: span.start + 8, value: count };
        let entries = r.array("entries", count, 12, move |r| read_entry(r, names_at, unit));
        let is_cut = r.extent().len < span.len;
        let entries = entries.map_err(|error| if is_cut { error } else { field.blame(&error) })?;
        read_names(r)?;
        if is_cut {
            bail!(malformed, r.extent().end(), "the file table is cut short");
        }
        let mut names = Names::new(r.rest(), span.len);
        // The folders that are open: where each ends, and which member it is.
        let mut open = vec![(root.size, top)];
        for (index, entry) in (0..).zip(entries).skip(1) {
            let at = span.start + u64::from(index) * ENTRY_SIZE;
            while open.pop_if(|(end, _)| *end <= index).is_some() {}
            let (parent_end, parent) = open[open.len() - 1];
            let name = names.get(entry.name, at)?;
            if !entry.is_folder {
                members.push(Member::plain(
                    name,
                    parent,
                    Span::new(entry.offset, entry.size.into()),
                ));
                continue;
            }
            let end = entry.size;
            if end <= index || end > parent_end {
                let cause = format!(
                    "folder \"{name}\" ends at entry {end}, not between {} and {parent_end}",
                    index + 1
                );
                return Err(Error::malformed(at + 8, cause));
            }
            limits::check_depth(open.len(), at, "folders")?;
            // Many U8 archives wrap everything in a folder of this name.
            if name == "." {
                open.push((end, parent));
            } else {
                open.push((end, Some(members.len())));
                members.push(Member::folder(name, parent));
            }
        }
        Ok(())
    })
}

pub(crate) fn sniff(name: &str, head: &[u8]) -> bool {
    // The second is GameCube Rebuilder's name for it.
    ["fst.bin", "game.toc"].iter().any(|known| name.eq_ignore_ascii_case(known))
        && head.first() == Some(&1)
        && word_at(head, 4) == Some(0)
}

/// `sys/fst.bin`, apart from its disc.
pub(crate) fn read_alone(input: Input<'_>) -> Result<()> {
    read(input, Span::new(0, input.source.size()), None, &mut Vec::new(), None)?;
    input.claim_padding()
}
