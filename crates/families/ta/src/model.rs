//! Loading a 3DO, with its textures, its palette and its script.

use hexcavate_core::Result;
use hexcavate_core::ta::Model;
use hexcavate_scene::ta::script::Performer;
use hexcavate_scene::ta::{self, Texture};
use hexcavate_scene::{Options, viewer};
use hexcavate_vfs::File;

use super::game::Game;
use super::kingdoms::Kingdoms;
use super::palette;
use super::problems::{self, Problem};
use super::unit::{self, Scripted, Unit};
use crate::asset::{Family, ModelContent};
use crate::info::ModelInfo;
use crate::{Asset, Content, Explorer, Level, Notice, scene_error};

/// A model, and all that its game has for it but the palette.
pub(super) struct Gathered {
    model: Model,
    textures: Vec<Option<Texture>>,
    links: Links,
    kingdoms: Option<Kingdoms>,
    notices: Vec<Notice>,
    pub problems: Vec<Problem>,
}

pub(crate) struct Links {
    pub unit: Option<Unit>,
    pub script: Option<Scripted>,
}

fn for_game(options: &Options, is_kingdoms: bool) -> Options {
    let mut options = options.clone();
    options.insert(ta::KINGDOMS.into(), u8::from(is_kingdoms).to_string());
    options
}

impl Explorer {
    pub(super) async fn gather_model(
        &self,
        file: &File,
        game: &Game,
        options: &Options,
    ) -> Result<Gathered> {
        let model = file.parse(Model::parse)?;
        let mut notices: Vec<_> = model.warnings.iter().map(Notice::from).collect();
        let around = game.entries();
        let kingdoms = Kingdoms::around(&around).await;
        let options = &for_game(options, kingdoms.is_some());
        let textures =
            self.ta.textures.find(&model.textures, &around, kingdoms.is_some(), &mut notices).await;
        let unit = self.unit_of_model(game, options).await;
        let script = unit::script_for(game, unit.as_ref()).await.unwrap_or_else(|error| {
            notices.push(Notice::new(Level::Warning, format!("skipped {error}")));
            None
        });
        let problems = problems::of_model(&model, &textures, script.as_ref(), options);
        Ok(Gathered { model, textures, links: Links { unit, script }, kingdoms, notices, problems })
    }

    /// The script is run only if the option `script` is 1.
    pub(crate) async fn load_3do(
        &self,
        path: &str,
        file: &File,
        options: &Options,
    ) -> Result<Asset> {
        let game = self.game_around(path).await?;
        let Gathered { model, textures, links, kingdoms, mut notices, problems } =
            self.gather_model(file, &game, options).await?;
        notices.extend(problems.into_iter().map(Notice::from));
        let options = &for_game(options, kingdoms.is_some());
        let palette = match kingdoms {
            Some(kingdoms) => {
                let side = links.unit.as_ref().and_then(|it| it.info.get("Side"));
                let origins = textures.iter().flatten().map(|it| it.origin.as_str());
                let files: Vec<_> = [path].into_iter().chain(origins).collect();
                kingdoms.texture_palette(side, &files, &game, &mut notices).await
            }
            None => palette::find(&game, &mut notices).await,
        };
        let running =
            links.script.as_ref().filter(|_| options.get(ta::SCRIPT).is_some_and(|it| it == "1"));
        let import = if running.is_some() { ta::import_by_piece } else { ta::import };
        let mut scene =
            import(&model, &palette, &textures, options).map_err(|it| scene_error(&it))?;
        let is_active =
            links.unit.as_ref().and_then(|it| it.info.integer("ActivateWhenBuilt")) == Some(1);
        scene.performer = running.map(|it| Performer::new(&it.script, &scene.models[0], is_active));

        let vertices = model.pieces.iter().map(|piece| piece.vertices.len()).sum();
        let faces = model.pieces.iter().map(|piece| piece.primitives.len()).sum();
        let mut names: Vec<_> = model.textures.into_iter().map(|texture| texture.name).collect();
        names.sort();
        let info = ModelInfo::new(&scene, vertices, faces, names);
        let mut controls = [viewer::controls(), ta::controls()].concat();
        controls.extend(links.script.is_some().then(ta::script_control));
        let family = Family::Ta(Box::new(links));
        let content = Content::Model(ModelContent { scene, controls, family });
        let mut asset = Asset { notices, ..Asset::new(file, content) };
        asset.info.model = Some(info);
        Ok(asset)
    }
}
