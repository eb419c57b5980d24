//! Telling OOGL from other text, and from other programs' `.mesh` files.

use super::text::Text;
use super::{Keyword, Kind, instances, number, off, surfaces, tree};
use crate::oogl::Expected;
use crate::read::{Input, Trace};
use crate::{Error, Format, Result, Source, Span};

/// How far comments may go on before the first token, and how large an OFF with neither a keyword
/// nor a suffix may be.
const MOST_READ: u64 = 16 << 20;

pub(super) fn has_oogl_suffix(name: &str) -> bool {
    Format::from_name(name).is_oogl()
}

/// The program whose `.mesh` this is, if it is not Geomview.
fn foreign(head: &[u8]) -> Option<&'static str> {
    let t = Text::start(head, Trace::OFF);
    if matches!(head, [0, 0x10, ..] | [0x10, 0, ..]) && head[2..].starts_with(b"[MeshSerializer") {
        return Some("an Ogre");
    }
    match t.word() {
        b"MeshVersionFormatted" => Some("a Medit"),
        b"MFEM" => Some("an MFEM"),
        b"$MeshFormat" => Some("a Gmsh"),
        _ => None,
    }
}

pub(super) fn check_not_foreign(bytes: &[u8]) -> Result<()> {
    if matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
        bail!(unsupported, 0, "this is UTF-16 text; save it as UTF-8 or ASCII");
    }
    foreign(bytes).map_or(Ok(()), |program| {
        let cause =
            format!("this is {program} mesh, which shares only its suffix with Geomview's MESH");
        Err(Error::unsupported(0, cause))
    })
}

/// Always fails, naming the program if it can.
pub(crate) fn refuse_foreign(input: Input<'_>) -> Result<()> {
    check_not_foreign(&input.source.read(Span::new(0, MOST_READ))?)?;
    Err(Error::unsupported(0, "this is another program's mesh"))
}

/// The format of a file that starts with `head`, if it is OOGL or a foreign `.mesh`.
pub(crate) fn detect(name: &str, source: &dyn Source, head: &[u8]) -> Result<Option<Format>> {
    let named = Format::from_name(name);
    let says_oogl = name.to_ascii_lowercase().ends_with(".oogl");
    let mut head = std::borrow::Cow::Borrowed(head);
    loop {
        if named == Format::Mesh && foreign(&head).is_some() {
            return Ok(Some(Format::OtherMesh));
        }
        let mut t = Text::start(&head, Trace::OFF);
        let (first, is_whole) = (t, head.len() as u64 >= source.size());
        let found = match t.peek() {
            Some(b'(') => {
                (says_oogl || named == Format::Gcl || is_script(&mut t)).then_some(Format::Gcl)
            }
            _ => object(&mut t),
        };
        let len = head.len() as u64;
        let may_be_off = first.is_at_number() && off::starts_bare(first);
        let needs_more = t.rest().len() < 256 || may_be_off && source.size() <= MOST_READ;
        if found.is_none() && needs_more && !is_whole && len < MOST_READ {
            head = source.read(Span::new(0, (len * 8).min(MOST_READ)))?;
            continue;
        }
        let is_bare_off = || may_be_off && is_whole && off::is_bare(&first);
        let is_tlist = || Expected::by_name(name) == Expected::TList && has_numbers(first, 16);
        let is_oogl = || says_oogl || is_tlist();
        return Ok(found
            .or_else(|| is_bare_off().then_some(Format::Off))
            .or_else(|| is_oogl().then_some(Format::Oogl)));
    }
}

fn has_numbers(mut t: Text<'_>, count: usize) -> bool {
    (0..count).all(|_| t.float("").is_ok())
}

