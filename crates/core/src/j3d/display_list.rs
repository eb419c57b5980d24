//! A shape's draw commands, and the vertices that they list.

use std::rc::Rc;

use super::Shape;
use super::vertices::{ATTRIBUTES, Array, Arrays, COLOUR, END, NBT, NORMAL, POSITION, UV};
use crate::gx::commands::read_no_ops;
use crate::read::Reader;
use crate::{Error, Result, Span};

const DIRECT: u32 = 1;
const INDEX_16: u32 = 3;
const KINDS: [&str; 8] =
    ["quads", "quads", "triangles", "strip", "fan", "lines", "line strip", "points"];

/// One draw command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Primitive {
    /// 0x80 quads, 0x90 triangles, 0x98 a strip, 0xa0 a fan, 0xa8 lines, 0xb0 a line strip,
    /// 0xb8 points.
    pub opcode: u8,
    /// The index of its first vertex in the shape.
    pub first: u32,
    /// How many vertices it has.
    pub count: u32,
    /// Those vertices' bytes, which follow the opcode and count. Each has as many.
    pub vertices: Span,
}

impl Primitive {
    /// Its triangles as indices into the shape's vertices, clockwise from the front.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [u32; 3]> + use<> {
        let Self { opcode, first, count, .. } = *self;
        let triangles = match opcode {
            0x80 | 0x88 => count / 4 * 2,
            0x90 => count / 3,
            0x98 | 0xa0 => count.saturating_sub(2),
            _ => 0,
        };
        (0..triangles).map(move |n| {
            let corners = match opcode {
                0x90 => [3 * n, 3 * n + 1, 3 * n + 2],
                0x98 => [n + n % 2, n + 1 - n % 2, n + 2],
                0xa0 => [0, n + 1, n + 2],
                _ => [0, 1 + n % 2, 2 + n % 2].map(|corner| n / 2 * 4 + corner),
            };
            corners.map(|corner| first + corner)
        })
    }

    /// The bytes of one of its vertices, given that vertex's index in the shape.
    pub fn vertex_span(&self, vertex: u32) -> Span {
        let stride = self.vertices.len / u64::from(self.count.max(1));
        Span::new(self.vertices.start + u64::from(vertex - self.first) * stride, stride)
    }
}

/// One attribute's place in a vertex.
#[derive(Clone, Copy)]
struct Column {
    attribute: u32,
    storage: u32,
    offset: usize,
    /// `None` for a matrix index.
    array: Option<Array>,
}

/// What each vertex of a shape holds.
pub(super) struct Layout {
    columns: Vec<Column>,
    stride: usize,
}

impl Layout {
    /// `attributes` pairs each attribute with how it is stored.
    pub(super) fn new(mut attributes: Vec<(u32, u32)>, arrays: &Arrays, at: u64) -> Result<Self> {
        attributes.retain(|&(attribute, storage)| attribute != END && storage != 0);
        // The hardware's order, not the list's, is the order in a vertex.
        let place =
            |&(attribute, _): &(u32, u32)| if attribute == NBT { NORMAL } else { attribute };
        attributes.sort_by_key(place);
        attributes.dedup_by_key(|attribute| place(attribute));
        let mut layout = Self { columns: Vec::new(), stride: 0 };
        for (attribute, storage) in attributes {
            let array = arrays.get(attribute as usize).copied().flatten();
            let column = Column { attribute, storage, offset: layout.stride, array };
            layout.stride += match array {
                _ if attribute < POSITION => 1,
                Some(Array { format, .. }) if storage == DIRECT => format.size() * format.vectors(),
                _ if (2..=INDEX_16).contains(&storage) && attribute <= NBT => {
                    column.indices() * (storage as usize - 1)
                }
                _ => {
                    let cause = format!("attribute {attribute} cannot have storage {storage}");
                    return Err(Error::malformed(at, cause));
                }
            };
            layout.columns.push(column);
        }
        match layout.columns.iter().find(|column| column.attribute == POSITION) {
            Some(Column { array: Some(_), .. }) => Ok(layout),
            _ => Err(Error::malformed(at, "the shape's vertices have no position")),
        }
    }

    fn explain_vertex(&self, r: &mut Reader<'_>) -> Result<()> {
        for column in &self.columns {
            let name = ATTRIBUTES[column.attribute as usize];
            match column.array {
                _ if column.attribute < POSITION => {
                    let row = r.u8(name)?;
                    r.means(|| format!("slot {}", row % 30 / 3));
                }
                Some(array) if column.storage == DIRECT => array.format.explain(r, name)?,
                array => {
                    for _ in 0..column.indices() {
                        let index = match column.storage {
                            INDEX_16 => r.u16(name)?,
                            _ => r.u8(name)?.into(),
                        };
                        r.leads_to(array.and_then(|Array { format, span }| {
                            let target = span.start + u64::from(index) * format.stride() as u64;
                            span.contains(target).then_some(target)
                        }));
                    }
                }
            }
        }
        Ok(())
    }
}

impl Column {
    fn indices(self) -> usize {
        if self.array.is_some_and(|array| array.format.has_three_indices()) { 3 } else { 1 }
    }

