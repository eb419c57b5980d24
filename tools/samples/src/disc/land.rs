//! The ground of Lantern Lake: its shape, its colours, and the water in it.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, vec2, vec3};

use super::noise::{cell_walls, clouds, noise, smoothstep};
use super::solids::rgba;
use super::surface::surface;
use crate::j3d::{
    Indirect, Keys, Material, Model, Primitive, Stage, TexMatrix, Texels, Texture, Timing, alpha,
    colour,
};

pub const ISLAND: Vec2 = vec2(-250., -500.);
const ISLAND_TOP: f32 = 150.;
pub const PAGODA: Vec3 = vec3(ISLAND.x, ISLAND_TOP, ISLAND.y);
/// The ends of the bridge, on the island and on the shore.
pub const BRIDGE: [Vec2; 2] = [vec2(330., -500.), vec2(1830., -500.)];
const CELL: f32 = 150.;
/// The hardware lights that a stage fills with its rooms' lights.
pub const ROOM_LIGHTS: u8 = 0xfc;

fn hills(at: Vec2, cells: f32, seed: u64) -> f32 {
    clouds(at / 20_000., cells, seed)
}

/// The water's surface is at 0.
pub fn height(at: Vec2) -> f32 {
    let headland = 1100. * (1. - smoothstep(0., 1500., at.distance(BRIDGE[1] + vec2(450., 0.))));
    let out = (at * vec2(1., 0.85)).length() + 900. * (hills(at, 9., 1) - 0.5) + headland;
    let shore = -330. + 400. * smoothstep(1500., 2950., out);
    // The valley opens to the north, towards the mountains.
    let walls = smoothstep(3000., 8500., out)
        * (0.35
            + 0.65
                * smoothstep(500., 4500., (at.x + 1200.).abs())
                    .max(smoothstep(-2000., 2000., at.y)));
    let ridges = 1. - (2. * hills(at, 6., 5) - 1.).abs();
    let land = shore
        + walls * (500. + 1700. * ridges * ridges)
        + 130. * (hills(at, 24., 9) - 0.4) * smoothstep(2600., 3800., out);
    let island = at.distance(ISLAND) + 260. * (hills(at, 40., 3) - 0.5);
    land.max(-340. + (ISLAND_TOP + 340.) * (1. - smoothstep(470., 1150., island)))
}

pub fn on_ground(at: Vec2) -> Vec3 {
    vec3(at.x, height(at), at.y)
}

/// Under 1 where the ground is steep.
pub fn flatness(at: Vec2) -> f32 {
    let slope = |step: Vec2| (height(at + step) - height(at - step)) / 120.;
    vec3(slope(vec2(60., 0.)), 1., slope(vec2(0., 60.))).normalize().y
}

/// A tint that the ground's textures are multiplied by twice over, and how much of it is bare.
fn ground_colour(at: Vec2, shade: f32) -> [u8; 4] {
    let level = height(at);
    let grass = vec3(0.36, 0.52, 0.2)
        .lerp(vec3(0.66, 0.6, 0.22), smoothstep(0.4, 0.66, hills(at, 14., 20)));
    let (beach, cliff) =
        (1. - smoothstep(15., 70., level), 1. - smoothstep(0.74, 0.87, flatness(at)));
    let sand =
        vec3(0.86, 0.78, 0.58).lerp(vec3(0.2, 0.46, 0.46), 1. - smoothstep(-260., 10., level));
    let tint = grass.lerp(vec3(0.56, 0.52, 0.5), cliff).lerp(sand, beach) * shade;
    rgba(tint.extend(cliff.max(0.75 * beach)))
}

/// Kept in the stage's archive, and shared by its rooms.
fn shared_textures() -> Vec<Texture> {
    let grass = |at: Vec2| {
        let blades = noise(at * vec2(2., 1.), 48., 4) + noise(at * vec2(1., 2.), 32., 5) - 1.;
        (vec3(0.5, 0.52, 0.48) * (0.8 + 0.4 * clouds(at, 6., 2) + 0.16 * blades)).extend(1.)
    };
    let rock = |at: Vec2| {
        let cracks = smoothstep(0., 0.16, cell_walls(at + 0.06 * clouds(at, 8., 6), 6., 8));
        Vec4::splat(0.5 * (0.62 + 0.5 * clouds(at, 12., 3) + 0.16 * cracks))
    };
    vec![
        Texture::painted("grass", Texels::Rgb565, [128, 128], grass).mipmapped(),
        Texture::painted("cloud_shadow", Texels::I8, [64, 64], |at| {
            Vec4::splat(smoothstep(0.46, 0.64, clouds(at, 3., 14)))
        }),
        Texture::painted("rock", Texels::I8, [128, 128], rock).mipmapped(),
    ]
}

