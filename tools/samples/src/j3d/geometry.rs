//! VTX1, EVP1, DRW1 and SHP1, which share the work of indexing vertices.

use glam::{Mat4, Vec3};

use super::out::{Out, Pool};
use super::{Model, Primitive, Shape, Style, Vertex};

type Weights = Vec<(usize, f32)>;

/// The attribute of each array, in the order of VTX1's offsets.
const ATTRIBUTES: [usize; 13] = [9, 10, 25, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20];
const UV_BITS: u8 = 9;

pub(super) struct Blocks {
    pub(super) vtx1: Vec<u8>,
    pub(super) evp1: Vec<u8>,
    pub(super) drw1: Vec<u8>,
    pub(super) shp1: Vec<u8>,
    /// Of matrix groups and of positions.
    pub(super) counts: [usize; 2],
}

#[derive(Default)]
struct Writer {
    style: Style,
    /// One for each joint.
    joint_from_model: Vec<Mat4>,
    envelopes: Vec<Weights>,
    arrays: [Pool; 13],
    attribute_lists: Out,
    matrix_table: Out,
    display_lists: Out,
    matrix_records: Out,
    draw_records: Out,
}

fn numbers(values: &[f32], fraction_bits: Option<u8>) -> Vec<u8> {
    match fraction_bits {
        Some(bits) => values
            .iter()
            .flat_map(|value| ((value * f32::from(1_u16 << bits)).round() as i16).to_be_bytes())
            .collect(),
        None => values.iter().flat_map(|value| value.to_be_bytes()).collect(),
    }
}

impl Writer {
    /// DRW1 lists every joint, and then the envelopes.
    fn draw_matrix(&mut self, shape: &Shape, vertex: &Vertex) -> usize {
        match vertex.weights[..] {
            [] => shape.joint,
            [(joint, _)] => joint,
            _ => {
                let known = self.envelopes.iter().position(|known| *known == vertex.weights);
                self.joint_from_model.len()
                    + known.unwrap_or_else(|| {
                        self.envelopes.push(vertex.weights.clone());
                        self.envelopes.len() - 1
                    })
            }
        }
    }

    /// Each attribute's array, and its value there.
    fn values(&self, vertex: &Vertex, matrix: usize) -> Vec<(usize, Vec<u8>)> {
        let style = self.style;
        let space = self.joint_from_model.get(matrix).copied().unwrap_or(Mat4::IDENTITY);
        let mut values = vec![(
            0,
            numbers(space.transform_point3(vertex.position).as_ref(), style.position_bits),
        )];
        let normals =
            vertex.normals.iter().map(|&it| space.transform_vector3(it).normalize_or_zero());
        let normals: Vec<f32> = normals.flat_map(|normal| normal.to_array()).collect();
        if !normals.is_empty() {
            values.push((
                if normals.len() == 3 { 1 } else { 2 },
                numbers(&normals, style.normal_bits),
            ));
        }
        values.extend(vertex.colour.map(|colour| (3, colour.to_vec())));
        values.extend(
            (5..).zip(&vertex.uvs).map(|(array, uv)| (array, numbers(uv.as_ref(), Some(UV_BITS)))),
        );
        values
    }

    fn put_shape(&mut self, shape: &Shape, entries: &mut Out) {
        // Primitives are gathered into groups that need at most ten matrices.
        let mut groups: Vec<(Vec<usize>, Vec<&Primitive>)> = Vec::new();
        for primitive in &shape.primitives {
            let needed: Vec<_> =
                primitive.vertices.iter().map(|it| self.draw_matrix(shape, it)).collect();
            let with = |known: &[usize]| {
                let all: std::collections::BTreeSet<_> =
                    known.iter().chain(&needed).copied().collect();
                all.into_iter().collect::<Vec<_>>()
            };
            match groups.last_mut().filter(|(matrices, _)| with(matrices).len() <= 10) {
                Some((matrices, primitives)) => {
                    *matrices = with(matrices);
                    primitives.push(primitive);
                }
                None => groups.push((with(&[]), vec![primitive])),
            }
        }
        let is_multi = groups.len() > 1 || groups[0].0.len() > 1;
        let index_bytes =
            usize::from(is_multi) * (1 + usize::from(self.style.has_tex_matrix_indices));

        let first_record = self.draw_records.0.len() / 8;
        entries.bytes(&[shape.billboard.unwrap_or(3 * u8::from(is_multi)), 0xff]).u16(groups.len());
        entries.u16(self.attribute_lists.0.len()).u16(first_record).u16(first_record).pad(2);
        let points = || shape.primitives.iter().flat_map(|it| &it.vertices).map(|it| it.position);
        let (min, max) = (points().fold(Vec3::MAX, Vec3::min), points().fold(Vec3::MIN, Vec3::max));
        entries.f32s(&[min.distance(max) / 2.]).f32s(min.as_ref()).f32s(max.as_ref());

        let indexed = self.values(&shape.primitives[0].vertices[0], 0);
        let direct = (0..index_bytes).map(|attribute| (attribute, 1));
        for (attribute, storage) in
            direct.chain(indexed.iter().map(|(array, _)| (ATTRIBUTES[*array], 3)))
        {
            self.attribute_lists.u32(attribute).u32(storage);
        }
        self.attribute_lists.u32(0xff).u32(0);

        let mut slots = Vec::new();
        for (matrices, primitives) in groups {
            self.load_slots(&matrices, &mut slots);
            let start = self.display_lists.0.len();
            for primitive in primitives {
                self.display_lists.bytes(&[primitive.opcode]).u16(primitive.vertices.len());
                for vertex in &primitive.vertices {
                    let matrix = self.draw_matrix(shape, vertex);
                    let row =
                        3 * slots.iter().position(|&it| it == matrix).expect("it was loaded") as u8;
                    self.display_lists.bytes(&[row, 30 + row][..index_bytes]);
                    for (array, value) in self.values(vertex, matrix) {
                        self.display_lists.u16(self.arrays[array].index_of(&value));
                    }
                }
            }
            let end = self.display_lists.0.len().next_multiple_of(32);
            self.display_lists.0.resize(end, 0);
            self.draw_records.u32(end - start).u32(start);
        }
    }

