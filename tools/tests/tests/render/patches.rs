//! Draws many GX states in one picture, a pixel each.

use glam::{Mat4, Vec2, Vec3};
use hexcavate_core::gx;
use hexcavate_render::{Snapshot, snapshot};
use hexcavate_scene::{
    Binding, Face, Frame, Instance, Layer, Material, Mesh, Model, Node, Sampler, Scene, Shading,
    Topology, Transform,
};

use crate::support::options;

pub const BACKGROUND: [u8; 4] = [1, 2, 3, 255];

/// A model of squares from (-1, -1) to (1, 1), facing +Z.
#[derive(Clone)]
pub struct Patch {
    pub model: Model,
    /// From the eye.
    pub distance: f32,
}

/// Colour and alpha are the given input of one stage, with nothing blended or tested.
pub fn passing(colour: u8, alpha: u8) -> gx::Material {
    let mut stage = gx::Stage::default();
    (stage.colour.inputs[3], stage.alpha.inputs[3]) = (colour, alpha);
    let mut state = gx::Material::default();
    (state.blend.mode, state.depth.test) = (0, false);
    state.program.stages.push(stage);
    state
}

/// Shows C0.
pub fn flat(colour: [u8; 4]) -> gx::Material {
    let mut state = passing(2, 1);
    state.registers[1] = colour.map(i16::from);
    state
}

/// Shows texture 0, by the first set of coordinates.
pub fn textured() -> gx::Material {
    let mut state = passing(8, 4);
    state.program.tex_gens.push(gx::TexGen::default());
    (state.program.stages[0].map, state.maps[0]) = (0, Some(0));
    state
}

/// Shows channel 0.
pub fn rasterised(controls: [gx::Channel; 2]) -> gx::Material {
    let mut state = passing(10, 5);
    state.program.channels.push(controls);
    state.program.stages[0].channel = 4;
    state
}

impl Patch {
    pub fn new(state: gx::Material) -> Self {
        let model = Model {
            nodes: vec![Node::new("root".into(), None, Transform::at(Vec3::ZERO))],
            bindings: vec![Binding::Node(0)],
            faces: vec![Face { number: 0, ..bytemuck::Zeroable::zeroed() }],
            ..Model::default()
        };
        Self { model, distance: 1.0 }.then(state)
    }

    /// Adds a square that is drawn over the others.
    pub fn then(mut self, state: gx::Material) -> Self {
        let material = self.model.materials.len() as u32;
        self.model.materials.push(Material::new(String::new(), Shading::Gx(Box::new(state))));
        self.model.meshes.push(Mesh {
            positions: [(-1., -1.), (1., -1.), (1., 1.), (-1., 1.)]
                .map(|(x, y)| Vec3::new(x, y, 0.))
                .into(),
            normals: vec![Vec3::Z; 4],
            bindings: vec![0; 4],
            sources: vec![Mesh::NO_SOURCE; 4],
            indices: vec![0, 1, 2, 0, 2, 3],
            faces: vec![0; 2],
            edges: vec![0; 2],
            ..Mesh::new(Some(material), Layer::Surface, Topology::Triangles)
        });
        self
    }

    pub fn texture(mut self, frame: Frame, sampler: Sampler) -> Self {
        self.model.add_texture("", vec![frame], sampler);
        self
    }

    pub fn uv(mut self, set: usize, uv: Vec2) -> Self {
        self.model.meshes[0].uvs[set] = vec![uv; 4];
        self
    }
}

/// Each patch's pixel. The eye is at the origin, and looks down -Z with a lens of 90 degrees.
pub fn draw(patches: Vec<Patch>, query: &str, keeps_alpha: bool) -> Vec<[u8; 4]> {
    let count = patches.len();
    let side = (count as f32).sqrt().ceil() as u32;
    let mut scene = Scene::default();
    for (model, patch) in (0..).zip(patches) {
        let middle = |place: u32| (2 * place + 1) as f32 / side as f32 - 1.;
        let centre = Vec3::new(middle(model % side), -middle(model / side), -1.);
        let world_from_model = Mat4::from_scale(Vec3::splat(patch.distance))
            * Mat4::from_translation(centre)
            * Mat4::from_scale(Vec3::splat(1. / side as f32));
        scene.instances.push(Instance::new(model, world_from_model));
        scene.models.push(patch.model);
    }
    let request = Snapshot {
        size: [side; 2],
        eye: Some([0.; 3]),
        target: Some([0., 0., -1.]),
        fov: Some(90.),
        clip: Some([1e-5, 1e7]),
        background: BACKGROUND.first_chunk().copied(),
        samples: Some(1),
        keeps_alpha,
        options: options(query),
        ..Snapshot::default()
    };
    snapshot(scene, &request).unwrap().as_chunks().0[..count].to_vec()
}

/// The greatest difference in any channel that both have.
pub fn gap(a: &[u8], b: &[u8]) -> u8 {
    a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}
