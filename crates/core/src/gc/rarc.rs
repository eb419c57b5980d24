//! RARC archives, and their little-endian form in re-releases, CRAR.

use super::names::{Names, read_names};
use crate::read::{Count, Input, Pointer, Reader};
use crate::{Error, Member, Result, Span, limits};

const NODE_SIZE: u64 = 16;
const ENTRY_SIZE: u64 = 20;
const FOLDER: u32 = 0x02;

pub(crate) fn sniff(head: &[u8]) -> bool {
    (head.starts_with(b"RARC") || head.starts_with(b"CRAR")) && !crate::text::looks_like_text(head)
}

/// Where a table is, and how many items or bytes it has.
#[derive(Clone, Copy)]
struct Table {
    start: Pointer,
    count: Count,
}

#[derive(Clone, Copy)]
struct Layout {
    nodes: Table,
    entries: Table,
    names: Table,
    data: u64,
    is_cut: bool,
}

/// A folder, as a range of entries.
struct Node {
    first: u64,
    count: u64,
}

struct Entry {
    id: u16,
    flags: u8,
    name: u32,
    /// A folder's node, or a file's offset in the data.
    target: u32,
    size: u32,
}

fn read_layout(input: Input<'_>, magic: &[u8]) -> Result<Layout> {
    let (info, data, size) = input.header(Span::new(0, 32), |r| {
        r.magic(magic)?;
        let size = r.u32("size")?;
        let info = r.pointer("info_offset")?;
        let data = r.pointer_from(info.target, "data_offset")?;
        r.u32("data_size")?;
        r.u32("main_memory_size")?;
        r.u32("audio_memory_size")?;
        r.u32("disc_size")?;
        Ok((info, data.target, size))
    })?;
    input.follow(info, 32, |r| {
        r.record("info", |r| {
            let mut table = |count, offset| -> Result<Table> {
                let count = r.count(count, Reader::u32)?;
                Ok(Table { count, start: r.pointer_from(info.target, offset)? })
            };
            let nodes = table("node_count", "nodes_offset")?;
            let entries = table("entry_count", "entries_offset")?;
            let names = table("names_size", "names_offset")?;
            r.u16("next_id")?;
            r.u8("ids_are_indices")?;
            r.unused(5)?;
            limits::check_entries(nodes.count.value, info.target)?;
            limits::check_entries(entries.count.value, info.target + 8)?;
            Ok(Layout { nodes, entries, names, data, is_cut: input.source.size() < size.into() })
        })
    })
}

fn read_node(r: &mut Reader<'_>, layout: Layout) -> Result<Node> {
    r.padded_str("kind", 4)?;
    let name = r.u32("name_offset")?;
    r.leads_to(Some(layout.names.start.target + u64::from(name)));
    r.u16("name_hash")?;
    let count = r.u16("entry_count")?.into();
    let first = r.u32("first_entry")?.into();
    r.leads_to(Some(layout.entries.start.target + first * ENTRY_SIZE));
    Ok(Node { first, count })
}

fn describe(flags: u32) -> String {
    let compression = if flags & 0x80 == 0 { "Yay0" } else { "Yaz0" };
    let words = [
        (0x01, "file"),
        (FOLDER, "folder"),
        (0x04, compression),
        (0x10, "in main memory"),
        (0x20, "in audio memory"),
        (0x40, "read from the disc"),
    ];
    let set = words.into_iter().filter(|(bit, _)| flags & bit != 0);
    set.map(|(_, word)| word).collect::<Vec<_>>().join(", ")
}

fn read_entry(r: &mut Reader<'_>, layout: Layout) -> Result<Entry> {
    let id = r.u16("id")?;
    r.u16("name_hash")?;
    let word = r.u32("flags_and_name_offset")?;
    let (flags, name) = (word >> 24, word & 0xff_ffff);
    r.means(|| describe(flags));
    r.leads_to(Some(layout.names.start.target + u64::from(name)));
    let is_folder = flags & FOLDER != 0;
    let target = r.u32(if is_folder { "node" } else { "offset" })?;
    r.leads_to(match is_folder {
        true if target == u32::MAX => None,
        true => Some(layout.nodes.start.target + u64::from(target) * NODE_SIZE),
        false => Some(layout.data + u64::from(target)),
    });
    let size = r.u32("size")?;
    r.unused(4)?;
    Ok(Entry { id, flags: flags as u8, name, target, size })
}

