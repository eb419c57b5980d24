//! The console's arithmetic on the CPU, in its own integers, for one vertex or one pixel.

mod coordinates;
mod light;
mod tev;

use glam::{IVec2, IVec4, Vec3, Vec4};
use hexcavate_core::gx::{Blend, BlendMode, Factor, FogCurve, IndirectMatrix};
use hexcavate_scene::{Filter, Fog, Frame, Wrap};

pub use coordinates::Placed;
pub use light::{Vertex, light, light_helped};
pub use tev::{Step, Surface};

use crate::{bytes, unit};

pub fn wide(colour: [u8; 4]) -> IVec4 {
    colour.map(i32::from).into()
}

fn narrow(colour: IVec4) -> [u8; 4] {
    colour.to_array().map(|part| part as u8)
}

/// What a signed register of that width keeps.
pub fn eleven_bits(value: i32) -> i32 {
    value << 21 >> 21
}

/// As the hardware holds them, each with the exponent last.
pub fn indirect_rows(matrix: &IndirectMatrix) -> [IVec4; 2] {
    matrix.rows.map(|row| {
        let [s, t, u] = row.map(|value| eleven_bits((value * 1024.0) as i32));
        IVec4::new(s, t, u, matrix.exponent.clamp(-31, 31).into())
    })
}

/// From the first level, at a point that counts 128ths of a texel.
pub fn sample(frame: &Frame, wrap: [Wrap; 2], filter: Filter, at: IVec2) -> [u8; 4] {
    sample_level(&frame.rgba, [frame.width as i32, frame.height as i32], wrap, filter, at)
}

/// The column and row that a texel's index stands for, wherever it lies.
pub fn wrapped(place: IVec2, sides: [i32; 2], wrap: [Wrap; 2]) -> [i32; 2] {
    [0, 1].map(|axis| {
        let (index, side) = (place[axis], sides[axis]);
        let there_and_back = index.rem_euclid(2 * side);
        match wrap[axis] {
            Wrap::Clamp => index.clamp(0, side - 1),
            Wrap::Repeat => index.rem_euclid(side),
            Wrap::Mirror => there_and_back.min(2 * side - 1 - there_and_back),
        }
    })
}

/// As [`sample`], of any level.
pub fn sample_level(
    rgba: &[u8],
    sides: [i32; 2],
    wrap: [Wrap; 2],
    filter: Filter,
    at: IVec2,
) -> [u8; 4] {
    let texel = |place: IVec2| {
        let [x, y] = wrapped(place, sides, wrap);
        wide(rgba.as_chunks().0[(y * sides[0] + x) as usize])
    };
    if filter == Filter::Nearest {
        return narrow(texel(at >> 7));
    }
    let from_centre = at.wrapping_sub(IVec2::splat(64));
    let (corner, share): (IVec2, IVec2) = (from_centre >> 7, from_centre & 127);
    let row = |start: IVec2| texel(start) * (128 - share.x) + texel(start + IVec2::X) * share.x;
    narrow((row(corner) * (128 - share.y) + row(corner + IVec2::Y) * share.y) >> 14)
}

/// `distance` is from the eye, along the view's axis.
pub fn fog(pixel: [u8; 4], curve: FogCurve, fog: Fog, distance: f32) -> [u8; 4] {
    let rate = Some((fog.end - fog.start).recip()).filter(|rate| rate.is_finite());
    let depth = ((distance - fog.start) * rate.unwrap_or(0.0)).clamp(0.0, 1.0);
    let density = match curve {
        FogCurve::Linear => depth,
        FogCurve::Exponential { squared, reversed } => {
            let reach = if reversed { 1.0 - depth } else { depth };
            let left = (-8.0 * reach.powi(1 + i32::from(squared))).exp2();
            if reversed { left } else { 1.0 - left }
        }
    };
    let ([red, green, blue], share) = (fog.colour, (density * 256.0) as i32);
    narrow((wide(pixel) * (256 - share) + wide([red, green, blue, pixel[3]]) * share) >> 8)
}

/// What an RGBA6 frame gives back of a byte.
pub fn six_bits(byte: u8) -> u8 {
    byte & 0xfc | byte >> 6
}

/// A frame that keeps no alpha has 255 there.
pub fn blend(blend: Blend, pixel: [u8; 4], frame: [u8; 4]) -> [u8; 4] {
    const WHOLE: fn(IVec4) -> IVec4 = |weight| weight + (weight >> 7);
    blend_by(blend, pixel, frame, |[own, behind], [a, b]| (own * WHOLE(a) + behind * WHOLE(b)) >> 8)
}

/// A GPU rounds where the console cuts off, which adds up over several layers.
pub fn blend_on_screen(blend: Blend, pixel: [u8; 4], frame: [u8; 4]) -> [u8; 4] {
    blend_by(blend, pixel, frame, |[own, behind], [a, b]| (own * a + behind * b + 127) / 255)
}

fn blend_by(
    blend: Blend,
    pixel: [u8; 4],
    frame: [u8; 4],
    mix: fn([IVec4; 2], [IVec4; 2]) -> IVec4,
) -> [u8; 4] {
    let (own, behind) = (wide(pixel), wide(frame));
    let weight = |(factor, is_inverse), other: IVec4| {
        let plain = match factor {
            Factor::Zero => IVec4::ZERO,
            Factor::OtherColour => other,
            Factor::SourceAlpha => IVec4::splat(own.w),
            Factor::FrameAlpha => IVec4::splat(behind.w),
        };
        if is_inverse { 255 - plain } else { plain }
    };
    narrow(match blend.decoded() {
        BlendMode::Replace => own,
        BlendMode::Mix([first, second]) => {
            mix([own, behind], [weight(first, behind), weight(second, own)]).min(IVec4::splat(255))
        }
        BlendMode::Logic(table) => {
            let cases = [own & behind, own & !behind, !own & behind, !own & !behind];
            (0..4).filter(|bit| table >> bit & 1 == 1).map(|bit| cases[bit]).sum()
        }
        BlendMode::Subtract => (behind - own).max(IVec4::ZERO),
    })
}

/// What a pixel makes of a grey that is behind it, all from 0 to 1.
pub fn blended(state: Blend, own: Vec4, behind: f32) -> Vec3 {
    unit(blend(state, bytes(own), bytes(Vec4::splat(behind).with_w(1.0)))).truncate()
}
