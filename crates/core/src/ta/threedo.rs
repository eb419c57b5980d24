//! 3DO: a tree of rigid, named pieces, linked by offsets.

use std::rc::Rc;

use foldhash::{HashSet, HashSetExt};

use super::Corners;
use super::texture_names::TextureNames;
use crate::dissect::Field;
use crate::error::warn;
use crate::limits::{self, Budget};
use crate::read::{Pointer, Reader, Trace};
use crate::{Error, Result, Span, Warning};

const PIECE_SIZE: u64 = 52;
const VERTEX_SIZE: usize = 12;
const PRIMITIVE_SIZE: usize = 32;
/// In a larger file, a piece's fields are not recorded until somebody looks at it.
const LARGEST_RECORDED: u64 = 1 << 20;

/// A 3DO model, with its numbers as stored: 16.16 fixed point in a left-handed space, where +Y
/// is up and the unit faces −Z.
///
/// ```
/// use hexcavate_core::ta::Model;
///
/// # let bytes = hexcavate_samples::ta::sample_game().into_iter()
/// #     .find(|(path, _)| path.ends_with(".3do")).unwrap().1;
/// # /*
/// let bytes = std::fs::read("objects3d/armcom.3do")?;
/// # */
/// let model = Model::parse(&bytes)?;
/// for piece in &model.pieces {
///     let parent = piece.parent.map_or("nothing", |parent| &model.pieces[parent].name);
///     println!("{} hangs from {parent} and has {} faces", piece.name, piece.primitives.len());
/// }
/// for texture in &model.textures {
///     println!("texture {}, named at {:#x}", texture.name, texture.spans[0].start);
/// }
/// # assert!(model.pieces.len() > 1 && !model.textures.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Model {
    /// The pieces in pre-order: a piece, its children, then its sibling. The first is the root.
    pub pieces: Vec<Piece>,
    /// The distinct texture names, in order of first use. Case is kept.
    pub textures: Vec<TextureName>,
    /// What is odd about the file.
    pub warnings: Vec<Warning>,
}

/// One rigid part of a [`Model`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece {
    /// The name by which scripts know it. Names can repeat.
    pub name: String,
    /// The index of its parent. `None` for the root and for siblings of the root.
    pub parent: Option<usize>,
    /// Whether it is a sibling of the root, or lies below one. The game draws such pieces with
    /// no origins applied.
    pub detached: bool,
    /// Its place relative to the parent.
    pub origin: [i32; 3],
    /// The index of the selection primitive, or −1. It may be out of range.
    pub selection: i32,
    /// Positions relative to the piece.
    pub vertices: Vec<[i32; 3]>,
    /// Its points, lines and faces.
    pub primitives: Vec<Primitive>,
    /// The piece's own record.
    pub span: Span,
    /// The name's bytes.
    pub name_span: Span,
    /// The vertices' bytes, 12 each.
    pub vertices_span: Span,
}

/// A point, a line or a face.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Primitive {
    /// A palette index, which counts if `flat` is set.
    pub colour: u8,
    /// Whether the face is drawn in `colour`.
    pub flat: bool,
    /// Indices into the piece's vertices, clockwise from outside. They may be out of range.
    pub corners: Corners,
    /// An index into [`Model::textures`].
    pub texture: Option<usize>,
    /// The primitive's own record.
    pub span: Span,
    /// The corner list's bytes.
    pub corners_span: Span,
}

/// The name of a sequence in one of the game's `textures/*.gaf`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextureName {
    /// The name. The game compares it without regard to case.
    pub name: String,
    /// Every place where the file spells it out; at least one.
    pub spans: Vec<Span>,
}

impl Model {
    /// Reads a whole 3DO file.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        read(&mut Reader::untraced(bytes))
    }
}

impl Piece {
    /// The bytes of one vertex.
    pub fn vertex_span(&self, index: usize) -> Span {
        let size = VERTEX_SIZE as u64;
        Span::new(self.vertices_span.start + index as u64 * size, size)
    }

    /// From its first byte to its last, texture names aside.
    fn reach(&self) -> Span {
        let faces = self.primitives.iter().flat_map(|face| [face.span, face.corners_span]);
        let spans = faces.chain([self.name_span, self.vertices_span]).filter(|span| span.len > 0);
        spans.fold(self.span, Span::hull)
    }
}

