//! The models of what the game draws by code: stars, the moon, loose clouds, rain, snow and flare.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};
use hexcavate_core::gx;
use hexcavate_j3d::Bundle;
use hexcavate_j3d::import::add_bti;
use hexcavate_scene::{
    Binding, ByteRange, DrawList, Face, Frame, Layer, Material, Mesh, Model, Node, Result, Sampler,
    Shading, Shape, Topology, Transform,
};

use crate::weather::{CELL, CLOUDS, GHOSTS, Sprite, TIERS, scatter};

const WHITE: [u8; 4] = [255; 4];
const STARS: usize = 1200;
/// In each cell of rain or snow, for each of its tiers.
const DROPS: usize = 45;

/// The selectors of a stage's inputs.
mod colour {
    pub const PREV: u8 = 0;
    pub const C0: u8 = 2;
    pub const C2: u8 = 6;
    pub const TEXTURE: u8 = 8;
    pub const VERTEX: u8 = 10;
    pub const KONST: u8 = 14;
    pub const ZERO: u8 = 15;
}
mod alpha {
    pub const PREV: u8 = 0;
    pub const A0: u8 = 1;
    pub const TEXTURE: u8 = 4;
    pub const VERTEX: u8 = 5;
    pub const ZERO: u8 = 7;
}

/// It multiplies two colours, and two alphas. Without a pair, that is left as it was.
fn product(colours: Option<[u8; 2]>, alphas: Option<[u8; 2]>, map: Option<u8>) -> gx::Stage {
    let inputs = |pair: Option<_>, zero, previous| {
        pair.map_or([zero, zero, zero, previous], |[a, b]: [u8; 2]| [zero, a, b, zero])
    };
    let mut stage = gx::Stage::default();
    (stage.channel, stage.coordinate, stage.map) = (4, 0, map.unwrap_or(gx::NONE));
    stage.colour.inputs = inputs(colours, colour::ZERO, colour::PREV);
    stage.alpha.inputs = inputs(alphas, alpha::ZERO, alpha::PREV);
    stage
}

/// C0 times the vertices' colours times the first texture. The others give only their alpha.
fn material(textures: &[u32], glows: bool) -> gx::Material {
    let mut state = gx::Material::default();
    let mut channel = gx::Channel::default();
    channel.material_from_vertex = true;
    let program = &mut state.program;
    (program.channels, program.tex_gens) = (vec![[channel; 2]], vec![gx::TexGen::default()]);
    program.stages.push(product(
        Some([colour::C0, colour::VERTEX]),
        Some([alpha::A0, alpha::VERTEX]),
        None,
    ));
    for (map, &texture) in (0..).zip(textures) {
        let colours = (map == 0).then_some([colour::PREV, colour::TEXTURE]);
        program.stages.push(product(colours, Some([alpha::PREV, alpha::TEXTURE]), Some(map)));
        state.maps[usize::from(map)] = Some(texture as u16);
    }
    (state.cull, state.depth.test, state.depth.write, state.registers[1]) =
        (0, false, false, [255; 4]);
    if glows {
        state.blend.destination = 1;
    }
    state
}

/// A model whose node `n` has binding `n`, and whose last mesh is the one being added to.
struct Sheet(Model);

impl Sheet {
    fn new(nodes: usize, list: DrawList) -> Self {
        let bindings = (0..nodes as u32).map(Binding::Node).collect();
        let nodes = vec![Node::new(String::new(), None, Transform::at(Vec3::ZERO)); nodes];
        let face =
            Face { record: ByteRange::default(), detail: ByteRange::default(), node: 0, number: 0 };
        Self(Model { nodes, bindings, faces: vec![face], list, ..Model::default() })
    }

    /// White, and opaque as far as `profile` says for each distance from the middle.
    fn disc(&mut self, profile: fn(f32) -> f32) -> u32 {
        const SIDE: u32 = 64;
        let texels = (0..SIDE * SIDE).flat_map(|at| {
            let point =
                (Vec2::new((at % SIDE) as f32, (at / SIDE) as f32) + 0.5) * 2.0 / SIDE as f32 - 1.0;
            [255, 255, 255, (255.0 * profile(point.length().min(1.0))) as u8]
        });
        self.0.add_texture(
            "disc",
            vec![Frame::still(SIDE, SIDE, texels.collect())],
            Sampler::default(),
        )
    }

