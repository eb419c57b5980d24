//! Carries an edit over to MDL3. A list is nearly a function of MAT3 and TEX1, but not quite, so
//! the commands are made from the material before and after, and only those that differ are taken.

use std::ops::Range;

use super::blocks::{self, Block, word};
use super::commands::{Command, List, Part, matrix_numbers};
use super::stored::Stored;
use crate::gx::write::{ALIGNMENT, Room};
use crate::j3d::MaterialSet;
use crate::span::write::refusal;
use crate::{Error, Result, Rewrite};

/// Each list that changes length moves all the others.
const MOST_MATERIALS: usize = 4096;

/// The tables of MDL3 that have a record for each material: the offset's place, and the stride.
const LISTS: (usize, usize) = (0x0c, 8);
const POSITIONS: (usize, usize) = (0x10, 16);
const MATRIX_NUMBERS: (usize, usize) = (0x14, 8);
const MODES: (usize, usize) = (0x18, 1);

/// A file's materials and textures.
struct Version<'a> {
    file: &'a [u8],
    mat3: Block,
    set: MaterialSet,
}

impl<'a> Version<'a> {
    fn of(file: &'a [u8]) -> Result<Self> {
        let mat3 = blocks::find(file, b"MAT3").ok_or_else(|| refusal("there is no MAT3 block"))?;
        Ok(Self { file, mat3, set: MaterialSet::parse(file)? })
    }

    fn material(&self, index: usize) -> Option<Stored<'_>> {
        let material = self.set.materials.get(index)?;
        Some(Stored { file: self.file, mat3: &self.mat3, set: &self.set, material })
    }
}

/// Whether the two lists have the same commands, whatever their values.
fn has_shape(stored: &[Command], made: &List) -> bool {
    let shape = |command: &Command| match command {
        // The register of a scale that is not used is junk.
        Command::Bp { register: 0x2e..=0x3f, .. } => (0x30, 0),
        Command::Bp { register, .. } => (u16::from(*register), 0),
        Command::Xf { address, words } => (*address, words.len()),
    };
    stored.iter().map(shape).eq(made.0.iter().map(|it| shape(&it.1)))
}

/// `after`, with the stored command wherever it agrees with `before`.
fn merged(stored: &[Command], before: &List, mut after: List) -> List {
    for (key, command) in &mut after.0 {
        let Some(place) = before.0.iter().position(|it| it.0 == *key) else { continue };
        match (command, &before.0[place].1, &stored[place]) {
            (command, was, kept) if command == was => *command = kept.clone(),
            // A matrix is one value, but each colour, channel and texgen has a word of its own.
            (
                Command::Xf { words, .. },
                Command::Xf { words: was, .. },
                Command::Xf { words: kept, .. },
            ) if !matches!(key.0, Part::TexMatrix(_)) => {
                for ((word, was), kept) in words.iter_mut().zip(was).zip(kept) {
                    if word == was {
                        *word = *kept;
                    }
                }
            }
            _ => {}
        }
    }
    after
}

/// Its bytes, and the six places in them at which a game patches it.
fn laid_out(list: &List) -> (Vec<u8>, Vec<u8>) {
    let (mut bytes, mut positions) = (Vec::new(), [None; 6]);
    for ((part, _), command) in &list.0 {
        let marks = [
            *part == Part::MaterialColours,
            *part == Part::Channels,
            matches!(command, Command::Xf { .. }),
            true,
            *part == Part::Registers,
            *part == Part::Fog,
        ];
        for (position, _) in positions.iter_mut().zip(marks).filter(|it| it.1) {
            position.get_or_insert(bytes.len() as u16);
        }
        command.write(&mut bytes);
    }
    bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), 0);
    (bytes, positions.iter().flat_map(|it| it.unwrap_or(0).to_be_bytes()).collect())
}

struct Mdl3 {
    block: Block,
    room: Room,
    count: usize,
}

impl Mdl3 {
    fn damaged(&self) -> Error {
        Error::malformed(self.block.extent.start as u64, "its tables are damaged")
    }

    fn record(&self, (field, stride): (usize, usize), index: usize) -> Result<usize> {
        let start = self.block.table(&self.room.file.bytes, field).map(|it| it + stride * index);
        let is_inside = |&at: &usize| {
            self.room.extent.start + 0x24 <= at && at + stride <= self.room.extent.end
        };
        start.filter(is_inside).ok_or_else(|| self.damaged())
    }

    fn set(&mut self, table: (usize, usize), index: usize, new: &[u8]) -> Result<()> {
        self.record(table, index).map(|at| self.room.file.set(at, new))
    }

