//! Run-length sprites.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use super::canvas::clouds;
use super::palette::Ramp;
use crate::ta::{Frame, KEY, Sequence};

pub fn effects() -> Vec<Sequence> {
    vec![
        animate("explosion", 96, 20, explosion),
        animate("shockwave", 64, 12, shockwave),
        animate("muzzle_flash", 48, 5, muzzle_flash),
    ]
}

/// `pixel` takes a point from -1 to 1 and a time from 0 to 1.
fn animate(name: &str, side: u16, frames: u8, pixel: fn(Vec2, f32) -> Option<u8>) -> Sequence {
    let frame = |step: u8| {
        let time = (f32::from(step) + 0.5) / f32::from(frames);
        let pixels = (0..side * side).map(|index| {
            let at = vec2((index % side).into(), (index / side).into()) + 0.5;
            pixel(2. * at / f32::from(side) - 1., time).unwrap_or(KEY)
        });
        let middle = side as i16 / 2;
        Frame::run_length(side, side, pixels.collect::<Vec<_>>()).anchor(middle, middle)
    };
    Sequence::new(name, (0..frames).map(frame))
}

fn explosion(at: Vec2, time: f32) -> Option<u8> {
    let radius = 0.74 * (1. - (1. - time).powi(4)).max(0.2);
    let at = (at + vec2(0., 0.12 * time)) / radius;
    let billow = clouds(at * 2.6 + vec2(3., 1.5 * time));
    let density = 1. - at.length() + 0.9 * (billow - 0.6);
    let heat = 0.75 * density + 0.6 * billow + 0.4 - 1.25 * time;
    let has_thinned = billow < 0.25 + 1.1 * (time - 0.55);
    (density > 0. && !has_thinned).then(|| match heat {
        0.08.. => Ramp::Fire.shade(heat),
        _ => Ramp::Smoke.shade(0.6 * billow - 0.05 - 0.08 * at.y),
    })
}

fn shockwave(at: Vec2, time: f32) -> Option<u8> {
    let ripple = 0.12 * (clouds(at * 5. + 4. * time) - 0.5);
    let off_ring = (at.length() + ripple - 0.85 * time.sqrt()).abs();
    let strength = 1. - off_ring / (0.22 * (1.05 - time));
    (strength > 0.).then(|| Ramp::Cyan.shade(0.35 + strength * (0.8 - 0.5 * time)))
}

fn muzzle_flash(at: Vec2, time: f32) -> Option<u8> {
    let spike = (3. * at.to_angle()).cos().abs().powi(6);
    let reach = (0.4 + 0.55 * spike) * (time * TAU / 2.).sin();
    (at.length() < reach).then(|| Ramp::Fire.shade(1.25 - 0.85 * at.length() / reach))
}
