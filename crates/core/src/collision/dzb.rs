//! DZB: indexed triangles in named groups, with their properties.

use super::{Layout, Property, property};
use crate::error::warn;
use crate::limits::Budget;
use crate::read::{Input, Reader, Table};
use crate::{Result, Span, Warning};

/// A DZB file. It does not say which [`Layout`] its properties are in.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Dzb {
    /// They are final: no group's transform applies to them.
    pub vertices: Vec<[f32; 3]>,
    /// In the file's order.
    pub triangles: Vec<Triangle>,
    /// In the file's order.
    pub groups: Vec<Group>,
    /// Each has four words, so the fifth is 0.
    pub properties: Vec<Property>,
    /// What is odd about the file.
    pub warnings: Vec<Warning>,
}

/// One triangle. None of its indices is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Triangle {
    /// Indices into [`Dzb::vertices`].
    pub vertices: [u16; 3],
    /// An index into [`Dzb::properties`].
    pub property: u16,
    /// An index into [`Dzb::groups`].
    pub group: u16,
    /// Its record.
    pub span: Span,
}

/// A named set of triangles.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Group {
    /// Empty if it cannot be read, which gives a warning.
    pub name: String,
    /// They say whether it is a liquid: see [`Property::surface`].
    pub flags: u32,
    /// Its record.
    pub span: Span,
}

impl Dzb {
    /// Reads a whole file, except its octree.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        read(&mut Reader::new(bytes), Layout::WindWaker)
    }
}

pub(crate) fn dissect(input: Input<'_>) -> Result<()> {
    input.whole(|r| read(r, Layout::of_game(input.game))).map(drop)
}

fn read(r: &mut Reader<'_>, layout: Layout) -> Result<Dzb> {
    let r = &mut r.big_endian_shift_jis();
    let [vertices, triangles, blocks, nodes, groups, properties] = r.record("header", |r| {
        let tables = [
            Table::count_then_offset(r, ["vertex_count", "vertices"], 0xc)?,
            Table::count_then_offset(r, ["triangle_count", "triangles"], 0xa)?,
            Table::count_then_offset(r, ["block_count", "blocks"], 2)?,
            Table::count_then_offset(r, ["node_count", "octree"], 0x14)?,
            Table::count_then_offset(r, ["group_count", "groups"], 0x34)?,
            Table::count_then_offset(r, ["property_count", "properties"], 0x10)?,
        ];
        r.unused(4)?;
        Ok(tables)
    })?;
    let mut dzb =
        Dzb { vertices: vertices.records(r, |r| r.floats("vertices"))?, ..Dzb::default() };
    dzb.triangles = triangles.records(r, move |r| {
        let start = r.offset();
        let mut corner = |name| vertices.index(r, name);
        let vertices = [corner("vertex_1")?, corner("vertex_2")?, corner("vertex_3")?];
        let (property, group) = (properties.index(r, "property")?, groups.index(r, "group")?);
        Ok(Triangle { vertices, property, group, span: r.since(start) })
    })?;
    blocks.step_over(r, move |r| triangles.index(r, "first_triangle").map(drop))?;
    nodes.step_over(r, move |r| {
        let is_leaf = r.u16("flags")? & 1 != 0;
        r.means(|| if is_leaf { "leaf" } else { "branch" });
        nodes.index(r, "parent")?;
        if is_leaf {
            blocks.index(r, "block")?;
            return r.unused(14);
        }
        r.list("children", 8, 2, move |r| nodes.index(r, "child").map(drop))
    })?;
    let unnamed = groups.records(r, move |r| {
        let (start, name) = (r.offset(), r.pointer("name")?);
        r.floats::<3>("scale")?;
        r.rotation()?;
        r.unused(2)?;
        r.floats::<3>("translation")?;
        for name in ["parent", "next_sibling", "first_child"] {
            groups.index(r, name)?;
        }
        r.u16("room")?;
        vertices.index(r, "first_vertex")?;
        nodes.index(r, "octree_node")?;
        let flags = r.u32("flags")?;
        r.flags(&["", "", "", "", "", "", "", "", "water", "lava", "poison"]);
        r.means(|| property::describe_group(flags, layout));
        Ok((name, Group { name: String::new(), flags, span: r.since(start) }))
    })?;
    dzb.properties = properties.records(r, move |r| Property::read(r, "properties", 4, layout))?;

    let mut budget = Budget::for_input(r.extent().len);
    r.record("names", |r| {
        for (index, (name, mut group)) in unnamed.into_iter().enumerate() {
            let found = r.follow(name).and_then(|mut r| r.cstr("names"));
            // A name with no end has been searched to the file's.
            let searched = r.extent().end().saturating_sub(name.target);
            budget.spend(found.as_ref().map_or(searched, |it| it.len() as u64), name.at)?;
            match found {
                Ok(name) => {
                    r.trace.amend(|field| field.index = Some(index as u64));
                    group.name = name;
                }
                Err(error) => warn(&mut dzb.warnings, name.at, || {
                    format!("group {index} is left without a name: {}", error.cause())
                }),
            }
            dzb.groups.push(group);
        }
        Ok(())
    })?;
    r.claim_padding(r.extent());
    Ok(dzb)
}
