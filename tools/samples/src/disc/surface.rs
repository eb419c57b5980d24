//! Curved surfaces as triangle strips.

use glam::{Vec2, Vec3, vec2, vec3};

use crate::j3d::{Primitive, Vertex};

/// A strip for each row of a grid over the unit square. The front is the side of ∂u × ∂v.
/// `dress` gives each vertex whatever it has beside its position and normal.
pub fn surface(
    [across, down]: [u16; 2],
    point: impl Fn(Vec2) -> Vec3,
    dress: impl Fn(Vertex, Vec2) -> Vertex,
) -> Vec<Primitive> {
    let vertex = |x: u16, y: u16| {
        let at = vec2(f32::from(x) / f32::from(across), f32::from(y) / f32::from(down));
        // Just inside the edge, since a pole has no normal of its own.
        let inside = at.clamp(Vec2::splat(0.002), Vec2::splat(0.998));
        let slope = |step: Vec2| point(inside + step) - point(inside - step);
        let normal = slope(vec2(0.001, 0.)).cross(slope(vec2(0., 0.001))).normalize_or(Vec3::Y);
        dress(Vertex::at(point(at)).normal(normal), at)
    };
    let rows = (0..down).map(|y| Primitive {
        opcode: Primitive::STRIP,
        vertices: (0..=across).flat_map(|x| [vertex(x, y), vertex(x, y + 1)]).collect(),
    });
    rows.collect()
}

/// A point on the unit sphere, for [`surface`]: u goes round the z axis, and v from +z to −z.
pub fn sphere(at: Vec2) -> Vec3 {
    let ((x, y), (radius, z)) =
        ((at.x * std::f32::consts::TAU).sin_cos(), (at.y * std::f32::consts::PI).sin_cos());
    vec3(x * radius, y * radius, z)
}

/// A square that faces +z, with its picture upright.
pub fn card(centre: Vec3, half: f32) -> Vec<Primitive> {
    let corners = [vec2(0., 0.), vec2(1., 0.), vec2(1., 1.), vec2(0., 1.)];
    let vertices = corners
        .map(|uv| Vertex::at(centre + vec3(2. * uv.x - 1., 1. - 2. * uv.y, 0.) * half).uv(uv));
    vec![Primitive { opcode: Primitive::FAN, vertices: vertices.into() }]
}
