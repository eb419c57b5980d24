//! The sky's domes, which take their colours from the palette through TEV registers, and its sprites.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, vec2, vec3};

use super::noise::{clouds, hash, smoothstep};
use super::solids::rgba;
use super::surface::{card, surface};
use crate::j3d::{
    Material, Model, Primitive, Stage, TexMatrix, Texels, Texture, Vertex, alpha, colour,
};

/// A band of a sphere between two elevations in degrees, facing in. `dress` is given the elevation.
fn dome(
    radius: f32,
    [low, high]: [f32; 2],
    rows: u16,
    dress: impl Fn(Vertex, f32) -> Vertex,
) -> Vec<Primitive> {
    let elevation = |at: Vec2| high + (low - high) * at.y;
    let point = |at: Vec2| {
        let ((x, z), (y, out)) = ((at.x * TAU).sin_cos(), elevation(at).to_radians().sin_cos());
        vec3(x * out, y, z * out) * radius
    };
    surface([32, rows], point, |vertex, at| dress(Vertex::at(vertex.position), elevation(at)))
}

fn veil(name: &str, stages: Vec<Stage>, tint: [i16; 4]) -> Material {
    Material {
        stages,
        registers: [tint, [0; 4], [0; 4]],
        ..Material::new(name).vertex_coloured().translucent().two_sided()
    }
}

/// C0, fading with the vertex's alpha.
fn haze(name: &str) -> Material {
    veil(
        name,
        vec![Stage::new([15, 15, 15, colour::C0], [7, alpha::C0, alpha::RAS, 7])],
        [200, 220, 240, 255],
    )
}

fn fading(opacity: f32) -> [u8; 4] {
    rgba(Vec3::ONE.extend(opacity))
}

fn sky() -> Model {
    use colour::{C0, KONST, PREV, RAS, RAS_A, TEX, ZERO};
    let star = |at: Vec2| {
        let chance = hash((at * 256.).floor(), 256., 5);
        Vec4::splat(smoothstep(0.9955, 1., chance).powi(2))
    };
    let mut model = Model::rigid("sky");
    model.textures.push(Texture::painted("stars", Texels::I8, [256, 256], star));
    // The stars come out once the sky has less blue than K1.
    let mut by_night = Stage::new([KONST, C0, TEX, ZERO], alpha::OPAQUE).sampling(0, 0).konst(1);
    by_night.colour[4] = 12;
    let material = Material {
        tex_gens: vec![(Material::FROM_UV, None)],
        maps: vec![0],
        konsts: [[0, 0, 100, 0]; 4],
        registers: [[70, 130, 220, 255], [0; 4], [0; 4]],
        stages: vec![
            by_night,
            Stage::new([ZERO, PREV, RAS_A, ZERO], alpha::OPAQUE),
            Stage::new([ZERO, C0, RAS, PREV], alpha::OPAQUE),
        ],
        ..Material::new("sky").vertex_coloured().two_sided()
    };
    let vault = dome(20_000., [-90., 90.], 24, |vertex, up| {
        let out = vertex.position.normalize();
        let tint = Vec3::ONE.lerp(vec3(0.55, 0.66, 0.86), smoothstep(10., 75., up));
        vertex
            .colour(rgba(tint.extend(smoothstep(2., 25., up))))
            .uv(out.xz() / (1. + out.y.abs()) * 4.)
    });
    model.add(0, material, vault);
    let glow = dome(19_500., [-90., 45.], 27, |vertex, up| {
        vertex.colour(fading((1. - up.max(0.) / 45.).powf(2.2)))
    });
    model.add(0, haze("far_haze"), glow);
    model
}

fn near_haze() -> Model {
    let mut model = Model::rigid("haze");
    let band = dome(17_000., [-90., 15.], 21, |vertex, up| {
        vertex.colour(fading(1. - smoothstep(-1., 14., up)))
    });
    model.add(0, haze("near_haze"), band);
    model
}

