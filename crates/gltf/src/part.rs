//! The vertices of one primitive.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use gltf_json::accessor::{ComponentType, Type};
use gltf_json::buffer::Target;
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{self as json, Extras, Index};
use hexcavate_scene::{Bounds, Topology};

use super::File;

/// Every list but `indices` is per vertex, or empty.
#[derive(Default)]
pub(super) struct Part {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    /// Linear.
    pub colours: Vec<[f32; 4]>,
    /// The sets after the first.
    pub more_uvs: [Vec<Vec2>; 7],
    pub more_colours: [Vec<[f32; 4]>; 2],
    /// The four heaviest, and the next four.
    pub joints: [Vec<[u16; 4]>; 2],
    pub weights: [Vec<[f32; 4]>; 2],
    pub indices: Vec<u32>,
}

impl Part {
    /// Both must have the same lists.
    pub fn append(&mut self, mut other: Self) {
        if self.indices.is_empty() {
            *self = other;
            return;
        }
        let first = self.positions.len() as u32;
        self.indices.extend(other.indices.iter().map(|index| first + index));
        self.positions.append(&mut other.positions);
        self.normals.append(&mut other.normals);
        self.uvs.append(&mut other.uvs);
        self.colours.append(&mut other.colours);
    }

    /// It must have a vertex.
    pub fn add(
        mut self,
        file: &mut File,
        topology: Topology,
        material: Index<json::Material>,
    ) -> Primitive {
        use ComponentType::{F32, U16, U32};
        // The format allows no number that is not finite, and only normals of unit length.
        self.positions.iter_mut().filter(|it| !it.is_finite()).for_each(|it| *it = Vec3::ZERO);
        let uvs = self.uvs.iter_mut().chain(self.more_uvs.iter_mut().flatten());
        uvs.filter(|it| !it.is_finite()).for_each(|it| *it = Vec2::ZERO);
        let sets = 1 + usize::from(self.weights[1].iter().any(|it| it[0] > 0.0));
        self.normals.iter_mut().for_each(|it| *it = it.normalize_or(Vec3::Y));
        let mut lists: Vec<(_, &[u8], _)> = vec![
            (Semantic::Positions, bytemuck::cast_slice(&self.positions), (F32, Type::Vec3)),
            (Semantic::Normals, bytemuck::cast_slice(&self.normals), (F32, Type::Vec3)),
        ];
        for (set, own) in (0..).zip([&self.uvs].into_iter().chain(&self.more_uvs)) {
            lists.push((Semantic::TexCoords(set), bytemuck::cast_slice(own), (F32, Type::Vec2)));
        }
        for (set, own) in (0..).zip([&self.colours].into_iter().chain(&self.more_colours)) {
            lists.push((Semantic::Colors(set), bytemuck::cast_slice(own), (F32, Type::Vec4)));
        }
        for (set, (joints, weights)) in (0..).zip(self.joints.iter().zip(&self.weights)).take(sets)
        {
            lists.push((Semantic::Joints(set), bytemuck::cast_slice(joints), (U16, Type::Vec4)));
            lists.push((Semantic::Weights(set), bytemuck::cast_slice(weights), (F32, Type::Vec4)));
        }
        let mut attributes = BTreeMap::new();
        for (semantic, bytes, kind) in lists.into_iter().filter(|list| !list.1.is_empty()) {
            let accessor = file.accessor(bytes, kind, Some(Target::ArrayBuffer));
            attributes.insert(Valid(semantic), accessor);
        }
        let is_small = self.positions.len() <= usize::from(u16::MAX);
        if let Some(Bounds { min, max }) = Bounds::around(self.positions) {
            file.bound(attributes[&Valid(Semantic::Positions)], &min.to_array(), &max.to_array());
        }
        let target = Some(Target::ElementArrayBuffer);
        let indices = if is_small {
            let indices: Vec<_> = self.indices.iter().map(|&index| index as u16).collect();
            file.accessor(&indices, (U16, Type::Scalar), target)
        } else {
            file.accessor(&self.indices, (U32, Type::Scalar), target)
        };
        Primitive {
            attributes,
            indices: Some(indices),
            material: Some(material),
            mode: Valid(match topology {
                Topology::Points => Mode::Points,
                Topology::Lines => Mode::Lines,
                Topology::Triangles => Mode::Triangles,
            }),
            targets: None,
            extensions: None,
            extras: Extras::default(),
        }
    }
}
