//! Shapes, as meshes in the game's draw order.

use std::{cmp::Reverse, collections::HashMap};

use glam::{Vec2, Vec3};
use hexcavate_core::{
    Span,
    j3d::{self, Primitive},
};

use super::skeleton;
use crate::{
    Binding, ByteRange, Error, Face, Layer, MAX_VERTICES, Mesh, Model, Result, Shape, StoredVertex,
    Topology,
};

/// A primitive's opcode and count.
const HEADER_SIZE: u64 = 3;

pub(super) fn add(model: &mut Model, source: &j3d::Model) -> Result<()> {
    let vertex_count = source.shapes.iter().map(|shape| shape.positions.len() as u64).sum();
    if vertex_count > MAX_VERTICES {
        return Err(Error::TooManyVertices(vertex_count));
    }
    model.shapes.extend(source.shapes.iter().enumerate().map(|(index, shape)| Shape {
        name: format!("shape {index}"),
        visible: true,
        spans: vec![shape.span.into()],
    }));

    let mut order: Vec<usize> = source.shape_order.iter().map(|&index| index.into()).collect();
    // The game builds its translucent list from the front, a joint at a time.
    order.sort_by_key(|&index| {
        let shape = &source.shapes[index];
        let blends = shape.material.is_some_and(|it| model.materials[usize::from(it)].translucent);
        blends.then_some(Reverse(shape.joint))
    });
    let mut is_drawn = vec![false; source.shapes.len()];
    let mut builder = Builder { model, source, billboards: HashMap::new(), stored: HashMap::new() };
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
    /// Bindings, by their base and whether they are upright.
    billboards: HashMap<(u32, bool), u32>,
    /// Stored vertices, by their offset and binding.
    stored: HashMap<(u32, u32), u32>,
}

impl Builder<'_> {
    fn add_shape(&mut self, index: usize, layer: Layer) {
        let shape = &self.source.shapes[index];
        // The plain material follows the file's.
        let material = shape.material.map_or(self.source.materials.len() as u32, u32::from);
        let mut number = 0;
        for topology in [Topology::Triangles, Topology::Lines, Topology::Points] {
            let primitives = shape.primitives.iter().filter(|it| topology_of(it) == topology);
            if primitives.clone().next().is_none() {
                continue;
            }
            let mut mesh = Mesh::new(Some(material), layer, topology);
            mesh.shape = Some(index as u32);
            self.add_vertices(&mut mesh, shape);
            for primitive in primitives {
                for_each_element(primitive, |corners| {
                    if corners.iter().all(|&it| mesh.sources[it as usize] != Mesh::NO_SOURCE) {
                        self.add_face(&mut mesh, primitive, corners, number);
                    }
                    number += 1;
                });
            }
            self.model.meshes.push(mesh);
        }
    }

    fn add_vertices(&mut self, mesh: &mut Mesh, shape: &j3d::Shape) {
        let directions = |list: &[[f32; 3]]| list.iter().map(|&it| Vec3::from(it)).collect();
        mesh.positions = directions(&shape.positions);
        mesh.normals = shape.normals.iter().map(|&it| Vec3::from(it).normalize_or_zero()).collect();
        (mesh.binormals, mesh.tangents) =
            (directions(&shape.binormals), directions(&shape.tangents));
        mesh.colors = shape.colours.clone();
        mesh.uvs = shape.uvs.each_ref().map(|set| set.iter().map(|&it| Vec2::from(it)).collect());

        let vertices = mesh.positions.iter().zip(&shape.position_offsets).zip(&shape.matrices);
        for ((&position, &offset), &matrix) in vertices {
            let binding = self.binding(matrix, shape.matrix_type);
            mesh.bindings.push(binding);
            mesh.sources.push(match offset {
                j3d::Shape::DROPPED => Mesh::NO_SOURCE,
                _ => *self.stored.entry((offset, binding)).or_insert_with(|| {
                    let span = ByteRange::new(offset, shape.position_size);
                    self.model.vertices.push(StoredVertex { position, binding, span });
                    self.model.vertices.len() as u32 - 1
                }),
            });
        }
    }

    fn binding(&mut self, draw_matrix: u16, matrix_type: u8) -> u32 {
        let base = skeleton::binding(self.source, draw_matrix);
        if !matches!(matrix_type, 1 | 2) {
            return base;
        }
        let upright = matrix_type == 2;
        *self.billboards.entry((base, upright)).or_insert_with(|| {
            self.model.bindings.push(Binding::Billboard { base, upright });
            self.model.bindings.len() as u32 - 1
        })
    }

    fn add_face(&mut self, mesh: &mut Mesh, primitive: &Primitive, corners: &[u32], number: u32) {
        // The record is the run of corners that ends with the last. A fan's hub, or the first
        // corner of a quad's second half, lies apart from that.
        let last = corners[corners.len() - 1];
        let run = (0..corners.len() as u32).take_while(|&back| {
            last.checked_sub(back).is_some_and(|vertex| corners.contains(&vertex))
        });
        let first = last + 1 - run.count() as u32;
        let span = |vertex| primitive.vertex_span(vertex);
        let header = primitive.vertices.start.saturating_sub(HEADER_SIZE);
        let detail = match corners.iter().find(|&&vertex| vertex < first) {
            Some(&apart) if apart == primitive.first => Span::between(header, span(apart).end()),
            Some(&apart) => span(apart),
            None => Span::new(header, HEADER_SIZE),
        };
        mesh.faces.push(self.model.faces.len() as u32);
        self.model.faces.push(Face {
            record: Span::between(span(first).start, span(last).end()).into(),
            detail: detail.into(),
            node: self.model.main_node(mesh.bindings[last as usize]),
            number,
        });
        match *corners {
            // Corners are stored clockwise.
            [a, b, c] => {
                mesh.indices.extend([a, c, b]);
                mesh.edges.push(0b111);
            }
            _ => mesh.indices.extend(corners),
        }
    }
}

fn topology_of(primitive: &Primitive) -> Topology {
    match primitive.opcode {
        0xa8 | 0xb0 => Topology::Lines,
        0xb8 => Topology::Points,
        _ => Topology::Triangles,
    }
}

/// Each element's last corner is its latest in the display list.
fn for_each_element(primitive: &Primitive, mut visit: impl FnMut(&[u32])) {
    let vertices = primitive.first..primitive.first + primitive.count;
    match primitive.opcode {
        0xa8 => vertices.skip(1).step_by(2).for_each(|end| visit(&[end - 1, end])),
        0xb0 => vertices.skip(1).for_each(|end| visit(&[end - 1, end])),
        0xb8 => vertices.for_each(|point| visit(&[point])),
        _ => primitive.triangles().for_each(|corners| visit(&corners)),
    }
}
