//! Which colour each part of a plot gets.

use glam::Vec3;
use hexcavate_scene::plot::{Colour, Figure, Placement, Plot, Style};
use hexcavate_viewer::{Look, Theme};

/// Geomview's default is white, which neither theme would flatter.
const PEARL: Colour = [150, 188, 232, 255];
const BACK_TINT: Colour = [238, 142, 74, 255];
const EDGE_ON_FACE: Colour = [12, 14, 22, 200];

/// From a coordinate's least value to its greatest. It gets steadily lighter.
const RAMP: [[f32; 3]; 6] = [
    [62.0, 56.0, 168.0],
    [40.0, 118.0, 214.0],
    [34.0, 176.0, 186.0],
    [122.0, 204.0, 112.0],
    [238.0, 208.0, 82.0],
    [255.0, 238.0, 176.0],
];

pub struct Painter<'a> {
    pub plot: &'a Plot,
    pub placement: &'a Placement,
    pub figure: &'a Figure,
    pub style: &'a Style,
    pub look: &'a Look,
    pub theme: Theme,
}

impl Painter<'_> {
    pub fn heeds_alpha(&self) -> bool {
        self.look.transparent.unwrap_or(self.style.transparent)
    }

    /// The front and back of a face at one corner.
    pub fn sides(&self, vertex: u32, face: Option<u32>) -> [Colour; 2] {
        let style = self.style;
        let [front, back] = [0, 1].map(|side| {
            let (own, styled) = (self.own(side, vertex, face), style.colours[side].map(opaque));
            let colour = if style.forces_color { styled.or(own) } else { own.or(styled) };
            let alpha = own.filter(|_| !style.forces_alpha).map(|it| f32::from(it[3]) / 255.0);
            (colour, alpha)
        });
        let plain = if style.texture.is_some() { [255; 4] } else { PEARL };
        let ramped = self.ramp(vertex);
        let front_color = ramped.or(front.0).unwrap_or(plain);
        let tint = self.look.tints_backs.then_some(BACK_TINT);
        let back_color = tint.or(ramped).or(back.0).unwrap_or(front_color);
        [(front_color, front.1), (back_color, back.1.or(front.1))].map(|([r, g, b, _], alpha)| {
            let alpha = if self.heeds_alpha() { alpha.unwrap_or(style.alpha) } else { 1.0 };
            [r, g, b, byte(alpha * self.look.opacity)]
        })
    }

    /// One end of a line or point.
    pub fn line(&self, vertex: u32, face: u32) -> Colour {
        let own = self.own(0, vertex, Some(face)).filter(|_| !self.style.forces_edge_color);
        let chosen = self.ramp(vertex).or(own).or(self.style.edge_color.map(opaque));
        let [r, g, b, alpha] = self.visible(chosen);
        [r, g, b, if self.heeds_alpha() { alpha } else { 255 }]
    }

    pub fn edge(&self, vertex: u32, is_on_face: bool) -> Colour {
        let styled = self.style.edge_color.map(opaque);
        match is_on_face {
            true => styled.unwrap_or(EDGE_ON_FACE),
            false => self.visible(self.ramp(vertex).or(styled)),
        }
    }

    pub fn normal(&self) -> Colour {
        self.visible(self.style.normal_color.map(opaque))
    }

    fn own(&self, side: usize, vertex: u32, face: Option<u32>) -> Option<Colour> {
        self.figure.colour(side, vertex, face, self.look.is_smooth(self.style, self.figure))
    }

    /// The colour of the vertex's coordinate before any turn, so that it stays with the surface.
    fn ramp(&self, vertex: u32) -> Option<Colour> {
        let extent = &self.plot.extent;
        let axis = self.look.colour_axis.filter(|&axis| axis < extent.dimension)?;
        let value = self.plot.point(self.placement, vertex as usize)[axis];
        let share = (value - extent.min[axis]) / (extent.max[axis] - extent.min[axis]);
        let place = if share.is_finite() { share.clamp(0.0, 1.0) } else { 0.5 };
        let place = place * (RAMP.len() - 1) as f32;
        let below = (place as usize).min(RAMP.len() - 2);
        let colour = Vec3::from(RAMP[below]).lerp(RAMP[below + 1].into(), place - below as f32);
        Some(opaque(colour / 255.0))
    }

    /// A line that would be lost against the background takes the theme's ink.
    fn visible(&self, colour: Option<Colour>) -> Colour {
        let (ink, shows): (_, fn(u8) -> bool) = match self.theme {
            Theme::Dark => ([0xd4, 0xdc, 0xea, 255], |channel| channel > 56),
            Theme::Light => ([0x22, 0x2a, 0x38, 255], |channel| channel < 215),
        };
        colour.filter(|colour| colour[..3].iter().any(|&channel| shows(channel))).unwrap_or(ink)
    }
}

fn byte(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}

fn opaque(colour: Vec3) -> Colour {
    colour.extend(1.0).to_array().map(byte)
}
