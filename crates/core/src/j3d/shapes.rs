//! SHP1: shapes, each a few groups of draw commands with the matrices that they need.

use std::rc::Rc;

use super::blocks::{File, read_bounds, read_count, remap};
use super::display_list::{self, Layout, Primitive};
use super::vertices::{Arrays, list_length, read_attribute};
use crate::read::{Pointer, Reader};
use crate::{Error, Result, Span, limits};

const ENTRY_SIZE: u64 = 0x28;
const MULTI_MATRIX: u8 = 3;

/// Geometry that is drawn with one material.
///
/// Its vertices are in the order of its display lists, with their indices followed. Each list of
/// attributes has an item for every vertex, or is empty.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Shape {
    /// 0 one matrix, 1 a billboard, 2 a billboard that turns about Y, 3 several matrices.
    pub matrix_type: u8,
    /// The joint that owns it. That orders it, but does not move it.
    pub joint: Option<u16>,
    /// The index of its material.
    pub material: Option<u16>,
    /// Its entry.
    pub span: Span,
    /// The display list of each matrix group.
    pub display_lists: Vec<Span>,
    /// The draw commands of those lists.
    pub primitives: Vec<Primitive>,
    /// In the space of each vertex's draw matrix.
    pub positions: Vec<[f32; 3]>,
    /// Where in the file each position is stored, or [`DROPPED`](Self::DROPPED).
    pub position_offsets: Vec<u32>,
    /// The bytes in a stored position.
    pub position_size: u32,
    /// Each vertex's index into [`Model::draw_matrices`](super::Model::draw_matrices).
    pub matrices: Vec<u16>,
    /// As stored: they need not have unit length, and may be zero.
    pub normals: Vec<[f32; 3]>,
    /// Where in the file each normal is stored, or [`DROPPED`](Self::DROPPED).
    pub normal_offsets: Vec<u32>,
    /// The second vector of an NBT normal.
    pub binormals: Vec<[f32; 3]>,
    /// The third vector of an NBT normal.
    pub tangents: Vec<[f32; 3]>,
    /// The two sets of colours.
    pub colours: [Vec<[u8; 4]>; 2],
    /// The eight sets of texture coordinates.
    pub uvs: [Vec<[f32; 2]>; 8],
}

impl Shape {
    /// Marks a vertex with no usable position. Whatever touches one is not to be drawn.
    pub const DROPPED: u32 = u32::MAX;

    /// An index buffer: the [triangles](Primitive::triangles) of all its primitives, in order.
    pub fn triangles(&self) -> Vec<[u32; 3]> {
        let mut triangles = vec![[0; 3]; self.triangle_count()];
        self.primitives
            .iter()
            .fold(&mut triangles[..], |rest, primitive| primitive.write_triangles(rest));
        triangles
    }

    /// The triangles of all its primitives, degenerate ones included.
    pub fn triangle_count(&self) -> usize {
        self.primitives.iter().map(|primitive| primitive.triangles().len()).sum()
    }
}

struct Tables<'a> {
    arrays: &'a Arrays,
    block: Span,
    matrix_count: usize,
    attributes: Pointer,
    matrix_table: Pointer,
    lists: Pointer,
    matrix_records: Pointer,
    draw_records: Pointer,
}

pub(super) fn read(
    file: &mut File<'_>,
    r: &mut Reader<'_>,
    block: Span,
    arrays: &Arrays,
    matrix_count: usize,
) -> Result<Vec<Shape>> {
    let count = read_count(r)?;
    let mut pointer = |name| file.suspects.table(r, block, name);
    let (entries, order, names) = (pointer("entries")?, pointer("remap")?, pointer("names")?);
    let tables = Tables {
        arrays,
        block,
        matrix_count,
        attributes: pointer("attribute_lists")?,
        matrix_table: pointer("matrix_table")?,
        lists: pointer("display_lists")?,
        matrix_records: pointer("matrix_records")?,
        draw_records: pointer("draw_records")?,
    };
    file.suspects.counts(block, count, order, 2);
    file.names(names)?;
    let (mut shapes, mut vertices) = (Vec::new(), 0);
    for (index, entry) in remap(r, order, count)?.into_iter().enumerate() {
        file.budget.spend(16 * ENTRY_SIZE, entries.at)?;
        let r = &mut file.entry(r, [entries, order], [index as u16, entry], ENTRY_SIZE)?;
        let shape = r.record("shapes", |r| read_shape(file, r, &tables, &mut vertices))?;
        if r.trace.is_on() {
            r.trace.title(Some(index), &format!("{} triangles", shape.triangle_count()));
        }
        shapes.push(shape);
    }
    Ok(shapes)
}

/// Reads a u16 that counts in `unit`s from the start of `table`, and says where that leads.
fn read_place(
    r: &mut Reader<'_>,
    name: &'static str,
    table: Pointer,
    unit: u64,
) -> Result<Pointer> {
    let (at, target) = (r.offset(), table.target + u64::from(r.u16(name)?) * unit);
    r.leads_to(Some(target));
    Ok(Pointer { name, at, target })
}

