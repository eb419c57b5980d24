use hexcavate_core::{Format, Result, Source};
use hexcavate_vfs::Entry;
use serde::Serialize;

use crate::{Descend, Explorer, Problem, StageReport, Walk};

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
    pub stage: Option<StageReport>,
}

/// Parses `top` and everything beneath it, nested archives too, and reports each file once.
/// Paths are relative to `top`; if that is a file, its own path is its name. Stops early, with
/// `Ok`, when `report` returns false.
pub async fn check(
    explorer: &Explorer,
    top: &Entry,
    mut report: impl FnMut(Checked) -> bool,
) -> Result<()> {
    if top.is_folder() {
        top.list_own().await?;
    } else {
        let (checked, holds_files) = check_file(explorer, top.name().to_owned(), top).await;
        if !report(checked) || !holds_files {
            return Ok(());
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
    Ok(())
}

/// Also says whether the file is an archive that can be entered.
async fn check_file(explorer: &Explorer, path: String, entry: &Entry) -> (Checked, bool) {
    let size = entry.known_size().unwrap_or(0);
    let format = Format::from_name(entry.name()).id();
    let mut checked =
        Checked { path, format, ok: true, size, unclaimed: size, ..Checked::default() };
    let mut holds_files = false;
    let outcome = async {
        let file = entry.open().await?;
        let layers = file.layers();
        let dissection = layers[0].dissect();
        checked.format = file.format.id();
        checked.size = dissection.size();
        checked.unclaimed = dissection.unclaimed().iter().map(|gap| gap.len).sum();
        if file.format.is_archive() {
            entry.list().await?;
            holds_files = true;
        }
        if file.compression.is_some() || (!holds_files && entry.archive().is_some()) {
            read_through(&*file.contents)?;
        }
        // A disc's container may be cut where none of its files lie.
        let container = layers.get(1).filter(|_| file.format.is_disc());
        let fault = container.and_then(|layer| layer.dissect().fault().cloned());
        fault.or_else(|| dissection.fault().cloned()).map_or(Ok(()), Err)?;
        checked.problems = explorer.problems(entry, file.format).await?;
        Ok(())
    };
    if let Err(error) = outcome.await {
        (checked.ok, checked.error) = (false, Some(entry.blame(error).to_string()));
    }
    (checked, holds_files)
}

/// Unpacks every chunk, which a parser that wants only some of the bytes does not.
fn read_through(source: &dyn Source) -> Result<()> {
    source.blocks().try_for_each(|block| block.map(drop))
}
