//! Imports one of a stage's models, and does to it what the game does on loading it.

use std::collections::BTreeSet;

use hexcavate_core::j3d::{self, Animation};
use hexcavate_j3d::Bundle;
use hexcavate_j3d::import::{Source, borrow_textures, expose, import};
use hexcavate_scene::{ByteRange, Clip, DrawList, Looping, Model, Origin, Shading};
use hexcavate_vfs::file_name;

use crate::assembly::Builder;
use crate::codes::Code;
use crate::keys;
use crate::lighting::SCENERY;
use crate::rules::{ModelRules, Role};
use crate::submerged::add_twins;

/// A file's path, and its bytes.
pub(crate) type File<'a> = (&'a str, &'a [u8]);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Play {
    /// In the file's own loop mode.
    AsStored,
    Repeat,
    /// Any other waits for something to happen.
    IfRepeating,
    /// At this frame.
    Hold(f32),
}

/// A model that has yet to be added.
pub(crate) struct Loaded {
    pub model: Model,
    clips: Vec<Clip>,
    rules: ModelRules,
}

pub(crate) fn find_model<'a>(files: &'a Bundle, stem: &str) -> Option<File<'a>> {
    files.find_like(&format!("{stem}.bmd")).or_else(|| files.find_like(&format!("{stem}.bdl")))
}

impl Builder<'_> {
    /// Adds the model of this stem, with its namesake animations, if there is one and it is sound.
    pub fn add_namesakes(
        &mut self,
        files: &Bundle,
        stem: &str,
        role: Role,
        owner: &str,
    ) -> Option<u32> {
        let animations =
            ["btk", "brk"].iter().filter_map(|suffix| files.find(&format!("{stem}.{suffix}")));
        let animations: Vec<_> = animations.map(|file| (file, Play::AsStored)).collect();
        let loaded = self.load(find_model(files, stem)?, &animations, role, owner)?;
        Some(self.add_loaded(loaded))
    }

    pub fn add_loaded(&mut self, Loaded { model, clips, rules }: Loaded) -> u32 {
        let model = self.add_built(model, rules);
        self.scene.clips.extend(clips.into_iter().map(|clip| Clip { model, ..clip }));
        model
    }

    pub fn load(
        &mut self,
        file @ (path, bytes): File<'_>,
        wanted: &[(File<'_>, Play)],
        role: Role,
        owner: &str,
    ) -> Option<Loaded> {
        let stored = self.parse(file, j3d::Model::parse, |it| &it.warnings)?;
        let is_like_scenery =
            matches!(role, Role::Room { .. } | Role::Actor { light: SCENERY.., .. });
        let has_codes = is_like_scenery && keys::CODES.is_on(&self.plan.options);
        let codes = stored.materials.iter().enumerate().filter(|_| has_codes);
        let codes: Vec<_> =
            codes.filter_map(|(index, it)| Some((index, Code::of(&it.name)?))).collect();

        let (mut animations, mut plays) = (Vec::new(), Vec::new());
        for &(file @ (name, _), play) in wanted {
            let Some(animation) = self.parse(file, Animation::parse, |_| &[]) else { continue };
            let joints = animation.joints.len();
            if joints != 0 && joints < stored.joints.len() {
                self.warn_once(format!("{name} is not played, having fewer joints than {path}"));
            } else if (play != Play::IfRepeating || animation.loop_mode == 2)
                && (animation.colours.is_empty()
                    || !codes.iter().any(|(_, code)| code.holds_colours()))
            {
                animations.push((name.to_owned(), animation));
                plays.push(play);
            }
        }
        let imported = import(Source { animations: &animations, ..Source::new(&stored, bytes) });
        let mut scene =
            imported.map_err(|error| self.warn_once(format!("{path}: {error}"))).ok()?.scene;
        let (mut model, mut clips) = (scene.models.pop()?, Vec::new());
        for (mut clip, play) in scene.clips.into_iter().zip(plays) {
            match play {
                Play::Hold(frame) => clip.apply(frame, &mut model),
                Play::Repeat if clip.looping != Looping::Bounce => {
                    clips.push(Clip { looping: Looping::Repeat, ..clip })
                }
                _ => clips.push(clip),
            }
        }
        let missing = borrow_textures(&mut model, &stored, |name| self.plan.shared.find(name));
        missing.inspect(|missing| self.warn_once(format!("{path}: {missing}")));

        model.origin =
            Origin::new(format!("{owner} · {}", file_name(path)), path, ByteRange::default());
        prepare_materials(&mut model, role, &codes);
        // Plain daylight is far brighter than the light that the game's materials multiply up.
        if self.rules.environment.set.palettes.is_empty()
            || !keys::PALETTES.is_on(&self.plan.options)
        {
            expose(&mut model);
        }
        let refracting = mark_frame_copies(&mut model);
        let twins = add_twins(&mut model, &codes, &refracting);
        let coded_list = codes.iter().map(|(_, code)| code.list(self.plan.is_twilight())).max();
        model.list = match role {
            Role::Sky(_) => DrawList::Backdrop,
            _ if !refracting.is_empty() => DrawList::AfterCopy,
            Role::Actor { is_scenery: false, .. } => {
                coded_list.unwrap_or_default().max(DrawList::Actors)
            }
            _ => coded_list.unwrap_or_default(),
        };
        Some(Loaded {
            model,
            clips,
            rules: ModelRules { codes, refracting, twins, ..ModelRules::of(role) },
        })
    }
}

fn prepare_materials(model: &mut Model, role: Role, codes: &[(usize, Code)]) {
    for material in &mut model.materials {
        let Shading::Gx(state) = &mut material.shading else { continue };
        (state.fog.near, state.fog.far) = (0.0, 1.0);
        if state.fog.kind == 7 {
            state.fog.kind = 2;
        }
        match role {
            Role::Sky(_) => state.cull = 0,
            // These hold a character's flash when it is hurt.
            Role::Actor { light: ..SCENERY, .. } => {
                state.registers[1][..3].fill(0);
                state.konsts[0][..3].fill(0);
            }
            _ => {}
        }
    }
    for &(index, code) in codes {
        if let Shading::Gx(state) = &mut model.materials[index].shading {
            code.prepare(state);
        }
    }
}

/// Returns the shapes that draw the frame's copy. Those that need its depth are hidden.
fn mark_frame_copies(model: &mut Model) -> Vec<usize> {
    for texture in &mut model.textures {
        texture.is_frame_copy = ["fbtex_dummy", "dummy"].contains(&texture.name.as_str());
    }
    let mut refracting = BTreeSet::new();
    for mesh in &model.meshes {
        let (Some(shape), Some(material)) = (mesh.shape, mesh.material) else { continue };
        let textures = || {
            model.materials[material as usize].textures().filter_map(|it| model.textures.get(it))
        };
        if textures().any(|texture| texture.name == "Zbuffer") {
            model.shapes[shape as usize].visible = false;
        } else if textures().any(|texture| texture.is_frame_copy) {
            refracting.insert(shape as usize);
        }
    }
    refracting.into_iter().collect()
}
