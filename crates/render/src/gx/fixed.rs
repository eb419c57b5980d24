//! The state that WebGPU also has fixed functions for: culling, depth and blending.

use hexcavate_core::gx::{Blend, Depth, Material};
use wgpu::{BlendFactor as Factor, CompareFunction as Compare};

/// What the shader hands to the blender.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Output {
    Colour,
    Inverse,
    White,
}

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
        && blend(material.blend, true).1.is_none_or(|it| it == wgpu::BlendState::REPLACE)
}

/// Unless the frame `keeps_alpha`, its alpha reads as 1.
pub fn blend(blend: Blend, keeps_alpha: bool) -> (Output, Option<wgpu::BlendState>) {
    let factor = |number: u8, other_side: [Factor; 2]| {
        let frame_alpha = match keeps_alpha {
            true => [Factor::DstAlpha, Factor::OneMinusDstAlpha],
            false => [Factor::One, Factor::Zero],
        };
        let own_alpha = [Factor::SrcAlpha, Factor::OneMinusSrcAlpha];
        let pairs = [[Factor::Zero, Factor::One], other_side, own_alpha, frame_alpha];
        pairs.as_flattened()[usize::from(number & 7)]
    };
    let mut operation = wgpu::BlendOperation::Add;
    let (output, src_factor, dst_factor) = match blend.mode & 3 {
        0 => return (Output::Colour, None),
        1 => (
            Output::Colour,
            factor(blend.source, [Factor::Dst, Factor::OneMinusDst]),
            factor(blend.destination, [Factor::Src, Factor::OneMinusSrc]),
        ),
        2 => logic(blend.logic_op),
        _ => {
            operation = wgpu::BlendOperation::ReverseSubtract;
            (Output::Colour, Factor::One, Factor::One)
        }
    };
    let component = wgpu::BlendComponent { src_factor, dst_factor, operation };
    (output, Some(wgpu::BlendState { color: component, alpha: component }))
}

/// WebGPU has no logic ops. These blends agree with them wherever a channel is 0 or 255, except
/// for ops 11 and 14, which no blend can make and which copy instead.
fn logic(op: u8) -> (Output, Factor, Factor) {
    let op = op & 15;
    let output = match op {
        10 | 15 => Output::White,
        4 | 8 | 9 | 12 | 13 => Output::Inverse,
        _ => Output::Colour,
    };
    let (source, destination) = match op {
        0 => (Factor::Zero, Factor::Zero),
        5 => (Factor::Zero, Factor::One),
        1 | 4 => (Factor::Dst, Factor::Zero),
        2 | 8 | 10 => (Factor::OneMinusDst, Factor::Zero),
        7 | 13 => (Factor::OneMinusDst, Factor::One),
        6 | 9 => (Factor::OneMinusDst, Factor::OneMinusSrc),
        _ => (Factor::One, Factor::Zero),
    };
    (output, source, destination)
}
