//! A painting surface whose pixels are a ramp and a level, with the brushes that textures share.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Vec2, vec2};

use super::palette::Ramp;
use crate::ta::Frame;

#[derive(Clone, Copy)]
pub struct Paint(pub Ramp, pub f32);

impl Paint {
    /// The level at which markings stand out on this paint.
    pub fn ink(self) -> f32 {
        if self.1 > 0.6 { 0.08 } else { 1. }
    }
}

/// Left, top, right and bottom, in pixels.
pub type Rect = [f32; 4];

pub struct Canvas {
    pub size: Vec2,
    pixels: Vec<Paint>,
}

impl Canvas {
    pub fn new([width, height]: [u16; 2], paint: Paint) -> Self {
        let pixels = vec![paint; usize::from(width) * usize::from(height)];
        Self { size: vec2(width.into(), height.into()), pixels }
    }

    /// Visits every pixel, with the position of its centre.
    pub fn each(&mut self, mut brush: impl FnMut(Vec2, &mut Paint)) {
        let width = self.size.x as usize;
        for (index, pixel) in self.pixels.iter_mut().enumerate() {
            brush(vec2((index % width) as f32, (index / width) as f32) + 0.5, pixel);
        }
    }

    /// The whole canvas, less a margin.
    pub fn within(&self, margin: f32) -> Rect {
        [margin, margin, self.size.x - margin, self.size.y - margin]
    }

    pub fn fill(&mut self, rect: Rect, paint: Paint) {
        self.each(|at, pixel| {
            if depth_in(rect, 0., at) > 0. {
                *pixel = paint;
            }
        });
    }

    /// Moves the level towards `level` inside a shape given by its signed depth, with soft edges.
    pub fn stencil(&mut self, level: f32, depth: impl Fn(Vec2) -> f32) {
        self.each(|at, pixel| pixel.1 += (level - pixel.1) * (depth(at) + 0.5).clamp(0., 1.));
    }

    /// A panel line round `rect`, its corners cut by `cut`: a dark groove with a lit lip.
    pub fn seam(&mut self, rect: Rect, cut: f32) {
        self.each(|at, pixel| {
            let on_line = |at| (1. - (depth_in(rect, cut, at) - 0.5).abs()).max(0.);
            pixel.1 *= 1. - 0.42 * on_line(at) + 0.1 * on_line(at - 1.);
        });
    }

    pub fn rivet(&mut self, centre: Vec2) {
        self.each(|at, pixel| {
            let disc = |centre: Vec2, radius: f32| (radius - at.distance(centre)).clamp(0., 1.);
            pixel.1 *= 1. - 0.45 * disc(centre, 2.) + 0.6 * disc(centre - 0.4, 1.2);
        });
    }

    pub fn corner_rivets(&mut self, margin: f32) {
        let [left, top, right, bottom] = self.within(margin);
        for (x, y) in [(left, top), (right, top), (left, bottom), (right, bottom)] {
            self.rivet(vec2(x, y));
        }
    }

    /// Upright slats in a dark recess, `pitch` pixels apart.
    pub fn louvres(&mut self, rect: Rect, pitch: f32) {
        self.each(|at, pixel| {
            let depth = depth_in(rect, 1., at);
            if depth > 0. {
                let slat = ((at.x - rect[0]) / pitch).fract();
                let level = if slat < 0.45 { 0.06 } else { 0.75 - 0.45 * slat };
                *pixel = Paint(Ramp::Steel, level * (0.3 + depth / 4.).min(1.));
            }
        });
    }

    /// Mottling, grime towards the edges, and chips where the paint has worn through.
    pub fn weathered(mut self, chips: f32) -> Self {
        let (whole, seed) = (self.within(0.), self.size * vec2(7.3, 3.1));
        self.each(|at, pixel| {
            let edge = depth_in(whole, 0., at);
            let stain = clouds((at + seed) / 14.);
            pixel.1 *= 0.97 + 0.07 * stain - 0.2 * (-edge / 3.5).exp() * (1.3 - stain);
            if clouds((at - seed) / 3.5) > 1. - chips * (0.1 + 0.3 * (-edge / 2.).exp()) {
                *pixel = Paint(Ramp::Steel, 0.5);
            }
        });
        self
    }

    pub fn frame(&self) -> Frame {
        let pixels: Vec<u8> = self.pixels.iter().map(|pixel| pixel.0.shade(pixel.1)).collect();
        Frame::raw(self.size.x as u16, self.size.y as u16, pixels)
    }
}

/// How far `at` is inside a rectangle with cut corners; negative outside.
pub fn depth_in([left, top, right, bottom]: Rect, cut: f32, at: Vec2) -> f32 {
    let inside = (at - vec2(left, top)).min(vec2(right, bottom) - at);
    let from_corner = (inside.x + inside.y - cut) * FRAC_1_SQRT_2;
    if cut > 0. { inside.min_element().min(from_corner) } else { inside.min_element() }
}

pub fn distance_to_line(at: Vec2, from: Vec2, to: Vec2) -> f32 {
    let along = (at - from).dot(to - from) / from.distance_squared(to);
    at.distance(from.lerp(to, along.clamp(0., 1.)))
}

/// Smooth noise from 0 to 1, with features about one unit across.
pub fn clouds(at: Vec2) -> f32 {
    0.57 * noise(at) + 0.29 * noise(at * 2.1 + 5.) + 0.14 * noise(at * 4.3 + 9.)
}

fn noise(at: Vec2) -> f32 {
    let cell = at.floor();
    let corner = |x: f32, y: f32| {
        let [x, y] = [cell.x + x, cell.y + y].map(|value| u64::from(value as i32 as u32));
        fastrand::Rng::with_seed((x << 32 | y).wrapping_mul(0x9E37_79B9_7F4A_7C15)).f32()
    };
    let t = at - cell;
    let t = t * t * (3. - 2. * t);
    let row = |y| corner(0., y) + (corner(1., y) - corner(0., y)) * t.x;
    row(0.) + (row(1.) - row(0.)) * t.y
}
