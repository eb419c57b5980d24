//! Simple solids, coloured by vertex.

use std::f32::consts::TAU;

use glam::{Mat4, Vec2, Vec3, Vec4, vec2, vec3};

use super::land::ROOM_LIGHTS;
use super::surface::surface;
use crate::j3d::{Material, Model, Primitive, Vertex};

pub fn rgba(colour: Vec4) -> [u8; 4] {
    colour.to_array().map(|part| (part * 255.) as u8)
}

/// Lit by a stage's lights, and by the lamp that a model on its own is given.
pub fn painted(name: &str) -> Material {
    Material {
        fog: 2,
        ambient: [110; 4],
        ..Material::new(name).lit(ROOM_LIGHTS | 1).vertex_coloured()
    }
}

/// What gives its own light, and so blooms by night.
pub fn glowing(name: &str) -> Material {
    Material { fog: 2, ..Material::new(name).vertex_coloured() }
}

/// Flat faces round the y axis, through rings that each have a half-width and a height, from the
/// top down.
pub fn turned(centre: Vec3, sides: u16, rings: &[(f32, f32)], colour: Vec3) -> Vec<Primitive> {
    let step = TAU / f32::from(sides);
    let corner = |side: u16, (half, y): (f32, f32)| {
        let (x, z) = ((f32::from(side) + 0.5) * step).sin_cos();
        centre + vec3(x, 0., z) * half / (step / 2.).cos() + Vec3::Y * y
    };
    let faces = rings.windows(2).flat_map(|pair| {
        (0..sides).map(move |side| {
            [
                corner(side, pair[0]),
                corner(side + 1, pair[0]),
                corner(side + 1, pair[1]),
                corner(side, pair[1]),
            ]
        })
    });
    vec![quads(faces, colour)]
}

/// Each face's corners run clockwise from the front.
fn quads(faces: impl Iterator<Item = [Vec3; 4]>, colour: Vec3) -> Primitive {
    let vertices = faces.flat_map(|corners| {
        let normal = (corners[3] - corners[1]).cross(corners[2] - corners[0]).normalize_or(Vec3::Y);
        corners.map(|corner| Vertex::at(corner).normal(normal).colour(rgba(colour.extend(1.))))
    });
    Primitive { opcode: Primitive::QUADS, vertices: vertices.collect() }
}

pub fn block(centre: Vec3, half: Vec3, colour: Vec3) -> Vec<Primitive> {
    let cube = turned(Vec3::ZERO, 4, &[(0., 1.), (1., 1.), (1., -1.), (0., -1.)], colour);
    moved(cube, Mat4::from_translation(centre) * Mat4::from_scale(half))
}

/// A square bar between two points.
pub fn beam(from: Vec3, to: Vec3, half: Vec2, colour: Vec3) -> Vec<Primitive> {
    let bar = block(Vec3::ZERO, half.extend(from.distance(to) / 2. + half.y / 3.), colour);
    let ahead = (to - from).normalize();
    let across = Vec3::Y.cross(ahead).normalize_or(Vec3::X);
    let [x, y, z] = [across, ahead.cross(across), ahead].map(|axis| axis.extend(0.));
    moved(bar, Mat4::from_cols(x, y, z, from.midpoint(to).extend(1.)))
}

/// A square roof whose slopes sag and whose corners turn up, with its underside.
pub fn roof(centre: Vec3, halves: [f32; 2], rise: f32, colour: Vec3) -> Vec<Primitive> {
    let slope = |at: Vec2| {
        let (across, half) = (2. * at.x - 1., halves[1] + (halves[0] - halves[1]) * at.y);
        let lift = 0.11 * halves[1] * across.abs().powi(3) * (1. - at.y).powi(2);
        vec3(across * half, rise * at.y.powf(1.9) + lift, half)
    };
    let tint = |shade: f32| rgba((colour * shade).extend(1.));
    let top = surface([16, 5], slope, |vertex, at| {
        vertex.colour(tint(if at.y == 0. { 1.5 } else { 1. - 0.22 * ((at.x * 16.).round() % 2.) }))
    });
    let eaves = |at: Vec2| slope(vec2(1. - at.x, at.y)) - Vec3::Y * at.y * rise * 0.8;
    let under =
        surface([8, 2], eaves, |vertex, _| vertex.colour(rgba(vec3(0.62, 0.22, 0.12).extend(1.))));
    let side = [top, under].concat();
    let sides = (0..4_u8)
        .map(|n| Mat4::from_translation(centre) * Mat4::from_rotation_y(f32::from(n) * TAU / 4.));
    sides.flat_map(|place| moved(side.clone(), place)).collect()
}

pub fn moved(mut primitives: Vec<Primitive>, by: Mat4) -> Vec<Primitive> {
    let for_normals = by.inverse().transpose();
    for vertex in primitives.iter_mut().flat_map(|primitive| &mut primitive.vertices) {
        vertex.position = by.transform_point3(vertex.position);
        for normal in &mut vertex.normals {
            *normal = for_normals.transform_vector3(*normal).normalize();
        }
    }
    primitives
}

/// One joint, with painted parts and glowing ones.
pub fn prop(name: &str, solid: &[Vec<Primitive>], lamps: &[Vec<Primitive>]) -> Model {
    let mut model = Model::rigid(name);
    model.style.normal_bits = Some(14);
    model.add(0, painted(&format!("aa_{name}")), solid.concat());
    if !lamps.is_empty() {
        model.add(0, glowing("bb_lamps"), lamps.concat());
    }
    model
}
