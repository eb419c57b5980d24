//! DISCGRP: its clauses are read, and the group is not multiplied out.

use super::text::Text;
use super::{Context, tree};
use crate::Result;
use crate::oogl::{DiscGrp, Expected, Geometry, Link, Object};

pub(super) fn read(t: &mut Text<'_>, cx: &mut Context) -> Result<Geometry> {
    let mut group = Box::<DiscGrp>::default();
    while t.peek() == Some(b'(') {
        t.group("clause", |t| clause(t, cx, &mut group))?;
    }
    Ok(Geometry::DiscGrp(group))
}

fn clause(t: &mut Text<'_>, cx: &mut Context, group: &mut DiscGrp) -> Result<()> {
    t.mark(b'(');
    if let Some(slot) = heading(t, cx, group)? {
        tree::read_into(t, cx, Expected::Object, slot)?;
    }
    values(t)?;
    t.close(b')', "clause")
}

/// Reads the start of a clause, and gives the place for its object if one follows.
#[inline(never)]
fn heading<'a>(
    t: &mut Text<'_>,
    cx: &mut Context,
    group: &'a mut DiscGrp,
) -> Result<Option<&'a mut Option<Object>>> {
    let name = t.name("keyword")?.to_ascii_lowercase();
    let slot =
        if name.starts_with("cam") { &mut group.camera_geometry } else { &mut group.geometry };
    match name.as_str() {
        "geom" | "camgeom" => return Ok(Some(slot)),
        "geomfile" | "camgeomfile" => {
            let file = tree::reference(t, cx, Expected::Object)?;
            *slot = Some(Object::new(file.span, Geometry::Link(Link::File(file))));
        }
        "wafile" => drop(tree::reference(t, cx, Expected::Other)?),
        "group" => group.name = Some(t.name("name")?),
        "ngens" => group.generators = t.count("generator count")?,
        _ => {}
    }
    Ok(None)
}

/// Words, letters that name generators, and the numbers of their matrices.
#[inline(never)]
fn values(t: &mut Text<'_>) -> Result<()> {
    let more = |t: &Text<'_>, _| !matches!(t.peek(), None | Some(b'(' | b')'));
    t.run(
        "values",
        more,
        |_| None,
        &mut (),
        |t, ()| match super::number::float(t.rest()) {
            Some(_) => t.float("number").map(drop),
            None => t.name_until("word", b"()").map(drop),
        },
    )
}
