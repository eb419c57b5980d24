//! What a document gains from the Total Annihilation game around it.

use hexcavate_core::Result;
use hexcavate_core::ta::Script;
use hexcavate_scene::Options;
use hexcavate_scene::ta::script::Performer;

use super::outline::ta as outline;
use super::protocol::{Document, Fact, ScriptPanel, View};
use crate::Explorer;
use crate::ta::Links;
use crate::ta::game::{Game, Located};
use crate::ta::roles::Role;
use crate::ta::unit::{self, UNIT};

/// Only such a folder is worth looking through for a renamed folder of units.
async fn is_game(folder: &Located) -> bool {
    let Ok(listing) = folder.entry.list().await else { return false };
    listing.game.is_some() || ["units", "objects3d"].iter().any(|it| listing.find(it).is_some())
}

impl Document {
    /// A folder of units is shown as their catalogue, and a game's folder leads there.
    pub(super) async fn show_units(&mut self, explorer: &Explorer) -> Result<()> {
        let game = explorer.game_around(&self.path).await?;
        // A game's own folder is no catalogue, whatever lies loose in it.
        if !game.around.is_empty() && Role::Units.suits(&game.here).await {
            let shelves = outline::shelves(explorer, &game).await;
            if !shelves.is_empty() {
                self.view = View::Catalogue { shelves };
            }
        } else if is_game(&game.here).await {
            let inside = Game { around: vec![game.here.clone()], ..game };
            for (place, folder) in inside.folders(Role::Units).await.iter().enumerate() {
                let other = format!("Open {}", folder.entry.name());
                self.link_fact(
                    "Units",
                    if place == 0 { "Open the catalogue" } else { &other },
                    &folder.path,
                );
            }
        }
        Ok(())
    }

    pub(super) fn show_links(&mut self, links: &Links, performer: Option<&Performer>) {
        if let Some(unit) = &links.unit {
            self.link_fact(
                "Unit",
                unit.info.get("Name").unwrap_or(unit.code_name()),
                &unit.file.path,
            );
            self.defaults.insert(UNIT.into(), String::new());
        }
        let Some(unit::Scripted { path, script }) = &links.script else { return };
        self.link_fact("Script", path.rsplit('/').next().unwrap_or(path), path);
        let Some(Performer { program, .. }) = performer else { return };
        let keys = [("calls", ""), ("frame", ""), ("speed", "1")];
        self.defaults.extend(keys.map(|(key, default)| (key.into(), default.into())));
        self.script = Some(ScriptPanel {
            path: path.clone(),
            actions: program.actions(),
            routines: program.routines.iter().map(|routine| routine.0.clone()).collect(),
            lines: outline::code(script),
        });
    }

    pub(super) async fn show_script(&mut self, explorer: &Explorer, script: &Script) -> Result<()> {
        let game = explorer.game_around(&self.path).await?;
        let model = match explorer.unit_of_script(&game).await {
            Some(unit) => explorer.way_to_model(&unit, &game).await,
            None => unit::find_model(&game, game.here.stem()).await.map(|it| (it, Options::new())),
        };
        if let Some((model, keys)) = model {
            let (label, value) = ("Run it on".into(), model.entry.name().into());
            self.facts.push(Fact { label, value, path: Some(model.path), keys });
        }
        self.view = View::Code { lines: outline::code(script) };
        Ok(())
    }
}