fn cloud_layers() -> Model {
    use colour::{C0, KONST, TEX, ZERO};
    let mut model = Model::rigid("clouds");
    let puff = |at: Vec2| {
        let thickness = |at: Vec2| 0.8 * clouds(at, 4., 51) + 0.2 * clouds(at, 16., 54);
        let lit = smoothstep(-0.05, 0.04, thickness(at) - thickness(at + vec2(0.012, 0.02)));
        Vec3::splat(lit * 0.55 + 0.45 * (1. - smoothstep(0.56, 0.72, thickness(at))))
            .extend(smoothstep(0.5, 0.62, thickness(at)))
    };
    model.textures.push(Texture::painted("clouds", Texels::Ia8, [256, 256], puff).mipmapped());
    for (name, radius, spread, opacity) in [("high", 19_000., 0.5, 0.4), ("low", 18_000., 0.22, 1.)]
    {
        let fade = Stage::new([ZERO, ZERO, ZERO, colour::PREV], [7, alpha::PREV, alpha::C0, 7]);
        let stages = vec![
            Stage::new([C0, KONST, TEX, ZERO], [7, alpha::TEX, alpha::RAS, 7]).sampling(0, 0),
            fade,
        ];
        let tex_gens = vec![(Material::FROM_UV, Some(TexMatrix::mode(0)))];
        let layer = dome(radius, [2., 90.], 22, |vertex, up| {
            // As if it were a flat ceiling.
            let out = vertex.position.normalize();
            vertex
                .colour(fading(opacity * smoothstep(2., 16., up)))
                .uv(out.xz() / (out.y + 0.16) * spread + spread)
        });
        model.add(
            0,
            Material { tex_gens, maps: vec![0], ..veil(name, stages, [170, 185, 215, 255]) },
            layer,
        );
    }
    model
}

/// The game shows the first material always, the second when the sun is low, and the third when not.
fn sun() -> Model {
    let mut model = Model::rigid("sun");
    let from_centre = |at: Vec2| 2. * at.distance(Vec2::splat(0.5));
    let disc = |at| Vec4::splat(1. - smoothstep(0.75, 1., from_centre(at)));
    model.textures.push(Texture::painted("disc", Texels::I8, [32, 32], disc).clamped());
    let glow = |at| Vec4::splat((1. - from_centre(at)).max(0.).powi(3));
    model.textures.push(Texture::painted("glow", Texels::I8, [64, 64], glow).clamped());
    for (name, texture, half) in
        [("disc", 0, 260.), ("low_glow", 1, 3200.), ("high_glow", 1, 1700.)]
    {
        let stages = vec![
            Stage::new([15, colour::C0, colour::TEX, 15], [7, 7, 7, alpha::C0]).sampling(0, 0),
        ];
        let material = Material {
            stages,
            registers: [[255, 240, 200, 255]; 3],
            ..Material::textured(name, texture)
        };
        model.add(0, material.additive().two_sided(), card(Vec3::ZERO, half));
    }
    model
}

/// Its face, and the mask that cuts it out.
fn moon() -> [Texture; 2] {
    let face = |at: Vec2| {
        let seas = smoothstep(0.45, 0.62, clouds(at, 5., 61));
        vec3(1., 0.96, 0.82).lerp(vec3(0.72, 0.74, 0.76), seas).extend(1.)
    };
    let mask = |at: Vec2| Vec4::splat(1. - smoothstep(0.4, 0.43, at.distance(Vec2::splat(0.5))));
    [
        Texture::painted("f_moon", Texels::Rgb565, [64, 64], face).clamped(),
        Texture::painted("f_moon_a", Texels::I8, [64, 64], mask).clamped(),
    ]
}

/// A heap with a flat foot, lit from above.
fn loose_cloud(number: u64) -> Texture {
    let heap = |at: Vec2| {
        let out = ((at - vec2(0.5, 0.62)) * vec2(2.2, if at.y > 0.62 { 7. } else { 3. })).length();
        let thickness = 1. - out - 0.75 * clouds(at, 6., 70 + 3 * number);
        Vec3::splat(1. - 0.25 * smoothstep(0.4, 0.72, at.y))
            .extend(0.8 * smoothstep(0., 0.4, thickness))
    };
    Texture::painted(&format!("cloudtx_{number:02}"), Texels::Ia8, [64, 64], heap).clamped()
}

pub fn files() -> Vec<(String, Vec<u8>)> {
    let models =
        [("sora", sky()), ("kasumim", near_haze()), ("kumo", cloud_layers()), ("sun", sun())];
    let models = models.map(|(name, model)| (format!("bmdp/vrbox_{name}.bmd"), model.to_bytes()));
    let pictures = moon().into_iter().chain([1, 2, 3].map(loose_cloud));
    models
        .into_iter()
        .chain(pictures.map(|it| (format!("tex/{}.bti", it.name), it.to_bti())))
        .collect()
}
