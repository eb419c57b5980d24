//! 3DO: a tree of rigid, named pieces, linked by offsets.

use std::rc::Rc;

use foldhash::{HashSet, HashSetExt};

use super::texture_names::TextureNames;
use super::{Corners, Model, Piece, Primitive};
use crate::dissect::Field;
use crate::error::warn;
use crate::limits::{self, Budget};
use crate::read::{Count, Pointer, Reader, Trace};
use crate::text::listed;
use crate::{Error, Result, Span, Warning};

const PIECE_SIZE: u64 = 52;
pub(super) const VERTEX_SIZE: usize = 12;
const PRIMITIVE_SIZE: usize = 32;
/// In a larger file, a piece's fields are not recorded until somebody looks at it.
const LARGEST_RECORDED: u64 = 1 << 20;

/// The format has no magic, so this asks whether the root record makes sense.
pub(crate) fn sniff(head: &[u8], size: u64) -> bool {
    let Ok(root) = read_header(&mut Reader::new(head), true) else {
        return false;
    };
    let fits = |pointer: Pointer, len: u64| {
        len == 0 || (pointer.target >= PIECE_SIZE && pointer.target + len <= size)
    };
    root.vertex_count > 0
        && root.primitive_count > 0
        && (-1..root.primitive_count as i64).contains(&root.selection.into())
        && fits(root.name, 1)
        && fits(root.vertices, root.vertex_count * VERTEX_SIZE as u64)
        && fits(root.primitives, root.primitive_count * PRIMITIVE_SIZE as u64)
        && root.sibling.target == 0
        && root.child.unless_null().is_none_or(|child| fits(child, PIECE_SIZE))
}

struct Header {
    vertex_count: u64,
    primitive_count: u64,
    selection: i32,
    origin: [i32; 3],
    name: Pointer,
    vertices: Pointer,
    primitives: Pointer,
    sibling: Pointer,
    child: Pointer,
}

impl Header {
    /// A primitive that lies over another part of the model is none, and the count is at fault.
    #[cold]
    fn explain(&self, error: Error, count: Count, failed: usize) -> Error {
        let read =
            Span::new(self.primitives.target + 1, ((failed + 1) * PRIMITIVE_SIZE) as u64 - 1);
        let vertices = Some(self.vertices).filter(|_| self.vertex_count > 0);
        let mut others = [self.name, self.sibling, self.child].into_iter().chain(vertices);
        match others.find(|other| read.contains(other.target)).filter(|_| failed > 0) {
            Some(Pointer { name, target, .. }) => {
                let cause = format!(
                    "{} is {}, so the primitives run into what {name} leads to at {target:#x}",
                    count.name, count.value
                );
                Error::malformed(count.at, cause)
            }
            None => error,
        }
    }
}

#[inline(always)]
fn read_header(r: &mut Reader<'_>, is_root: bool) -> Result<Header> {
    let version = r.i32("version")?;
    if is_root && version != 1 {
        let cause = format!("version is {version}, not 1: this is not a Total Annihilation model");
        return Err(Error::unsupported(0, cause));
    }
    let vertex_count = r.count_i32("vertex_count")?;
    let primitive_count = r.count_i32("primitive_count")?;
    let selection = r.i32("selection")?;
    r.means(|| match selection {
        -1 => "none".to_owned(),
        _ => format!("primitives[{selection}] is the ground plate, not drawn"),
    });
    let origin = r.record("origin", read_vector)?;
    let name = r.pointer("name_offset")?;
    r.u32("reserved")?;
    Ok(Header {
        vertex_count,
        primitive_count,
        selection,
        origin,
        name,
        vertices: r.pointer("vertices_offset")?,
        primitives: r.pointer("primitives_offset")?,
        sibling: r.pointer("sibling_offset")?,
        child: r.pointer("child_offset")?,
    })
}