    fn paint(&mut self, state: gx::Material) {
        let material = Material::new(String::new(), Shading::Gx(Box::new(state)));
        self.0.materials.push(Material { translucent: true, ..material });
        self.begin_shape();
    }

    fn begin_shape(&mut self) {
        let Model { meshes, shapes, materials, .. } = &mut self.0;
        let mesh = Mesh::new(Some(materials.len() as u32 - 1), Layer::Surface, Topology::Triangles);
        meshes.push(Mesh { shape: Some(shapes.len() as u32), ..mesh });
        shapes.push(Shape { name: String::new(), visible: true, spans: Vec::new() });
    }

    /// `right` and `up` reach from its middle to its edges.
    fn quad(&mut self, node: usize, middle: Vec3, [right, up]: [Vec3; 2], colour: [u8; 4]) {
        let Some(mesh) = self.0.meshes.last_mut() else { return };
        let first = mesh.positions.len() as u32;
        for uv in [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y] {
            mesh.positions.push(middle + right * (2.0 * uv.x - 1.0) + up * (1.0 - 2.0 * uv.y));
            mesh.uvs[0].push(uv);
            mesh.colours[0].push(colour);
            mesh.bindings.push(node as u32);
            mesh.sources.push(Mesh::NO_SOURCE);
        }
        mesh.indices.extend([0, 2, 1, 0, 3, 2].map(|corner| first + corner));
        mesh.faces.extend([0; 2]);
        mesh.edges.extend([0; 2]);
    }

    fn square(&mut self, node: usize, half: f32, colour: [u8; 4]) {
        self.quad(node, Vec3::ZERO, [Vec3::X * half, Vec3::Y * half], colour);
    }
}

fn soft(distance: f32) -> f32 {
    (1.0 - distance).powi(2)
}

fn round(distance: f32) -> f32 {
    (3.0 - 3.0 * distance).min(1.0)
}

impl Sprite {
    /// `None` if the stage's archive lacks its pictures.
    pub fn model(self, shared: &Bundle) -> Result<Option<Model>> {
        let (nodes, list, names): (_, _, &[&str]) = match self {
            Self::Stars => (1, DrawList::Backdrop, &[]),
            Self::Moon => (1, DrawList::Backdrop, &["f_moon.bti", "f_moon_a.bti"]),
            Self::Clouds => (
                CLOUDS,
                DrawList::Backdrop,
                &["cloudtx_01.bti", "cloudtx_02.bti", "cloudtx_03.bti"],
            ),
            Self::Rain | Self::Snow => (1, DrawList::Weather, &[]),
            Self::Flare => (GHOSTS.len(), DrawList::Weather, &[]),
        };
        let (mut sheet, mut textures) = (Sheet::new(nodes, list), Vec::new());
        for name in names {
            let Some(file) = shared.find(name) else { return Ok(None) };
            textures.push(add_bti(&mut sheet.0, file)?);
        }
        match self {
            Self::Stars => stars(&mut sheet),
            Self::Moon => moon(&mut sheet, &textures),
            Self::Clouds => clouds(&mut sheet, &textures),
            Self::Rain => fall(&mut sheet, Vec2::new(1.1, 55.0), [255, 255, 255, 70]),
            Self::Snow => fall(&mut sheet, Vec2::splat(3.5), [255, 255, 255, 190]),
            Self::Flare => flare(&mut sheet),
        }
        Ok(Some(sheet.0))
    }
}

fn stars(sheet: &mut Sheet) {
    const TINTS: [[u8; 3]; 4] = [[255, 190, 200], [200, 255, 190], [200, 190, 255], [255; 3]];
    let dot = sheet.disc(round);
    sheet.paint(material(&[dot], false));
    for index in 0..STARS {
        let [around, height, size] = scatter(index).to_array();
        let turn = Quat::from_rotation_y(around * TAU)
            * Quat::from_rotation_x((0.1 + 0.9 * height).asin());
        let [red, green, blue] = TINTS[index % TINTS.len()];
        let half = 9.0 + 16.0 * size.powi(6);
        let colour = [red, green, blue, (70.0 + 170.0 * size) as u8];
        sheet.quad(
            0,
            turn * Vec3::Z * -10_000.0,
            [Vec3::X, Vec3::Y].map(|axis| turn * axis * half),
            colour,
        );
    }
}