/// Steps to the first keyword, and sees whether what follows bears it out.
fn object(t: &mut Text<'_>) -> Option<Format> {
    // Whether there is more to the file than one object, and whether it is surely OOGL by now.
    let (mut is_list, mut sure) = (false, None);
    loop {
        if t.mark(b'{') || t.mark(b'=') || t.mark(b';') || t.accept("geom", "") {
            continue;
        } else if t.accept("define", "") {
            t.name_until("", b"{}").ok()?;
        } else if t.accept("LIST", "") {
            is_list = true;
        } else if t.accept("appearance", "") {
            if t.mark(b'<') || t.mark(b':') {
                t.name("").ok()?;
                continue;
            }
            (t.peek() == Some(b'{')).then_some(())?;
            sure = Some(Format::Oogl);
            let Some(len) = tree::braced_len(t.rest()) else { return sure };
            t.take("", len, "");
        } else if t.mark(b'<') || t.mark(b':') || is_list && tree::names_file(t.word()) {
            let name = t.name("").ok()?;
            let is_closed = t.peek() == Some(b'}');
            let is_known = has_oogl_suffix(&name) && (is_list || t.is_at_end_of_object());
            return (is_known || is_list && is_closed).then_some(Format::Oogl).or(sure);
        } else if t.peek() == Some(b'}') {
            return is_list.then_some(Format::Oogl).or(sure);
        } else {
            return literal(t).map(|format| if is_list { Format::Oogl } else { format }).or(sure);
        }
    }
}

fn literal(t: &mut Text<'_>) -> Option<Format> {
    let keyword = Keyword::find(t.word())?;
    let is_glued = t.keyword("").last().is_some_and(u8::is_ascii_digit);
    t.choice("", &surfaces::MAPPINGS);
    let has_data = |mut t: Text<'_>, least| {
        let dimension = number::integer(t.rest()).filter(|_| keyword.has(b'n'));
        t.take("", dimension.map_or(0, |(_, len)| len), "");
        // A decimal comma should get its message, so the last need only start like a number.
        t.word() == b"BINARY"
            || (1..least).all(|_| t.is_at_number() && !t.keyword("").is_empty()) && t.is_at_number()
    };
    let (format, is_borne_out) = match keyword.kind {
        Kind::Mesh => (Format::Mesh, has_data(*t, 3)),
        Kind::Off => (Format::Off, has_data(*t, 3 - usize::from(is_glued))),
        Kind::Quad => (Format::Quad, has_data(*t, 4)),
        Kind::Vect => (Format::Vect, has_data(*t, 3)),
        Kind::Skel => (Format::Skel, has_data(*t, 2)),
        Kind::Bezier => (Format::Bez, has_data(*t, 4)),
        Kind::Sphere | Kind::BBox => (Format::Oogl, has_data(*t, 4)),
        Kind::Group | Kind::TList => {
            while t.mark(b'{') || t.accept("transform", "") {}
            (
                Format::Oogl,
                has_data(*t, 8)
                    || matches!(t.peek(), Some(b'<' | b':')) && keyword.kind == Kind::TList,
            )
        }
        Kind::Inst => {
            (Format::Oogl, instances::CLAUSES.iter().any(|clause| clause.as_bytes() == t.word()))
        }
        Kind::DiscGrp => (Format::Oogl, t.peek() == Some(b'(')),
        Kind::Comment => {
            (Format::Oogl, t.name("").is_ok() && t.name("").is_ok() && t.peek() == Some(b'{'))
        }
        Kind::List => (Format::Oogl, false),
    };
    is_borne_out.then_some(format)
}

/// Other Lisps have `progn`, `load` and `read` too, so one of the first commands must be
/// Geomview's own.
fn is_script(t: &mut Text<'_>) -> bool {
    const OWN: [&str; 18] = [
        "new-geometry",
        "new-alien",
        "new-camera",
        "hdefine",
        "xform-set",
        "xform-incr",
        "merge-ap",
        "merge-baseap",
        "camera-prop",
        "camera-reset",
        "normalization",
        "bbox-draw",
        "backcolor",
        "ND-axes",
        "ND-color",
        "look-encompass",
        "emodule-define",
        "ui-panel",
    ];
    let mut ahead = *t;
    for _ in 0..32 {
        if !ahead.mark(b'(') {
            return false;
        }
        let (word, mut arguments) = (ahead.keyword(""), ahead);
        let is_own = match word {
            b"progn" => continue,
            b"geometry" => {
                arguments.name("").is_ok() && {
                    matches!(arguments.peek(), Some(b'{' | b'<'))
                        || literal(&mut arguments).is_some()
                }
            }
            b"read" => {
                matches!(arguments.word(), b"geometry" | b"transform" | b"appearance" | b"image")
            }
            b"load" => arguments.name("").is_ok_and(|name| has_oogl_suffix(&name)),
            _ => OWN.iter().any(|own| own.as_bytes() == word),
        };
        if is_own {
            return true;
        }
        if super::script::skip_arguments(&mut ahead).is_err() {
            return false;
        }
        while ahead.mark(b')') {}
        t.catch_up(&ahead);
    }
    false
}