/// The format has no magic, so this asks whether the root record makes sense.
pub(crate) fn sniff(head: &[u8], size: u64) -> bool {
    let Ok(root) = read_header(&mut Reader::untraced(head), true) else {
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
    r.means(move || if flat { "bit 0 set: flat colour" } else { "bit 0 clear: not flat" });
    Ok(PrimitiveRecord { start, colour, corner_count, corners, texture, flat })
}

/// The offset of an empty list can be anything, so it is not followed.
#[inline(always)]
fn read_corners<'a>(file: &Reader<'a>, at: Pointer, count: u64) -> Result<&'a [u8]> {
    match count {
        0 => Ok(&[]),
        _ => file.follow(at)?.take_list("corners", count, 2, |r| r.u16("vertex").map(drop)),
    }
}

#[cold]
fn show_corners(file: &Reader<'_>, index: usize, at: Pointer, count: u64) -> Result<()> {
    let stored = read_corners(file, at, count)?;
    if count > 0 {
        file.trace.amend(|field| {
            field.index = Some(index as u64);
            if count <= 16 {
                let corners = Corners::from_le_bytes(stored);
                let numbers: Vec<_> = corners.iter().map(u16::to_string).collect();
                field.meaning = Some(numbers.join(", "));
            }
        });
    }
    Ok(())
}

/// A piece that is yet to be read.
#[derive(Clone, Copy)]
struct Link {
    pointer: Pointer,
    parent: Option<usize>,
    depth: usize,
}

struct Parser<'a> {
    file: Reader<'a>,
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
    let pieces = parser.read_tree(kept.as_ref());
    let textures = parser.textures.map_or(Vec::new(), |names| names.finish(r, kept.as_ref()));
    Ok(Model { pieces: pieces?, textures, warnings: parser.warnings })
}

impl<'a> Parser<'a> {
    fn new(file: Reader<'a>, textures: Option<TextureNames<'a>>) -> Self {
        Self { file, budget: Budget::for_input(file.extent().len), warnings: Vec::new(), textures }
    }

    fn read_tree(&mut self, kept: Option<&Rc<[u8]>>) -> Result<Vec<Piece>> {
        let root = Pointer { name: "the root piece", at: 0, target: 0 };
        let mut pending = vec![Link { pointer: root, parent: None, depth: 0 }];
        let (mut pieces, mut seen) = (Vec::<Piece>::with_capacity(16), HashSet::with_capacity(16));
        while let Some(link) = pending.pop() {
            let Pointer { name, at, target } = link.pointer;
            if !seen.insert(target) {
                let cause = format!("{name} leads back to the piece at {target:#x}, in a loop");
                return Err(Error::malformed(at, cause));
            }
            limits::check_depth(link.depth, at, "pieces")?;
            let (index, trace) = (pieces.len(), self.file.trace);
            let (header, piece) = match kept {
                Some(bytes) => self.defer_piece(link.pointer, bytes)?,
                None => trace.group("piece", || self.read_piece(link.pointer))?,
            };
            trace.title(Some(index), &piece.name);
            let detached = link.parent.map_or(index > 0, |parent| pieces[parent].detached);
            pieces.push(Piece { parent: link.parent, detached, ..piece });
            pending.extend(header.sibling.unless_null().map(|pointer| Link { pointer, ..link }));
            pending.extend(header.child.unless_null().map(|pointer| Link {
                pointer,
                parent: Some(index),
                depth: link.depth + 1,
            }));
        }
        Ok(pieces)
    }

    /// Records one field for the piece, and keeps none of its geometry.
    #[cold]
    fn defer_piece(&mut self, pointer: Pointer, bytes: &Rc<[u8]>) -> Result<(Header, Piece)> {
        let file = self.file;
        self.file = file.quiet();
        let outcome = self.read_piece(pointer);
        self.file = file;
        let (header, piece) = outcome.inspect_err(|_| {
            // Show the piece that failed, as far as it goes.
            file.trace.group("piece", || drop(Self::new(file, None).read_piece(pointer)));
        })?;
        let bytes = bytes.clone();
        file.trace.add(|| {
            Field::deferred("piece", piece.reach(), move |input| {
                Parser::new(Reader::new(&bytes, 0, input.trace), None).read_piece(pointer).map(drop)
            })
        });
        Ok((header, Piece { vertices: Vec::new(), primitives: Vec::new(), ..piece }))
    }

