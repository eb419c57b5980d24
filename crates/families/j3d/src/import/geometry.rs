//! Shapes, as meshes in the game's draw order.
//!
//! The site compiles this crate for size, which makes a call of every iterator step and push. So
//! the loops over vertices and faces index into lists that have their length already.

use std::{cmp::Reverse, collections::HashMap};

use bytemuck::{cast_slice, cast_slice_mut, zeroed_vec};
use hexcavate_core::SortOnKey;
use hexcavate_core::j3d::{self, Primitive};

use super::{eyes, skeleton};
use hexcavate_scene::{
    Binding, ByteRange, Face, Layer, Mesh, Model, Result, Shape, StoredVertex, Topology,
};

/// A primitive's opcode and count.
const HEADER_SIZE: u32 = 3;

pub(super) fn add(model: &mut Model, source: &j3d::Model) -> Result<()> {
    let vertex_count = source.shapes.iter().map(|shape| shape.positions.len() as u64).sum();
    hexcavate_scene::limits::check_model(vertex_count)?;
    model.shapes.extend(source.shapes.iter().enumerate().map(|(index, shape)| Shape {
        name: format!("shape {index}"),
        visible: true,
        spans: vec![shape.span.into()],
    }));

    let mut order: Vec<usize> = source.shape_order.iter().map(|&index| index.into()).collect();
    let turns = eyes::arrange(model, source);
    // The game builds its translucent list from the front, a joint at a time.
    order.sort_on_key(|&index| {
        let shape = &source.shapes[index];
        let blends = shape.material.is_some_and(|it| model.materials[usize::from(it)].translucent);
        let turn = shape.material.map_or(eyes::Turn::Rest, |it| turns[usize::from(it)]);
        (turn, blends.then_some(Reverse(shape.joint)))
    });
    let mut is_drawn = vec![false; source.shapes.len()];
    model.faces.reserve(source.shapes.iter().map(j3d::Shape::triangle_count).sum());
    let matrices = 0..source.draw_matrices.len();
    let mut builder = Builder {
        bases: matrices.map(|matrix| skeleton::binding(source, matrix as u16)).collect(),
        main_nodes: (0..model.bindings.len()).map(|it| model.main_node(it as u32)).collect(),
        billboards: HashMap::new(),
        stored: vec![0; (vertex_count as usize).next_power_of_two()],
        crowded_out: HashMap::new(),
        model,
        source,
    };
    for index in order {
        is_drawn[index] = true;
        builder.add_shape(index, Layer::Surface);
    }
    for index in (0..source.shapes.len()).filter(|&index| !is_drawn[index]) {
        builder.add_shape(index, Layer::Undrawn);
    }
    Ok(())
}

struct Builder<'a> {
    model: &'a mut Model,
    source: &'a j3d::Model,
    /// Each draw matrix's binding.
    bases: Vec<u32>,
    /// Each binding's [`Model::main_node`].
    main_nodes: Vec<u32>,
    /// Bindings, by their base and whether they are upright.
    billboards: HashMap<(u32, bool), u32>,
    /// By the low bits of an offset: 0, or one more than the first stored vertex to have them.
    stored: Vec<u32>,
    /// The other stored vertices, by their offset and binding.
    crowded_out: HashMap<(u32, u32), u32>,
}

