//! A unit: its definition, and the model and script that go with that.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use hexcavate_core::ta::{Model, Script, Section};
use hexcavate_core::{Format, Result};
use hexcavate_scene::Options;
use hexcavate_vfs::Entry;

use super::definitions::read_tdf;
use super::game::{Game, Located};
use super::roles::Role;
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

pub(crate) fn is_unit(file: &Entry) -> bool {
    !file.is_folder() && file.name().to_ascii_lowercase().ends_with(".fbi")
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

    /// The stem of its model's name, in lower case.
    fn model_stem(&self) -> String {
        self.object().to_ascii_lowercase().trim_end_matches(".3do").to_owned()
    }

    async fn model(&self, game: &Game) -> Option<Located> {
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

/// A folder's unit files, by what they name in lower case. Of several, the first is kept.
#[derive(Default)]
struct Index {
    by_model: HashMap<String, Located>,
    by_code_name: HashMap<String, Located>,
}

/// Those of each folder that has been read, by its path.
#[derive(Default)]
pub(super) struct Indexes(RefCell<HashMap<String, Rc<Index>>>);

impl Indexes {
    async fn of(&self, folder: &Located) -> Rc<Index> {
        if let Some(index) = self.0.borrow().get(&folder.path) {
            return index.clone();
        }
        let mut index = Index::default();
        for file in folder.children().await.into_iter().filter(|it| is_unit(&it.entry)) {
            if let Some(unit) = Unit::read(file.clone()).await {
                index.by_model.entry(unit.model_stem()).or_insert(file.clone());
                index.by_code_name.entry(unit.code_name().to_ascii_lowercase()).or_insert(file);
            }
        }
        self.0.borrow_mut().entry(folder.path.clone()).or_insert(Rc::new(index)).clone()
    }
}

impl Explorer {
    /// The unit that the model at hand is shown as: the one that the options name, its namesake,
    /// or else the first. Each must have this model.
    pub(crate) async fn unit_of_model(&self, game: &Game, options: &Options) -> Option<Unit> {
        let stem = game.here.stem().to_ascii_lowercase();
        if let Some(path) = options.get(UNIT).filter(|path| !path.is_empty())
            && let Ok(named) = self.game_around(path).await
            && let Some(unit) = Unit::read(named.here).await.filter(|it| it.model_stem() == stem)
        {
            return Some(unit);
        }
        match namesake(game).await.filter(|it| it.model_stem() == stem) {
            None => self.first_unit(game, |index| index.by_model.get(&stem)).await,
            found => found,
        }
    }

    /// The unit that runs the script at hand.
    pub(crate) async fn unit_of_script(&self, game: &Game) -> Option<Unit> {
        let stem = game.here.stem().to_ascii_lowercase();
        match namesake(game).await.filter(|it| it.code_name().eq_ignore_ascii_case(&stem)) {
            None => match self.first_unit(game, |index| index.by_code_name.get(&stem)).await {
                None => {
                    let unit = self.first_unit(game, |index| index.by_model.get(&stem)).await?;
                    find_script(game, unit.code_name()).await.is_none().then_some(unit)
                }
                found => found,
            },
            found => found,
        }
    }

    async fn first_unit(
        &self,
        game: &Game,
        pick: impl Fn(&Index) -> Option<&Located>,
    ) -> Option<Unit> {
        let beside = game.around.first().into_iter().chain(game.around.last());
        for folder in game.folders(Role::Units).await.iter().chain(beside) {
            if let Some(file) = pick(&*self.ta.units.of(folder).await) {
                return Unit::read(file.clone()).await;
            }
        }
        None
    }

    /// A unit's model, and the link keys that make it open as that unit. `game` is around either.
    pub(crate) async fn way_to_model(
        &self,
        unit: &Unit,
        game: &Game,
    ) -> Option<(Located, Options)> {
        let model = unit.model(game).await?;
        let usual = namesake(&self.game_around(&model.path).await.ok()?).await;
        let is_usual = usual.is_some_and(|it| it.file.path == unit.file.path);
        let keys = (!is_usual).then(|| (UNIT.to_owned(), unit.file.path.clone()));
        Some((model, keys.into_iter().collect()))
    }
}

async fn namesake(game: &Game) -> Option<Unit> {
    Unit::read(game.find_in(Role::Units, &format!("{}.fbi", game.here.stem())).await?).await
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

/// The script's pieces that the model does not have.
pub(crate) fn lacking_pieces<'a>(script: &'a Script, model: &Model) -> Vec<&'a str> {
    let owned: HashSet<_> = model.pieces.iter().map(|it| it.name.to_ascii_lowercase()).collect();
    let names = script.pieces.iter().map(String::as_str);
    names.filter(|name| !owned.contains(&name.to_ascii_lowercase())).collect()
}
