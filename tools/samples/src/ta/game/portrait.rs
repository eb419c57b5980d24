//! Draws a unit's portrait from its finished pieces, by the game's rules.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::palette::nearest;
use super::part::Textures;
use super::shape::normal;
use crate::ta::{Palette, Piece, Pixels, Primitive};

/// Samples along each side of a pixel.
const SAMPLES: usize = 3;
const UVS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];

/// A square picture of `side` pixels, seen from the front, above and to the unit's left.
pub fn portrait(model: &Piece, textures: &Textures, palette: &Palette, side: usize) -> Vec<u8> {
    let eye_from_model = Quat::from_rotation_x(0.35) * Quat::from_rotation_y(-0.6);
    let mut faces = Vec::new();
    collect_faces(model, Vec3::ZERO, eye_from_model, &mut faces);

    let points = || faces.iter().flat_map(|(corners, _)| corners.iter().copied());
    let (low, high) = (points().fold(Vec3::MAX, Vec3::min), points().fold(Vec3::MIN, Vec3::max));
    let mut target = Target::new(side * SAMPLES);
    let extent = target.side as f32;
    let scale = 0.94 * extent / (high - low).xy().max_element();
    let project = |point: Vec3| (point - (low + high) / 2.) * vec3(scale, -scale, 1.) + extent / 2.;

    for (corners, primitive) in &faces {
        let facing = normal(corners);
        let sun = facing.dot(vec3(-0.45, 0.75, 0.5)).max(0.);
        let light = Vec3::splat(0.72 * sun) + vec3(0.42, 0.45, 0.52);
        for k in 1..corners.len() - 1 {
            let fan = [0, k, k + 1];
            target.triangle(fan.map(|k| project(corners[k])), |weights| {
                let uv = (0..3).map(|k| UVS[fan[k] % 4] * weights[k]).sum();
                let colour = palette[usize::from(texel(primitive, textures, uv))];
                Vec3::from(colour.map(f32::from)) * light
            });
        }
    }
    (0..side * side).map(|at| nearest(palette, target.pixel(at % side, at / side))).collect()
}

fn collect_faces<'a>(
    piece: &'a Piece,
    parent: Vec3,
    eye_from_model: Quat,
    faces: &mut Vec<(Vec<Vec3>, &'a Primitive)>,
) {
    let origin = parent + Vec3::from(piece.origin);
    for (index, primitive) in (0..).zip(&piece.primitives) {
        let corners = primitive.corners.iter().map(|&corner| {
            let in_file = origin + Vec3::from(piece.vertices[usize::from(corner)]);
            eye_from_model * (in_file * vec3(1., 1., -1.))
        });
        if index != piece.selection {
            faces.push((corners.collect(), primitive));
        }
    }
    for child in &piece.children {
        collect_faces(child, origin, eye_from_model, faces);
    }
}

fn texel(primitive: &Primitive, textures: &Textures, uv: Vec2) -> u8 {
    let Some(name) = &primitive.texture else {
        return primitive.colour as u8;
    };
    let frame = &textures.team.get(name).unwrap_or_else(|| &textures.plain[name]).frames[0];
    let Pixels::Raw(pixels) = &frame.pixels else {
        unreachable!("textures are painted raw");
    };
    let size = vec2(frame.width.into(), frame.height.into());
    let at = (uv * size).min(size - 1.);
    pixels[at.y as usize * usize::from(frame.width) + at.x as usize]
}

struct Target {
    side: usize,
    /// Nearness and colour.
    samples: Vec<(f32, Vec3)>,
}

impl Target {
    fn new(side: usize) -> Self {
        let sky = |at: usize| vec3(3., 4., 6.) * (1. + 7. * (at / side) as f32 / side as f32);
        Self { side, samples: (0..side * side).map(|at| (f32::MIN, sky(at))).collect() }
    }

    /// Fills a triangle if it is clockwise on screen. `shade` takes the corners' weights.
    fn triangle(&mut self, corners: [Vec3; 3], shade: impl Fn(Vec3) -> Vec3) {
        let [a, b, c] = corners.map(Vec3::xy);
        let area = (b - a).perp_dot(c - a);
        if area <= 0. {
            return;
        }
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        for y in low.y as usize..=high.y as usize {
            for x in low.x as usize..=high.x as usize {
                let at = vec2(x as f32, y as f32) + 0.5;
                let areas =
                    [(b, c), (c, a), (a, b)].map(|(from, to)| (to - from).perp_dot(at - from));
                let weights = Vec3::from(areas) / area;
                let nearness = weights.dot(corners.map(|corner| corner.z).into());
                let sample = &mut self.samples[y * self.side + x];
                if weights.min_element() >= 0. && nearness > sample.0 {
                    *sample = (nearness, shade(weights));
                }
            }
        }
    }

    fn pixel(&self, x: usize, y: usize) -> Vec3 {
        let rows = self.samples.chunks(self.side).skip(y * SAMPLES).take(SAMPLES);
        let samples = rows.flat_map(|row| &row[x * SAMPLES..][..SAMPLES]);
        samples.map(|sample| sample.1).sum::<Vec3>() / (SAMPLES * SAMPLES) as f32
    }
}
