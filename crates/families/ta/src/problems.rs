//! Faults of a mod that lie in no one file's bytes, but that show in the game.

use std::collections::HashSet;

use hexcavate_core::ta::{Model, Script, Section, Tdf};
use hexcavate_document::Notice;
use hexcavate_scene::Options;
use hexcavate_vfs::Entry;

use crate::around::Around;
use crate::import::{Texture, undrawn_faces};
use crate::roles::Role;
use crate::unit::{self, Scripted};

const MOST_NAMED: usize = 200;

/// `None` without names. `kind` is one that the manual lists, and `say` is given their number.
fn problem<S: ToString>(
    kind: &'static str,
    names: impl IntoIterator<Item = S>,
    offset: Option<u64>,
    say: impl FnOnce(usize) -> String,
) -> Option<Notice> {
    let names: Vec<_> = names.into_iter().map(|name| name.to_string()).collect();
    let more = if names.len() > MOST_NAMED { ", …" } else { "" };
    let list = names[..names.len().min(MOST_NAMED)].join(", ");
    let notice = Notice::warning(format!("{}: {list}{more}", say(names.len())));
    (!names.is_empty()).then_some(Notice { offset, problem: Some((kind, names)), ..notice })
}

fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

pub fn of_model(
    model: &Model,
    textures: &[Option<Texture>],
    script: Option<&Scripted>,
    options: &Options,
) -> Vec<Notice> {
    let missing = model.textures.iter().zip(textures).filter(|(_, found)| found.is_none());
    let missing = problem("missing-texture", missing.map(|it| &it.0.name), None, |count| {
        format!(
            "{} missing, and drawn in colour 0xD1 as the game would. Adding the game's folder as \
             a source may supply them",
            counted(count, "texture is", "textures are")
        )
    });
    let faces = undrawn_faces(model, textures, options);
    let mut pieces: Vec<_> = faces.iter().map(|(piece, _)| &piece.name).collect();
    pieces.dedup();
    let undrawn = problem("undrawn-face", pieces, faces.first().map(|it| it.1.start), |_| {
        let faces =
            counted(faces.len(), "textured face is not a quad", "textured faces are not quads");
        format!("{faces}, which the game does not draw, in")
    });
    let owned: HashSet<_> = model.pieces.iter().map(|it| it.name.to_ascii_lowercase()).collect();
    let named = script.iter().flat_map(|it| &it.script.pieces);
    let lacking = named.filter(|name| !owned.contains(&name.to_ascii_lowercase()));
    let lacking = problem("missing-piece", lacking, None, |count| {
        format!("The script names {} that the model lacks", counted(count, "piece", "pieces"))
    });
    [missing, undrawn, lacking].into_iter().flatten().collect()
}

/// `has_bytes` says whether the file at hand is the COB, where offsets count.
pub fn of_script(script: &Script, has_bytes: bool) -> Vec<Notice> {
    let of_words = |kind, words: Vec<u32>, say: fn(usize) -> String| {
        let names =
            words.iter().take(MOST_NAMED + 1).map(|&word| script.routine_at(word).unwrap_or("?"));
        let offset = words.first().filter(|_| has_bytes).map(|&word| script.span(word, 0).start);
        problem(kind, names, offset, say)
    };
    let missing = of_words("missing-script", script.missing_routines(), |count| {
        format!("{} started but missing, in", counted(count, "script is", "scripts are"))
    });
    let busy = of_words("busy-loop", script.busy_loops(), |count| {
        format!(
            "{}, which would hang the game, in",
            counted(count, "loop never sleeps", "loops never sleep")
        )
    });
    missing.into_iter().chain(busy).collect()
}

/// The keys that name a model: a unit's, a weapon's and a feature's.
pub const MODEL_KEYS: [&str; 3] = ["Objectname", "model", "object"];

pub async fn of_definitions(tdf: &Tdf, game: &Around) -> Vec<Notice> {
    missing_models(tdf, game).await.into_iter().chain(passed_over(game).await).collect()
}

/// For units and weapons, unlike other files, the game takes an archive's copy before a loose one.
async fn passed_over(game: &Around) -> Option<Notice> {
    let (file, folder) = (&game.here.entry, game.above.first()?);
    let listing = folder.entry.list().await.ok().filter(|_| file.archive().is_none())?;
    let copies = &listing.find(file.name())?.hides;
    let packed: Vec<_> = copies.iter().filter_map(Entry::archive).collect();
    let applies = !packed.is_empty() && (unit::is_unit(file) || Role::Weapons.suits(folder).await);
    problem("loose-definition", packed.into_iter().filter(|_| applies), None, |_| {
        "The game does not prefer a loose unit or weapon file to an archive's, so pack this one. \
         It is also in"
            .to_owned()
    })
}

async fn missing_models(tdf: &Tdf, game: &Around) -> Option<Notice> {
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
    problem("missing-model", missing, offset, |count| {
        format!("{} not in objects3d", counted(count, "model is", "models are"))
    })
}