pub fn shared_files() -> impl Iterator<Item = (String, Vec<u8>)> {
    shared_textures().into_iter().map(|it| (format!("texc/{}.bti", it.name), it.to_bti()))
}

/// Grass blends into rock by the vertex's alpha, is lit, and is darkened by the clouds.
fn ground_material() -> Material {
    use colour::{C0, KONST, PREV, RAS, RAS_A, TEX, ZERO};
    // The game puts the clouds' density in K1's red.
    let mut shadow = Stage::new([ZERO, TEX, KONST, ZERO], alpha::OPAQUE).sampling(1, 1);
    (shadow.konst[0], shadow.colour[8]) = (0x11, 1);
    Material {
        tex_gens: vec![
            (Material::FROM_UV, None),
            (Material::FROM_UV + 1, Some(TexMatrix::mode(0))),
        ],
        maps: vec![0, 1, 2],
        konsts: [[255; 4], [0; 4], [255; 4], [255; 4]],
        stages: vec![
            Stage::new([ZERO, ZERO, ZERO, TEX], alpha::OPAQUE).sampling(0, 0),
            Stage::new([PREV, TEX, RAS_A, ZERO], alpha::OPAQUE).sampling(0, 2),
            Stage::new([ZERO, PREV, RAS, ZERO], alpha::OPAQUE).doubled(),
            shadow,
            Stage::new([PREV, ZERO, C0, ZERO], alpha::OPAQUE),
        ],
        fog: 2,
        ..Material::new("aa_MA00_ground").lit(ROOM_LIGHTS).vertex_coloured()
    }
}

/// The ground over `plots`, each two corners. `shade` darkens it, as under a tree.
pub fn ground(plots: &[[Vec2; 2]], shade: impl Fn(Vec2) -> f32) -> Model {
    let strips = plots.iter().flat_map(|&[min, max]| {
        let cells = ((max - min) / CELL).round().as_u16vec2().to_array();
        let point = |at: Vec2| on_ground(min + (max - min) * vec2(at.x, 1. - at.y));
        surface(cells, point, |vertex, _| {
            let at = vertex.position.xz();
            // From the shape itself, so that neighbouring plots agree along their edge.
            let slope = |step: Vec2| (height(at - step) - height(at + step)) / 160.;
            let normal = vec3(slope(vec2(80., 0.)), 1., slope(vec2(0., 80.))).normalize();
            vertex.normal(normal).colour(ground_colour(at, shade(at))).uv(at / 600.).uv(at / 9600.)
        })
    });
    let mut model = Model::rigid("ground");
    model.style.normal_bits = Some(14);
    model.textures = shared_textures().into_iter().map(Texture::shared).collect();
    model.add(0, ground_material(), strips.collect());
    model
}

/// A ring of peaks beyond the rooms, for the fog to work on.
pub fn mountains() -> Model {
    let point = |at: Vec2| {
        let (x, z) = (at.x * TAU).sin_cos();
        let place = vec2(x, z) * (8600. + 24_000. * (1. - at.y));
        let ridges = 1. - (2. * clouds(place / 80_000., 9., 31) - 1.).abs();
        let peak = 7000. * (1. - place.distance(vec2(-7000., -24_000.)) / 9000.).max(0.).powf(1.5);
        vec3(
            place.x,
            smoothstep(0., 0.7, 1. - at.y)
                * smoothstep(0., 0.15, at.y)
                * (4200. * ridges.powi(3) + peak)
                + 200.,
            place.y,
        )
    };
    let slopes = surface([160, 22], point, |vertex, _| {
        let snow = smoothstep(
            4300.,
            5200.,
            vertex.position.y + 900. * clouds(vertex.position.xz() / 80_000., 60., 2),
        );
        vertex.colour(rgba(vec3(0.22, 0.36, 0.36).lerp(Vec3::ONE, snow).extend(1.)))
    });
    let mut model = Model::rigid("mountains");
    model.add(
        0,
        Material { fog: 2, ..Material::new("aa_peaks").lit(ROOM_LIGHTS).vertex_coloured() },
        slopes,
    );
    model
}

