//! How The Wind Waker draws eyes and brows through hair. A model has each of them three times:
//! a mask that writes the frame's alpha before the head is drawn, the picture that is blended over
//! the head by that alpha, and a mask that clears the alpha again.

use hexcavate_core::j3d;
use hexcavate_scene::{Material, Model, Shading};

/// When an opaque shape is drawn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Turn {
    Mask,
    /// The eyes show through it.
    Head,
    Eye,
    Unmask,
    Rest,
}

pub(super) fn is_mask(name: &str) -> bool {
    name.ends_with("damA") || name.ends_with("damB")
}

fn own_turn(material: &Material) -> Option<Turn> {
    let Shading::Gx(state) = &material.shading else { return None };
    match material.mask {
        true => Some(if state.depth.test { Turn::Mask } else { Turn::Unmask }),
        false => state.blend.reads_frame_alpha().then_some(Turn::Eye),
    }
}

/// Sets what the game sets, and gives each material's turn.
pub(super) fn arrange(model: &mut Model, source: &j3d::Model) -> Vec<Turn> {
    let has = |turn| model.materials.iter().any(|material| own_turn(material) == Some(turn));
    if !(has(Turn::Mask) && has(Turn::Eye)) {
        return vec![Turn::Rest; model.materials.len()];
    }
    let head = links_head(source);
    let turns = (0..).zip(&mut model.materials).map(|(index, material)| {
        let Some(turn) = own_turn(material) else {
            let is_head = !material.translucent && head.is_none_or(|head| head.contains(&index));
            return if is_head { Turn::Head } else { Turn::Rest };
        };
        material.translucent = false;
        if let Shading::Gx(state) = &mut material.shading {
            (state.blend.colour_update, state.blend.alpha_update) = (!material.mask, material.mask);
        }
        turn
    });
    turns.collect()
}

/// The materials of Link's face and hair. The game counts them from the last of his root's, so
/// a model that replaces him may call them anything.
fn links_head(source: &j3d::Model) -> Option<[u32; 2]> {
    source.joints.first().filter(|root| root.name == "link_root")?;
    let shapes = source.shape_order.iter().rev().map(|&index| &source.shapes[usize::from(index)]);
    let mut materials = shapes.filter(|shape| shape.joint == Some(0)).map(|shape| shape.material);
    Some([materials.nth(2)??.into(), materials.nth(2)??.into()])
}