impl Builder<'_> {
    fn add_shape(&mut self, index: usize, layer: Layer) {
        let shape = &self.source.shapes[index];
        // The plain material follows the file's.
        let material = shape.material.map_or(self.source.materials.len() as u32, u32::from);
        let mut number = 0;
        for topology in [Topology::Triangles, Topology::Lines, Topology::Points] {
            if !shape.primitives.iter().any(|it| topology_of(it) == topology) {
                continue;
            }
            let mut mesh = Mesh::new(Some(material), layer, topology);
            mesh.shape = Some(index as u32);
            self.add_vertices(&mut mesh, shape);
            let elements = elements(shape, topology);
            self.add_faces(&mut mesh, &shape.primitives, &elements, number);
            number += elements.len() as u32;
            self.model.meshes.push(mesh);
        }
    }

    fn add_vertices(&mut self, mesh: &mut Mesh, shape: &j3d::Shape) {
        mesh.positions = cast_slice(&shape.positions).to_vec();
        mesh.normals = cast_slice(&shape.normals).to_vec();
        for [x, y, z] in cast_slice_mut::<_, [f32; 3]>(&mut mesh.normals) {
            let scale = 1.0 / (*x * *x + *y * *y + *z * *z).sqrt();
            let is_usable = scale > 0.0 && scale < f32::INFINITY;
            [*x, *y, *z] = if is_usable { [*x * scale, *y * scale, *z * scale] } else { [0.0; 3] };
        }
        mesh.binormals = cast_slice(&shape.binormals).to_vec();
        mesh.tangents = cast_slice(&shape.tangents).to_vec();
        mesh.colours = shape.colours.clone();
        mesh.uvs = shape.uvs.each_ref().map(|set| cast_slice(set).to_vec());

        let (count, mask) = (shape.positions.len(), self.stored.len() - 1);
        (mesh.bindings, mesh.sources) = (vec![0; count], vec![0; count]);
        let (bindings, sources) = (&mut mesh.bindings[..], &mut mesh.sources[..]);
        let (matrices, offsets) = (&shape.matrices[..], &shape.position_offsets[..]);
        for vertex in 0..count {
            let mut binding = self.bases.as_slice()[usize::from(matrices[vertex])];
            if let 1 | 2 = shape.matrix_type {
                binding = self.billboard(binding, shape.matrix_type == 2);
            }
            let (offset, known) = (offsets[vertex], self.model.vertices.as_slice());
            bindings[vertex] = binding;
            if offset == j3d::Shape::DROPPED {
                sources[vertex] = Mesh::NO_SOURCE;
                continue;
            }
            let slot = &mut self.stored.as_mut_slice()[(offset as usize / 2) & mask];
            let next = known.len() as u32;
            if *slot == 0 {
                *slot = next + 1;
            }
            sources[vertex] = match known.get(*slot as usize - 1) {
                Some(first) if first.span.start != offset || first.binding != binding => {
                    *self.crowded_out.entry((offset, binding)).or_insert(next)
                }
                _ => *slot - 1,
            };
            if sources[vertex] == next {
                let span = ByteRange::new(offset, shape.position_size);
                let position = mesh.positions.as_slice()[vertex];
                self.model.vertices.push(StoredVertex { position, binding, span });
            }
        }
    }

    fn billboard(&mut self, base: u32, upright: bool) -> u32 {
        *self.billboards.entry((base, upright)).or_insert_with(|| {
            self.model.bindings.push(Binding::Billboard { base, upright });
            self.main_nodes.push(self.main_nodes[base as usize]);
            self.model.bindings.len() as u32 - 1
        })
    }

    /// `number` is the first element's.
    fn add_faces(
        &mut self,
        mesh: &mut Mesh,
        primitives: &[Primitive],
        elements: &[[u32; 3]],
        number: u32,
    ) {
        let (corners, before) = (mesh.topology as usize, self.model.faces.len() as u32);
        let mut all_faces: Vec<Face> = zeroed_vec(elements.len());
        (mesh.indices, mesh.faces) = (vec![0; 3 * elements.len()], vec![0; elements.len()]);
        let (faces, indices, owners) = (&mut *all_faces, &mut *mesh.indices, &mut *mesh.faces);
        let (sources, bindings, nodes) = (&*mesh.sources, &*mesh.bindings, &*self.main_nodes);
        let (mut primitive, mut kept) = (0, 0);
        #[expect(clippy::needless_range_loop, reason = "an iterator would be a call")]
        for place in 0..elements.len() {
            let [a, b, c] = elements[place];
            let lacks = |corner: u32| sources[corner as usize] == Mesh::NO_SOURCE;
            if lacks(a) || lacks(b) || lacks(c) {
                continue;
            }
            while c >= primitives[primitive].first + primitives[primitive].count {
                primitive += 1;
            }
            let (record, detail) = face_bytes(&primitives[primitive], [a, b, c]);
            let node = nodes[bindings[c as usize] as usize];
            faces[kept] = Face { record, detail, node, number: number + place as u32 };
            owners[kept] = before + kept as u32;
            // Corners are stored clockwise. A line or point's surplus ones are written over.
            let at = kept * corners;
            (indices[at], indices[at + 1], indices[at + 2]) = (a, c, b);
            kept += 1;
        }
        self.model.faces.extend_from_slice(&faces[..kept]);
        mesh.indices.truncate(kept * corners);
        mesh.faces.truncate(kept);
        if mesh.topology == Topology::Triangles {
            mesh.edges = vec![0b111; kept];
        }
    }
}

/// A face's record is the run of corners that ends with the last. A fan's hub, or the first
/// corner of a quad's second half, lies apart from that.
#[inline(always)]
fn face_bytes(primitive: &Primitive, [a, b, last]: [u32; 3]) -> (ByteRange, ByteRange) {
    let (low, middle) = if a < b { (a, b) } else { (b, a) };
    let start = primitive.vertices.start as u32;
    let stride = primitive.vertices.len as u32 / primitive.count;
    let offset = |vertex: u32| start + (vertex - primitive.first) * stride;
    let is_apart = low + 1 < middle;
    let first = if is_apart { middle } else { low };
    let detail = match is_apart {
        true if low == primitive.first => ByteRange::new(start - HEADER_SIZE, HEADER_SIZE + stride),
        true => ByteRange::new(offset(low), stride),
        false => ByteRange::new(start - HEADER_SIZE, HEADER_SIZE),
    };
    (ByteRange::new(offset(first), (last + 1 - first) * stride), detail)
}

#[inline(always)]
fn topology_of(primitive: &Primitive) -> Topology {
    match primitive.opcode {
        0xa8 | 0xb0 => Topology::Lines,
        0xb8 => Topology::Points,
        _ => Topology::Triangles,
    }
}

/// A line or point repeats its first corner. The last is the latest in the display list.
fn elements(shape: &j3d::Shape, topology: Topology) -> Vec<[u32; 3]> {
    if topology == Topology::Triangles {
        return shape.triangles();
    }
    let mut elements = Vec::new();
    for primitive in shape.primitives.iter().filter(|it| topology_of(it) == topology) {
        let (back, step) = (topology as u32 - 1, if primitive.opcode == 0xa8 { 2 } else { 1 });
        for end in (primitive.first + back..primitive.first + primitive.count).step_by(step) {
            elements.push([end - back, end - back, end]);
        }
    }
    elements
}
