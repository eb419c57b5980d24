//! Collision as something to look at: a colour for each kind of surface.

use glam::{Vec2, Vec3};
use hexcavate_core::collision::Surface;
use hexcavate_scene::{
    Binding, ByteRange, DrawList, Face, Layer, Material, Mesh, Model, Node, Origin, Shading,
    Topology, Transform,
};

use crate::{CEILING, Collision, FLOOR, Triangle};

const PLAIN: [(&str, [u8; 3]); 3] =
    [("Floor", [0x8f, 0xc0, 0x86]), ("Wall", [0xb4, 0xb8, 0xc6]), ("Ceiling", [0x84, 0x78, 0x9c])];

fn colour(surface: Surface) -> [u8; 3] {
    let hex: u32 = match surface {
        Surface::Water => 0x2f86f0,
        Surface::Lava => 0xf04a1e,
        Surface::Pit => 0x3a2c40,
        Surface::Exit => 0x52f07c,
        Surface::Climbable => 0x14883c,
        Surface::Ladder => 0xa8642c,
        Surface::Clawshot => 0xe02858,
        Surface::Magnet => 0x18b4a8,
        Surface::Ice => 0x9cecff,
        Surface::Snow => 0xffffff,
        Surface::Sand => 0xe6cc82,
        Surface::Slide => 0xf09c28,
        Surface::Harmful => 0xa028d8,
        Surface::OffRoad => 0x8c7840,
        Surface::Boost => 0xffd020,
        _ => 0xf0a8d0,
    };
    let [_, rgb @ ..] = hex.to_be_bytes();
    rgb
}

impl Collision {
    /// An index into [`PLAIN`], and on into the surfaces.
    fn kind_of(&self, triangle: &Triangle) -> usize {
        match (self.attributes_of(triangle).surface, triangle.normal().y) {
            (Some(surface), _) => PLAIN.len() + surface as usize,
            (_, FLOOR..) => 0,
            (_, CEILING..) => 1,
            _ => 2,
        }
    }

    /// It has a node for each of the attributes, and a material for each kind that occurs. An
    /// overlay is a tint on a level.
    pub fn model(&self, label: String, is_overlay: bool) -> Model {
        let kinds = PLAIN.into_iter().chain(Surface::ALL.iter().map(|&it| (it.name(), colour(it))));
        let mut meshes: Vec<_> = kinds
            .map(|kind| (kind, Mesh::new(None, Layer::Surface, Topology::Triangles)))
            .collect();
        let origin = Origin::new(label, &self.path, ByteRange::default());
        let list = if is_overlay { DrawList::Overlay } else { DrawList::Scenery };
        let mut model = Model { origin, list, ..Model::default() };
        for triangle in &self.triangles {
            let mesh = &mut meshes[self.kind_of(triangle)].1;
            let first = mesh.positions.len() as u32;
            mesh.positions.extend(triangle.corners);
            mesh.normals.extend([triangle.normal(); 3]);
            mesh.uvs[0].extend([Vec2::ZERO, Vec2::X, Vec2::Y]);
            mesh.bindings.extend([0; 3]);
            mesh.sources.extend([Mesh::NO_SOURCE; 3]);
            mesh.indices.extend(first..first + 3);
            mesh.faces.push(model.faces.len() as u32);
            mesh.edges.push(0b111);
            let (record, detail) = (triangle.span.into(), ByteRange::default());
            model.faces.push(Face {
                record,
                detail,
                node: triangle.attributes,
                number: triangle.number,
            });
        }
        // Tints are drawn in this order, and a bed lies under its liquid.
        let liquids = [Surface::Water.name(), Surface::Lava.name()];
        let (wet, dry): (Vec<_>, Vec<_>) =
            meshes.into_iter().partition(|it| liquids.contains(&it.0.0));
        for ((name, colour), mesh) in dry.into_iter().chain(wet).filter(|it| !it.1.faces.is_empty())
        {
            model.meshes.push(Mesh { material: Some(model.materials.len() as u32), ..mesh });
            let material = Material::new(name.into(), Shading::Outlined(colour));
            model.materials.push(Material { translucent: is_overlay, ..material });
        }
        model.attributes = self.attributes.iter().map(|it| it.origin.clone()).collect();
        let nodes = model
            .attributes
            .iter()
            .map(|it| Node::new(it.label.clone(), None, Transform::at(Vec3::ZERO)));
        model.nodes = nodes.collect();
        model.bindings.extend((!model.nodes.is_empty()).then_some(Binding::Node(0)));
        model
    }
}
