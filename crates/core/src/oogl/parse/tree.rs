//! Objects: their braces, names and appearances, and the choice of a parser for each.

use super::text::Text;
use super::{
    Context, Keyword, Kind, discgrp, instances, keyword, lines, looks, mesh, off, surfaces,
};
use crate::oogl::{Comment, Expected, Geometry, Link, Object, Reference};
use crate::{Result, Span, limits};

pub(super) fn object(t: &mut Text<'_>, cx: &mut Context) -> Result<Object> {
    let start = t.offset();
    limits::check_depth(cx.setting.depth, start, "objects")?;
    cx.count_entry(start)?;
    let mut object = Object::default();
    cx.setting.depth += 1;
    let outcome = t.group("object", |t| contents(t, cx, &mut object));
    cx.setting.depth -= 1;
    outcome?;
    object.span = t.since(start);
    t.title(start, || title(&object));
    Ok(object)
}

/// Reads an object in which bare numbers mean what is `expected`.
pub(super) fn read_into(
    t: &mut Text<'_>,
    cx: &mut Context,
    expected: Expected,
    slot: &mut Option<Object>,
) -> Result<()> {
    let outer = std::mem::replace(&mut cx.setting.expected, expected);
    let outcome = object(t, cx).map(|object| *slot = Some(object));
    cx.setting.expected = outer;
    outcome
}

fn title(object: &Object) -> String {
    let kind = match &object.geometry {
        Geometry::Mesh(mesh) => mesh.keyword.clone(),
        Geometry::Link(Link::Handle(name)) => format!(": {name}"),
        Geometry::Link(Link::File(file)) => format!("< {}", file.name),
        other => other.kind().to_owned(),
    };
    object.name.as_ref().map_or_else(|| kind.clone(), |name| format!("{name} = {kind}"))
}

fn contents(t: &mut Text<'_>, cx: &mut Context, object: &mut Object) -> Result<()> {
    let start = t.offset();
    while prefix(t, cx, object)? {}
    if !t.mark(b'{') {
        // An appearance may stand alone, in a file of its own.
        let is_bare = object.appearance.is_some() && t.is_at_end_of_object();
        if !is_bare && (t.offset() == start || t.peek() != Some(b'}')) {
            object.geometry = literal(t, cx)?;
        }
        return Ok(());
    }
    let mut last = None;
    while !t.is_at_end_of_object() || t.peek() == Some(b';') {
        if t.mark(b';') || prefix(t, cx, object)? {
            continue;
        }
        if let Some(earlier) = last.replace(t.offset()) {
            cx.warn(earlier, || {
                "this object is unused, since another follows it in the same braces; put LIST before them".to_owned()
            });
        }
        if t.peek() == Some(b'{') {
            let inner = self::object(t, cx)?;
            adopt(object, inner);
        } else {
            object.geometry = literal(t, cx)?;
        }
    }
    t.close(b'}', "object")
}

/// Extra braces mean nothing, unless both levels have a name or an appearance.
fn adopt(outer: &mut Object, inner: Object) {
    if outer.name.is_some() && inner.name.is_some()
        || outer.appearance.is_some() && inner.appearance.is_some()
    {
        outer.geometry = Geometry::List(vec![inner]);
        return;
    }
    outer.name = outer.name.take().or(inner.name);
    outer.appearance = outer.appearance.take().or(inner.appearance);
    outer.geometry = inner.geometry;
}

#[inline(never)]
fn prefix(t: &mut Text<'_>, cx: &mut Context, object: &mut Object) -> Result<bool> {
    if let Some(name) = definition(t)? {
        object.name = Some(name);
    } else if t.word() == b"appearance" {
        looks::appearance(t, cx, object.appearance.get_or_insert_default())?;
    } else {
        return Ok(t.mark(b'=') || t.accept("geom", "an object follows"));
    }
    Ok(true)
}

/// `define NAME`, if it comes next.
pub(super) fn definition(t: &mut Text<'_>) -> Result<Option<String>> {
    t.accept("define", "names this for use elsewhere")
        .then(|| t.name_until("handle", b"{}"))
        .transpose()
}

/// `< file` or `: handle`, if one comes next.
pub(super) fn link(t: &mut Text<'_>, cx: &mut Context, expected: Expected) -> Result<Option<Link>> {
    Ok(match t.peek() {
        Some(b'<') => {
            t.take("mark", 1, "stands for what a file holds");
            Some(Link::File(reference(t, cx, expected)?))
        }
        Some(b':') => {
            t.take("mark", 1, "stands for what has this name");
            Some(Link::Handle(t.name("handle")?))
        }
        Some(b'@') => bail!(unsupported, t.offset(), "@ references are not supported"),
        _ => None,
    })
}

/// A file's name.
pub(super) fn reference(
    t: &mut Text<'_>,
    cx: &mut Context,
    expected: Expected,
) -> Result<Reference> {
    let start = t.offset();
    cx.count_entry(start)?;
    let name = t.name("file name")?;
    let span = Span::between(start, t.token_end());
    let expected = if expected == Expected::Object { Expected::by_name(&name) } else { expected };
    let reference = Reference { name, span, expected };
    cx.references.push(reference.clone());
    Ok(reference)
}

