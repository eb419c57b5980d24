//! Faults of a mod that lie in no one file's bytes, but that show in the game.

use hexcavate_core::ta::{Model, Script, Section, Tdf};
use hexcavate_core::{Format, Result};
use hexcavate_scene::Options;
use hexcavate_scene::ta::{Texture, undrawn_faces};
use hexcavate_vfs::Entry;
use serde::Serialize;

use super::game::Game;
use super::roles::Role;
use super::unit::{self, Scripted};
use crate::{Explorer, Level, Notice};

const MOST_NAMED: usize = 200;

/// Its fields are keys of `check --json`, which scripts rely on.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Problem {
    /// One of the kinds that `docs/units.md` lists.
    pub kind: &'static str,
    pub message: String,
    /// The textures, pieces or models that it is about.
    pub names: Vec<String>,
    pub offset: Option<u64>,
}

impl Problem {
    /// `None` without names. `say` is given their number.
    fn of<S: ToString>(
        kind: &'static str,
        names: impl IntoIterator<Item = S>,
        offset: Option<u64>,
        say: impl FnOnce(usize) -> String,
    ) -> Option<Self> {
        let names: Vec<_> = names.into_iter().map(|name| name.to_string()).collect();
        let more = if names.len() > MOST_NAMED { ", …" } else { "" };
        let list = names[..names.len().min(MOST_NAMED)].join(", ");
        let message = format!("{}: {list}{more}", say(names.len()));
        (!names.is_empty()).then_some(Self { kind, message, names, offset })
    }
}

impl From<Problem> for Notice {
    fn from(problem: Problem) -> Self {
        Self { offset: problem.offset, ..Self::new(Level::Warning, problem.message) }
    }
}

fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

pub(super) fn of_model(
    model: &Model,
    textures: &[Option<Texture>],
    script: Option<&Scripted>,
    options: &Options,
) -> Vec<Problem> {
    let missing = model.textures.iter().zip(textures).filter(|(_, found)| found.is_none());
    let missing = Problem::of("missing-texture", missing.map(|it| &it.0.name), None, |count| {
        format!(
            "{} missing, and drawn in colour 0xD1 as the game would. Adding the game's folder as \
             a source may supply them",
            counted(count, "texture is", "textures are")
        )
    });
    let faces = undrawn_faces(model, textures, options);
    let mut pieces: Vec<_> = faces.iter().map(|(piece, _)| &piece.name).collect();
    pieces.dedup();
    let undrawn = Problem::of("undrawn-face", pieces, faces.first().map(|it| it.1.start), |_| {
        let faces =
            counted(faces.len(), "textured face is not a quad", "textured faces are not quads");
        format!("{faces}, which the game does not draw, in")
    });
    let lacking = script.and_then(|it| missing_pieces(&it.script, model));
    [missing, undrawn, lacking].into_iter().flatten().collect()
}

fn missing_pieces(script: &Script, model: &Model) -> Option<Problem> {
    Problem::of("missing-piece", unit::lacking_pieces(script, model), None, |count| {
        format!("The script names {} that the model lacks", counted(count, "piece", "pieces"))
    })
}

/// The keys that name a model: a unit's, a weapon's and a feature's.
pub(crate) const MODEL_KEYS: [&str; 3] = ["Objectname", "model", "object"];

pub(super) async fn of_definitions(tdf: &Tdf, game: &Game) -> Vec<Problem> {
    missing_models(tdf, game).await.into_iter().chain(passed_over(game).await).collect()
}

/// For units and weapons, unlike other files, the game takes an archive's copy before a loose one.
async fn passed_over(game: &Game) -> Option<Problem> {
    let (file, folder) = (&game.here.entry, game.around.first()?);
    let listing = folder.entry.list().await.ok().filter(|_| file.archive().is_none())?;
    let copies = &listing.find(file.name())?.hides;
    let packed: Vec<_> = copies.iter().filter_map(Entry::archive).collect();
    let applies = !packed.is_empty() && (unit::is_unit(file) || Role::Weapons.suits(folder).await);
    Problem::of("loose-definition", packed.into_iter().filter(|_| applies), None, |_| {
        "The game does not prefer a loose unit or weapon file to an archive's, so pack this one. \
         It is also in"
            .to_owned()
    })
}

async fn missing_models(tdf: &Tdf, game: &Game) -> Option<Problem> {
    let (mut missing, mut offset) = (Vec::new(), None);
    let named = |section: &'_ Section| MODEL_KEYS.map(|key| section.setting(key).cloned());
    for setting in tdf.root.sections.iter().flat_map(named).flatten() {
        if !setting.value.is_empty() && unit::find_model(game, &setting.value).await.is_none() {
            offset.get_or_insert(setting.span.start);
            missing.push(setting.value);
        }
    }
    missing.sort();
    missing.dedup();
    Problem::of("missing-model", missing, offset, |count| {
        format!("{} not in objects3d", counted(count, "model is", "models are"))
    })
}

impl Explorer {
    /// What is wrong between a file and the rest of its game.
    pub(crate) async fn problems(&self, entry: &Entry, format: Format) -> Result<Vec<Problem>> {
        if !matches!(format, Format::ThreeDo | Format::Tdf) {
            return Ok(Vec::new());
        }
        // The path of a copy that is hidden leads to the one that hides it, in the same game.
        let Ok(mut game) = self.game_around(entry.stored_path()).await else {
            return Ok(Vec::new());
        };
        game.here.entry = entry.clone();
        let file = entry.open().await?;
        Ok(match format {
            Format::Tdf => of_definitions(&file.parse(Tdf::parse)?, &game).await,
            _ => self.gather_model(&file, &game, &Options::new()).await?.problems,
        })
    }
}
