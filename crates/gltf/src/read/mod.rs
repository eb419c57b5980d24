//! What a GLB holds, checked, with every index in range.

mod accessor;
mod animation;
mod material;
mod names;
mod primitive;

use glam::{DMat4, Mat4, Quat, Vec3};
use gltf_json as json;
use hexcavate_core::{Error, ErrorKind, Result};
use hexcavate_scene::Transform;
use hexcavate_scene::limits::{check_model, require};

use accessor::Buffer;
pub use animation::Animation;
pub use material::{Material, Picture};
pub use names::{match_names, without_number};
pub use primitive::Primitive;

/// Those that change nothing that is read, or that are understood.
const KNOWN_EXTENSIONS: [&str; 4] =
    ["KHR_materials_", "KHR_lights_punctual", "KHR_mesh_quantization", "KHR_texture_transform"];
const LONGEST_JSON: u64 = 64 << 20;
const MOST_NODES: usize = 1 << 16;
const MOST_JOINTS: usize = 4096;
const DEEPEST: usize = hexcavate_core::limits::DEPTH + 8;

pub struct Glb {
    /// Each comes before its children.
    pub nodes: Vec<Node>,
    pub materials: Vec<Material>,
    /// Each one's joints, with their inverse bind matrices.
    pub skins: Vec<Vec<(usize, DMat4)>>,
    /// What it holds that is not read.
    pub warnings: Vec<String>,
    /// By the file's index for it, each node's place in `nodes`.
    places: Vec<usize>,
    buffer: Buffer,
}

pub struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub transform: Transform,
    pub local: DMat4,
    pub world: DMat4,
    pub primitives: Vec<Primitive>,
    pub skin: Option<usize>,
    /// What [`Model::extras`](hexcavate_scene::Model::extras) had for it.
    pub extras: Option<String>,
    pub is_animated: bool,
    pub is_joint: bool,
    /// Whether it is only a camera or a lamp, or in another scene.
    pub is_idle: bool,
}

fn malformed(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Malformed, cause)
}

pub fn matrix(Transform { scale, rotation, translation }: Transform) -> DMat4 {
    DMat4::from_scale_rotation_translation(
        scale.into(),
        rotation.as_dquat().normalize(),
        translation.into(),
    )
}

impl Node {
    /// An error that names it.
    pub fn refusal(&self, cause: impl std::fmt::Display) -> Error {
        Error::new(ErrorKind::Unsupported, format!("the node \"{}\" {cause}", self.name))
    }

    fn new(index: usize, own: &json::Node, parent: Option<usize>, above: DMat4) -> Result<Self> {
        let rotation =
            own.rotation.map(|it| glam::Vec4::from(it.0)).and_then(glam::Vec4::try_normalize);
        let mut transform = Transform {
            scale: own.scale.map_or(Vec3::ONE, Vec3::from),
            rotation: rotation.map_or(Quat::IDENTITY, Quat::from_vec4),
            translation: own.translation.map_or(Vec3::ZERO, Vec3::from),
        };
        let given = own.matrix.map(|it| Mat4::from_cols_array(&it));
        let local = given.map_or(matrix(transform), |it| it.as_dmat4());
        transform = given.map_or(transform, crate::nodes::decomposed);
        let extras = own.extras.as_ref().and_then(|it| serde_json::from_str(it.get()).ok());
        let extras = extras
            .and_then(|it: serde_json::Value| Some(it[crate::EXTRAS_KEY].as_str()?.to_owned()));
        let name =
            own.name.clone().filter(|it| !it.is_empty()).unwrap_or_else(|| format!("node{index}"));
        let is_alone = own.mesh.is_none() && own.children.as_ref().is_none_or(Vec::is_empty);
        let node = Self {
            is_idle: is_alone && (own.camera.is_some() || own.extensions.is_some()),
            skin: own.skin.map(|it| it.value()),
            world: above * local,
            primitives: Vec::new(),
            is_animated: false,
            is_joint: false,
            name,
            parent,
            transform,
            local,
            extras,
        };
        if node.world.is_finite() {
            Ok(node)
        } else {
            Err(node.refusal("has a place that is out of range"))
        }
    }
}

