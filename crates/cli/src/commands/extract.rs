//! Unpacks files.

use std::path::Path;

use hexcavate_document::Descend;
use hexcavate_vfs::join;

use crate::failure::{Failure, Result};
use crate::output::Folder;
use crate::source::{Faults, Source};
use crate::terminal::{self, printable};

pub async fn run(source: &Source<'_>, output: &Path, force: bool) -> Result<()> {
    let faults = Faults::default();
    let contents = source.contents(Descend::Folders, &faults).await?;
    let folder = Folder::create(output, force)?;
    let (mut jobs, mut total) = (Vec::new(), 0);
    let lone = contents.is_none().then(|| (String::new(), source.entry.clone()));
    let inside = contents.into_iter().flatten().map(|found| (found.path, found.entry));
    // Names are given out in order, so that a second run gives the same.
    for (path, entry) in lone.into_iter().chain(inside) {
        if entry.is_folder() {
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