    /// Leaves the piece's place in the tree to the caller.
    fn read_piece(&mut self, pointer: Pointer) -> Result<(Header, Piece)> {
        let is_root = pointer.target == 0;
        let mut r = if is_root { self.file } else { self.file.follow(pointer)? };
        let header = r.record("header", |r| read_header(r, is_root))?;
        let span = r.since(pointer.target);

        let (mut name, mut name_span) = (String::new(), Span::default());
        if let Some(pointer) = header.name.unless_null() {
            let mut r = self.file.follow(pointer)?;
            name = r.cstr("name")?;
            name_span = r.since(pointer.target);
        }
        self.budget.spend(PIECE_SIZE + name_span.len, span.start)?;

        let (at, count) = (header.vertices, header.vertex_count);
        let stored = self.list("vertices", at, count, VERTEX_SIZE, |r| read_vector(r).map(drop))?;
        let vertices: Vec<_> = (stored.as_chunks::<VERTEX_SIZE>().0.iter())
            .map(|bytes| read_vector(&mut Reader::untraced(bytes)).unwrap_or_default())
            .collect();
        let (at, count) = (header.primitives, header.primitive_count);
        let stored =
            self.list("primitives", at, count, PRIMITIVE_SIZE, |r| read_primitive(r).map(drop))?;
        let trace = self.file.trace;
        let primitives = trace.group("corner_lists", || {
            let mut primitives = Vec::with_capacity(count as usize);
            for (index, bytes) in stored.as_chunks::<PRIMITIVE_SIZE>().0.iter().enumerate() {
                let start = at.target + (index * PRIMITIVE_SIZE) as u64;
                let record = read_primitive(&mut Reader::new(bytes, start, Trace::OFF))?;
                primitives.push(self.resolve(index, &record, vertices.len(), &name)?);
            }
            Ok(primitives)
        })?;

        if !(-1..count as i64).contains(&header.selection.into()) && count > 0 {
            warn(&mut self.warnings, span.start + 12, || {
                let selection = header.selection;
                format!("piece \"{name}\" selects primitive {selection}, but has only {count}")
            });
        }
        let piece = Piece {
            name,
            parent: None,
            detached: false,
            origin: header.origin,
            selection: header.selection,
            vertices_span: Span::new(header.vertices.target, (vertices.len() * VERTEX_SIZE) as u64),
            vertices,
            primitives,
            span,
            name_span,
        };
        Ok((header, piece))
    }

    /// The offset of an empty array can be anything, so it is not followed.
    #[inline(always)]
    fn list(
        &mut self,
        name: &'static str,
        pointer: Pointer,
        count: u64,
        stride: usize,
        item: impl Fn(&mut Reader<'_>) -> Result<()> + 'static,
    ) -> Result<&'a [u8]> {
        if count == 0 {
            return Ok(&[]);
        }
        let bytes = self.file.follow(pointer)?.take_list(name, count, stride, item)?;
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
        if self.file.trace.is_on() {
            show_corners(&self.file, index, record.corners, record.corner_count)?;
        }
        let stored = read_corners(&self.file.quiet(), record.corners, record.corner_count)?;
        self.budget.spend(stored.len() as u64, record.corners.at)?;
        let corners = Corners::from_le_bytes(stored);
        let corners_span = Span::new(record.corners.target, 2 * record.corner_count);
        if let Some(place) = corners.iter().position(|&corner| usize::from(corner) >= vertex_count)
        {
            let vertex = corners[place];
            warn(&mut self.warnings, corners_span.start + 2 * place as u64, move || {
                format!(
                    "primitive {index} of piece \"{piece}\" uses vertex {vertex} of \
                     {vertex_count}, so it is skipped"
                )
            });
        }
        let texture = match (&mut self.textures, record.texture.unless_null()) {
            (Some(names), Some(pointer)) => names.find(&self.file, pointer, &mut self.budget)?,
            _ => None,
        };
        let span = Span::new(record.start, PRIMITIVE_SIZE as u64);
        Ok(Primitive {
            colour: record.colour,
            flat: record.flat,
            corners,
            texture,
            span,
            corners_span,
        })
    }
}
