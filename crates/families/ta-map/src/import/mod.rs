//! A map, with its features built in, so that every triangle leads to the bytes that put it there.
//!
//! A unit is a pixel of the game's: x runs east from the map's edge, z south, and y is the height.

mod ground;
mod props;
mod signs;
mod tiles;

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use hexcavate_core::{gx, ta::Map};

pub use props::{Kind, Look, Sprite};
pub use tiles::Tiles;

use hexcavate_scene::{
    Binding, ByteRange, Face, Layer, Material, Mesh, Model, Node, Options, Origin, Scene, Shading,
    Topology, Transform,
};

const CELL: f32 = Map::CELL as f32;
/// Red, green, blue and alpha.
const WATER: [i16; 4] = [40, 120, 190, 84];

/// The first nodes. One for each of the map's kinds of feature follows them.
pub const LAYERS: [&str; 2] = ["Ground", "Start positions"];
const GROUND: u32 = 0;
const STARTS: u32 = 1;

/// Where a player begins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Start {
    /// From 1.
    pub player: u8,
    /// East and south.
    pub at: [f32; 2],
}

/// What a map's OTA adds to it, each with its section there.
#[derive(Default)]
pub struct Additions {
    pub starts: Vec<(Start, Origin)>,
    /// By cell.
    pub features: BTreeMap<u32, Origin>,
}

/// `kinds` says how each of `map.features` looks. Also gives what had to be left out, in words.
pub fn import(
    map: &Map,
    tiles: &Tiles,
    kinds: &[Kind],
    additions: &Additions,
    options: &Options,
) -> (Scene, Vec<String>) {
    let node = |name: &str, spans| Node {
        spans,
        ..Node::new(name.to_owned(), None, Transform::at(Vec3::ZERO))
    };
    let mut model = Model { bindings: vec![Binding::Node(GROUND)], ..Model::default() };
    model.nodes.extend(LAYERS.map(|name| node(name, Vec::new())));
    model.nodes.extend(map.features.iter().map(|(name, span)| node(name, vec![(*span).into()])));
    let mut notes = Vec::new();
    ground::add(&mut model, map, tiles, &mut notes);
    props::add_features(&mut model, map, kinds, &additions.features, &mut notes);
    props::add_starts(&mut model, map, &additions.starts);
    // From the south and well above, as the game shows it.
    let mut scene = Scene {
        seen_from: Some([0.0, 50.0]),
        metres_per_unit: hexcavate_ta::METRES_PER_UNIT,
        ..Scene::of(model)
    };
    if let Some((level, record)) = sea_level(map).filter(|_| crate::SEA.is_on(options)) {
        scene.append(Scene::of(sea(map, level, record)));
    }
    (scene, notes)
}

/// `None` where no ground is under water.
pub fn sea_level(map: &Map) -> Option<(f32, ByteRange)> {
    let (level, span) = map.sea_level?;
    let is_wet = map.heights.iter().any(|&height| u32::from(height) < level);
    // Ground at the very level is dry.
    is_wet.then(|| (level.min(256) as f32 - 0.5, span.into()))
}

fn extent(map: &Map) -> Vec2 {
    CELL * Vec2::new(map.width as f32, map.height as f32)
}

/// The last row and column stand for whatever lies past them.
fn corner_height(map: &Map, x: u32, z: u32) -> f32 {
    map.heights[(z.min(map.height - 1) * map.width + x.min(map.width - 1)) as usize].into()
}

/// Between the corners of the cell that `at` lies in.
fn height_at(map: &Map, at: Vec2) -> f32 {
    let at = at.clamp(Vec2::ZERO, extent(map)) / CELL;
    let (x, z, share) = (at.x as u32, at.y as u32, at.fract());
    let mix = |from: f32, to: f32, share: f32| from + (to - from) * share;
    let row = |z| mix(corner_height(map, x, z), corner_height(map, x + 1, z), share.x);
    mix(row(z), row(z + 1), share.y)
}

fn add_material(model: &mut Model, material: Material) -> Mesh {
    model.materials.push(material);
    Mesh::new(Some(model.materials.len() as u32 - 1), Layer::Surface, Topology::Triangles)
}

fn add_face(model: &mut Model, record: ByteRange, node: u32, number: u32) -> u32 {
    model.faces.push(Face { record, detail: ByteRange::default(), node, number });
    model.faces.len() as u32 - 1
}

/// A face whose bytes are in another file.
fn add_placed_face(model: &mut Model, origin: &Origin, node: u32, number: u32) -> u32 {
    let face = add_face(model, ByteRange::default(), node, number);
    model.placed_by.insert(face, origin.clone());
    face
}

/// The corners run anticlockwise from the picture's top left.
fn add_quad(mesh: &mut Mesh, corners: [Vec3; 4], normal: Vec3, binding: u32, face: u32) {
    let first = mesh.positions.len() as u32;
    mesh.positions.extend(corners);
    mesh.uvs[0].extend([Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X]);
    mesh.normals.extend([normal; 4]);
    mesh.bindings.extend([binding; 4]);
    mesh.sources.extend([Mesh::NO_SOURCE; 4]);
    join_quad(mesh, [0, 1, 2, 3].map(|corner| first + corner), face);
}

/// Down to height 0 from two points, which are left and right as seen from outside.
fn add_wall(mesh: &mut Mesh, left: Vec3, right: Vec3, face: u32) {
    let normal = (right - left).cross(Vec3::Y).normalize();
    add_quad(mesh, [left, left.with_y(0.), right.with_y(0.), right], normal, 0, face);
}

fn join_quad(mesh: &mut Mesh, [a, b, c, d]: [u32; 4], face: u32) {
    mesh.indices.extend([a, b, c, a, c, d]);
    mesh.edges.extend([0b011, 0b110]);
    mesh.faces.extend([face; 2]);
}

/// A rectangle that faces up, from its north-west corner.
fn level_corners(from: Vec2, size: Vec2, height: f32) -> [Vec3; 4] {
    [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X]
        .map(|corner| from + corner * size)
        .map(|at| Vec3::new(at.x, height, at.y))
}

/// A model apart, since one with a GX material has all its textures uploaded for that too.
fn sea(map: &Map, level: f32, record: ByteRange) -> Model {
    let nodes = vec![Node::new("Sea".into(), None, Transform::at(Vec3::ZERO))];
    let mut model = Model { nodes, bindings: vec![Binding::Node(0)], ..Model::default() };
    // Only GX materials blend. This one stage passes register C0 through.
    let (mut state, mut stage) = (gx::Material::default(), gx::Stage::default());
    (stage.colour.inputs[3], stage.alpha.inputs[3]) = (2, 1);
    state.program.stages.push(stage);
    (state.registers[1], state.depth.write) = (WATER, false);
    let water = Material::new("sea level".into(), Shading::Gx(Box::new(state)));
    let mut mesh = add_material(&mut model, Material { translucent: true, ..water });
    let face = add_face(&mut model, record, 0, Face::MARKER);
    // Just inside the ground's walls, which hide the water's wherever the edge is dry.
    let surface = level_corners(Vec2::ONE, extent(map) - 2., level);
    add_quad(&mut mesh, surface, Vec3::Y, 0, face);
    for side in 0..4 {
        let (left, right) = (surface[side], surface[(side + 1) % 4]);
        add_wall(&mut mesh, left, right, face);
    }
    Model { meshes: vec![mesh], ..model }
}
