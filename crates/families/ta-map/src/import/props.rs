//! What stands on the ground: features, and the players' start positions.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use hexcavate_core::ta::{Map, Placement};

use super::{
    CELL, LAYERS, STARTS, Start, add_face, add_material, add_placed_face, add_quad, extent,
    height_at, level_corners, sea_level, signs,
};
use hexcavate_scene::{
    Binding, Frame, Layer, Material, Mesh, Model, Node, Origin, Sampler, Scene, Shading, Topology,
    Transform,
};

const MOST_FEATURES: usize = 60_000;
const MOST_VERTICES: usize = 2_000_000;
const UNKNOWN_WIDTH: f32 = 14.;

/// One of a map's kinds of feature.
pub struct Kind {
    /// Cells east and south.
    pub footprint: [u8; 2],
    pub look: Look,
}

pub enum Look {
    Model(Box<Scene>),
    Sprite(Sprite),
    Missing,
}

pub struct Sprite {
    pub frame: Frame,
    /// The pixel that lies on the middle of the footprint.
    pub anchor: [i16; 2],
    /// Whether it lies on the ground, as a patch of ore does, rather than standing.
    pub is_flat: bool,
}

/// A feature's place, and its face.
type Spot = (Vec3, u32);

pub(super) fn add_features(
    model: &mut Model,
    map: &Map,
    kinds: &[Kind],
    added: &BTreeMap<u32, Origin>,
    notes: &mut Vec<String>,
) {
    let mut spots: Vec<Vec<Spot>> = vec![Vec::new(); kinds.len()];
    let costs: Vec<usize> = kinds.iter().map(|kind| kind.look.vertex_count()).collect();
    let (mut drawn, mut vertices) = (0, 0);
    for &Placement { cell, feature, span, .. } in &map.placements {
        let index = usize::from(feature);
        let Some(kind) = kinds.get(index) else { continue };
        if drawn == MOST_FEATURES || vertices + costs[index] > MOST_VERTICES {
            continue;
        }
        (drawn, vertices) = (drawn + 1, vertices + costs[index]);
        let corner = Vec2::new((cell % map.width) as f32, (cell / map.width) as f32);
        let at = CELL * (corner + Vec2::from(kind.footprint.map(f32::from)) / 2.);
        let node = (LAYERS.len() + index) as u32;
        let face = match added.get(&cell) {
            Some(origin) => add_placed_face(model, origin, node, cell),
            None => add_face(model, span.into(), node, cell),
        };
        if let Some(face) = model.faces.last_mut() {
            face.detail = map.features[index].1.into();
        }
        spots[index].push((Vec3::new(at.x, height_at(map, at), at.y), face));
    }
    if drawn < map.placements.len() {
        notes.push(format!("Only {drawn} of the {} features are drawn.", map.placements.len()));
    }
    let mut unknown = Vec::new();
    for (kind, spots) in kinds.iter().zip(spots).filter(|it| !it.1.is_empty()) {
        match &kind.look {
            Look::Model(scene) => add_copies(model, scene, &spots),
            Look::Sprite(sprite) if sprite.is_flat => add_patches(model, map, sprite, &spots),
            Look::Sprite(Sprite { frame, anchor, .. }) => {
                let sides = [-f32::from(anchor[0]), frame.width as f32];
                add_cards(model, "sprite", frame.clone(), sides, &spots);
            }
            Look::Missing => unknown.extend(spots),
        }
    }
    if !unknown.is_empty() {
        let sides = [-UNKNOWN_WIDTH / 2., UNKNOWN_WIDTH];
        add_cards(model, "not found", signs::unknown(), sides, &unknown);
    }
}

pub(super) fn add_starts(model: &mut Model, map: &Map, starts: &[(Start, Origin)]) {
    // Large enough to read when the whole map is in view.
    let width = (extent(map).max_element() / 30.).max(24.);
    let sea = sea_level(map).map_or(0., |it| it.0);
    for (start, origin) in starts {
        let at = Vec2::from(start.at).clamp(Vec2::ZERO, extent(map) - 1.);
        let cell = (at.y / CELL) as u32 * map.width + (at.x / CELL) as u32;
        let face = add_placed_face(model, origin, STARTS, cell);
        let spot = (Vec3::new(at.x, height_at(map, at).max(sea), at.y), face);
        let name = format!("player {}", start.player);
        add_cards(model, &name, signs::start(start.player), [-width / 2., width], &[spot]);
    }
}