    /// Where one vector of this attribute lies, for the vertex at `vertex` in `file`.
    #[inline(always)]
    fn locate(self, array: Array, vector: usize, file: &[u8], vertex: usize) -> Option<usize> {
        let (at, size) = (vertex + self.offset, array.format.size());
        let nth = if array.format.has_three_indices() { vector } else { 0 };
        let (index, none) = match self.storage {
            DIRECT => return Some(at + vector * size),
            INDEX_16 => {
                (u16::from_be_bytes([file[at + 2 * nth], file[at + 2 * nth + 1]]), u16::MAX)
            }
            _ => (file[at + nth].into(), u8::MAX.into()),
        };
        let offset = usize::from(index) * array.format.stride() + vector * size;
        let is_dropped = index == none && self.attribute == POSITION;
        (!is_dropped && offset + size <= array.span.len as usize)
            .then(|| array.span.start as usize + offset)
    }
}

/// Reads commands up to the end of `r`, and adds them to the shape. Its vertices come later.
pub(super) fn read_commands(
    r: &mut Reader<'_>,
    layout: &Rc<Layout>,
    shape: &mut Shape,
) -> Result<()> {
    let layout = layout.clone();
    let mut next = shape.primitives.last().map_or(0, |last| last.first + last.count);
    let read_command = move |r: &mut Reader<'_>| match r.rest()[0] {
        0 => read_no_ops(r).map(|()| None),
        opcode @ 0x80..0xc0 => {
            let kind = KINDS[usize::from(opcode >> 3 & 7)];
            let primitive = r.record("primitive", |r| {
                r.u8("opcode")?;
                r.means(|| kind);
                let count = r.u16("count")?;
                let (start, layout) = (r.offset(), layout.clone());
                r.list("vertices", count.into(), layout.stride, move |r| layout.explain_vertex(r))?;
                Ok(Primitive {
                    opcode: opcode & 0xf8,
                    first: 0,
                    count: count.into(),
                    vertices: r.since(start),
                })
            })?;
            r.trace.title(None, kind);
            Ok(Some(primitive))
        }
        opcode => Err(Error::malformed(r.offset(), format!("{opcode:#04x} is not a draw command"))),
    };
    r.run("commands", read_command, |primitive| {
        if let Some(primitive) = primitive.filter(|primitive| primitive.count > 0) {
            shape.primitives.push(Primitive { first: next, ..primitive });
            next += primitive.count;
        }
    })
}

/// Fills in the vertices of the shape's primitives from `first` on, where `slots` are the draw
/// matrices that are loaded. Returns where the first index is that leads nowhere, if one does.
pub(super) fn read_vertices(
    file: &[u8],
    layout: &Layout,
    slots: &[u16; 10],
    shape: &mut Shape,
    first: usize,
) -> Option<u64> {
    let mut vertices = Vec::new();
    for Primitive { vertices: span, .. } in &shape.primitives[first..] {
        vertices.extend((span.start as usize..span.end() as usize).step_by(layout.stride));
    }
    let has_slots = layout.columns[0].attribute == 0;
    shape.matrices.extend(vertices.iter().map(|&vertex| {
        let slot = if has_slots { usize::from(file[vertex] / 3) } else { 0 };
        *slots.get(slot).unwrap_or(&slots[0])
    }));
    let mut stray = None;
    for &column in &layout.columns {
        let Some(array @ Array { format, .. }) = column.array else { continue };
        let size = format.size();
        let mut find = |vector, vertex: usize| {
            let found = column.locate(array, vector, file, vertex);
            if found.is_none() {
                stray.get_or_insert((vertex + column.offset) as u64);
            }
            found.map(|at| (at, &file[at..at + size]))
        };
        match column.attribute {
            POSITION => {
                shape.position_size = size as u32;
                shape.positions.reserve(vertices.len());
                shape.position_offsets.reserve(vertices.len());
                for &vertex in &vertices {
                    let found =
                        find(0, vertex).map(|(at, bytes)| (at as u32, format.vector(bytes)));
                    let found = found.filter(|(_, xyz)| xyz.iter().all(|it| it.is_finite()));
                    let (offset, position) = found.unwrap_or((Shape::DROPPED, [0.0; 3]));
                    shape.position_offsets.push(offset);
                    shape.positions.push(position);
                }
            }
            NORMAL | NBT => {
                let lists = [&mut shape.normals, &mut shape.binormals, &mut shape.tangents];
                for (vector, list) in lists.into_iter().enumerate().take(format.vectors()) {
                    list.extend(vertices.iter().map(|&vertex| {
                        find(vector, vertex).map_or([0.0; 3], |(_, bytes)| format.vector(bytes))
                    }));
                }
            }
            COLOUR..UV => {
                shape.colours[(column.attribute - COLOUR) as usize].extend(vertices.iter().map(
                    |&vertex| find(0, vertex).map_or([255; 4], |(_, bytes)| format.colour(bytes)),
                ));
            }
            uv => shape.uvs[(uv - UV) as usize].extend(vertices.iter().map(|&vertex| {
                find(0, vertex).map_or([0.0; 2], |(_, bytes)| format.vector(bytes))
            })),
        }
    }
    stray
}