/// The lake, whose vertices are clearer in the shallows.
fn sheet() -> Vec<Primitive> {
    let point = |at: Vec2| vec3(7200. * at.x - 3600., 0., 3600. - 7200. * at.y);
    surface([36, 36], point, |vertex, _| {
        let at = vertex.position.xz();
        vertex
            .colour(rgba(Vec3::ONE.extend(0.25 + 0.75 * smoothstep(0., 300., -height(at)))))
            .uv(at / 520.)
    })
}

fn scrolling(name: &str, scale: f32, by: [f32; 2], slot: u8) -> (&str, u8, [Keys; 9]) {
    let mut tracks = Keys::still([0.; 3]);
    (tracks[0], tracks[3]) = (Keys::constant(scale), Keys::constant(scale));
    (tracks[2], tracks[5]) = (Keys::ramp(900., 0., by[0]), Keys::ramp(900., 0., by[1]));
    (name, slot, tracks)
}

/// The body of the water and its highlights, and the BTK that moves them.
pub fn water() -> (Model, Vec<u8>) {
    use colour::{C1, PREV, RAS_A, TEX, ZERO};
    let mut model = Model::rigid("water");
    let web = |at: Vec2| {
        Vec4::splat(
            (1. - smoothstep(0., 0.32, cell_walls(at + 0.08 * clouds(at, 4., 2), 5., 21))).powi(2),
        )
    };
    model.textures.push(Texture::painted("glints", Texels::I8, [128, 128], web).mipmapped());
    let body = Material {
        stages: vec![Stage::new(
            [ZERO, ZERO, ZERO, C1],
            [alpha::ZERO, alpha::C1, alpha::RAS, alpha::ZERO],
        )],
        registers: [[0; 4], [30, 110, 140, 170], [0; 4]],
        fog: 2,
        ..Material::new("cc_MA06_body").vertex_coloured().translucent()
    };
    let glints = Material {
        tex_gens: vec![(Material::FROM_UV, Some(TexMatrix::mode(0))); 2],
        maps: vec![0],
        registers: [[0; 4], [120, 150, 160, 255], [0; 4]],
        stages: vec![
            Stage::new([ZERO, TEX, RAS_A, ZERO], alpha::OPAQUE).sampling(0, 0),
            Stage::new([ZERO, TEX, PREV, ZERO], alpha::OPAQUE).sampling(1, 0),
            Stage::new([ZERO, C1, PREV, ZERO], alpha::OPAQUE),
        ],
        fog: 2,
        ..Material::new("ce_MA03_glints").vertex_coloured().additive()
    };
    model.add(0, body, sheet());
    model.add(0, glints, sheet());
    let tracks = [
        scrolling("ce_MA03_glints", 1., [2., 1.], 0),
        scrolling("ce_MA03_glints", 0.7, [-1., 2.], 1),
    ];
    (model, Timing::repeating(900).btk(&tracks))
}

/// The sheet that draws the frame again through ripples, and the BTK that moves them.
pub fn ripples() -> (Model, Vec<u8>) {
    let mut model = Model::rigid("ripples");
    // An indirect lookup takes s from alpha and t from blue.
    let bumps = |at: Vec2| Vec3::splat(noise(at, 8., 17)).extend(noise(at, 8., 18));
    model.textures.push(
        Texture::painted("fbtex_dummy", Texels::Rgb565, [8, 8], |_| Vec4::new(0.2, 0.5, 0.6, 1.))
            .clamped(),
    );
    model.textures.push(Texture::painted("ripples", Texels::Ia8, [64, 64], bumps).mipmapped());
    let material = Material {
        tex_gens: vec![
            (Material::FROM_POSITION, Some(TexMatrix::mode(9))),
            (Material::FROM_UV, Some(TexMatrix::mode(0))),
        ],
        maps: vec![0, 1],
        stages: vec![
            Stage::new([15, 15, 15, colour::TEX], [7, 7, 7, alpha::RAS]).sampling(0, 0).displaced(),
        ],
        indirect: Some(Indirect {
            coordinate: 1,
            map: 1,
            matrix: [[0.5, 0., 0.], [0., 0.3, 0.]],
            exponent: -6,
        }),
        ..Material::new("cc_MA02_ripples").vertex_coloured().translucent()
    };
    model.add(0, material, sheet());
    (model, Timing::repeating(900).btk(&[scrolling("cc_MA02_ripples", 1.5, [3., 2.], 1)]))
}
