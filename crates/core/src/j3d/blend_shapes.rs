//! Blend shapes: other places for some of a model's vertices, which a BLK or BLA mixes.

use crate::read::Reader;
use crate::{Result, Warning};

type Vector = [f32; 3];

/// A BLS file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BlendShapes {
    /// An animation has a [weight](super::Animation::weights) for each shape of each, in turn.
    pub clusters: Vec<Cluster>,
    /// What is odd about the file.
    pub warnings: Vec<Warning>,
}

/// Vertices that are mixed from the same shapes.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Cluster {
    /// Its name.
    pub name: String,
    /// Indices into the model's positions, for [`Model::position_offset`](super::Model::position_offset).
    pub positions: Vec<u16>,
    /// What is mixed.
    pub shapes: Vec<BlendShape>,
    /// Normals that meet at a vertex. Each is an index into a shape's normals, and that of the
    /// model's normal which it replaces, if it does.
    pub normal_groups: Vec<Vec<(u16, Option<u16>)>>,
    /// In degrees from its group's mean. Up to the first a normal becomes that mean, and past the
    /// second it stays as it is.
    pub crease_angles: [f32; 2],
}

/// One shape of a [`Cluster`]. It holds whole vectors, not differences.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct BlendShape {
    /// Its name.
    pub name: String,
    /// One for each of the cluster's.
    pub positions: Vec<[f32; 3]>,
    /// Those that the cluster's groups index.
    pub normals: Vec<[f32; 3]>,
}

impl BlendShapes {
    /// Reads a whole BLS file, which must not be compressed.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        super::clusters::read(&mut Reader::new(bytes))
    }

    /// The shapes of all its clusters.
    pub fn shape_count(&self) -> usize {
        self.clusters.iter().map(|cluster| cluster.shapes.len()).sum()
    }
}

fn sum(terms: &mut dyn Iterator<Item = (Vector, f32)>) -> Vector {
    terms.fold([0.0; 3], |total, (vector, weight)| [0, 1, 2].map(|n| total[n] + weight * vector[n]))
}

fn dot(a: Vector, b: Vector) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn unit(vector: Vector) -> Vector {
    let scale = dot(vector, vector).sqrt().recip();
    vector.map(|part| if scale.is_normal() { part * scale } else { 0.0 })
}

impl Cluster {
    /// Makes one cluster's weights sum to 1. If nothing can, its first shape has all the weight.
    pub fn normalise(weights: &mut [f32]) {
        let total: f32 = weights.iter().sum();
        let is_usable = total.is_finite() && weights.iter().all(|it| (it / total).is_finite());
        for (index, weight) in weights.iter_mut().enumerate() {
            *weight = if is_usable { *weight / total } else { f32::from(index == 0) };
        }
    }

    /// Each of its [`positions`](Self::positions), given [normalised](Self::normalise) weights.
    pub fn mixed_positions(&self, weights: &[f32]) -> Vec<[f32; 3]> {
        (0..self.positions.len()).map(|n| self.mix(weights, &|shape| shape.positions[n])).collect()
    }

    /// A unit normal for each member of each of its [groups](Self::normal_groups), in turn.
    pub fn mixed_normals(&self, weights: &[f32]) -> Vec<[f32; 3]> {
        let ([smooth, sharp], mut normals) = (self.crease_angles, Vec::new());
        for group in &self.normal_groups {
            let start = normals.len();
            for &(own, _) in group {
                normals.push(unit(self.mix(weights, &|shape| shape.normals[usize::from(own)])));
            }
            let mean = unit(sum(&mut normals[start..].iter().map(|&normal| (normal, 1.0))));
            for normal in &mut normals[start..] {
                let kept = match dot(*normal, mean).clamp(-1.0, 1.0).acos().to_degrees() {
                    angle if angle <= smooth => 0.0,
                    angle if angle < sharp => (angle - smooth) / (sharp - smooth),
                    _ => 1.0,
                };
                *normal = unit(sum(&mut [(*normal, kept), (mean, 1.0 - kept)].into_iter()));
            }
        }
        normals
    }

    fn mix(&self, weights: &[f32], part: &dyn Fn(&BlendShape) -> Vector) -> Vector {
        sum(&mut self.shapes.iter().map(part).zip(weights.iter().copied()))
    }
}
