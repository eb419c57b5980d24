//! A shape's draw commands, and the vertices that they list.

use std::rc::Rc;

use super::Shape;
use super::vertices::{ATTRIBUTES, Array, Arrays, COLOUR, END, NBT, NORMAL, POSITION, UV};
use crate::gx::commands::read_no_ops;
use crate::read::Reader;
use crate::{Error, Result, SortOnKey, Span};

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
    #[inline(always)]
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [u32; 3]> + use<> {
        let Self { opcode, first, count, .. } = *self;
        let triangles = match opcode {
            0x80 | 0x88 => count / 4 * 2,
            0x90 => count / 3,
            0x98 | 0xa0 => count.saturating_sub(2),
            _ => 0,
        };
        (0..triangles).map(move |n| {
            let [a, b, c] = match opcode {
                0x90 => [3 * n, 3 * n + 1, 3 * n + 2],
                0x98 => [n + n % 2, n + 1 - n % 2, n + 2],
                0xa0 => [0, n + 1, n + 2],
                _ => [n / 2 * 4, n / 2 * 4 + 1 + n % 2, n / 2 * 4 + 2 + n % 2],
            };
            [first + a, first + b, first + c]
        })
    }

    /// Writes its triangles at the start of `buffer`, and returns the rest.
    pub(super) fn write_triangles<'a>(&self, buffer: &'a mut [[u32; 3]]) -> &'a mut [[u32; 3]] {
        let (own, rest) = buffer.split_at_mut(self.triangles().len());
        own.iter_mut().zip(self.triangles()).for_each(|(slot, triangle)| *slot = triangle);
        rest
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
        attributes.sort_on_key(place);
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
                    bail!(malformed, at, "attribute {attribute} cannot have storage {storage}");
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

    /// Where in `file` one vector of this attribute lies for each of `vertices`, or else
    /// [`Shape::DROPPED`]. `stray` gets the place of the first index that leads nowhere.
    #[inline(never)]
    fn locate(
        self,
        array: Array,
        vector: usize,
        file: &[u8],
        vertices: &[u32],
        stray: &mut Option<u64>,
    ) -> Vec<u32> {
        let (size, stride) = (array.format.size() as u32, array.format.stride() as u32);
        let (column, skipped) = (self.offset as u32, vector as u32 * size);
        if self.storage == DIRECT {
            return vertices.iter().map(|vertex| vertex + column + skipped).collect();
        }
        let (is_wide, nth) = (self.storage == INDEX_16, vector % self.indices());
        let stored = (array.span.len as u32 + stride).saturating_sub(skipped + size) / stride;
        // The greatest index stands for no position at all.
        let greatest = if is_wide { u16::MAX.into() } else { u8::MAX.into() };
        let count = if self.attribute == POSITION { stored.min(greatest) } else { stored };
        let start = (array.span.start + u64::from(skipped)) as u32;
        let place =
            |index: u32| if index < count { start + index * stride } else { Shape::DROPPED };
        let within = self.offset + (nth << u8::from(is_wide));
        let places: Vec<u32> = if is_wide {
            let index = |at: usize| file[at..at + 2].try_into().map_or(0, u16::from_be_bytes);
            vertices.iter().map(|&vertex| place(index(vertex as usize + within).into())).collect()
        } else {
            vertices.iter().map(|&vertex| place(file[vertex as usize + within].into())).collect()
        };
        if stray.is_none() && places.contains(&Shape::DROPPED) {
            let first = places.iter().position(|&place| place == Shape::DROPPED);
            *stray = first.map(|first| (vertices[first] + column).into());
        }
        places
    }
}

