//! A scene as binary glTF.

mod approximation;
mod canvas;
mod file;
mod geometry;
mod looks;
mod motion;
mod nodes;
mod plot;
mod script;

use glam::Vec3;

use crate::viewer::{FIELD_OF_VIEW, Settings};
use crate::{Channel, Cue, DrawList, Options, Result, Scene};
use file::File;
use geometry::Geometry;
use motion::{Take, Writer};
use nodes::Placed;

pub(crate) use file::{MOST_BYTES, MOST_PIXELS};
pub use motion::Budget;
pub(crate) use motion::{MOST_CHANNELS, MOST_SAMPLES};

/// Materials are as the clips have them at their start. A model is at rest, a unit as its script
/// has it after one tick, and a world at its first frame.
pub fn export(mut scene: Scene, options: &Options, metres_per_unit: f32) -> Result<Vec<u8>> {
    bring_to_start(&mut scene, options);
    let mut budget = Budget::default();
    let mut takes = Vec::new();
    if let Some(performer) = &mut scene.performer {
        takes = script::record(&mut budget, performer, &mut scene.models[0], options)?;
        takes.retain(|take| take.moves(&scene.models[0]));
    }
    let blinking = script::blinking_pieces(&scene, &takes);

    let mut file = File::default();
    let mut placed: Vec<Vec<Placed>> = scene.models.iter().map(|_| Vec::new()).collect();
    let mut geometries: Vec<Option<Geometry>> = scene.models.iter().map(|_| None).collect();
    let settings = Settings::read(options);
    for instance in scene.instances.iter().filter(|instance| instance.visible) {
        let index = instance.model as usize;
        // A sky follows the camera, and would only wall the rest in.
        if scene.models[index].list == DrawList::Backdrop {
            continue;
        }
        let geometry = match &mut geometries[index] {
            Some(geometry) => geometry,
            none => none.insert(Geometry::add(&mut file, &scene, index, &settings, options)?),
        };
        let model = &scene.models[index];
        placed[index].push(Placed::add(&mut file, model, instance, geometry, &blinking));
        file.check_size()?;
    }
    let roots = nodes::scaled_roots(&mut file, placed.iter().flatten(), metres_per_unit);

    let mut writer = Writer::default();
    takes.iter().for_each(|take| writer.add(&mut file, take, &placed[0]));
    for clip in &scene.clips {
        let (model, placed) =
            (&mut scene.models[clip.model as usize], &placed[clip.model as usize]);
        if !placed.is_empty() && clip.channels.iter().any(|it| matches!(it, Channel::Node { .. })) {
            budget.spend(model.nodes.len(), clip.duration as u32, placed.len())?;
            writer.add(&mut file, &Take::of_clip(clip, model), placed);
            file.check_size()?;
        }
    }
    file.finish(roots)
}

fn bring_to_start(scene: &mut Scene, options: &Options) {
    scene.configure(options);
    for clip in &scene.clips {
        let model = &mut scene.models[clip.model as usize];
        let rest = scene.world.is_none().then(|| model.nodes.clone());
        clip.apply(0.0, model);
        if let Some(rest) = rest {
            model.nodes = rest;
        }
    }
    let eye = scene.world.as_ref().and_then(|world| world.start).map_or(Vec3::ZERO, |it| it[0]);
    scene.direct(Cue { eye, fov: FIELD_OF_VIEW, aspect: 1.0, frame: 0.0 });
}
