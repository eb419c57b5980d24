//! One file's geometry. Everything that is drawn remembers its bytes.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{
    ByteRange, DrawList, Frame, Inherit, Lighting, Material, Origin, Texture, Transform, bulk,
    plot::Plot,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub nodes: Vec<Node>,
    /// The spaces that vertices are given in. Each becomes one matrix on the GPU.
    pub bindings: Vec<Binding>,
    /// In the order that they are drawn, except that translucent ones wait for the rest.
    pub meshes: Vec<Mesh>,
    pub shapes: Vec<Shape>,
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
    /// The pixels of the textures.
    pub frames: Vec<Frame>,
    pub lighting: Lighting,
    /// What [instances](crate::Instance::lighting) may have in place of that.
    pub other_lightings: Vec<Lighting>,
    pub mount: Option<Mount>,
    /// The file's faces, including any that gave no geometry.
    #[serde(with = "bulk")]
    pub faces: Vec<Face>,
    /// For the faces that another file puts there, that file's record. Their own are empty.
    pub placed_by: BTreeMap<u32, Origin>,
    /// For collision: by [`Face::node`], the record that says how those faces behave.
    pub attributes: Vec<Origin>,
    /// The file's vertices, once for each binding that they have.
    #[serde(with = "bulk")]
    pub vertices: Vec<StoredVertex>,
    /// For each [morph target](crate::Morph), how much of it the meshes now have. Whatever moves
    /// their vertices changes these too, and they are never NaN.
    #[serde(with = "bulk")]
    pub morph_weights: Vec<f32>,
    /// In place of meshes. Only the first model's is shown, once and at the origin.
    pub plot: Plot,
    pub list: DrawList,
    /// By node, what an export carries along so that it can be brought back.
    #[serde(skip)]
    pub extras: BTreeMap<u32, String>,
    /// In a level, the file that its spans count in.
    pub origin: Origin,
}

/// What carries a model, as a hand does a spear. Its instances are placed as the carrier's are,
/// and each follows the one that carries it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mount {
    /// An earlier model.
    pub model: u32,
    /// One of that model's.
    pub binding: u32,
}

/// A piece or joint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub name: String,
    pub parent: Option<u32>,
    /// At rest, until a clip moves it.
    pub transform: Transform,
    pub inherit: Inherit,
    /// The inverse bind matrix, for envelopes.
    pub node_from_bind: Mat4,
    /// The bytes that stand for the node as a whole, such as its header and name.
    pub spans: Vec<ByteRange>,
}

impl Node {
    /// A node that has no bytes, and that no envelope uses.
    pub fn new(name: String, parent: Option<u32>, transform: Transform) -> Self {
        let (inherit, node_from_bind) = (Inherit::Matrix, Mat4::IDENTITY);
        Self { name, parent, transform, inherit, node_from_bind, spans: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Binding {
    /// Moves rigidly with this node.
    Node(u32),
    /// Starts in the bind pose, and follows these nodes by these weights.
    Envelope(Vec<(u32, f32)>),
    /// The earlier binding `base`, turned to face the camera. If `upright`, it keeps its y axis.
    Billboard { base: u32, upright: bool },
}

/// Geometry that the file keeps as a unit, apart from its nodes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    pub name: String,
    /// True until a clip hides it.
    pub visible: bool,
    /// The bytes that stand for the shape as a whole.
    pub spans: Vec<ByteRange>,
}

/// A face as the file stores it.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Face {
    pub record: ByteRange,
    /// Further bytes that it needs, such as its corner list or the header of its strip.
    pub detail: ByteRange,
    /// The node that hides it.
    pub node: u32,
    /// The face's index within its shape or, if it has none, its node; or [`Face::MARKER`].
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Layer {
    /// What the game draws.
    #[default]
    Surface,
    /// Faces that the file holds and the game skips.
    Undrawn,
    /// Attachment points and directions.
    Anchor,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Topology {
    Points = 1,
    Lines = 2,
    /// Counter-clockwise from outside.
    #[default]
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

impl QuadWarp {
    /// As `unwarp` in the renderer's `basic.wgsl`.
    pub fn undo(self, point: Vec2) -> Vec2 {
        let skew = point.perp_dot(self.bend);
        let root = ((1.0 + skew).powi(2) + 4.0 * self.bend.x * point.y).max(0.0).sqrt();
        let uv = 2.0 * point / (Vec2::new(1.0 - skew, 1.0 + skew) + root).max(Vec2::splat(1e-6));
        uv + self.flip * (1.0 - 2.0 * uv)
    }
}

/// The elements (points, lines or triangles) that share a material and a layer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mesh {
    /// `None` only off the surface layer, whose meshes are marked rather than shaded.
    pub material: Option<u32>,
    pub shape: Option<u32>,
    pub layer: Layer,
    pub topology: Topology,
    /// Per vertex, in its binding's space.
    #[serde(with = "bulk")]
    pub positions: Vec<Vec3>,
    /// Per vertex, in its binding's space. Only GX materials can do without.
    #[serde(with = "bulk")]
    pub normals: Vec<Vec3>,
    /// Per vertex, or empty.
    #[serde(with = "bulk")]
    pub binormals: Vec<Vec3>,
    /// Per vertex, or empty.
    #[serde(with = "bulk")]
    pub tangents: Vec<Vec3>,
    /// Each set is per vertex, or empty.
    #[serde(with = "bulk::sets")]
    pub colours: [Vec<[u8; 4]>; 2],
    /// Each set is per vertex, or empty. (0, 0) is the top left of the picture.
    #[serde(with = "bulk::sets")]
    pub uvs: [Vec<Vec2>; 8],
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
        Self { material, layer, topology, ..Self::default() }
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
    /// Whether its positions and normals may change from frame to frame.
    pub fn morphs(&self) -> bool {
        !self.morph_weights.is_empty()
    }

    /// What lights an instance, given [its choice](crate::Instance::lighting).
    pub fn lighting_of(&self, choice: Option<u32>) -> &Lighting {
        choice.map_or(&self.lighting, |index| &self.other_lightings[index as usize])
    }

    /// The node that does most to move whatever has this binding.
    pub fn main_node(&self, binding: u32) -> u32 {
        match &self.bindings[binding as usize] {
            Binding::Node(node) => *node,
            Binding::Envelope(weights) => {
                weights.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |heaviest| heaviest.0)
            }
            Binding::Billboard { base, .. } => self.main_node(*base),
        }
    }
}
