//! SHP1: each shape's display lists, and the matrices that they load.

use foldhash::{HashMap, HashMapExt};

use super::super::blocks::{self, NewBlock, floats, half, halves, word, words};
use super::Mesh;
use super::arrays::Column;
use super::packets::{self, Packet};
use super::strips::{self, Primitive, Triangle};
use crate::Result;
use crate::gx::write::ALIGNMENT;
use crate::j3d::Shape;
use crate::j3d::vertices::{END, POSITION};
use crate::span::write::refusal;

const MULTI_MATRIX: u8 = 3;
const DIRECT: u32 = 1;
const INDEX_16: u32 = 3;
/// What a texture matrix's index is above its vertex's own.
const FIRST_TEXTURE_MATRIX: u8 = 30;

pub(super) struct NewShape {
    matrix_type: u8,
    attributes: Vec<u32>,
    /// Each one's matrices and display list.
    groups: Vec<(Vec<u16>, Vec<u8>)>,
    /// The radius, and then the box.
    bounds: Vec<f32>,
}

pub(super) fn box_round<'a>(points: impl Iterator<Item = &'a [f32; 3]>) -> [[f32; 3]; 2] {
    points.fold([[f32::MAX; 3], [f32::MIN; 3]], |[least, most], point| {
        [[0, 1, 2].map(|at| least[at].min(point[at])), [0, 1, 2].map(|at| most[at].max(point[at]))]
    })
}

/// Those that give a vertex its matrices: the position's, and any for textures.
fn matrix_attributes(file: &[u8], shape: &Shape) -> Option<Vec<u32>> {
    let lists = blocks::find(file, b"SHP1")?.table(file, 0x18)?;
    let list =
        (lists + half(file, shape.span.start as usize + 4)?..).step_by(8).take(POSITION as usize);
    let listed =
        list.map_while(|at| word(file, at).zip(word(file, at + 4)).filter(|it| it.0 < POSITION));
    Some(listed.filter(|it| it.1 != 0).map(|it| it.0).collect())
}

impl NewShape {
    /// It has a display list all the same, since games take every shape to have one.
    pub(super) fn empty(old: &Shape) -> Self {
        let matrix_type = old.matrix_type % MULTI_MATRIX;
        let groups = vec![(vec![0], vec![0; ALIGNMENT])];
        Self { matrix_type, attributes: vec![POSITION], groups, bounds: vec![0.0; 7] }
    }

