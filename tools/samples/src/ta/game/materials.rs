//! Platings that are painted at whatever size a face needs.
//!
//! The game stretches a whole texture over each quad, so one size would give long faces long rivets.

use std::f32::consts::TAU;

use glam::vec2;

use super::canvas::{Canvas, Paint, depth_in};
use super::palette::{Ramp, TEAMS};
use crate::ta::Sequence;

pub const CERAMIC: Paint = Paint(Ramp::Ceramic, 0.84);
pub const GUNMETAL: Paint = Paint(Ramp::Steel, 0.49);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Material {
    Armour,
    Frame,
    Team,
    Vent,
    Hazard,
    Glass,
    Glow,
    Tread,
    Concrete,
}

/// A material at one size, never taller than wide.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Plate {
    pub material: Material,
    size: [u16; 2],
}

impl Material {
    /// The flat colour of bevels, where paint wears bright.
    pub fn edge(self) -> u8 {
        match self {
            Self::Armour | Self::Team => Ramp::Ceramic.shade(0.93),
            Self::Hazard => Ramp::Amber.shade(0.85),
            Self::Concrete => Ramp::Ceramic.shade(0.58),
            _ => Ramp::Steel.shade(0.66),
        }
    }
}

impl Plate {
    /// The plate that best fits a face of these lengths, in world units.
    pub fn fitting(material: Material, long: f32, short: f32) -> Self {
        const PIXELS_PER_UNIT: f32 = 8.;
        let width = (long * PIXELS_PER_UNIT).log2().round().clamp(5., 7.);
        let height = width - (long / short).log2().round().clamp(0., 2.);
        let size = match material {
            Material::Glow => [32, 16],
            _ => [1 << width as u16, 1 << height as u16],
        };
        Self { material, size }
    }

    pub fn name(self) -> String {
        let [width, height] = self.size;
        format!("{:?}_{width}x{height}", self.material).to_lowercase()
    }

    pub fn paint(self) -> Sequence {
        let size = self.size;
        let frames = match self.material {
            Material::Armour => vec![armour(size)],
            Material::Frame => vec![frame(size)],
            Material::Team => TEAMS.map(|(ramp, level)| team(size, Paint(ramp, level))).into(),
            Material::Vent => vec![vent(size)],
            Material::Hazard => vec![stripes(size).weathered(0.8)],
            Material::Glass => vec![glass(size)],
            Material::Glow => (0..12u8).map(|step| glow(size, f32::from(step) / 12.)).collect(),
            Material::Tread => vec![tread(size)],
            Material::Concrete => vec![concrete(size)],
        };
        Sequence::new(&self.name(), frames.iter().map(Canvas::frame)).ticks(3)
    }
}

fn armour(size: [u16; 2]) -> Canvas {
    let mut canvas = Canvas::new(size, CERAMIC);
    let [width, height] = canvas.size.to_array();
    if width >= 64. {
        // A stepped joint divides the plate in two, the smaller part a shade darker.
        let joint = (width * 0.66).round();
        let part = [joint, -20., width + 20., (height * 0.7).round()];
        canvas.stencil(CERAMIC.1 - 0.09, |at| depth_in(part, height / 5., at));
        canvas.seam(part, height / 5.);
    }
    if height >= 32. && width >= 64. {
        let hatch = [10., 9., (width * 0.42).round(), (height * 0.55).round().max(22.)];
        canvas.seam(hatch, 3.);
        canvas.fill([14., 13., 20., 15.], Paint(Ramp::Orange, 0.5));
        canvas.louvres([width * 0.75, 8., width * 0.75 + 10., 14.], 3.);
    }
    if height >= 64. {
        canvas.seam([-9., height - 14., width + 9., height + 9.], 0.);
        for x in (16..size[0] - 8).step_by(16) {
            canvas.rivet(vec2(f32::from(x) + 0.5, height - 4.5));
        }
    }
    if height >= 16. {
        canvas.corner_rivets(4.5);
    }
    canvas.weathered(0.75)
}