impl Look {
    fn vertex_count(&self) -> usize {
        match self {
            Self::Model(scene) => surfaces(scene).map(|mesh| mesh.positions.len()).sum(),
            _ => 4,
        }
    }
}

fn surfaces(scene: &Scene) -> impl Iterator<Item = &Mesh> {
    let meshes = scene.models.iter().take(1).flat_map(|model| &model.meshes);
    meshes.filter(|mesh| mesh.layer == Layer::Surface && mesh.topology == Topology::Triangles)
}

fn add_picture(model: &mut Model, name: &str, frame: Frame) -> Mesh {
    let sampler = Sampler { crisp: true, ..Sampler::default() };
    let texture = Some(model.add_texture(name, vec![frame], sampler));
    add_material(model, Material::new(name.into(), Shading::Basic { colour: [255; 3], texture }))
}

/// Each faces the camera, with its lower edge on its spot.
fn add_cards(model: &mut Model, name: &str, frame: Frame, [left, width]: [f32; 2], spots: &[Spot]) {
    let height = width * frame.height as f32 / frame.width as f32;
    // Seen from above, a card would otherwise lie in the ground.
    let forward = height / 3.;
    let corners = [(left, height), (left, 0.), (left + width, 0.), (left + width, height)];
    let corners = corners.map(|(x, y)| Vec3::new(x, y, forward));
    let mut mesh = add_picture(model, name, frame);
    for &(at, face) in spots {
        let (node, base) = (model.nodes.len() as u32, model.bindings.len() as u32);
        model.nodes.push(Node::new(String::new(), None, Transform::at(at)));
        model.bindings.extend([Binding::Node(node), Binding::Billboard { base, upright: false }]);
        add_quad(&mut mesh, corners, Vec3::Z, base + 1, face);
    }
    model.meshes.push(mesh);
}

fn add_patches(model: &mut Model, map: &Map, sprite: &Sprite, spots: &[Spot]) {
    let size = Vec2::new(sprite.frame.width as f32, sprite.frame.height as f32);
    let mut mesh = add_picture(model, "sprite", sprite.frame.clone());
    for &(at, face) in spots {
        let from = Vec2::new(at.x, at.z) - Vec2::from(sprite.anchor.map(f32::from));
        let corners = level_corners(from, size, at.y);
        let top =
            corners.iter().map(|it| height_at(map, Vec2::new(it.x, it.z))).fold(at.y, f32::max);
        add_quad(&mut mesh, corners.map(|it| it.with_y(top + 1.)), Vec3::Y, 0, face);
    }
    model.meshes.push(mesh);
}

/// A model's front already faces south, as the game places it.
fn add_copies(model: &mut Model, scene: &Scene, spots: &[Spot]) {
    let pose = scene.pose();
    for part in surfaces(scene) {
        let source = &scene.models[0];
        let Some(material) = part.material.map(|it| &source.materials[it as usize]) else {
            continue;
        };
        let mut shading = material.shading.clone();
        if let Shading::Basic { texture: Some(index), .. } = &mut shading {
            let texture = &source.textures[*index as usize];
            let frames = source.frames_of(texture)[..1].to_vec();
            *index = model.add_texture(&texture.name, frames, texture.sampler);
        }
        let mut mesh = add_material(model, Material::new(material.name.clone(), shading));
        let count = part.positions.len() as u32;
        for &(at, face) in spots {
            let first = mesh.positions.len() as u32;
            mesh.positions.extend((0..count).map(|vertex| part.position(vertex, &pose) + at));
            mesh.normals.extend(&part.normals);
            mesh.uvs[0].extend(&part.uvs[0]);
            mesh.warps.extend(&part.warps);
            mesh.indices.extend(part.indices.iter().map(|index| first + index));
            mesh.edges.extend(&part.edges);
            mesh.faces.resize(mesh.edges.len(), face);
        }
        mesh.bindings = vec![0; mesh.positions.len()];
        mesh.sources = vec![Mesh::NO_SOURCE; mesh.positions.len()];
        model.meshes.push(mesh);
    }
}