    pub(super) fn of(
        file: &[u8],
        mesh: &Mesh,
        old: Option<&Shape>,
        (columns, matrices): (&[Column], &[u16]),
        keeps_order: bool,
        warnings: &mut Vec<String>,
    ) -> Self {
        let (old_type, name) = (old.map_or(0, |it| it.matrix_type), &mesh.name);
        let mut attributes = old.and_then(|it| matrix_attributes(file, it)).unwrap_or_default();
        let is_multi = matrices.iter().any(|&it| it != matrices[0]) || attributes.len() > 1;
        attributes.push(0);
        attributes.sort_unstable();
        attributes.dedup();
        attributes.retain(|_| is_multi);
        if is_multi && matches!(old_type, 1 | 2) {
            warnings.push(format!(
                "{name} has several joints now, so it no longer turns to the camera"
            ));
        }
        if old.is_some_and(|it| !it.binormals.is_empty()) {
            warnings
                .push(format!("{name} loses its binormals and tangents, and so its bump mapping"));
        }

        // Vertices that are stored alike are one, and only then do triangles share a side.
        let stored = |vertex: usize| halves(columns.iter().map(|it| it.1[vertex]));
        let mut firsts = HashMap::new();
        let first = |vertex: usize| {
            *firsts.entry((matrices[vertex], stored(vertex))).or_insert(vertex as u32)
        };
        let firsts: Vec<_> = (0..matrices.len()).map(first).collect();
        let triangles: Vec<_> =
            mesh.triangles.iter().map(|it| it.map(|it| firsts[it as usize])).collect();
        let group = |Packet { matrices: loaded, triangles },
                     strips: fn(&[Triangle]) -> Vec<Primitive>| {
            let mut list = Vec::new();
            for Primitive { opcode, vertices } in strips(&triangles) {
                list.extend([opcode].into_iter().chain((vertices.len() as u16).to_be_bytes()));
                for vertex in vertices.into_iter().map(|it| it as usize) {
                    let slot =
                        loaded.iter().position(|&it| it == matrices[vertex]).unwrap_or(0) as u8;
                    list.extend(
                        attributes
                            .iter()
                            .map(|&it| 3 * slot + FIRST_TEXTURE_MATRIX * u8::from(it > 0)),
                    );
                    list.extend(stored(vertex));
                }
            }
            list.resize(list.len().next_multiple_of(ALIGNMENT), 0);
            (loaded, list)
        };
        let size = |groups: &[(Vec<u16>, Vec<u8>)]| {
            groups.iter().map(|it| 16 + 2 * it.0.len() + it.1.len()).sum::<usize>()
        };
        let packets = packets::in_order(&triangles, matrices).into_iter();
        let mut groups: Vec<_> = packets.map(|it| group(it, strips::in_order)).collect();
        // Faces that lie in one plane show by their order, so that is given up only for a real gain.
        let lists = old.iter().flat_map(|it| &it.display_lists);
        let was: usize = lists.map(|it| 36 + it.len as usize).sum();
        if !keeps_order && 10 * size(&groups) > 11 * was {
            let packets = packets::in_any_order(&triangles, matrices).into_iter();
            let other: Vec<_> = packets.map(|it| group(it, strips::in_any_order)).collect();
            if size(&other) < size(&groups) {
                groups = other;
            }
        }

        let lengths = mesh.positions.iter().map(|it| it.iter().map(|it| it * it).sum::<f32>());
        let radius = lengths.fold(0.0, f32::max).sqrt();
        // Several matrices have no space in common but their owner's.
        let corners = if is_multi { mesh.bounds } else { box_round(mesh.positions.iter()) };
        attributes.extend(columns.iter().map(|it| it.0));
        let matrix_type = if is_multi { MULTI_MATRIX } else { old_type % MULTI_MATRIX };
        Self {
            matrix_type,
            attributes,
            groups,
            bounds: [&[radius], corners.as_flattened()].concat(),
        }
    }

    pub(super) fn group_count(&self) -> usize {
        self.groups.len()
    }
}

pub(super) fn block(shapes: &[NewShape]) -> Result<Vec<u8>> {
    let [mut entries, mut attributes, mut table, mut lists, mut loads, mut draws]: [Vec<u8>; 6] =
        Default::default();
    let mut places = HashMap::new();
    for shape in shapes {
        let place = *places.entry(&shape.attributes).or_insert_with(|| {
            let start = attributes.len();
            let items = shape
                .attributes
                .iter()
                .map(|&it| [it, if it < POSITION { DIRECT } else { INDEX_16 }]);
            attributes.extend(words(items.chain([[END, 0]]).flatten()));
            start
        });
        let first = draws.len() / 8;
        if (first + shape.groups.len()).max(place) > usize::from(u16::MAX) {
            return Err(refusal("the model is over the limit of 65535 groups of matrices"));
        }
        entries.extend([shape.matrix_type, 0xff]);
        entries
            .extend(halves([shape.groups.len(), place, first, first, 0xffff].map(|it| it as u16)));
        entries.extend(floats(&shape.bounds));
        for (matrices, list) in &shape.groups {
            loads.extend(halves([matrices[0], matrices.len() as u16]));
            loads.extend(words([table.len() as u32 / 2]));
            table.extend(halves(matrices.iter().copied()));
            draws.extend(words([list.len() as u32, lists.len() as u32]));
            lists.extend(list);
        }
    }
    let mut block = NewBlock::new(b"SHP1", shapes.len(), 0x2c);
    block.table(0x0c, 4, &entries);
    block.table(0x10, 4, &halves(0..shapes.len() as u16));
    block.table(0x18, ALIGNMENT, &attributes);
    block.table(0x1c, 4, &table);
    block.table(0x20, ALIGNMENT, &lists);
    block.table(0x24, 4, &loads);
    block.table(0x28, 4, &draws);
    Ok(block.finish())
}
