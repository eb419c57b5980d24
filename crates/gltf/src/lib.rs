//! Internal to Hexcavate: a scene as binary glTF, and what such a file holds.

mod approximation;
mod canvas;
mod file;
mod geometry;
mod looks;
mod markers;
mod morph;
mod motion;
mod nodes;
mod part;
mod plot;
pub mod read;
mod rig;
mod script;
mod tint;

use glam::Vec3;

use file::File;
use geometry::Geometry;
use hexcavate_scene::limits::Budget;
use hexcavate_scene::{FrameInput, Options, Result, Scene, Subject};
use hexcavate_viewer::Settings;
use motion::{Take, Writer};
use nodes::Placed;
pub use nodes::decomposed;
pub use rig::Rig;
pub use tint::Tint;

/// Among a node's extras, it has what a family must know of that to bring it back.
const EXTRAS_KEY: &str = "hexcavate";
/// After a piece's name, it names the child that holds its mesh.
pub const HOLDER: &str = " mesh";

/// Materials are as the clips have them at their start. A model is at rest, a unit as its script
/// has it after one tick, and a level at its first frame.
pub fn export(mut scene: Scene, options: &Options) -> Result<Vec<u8>> {
    bring_to_start(&mut scene, options);
    let mut budget = Budget::default();
    let mut takes = Vec::new();
    if let Subject::Scripted(script) = &mut scene.subject {
        takes = script::record(&mut budget, script, &mut scene.models[0], options)?;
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
        if scene.models[index].list.follows_camera() {
            continue;
        }
        let geometry = match &mut geometries[index] {
            Some(geometry) => geometry,
            none => none.insert(Geometry::add(&mut file, &scene, index, &settings, options)?),
        };
        let model = &scene.models[index];
        let carrier = model.mount.and_then(|mount| {
            let node = scene.models[mount.model as usize].main_node(mount.binding);
            placed[mount.model as usize].last()?.nodes.get(node as usize).copied()
        });
        placed[index].push(Placed::add(&mut file, model, instance, geometry, &blinking, carrier));
        file.check_size()?;
    }
    let lines = markers::add(&mut file, &scene, options)?;
    let roots =
        nodes::scaled_roots(&mut file, placed.iter().flatten(), lines, scene.metres_per_unit);

    let mut writer = Writer::default();
    takes.iter().for_each(|take| writer.add(&mut file, take, &placed[0]));
    for clip in &mut scene.clips {
        let (model, placed) =
            (&mut scene.models[clip.model as usize], &placed[clip.model as usize]);
        if !placed.is_empty() && clip.moves_nodes {
            budget.spend(model.nodes.len(), clip.duration as u32, placed.len())?;
            writer.add(&mut file, &Take::of_clip(clip, model), placed);
            file.check_size()?;
        }
        if clip.driver.morph().is_some() && model.morphs() {
            budget.spend(model.morph_weights.len(), clip.duration as u32, placed.len())?;
            morph::add_animation(&mut file, clip, model, placed);
            file.check_size()?;
        }
    }
    file.finish(roots)
}

fn bring_to_start(scene: &mut Scene, options: &Options) {
    scene.configure(options);
    let is_at_rest = scene.level().is_none();
    for clip in scene.clips.iter_mut().filter(|clip| clip.driver.morph().is_none()) {
        let model = &mut scene.models[clip.model as usize];
        let rest = is_at_rest.then(|| model.nodes.clone());
        clip.apply(0.0, model);
        if let Some(rest) = rest {
            model.nodes = rest;
        }
    }
    let eye = scene.level().and_then(|level| level.start).map_or(Vec3::ZERO, |it| it[0]);
    scene.apply_rules(FrameInput { eye, ..FrameInput::at(0.0) });
}
