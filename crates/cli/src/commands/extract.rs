//! Unpacks files.

use std::path::Path;

use hexcavate_document::{Descend, Found, Walk};
use hexcavate_vfs::{Entry, join};

use crate::failure::{Failure, Result};
use crate::output::Folder;
use crate::source::{Faults, Source};
use crate::terminal::{self, printable};

pub async fn run(source: &Source<'_>, output: &Path, force: bool, recursive: bool) -> Result<()> {
    let faults = Faults::default();
    let contents = source.contents(Descend::Folders, &faults).await?;
    let contents = match contents {
        Some(found) if recursive => Some(entered(found, &faults).await),
        other => other.map(|all| all.into_iter().map(|it| (it.path, it.entry, false)).collect()),
    };
    let folder = Folder::create(output, force)?;
    let (mut jobs, mut total) = (Vec::new(), 0);
    let lone = contents.is_none().then(|| (String::new(), source.entry.clone(), false));
    let inside = contents.into_iter().flatten();
    // Names are given out in order, so that a second run gives the same.
    for (path, entry, is_entered) in lone.into_iter().chain(inside) {
        if entry.is_folder() || is_entered {
            faults.note(folder.make_folder(&path));
            continue;
        }
        // Every input is opened before the first write, which could otherwise replace one.
        let Some(contents) = faults.note(entry.contents().await.map_err(Failure::from)) else {
            continue;
        };
        let target = folder.target(if path.is_empty() { entry.name() } else { &path });
        total += contents.size();
        jobs.extend(faults.note(target).map(|target| (path, target)));
    }
    let progress = terminal::progress(Some(total));
    source.share(&jobs, (&faults, &progress), async |source, (path, target)| {
        progress.set_message(printable(path));
        let contents = source.explorer.find(&join(&source.path, path)).await?.contents().await?;
        let blocks = contents.blocks().inspect(|block| {
            progress.inc(block.as_ref().map_or(0, |block| block.len() as u64));
        });
        target.stage(blocks)?.commit()
    });
    faults.verdict()
}

/// With what each archive holds after it. One that cannot be opened stays a file, so nothing is lost.
async fn entered(found: Vec<Found>, faults: &Faults) -> Vec<(String, Entry, bool)> {
    let opens = async |entry: &Entry| {
        let is_archive =
            !entry.is_folder() && entry.open().await.is_ok_and(|it| it.format.is_archive());
        is_archive && entry.list_own().await.is_ok()
    };
    let mut all = Vec::new();
    for Found { path, entry, .. } in found {
        let is_archive =
            !entry.is_folder() && entry.open().await.is_ok_and(|it| it.format.is_archive());
        all.push((path.clone(), entry.clone(), opens(&entry).await));
        let mut walk = Walk::inside(&entry, Descend::Archives);
        while is_archive && let Some(inner) = walk.next().await {
            if let Some(inner) = faults.note(inner.map_err(Failure::from)) {
                all.push((
                    join(&path, &inner.path),
                    inner.entry.clone(),
                    opens(&inner.entry).await,
                ));
            }
        }
        terminal::warn_all(&walk.warnings);
    }
    all
}
