//! Dims the stand-in light for materials that were made for dim ones.
//!
//! Twilight Princess lights its world to about a quarter, and its stages multiply that by 4 to
//! leave room for highlights. Under a white lamp such a material would be white.

use glam::{Vec3, Vec4};
use hexcavate_core::gx::Material;

use hexcavate_gx::{Layer, Tev, average_texels, is_ramp, unit};
use hexcavate_scene::{Model, Shading};

/// Stages that multiply by less than this are taken at their word.
const LEAST_GAIN: f32 = 1.5;

/// For a model that is shown by itself, once it has all its textures.
pub fn expose(model: &mut Model) {
    for index in 0..model.materials.len() {
        let Shading::Gx(state) = &model.materials[index].shading else { continue };
        let gain = gain(model, state).filter(|&gain| gain >= LEAST_GAIN);
        model.materials[index].exposure = gain.map_or(1.0, f32::recip);
    }
}

/// How many times brighter than its main texture a material would be in full light.
fn gain(model: &Model, state: &Material) -> Option<f32> {
    let stages = &state.program.stages;
    let [channel, _] = state.program.channels.first().filter(|it| it[0].lit)?;
    let tev = Tev::decode(&state.program);
    let scales = tev.stages.iter().map(|stage| stage.scale());
    let most = scales.filter(|&scale| scale > 1.0).product::<f32>();
    // A toon ramp takes its light as a coordinate.
    if most < LEAST_GAIN || stages.iter().any(|stage| is_ramp(state, stage)) {
        return None;
    }
    // Scaling may only make up for a grey constant or a second texture, so the stages are run.
    let texels = average_texels(model, state);
    let own =
        if channel.material_from_vertex { Vec4::ONE } else { unit(state.material_colours[0]) };
    let under = |light: f32| tev.shade(state, &texels, own * Vec3::splat(light).extend(1.0));
    // Over lights at which no stage has yet reached white; many, so that rounding evens out.
    let step = (64.0 / most).ceil();
    let rise =
        |level: u8| under((f32::from(level) + step) / 255.0) - under(f32::from(level) / 255.0);
    let rises = (1..=step as u8).map(rise).sum::<Vec4>();
    let slope = rises.truncate().max_element() * 255.0 / (step * step);
    let layers = stages.iter().filter_map(|stage| Layer::of(model, state, stage));
    let main = layers.rev().max_by_key(|layer| layer.frame.rgba.len());
    let texture = main.map_or(1.0, |layer| texels[layer.map].truncate().max_element());
    Some((slope / texture.max(1.0 / 16.0)).min(most))
}