fn moon(sheet: &mut Sheet, textures: &[u32]) {
    let mut face = material(textures, false);
    // Its picture's own alpha is not used.
    face.program.stages[1] = product(Some([colour::PREV, colour::TEXTURE]), None, Some(0));
    sheet.paint(face);
    sheet.square(0, 8000.0, WHITE);
    let halo = sheet.disc(soft);
    sheet.paint(material(&[halo], true));
    sheet.square(0, 2.3 * 8000.0, [255, 240, 190, 60]);
}

/// Each is three pictures that overlap, one unit away, and stands on its node.
fn clouds(sheet: &mut Sheet, textures: &[u32]) {
    for (layer, (&texture, shade)) in textures.iter().zip([255, 204, 235]).enumerate() {
        sheet.paint(material(&[texture], false));
        for cloud in 0..CLOUDS {
            let [across, up, size] = scatter(3 * cloud + layer).to_array();
            let half = Vec2::new(0.6, 0.45) * (0.7 + 0.3 * size);
            let shift = Vec2::new(1.4 * across - 0.7, 0.3 * up) * f32::from(layer > 0);
            let middle = (shift + half.with_x(0.0)).extend(0.0);
            sheet.quad(
                cloud,
                middle,
                [Vec3::X * half.x, Vec3::Y * half.y],
                [shade, shade, shade, 255],
            );
        }
    }
}

/// Eight cells alike, so that those round the camera can always be covered. Each drop is two
/// crossed quads, since it cannot turn to the camera.
fn fall(sheet: &mut Sheet, half: Vec2, colour: [u8; 4]) {
    let mut state = material(&[sheet.disc(round)], false);
    state.depth.test = true;
    sheet.paint(state);
    for tier in 0..TIERS {
        if tier > 0 {
            sheet.begin_shape();
        }
        for index in 0..8 * DROPS {
            let cell = Vec3::from([1, 2, 4].map(|bit| f32::from(index & bit != 0)));
            let middle = (cell + scatter(tier * DROPS + index / 8)) * CELL;
            for across in [Vec3::X, Vec3::Z] {
                sheet.quad(0, middle, [across * half.x, Vec3::Y * half.y], colour);
            }
        }
    }
}

/// It is as strong as the picture is bright where the sun is, so whatever hides the sun ends it.
fn flare(sheet: &mut Sheet) {
    let frame =
        sheet.0.add_texture("frame", vec![Frame::still(1, 1, WHITE.into())], Sampler::default());
    sheet.0.textures[frame as usize].is_frame_copy = true;
    for (is_glare, profile) in [(true, soft as fn(f32) -> f32), (false, round)] {
        let mut state = material(&[sheet.disc(profile)], true);
        let (mut at_sun, mut matrix) = (gx::TexGen::default(), gx::TexMatrix::default());
        (at_sun.matrix, matrix.scale) = (30, [0.0; 2]);
        (state.tex_matrices[0], state.maps[1]) = (Some(matrix), Some(frame as u16));
        // C2 is four times as much as the picture exceeds three quarters.
        let mut excess = product(None, None, Some(1));
        excess.colour.inputs = [colour::KONST, colour::ZERO, colour::ZERO, colour::TEXTURE];
        (excess.coordinate, excess.konst_colour) = (1, 2);
        (excess.colour.op, excess.colour.scale, excess.colour.destination) = (1, 2, 3);
        state.program.tex_gens.push(at_sun);
        state
            .program
            .stages
            .extend([excess, product(Some([colour::PREV, colour::C2]), None, None)]);
        sheet.paint(state);
        for (node, &(_, half, colour)) in
            GHOSTS.iter().enumerate().filter(|it| (it.0 == 0) == is_glare)
        {
            sheet.square(node, half, colour);
        }
    }
}
