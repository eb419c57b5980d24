//! Imports one of a stage's models, and does to it what the game does on loading it.

use hexcavate_core::j3d;
use hexcavate_j3d::Bundle;
use hexcavate_j3d::import::{borrow_textures, expose};
use hexcavate_levels::{File, Loaded, Play, find_model, mark_frame_copies, namesakes};
use hexcavate_scene::{DrawList, Model, Shading};

use crate::assembly::Builder;
use crate::codes::Code;
use crate::keys;
use crate::lighting::SCENERY;
use crate::rules::{ModelRules, Role};
use crate::submerged::add_twins;

impl Builder<'_> {
    /// Adds the model of this stem, with its namesake animations, if there is one and it is sound.
    pub fn add_namesakes(
        &mut self,
        files: &Bundle,
        stem: &str,
        role: Role,
        owner: &str,
    ) -> Option<u32> {
        let animations = namesakes(files, stem, ".btk .brk", Play::AsStored);
        self.add_model(find_model(files, stem)?, &animations, role, owner)
    }

    pub fn add_model(
        &mut self,
        file @ (path, _): File<'_>,
        wanted: &[(File<'_>, Play)],
        role: Role,
        owner: &str,
    ) -> Option<u32> {
        let stored = self.level.parse(file, j3d::Model::parse, |it| &it.warnings)?;
        let is_like_scenery =
            matches!(role, Role::Room { .. } | Role::Actor { light: SCENERY.., .. });
        let has_codes = is_like_scenery && keys::CODES.is_on(&self.plan.options);
        let codes = stored.materials.iter().enumerate().filter(|_| has_codes);
        let codes: Vec<_> =
            codes.filter_map(|(index, it)| Some((index, Code::of(&it.name)?))).collect();

        let plays_colours = !codes.iter().any(|(_, code)| code.holds_colours());
        let Loaded { mut model, clips } =
            self.level.import((file, &stored), wanted, owner, plays_colours)?;
        let missing = borrow_textures(&mut model, &stored, |name| self.plan.shared.find(name));
        missing.inspect(|missing| self.level.warn_once(format!("{path}: {missing}")));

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
        let rules = ModelRules { codes, refracting, twins, ..ModelRules::of(role) };
        Some(self.add(Loaded { model, clips }, rules))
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