fn read_table<T: 'static>(
    input: Input<'_>,
    layout: Layout,
    (name, Table { start, count }, stride): (&'static str, Table, u64),
    read: fn(&mut Reader<'_>, Layout) -> Result<T>,
) -> Result<Vec<T>> {
    input.follow(start, count.value * stride, |r| {
        let items = r.array(name, count.value, stride as usize, move |r| read(r, layout));
        items.map_err(|error| if layout.is_cut { error } else { count.blame(&error) })
    })
}

pub(crate) fn read_directory(input: Input<'_>) -> Result<Vec<Member>> {
    let (magic, input) = match *input.source.read(Span::new(0, 4))? == *b"CRAR" {
        true => (b"CRAR", input),
        false => (b"RARC", input.big_endian_shift_jis()),
    };
    let layout = read_layout(input, magic)?;
    let nodes = read_table(input, layout, ("nodes", layout.nodes, NODE_SIZE), read_node)?;
    let entries = read_table(input, layout, ("entries", layout.entries, ENTRY_SIZE), read_entry)?;
    let (Table { start, count: field }, count) = (layout.names, layout.entries.count.value);
    // Name offsets have 24 bits.
    let size = field.value.min(1 << 25);
    input.follow(start, size, |r| {
        read_names(r)?;
        if r.extent().len < size {
            let error = Error::malformed(r.extent().end(), "the names are cut short");
            return Err(if layout.is_cut { error } else { field.blame(&error) });
        }
        gather(layout, &nodes, &entries, Names::new(r.rest(), size + count * ENTRY_SIZE))
    })
}

/// Walks down from the root. Hashes and ids are not checked, because real archives get them wrong.
fn gather(
    layout: Layout,
    nodes: &[Node],
    entries: &[Entry],
    mut names: Names<'_>,
) -> Result<Vec<Member>> {
    let mut members = Vec::new();
    let mut is_seen = vec![false; nodes.len()];
    // Each node to enter, with the field that leads to it, its member and its depth.
    let mut ahead = vec![(0, layout.nodes.start.at, None, 0)];
    while let Some((index, from, parent, depth)) = ahead.pop() {
        let Some(&Node { first, count }) = nodes.get(index) else {
            bail!(malformed, from, "there is no node {index}, only {}", nodes.len());
        };
        if std::mem::replace(&mut is_seen[index], true) {
            bail!(malformed, from, "the folders form a loop: node {index} is reached twice");
        }
        limits::check_depth(depth, from, "folders")?;
        limits::check_entries(members.len() as u64 + count, from)?;
        if count > 0 && first + count > entries.len() as u64 {
            let all = entries.len();
            let cause = format!("node {index} has {count} entries from {first} on, of {all}");
            let at = layout.nodes.start.target + index as u64 * NODE_SIZE;
            return Err(Error::malformed(at + 10, cause));
        }
        for place in first..first + count {
            let entry = &entries[place as usize];
            let at = layout.entries.start.target + place * ENTRY_SIZE;
            let name = names.get(entry.name, at + 4)?;
            let (id, flags) = (Some(entry.id), Some(entry.flags));
            if u32::from(entry.flags) & FOLDER == 0 {
                let span = Span::new(layout.data + u64::from(entry.target), entry.size.into());
                members.push(Member { id, flags, ..Member::plain(name, parent, span) });
            } else if name != "." && name != ".." {
                ahead.push((entry.target as usize, at + 8, Some(members.len()), depth + 1));
                members.push(Member { id, flags, ..Member::folder(name, parent) });
            }
        }
    }
    Ok(members)
}