    /// A matrix that is loaded already keeps its slot, which the table then skips with 0xffff.
    fn load_slots(&mut self, matrices: &[usize], slots: &mut Vec<usize>) {
        assert!(matrices.len() <= 10, "a primitive needs at most ten matrices");
        let mut table = vec![0xffff; slots.len()];
        for &matrix in matrices {
            if !slots.contains(&matrix) {
                match slots.iter().position(|loaded| !matrices.contains(loaded)) {
                    Some(free) => (slots[free], table[free]) = (matrix, matrix),
                    None => {
                        slots.push(matrix);
                        table.push(matrix);
                    }
                }
            }
        }
        self.matrix_records.u16(matrices[0]).u16(table.len()).u32(self.matrix_table.0.len() / 2);
        table.into_iter().fold(&mut self.matrix_table, Out::u16);
    }

    fn vtx1(&self) -> Vec<u8> {
        let style = self.style;
        let mut out = Out::block("VTX1");
        let offsets = out.offsets(14);
        out.table(offsets, 4);
        // NBT has no format of its own, but takes the normal's.
        let is_used = |array: usize| self.arrays[array].len() > 0;
        for array in
            (0..13).filter(|&array| array != 2 && (is_used(array) || array == 1 && is_used(2)))
        {
            let (count_code, bits) = match array {
                0 => (1, style.position_bits),
                1 => (0, style.normal_bits),
                3 | 4 => (1, None),
                _ => (1, Some(UV_BITS)),
            };
            let kind = if (3..5).contains(&array) { 5 } else { 4 - usize::from(bits.is_some()) };
            out.u32(ATTRIBUTES[array]).u32(count_code).u32(kind).bytes(&[bits.unwrap_or(0)]).pad(3);
        }
        out.u32(0xff).u32(1).u32(0).bytes(&[0]).pad(3);
        for array in (0..13).filter(|&array| is_used(array)) {
            out.table(offsets + 4 + 4 * array, 32).bytes(&self.arrays[array].bytes);
        }
        out.finish()
    }

    fn evp1(&self) -> Vec<u8> {
        let mut out = Out::block("EVP1");
        let offsets = out.u16(self.envelopes.len()).pad(2).offsets(4);
        if !self.envelopes.is_empty() {
            let counts: Vec<_> = self.envelopes.iter().map(|weights| weights.len() as u8).collect();
            let (joints, weights): (Vec<_>, Vec<_>) =
                self.envelopes.iter().flatten().copied().unzip();
            out.table(offsets, 1).bytes(&counts);
            joints.into_iter().fold(out.table(offsets + 4, 1), Out::u16);
            out.table(offsets + 8, 4).f32s(&weights).table(offsets + 12, 4);
            for matrix in &self.joint_from_model {
                out.f32s(&matrix.transpose().to_cols_array()[..12]);
            }
        }
        out.finish()
    }

    /// Official files list every envelope twice.
    fn drw1(&self) -> Vec<u8> {
        let (joints, envelopes) = (self.joint_from_model.len(), self.envelopes.len());
        let mut out = Out::block("DRW1");
        let offsets = out.u16(joints + 2 * envelopes).pad(2).offsets(2);
        out.table(offsets, 1).bytes(&vec![0; joints]).bytes(&vec![1; 2 * envelopes]);
        out.table(offsets + 4, 2).counting(joints).counting(envelopes).counting(envelopes).finish()
    }
}

pub(super) fn blocks(model: &Model) -> Blocks {
    let joints = (0..model.joints.len()).map(|it| model.model_from_joint(it).inverse());
    let mut writer =
        Writer { style: model.style, joint_from_model: joints.collect(), ..Writer::default() };
    let mut out = Out::block("SHP1");
    let offsets = out.u16(model.shapes.len()).pad(2).offsets(8);
    out.table(offsets, 4);
    for shape in &model.shapes {
        writer.put_shape(shape, &mut out);
    }
    out.table(offsets + 4, 4).counting(model.shapes.len());
    out.table(offsets + 12, 32).bytes(&writer.attribute_lists.0);
    out.table(offsets + 16, 4).bytes(&writer.matrix_table.0);
    out.table(offsets + 20, 32).bytes(&writer.display_lists.0);
    out.table(offsets + 24, 4).bytes(&writer.matrix_records.0);
    out.table(offsets + 28, 4).bytes(&writer.draw_records.0);
    let counts = [writer.draw_records.0.len() / 8, writer.arrays[0].len()];
    Blocks {
        vtx1: writer.vtx1(),
        evp1: writer.evp1(),
        drw1: writer.drw1(),
        shp1: out.finish(),
        counts,
    }
}