#[inline(always)]
fn read_vector(r: &mut Reader<'_>) -> Result<[i32; 3]> {
    Ok([r.fixed("x")?, r.fixed("y")?, r.fixed("z")?])
}

struct PrimitiveRecord {
    start: u64,
    colour: u8,
    corner_count: u64,
    corners: Pointer,
    texture: Pointer,
    flat: bool,
}

#[inline(always)]
fn read_primitive(r: &mut Reader<'_>) -> Result<PrimitiveRecord> {
    let start = r.offset();
    let colour = r.u32("colour")? as u8;
    r.means(move || format!("palette index {colour}, if the face is flat"));
    let corner_count = r.count_i32("corner_count")?;
    r.means(move || match corner_count {
        0 => "nothing",
        1 => "point",
        2 => "line",
        3 => "triangle",
        4 => "quad",
        _ => "polygon",
    });
    r.u32("reserved")?;
    let corners = r.pointer("corners_offset")?;
    let texture = r.pointer("texture_offset")?;
    r.bytes("scratch", 8)?;
    r.means(|| "left over in the exporter's memory");
    let flat = r.u32("flags")? & 1 == 1;
    r.flags(&["flat colour"]);
    r.means(move || if flat { "bit 0 set: flat colour" } else { "bit 0 clear: not flat" });
    Ok(PrimitiveRecord { start, colour, corner_count, corners, texture, flat })
}

#[inline(always)]
fn records(stored: &[u8], start: u64) -> impl Iterator<Item = Result<PrimitiveRecord>> {
    let starts = (start..).step_by(PRIMITIVE_SIZE);
    (stored.as_chunks::<PRIMITIVE_SIZE>().0.iter().zip(starts))
        .map(|(bytes, start)| read_primitive(&mut Reader::at(bytes, start, Trace::OFF)))
}

/// The offset of an empty list can be anything, so it is not followed.
#[inline(always)]
fn read_corners<'a>(file: &Reader<'a>, record: &PrimitiveRecord) -> Result<&'a [u8]> {
    let count = Count { name: "corner_count", at: record.start + 4, value: record.corner_count };
    match count.value {
        0 => Ok(&[]),
        len => count.items(&mut file.follow(record.corners)?, 2, |r| {
            r.take_list("corners", len, 2, |r| r.u16("vertex").map(drop))
        }),
    }
}

/// The place of the first corner that names no vertex.
#[inline(always)]
fn first_missing(stored: &[u8], vertex_count: usize) -> Option<usize> {
    let is_missing = |&pair: &[u8; 2]| usize::from(u16::from_le_bytes(pair)) >= vertex_count;
    match stored.as_chunks().0 {
        // Nearly every face is a quad, and a known length unrolls the search.
        quad @ [_, _, _, _] => quad.iter().position(is_missing),
        corners => corners.iter().position(is_missing),
    }
}

#[cold]
fn show_corners(file: &Reader<'_>, records: impl Iterator<Item = Result<PrimitiveRecord>>) {
    file.trace.group("corner_lists", || {
        for (index, record) in (0..).zip(records.flatten()) {
            let count = record.corner_count;
            let Ok(stored @ [_, ..]) = read_corners(file, &record) else { continue };
            file.trace.amend(|field| {
                field.index = Some(index);
                if count <= 16 {
                    field.meaning = Some(listed(&*Corners::from_le_bytes(stored)));
                }
            });
        }
    });
}

/// A piece that is yet to be read.
#[derive(Clone, Copy)]
struct Link {
    pointer: Pointer,
    parent: Option<usize>,
    depth: usize,
    detached: bool,
}

struct Parser<'a> {
    file: Reader<'a>,
    pieces: Vec<Piece>,
    pending: Vec<Link>,
    budget: Budget,
    warnings: Vec<Warning>,
    /// `None` while one piece is read again to be shown, because the names lie outside it.
    textures: Option<TextureNames<'a>>,
}

