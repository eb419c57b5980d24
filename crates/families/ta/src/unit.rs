//! A unit: its definition, and the model and script that go with that.

use std::collections::HashMap;

use hexcavate_core::ta::{Script, Section};
use hexcavate_core::{Format, Result};
use hexcavate_document::{Located, Place};
use hexcavate_scene::Options;
use hexcavate_vfs::{Entry, has_suffix};

use crate::around::Around;
use crate::definitions::read_tdf;
use crate::keys::UNIT;
use crate::roles::Role;

pub struct Unit {
    pub file: Located,
    pub info: Section,
    /// Kingdoms keeps a unit's weapons in its own file.
    pub weapons: Vec<Section>,
}

/// A script that was found for a model.
pub struct Scripted {
    pub path: String,
    pub script: Script,
}

pub fn is_unit(file: &Entry) -> bool {
    !file.is_folder() && has_suffix(file.name(), &["fbi"])
}

impl Unit {
    pub async fn read(file: Located) -> Option<Self> {
        let sections = read_tdf(&file.entry).await.ok()?.root.sections;
        let is_named =
            |section: &Section, name| section.name.to_ascii_uppercase().starts_with(name);
        let (info, others): (Vec<_>, _) =
            sections.into_iter().partition(|it| is_named(it, "UNITINFO"));
        let weapons = others.into_iter().filter(|it| is_named(it, "WEAPON")).collect();
        Some(Self { file, info: info.into_iter().next()?, weapons })
    }

    pub fn code_name(&self) -> &str {
        self.info.get("UnitName").unwrap_or(self.file.stem())
    }

    pub fn name(&self) -> &str {
        self.info.get("Name").unwrap_or(self.code_name())
    }

    pub fn object(&self) -> &str {
        self.info.get("Objectname").unwrap_or(self.code_name())
    }

    /// The stem of its model's name, in lower case.
    fn model_stem(&self) -> String {
        self.object().to_ascii_lowercase().trim_end_matches(".3do").to_owned()
    }

    pub async fn script(&self, game: &Around) -> Option<Located> {
        match find_script(game, self.code_name()).await {
            None => find_script(game, self.object()).await,
            found => found,
        }
    }
}

/// Some definitions give the suffix.
pub async fn find_model(game: &Around, name: &str) -> Option<Located> {
    let has_suffix = Format::from_name(name) == Format::ThreeDo;
    game.find("objects3d", &format!("{name}{}", if has_suffix { "" } else { ".3do" })).await
}

pub async fn find_script(game: &Around, stem: &str) -> Option<Located> {
    game.find("scripts", &format!("{stem}.cob")).await
}

/// A folder's unit files, by what they name in lower case. Of several, the first is kept.
#[derive(Default)]
struct Index {
    by_model: HashMap<String, Located>,
    by_code_name: HashMap<String, Located>,
}

impl Index {
    async fn of(folder: &Located) -> Self {
        let mut index = Index::default();
        for file in folder.children().await.into_iter().filter(|it| is_unit(&it.entry)) {
            if let Some(unit) = Unit::read(file.clone()).await {
                index.by_model.entry(unit.model_stem()).or_insert(file.clone());
                index.by_code_name.entry(unit.code_name().to_ascii_lowercase()).or_insert(file);
            }
        }
        index
    }
}

impl Around {
    /// The unit that the model at hand is shown as: the one that the options name, its namesake,
    /// or else the first. Each must have this model.
    pub async fn unit_of_model(&self, options: &Options) -> Option<Unit> {
        let stem = self.here.stem().to_ascii_lowercase();
        if let Some(path) = UNIT.text(options).filter(|path| !path.is_empty())
            && let Ok(named) = Self::path(&self.sources, path).await
            && let Some(unit) = Unit::read(named.here).await.filter(|it| it.model_stem() == stem)
        {
            return Some(unit);
        }
        match namesake(self).await.filter(|it| it.model_stem() == stem) {
            None => self.first_unit(|index| index.by_model.get(&stem)).await,
            found => found,
        }
    }

    /// The unit that runs the script at hand.
    pub async fn unit_of_script(&self) -> Option<Unit> {
        let stem = self.here.stem().to_ascii_lowercase();
        let own = namesake(self).await.filter(|it| it.code_name().eq_ignore_ascii_case(&stem));
        if own.is_some() {
            return own;
        }
        if let Some(unit) = self.first_unit(|index| index.by_code_name.get(&stem)).await {
            return Some(unit);
        }
        let unit = self.first_unit(|index| index.by_model.get(&stem)).await?;
        find_script(self, unit.code_name()).await.is_none().then_some(unit)
    }

    async fn first_unit(&self, pick: impl Fn(&Index) -> Option<&Located>) -> Option<Unit> {
        let beside = self.above.first().into_iter().chain(self.above.last());
        for folder in self.folders(Role::Units).await.iter().chain(beside) {
            if let Some(file) = pick(&*self.sources.memo(&folder.path, Index::of(folder)).await) {
                return Unit::read(file.clone()).await;
            }
        }
        None
    }

    /// A unit's model, and the link keys that make it open as that unit. This is around either.
    pub async fn way_to_model(&self, unit: &Unit) -> Option<(Entry, Place)> {
        let model = find_model(self, unit.object()).await?;
        let usual = namesake(&Self::path(&self.sources, &model.path).await.ok()?).await;
        let is_usual = usual.is_some_and(|it| it.file.path == unit.file.path);
        let keys = if is_usual { Options::new() } else { UNIT.with(&unit.file.path) };
        Some((model.entry, Place { path: model.path, keys }))
    }
}

async fn namesake(game: &Around) -> Option<Unit> {
    Unit::read(game.find_in(Role::Units, &format!("{}.fbi", game.here.stem())).await?).await
}

/// The script of the model at hand. An empty file is how a mod takes one away.
pub async fn script_for(game: &Around, unit: Option<&Unit>) -> Result<Option<Scripted>> {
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