impl Glb {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let hexcavate_core::Glb { json, buffer, .. } = hexcavate_core::Glb::parse(bytes)?;
        require(json.len <= LONGEST_JSON, || "its JSON is over the limit of 64 MiB".into())?;
        let text = &bytes[json.start as usize..json.end() as usize];
        let text = &text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
        let fault = |cause| Error::malformed(json.start, format!("its JSON is not glTF: {cause}"));
        // An extension may be why the rest cannot be read.
        #[derive(serde::Deserialize)]
        struct Needs {
            #[serde(default, rename = "extensionsRequired")]
            extensions: Vec<String>,
        }
        let Needs { extensions } = serde_json::from_slice(text).map_err(fault)?;
        if let Some(name) =
            extensions.iter().find(|it| !KNOWN_EXTENSIONS.iter().any(|own| it.starts_with(own)))
        {
            let cause =
                format!("it needs the extension {name}, which is not known; export it without");
            return Err(Error::new(ErrorKind::Unsupported, cause));
        }
        let root: json::Root = serde_json::from_slice(text).map_err(fault)?;
        require(root.nodes.len() <= MOST_NODES, || {
            format!("it is over the limit of {MOST_NODES} nodes")
        })?;
        let materials = (0..root.materials.len()).map(|index| Material::of(&root, index)).collect();
        let buffer =
            Buffer::new(root, &bytes[buffer.start as usize..buffer.end() as usize], buffer.start);
        let (nodes, skins, warnings, places) = Default::default();
        let mut glb = Self { nodes, materials, skins, warnings, places, buffer };
        glb.add_nodes()?;
        glb.add_skins()?;
        glb.add_meshes()?;
        Ok(glb)
    }

    fn add_nodes(&mut self) -> Result<()> {
        let root = &self.buffer.root;
        let children =
            |index: usize| root.nodes[index].children.iter().flatten().map(|it| it.value());
        let mut has_parent = vec![false; root.nodes.len()];
        for child in (0..root.nodes.len()).flat_map(children) {
            if has_parent.get_mut(child).is_none_or(|it| std::mem::replace(it, true)) {
                return Err(malformed(format!("node {child} does not exist, or has two parents")));
            }
        }
        let scene = root.scene.map_or(root.scenes.first(), |it| root.get(it));
        let mut is_idle = vec![scene.is_some(); root.nodes.len()];
        for shown in scene.iter().flat_map(|it| &it.nodes) {
            is_idle.get_mut(shown.value()).into_iter().for_each(|it| *it = false);
        }
        let tops = (0..root.nodes.len()).rev().filter(|&index| !has_parent[index]);
        let mut waiting: Vec<_> =
            tops.map(|index| (index, None::<usize>, 0, is_idle[index])).collect();
        self.places = vec![0; root.nodes.len()];
        while let Some((index, parent, depth, is_idle)) = waiting.pop() {
            let above = parent.map_or(DMat4::IDENTITY, |it| self.nodes[it].world);
            let mut node = Node::new(index, &root.nodes[index], parent, above)?;
            if depth > DEEPEST {
                return Err(node.refusal(format!("lies deeper than the limit of {DEEPEST}")));
            }
            node.is_idle |= is_idle;
            self.places[index] = self.nodes.len();
            waiting.extend(
                children(index).rev().map(|it| (it, Some(self.nodes.len()), depth + 1, is_idle)),
            );
            self.nodes.push(node);
        }
        if self.nodes.len() < root.nodes.len() {
            return Err(malformed("some of its nodes are their own ancestors"));
        }
        for channel in root.animations.iter().flat_map(|it| &it.channels) {
            self.places
                .get(channel.target.node.value())
                .inspect(|&&it| self.nodes[it].is_animated = true);
        }
        Ok(())
    }

    fn add_skins(&mut self) -> Result<()> {
        let (root, mut total) = (&self.buffer.root, 0);
        for (index, skin) in root.skins.iter().enumerate() {
            let count = skin.joints.len();
            let fault = |cause: String| match self.nodes.iter().find(|it| it.skin == Some(index)) {
                Some(node) => node.refusal(format!("has a skin {cause}")),
                None => malformed(format!("it has a skin {cause}")),
            };
            total += count;
            if count > MOST_JOINTS || total > 16 * MOST_NODES {
                return Err(fault(format!("of {count} joints; the limit is {MOST_JOINTS}")));
            }
            let binds = skin.inverse_bind_matrices.map(|it| self.buffer.floats::<16>(it, count));
            let binds =
                binds.transpose().map_err(|cause| fault(format!("whose matrices {cause}")))?;
            let bind = |at: usize| {
                binds
                    .as_ref()
                    .map_or(DMat4::IDENTITY, |it| Mat4::from_cols_array(&it[at]).as_dmat4())
            };
            let joints = skin
                .joints
                .iter()
                .enumerate()
                .map(|(at, it)| Some((*self.places.get(it.value())?, bind(at))));
            let joints = joints
                .collect::<Option<Vec<_>>>()
                .ok_or_else(|| fault("with a joint that does not exist".into()))?;
            joints.iter().for_each(|it| self.nodes[it.0].is_joint = true);
            self.skins.push(joints);
        }
        Ok(())
    }

    fn add_meshes(&mut self) -> Result<()> {
        let (root, mut size) = (&self.buffer.root, 0_u64);
        // Many nodes may have one mesh, so all are counted before any is read.
        let meshes =
            || root.nodes.iter().zip(&self.places).filter_map(|(own, &at)| Some((own.mesh?, at)));
        for own in meshes().filter_map(|it| root.get(it.0)).flat_map(|it| &it.primitives) {
            let counts = own.attributes.values().chain(&own.indices).filter_map(|&it| root.get(it));
            size = size.saturating_add(counts.map(|it| it.count.0).max().unwrap_or(0).max(64));
            check_model(size)?;
        }
        let mut left_out =
            [(0, "are in another scene"), (0, "have points or lines"), (0, "have shape keys")];
        for (mesh, at) in meshes() {
            let node = &self.nodes[at];
            let mesh =
                root.get(mesh).ok_or_else(|| node.refusal("has a mesh that does not exist"))?;
            let skin = node.skin.map(|it| {
                self.skins.get(it).ok_or_else(|| node.refusal("has a skin that does not exist"))
            });
            let skin = skin.transpose()?;
            let read = mesh
                .primitives
                .iter()
                .filter(|_| !node.is_idle)
                .map(|it| Primitive::read(&self.buffer, it, skin));
            let read = read
                .collect::<std::result::Result<Vec<_>, _>>()
                .map_err(|cause| node.refusal(cause))?;
            let has_targets = mesh.primitives.iter().any(|it| it.targets.is_some());
            let losses = [node.is_idle, read.iter().any(Option::is_none), has_targets];
            left_out
                .iter_mut()
                .zip(losses)
                .for_each(|(own, is_lost)| own.0 += usize::from(is_lost));
            self.nodes[at].primitives = read.into_iter().flatten().collect();
        }
        let lost = left_out.into_iter().filter(|it| it.0 > 0);
        self.warnings.extend(lost.map(|(count, what)| {
            format!("{count} of the GLB's meshes {what}, which are left out")
        }));
        Ok(())
    }

    pub fn check_has_mesh(&self) -> Result<()> {
        let has_one =
            self.nodes.iter().flat_map(|it| &it.primitives).any(|it| !it.triangles.is_empty());
        let names: Vec<_> =
            self.nodes.iter().take(5).map(|it| format!("\"{}\"", it.name)).collect();
        let nodes = if names.is_empty() {
            "it has no nodes".into()
        } else {
            format!("its nodes start with {}", names.join(", "))
        };
        if has_one {
            Ok(())
        } else {
            Err(Error::new(ErrorKind::Unsupported, format!("it has no mesh of triangles; {nodes}")))
        }
    }

    /// The node, and then those that it hangs from.
    pub fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&it| self.nodes[it].parent)
    }

    /// What takes a vertex of a node's primitive to where the file shows it.
    pub fn world_from_vertex(&self, node: &Node, primitive: &Primitive, vertex: usize) -> DMat4 {
        let Some((skin, own)) = node.skin.zip(primitive.influences.get(vertex)) else {
            return node.world;
        };
        let parts = own.iter().map(|&(place, weight)| {
            let (joint, bind) = self.skins[skin][place];
            self.nodes[joint].world * bind * f64::from(weight)
        });
        if own.is_empty() { node.world } else { parts.sum() }
    }
}
