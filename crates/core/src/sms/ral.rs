//! RAL: the rails that enemies and boats follow.

use crate::limits::Budget;
use crate::read::{Reader, Table};
use crate::{Result, Span};

/// A `scene.ral`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Rails {
    /// In the file's order.
    pub rails: Vec<Rail>,
}

/// A graph of places.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rail {
    /// What objects know it by.
    pub name: String,
    /// Their order is not the way to go: their links are.
    pub nodes: Vec<RailNode>,
    /// Its record.
    pub span: Span,
}

/// One place on a [`Rail`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RailNode {
    /// In world space.
    pub position: [i16; 3],
    /// Indices into its rail's nodes, which are not checked.
    pub links: Vec<u16>,
    /// Its record.
    pub span: Span,
}

impl Rails {
    /// Reads a whole file.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        read(&mut Reader::new(bytes))
    }
}

pub(crate) fn read(r: &mut Reader<'_>) -> Result<Rails> {
    const HEAD: usize = 12;
    let r = &mut r.big_endian_shift_jis();
    let count = r.rest().chunks(HEAD).take_while(|head| !head.starts_with(&[0; 4])).count();
    let heads = r.array("rails", count as u64, HEAD, |r| {
        let (count, name) = (r.count("node_count", Reader::u32)?, r.pointer("name")?);
        Ok((name, Table { count, start: r.pointer("nodes")?, stride: 0x44 }, r.extent()))
    })?;
    r.bytes("end", r.rest().len().clamp(4, HEAD))?;
    let (mut rails, mut budget) = (Vec::new(), Budget::for_input(r.extent().len));
    for (index, (name, nodes, span)) in heads.into_iter().enumerate() {
        let rail = r.record("rail", |r| {
            let name = r.follow(name)?.cstr("name")?;
            Ok(Rail { name, nodes: nodes.records(r, move |r| read_node(r, nodes))?, span })
        })?;
        r.trace.title(Some(index), &rail.name);
        budget.spend((rail.name.len() + 0x44 * rail.nodes.len()) as u64, span.start)?;
        rails.push(rail);
    }
    r.claim_padding(r.extent());
    Ok(Rails { rails })
}

fn read_node(r: &mut Reader<'_>, nodes: Table) -> Result<RailNode> {
    let position = r.record("position", |r| Ok([r.i16("x")?, r.i16("y")?, r.i16("z")?]))?;
    let count = r.i16("link_count")?;
    r.hex("flags")?;
    r.rotation()?;
    r.i16("speed")?;
    let mut links = r.array("links", 8, 2, move |r| nodes.index(r, "node"))?;
    r.list("distances", 8, 4, |r| r.f32("distance").map(drop))?;
    links.truncate(count.max(0) as usize);
    Ok(RailNode { position, links, span: r.extent() })
}
