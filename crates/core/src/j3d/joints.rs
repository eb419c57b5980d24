//! JNT1: joints at rest.

use super::blocks::{File, read_bounds, read_count, remap};
use crate::read::Reader;
use crate::{Result, Span};

const ENTRY_SIZE: u64 = 0x40;

/// A joint's place relative to its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Transform {
    /// Along each axis.
    pub scale: [f32; 3],
    /// About X, which is applied first, then Y and Z.
    pub rotation: [i16; 3],
    /// Along each axis.
    pub translation: [f32; 3],
}

/// A bone of a [`Model`](super::Model).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// Its name, which need not be unique.
    pub name: String,
    /// The index of its parent, which may be the higher.
    pub parent: Option<u16>,
    /// Its place when no animation plays.
    pub rest: Transform,
    /// Whether Maya's rule undoes the parent's scale.
    pub compensates_scale: bool,
    /// Its entry.
    pub span: Span,
}

pub(super) fn read(file: &mut File<'_>, r: &mut Reader<'_>, block: Span) -> Result<Vec<Joint>> {
    let count = read_count(r)?;
    let entries = file.suspects.table(r, block, "entries")?;
    let numbers = file.suspects.table(r, block, "remap")?;
    let names = file.suspects.table(r, block, "names")?;
    file.suspects.counts(block, count, numbers, 2);
    // Read ahead, because the entries come first in the file and so outlive a cut.
    let (order, names) = (remap(r, numbers, count), file.names(names));
    let mut joints = Vec::new();
    for index in 0..count {
        let entry = order.as_ref().map_or(index, |order| order[usize::from(index)]);
        let name = names.as_ref().ok().and_then(|names| names.get(usize::from(index)));
        let name = name.cloned().unwrap_or_else(|| format!("joint {index}"));
        file.budget.spend(ENTRY_SIZE, entries.at)?;
        let r = &mut file.entry(r, [entries, numbers], [index, entry], ENTRY_SIZE)?;
        let joint = r.record("joints", |r| read_joint(r, name))?;
        r.trace.title(Some(index.into()), &joint.name);
        joints.push(joint);
    }
    order.and(names).and(Ok(joints))
}

fn read_joint(r: &mut Reader<'_>, name: String) -> Result<Joint> {
    let start = r.offset();
    r.u16("kind")?;
    let compensates_scale = r.u8("scale_compensate")? == 1;
    r.unused(1)?;
    let scale = r.floats("scale")?;
    let rotation = r.rotation()?;
    r.unused(2)?;
    let rest = Transform { scale, rotation, translation: r.floats("translation")? };
    read_bounds(r)?;
    Ok(Joint { name, parent: None, rest, compensates_scale, span: r.since(start) })
}