fn frame(size: [u16; 2]) -> Canvas {
    let mut canvas = Canvas::new(size, GUNMETAL);
    let [width, height] = canvas.size.to_array();
    let (margin, bays) = ((height / 4.).min(7.), (width / height.max(16.)).round());
    for bay in 0..bays as u8 {
        let left = margin + f32::from(bay) * (width - margin) / bays;
        let pocket = [left, margin, left + (width - margin) / bays - margin, height - margin];
        canvas.stencil(GUNMETAL.1 - 0.1, |at| depth_in(pocket, margin * 0.7, at));
        canvas.seam(pocket, margin * 0.7);
    }
    if height >= 32. {
        canvas.corner_rivets(4.5);
    }
    canvas.weathered(0.6)
}

fn team(size: [u16; 2], paint: Paint) -> Canvas {
    let mut canvas = Canvas::new(size, paint);
    let [width, height] = canvas.size.to_array();
    if width >= 64. {
        for offset in [0., 6.] {
            let stripe = width * 0.7 + offset + 0.25 * height;
            canvas.stencil(paint.ink(), |at| 1.6 - (at.x + 0.5 * at.y - stripe).abs());
        }
    }
    if height >= 32. {
        canvas.seam([-9., height - 9., width + 9., height + 9.], 0.);
        canvas.corner_rivets(4.5);
    }
    canvas.weathered(0.75)
}

fn vent(size: [u16; 2]) -> Canvas {
    let mut canvas = Canvas::new(size, GUNMETAL).weathered(0.5);
    canvas.louvres(canvas.within(2.), 4.);
    canvas
}

pub fn stripes(size: [u16; 2]) -> Canvas {
    let mut canvas = Canvas::new(size, Paint(Ramp::Amber, 0.95));
    canvas.stencil(0.03, |at| (((at.x + at.y) % 16. - 8.).abs() - 4.) * 0.7);
    canvas
}

fn glass(size: [u16; 2]) -> Canvas {
    let mut canvas = Canvas::new(size, Paint(Ramp::Steel, 0.2));
    let (pane, extent) = (canvas.within(1.5), canvas.size);
    canvas.each(|at, pixel| {
        let depth = depth_in(pane, 2., at);
        if depth > 0. {
            let slant = (at / extent).dot(vec2(0.6, 0.4));
            let gleam =
                |centre: f32, half: f32| ((half - (slant - centre).abs()) * 60.).clamp(0., 1.);
            let level = 0.7 - 0.36 * slant + 0.16 * (gleam(0.34, 0.06) + gleam(0.46, 0.02));
            *pixel = Paint(Ramp::Orange, level * (0.6 + depth / 8.).min(1.));
        }
    });
    canvas
}

fn glow(size: [u16; 2], phase: f32) -> Canvas {
    let mut canvas = Canvas::new(size, Paint(Ramp::Cyan, 0.));
    let extent = canvas.size;
    canvas.each(|at, pixel| {
        let across = 2. * at.y / extent.y - 1.;
        let pulse = (TAU * (at.x / extent.x - phase)).sin();
        pixel.1 = 0.86 + 0.1 * pulse - 0.3 * across * across;
    });
    canvas
}

fn tread(size: [u16; 2]) -> Canvas {
    let mut canvas = Canvas::new(size, GUNMETAL);
    let middle = canvas.size.y / 2.;
    canvas.each(|at, pixel| {
        let link = ((at.x + 0.3 * (at.y - middle).abs()) % 8.) as usize;
        pixel.1 = [0.05, 0.1, 0.5, 0.42, 0.36, 0.3, 0.24, 0.16][link];
    });
    canvas.weathered(0.)
}

fn concrete(size: [u16; 2]) -> Canvas {
    let mut canvas = Canvas::new(size, Paint(Ramp::Ceramic, 0.48));
    for x in (0..size[0]).step_by(32).map(f32::from) {
        for y in (0..size[1]).step_by(32).map(f32::from) {
            canvas.seam([x, y, x + 99., y + 99.], 0.);
        }
    }
    canvas.weathered(0.)
}
