//! A mesh's triangles of one material.

use glam::{DMat4, Vec2, Vec3, Vec4};
use gltf_json::mesh::{Mode, Semantic};
use gltf_json::validation::Checked::Valid;
use hexcavate_scene::ByteRange;

use super::accessor::{Buffer, Outcome};
use crate::tint::srgb;

const MOST_SETS: u32 = 8;

/// Each list but `triangles` has an item for every vertex, or is empty.
#[derive(Default)]
pub struct Primitive {
    pub material: Option<usize>,
    /// Counter-clockwise from the front.
    pub triangles: Vec<[u32; 3]>,
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// By set.
    pub uvs: Vec<Vec<Vec2>>,
    /// By set, in sRGB.
    pub colours: Vec<Vec<Vec4>>,
    /// Places among the skin's joints, with weights that sum to 1 unless there are none.
    pub influences: Vec<Vec<(usize, f32)>>,
    /// Where the positions are in the file, and the indices of a plain list of triangles.
    places: [Option<[u32; 3]>; 2],
}

impl Primitive {
    /// `None` if it is of points or lines. An error follows a node's name.
    pub(super) fn read(
        buffer: &Buffer,
        own: &gltf_json::mesh::Primitive,
        skin: Option<&Vec<(usize, DMat4)>>,
    ) -> Outcome<Option<Self>> {
        let find = |semantic| own.attributes.get(&Valid(semantic)).copied();
        let about = |what: &'static str| move |cause: String| format!("has {what} that {cause}");
        let (
            Some(positions),
            Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)),
        ) = (find(Semantic::Positions), own.mode)
        else {
            return Ok(None);
        };
        let count = buffer.count(positions).map_err(about("positions"))?;
        let sets = |semantic: fn(u32) -> Semantic| {
            (0..MOST_SETS).map_while(move |set| find(semantic(set)))
        };
        let vectors = |index| buffer.floats(index, count).map(bytemuck::cast_vec::<[f32; 3], Vec3>);
        let mut read = Self {
            material: own.material.map(|it| it.value()),
            positions: vectors(positions).map_err(about("positions"))?,
            normals: find(Semantic::Normals)
                .map(vectors)
                .transpose()
                .map_err(about("normals"))?
                .unwrap_or_default(),
            places: [Some(positions), own.indices.filter(|_| mode == Mode::Triangles)]
                .map(|it| buffer.place(it?)),
            ..Self::default()
        };
        if read.material.is_some_and(|it| it >= buffer.root.materials.len()) {
            return Err("has a material that does not exist".into());
        }
        for set in sets(Semantic::TexCoords) {
            let own = buffer.floats::<2>(set, count).map_err(about("texture coordinates"))?;
            read.uvs.push(bytemuck::cast_vec(own));
        }
        for set in sets(Semantic::Colors).take(4) {
            let own = buffer.floats::<4>(set, count).map_err(about("colours"))?;
            read.colours.push(own.into_iter().map(|it| srgb(it.into())).collect());
        }
        for (joints, weights) in sets(Semantic::Joints).zip(sets(Semantic::Weights)) {
            let Some(skin) = skin else { break };
            let joints = buffer.floats::<4>(joints, count).map_err(about("joints"))?;
            let weights = buffer.floats::<4>(weights, count).map_err(about("weights"))?;
            read.influences.resize(count, Vec::new());
            for ((own, joints), weights) in read.influences.iter_mut().zip(joints).zip(weights) {
                own.extend(
                    joints.map(|it| it as usize).into_iter().zip(weights).filter(|it| it.1 > 0.0),
                );
                if own.iter().any(|it| it.0 >= skin.len()) {
                    return Err("has a weight for a joint that its skin lacks".into());
                }
            }
        }
        for own in &mut read.influences {
            let total: f64 = own.iter().map(|it| f64::from(it.1)).sum();
            own.iter_mut().for_each(|it| it.1 = (f64::from(it.1) / total) as f32);
        }
        let indices: Vec<u32> = match own.indices {
            Some(own) => {
                let numbers = buffer.count(own).and_then(|count| buffer.numbers(own, count, 1));
                numbers.map_err(about("indices"))?.into_iter().map(|it| it as u32).collect()
            }
            None => (0..count as u32).collect(),
        };
        if let Some(index) = indices.iter().find(|&&it| it as usize >= count) {
            return Err(format!("has the index {index}, and only {count} vertices"));
        }
        let runs = indices.windows(3);
        read.triangles = match mode {
            Mode::TriangleStrip => {
                runs.enumerate().map(|(at, it)| [it[0], it[1 + at % 2], it[2 - at % 2]]).collect()
            }
            Mode::TriangleFan => runs.map(|it| [indices[0], it[1], it[2]]).collect(),
            _ => indices.as_chunks().0.to_vec(),
        };
        Ok(Some(read))
    }

    pub fn normals_or_averages(&self) -> Vec<Vec3> {
        let mut normals = self.normals.clone();
        normals.resize(self.positions.len(), Vec3::ZERO);
        for triangle in self.triangles.iter().filter(|_| self.normals.is_empty()) {
            let [a, b, c] = triangle.map(|it| self.positions[it as usize]);
            triangle.iter().for_each(|&it| normals[it as usize] += (b - a).cross(c - a));
        }
        normals.into_iter().map(|it| it.normalize_or(Vec3::Y)).collect()
    }

    pub fn position_bytes(&self, vertex: u32) -> ByteRange {
        self.places[0].map_or(ByteRange::default(), |[start, stride, size]| {
            ByteRange::new(start + vertex * stride, size)
        })
    }

    /// Its three indices, or else its first position.
    pub fn triangle_bytes(&self, triangle: u32) -> ByteRange {
        match self.places[1] {
            Some([start, stride, size]) => {
                ByteRange::new(start + 3 * triangle * stride, 2 * stride + size)
            }
            None => self.position_bytes(self.triangles[triangle as usize][0]),
        }
    }
}
