//! Lines, dots and tints that are drawn over the scene.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3};

use super::{Element, Theme};
use hexcavate_scene::MarkerKind;

const RIM: [u8; 3] = [0x10, 0x12, 0x16];

/// A point that moves with one of the scene's matrices.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Pinned {
    pub position: Vec3,
    /// An index into the scene's pose, or `u32::MAX` for none.
    pub slot: u32,
}

impl Pinned {
    pub(super) fn fixed(position: Vec3) -> Self {
        Self { position, slot: u32::MAX }
    }

    pub fn in_world(self, pose: &[Mat4]) -> Vec3 {
        pose.get(self.slot as usize).map_or(self.position, |it| it.transform_point3(self.position))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Ink {
    pub colour: [u8; 4],
    /// The opacity behind a surface, from 0 to 1, in place of the colour's own.
    pub through: f32,
}

/// A line with round ends, or a dot when both ends are the same.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Stroke {
    pub ends: [Pinned; 2],
    pub ink: Ink,
    /// In CSS pixels.
    pub width: f32,
}

/// A corner of a tinted, two-sided triangle.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct FillCorner {
    pub point: Pinned,
    pub ink: Ink,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overlay {
    pub strokes: Vec<Stroke>,
    pub fills: Vec<FillCorner>,
    /// Differs whenever the contents do, so that the renderer uploads only then.
    pub revision: u64,
}

/// How elements are marked.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    colour: [u8; 3],
    width: f32,
    /// The opacity of a face's tint.
    fill: f32,
    /// The share of opacity that is left behind a surface.
    through: f32,
}

pub(super) struct Pens {
    pub wire: Pen,
    pub undrawn: Pen,
    pub anchor: Pen,
    pub marker: Pen,
    pub selection: Pen,
    pub hover: Pen,
}

impl Theme {
    pub fn background(self) -> [u8; 3] {
        match self {
            Self::Dark => [0x17, 0x1a, 0x20],
            Self::Light => [0xec, 0xef, 0xf3],
        }
    }

    /// Selection is not amber, which marks a missing texture.
    pub(super) fn pens(self) -> Pens {
        let pen = |dark, light, width, fill, through| Pen {
            colour: if self == Self::Dark { dark } else { light },
            width,
            fill,
            through,
        };
        Pens {
            wire: pen([0xc4, 0xd0, 0xe2], [0x2c, 0x36, 0x48], 1.2, 0.0, 0.13),
            undrawn: pen([0xa9, 0x93, 0xff], [0x6d, 0x4f, 0xe0], 1.4, 0.16, 0.3),
            anchor: pen([0x5b, 0xe5, 0x8c], [0x0c, 0xa6, 0x4e], 2.0, 0.0, 0.75),
            marker: pen([0xf2, 0xf0, 0xe6], [0xf2, 0xf0, 0xe6], 4.0, 0.0, 0.0),
            selection: pen([0xff, 0x4f, 0xa3], [0xee, 0x1a, 0x80], 2.5, 0.42, 0.4),
            hover: pen([0x4d, 0xdc, 0xff], [0x00, 0xa2, 0xe0], 2.0, 0.26, 0.4),
        }
    }
}

impl Pen {
    fn ink(self, opacity: f32) -> Ink {
        let [red, green, blue] = self.colour;
        Ink { colour: [red, green, blue, (opacity * 255.0) as u8], through: opacity * self.through }
    }

    /// For the lines of a marker, which show faintly through walls.
    pub fn of_marker(kind: MarkerKind) -> Self {
        Self { colour: kind.colour(), width: 1.8, fill: 0.0, through: 0.16 }
    }

    pub fn coloured(self, colour: [u8; 3]) -> Self {
        Self { colour, ..self }
    }

    /// For marking many faces at once, which the full pen would blot out.
    pub fn light(self) -> Self {
        Self { width: self.width * 0.6, fill: self.fill * 0.7, through: self.through * 0.6, ..self }
    }

    /// A tint with no outline.
    pub fn wash(self) -> Self {
        Self { width: 0.0, through: self.through * 0.3, ..self.light() }
    }
}

impl Overlay {
    pub(super) fn restart(&mut self) {
        self.strokes.clear();
        self.fills.clear();
        self.revision += 1;
    }

    /// A dot with a dark rim, which shows on any surface and well through one.
    pub(super) fn dot(&mut self, point: Pinned, pen: Pen) {
        let pen = Pen { through: pen.through.max(0.75), ..pen };
        let rim = Pen { colour: RIM, ..pen };
        let width = 4.0 + 2.0 * pen.width;
        self.strokes.extend([
            Stroke { ends: [point; 2], ink: rim.ink(0.85), width: width + 3.0 },
            Stroke { ends: [point; 2], ink: pen.ink(1.0), width },
        ]);
    }

    /// A small dot, which shows through a surface no more than its pen does.
    pub(super) fn speck(&mut self, point: Pinned, pen: Pen) {
        let rim = Pen { colour: RIM, ..pen };
        self.strokes.extend([
            Stroke { ends: [point; 2], ink: rim.ink(0.5), width: pen.width + 2.5 },
            Stroke { ends: [point; 2], ink: pen.ink(0.9), width: pen.width },
        ]);
    }

    /// A pen with no width draws it thin.
    pub(super) fn line(&mut self, ends: [Pinned; 2], pen: Pen) {
        self.strokes.push(Stroke { ends, ink: pen.ink(1.0), width: pen.width.max(1.0) });
    }

    /// Bit `n` of `sides` outlines the side from corner `n` to the next.
    pub(super) fn triangle(&mut self, corners: [Pinned; 3], sides: u8, pen: Pen) {
        for n in (0..3).filter(|n| pen.width > 0.0 && sides >> n & 1 != 0) {
            self.line([corners[n], corners[(n + 1) % 3]], pen);
        }
        if pen.fill > 0.0 {
            let ink = pen.ink(pen.fill);
            self.fills.extend(corners.map(|point| FillCorner { point, ink }));
        }
    }

    pub(super) fn mark(&mut self, element: &Element<'_>, pen: Pen) {
        let pinned = |vertex| element.pinned(vertex);
        match *element.vertices {
            [a] => self.dot(pinned(a), pen),
            [a, b] => {
                self.line([a, b].map(pinned), pen);
                self.dot(pinned(a), pen);
            }
            [a, b, c] => {
                self.triangle([a, b, c].map(pinned), element.mesh.edges[element.index], pen);
            }
            _ => {}
        }
    }
}
