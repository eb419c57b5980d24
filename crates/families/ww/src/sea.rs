//! The ocean, which the game draws by code. It is flat here.

use glam::{IVec2, Vec2, Vec3};
use hexcavate_core::{Result, gx};
use hexcavate_j3d::Bundle;
use hexcavate_j3d::import::add_bti;
use hexcavate_scene::{
    Binding, Face, Frame, Layer, Material, Mesh, Model, Node, Origin, Sampler, Shading, Topology,
    Transform, Wrap,
};

/// From the middle to each edge.
const REACH: f32 = 450_000.0;
const SQUARES: u32 = 36;
/// How often the texture repeats in one unit.
const REPEATS: f32 = 1.5 / 2000.0;
const HEIGHT: f32 = 1.0;

/// Stands for the game's texture: thin white lines between uneven cells.
fn foam() -> Frame {
    const SIDE: i32 = 256;
    const CELLS: i32 = 3;
    let seed = |cell: IVec2| {
        let own = cell.rem_euclid(IVec2::splat(CELLS)).as_vec2();
        let noise = Vec2::new(own.dot(Vec2::new(12.99, 78.23)), own.dot(Vec2::new(39.35, 11.14)));
        cell.as_vec2() + 0.5 + 0.35 * noise.map(|it| (it + 1.0).sin())
    };
    let level = (0..SIDE * SIDE).map(|at| {
        let point = IVec2::new(at % SIDE, at / SIDE).as_vec2() * CELLS as f32 / SIDE as f32;
        let bent = point
            + 0.06 * Vec2::new(point.y, point.x).map(|it| (it * 4.0 * std::f32::consts::PI).sin());
        let near =
            (0..9).map(|it| seed(point.as_ivec2() + IVec2::new(it % 3, it / 3) - 1).distance(bent));
        let [first, second] = near.fold([9_f32; 2], |[a, b], it| [a.min(it), b.min(a.max(it))]);
        ((0.045 - (second - first)) * 12000.0) as u8
    });
    let (mut levels, mut side) = (vec![Vec::from_iter(level)], SIDE as usize);
    while side > 1 {
        let larger = &levels[levels.len() - 1];
        let corners = (0..side * side / 4).map(|at| 2 * (at / (side / 2) * side + at % (side / 2)));
        // It fades with distance, as the game's does.
        let faded = |at: usize| {
            [0, 1, side, side + 1].map(|it| u32::from(larger[at + it])).iter().sum::<u32>() / 5
        };
        levels.push(corners.map(|at| faded(at) as u8).collect());
        side /= 2;
    }
    let mut levels = levels.into_iter().map(|level| level.into_iter().flat_map(|it| [it; 4]));
    let rgba = levels.next().into_iter().flatten().collect();
    Frame { mips: levels.flatten().collect(), ..Frame::still(SIDE as u32, SIDE as u32, rgba) }
}

/// It goes from C0 to K0 by its texture.
fn material(texture: u32) -> gx::Material {
    let (mut state, mut stage, mut coordinate) = <(gx::Material, gx::Stage, gx::TexGen)>::default();
    (stage.coordinate, stage.map, coordinate.matrix) = (0, 0, 30);
    stage.colour.inputs = [2, 14, 8, 15];
    stage.alpha.inputs[3] = 6;
    (state.program.stages, state.program.tex_gens) = (vec![stage], vec![coordinate]);
    (state.maps[0], state.tex_matrices[0]) = (Some(texture as u16), Some(gx::TexMatrix::default()));
    (state.blend.mode, state.fog.kind) = (0, 2);
    state
}

pub(crate) fn drift(state: &mut gx::Material, frame: f64) {
    let (across, along) = (frame * std::f64::consts::TAU / 300.0).sin_cos();
    for matrix in state.tex_matrices.iter_mut().flatten() {
        matrix.translation = [0.03 * across as f32, 0.02 * along as f32];
    }
}

pub(crate) fn model(always: Option<&Bundle>) -> Result<Model> {
    let mut model = Model::default();
    let texture = match always.and_then(|files| files.find("b_sea_tex0and2.bti")) {
        Some(file) => add_bti(&mut model, file)?,
        None => model.add_texture(
            "foam",
            vec![foam()],
            Sampler { wrap: [Wrap::Repeat; 2], ..Sampler::default() },
        ),
    };
    let mut mesh = Mesh::new(Some(0), Layer::Surface, Topology::Triangles);
    let side = 2.0 * REACH / SQUARES as f32;
    for square in 0..SQUARES * SQUARES {
        let corner = Vec2::new((square % SQUARES) as f32, (square / SQUARES) as f32) * side - REACH;
        mesh.indices.extend([0, 2, 1, 0, 3, 2].map(|it| 4 * square + it));
        for step in [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|it| it * side) {
            mesh.positions.push(Vec3::new(corner.x + step.x, HEIGHT, corner.y + step.y));
            // Whole repeats are left off, to keep the numbers small.
            mesh.uvs[0].push((corner * REPEATS).fract_gl() + step * REPEATS);
        }
    }
    let (vertices, triangles) = (mesh.positions.len(), mesh.indices.len() / 3);
    (mesh.bindings, mesh.sources) = (vec![0; vertices], vec![Mesh::NO_SOURCE; vertices]);
    (mesh.faces, mesh.edges) = (vec![0; triangles], vec![0; triangles]);
    let (record, detail) = Default::default();
    Ok(Model {
        nodes: vec![Node::new("sea".into(), None, Transform::at(Vec3::ZERO))],
        bindings: vec![Binding::Node(0)],
        meshes: vec![mesh],
        materials: vec![Material::new("sea".into(), Shading::Gx(Box::new(material(texture))))],
        faces: vec![Face { record, detail, node: 0, number: 0 }],
        origin: Origin { label: "The sea, which is drawn by code".into(), ..Origin::default() },
        ..model
    })
}
