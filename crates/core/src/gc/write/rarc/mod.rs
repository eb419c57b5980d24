//! RARC archives, in Nintendo's layout. Games ask for members by index, by id, by the hash of a
//! name and by the type of a folder, so all four carry over from the original.

mod tables;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use tables::{Entry, Node, Tables};

use crate::gc::Compression;
use crate::write::{Patchwork, Plan, Written, encode_name, first_and_more, in_32_bits, too_large};
use crate::{Result, SortOnKey, Source, Span, TextEncoding};

const FILE: u8 = 0x01;
const FOLDER: u8 = 0x02;
const YAY0: u8 = 0x04;
const YAZ0: u8 = 0x84;
/// Main memory, audio memory and the disc, in the order of their data.
const MEMORIES: [u8; 3] = [0x10, 0x20, 0x40];
const NO_ID: u16 = 0xffff;
const ALIGNMENT: u64 = 32;

pub(crate) fn build(plan: &Plan<'_>) -> Result<Written> {
    if let Some(old) = plan.unchanged() {
        return Ok(Written::new(old.stored.clone()));
    }
    let old = plan.original().map(|old| Tables::read(&*old.stored)).transpose()?;
    let old = old.unwrap_or_default();
    let new = Tables { is_little_endian: old.is_little_endian, ..Tables::default() };
    let mut builder =
        Builder { plan, places: old.places_of_members(), old, new, files: vec![], lowered: vec![] };
    builder.add_folders()?;
    let shifted = builder.give_ids()?;
    let (data, sizes) = builder.add_data()?;

    let mut whole = Patchwork::default();
    whole.push_bytes(builder.new.to_bytes(sizes)?);
    whole.push(Rc::new(data));
    let lowered = first_and_more(&builder.lowered)
        .map(|names| format!("{names}: stored in lower case, which is how games look names up"));
    let shifted = first_and_more(&shifted).map(|names| {
        format!(
            "{names}: moved to another index in the archive. Ids and names still find them, but \
            code that asks by index will get another file"
        )
    });
    Ok(Written { bytes: Rc::new(whole), warnings: lowered.into_iter().chain(shifted).collect() })
}

fn hash(name: &[u8]) -> u16 {
    name.iter().fold(0, |hash, &byte| hash.wrapping_mul(3).wrapping_add(byte.into()))
}

/// The type that goes with a folder's name, by which the Zelda games choose a loader.
fn kind_of(name: &[u8]) -> u32 {
    u32::from_be_bytes([0, 1, 2, 3].map(|at| name.get(at).map_or(b' ', u8::to_ascii_uppercase)))
}

fn memory_of(flags: u8) -> usize {
    MEMORIES.iter().position(|bit| flags & bit != 0).unwrap_or(0)
}

/// The flags that tell a game to expand these bytes.
fn compression_of(contents: &dyn Source) -> Result<u8> {
    let head = contents.read(Span::new(0, 16))?;
    let kinds = [(Compression::Yaz0, YAZ0), (Compression::Yay0, YAY0)];
    Ok(kinds.into_iter().find(|(kind, _)| kind.sniff(&head)).map_or(0, |(_, flags)| flags))
}

/// One place in a folder's run of entries.
enum Slot {
    Item(usize),
    /// `.` or `..`.
    Dots(Entry),
}

struct Builder<'a> {
    plan: &'a Plan<'a>,
    old: Tables,
    /// The index of each old member's entry.
    places: Vec<usize>,
    new: Tables,
    /// Each file's item and entry, in the entries' order.
    files: Vec<(usize, usize)>,
    lowered: Vec<String>,
}

