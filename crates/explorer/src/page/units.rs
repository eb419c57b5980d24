//! What a document gains from the Total Annihilation game around it.

use hexcavate_core::Result;
use hexcavate_core::ta::Script;
use hexcavate_scene::Options;
use hexcavate_scene::ta::script::Performer;

use super::outline::ta as outline;
use super::protocol::{Document, ScriptPanel, View};
use crate::Explorer;
use crate::ta::Links;
use crate::ta::unit::{self, UNIT};

impl Document {
    /// A folder of units is shown as their catalogue, and a game's folder leads there.
    pub(super) async fn show_units(&mut self, explorer: &Explorer) -> Result<()> {
        let is_units = |name: &str| name.to_ascii_lowercase().starts_with("units");
        let game = explorer.game_around(&self.path).await?;
        if is_units(game.here.entry.name()) {
            let shelves = outline::shelves(explorer, &game).await;
            if !shelves.is_empty() {
                self.view = View::Catalogue { shelves };
            }
        } else if let Some(listed) = game.here.entry.list().await?.find("units") {
            let path = hexcavate_vfs::join(&self.path, listed.entry.name());
            self.link_fact("Units", "Open the catalogue", &path);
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
        let unit = explorer.unit_for(&game, &Options::new()).await;
        if let Some(model) = unit::model_for(&game, unit.as_ref()).await {
            self.link_fact("Run it on", model.entry.name(), &model.path);
        }
        self.view = View::Code { lines: outline::code(script) };
        Ok(())
    }
}