pub(crate) fn read(r: &mut Reader<'_>) -> Result<Model> {
    // A piece's parts can lie anywhere, so to read it again takes the whole file.
    let defers = r.trace.is_on() && r.extent().len > LARGEST_RECORDED;
    let kept = defers.then(|| Rc::from(r.rest()));
    let mut parser = Parser::new(*r, Some(TextureNames::new(r.trace.is_on())));
    let outcome = parser.read_tree(kept.as_ref());
    let textures = parser.textures.map_or(Vec::new(), |names| names.finish(r, kept.as_ref()));
    outcome.map(|()| Model { pieces: parser.pieces, textures, warnings: parser.warnings })
}

impl<'a> Parser<'a> {
    fn new(file: Reader<'a>, textures: Option<TextureNames<'a>>) -> Self {
        let (pieces, pending) = (Vec::with_capacity(16), Vec::with_capacity(8));
        let budget = Budget::for_input(file.extent().len);
        Self { file, pieces, pending, budget, warnings: Vec::new(), textures }
    }

    fn read_tree(&mut self, kept: Option<&Rc<[u8]>>) -> Result<()> {
        let root = Pointer { name: "the root piece", at: 0, target: 0 };
        self.pending.push(Link { pointer: root, parent: None, depth: 0, detached: false });
        let mut seen = HashSet::with_capacity(28);
        while let Some(link) = self.pending.pop() {
            let Pointer { name, at, target } = link.pointer;
            if !seen.insert(target) {
                bail!(malformed, at, "{name} leads back to the piece at {target:#x}, in a loop");
            }
            limits::check_depth(link.depth, at, "pieces")?;
            let (index, trace) = (self.pieces.len(), self.file.trace);
            match kept {
                Some(bytes) => self.defer_piece(link, bytes)?,
                None => trace.group("piece", || self.read_piece(link))?,
            }
            trace.title(Some(index), &self.pieces[index].name);
        }
        Ok(())
    }

    /// Records one field for the piece, and keeps none of its geometry.
    #[cold]
    fn defer_piece(&mut self, link: Link, bytes: &Rc<[u8]>) -> Result<()> {
        let (file, index) = (self.file, self.pieces.len());
        self.file = file.quiet();
        let outcome = self.read_piece(link);
        self.file = file;
        outcome.inspect_err(|_| {
            // Show the piece that failed, as far as it goes.
            file.trace.group("piece", || drop(Self::new(file, None).read_piece(link)));
        })?;
        let (piece, bytes) = (&mut self.pieces[index], bytes.clone());
        file.trace.add(|| {
            Field::deferred("piece", piece.reach(), move |input| {
                Parser::new(Reader::at(&bytes, 0, input.trace), None).read_piece(link)
            })
        });
        (piece.vertices, piece.primitives) = Default::default();
        Ok(())
    }

