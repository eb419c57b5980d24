//! Transforms, and the objects that are made of them: INST, GROUP and TLIST.

use super::block::{Block, wrapped};
use super::text::{Text, XYZW};
use super::{Context, tree};
use crate::Result;
use crate::oogl::{Expected, Geometry, Inst, Location, NTransform, Object, TList, Transform};

pub(super) const CLAUSES: [&str; 9] = [
    "geom",
    "unit",
    "transform",
    "transforms",
    "tlist",
    "txtransforms",
    "ntransform",
    "location",
    "origin",
];

pub(super) fn location(t: &mut Text<'_>) -> Result<Location> {
    let frames = [
        ("local", Location::Local),
        ("none", Location::Local),
        ("global", Location::Global),
        ("camera", Location::Camera),
        ("ndc", Location::Ndc),
        ("screen", Location::Screen),
    ];
    t.choice("frame", &frames).ok_or_else(|| t.expected("local, global, camera, ndc or screen"))
}

pub(super) fn inst(t: &mut Text<'_>, cx: &mut Context) -> Result<Geometry> {
    let mut inst = Box::<Inst>::default();
    while !t.is_at_end_of_object() && !matches!(t.word(), b"appearance" | b"define") {
        let (slot, expected, meaning) = match t.word() {
            b"geom" | b"unit" => (&mut inst.child, Expected::Object, "the object to place"),
            b"transforms" | b"tlist" => {
                (&mut inst.transforms, Expected::TList, "a matrix for each copy")
            }
            b"txtransforms" => {
                (&mut inst.texture_transforms, Expected::TList, "a texture matrix for each copy")
            }
            _ => {
                placement(t, cx, &mut inst)?;
                continue;
            }
        };
        t.keyword(meaning);
        tree::read_into(t, cx, expected, slot)?;
    }
    Ok(Geometry::Inst(inst))
}

#[inline(never)]
fn placement(t: &mut Text<'_>, cx: &mut Context, inst: &mut Inst) -> Result<()> {
    if t.word() == b"transform" {
        inst.transform = Some(transform(t, cx)?);
    } else if t.word() == b"ntransform" {
        inst.ntransform = Some(ntransform(t, cx)?);
    } else if t.accept("location", "the frame in which to place it") {
        inst.location = location(t)?;
    } else if t.accept("origin", "where its origin goes") {
        inst.origin = Some((location(t)?, t.floats("origin", &XYZW)?));
    } else {
        return Err(t.expected("a clause of the INST, such as geom or transform"));
    }
    Ok(())
}

/// The old spelling of an INST with a TLIST.
pub(super) fn group(t: &mut Text<'_>, cx: &mut Context) -> Result<Geometry> {
    let mut inst = Box::<Inst>::default();
    let (start, geometry) = (t.offset(), tlist(t, cx)?);
    inst.transforms = Some(Object::new(t.since(start), geometry));
    if t.accept("unit", "the object to place") || t.word() == b"geom" {
        tree::read_into(t, cx, Expected::Object, &mut inst.child)?;
    }
    Ok(Geometry::Inst(inst))
}

pub(super) fn tlist(t: &mut Text<'_>, cx: &mut Context) -> Result<Geometry> {
    let mut list = TList::default();
    loop {
        members(t, cx, &mut list.transforms)?;
        if !t.accept("tlist", "matrices to apply before each of these") {
            return Ok(Geometry::TList(list));
        }
        let mut nested = None;
        tree::read_into(t, cx, Expected::TList, &mut nested)?;
        list.nested = nested.map(Box::new);
    }
}

#[inline(never)]
fn members(t: &mut Text<'_>, cx: &mut Context, transforms: &mut Vec<Transform>) -> Result<()> {
    if t.binary_header()? {
        let count = t.count("matrix count")?;
        t.counted("transforms", count, transforms, |t, transforms| {
            t.group("transforms", matrix).map(|matrix| transforms.push(matrix))
        })?;
        t.resume_text();
    }
    let more = |t: &Text<'_>| {
        t.is_at_number()
            || matches!(t.peek(), Some(b'{' | b'<' | b':' | b'@'))
            || matches!(t.word(), b"transform" | b"define")
    };
    transforms.extend(t.sequence(cx, "transforms", more, several)?.into_iter().flatten());
    Ok(())
}

fn matrix(t: &mut Text<'_>) -> Result<Transform> {
    const ROWS: [&str; 4] = ["x axis", "y axis", "z axis", "translation"];
    let (start, mut matrix) = (t.offset(), [0.0; 16]);
    for (row, name) in matrix.chunks_exact_mut(4).zip(ROWS) {
        t.fill(name, &XYZW, row).map_err(|error| match t.has_run_out() && !t.is_binary() {
            true => t.fault("the numbers end in the middle of a matrix, which needs 16"),
            false => error,
        })?;
    }
    Ok(Transform { span: t.since(start), matrix, ..Transform::default() })
}

/// One transform, or in a TLIST several matrices in one pair of braces.
fn several(t: &mut Text<'_>, cx: &mut Context) -> Result<Vec<Transform>> {
    let mut transforms = Vec::with_capacity(1);
    cx.count_entry(t.offset())?;
    let Block { span, name, link } =
        wrapped(t, cx, ("transform", Expected::Transform), &mut |t, _| {
            matrix(t).map(|matrix| transforms.push(matrix))
        })?;
    if transforms.len() < 2 {
        let matrix = transforms.pop().filter(|_| link.is_none()).unwrap_or_default().matrix;
        transforms.push(Transform { span, name, link, matrix });
    }
    Ok(transforms)
}

pub(super) fn transform(t: &mut Text<'_>, cx: &mut Context) -> Result<Transform> {
    let mut transforms = several(t, cx)?;
    if let Some(second) = transforms.get(1) {
        let cause = "a transform has 16 numbers; for several, write transforms { TLIST … }";
        return Err(crate::Error::malformed(second.span.start, cause));
    }
    Ok(transforms.pop().unwrap_or_default())
}

pub(super) fn ntransform(t: &mut Text<'_>, cx: &mut Context) -> Result<NTransform> {
    const SIDES: std::ops::RangeInclusive<u32> = 1..=super::MOST_DIMENSIONS as u32 + 1;
    let mut found = NTransform::default();
    let Block { name, link, .. } = wrapped(t, cx, ("ntransform", Expected::Other), &mut |t, _| {
        t.binary_header()?;
        let (rows, columns) = (t.within("rows", SIDES)?, t.within("columns", SIDES)?);
        found =
            NTransform { rows: rows as usize, columns: columns as usize, ..NTransform::default() };
        t.counted("values", rows * columns, &mut found.values, |t, values| {
            t.float("values").map(|value| values.push(value))
        })?;
        t.resume_text();
        Ok(())
    })?;
    Ok(NTransform { name, link, ..found })
}
