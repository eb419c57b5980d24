use hexcavate_core::{Format, Result, Source};
use hexcavate_vfs::Entry;
use serde::Serialize;

use crate::{Descend, Walk};

/// The verdict on one file. Its fields are the keys of `check --json`, which scripts rely on.
#[derive(Debug, Serialize)]
pub struct Checked {
    pub path: String,
    pub format: &'static str,
    pub ok: bool,
    pub error: Option<String>,
    pub size: u64,
    pub unclaimed: u64,
}

/// Parses `top` and everything beneath it, nested archives too, and reports each file once.
/// Paths are relative to `top`; if that is a file, its own path is its name. Stops early, with
/// `Ok`, when `report` returns false.
pub async fn check(top: &Entry, mut report: impl FnMut(Checked) -> bool) -> Result<()> {
    if top.is_folder() {
        top.list_own().await?;
    } else {
        let (checked, holds_files) = check_file(top.name().to_owned(), top).await;
        if !report(checked) || !holds_files {
            return Ok(());
        }
    }
    let mut walk = Walk::inside(top, Descend::StoredFolders);
    while let Some(found) = walk.next().await {
        let checked = match found {
            Ok(found) if found.entry.is_folder() => continue,
            Ok(found) => {
                let (checked, holds_files) = check_file(found.path.clone(), &found.entry).await;
                if holds_files {
                    walk.enter(found);
                }
                checked
            }
            Err(error) => {
                let (path, error) =
                    (error.file().unwrap_or("").to_owned(), Some(error.to_string()));
                Checked { path, format: "folder", ok: false, error, size: 0, unclaimed: 0 }
            }
        };
        if !report(checked) {
            break;
        }
    }
    Ok(())
}

/// Also says whether the file is an archive that can be entered.
async fn check_file(path: String, entry: &Entry) -> (Checked, bool) {
    let size = entry.known_size().unwrap_or(0);
    let format = Format::from_name(entry.name()).id();
    let mut checked = Checked { path, format, ok: true, error: None, size, unclaimed: size };
    let mut holds_files = false;
    let outcome = async {
        let file = entry.open().await?;
        let dissection = file.layers()[0].dissect();
        checked.format = file.format.id();
        checked.size = file.contents.size();
        checked.unclaimed = dissection.unclaimed().iter().map(|gap| gap.len).sum();
        if file.format.is_archive() {
            entry.list().await?;
            holds_files = true;
        } else if entry.archive().is_some() {
            read_through(&*file.contents)?;
        }
        dissection.fault().cloned().map_or(Ok(()), Err)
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
