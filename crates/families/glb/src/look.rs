//! Materials, as the GameCube would draw them: a picture times each vertex's colour.

use std::collections::HashMap;

use glam::Vec3;
use hexcavate_core::{Result, gx};
use hexcavate_gltf::read::{self, Glb};
use hexcavate_scene::limits::check_pixels;
use hexcavate_scene::{Light, Material, Model, Sampler, Shading, Texture};

/// Gives the file's materials, and then one for what has none.
pub(crate) fn add(
    model: &mut Model,
    glb: &Glb,
    warnings: &mut Vec<String>,
) -> Result<Vec<read::Material>> {
    let mut all = glb.materials.clone();
    let is_bare = glb.nodes.iter().flat_map(|it| &it.primitives).any(|it| it.material.is_none());
    all.extend(is_bare.then(read::Material::default));
    let (mut frames, mut pixels) = (HashMap::new(), 0);
    for own in &all {
        let mut texture = None;
        if let Some(picture) =
            own.picture.as_ref().filter(|_| model.textures.len() < usize::from(u16::MAX))
        {
            let frame = frames.entry(picture.image).or_insert_with(|| {
                let decoded = glb.decode(picture, |side| side.min(2048));
                let (frame, [width, height]) = decoded
                    .map_err(|cause| warnings.push(format!("in {}, {cause}", own.name)))
                    .ok()?;
                pixels += u64::from(width) * u64::from(height);
                model.frames.push(frame);
                Some(model.frames.len() as u32 - 1)
            });
            check_pixels(pixels / 4)?;
            texture = frame.map(|frame| {
                let (name, sampler) =
                    (picture.name.clone(), Sampler { wrap: picture.wrap, ..Sampler::default() });
                model.textures.push(Texture {
                    name,
                    frames: frame..frame + 1,
                    sampler,
                    ..Texture::default()
                });
                model.textures.len() as u16 - 1
            });
        }
        let shading = Shading::Gx(Box::new(state(own, texture)));
        model.materials.push(Material {
            translucent: own.is_blended,
            ..Material::new(own.name.clone(), shading)
        });
    }
    model.lighting.lights = vec![Light::headlamp([150, 150, 150, 255], Vec3::new(-4e7, 6e7, 7e7))];
    Ok(all)
}

fn state(own: &read::Material, texture: Option<u16>) -> gx::Material {
    let (mut state, mut stage) = (gx::Material::default(), gx::Stage::default());
    let [mut colour, mut alpha] = [gx::Channel::default(); 2];
    (colour.material_from_vertex, alpha.material_from_vertex) = (true, true);
    (colour.lit, colour.lights, colour.diffuse, colour.attenuation) = (!own.is_unlit, 1, 2, 2);
    (stage.channel, stage.colour.inputs, stage.alpha.inputs) = (4, [15, 15, 15, 10], [7, 7, 7, 5]);
    if texture.is_some() {
        (stage.coordinate, stage.map, state.maps[0]) = (0, 0, texture);
        (stage.colour.inputs, stage.alpha.inputs) = ([15, 8, 10, 15], [7, 4, 5, 7]);
        state.program.tex_gens = vec![gx::TexGen::default()];
    }
    (state.program.channels, state.program.stages) = (vec![[colour, alpha]], vec![stage]);
    if let Some(cutoff) = own.cutoff {
        let test = &mut state.program.alpha_test;
        (test.functions[0], test.references[0], test.op) = (6, (255.0 * cutoff).ceil() as u8, 0);
    }
    state.ambient_colours[0] = [120, 120, 120, 255];
    state.cull = if own.is_two_sided { 0 } else { 2 };
    (state.blend.mode, state.depth.write) = (own.is_blended.into(), !own.is_blended);
    (state.blend.source, state.blend.destination) = (4, 5);
    state
}