    fn list(&self, index: usize) -> Option<Range<usize>> {
        let (record, file) = (self.record(LISTS, index).ok()?, &self.room.file.bytes);
        let start = record.checked_add(word(file, record)? as usize)?;
        let end = start.checked_add(word(file, record + 4)? as usize)?;
        (end <= self.room.extent.end).then_some(start..end)
    }

    fn store(&mut self, index: usize, list: &List) -> Result<()> {
        let (bytes, positions) = laid_out(list);
        let after_records = self.record(LISTS, self.count - 1)? + LISTS.1;
        let is_own = |old: &Range<usize>| {
            let others = (0..self.count).filter(|&it| it != index).filter_map(|it| self.list(it));
            let end = old.end.next_multiple_of(ALIGNMENT);
            old.start >= after_records && { others }
                .all(|it| it.end <= old.start || end <= it.start)
        };
        let start = self.room.store(self.list(index).filter(is_own), &bytes)?;
        let record = self.record(LISTS, index)?;
        self.room.file.point(record, record, start);
        self.room.file.set_word(record + 4, bytes.len() as u32);
        self.set(POSITIONS, index, &positions)
    }
}

/// What a game cannot load from MDL3, however it is written.
fn fault(material: &Stored<'_>) -> Option<&'static str> {
    let maps = material.state().maps;
    if (0..).zip(maps).any(|(map, index)| index.is_some() && material.texture(map).is_none()) {
        Some("it uses a texture that TEX1 lacks")
    } else if maps.windows(2).any(|pair| pair[0].is_none() && pair[1].is_some()) {
        Some("a BDL must use its texture maps from 0, with no gap")
    } else {
        None
    }
}

/// With nothing `before`, every list is made afresh.
pub(super) fn update(before: Option<&[u8]>, file: &[u8]) -> Result<Rewrite> {
    let block = blocks::find(file, b"MDL3").ok_or_else(|| refusal("there is no MDL3 block"))?;
    // An edit may be what mends a file that could not be read.
    let (before, after) = (before.and_then(|it| Version::of(it).ok()), Version::of(file)?);
    let (count, wanted) = (block.count(file), after.set.materials.len());
    if count > MOST_MATERIALS {
        return Err(refusal(format!("it is over the limit of {MOST_MATERIALS} materials")));
    }
    let mut mdl3 = Mdl3 { room: block.whole_room(file.to_vec()), block, count };
    let (mut warnings, mut afresh) = (Vec::new(), Vec::new());
    if count != wanted {
        warnings.push(format!("MAT3 has {wanted} materials and MDL3 has {count}"));
    }
    for index in 0..count {
        let Some(new) = after.material(index) else { break };
        let old = before.as_ref().and_then(|it| it.material(index));
        let (was, list) = (old.as_ref().map(List::of), List::of(&new));
        if old.as_ref().is_none_or(|old| old.byte(0) != new.byte(0)) {
            mdl3.set(MODES, index, &[new.byte(0)])?;
        }
        let numbers = matrix_numbers(new.state());
        if old.as_ref().is_none_or(|old| matrix_numbers(old.state()) != numbers) {
            mdl3.set(MATRIX_NUMBERS, index, &numbers)?;
        }
        if was.as_ref() == Some(&list) {
            continue;
        } else if let Some(fault) = fault(&new) {
            let name = &new.material.name;
            warnings.push(format!("MDL3 keeps the old commands of {name}: {fault}"));
            continue;
        }
        let stored = mdl3.list(index).and_then(|it| Command::read_all(&mdl3.room.file.bytes[it]));
        let list = match (was, stored) {
            (Some(was), Some(stored)) if has_shape(&stored, &was) => merged(&stored, &was, list),
            (was, _) => {
                afresh.extend(was.map(|_| &new.material.name));
                list
            }
        };
        mdl3.store(index, &list)?;
    }
    if let [name, others @ ..] = &afresh[..] {
        let more =
            if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
        warnings.push(format!(
            "MDL3's commands for {name}{more} did not match MAT3, so they were made afresh"
        ));
    }
    Ok(Rewrite { bytes: mdl3.room.file.bytes, warnings })
}

pub(super) fn mend(before: &[u8], file: &mut Rewrite) {
    if blocks::find(&file.bytes, b"MDL3").is_none() {
        return;
    }
    match update(Some(before), &file.bytes) {
        Ok(Rewrite { bytes, warnings }) => {
            file.bytes = bytes;
            file.warnings.extend(warnings);
        }
        Err(error) => file.warnings.push(format!(
            "MDL3, from which a game draws, could not be brought up to date: {}",
            error.cause()
        )),
    }
}
