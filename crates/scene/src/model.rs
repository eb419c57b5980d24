//! One file's geometry. Everything that is drawn remembers its bytes.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{ByteRange, Material, Texture, bulk};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// Parents come before their children.
    pub nodes: Vec<Node>,
    /// The spaces that vertices are given in. Each becomes one matrix on the GPU.
    pub bindings: Vec<Binding>,
    pub meshes: Vec<Mesh>,
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
    /// The file's faces, including any that gave no geometry.
    #[serde(with = "bulk")]
    pub faces: Vec<Face>,
    /// The file's vertices, including any that no face uses.
    #[serde(with = "bulk")]
    pub vertices: Vec<StoredVertex>,
}

/// A piece or joint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub name: String,
    pub parent: Option<u32>,
    pub parent_from_node: Mat4,
    /// The bytes that stand for the node as a whole, such as its header and name.
    pub spans: Vec<ByteRange>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Binding {
    /// Moves rigidly with this node.
    Node(u32),
}

impl Binding {
    /// The node that hides and selects whatever has this binding.
    pub fn node(self) -> u32 {
        let Self::Node(node) = self;
        node
    }
}

/// A face as the file stores it.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Face {
    pub record: ByteRange,
    /// Further bytes that belong to the face alone, such as its corner list.
    pub detail: ByteRange,
    pub node: u32,
    /// The face's index within its node, or [`Face::MARKER`].
    pub number: u32,
}

impl Face {
    /// The `number` of a marker that stands for a node with no geometry.
    pub const MARKER: u32 = u32::MAX;
}

/// A vertex as the file stores it.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct StoredVertex {
    pub position: Vec3,
    pub binding: u32,
    pub span: ByteRange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Layer {
    /// What the game draws.
    Surface,
    /// Faces that the file holds and the game skips.
    Undrawn,
    /// Attachment points and directions.
    Anchor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Topology {
    Points = 1,
    Lines = 2,
    /// Counter-clockwise from outside.
    Triangles = 3,
}

/// Stretches a picture over a whole quad, where two affine triangles would kink it.
///
/// A point (x, y) in the mesh's `uvs` shows the texel (u, v) that solves
/// `(x, y) = (u, v) + u * v * bend`. All zeroes leave the coordinates as they are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct QuadWarp {
    pub bend: Vec2,
    /// 1 where the solved coordinate is then taken from 1, else 0.
    pub flip: Vec2,
}

/// The elements (points, lines or triangles) that share a material and a layer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mesh {
    /// `None` only off the surface layer, whose meshes are marked rather than shaded.
    pub material: Option<u32>,
    pub layer: Layer,
    pub topology: Topology,
    /// Per vertex, in its binding's space.
    #[serde(with = "bulk")]
    pub positions: Vec<Vec3>,
    /// Per vertex, in its binding's space.
    #[serde(with = "bulk")]
    pub normals: Vec<Vec3>,
    /// Per vertex, or empty. (0, 0) is the top left of the picture.
    #[serde(with = "bulk")]
    pub uvs: Vec<Vec2>,
    /// Per vertex, or empty.
    #[serde(with = "bulk")]
    pub warps: Vec<QuadWarp>,
    /// Per vertex: an index into the model's bindings.
    #[serde(with = "bulk")]
    pub bindings: Vec<u32>,
    /// Per vertex: an index into the model's stored vertices, or [`Mesh::NO_SOURCE`].
    #[serde(with = "bulk")]
    pub sources: Vec<u32>,
    /// One, two or three vertices for each element.
    #[serde(with = "bulk")]
    pub indices: Vec<u32>,
    /// Per element: an index into the model's faces.
    #[serde(with = "bulk")]
    pub faces: Vec<u32>,
    /// Per triangle: bit `n` is set when the side from corner `n` to the next is an edge of the
    /// face, rather than a diagonal.
    #[serde(with = "bulk")]
    pub edges: Vec<u8>,
}

impl Mesh {
    /// The source of a vertex that the file does not store.
    pub const NO_SOURCE: u32 = u32::MAX;

    pub fn new(material: Option<u32>, layer: Layer, topology: Topology) -> Self {
        Self {
            material,
            layer,
            topology,
            positions: Vec::new(),
            normals: Vec::new(),
            uvs: Vec::new(),
            warps: Vec::new(),
            bindings: Vec::new(),
            sources: Vec::new(),
            indices: Vec::new(),
            faces: Vec::new(),
            edges: Vec::new(),
        }
    }

    /// Each element's face and vertices.
    pub fn elements(&self) -> impl Iterator<Item = (usize, &[u32])> {
        let faces = self.faces.iter().map(|&face| face as usize);
        faces.zip(self.indices.chunks_exact(self.topology as usize))
    }

    /// Where a vertex lies, given the matrix of each binding.
    pub fn position(&self, vertex: u32, matrices: &[Mat4]) -> Vec3 {
        let vertex = vertex as usize;
        matrices[self.bindings[vertex] as usize].transform_point3(self.positions[vertex])
    }
}

impl Model {
    /// Appends `world_from_binding` for each binding, at rest.
    pub(crate) fn pose(&self, world_from_model: Mat4, matrices: &mut Vec<Mat4>) {
        let mut world_from_node: Vec<Mat4> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let world_from_parent =
                node.parent.map_or(world_from_model, |parent| world_from_node[parent as usize]);
            world_from_node.push(world_from_parent * node.parent_from_node);
        }
        matrices.extend(self.bindings.iter().map(|binding| match *binding {
            Binding::Node(node) => world_from_node[node as usize],
        }));
    }
}
