//! Binds animations to a model: joints and shapes by index, and materials by name.

use std::collections::HashMap;

use hexcavate_core::j3d::{Animation, AnimationKind, ColourTarget};
use hexcavate_core::set_of;

use hexcavate_scene::{Clip, Driver, Looping, Model, Shading};

use crate::tracks::{Channel, Driven, Tracks};

/// Binds whatever can be, however poor the fit.
pub(super) fn bind(
    model: &mut Model,
    name: &str,
    animation: &Animation,
    warnings: &mut Vec<String>,
) -> Clip {
    let counts = [
        ("joints", animation.joints.len(), model.nodes.len()),
        ("shapes", animation.visibility.len(), model.shapes.len()),
    ];
    for (what, count, own) in counts.into_iter().filter(|it| it.1 != 0 && it.1 != it.2) {
        warnings.push(format!("{name} is for {count} {what}, but the model has {own}"));
    }
    let joints = (0..model.nodes.len() as u32).zip(&animation.joints);
    let joints = joints.map(|(node, it)| Channel::Node(node, Box::new(it.clone())));
    let shapes = (0..model.shapes.len() as u32).zip(&animation.visibility);
    let shapes = shapes.map(|(shape, it)| Channel::Visibility(shape, it.clone()));
    let mut channels: Vec<_> = joints.chain(shapes).collect();

    // Of two with one name the first counts, so it is entered last.
    let materials = model.materials.iter().enumerate().rev();
    let materials: HashMap<_, _> = materials.map(|(n, it)| (it.name.as_str(), n as u32)).collect();
    let missing = set_of(animation.material_names().filter(|name| !materials.contains_key(name)));
    if let Some(first) = missing.first() {
        let others = match missing.len() - 1 {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        warnings.push(format!("{name} drives what the model lacks: material \"{first}\"{others}"));
    }
    for (name, driven) in material_channels(animation) {
        channels.extend(materials.get(name).map(|&index| Channel::Material(index, driven)));
    }

    // A texgen that had no matrix gains the one that is animated.
    for channel in &channels {
        if let Channel::Material(material, Driven::TexMatrix(tracks)) = channel
            && let Shading::Gx(state) = &mut model.materials[*material as usize].shading
            && let Some(tex_gen) = state.program.tex_gens.get_mut(usize::from(tracks.slot))
        {
            tex_gen.matrix = 30 + 3 * tracks.slot;
        }
    }

    let looping = match animation.loop_mode {
        1 => Looping::Rewind,
        2 => Looping::Repeat,
        3 => Looping::Return,
        4 => Looping::Bounce,
        _ => Looping::Once,
    };
    let steps =
        matches!(animation.kind, AnimationKind::Bca | AnimationKind::Btp | AnimationKind::Bva);
    let duration = f32::from(animation.duration);
    Clip {
        name: name.into(),
        model: 0,
        duration,
        looping,
        moves_nodes: channels.iter().any(|channel| matches!(channel, Channel::Node(..))),
        driver: Driver::new(Tracks { last_step: steps.then_some(duration - 1.0), channels }),
    }
}

/// Each with its material's name.
fn material_channels(animation: &Animation) -> impl Iterator<Item = (&str, Driven)> {
    let matrices = animation.tex_matrices.iter().filter(|it| it.slot < 8);
    let matrices = matrices.map(|it| (&*it.material, Driven::TexMatrix(Box::new(it.clone()))));
    let colours = animation.colours.iter().filter(|it| {
        use ColourTarget::{Konst, Material, Register};
        matches!(it.target, Register(0..3) | Konst(0..4) | Material)
    });
    let colours = colours.map(|it| (&*it.material, Driven::Colour(Box::new(it.clone()))));
    let maps = animation.textures.iter().filter(|it| it.map < 8);
    let maps = maps.map(|it| (&*it.material, Driven::Map(it.map, it.track.clone())));
    matrices.chain(colours).chain(maps)
}
