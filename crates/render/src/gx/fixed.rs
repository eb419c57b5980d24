//! The state that WebGPU also has fixed functions for: culling, depth and blending.

use hexcavate_core::gx::{self, Blend, BlendMode, Depth, Material};
use wgpu::{BlendFactor as Factor, CompareFunction as Compare};

/// Writes 0, whatever the shader gives.
pub const ZERO: wgpu::BlendState = {
    let (src_factor, dst_factor, operation) =
        (Factor::Zero, Factor::Zero, wgpu::BlendOperation::Add);
    let component = wgpu::BlendComponent { src_factor, dst_factor, operation };
    wgpu::BlendState { color: component, alpha: component }
};

/// A state that culls every face is never drawn, so it needs no mode.
pub fn cull(mode: u8) -> Option<wgpu::Face> {
    [None, Some(wgpu::Face::Front), Some(wgpu::Face::Back), None][usize::from(mode & 3)]
}

/// The test, for depth that is reversed, and whether it writes.
pub fn depth(depth: Depth) -> (Compare, bool) {
    const FUNCTIONS: [Compare; 8] = [
        Compare::Never,
        Compare::Greater,
        Compare::Equal,
        Compare::GreaterEqual,
        Compare::Less,
        Compare::NotEqual,
        Compare::LessEqual,
        Compare::Always,
    ];
    match depth.test {
        true => (FUNCTIONS[usize::from(depth.function & 7)], depth.write),
        false => (Compare::Always, false),
    }
}

/// Whether the nearest face wins outright, so that the order of drawing does not matter.
pub fn is_solid(material: &Material) -> bool {
    matches!(depth(material.depth), (Compare::Greater | Compare::GreaterEqual, true))
        && blend(material.blend).is_none_or(|it| it == wgpu::BlendState::REPLACE)
        && writes(material.blend) == wgpu::ColorWrites::COLOR
        && !material.hides_behind_holes()
}

pub fn writes(blend: Blend) -> wgpu::ColorWrites {
    let mut writes = wgpu::ColorWrites::empty();
    writes.set(wgpu::ColorWrites::COLOR, blend.colour_update);
    writes.set(wgpu::ColorWrites::ALPHA, blend.alpha_update);
    writes
}

pub fn blend(blend: Blend) -> Option<wgpu::BlendState> {
    let factor = |(factor, is_inverse): (gx::Factor, bool), other_side: [Factor; 2]| {
        let pair = match factor {
            gx::Factor::Zero => [Factor::Zero, Factor::One],
            gx::Factor::OtherColour => other_side,
            gx::Factor::SourceAlpha => [Factor::SrcAlpha, Factor::OneMinusSrcAlpha],
            gx::Factor::FrameAlpha => [Factor::DstAlpha, Factor::OneMinusDstAlpha],
        };
        pair[usize::from(is_inverse)]
    };
    let mut operation = wgpu::BlendOperation::Add;
    let (src_factor, dst_factor) = match blend.decoded() {
        BlendMode::Replace => return None,
        BlendMode::Mix([own, frame]) => (
            factor(own, [Factor::Dst, Factor::OneMinusDst]),
            factor(frame, [Factor::Src, Factor::OneMinusSrc]),
        ),
        BlendMode::Logic(op) => logic(op),
        BlendMode::Subtract => {
            operation = wgpu::BlendOperation::ReverseSubtract;
            (Factor::One, Factor::One)
        }
    };
    let component = wgpu::BlendComponent { src_factor, dst_factor, operation };
    Some(wgpu::BlendState { color: component, alpha: component })
}

/// WebGPU has no logic ops. With the shader's output, these agree with them wherever a channel is 0 or 255, except
/// for ops 11 and 14, which no blend can make and which copy instead.
fn logic(op: u8) -> (Factor, Factor) {
    match op {
        0 => (Factor::Zero, Factor::Zero),
        5 => (Factor::Zero, Factor::One),
        1 | 4 => (Factor::Dst, Factor::Zero),
        2 | 8 | 10 => (Factor::OneMinusDst, Factor::Zero),
        7 | 13 => (Factor::OneMinusDst, Factor::One),
        6 | 9 => (Factor::OneMinusDst, Factor::OneMinusSrc),
        _ => (Factor::One, Factor::Zero),
    }
}
