//! A unit: its definition, and the model and script that go with that.

use std::collections::HashSet;

use hexcavate_core::ta::{Model, Script, Section};
use hexcavate_core::{Format, Result};
use hexcavate_scene::Options;

use super::definitions::read_tdf;
use super::game::{Game, Located};
use crate::Explorer;

/// The link key that says which unit a model is shown as, since several may share one.
pub(crate) const UNIT: &str = "unit";

pub(crate) struct Unit {
    pub file: Located,
    pub info: Section,
    /// Kingdoms keeps a unit's weapons in its own file.
    pub weapons: Vec<Section>,
}

/// A script that was found for a model.
pub(crate) struct Scripted {
    pub path: String,
    pub script: Script,
}

pub(crate) fn is_unit(file: &Located) -> bool {
    !file.entry.is_folder() && file.entry.name().to_ascii_lowercase().ends_with(".fbi")
}

impl Unit {
    pub(crate) async fn read(file: Located) -> Option<Self> {
        let sections = read_tdf(&file.entry).await.ok()?.root.sections;
        let is_named =
            |section: &Section, name| section.name.to_ascii_uppercase().starts_with(name);
        let (info, others): (Vec<_>, _) =
            sections.into_iter().partition(|it| is_named(it, "UNITINFO"));
        let weapons = others.into_iter().filter(|it| is_named(it, "WEAPON")).collect();
        Some(Self { file, info: info.into_iter().next()?, weapons })
    }

    pub(crate) fn code_name(&self) -> &str {
        self.info.get("UnitName").unwrap_or(self.file.stem())
    }

    pub(crate) fn object(&self) -> &str {
        self.info.get("Objectname").unwrap_or(self.code_name())
    }

    pub(crate) async fn model(&self, game: &Game) -> Option<Located> {
        find_model(game, self.object()).await
    }

    pub(crate) async fn script(&self, game: &Game) -> Option<Located> {
        match find_script(game, self.code_name()).await {
            None => find_script(game, self.object()).await,
            found => found,
        }
    }
}

/// Some definitions give the suffix.
pub(crate) async fn find_model(game: &Game, name: &str) -> Option<Located> {
    let has_suffix = Format::from_name(name) == Format::ThreeDo;
    game.find("objects3d", &format!("{name}{}", if has_suffix { "" } else { ".3do" })).await
}

async fn find_script(game: &Game, stem: &str) -> Option<Located> {
    game.find("scripts", &format!("{stem}.cob")).await
}

impl Explorer {
    /// The unit that the options name, else the namesake of the model or script at hand.
    pub(crate) async fn unit_for(&self, game: &Game, options: &Options) -> Option<Unit> {
        if let Some(path) = options.get(UNIT).filter(|path| !path.is_empty())
            && let Ok(named) = self.game_around(path).await
        {
            return Unit::read(named.here).await;
        }
        Unit::read(game.find("units", &format!("{}.fbi", game.here.stem())).await?).await
    }
}

/// The script of the model at hand. An empty file is how a mod takes one away.
pub(crate) async fn script_for(game: &Game, unit: Option<&Unit>) -> Result<Option<Scripted>> {
    let found = match unit {
        Some(unit) => unit.script(game).await,
        None => find_script(game, game.here.stem()).await,
    };
    let Some(Located { path, entry }) = found else { return Ok(None) };
    let file = entry.open().await?;
    if file.format == Format::Empty {
        return Ok(None);
    }
    Ok(Some(Scripted { path, script: file.parse(Script::parse)? }))
}

/// The model of the script at hand.
pub(crate) async fn model_for(game: &Game, unit: Option<&Unit>) -> Option<Located> {
    match unit {
        Some(unit) => unit.model(game).await,
        None => find_model(game, game.here.stem()).await,
    }
}

/// The script's pieces that the model does not have.
pub(crate) fn lacking_pieces<'a>(script: &'a Script, model: &Model) -> Vec<&'a str> {
    let owned: HashSet<_> = model.pieces.iter().map(|it| it.name.to_ascii_lowercase()).collect();
    let names = script.pieces.iter().map(String::as_str);
    names.filter(|name| !owned.contains(&name.to_ascii_lowercase())).collect()
}