/// The kinds that hold objects are apart from the rest, to keep the recursion's frames small.
fn literal(t: &mut Text<'_>, cx: &mut Context) -> Result<Geometry> {
    let keyword = Keyword::find(t.word());
    let read = match keyword.map(|keyword| keyword.kind) {
        Some(Kind::List) => list,
        Some(Kind::Inst) => instances::inst,
        Some(Kind::Group) => instances::group,
        Some(Kind::TList) => instances::tlist,
        Some(Kind::DiscGrp) => discgrp::read,
        _ => return leaf(t, cx, keyword.as_ref()),
    };
    keyword.map_or(Ok(()), |keyword| keyword.take(t))?;
    read(t, cx)
}

fn list(t: &mut Text<'_>, cx: &mut Context) -> Result<Geometry> {
    t.sequence(cx, "objects", |t| !t.is_at_end_of_object(), member).map(Geometry::List)
}

fn member(t: &mut Text<'_>, cx: &mut Context) -> Result<Object> {
    if names_file(t.word()) { bare_file(t, cx) } else { object(t, cx) }
}

/// Whether a word is the name of an OOGL file. Meshview lists those without a `<`.
pub(super) fn names_file(word: &[u8]) -> bool {
    word.contains(&b'.') && super::sniff::has_oogl_suffix(&String::from_utf8_lossy(word))
}

#[inline(never)]
fn bare_file(t: &mut Text<'_>, cx: &mut Context) -> Result<Object> {
    let start = t.offset();
    let file = t.group("object", |t| reference(t, cx, Expected::Object))?;
    Ok(Object::new(t.since(start), Geometry::Link(Link::File(file))))
}

#[inline(never)]
fn leaf(t: &mut Text<'_>, cx: &mut Context, keyword: Option<&Keyword<'_>>) -> Result<Geometry> {
    let geometry = match keyword {
        None if t.is_at_number() => without_keyword(t, cx),
        None => {
            let is_matrices = cx.setting.expected == Expected::TList && cx.setting.depth > 1;
            let expected = if is_matrices { Expected::TList } else { Expected::Object };
            return link(t, cx, expected)?.map(Geometry::Link).ok_or_else(|| keyword::unknown(t));
        }
        Some(keyword) => match keyword.kind {
            Kind::Mesh => mesh::read(t, cx, keyword),
            Kind::Off => off::read(t, cx, Some(keyword)),
            Kind::Quad => surfaces::quad(t, keyword),
            Kind::Vect => lines::vect(t, cx, keyword),
            Kind::Skel => lines::skel(t, keyword),
            Kind::Bezier => surfaces::bezier(t),
            Kind::Sphere => surfaces::sphere(t, keyword),
            Kind::BBox => lines::bbox(t, keyword),
            _ => keyword.take(t).and_then(|()| comment(t)),
        },
    }?;
    t.resume_text();
    if let Geometry::Off(off) = &geometry {
        cx.note_colour_map(&off.faces);
    }
    spare_numbers(t, cx)?;
    Ok(geometry)
}

/// Marks any numbers ahead as unused.
fn spare_numbers(t: &mut Text<'_>, cx: &mut Context) -> Result<()> {
    let (mut end, mut count) = (t.quiet(), 0_u64);
    while end.is_at_number() {
        end.float("a spare number")?;
        count += 1;
    }
    if count > 0 {
        cx.warn(t.offset(), || {
            format!("there are more numbers than the header promises: the last {count} are unused")
        });
        t.bulk("unused", end.at - t.at);
    }
    Ok(())
}

fn without_keyword(t: &mut Text<'_>, cx: &mut Context) -> Result<Geometry> {
    match cx.setting.expected {
        Expected::Off => off::read(t, cx, None),
        _ if off::is_bare(t) => off::read(t, cx, None),
        Expected::TList => instances::tlist(t, cx),
        _ => Err(t.fault("these numbers need a keyword before them, such as MESH, QUAD or OFF")),
    }
}

fn comment(t: &mut Text<'_>) -> Result<Geometry> {
    let (name, kind) = (t.name("name")?, t.name("type")?);
    let is_braced = t.peek() == Some(b'{');
    let (header, len) = if is_braced {
        (1, braced_len(t.rest()).ok_or_else(|| t.fault("this { is never closed"))? - 2)
    } else {
        let mut ahead = t.quiet();
        let len = ahead.within("the comment's length", 1..=i32::MAX as u32)? as usize;
        // The body starts after exactly one space, whatever it holds.
        ((ahead.token_end() - t.offset()) as usize + 1, len)
    };
    let remain = t.rest().len().saturating_sub(header);
    if len > remain {
        return Err(t.fault(format!("the comment needs {len} bytes, {remain} remain")));
    }
    t.bulk(if is_braced { "open" } else { "length" }, header);
    let body = Span::new(t.offset(), len as u64);
    t.bulk("body", len);
    if is_braced {
        t.mark(b'}');
    }
    Ok(Geometry::Comment(Box::new(Comment { name, kind, body })))
}

/// The length of the braces that `bytes` start with, and of all between them.
pub(super) fn braced_len(bytes: &[u8]) -> Option<usize> {
    let mut depth = 0_i64;
    let closes = |&at: &usize| {
        depth += if bytes[at] == b'{' { 1 } else { -1 };
        depth == 0
    };
    memchr::memchr2_iter(b'{', b'}', bytes).find(closes).map(|at| at + 1)
}