    /// Adds the piece, and links to its sibling and its child.
    fn read_piece(&mut self, link: Link) -> Result<()> {
        let Link { pointer, parent, depth, detached } = link;
        let is_root = pointer.target == 0;
        let mut r = if is_root { self.file } else { self.file.follow(pointer)? };
        let header = match r.rest().first_chunk::<{ PIECE_SIZE as usize }>() {
            // A known length and no trace leave no check between the fields.
            Some(bytes) if !r.trace.is_on() => {
                read_header(&mut Reader::at(bytes, pointer.target, Trace::OFF), is_root)?
            }
            _ => r.record("header", |r| read_header(r, is_root))?,
        };
        let span = Span::new(pointer.target, PIECE_SIZE);

        let (mut name, mut name_span) = (String::new(), Span::default());
        if let Some(pointer) = header.name.unless_null() {
            let mut r = self.file.follow(pointer)?;
            name = r.cstr("name")?;
            name_span = r.since(pointer.target);
        }
        self.budget.spend(PIECE_SIZE + name_span.len, span.start)?;

        let count = Count { name: "vertex_count", at: span.start + 4, value: header.vertex_count };
        let at = header.vertices;
        let stored = self.list("vertices", at, count, VERTEX_SIZE, |r| read_vector(r).map(drop))?;
        let vertices: Vec<_> = (stored.as_chunks::<VERTEX_SIZE>().0.iter())
            .map(|bytes| read_vector(&mut Reader::new(bytes)).unwrap_or_default())
            .collect();
        let (at, count) = (header.primitives, header.primitive_count);
        let field = Count { name: "primitive_count", at: span.start + 8, value: count };
        let stored =
            self.list("primitives", at, field, PRIMITIVE_SIZE, |r| read_primitive(r).map(drop))?;
        let mut primitives = Vec::with_capacity(count as usize);
        let outcome = records(stored, at.target).try_for_each(|record| {
            primitives.push(self.resolve(primitives.len(), &record?, vertices.len(), &name)?);
            Ok(())
        });
        if self.file.trace.is_on() {
            // With the face that failed, if one did.
            show_corners(&self.file, records(stored, at.target).take(primitives.len() + 1));
        }
        outcome.map_err(|error| header.explain(error, field, primitives.len()))?;

        if !(-1..count as i64).contains(&header.selection.into()) && count > 0 {
            warn(&mut self.warnings, span.start + 12, || {
                let selection = header.selection;
                format!("piece \"{name}\" selects primitive {selection}, but has only {count}")
            });
        }
        if let Some(pointer) = header.sibling.unless_null() {
            self.pending.push(Link { pointer, detached: detached || parent.is_none(), ..link });
        }
        if let Some(pointer) = header.child.unless_null() {
            let parent = Some(self.pieces.len());
            self.pending.push(Link { pointer, parent, depth: depth + 1, detached });
        }
        self.pieces.push(Piece {
            name,
            parent,
            detached,
            origin: header.origin,
            selection: header.selection,
            vertices_span: Span::new(header.vertices.target, (vertices.len() * VERTEX_SIZE) as u64),
            vertices,
            primitives,
            span,
            name_span,
        });
        Ok(())
    }

    /// The offset of an empty array can be anything, so it is not followed.
    #[inline(always)]
    fn list(
        &mut self,
        name: &'static str,
        pointer: Pointer,
        count: Count,
        stride: usize,
        item: impl Fn(&mut Reader<'_>) -> Result<()> + 'static,
    ) -> Result<&'a [u8]> {
        if count.value == 0 {
            return Ok(&[]);
        }
        let list = &mut self.file.follow(pointer)?;
        let bytes = count.items(list, stride, |r| r.take_list(name, count.value, stride, item))?;
        self.budget.spend(bytes.len() as u64, pointer.at)?;
        Ok(bytes)
    }

    #[inline(always)]
    fn resolve(
        &mut self,
        index: usize,
        record: &PrimitiveRecord,
        vertex_count: usize,
        piece: &str,
    ) -> Result<Primitive> {
        let stored = read_corners(&self.file.quiet(), record)?;
        self.budget.spend(stored.len() as u64, record.corners.at)?;
        let corners = Corners::from_le_bytes(stored);
        let corners_span = Span::new(record.corners.target, 2 * record.corner_count);
        if let Some(place) = first_missing(stored, vertex_count) {
            let vertex = corners[place];
            warn(&mut self.warnings, corners_span.start + 2 * place as u64, move || {
                format!(
                    "primitive {index} of piece \"{piece}\" uses vertex {vertex} of \
                     {vertex_count}, so it is skipped"
                )
            });
        }
        let (texture, texture_span) = match (&mut self.textures, record.texture.unless_null()) {
            (Some(names), Some(pointer)) => names.find(&self.file, pointer, &mut self.budget)?,
            _ => (None, Span::default()),
        };
        let span = Span::new(record.start, PRIMITIVE_SIZE as u64);
        let PrimitiveRecord { colour, flat, .. } = *record;
        Ok(Primitive { colour, flat, corners, texture, span, corners_span, texture_span })
    }
}