fn read_shape(
    file: &mut File<'_>,
    r: &mut Reader<'_>,
    tables: &Tables<'_>,
    vertices: &mut u64,
) -> Result<Shape> {
    let start = r.offset();
    let (matrix_type, groups, [attributes, matrix_records, draw_records]) =
        r.record("entry", |r| {
            let kind = r.choice("matrix_type", &["single", "billboard", "Y billboard", "multi"])?;
            r.unused(1)?;
            let groups = r.u16("group_count")?;
            let places = [
                read_place(r, "attribute_list", tables.attributes, 1)?,
                read_place(r, "first_matrix_record", tables.matrix_records, 8)?,
                read_place(r, "first_draw_record", tables.draw_records, 8)?,
            ];
            r.unused(2)?;
            read_bounds(r)?;
            Ok((kind, groups, places))
        })?;
    let mut shape = Shape { matrix_type, span: r.since(start), ..Shape::default() };

    let list = &mut file.reach(r, attributes, 8)?;
    let listed = list.array("attributes", list_length(list, 8)?, 8, |r| {
        let (attribute, storage) = (read_attribute(r)?, r.u32("storage")?);
        r.one_of(&["absent", "direct", "u8 index", "u16 index"]);
        Ok((attribute, storage))
    })?;
    let layout = Layout::new(listed, tables.arrays, attributes.target);
    let Some(layout) = file.tolerate(layout, "the shape is left out")?.map(Rc::new) else {
        return Ok(shape);
    };

    let room = tables.block.end().saturating_sub(draw_records.target) / 8;
    if (1..groups.into()).contains(&room) && !file.is_cut() {
        bail!(malformed, start + 2, "group_count is {groups}, but the block has room for {room}");
    }
    let bytes = file.whole.rest();
    let mut slots = [0; 10];
    for group in 0..u64::from(groups) {
        r.record("groups", |r| {
            let [matrix_record, draw_record] = [matrix_records, draw_records]
                .map(|first| Pointer { target: first.target + 8 * group, ..first });
            let record = &mut file.reach(r, matrix_record, 8)?;
            load_slots(file, record, tables, matrix_type, &mut slots)?;
            let list = file.reach(r, draw_record, 8)?.record("draw_record", |r| {
                let size = r.u32("size")?;
                let start = tables.lists.target + u64::from(r.u32("offset")?);
                r.leads_to(Some(start));
                Ok(Span::new(start, size.into()))
            })?;
            let commands = &mut r.within(list);
            file.budget.spend(commands.extent().len + 32, draw_record.target)?;
            if commands.extent() != list {
                let cause = format!("a display list of {} bytes runs past the end", list.len);
                let field = if list.start < file.whole.extent().end() { 0 } else { 4 };
                let outcome = Err::<(), _>(Error::malformed(draw_record.target + field, cause));
                file.tolerate(outcome, "what there is of it is drawn")?;
            }
            let first = shape.primitives.len();
            let outcome = display_list::read_commands(commands, &layout, &mut shape);
            file.tolerate(outcome, "the rest of the display list is left out")?;
            *vertices += shape.primitives[first..]
                .iter()
                .map(|primitive| u64::from(primitive.count))
                .sum::<u64>();
            limits::check_vertices(*vertices, commands.extent().start)?;
            display_list::read_matrices(bytes, &layout, &slots, &mut shape, first);
            shape.display_lists.push(commands.extent());
            Ok(())
        })?;
        r.trace.amend(|field| field.index = Some(group));
    }
    if let Some(stray) = display_list::read_vertices(bytes, &layout, &mut shape) {
        file.warn(stray, || "an index leads past the end of its array".into());
    }
    Ok(shape)
}

/// The hardware has ten matrix slots, and a group loads only those that it must change.
fn load_slots(
    file: &mut File<'_>,
    r: &mut Reader<'_>,
    tables: &Tables<'_>,
    matrix_type: u8,
    slots: &mut [u16; 10],
) -> Result<()> {
    const KEEP: u16 = u16::MAX;
    let start = r.offset();
    let (single, count, first) = r.record("matrix_record", |r| {
        let (single, count) = (r.u16("single_matrix")?, r.u16("count")?);
        let first = tables.matrix_table.target + 2 * u64::from(r.u32("first")?);
        r.leads_to(Some(first));
        Ok((single, count, first))
    })?;
    let (first, len) =
        (Pointer { name: "first", at: start + 4, target: first }, count.min(10).into());
    let listed = file.reach(r, first, 2 * len).and_then(|mut r| {
        r.array("slots", len, 2, |r| {
            let matrix = r.u16("draw_matrix")?;
            if matrix == KEEP {
                r.means(|| "as before");
            }
            Ok(matrix)
        })
    });
    let matrices = match matrix_type {
        MULTI_MATRIX if count > 0 => listed?,
        _ => vec![single],
    };
    for (slot, matrix) in slots.iter_mut().zip(matrices) {
        if usize::from(matrix) < tables.matrix_count {
            *slot = matrix;
        } else if matrix != KEEP {
            file.warn(start, || format!("there is no draw matrix {matrix}"));
        }
    }
    Ok(())
}
