//! The draws that make up one material. Nearly all need one, but WebGPU can neither keep the depth
//! of a discarded pixel nor store another alpha than the one that it blends by.

use hexcavate_core::gx::{Blend, BlendMode, Depth, Factor, Material};

use crate::evaluate;
use crate::wgsl::{Alpha, Output, Shader};

/// One draw. Its blend has no constant alpha.
pub struct Pass {
    pub shader: Shader,
    pub blend: Blend,
    pub depth: Depth,
}

const EQUAL: u8 = 2;

/// The first draws the colour. With `keeps_alpha`, a material that would leave the frame's alpha
/// alone writes all 8 bits of its own. The `refracting` stages show only what lies behind it.
pub fn passes(material: &Material, keeps_alpha: bool, refracting: u16) -> Vec<Pass> {
    let (whole, depth) = (Shader { refracting, ..Shader::of(material, None) }, material.depth);
    let (mut shader, mut blend, mut later) = (whole.clone(), material.blend, Vec::new());
    let unblended = |alpha_update| {
        let mut blend = Blend::default();
        (blend.mode, blend.colour_update, blend.alpha_update) = (0, false, alpha_update);
        blend
    };
    let replaces = matches!(
        blend.decoded(),
        BlendMode::Replace
            | BlendMode::Logic(3)
            | BlendMode::Mix([(Factor::Zero, true), (Factor::Zero, false)])
    );
    match blend.constant_alpha.take() {
        _ if !blend.alpha_update => blend.alpha_update = keeps_alpha,
        Some(alpha) => {
            let alpha = Alpha::Constant(evaluate::six_bits(alpha));
            let shader = Shader { alpha, output: Output::Colour, ..whole.clone() };
            // The first draw has left its depth wherever it passed.
            let mut depth = depth;
            depth.function = if std::mem::take(&mut depth.write) { EQUAL } else { depth.function };
            later.push(Pass { shader, blend: unblended(true), depth });
            blend.alpha_update = false;
        }
        None if replaces => shader.alpha = Alpha::SixBits,
        None => {}
    }

    // A pixel that is blended away, rather than discarded, writes its depth in the console's order.
    if material.hides_behind_holes() {
        if replaces && !blend.alpha_update {
            (blend.mode, blend.source, blend.destination) = (1, 4, 5);
            shader.alpha = Alpha::Constant(255);
        }
        shader.rejected = unseen_pixel(blend);
        if shader.rejected.is_none() {
            let shader = Shader { rejected: Some([0; 4]), ..whole };
            later.push(Pass { shader, blend: unblended(false), depth });
        }
    }
    later.insert(0, Pass { shader, blend, depth });
    later
}

/// A pixel that leaves any frame as it is, if this blend has one.
fn unseen_pixel(blend: Blend) -> Option<[u8; 4]> {
    let written = 3 + usize::from(blend.alpha_update);
    let spares = |pixel, frame| evaluate::blend(blend, pixel, frame)[..written] == frame[..written];
    [[0; 4], [0, 0, 0, 255], [255; 4], [255, 255, 255, 0]].into_iter().find(|&pixel| {
        // The blender's stand-ins for logic ops are given other pixels than the console's.
        !matches!(blend.decoded(), BlendMode::Logic(_))
            && spares(pixel, [10, 120, 240, 60])
            && spares(pixel, [200, 30, 90, 190])
    })
}
