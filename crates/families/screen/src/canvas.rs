//! Draws textured rectangles in software, so that a layout needs no GPU.

use glam::{Affine2, Vec2, Vec4};
use hexcavate_core::Span;
use hexcavate_document::{Bitmap, Picture};

/// How many times each pixel may be drawn, on average. Real screens stay under 10.
const MOST_LAYERS: u64 = 48;

pub(crate) struct Canvas {
    size: [u32; 2],
    /// With alpha multiplied in.
    pixels: Vec<Vec4>,
    /// How many more may be drawn.
    room: u64,
}

/// Corners are top left, top right, bottom left and bottom right.
#[derive(Clone, Copy)]
pub(crate) struct Paint<'a> {
    pub texture: Option<&'a Bitmap>,
    /// In texels.
    pub coordinates: [Vec2; 4],
    /// Whether it repeats, across and down.
    pub repeats: [bool; 2],
    /// What black and white become.
    pub range: [Vec4; 2],
    pub colours: [Vec4; 4],
}

pub(crate) fn colour(rgba: [u8; 4]) -> Vec4 {
    Vec4::from(rgba.map(f32::from)) / 255.0
}

fn between<T: std::ops::Add<Output = T> + std::ops::Mul<f32, Output = T> + Copy>(
    corners: [T; 4],
    at: Vec2,
) -> T {
    let across = |left: T, right: T| left * (1.0 - at.x) + right * at.x;
    across(corners[0], corners[1]) * (1.0 - at.y) + across(corners[2], corners[3]) * at.y
}

impl Paint<'_> {
    pub fn flat(colours: [Vec4; 4]) -> Self {
        Self {
            texture: None,
            coordinates: [Vec2::ZERO; 4],
            repeats: [false; 2],
            range: [Vec4::ZERO, Vec4::ONE],
            colours,
        }
    }

    fn at(&self, point: Vec2) -> Vec4 {
        let texel = self.texture.map_or(Vec4::ONE, |Bitmap { width, height, rgba }| {
            let place = between(self.coordinates, point) - 0.5;
            let texel = |step: Vec2| {
                let [x, y] = [(0, width), (1, height)].map(|(axis, &side)| {
                    let (at, side) = ((place + step)[axis].floor() as i64, i64::from(side));
                    if self.repeats[axis] { at.rem_euclid(side) } else { at.clamp(0, side - 1) }
                });
                colour(rgba.as_chunks().0[(y * i64::from(*width) + x) as usize])
            };
            between([Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(texel), place - place.floor())
        });
        (self.range[0] + (self.range[1] - self.range[0]) * texel) * between(self.colours, point)
    }
}

/// The least and greatest corners of a rectangle, once it has been moved.
pub(crate) fn bounds(moved: Affine2, [left, top, width, height]: [f32; 4]) -> [Vec2; 2] {
    let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];
    let corners = corners
        .map(|it| moved.transform_point2(Vec2::new(left, top) + it * Vec2::new(width, height)));
    [Vec2::min, Vec2::max].map(|pick| corners.into_iter().fold(corners[0], pick))
}

impl Canvas {
    pub fn new(size: [u32; 2], background: Vec4) -> Self {
        let count = u64::from(size[0]) * u64::from(size[1]);
        Self {
            size,
            pixels: vec![background; count as usize],
            room: MOST_LAYERS * count.max(1 << 16),
        }
    }

    /// Whether something has been left out, for want of time.
    pub fn is_full(&self) -> bool {
        self.room == 0
    }

    pub fn draw(
        &mut self,
        moved: Affine2,
        rectangle @ [left, top, width, height]: [f32; 4],
        paint: &Paint<'_>,
    ) {
        let size = Vec2::from(self.size.map(|it| it as f32));
        let [least, most] =
            bounds(moved, rectangle).map(|it| it.max(Vec2::ZERO).min(size).round().as_uvec2());
        let area = most.saturating_sub(least);
        self.room = self.room.saturating_sub(u64::from(area.x) * u64::from(area.y) + 16);
        let square = Affine2::from_scale_angle_translation(
            Vec2::new(width, height),
            0.0,
            Vec2::new(left, top),
        );
        if self.is_full() || !(moved * square).matrix2.determinant().is_normal() {
            return;
        }
        let square_from_canvas = (moved * square).inverse();
        for (x, y) in (least.y..most.y).flat_map(|y| (least.x..most.x).map(move |x| (x, y))) {
            let point = square_from_canvas.transform_point2(Vec2::new(x as f32, y as f32) + 0.5);
            if point.min_element() >= 0.0 && point.max_element() <= 1.0 {
                let (own, below) =
                    (paint.at(point), &mut self.pixels[(y * self.size[0] + x) as usize]);
                *below = *below * (1.0 - own.w) + own.with_w(1.0) * own.w;
            }
        }
    }

    pub fn finish(self, span: Span) -> Picture {
        let straight = |it: Vec4| {
            ((it / it.w.max(1e-6)).with_w(it.w) * 255.0).round().to_array().map(|it| it as u8)
        };
        Picture::still(
            self.size[0],
            self.size[1],
            self.pixels.into_iter().flat_map(straight).collect(),
            span,
        )
    }
}