impl Builder<'_> {
    fn old_place(&self, item: usize) -> Option<usize> {
        self.places.get(self.plan.member(item)?.0).copied()
    }

    fn old_entry(&self, item: usize) -> Option<&Entry> {
        self.old_place(item).map(|place| &self.old.entries[place])
    }

    /// Of a folder, or of the root.
    fn old_node(&self, folder: Option<usize>) -> Option<(usize, &Node)> {
        let index = folder.map_or(Some(0), |item| Some(self.old_entry(item)?.target as usize))?;
        Some((index, self.old.nodes.get(index)?))
    }

    fn new_name(&mut self, name: &str, path: String) -> Result<Vec<u8>> {
        let lower = name.to_ascii_lowercase();
        let bytes = encode_name(&lower, TextEncoding::SHIFT_JIS, &path)?;
        self.lowered.extend((lower != name).then_some(path));
        Ok(bytes)
    }

    /// An item's entry, as far as it can be known before the layout is.
    fn entry(&mut self, item: usize, memory: u8) -> Result<Entry> {
        let mut entry = match self.old_entry(item) {
            Some(old) => old.clone(),
            None if self.plan.is_folder(item) => Entry::folder(b""),
            None => Entry { flags: FILE | memory, ..Entry::folder(b"") },
        };
        if !self.plan.keeps_name(item) {
            entry.name = self.new_name(&self.plan.items[item].name, self.plan.path(item))?;
            entry.hash = hash(&entry.name);
        }
        Ok(entry)
    }

    /// What stayed in a folder keeps its order. New files and then new folders follow, before
    /// the closing dots.
    fn slots(&self, folder: Option<usize>) -> Result<Vec<Slot>> {
        let (mut stayed, mut added) = (BTreeMap::new(), Vec::new());
        for &item in self.plan.children(folder)? {
            match self.old_place(item).filter(|_| self.plan.keeps_folder(item)) {
                Some(place) => _ = stayed.insert(place, item),
                None => added.push(item),
            }
        }
        added.sort_on_key(|&item| self.plan.is_folder(item));
        let slot = |place: usize| match &self.old.entries[place] {
            dots if dots.is_dots() => Some(Slot::Dots(dots.clone())),
            _ => stayed.get(&place).copied().map(Slot::Item),
        };
        let mut slots: Vec<_> = match self.old_node(folder) {
            Some((_, node)) => node.entries.clone().filter_map(slot).collect(),
            None => [&b"."[..], b".."].map(|name| Slot::Dots(Entry::folder(name))).into(),
        };
        let end =
            slots.iter().rposition(|slot| matches!(slot, Slot::Item(_))).map_or(0, |at| at + 1);
        slots.splice(end..end, added.into_iter().map(Slot::Item));
        Ok(slots)
    }

    fn add_folders(&mut self) -> Result<()> {
        let plan = self.plan;
        let (mut folders, mut ahead) = (Vec::new(), vec![None]);
        while let Some(folder) = ahead.pop() {
            let inside = plan.children(folder)?.iter().rev().filter(|&&it| plan.is_folder(it));
            ahead.extend(inside.copied().map(Some));
            folders.push(folder);
        }
        // New folders go last, where they move no other's index.
        folders.sort_on_key(|&folder| self.old_node(folder).map_or(usize::MAX, |it| it.0));
        let mut node_of = vec![0; plan.items.len()];
        for (node, &folder) in (0..).zip(&folders) {
            folder.inspect(|&item| node_of[item] = node);
            let node = self.old_node(folder).map(|(_, node)| node.clone());
            self.new.nodes.push(node.unwrap_or_default());
        }
        if self.old.nodes.is_empty() {
            let name = if plan.root_name.is_empty() { "root" } else { plan.root_name };
            let name = encode_name(&name.to_ascii_lowercase(), TextEncoding::SHIFT_JIS, name)?;
            self.new.nodes[0] = Node { kind: kind_of(b"root"), ..Node::named(name) };
        }

        let start = |it| self.old_node(it).map_or(usize::MAX, |(_, node)| node.entries.start);
        folders.sort_on_key(|&folder| start(folder));
        let node_of = |folder: Option<usize>| folder.map_or(0, |item| node_of[item]);
        for folder in folders {
            let (first, slots) = (self.new.entries.len(), self.slots(folder)?);
            // A new file is loaded where the others in its folder are.
            let others = plan.children(folder)?.iter().filter(|&&item| !plan.is_folder(item));
            let flags = others.filter_map(|&item| self.old_entry(item)).map(|it| it.flags).next();
            let memory = MEMORIES[memory_of(flags.unwrap_or(0))];
            for slot in slots {
                let entry = match slot {
                    Slot::Dots(dots) if dots.name == b"." => {
                        Entry { target: node_of(folder), ..dots }
                    }
                    Slot::Dots(dots) => {
                        let above = folder.map(|item| node_of(plan.items[item].parent));
                        Entry { target: above.unwrap_or(u32::MAX), ..dots }
                    }
                    Slot::Item(item) if plan.is_folder(item) => {
                        let entry = Entry { target: node_of(Some(item)), ..self.entry(item, 0)? };
                        if !plan.keeps_name(item) {
                            self.new.nodes[entry.target as usize].rename(&entry.name);
                        }
                        entry
                    }
                    Slot::Item(item) => {
                        self.files.push((item, self.new.entries.len()));
                        self.entry(item, memory)?
                    }
                };
                self.new.entries.push(entry);
            }
            self.new.nodes[node_of(folder) as usize].entries = first..self.new.entries.len();
        }
        let (count, most) = (self.new.entries.len(), usize::from(NO_ID));
        if count > most {
            return Err(too_large(format!("a RARC has room for {most} entries, not {count}")));
        }
        Ok(())
    }

    /// Returns the paths of the old files whose index has changed.
    fn give_ids(&mut self) -> Result<Vec<String>> {
        // A removed file's id is not given out again, since the game may still ask for it.
        let mut used = BTreeSet::new();
        used.extend(self.old.entries.iter().filter(|it| !it.is_folder()).map(|it| it.id));
        let (mut added, mut shifted) = (Vec::new(), Vec::new());
        for &(item, place) in &self.files {
            match self.old_place(item) {
                None => added.push(place),
                Some(old) if old != place => shifted.push(self.plan.path(item)),
                Some(_) => {}
            }
        }
        let are_free = added.iter().all(|&place| !used.contains(&(place as u16)));
        let were_indices = self.old.ids_are_indices != 0 || self.old.nodes.is_empty();
        self.new.next_id = self.old.next_id;
        if were_indices && shifted.is_empty() && are_free {
            added.iter().for_each(|&place| self.new.entries[place].id = place as u16);
            self.new.ids_are_indices = self.old.ids_are_indices.max(1);
            if !added.is_empty() || self.new.entries.len() != self.old.entries.len() {
                self.new.next_id = self.old.next_id.max(self.new.entries.len() as u16);
            }
            return Ok(shifted);
        }
        let first = self.old.next_id;
        let mut unused = (first..NO_ID).chain(0..first).filter(|id| !used.contains(id));
        for place in added {
            let id = unused.next().ok_or_else(|| too_large("the RARC has no id left to give"))?;
            (self.new.entries[place].id, self.new.next_id) = (id, self.new.next_id.max(id + 1));
        }
        Ok(shifted)
    }

    /// Returns the files' bytes, and how many are for each of the [`MEMORIES`].
    fn add_data(&mut self) -> Result<(Patchwork, [u64; 3])> {
        let (plan, mut files) = (self.plan, std::mem::take(&mut self.files));
        files.sort_on_key(|&(_, place)| memory_of(self.new.entries[place].flags));
        let (mut data, mut sizes, mut shared) = (Patchwork::default(), [0; 3], BTreeMap::new());
        for (item, place) in files {
            let (entry, contents) = (&mut self.new.entries[place], plan.contents(item)?);
            if !plan.is_kept(item) {
                let wanted = compression_of(&*contents)?;
                // Some members are compressed without saying so, and the game expands them itself.
                let old = plan.member(item).zip(plan.original());
                let old = old.and_then(|((_, member), old)| old.archive.contents(member).ok());
                let flagged = if entry.flags & YAY0 == 0 { 0 } else { entry.flags & YAZ0 };
                if wanted != flagged && old.map(|old| compression_of(&*old)) != Some(Ok(wanted)) {
                    entry.flags = entry.flags & !YAZ0 | wanted;
                }
            }
            let (memory, end) = (memory_of(entry.flags), data.size());
            let earlier = |span| *shared.entry((span, memory)).or_insert(end);
            let offset = plan.kept_span(item).map_or(end, earlier);
            (entry.target, entry.size) = (in_32_bits(offset)?, in_32_bits(contents.size())?);
            if offset == end {
                data.push(contents);
                data.align(ALIGNMENT);
                sizes[memory] += data.size() - end;
            }
        }
        Ok((data, sizes))
    }
}
