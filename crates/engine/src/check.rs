//! Parsing everything beneath a path, and assembling every level there.

use hexcavate_core::{Error, ErrorKind, Format, Result};
use hexcavate_document::{
    Descend, Document, Kind, LevelEntry, Notice, Problem, Purpose, View, Walk,
};
use hexcavate_scene::Options;
use hexcavate_vfs::Entry;
use serde::Serialize;

use crate::{Explorer, LEVEL, games, support};

/// The verdict on one file. Its fields are the keys of `check --json`, which scripts rely on.
#[derive(Debug, Default, Serialize)]
pub struct Checked {
    pub path: String,
    pub format: &'static str,
    pub ok: bool,
    pub error: Option<String>,
    pub size: u64,
    pub unclaimed: u64,
    /// They leave it `ok`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<Problem>,
    #[serde(flatten)]
    pub stage: Option<LevelReport>,
}

/// Its fields are keys of `check --json`, which scripts rely on.
#[derive(Debug, Default, Serialize)]
pub struct LevelReport {
    pub place: Option<&'static str>,
    pub rooms: usize,
    pub models: usize,
    pub materials: usize,
    /// With instances counted.
    pub triangles: u64,
    /// The instances that actors' records give.
    pub actors: usize,
    /// The actors and starts that have no model.
    pub markers: usize,
    pub warnings: Vec<String>,
}

/// Parses `top` and everything beneath it, nested archives too, and reports each file once.
/// Paths are relative to `top`; if that is a file, its own path is its name. Stops early, with
/// `Ok`, when `report` returns false. Gives what the folders' listings warned of.
pub async fn check(
    explorer: &Explorer,
    top: &Entry,
    mut report: impl FnMut(Checked) -> bool,
) -> Result<Vec<String>> {
    if top.is_folder() {
        top.list_own().await?;
    } else {
        let (checked, holds_files) = check_file(explorer, top.name().to_owned(), top).await;
        if !report(checked) || !holds_files {
            return Ok(Vec::new());
        }
    }
    let mut walk = Walk::inside(top, Descend::StoredFolders);
    while let Some(found) = walk.next().await {
        let checked = match found {
            Ok(found) if found.entry.is_folder() => continue,
            Ok(found) => {
                let (mut checked, holds_files) =
                    check_file(explorer, found.path.clone(), &found.entry).await;
                if holds_files && let Err(error) = walk.enter(found) {
                    (checked.ok, checked.error) = (false, Some(error.to_string()));
                }
                checked
            }
            Err(error) => {
                let (path, error) =
                    (error.file().unwrap_or("").to_owned(), Some(error.to_string()));
                Checked { path, format: "folder", error, ..Checked::default() }
            }
        };
        if !report(checked) {
            break;
        }
    }
    Ok(walk.warnings)
}

/// Also says whether the file is an archive that can be entered.
async fn check_file(explorer: &Explorer, path: String, entry: &Entry) -> (Checked, bool) {
    let size = entry.known_size().unwrap_or(0);
    let mut format = Format::from_name(entry.name());
    let mut checked = Checked { path, ok: true, size, unclaimed: size, ..Checked::default() };
    let mut holds_files = false;
    let outcome = async {
        let file = entry.open().await?;
        let layers = file.layers();
        let dissection = layers[0].dissect();
        format = file.format;
        checked.size = dissection.size();
        checked.unclaimed = dissection.unclaimed().iter().map(|gap| gap.len).sum();
        if file.format.is_archive() {
            entry.list().await?;
            holds_files = true;
        }
        if file.compression.is_some() || (!holds_files && entry.archive().is_some()) {
            // This unpacks every chunk, which a parser that wants only some of the bytes does not.
            file.contents.blocks().try_for_each(|block| block.map(drop))?;
        }
        // A disc's container may be cut where none of its files lie.
        let container = layers.get(1).filter(|_| file.format.is_disc());
        let fault = container.and_then(|layer| layer.dissect().fault().cloned());
        fault.or_else(|| dissection.fault().cloned()).map_or(Ok(()), Err)?;
        let cx = explorer.context(entry.stored_path(), &Options::new(), Purpose::Check);
        let notices = explorer.load_file(&file, &cx).await?.notices;
        checked.problems.extend(notices.into_iter().filter_map(Notice::into_problem));
        Ok(())
    };
    match outcome.await.map_err(|error| entry.blame(error)) {
        Ok(()) => {}
        Err(error) if is_of_unread_kind(&error, entry, format) => {
            if !format.id().starts_with("other-") {
                format = Format::Unknown;
            }
            let (message, offset) = (format!("not read: {}", error.cause()), error.offset());
            checked.problems.push(Problem { kind: "unread", message, names: Vec::new(), offset });
        }
        Err(error) => (checked.ok, checked.error) = (false, Some(error.to_string())),
    }
    (Checked { format: format.id(), ..checked }, holds_files)
}

/// Whether the file is of a kind that we do not read, rather than a damaged one of ours.
fn is_of_unread_kind(error: &Error, entry: &Entry, format: Format) -> bool {
    // A file of many pictures says what it is at its start.
    let is_in_a_frame = support(format).kind == Kind::Image
        && support(format).has_names
        && error.offset() != Some(0);
    // A disc that cannot be opened leaves a whole game unchecked.
    error.kind() == ErrorKind::Unsupported
        && !format.is_disc()
        && error.file() == Some(&entry.full_path())
        && !is_in_a_frame
}

/// Assembles each level below `root`, with all its rooms, until `report` returns false. Paths are
/// relative to `root`.
pub async fn check_levels(
    explorer: &Explorer,
    root: &str,
    mut report: impl FnMut(Checked) -> bool,
) {
    for game in games() {
        let cx = explorer.context(root, &Options::new(), Purpose::Check);
        for level in game.levels(&cx).await.unwrap_or_default() {
            let path =
                level.path.get(root.len()..).unwrap_or(&level.path).trim_start_matches('/').into();
            let (stage, error) = match assemble(explorer, level).await {
                Ok(stage) => (stage, None),
                Err(error) => (None, Some(error.to_string())),
            };
            let ok = error.is_none();
            if !report(Checked { path, format: LEVEL, ok, error, stage, ..Checked::default() }) {
                return;
            }
        }
    }
}

async fn assemble(explorer: &Explorer, level: LevelEntry) -> Result<Option<LevelReport>> {
    let cx = explorer.context(&level.path, &Options::new(), Purpose::Check);
    let Some(Document { view: View::Scene(scene), notices, .. }) = explorer.load_whole(&cx).await?
    else {
        return Ok(None);
    };
    Ok(Some(LevelReport {
        place: level.title,
        rooms: level.rooms,
        models: scene.models.len(),
        materials: scene.models.iter().map(|model| model.materials.len()).sum(),
        triangles: scene.triangle_count(),
        actors: scene.instances.iter().filter(|instance| instance.origin.is_some()).count(),
        markers: scene.level().map_or(0, |level| level.markers.len()),
        warnings: notices.into_iter().map(|notice| notice.text).collect(),
    }))
}
