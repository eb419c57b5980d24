//! A GLB's materials as the game's textures and colours.

use hexcavate_core::Result;
use hexcavate_core::ta::Palette;
use hexcavate_document::write::warn_of;
use hexcavate_gltf::read::{Glb, Material, without_number};
use hexcavate_vfs::stem;

use crate::around::Around;
use crate::import::MISSING_COLOUR;
use crate::kingdoms::Kingdoms;
use crate::palette;

/// The middle grey that every palette of the game's has.
const GREY: u8 = 7;
const MOST_MATERIALS: usize = 4096;

#[derive(Clone)]
pub(super) enum Paint {
    Texture(String),
    Colour(u8),
}

/// For each material, and last for having none. `known` are the textures of the model that is replaced.
pub(super) async fn of(
    glb: &Glb,
    game: &Around,
    known: &[&str],
    warnings: &mut Vec<String>,
) -> Result<Vec<Paint>> {
    hexcavate_scene::limits::require(glb.materials.len() <= MOST_MATERIALS, || {
        format!("it is over the limit of {MOST_MATERIALS} materials")
    })?;
    let is_kingdoms = Kingdoms::around(&game.entries()).await.is_some();
    let palette = palette::find(game, &mut Vec::new()).await;
    let (mut paints, mut missing, mut matched) = (Vec::new(), Vec::new(), Vec::new());
    for (index, material) in glb.materials.iter().enumerate() {
        let name = without_number(&material.name);
        let user =
            glb.nodes.iter().find(|it| it.primitives.iter().any(|it| it.material == Some(index)));
        let numbered = name.strip_prefix("colour ").and_then(|it| it.parse().ok());
        let picture = material.picture.as_ref().map(|it| stem(without_number(&it.name)));
        let mut found = None;
        for name in
            [name].into_iter().chain(picture).filter(|_| user.is_some() && numbered.is_none())
        {
            if found.is_none()
                && game.textures(&[name], is_kingdoms, &mut Vec::new()).await[0].is_some()
            {
                found = Some(name);
            }
        }
        let colour = colour_of(material);
        // An export shows a texture that it could not find in the game's colour for that.
        let is_texture =
            picture.is_some() || known.contains(&name) || colour == palette.colours[MISSING_COLOUR];
        paints.push(match (numbered, found, user) {
            (Some(index), ..) if palette == palette::neutral() || is_near(palette.colours[usize::from(index)], colour) => Paint::Colour(index),
            (_, Some(name), _) => Paint::Texture(name.into()),
            (.., None) => Paint::Colour(GREY),
            (None, ..) if is_texture => {
                missing.push(name);
                Paint::Texture(name.into())
            }
            (.., Some(node)) if palette == palette::neutral() => {
                let cause = format!("has the colour of {name}, and the game's palette was not found; add the game's folder as a source");
                return Err(node.refusal(cause));
            }
            _ => {
                let index = nearest(&palette, colour);
                matched.extend((!is_near(palette.colours[usize::from(index)], colour)).then(|| format!("{name} ({index})")));
                Paint::Colour(index)
            }
        });
    }
    warn_of(
        warnings,
        "a 3DO only names its textures, and no GAF in textures has these; import each picture into one",
        missing,
    );
    warn_of(warnings, "these took the nearest colour of the palette", matched);
    paints.push(Paint::Colour(GREY));
    Ok(paints)
}

fn colour_of(material: &Material) -> [u8; 3] {
    (material.colour.truncate() * 255.0).round().to_array().map(|it| it as u8)
}

fn is_near(a: [u8; 3], b: [u8; 3]) -> bool {
    a.into_iter().zip(b).all(|(a, b)| a.abs_diff(b) <= 1)
}

fn nearest(palette: &Palette, colour: [u8; 3]) -> u8 {
    let error = |own: [u8; 3]| {
        own.into_iter().zip(colour).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>()
    };
    (0..=255).min_by_key(|&index| error(palette.colours[usize::from(index)])).unwrap_or(GREY)
}
