//! Textures that are one picture each, and go on upright: lettering, the emblem, instruments.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use super::canvas::{Canvas, Paint, depth_in, distance_to_line};
use super::materials::{CERAMIC, GUNMETAL, stripes};
use super::palette::{Ramp, TEAMS};
use crate::ta::Sequence;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Decal {
    /// Two characters, in team colours.
    Number(&'static str),
    Emblem,
    Rockets,
    Radar,
    Fan,
    Door,
}

impl Decal {
    pub fn name(self) -> String {
        match self {
            Self::Number(text) => format!("number_{text}"),
            _ => format!("{self:?}"),
        }
        .to_lowercase()
    }

    pub fn has_team_colours(self) -> bool {
        matches!(self, Self::Number(_) | Self::Emblem)
    }

    pub fn paint(self) -> Sequence {
        let teams = TEAMS.map(|(ramp, level)| Paint(ramp, level));
        let phases = |count: u8| (0..count).map(move |step| f32::from(step) / f32::from(count));
        let frames = match self {
            Self::Number(text) => teams.map(|paint| number(text, paint)).into(),
            Self::Emblem => teams.map(emblem).into(),
            Self::Rockets => vec![rockets()],
            Self::Radar => phases(16).map(radar).collect(),
            Self::Fan => phases(4).map(fan).collect(),
            Self::Door => vec![door()],
        };
        Sequence::new(&self.name(), frames.iter().map(Canvas::frame)).ticks(3)
    }
}

/// Strokes on a grid 4 wide and 6 high; each pair of digits is a point.
fn strokes(character: char) -> &'static [&'static [u8]] {
    match character {
        '2' => &[&[1, 10, 30, 41, 42, 5, 6, 46]],
        '4' => &[&[36, 30, 4, 44]],
        '7' => &[&[0, 40, 41, 16]],
        'A' => &[&[6, 1, 10, 30, 41, 46], &[4, 44]],
        'C' => &[&[40, 10, 1, 5, 16, 46]],
        'F' => &[&[6, 0, 40], &[3, 33]],
        _ => panic!("no strokes for {character}"),
    }
}

fn number(text: &str, paint: Paint) -> Canvas {
    let mut canvas = Canvas::new([64, 48], paint);
    for (character, left) in text.chars().zip([12., 36.]) {
        let place =
            |point: u8| vec2(left, 9.) + 4. * vec2((point / 10).into(), (point % 10).into());
        for line in strokes(character).iter().flat_map(|stroke| stroke.windows(2)) {
            canvas.stencil(paint.ink(), |at| {
                2.4 - distance_to_line(at, place(line[0]), place(line[1]))
            });
        }
    }
    canvas.stencil(paint.ink(), |at| depth_in([10., 39., 54., 41.], 0., at));
    canvas.corner_rivets(4.5);
    canvas.weathered(0.7)
}

/// A hexagon with a pick in it.
fn emblem(paint: Paint) -> Canvas {
    let mut canvas = Canvas::new([64, 64], paint);
    let centre = canvas.size / 2.;
    canvas.stencil(paint.ink(), |at| {
        let from = (at - centre).abs();
        2. - (from.x.max(from.dot(vec2(0.5, 0.866))) - 21.).abs()
    });
    canvas.stencil(paint.ink(), |at| 2. - distance_to_line(at, vec2(23., 43.), vec2(38., 23.)));
    canvas.stencil(paint.ink(), |at| {
        (17. - at.distance(vec2(28., 36.5))).min(at.distance(vec2(21., 46.)) - 23.5)
    });
    canvas.corner_rivets(4.5);
    canvas.weathered(0.7)
}

fn rockets() -> Canvas {
    let mut canvas = Canvas::new([72, 48], Paint(Ramp::Steel, 0.3)).weathered(0.5);
    canvas.each(|at, pixel| {
        let from = at % 24. - 12.;
        let light = -from.dot(vec2(0.4, 0.9)) / 40.;
        match from.length() {
            ..6.5 => *pixel = Paint(Ramp::Red, 0.68 - from.length() / 24. + light),
            ..8.5 => pixel.1 = 0.04,
            ..10.2 => pixel.1 = 0.58 + light,
            _ => {}
        }
    });
    canvas
}

/// A round instrument in a steel plate. `face` takes a point on the unit disc.
fn dial(face: impl Fn(Vec2) -> Paint) -> Canvas {
    let mut canvas = Canvas::new([64, 64], GUNMETAL);
    canvas.corner_rivets(6.5);
    canvas = canvas.weathered(0.5);
    canvas.each(|at, pixel| {
        let from = (at - 32.) / 27.;
        match from.length() {
            ..1. => *pixel = face(from),
            ..1.1 => pixel.1 = 0.62 - 0.18 * from.y,
            _ => {}
        }
    });
    canvas
}

fn radar(phase: f32) -> Canvas {
    dial(|at| {
        let afterglow = 1. - (phase - at.to_angle() / TAU).rem_euclid(1.);
        let on_grid = (at.length() * 3.).fract() > 0.88 || at.abs().min_element() < 0.02;
        let blips = [vec2(0.45, -0.3), vec2(-0.55, 0.35), vec2(-0.2, -0.7)];
        let on_blip = blips.iter().any(|blip| blip.distance(at) < 0.08);
        let marks = 0.2 * f32::from(on_grid) + 0.8 * afterglow * f32::from(on_blip);
        Paint(Ramp::Green, 0.14 + 0.6 * afterglow.powi(6) + marks)
    })
}

fn fan(phase: f32) -> Canvas {
    dial(|at| {
        let blade = (9. * at.to_angle() / TAU + 0.7 * at.length() - phase).rem_euclid(1.);
        match at.length() {
            ..0.18 => Paint(Ramp::Orange, 0.55 - at.y),
            ..0.26 | 0.94.. => Paint(Ramp::Steel, 0.1),
            _ => Paint(Ramp::Steel, 0.04 + 0.62 * blade * blade),
        }
    })
}

fn door() -> Canvas {
    let mut canvas = stripes([96, 64]);
    canvas.each(|at, pixel| {
        let depth = depth_in([7., 7., 89., 99.], 8., at);
        if depth > 0. {
            let slat = if at.y % 8. < 1. { 0.3 } else { CERAMIC.1 - 0.15 - at.y % 8. / 60. };
            *pixel = Paint(Ramp::Ceramic, slat * (0.3 + depth / 7.).min(1.));
        }
    });
    canvas.weathered(0.6)
}