/// Inlined, so that a load sheds the tracing.
#[inline(always)]
fn read_command(r: &mut Reader<'_>, layout: &Rc<Layout>) -> Result<Option<Primitive>> {
    match r.rest()[0] {
        0 => read_no_ops(r).map(|()| None),
        opcode @ 0x80..0xc0 => {
            let kind = KINDS[usize::from(opcode >> 3 & 7)];
            let primitive = r.record(
                "primitive",
                #[inline(always)]
                |r| {
                    r.u8("opcode")?;
                    r.means(|| kind);
                    let count = r.u16("count")?;
                    let (start, layout) = (r.offset(), layout.clone());
                    r.list("vertices", count.into(), layout.stride, move |r| {
                        layout.explain_vertex(r)
                    })?;
                    Ok(Primitive {
                        opcode: opcode & 0xf8,
                        first: 0,
                        count: count.into(),
                        vertices: r.since(start),
                    })
                },
            )?;
            r.trace.title(None, kind);
            Ok(Some(primitive))
        }
        opcode => Err(Error::malformed(r.offset(), format!("{opcode:#04x} is not a draw command"))),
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
    r.run(
        "commands",
        #[inline(always)]
        move |r| read_command(r, &layout),
        |primitive| {
            if let Some(primitive) = primitive.filter(|primitive| primitive.count > 0) {
                shape.primitives.push(Primitive { first: next, ..primitive });
                next += primitive.count;
            }
        },
    )
}

/// Notes the draw matrix of each vertex of the shape's primitives from `first` on, where `slots`
/// are the matrices that are loaded.
pub(super) fn read_matrices(
    file: &[u8],
    layout: &Layout,
    slots: &[u16; 10],
    shape: &mut Shape,
    first: usize,
) {
    let has_slots = layout.columns[0].attribute == 0;
    let count = shape.primitives.last().map_or(0, |last| last.first + last.count);
    shape.matrices.resize(count as usize, slots[0]);
    for primitive in shape.primitives[first..].iter().filter(|_| has_slots) {
        let mut vertex = primitive.vertices.start as usize;
        for matrix in &mut shape.matrices[primitive.first as usize..][..primitive.count as usize] {
            *matrix = *slots.get(usize::from(file[vertex] / 3)).unwrap_or(&slots[0]);
            vertex += layout.stride;
        }
    }
}

/// Fills in the shape's vertices. Returns where the first index is that leads nowhere, if one does.
pub(super) fn read_vertices(file: &[u8], layout: &Layout, shape: &mut Shape) -> Option<u64> {
    let mut vertices = vec![0; shape.matrices.len()];
    for primitive in &shape.primitives {
        let mut start = primitive.vertices.start as u32;
        for vertex in &mut vertices[primitive.first as usize..][..primitive.count as usize] {
            (*vertex, start) = (start, start + layout.stride as u32);
        }
    }
    let mut stray = None;
    for &column in &layout.columns {
        let Some(array @ Array { format, .. }) = column.array else { continue };
        let mut locate = |vector| column.locate(array, vector, file, &vertices, &mut stray);
        match column.attribute {
            POSITION => {
                shape.position_size = format.size() as u32;
                shape.position_offsets = locate(0);
                shape.positions = format.vectors_at(file, &shape.position_offsets);
                for (xyz, offset) in shape.positions.iter_mut().zip(&mut shape.position_offsets) {
                    if !(xyz[0].is_finite() & xyz[1].is_finite() & xyz[2].is_finite()) {
                        (*xyz, *offset) = ([0.0; 3], Shape::DROPPED);
                    }
                }
            }
            NORMAL | NBT => {
                let lists = [&mut shape.normals, &mut shape.binormals, &mut shape.tangents];
                for (vector, list) in lists.into_iter().enumerate().take(format.vectors()) {
                    let offsets = locate(vector);
                    *list = format.vectors_at(file, &offsets);
                    if vector == 0 {
                        shape.normal_offsets = offsets;
                    }
                }
            }
            COLOUR..UV => {
                let set = (column.attribute - COLOUR) as usize;
                shape.colours[set] = format.colours_at(file, &locate(0));
            }
            uv => shape.uvs[(uv - UV) as usize] = format.vectors_at(file, &locate(0)),
        }
    }
    stray
}
